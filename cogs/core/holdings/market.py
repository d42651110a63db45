"""Lets players buy from the bank, sell to it, and use items."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from bot.api import (
    ANY_PLAYER,
    Absent,
    Action,
    Arg,
    Attempt,
    Game,
    Option,
    Query,
    Refusal,
    Reply,
    Value,
    echo,
    lawmaking,
    line,
    listing,
    players,
    unescape,
    who,
)
from bot.api.effects import Statement, decide, is_guarded_against, standing_effects
from cogs.core.holdings import things
from cogs.core.holdings.amounts import AMOUNT_OR_SHARE, Share, TypedAmount, out_of_holding, resolve, spare
from cogs.core.holdings.rules import (
    Cause,
    Transfer,
    held,
    holdings,
    pay_what_there_is,
    paying,
    possessions,
    transfer,
)
from cogs.core.holdings.things import ITEM, THING, amount_of
from cogs.core.holdings.trades import Bundle
from models import Player, Rule, Thing


@dataclass(frozen=True)
class Use:
    """A use says what `/use` does with an item. `run` takes the game, the player, and their target as typed."""

    description: str
    run: Callable[[Game, Player, str], Reply]
    #: The argument whose options are suggested as targets, or None to suggest nothing.
    target: Arg | None = ANY_PLAYER

    @classmethod
    def of(cls, action: Action) -> "Use":
        """Return a use that performs this action. The action's only parameter, if it has one, must be `target`."""

        def run(game: Game, player: Player, target: str) -> Reply:
            return action.perform(game, player, {"target": target})

        return cls(action.description, run)


@dataclass(frozen=True)
class Uses(Query[Use]):
    """Yield a `Use` if your rule gives this item one. `/use` runs the first answer."""

    thing: Thing


@dataclass(frozen=True)
class UseItem(Attempt):
    """A player is about to `/use` an item. Forbid this to stop them, and to leave the item out of the suggestions."""

    player: Player
    thing: Thing
    #: This is None unless it is used on a player.
    target: Player | None = None


def _resolve_price(game: Game, thing: Thing, figure_or_key: str | None) -> tuple[Thing, Fraction] | None:
    """Return the currency and amount of a price that is a figure or a setting's key, or None if it does not apply."""
    currency = things.find(game, thing.currency or "")
    if figure_or_key is None or currency is None:
        return None
    if figure_or_key not in game.library.settings:
        return currency, Fraction(figure_or_key)
    in_force = game.library.setting_scopes[figure_or_key].in_force(game)
    return (currency, game.settings.number(figure_or_key)) if in_force else None


COSTS = holdings.formula(
    "each item costs {value}", "each item costs price - 1", "number", item=ITEM, player="player", price="number"
)


def _charged(game: Game, thing: Thing, buyer: Player | None, currency: Thing, listed: Fraction) -> Fraction:
    """Return one amount of a listed price, as the prevailing `each item costs` formula changes it for this buyer."""
    home = game.state.get(Rule, thing.rule_id or 0)
    offers = decide(game, COSTS, item=thing, player=buyer, price=listed) if thing.item and buyer else ()
    return repriced(game, offers, home, currency, listed)


def repriced(
    game: Game, offers: Iterable[tuple[Rule, Fraction, str]], home: Rule | None, currency: Thing, listed: Fraction
) -> Fraction:
    """Return the first amount that `decide` offers and `home`, which set the price, lets stand. Or return `listed`."""
    for rule, amount, _ in offers:
        if not (home and is_guarded_against(game, rule, home, lawmaking.BYPASSED)):
            return Fraction(max(math.ceil(amount) if currency.item or currency.whole else amount, 0))
    # The currency may have been made whole since the price was set.
    return Fraction(math.ceil(listed)) if currency.whole else listed


def price_of(game: Game, thing: Thing, buyer: Player | None = None) -> tuple[Thing, Fraction] | None:
    """Return the currency and the bank's price for one unit, or None if the thing is not for sale.

    A thing goes off sale when the rule that sets its price leaves force. Without a buyer, it is the listed price.
    """
    listed = _resolve_price(game, thing, thing.price)
    return listed and (listed[0], _charged(game, thing, buyer, *listed))


def set_prices(thing: Thing, costs: list[Bundle], proceeds: list[Bundle]) -> None:
    """Store the alternative prices that the bank charges and pays for a thing."""
    currencies = {currency for price in (*costs, *proceeds) for currency in price}
    if len(currencies) <= 1 and not (costs[1:] or proceeds[1:]):
        thing.currency, thing.prices = next((each.key for each in currencies), None), {}
        thing.price, thing.resale = (str(sum(each[0].values())) if each else None for each in (costs, proceeds))
        return
    thing.currency = thing.price = thing.resale = None
    thing.prices = {
        side: [{currency.key: str(amount) for currency, amount in price.items()} for price in prices]
        for side, prices in (("price", costs), ("resale", proceeds))
    }


