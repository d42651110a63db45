"""Tells a game's admins of a server issue by the first route that works, and finds out who has left the server."""

import time
from collections.abc import Iterable
from dataclasses import replace

import discord
from discord.utils import utcnow

from bot.chat import permissions
from bot.chat.delivery import requests
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.recorder import Recorder
from bot.chat.delivery.sender import Sender
from bot.engine import players
from bot.engine.server_health import IssueKind, Notice, current_issues, describe_issue
from bot.service import outbox, server_issues
from bot.service.outbox import Delivery, Home
from bot.text.messages import Message
from models import ServerIssue

#: For this many seconds, the bot remembers that someone is in the server or accepts no DMs.
DAY = 86_400
MOST_ADMINS = 5
UNKNOWN_MEMBER = 10_007


class AdminNotifier:
    """This class sends one game's notices.

    Discord reports who leaves a server only under a privileged intent. So the bot looks up the members that a post
    pings, and those whom a DM fails to reach.
    """

    def __init__(self, context: DeliveryContext, game_id: int, sender: Sender, recorder: Recorder) -> None:
        self._context, self._game_id, self._sender, self._write = context, game_id, sender, recorder.write
        self._client, self._store = context.client, context.service.store
        self._members_to_check: set[int] = set()
        self._next_check: dict[int, float] = {}
        self._no_dms_until: dict[int, float] = {}

    @property
    def has_members_to_check(self) -> bool:
        return bool(self._members_to_check)

    def note_pinged(self, users: Iterable[int]) -> None:
        self._members_to_check.update(user for user in users if self._next_check.get(user, 0) <= time.monotonic())

    def note_closed_dms(self, user_id: int) -> None:
        self._no_dms_until[user_id] = time.monotonic() + DAY
        self._members_to_check.add(user_id)

    def accepts_dms(self, user_id: int) -> bool:
        return self._no_dms_until.get(user_id, 0) <= time.monotonic()

    async def run(self, home: Home) -> None:
        """Look up the members who may have left, and then send one notice of all the issues that are pending."""
        while self._members_to_check:
            user_id = min(self._members_to_check)
            if not await self._is_member(home, user_id):
                await self._write(server_issues.report, self._game_id, utcnow(), IssueKind.LEFT, user_id, [])
            self._next_check[user_id] = time.monotonic() + DAY
            self._members_to_check.discard(user_id)
        pending, message, refusing = await self._context.threads.read(self._draft_notice)
        if pending:
            told = await self._tell(home, f"n{self._game_id}.{max(pending)}", message, refusing)
            await self._write(
                server_issues.set_notice, self._game_id, utcnow(), pending, Notice.GIVEN if told else Notice.WAITING
            )

    def _draft_notice(self) -> tuple[list[int], Message, set[int]]:
        """Return the ids of the pending issues, the notice about them, and the channels that refuse posts."""
        with self._store.read(self._game_id, utcnow()) as game:
            pending = [each for each in current_issues(game) if each.notice == Notice.PENDING]
            lines = [f"⚠️ {describe_issue(game, each)}" for each in pending]
            admins = [each.user_id for each in players.seated(game) if each.admin and each.user_id]
            message = Message(
                "\n".join(lines),
                ping=tuple(admins[:MOST_ADMINS] or [game.record.founder_id]),
                ping_roles=tuple(filter(None, [game.record.admin_role_id])),
            )
            refusing = {each.about for each in game.state.all(ServerIssue) if each.kind == IssueKind.REFUSED}
            return [each.id for each in pending], message, refusing

    async def _is_member(self, home: Home, user_id: int) -> bool:
        """Return True unless Discord says that the user is not in the server."""
        guild = self._client.get_guild(home.guild_id)
        try:
            if guild:
                async with self._context.limiter.request():
                    await guild.fetch_member(user_id)
        except discord.HTTPException as error:
            if requests.is_temporary(error):
                raise
            return error.code != UNKNOWN_MEMBER
        return True

    async def _tell(self, home: Home, nonce: str, message: Message, refusing: set[int]) -> bool:
        """Try the game's channels, then DMs, then other games' channels in the server. Return whether one worked."""
        guild = self._client.get_guild(home.guild_id)
        admins = [each for each in message.ping if players.is_someone(each) and await self._is_member(home, each)]
        message = replace(message, ping=tuple(admins or filter(None, [guild.owner_id] if guild else [])))

        async def post_in_one_of(channels: Iterable[int]) -> bool:
            for channel in channels:
                usable = channel not in refusing and permissions.can_post(
                    permissions.granted_in(self._client, channel, home.guild_id)
                )
                if usable and await self._send(Delivery([], "message", channel, nonce, message=message)):
                    return True
            return False

        if await post_in_one_of(home.channels):
            return True
        for index, admin in enumerate(message.ping):
            if await self._send(Delivery([], "dm", admin, f"{nonce}.{index}", message=Message(message.text))):
                return True
        others = await self._context.threads.read(
            outbox.list_homes, self._store, self._context.service.shard, home.guild_id
        )
        return await post_in_one_of(each.channels[0] for game_id, each, _ in others if game_id != self._game_id)

    async def _send(self, delivery: Delivery) -> bool:
        with requests.unless_refused():
            await self._sender.send_message(delivery)
            return True
        return False
