"""Checks calls to the language's functions, such as `count(players)`."""

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, Protocol

from bot.effects import costs, texts, times, values
from bot.effects.check import occasions, weighted_draw
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Binding, Expression, Frame, NamedFormula
from bot.effects.check.plain_functions import NAMED_THEN, PLAIN, PlainFunction
from bot.effects.parse.syntax import Phrase
from bot.effects.times import LENGTH, TIME
from bot.effects.values import LIST
from bot.engine.dice import SECRET
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.text.markdown import escape, listing
from bot.text.names import fold, look_up
from bot.text.parsing import WEEKDAYS, bounded
from bot.text.refusal import Absent, Refusal


class Argument(Protocol):
    """An argument has not been checked yet, since its function decides what type it should have."""

    def check(self, wanted: Type | None = None, **variables: Type) -> Expression: ...

    def quoted(self) -> Phrase: ...

    def name_for_item(self, source: "Argument", usual: str) -> str: ...

    def is_a_call_to(self, function: str) -> bool: ...

    def doubt_unless_it_varies(self, noun: str, problem: str) -> None: ...


_TOTALS = ("sum", "highest", "lowest", "average")
#: These are the names of all of the language's functions.
NAMES = (
    *("count", "random", *_TOTALS, "list", "first", "last", "nth", "distinct", "shuffled", "ranked"),
    *("alphabetical", "if", "exists", "last time", "times", "word", *PLAIN),
)
_PARTS_OF_TEXT = ("length", "words", "letters", "lines", "sentences", "paragraphs")
#: A call's words bind loosely, except for these. Those of a `PHRASE` need to have only one argument.
_BINDINGS = {
    "if": Binding.CHOICE,
    **dict.fromkeys(("contains", "mentions", "starts with", "ends with", "emoji", "exists"), Binding.TEST),
    **dict.fromkeys(("count", *_TOTALS, "first", "last", *_PARTS_OF_TEXT), Binding.PHRASE),
    **dict.fromkeys(("year", "month", "day", "hour", "weekday", "last time", "times"), Binding.PHRASE),
}
_ALIASES = {"max": "highest", "min": "lowest", "total": "sum", "mod": "remainder", "unique": "distinct"}


def named(typed: str) -> str:
    """Return the usual name of the function that was typed, or refuse."""
    return look_up(typed, [*((each, each) for each in NAMES), *_ALIASES.items()], "function")


def is_built_in(name: str) -> bool:
    return fold(name) in {*NAMES, *_ALIASES}


def arity(name: str) -> int | None:
    """Return how many arguments a function takes, or None if that varies."""
    is_fixed = name in PLAIN and name != "player named"
    return len(PLAIN[name].takes) if is_fixed else {"if": 3, "nth": 2, "word": 2}.get(name)


def part_of_text(text: Expression, typed: str) -> Expression | None:
    """Read `proposal's title's words` as `words(proposal's title)`. Return None if text has no such part."""
    is_a_part = fold(typed) in _PARTS_OF_TEXT
    return replace(PLAIN[fold(typed)].of(text), binding=Binding.PHRASE) if is_a_part else None


def call(checker: Checker, name: str, arguments: list[Argument]) -> Expression:
    """Check a call to the function with this name."""
    binding = _BINDINGS.get(name, Binding.LOOSE) if arguments else Binding.TIGHT
    is_several = binding == Binding.PHRASE and arguments[1:]
    found = replace(_call(checker, name, arguments), binding=Binding.LOOSE if is_several else binding)
    return replace(found, never=_never_a_weekday) if name == "weekday" else found


def _never_a_weekday(_game: Game, text: str) -> str | None:
    is_possible = "{" in text or fold(text) in map(fold, WEEKDAYS)
    return None if is_possible else 'A weekday is written in full, as in "Monday".'


