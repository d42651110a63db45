"""Describes what a mechanic adds to the effects language. `Scope.verb` explains how a pattern is written.

A parameter may also be annotated with the name of a type, as in `Annotated[Any, "time"]`, to take an expression of that
type.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from bot.engine.actions import Arg
from bot.engine.traits import Type
from models import GameRow

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope


@dataclass(frozen=True, eq=False)
class Verb:
    """A verb is one kind of statement. Declare it with `Scope.verb`."""

    scope: "Scope"
    pattern: str
    example: str
    run: Callable[..., None]
    #: Given the game and the values of the phrases, this refuses a combination that could never work.
    check: Callable[..., object] | None = None
    #: Given the game, the values of the phrases, and the expressions in words, this says what the statement does. By
    #: default the pattern is filled in.
    words: Callable[..., str] | None = None
    #: Whether it makes a name that standing effects may use, and so must run before they are checked.
    declares: bool = False
    #: The steps that running it counts as, roughly in proportion to its time.
    cost: int = 10
    #: Whether its expressions may throw dice.
    throws_dice: bool = True
    #: Given its expressions in words, this says why the statement could never work, or returns None. New effects are
    #: refused for that, and stored ones run on.
    doubt: Callable[..., str | None] | None = None


@dataclass(frozen=True)
class Value:
    """A value is something that an expression can name, such as a player's attribute. Yield it from `Scope.values`."""

    #: The names that it goes by, with the usual one first.
    names: tuple[str, ...]
    type: Type
    #: Given the game and the owner, this returns the value.
    get: Callable[["Game", Any], Any]
    #: Given the game, the owner and a new value, this stores it. Without it, effects can't set the value.
    set: Callable[["Game", Any, Any], None] | None = None
    #: Mark secret values `hidden`. Only standing rules can read them, and previews see them as empty.
    hidden: bool = False
    #: Whether its `set` tells the players what it did, so that the language need not.
    narrates: bool = False
    #: Whether it is bookkeeping, whose changes are public but not announced.
    quiet: bool = False
    #: Whether lists show it, as the status post and the roster do for values that players' rules define.
    listed: bool = True
    #: Whether players or another mechanic may still define this name, which then hides this value.
    gives_way: bool = False
    #: Given the formula being checked, if any, this says why the value can't be read there, or returns None. It is not
    #: asked about a row that is named by its number, so `get` must guard itself too.
    barred: Callable[["Formula | None"], str | None] | None = None
    #: For a text, given the game and a text that new effects compare it with, this says why they are never equal.
    never: Callable[["Game", str], str | None] | None = None
    #: For a number, the `set` statement stops at this.
    floor: Fraction | None = None


@dataclass(frozen=True, eq=False)
class Event:
    """An event is what may follow `when` in a standing rule. Declare it with `Scope.event`."""

    scope: "Scope"
    pattern: str
    fact: type
    phase: IntEnum
    variables: Mapping[str, Type]
    #: Given the game, the fact and the phrases, this returns the variables, or None if the fact does not match.
    bind: Callable[..., dict[str, Any] | None]
    #: For an attempt, whether a rule may have something happen instead, as well as forbid it.
    replaceable: bool = False
    #: Words that narrow the pattern in a description, if the event covers less than the pattern suggests.
    caveat: str = ""
    #: What an `allow` of this attempt lifts besides a `forbid`, in words that follow "despite a `forbid`".
    also_lifted: str = ""


