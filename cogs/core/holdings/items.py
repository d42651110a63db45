"""Makes items values of the effects language, and adds the statements that move one item or all of something."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.api import Absent, Arg, Game, Option, Refusal, Value, echo, fold, who
from bot.api.effects import LIST, sentence
from cogs.core.holdings import things, verbs
from cogs.core.holdings.rules import held, holdings, losable, possessions
from cogs.core.holdings.things import ITEM
from models import Player, Thing

holdings.lend_type(ITEM, Thing, lambda _, item: things.name(item), called=things.item_called)
Item = Annotated[Thing, ITEM]


def _items_of(game: Game, player: Player) -> list[Thing]:
    """Return the player's items, with one entry for each unit."""
    counts = {item: int(held(game, player, item)) for item in possessions(game, player)}
    game.hooks.step(len(counts) + sum(counts.values()) // 20)
    return [item for item, number in counts.items() for _ in range(number)]


def _all_items(game: Game) -> list[Thing]:
    return [thing for thing in things.in_play(game) if thing.item]


@holdings.values("player")
def a_players_items(_game: Game) -> Iterable[Value]:
    yield Value(("items",), LIST + ITEM, _items_of, gives_way=True)


@holdings.values("game")
def the_games_items(_game: Game) -> Iterable[Value]:
    yield Value(("items",), LIST + ITEM, lambda game, _: _all_items(game), gives_way=True)


@holdings.values(ITEM)
def an_items_parts(_game: Game) -> Iterable[Value]:
    yield Value(("name",), "text", lambda _, item: item.name)
    yield Value(("tradable", "tradeable"), "yes/no", lambda _, item: item.tradeable)


def _read_item(game: Game, typed: str) -> Thing:
    thing = things.named(game, typed)
    if not thing.item:
        raise Refusal(f"{echo(typed)} is a quantity, and this needs an item.")
    return thing


def _item_options(game: Game, player: Player | None) -> list[Option]:
    own_first = dict.fromkeys([*(possessions(game, player) if player else ()), *_all_items(game)])
    return [Option(item.name, item.name) for item in own_first]


#: The `Arg` for an item that is in play, whoever has it.
ANY_ITEM = Arg("An item", _read_item, _item_options)


def _in_play(game: Game, item: Thing) -> Thing:
    if things.find(game, item.key) is None:
        raise Absent(f"{things.the(item, capital=True)} left the game.")
    return item


def _in_words(verb: str, _game: Game, item: str, amount: str = "", **people: str) -> str:
    what = f"{f'({amount})' if re.search('[-+−×÷] ', amount) else amount} of {item}" if amount else item
    to = f" to {people['payee']}" if "payee" in people else ""
    return sentence(f"{people.get('player') or people['payer']} {verb} {what}{to}")


@holdings.verb(
    "{player} gains|gain|gets [{amount}] {item}", "Ann gains random(items)", words=partial(_in_words, "gains")
)
def gain_an_item(game: Game, player: Player, item: Item, amount: Fraction = Fraction(1)) -> None:
    verbs.gain(game, player, amount, _in_play(game, item))


@holdings.verb(
    "{player} loses|lose [{amount}] {item}", "Ann loses random(Ann's items)", words=partial(_in_words, "loses")
)
def lose_an_item(game: Game, player: Player, item: Item, amount: Fraction = Fraction(1)) -> None:
    verbs.lose(game, player, amount, _in_play(game, item))


@holdings.verb(
    "{payer} gives|pays|pay [{amount}] {item} to {payee}",
    "Ann gives first(Ann's items) to Bob",
    words=partial(_in_words, "gives"),
)
def give_an_item(game: Game, payer: Player, item: Item, payee: Player, amount: Fraction = Fraction(1)) -> None:
    verbs.pay(game, payer, amount, _in_play(game, item), payee)


def _read_everything(game: Game, typed: str) -> Thing | str:
    """Return the thing that follows `all`, or the word "items" if it stands for every item."""
    if fold(typed) == "items" and not any(things.is_called(each, typed) for each in things.in_play(game)):
        return "items"
    return things.named(game, typed)


# It suggests nothing, which keeps these statements out of the builder's menus.
Everything = Annotated[Thing | str, Arg("A quantity, an item, or items", _read_everything, lambda *_: ())]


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
    item: Annotated[Thing | None, ITEM] = None,
    owner: Player | None = None,
    payee: Player | None = None,
) -> None:
    """Move all that the player has of one thing, or all their items, to the payee or the bank. A debt is left alone."""
    if owner and owner is not player:
        raise Refusal(f"{who(player)} can't part with what {who(owner)} has.")
    chosen = [_in_play(game, item)] if item else [what] if isinstance(what, Thing) else possessions(game, player)
    for thing in chosen:
        game.hooks.step(10)
        amount = losable(game, player, thing, max(held(game, player, thing), Fraction(0)))
        if payee:
            verbs.pay(game, player, amount, thing, payee)
        else:
            verbs.lose(game, player, amount, thing)
