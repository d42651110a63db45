"""Defines the language's types and built-in values, and how a value is shown and stored."""

from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import Any

from bot.effects import times
from bot.effects.times import LENGTH, TIME
from bot.engine.actions import literal
from bot.engine.events import CardsOutdated
from bot.engine.game import Game
from bot.engine.hooks import Query
from bot.engine.terms import TAKES_AN
from bot.engine.timers import TimerKind
from bot.engine.traits import Owner, Trait, Type
from bot.engine.vocabulary import Value
from bot.text.markdown import escape, figure, listing, one_line, plural_of, readable, shorten, unescape, who
from bot.text.names import fold
from bot.text.parsing import LONGEST
from bot.text.refusal import Absent, Refusal
from models import GameRow, Piece, Player, Rule, Setting, Switch, Thing

#: A list's type is this prefix followed by the type of its items.
LIST = "list of "
#: This is the type of `nothing`, which can stand for any missing row.
NOTHING = "nothing"
#: This is the type of `list()`, which can stand for any list.
EMPTY_LIST = LIST + NOTHING
#: These read the texts that a player types, by the name that effects give each sort. To effects, both are just text.
TEXTS = {
    "text": literal("Some words", 100),
    "long text": literal("A text of up to 1,500 characters", 1_500, several_lines=True),
}
ORDERED = ("number", TIME, LENGTH)
BLANKS = {"number": Fraction(0), "yes/no": False, "text": "", TIME: times.NEVER, LENGTH: Fraction(0)}
_PLAIN_TYPES = {
    "number": "a number",
    "yes/no": "a yes or no",
    "text": "text",
    TIME: "a time",
    LENGTH: "a length of time",
}
_CONSTANTS = (
    Value(("yes", "true"), "yes/no", lambda _game, _owner: True),
    Value(("no", "false"), "yes/no", lambda _game, _owner: False),
    Value(("nobody",), "player", lambda _game, _owner: None),
    Value((NOTHING,), NOTHING, lambda _game, _owner: None),
    Value(("never",), TIME, lambda _game, _owner: times.NEVER),
    Value(("now",), TIME, lambda game, _owner: times.of_moment(game.clock), listed=False),
)

#: This is the refusal of a statement about a player or a thing that is missing or out of play.
NOBODY_THERE = "That concerns nobody, or something that is not there."


class Departed(Absent):
    """Effects concern a player who has left the game."""


class Quotation(str):
    """This is a text just as its author typed it between quotes, with nothing in it worked out."""


@dataclass(frozen=True)
class NamesOfKind(Query[str]):
    """Yield the name and plural of the players' own `kind` with this key, and "name" if its things go by that field."""

    key: str


def _names_of_kind(game: Game, key: str) -> list[str]:
    with game.hooks.counting_apart():
        return game.hooks.ask(NamesOfKind(key))


def names_of_piece(game: Game, piece: Piece) -> list[str]:
    """Return a thing's kind and number, such as "Ship 3", and then its own name if it has been given one."""
    kind, *more = _names_of_kind(game, piece.kind) or [piece.kind]
    stored = piece.fields.get("name") if more[1:] else None
    own = shorten(one_line(stored[1][:200]), 40) if stored and stored[0] == "text" else ""
    return [f"{kind.title() if kind[0].islower() else kind} {piece.number}", *filter(None, [own])]


def a(kind: Type) -> str:
    """Return a type's name as it goes in a sentence, such as "a number" or "a list of players"."""
    if kind == NOTHING:
        return "the word for a missing player or thing"
    if kind.startswith(LIST):
        return f"a {LIST}{escape(plural_of(kind.removeprefix(LIST).lower()))}"
    return _PLAIN_TYPES.get(kind) or f"{'an' if TAKES_AN.match(kind) else 'a'} {escape(kind.lower())}"


def is_row(kind: Type) -> bool:
    """Return whether values of this type are rows of the game, such as players or proposals."""
    return kind not in _PLAIN_TYPES and not kind.startswith(LIST)