def _call(checker: Checker, name: str, arguments: list[Argument]) -> Expression:
    if function := NAMED_THEN if name == "player named" and arguments[1:] else PLAIN.get(name):
        return function.of(*_plain_arguments(name, function, arguments))
    if not arguments:
        if name != "list":
            raise Refusal(f"`{name}` needs something between its brackets.")
        return Expression(values.EMPTY_LIST, lambda _: [], "an empty list")
    if name == "if":
        return _call_if(arguments)
    if name in {"nth", "word"}:
        return _call_nth(name, arguments)
    if name in {"last time", "times"}:
        if len(arguments) > 2:
            raise Refusal(f'Write it like `{name}("a proposal passes")` or `{name}("Meditate", player)`.')
        whose = arguments[1].check("player") if arguments[1:] else None
        return occasions.recall(checker, arguments[0].quoted(), whose, counting=name == "times")
    first = arguments[0].check()
    if name == "exists":
        return _call_exists(first, arguments)
    if name in {"ranked", "alphabetical"} or (name in _TOTALS and first.type.startswith(LIST) and len(arguments) == 2):
        return _call_with_measure(checker, name, first, arguments)
    if name == "random" and first.type.startswith(LIST) and len(arguments) == 2:
        return weighted_draw.check(checker, first, arguments[1].check(), dice_purpose(checker))
    rest = [each.check("text" if first.type == "text" else None) for each in arguments[1:]]
    if name in {"first", "last"} and first.type == "number" and len(rest) == 1 and rest[0].type.startswith(LIST):
        return _call_first_few(name, first, rest[0])
    return _call_on_list(checker, name, [first, *rest])


def _plain_arguments(name: str, function: PlainFunction, arguments: list[Argument]) -> list[Expression]:
    if len(arguments) != len(function.takes):
        raise Refusal(f"`{name}` takes {listing(map(values.a, function.takes))}.")
    return [each.check(kind) for each, kind in zip(arguments, function.takes, strict=True)]


def call_named_formula(formula: NamedFormula, arguments: list[Argument]) -> Expression:
    """Check a call to a formula or a table that a rule defines."""

    def run(game: Game, *given: Any) -> Any:
        return formula.work_out(game, dict(zip(formula.inputs, given, strict=True)))

    words = f"{escape(formula.name)}({', '.join('{}' for _ in formula.inputs)})"
    function = PlainFunction(tuple(formula.inputs.values()), formula.gives, words, run)
    given = _plain_arguments(formula.name, function, arguments)

    def inputs(frame: Frame) -> dict[str, Any]:
        return {name: each.run(frame) for name, each in zip(formula.inputs, given, strict=True)}

    def assign(frame: Frame, new: Any) -> str | None:
        assert formula.assign is not None
        return formula.assign(frame.game, inputs(frame), new)

    def from_outside(figure: Expression) -> Expression:
        return replace(figure, run=lambda frame: figure.run(Frame(frame.game, inputs(frame))))

    figures = tuple(each for each in given if each.type in values.ORDERED) or tuple(map(from_outside, formula.figures))
    return replace(function.of(*given), assign=assign if formula.assign else None, figures=figures)


def _call_nth(name: str, arguments: list[Argument]) -> Expression:
    """Check `nth(2, players)` or `word(2, proposal's title)`, with the arguments in either order."""
    usage = Refusal("Write it like `nth(2, players)` or `word(2, proposal's title)`.")
    if len(arguments) != 2:
        raise usage
    place = arguments[0].check()
    if place.type == "number":
        many = arguments[1].check("text" if name == "word" else None)
    else:
        many, place = place, arguments[1].check("number")
    if not (many.type == "text" if name == "word" else many.type.startswith(LIST)):
        raise usage
    kind, noun = many.type.removeprefix(LIST), "word" if name == "word" else "item"

    def run(frame: Frame) -> Any:
        number, among = place.run(frame), texts.words(many.run(frame)) if name == "word" else many.run(frame)
        if number.denominator != 1 or number < 1:
            raise Refusal(f"`{name}` counts in whole numbers from 1.")
        if number > len(among) and not values.is_row(kind):
            raise Absent(f"There is no {noun} {number}.")
        return among[int(number) - 1] if number <= len(among) else None

    def assign(frame: Frame, new: Any) -> str | None:
        assert many.assign is not None
        run(frame)
        number, among = int(place.run(frame)), many.run(frame)
        if number > len(among):
            raise Absent(f"There is no item {number}.")
        times.check_finite(kind, new)
        what = many.assign(frame, [*among[: number - 1], values.present(frame.game, new), *among[number:]])
        return what and f"{what}, item {number}"

    is_settable = name == "nth" and many.assign
    which = f"{noun} {place.words} of" if place.words.isdecimal() else f"the {noun} numbered by {place.words} in"
    return Expression(kind, run, f"{which} {many.words}", assign if is_settable else None)


def _call_first_few(name: str, how_many: Expression, many: Expression) -> Expression:
    """Check `first(3, players)` or `last(3, players)`."""

    def run(frame: Frame) -> list[Any]:
        number, among = how_many.run(frame), list(many.run(frame))
        if number.denominator != 1 or number < 0:
            raise Refusal(f"`{name}` takes a whole number of things, from 0.")
        return among[: int(number)] if name == "first" else among[max(len(among) - int(number), 0) :]

    return Expression(many.type, run, f"the {name} {how_many.words} of {many.words}", noun=many.noun)


