"""Keeps track of who has what. Whatever a player gains or loses goes through `transfer`, where rules can see it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import Any

from bot.api import (
    Attempt,
    Averted,
    Fact,
    Forbidden,
    Game,
    Mechanic,
    Refusal,
    bounded,
    figure,
    listing,
    who,
)
from bot.api.effects import interventions
from cogs.core.holdings import things
from cogs.core.holdings.things import amount_of
from models import GameRow, Holding, Lot, Player, Thing

holdings = Mechanic.load(__name__)
_ZERO = Fraction(0)


class Cause(Enum):
    """The cause of a transfer tells rules why it is happening, and decides what follows if one forbids it."""

    GIFT = auto()
    TRADE = auto()
    PURCHASE = auto()
    SALE = auto()
    #: A player chose to spend or give up the thing under some other rule.
    CHOICE = auto()
    #: A rule made the transfer, whatever anyone wanted.
    RULE = auto()
    #: A proposal or an admin made the transfer.
    DECREE = auto()

    @property
    def chosen(self) -> bool:
        """Return whether a player chose to make the transfer."""
        return self not in {Cause.RULE, Cause.DECREE}


@dataclass(frozen=True)
class Transferred(Fact):
    """An amount of a thing has changed hands. A giver or taker of None is the bank, or a holder that is no player."""

    thing: Thing
    amount: Fraction
    giver: Player | None
    taker: Player | None
    cause: Cause
    #: This is False if the giver parted with the amount, but a rule gave the taker something else in its place.
    arrived: bool = True
    #: The holder other than a player that gave or took it, if there was one.
    place: GameRow | None = None
    #: This is as for `Transfer`.
    award_or_fine: bool = False


@dataclass(frozen=True)
class Transfer(Attempt):
    """An amount of a thing is about to change hands. Forbid or replace this to intervene; call `transfer` to make one.

    A giver or taker of None stands for `place` if there is one, and otherwise for the bank.
    """

    thing: Thing
    amount: Fraction
    giver: Player | None
    taker: Player | None
    cause: Cause
    #: A holder other than a player, which takes the bank's part in this transfer.
    place: GameRow | None = None
    #: Which unit of a `distinct` thing moves. If this is None, the newest units do.
    lot: Lot | None = None
    #: What the taker gives up in the same deal.
    in_exchange: tuple[Thing, ...] = ()
    #: If this is only the gain or the loss in another transfer, which `instead` blocks see on its own, that transfer.
    side_of: "Transfer | None" = None
    #: Whether a rule or a proposal gives or takes this outright. A payment, a `set` or a starting amount is neither.
    award_or_fine: bool = False
    #: Whether this hands out a starting amount.
    is_start: bool = False
    #: If the giver's floor may have cut `amount` short, this is all that the rule would have taken.
    demanded: Fraction | None = None

    def perform(self, game: Game) -> None:
        """Move the amount, and report `Transferred`."""
        shift(game, self.thing, self.amount, self.giver or self.place, self.taker or self.place, self.lot)
        if self.thing.item and self.taker and self.cause is not Cause.DECREE:
            game.count(f"gain {self.thing.key}")
        moved = Transferred(self.thing, self.amount, self.giver, self.taker, self.cause)
        game.hooks.report(replace(moved, place=self.place, award_or_fine=self.award_or_fine))


@dataclass(frozen=True)
class LotMade(Fact):
    """A new unit of a `distinct` thing has come from the bank. Handle this to fill in its notes or start its timer."""

    thing: Thing
    lot: Lot


def held(game: Game, player: GameRow, thing: Thing) -> Fraction:
    """Return how much of the thing a player, or any other holder, has."""
    row = game.state.find(Holding, player.id, thing.id)
    return row.amount if row else _ZERO


def holder(game: Game, thing: Thing) -> Player | None:
    """Return the player who has a unique thing, or None if no player does."""
    owner = next((row.owner_id for row in game.state.all(Holding) if row.thing_id == thing.id), None)
    return game.state.get(Player, owner) if owner else None


def possessions(game: Game, player: GameRow) -> list[Thing]:
    """Return the items in play that the holder has, in alphabetical order. Quantities are left out."""
    owned = (game.state.need(Thing, row.thing_id) for row in game.state.group(Holding, player.id))
    items = (thing for thing in owned if thing.item and things.find(game, thing.key))
    return sorted(items, key=lambda thing: thing.name.casefold())


def transfer(
    game: Game,
    thing: Thing,
    amount: Fraction | int,
    giver: Player | None,
    taker: Player | None,
    cause: Cause,
    **details: Any,
) -> Forbidden | Averted | None:
    """Move an amount from `giver` to `taker`, where None is the bank. The caller announces it.

    Return None if it moved or there was nothing to move, and `Averted` if a rule replaced the transfer. If a rule
    forbids it, return `Forbidden` for `Cause.RULE` and refuse for any other cause. `details` are the optional fields of
    `Transfer`.
    """
    if giver is taker or not (amount or (giver and details.get("demanded", 0) > 0)):
        return None
    is_outright = not ((giver and taker) or details.get("place") or details.get("side_of"))
    details["award_or_fine"] = is_outright and details.get("award_or_fine", cause is Cause.RULE)
    attempt = Transfer(thing, Fraction(amount), giver, taker, cause, **details)
    if not amount:
        # Nothing can move, but players' rules still see what is demanded of a player who has none.
        game.hooks.step()
        reason = interventions.objection(game, attempt)
        loss = replace(attempt, taker=None, side_of=attempt) if taker else attempt
        return Forbidden(reason) if reason else interventions.run_instead(game, loss)
    return game.hooks.attempt(attempt) if cause is Cause.RULE else game.hooks.insist(attempt)


def pay_in_full(
    game: Game, thing: Thing, amount: Fraction, giver: Player, taker: Player, cause: Cause, **details: Any
) -> None:
    """Make a transfer that the giver gets something for. Refuse if a rule replaces it and lets them keep any of it.

    If that rule threw a die or read a secret, what it did stands.
    """
    had, mark = held(game, giver, thing), game.reveal_mark()
    replaced = transfer(game, thing, amount, giver, taker, cause, **details)
    if replaced and had - held(game, giver, thing) < int(amount) and not game.has_revealed(mark):
        raise Refusal(f"A rule would let {who(giver)} keep some of {amount_of(thing, amount)}, so nothing moves.")


def pay_what_there_is(game: Game, move: Transfer) -> None:
    """Make as much of a transfer as can be made, and never refuse.

    Use this for the rest of a deal once an `instead` block has thrown a die in it, which a refusal would take back.
    """
    giver, thing, due = move.giver, move.thing, move.amount
    if giver and (spare := held(game, giver, thing) - max(thing.floor or 0, 0)) < due:
        move = replace(move, amount=max(Fraction(0), spare))
        game.say(f"{who(giver)} can part with only {amount_of(thing, move.amount)}, not {figure(due)}.")
    if move.amount and isinstance(outcome := game.hooks.attempt(move), Forbidden):
        game.say(outcome.reason)


def grant(game: Game, player: Player, thing: Thing, amount: Fraction | int = 1) -> bool:
    """Give the player an amount from the bank, unannounced. If a rule forbids it, do nothing and return False."""
    return not isinstance(transfer(game, thing, amount, None, player, Cause.RULE), Forbidden)


def take(game: Game, player: Player, thing: Thing, amount: Fraction | int = 1) -> Fraction:
    """Take up to this amount from the player for the bank, unannounced. Return how much was taken."""
    taken = losable(game, player, thing, Fraction(amount))
    return Fraction(0) if transfer(game, thing, taken, player, None, Cause.RULE, demanded=Fraction(amount)) else taken


def losable(game: Game, player: Player, thing: Thing, amount: Fraction) -> Fraction:
    """Return as much of `amount` as the player can lose without going below the thing's floor."""
    return amount if thing.floor is None else max(min(amount, held(game, player, thing) - thing.floor), Fraction(0))


