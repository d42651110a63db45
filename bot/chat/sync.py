"""Telling Discord which commands exist. Core commands are global; a mechanic's appear where it is in play."""

import asyncio
import hashlib
import json
import logging
from collections import defaultdict
from typing import TYPE_CHECKING

import discord
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.chat.commands import TopLevel, top_level
from models import CommandSync, GameRecord, Switch

if TYPE_CHECKING:
    from bot.chat.client import ScribeBot

log = logging.getLogger(__name__)

GLOBAL = 0


class CommandSyncer:
    """Discord limits how often commands are created, so a set is sent only when its digest has changed."""

    def __init__(self, bot: "ScribeBot") -> None:
        self._bot = bot
        self._library = bot.referee.library
        self._built: dict[frozenset[str], tuple[list[TopLevel], str]] = {}
        self._sent: dict[int, str] = {}
        self._one_at_a_time = asyncio.Lock()
        bot.add_listener(self._on_joining, "on_guild_join")

    async def start(self) -> None:
        """Rebuild the tree, which a restart empties."""
        core = frozenset(name for name, mechanic in self._library.mechanics.items() if mechanic.template.core)
        digest = self._install(GLOBAL, core)
        self._sent = await self._bot.read(self._stored_digests)
        # The digests mean nothing to another application, or after someone cleared this one's commands.
        if not await self._bot.tree.fetch_commands():
            self._sent.clear()
        await self._send(GLOBAL, digest)
        in_play = await self._bot.read(self._mechanics_in_play, None)
        for guild in [guild for guild, names in in_play.items() if self._is_news(guild, self._install(guild, names))]:
            try:
                await self.refresh(guild)
            except discord.HTTPException as error:
                log.warning("Could not update the commands of server %s: %s", guild, error)

    async def _on_joining(self, guild: discord.Guild) -> None:
        """Discord forgets a server's commands when the bot leaves it."""
        await self.refresh(guild.id, resend=True)

    async def refresh(self, guild_id: int, *, resend: bool = False) -> None:
        async with self._one_at_a_time:
            if resend:
                self._sent.pop(guild_id, None)
            in_play = await self._bot.read(self._mechanics_in_play, guild_id)
            await self._send(guild_id, self._install(guild_id, in_play.get(guild_id, frozenset())))

    def _install(self, guild_id: int, mechanics: frozenset[str]) -> str:
        if mechanics not in self._built:
            wanted = (each for each in self._library.mechanics.values() if each.name in mechanics)
            commands = top_level(self._library, (command for each in wanted for command in each.commands))
            payload = json.dumps([command.to_dict(self._bot.tree) for command in commands], sort_keys=True)
            digest = hashlib.sha256(f"{self._bot.application_id}{payload}".encode()).hexdigest()
            self._built[mechanics] = commands, digest if commands else ""
        commands, digest = self._built[mechanics]
        guild = discord.Object(guild_id) if guild_id else None
        if guild:
            self._bot.tree.clear_commands(guild=guild)
        for command in commands:
            self._bot.tree.add_command(command, guild=guild, override=True)
        return digest

    def _is_news(self, guild_id: int, digest: str) -> bool:
        return digest != self._sent.get(guild_id, "")

    async def _send(self, guild_id: int, digest: str) -> None:
        if self._is_news(guild_id, digest):
            await self._bot.tree.sync(guild=discord.Object(guild_id) if guild_id else None)
            await self._bot.write(self._store_digest, guild_id, digest)
            self._sent[guild_id] = digest

    def _mechanics_in_play(self, guild_id: int | None) -> dict[int, frozenset[str]]:
        switched_on = select(GameRecord.guild_id, Switch.mechanic).join(Switch).where(Switch.on)
        switched_on = switched_on.where(GameRecord.phase != "ended", self._bot.shard.games)
        if guild_id is not None:
            switched_on = switched_on.where(GameRecord.guild_id == guild_id)
        found = defaultdict(set)
        with self._bot.store.reader.connect() as connection:
            for guild, name in connection.execute(switched_on):
                if not self._library.mechanics[name].template.core:
                    found[guild].add(name)
        return {guild: frozenset(names) for guild, names in found.items()}

    def _stored_digests(self) -> dict[int, str]:
        with Session(self._bot.store.reader) as session:
            return {row.guild_id: row.digest for row in session.scalars(select(CommandSync))}

    def _store_digest(self, guild_id: int, digest: str) -> None:
        with Session(self._bot.store.writer) as session, session.begin():
            session.merge(CommandSync(guild_id=guild_id, digest=digest))
