"""Finds the quantities and items that are in play, and words their names and amounts."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from pydantic import Field

from bot.api import (
    Arg,
    Game,
    Option,
    Refusal,
    Strict,
    are_names_pinned,
    echo,
    escape,
    figure,
    fold,
    look_up,
    plural_of,
    read_figure,
    readable,
    singulars_of,
    with_plurals,
)
from bot.api.effects import standing_effects
from models import Rule, Switch, Thing

_SOURCES = (Thing, Rule, Switch)


class ThingTemplate(Strict):
    """An entry of a mechanic's `things` catalogue has these fields, which are copied to a `Thing`."""

    name: str
    plural: str | None = None
    #: The rule that brings the thing into play. Without one, it is in play whenever the mechanic is.
    rule: str | None = None
    item: bool = True
    unique: bool = False
    tradeable: bool = True
    start: int = 0
    #: The least of a quantity that anyone can have. An item never goes below 0.
    floor: int | None = None
    currency: str | None = None
    #: `price` and `resale` are the keys of the settings that say what the bank charges and pays.
    price: str | None = None
    resale: str | None = None
    written: str | None = None
    aliases: list[str] = Field(default_factory=list)
    quiet: bool = False
    exact: bool = False
    distinct: bool = False
    #: Whether a player who leaves keeps it for their return, as they do any negative balance. Set this for a burden.
    lasting: bool = False


def copy_in_catalogues(game: Game) -> Iterator[Thing]:
    """Add and yield a `Thing` for each catalogue entry that has newly come into force."""
    for key, template in game.library.catalogue("things", ThingTemplate).items():
        if game.state.find(Thing, key):
            continue
        mechanic = game.library.listers["things"][key]
        scope = mechanic.rules[template.rule] if template.rule else mechanic
        if scope.in_force(game):
            floor = 0 if template.item else template.floor
            yield game.state.add(
                Thing(
                    key=key,
                    plural=template.plural or plural_of(template.name),
                    scope=scope.key,
                    start=Fraction(template.start),
                    floor=None if floor is None else Fraction(floor),
                    **template.model_dump(exclude={"plural", "rule", "start", "floor", "lasting"}),
                )
            )


def is_lasting(game: Game, thing: Thing) -> bool:
    """Return whether a leaver keeps the thing. A quantity that players made untradable may be a burden, so they do."""
    template = game.library.catalogue("things", ThingTemplate).get(thing.key)
    return template.lasting if template else not (thing.item or thing.tradeable)


def in_play(game: Game) -> list[Thing]:
    """Return the things whose rule or mechanic is in force, oldest first. The list is cached, so don't change it."""

    def stands(thing: Thing) -> bool:
        if thing.rule_id is not None:
            return game.law.stands(game.state.need(Rule, thing.rule_id))
        return thing.scope is None or thing.scope in game.law.in_force

    return game.state.memo("things", _SOURCES, lambda: list(filter(stands, game.state.all(Thing))))


def find(game: Game, key: str) -> Thing | None:
    """Return the thing with this catalogue key, or None if it is not in play."""
    by_key = game.state.memo("things by key", _SOURCES, lambda: {thing.key: thing for thing in in_play(game)})
    return by_key.get(key)


def need(game: Game, key: str) -> Thing:
    """Return the thing with this catalogue key, or refuse if it is not in play."""
    thing = find(game, key)
    if thing is None:
        raise Refusal(f"There is no {escape(key.replace('_', ' '))} in this game now.")
    return thing


def names(thing: Thing) -> tuple[str, ...]:
    """Return every name of the thing as plain text. The first is the usual one, which for a quantity is its plural."""
    own = (thing.name, thing.plural) if thing.item else (thing.plural, thing.name, *singulars_of(thing.plural))
    return (*own, *thing.aliases)


def is_called(thing: Thing, name: str) -> bool:
    """Return whether `name` is one of the thing's names, ignoring case."""
    return fold(name) in map(fold, names(thing))


