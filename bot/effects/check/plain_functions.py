"""Defines the language's functions whose arguments have fixed types, such as `round` and `contains`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from hashlib import sha256
from typing import Any

from bot.amendments.reader.locating import passages
from bot.effects import costs, nicknames, texts, times
from bot.effects.check.compiled import Expression
from bot.effects.times import TIME
from bot.effects.values import LIST
from bot.effects.variables import LONGEST_LIST
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.text.names import straighten
from bot.text.parsing import WEEKDAYS, OutOfRange, bounded
from bot.text.refusal import DividesByZero, Refusal


@dataclass(frozen=True)
class PlainFunction:
    """A plain function has arguments of fixed types. `run` takes the game and then their values."""

    takes: tuple[Type, ...]
    gives: Type
    words: str
    run: Callable[..., Any]
    #: If it gives a list, `where` calls each item by this name.
    noun: str = ""

    def of(self, *given: Expression) -> Expression:
        return Expression(
            self.gives,
            lambda frame: self.run(frame.game, *(each.run(frame) for each in given)),
            self.words.format(*(each.words for each in given)),
            noun=self.noun,
        )


def _remainder(_game: Game, number: Fraction, divisor: Fraction) -> Fraction:
    if not divisor:
        raise DividesByZero
    return bounded(number % divisor)


def _power(game: Game, base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or not 0 <= exponent <= 100:
        if exponent > 100:
            # Naming only the cap on powers would suggest multiplying two smaller ones.
            bounded(base**100)
        raise OutOfRange("A power is a whole number from 0 to 100.")
    game.hooks.step(costs.size(base) * int(exponent) // 10)
    return bounded(base ** int(exponent))


def _square_root(number: Fraction) -> int:
    if number < 0:
        raise Refusal("A number below 0 has no square root.")
    return math.isqrt(math.floor(number))


def _numbers(_game: Game, first: Fraction, last: Fraction) -> list[Fraction]:
    if last - first >= LONGEST_LIST:
        raise Refusal(f"A list can hold at most {LONGEST_LIST} things.")
    return [Fraction(each) for each in range(math.ceil(first), math.floor(last) + 1)]


def _text_test(words: str, test: Callable[[str, str], bool]) -> PlainFunction:
    return PlainFunction(
        ("text", "text"), "yes/no", words, lambda _, *given: test(*(straighten(each).casefold() for each in given))
    )


def _parts_function(noun: str, take_apart: Callable[[str], list[str]]) -> PlainFunction:
    return PlainFunction(("text",), LIST + "text", f"the {noun}s of {{}}", lambda _, text: take_apart(text), noun)


def _passages_function(unit: str) -> PlainFunction:
    return _parts_function(unit, partial(passages, unit=unit))


def _number_function(words: str, work_out: Callable[[Fraction], Fraction | int]) -> PlainFunction:
    # An `Endless` number stays one.
    return PlainFunction(("number",), "number", words, lambda _, number: type(number)(work_out(number)))


def _date_part(part: str) -> PlainFunction:
    return PlainFunction(
        (TIME,), "number", f"the {part} of {{}}", lambda game, at: Fraction(getattr(times.as_moment(game, at), part))
    )


def _is_emoji(_game: Game, text: str) -> bool:
    # Its table takes some megabytes, and few games ask.
    from emoji import is_emoji

    return is_emoji(text)


NAMED_THEN = PlainFunction(("text", TIME), "player", "the player who was called {} as of {}", nicknames.player_named)
_TWO_NUMBERS = ("number", "number")
PLAIN = {
    "round": _number_function("{}, rounded", lambda number: math.floor(number + Fraction(1, 2))),
    "round up": _number_function("{}, rounded up", math.ceil),
    "round down": _number_function("{}, rounded down", math.floor),
    "abs": _number_function("{}, without its sign", abs),
    "square root": _number_function("the square root of {}, rounded down", _square_root),
    "remainder": PlainFunction(_TWO_NUMBERS, "number", "what is left on dividing {} by {}", _remainder),
    "power": PlainFunction(_TWO_NUMBERS, "number", "{} to the power of {}", _power),
    "numbers": PlainFunction(_TWO_NUMBERS, LIST + "number", "the numbers from {} to {}", _numbers),
    "numbers in": PlainFunction(("text",), LIST + "number", "the numbers in {}", lambda _, of: texts.numbers_in(of)),
    "mentions": PlainFunction(("text", "text"), "yes/no", "{} mentions {}", texts.mentions),
    "contains": _text_test("{} contains {}", lambda text, part: part in text),
    "starts with": _text_test("{} starts with {}", str.startswith),
    "ends with": _text_test("{} ends with {}", str.endswith),
    "length": PlainFunction(("text",), "number", "the length of {}", lambda _, text: Fraction(len(text))),
    "emoji": PlainFunction(("text",), "yes/no", "{} is one emoji", _is_emoji),
    "sha256": PlainFunction(
        ("text",), "text", "the SHA-256 hash of {}", lambda _, text: sha256(text.encode()).hexdigest()
    ),
    "player named": PlainFunction(("text",), "player", "the player who is or was called {}", nicknames.player_named),
    "words": _parts_function("word", texts.words),
    "letters": _parts_function("letter", texts.letters),
    "lines": _parts_function("line", lambda text: texts.split(text, "\n")),
    "sentences": _passages_function("sentence"),
    "paragraphs": _passages_function("paragraph"),
    "split": PlainFunction(
        ("text", "text"), LIST + "text", "{}, split at each {}", lambda _, *given: texts.split(*given), "part"
    ),
    "join": PlainFunction((LIST + "text", "text"), "text", "{}, joined by {}", lambda _, *given: texts.join(*given)),
    "replace": PlainFunction(
        ("text",) * 3, "text", "{}, with {} replaced throughout by {}", lambda _, *given: texts.replace(*given)
    ),
    "date": PlainFunction(("number",) * 3, TIME, "the date with year {}, month {} and day {}", times.date),
    **{part: _date_part(part) for part in ("year", "month", "day", "hour")},
    **{
        f"start of {unit}": PlainFunction((TIME,), TIME, f"the start of the {unit} of {{}}", partial(times.start, unit))
        for unit in ("day", "week", "month")
    },
    "weekday": PlainFunction(
        (TIME,), "text", "the weekday of {}", lambda game, at: WEEKDAYS[times.as_moment(game, at).weekday()]
    ),
}
