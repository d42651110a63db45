"""Makes a game's roles and hands them out. It never grants one that would give its holder any power."""

from functools import partial

import discord
from discord import Permissions

from bot.chat.delivery.admin_notices import UNKNOWN_MEMBER
from bot.chat.delivery.furnishing.visit import Obstacle, Visit
from bot.chat.permissions import names_of
from bot.chat.rendering import fit
from bot.engine.furnishings import Wanted
from bot.text.markdown import listing
from models import Furnishing

_MANAGE_ROLES = Permissions(manage_roles=True)
#: A role may give these in the game's own channels, since they only let its holders take part.
_TAKING_PART = Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    add_reactions=True,
    embed_links=True,
    attach_files=True,
    use_application_commands=True,
    use_external_emojis=True,
    use_external_stickers=True,
)


async def keep(visit: Visit, row: Furnishing, wanted: Wanted) -> None:
    """Make the role if it is missing, and give it to exactly its members among those whom the bot has given it to."""
    guild = visit.guild
    visit.require(_MANAGE_ROLES, "to hand out roles")
    name = fit(wanted.name, 100)
    role = guild.get_role(row.discord_id or 0) or await visit.find_or_make(
        row,
        guild.fetch_roles,
        lambda each: each.name == name,
        partial(guild.create_role, name=name, permissions=Permissions.none(), mentionable=wanted.mentionable),
    )
    await _hand_out(visit, row, role, wanted.user_ids)
    _check_is_harmless(visit, role)


async def put_away(visit: Visit, row: Furnishing) -> None:
    """Delete a role that the bot made and no longer needs, or take back one that it was given."""
    role = visit.guild.get_role(row.discord_id or 0)
    if role is None or (row.given and not (row.holders or row.unsure)):
        return
    visit.require(_MANAGE_ROLES, f"to take back {role.mention}")
    if row.given:
        await _hand_out(visit, row, role, set())
    else:
        _check_is_in_reach(visit, role)
        await visit.ask(role.delete)
        await visit.save(row, discord_id=None, holders=[], unsure=[])


async def _hand_out(visit: Visit, row: Furnishing, role: discord.Role, members: set[int]) -> None:
    """Take the role from those who should not hold it, and then grant it to those who should.

    Discord lists a role's holders only under a privileged intent, so the row does. Those who are about to change are
    stored first as `unsure`, so that a visit which is cut short forgets nobody.
    """
    _check_is_in_reach(visit, role)
    holders, unsure = set(row.holders), set(row.unsure)
    leaving, joining = (holders | unsure) - members, members - (holders - unsure)
    if _power_of(visit, role):
        joining = set()
    if not (leaving or joining):
        return
    await visit.save(row, unsure=sorted(unsure | leaving | joining))
    for user_id in (*sorted(leaving), *sorted(joining)):
        if user_id in joining:
            # Someone may edit the role while a long list is being worked through.
            _check_is_harmless(visit, visit.guild.get_role(role.id) or role)
        holders.discard(user_id)
        try:
            change = visit.http.add_role if user_id in joining else visit.http.remove_role
            await visit.ask(change, visit.guild.id, user_id, role.id)
            holders |= {user_id} & joining
        except discord.NotFound as error:
            if error.code != UNKNOWN_MEMBER:
                raise
    await visit.save(row, holders=sorted(holders), unsure=sorted(unsure - leaving - joining))


def _check_is_in_reach(visit: Visit, role: discord.Role) -> None:
    if role.managed or role.is_default():
        raise Obstacle(f"Discord decides who has {role.mention}, so the bot can't. Give it another role.")
    if role >= visit.guild.me.top_role:
        raise Obstacle(f"{role.mention} is above the bot's own role. Drag it lower under Server Settings, Roles.")


def _check_is_harmless(visit: Visit, role: discord.Role) -> None:
    if power := _power_of(visit, role):
        raise Obstacle(f"The bot grants no role that carries powers, and {role.mention} {power}.")


def _power_of(visit: Visit, role: discord.Role) -> str | None:
    """Return words for what a role lets its holders do that everyone can't, or None if it only lets them take part."""
    everyone = visit.guild.default_role
    if role.id in visit.plan.admin_role_ids:
        return "makes its holders admins of a game"
    if extra := names_of(role.permissions & ~everyone.permissions):
        return f"has {listing(extra)}"
    home = visit.guild.get_channel(visit.plan.home.channels[0])
    for channel in visit.guild.channels:
        allowed, _ = channel.overwrites_for(role).pair()
        if allowed.value:
            is_the_games = channel.id in visit.plan.own_ids or (home is not None and channel.id == home.category_id)
            usual = channel.permissions_for(everyone) | (_TAKING_PART if is_the_games else Permissions.none())
            if extra := names_of(allowed & ~usual):
                return f"has {listing(extra)} in {channel.mention}"
    return None
