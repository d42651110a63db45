"""Works out arithmetic on written numbers as it is checked, so that a result out of range is refused in good time."""

from contextlib import suppress

from lark import Token, Tree

from bot.effects.check import functions, readings
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame
from bot.text.parsing import OutOfRange
from bot.text.refusal import MAX_STEPS, Refusal

_SUMS = {"arithmetic", "percent", "minus"}
#: Nobody is charged for these steps, since effects that are stored must go on passing their check.
_BUDGET = 50


def _is_constant(checker: Checker, node: Tree[Token]) -> bool:
    parts = [each for each in node.children if isinstance(each, Tree)]
    if node.data == "call":
        name = readings.bare_name(parts.pop(0)) or ""
        if name in checker.symbols.formulas or name in {"random", "shuffled"} or not functions.is_built_in(name):
            return False
    elif node.data not in _SUMS:
        return node.data in {"number", "length"}
    return all(_is_constant(checker, each) for each in parts)


def is_zero(checker: Checker, node: Tree[Token], checked: Expression) -> bool:
    """Return whether the node is made only of written numbers, and comes to 0."""
    with suppress(Refusal), checker.game.hooks.counting_apart(MAX_STEPS - _BUDGET):
        return not checker.doubts and _is_constant(checker, node) and not checked.run(Frame(checker.game))
    return False


def out_of_range(checker: Checker, node: Tree[Token], checked: Expression) -> str | None:
    """Return what is wrong if the node is made only of written numbers, and comes to one that can't be kept."""
    if node.data not in {"call", *_SUMS} or checker.doubts or not _is_constant(checker, node):
        return None
    try:
        with checker.game.hooks.counting_apart(MAX_STEPS - _BUDGET):
            checked.run(Frame(checker.game))
    except Refusal as refusal:
        return str(refusal) if isinstance(refusal, OutOfRange) else None
    return None