def fits(game: Game, found: Type, wanted: Type) -> bool:
    """Return whether a value of type `found` may be used where the type `wanted` is needed."""
    if found.startswith(LIST) and wanted.startswith(LIST):
        return found == EMPTY_LIST or fits(game, found.removeprefix(LIST), wanted.removeprefix(LIST))
    lent = game.library.types.get(found)
    return wanted in (found, lent and lent.wider) or (found == NOTHING and is_row(wanted))


def noun(game: Game, kind: Type) -> str:
    """Return the variable name that an item of this type gets by default, as in `players where player's seat > 2`."""
    return next((name for name, lent in game.library.types.items() if lent.wider == kind), kind).lower()


def described(game: Game, kind: Type) -> str:
    """Return a type as a description names it. Unlike `a`, this calls a wider type by its everyday name."""
    item = kind.removeprefix(LIST)
    if item != kind and (names := _names_of_kind(game, item)):
        return f"a {LIST}{escape(names[1].lower())}"
    return a(kind.removesuffix(item) + noun(game, item))


def is_called(game: Game, kind: Type | None) -> bool:
    """Return whether rows of this type are written by their own names alone, as items are."""
    lent = game.library.types.get(kind or "")
    return bool(lent and lent.called)


def comparable(text: str) -> str:
    """Return a text as `=` compares it: folded, and without the invisible mark that some keyboards add to an emoji."""
    return fold(text.replace("\ufe0f", ""))


def position(item: Any, among: list[Any]) -> int | None:
    """Return the item's index in a list, or None. Texts are compared without regard to case."""
    wanted, items = (comparable(item), list(map(comparable, among))) if isinstance(item, str) else (item, among)
    return items.index(wanted) if wanted in items else None


def built_in(game: Game, of: Owner) -> list[Value]:
    """Return the values that the mechanics in play provide for one type, or for the game itself if `of` is "game"."""
    return game.state.memo(("values", of), (Rule, Setting, Switch, Thing), lambda: _collect_built_in(game, of))


def _collect_built_in(game: Game, of: Owner) -> list[Value]:
    library = game.library
    lenders = (lend for scope, owner, lend in library.lenders if owner == of and scope.in_force(game))
    values = [value for lend in lenders for value in lend(game)]
    values += [
        _trait_value(trait)
        for trait in library.traits.values()
        if trait.of == of and trait.lent and trait.scope.in_force(game)
    ]
    for kind in library.timers.values():
        if kind.value and kind.value[0] == of and kind.scope.in_force(game):
            values.append(_countdown_value(kind, kind.value[1]))
    if of == "game":
        values += [*_CONSTANTS, *(_setting_value(key, library.settings[key].kind) for key in game.settings.in_play())]
    # The first value with a name is the one that effects mean, so a value that gives way comes after the rest.
    return sorted(values, key=lambda value: value.gives_way)


def present(game: Game, value: Any) -> Any:
    """Return the value, or raise `Absent` if it is None, a player who has left or a row that has been deleted."""
    if value is None:
        raise Absent(NOBODY_THERE)
    if isinstance(value, Player) and value.seat is None:
        raise Departed(f"{who(value)} has left the game.")
    if isinstance(value, Piece) and game.state.get(Piece, value.id) is None:
        raise Absent(f"{show(game, value.kind, value)} no longer exists.")
    if isinstance(value, GameRow) and value.live_when is None and game.state.get(type(value), value.id) is None:
        raise Absent("That concerns something that no longer exists.")
    return value


