"""Checking and running whole scripts, and answering questions."""

from dataclasses import dataclass, field
from typing import Any

from bot.effects import statements, syntax
from bot.effects.expressions import Checker
from bot.effects.syntax import Mistake, Phrase
from bot.engine.game import Game
from bot.engine.refusal import Refusal
from bot.engine.traits import Type

DICE = "effects"


@dataclass
class Checked:
    """A script with no mistakes."""

    names: dict[str, int] = field(default_factory=dict)
    #: What would stop it if it ran now, though the game may have moved on by the time that it does.
    obstacles: list[str] = field(default_factory=list)


def apply(game: Game, text: str, names: dict[str, int] | None = None) -> None:
    """All of it or none of it. Each statement is checked in the game as the ones before it left it."""
    checker = Checker(game, dict(names or {}), dice=DICE)
    with game.savepoint():
        for statement in syntax.statements(text):
            _run(game, statement, statements.check(checker, statement))


def rehearse(game: Game, text: str) -> Checked:
    """Like `apply`, but notes obstacles and goes on. Call it inside `game.trial()`."""
    checked = Checked()
    checker = Checker(game, checked.names, dice=DICE)
    for statement in syntax.statements(text):
        step = statements.check(checker, statement)
        try:
            with game.savepoint():
                _run(game, statement, step)
        except Refusal as refusal:
            game.hooks.step()
            checked.obstacles.append(str(refusal))
    return checked


def evaluate(game: Game, text: str, *, dice: str | None = None, wanted: Type | None = None) -> tuple[Type, Any]:
    found = syntax.statements(text.rstrip("? "))
    if len(found) != 1:
        raise Refusal("Write one expression, such as `Ann's points` or `2 * 3`.")
    expression = Checker(game, {}, dice=dice).expression(found[0], wanted)
    return expression.type, expression.run(game)


def _run(game: Game, statement: Phrase, step: statements.Step) -> None:
    thrown, said = len(game.dice.thrown), len(game.lines)
    try:
        step(game)
    except Mistake:
        raise
    except Refusal as refusal:
        raise Refusal(str(statement.mistake(str(refusal)))) from None
    if dice := game.dice.thrown[thrown:]:
        game.say("🎲 " + ", ".join(f"d{sides}: {face}" for _, _, sides, face in dice))
        game.lines.insert(said, game.lines.pop())
