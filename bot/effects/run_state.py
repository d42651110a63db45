"""Holds the working state of the effects language during one action. None of it is stored."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from bot.engine.actions import Act, Acted
from bot.engine.game import Game
from bot.engine.hooks import Attempt, Fact
from models import GameRow, Pending, Player, Rule

#: A culprit is the rule or waiting block that is blamed if the effects being run fail.
Culprit = Rule | Pending
#: Every script and rule has this key in its names, unless its effects are still those that the first release stored.
AFTER_FIRST_RELEASE = " after the first release"


@dataclass(frozen=True)
class Run:
    """A run is one script, block or action that is being carried out."""

    #: This is `game.reveal_mark()` as the run began.
    mark: tuple[int, int] = (0, 0)
    #: A player chose to make it happen, by taking an action or answering a question.
    chosen: bool = False
    #: This player took the action. Reading their own secrets tells them nothing.
    player: Player | None = None


@dataclass
class RunState:
    """The standing effects of one action share this state."""

    #: These rules and waiting blocks are running, outermost first.
    running: list[Culprit] = field(default_factory=list)
    #: This rule ordered the built-in action that is being taken, once its own block was over.
    ordered_by: Rule | None = None
    #: Standing effects have taken this many steps for the current event. Most actions are one event.
    steps_spent: int = 0
    #: Standing effects have taken this many steps in the whole action.
    steps_in_all: int = 0
    #: Runs that other runs set off have taken this many of the current event's spare steps.
    spare_steps_used: int = 0
    #: The steps of each running block are counted against these, outermost first.
    payers: list[Culprit] = field(default_factory=list)
    #: This many steps have been counted against each since the outermost run began.
    steps_by_payer: Counter[Culprit] = field(default_factory=Counter)
    #: These rules were suspended since the outermost run began, so undoing it would bring them back.
    newly_suspended: set[Rule] = field(default_factory=set)
    #: This many derived values are being evaluated, one inside another.
    derived_depth: int = 0
    #: The running blocks were set off by an event whose inputs may be secret.
    event_has_secrets: bool = False
    #: The running blocks were set off by an event that was triggered after a die or a secret.
    event_follows_chance: bool = False
    #: This is the innermost run.
    run: Run = Run()
    #: A player typed a negative number as an input or an answer.
    typed_negative: bool = False
    #: These `instead` blocks are running. Each is its rule's id and its offset in the rule's effects.
    instead_blocks: set[tuple[int, int]] = field(default_factory=set)
    #: The innermost of those blocks runs in place of this attempt.
    being_replaced: Attempt | None = None
    #: These rows are being destroyed, and the blocks that hear of it can still read them.
    departing: list[GameRow] = field(default_factory=list)
    #: Conditions have been tested this many times since the action's own work ended.
    condition_rounds: int = 0
    #: This is the line that showed each throw, by the throw's index in `game.dice.thrown`.
    dice_lines: dict[int, object] = field(default_factory=dict)
    #: This is the shortest wait, in seconds, after which a comparison with `now` would give another result.
    next_change: Fraction | None = None
    #: This says what the faces of a weighted draw stand for, by its throw as `game.dice.thrown` has it.
    dice_legends: dict[tuple[str, int, int, int], str] = field(default_factory=dict)


def run_state(game: Game) -> RunState:
    return game.scratch(RunState)


def in_standing_rule(game: Game) -> bool:
    """Return whether a rule's standing effects, or a block that was left waiting, led to the current call.

    It is true inside an action that players defined, and false for one-off effects that a vote or an admin applies.
    """
    return bool(run_state(game).running)


def acting_rule(game: Game, event: object = None) -> Rule | None:
    """Return the rule whose standing effects are causing this attempt or fact, or None if none is."""
    state = run_state(game)
    chain, act = state.running, event.act if isinstance(event, Acted) else event
    # An action that players defined is attempted and reported under its own rule, which is not what caused it.
    is_own = isinstance(act, Act) and act.action is None and chain[-1:] == [act.rule]
    if is_own and (isinstance(event, Acted) or (isinstance(act, Act) and state.run.player is act.player)):
        chain = chain[:-1]
    if not chain:
        return state.ordered_by
    return chain[-1] if isinstance(chain[-1], Rule) else game.state.get(Rule, chain[-1].rule_id or 0)


@contextmanager
def ordered_by(game: Game, rule: Rule | None) -> Iterator[None]:
    """Make this the `acting_rule` of the enclosed work, which its effects left for later."""
    state = run_state(game)
    outer, state.ordered_by = state.ordered_by, rule
    try:
        yield
    finally:
        state.ordered_by = outer


@contextmanager
def new_run(game: Game, *, chosen: bool = False, player: Player | None = None) -> Iterator[None]:
    """Make the enclosed effects a `Run` of their own, to which dice that were thrown earlier don't matter."""
    state = run_state(game)
    outer, state.run = state.run, Run(game.reveal_mark(), chosen, player)
    try:
        yield
    finally:
        state.run = outer


def past_refusing(game: Game) -> bool:
    """Return whether the running effects have thrown a die or read a secret. If so, a verb should do what it can."""
    run = run_state(game).run
    return game.has_revealed(run.mark, run.player)


def must_go_on(game: Game) -> bool:
    """Return whether a player chose the running effects and they are `past_refusing`, so nothing undoes them."""
    return run_state(game).run.chosen and past_refusing(game)


def note_typed(game: Game, *typed: object) -> None:
    """Record the values that a player typed for some effects, for `may_be_negative`."""
    run_state(game).typed_negative |= any(isinstance(each, Fraction) and each < 0 for each in typed)


def may_be_negative(game: Game) -> bool:
    """Return whether a negative amount is down to chance, a secret or a standing rule, and not to a player's typing."""
    state = run_state(game)
    return (
        past_refusing(game) or state.event_follows_chance or _is_new_and_standing(game)
    ) and not state.typed_negative


def _is_new_and_standing(game: Game) -> bool:
    """Return whether a block is running by itself, and was written after the first release."""
    return bool(in_standing_rule(game) and game.citation and game.citation.standing) and not from_first_release(game)


def from_first_release(game: Game, owner: Culprit | None = None) -> bool:
    """Return whether the first release stored the effects of `owner`, or by default those that are running."""
    written = owner or next(reversed(run_state(game).running), None) or getattr(game.citation, "subject", None)
    if written is None or not written.id:
        return False
    return AFTER_FIRST_RELEASE not in (game.law.version(written) if isinstance(written, Rule) else written).names


def report_destruction(game: Game, row: GameRow, fact: Fact) -> None:
    """Run the handlers of a fact about a row's destruction at once, unless they are the ones destroying it."""
    departing = run_state(game).departing
    if row not in departing:
        departing.append(row)
        try:
            with game.savepoint():
                game.hooks.report(fact)
        finally:
            departing.pop()


@contextmanager
def answering(game: Game, secret: bool, follows_chance: bool) -> Iterator[None]:
    """Tell the blocks that run meanwhile whether their event's inputs may hold secrets, or be down to chance."""
    state = run_state(game)
    outer = state.event_has_secrets, state.event_follows_chance
    state.event_has_secrets, state.event_follows_chance = secret, follows_chance
    try:
        yield
    finally:
        state.event_has_secrets, state.event_follows_chance = outer
