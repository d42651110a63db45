"""Delivering the outbox. Each game has its own task, started on demand, so one bad channel delays no other."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import aiohttp
import discord
from discord.utils import utcnow

from bot.chat.rendering import fit, render
from bot.engine import mail
from bot.engine.mail import Parcel
from models import Card
from models.archive import Post

if TYPE_CHECKING:
    from bot.chat.client import ScribeBot

log = logging.getLogger(__name__)

FIRST_RETRY, LAST_RETRY = 30, 3_600
UNKNOWN_MESSAGE, THREAD_EXISTS = 10_008, 160_004
_UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)


class Outbox:
    def __init__(self, bot: "ScribeBot") -> None:
        self._bot = bot
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._more: set[int] = set()
        self._retries: dict[int, tuple[float, asyncio.TimerHandle]] = {}

    def kick(self, *game_ids: int) -> None:
        """Send what has been committed since the last kick, and anything owed by these games. The sites follow."""
        self._bot.publisher.kick()
        fresh = self._bot.store.have_posts
        for game_id in {*game_ids, *(fresh.pop() for _ in range(len(fresh)))}:
            self._more.add(game_id)
            if game_id not in self._tasks:
                self._tasks[game_id] = asyncio.create_task(self._drain(game_id))

    async def start(self) -> None:
        self.kick(*await self._bot.read(mail.games_with_mail, self._bot.store, self._bot.shard))

    async def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        for _, handle in self._retries.values():
            handle.cancel()

    async def _drain(self, game_id: int) -> None:
        #: Items that failed, or that wait behind one that did, so that a channel's posts keep their order.
        held_back: set[int] = set()
        blocked: set[int] = set()
        failed = False
        try:
            await self._bot.wait_until_ready()
            while game_id in self._more:
                self._more.discard(game_id)
                parcels = await self._bot.read(mail.collect, self._bot.store, game_id, utcnow(), set(held_back))
                if sum(len(parcel.item_ids) for parcel in parcels) >= mail.AT_ONCE:
                    self._more.add(game_id)
                for parcel in parcels:
                    if parcel.destination in blocked or not await self._try(game_id, parcel):
                        held_back.update(parcel.item_ids)
                        # An edit that Discord refuses for now is no reason to hold new posts.
                        if parcel.posted is None and parcel.kind != "mark":
                            blocked.add(parcel.destination)
                    if parcel.kind == "mark" and game_id in self._more:
                        break
        except Exception:
            log.exception("The outbox of game %s stopped", game_id)
            failed = True
        finally:
            del self._tasks[game_id]
        self._plan_retry(game_id, needed=failed or bool(held_back))

    def _plan_retry(self, game_id: int, *, needed: bool) -> None:
        delay = FIRST_RETRY / 2
        if game_id in self._retries:
            delay, handle = self._retries.pop(game_id)
            handle.cancel()
        if needed:
            delay = min(delay * 2, LAST_RETRY)
            self._retries[game_id] = delay, asyncio.get_running_loop().call_later(delay, self.kick, game_id)

    async def _try(self, game_id: int, parcel: Parcel) -> bool:
        card = None
        try:
            if parcel.kind == "commands":
                await self._bot.syncer.refresh(parcel.destination)
            elif parcel.kind == "card":
                card = await self._deliver_card(game_id, parcel)
            elif parcel.kind == "mark":
                card = await self._mark(parcel)
            elif parcel.kind in {"message", "dm"}:
                await self._deliver_message(game_id, parcel)
        except _UNREACHABLE as error:
            malformed = isinstance(error, discord.HTTPException) and error.code == 50_035
            if malformed:
                log.exception("Discord will never accept a %s of game %s; the log keeps its text", parcel.kind, game_id)
            elif parcel.kind != "dm":
                log.warning("Could not deliver a %s of game %s, and will try again: %s", parcel.kind, game_id, error)
                return False
        await self._bot.write(mail.strike_off, self._bot.store, parcel, card)
        return True

    async def _deliver_message(self, game_id: int, parcel: Parcel) -> None:
        channel: discord.abc.Messageable = self._bot.get_partial_messageable(parcel.destination)
        if parcel.kind == "dm":
            channel = await self._bot.create_dm(discord.Object(parcel.destination))
        parts = await render(parcel.message, game_id)
        for part in parts[parcel.parts_sent :]:
            sent = await channel.send(nonce=f"{parcel.nonce}-{parcel.parts_sent}", **part.to_send())
            if parcel.entries:
                first, last = parcel.entries
                where = {"game_id": game_id, "channel_id": parcel.destination, "message_id": sent.id}
                parcel.sent.append(Post(**where, first_entry=first, last_entry=last))
            parcel.parts_sent += 1
            if parcel.parts_sent < len(parts):
                await self._bot.write(mail.note_progress, self._bot.store, parcel)

    async def _mark(self, parcel: Parcel) -> Card | None:
        """The mark is an embed of its own, so that it fits any post and can be taken off again."""
        mark = parcel.message.text
        # A post that was deleted, or is out of the bot's reach, can't be marked. The correction stands for it.
        with suppress(discord.NotFound, discord.Forbidden):
            post = await self._bot.get_partial_messageable(parcel.destination).fetch_message(parcel.card[1])
            own = [each for each in post.embeds if each.type == "rich" and each.description not in mail.MARKS]
            await post.edit(
                embeds=own + [discord.Embed(description=mark, colour=discord.Colour.orange())] * bool(mark),
                view=None if mark == mail.UNDONE else discord.utils.MISSING,
                allowed_mentions=discord.AllowedMentions.none(),
            )
        return parcel.posted

    async def _deliver_card(self, game_id: int, parcel: Parcel) -> Card:
        channel = self._bot.get_partial_messageable(parcel.destination)
        (part, *overflow), card = await render(parcel.message, game_id), parcel.posted
        # The status post is checked even when unchanged, so that a deleted one comes back.
        if card and (card.digest != parcel.digest or parcel.message.pin):
            try:
                if card.digest == parcel.digest:
                    await channel.fetch_message(card.message_id)
                else:
                    await channel.get_partial_message(card.message_id).edit(**part.to_edit())
                card.digest = parcel.digest
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
                card = None
        if card is None:
            sent = await channel.send(nonce=parcel.nonce, **part.to_send())
            kind, subject_id = parcel.card
            card = Card(
                game_id=game_id,
                kind=kind,
                subject_id=subject_id,
                channel_id=channel.id,
                message_id=sent.id,
                digest=parcel.digest,
            )
            await self._bot.write(mail.note_card, self._bot.store, card)
            for place, more in enumerate(overflow):
                await channel.send(nonce=f"{parcel.nonce}-{place}", **more.to_send())
        if not card.furnished:
            # The game can go on without its pin or thread. The card's next change tries again.
            with suppress(*_UNREACHABLE):
                await self._furnish(card, parcel)
                card.furnished = True
        return card

    async def _furnish(self, card: Card, parcel: Parcel) -> None:
        http = self._bot.http
        if parcel.message.pin:
            await http.pin_message(card.channel_id, card.message_id)
        if parcel.message.thread:
            try:
                await http.start_thread_with_message(
                    card.channel_id, card.message_id, name=fit(parcel.message.thread, 100), auto_archive_duration=10_080
                )
            except discord.HTTPException as error:
                if error.code != THREAD_EXISTS:
                    raise
