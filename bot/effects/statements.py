"""Checking one statement, which turns it into a function that changes the game."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any, get_args, get_type_hints

from rapidfuzz import fuzz

from bot.effects import patterns, values
from bot.effects.expressions import Checker, Expression, present
from bot.effects.syntax import Mistake, Phrase
from bot.engine.actions import Arg, arg_of
from bot.engine.game import Game
from bot.engine.refusal import Refusal
from bot.engine.text import echo
from bot.engine.traits import Type
from bot.engine.vocabulary import Verb
from models import Player

Step = Callable[[Game], None]
Reading = Callable[[], Step]

SET = "set {target} to {value}"
SET_EXAMPLE = "set Ann's points to 49"
#: More ways to read one statement than any honest one has.
MAX_READINGS = 200


class _Unreadable(Exception):
    """One reading failed. The one that got furthest gives the best message."""

    def __init__(self, mistake: Mistake, slots_read: int) -> None:
        self.mistake = mistake
        self.progress = slots_read


def check(checker: Checker, statement: Phrase) -> Step:
    failures: list[_Unreadable] = []
    for reading in islice(_readings(checker, statement), MAX_READINGS):
        try:
            return reading()
        except _Unreadable as failure:
            failures.append(failure)
    if failures:
        raise max(failures, key=lambda failure: failure.progress).mistake
    raise _not_understood(checker.game, statement)


def examples(game: Game) -> dict[str, str]:
    """By pattern, for the verbs in force."""
    return {SET: SET_EXAMPLE} | {verb.pattern: verb.example for verb in game.library.verbs if verb.scope.in_force(game)}


def _readings(checker: Checker, statement: Phrase) -> Iterator[Reading]:
    for slots in patterns.fits(patterns.forms(SET)[0], statement):
        yield partial(_read_set, checker, **slots)
    for verb in checker.game.library.verbs:
        if verb.scope.in_force(checker.game):
            for form in patterns.forms(verb.pattern):
                for slots in patterns.fits(form, statement):
                    yield partial(_read_verb, checker, verb, slots)


@cache
def _slot_kinds(verb: Verb) -> dict[str, Arg | Type]:
    kinds: dict[str, Arg | Type] = {}
    for name, hint in get_type_hints(verb.run, include_extras=True).items():
        if arg := arg_of(hint):
            kinds[name] = arg
        elif Player in (hint, *get_args(hint)):
            kinds[name] = "player"
        elif Fraction in (hint, *get_args(hint)):
            kinds[name] = "number"
    return kinds


def _read_verb(checker: Checker, verb: Verb, slots: dict[str, Phrase]) -> Step:
    phrases: dict[str, Any] = {}
    expressions: dict[str, Expression] = {}
    for name, phrase in slots.items():
        kind = _slot_kinds(verb)[name]
        try:
            if isinstance(kind, Arg):
                phrases[name] = kind.read(checker.game, phrase.text)
            else:
                expressions[name] = checker.expression(phrase, kind)
            if verb.check and len(phrases) + len(expressions) == len(slots):
                verb.check(checker.game, **phrases)
        except Refusal as refusal:
            mistake = refusal if isinstance(refusal, Mistake) else phrase.mistake(str(refusal))
            raise _Unreadable(mistake, len(phrases) + len(expressions)) from None

    def run(game: Game) -> None:
        worked_out = {name: expression.run(game) for name, expression in expressions.items()}
        for name, expression in expressions.items():
            if expression.type == "player":
                present(worked_out[name])
        game.rules_used.add(verb.scope.key)
        verb.run(game, **phrases, **worked_out)

    return run


def _read_set(checker: Checker, target: Phrase, value: Phrase) -> Step:
    try:
        place = checker.expression(target)
        if target.text.lower() in checker.game.library.settings:
            raise target.mistake(f"That is a setting, so write `change {target.text.lower()} to …`.")
        if place.assign is None:
            raise target.mistake(f"{echo(target.text)} can be read but not set.")
    except Mistake as mistake:
        raise _Unreadable(mistake, 0) from None
    try:
        new = checker.expression(value, place.type)
    except Mistake as mistake:
        raise _Unreadable(mistake, 1) from None
    assign = place.assign

    def run(game: Game) -> None:
        before, after = place.run(game), new.run(game)
        said = len(game.lines)
        what = assign(game, after)
        sentence = f"{what} is set to {values.show(place.type, after)} (it was {values.show(place.type, before)})."
        # The cause goes ahead of whatever it set off.
        game.say(sentence)
        game.lines.insert(said, game.lines.pop())

    return run


def _not_understood(game: Game, statement: Phrase) -> Mistake:
    typed = [token.lower() for token in statement.tokens if token.type == "WORD"] or [""]

    def likeness(pattern: str) -> float:
        scores = [max(fuzz.ratio(word, each) for each in typed) for word in patterns.words_of(pattern)]
        return sum(scores) / len(scores) + scores[0]

    known = examples(game)
    nearest = known[max(known, key=likeness)]
    return statement.mistake(
        f"I don't understand {echo(statement.text)}. Did you mean something like `{nearest}`? "
        "`/help topic:effects` lists every statement."
    )
