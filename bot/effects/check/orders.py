"""Checks the statements that have a player take an action, such as `Ann withdraws proposal 3`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from bot.effects import values
from bot.effects.check import interpolation
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame, Step, sentence
from bot.effects.check.deeds import FIRST, Deed, Ordered, known, named
from bot.effects.check.expressions import expression, value_of_any_type
from bot.effects.parse import patterns
from bot.effects.parse.syntax import Mistake, Phrase, Unreadable
from bot.text.markdown import echo
from models import Proposal


def read_does(checker: Checker, player: Phrase, action: Phrase, details: Phrase | None = None) -> Step:
    """Check `Ann does "Tickle" with "Bob"`. A name that is written out is looked up now."""
    who, name = expression(checker, checker.someone(player), "player"), expression(checker, action, "text")
    inserted: list[Expression] = []
    if details and len(details) == 1 and details.tokens[0].type == "STRING" and "{" in details.text:
        template, inserted = interpolation.apart(details, partial(expression, checker))
        given: Expression | None = Expression("text", lambda _: template, echo(details.text, 1_000))
    else:
        given = expression(checker, details, "text") if details else None
    deed = None
    if action.tokens[0].type == "STRING" and "{" not in action.text:
        with checker.refusing_if_new():
            deed = named(checker, action, "does")
    words = f"{who.words} does {name.words}" + (f" with {given.words}" if given else "")
    return _order(who, name.run, given, {}, words, deed, inserted)


def statement_readings(checker: Checker, statement: Phrase) -> Iterator[Callable[[], Step]]:
    """Yield each way to read a statement as a player taking an action, as in `Ann withdraws proposal 3`."""
    for name, deed in known(checker.game, checker.symbols).items():
        if deed.by_admin or (deed.action and deed.action.private):
            continue
        needed = {each for each, (_, required) in deed.action.parameters.items() if required} if deed.action else set()
        for phrase in deed.phrases:
            for slots in patterns.readings(f"{{actor}} {phrase}", statement):
                if needed <= slots.keys():
                    yield partial(_read_deed, checker, name, deed, statement, slots)


def _read_deed(checker: Checker, name: str, deed: Deed, statement: Phrase, slots: dict[str, Phrase]) -> Step:
    if objection := deed.objection("does"):
        # Every word fits, which says more than a verb that only half reads, as `Ann joins the game` does for a team.
        raise Unreadable(statement.mistake(objection), 2)
    actor = slots.pop("actor")
    try:
        who = expression(checker, checker.someone(actor), "player")
        given = {
            each if deed.action else FIRST: _read_argument(checker, deed, each, phrase)
            for each, phrase in slots.items()
        }
    except Mistake as mistake:
        raise Unreadable(mistake, 0) from None
    details = "".join(f", with {value.words}{f' as the {each}' if each else ''}" for each, value in given.items())
    return _order(who, lambda _: name, None, given, f"{who.words} takes the action {echo(deed.name)}{details}", deed)


def _read_argument(checker: Checker, deed: Deed, name: str, phrase: Phrase) -> Expression:
    """Check an argument as an expression, or else as words that the action's parameter suggests, such as `cake`."""
    if deed.action is None:
        return value_of_any_type(checker, phrase)
    kind, arg = deed.arguments.get(name, "text"), deed.action.parameters[name].arg
    if name == "amount":
        return expression(checker, phrase, "number")
    if (kind != "text" and not values.is_called(checker.game, kind)) or arg.options is None:
        return expression(checker, phrase, kind)
    if phrase.tokens[0].type != "STRING" or "{" in phrase.text:
        with suppress(Mistake):
            return value_of_any_type(checker, phrase)
    phrase.reading(partial(arg.read, checker.game))
    return Expression("text", lambda _: phrase.text, echo(phrase.text))


def _order(
    who: Expression,
    name: Callable[[Frame], str],
    details: Expression | None,
    given: dict[str, Expression],
    words: str,
    deed: Deed | None,
    inserted: Sequence[Expression] = (),
) -> Step:
    def as_typed(frame: Frame, argument: Expression) -> str:
        value = values.present(frame.game, argument.run(frame))
        return str(value.number) if isinstance(value, Proposal) else values.as_text(frame.game, argument.type, value)

    def run(frame: Frame) -> None:
        game = frame.game
        game.hooks.step(50)
        player, typed = (
            values.present(game, who.run(frame)),
            {key: as_typed(frame, each) for key, each in given.items()},
        )
        action, texts = name(frame), tuple(values.as_text(game, each.type, each.run(frame)) for each in inserted)
        game.hooks.step(sum(map(len, texts)) // 100)
        order = Ordered(player, action, details.run(frame) if details else "", typed, texts)
        # The savepoint handles the order at once, so that the next statement sees what it did.
        with game.savepoint():
            game.hooks.report(order)

    return Step(run, [sentence(words + (", once the rest is done" if deed and deed.action else ""))])
