"""Keeps track of the servers that Discord has offline, or that the bot is not in."""

import logging
import time
from collections.abc import Callable
from datetime import datetime

import discord
from discord.ext.commands import Cog
from discord.utils import utcnow
from sqlalchemy.exc import DBAPIError

from bot.chat.database_threads import DatabaseThreads
from bot.engine.lifecycle import OUTAGE
from bot.service.outages import OutageTracker

log = logging.getLogger(__name__)


class MissingServers(Cog):
    """This cog tells the scheduler where no timer may fire, and the delivery workers when to pause a game."""

    def __init__(
        self,
        client: discord.Client,
        outages: OutageTracker,
        threads: DatabaseThreads,
        on_back_online: Callable[[], None],
    ) -> None:
        self._client, self._outages, self._threads, self._on_back_online = client, outages, threads, on_back_online
        self._stored: set[int] = set()
        self.offline_since: dict[int, datetime] = {}
        #: This is the monotonic time at which each missing server counts as lost.
        self._lost_at: dict[int, float] = {}

    async def cog_load(self) -> None:
        self.offline_since |= await self._threads.read(self._outages.offline_servers)
        self._stored = set(self.offline_since)

    def grace_left(self, guild_id: int) -> float:
        """Return the seconds until a missing server counts as lost. The first call for that server starts the count."""
        now = time.monotonic()
        left = self._lost_at.setdefault(guild_id, now + OUTAGE.total_seconds()) - now
        return left if left > 1 else 0

    @Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._stored.add(guild.id)
        await self._store(guild.id, self.offline_since.setdefault(guild.id, utcnow()))

    @Cog.listener()
    async def on_connect(self) -> None:
        """Hold each server's timers until Discord sends the server. One that is offline already gets no event."""
        for guild in self._client.guilds:
            if guild.unavailable:
                self.offline_since.setdefault(guild.id, utcnow())

    @Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            if guild.unavailable:
                await self.on_guild_unavailable(guild)

    @Cog.listener("on_guild_join")
    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._lost_at.pop(guild.id, None)
        await self._end_offline(guild)

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._lost_at[guild.id] = time.monotonic()
        await self._end_offline(guild)

    async def _end_offline(self, guild: discord.Guild) -> None:
        if self.offline_since.pop(guild.id, None):
            self._on_back_online()
        if guild.id in self._stored:
            self._stored.remove(guild.id)
            await self._store(guild.id, None)

    async def _store(self, guild_id: int, since: datetime | None) -> None:
        try:
            await self._threads.write(self._outages.store_offline, guild_id, since)
        except DBAPIError:
            log.warning("Could not record whether server %s is offline, as the database is away", guild_id)
