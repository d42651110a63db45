"""Checking one statement, which turns it into a function that changes the game."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar, get_args, get_type_hints

from rapidfuzz import fuzz

from bot.effects import patterns, pieces, values
from bot.effects.checker import Checker, Expression, Frame, Step
from bot.effects.expressions import expression, value_of_any_type
from bot.effects.patterns import Slot
from bot.effects.syntax import Mistake, Phrase
from bot.engine.actions import Arg, arg_of
from bot.engine.game import Game
from bot.engine.messages import Message
from bot.engine.names import fold
from bot.engine.refusal import OutOfSteps, Refusal
from bot.engine.text import echo, escape, figure
from bot.engine.traits import Type
from bot.engine.vocabulary import Verb
from models import GameRow, Player

T = TypeVar("T")

#: More ways to read one statement than any honest one has.
MAX_READINGS = 100


class Unreadable(Exception):
    """One reading failed. The one with the most slots right gives the best message."""

    def __init__(self, mistake: Mistake, slots_read: int) -> None:
        self.mistake = mistake
        self.progress = slots_read


def first_that_reads(readings: Iterator[Callable[[], T]]) -> T | None:
    """None if there was nothing to try."""
    failures: list[Unreadable] = []
    for reading in islice(readings, MAX_READINGS):
        try:
            return reading()
        except Unreadable as failure:
            failures.append(failure)
        except Mistake as mistake:
            failures.append(Unreadable(mistake, 1))
    if failures:
        raise max(failures, key=lambda failure: failure.progress).mistake
    return None


def check(checker: Checker, statement: Phrase) -> Step:
    step = first_that_reads(_readings(checker, statement))
    if step is None:
        raise not_understood(statement, examples(checker.game))
    return step


def declares(game: Game, statement: Phrase) -> bool:
    return any(verb.declares and patterns.matches(verb.pattern, statement) for verb in game.library.verbs)


def examples(game: Game) -> dict[str, str]:
    """By pattern, for the verbs in force."""
    own = {pattern: example for pattern, (example, _) in _OWN.items()}
    return {verb.pattern: verb.example for verb in game.library.verbs if verb.scope.in_force(game)} | own


def _readings(checker: Checker, statement: Phrase) -> Iterator[Callable[[], Step]]:
    for pattern, (_, read) in _OWN.items():
        for slots in patterns.readings(pattern, statement):
            yield partial(read, checker, **slots)
    for verb in checker.game.library.verbs:
        if verb.scope.in_force(checker.game):
            for form in patterns.forms(verb.pattern):
                for slots in patterns.fits(form, statement):
                    yield partial(_read_verb, checker, verb, form, slots)


@cache
def slot_kinds(function: Callable[..., Any]) -> dict[str, Arg | Type]:
    kinds: dict[str, Arg | Type] = {}
    for name, hint in get_type_hints(function, include_extras=True).items():
        if arg := arg_of(hint):
            kinds[name] = arg
        elif Player in (hint, *get_args(hint)):
            kinds[name] = "player"
        elif Fraction in (hint, *get_args(hint)):
            kinds[name] = "number"
        elif isinstance(hint, type) and issubclass(hint, GameRow):
            kinds[name] = hint.__name__.lower()
    return kinds


def _read_verb(checker: Checker, verb: Verb, form: tuple[patterns.Part, ...], slots: dict[str, Phrase]) -> Step:
    phrases: dict[str, Any] = {}
    expressions: dict[str, Expression] = {}
    mistakes: list[Mistake] = []
    for name, phrase in slots.items():
        kind = slot_kinds(verb.run)[name]
        try:
            checker.game.hooks.step()
            if isinstance(kind, Arg):
                phrases[name] = kind.read(checker.game, phrase.text)
            else:
                expressions[name] = expression(checker, phrase, kind)
            if verb.check and len(phrases) + len(expressions) == len(slots):
                verb.check(checker.game, **phrases)
        except OutOfSteps:
            raise
        except Refusal as refusal:
            mistakes.append(refusal if isinstance(refusal, Mistake) else phrase.mistake(str(refusal)))
    if mistakes:
        raise Unreadable(mistakes[0], len(phrases) + len(expressions))

    def run(frame: Frame) -> None:
        frame.game.hooks.step(verb.cost)
        frame.last_sum, first_line = None, len(frame.game.lines)
        worked_out = {name: each.run(frame) for name, each in expressions.items()}
        for name, each in expressions.items():
            if values.is_row(each.type):
                values.present(frame.game, worked_out[name])
        frame.game.rules_used.add(verb.scope.key)
        verb.run(frame.game, **phrases, **worked_out)
        _show_working(frame, first_line, list(worked_out.values()))

    said = {name: each.words for name, each in expressions.items()}
    if verb.words:
        return Step(run, [verb.words(checker.game, **phrases, **said)])
    said |= {name: escape(slots[name].text) for name in phrases}
    return Step(run, [sentence(" ".join(said[part.name] if isinstance(part, Slot) else part[0] for part in form))])


def _show_working(frame: Frame, first_line: int, amounts: list[Any]) -> None:
    lines = frame.game.lines
    if (
        frame.last_sum
        and frame.last_sum[3] in amounts
        and lines[first_line:]
        and isinstance(said := lines[-1], Message)
    ):
        a, sign, b, result = frame.last_sum
        lines[-1] = replace(said, text=f"{said.text} ({figure(a)} {sign} {figure(b)} = {figure(result)})")


def sentence(words: str) -> str:
    words = words.replace(" ,", ",").replace(" 's", "'s")
    return f"{words[0].upper()}{words[1:]}."


def _read_set(checker: Checker, target: Phrase, value: Phrase) -> Step:
    try:
        place = expression(checker, target)
        if target.text.lower() in checker.game.library.settings:
            raise target.mistake(f"That is a setting, so write `change {target.text.lower()} to …`.")
        if place.assign is None:
            raise target.mistake(f"{echo(target.text)} can be read but not set.")
    except Mistake as mistake:
        raise Unreadable(mistake, 0) from None
    new, assign = expression(checker, value, place.type), place.assign

    def run(frame: Frame) -> None:
        game = frame.game
        before, after, said = place.run(frame), new.run(frame), len(game.lines)
        if what := assign(frame, after):
            game.hooks.step(10)
            now, was = (values.show(game, place.type, each) for each in (after, before))
            game.say(f"{what} is set to {now} (it was {was}).")
            # The cause goes ahead of whatever it set off.
            game.lines.insert(said, game.lines.pop())

    return Step(run, [sentence(f"{place.words} becomes {new.words}")])


def new_variable(checker: Checker, name: Phrase, kind: Type) -> str:
    key = fold(name.text).removeprefix("the ")
    if any(token.type != "WORD" for token in name.tokens) or len(key) > 40:
        raise name.mistake(f"{echo(name.text)} won't do as a name. Use a plain word.")
    if checker.variables.get(key, kind) != kind:
        raise name.mistake(f"{echo(name.text)} is already {values.a(checker.variables[key])}. Choose another name.")
    return key


def _read_let(checker: Checker, name: Phrase, value: Phrase) -> Step:
    given = value_of_any_type(checker, value)
    key = new_variable(checker, name, given.type)
    checker.variables[key] = given.type

    def run(frame: Frame) -> None:
        frame.variables[key] = given.run(frame)

    return Step(run, [f"The {escape(key)} is {given.words}."])


def _read_create(checker: Checker, kind: Phrase, owner: Phrase | None = None, name: Phrase | None = None) -> Step:
    made = kind.reading(checker.book.kind)
    whose = expression(checker, owner, "player") if owner else None
    key = new_variable(checker, name, made.key) if name else made.key
    if checker.variables.setdefault(key, made.key) != made.key:
        raise kind.mistake(f"{echo(key)} is already {values.a(checker.variables[key])}. Add `called` and another name.")

    def run(frame: Frame) -> None:
        frame.game.hooks.step(10)
        frame.variables[key] = pieces.create(
            frame.game, made, values.present(frame.game, whose.run(frame)) if whose else None
        )

    return Step(run, [f"A new {escape(made.name)} is made{f' for {whose.words}' if whose else ''}."])


def _read_destroy(checker: Checker, piece: Phrase) -> Step:
    which = expression(checker, piece)
    if which.type not in checker.book.kinds:
        raise piece.mistake(f"Only a thing of your own `kind` can be destroyed, and this is {values.a(which.type)}.")
    return Step(
        lambda frame: pieces.destroy(frame.game, values.present(frame.game, which.run(frame))),
        [sentence(f"{which.words} is destroyed")],
    )


_OWN: dict[str, tuple[str, Callable[..., Step]]] = {
    "set {target} to {value}": ("set Ann's points to 49", _read_set),
    "let {name} be {value}": ("let prize be 2 * Ann's seat", _read_let),
    "create a|an {kind} [for {owner}] [called {name}]": ("create a Ship for Ann", _read_create),
    "destroy {piece}": ("destroy random(Ann's ships)", _read_destroy),
}


def not_understood(statement: Phrase, known: dict[str, str]) -> Mistake:
    """`known` has an example for each pattern that could stand here."""
    typed = [token.lower() for token in statement.tokens if token.type == "WORD"] or [""]

    def likeness(pattern: str) -> float:
        scores = [max(fuzz.ratio(word, each) for each in typed) for word in patterns.words_of(pattern)]
        return sum(scores) / len(scores) + scores[0] + len(scores) / 10

    return statement.mistake(
        f"I don't understand {echo(statement.text)}. Did you mean something like `{known[max(known, key=likeness)]}`? "
        "`/help topic:effects` has recipes."
    )
