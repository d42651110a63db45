"""Times interactions from their arrival to their final reply, with simcord's own polling turned off."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from typing import Any, Self

import simcord
from discord import Interaction
from simcord import _runtime, _settlement

UserAction = Callable[[], Awaitable[object]]

#: Simcord waits in real time for any timer that is due within this many seconds.
HORIZON = 2


class Burst:
    """A burst holds interactions that have been made, and keeps them from the bot until it is released."""

    def __init__(self, stopwatch: "Stopwatch", held: dict[int, Callable[[], None]]) -> None:
        self._stopwatch, self._held = stopwatch, held
        self._loop = asyncio.get_running_loop()
        self._began, self._unanswered = 0.0, len(held)
        #: This resolves to the time that the bot took to answer all of the interactions.
        self.seconds: asyncio.Future[float] = self._loop.create_future()

    def release(self) -> None:
        """Deliver the interactions to the bot. Any thread may call this."""
        self._loop.call_soon_threadsafe(self._arrive)

    def _arrive(self) -> None:
        self._began = time.perf_counter()
        self._stopwatch.on_reply |= dict.fromkeys(self._held, self._count_a_reply)
        for arrive in self._held.values():
            arrive()

    def _count_a_reply(self) -> None:
        self._unanswered -= 1
        if not self._unanswered:
            self.seconds.set_result(time.perf_counter() - self._began)


class Stopwatch:
    def __init__(self, env: simcord.Env) -> None:
        self._env, self._settle = env, env._settle_internal
        self._polling = True
        self._held: dict[int, Callable[[], None]] | None = None
        #: This has what to call when an interaction is answered, by its id.
        self.on_reply: dict[int, Callable[[], None]] = {}
        env._settle_internal = self._settle_until_idle  # type: ignore[method-assign]
        # The simulator searches a list of these for each callback, and comparing them would be a sixth of a burst.
        _runtime._CallbackRecord.__eq__ = object.__eq__  # type: ignore[method-assign]

    async def _settle_until_idle(self, **_options: Any) -> None:
        """Wait for as long as the bot is busy, and no longer."""
        while self._polling:
            with suppress(TimeoutError):
                await self._settle(timeout=HORIZON, idle=0.005)
                return
        _settlement._run_due_virtual_callbacks(self._env._settlement_state(), math.inf)

    @contextmanager
    def unsettled(self) -> Iterator[None]:
        """Make calls to simcord return at once, without waiting for the bot."""
        before, self._polling = self._polling, False
        try:
            yield
        finally:
            self._polling = before

    @contextmanager
    def running(self) -> Iterator[Self]:
        """Intercept the bot's incoming interactions and its replies, so that they can be held and timed."""
        parsers = self._env.bot._connection.parsers
        parse, send = parsers["INTERACTION_CREATE"], Interaction.edit_original_response

        def arrive(data: Any) -> None:
            if self._held is None:
                parse(data)
            else:
                self._held[int(data["id"])] = partial(copy_context().run, parse, data)

        async def reply(*args: Any, **kwargs: Any) -> Any:
            sent = await send(*args, **kwargs)
            if count := self.on_reply.pop(args[0].id, None):
                count()
            return sent

        parsers["INTERACTION_CREATE"], Interaction.edit_original_response = arrive, reply  # type: ignore[method-assign]
        try:
            yield self
        finally:
            parsers["INTERACTION_CREATE"], Interaction.edit_original_response = parse, send  # type: ignore[method-assign]

    async def hold(self, user_actions: Iterable[UserAction]) -> Burst:
        """Perform the actions, and return their interactions as a burst that the bot has yet to see."""
        held = self._held = {}
        with self.unsettled():
            for user_action in user_actions:
                await user_action()
        self._held = None
        # Settling would have dropped the cancelled timers of earlier bursts from the list that it searches.
        _settlement._active_callbacks(self._env._settlement_state())
        return Burst(self, held)

    async def time(self, *user_actions: UserAction) -> float:
        """Return the seconds that the bot takes to answer these actions, when they all arrive at once."""
        burst = await self.hold(user_actions)
        with self.unsettled():
            burst.release()
            seconds = await burst.seconds
        await self._env.settle()
        return seconds
