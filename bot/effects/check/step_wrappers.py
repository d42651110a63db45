"""Decides what happens around a step as it runs: its charge, the showing of its dice, and what follows a refusal."""

from contextlib import nullcontext
from dataclasses import replace

from bot.effects import costs, values
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame, Step
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Mistake
from bot.effects.run_state import from_first_release, in_standing_rule, must_go_on, run_state
from bot.engine.game import Game
from bot.engine.lawmaking import Barred, Immutable
from bot.text.markdown import echo
from bot.text.refusal import Absent, OutOfSteps, Refusal
from models.standing import Pending

#: A statement shows this many of its dice, and counts the rest.
MOST_DICE_SHOWN = 100


class Failure(Refusal):
    """A statement could not be carried out. The message gives its line and column, and `cause` is the reason alone."""

    def __init__(self, node: Node, cause: Refusal) -> None:
        self.cause, self.is_barred = str(cause), isinstance(cause, Barred)
        super().__init__(f"{node.head.mistake(self.cause).place}: {self.cause}")


class BlockStopped(Exception):
    """A `let` or a `create` was skipped, so the rest of its block can't run."""


def wrapped(checker: Checker, node: Node, step: Step) -> Step:
    """Return the step, made to announce its dice and to turn a refusal into a `Failure`.

    If the effects `must_go_on`, a step that fails is skipped instead, and says why.
    """
    # What follows a `let` or a `create` needs its variable, so those can't be skipped.
    skippable = node.head.words[0] not in {"let", "create"}
    # To skip a payment would give an action's player for nothing whatever it pays for.
    skippable_in_an_action = skippable and not step.is_payment

    def failure(game: Game, cause: Refusal) -> Failure:
        # The cause may quote a secret value, except in a trial, where secrets are blank.
        if checker.reads_secrets and checker.hides_working(game) and not game.in_trial:
            cause = Refusal(
                f"{echo(node.head.text, 100)} can't be carried out. The reason is kept back, as it may hold a secret."
            )
        return Failure(node, cause)

    def attempt(frame: Frame) -> None:
        game = frame.game
        try:
            first_change = len(game.state.changes)
            costs.paid(game, step.run, frame)
            if node.body is None and in_standing_rule(game):
                costs.charge_for_lawmaking(game, first_change)
        except Absent as absent:
            if game.citation and game.citation.standing:
                if not skippable:
                    raise
                if isinstance(absent, values.Departed) and _in_waiting_block(game):
                    game.say(f"Skipped: {failure(game, absent).cause}")
            elif isinstance(absent, values.Departed) and run_state(game).run.chosen and skippable_in_an_action:
                game.say(f"Skipped: {failure(game, absent).cause}")
            else:
                raise failure(game, absent) from None
        except (Barred, Immutable) as barred:
            is_skipped = isinstance(barred, Barred) or not from_first_release(game)
            if not (is_skipped and game.citation and game.citation.standing):
                raise failure(game, barred) from None
            game.say(str(barred))
        except (Failure, Mistake, OutOfSteps):
            raise
        except Refusal as refusal:
            raise failure(game, refusal) from None

    def run(frame: Frame) -> None:
        game = frame.game
        thrown, said, skipped = len(game.dice.thrown), len(game.lines), False
        try:
            with game.undoing_on_error() if node.body is None and run_state(game).run.chosen else nullcontext():
                attempt(frame)
        except Refusal as refusal:
            if isinstance(refusal, OutOfSteps) or not must_go_on(game):
                raise
            cause, skipped = refusal.cause if isinstance(refusal, Failure) else refusal, True
            game.say(f"Skipped{'' if skippable else ', with the rest of its block'}: {cause}")
        if node.body is None and game.dice.thrown[thrown:]:
            _show_dice(game, thrown, said, checker.dice)
        if skipped and not skippable:
            raise BlockStopped

    return Step(run, step.words)


def _in_waiting_block(game: Game) -> bool:
    return any(isinstance(each, Pending) for each in run_state(game).running[-1:])


def _show_dice(game: Game, first_throw: int, first_line: int, purpose: str | None) -> None:
    """Put a statement's dice above its lines, except those that a block which it set off has already shown."""
    shown_by, said = run_state(game).dice_lines, set(map(id, game.lines[first_line:]))
    dice = {
        place: f"d{sides}: {game.dice.shown(place)}{run_state(game).dice_legends.get(game.dice.thrown[place], '')}"
        for place, (why, _, sides, _) in enumerate(game.dice.thrown[first_throw:], first_throw)
        # A block that failed has had its lines taken back, but its dice are spent.
        if why == purpose and sides > 1 and id(shown_by.get(place)) not in said
    }
    if dice:
        shown, more = list(dice.values())[:MOST_DICE_SHOWN], len(dice) - MOST_DICE_SHOWN
        game.say(f"🎲 {', '.join(shown)}{f', and {more:,} more' if more > 0 else ''}")
        shown_by.update(dict.fromkeys(dice, game.lines[-1]))
        game.lines.insert(first_line, game.lines.pop())


def showing_dice(checker: Checker, test: Expression) -> Expression:
    """Return a block's test, made to show the public dice that it throws, whether or not it holds."""

    def run(frame: Frame) -> object:
        game = frame.game
        thrown, said = len(game.dice.thrown), len(game.lines)
        try:
            return test.run(frame)
        finally:
            if game.dice.thrown[thrown:]:
                _show_dice(game, thrown, said, checker.dice)

    return replace(test, run=run)
