"""Hands out starting amounts, to newcomers and of new things, and takes back what a leaver has."""

from collections.abc import Iterable
from fractions import Fraction

from bot.api import (
    Game,
    LawChanged,
    Order,
    OutOfSteps,
    Refusal,
    escape,
    listing,
    players,
    readable,
    who,
)
from bot.api.effects import scripts
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer, held, holdings, set_amount, shift
from cogs.core.holdings.things import amount_of
from cogs.core.roster.rules import Joined, Leaving, Left
from models import Holding, Player, Thing


@holdings.on(LawChanged, Order.FIRST)
def stock_the_catalogue(game: Game, _changed: LawChanged) -> None:
    for thing in things.copy_in_catalogues(game):
        hand_out_start(game, thing, players.seated(game))


@holdings.on(Joined, Order.FIRST)
def equip_the_newcomer(game: Game, joined: Joined) -> None:
    for thing in things.in_play(game):
        if joined.returning:
            fit_to_terms(game, joined.player, thing)
        else:
            hand_out_start(game, thing, [joined.player])


def fit_to_terms(game: Game, player: Player, thing: Thing) -> None:
    """Bring a holding within the thing's terms. A former player's changes in silence, and only if they kept some."""
    has = held(game, player, thing)
    if (allowed := things.fitted(thing, has)) == has:
        return
    giver, taker = (player, None) if has > allowed else (None, player)
    if player.seat:
        Transfer(thing, abs(allowed - has), giver, taker, Cause.DECREE).perform(game)
        game.say(f"{who(player)}'s {things.name(thing)}: now {readable(allowed)} (was {readable(has)}).")
    elif has:
        shift(game, thing, abs(allowed - has), giver, taker)


def hand_out_start(game: Game, thing: Thing, to: Iterable[Player]) -> None:
    """Set each of these players' holding of the thing to its starting amount, rolling for each if it has dice."""
    for player in to:
        set_amount(game, player, thing, start_for(game, player, thing), Cause.RULE, is_start=True)


def start_for(game: Game, player: Player, thing: Thing) -> Fraction:
    """Return the amount of the thing that the player starts with. If it has dice, roll them and announce it."""
    if not thing.rolled_start:
        return thing.start
    try:
        start = things.fitted(thing, scripts.evaluate(game, thing.rolled_start, dice="effects")[1])
    except OutOfSteps:
        raise
    except Refusal as refusal:
        # A formula that has stopped working must not keep anyone from joining.
        game.say(f"{who(player)}'s {things.name(thing)} can't be rolled. {refusal}")
        return thing.start
    game.say(f"🎲 {who(player)} starts with {things.counted(thing, start)}, from {escape(thing.rolled_start)}.")
    return start


@holdings.on(Leaving, Order.LAST)
def return_to_the_bank(game: Game, leaving: Leaving) -> None:
    """Return what a leaver has to the bank, ignoring floors and objections. They keep whatever counts against them."""
    returned, kept = [], []
    for row in game.state.all(Holding):
        if row.owner_id == leaving.player.id:
            thing = game.state.need(Thing, row.thing_id)
            if row.amount < 0 or things.is_lasting(game, thing):
                kept.append(amount_of(thing, row.amount))
            else:
                returned.append(amount_of(thing, row.amount))
                Transfer(thing, row.amount, leaving.player, None, Cause.RULE).perform(game)
    if returned:
        game.say(f"Back to the bank: {listing(returned)}.")
    if kept:
        game.say(f"On record, should they rejoin: {listing(kept)}.")


@holdings.on(Left, Order.FIRST)
def return_late_gains(game: Game, left: Left) -> None:
    """Return what rules gave a leaver after `return_to_the_bank`. No rule hears of this, or it could give more."""
    for row in list(game.state.group(Holding, left.player.id)):
        if row.amount > 0 and not things.is_lasting(game, thing := game.state.need(Thing, row.thing_id)):
            game.say(f"Back to the bank as well: {amount_of(thing, row.amount)}.")
            shift(game, thing, row.amount, left.player, None)
