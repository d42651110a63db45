"""Keeps deadlines as rows, which are set and consumed in the same transaction as their effects."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, IntEnum, auto
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

from bot.engine.events import OutageSummary
from bot.engine.traits import Owner
from bot.text.markdown import span, stamp
from bot.text.parsing import WeekTime
from bot.text.refusal import Refusal
from models import GameRow, Phase, Player, Timer

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope

log = logging.getLogger(__name__)
HOUR = timedelta(hours=1)

#: A timer's handler is given the game and the id of the timer's subject, or 0 if it has none.
Handler = Callable[["Game", int], None]
#: A timer's sort key in the order of firing. Its last item is the timer's id.
SortKey = tuple[datetime, int, int, int, int]


class Tick(IntEnum):
    """Timers that are due at the same instant fire in the order of their ticks."""

    EXPIRY = auto()
    PAYOUT = auto()
    DEADLINE = auto()
    BALLOT = auto()
    WORLD = auto()


class Waits(Enum):
    """This says whom a timer waits for, which decides what an outage of the bot does to it."""

    #: It keeps its due time, and fires late.
    ON_NOBODY = auto()
    #: It is extended by the length of the outage.
    ON_A_PERSON = auto()
    #: It is set for a fixed time of the week, and is extended only if it fell in the outage or soon after.
    BY_APPOINTMENT = auto()


@dataclass(eq=False)
class TimerKind:
    """This is one kind of timer. Declare it with `Scope.timer`.

    A subject is any row, or None for the game, and has at most one timer of each kind. A kind with no handler is a
    countdown, which rules consult with `due`.
    """

    scope: "Scope"
    name: str
    label: str
    tick: Tick = Tick.EXPIRY
    waits: Waits = Waits.ON_NOBODY
    #: The key of a setting, a length of time or a time of the week, by which it repeats while its rule is in force.
    every: str | None = None
    #: The type of its subject, and the name under which `/ask` and `set` reach the hours that it has left.
    value: tuple[Owner, str] | None = None
    #: Its place among the timers of its tick. If it has a rank, ties go to the oldest subject.
    rank: IntEnum | None = None
    #: If it repeats by whole hours, it fires this many minutes past the hour.
    minute: int | None = None
    #: Given the game and the subject's id, this returns a random length for `start_drawn`. The due time is then secret.
    draw: Callable[["Game", int], timedelta] | None = None
    #: Whether what it says goes only to the log and the daily digest, unless that concerns a player.
    background: bool = False
    #: This has no effect, and is accepted for mechanics written for an earlier release. Call `Game.routine` instead.
    churns: bool = False
    handler: Handler | None = None
    #: Given the game and the subject's id, this names a subject that is not a player.
    subject: Callable[["Game", int], str] | None = None
    #: Whether a player's timer stands still when they leave, and goes on if they rejoin. Otherwise it is removed.
    lasting: bool = False

    def fires(self, handler: Handler) -> Handler:
        """Register the decorated `handler(game, subject_id)` to run when a timer is due. The id is 0 for the game."""
        self.handler = handler
        return handler

    def row(self, game: "Game", subject: GameRow | None = None) -> Timer | None:
        """Return the subject's timer, or None if it is not set."""
        return game.state.find(Timer, self.name, subject.id if subject else 0)

    def due(self, game: "Game", subject: GameRow | None = None) -> datetime | None:
        """Return when the subject's timer is due, or None if it is not set."""
        timer = self.row(game, subject)
        return timer.due if timer else None

    def start(self, game: "Game", subject: GameRow | None, when: datetime | timedelta) -> None:
        """Set or reset the subject's timer, for a time or for a length of time from `game.clock`.

        This does nothing while the timer's rule is out of force.
        """
        if not self.scope.in_force(game):
            return
        due = game.clock + when if isinstance(when, timedelta) else when
        if self.waits is Waits.ON_A_PERSON and game.record.forgiven_until:
            # Nobody can answer until the bot is back, so their time starts then.
            due += max(game.record.forgiven_until - game.now, timedelta())
        if timer := self.row(game, subject):
            timer.due, timer.failure = due, None
        else:
            game.state.add(Timer(kind=self.name, subject_id=subject.id if subject else 0, due=due))

    def cancel(self, game: "Game", subject: GameRow | None = None) -> None:
        """Remove the subject's timer, if it is set, without firing it."""
        if timer := self.row(game, subject):
            game.state.remove(timer)

    def start_drawn(self, game: "Game", subject: GameRow | None = None) -> None:
        """Set the subject's timer for the random length of time that `draw` returns."""
        assert self.draw is not None
        self.start(game, subject, self.draw(game, subject.id if subject else 0))

    def aligned(self, game: "Game", due: datetime) -> datetime:
        """Return the latest time up to `due` that is `minute` past the hour, or `due` if `minute` does not apply."""
        if self.minute is None or self.every is None or game.settings.duration(self.every) % HOUR:
            return due
        past = timedelta(minutes=self.minute)
        return (due - past).replace(minute=0, second=0, microsecond=0) + past

    def repeat(self, game: "Game") -> None:
        """Set the game's timer for its next time, by the setting that `every` names. Each firing does this."""
        assert self.every is not None
        period = game.settings.value(self.every)
        weekly = isinstance(period, WeekTime)
        self.start(
            game, None, period.after(game.clock, game.zone) if weekly else self.aligned(game, game.clock + period)
        )


def describe(game: "Game", timer: Timer) -> str:
    """Return a timer's label and the name of its subject, as plain text."""
    kind = game.library.timers[timer.kind]
    if kind.subject and timer.subject_id:
        return ": ".join(filter(None, (kind.label, kind.subject(game, timer.subject_id))))
    player = game.state.get(Player, timer.subject_id)
    return f"{kind.label}: {player.name}" if player else kind.label


