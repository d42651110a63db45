"""Charges effects for their work in steps, by the size of the values and the number of rows that they touch."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from bot.engine.game import Game
from bot.storage.state import WORK_PER_STEP
from models import Rule, RuleVersion, Setting, Switch, Thing

T = TypeVar("T")

_CHARACTERS_PER_STEP, _BITS_PER_STEP, _ITEMS_PER_STEP, _ROWS_PER_STEP = 100, 64, 4, 10
_LAW = (Rule, RuleVersion, Setting, Switch, Thing)
#: This cap lets a rule make a few changes even in a game that has all the standing effects that it may.
_MOST_FOR_CHECKING = 4_000


def size(value: Any) -> int:
    """Return the steps that it takes to go through a value once. A short text, a small number or a row takes none."""
    if type(value) is Fraction:
        return (value.numerator.bit_length() + value.denominator.bit_length()) // _BITS_PER_STEP
    if isinstance(value, str):
        return len(value) // _CHARACTERS_PER_STEP
    if not (isinstance(value, list) and value):
        return 0
    if isinstance(value[0], str):
        return len(value) // _ITEMS_PER_STEP + sum(map(len, value)) // _CHARACTERS_PER_STEP
    return len(value) // (_ITEMS_PER_STEP if type(value[0]) is Fraction else _ROWS_PER_STEP)


def paid(game: Game, run: Callable[..., T], *arguments: Any) -> T:
    """Return `run(*arguments)`, and charge for the rows that it read or changed and for the size of its result.

    Every statement and every part of an expression is run through this. An argument has therefore been paid for before
    its function or verb sees it, and only work that is more than one pass over the arguments needs a charge of its own.
    """
    state = game.state
    outer, state.work = state.work, 0
    try:
        result = run(*arguments)
    finally:
        # Work that failed is charged too. The next step raises if it was too much, so that this error is not hidden.
        game.hooks.steps += state.work // WORK_PER_STEP
        state.work = outer
    game.hooks.step(size(result))
    return result


def charge_for_lawmaking(game: Game, first_change: int) -> None:
    """If the law has changed since `state.changes[first_change]`, charge for the new texts and for the whole book.

    After any such change the book is indexed again, and all of its standing effects may be checked again.
    """
    rows = {change.row for change in game.state.changes[first_change:] if isinstance(change.row, _LAW)}
    if rows:
        book = game.law.book()
        written = sum(len(row.wording) for row in rows if isinstance(row, RuleVersion))
        effects = sum(len(game.law.version(rule).effects) for rule in book if rule.scripted)
        game.hooks.step(written // 20 + len(book) // 2 + min(effects // 10, _MOST_FOR_CHECKING))
