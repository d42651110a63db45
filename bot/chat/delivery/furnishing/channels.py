"""Makes a game's channels, keeps its private ones private, and gives its forum the tags that it needs."""

from typing import Any

import discord
from discord import ChannelType, Permissions
from discord.abc import GuildChannel

from bot.chat.delivery.furnishing.visit import Obstacle, Visit
from bot.chat.permissions import ESSENTIAL, IN_A_FORUM, NEEDED
from bot.chat.rendering import fit
from bot.engine.furnishings import Wanted
from bot.text.markdown import escape
from models import Furnishing

_SEE = Permissions(view_channel=True)
_TALK = _SEE | Permissions(send_messages=True, read_message_history=True)
_MANAGE_CHANNELS, _MANAGE_ROLES = Permissions(manage_channels=True), Permissions(manage_roles=True)
#: These are denied to everyone but the bot in a new channel of each kind.
_DENIED = {
    "book": Permissions(send_messages=True, create_public_threads=True),
    "forum": Permissions(send_messages=True),
    "private": _SEE,
}
_NEEDED_IN = {
    "book": ESSENTIAL | Permissions(read_message_history=True),
    "forum": IN_A_FORUM,
}
#: Discord's codes for an overwrite that is about a role, and for one that is about a member.
_ROLE, _MEMBER = 0, 1
_MOST_TAGS = 20

#: This has the type of each overwrite, what it allows and what it denies, by the id that it is about.
Overwrites = dict[int, tuple[Any, int, int]]


async def keep(visit: Visit, row: Furnishing, wanted: Wanted, *, refetch: bool) -> GuildChannel:
    """Return the channel, made if need be, once the bot can post there and only the right people can read it.

    With `refetch`, a private channel is judged by Discord's own answer, since the cache may be a moment behind.
    """
    channel: Any = visit.guild.get_channel(row.discord_id or 0) or await _make(visit, row, wanted)
    if channel.name != row.name:
        await visit.save(row, name=channel.name)
    if not isinstance(channel, discord.ForumChannel if wanted.kind == "forum" else discord.TextChannel):
        raise Obstacle(f"{channel.mention} is not a {'forum' if wanted.kind == 'forum' else 'text channel'}.")
    visit.require(_SEE, "to post", channel)
    if wanted.kind == "private":
        current: Any = await visit.ask(visit.guild.fetch_channel, channel.id) if refetch else channel
        await admit_only(visit, current, wanted.user_ids)
    visit.require(_NEEDED_IN.get(wanted.kind, ESSENTIAL), "to post", channel)
    if isinstance(channel, discord.ForumChannel):
        await _add_tags(visit, channel, wanted)
    return channel


async def _make(visit: Visit, row: Furnishing, wanted: Wanted) -> GuildChannel:
    guild, home = visit.guild, visit.guild.get_channel(visit.plan.home.channels[0])
    if home is None:
        raise Obstacle("A new channel goes beside the game's own, which is gone. Use `/game rehome` first.")
    # A rule names a text channel itself. The others are named after the game's own, as a server may have several games.
    name = fit(wanted.name if wanted.kind == "text" else f"{home.name}-{wanted.name}", 100)
    namesake = discord.utils.get(guild.text_channels, name=name) if wanted.kind == "text" else None
    if namesake and namesake.id in visit.plan.home.channels:
        return namesake
    if namesake and not row.asked_after:
        raise Obstacle(
            f"A rule posts in {namesake.mention}, which the game has not been given, so those posts go to the game's "
            f"own channel. To allow it, use `/game furnish part:channels channel:#{escape(name)}`."
        )
    needed = _MANAGE_CHANNELS | _MANAGE_ROLES if wanted.kind == "private" else _MANAGE_CHANNELS
    visit.require(needed, "to make a private channel" if wanted.kind == "private" else "to make a channel")

    async def make() -> GuildChannel:
        kind = ChannelType.forum if wanted.kind == "forum" else ChannelType.text
        overwrites = [
            {"id": target, "type": of, "allow": str(allow), "deny": str(deny)}
            for target, (of, allow, deny) in _first_overwrites(guild, home, wanted).items()
        ]
        options: Any = {"topic": wanted.topic, "parent_id": home.category_id, "permission_overwrites": overwrites}
        data: Any = await visit.http.create_channel(guild.id, kind.value, name=name, **options)
        made = discord.ForumChannel if wanted.kind == "forum" else discord.TextChannel
        channel = made(state=guild._state, guild=guild, data=data)
        # The gateway may be slow to tell of it. discord.py does the same, but can't copy an overwrite by its id.
        guild._add_channel(channel)
        return channel

    return await visit.find_or_make(
        row, guild.fetch_channels, lambda each: getattr(each, "topic", None) == wanted.topic, make
    )


