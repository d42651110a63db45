"""Takes real actions and fires real timers inside a simulation, and records what each of them changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from bot.api import Caller, Counted, Game, Message, Refusal, escape, players, public_story, stamp, timers, who
from bot.api.effects import UNKNOWN, displayed, runtime, scripts, standing_effects
from cogs.core.ballots import closing, schedule, timing
from cogs.core.ballots.rules import ballots
from cogs.core.preview.rules import Example, Play
from models import Phase, Player, Proposal, Timer

#: A preview shows about this many examples at most.
MOST_EXAMPLES = 12
#: A preview stops once it has done this much work, in the hooks' steps. An action or a timer adds its own cost.
MOST_WORK, _ACTION_COST, _TIMER_COST = 100_000, 100, 3_000
_BLANK = {None, "0", "no", "none", "nobody", "never", ""}


class _OutOfWork(Exception):
    pass


@dataclass
class Step:
    """A step is one thing that a preview tried, with what came of it."""

    words: str
    at: datetime
    #: What was done. A number is a proposal whose vote was closed, and a timer's step has none.
    moves: tuple[Play | str | int, ...] = ()
    story: str = ""
    #: The values that changed, by name, each before and after. None means that the value did not exist.
    changes: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    refusal: str = ""


def public_values(game: Game) -> dict[str, str]:
    """Return the values of the game and of each player as text, by name. Hidden values are left out."""
    law, seen = standing_effects(game), {}
    owners: list[Player | None] = [None, *players.seated(game)]
    for owner in owners:
        for value in law.values("player" if owner else "game"):
            if value.type != "list of rule" and value.listed and not value.hidden:
                name = f"{who(owner)}'s {escape(value.names[0])}" if owner else escape(value.names[0])
                seen[name] = displayed(game, value, owner)
    return seen


def differences(before: dict[str, str], after: dict[str, str]) -> dict[str, tuple[str | None, str | None]]:
    """Return the values that differ, leaving out those that are unknown and those that are new but blank."""
    pairs = ((name, (before.get(name), after.get(name))) for name in before | after)
    return {name: pair for name, pair in pairs if pair[0] != pair[1] and UNKNOWN not in pair and set(pair) - _BLANK}


def close_now(game: Game, proposal: Proposal, forced: bool | None = None) -> None:
    """Close the proposal's ballot as its timer would, having moved any other proposals off that ballot."""
    ballot = schedule.ballot_of(game, proposal)
    said = len(game.lines)
    for other in schedule.on_ballot(game, ballot.id):
        if other is not proposal:
            timing.keep_open(game, other, "")
    del game.lines[said:]
    closing.close_ballot(game, ballot, forced)


class DryRun:
    """A dry run plays a game forward step by step. Use it only inside `game.simulation()`, which undoes it all."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps: list[Step] = []
        #: Whether some value failed or was too costly to work out.
        self.has_unknowns = False
        self._first_change, self._first_line = len(game.state.changes), len(game.lines)
        self._work_ends_at = game.hooks.steps_in_all + MOST_WORK
        self._values: dict[str, str] = {}

    @property
    def is_spent(self) -> bool:
        """Return whether the preview has reached its limit of examples or of work."""
        return len(self.steps) > MOST_EXAMPLES or self.game.hooks.steps_in_all > self._work_ends_at

    @property
    def can_go_on(self) -> bool:
        """Return whether the game is still running, and the preview is within its limits."""
        return not self.is_spent and self.game.phase is Phase.RUNNING

    @property
    def blocks_run(self) -> set[str]:
        """Return the keys of the `when` blocks whose bodies have run."""
        return {line.event for line in self.game.lines[self._first_line :] if isinstance(line, Counted)}

    def look(self) -> dict[str, str]:
        """Read the values that the next step will be compared with. Call this after any change that is no step."""
        with self.game.entry("preview"):
            self._values = public_values(self.game)
        self.has_unknowns |= UNKNOWN in self._values.values()
        return self._values

    def record(self, step: Step, work: Callable[[], None], *, with_notes: bool = True) -> Step:
        """Call `work`, and return the step filled in. One that is refused or cut short is undone, and not kept.

        Pass `with_notes=False` to leave out of its story what goes only to the log.
        """
        said, before = len(self.game.lines), self._values
        try:
            with self.game.savepoint():
                work()
        except Refusal as refusal:
            step.refusal = str(refusal)
            return step
        except _OutOfWork:
            return step
        lines = [line for line in self.game.lines[said:] if with_notes or isinstance(line, Message)]
        step.story, step.changes = public_story(lines), differences(before, self.look())
        self.steps.append(step)
        return step

    def attempt(self, example: Example) -> Step:
        """Make an example's moves as one step."""
        return self.record(Step(example.words, self.game.now, example.moves), partial(self.make, *example.moves))

    def make(self, *moves: Play | str) -> None:
        """Make each move as an action of its own, with every check that a player's command gets."""
        game = self.game
        for move in moves:
            if self.is_spent:
                raise _OutOfWork
            self._work_ends_at -= _ACTION_COST
            with game.entry("preview"):
                if isinstance(move, str):
                    scripts.apply(game, move)
                else:
                    caller = Caller(move.player.user_id or 0, move.player.name)
                    move.action.perform(game, move.action.actor(game, caller), move.typed)

    def own_timers(self) -> list[Timer]:
        """Return the timers that players' rules have set in this run, the earliest first.

        Older timers are left out, since some are secret and the world's are slow.
        """
        game = self.game
        touched = {change.row for change in game.state.changes[self._first_change :]}
        scopes = {timer: game.library.timers[timer.kind].scope for timer in game.state.all(Timer) if timer in touched}
        own = (
            timer
            for timer, scope in scopes.items()
            if scope is scope.mechanic is not ballots and scope.mechanic.template.core and timer.failure is None
        )
        coming = sorted(own, key=partial(timers.sort_key, game))
        first = runtime.goes_first(game, coming[0]) if coming else None
        return sorted(coming, key=lambda timer: timer is not first)

    def fire(self, timer: Timer, *, shown: bool) -> None:
        """Play the clock to the timer and fire it. It becomes a step if it is `shown`."""
        game = self.game
        self._work_ends_at -= _TIMER_COST
        later, game.now = timer.due > game.now, max(timer.due, game.now)
        if not shown:
            timers.fire(game, timer)
            return
        self.look()
        words = f"{stamp(game.now) if later else 'At once'} · {self.describe(timer)}"
        self.record(Step(words, game.now), partial(timers.fire, game, timer))

    def describe(self, timer: Timer) -> str:
        """Return what a timer is for, in Markdown."""
        return escape(timers.describe(self.game, timer).removeprefix("A standing effect: "))
