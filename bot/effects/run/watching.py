"""Runs a `when` block each time that its condition becomes true, which is tested once each action is over."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, timedelta
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any

from bot.amendments import references
from bot.effects import variables, waiting
from bot.effects.check.compiled import Expression
from bot.effects.check.deferred import Waiting
from bot.effects.check.standing_effects import SOURCES, standing_effects
from bot.effects.run import runtime
from bot.effects.run.isolation import MAX_CHAIN, guarded, separate_event, suspend, worked_out
from bot.effects.run_state import Culprit, run_state
from bot.effects.waiting import TRUE_FOR, clock_test, standing
from bot.engine.events import ActionOver, Renumbered
from bot.engine.game import Game
from bot.engine.hooks import Fact, Order
from bot.engine.timers import HOUR
from models import Pending, Phase, Rule, Usage


@dataclass(frozen=True)
class PartOver(Fact):
    """One part of an action that has many is over, such as one proposal of a ballot, so conditions are tested."""


def end_a_part(game: Game) -> None:
    """Report `PartOver` until that changes nothing more, as is done with `ActionOver` at the end of an action."""
    state, seen = run_state(game), None
    rounds = state.condition_rounds
    while seen != len(game.state.changes):
        seen = len(game.state.changes)
        with separate_event(game):
            game.hooks.report(PartOver())
            game.hooks.settle()
    state.condition_rounds = rounds


@clock_test.fires
def _test_conditions(game: Game, _subject_id: int) -> None:
    game.hooks.defer(ActionOver())


def look_again_on_the_hour(game: Game) -> None:
    """Have `ActionOver` reported at the next full hour, for a condition that depends on the time."""
    _look_again(game, None)


def _look_again(game: Game, wait: Fraction | None) -> None:
    """Have `ActionOver` reported after this many seconds, or at the zone's next full hour if that is sooner."""
    due = game.clock.astimezone(game.zone).replace(minute=0, second=0, microsecond=0).astimezone(UTC) + HOUR
    if wait and wait < HOUR.total_seconds():
        # Only whole minutes are used, so that no rule can wake the game more often than `after 1 minute` can.
        minutes = ceil((game.clock.second + wait) / 60)
        due = min(due, game.clock.replace(second=0, microsecond=0) + timedelta(minutes=minutes))
    if due < (clock_test.due(game) or due + HOUR):
        clock_test.start(game, None, due)


@contextmanager
def following_the_clock(game: Game, *, sealed: bool = False) -> Iterator[None]:
    """If the enclosed tests read the clock, have `ActionOver` reported when their results may next change.

    With `sealed` variables, whether and how the clock was read is a secret too, so that is always on the hour.
    """
    reads, state = game.clock_reads, run_state(game)
    state.next_change = None
    yield
    if sealed or game.clock_reads > reads:
        _look_again(game, None if sealed else state.next_change)


def _blocks_of_rules(game: Game) -> dict[Rule, dict[str, Waiting]]:
    """Return each rule's blocks that wait for a condition, by a key that an amendment of their bodies keeps."""
    found: dict[Rule, dict[str, Waiting]] = {}
    alike = Counter[str]()
    for each in standing_effects(game).triggers:
        if each.block.watch:
            found.setdefault(each.rule, {})[each.key + "'" * alike[each.key]] = each.block
            alike[each.key] += 1
    return found


@standing.on(Renumbered, Order.FIRST)
def follow_first_lines(game: Game, renumbered: Renumbered) -> None:
    """Keep what is recorded under a block's first line, so that a renumbering neither reruns it nor lifts its limit."""
    follow = partial(references.follow, renamed=dict(renumbered.renamed))
    for rule in renumbered.citing:
        if stored := variables.load(game, TRUE_FOR, rule):
            variables.save(game, TRUE_FOR, rule, {follow(key): ids for key, ids in stored.items()})
    prefixes = tuple(f"when:{rule.id}:" for rule in renumbered.citing)
    moving = [row for row in game.state.all(Usage) if row.key.startswith(prefixes) and follow(row.key) != row.key]
    moved = {(follow(row.key), row.owner_id): row.marks for row in moving}
    for row in moving:
        row.marks = []
    for (key, owner_id), marks in moved.items():
        usage = game.state.find(Usage, key, owner_id) or game.state.add(Usage(key=key, owner_id=owner_id, marks=[]))
        usage.marks = marks


@standing.on(PartOver, Order.LAST)
@standing.on(ActionOver, Order.LAST)
def check_conditions(game: Game, _over: ActionOver | PartOver) -> None:
    """Test every condition, and only then run the blocks, so that their order can't change which of them run."""
    if game.phase in {Phase.SETUP, Phase.ENDED}:
        return
    run_state(game).condition_rounds += 1
    if standing_effects(game).triggers or runtime.listening(game, ActionOver):
        with separate_event(game):
            _run_newly_true(game)


def _run_newly_true(game: Game) -> None:
    due: list[tuple[Culprit, Callable[[], None]]] = []
    for row in runtime.listening(game, ActionOver):
        if runtime.expired(game, row):
            waiting.drop(game, row)
        elif not (row.sealed and game.in_trial) and (block := runtime.checked_block(game, row)):
            due += _newly_true(game, row, {f"when:{row.id}": block}, waiting.variables_of(game, row))
    for rule, blocks in game.state.memo("conditions", SOURCES, partial(_blocks_of_rules, game)).items():
        due += _newly_true(game, rule, blocks, {})
    for owner, work in due:
        if _is_running(game, owner):
            guarded(game, owner, work)


def _is_running(game: Game, owner: Culprit) -> bool:
    if game.phase is Phase.ENDED:
        return False
    return standing_effects(game).runs(owner) if isinstance(owner, Rule) else bool(game.state.get(Pending, owner.id))


def _newly_true(
    game: Game, owner: Culprit, blocks: dict[str, Waiting], given: dict[str, Any]
) -> Iterator[tuple[Culprit, Callable[[], None]]]:
    """Record which conditions hold, and yield a run of a block for each subject of whom its condition is newly true."""
    row = owner if isinstance(owner, Pending) else None
    sealed = bool(row and row.sealed)
    for key, block in blocks.items():
        assert block.watch is not None
        if not _is_running(game, owner):
            return
        with following_the_clock(game, sealed=sealed):
            subjects = worked_out(game, owner, Expression("", block.watch.subjects, ""), given)
        stored = variables.load(game, TRUE_FOR, owner, hidden=sealed) or {}
        before, now = stored.get(key, []), {each.id if each else 0: each for each in subjects or ()}
        if subjects is None or set(before) == set(now):
            continue
        if run_state(game).condition_rounds > MAX_CHAIN:
            suspend(game, owner, f"It keeps setting itself off: the limit is a chain of {MAX_CHAIN}.")
            return
        kept = {each: ids for each, ids in stored.items() if each in blocks}
        variables.save(game, TRUE_FOR, owner, kept | {key: list(now)}, hidden=sealed)
        for subject_id, subject in now.items():
            if subject_id not in before:
                bound = given | {block.watch.noun: subject}
                yield owner, partial(runtime.run_when_block, game, block, key, bound, row)
