"""Pays quatloos for proposals and votes, gives newcomers a stake, and keeps amounts whole."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction

from bot.api import Game, Mechanic, Order, Scope, count, figure, players, who
from cogs.core.ballots.rules import NO, YES, ProposalClosed, Status, author_of
from cogs.core.ballots.tally import shown
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer, Transferred
from cogs.core.roster.rules import Joined
from models import Holding, Player, Thing

quatloos = Mechanic.load(__name__)
rewards, first_nay = quatloos.rules["rewards"], quatloos.rules["first_nay"]
newcomers, whole_numbers = quatloos.rules["newcomers"], quatloos.rules["whole_numbers"]


def money(game: Game) -> Thing:
    """Return the thing that represents quatloos."""
    return things.need(game, "quatloos")


def purse(game: Game, player: Player) -> Fraction:
    """Return how many quatloos the player has."""
    return holdings.held(game, player, money(game))


def sum_of(amount: Fraction | int) -> str:
    """Return an amount in words, such as "3 quatloos"."""
    return count(amount, "quatloo")


def award(game: Game, rule: Scope, player: Player, amount: Fraction, why: str) -> None:
    """Give the player quatloos and announce it, citing `rule`. `why` ends the sentence, as in "for passing"."""
    if amount and holdings.grant(game, player, money(game), amount):
        rule.say(game, f"{who(player)} gets {sum_of(amount)} {why}.")


def charge(game: Game, player: Player, price: Fraction, what: str) -> None:
    """Take a price in quatloos, or refuse if the player can't afford it. `what` names the purchase in the refusal."""
    holdings.charge(game, player, money(game), price, what)


def priced(setting: str) -> Callable[[Game, Player], str]:
    """Return a `price` callback for an action, which shows the value of this setting."""
    return lambda game, _player: game.settings.text(setting)


@rewards.on(ProposalClosed)
def pay_the_author(game: Game, closed: ProposalClosed) -> None:
    author, supporters = author_of(game, closed.proposal), len(closed.tally.voters(YES))
    earned = {}
    if supporters >= game.settings.whole("rewards.supporters"):
        earned[f"for its {count(supporters, 'supporter')}"] = game.settings.number("rewards.support")
    if closed.proposal.status == Status.PASSED:
        earned["for passing"] = game.settings.number("rewards.passing")
    working = " and ".join(f"{figure(amount)} {why}" for why, amount in earned.items())
    why = f"for the proposal: {working}" if len(earned) > 1 else "".join(earned).replace("its", "the proposal's")
    award(game, rewards, author, sum(earned.values(), Fraction(0)), why)


@first_nay.on(ProposalClosed)
def pay_the_first_against(game: Game, closed: ProposalClosed) -> None:
    for player in closed.tally.voters(NO)[:1]:
        award(game, first_nay, player, game.settings.number("rewards.first_nay"), f"for the first {shown(game, NO)}")


@newcomers.on(Joined)
def stake_the_newcomer(game: Game, joined: Joined) -> None:
    others = [purse(game, player) for player in players.seated(game) if player is not joined.player]
    if joined.player.human and game.record.started_at and others and not joined.returning:
        stake = max(min(others) - game.settings.number("newcomers.handicap"), Fraction(0))
        award(
            game, newcomers, joined.player, stake, f"to start with, since the poorest player has {figure(min(others))}"
        )


@whole_numbers.on(Transferred, Order.FIRST)
def round_up(game: Game, moved: Transferred) -> None:
    for player in filter(None, (moved.giver, moved.taker)):
        _round_up(game, player, moved.thing)


@whole_numbers.forbids(Transfer)
def hand_over_whole_amounts(_game: Game, move: Transfer) -> str | None:
    """Forbid giving or trading a fraction. Both players' holdings would round up, which would create quatloos."""
    if move.cause in {Cause.GIFT, Cause.TRADE} and move.amount.denominator != 1 and not move.thing.exact:
        return "Only whole amounts change hands."
    return None


@whole_numbers.on_start
def round_up_everything(game: Game) -> None:
    for row in game.state.all(Holding):
        if owner := game.state.get(Player, row.owner_id):
            _round_up(game, owner, game.state.need(Thing, row.thing_id))


def _round_up(game: Game, player: Player, thing: Thing) -> None:
    has = holdings.held(game, player, thing)
    if has.denominator != 1 and not thing.exact:
        holdings.grant(game, player, thing, math.ceil(has) - has)
        whole_numbers.say(game, f"{who(player)}'s {things.counted(thing, has)} round up to {math.ceil(has)}.")


@quatloos.invariant
def no_purse_is_negative(game: Game) -> Iterable[str]:
    for player in players.seated(game):
        has = purse(game, player)
        if has < 0 or (has.denominator != 1 and whole_numbers.in_force(game)):
            yield f"{player.name} has {has} quatloos"
