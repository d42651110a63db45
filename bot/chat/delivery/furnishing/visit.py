"""Holds what the steps of one visit to a server share, and makes a channel or a role exactly once."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import discord
from discord import Permissions
from discord.utils import time_snowflake, utcnow

from bot.chat import permissions
from bot.chat.delivery import requests
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.recorder import Recorder
from bot.service import furnishing
from bot.service.furnishing import Plan
from models import Furnishing

T = TypeVar("T")
Made = TypeVar("Made", discord.Role, discord.abc.GuildChannel)


class Obstacle(Exception):
    """Something in the server is in the way. The text tells an admin what, and how to mend it."""


@dataclass(frozen=True)
class Visit:
    """A visit compares one part's plan with the server."""

    context: DeliveryContext
    recorder: Recorder
    game_id: int
    guild: discord.Guild
    plan: Plan

    @property
    def http(self) -> discord.http.HTTPClient:
        return self.context.client.http

    async def ask(self, request: Callable[..., Awaitable[T]], *args: Any, **options: Any) -> T:
        """Make one request to Discord, in its turn among all the games' requests."""
        async with self.context.limiter.request():
            return await request(*args, **options)

    async def save(self, row: Furnishing, **changes: Any) -> None:
        await self.recorder.write(furnishing.save, self.game_id, utcnow(), row, changes)
        for name, value in changes.items():
            setattr(row, name, value)

    def require(self, needed: Permissions, purpose: str, channel: discord.abc.GuildChannel | None = None) -> None:
        """Raise `Obstacle` unless the bot has these permissions in the channel, or in the server if none is given."""
        granted = channel.permissions_for(self.guild.me) if channel else self.guild.me.guild_permissions
        if lacking := permissions.missing_permissions(granted, needed):
            link = permissions.invite_link(self.context.client, permissions.FURNISHING | needed)
            how = f"Allow that in {channel.mention}" if channel else f"Allow that for its role, or with <{link}>"
            raise Obstacle(f"The bot needs {lacking} {purpose}. {how}.")

    async def find_or_make(
        self,
        row: Furnishing,
        fetch_all: Callable[[], Awaitable[Sequence[Made]]],
        is_like: Callable[[Made], bool],
        make: Callable[[], Awaitable[Made]],
    ) -> Made:
        """Return the channel or role of a row that the cache does not show, making one if it really has none.

        Such a request has no nonce. So its time is stored first, and if its answer is lost, the next visit takes up
        whatever has been made since then that `is_like` the one that was asked for.
        """
        existing = await self.ask(fetch_all)
        if found := next((each for each in existing if each.id == row.discord_id), None):
            return found
        unclaimed = (each for each in existing if each.id not in self.plan.own_ids)
        found = next((each for each in unclaimed if 0 < row.asked_after < each.id and is_like(each)), None)
        if found is None:
            await self.save(row, asked_after=time_snowflake(utcnow() - requests.CLOCK_SKEW))
            try:
                found = await self.ask(make)
            except discord.HTTPException as error:
                if requests.failure_of(error) is not requests.Failure.UNCERTAIN:
                    await self.save(row, asked_after=0)
                raise
        self.plan.own_ids.add(found.id)
        await self.save(row, discord_id=found.id, name=found.name, given=False, asked_after=0, holders=[], unsure=[])
        return found
