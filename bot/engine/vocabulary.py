"""What a mechanic lends to the effects language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bot.engine.traits import Type

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.mechanic import Scope


@dataclass(frozen=True, eq=False)
class Verb:
    """A kind of statement.

    In `pattern`, `{name}` is a parameter of `run`, `a|b` a choice of words, and `[...]` optional. A parameter typed
    Player or Fraction is an expression; one with an Arg annotation is a phrase for that Arg to read.
    """

    scope: "Scope"
    pattern: str
    example: str
    run: Callable[..., None]
    #: Given the phrases, refuses a combination that could never work.
    check: Callable[..., object] | None = None


@dataclass(frozen=True)
class Value:
    """Something that an expression can name. It must never be a secret. Its functions take the game and the owner."""

    names: tuple[str, ...]
    type: Type
    get: Callable[["Game", Any], Any]
    set: Callable[["Game", Any, Any], None] | None = None
