"""Makes items and quantities values of the effects language, and adds the statements that move such a value."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.api import Absent, Arg, Game, Option, Refusal, Value, echo, fold, who
from bot.api.effects import LIST, sentence, values
from cogs.core.holdings import things, verbs
from cogs.core.holdings.rules import held, holdings, losable, possessions
from cogs.core.holdings.things import ITEM, QUANTITY
from models import Player, Thing

for _kind in (ITEM, QUANTITY):
    holdings.lend_type(
        _kind,
        Thing,
        lambda _, thing: things.name(thing),
        called=partial(things.called, _kind),
        only_if_wanted=_kind == QUANTITY,
    )
Item = Annotated[Thing | None, ITEM]
Quantity = Annotated[Thing | None, QUANTITY]


def _items_of(game: Game, player: Player) -> list[Thing]:
    """Return the player's items, with one entry for each unit."""
    counts = {item: int(held(game, player, item)) for item in possessions(game, player)}
    game.hooks.step(len(counts) + sum(counts.values()) // 20)
    return [item for item, number in counts.items() for _ in range(number)]


def _quantities_of(game: Game, player: Player) -> list[Thing]:
    game.hooks.step(len(things.in_play(game)))
    return [each for each in things.of_type(game, QUANTITY) if held(game, player, each) > 0]


@holdings.values("player")
def a_players_items(_game: Game) -> Iterable[Value]:
    yield Value(("items",), LIST + ITEM, _items_of, listed=False, gives_way=True)
    yield Value(("quantities",), LIST + QUANTITY, _quantities_of, listed=False, gives_way=True)


@holdings.values("game")
def the_games_items(_game: Game) -> Iterable[Value]:
    unlisted = partial(Value, listed=False, gives_way=True)
    yield unlisted(("items",), LIST + ITEM, lambda game, _: things.of_type(game, ITEM))
    yield unlisted(("quantities",), LIST + QUANTITY, lambda game, _: things.of_type(game, QUANTITY))


@holdings.values(ITEM)
@holdings.values(QUANTITY)
def a_things_parts(_game: Game) -> Iterable[Value]:
    yield Value(("name",), "text", lambda _, thing: things.names(thing)[0])
    yield Value(("tradable", "tradeable"), "yes/no", lambda _, thing: thing.tradeable)


def _read_thing(kind: str, game: Game, typed: str) -> Thing:
    thing = things.named(game, typed)
    if things.type_of(thing) != kind:
        raise Refusal(f"{echo(typed)} is {values.a(things.type_of(thing))}, and this needs {values.a(kind)}.")
    return thing


def _options(kind: str, game: Game, player: Player | None) -> list[Option]:
    own_first = dict.fromkeys([*(possessions(game, player) if player else ()), *things.in_play(game)])
    return [Option(things.names(each)[0], things.names(each)[0]) for each in own_first if things.type_of(each) == kind]


#: The `Arg` for an item, and the one for a quantity, by type. Each takes any that is in play, whoever has it.
THING_ARGS = {
    kind: Arg(values.a(kind).capitalize(), partial(_read_thing, kind), partial(_options, kind))
    for kind in (ITEM, QUANTITY)
}


def _in_play(game: Game, item: Thing | None) -> Thing:
    assert item is not None
    if things.find(game, item.key) is None:
        raise Absent(f"{things.the(item, capital=True)} left the game.")
    return item


def _in_words(verb: str, _game: Game, item: str = "", quantity: str = "", amount: str = "", **people: str) -> str:
    item = item or quantity
    signs = (amount[: each.start()] for each in re.finditer("[-+−×÷] ", amount))
    is_a_bare_sum = any(before.count("(") == before.count(")") for before in signs)
    what = f"{f'({amount})' if is_a_bare_sum else amount} of {item}" if amount else item
    to = f" to {people['payee']}" if "payee" in people else ""
    return sentence(f"{people.get('player') or people['payer']} {verb} {what}{to}")


@holdings.verb(
    "{player} gains|gain|gets {amount} {quantity}", "Ann gains 2 first(quantities)", words=partial(_in_words, "gains")
)
@holdings.verb(
    "{player} gains|gain|gets [{amount}] {item}", "Ann gains random(items)", words=partial(_in_words, "gains")
)
def gain_a_thing(
    game: Game, player: Player, item: Item = None, quantity: Quantity = None, amount: Fraction = Fraction(1)
) -> None:
    verbs.gain(game, player, amount, _in_play(game, item or quantity))


@holdings.verb(
    "{player} loses|lose {amount} {quantity}", "Ann loses 2 first(quantities)", words=partial(_in_words, "loses")
)
@holdings.verb(
    "{player} loses|lose [{amount}] {item}", "Ann loses random(Ann's items)", words=partial(_in_words, "loses")
)
def lose_a_thing(
    game: Game, player: Player, item: Item = None, quantity: Quantity = None, amount: Fraction = Fraction(1)
) -> None:
    verbs.lose(game, player, amount, _in_play(game, item or quantity))


@holdings.verb(
    "{payer} gives|pays|pay {amount} {quantity} to {payee}",
    "Ann pays 2 first(quantities) to Bob",
    words=partial(_in_words, "pays"),
)
@holdings.verb(
    "{payer} gives|pays|pay [{amount}] {item} to {payee}",
    "Ann gives first(Ann's items) to Bob",
    words=partial(_in_words, "gives"),
)
def give_a_thing(
    game: Game,
    payer: Player,
    payee: Player,
    item: Item = None,
    quantity: Quantity = None,
    amount: Fraction = Fraction(1),
) -> None:
    verbs.pay(game, payer, amount, _in_play(game, item or quantity), payee)


def _read_everything(game: Game, typed: str) -> Thing | str:
    """Return the thing that follows `all`, or the word "items" if it stands for every item."""
    if fold(typed) == "items" and not any(things.is_called(each, typed) for each in things.in_play(game)):
        return "items"
    return things.named(game, typed)


# It suggests nothing, which keeps these statements out of the builder's menus.
Everything = Annotated[Thing | str, Arg("A quantity, an item, or items", _read_everything, lambda *_: ())]


@holdings.verb("{player} gives|pays|pay all [of] {quantity} to {payee}", "Ann gives all of first(quantities) to Bob")
@holdings.verb("{player} loses|lose all [of] {quantity}", "Ann loses all of first(quantities)")
@holdings.verb("{player} gives|pays|pay all [of] {item} to {payee}", "Ann gives all of first(Ann's items) to Bob")
@holdings.verb("{player} loses|lose all [of] {item}", "Ann loses all of first(Ann's items)")
@holdings.verb("{player} gives|pays|pay all [of] {owner} 's {what} to {payee}", "Ann gives all of Ann's items to Bob")
@holdings.verb("{player} loses|lose all [of] {owner} 's {what}", "Ann loses all of Ann's points")
@holdings.verb("{player} gives|pays|pay all [of] [their|his|her] {what} to {payee}", "Ann gives all points to Bob")
@holdings.verb("{player} loses|lose all [of] [their|his|her] {what}", "Ann loses all items")
def part_with_all(
    game: Game,
    player: Player,
    what: Everything = "items",
    item: Item = None,
    owner: Player | None = None,
    payee: Player | None = None,
    quantity: Quantity = None,
) -> None:
    """Move all that the player has of one thing, or all their items, to the payee or the bank. A debt is left alone."""
    if owner and owner is not player:
        raise Refusal(f"{who(player)} can't part with what {who(owner)} has.")
    item = item or quantity
    chosen = [_in_play(game, item)] if item else [what] if isinstance(what, Thing) else possessions(game, player)
    for thing in chosen:
        game.hooks.step(10)
        amount = losable(game, player, thing, max(held(game, player, thing), Fraction(0)))
        if not amount:
            verbs.check_not_secured(game, thing)
        elif payee:
            verbs.pay(game, player, amount, thing, payee)
        else:
            verbs.lose(game, player, amount, thing)
