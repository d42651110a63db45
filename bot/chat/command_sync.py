"""Tells Discord which commands exist. Core commands are global, and a mechanic's appear where it is in play."""

import asyncio
import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from copy import copy
from datetime import datetime

import discord
from discord import app_commands
from discord.ext.commands import Bot, Cog
from discord.utils import utcnow
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from bot.chat.command_cog import CommandCog, TopLevel, group_commands
from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery import requests
from bot.chat.delivery.backoff import FIRST_RETRY, start_sleep
from bot.chat.delivery.dispatcher import Dispatcher
from bot.engine.game import Game
from bot.engine.lifecycle import OUTAGE
from bot.engine.server_health import IssueKind
from bot.service import outbox, server_issues
from bot.service.game_service import GameService
from models import CommandSync, GameRecord, ServerIssue, Switch

log = logging.getLogger(__name__)

#: This stands in for a server's id where the global commands are meant.
GLOBAL = 0
#: The wait between tries doubles until it reaches this many seconds.
LAST_RETRY = 600
_Registered = TopLevel | app_commands.ContextMenu


class CommandSyncer(Cog):
    """This cog assembles the command tree from the loaded cogs, and sends it to Discord.

    Discord limits how often commands are created, so a set of commands is sent only when its digest has changed.
    """

    def __init__(
        self,
        bot: Bot,
        service: GameService,
        threads: DatabaseThreads,
        limiter: requests.RequestLimiter,
        dispatcher: Dispatcher,
    ) -> None:
        self._bot, self._threads, self._limiter, self._dispatcher = bot, threads, limiter, dispatcher
        self._store, self._shard, self._library = service.store, service.shard, service.library
        self._assembled: dict[tuple[CommandCog, ...], tuple[list[_Registered], str]] = {}
        self._sent_digests: dict[int, str] = {}
        self._failing_since: dict[int, datetime] = {}
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._global_sync: asyncio.Task[None] | None = None

    async def cog_load(self) -> None:
        """Rebuild the tree, which a restart empties. Discord is told in the background, so start-up does not wait."""
        digest = self._install(GLOBAL)
        self._sent_digests = await self._threads.read(self._stored_digests)
        for guild, (_, keys) in (await self._threads.read(self._mechanics_in_play, None)).items():
            self._install(guild, keys)
        self._global_sync = asyncio.create_task(_keep_trying(lambda: self._sync_global(digest)))

    async def cog_unload(self) -> None:
        if self._global_sync:
            self._global_sync.cancel()

    async def sync_server(self, guild_id: int) -> None:
        """Give a server the commands of the mechanics that are in play there."""
        async with self._locks[guild_id]:
            in_play = await self._threads.read(self._mechanics_in_play, guild_id)
            _, keys = in_play.get(guild_id, (0, frozenset[str]()))
            digest = self._install(guild_id, keys)
            async with self._telling_admins(guild_id, digest):
                await self._send(guild_id, digest)

    @asynccontextmanager
    async def _telling_admins(self, guild_id: int, digest: str) -> AsyncIterator[None]:
        """Tell admins if the block fails and leaves their commands out of date. Take that back once it succeeds."""
        try:
            yield
        except requests.FAILURES as error:
            since = self._failing_since.setdefault(guild_id, utcnow())
            will_last = requests.failure_of(error) is not requests.Failure.UNCERTAIN or utcnow() - since >= OUTAGE
            if will_last and self._has_changed(guild_id, digest):
                for game_id in await self._threads.read(self._games, guild_id, False):
                    issue = game_id, utcnow(), IssueKind.UNSYNCED, guild_id, [requests.cause_of(error)]
                    await self._threads.write(server_issues.report, self._store, *issue)
                    self._dispatcher.wake(game_id)
            raise
        self._failing_since.pop(guild_id, None)
        for game_id in await self._threads.read(self._games, guild_id, True):
            await self._threads.write(
                server_issues.withdraw, self._store, game_id, utcnow(), IssueKind.UNSYNCED, guild_id
            )

    def _games(self, guild_id: int, told: bool) -> list[int]:
        """Return the unfinished games of a server, or with `GLOBAL`, of the whole shard.

        With `told`, these are the games that have an issue about this sync failing. Otherwise they are the others.
        """
        has_issue = exists().where(
            ServerIssue.game_id == GameRecord.id, ServerIssue.kind == IssueKind.UNSYNCED, ServerIssue.about == guild_id
        )
        here = GameRecord.guild_id == guild_id if guild_id else self._shard.games
        games = select(GameRecord.id).where(here, GameRecord.phase != "ended", has_issue if told else ~has_issue)
        with self._store.reader.connect() as connection:
            return list(connection.scalars(games))

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        # Discord forgets a server's commands when the bot leaves it.
        self._sent_digests.pop(guild.id, None)
        await self._request_syncs(guild.id)

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self._bot.is_ready():
            await self._request_syncs(guild.id)

    @Cog.listener("on_ready")
    async def _request_syncs(self, guild_id: int | None = None) -> None:
        """Request a sync of one server, or of all, if its commands have changed. A game's outbox does the retries."""

        async def request() -> None:
            for guild, (game_id, keys) in (await self._threads.read(self._mechanics_in_play, guild_id)).items():
                if self._bot.get_guild(guild) and self._has_changed(guild, self._install(guild, keys)):
                    await self._threads.write(outbox.request_command_sync, self._store, game_id, utcnow())
                    self._dispatcher.wake()

        await _keep_trying(request)

    async def _sync_global(self, digest: str) -> None:
        async with self._telling_admins(GLOBAL, digest):
            async with self._limiter.request():
                known = await self._bot.tree.fetch_commands()
            # The digests mean nothing to another application, or after someone cleared this one's commands.
            if not known and self._sent_digests:
                await self._threads.write(self._forget_digests)
                self._sent_digests.clear()
            await self._send(GLOBAL, digest)
        if not known:
            await self._bot.wait_until_ready()
            await self._request_syncs()

    def _install(self, guild_id: int, switched_on: frozenset[str] = frozenset()) -> str:
        """Put the global commands, or those of one server's mechanics, in the tree. Return their digest."""
        guild = discord.Object(guild_id) if guild_id else None
        wanted = switched_on if guild else {None}
        cogs = tuple(cog for cog in self._bot.cogs.values() if isinstance(cog, CommandCog) and cog.switch in wanted)
        if cogs not in self._assembled:
            self._assembled[cogs] = self._assemble(cogs)
        commands, digest = self._assembled[cogs]
        if guild:
            self._bot.tree.clear_commands(guild=guild)
        for command in commands:
            self._bot.tree.add_command(command, guild=guild, override=True)
        # The bot may have left and come back while it was not running.
        server = self._bot.get_guild(guild_id)
        return f"{digest} {server.me.joined_at}" if digest and server and server.me else digest

    def _assemble(self, cogs: tuple[CommandCog, ...]) -> tuple[list[_Registered], str]:
        """Return these cogs' commands, with their parts of each group joined, and the digest of them all."""
        owned = (each for cog in cogs for each in cog.walk_app_commands() if isinstance(each, app_commands.Command))
        # A command can be in only one group, so the tree gets copies. A copy is still bound to its cog.
        commands = group_commands(((each.qualified_name, copy(each)) for each in owned), self._library.groups)
        every: list[_Registered] = [*commands, *(menu for cog in cogs for menu in cog.get_context_menus())]
        payload = json.dumps([command.to_dict(self._bot.tree) for command in every], sort_keys=True)
        return every, hashlib.sha256(f"{self._bot.application_id}{payload}".encode()).hexdigest() if every else ""

    def _has_changed(self, guild_id: int, digest: str) -> bool:
        return digest != self._sent_digests.get(guild_id, "")

    async def _send(self, guild_id: int, digest: str) -> None:
        if self._has_changed(guild_id, digest):
            async with self._limiter.request():
                await self._bot.tree.sync(guild=discord.Object(guild_id) if guild_id else None)
            self._sent_digests[guild_id] = digest
            await self._threads.write(self._store_digest, guild_id, digest)

    def _mechanics_in_play(self, guild_id: int | None) -> dict[int, tuple[int, frozenset[str]]]:
        """Map one server, or each, to the id of one of its games and the keys of the non-core mechanics in play."""
        switched_on = select(GameRecord.guild_id, GameRecord.id, Switch.mechanic).join(Switch).where(Switch.on)
        switched_on = switched_on.where(GameRecord.phase != "ended", self._shard.games)
        if guild_id is not None:
            switched_on = switched_on.where(GameRecord.guild_id == guild_id)
        found, games = defaultdict(set), {}
        with self._store.reader.connect() as connection:
            for guild, game_id, key in connection.execute(switched_on):
                if not self._library.scopes[key].mechanic.template.core:
                    found[guild].add(key)
                    games[guild] = game_id
        return {guild: (games[guild], frozenset(keys)) for guild, keys in found.items()}

    def _stored_digests(self) -> dict[int, str]:
        with Session(self._store.reader) as session:
            return {row.guild_id: row.digest for row in session.scalars(select(CommandSync))}

    def _forget_digests(self) -> None:
        with self._store.transaction() as session:
            session.execute(delete(CommandSync))

    def _store_digest(self, guild_id: int, digest: str) -> None:
        with self._store.transaction() as session:
            session.merge(CommandSync(guild_id=guild_id, digest=digest))


async def _keep_trying(work: Callable[[], Awaitable[None]]) -> None:
    delay = FIRST_RETRY
    while True:
        try:
            return await work()
        except Exception as error:
            expected = isinstance(error, requests.FAILURES) or Game.is_outage(error)
            log.warning("Could not update the commands, and will try again: %r", error, exc_info=not expected)
            wait = max(delay, requests.retry_after(error))
        await start_sleep(wait)
        delay = min(delay * 2, LAST_RETRY)
