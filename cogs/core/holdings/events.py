"""Lets players' rules hear, forbid and replace what players gain, lose, spend, pay, buy, sell and use."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from bot.api import Act, Attempt, Averted, Game, Order, Refusal, figure, players, who
from bot.api.effects import interventions
from cogs.core.holdings import things
from cogs.core.holdings.amounts import out_of_holding
from cogs.core.holdings.market import UseItem, buy, quote, sell, use
from cogs.core.holdings.rules import Cause, Transfer, Transferred, held, holdings, shift, transfer
from cogs.core.holdings.things import ITEM, QUANTITY, amount_of, rounded
from cogs.core.holdings.trades import Deal, DealsUnderWay, Swap, Swapped, give, resolve_side, trade
from cogs.core.holdings.verbs import Named
from models import Player, Thing

#: Given a transfer, or the use of an item, this returns a block's variables, or None if the event is another.
Describe = Callable[[Any], dict[str, Any] | None]


def _gain(move: Transfer | Transferred) -> dict[str, Any] | None:
    return {"player": move.taker, "amount": move.amount} if move.taker else None


def _loss(move: Transfer | Transferred) -> dict[str, Any] | None:
    return {"player": move.giver, "amount": move.amount} if move.giver else None


def _payment(move: Transfer | Transferred) -> dict[str, Any] | None:
    return {"player": move.giver, "amount": move.amount, "payee": move.taker} if move.giver and move.taker else None


def _receipt(move: Transfer | Transferred) -> dict[str, Any] | None:
    return {"player": move.taker, "amount": move.amount, "payer": move.giver} if move.giver and move.taker else None


def _award(move: Transfer | Transferred) -> dict[str, Any] | None:
    return _gain(move) if move.cause is Cause.RULE and not move.giver else None


def _awarded(move: Transfer | Transferred) -> dict[str, Any] | None:
    return _gain(move) if move.award_or_fine else None


def _fined(move: Transfer | Transferred) -> dict[str, Any] | None:
    return _loss(move) if move.award_or_fine else None


def _purchase(move: Transfer | Transferred) -> dict[str, Any] | None:
    return _gain(move) if move.cause is Cause.PURCHASE else None


def _sale(move: Transfer | Transferred) -> dict[str, Any] | None:
    return _loss(move) if move.cause is Cause.SALE else None


def _spending(move: Transfer | Transferred) -> dict[str, Any] | None:
    is_put_down = move.place is not None
    return _loss(move) if move.cause is Cause.CHOICE and not (move.taker or is_put_down) else None


def _to_the_bank(move: Transfer) -> dict[str, Any] | None:
    return _loss(move) if move.cause is Cause.RULE and not move.taker else None


#: This is all that an `instead` or a `forbid` from the first release covers, and only in a transfer that a rule makes.
_NARROW_SENSES: dict[str, Describe] = {"gains {thing}": _award, "loses {thing}": _to_the_bank, "pays {thing}": _payment}


def _lend(register: Callable[..., Any], pattern: str, describe: Describe, *how: Any, **variables: str) -> None:
    """Register an event for a thing that the rule names, and for `an item` and `a quantity`, which it is given."""

    def of_one_thing(_game: Game, move: Transfer, thing: Named) -> dict[str, Any] | None:
        return describe(move) if move.thing is thing else None

    def of_any(kind: str) -> Callable[[Game, Transfer], dict[str, Any] | None]:
        def bind(_game: Game, move: Transfer) -> dict[str, Any] | None:
            found = describe(move) if things.type_of(move.thing) == kind else None
            return found and found | {kind.lower(): move.thing}

        return bind

    def in_either_sense(game: Game, move: Transfer, thing: Named, by_rule_only: bool = False) -> dict[str, Any] | None:
        if not by_rule_only:
            return of_one_thing(game, move, thing)
        is_covered = move.thing is thing and move.cause is Cause.RULE and not (move.place or move.side_of)
        return _NARROW_SENSES[pattern](move) if is_covered and move.amount else None

    bind = in_either_sense if how[0] is Transfer and pattern in _NARROW_SENSES else of_one_thing
    register(holdings, f"a player {pattern}", *how, player="player", **variables)(bind)
    for kind, words in ((ITEM, "an|any item"), (QUANTITY, "a|any quantity")):
        given = {"player": "player", **variables, kind.lower(): kind}
        register(holdings, f"a player {pattern.replace('{thing}', words)}", *how, **given)(of_any(kind))


def _hear(pattern: str, describe: Describe, **variables: str) -> None:
    def if_it_happened(moved: Transferred) -> dict[str, Any] | None:
        return describe(moved) if moved.arrived or not pattern.startswith("gains") else None

    _lend(type(holdings).event, pattern, if_it_happened, Transferred, amount="number", **variables)


def _forbid(pattern: str, describe: Describe, **variables: str) -> None:
    def unless_decreed(move: Transfer) -> dict[str, Any] | None:
        seen = describe if pattern.startswith("gains") else _in_full(describe)
        found = None if move.cause is Cause.DECREE or move.is_start else seen(move)
        return found if found and found["amount"] else None

    _lend(interventions.forbiddable, pattern, unless_decreed, Transfer, amount="number", **variables)


def _replace(pattern: str, describe: Describe, caveat: str = "", **variables: str) -> None:
    def unless_decreed(move: Transfer) -> dict[str, Any] | None:
        return None if move.cause is Cause.DECREE or move.place or move.is_start else describe(move)

    _lend(interventions.replaceable, pattern, unless_decreed, Transfer, caveat, amount="number", **variables)


def _from_the_bank(describe: Describe) -> Describe:
    """Narrow an event to a rule's award, or to the taker's side of any other transfer."""
    return lambda move: describe(move.side_of or move) if move.cause is Cause.RULE and not move.giver else None


def _in_full(describe: Describe) -> Describe:
    """Give a block all that was demanded. Otherwise a shield of 2 would save a player's last 2 points from any loss."""
    return lambda move: describe(replace(move, amount=max(move.amount, move.demanded or 0)))


