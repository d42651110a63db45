"""Writes the progress of delivery to the database, waiting for as long as the database is away or full."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from bot.chat.delivery.backoff import FIRST_RETRY, start_sleep
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.requests import cause_of
from bot.engine.game import Game

log = logging.getLogger(__name__)


class Recorder:
    """This class makes one game's delivery wait for each write. To go on would mean sending a post twice."""

    def __init__(self, context: DeliveryContext, game_id: int) -> None:
        self._context, self._game_id = context, game_id
        #: With the game's server named here, its posts don't wait for another server's slow action.
        self.server: int | None = None
        self._stopping = False
        self._sleeps: set[asyncio.Task[None]] = set()

    async def write(self, work: Callable[..., None], *args: Any) -> None:
        """Call `work` on the writer, with the store and `args`, until it succeeds or the bot stops."""
        while True:
            try:
                return await self._context.threads.write(work, self._context.service.store, *args, server=self.server)
            except Exception as error:
                if self._stopping or not Game.is_outage(error):
                    raise
                log.warning("Could not record a delivery of game %s yet: %s", self._game_id, cause_of(error))
            self._sleeps.add(sleep := start_sleep(FIRST_RETRY))
            sleep.add_done_callback(self._sleeps.discard)
            await asyncio.wait([sleep])

    def retry_now(self) -> None:
        for sleep in self._sleeps:
            sleep.cancel()

    def stop(self) -> None:
        """Give each waiting write one last try."""
        self._stopping = True
        self.retry_now()
