"""Decides when each of a game's queues and cards may next be tried."""

import asyncio
import time
from collections.abc import Hashable
from dataclasses import dataclass

from discord.ext import tasks

from bot.chat.delivery.requests import Failure

#: A wait starts at the first of these, in seconds, and doubles up to the second or to its limit below.
FIRST_RETRY, LONGEST_WAIT = 30, 3_600
_LAST_RETRY = {Failure.UNCERTAIN: 300, Failure.THROTTLED: 600}
#: After a run of quick edits, a card is edited only once in this many seconds. The run is shorter for a post over
#: an hour old, because Discord limits the edits of such posts.
EDIT_EVERY, RUN_OF_EDITS, RUN_WHEN_OLD = 30, 30, 8


def start_sleep(seconds: float) -> asyncio.Task[None]:
    """Return a task that sleeps until it is done or cancelled. Unlike a plain sleep, it follows simulated time."""

    @tasks.loop(seconds=seconds, count=1)
    async def once() -> None:
        pass

    return once.start()


@dataclass
class _Wait:
    failure: Failure
    first_at: float
    last_at: float
    until: float
    delay: float


class Backoff:
    """This class keeps the waits of one game. Each key is a queue, or the kind and subject of a card."""

    def __init__(self) -> None:
        self._waits: dict[Hashable, _Wait] = {}
        #: For each card, this has when its run of quick edits will be whole again, and when it may next be edited.
        self._edits: dict[Hashable, tuple[float, float]] = {}

    def note_failure(self, key: Hashable, failure: Failure, at_least: float = 0) -> None:
        now, before = time.monotonic(), self._waits.get(key)
        # A try that `shorten` brought forward does not lengthen the wait.
        delay = FIRST_RETRY if before is None else before.delay * (2 if now >= before.last_at + before.delay - 1 else 1)
        delay = min(delay, _LAST_RETRY.get(failure, LONGEST_WAIT))
        self._waits[key] = _Wait(failure, before.first_at if before else now, now, now + max(delay, at_least), delay)

    def reset(self, key: Hashable) -> None:
        self._waits.pop(key, None)

    def note_edit(self, card: Hashable, *, old: bool) -> None:
        now = time.monotonic()
        self._edits = {key: times for key, times in self._edits.items() if times[0] > now}
        refilled_at = self._edits.get(card, (now, now))[0] + EDIT_EVERY
        is_spent = refilled_at - now >= EDIT_EVERY * (RUN_WHEN_OLD if old else RUN_OF_EDITS)
        self._edits[card] = (refilled_at, now + EDIT_EVERY if is_spent else now)

    def shorten(self, *, server_changed: bool) -> bool:
        """Shorten the waits after a command or a change to the server, unless Discord throttled.

        Return whether any exist.
        """
        for wait in self._waits.values():
            if wait.failure is not Failure.THROTTLED:
                at_once = server_changed or wait.failure is Failure.UNCERTAIN
                wait.until = min(wait.until, wait.last_at + (0 if at_once else FIRST_RETRY))
        return bool(self._waits)

    def waits(self) -> dict[Hashable, float]:
        """Return the seconds left for each queue or card that may not be tried yet."""
        now = time.monotonic()
        times = [(key, wait.until) for key, wait in self._waits.items()]
        times += [(key, free_at) for key, (_, free_at) in self._edits.items()]
        # A timer may fire a hair early.
        return {key: until - now for key, until in times if until > now + 0.01}

    def failing_for(self, key: Hashable) -> float:
        """Return the seconds since the first of an unbroken run of failures, or 0."""
        return time.monotonic() - self._waits[key].first_at if key in self._waits else 0
