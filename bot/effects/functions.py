"""The language's functions, such as `count(players)`."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from bot.effects import values
from bot.effects.checker import Checker, Expression, Frame
from bot.effects.values import LIST
from bot.engine.figures import bounded
from bot.engine.names import look_up
from bot.engine.refusal import Refusal
from bot.engine.text import listing

_ROUNDINGS: dict[str, tuple[Callable[[Fraction], int], str]] = {
    "round": (lambda number: math.floor(number + Fraction(1, 2)), "rounded"),
    "round up": (math.ceil, "rounded up"),
    "round down": (math.floor, "rounded down"),
}
#: Of no numbers at all, each is 0.
_TOTALS: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "sum": lambda numbers: sum(numbers, Fraction(0)),
    "highest": max,
    "lowest": min,
    "average": lambda numbers: sum(numbers, Fraction(0)) / len(numbers),
}
NAMES = ("count", "random", *_TOTALS, *_ROUNDINGS)
_ALIASES = {"max": "highest", "min": "lowest", "total": "sum"}


def call(checker: Checker, typed: str, given: list[Expression]) -> Expression:
    name = look_up(typed, [*((each, each) for each in NAMES), *_ALIASES.items()], "function")
    first, kinds = given[0], [each.type for each in given]
    if name in _ROUNDINGS:
        if kinds != ["number"]:
            raise Refusal(f"`{name}` takes one number.")
        rounding, words = _ROUNDINGS[name]
        return Expression("number", lambda frame: Fraction(rounding(first.run(frame))), f"{first.words}, {words}")

    one_list = len(given) == 1 and first.type.startswith(LIST)
    if not one_list and (len(given) == 1 or len(set(kinds)) > 1 or first.type.startswith(LIST)):
        raise Refusal(f"`{name}` takes a list, such as `players`, or several values of one kind.")
    kind, words = first.type.removeprefix(LIST), listing(each.words for each in given)

    def items(frame: Frame) -> list[Any]:
        found: list[Any] = first.run(frame) if one_list else [each.run(frame) for each in given]
        frame.game.hooks.step(len(found) // 4)
        return found

    if name == "count":
        return Expression("number", lambda frame: Fraction(len(items(frame))), f"the number of {words}")
    if name == "random":
        return _random(checker, kind, items, words)
    if kind != "number":
        raise Refusal(f"`{name}` takes numbers, and this is {values.a(first.type)}. Try `{name}(players' points)`.")
    total = _TOTALS[name]
    return Expression("number", lambda frame: bounded(total(items(frame) or [Fraction(0)])), f"the {name} of {words}")


def _random(checker: Checker, kind: str, items: Callable[[Frame], list[Any]], words: str) -> Expression:
    purpose = dice_purpose(checker)

    def pick(frame: Frame) -> Any:
        among = items(frame)
        if among:
            return frame.game.dice.pick(among, purpose)
        return None if values.is_row(kind) else values.present(frame.game, None)

    return Expression(kind, pick, f"one of {words}, at random")


def dice_purpose(checker: Checker) -> str:
    if checker.dice is None:
        raise Refusal("A question or a formula can't throw dice. `/roll` does.")
    return checker.dice