def _gift(move: Transfer) -> dict[str, Any] | None:
    return _payment(move) if move.cause in {Cause.GIFT, Cause.TRADE} else None


for _lend_event in (_hear, _forbid):
    _lend_event("gains {thing}", _gain)
    _lend_event("gains {thing} from a rule", _award)
    _lend_event("gains {thing} from a|another player", _receipt, payer="player")
    _lend_event("loses {thing}", _loss)
    _lend_event("spends {thing}", _spending)
    _lend_event("buys {thing}", _purchase)
    _lend_event("sells {thing}", _sale)
_hear("pays|gives {thing}", _payment, payee="player")
_forbid("pays {thing}", _payment, payee="player")
_forbid("gives|trades {thing}", _gift, payee="player")
_lend(
    interventions.forbiddable,
    "uses {thing}",
    lambda using: {"player": using.player, "target": using.target},
    UseItem,
    target="player",
)

_replace("gains {thing}", _from_the_bank(_gain))
_replace("gains {thing} from a rule", _from_the_bank(_award))
_replace("gains {thing} from a|another player", _from_the_bank(_receipt), payer="player")
# What players choose to spend is left alone, or a shield against losses would make everything free.
_replace("loses {thing}", _in_full(_to_the_bank), " (but not by giving, or by spending on a cost or a price)")
_replace("spends {thing}", _spending)
_replace("pays {thing}", _payment, payee="player")
_replace("gives|trades {thing}", _gift, payee="player")

# These alone let a rule step into a proposal's one-off statements.
for _pattern, _describe in (("is awarded {thing}", _awarded), ("is fined {thing}", _fined)):
    _hear(_pattern, _describe)
    _lend(interventions.replaceable, _pattern, _in_full(_describe), Transfer, amount="number")


@interventions.forbiddable(holdings, "a trade is made|accepted|completed", Swap, player="player", target="player")
@holdings.event("a trade is made|accepted|completed", Swapped, player="player", target="player")
def _traders(_game: Game, swap: Swap | Swapped) -> dict[str, Any]:
    return {"player": swap.offerer, "target": swap.partner}


@holdings.answers(interventions.SameAct)
def as_a_transfer_or_an_action(game: Game, query: interventions.SameAct) -> Iterable[Attempt | list[Attempt]]:
    deal = next(reversed(game.scratch(DealsUnderWay)), None)
    match query.attempt:
        case Transfer(thing, amount, giver, taker, Cause.GIFT) if giver:
            yield give.act(game, giver, player=taker, item=thing, amount=amount)
        case Transfer(thing, amount, _, taker, Cause.PURCHASE) if taker:
            yield buy.act(game, taker, item=thing, amount=amount)
        case Transfer(thing, amount, giver, _, Cause.SALE) if giver:
            yield sell.act(game, giver, item=thing, amount=amount)
        case UseItem(player, thing, target):
            yield use.act(game, player, item=thing, target=target or "")
        case Act(player=Player() as player) as act:
            # An amount such as `all` may come to nothing, which the action itself will explain.
            with suppress(Refusal):
                yield from _events_of(game, player, act)
        case Swap() if deal:
            yield from (deal.act(game), deal.parts(game))
        case part if deal and (part in deal.parts(game) or getattr(part, "cause", None) is Cause.TRADE):
            yield from deal.wholes(game)


