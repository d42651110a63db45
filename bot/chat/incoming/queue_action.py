"""Queues actions for the writer, where those that wait together can share a commit."""

from dataclasses import replace

from bot.chat.database_threads import DatabaseThreads
from bot.service import read_only
from bot.service.batch_actions import Outcome, QueuedRequest, Request
from bot.service.game_service import GameService
from bot.service.run_action import Answer


class ActionQueue:
    """Only the event loop changes the queues, and only the writer fills in the outcomes."""

    def __init__(self, service: GameService, threads: DatabaseThreads) -> None:
        self._service, self._threads = service, threads
        #: There is a queue for each server, not for each game, because finding the game may take a query.
        self._queues: dict[int, list[QueuedRequest]] = {}

    async def perform(self, request: Request) -> Outcome:
        """Wait until the request has been run and committed, and return its outcome."""
        action = self._service.library.actions.get(request.name)
        if action and action.reads_history:
            request = replace(request, read=await self._read(request))
        guild_id, queued = request.place.guild_id, QueuedRequest(request)
        queue = self._queues.setdefault(guild_id, [])
        queue.append(queued)
        try:
            return await self._threads.write(self._service.actions.perform_queued, queued, queue, server=guild_id)
        finally:
            queue.remove(queued)
            if not queue:
                del self._queues[guild_id]

    async def _read(self, request: Request) -> Answer | None:
        while True:
            try:
                return await self._threads.read_history(read_only.view, self._service.store, request)
            except read_only.TimersDue as due:
                catch_up = self._service.timers.catch_up
                await self._threads.write(catch_up, due.game_id, request.now, server=request.place.guild_id)
