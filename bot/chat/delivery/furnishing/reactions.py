"""Brings the reactions on a game's open ballots into agreement with its votes."""

from contextlib import suppress

import discord
from discord.utils import utcnow

from bot.chat.delivery import requests
from bot.chat.delivery.furnishing.visit import Visit
from bot.engine.reactions import base_emoji
from bot.service import reactions
from bot.service.reactions import Watched


async def keep(visit: Visit, *, may_have_missed: bool) -> None:
    """Look at each post whose ballot has changed, or at all of them if events may have been missed."""
    context = visit.context
    for each in await context.threads.read(reactions.list_watched, context.service.store, visit.game_id, utcnow()):
        channel = visit.guild.get_channel(each.post.parent_id)
        if channel is None or (each.is_settled and not may_have_missed):
            continue
        # A post that is gone is posted again, and looked at then.
        with suppress(discord.NotFound), requests.unless_refused():
            await _keep_post(visit, each, channel.name, channel.permissions_for(visit.guild.me))


async def _keep_post(visit: Visit, watched: Watched, channel_name: str, granted: discord.Permissions) -> None:
    if not (granted.view_channel and granted.read_message_history):
        return
    context, post, ballot = visit.context, watched.post, watched.ballot
    message = await visit.ask(context.client.get_partial_messageable(post.channel_id).fetch_message, post.message_id)
    shown = [each for each in message.reactions if ballot.button_for(str(each.emoji))]
    own, present = [str(each.emoji) for each in shown if each.me], list[tuple[int, str]]()
    for reaction in (each for each in shown if each.count > each.me):
        present += [(user.id, str(reaction.emoji)) for user in await visit.ask(_reactors, reaction) if not user.bot]
    found = context.service, utcnow(), watched, channel_name, present, own
    stale = await context.threads.write(reactions.reconcile, *found)
    context.wake_scheduler_by(utcnow())
    lacking = [each for each in ballot.choices if base_emoji(each) not in map(base_emoji, own)]
    if lacking and granted.add_reactions:
        for emoji in lacking:
            with requests.unless_refused():
                await visit.ask(message.add_reaction, emoji)
                own = [*own, emoji]
        await visit.recorder.write(reactions.note_own, utcnow(), post, own)
    for user_id, emoji in stale if granted.manage_messages else ():
        await visit.ask(message.remove_reaction, emoji, discord.Object(user_id))


async def _reactors(reaction: discord.Reaction) -> list[discord.Member | discord.User]:
    """Return who has reacted. Discord lists those who used a Super Reaction apart."""
    kinds = [discord.ReactionType.normal, *([discord.ReactionType.burst] if reaction.burst_count else [])]
    return [user for kind in kinds async for user in reaction.users(type=kind)]
