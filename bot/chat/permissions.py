"""Checks what the bot may do in a server. It reads the gateway's cache, so it makes no request."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import discord
from discord import Permissions

from bot.engine.server_health import IssueKind
from bot.service.outbox import Home
from bot.service.server_issues import Observed
from bot.text.markdown import listing

#: The bot must have these in a channel before it can be chosen as a game's.
ESSENTIAL = Permissions(view_channel=True, send_messages=True, embed_links=True)
#: A forum is used only while the bot has these in it.
IN_A_FORUM = ESSENTIAL | Permissions(read_message_history=True, send_messages_in_threads=True)
#: The bot asks for these in its invitation. It can play without those that are not essential.
NEEDED = Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
    pin_messages=True,
)
#: The bot asks for these only in a server where `/game furnish` has been told to make channels or roles.
FURNISHING = Permissions(manage_channels=True, manage_roles=True)


def invite_link(client: discord.Client, more: Permissions = NEEDED) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=NEEDED | more)


def named(names: Iterable[str]) -> Permissions:
    """Return the permissions that have these names on Discord's own screens."""
    return Permissions(**{name.lower().replace(" ", "_"): True for name in names})


def names_of(permissions: Permissions) -> list[str]:
    """Return the names of these permissions as Discord's own screens show them."""
    names = (name for name, has in permissions if has)
    return [
        name.replace("read_messages", "view_channel").replace("_", " ").title().replace(" In ", " in ")
        for name in names
    ]


def missing_permissions(granted: Permissions, wanted: Permissions) -> str:
    return listing(names_of(wanted & ~granted))


def granted_in(client: discord.Client, channel_id: int, guild_id: int) -> Permissions | None:
    """Return the bot's permissions in a channel, or None if the channel or its server is missing."""
    guild = client.get_guild(guild_id)
    channel = guild.get_channel(channel_id) if guild else None
    if guild is None or channel is None:
        return None
    return channel.permissions_for(guild.me) if guild.me else NEEDED


def can_post(granted: Permissions | None) -> bool:
    return granted is not None and granted.view_channel and granted.send_messages


@dataclass
class ServerCheck:
    issues: Observed
    #: The bot can't post in these channels of the game.
    blocked_channels: set[int] = field(default_factory=set)


def check_server(client: discord.Client, home: Home) -> ServerCheck:
    """Return the issues with a game's server and channels."""
    guild = client.get_guild(home.guild_id)
    if guild is None or guild.unavailable:
        return ServerCheck(
            {(IssueKind.UNAVAILABLE if guild else IssueKind.REMOVED, home.guild_id): []}, set(home.channels)
        )
    issues: Observed = {}
    blocked_channels = set()
    for channel_id in home.channels:
        granted = granted_in(client, channel_id, home.guild_id)
        if granted is None:
            issues[IssueKind.GONE, channel_id] = []
        elif lacking := _lacking_to_report(granted):
            issues[IssueKind.LACKING, channel_id] = names_of(lacking)
        if not can_post(granted):
            blocked_channels.add(channel_id)
    return ServerCheck(issues, blocked_channels)


def _lacking_to_report(granted: Permissions) -> Permissions | None:
    """Return the missing permissions to tell an admin of, if any.

    Without View Channel or Send Messages, Discord withholds others that the bot may have been given, so each of those
    two is reported alone.
    """
    if granted.is_superset(NEEDED):
        return None
    if not granted.view_channel:
        return Permissions(view_channel=True)
    return NEEDED & ~granted if granted.send_messages else Permissions(send_messages=True)