def charge(game: Game, player: Player, thing: Thing, price: Fraction | int, what: str) -> None:
    """Make the player pay the bank for something that they chose, or refuse if they can't afford it.

    `what` opens the refusal's sentence, as in "Winding the Wombat costs …".
    """
    check_whole_price(game, player, {thing: Fraction(price)}, what)
    transfer(game, thing, price, player, None, Cause.CHOICE)


@contextmanager
def paying(game: Game, player: Player, price: dict[Thing, Fraction], what: str) -> Iterator[None]:
    """Charge every part of a price after the enclosed work, or refuse before it as `charge` would.

    If an `instead` block throws a die meanwhile, nothing more is refused: the player pays what they then have.
    """
    check_whole_price(game, player, price, what)
    parts = [Transfer(thing, due, player, None, Cause.CHOICE) for thing, due in price.items()]
    for part in parts:
        if part.amount and (reason := game.hooks.objection(part)):
            raise Refusal(reason)
    mark = game.reveal_mark()
    yield
    for part in parts:
        if game.has_revealed(mark):
            pay_what_there_is(game, part)
        else:
            charge(game, player, part.thing, part.amount, what)


class CannotAfford(Refusal):
    """A player can't pay a price. `lacking` is how much more of each thing they need."""

    def __init__(self, price: str, has: str, player: Player, lacking: dict[Thing, Fraction]) -> None:
        super().__init__(f"{price}; you have {has}.")
        self.for_others = f"{price}; {who(player)} has {has}."
        self.player, self.lacking = player, lacking


def check_whole_price(game: Game, player: Player, price: dict[Thing, Fraction], what: str) -> None:
    """Refuse if the player is short of any part of a price. The refusal gives it all, and what they are short of."""
    short = {thing: has for thing, due in price.items() if due and (has := held(game, player, thing)) < due}
    if short:
        whole = listing(amount_of(*part) for part in price.items())
        have = listing((amount_of if len(price) > 1 else things.balance)(*each) for each in short.items())
        lacking = {thing: price[thing] - has for thing, has in short.items()}
        raise CannotAfford(f"{what} costs {whole}", have, player, lacking)