def _call_exists(row: Expression, arguments: list[Argument]) -> Expression:
    if arguments[1:] or not values.is_row(row.type):
        raise Refusal('`exists` takes one rule, proposal or thing, as in `exists(rule "Tea")`.')

    def run(frame: Frame) -> bool:
        try:
            return not getattr(values.present(frame.game, row.run(frame)), "repealed", False)
        except Absent:
            return False

    return Expression("yes/no", run, f"{row.words} exists")


def _call_if(arguments: list[Argument]) -> Expression:
    if len(arguments) != 3:
        raise Refusal("`if` takes a test and two values, as in `if(turn > 10, 60, 100)`.")
    test, first = arguments[0].check("yes/no"), arguments[1].check()
    second = arguments[2].check(None if first.type in {values.EMPTY_LIST, values.NOTHING} else first.type)
    if first.type == values.NOTHING and not values.is_row(second.type):
        raise Refusal(f'`nothing` stands for a player or a thing, not {values.a(second.type)}. Try 0, "" or `list()`.')
    if first.type == values.EMPTY_LIST and not second.type.startswith(LIST):
        raise Refusal(f"`if` gives one kind of value, and these are a list and {values.a(second.type)}.")
    case = f"{first.within(Binding.PHRASE).words} if {test.within(Binding.NEGATION).words}"
    is_a_chain = second.binding == Binding.CHOICE
    rest = f"otherwise {second.words}" if is_a_chain else f"and otherwise {second.within(Binding.PHRASE).words}"
    return Expression(second.type, lambda frame: (first if test.run(frame) else second).run(frame), f"{case}, {rest}")


