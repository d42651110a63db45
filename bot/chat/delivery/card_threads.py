"""Starts a card's post in a forum, and names, tags and archives the thread that a card has."""

from typing import Any, Final

import discord

from bot.chat.delivery import requests
from bot.chat.delivery.context import DeliveryContext
from bot.chat.permissions import IN_A_FORUM
from bot.chat.rendering import Part, fit
from bot.service import outbox
from bot.service.outbox import Delivery
from bot.text.messages import Message
from models import Card

#: Discord archives a thread after this many minutes of silence, which is the most that it allows.
A_WEEK: Final = 10_080


class CardThreads:
    def __init__(self, context: DeliveryContext, game_id: int) -> None:
        self._context, self._client, self._game_id = context, context.client, game_id
        self._request = context.limiter.request

    def forum_for(self, delivery: Delivery) -> discord.ForumChannel | None:
        """Return the forum that the card is in, or that it is to go in, if the bot can post there."""
        forum = self._client.get_channel((delivery.posted or delivery).forum_id or 0)
        if isinstance(forum, discord.ForumChannel) and forum.permissions_for(forum.guild.me).is_superset(IN_A_FORUM):
            return forum
        return None

    async def post_in_forum(self, delivery: Delivery, part: Part) -> discord.Message | None:
        """Return the first message of the card's new post in the forum, or None if no forum takes it."""
        forum, message = self.forum_for(delivery), delivery.message
        if forum is None:
            return None
        with requests.unless_refused():
            if found := await self._unrecorded_post(forum, part):
                return found
            async with self._request():
                made = await forum.create_thread(
                    name=fit(message.thread, 100),
                    applied_tags=_tags(forum, message),
                    auto_archive_duration=A_WEEK,
                    **part.to_send(),
                )
            return made.message
        return None

    async def _unrecorded_post(self, forum: discord.ForumChannel, part: Part) -> discord.Message | None:
        """Look for the card's post among those newer than any recorded. A forum's post can't be given a nonce."""
        store = self._context.service.store
        recorded = await self._context.threads.read(outbox.last_post, store, self._game_id, forum.id)
        for thread in forum.threads:
            if thread.id > recorded and thread.owner_id == forum.guild.me.id:
                async with self._request():
                    messages = [each async for each in thread.history(limit=100, oldest_first=True)]
                if messages and part.has_same_heading(messages[0]):
                    return messages[0]
        return None

    async def label(self, card: Card, thread_id: int, message: Message) -> None:
        """Give the card's thread its name and tag, and archive it if the card has a result."""
        changes: dict[str, Any] = {"name": fit(message.thread, 100), "archived": bool(message.result)}
        if isinstance(forum := self._client.get_channel(card.forum_id or 0), discord.ForumChannel):
            changes["applied_tags"] = [str(tag.id) for tag in _tags(forum, message)]
        async with self._request():
            await self._client.http.edit_channel(thread_id, **changes)


def _tags(forum: discord.ForumChannel, message: Message) -> list[discord.ForumTag]:
    return [tag for tag in forum.available_tags if tag.name.casefold() == message.tag.casefold()][:1]
