"""What holdings lend to the effects language."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.effects import values
from bot.engine import players
from bot.engine.actions import Arg
from bot.engine.game import Game
from bot.engine.names import fold
from bot.engine.refusal import MAX_THINGS, Refusal, check_length
from bot.engine.text import echo, figure, one_line, plural_of, who
from bot.engine.vocabulary import Value
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, hand_out_start, held, holder, holdings, losable, set_amount, transfer
from cogs.core.holdings.things import THING, amount_of
from models import Player, Thing

Named = Annotated[Thing, THING]


def _read_new_name(_game: Game, typed: str) -> str:
    name = check_length(one_line(typed), 40, "A name")
    if not re.fullmatch(r"[^\W\d][\w '’-]*", name):
        raise Refusal(f"{echo(name)} won't do as a name. Start with a letter, and use letters, digits and spaces.")
    return name


NEW_NAME = Arg("Its name", _read_new_name)


def _now_has(game: Game, player: Player, thing: Thing) -> str:
    return "" if thing.unique else f", and has {figure(held(game, player, thing))}"


@holdings.verb("{player} gains|gain|gets {amount} {thing}", "Ann gains 3 points")
def gain(game: Game, player: Player, amount: Fraction, thing: Named) -> None:
    giver = holder(game, thing) if thing.unique and amount == 1 else None
    transfer(game, thing, amount, giver, player, Cause.DECREE)
    source = f" from {who(giver)}" if giver and giver is not player else ""
    game.say(f"{who(player)} gains {amount_of(thing, amount)}{source}{_now_has(game, player, thing)}.")


@holdings.verb("{player} loses|lose {amount} {thing}", "Bob loses 1 point")
def lose(game: Game, player: Player, amount: Fraction, thing: Named) -> None:
    if amount < 0:
        raise Refusal("An amount can't be negative.")
    lost = losable(game, player, thing, amount)
    transfer(game, thing, lost, player, None, Cause.DECREE)
    short = f" (not {figure(amount)}: there was no more to lose)" if lost != amount else ""
    game.say(f"{who(player)} loses {amount_of(thing, lost)}{short}{_now_has(game, player, thing)}.")


@holdings.verb("{payer} pays|pay|gives {amount} {thing} to {payee}", "Ann pays 2 points to Bob")
def pay(game: Game, payer: Player, amount: Fraction, thing: Named, payee: Player) -> None:
    transfer(game, thing, amount, payer, payee, Cause.DECREE)
    game.say(f"{who(payer)} pays {amount_of(thing, amount)} to {who(payee)}.")


def _singular(plural: str) -> str:
    guesses = (plural[:-3] + "y", plural[:-1], plural[:-2])
    return next((each for each in guesses if plural_of(each) == plural and not plural.endswith("ss")), plural)


def _define(game: Game, name: str, plural: str, *, item: bool) -> tuple[Thing, bool]:
    """The thing of this name, and whether it is new. Defining one again changes its terms and no holding."""
    spellings = {fold(name), fold(plural)}
    thing = next((each for each in game.state.all(Thing) if spellings & set(map(fold, things.names(each)))), None)
    rule = game.citation.rule if game.citation else None
    if thing is None:
        if any(spellings & set(map(fold, value.names)) for value in values.known(game, "player")):
            raise Refusal(f"{echo(name)} already means something else. Choose another name.")
        if len(game.state.all(Thing)) >= MAX_THINGS:
            raise Refusal(f"A game can have at most {MAX_THINGS} kinds of quantity and item.")
        # The prefix keeps it clear of every catalogue's keys, in later releases too.
        thing = Thing(key=f"own:{fold(name)}", name=name, plural=plural, item=item, rule_id=rule.id if rule else None)
        return game.state.add(thing), True
    if thing.item != item:
        raise Refusal(f"{echo(name)} is already {'an item' if thing.item else 'a quantity'}. Choose another name.")
    if thing not in things.in_play(game):
        thing.scope, thing.rule_id = None, rule.id if rule else None
    return thing, False


@holdings.verb(
    "each player has {name} [, starting at {start}] [, never below {floor}]",
    "each player has karma, starting at 10, never below 0",
)
def define_quantity(
    game: Game, name: Annotated[str, NEW_NAME], start: Fraction = Fraction(0), floor: Fraction | None = None
) -> None:
    if floor is not None and not floor <= start:
        raise Refusal(f"It can't start at {figure(start)} and never be below {figure(floor)}.")
    thing, new = _define(game, _singular(name), name, item=False)
    thing.start, thing.floor = start, None
    game.say(
        f"Each player has {things.name(thing)}, starting at {figure(start)}"
        + ("." if floor is None else f", never below {figure(floor)}.")
    )
    if new or game.record.started_at is None:
        hand_out_start(game, thing, players.seated(game))
    for player in players.seated(game):
        if floor is not None and held(game, player, thing) < floor:
            set_amount(game, player, thing, floor)
    thing.floor = floor


@holdings.verb(
    "there is an|a item {name} [, costing {price} {currency}] [, selling for {resale}]",
    'there is an item "Cake", costing 3 points, selling for 2',
)
def define_item(
    game: Game,
    name: Annotated[str, NEW_NAME],
    price: Fraction | None = None,
    currency: Annotated[Thing | None, THING] = None,
    resale: Fraction | None = None,
) -> None:
    if resale is not None and currency is None:
        raise Refusal("Say what it costs too, so that I know what it sells for.")
    if min(price or 0, resale or 0) < 0:
        raise Refusal("A price can't be negative.")
    thing, _ = _define(game, name, plural_of(name), item=True)
    if thing is currency:
        raise Refusal("An item can't be bought with itself.")
    thing.floor, thing.currency = Fraction(0), currency.key if currency else None
    thing.price, thing.resale = (None if each is None else str(each) for each in (price, resale))
    terms = [
        f", {words} {amount_of(currency, each)}"
        for words, each in (("costing", price), ("selling for", resale))
        if currency and each is not None
    ]
    game.say(f"There is an item, {things.name(thing)}{''.join(terms)}.")


def _set_held(game: Game, player: Player, amount: Fraction, thing: Thing) -> None:
    set_amount(game, player, thing, amount)


@holdings.values("player")
def amounts(game: Game) -> Iterable[Value]:
    for thing in things.in_play(game):
        yield Value(things.names(thing), "number", partial(held, thing=thing), partial(_set_held, thing=thing))
