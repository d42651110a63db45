"""Deletes the games of servers that the bot left long ago, if the host has said how long to keep them."""

import asyncio
import logging
from datetime import timedelta
from pathlib import Path

import discord
from discord.ext import tasks
from discord.ext.commands import Cog
from discord.utils import utcnow

from bot.archive.publishing import unpublish
from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery.dispatcher import Dispatcher
from bot.service import forgetting
from bot.service.game_service import GameService

log = logging.getLogger(__name__)


class Retention(Cog):
    """This cog compares the games with the servers that the bot is in, which include those that Discord has offline."""

    def __init__(
        self,
        client: discord.Client,
        service: GameService,
        threads: DatabaseThreads,
        dispatcher: Dispatcher,
        kept: timedelta,
        site_folder: Path | None,
    ) -> None:
        self._client, self._service, self._threads, self._dispatcher = client, service, threads, dispatcher
        self._kept, self._site_folder = kept, site_folder

    async def cog_load(self) -> None:
        self._regularly.start()

    async def cog_unload(self) -> None:
        self._regularly.cancel()

    @tasks.loop(hours=6)
    async def _regularly(self) -> None:
        await self._check()

    @Cog.listener("on_ready")
    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_remove")
    async def _check(self, *_guild: discord.Guild) -> None:
        # Until it is ready, the client knows of no server.
        if not self._client.is_ready():
            return
        store, present = self._service.store, {guild.id for guild in self._client.guilds}
        try:
            asked = store, self._service.shard, present, utcnow(), self._kept
            for game_id in (expired := await self._threads.write(forgetting.expired_games, *asked)):
                self._dispatcher.drop(game_id)
                if self._site_folder:
                    await asyncio.to_thread(unpublish, self._site_folder / str(game_id))
            if expired:
                await self._threads.write(forgetting.delete_games, store, expired)
                log.info("Deleted games %s, whose servers the bot left over %s days ago", expired, self._kept.days)
        except Exception:
            log.exception("Could not look for the games of departed servers")
