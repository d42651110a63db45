"""Checks one statement, and turns it into a function that changes the game."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bot.effects import times, values
from bot.effects.check import builtin_statements, orders
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Binding, Expression, Frame, Statement, Step, quoted, sentence
from bot.effects.check.expressions import expression
from bot.effects.check.matching import blames_a_little_word, first_that_reads, not_understood, slot_kinds
from bot.effects.parse import patterns
from bot.effects.parse.patterns import Slot
from bot.effects.parse.syntax import Mistake, Phrase, Unreadable
from bot.engine.actions import Arg
from bot.engine.game import Game
from bot.engine.vocabulary import Verb
from bot.text.markdown import echo, escape, figure
from bot.text.messages import Message
from bot.text.names import fold
from bot.text.refusal import OutOfSteps, Refusal


def check(checker: Checker, statement: Phrase) -> Step:
    """Match a statement to a built-in statement or a mechanic's verb, and check its slots."""

    def attempt(reading: Callable[[], Step]) -> Step:
        # What is doubtful in a reading that fails says nothing about the one that succeeds.
        known = len(checker.doubts)
        try:
            return reading()
        except (Mistake, Unreadable):
            del checker.doubts[known:]
            raise

    try:
        step = first_that_reads(partial(attempt, each) for each in _readings(checker, statement))
    except Mistake as mistake:
        if not blames_a_little_word(mistake):
            raise
        step = None
    if step is None:
        formulas = {each.pattern: each.example for each in checker.game.library.formulas}
        if any(patterns.matches(pattern, statement) for pattern in formulas):
            raise statement.mistake("A formula stands on a line of its own, outside every block.")
        raise not_understood(statement, examples(checker.game) | formulas)
    if statement.words[:2] == ("only", "if") and not checker.top:
        checker.doubts.append(statement.mistake("This holds for a whole proposal, so put it outside every block."))
    return step


def declares(game: Game, statement: Phrase) -> bool:
    """Return whether the statement's verb makes a name that standing effects may use."""
    return any(verb.declares and patterns.matches(verb.pattern, statement) for verb in game.library.verbs)


def examples(game: Game) -> dict[str, str]:
    """Return an example of each statement that this game understands, by pattern."""
    own = {pattern: example for pattern, (example, _) in builtin_statements.STATEMENTS.items()}
    return {verb.pattern: verb.example for verb in game.library.verbs if verb.scope.in_force(game)} | own


def _readings(checker: Checker, statement: Phrase) -> Iterator[Callable[[], Step]]:
    for pattern, (_, read) in builtin_statements.STATEMENTS.items():
        for slots in patterns.readings(pattern, statement):
            yield partial(read, checker, **slots)
    for verb in checker.game.library.verbs:
        if verb.scope.in_force(checker.game):
            for form in patterns.forms(verb.pattern):
                for slots in patterns.fits(form, statement):
                    yield partial(_read_verb, checker, verb, form, slots)
    yield from orders.statement_readings(checker, statement)


def _read_verb(checker: Checker, verb: Verb, form: tuple[patterns.Part, ...], slots: dict[str, Phrase]) -> Step:
    phrases: dict[str, Any] = {}
    expressions: dict[str, Expression] = {}
    mistakes: list[Mistake] = []
    checker = replace(checker, rows=[], dice=checker.dice if verb.throws_dice else None)
    for name, phrase in slots.items():
        kind = slot_kinds(verb.run)[name]
        try:
            checker.game.hooks.step()
            if isinstance(kind, Arg) and kind.noun:
                expressions[name] = _named_or_worked_out(checker, kind, phrase)
            elif isinstance(kind, Arg):
                # An `Arg` could mistake the variable `item` for part of a name, such as "Magic Item".
                if values.is_called(checker.game, checker.variables.get(fold(phrase.text).removeprefix("the "))):
                    raise phrase.mistake("This needs a name of its own, and not a variable.")
                phrases[name] = kind.read(checker.game, phrase.text)
            else:
                expressions[name] = expression(checker, checker.someone(phrase), kind)
            if verb.check and len(phrases) + len(expressions) == len(slots):
                verb.check(checker.game, **phrases)
        except OutOfSteps:
            raise
        except Refusal as refusal:
            mistake = refusal if isinstance(refusal, Mistake) else phrase.mistake(str(refusal))
            if (held := checker.variables.get(fold(phrase.text))) and mistake.problem.startswith("There is no "):
                mistake = phrase.mistake(f"{mistake.problem} Here {echo(phrase.text)} holds {values.a(held)}.")
            mistakes.append(mistake)
    if mistakes:
        raise Unreadable(mistakes[0], len(phrases) + len(expressions))
    checker.mentions.changes |= {fold(each.text.strip('"')) for each in slots.values()} - checker.variables.keys()

    def run(frame: Frame) -> None:
        frame.game.hooks.step(verb.cost)
        frame.last_sum, first_line = None, len(frame.game.lines)
        worked_out = {name: each.run(frame) for name, each in expressions.items()}
        for name, each in expressions.items():
            times.check_finite(each.type, worked_out[name])
            if values.is_row(each.type):
                values.present(frame.game, worked_out[name])
        frame.game.rules_used.add(verb.scope.key)
        with frame.game.undoing_on_error():
            verb.run(frame.game, **phrases, **worked_out)
        if not checker.hides_working(frame.game):
            _show_working(frame, first_line, list(worked_out.values()))

    said = {name: each.within(Binding.PHRASE).words for name, each in expressions.items()}
    if verb.doubt and (problem := verb.doubt(**said)):
        checker.doubts.append(next(iter(slots.values())).mistake(problem))
    if verb.words:
        words = verb.words(checker.game, **phrases, **said)
    else:
        said |= {name: _as_written(slots[name]) for name in phrases}
        words = sentence(" ".join(said[part.name] if isinstance(part, Slot) else part[0] for part in form))
    checker.statements.append(Statement(verb, slots, phrases, checker.rows, words))
    return Step(run, [words], is_payment="payee" in slots)


def _named_or_worked_out(checker: Checker, arg: Arg, phrase: Phrase) -> Expression:
    """Check a slot such as `rule 12`, which the `Arg` finds now and even out of play, or else such as `this rule`."""
    if phrase.words[0] == arg.noun and phrase.words[1:]:
        try:
            row = arg.read(checker.game, phrase.part(1).text)
        except Refusal as unknown:
            with suppress(Mistake):
                return expression(checker, phrase, arg.noun)
            raise phrase.part(1).mistake(str(unknown)) from None
        return Expression(arg.noun, lambda _: row, f"{arg.noun} {_as_written(phrase.part(1))}")
    return expression(checker, checker.someone(phrase), arg.noun)


def _as_written(phrase: Phrase) -> str:
    return quoted(phrase.text) if [token.type for token in phrase.tokens] == ["STRING"] else escape(phrase.text)


def _show_working(frame: Frame, first_line: int, amounts: list[Any]) -> None:
    """If an amount was calculated, add the arithmetic to the last thing that the verb said."""
    lines = frame.game.lines
    if (
        frame.last_sum
        and frame.last_sum[3] in amounts
        and lines[first_line:]
        and isinstance(said := lines[-1], Message)
    ):
        a, sign, b, result = frame.last_sum
        lines[-1] = replace(said, text=f"{said.text} ({figure(a)} {sign} {figure(b)} = {figure(result)})")
