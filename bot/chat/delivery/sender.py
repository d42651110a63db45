"""Makes the requests to Discord for one delivery. Each step is recorded, and a repeated step keeps its nonce."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import discord
from discord import Permissions
from discord.utils import time_snowflake, utcnow

from bot.chat.delivery import requests
from bot.chat.delivery.card_threads import A_WEEK, CardThreads
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.recorder import Recorder
from bot.chat.permissions import NEEDED
from bot.chat.rendering import Part, adapt_to_permissions, fit, render
from bot.service import long_arguments, outbox
from bot.service.outbox import Delivery
from bot.text.messages import Message
from models import Card
from models.archive import Post

UNKNOWN_MESSAGE, THREAD_ARCHIVED, THREAD_EXISTS = 10_008, 50_083, 160_004
#: A retry this soon can rely on its nonce.
_NONCE_KEPT = timedelta(minutes=2)


class Sender:
    """This class sends one game's posts, and makes sure that none is sent twice."""

    def __init__(self, context: DeliveryContext, game_id: int, recorder: Recorder) -> None:
        self._context, self._client, self._game_id, self._recorder = context, context.client, game_id, recorder
        self._request = context.limiter.request
        self._threads = CardThreads(context, game_id)
        #: The outbox had items at start-up, so the last process may have sent a post that it did not live to record.
        self.restarted = False
        #: This has the id of the last post that arrived in each channel.
        self._latest: dict[int, int] = {}
        #: For the nonce of each post that got no answer, this has when it was first sent, and an id that it follows.
        self._unanswered: dict[str, tuple[datetime, int]] = {}

    async def send_message(self, delivery: Delivery, granted: Permissions = NEEDED) -> None:
        """Send the parts of a message or a DM that have not been sent yet."""
        channel_id = delivery.destination
        if delivery.kind == "dm":
            async with self._request():
                channel_id = (await self._client.create_dm(discord.Object(delivery.destination))).id
        parts = await self._render(adapt_to_permissions(delivery.message, granted))
        for part in parts[delivery.parts_sent :]:
            nonce = f"{delivery.nonce}-{delivery.parts_sent}"
            is_elsewhere = delivery.place or delivery.message.only_in
            sent = await self._post(channel_id, nonce, part, follows=channel_id if is_elsewhere else 0)
            if delivery.entries:
                first, last = delivery.entries
                where = {"game_id": self._game_id, "channel_id": channel_id, "message_id": sent.id}
                delivery.sent.append(Post(**where, first_entry=first, last_entry=last))
            delivery.parts_sent += 1
            if delivery.parts_sent < len(parts):
                await self._recorder.write(outbox.record, delivery, False)

    async def _render(self, message: Message) -> list[Part]:
        """Render a message with the content of its stored picture."""
        if image := message.image:
            store = self._context.service.store
            data = await self._context.threads.read(outbox.read_picture, store, self._game_id, image.name)
            message = replace(message, image=replace(image, data=data or b""))
        parts = await render(message, self._game_id)
        for part in parts:
            if part.to_store:
                await self._recorder.write(long_arguments.save, self._game_id, utcnow(), part.to_store, True)
        return parts

    async def _post(
        self, channel_id: int, nonce: str, part: Part, *, is_card: bool = False, follows: int = 0
    ) -> discord.Message:
        """Send one Discord message, unless an earlier try may have arrived and the message is found in the channel.

        `follows` is the id of some earlier message, for a channel where no post may have been recorded.
        """
        channel, now = self._client.get_partial_messageable(channel_id), utcnow()
        first_try = now, max(time_snowflake(now - requests.CLOCK_SKEW), self._latest.get(channel_id, 0))
        since, after = self._unanswered.get(nonce, first_try)
        in_doubt = now - since > _NONCE_KEPT
        if self.restarted and channel_id not in self._latest:
            store = self._context.service.store
            recorded = await self._context.threads.read(outbox.last_post, store, self._game_id, channel_id)
            in_doubt, after = in_doubt or bool(recorded or follows), recorded or follows or after
        sent = (
            await self._find_post(channel, part.has_same_heading if is_card else part.has_same_text, after)
            if in_doubt
            else None
        )
        try:
            if sent is None:
                async with self._request():
                    sent = await channel.send(nonce=nonce, **part.to_send())
        except requests.FAILURES as error:
            if requests.failure_of(error) is requests.Failure.UNCERTAIN:
                self._unanswered[nonce] = since, after
            raise
        self._unanswered.pop(nonce, None)
        self._latest[channel_id] = sent.id
        return sent

    async def _find_post(
        self, channel: discord.PartialMessageable, matches: Callable[[discord.Message], bool], after: int
    ) -> discord.Message | None:
        """Look in the channel's history for a post that arrived so long ago that Discord has forgotten its nonce."""
        with suppress(discord.Forbidden):
            async with self._request():
                later = [each async for each in channel.history(limit=100, after=discord.Object(after))]
            return next(
                (each for each in later if each.author == self._client.user and not each.is_system() and matches(each)),
                None,
            )
        return None

    async def mark_post(self, delivery: Delivery) -> None:
        """Mark a post as undone, or take the mark off. The mark is a separate embed, so that it fits any post."""
        mark, message_id = delivery.message.text, delivery.posted.message_id if delivery.posted else delivery.card[1]
        # A post that was deleted, or that the bot can't see, can't be marked. The rewind's own post will do.
        with suppress(discord.NotFound, discord.Forbidden):
            async with self._request():
                post = await self._client.get_partial_messageable(delivery.destination).fetch_message(message_id)
                own = [each for each in post.embeds if each.type == "rich" and each.description not in outbox.MARKS]
                await post.edit(
                    embeds=[*own, discord.Embed(description=mark, colour=discord.Colour.orange())] if mark else own,
                    view=None if mark == outbox.UNDONE else discord.utils.MISSING,
                    allowed_mentions=discord.AllowedMentions.none(),
                )

    async def send_card(self, delivery: Delivery, granted: Permissions) -> bool:
        """Bring a card's post up to date, or post the card if it has none. Return whether that took an edit."""
        if forum := self._threads.forum_for(delivery):
            granted &= forum.permissions_for(forum.guild.me)
        delivery.message = adapt_to_permissions(delivery.message, granted, as_card=True)
        try:
            return await self._send_card(delivery, granted)
        except discord.HTTPException as error:
            if not (delivery.message.image and error.status in {400, 413}):
                raise
        # Discord's content filter may reject a player's picture, and the post must go out all the same.
        text = f"{delivery.message.text}\n-# Discord would not take its picture."
        delivery.message = replace(delivery.message, text=text, image=None)
        return await self._send_card(delivery, granted)

    async def _send_card(self, delivery: Delivery, granted: Permissions) -> bool:
        digest, card = delivery.digest, delivery.posted
        edited = card is not None and card.digest != digest
        if card and (edited or delivery.check) and not await self._edit_or_check(card, delivery, granted):
            card = None
        parts = await self._render(delivery.message) if card is None or card.unsent else []
        if card is None:
            delivery.posted = None
            in_forum = await self._threads.post_in_forum(delivery, parts[0])
            sent = in_forum or await self._post(delivery.destination, delivery.nonce, parts[0], is_card=True)
            kind, subject_id = delivery.card
            card = delivery.posted = Card(
                game_id=self._game_id,
                kind=kind,
                subject_id=subject_id,
                channel_id=sent.channel.id,
                forum_id=delivery.forum_id if in_forum else None,
                message_id=sent.id,
                # Discord answers a repeat with the first post, and the card may have changed since that.
                digest=digest if parts[0].has_same_text(sent) else "",
                attached=delivery.digest_of_files if parts[0].has_same_text(sent) else "",
                unsent=len(parts) - 1,
            )
            await self._recorder.write(outbox.record, delivery, False)
            if not card.digest:
                await self._edit_or_check(card, delivery, granted)
        while card.unsent:
            if card.unsent < len(parts):
                await self._post(card.channel_id, f"{card.message_id:x}-{card.unsent}", parts[-card.unsent])
            card.unsent -= 1
            await self._recorder.write(outbox.record, delivery, False)
        if not card.furnished:
            card.furnished = bool(card.forum_id) or await self._add_pin_or_thread(card, delivery, granted)
        if card.furnished and delivery.message.thread:
            await self._close_or_reopen_thread(card, delivery)
        return edited

    async def _close_or_reopen_thread(self, card: Card, delivery: Delivery) -> None:
        """Post the card's result in its thread and archive that, or open it again if a rewind took the result away."""
        text, thread_id = delivery.message.result, card.channel_id if card.forum_id else card.message_id
        result = hashlib.sha256(f"{thread_id} {text}".encode()).hexdigest()[:18] if text else ""
        if (card.result, card.closed) == (result, bool(result)):
            return
        if result and card.result != result:
            for place, part in enumerate(await self._render(Message(text))):
                with requests.unless_refused():
                    await self._post(thread_id, f"{result}-{place}", part, follows=card.message_id)
            card.result, card.closed = result, False
            await self._recorder.write(outbox.record, delivery, False)
        with requests.unless_refused():
            await self._threads.label(card, thread_id, delivery.message)
        card.result, card.closed = result, bool(result)

    async def _edit_or_check(self, card: Card, delivery: Delivery, granted: Permissions) -> bool:
        """Edit the post if the card has changed, and otherwise fetch it. Return whether the post is still there."""
        post = self._client.get_partial_messageable(card.channel_id).get_partial_message(card.message_id)
        digest, files, message = delivery.digest, delivery.digest_of_files, delivery.message
        keeps_files = bool(files) and card.attached == files
        part, *_ = await self._render(replace(message, image=None) if keeps_files else message)
        unchanged = card.digest == digest and granted.read_message_history
        try:
            async with self._request():
                try:
                    await (post.fetch() if unchanged else post.edit(**part.to_edit(keeps_files=keeps_files)))
                except discord.HTTPException as error:
                    if error.code != THREAD_ARCHIVED:
                        raise
                    card.closed = False
                    await self._client.http.edit_channel(card.channel_id, archived=False)
                    await post.edit(**part.to_edit(keeps_files=keeps_files))
        except (discord.NotFound, discord.Forbidden) as error:
            # A forum's post that can't be reached is as good as gone, since the card has another channel to go to.
            if error.code != UNKNOWN_MESSAGE and not card.forum_id:
                raise
            return False
        card.digest, card.attached = digest, files
        return True

    async def _add_pin_or_thread(self, card: Card, delivery: Delivery, granted: Permissions) -> bool:
        """Return whether the card has the pin or thread that it asks for. If not, its next change tries again."""
        http, pin, thread = self._client.http, delivery.message.pin, delivery.message.thread
        if not (pin or thread):
            return True
        if not (granted.read_message_history and (granted.pin_messages if pin else granted.create_public_threads)):
            return False
        try:
            async with self._request():
                if pin:
                    await http.pin_message(card.channel_id, card.message_id)
                if thread:
                    await http.start_thread_with_message(
                        card.channel_id, card.message_id, name=fit(thread, 100), auto_archive_duration=A_WEEK
                    )
        except discord.HTTPException as error:
            if requests.is_temporary(error):
                raise
            return error.code == THREAD_EXISTS
        return True
