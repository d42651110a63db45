"""Runs database work on threads, so that the event loop never waits for it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from bot.chat.writer import Lane, Writer
from bot.engine.game import Game

T = TypeVar("T")


class DatabaseThreads:
    """This class owns the writer and some readers. It calls `on_outage` when the database is away or full."""

    def __init__(self, on_outage: Callable[[], None]) -> None:
        self._on_outage = on_outage
        self._writer = Writer()
        self._readers = ThreadPoolExecutor(2, "reader")
        # Forms and autocomplete have three seconds, so they must not wait behind an export.
        self._history_readers = ThreadPoolExecutor(2, "history")

    async def write(self, work: Callable[..., T], *args: Any, server: int | None = None) -> T:
        """Run work that writes. Name the `server` if people are waiting, so that it can pass others' slow work."""
        return await self._run(Lane(self._writer, server), work, *args)

    async def read(self, work: Callable[..., T], *args: Any) -> T:
        return await self._run(self._readers, work, *args)

    async def read_history(self, work: Callable[..., T], *args: Any) -> T:
        return await self._run(self._history_readers, work, *args)

    def shutdown(self) -> None:
        self._writer.shutdown()
        self._readers.shutdown()
        self._history_readers.shutdown()

    async def _run(self, threads: Executor, work: Callable[..., T], *args: Any) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(threads, work, *args)
        except Exception as error:
            if Game.is_outage(error):
                self._on_outage()
            raise