def _events_of(game: Game, player: Player, act: Act) -> Iterable[Attempt | list[Attempt]]:
    given = act.arguments
    if act.action is give:
        gift = resolve_side(game, player, [(given["item"], given["amount"])])
        yield Deal(player, given["player"], gift).parts(game)
    elif act.action is trade:
        partner = given["player"]
        deal = Deal(
            player, partner, resolve_side(game, player, given["give"]), resolve_side(game, partner, given["get"])
        )
        yield from deal.wholes(game)
        yield deal.parts(game)
    elif act.action is buy:
        amount, _ = quote(game, player, given["item"], given["amount"], given["currency"])
        yield Transfer(given["item"], amount, None, player, Cause.PURCHASE)
    elif act.action is sell:
        amount = out_of_holding(game, given["amount"], player, given["item"])
        yield Transfer(given["item"], amount, player, None, Cause.SALE)
    elif act.action is use:
        yield UseItem(player, given["item"], players.named_if_any(game, given["target"]))


@holdings.replaces(Transfer, Order.LAST)
def replace_one_side(game: Game, move: Transfer) -> Averted | None:
    """Let an `instead` block replace only the loss or only the gain in a payment, gift, trade, sale or purchase."""
    if move.cause is Cause.DECREE or move.place or not move.taker or (move.cause is Cause.RULE and not move.giver):
        return None
    return (_replace_the_loss(game, move) if move.cause is Cause.RULE else None) or _replace_the_gain(game, move)


def _replace_the_loss(game: Game, move: Transfer) -> Averted | None:
    """Run a block in place of the payer's loss. The payee gets no more than that block takes from the players."""
    loss = replace(move, taker=None, side_of=move)
    if not interventions.would_be_replaced(game, loss):
        return None
    before = _held_by_players(game, move.thing)
    if not interventions.run_instead(game, loss):
        return None
    assert move.taker is not None
    paid = max(min(move.amount, before - _held_by_players(game, move.thing)), Fraction(0))
    if not transfer(game, move.thing, paid, None, move.taker, Cause.RULE, side_of=replace(move, amount=paid)):
        game.say(f"{who(move.taker)} is paid {amount_of(move.thing, paid)}.")
    return Averted("")


def _held_by_players(game: Game, thing: Thing) -> Fraction:
    seated = players.seated(game)
    game.hooks.step(len(seated) // 4)
    return sum((held(game, each, thing) for each in seated), Fraction(0))


def _replace_the_gain(game: Game, move: Transfer) -> Averted | None:
    """Run a block in place of the taker's gain. The giver still parts with the whole amount, and does so first."""
    gain = replace(move, giver=None, cause=Cause.RULE, lot=None, side_of=move)
    if not interventions.would_be_replaced(game, gain):
        return None
    assert move.taker is not None
    shift(game, move.thing, move.amount, move.giver, None, move.lot)
    if move.giver:
        game.say(f"{who(move.giver)} parts with {amount_of(move.thing, move.amount)} for {who(move.taker)}.")
    if not interventions.run_instead(game, gain):
        shift(game, move.thing, move.amount, None, move.giver)
        return None
    game.hooks.report(Transferred(move.thing, move.amount, move.giver, move.taker, move.cause, arrived=False))
    return Averted("")


@holdings.replaces(Transfer, Order.FINALLY)
def keep_whole_and_under_the_ceiling(game: Game, move: Transfer) -> Averted | None:
    """Move only as much as a quantity's terms allow. A transfer that a player chose has been refused by then."""
    thing, amount, why = move.thing, move.amount, ""
    if thing.whole and amount.denominator != 1:
        # It is the balance that is rounded, so a loss of a half takes nothing.
        is_loss = thing.nearest and move.taker is None
        amount, why = -rounded(thing, -amount) if is_loss else rounded(thing, amount), "it comes in whole numbers"
    if move.taker and thing.ceiling is not None and amount > (room := thing.ceiling - held(game, move.taker, thing)):
        amount, why = max(room, Fraction(0)), f"nobody has more than {figure(thing.ceiling)}"
    if not why:
        return None
    if amount:
        replace(move, amount=amount).perform(game)
    player = move.giver or move.taker
    assert player is not None
    # The amount that was wanted may be a secret.
    why = why if game.secrets_read else f"not {figure(move.amount)}: {why}"
    deed = f"pays {who(move.taker)}" if move.giver and move.taker else "gains" if move.taker else "loses"
    game.say(
        f"{who(player)} {deed} {amount_of(thing, amount)} ({why}), "
        f"and has {things.balance(thing, held(game, player, thing))}."
    )
    return Averted("")