def lots(game: Game, owner: GameRow, thing: Thing) -> list[Lot]:
    """Return the units of a `distinct` thing that the owner has, oldest first."""
    return [lot for lot in game.state.all(Lot) if lot.owner_id == owner.id and lot.thing_id == thing.id]


def shift(
    game: Game, thing: Thing, amount: Fraction | int, source: GameRow | None, to: GameRow | None, lot: Lot | None = None
) -> None:
    """Move an amount between holders without asking any rule or reporting `Transferred`. None is the bank.

    Use this for holders that are not players. For whatever a player gains or loses, call `transfer`.
    """
    if not amount:
        return
    for owner, change in ((source, -amount), (to, amount)):
        if owner:
            _adjust(game, owner, thing, Fraction(change))
    if not thing.distinct:
        return
    for each in ([lot] if lot else lots(game, source, thing)[-int(amount) :]) if source else ():
        if to:
            each.owner_id = to.id
        else:
            game.state.remove(each)
    for _ in range(int(amount) if to and not source else 0):
        assert to is not None
        game.hooks.step(10)
        game.hooks.report(LotMade(thing, game.state.add(Lot(owner_id=to.id, thing_id=thing.id))))


def empty(game: Game, owner: GameRow) -> None:
    """Return all that a holder other than a player has to the bank, including things that are out of play."""
    for row in game.state.all(Holding):
        if row.owner_id == owner.id:
            shift(game, game.state.need(Thing, row.thing_id), row.amount, owner, None)


def _adjust(game: Game, player: GameRow, thing: Thing, by: Fraction) -> None:
    row = game.state.find(Holding, player.id, thing.id)
    amount = bounded(exact := (row.amount if row else 0) + by)
    # Rounding must not carry a balance past a floor or a ceiling that is a fraction.
    for limit in (thing.floor, thing.ceiling) if amount is not exact else ():
        if limit is not None and min(amount, exact) <= limit <= max(amount, exact):
            amount = limit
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
    if move.amount.denominator != 1 and (
        thing.unique or thing.distinct or ((thing.item or thing.whole) and move.cause.chosen)
    ):
        return f"{things.the(thing, capital=True)} can't be divided."
    if move.cause in {Cause.GIFT, Cause.TRADE} and not thing.tradeable:
        return f"{things.the(thing, capital=True)} can't be given or traded."
    if (
        move.cause.chosen
        and move.taker
        and thing.ceiling is not None
        and held(game, move.taker, thing) + move.amount > thing.ceiling
    ):
        return f"{who(move.taker)} can't have more than {things.counted(thing, thing.ceiling)}."
    if giver:
        floor = max(thing.floor or 0, 0) if move.cause.chosen else thing.floor
        if floor is not None and (has := held(game, giver, thing)) - move.amount < floor:
            if thing.unique and not has:
                return f"{who(giver)} does not have {things.the(thing)}."
            having = things.balance(thing, has)
            return f"{who(giver)} can't part with {things.counted(thing, move.amount)}, having {having}."
    elif move.place and (has := held(game, move.place, thing)) < move.amount:
        return f"There are not {things.counted(thing, move.amount)} to take, but {figure(has)}."
    elif thing.unique and move.amount > 1:
        return f"There is only one {things.name(thing)}."
    elif thing.unique and (owner := holder(game, thing)):
        return f"There is only one {things.name(thing)}, and {who(owner)} has it."
    return None


def set_amount(
    game: Game, player: Player, thing: Thing, amount: Fraction, cause: Cause = Cause.DECREE, *, is_start: bool = False
) -> None:
    """Make the player's holding exactly `amount`, by a transfer to or from the bank.

    A unique thing is taken from whichever player has it.
    """
    more = amount - held(game, player, thing)
    if more > 0:
        giver = holder(game, thing) if thing.unique and amount == 1 else None
        transfer(game, thing, more, giver, player, cause, award_or_fine=False, is_start=is_start)
    else:
        transfer(game, thing, -more, player, None, cause, award_or_fine=False, is_start=is_start)


@holdings.invariant
def nothing_is_below_its_floor_or_doubled(game: Game) -> Iterable[str]:
    totals: dict[int, Fraction] = {}
    in_lots = Counter((lot.owner_id, lot.thing_id) for lot in game.state.all(Lot))
    for row in game.state.all(Holding):
        thing = game.state.need(Thing, row.thing_id)
        if thing.unique:
            totals[thing.id] = totals.get(thing.id, 0) + row.amount
        # Comparing fractions is slow and nearly every floor is 0, so the sign is checked first.
        if thing.floor is not None and (thing.floor or row.amount.numerator < 0) and row.amount < thing.floor:
            yield f"someone has {row.amount} {thing.plural}"
        if thing.distinct and row.amount != in_lots[row.owner_id, thing.id]:
            yield f"someone's {thing.plural} don't match their lots"
        if thing.unique and totals[thing.id] != 1:
            yield f"there are {totals[thing.id]} of the {thing.name}"
