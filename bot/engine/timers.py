"""Deadlines are rows, written and consumed in the transaction of their effect."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, IntEnum, auto
from operator import attrgetter
from typing import TYPE_CHECKING

from bot.engine.figures import WeekTime
from bot.engine.refusal import Refusal
from bot.engine.text import span, stamp
from bot.engine.traits import Owner
from models import GameRow, Phase, Player, Timer

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.mechanic import Scope

log = logging.getLogger(__name__)
HOUR = timedelta(hours=1)

#: Given the id of the timer's subject.
Handler = Callable[["Game", int], None]


class Tick(IntEnum):
    """The order of timers that are due at one instant."""

    EXPIRY = auto()
    PAYOUT = auto()
    DEADLINE = auto()
    BALLOT = auto()
    WORLD = auto()


class Waits(Enum):
    """What an outage does to a timer."""

    #: It fires as the world catches up.
    ON_NOBODY = auto()
    #: It gets back the time that it had left.
    ON_A_PERSON = auto()
    #: A fixed time of the week: it gets its time back only if the outage swallowed it.
    BY_APPOINTMENT = auto()


@dataclass(eq=False)
class TimerKind:
    """A subject has at most one timer of each kind. With no handler, it is a countdown that rules consult."""

    scope: "Scope"
    name: str
    label: str
    tick: Tick = Tick.EXPIRY
    waits: Waits = Waits.ON_NOBODY
    #: The setting, a length of time or a time of the week, by which it repeats for as long as its rule stands.
    every: str | None = None
    #: Whose it is, and the name under which `/ask` and `set` reach its hours left.
    value: tuple[Owner, str] | None = None
    #: Its place among the timers of its tick. With one, ties go to the oldest subject.
    rank: IntEnum | None = None
    #: A period of whole hours keeps to this many minutes past the hour.
    minute: int | None = None
    #: Draws its length at random. When it falls due is then a secret.
    draw: Callable[["Game", int], timedelta] | None = None
    #: What it says goes to the log and the daily digest, unless that concerns a player.
    background: bool = False
    #: The digest needs only the last thing that it said.
    churns: bool = False
    handler: Handler | None = None
    #: Words for its subject, when that is no player.
    subject: Callable[["Game", int], str] | None = None

    def fires(self, handler: Handler) -> Handler:
        self.handler = handler
        return handler

    def row(self, game: "Game", subject: GameRow | None = None) -> Timer | None:
        return game.state.find(Timer, self.name, subject.id if subject else 0)

    def due(self, game: "Game", subject: GameRow | None = None) -> datetime | None:
        timer = self.row(game, subject)
        return timer.due if timer else None

    def start(self, game: "Game", subject: GameRow | None, when: datetime | timedelta) -> None:
        """Set it, or set it again. A rule that is out of force has no timers."""
        if not self.scope.in_force(game):
            return
        due = game.clock + when if isinstance(when, timedelta) else when
        if timer := self.row(game, subject):
            timer.due, timer.failure = due, None
        else:
            game.state.add(Timer(kind=self.name, subject_id=subject.id if subject else 0, due=due))

    def cancel(self, game: "Game", subject: GameRow | None = None) -> None:
        if timer := self.row(game, subject):
            game.state.remove(timer)

    def start_drawn(self, game: "Game", subject: GameRow | None = None) -> None:
        assert self.draw is not None
        self.start(game, subject, self.draw(game, subject.id if subject else 0))

    def aligned(self, game: "Game", due: datetime) -> datetime:
        """The last of its minutes that is no later."""
        if self.minute is None or self.every is None or game.settings.duration(self.every) % HOUR:
            return due
        past = timedelta(minutes=self.minute)
        return (due - past).replace(minute=0, second=0, microsecond=0) + past

    def repeat(self, game: "Game") -> None:
        assert self.every is not None
        period = game.settings.value(self.every)
        weekly = isinstance(period, WeekTime)
        self.start(
            game, None, period.after(game.clock, game.zone) if weekly else self.aligned(game, game.clock + period)
        )


def describe(game: "Game", timer: Timer) -> str:
    """Plain text."""
    kind = game.library.timers[timer.kind]
    if kind.subject and timer.subject_id:
        return f"{kind.label}: {kind.subject(game, timer.subject_id)}"
    player = game.state.get(Player, timer.subject_id)
    return f"{kind.label}: {player.name}" if player else kind.label


def when(game: "Game", due: datetime) -> str:
    """A deadline in words that stay true while the game stands still."""
    if game.phase is Phase.RUNNING:
        return f"{stamp(due)} ({stamp(due, 'R')})"
    return f"{span(due - game.clock)} after play {'starts' if game.phase is Phase.SETUP else 'resumes'}"


def upcoming(game: "Game") -> Timer | None:
    """The next to fire: by due time, then tick, then rank, then age."""
    if game.phase is not Phase.RUNNING:
        return None
    return game.state.memo("upcoming", (Timer,), lambda: _earliest(game))


def _earliest(game: "Game") -> Timer | None:
    tied: list[Timer] = []
    for timer in sorted(game.state.all(Timer), key=attrgetter("due")):
        if tied and timer.due != tied[0].due:
            break
        if timer.asleep_since is None and timer.failure is None:
            tied.append(timer)

    def place(timer: Timer) -> tuple[int, ...]:
        kind = game.library.timers[timer.kind]
        return (kind.tick, kind.rank, timer.subject_id, timer.id) if kind.rank else (kind.tick, 0, 0, timer.id)

    return min(tied, key=place, default=None)


def fire_overdue(game: "Game", limit: int) -> None:
    """Fire up to `limit` timers, each as its own journal entry, with `game.now` at its due time."""
    until = game.catching_up_to = game.now
    for _ in range(limit):
        timer = upcoming(game)
        if timer is None or timer.due > until:
            break
        game.now = timer.due
        kind = game.library.timers[timer.kind]
        try:
            with game.entry(f"timer {kind.name}", background=kind.background):
                game.rules_used.add(kind.scope.key)
                if kind.every:
                    kind.repeat(game)
                else:
                    game.state.remove(timer)
                if kind.handler:
                    kind.handler(game, timer.subject_id)
        except Exception as error:
            if not game.state.is_sound or game.is_outage(error):
                raise
            set_aside(game, timer, error)
    game.now = until


def set_aside(game: "Game", timer: Timer, error: Exception) -> None:
    """One broken timer must not stop the game. Only a refusal's text is fit to show: another might hold a secret."""
    log.error("Timer %s failed in game %s", timer.kind, game.record.id, exc_info=error)
    with game.entry("timer failed"):
        timer.failure = str(error) if isinstance(error, Refusal) else f"a fault in the bot ({type(error).__name__})"
        label = game.library.timers[timer.kind].label
        game.alert(f"The timer “{label}” failed and was set aside: {timer.failure}. Retry it from `/todo`.")


def postpone(game: "Game", timer: Timer, delay: timedelta) -> None:
    """After time stood still. A weekly repeat keeps to the calendar, and skips what it missed."""
    kind = game.library.timers[timer.kind]
    if kind.every and isinstance(game.settings.value(kind.every), WeekTime):
        if timer.due <= game.clock and timer.failure is None:
            kind.repeat(game)
    else:
        timer.due += delay
        if (aligned := kind.aligned(game, timer.due)) != timer.due:
            timer.due = aligned + HOUR