def _prices(game: Game, thing: Thing, side: Literal["price", "resale"]) -> list[Bundle]:
    """Return what the bank charges or pays for one unit, as alternatives. One in a thing that has gone is left out."""
    if single := _resolve_price(game, thing, thing.price if side == "price" else thing.resale):
        return [dict([single])]
    return [
        {things.need(game, key): Fraction(amount) for key, amount in price.items()}
        for price in thing.prices.get(side, ())
        if all(things.find(game, key) for key in price)
    ]


def _prices_for(game: Game, thing: Thing, buyer: Player | None) -> list[Bundle]:
    return [
        {currency: _charged(game, thing, buyer, currency, listed) for currency, listed in price.items()}
        for price in _prices(game, thing, "price")
    ]


def _listed_price(game: Game, item: Thing) -> Fraction:
    amounts = [amount for price in _prices(game, item, "price") for amount in price.values()]
    if len(amounts) != 1:
        raise Absent(f"{things.the(item, capital=True)} has no single price.")
    return amounts[0]


@holdings.values(ITEM)
def an_items_price(_game: Game) -> Iterable[Value]:
    yield Value(("price", "cost"), "number", _listed_price, gives_way=True)
    yield Value(("for sale",), "yes/no", lambda game, item: bool(_prices(game, item, "price")), gives_way=True)


def price_words(prices: list[Bundle]) -> str:
    """Return alternative prices as Markdown, such as "3 points and 1 Log, or 2 gems"."""
    return ", or ".join(listing(amount_of(*part) for part in price.items()) for price in prices)


def _in_currency(prices: list[Bundle], currency: Thing | None) -> list[Bundle]:
    """Return the prices that include a currency, any that is in it alone first. With no currency, return them all."""
    if currency is None:
        return prices
    if found := [price for price in prices if currency in price]:
        return sorted(found, key=len)
    raise Refusal(f"It has no price in {things.the(currency)}, only {price_words(prices)}.")


