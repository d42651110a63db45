"""Who has what. Every change goes through `transfer`."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from bot.engine import players
from bot.engine.events import LawChanged
from bot.engine.figures import bounded
from bot.engine.game import Game
from bot.engine.hooks import Attempt, Averted, Fact, Forbidden, Order
from bot.engine.mechanic import Mechanic
from bot.engine.refusal import Refusal
from bot.engine.text import figure, listing, who
from cogs.core.holdings import things
from cogs.core.holdings.things import amount_of
from cogs.core.roster.rules import Joined, Leaving
from models import Holding, Player, Thing

holdings = Mechanic.load(__name__)


class Cause(Enum):
    GIFT = auto()
    TRADE = auto()
    PURCHASE = auto()
    SALE = auto()
    #: A player chose to spend or give it up under some other rule.
    CHOICE = auto()
    #: A rule did it, whatever anyone wanted.
    RULE = auto()
    #: A proposal or an admin did it.
    DECREE = auto()

    @property
    def chosen(self) -> bool:
        return self not in {Cause.RULE, Cause.DECREE}


@dataclass(frozen=True)
class Transferred(Fact):
    thing: Thing
    amount: Fraction
    giver: Player | None
    taker: Player | None
    cause: Cause


@dataclass(frozen=True)
class Transfer(Attempt):
    """None is the bank."""

    thing: Thing
    amount: Fraction
    giver: Player | None
    taker: Player | None
    cause: Cause

    def perform(self, game: Game) -> None:
        if self.giver:
            _adjust(game, self.giver, self.thing, -self.amount)
        if self.taker:
            _adjust(game, self.taker, self.thing, self.amount)
        game.hooks.report(Transferred(self.thing, self.amount, self.giver, self.taker, self.cause))


def held(game: Game, player: Player, thing: Thing) -> Fraction:
    row = game.state.find(Holding, player.id, thing.id)
    return row.amount if row else Fraction(0)


def holder(game: Game, thing: Thing) -> Player | None:
    """Of a thing that there is one of."""
    owner = next((row.owner_id for row in game.state.all(Holding) if row.thing_id == thing.id), None)
    return game.state.get(Player, owner) if owner else None


def possessions(game: Game, player: Player) -> list[Thing]:
    """Their items, in alphabetical order."""
    items = (thing for thing in things.in_play(game) if thing.item and held(game, player, thing))
    return sorted(items, key=lambda thing: thing.name.casefold())


def transfer(
    game: Game, thing: Thing, amount: Fraction | int, giver: Player | None, taker: Player | None, cause: Cause
) -> Forbidden | Averted | None:
    """A player's own choice is refused if it can't be done. A rule's is simply not done, and says why."""
    if not amount or giver is taker:
        return None
    attempt = Transfer(thing, Fraction(amount), giver, taker, cause)
    return game.hooks.attempt(attempt) if cause is Cause.RULE else game.hooks.insist(attempt)


def grant(game: Game, player: Player, thing: Thing, amount: Fraction | int = 1) -> None:
    transfer(game, thing, amount, None, player, Cause.RULE)


def take(game: Game, player: Player, thing: Thing, amount: Fraction | int = 1) -> Fraction:
    """Back to the bank, as much of it as they can lose. Returns how much that was."""
    taken = losable(game, player, thing, Fraction(amount))
    return Fraction(0) if transfer(game, thing, taken, player, None, Cause.RULE) else taken


def losable(game: Game, player: Player, thing: Thing, amount: Fraction) -> Fraction:
    return amount if thing.floor is None else max(min(amount, held(game, player, thing) - thing.floor), Fraction(0))


def charge(game: Game, player: Player, thing: Thing, price: Fraction | int, what: str) -> None:
    if price and (has := held(game, player, thing)) < price:
        raise Refusal(f"{what} costs {amount_of(thing, price)}; you have {figure(has)}.")
    transfer(game, thing, price, player, None, Cause.CHOICE)


def _adjust(game: Game, player: Player, thing: Thing, by: Fraction) -> None:
    row = game.state.find(Holding, player.id, thing.id)
    amount = bounded((row.amount if row else 0) + by)
    if row is None:
        game.state.add(Holding(owner_id=player.id, thing_id=thing.id, amount=amount))
    elif amount:
        row.amount = amount
    else:
        game.state.remove(row)


@holdings.forbids(Transfer)
def keep_within_what_exists(game: Game, move: Transfer) -> str | None:
    thing, giver = move.thing, move.giver
    if move.amount < 0:
        return "An amount can't be negative."
    if move.amount.denominator != 1 and (thing.unique or (thing.item and move.cause.chosen)):
        return f"{things.the(thing, capital=True)} can't be divided."
    if move.cause in {Cause.GIFT, Cause.TRADE} and not thing.tradeable:
        return f"{things.the(thing, capital=True)} can't be given or traded."
    if giver:
        floor = max(thing.floor or 0, 0) if move.cause.chosen else thing.floor
        if floor is not None and (has := held(game, giver, thing)) - move.amount < floor:
            if thing.unique and not has:
                return f"{who(giver)} does not have {things.the(thing)}."
            return f"{who(giver)} can't part with {things.counted(thing, move.amount)}, having {figure(has)}."
    elif thing.unique and move.amount > 1:
        return f"There is only one {things.name(thing)}."
    elif thing.unique and (owner := holder(game, thing)):
        return f"There is only one {things.name(thing)}, and {who(owner)} has it."
    return None


@holdings.on(LawChanged, Order.FIRST)
def stock_the_catalogue(game: Game, _changed: LawChanged) -> None:
    for thing in things.copy_in_catalogues(game):
        hand_out_start(game, thing, players.seated(game))


@holdings.on(Joined, Order.FIRST)
def equip_the_newcomer(game: Game, joined: Joined) -> None:
    if not joined.returning:
        for thing in things.in_play(game):
            hand_out_start(game, thing, [joined.player])


def hand_out_start(game: Game, thing: Thing, to: Iterable[Player]) -> None:
    for player in to:
        set_amount(game, player, thing, thing.start, Cause.RULE)


def set_amount(game: Game, player: Player, thing: Thing, amount: Fraction, cause: Cause = Cause.DECREE) -> None:
    more = amount - held(game, player, thing)
    if more > 0:
        transfer(game, thing, more, holder(game, thing) if thing.unique and amount == 1 else None, player, cause)
    else:
        transfer(game, thing, -more, player, None, cause)


@holdings.on(Leaving, Order.LAST)
def return_to_the_bank(game: Game, leaving: Leaving) -> None:
    """Past every floor and objection, and things out of play too: nothing may stay with an empty seat."""
    returned = []
    for row in game.state.all(Holding):
        if row.owner_id == leaving.player.id:
            thing = game.state.need(Thing, row.thing_id)
            returned.append(amount_of(thing, row.amount))
            Transfer(thing, row.amount, leaving.player, None, Cause.RULE).perform(game)
    if returned:
        game.say(f"Back to the bank: {listing(returned)}.")


@holdings.invariant
def nothing_is_below_its_floor_or_doubled(game: Game) -> Iterable[str]:
    totals: dict[int, Fraction] = {}
    for row in game.state.all(Holding):
        thing = game.state.need(Thing, row.thing_id)
        totals[thing.id] = totals.get(thing.id, 0) + row.amount
        if thing.floor is not None and row.amount < thing.floor:
            yield f"someone has {row.amount} {thing.plural}"
        if thing.unique and totals[thing.id] != 1:
            yield f"there are {totals[thing.id]} of the {thing.name}"