@dataclass(eq=False)
class Formula:
    """A formula is a value that standing rules may decide. Declare it with `Scope.formula`."""

    scope: "Scope"
    pattern: str
    example: str
    #: An `Arg` here makes the value fixed words that it reads, in place of an expression.
    type: Type | Arg
    variables: Mapping[str, Type]
    #: The built-in clauses that a rule overrides by deciding it. Each is a setting's key, for the sentence that shows
    #: that setting, or a rule's key. Add to this with `overrides`.
    overridden: list[str] = field(default_factory=list)
    #: Whether only the prevailing rule's line is used. Set this with `overrides`.
    is_exclusive: bool = False

    def overrides(self, *keys: str, exclusive: bool = False) -> "Formula":
        """Declare the built-in clauses that give way to this formula, so that the rulebook says so. Return it.

        With `exclusive`, other rules' lines for this formula also give way, to the prevailing rule's.
        """
        self.overridden.extend(keys)
        self.is_exclusive |= exclusive
        return self


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A blueprint is a kind of block that defines something, such as `action "Meditate"`. See `Scope.blueprint`."""

    scope: "Scope"
    word: str
    #: The first line of its handler, such as "when taken". It is empty if there can be no handler.
    handler: str
    #: The type of each variable that the handler can use.
    variables: Mapping[str, Type]
    #: How to read each of its `name: value` lines. The builder does not ask for one whose `Arg` is hidden.
    fields: Mapping[str, Arg] = field(default_factory=dict)
    #: This is called with the game, the definition's name and its fields, as the rule takes effect.
    declare: Callable[["Game", str, dict[str, Any]], None] | None = None
    #: Whether a definition may ask for inputs from the player who uses it.
    takes_inputs: bool = False
    #: The type of each of its `name: expression` lines.
    formulas: Mapping[str, Type] = field(default_factory=dict)
    #: If its `cost:` may be worked out, this returns what the words after the amount name, or None.
    read_currency: Callable[["Game", str], Any] | None = None
    #: Given a definition's name, this yields the values of the game that the definition adds.
    lends: Callable[[str], Iterable[Value]] | None = None
    #: The values that the builder's form offers for each field, in place of the field's own options.
    suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Given the game, a definition's name and its fields, this yields the values that it adds, each after the type that
    #: has it. It may refuse the definition.
    provides: Callable[["Game", str, dict[str, Any]], Iterable[tuple[str, Value]]] | None = None
    #: The type of each further variable that a `pure` blueprint's `formulas` can use.
    formula_variables: Mapping[str, Type] = field(default_factory=dict)
    #: What descriptions call a definition, if its `word` won't do.
    noun: str = ""
    #: Whether its formulas and `only if` lines may be evaluated at any time, as when a post is drawn. They can then
    #: use its `variables`, but no dice or secrets. The builder does not offer it.
    pure: bool = False
    #: The keys of the built-in rules whose work a definition takes over in part, as for `Formula.overrides`.
    overridden: Sequence[str] = ()
    #: The first line of the description, by folded name, for a block that governs something which always exists.
    openings: Mapping[str, str] = field(default_factory=dict)

    @property
    def takes_a_limit(self) -> bool:
        """Return whether it can have a `limit:`. One that lends values or is pure needs `suggestions` for one."""
        return "limit" in self.suggestions or not (self.lends or self.pure)


@dataclass(frozen=True)
class RowType:
    """This describes a model whose rows are a type of the effects language. Declare it with `Scope.lend_type`."""

    model: type[GameRow]
    show: Callable[["Game", Any], str]
    #: Another type that accepts every value of this one.
    wider: Type | None = None
    #: This finds a row by its number, as in `proposal 12`, for a type whose rows are not all in the game's lists.
    numbered: Callable[["Game", int], Any] | None = None
    #: This finds a row by any name that may follow the type's own, as in `rule 2.1`, `rule "Tea"` or `rule %tea`. It
    #: raises `Absent` if there is none.
    named: Callable[["Game", str], Any] | None = None
    #: This finds a row by its own name alone, as in `Cake`, or returns None. A variable that holds such a row can stand
    #: for that name, as in `player's item`.
    called: Callable[["Game", str], Any] | None = None
    #: This is like `named`, but also finds a row that is out of play. It is used only to ask about the row.
    recalled: Callable[["Game", str], Any] | None = None
    #: Whether `called` is used only where this type is needed. Elsewhere a bare `points` is a slip for `Ann's points`.
    only_if_wanted: bool = False
    #: This says whether a row is still in play. One that is not drops out of stored lists, as a leaver does.
    in_play: Callable[["Game", Any], bool] | None = None