def _affordable(game: Game, player: Player, price: Bundle) -> Fraction:
    """Return how many units the player can pay for at this price. What is free counts as one."""
    return Fraction(min((spare(game, player, thing) // each for thing, each in price.items() if each), default=1))


def bank_deals(game: Game, side: Literal["price", "resale"]) -> bool:
    """Return whether anything in play has a price, or a resale price."""
    return any(_prices(game, thing, side) for thing in things.in_play(game))


def has_usable_things(game: Game) -> bool:
    return any(game.hooks.ask(Uses(thing)) for thing in things.in_play(game))


def _on_sale(game: Game, player: Player | None) -> Iterable[Option]:
    for thing in things.in_play(game):
        prices = _prices_for(game, thing, player)
        if prices and not game.hooks.objection(Transfer(thing, Fraction(1), None, player, Cause.PURCHASE)):
            yield Option(thing.name, unescape(f"{things.name(thing)}: {price_words(prices)}"))


def _sellable(game: Game, player: Player | None) -> Iterable[Option]:
    for thing in possessions(game, player) if player else ():
        prices = _prices(game, thing, "resale")
        if prices and not game.hooks.objection(Transfer(thing, Fraction(1), player, None, Cause.SALE)):
            yield Option(thing.name, unescape(f"{things.name(thing)}: {price_words(prices)}"))


def _usable(game: Game, player: Player | None) -> Iterable[Option]:
    for thing in possessions(game, player) if player else ():
        for use in game.hooks.ask(Uses(thing))[:1]:
            targets = (None, *players.seated(game))
            if player and not all(game.hooks.objection(UseItem(player, thing, each)) for each in targets):
                yield Option(thing.name, f"{thing.name}: {use.description}")


def _targets(game: Game, player: Player | None) -> Iterable[Option]:
    item = game.filled_in.get("item")
    uses = game.hooks.ask(Uses(things.named(game, str(item)))) if item else []
    target = uses[0].target if uses else ANY_PLAYER
    return target.options(game, player) if target and target.options else ()


def _balances(game: Game, player: Player, price: Bundle) -> str:
    return listing(things.counted(currency, held(game, player, currency)) for currency in price)


def _another_way(game: Game, thing: Thing) -> str:
    """Return a sentence that points to the players' own actions which give the thing, or "" if there are none."""
    effects = standing_effects(game)

    def gives_it(each: Statement) -> bool:
        is_a_gain = each.verb.pattern.startswith("{player} gains") and each.slots["player"].words[-1] == "player"
        return is_a_gain and thing in (*each.phrases.values(), *each.rows)

    actions = (each for each in effects.defined if each.blueprint.word == "action" and effects.runs(each.rule))
    found = [echo(each.name) for each in actions if any(map(gives_it, each.statements))]
    return f" Try {listing(found[:3], 'or')}, with `/do`." if found else ""


def quote(
    game: Game, player: Player, thing: Thing, amount: TypedAmount, currency: Thing | None
) -> tuple[Fraction, Bundle]:
    """Return how many the player would buy, and the price of each. Refuse if the bank would sell none."""
    if not (prices := _prices_for(game, thing, player)):
        raise Refusal(f"The bank does not sell {things.the(thing)}.{_another_way(game, thing)}")
    prices = _in_currency(prices, currency)
    least = 1 if isinstance(amount, Share) else amount
    price = next((each for each in prices if _affordable(game, player, each) >= least), prices[0])
    return resolve(amount, thing, _affordable(game, player, price)), price


def purchase(
    game: Game, player: Player, thing: Thing, amount: TypedAmount = Fraction(1), currency: Thing | None = None
) -> str:
    """Sell the player this much from the bank, announce it, and return their receipt. Refuse if they can't buy it.

    Of several prices they pay the first that they can afford, among those that include `currency` if that is given.
    """
    amount, price = quote(game, player, thing, amount, currency)
    cost, what = {each: unit * amount for each, unit in price.items()}, f"Buying {amount_of(thing, amount)}"
    # The refusals come first, since an `instead` block may throw dice as the purchase arrives.
    if reason := game.hooks.objection(Transfer(thing, amount, None, player, Cause.PURCHASE)):
        raise Refusal(reason)
    with paying(game, player, cost, what):
        transfer(game, thing, amount, None, player, Cause.PURCHASE)
    scope = game.library.setting_scopes.get(thing.price or "", holdings)
    scope.say(game, f"{who(player)} buys {amount_of(thing, amount)} for {price_words([cost])}.")
    game.hooks.settle()
    return f"You bought {amount_of(thing, amount)}, and have {_balances(game, player, cost)} left."


def _currencies(game: Game, _player: Player | None) -> Iterable[Option]:
    priced = (thing for thing in things.in_play(game) if thing.prices)
    found = (
        each
        for thing in priced
        for price in _prices(game, thing, "price") + _prices(game, thing, "resale")
        for each in price
    )
    return [Option(things.names(each)[0], things.names(each)[0]) for each in dict.fromkeys(found)]


Currency = Annotated[Thing | None, THING.but("What to deal in, if it has several prices", options=_currencies)]


@holdings.action("buy", "Buy something", weight=3)
def buy(
    game: Game,
    player: Player,
    item: Annotated[Thing, THING.but("What to buy", options=_on_sale, noun=ITEM)],
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
    currency: Currency = None,
) -> str:
    """Buy from the bank. To offer this, post `buy.button(label, item=thing.name)`."""
    return purchase(game, player, item, amount, currency)


@holdings.action("sell", "Sell something", weight=1)
def sell(
    game: Game,
    player: Player,
    item: Annotated[Thing, THING.but("What to sell", options=_sellable, noun=ITEM)],
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
    currency: Currency = None,
) -> str:
    """Sell to the bank. To offer this, post `sell.button(label, item=thing.name)`."""
    if not (prices := _prices(game, item, "resale")):
        raise Refusal(f"The bank does not buy {things.the(item)}.")
    amount = out_of_holding(game, amount, player, item)
    proceeds = {each: unit * amount for each, unit in _in_currency(prices, currency)[0].items()}
    mark = game.reveal_mark()
    transfer(game, item, amount, player, None, Cause.SALE)
    for each, due in proceeds.items():
        if game.has_revealed(mark):
            pay_what_there_is(game, Transfer(each, due, None, player, Cause.SALE))
        else:
            transfer(game, each, due, None, player, Cause.SALE)
    scope = game.library.setting_scopes.get(item.resale or "", holdings)
    scope.say(game, f"{who(player)} sells {amount_of(item, amount)} for {price_words([proceeds])}.")
    game.hooks.settle()
    return f"You sold {amount_of(item, amount)}, and now have {_balances(game, player, proceeds)}."


@holdings.action("use", "Use an item that you have", weight=1)
def use(
    game: Game,
    player: Player,
    item: Annotated[Thing, THING.but("What to use", options=_usable, explains=True, noun=ITEM)],
    target: Annotated[str, line("").but("On whom or what, if it needs a target", options=_targets, noun="player")] = "",
) -> Reply:
    """Use an item, as the answer to `Uses` says. To offer this, post `use.button(label, item=thing.name)`."""
    if held(game, player, item) < 1:
        raise Refusal(f"You have no {things.name(item)}.")
    uses = game.hooks.ask(Uses(item))
    if not uses:
        home = game.state.get(Rule, item.rule_id or 0)
        why = f" while rule {home.shown} is suspended" if home and home.suspended else ""
        raise Refusal(f"No rule gives {things.the(item)} a use{why}.")
    game.hooks.insist(UseItem(player, item, players.named_if_any(game, target)))
    game.count(f"use {item.key}")
    return uses[0].run(game, player, target)
