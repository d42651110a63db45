"""Lets players buy a hat, challenge for one, and toss theirs back into the ring."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from bot.api import Arg, Game, Mechanic, Option, Order, Refusal, Value, listing, look_up, players, stamp, who
from bot.api.effects import times
from cogs.core.holdings import market, things
from cogs.core.holdings import rules as holdings
from cogs.core.holdings.rules import Cause, Transfer, Transferred
from cogs.core.status.rules import StatusLines
from cogs.hat_game.contests import rules as contests
from cogs.hat_game.contests.judges import JudgeLapsed
from cogs.hat_game.contests.rules import Challenge, ChallengeTerms, Terms
from cogs.hat_game.quatloos.rules import money, priced, sum_of
from models import Holding, Player, Thing

hats = Mechanic.load(__name__)
powers, acquiring, one_hat = (hats.rules[name] for name in ("hats", "acquiring", "one_hat"))

#: When the player last put a hat on, as a time of the effects language, or 0 if that is not on record.
put_on_at = powers.trait("hat put on at", "number", Fraction(0), lent=False)

POWERS = {
    "red": "extra votes",
    "orange": "a weekly ball",
    "yellow": "weekly quatloos",
    "green": "no ball or dart can hit you",
    "blue": "a toy; the Wombat skips you",
    "purple": "no taxes",
    "black": "your vote gives quorum",
}


def all_hats(game: Game) -> list[Thing]:
    return [hat for colour in POWERS if (hat := things.find(game, f"{colour}_hat"))]


def is_hat(thing: Thing) -> bool:
    """Return whether the thing is one of the coloured hats."""
    return thing.scope == powers.key


def colour_of(hat: Thing) -> str:
    return hat.key.removesuffix("_hat")


def worn_by(game: Game, player: Player) -> list[Thing]:
    """Return the player's hats, in the order in which they were put on."""
    rows = {hat: game.state.find(Holding, player.id, hat.id) for hat in all_hats(game)}
    return [hat for _, hat in sorted((row.id, hat) for hat, row in rows.items() if row)]


def wearer(game: Game, colour: str) -> Player | None:
    """Return the player who wears the hat of this colour, or None if nobody does."""
    hat = things.find(game, f"{colour}_hat")
    return holdings.holder(game, hat) if hat else None


def knock_off(game: Game, player: Player) -> str:
    """Send the player's hats back to the ring without payment. Return their names, or "" if there were none."""
    worn = worn_by(game, player)
    for hat in worn:
        holdings.take(game, player, hat)
    return listing(map(things.the, worn))


def _read_hat(game: Game, typed: str) -> Thing:
    powers.require(game)
    return look_up(typed, ((name, hat) for hat in all_hats(game) for name in (colour_of(hat), hat.name)), "hat")


def _hats_to_take(game: Game, player: Player | None) -> Iterable[Option]:
    for hat in all_hats(game) if player else ():
        owner, power = holdings.holder(game, hat), f"{hat.name} ({POWERS[colour_of(hat)]})"
        if owner is None:
            yield Option(colour_of(hat), f"{power}: buy for {game.settings.text('hats.price')}")
        elif player and not game.hooks.objection(Challenge(player, hat)):
            yield Option(
                colour_of(hat), f"{power}: challenge {owner.name} for {game.settings.text('hats.challenge_fee')}"
            )


@acquiring.action("hat.take", "Buy an unworn hat, or challenge its wearer", weight=3, price=priced("hats.price"))
def take(game: Game, player: Player, colour: Annotated[Thing, Arg("Which hat", _read_hat, _hats_to_take)]) -> str:
    if holdings.holder(game, colour):
        return contests.begin(game, player, colour)
    return market.purchase(game, player, colour)


@one_hat.action("hat.toss", "Toss your hat back into the ring", weight=0.3)
def toss(game: Game, player: Player) -> None:
    worn = worn_by(game, player)
    if not worn:
        raise Refusal("You have no hat to toss.")
    _toss(game, player, worn[0], Cause.CHOICE)


def _toss(game: Game, player: Player, hat: Thing, cause: Cause) -> None:
    pay = game.settings.number("hats.toss_pay")
    holdings.transfer(game, hat, 1, player, None, cause)
    holdings.grant(game, player, money(game), pay)
    one_hat.say(game, f"{who(player)} tosses {things.the(hat)} into the ring, for {sum_of(pay)}.")


@acquiring.answers(ChallengeTerms)
def terms_for_a_hat(game: Game, query: ChallengeTerms) -> Iterable[Terms]:
    if is_hat(query.prize):
        yield Terms(acquiring, game.settings.number("hats.challenge_fee"))


@one_hat.on(Transferred, Order.FIRST)
def toss_the_old_hat(game: Game, moved: Transferred) -> None:
    if moved.taker and is_hat(moved.thing):
        for hat in worn_by(game, moved.taker)[:-1]:
            _toss(game, moved.taker, hat, Cause.RULE)


@one_hat.on_start
def toss_spare_hats(game: Game) -> None:
    for player in players.seated(game):
        for hat in worn_by(game, player)[:-1]:
            _toss(game, player, hat, Cause.RULE)


@one_hat.forbids(Transfer)
def forbid_unfair_tosses(game: Game, move: Transfer) -> str | None:
    """Forbid a second hat that arrives as a gift, or that would make its taker toss a hat under contest."""
    worn = worn_by(game, move.taker) if move.taker and move.cause.chosen and is_hat(move.thing) else []
    if move.taker and worn and move.cause is Cause.GIFT:
        return f"{who(move.taker)} already wears a hat. Offer a `/trade` instead."
    if contested := next((hat for hat in worn if contests.contest_for(game, hat)), None):
        return f"A new hat would toss {things.the(contested)}, which is being contested."
    return None


@hats.on(JudgeLapsed)
def unhat_the_late_judge(game: Game, lapsed: JudgeLapsed) -> None:
    if lost := knock_off(game, lapsed.judge):
        game.say(f"{who(lapsed.judge)} loses {lost}.")


@powers.on(Transferred)
def note_when_a_hat_goes_on(game: Game, moved: Transferred) -> None:
    # A hat that comes with an imported roster was put on at some earlier time.
    if moved.taker and is_hat(moved.thing) and game.record.started_at:
        put_on_at.set(game, moved.taker, times.of_moment(game.now))


@powers.answers(StatusLines)
def when_each_hat_went_on(game: Game, _query: StatusLines) -> Iterable[str]:
    dates = [
        f"{colour_of(hat)} {stamp(times.as_moment(game, since), 'd')}"
        for hat in all_hats(game)
        if (player := holdings.holder(game, hat)) and (since := put_on_at.get(game, player))
    ]
    return [f"🎩 Hats put on: {listing(dates)}."] if dates else []


@powers.answers(StatusLines)
def hats_in_the_ring(game: Game, _query: StatusLines) -> Iterable[str]:
    if free := [colour_of(hat) for hat in all_hats(game) if not holdings.holder(game, hat)]:
        yield f"🎩 Hats in the ring: {listing(free)}."


@one_hat.invariant
def one_hat_each(game: Game) -> Iterable[str]:
    return [f"{player.name} has several hats" for player in players.seated(game) if len(worn_by(game, player)) > 1]


def _colour_worn(game: Game, player: Player) -> str:
    return next(map(colour_of, reversed(worn_by(game, player))), "none")


@powers.values("player")
def hat_colour(_game: Game) -> Iterable[Value]:
    yield Value(("hat colour", "hat color"), "text", _colour_worn)