def when(game: "Game", due: datetime) -> str:
    """Return a deadline in Markdown: as a timestamp, or as the time left while the game's clock stands still."""
    if game.phase is Phase.RUNNING:
        return f"{stamp(due)} ({stamp(due, 'R')})"
    return f"{span(due - game.clock)} after play {'starts' if game.phase is Phase.SETUP else 'resumes'}"


def upcoming(game: "Game") -> Timer | None:
    """Return the timer that will fire next, or None if there is none or the game is not running."""
    if game.phase is not Phase.RUNNING:
        return None
    return game.state.memo("upcoming", (Timer,), lambda: _earliest(game))


def awake(game: "Game") -> list[Timer]:
    """Return the timers that are not asleep, including any that have failed."""
    return [timer for timer in game.state.all(Timer) if timer.asleep_since is None]


def _can_fire(timer: Timer) -> bool:
    return timer.asleep_since is None and timer.failure is None


def sort_key(game: "Game", timer: Timer) -> SortKey:
    """Return the timer's place in the order of firing: by due time, then tick, then rank, then age."""
    kind = game.library.timers[timer.kind]
    return timer.due, kind.tick, kind.rank or 0, timer.subject_id if kind.rank else 0, timer.id


def _earliest(game: "Game") -> Timer | None:
    awake = list(filter(_can_fire, game.state.all(Timer)))
    due = min(map(attrgetter("due"), awake), default=None)
    return min((timer for timer in awake if timer.due == due), key=partial(sort_key, game), default=None)


def _overdue(game: "Game", until: datetime) -> Iterator[Timer]:
    """Yield the timers that are due by `until`, in order, including those that are set as earlier ones fire.

    It keeps a heap, because searching all the timers for each would cost as much as firing it.
    """
    state, queue = game.state, list[SortKey]()
    touched = state.all(Timer)
    while game.phase is Phase.RUNNING:
        for each in touched:
            if each.due <= until:
                heappush(queue, sort_key(game, each))
        if not queue:
            return
        place, mark = heappop(queue), len(state.changes)
        timer = state.get(Timer, place[-1])
        if timer and timer.due == place[0] and _can_fire(timer):
            yield timer
            # A timer that is set again for the same moment records no change, but is still due.
            touched = [timer, *(change.row for change in state.changes[mark:] if type(change.row) is Timer)]
        else:
            touched = []


def fire_overdue(game: "Game", limit: int) -> None:
    """Fire up to `limit` timers, each as its own journal entry, with `game.now` at its due time."""
    until = game.catching_up_to = game.now
    missed = False
    for timer in islice(_overdue(game, until), limit):
        game.now = timer.due
        if missed and not game.is_making_up:
            sum_up_if_caught_up(game)
        missed = game.is_making_up
        fire(game, timer)
    if missed:
        sum_up_if_caught_up(game)
    game.now = until


def fire(game: "Game", timer: Timer) -> None:
    """Fire one timer at `game.now`, as its own journal entry. If it fails, it is set aside."""
    kind = game.library.timers[timer.kind]
    try:
        with game.entry(f"timer {kind.name}", background=kind.background, missed=game.is_making_up):
            game.rules_used.add(kind.scope.key)
            if kind.every:
                kind.repeat(game)
            else:
                game.state.remove(timer)
            if kind.handler:
                kind.handler(game, timer.subject_id)
    except Exception as error:
        if game.must_give_up(error):
            raise
        set_aside(game, timer, error)


def sum_up_if_caught_up(game: "Game") -> None:
    """Post the summary of an outage, if none of the timers that fell due in it is left to fire.

    Call this in each transaction that catches up, so that the summary is committed with the last of them.
    """
    back_at, following = game.record.forgiven_until, upcoming(game)
    assert back_at is not None
    if following is None or following.due >= back_at:
        game.now = max(game.now, back_at)
        try:
            with game.entry("summary"):
                summary = game.hooks.ask(OutageSummary())
                game.note("The world has caught up.")
            # The summary is added outside the entry, since the log already has all that it says.
            game.lines += summary
        except Exception as error:
            if game.must_give_up(error):
                raise
            log.exception("Could not sum up an outage in game %s", game.record.id)


def set_aside(game: "Game", timer: Timer, error: Exception) -> None:
    """Mark a timer as failed and alert the admins, so that one broken timer does not stop the game.

    Only a refusal's text is shown, because another error's might hold a secret.
    """
    log.error("Timer %s failed in game %s", timer.kind, game.record.id, exc_info=error)
    with game.entry("timer failed"):
        timer.failure = str(error) if isinstance(error, Refusal) else f"a fault in the bot ({type(error).__name__})"
        label = game.library.timers[timer.kind].label
        game.alert(f"The timer “{label}” failed and was set aside: {timer.failure}. Retry it from `/todo`.")


def postpone(game: "Game", timer: Timer, delay: timedelta) -> None:
    """Delay a timer by the time that its clock stood still. A weekly repeat keeps its day, and skips what it missed."""
    kind = game.library.timers[timer.kind]
    if kind.every and isinstance(weekly := game.settings.value(kind.every), WeekTime):
        if delay < timedelta():
            # The host's clock went back. The nearest such day is taken, so that a week is not paid twice.
            timer.due = weekly.after(max(timer.due + delay - timedelta(weeks=0.5), game.clock), game.zone)
        elif timer.due <= game.clock and timer.failure is None:
            kind.repeat(game)
    else:
        timer.due += delay
        if (aligned := kind.aligned(game, timer.due)) != timer.due:
            timer.due = aligned + HOUR
