"""What a mechanic lends to the effects language.

In a pattern, `{name}` is a parameter of the function, `a|b` a choice of words, and `[...]` optional. A parameter
typed Fraction, str or as a row is an expression, and so is one annotated with the name of a type. One with an Arg
annotation is a phrase for that Arg to read.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from bot.engine.actions import Arg
from bot.engine.traits import Type
from models import GameRow

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.mechanic import Scope


@dataclass(frozen=True, eq=False)
class Verb:
    """A kind of statement."""

    scope: "Scope"
    pattern: str
    example: str
    run: Callable[..., None]
    #: Given the phrases, refuses a combination that could never work.
    check: Callable[..., object] | None = None
    #: Given the phrases, and the expressions in words, says what it does. By default the pattern is filled in.
    words: Callable[..., str] | None = None
    #: It makes a name that standing effects may use, so it runs before they are checked.
    declares: bool = False
    #: In steps, roughly in proportion to its time.
    cost: int = 10


@dataclass(frozen=True)
class Value:
    """Something that an expression can name. Its functions take the game and the owner."""

    names: tuple[str, ...]
    type: Type
    get: Callable[["Game", Any], Any]
    set: Callable[["Game", Any, Any], None] | None = None
    #: Only standing rules can read it. Any other value must never be a secret.
    hidden: bool = False
    #: Its `set` tells the players what it did.
    narrates: bool = False
    #: If a player's rule made it, the status post or the roster shows it.
    listed: bool = True


@dataclass(frozen=True, eq=False)
class Event:
    """What may follow `when`. `bind` is given the fact and the phrases, and returns the variables or None."""

    scope: "Scope"
    pattern: str
    fact: type
    phase: IntEnum
    variables: Mapping[str, Type]
    bind: Callable[..., dict[str, Any] | None]
    #: For an attempt: a rule may have something happen instead, as well as forbid it.
    replaceable: bool = False


@dataclass(frozen=True, eq=False)
class Formula:
    """A value that a standing rule may decide, with `{value}` in its pattern. Its mechanic asks for it."""

    scope: "Scope"
    pattern: str
    example: str
    type: Type
    variables: Mapping[str, Type]


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A block that defines something, such as `action "Meditate"`."""

    scope: "Scope"
    word: str
    #: Its handler's first line, such as "when taken", and that handler's variables.
    handler: str
    variables: Mapping[str, Type]
    #: Its `name: value` lines.
    fields: Mapping[str, Arg] = field(default_factory=dict)
    #: Given the game, its name and its fields, as the rule takes effect.
    declare: Callable[["Game", str, dict[str, Any]], None] | None = None
    takes_inputs: bool = False
    #: Its `name: expression` lines, with their types.
    formulas: Mapping[str, Type] = field(default_factory=dict)
    #: Given its name, the values of the game that it brings.
    lends: Callable[[str], Iterable[Value]] | None = None
    #: For the form that builds one: values to offer for each field. Without them, the field's own options are offered.
    suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class RowType:
    model: type[GameRow]
    show: Callable[["Game", Any], str]
    #: Another type that takes in every value of this one.
    wider: Type | None = None
    #: Finds `proposal 12`, for a type whose every value is in none of the game's lists.
    numbered: Callable[["Game", int], Any] | None = None
