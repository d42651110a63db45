"""Finds the names of the people, roles and channels that someone mentioned, while Discord can still tell the bot."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import discord
from discord import Interaction

from bot.chat.delivery import requests
from bot.text.mentions import MENTION, mentions_in

#: Discord is asked about at most this many members for one command, and has this many seconds to answer.
MOST_FETCHED, LONGEST_FETCH = 10, 2


async def names_in(interaction: Interaction, texts: Iterable[str]) -> dict[str, str]:
    """Return the name for each mention in these texts that can be found, by mention."""
    guild, user = interaction.guild, interaction.user
    if guild is None or not isinstance(user, discord.Member):
        return {}
    names: dict[str, str] = {}
    unknown: dict[str, int] = {}
    for text in texts:
        for mention in mentions_in(text):
            if name := _name_at_hand(interaction, user, mention):
                names[mention] = name
            # A mention on its own nearly always picks a player, whose name the game has.
            elif mention[1] == "@" and mention[2] != "&" and not MENTION.fullmatch(text):
                unknown[mention] = int(mention[2:-1])

    async def fetch(mention: str) -> None:
        with suppress(*requests.FAILURES):
            async with asyncio.timeout(LONGEST_FETCH):
                names[mention] = (await guild.fetch_member(unknown[mention])).display_name

    # A form or a file comes with no names, and without the members intent the cache has next to none.
    if unknown:
        await asyncio.gather(*map(fetch, list(unknown)[:MOST_FETCHED]))
    return names


def _name_at_hand(interaction: Interaction, user: discord.Member, mention: str) -> str | None:
    """Return a name from the interaction or the cache. A channel's is given only to someone who can see the channel."""
    guild, number = user.guild, mention.strip("<@&#>")
    if mention.startswith("<#"):
        channel = guild.get_channel_or_thread(int(number))
        is_private_thread = isinstance(channel, discord.Thread) and channel.is_private()
        return (
            channel.name if channel and not is_private_thread and channel.permissions_for(user).view_channel else None
        )
    if mention.startswith("<@&"):
        role = guild.get_role(int(number))
        return role.name if role else None
    if member := user if user.id == int(number) else guild.get_member(int(number)):
        return member.display_name
    data: Any = interaction.data
    nickname, account = (data.get("resolved", {}).get(kind, {}).get(number, {}) for kind in ("members", "users"))
    name: str | None = nickname.get("nick") or account.get("global_name") or account.get("username")
    return name