def named(game: Game, typed: str) -> Thing:
    """Return the thing in play that a player named, with or without an article, or refuse."""
    article, _, rest = typed.partition(" ")
    known = game.state.memo(
        "names of things",
        _SOURCES,
        lambda: with_plurals((each, thing) for thing in in_play(game) for each in names(thing)),
    )
    if rest and article.lower() in {"the", "a", "an"}:
        known = known + [(f"{article} {each}", thing) for each, thing in known]
    # The first release pinned no names, and its rules about "fish" must not turn to "Dried Fish" once fish have gone.
    is_former = (
        are_names_pinned()
        and not exactly_named(game, typed)
        and any(is_called(each, typed) for each in game.state.all(Thing))
    )
    try:
        return look_up(typed, known, "quantity or item", by_word=not is_former)
    except Refusal:
        for value in standing_effects(game).own_values.get("player", ()):
            if fold(typed) in map(fold, value.names):
                how = "is a value that only a rule's `set` changes" if value.set else "is worked out by a rule"
                raise Refusal(f"{echo(typed)} {how}. It is no quantity or item, so it can't be moved.") from None
        raise


def exactly_named(game: Game, typed: str) -> Thing | None:
    """Return the thing in play that has this whole name, or None."""
    return next((thing for thing in in_play(game) if is_called(thing, typed)), None)


def name(thing: Thing) -> str:
    """Return the thing's usual name as Markdown, such as "points" or "Red Hat"."""
    return escape(names(thing)[0])


def the(thing: Thing, *, capital: bool = False) -> str:
    """Return Markdown that speaks of the thing in general: "the Red Hat" if it is unique, or else its plural."""
    words = f"the {name(thing)}" if thing.unique else escape(thing.plural)
    return words[0].upper() + words[1:] if capital else words


def counted(thing: Thing, amount: Fraction | int) -> str:
    """Return an amount with its unit as Markdown, such as "3 points", "1 Red Hat" or "$5"."""
    if thing.written:
        digits = readable(abs(Fraction(amount)))
        short = f"about {figure(round(Fraction(digits), 4))}" if "/" in digits else digits
        return ("−" if amount < 0 else "") + thing.written.format(short)
    if amount == 1 and thing.name[0].isdigit():
        return f"one {escape(thing.name)}"
    return f"{readable(amount)} {escape(thing.name if amount == 1 else thing.plural)}"


def balance(thing: Thing, amount: Fraction | int) -> str:
    """Return an amount without the thing's name, such as "3" or "$5", for a sentence that has already named it."""
    return counted(thing, amount) if thing.written else readable(amount)


def amount_of(thing: Thing, amount: Fraction | int) -> str:
    """Return what `counted` does, such as "3 quatloos", but name a unique thing as in "the Red Hat"."""
    return the(thing) if thing.unique and amount == 1 else counted(thing, amount)


def rounded(thing: Thing, amount: Fraction) -> Fraction:
    """Return a whole amount: rounded down, or to the nearest if the thing's terms say so. A half rounds up."""
    return Fraction(math.floor(amount + Fraction(1, 2) if thing.nearest else amount))


def fitted(thing: Thing, balance: Fraction) -> Fraction:
    """Return the nearest balance that the thing's floor and ceiling allow, rounded if the thing is whole."""
    balance = rounded(thing, balance) if thing.whole else balance
    balance = balance if thing.ceiling is None else min(balance, thing.ceiling)
    return balance if thing.floor is None else max(balance, thing.floor)


def read_amount(_game: Game, typed: str) -> Fraction:
    """Return the amount that a player typed, or refuse unless it is a number above 0."""
    amount = read_figure(typed.removeprefix("$"))
    if amount <= 0:
        raise Refusal(f"The amount must be more than 0; {echo(typed)} is not.")
    return amount


#: The `Arg` for a number above 0.
AMOUNT = Arg("How many (1 if left out)", read_amount)
#: The `Arg` for a quantity or an item that is in play.
THING = Arg("A quantity or an item", named, lambda game, _: [Option(names(t)[0], names(t)[0]) for t in in_play(game)])
#: These are the language's types for things. The capitals keep them apart from a `kind` that players call the same.
ITEM, QUANTITY = "Item", "Quantity"


def type_of(thing: Thing) -> str:
    return ITEM if thing.item else QUANTITY


def of_type(game: Game, kind: str) -> list[Thing]:
    """Return the items, or the quantities, that are in play."""
    return [thing for thing in in_play(game) if type_of(thing) == kind]


def called(kind: str, game: Game, typed: str) -> Thing | None:
    """Return the item or quantity in play that has exactly this name, with or without an article, or None."""
    spellings = (typed, re.sub(r"^(an?|the) ", "", fold(typed)))
    return next((each for name in spellings for each in of_type(game, kind) if is_called(each, name)), None)
