"""Timing interactions from their arrival to their final reply, which leaves out the simulator's own work."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any

import discord
import simcord

Deed = Callable[[], Awaitable[object]]


class Stopwatch:
    def __init__(self, env: simcord.Env) -> None:
        self._parsers = env.bot._connection.parsers
        #: When each interaction reached the bot, and when each reply was accepted.
        self._arrivals: list[float] = []
        self._replies: list[float] = []
        self._held: list[Callable[[], None]] | None = None

    @contextmanager
    def running(self) -> Iterator["Stopwatch"]:
        parse, send = self._parsers["INTERACTION_CREATE"], discord.Webhook.send

        def let_in(data: Any) -> None:
            self._arrivals.append(time.perf_counter())
            parse(data)

        def arrive(data: Any) -> None:
            if self._held is None:
                let_in(data)
            else:
                self._held.append(partial(copy_context().run, let_in, data))

        async def reply(*args: Any, **kwargs: Any) -> Any:
            sent = await send(*args, **kwargs)
            self._replies.append(time.perf_counter())
            return sent

        self._parsers["INTERACTION_CREATE"], discord.Webhook.send = arrive, reply  # type: ignore[method-assign]
        try:
            yield self
        finally:
            self._parsers["INTERACTION_CREATE"], discord.Webhook.send = parse, send  # type: ignore[method-assign]

    async def time(self, deed: Deed) -> float:
        await deed()
        return self._replies[-1] - self._arrivals[-1]

    async def hold(self, deeds: Iterable[Deed]) -> "Burst":
        """Make the interactions, but keep them from the bot until the burst is let go."""
        held = self._held = []
        for deed in deeds:
            await deed()
        self._held = None
        return Burst(held, self._replies)


class Burst:
    def __init__(self, held: list[Callable[[], None]], replies: list[float]) -> None:
        self._held, self._replies = held, replies
        self._loop = asyncio.get_running_loop()
        self._began: tuple[float, int] | None = None

    def let_go(self) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._arrive)

    def _arrive(self) -> None:
        self._began = time.perf_counter(), len(self._replies)
        for arrive in self._held:
            arrive()

    @property
    def is_answered(self) -> bool:
        return self._began is not None and len(self._replies) >= self._began[1] + len(self._held)

    @property
    def seconds(self) -> float:
        assert self._began is not None
        return self._replies[self._began[1] + len(self._held) - 1] - self._began[0]