def _overwrites_of(channel: GuildChannel) -> Overwrites:
    return {each.id: (each.type, each.allow, each.deny) for each in channel._overwrites}


def _first_overwrites(guild: discord.Guild, home: GuildChannel, wanted: Wanted) -> Overwrites:
    """Return a new channel's overwrites. Unless it is private, it is seen by whoever sees the game's own channel."""
    inherited = {} if wanted.kind == "private" else _overwrites_of(home)
    found = {
        target: (of, allow & _SEE.value, deny & _SEE.value)
        for target, (of, allow, deny) in inherited.items()
        if (allow | deny) & _SEE.value
    }
    # Discord lets the bot allow or deny only what it has itself.
    held = guild.me.guild_permissions.value
    _, allow, deny = found.get(guild.id, (_ROLE, 0, 0))
    found[guild.id] = _ROLE, allow, deny | (_DENIED.get(wanted.kind, Permissions.none()).value & held)
    return found | {guild.me.id: (_MEMBER, NEEDED.value & held, 0)}


async def admit_only(visit: Visit, channel: GuildChannel, members: set[int]) -> None:
    """Shut everyone else out of a private channel, and then let its members in."""
    guild, current = visit.guild, _overwrites_of(channel)
    seeing = {target for target, (_, allow, _) in current.items() if allow & _SEE.value}
    _, allow, deny = current.get(guild.id, (_ROLE, 0, 0))
    is_open = guild.id in seeing or not deny & _SEE.value
    leaving, joining = seeing - members - {guild.id, guild.me.id}, members - seeing
    if is_open or leaving or joining:
        visit.require(_MANAGE_ROLES, "to choose who sees a private channel", channel)
    overwrite = visit.http.edit_channel_permissions
    if is_open:
        await visit.ask(overwrite, channel.id, guild.id, str(allow & ~_SEE.value), str(deny | _SEE.value), _ROLE)
    for target in sorted(leaving):
        await visit.ask(visit.http.delete_channel_permissions, channel.id, target)
    for user_id in sorted(joining):
        try:
            await visit.ask(overwrite, channel.id, user_id, str(_TALK.value), "0", _MEMBER)
        except discord.NotFound:
            # They have left the server, or the channel is gone, which the next visit mends.
            continue


async def _add_tags(visit: Visit, forum: discord.ForumChannel, wanted: Wanted) -> None:
    known = {tag.name.casefold() for tag in forum.available_tags}
    if missing := [discord.ForumTag(name=name) for name in wanted.tags if name.casefold() not in known]:
        visit.require(_MANAGE_CHANNELS, "to add a tag for each status", forum)
        if len(forum.available_tags) + len(missing) > _MOST_TAGS:
            raise Obstacle(f"{forum.mention} has no room for a tag for each status. Delete some of its tags.")
        tags = [tag.to_dict() for tag in (*forum.available_tags, *missing)]
        edited: Any = await visit.ask(visit.http.edit_channel, forum.id, available_tags=tags)
        # The gateway may tell of the tags only after the first proposal has been posted without one.
        forum._update(visit.guild, edited)
