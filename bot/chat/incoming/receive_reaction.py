"""Receives reactions, and passes on those that are votes on a ballot."""

import logging
from functools import partial

import discord
from discord.ext.commands import Cog
from discord.utils import utcnow

from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.dispatcher import Dispatcher
from bot.engine.game import Game
from bot.service import reactions
from bot.text.refusal import Refusal

log = logging.getLogger(__name__)


class ReactionReceiver(Cog):
    """A reaction that this cog can't apply at once stays on its post, where delivery finds it."""

    def __init__(self, context: DeliveryContext, dispatcher: Dispatcher) -> None:
        self._context, self._dispatcher = context, dispatcher

    @Cog.listener("on_raw_reaction_add")
    @Cog.listener("on_raw_reaction_remove")
    async def _on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        context, me = self._context, self._context.client.user
        if me is None or event.guild_id is None or event.emoji.id or event.message_author_id not in {None, me.id}:
            return
        if event.user_id == me.id or (event.member and event.member.bot):
            return
        flood_control, emoji = context.flood_control, event.emoji.name
        try:
            # The ticket keeps a person's reactions and buttons in the order in which they were pressed.
            with flood_control.admit(event.user_id), flood_control.writing.ticket(event.user_id) as ticket:
                await ticket.wait()
                if post := await self._find_post(event.guild_id, event.message_id, emoji):
                    channel_name = getattr(context.client.get_channel(post.parent_id), "name", "")
                    what = post, channel_name, event.user_id, emoji, event.event_type == "REACTION_ADD"
                    apply = partial(reactions.apply, context.service, utcnow(), *what)
                    if due := await context.threads.write(apply, server=event.guild_id):
                        context.wake_scheduler_by(due)
                    self._dispatcher.wake()
        except Exception as error:
            if not (isinstance(error, Refusal) or Game.is_outage(error)):
                raise
            log.warning("A reaction in server %s must wait: %s", event.guild_id, type(error).__name__)
            self._dispatcher.look_at_reactions(event.guild_id)

    @Cog.listener("on_raw_reaction_clear")
    @Cog.listener("on_raw_reaction_clear_emoji")
    async def _on_cleared(self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent) -> None:
        self._dispatcher.look_at_reactions(event.guild_id or 0)

    async def _find_post(self, guild_id: int, message_id: int, emoji: str) -> reactions.Post | None:
        store = self._context.service.store
        return await self._context.threads.read(reactions.find_post, store, utcnow(), guild_id, message_id, emoji)