def _call_with_measure(checker: Checker, name: str, many: Expression, arguments: list[Argument]) -> Expression:
    """Check a call such as `ranked(players, player's points)`, which evaluates a measure for each item."""
    if name == "alphabetical" and many.type.startswith(LIST) and len(arguments) == 1:
        kind = many.type.removeprefix(LIST)
        return _alphabetical(many, "", lambda frame, each: values.as_text(frame.game, kind, each))
    if not many.type.startswith(LIST) or len(arguments) != 2:
        what, example = ("a text", "name") if name == "alphabetical" else ("a number", "points")
        raise Refusal(f"`{name}` takes a list and {what} for each, as in `{name}(players, player's {example})`.")
    kind = many.type.removeprefix(LIST)
    noun = arguments[1].name_for_item(arguments[0], many.noun or values.noun(checker.game, kind))
    measure = arguments[1].check("text" if name == "alphabetical" else None, **{noun: kind})

    def of(frame: Frame, each: Any) -> Any:
        return measure.run(Frame(frame.game, frame.variables | {noun: each}))

    if measure.type == "text" and name not in _TOTALS:
        return _alphabetical(many, f" of {measure.words}", of)
    if measure.type not in values.ORDERED:
        raise Refusal(f"`{name}` goes by a number or a time, and this is {values.a(measure.type)}.")
    # Summing over `numbers(1, n)` is a fair way to add something up n times.
    is_a_repeat = name == "sum" and arguments[0].is_a_call_to("numbers")
    if kind in values.ORDERED and name != "ranked" and not is_a_repeat:
        meant = f"{name}(…) + 5" if name == "sum" else f"{name}({name}(…), 5)"
        advice = "" if name == "average" else f" To count it as one more value, write it like `{meant}`."
        arguments[1].doubt_unless_it_varies(noun, f"After a list, this would stand in for each of its values.{advice}")

    def measured(frame: Frame) -> list[tuple[Fraction, Any]]:
        pairs = []
        for each in many.run(frame):
            # As in a `where`, one whose measure concerns nobody is left out.
            with suppress(Absent) if checker.is_after_first_release else nullcontext():
                pairs.append((of(frame, each), each))
        return pairs

    def ranked(frame: Frame) -> list[Any]:
        pairs = measured(frame)
        frame.game.hooks.step(len(pairs) * len(pairs).bit_length() // 10)
        return [each for _, each in sorted(pairs, key=lambda pair: -pair[0])]

    if name == "ranked":
        return Expression(many.type, ranked, f"{many.words}, by {measure.words}, highest first", noun=many.noun)
    return Expression(
        measure.type,
        lambda frame: _total(frame.game, name, measure.type, [number for number, _ in measured(frame)]),
        f"the {name}, over {many.words}, of {measure.words}",
    )


def _alphabetical(many: Expression, by: str, text_of: Callable[[Frame, Any], str]) -> Expression:
    def run(frame: Frame) -> list[Any]:
        found = many.run(frame)
        frame.game.hooks.step(len(found) * len(found).bit_length() // 10)
        return sorted(found, key=lambda each: texts.alphabetical_key(frame.game, text_of(frame, each)))

    return Expression(many.type, run, f"{many.words}, in alphabetical order{by}", noun=many.noun)


def _total(game: Game, name: str, kind: Type, numbers: list[Fraction]) -> Fraction:
    if not numbers:
        return times.NEVER if kind == TIME else Fraction(0)
    if name in {"highest", "lowest"}:
        return max(numbers) if name == "highest" else min(numbers)
    total = Fraction(0)
    for each in numbers:
        # The total of many fine fractions grows far longer than any of them.
        total += each
        game.hooks.step(costs.size(total) // 8)
    return bounded(total / len(numbers) if name == "average" else total)


def _call_on_list(checker: Checker, name: str, given: list[Expression]) -> Expression:
    """Check a call that takes one list, or several values of one type."""
    first, kinds = given[0], {each.type for each in given}
    one_list = len(given) == 1 and first.type.startswith(LIST)
    if not one_list and ((len(given) == 1 and name != "list") or len(kinds) > 1 or first.type.startswith(LIST)):
        raise Refusal(f"`{name}` takes a list, such as `players`, or several values of one kind.")
    kind, words = first.type.removeprefix(LIST), listing(each.words for each in given)
    kind = "number" if first.type == values.EMPTY_LIST and name in _TOTALS else kind

    def items(frame: Frame) -> list[Any]:
        found: list[Any] = first.run(frame) if one_list else [each.run(frame) for each in given]
        return found if one_list else [each for each in found if each is not None]

    def picking(pick: Callable[[Game, list[Any]], Any], said: str) -> Expression:
        def run(frame: Frame) -> Any:
            if among := items(frame):
                return pick(frame.game, among)
            return None if values.is_row(kind) else values.present(frame.game, None)

        return Expression(kind, run, said)

    if name == "count":
        is_plural = one_list and re.match(r"\(?(?!the )[^(),]*s( for which |$)|the [^(),]*'s [^(),]*s$", words)
        counted = words if is_plural else f"things in {words}"
        return Expression("number", lambda frame: Fraction(len(items(frame))), f"the number of {counted}")
    if name == "list":
        return Expression(LIST + kind, items, f"a list of {'' if one_list or given[1:] else 'just '}{words}")
    if name == "distinct":
        return Expression(
            LIST + kind, lambda frame: _distinct(items(frame)), f"{words}, without repeats", noun=first.noun
        )
    if name in {"first", "last"}:
        return picking(lambda _, among: among[0 if name == "first" else -1], f"the {name} of {words}")
    if name == "random":
        purpose = dice_purpose(checker)
        return picking(lambda game, among: game.dice.pick(among, purpose(game)), f"one of {words}, at random")
    if name == "shuffled":
        return replace(_shuffled(LIST + kind, items, words, dice_purpose(checker)), noun=first.noun)
    if kind not in {"number", LENGTH} and not (kind == TIME and name in {"highest", "lowest"}):
        raise Refusal(f"`{name}` takes numbers, and this is {values.a(first.type)}. Try `{name}(players' points)`.")
    return Expression(kind, lambda frame: _total(frame.game, name, kind, items(frame)), f"the {name} of {words}")


def _distinct(items: list[Any]) -> list[Any]:
    """Return the first of each item that is repeated. Texts are compared without regard to case."""
    firsts: dict[Any, Any] = {}
    for each in items:
        firsts.setdefault(values.comparable(each) if isinstance(each, str) else each, each)
    return list(firsts.values())


def _shuffled(
    kind: Type, items: Callable[[Frame], list[Any]], words: str, purpose: Callable[[Game], str]
) -> Expression:
    def shuffle(frame: Frame) -> list[Any]:
        found = items(frame)
        frame.game.hooks.step(2 * len(found))
        return frame.game.dice.shuffled(found, purpose(frame.game))

    return Expression(kind, shuffle, f"{words}, in a random order")


def dice_purpose(checker: Checker) -> Callable[[Game], str]:
    """Return a function that gives the purpose to record a throw under. Refuse if dice are not allowed here.

    It is called at each throw, because only then is it known whether the dice could give away a secret.
    """
    if (purpose := checker.dice) is None:
        raise Refusal("A question or a formula can't throw dice. `/roll` does.")
    return lambda game: SECRET + purpose if checker.hides_working(game) else purpose