def show(game: Game, kind: Type, value: Any) -> str:
    """Format a value as Markdown, with players' text escaped."""
    match value:
        case None:
            return "nobody" if kind == "player" else "none"
        case bool():
            return "yes" if value else "no"
        case times.Endless() if kind == "number":
            return "endless"
        case Fraction():
            return readable(value) if kind == "number" else times.show(game, kind, value)
        case [Thing(item=True), *_]:
            runs = ((each, len([*same])) for each, same in groupby(value))
            return listing(
                f"{many} {escape(each.plural)}" if many > 1 else show(game, kind.removeprefix(LIST), each)
                for each, many in runs
            )
        case list():
            return listing(show(game, kind.removeprefix(LIST), each) for each in value) or "none"
        case Player():
            return who(value)
        case Piece():
            numbered, *own = map(escape, names_of_piece(game, value))
            return f"{own[0]} ({numbered})" if own else numbered
        case GameRow():
            return game.library.types[kind].show(game, value)
    return escape(value)


def quantity_in_words(thing: Thing) -> str:
    """Return a sentence of Markdown that gives a quantity with all of its terms."""
    clauses = (
        f"starting at {escape(thing.rolled_start)}, rolled for each player"
        if thing.rolled_start
        else f"starting at {figure(thing.start)}",
        "" if thing.floor is None else f"never below {figure(thing.floor)}",
        "" if thing.ceiling is None else f"never above {figure(thing.ceiling)}",
        "in whole numbers" if thing.whole else "",
        "rounded to the nearest" if thing.nearest else "",
        "" if thing.tradeable else "not for /give or /trade",
    )
    return f"Each player has {escape(thing.plural)}, {', '.join(filter(None, clauses))}."


def as_text(game: Game, kind: Type, value: Any) -> str:
    """Format a value without Markdown, to go inside a text value."""
    if isinstance(value, list):
        game.hooks.step(len(value) // 4)
        if not (value and isinstance(value[0], Thing)):
            return listing(as_text(game, kind.removeprefix(LIST), each) for each in value) or "none"
    if kind in {TIME, LENGTH}:
        return times.show(game, kind, value, plain=True)
    if kind == "number" and value is not None:
        # Some of this text is read back as a number, so it is not rounded.
        return figure(value)
    return value if kind == "text" else unescape(show(game, kind, value))


def to_json(kind: Type, value: Any) -> list[Any]:
    """Return `[type, value]` in a form that JSON can hold. A row is stored as its id."""

    def plain(each: Any) -> Any:
        return each.id if isinstance(each, GameRow) else str(each) if isinstance(each, Fraction) else each

    return [kind, [plain(each) for each in value] if isinstance(value, list) else plain(value)]


def from_json(game: Game, stored: list[Any]) -> Any:
    """Load what `to_json` stored. A row that is gone loads as None, or is left out of its list."""
    kind, value = stored
    if isinstance(value, list):
        return [each for item in value if (each := from_json(game, [kind.removeprefix(LIST), item])) is not None]
    if kind in ORDERED:
        return Fraction(value)
    if value is None or not is_row(kind):
        return value
    model = Player if kind == "player" else game.library.types[kind].model if kind in game.library.types else Piece
    return game.state.get(model, value)


def _trait_value(trait: Trait[Any]) -> Value:
    return Value((trait.name,), trait.type, trait.get, trait.set)


@cache
def _setting_value(key: str, kind: str) -> Value:
    match kind:
        case "number" | "whole" | "share":
            return Value((key,), "number", lambda game, _: game.settings.number(key))
        case "flag":
            return Value((key,), "yes/no", lambda game, _: game.settings.flag(key))
    return Value((key,), "text", lambda game, _: game.settings.text(key))


def _countdown_value(kind: TimerKind, name: str) -> Value:
    def hours_left(game: Game, owner: Any) -> Fraction:
        due = kind.due(game, owner)
        return Fraction(round((due - game.clock) / timedelta(minutes=1)), 60) if due else Fraction(0)

    def restart(game: Game, owner: Any, hours: Fraction) -> None:
        if not 0 <= hours <= LONGEST.days * 24:
            raise Refusal(f"A countdown runs from 0 to {LONGEST.days * 24:,} hours.")
        kind.start(game, owner, timedelta(seconds=round(hours * 3600)))
        game.hooks.report(CardsOutdated())

    return Value((name,), "number", hours_left, restart)
