"""Delivers one game's outbox. Each of its queues has its own task, so a queue that hangs or fails delays no other."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from functools import partial

import discord
from discord.utils import snowflake_time, utcnow

from bot.chat import permissions
from bot.chat.delivery import requests
from bot.chat.delivery.admin_notices import AdminNotifier
from bot.chat.delivery.backoff import Backoff, start_sleep
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.furnishing.furnisher import Furnisher
from bot.chat.delivery.recorder import Recorder
from bot.chat.delivery.requests import Failure, cause_of
from bot.chat.delivery.sender import Sender
from bot.engine.furnishings import FORUM
from bot.engine.game import Game
from bot.engine.lifecycle import OUTAGE
from bot.engine.reactions import REACTIONS
from bot.engine.server_health import IssueKind, Notice
from bot.service import backlog, outbox, server_issues
from bot.service.collect_deliveries import Batch, Conditions, collect, proposals_channel
from bot.service.outbox import COMMANDS, DMS, EDITS, FURNISHING, MARKING, NOTICES, Delivery, Home, PartQueue

log = logging.getLogger(__name__)

#: These are the seconds between checks for deleted posts, in a game where people act and in one where nobody does.
CHECK_WHEN_PLAYED, CHECK_WHEN_QUIET = 600, 6 * 3_600
HOUR = 3_600
#: This is the key of the task that reads the outbox and sorts it into queues.
_SORTING = "sorting"


class DeliveryWorker:
    def __init__(
        self, context: DeliveryContext, game_id: int, by_guild: defaultdict[int, set["DeliveryWorker"]]
    ) -> None:
        self._context, self._game_id, self._by_guild = context, game_id, by_guild
        self._client, self._threads, self._store = context.client, context.threads, context.service.store
        self.home: Home | None = None
        self.tasks: dict[Hashable, asyncio.Task[None]] = {}
        #: The game has posts or notices that could not be sent yet.
        self.waiting = False
        self._backoff, self._recorder = Backoff(), Recorder(context, game_id)
        self._sender = Sender(context, game_id, self._recorder)
        self._notifier = AdminNotifier(context, game_id, self._sender, self._recorder)
        self._furnisher = Furnisher(context, game_id, self._sender, self._recorder)
        #: These parts of the furnishings have been visited since the server last changed.
        self._visited: set[str] = set()
        self._sort_wanted = self._stopping = self._played = False
        self._checked_at = time.monotonic()
        self._cards_under_way: dict[Hashable, set[Hashable]] = {}
        self._observed: server_issues.Observed | None = None
        self._refusing_channels: set[int] = set()
        self._retry: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self._sort_wanted = True
        self._recorder.retry_now()
        self._start(_SORTING, self._sort_into_queues)

    def set_home(self, home: Home) -> None:
        self.home = home
        self._recorder.server = home.guild_id
        self._by_guild[home.guild_id].add(self)

    def check_posts_soon(self) -> None:
        """Look for deleted posts the next time that the worker wakes."""
        self._checked_at -= CHECK_WHEN_QUIET

    def note_restart(self) -> None:
        self._sender.restarted = True

    def note_command(self) -> None:
        """Try again sooner, since someone is playing. Check the server too, in case an event was missed."""
        self._played = True
        observed, home = self._observed, self.home
        changed = observed and home and permissions.check_server(self._client, home).issues != observed
        if self._backoff.shorten(server_changed=False) or changed:
            self.wake()

    def note_server_change(self) -> None:
        self._backoff.shorten(server_changed=True)
        self._visited.clear()
        self.wake()

    def note_deleted_post(self, channel_id: int) -> None:
        if self._furnisher.forget_book(channel_id):
            self.note_server_change()

    def look_at_reactions(self) -> None:
        if REACTIONS in self._visited:
            self._visited.discard(REACTIONS)
            self.waiting = True
            self.wake()

    def stop(self) -> None:
        """Let each queue finish the delivery that it has begun, and begin no other."""
        self._stopping = True
        self._retry_in(None)
        self._recorder.stop()
        for queue, task in self.tasks.items():
            # A visit can take many minutes, and is safe to cut short.
            if isinstance(queue, PartQueue):
                task.cancel()

    def _start(self, queue: Hashable, work: Callable[[], Awaitable[None]]) -> None:
        if queue not in self.tasks and not self._stopping:
            self.tasks[queue] = asyncio.create_task(self._run(queue, work))

    async def _run(self, queue: Hashable, work: Callable[[], Awaitable[None]]) -> None:
        """Do a queue's work, back off if it fails, and then sort the outbox again if anything may be left."""
        failed = False
        try:
            await work()
        except Exception as error:
            if isinstance(error, requests.FAILURES) or Game.is_outage(error):
                log.warning("The mail of game %s must wait (%s): %s", self._game_id, queue, cause_of(error))
            else:
                log.exception("The outbox of game %s stopped", self._game_id)
            if Game.is_outage(error):
                # Asking the database costs nothing, so the wait does not grow.
                self._backoff.reset(queue)
            self._backoff.note_failure(queue, requests.failure_of(error), requests.retry_after(error))
            failed = self.waiting = True
        finally:
            del self.tasks[queue]
            self._cards_under_way.pop(queue, None)
        if queue == _SORTING:
            if failed:
                self._retry_in(self._backoff.waits()[queue])
        elif failed or self.waiting or _SORTING in self.tasks:
            self._sort_wanted = True
            self._start(_SORTING, self._sort_into_queues)

    def _retry_in(self, seconds: float | None) -> None:
        if self._retry:
            self._retry.cancel()
        if seconds is not None and not self._stopping:
            self._retry = start_sleep(seconds)
            self._retry.add_done_callback(lambda sleep: None if sleep.cancelled() else self.wake())

    async def _sort_into_queues(self) -> None:
        await self._client.wait_until_ready()
        while self._sort_wanted and not self._stopping:
            await self._context.flood_control.wait_until_idle()
            self._sort_wanted = False
            conditions, waits = self._conditions()
            batch = await self._threads.read(collect, self._store, self._game_id, utcnow(), conditions)
            if batch is None:
                return
            if batch.outdated:
                await self._reconcile(batch.home, conditions)
                continue
            if not (batch.needs_merging and await self._merge_backlog(batch, conditions)):
                self._start_queues(batch, conditions)
            self._backoff.reset(_SORTING)
            self._retry_in(min(waits, default=None) if self.waiting else None)

    def _conditions(self) -> tuple[Conditions, list[float]]:
        """Return what can and can't be sent at present, and the waits in seconds after which that may change."""
        if self.home is None:
            return Conditions(None, None, frozenset()), []
        server, backed_off = permissions.check_server(self._client, self.home), self._backoff.waits()
        observed: server_issues.Observed | None = server.issues
        waits = list(backed_off.values())
        blocked = {*backed_off, *server.blocked_channels, *self.tasks}.union(*self._cards_under_way.values())
        if server_issues.is_server_missing(server.issues):
            blocked |= {COMMANDS, FURNISHING, MARKING}
            if grace := self._context.missing_servers.grace_left(self.home.guild_id):
                observed, waits = None, [*waits, grace]
        elif any(kind == IssueKind.LACKING for kind, _ in server.issues) and server.blocked_channels:
            # The bot may have been timed out, and Discord sends no event when a time-out ends.
            waits.append(HOUR)
        if server.blocked_channels >= set(self.home.channels):
            blocked |= {EDITS, MARKING}
        check = time.monotonic() - self._checked_at >= (CHECK_WHEN_PLAYED if self._played else CHECK_WHEN_QUIET)
        check = check and EDITS not in blocked
        visited, visiting_forum = frozenset(self._visited), PartQueue(FORUM) in self.tasks
        return Conditions(self.home, observed, frozenset(blocked), check, visited, visiting_forum), waits

    async def _reconcile(self, home: Home, conditions: Conditions) -> None:
        """Learn the game's new home or, if it has not moved, store the issues that were observed there."""
        self._sort_wanted = True
        if home != conditions.home:
            self.set_home(home)
            return
        context = self._context
        offline_since = context.missing_servers.offline_since.get(home.guild_id)
        await self._threads.write(
            context.service.reconcile, self._game_id, utcnow(), conditions.observed, offline_since
        )
        # That may have resumed the game.
        context.wake_scheduler_by(utcnow())

    async def _merge_backlog(self, batch: Batch, conditions: Conditions) -> bool:
        """Merge the backlog of idle channels blocked for ten minutes. Return whether anything was merged."""
        home, now = batch.home, utcnow()
        lasting = {each.about for each in batch.issues if now - each.since >= OUTAGE}
        stuck = {
            channel
            for channel in set(home.channels) - self.tasks.keys()
            if self._backoff.failing_for(channel) >= OUTAGE.total_seconds()
            or (channel in conditions.blocked and lasting & {channel, home.guild_id})
        }
        goes_to = {False: home.channels[0], True: proposals_channel(home, conditions.observed)}
        blocked = [with_proposals for with_proposals, channel in goes_to.items() if channel in stuck]
        merged = bool(blocked) and await self._threads.write(backlog.merge, self._store, self._game_id, now, blocked)
        self._sort_wanted |= merged
        return merged

    def _start_queues(self, batch: Batch, conditions: Conditions) -> None:
        self._observed = conditions.observed
        self._refusing_channels = {each.about for each in batch.issues if each.kind == IssueKind.REFUSED}
        notice_due = any(each.notice == Notice.PENDING for each in batch.issues)
        self.waiting = batch.more_pending or notice_due or (conditions.observed is None)
        if batch.checked:
            self._checked_at, self._played = time.monotonic(), False
            self._furnisher.check_posts_soon()
            self._sort_wanted |= bool(self._visited)
            self._visited.clear()
        queues: dict[Hashable, list[Delivery]] = {}
        for delivery in batch.deliveries:
            if (
                delivery.queue == EDITS
                and delivery.kind == "card"
                and not permissions.can_post(self._granted(delivery))
            ):
                self.waiting = True
            else:
                queues.setdefault(delivery.queue, []).append(delivery)
        for queue, deliveries in queues.items():
            self._cards_under_way[queue] = {delivery.card for delivery in deliveries}
            if isinstance(queue, PartQueue):
                self._start(queue, partial(self._furnish, queue, deliveries))
            else:
                self._start(queue, partial(self._send_in_order, queue, deliveries))
        if (notice_due or self._notifier.has_members_to_check) and NOTICES not in conditions.blocked:
            self._start(NOTICES, partial(self._notify_admins, batch.home))

    async def _notify_admins(self, home: Home) -> None:
        await self._notifier.run(home)
        self._backoff.reset(NOTICES)

    async def _furnish(self, queue: PartQueue, deliveries: list[Delivery]) -> None:
        self._visited.add(queue.part)
        try:
            await self._furnisher.run(queue.part, deliveries)
        except Exception:
            self._visited.discard(queue.part)
            raise
        self._backoff.reset(queue)
        # The visit may have stored an issue, asked for cards or passed a post on.
        self.waiting = True

    def _granted(self, delivery: Delivery) -> discord.Permissions:
        assert self.home is not None
        granted = permissions.granted_in(self._client, delivery.destination, self.home.guild_id)
        return granted or discord.Permissions.none()

    async def _send_in_order(self, queue: Hashable, deliveries: list[Delivery]) -> None:
        home = self.home
        for each in deliveries:
            in_channel = each.kind in {"message", "card"}
            if self._stopping or self.home != home or (in_channel and not permissions.can_post(self._granted(each))):
                self.waiting = True
                return
            posted_as = each.posted and each.posted.message_id
            if await self._try_to_send(queue, each):
                await self._recorder.write(outbox.record, each, True)
                if each.message.thread and each.posted and each.posted.message_id != posted_as:
                    self.look_at_reactions()
        if self._notifier.has_members_to_check:
            self.waiting = True

    async def _try_to_send(self, queue: Hashable, delivery: Delivery) -> bool:
        """Return whether the delivery is finished with. Raise if the rest of its queue must wait too."""
        game_id, write = self._game_id, self._recorder.write
        try:
            await self._send(delivery)
        except requests.FAILURES as error:
            failure = requests.failure_of(error)
            if failure is Failure.PERMANENT:
                log.exception(
                    "Discord will never accept a %s of game %s; the log keeps its text", delivery.kind, game_id
                )
            elif failure is Failure.REFUSED and queue == DMS:
                self._notifier.note_closed_dms(delivery.destination)
            elif delivery.kind == "card" and delivery.posted and (queue != EDITS or failure is not Failure.UNCERTAIN):
                # One post's failed edit, pin or thread is no reason to delay the others.
                log.warning("A card of game %s must wait: %s", game_id, cause_of(error))
                self._backoff.note_failure(delivery.card, failure, requests.retry_after(error))
                self.waiting = True
                return False
            else:
                if failure is Failure.REFUSED and isinstance(queue, int):
                    await write(server_issues.report, game_id, utcnow(), IssueKind.REFUSED, queue, [cause_of(error)])
                raise
        self._backoff.reset(queue)
        self._backoff.reset(delivery.card)
        if queue in self._refusing_channels:
            self._refusing_channels.discard(delivery.destination)
            await write(server_issues.withdraw, game_id, utcnow(), IssueKind.REFUSED, queue)
        return True

    async def _send(self, delivery: Delivery) -> None:
        match delivery.kind:
            case "commands":
                await self._context.sync_commands(delivery.destination)
            case "mark":
                if self._granted(delivery).read_message_history:
                    await self._sender.mark_post(delivery)
            case "dm":
                if self._notifier.accepts_dms(delivery.destination):
                    await self._sender.send_message(delivery)
            case "message":
                await self._sender.send_message(delivery, self._granted(delivery))
                self._notifier.note_pinged(delivery.message.ping)
            case "confined":
                # Its thread may have been deleted or locked since, and then there is nobody left to read it.
                with requests.unless_refused():
                    await self._sender.send_message(delivery)
            case "card":
                is_new = delivery.posted is None
                if await self._sender.send_card(delivery, self._granted(delivery)) and delivery.posted:
                    age = utcnow() - snowflake_time(delivery.posted.message_id)
                    self._backoff.note_edit(delivery.card, old=age.total_seconds() >= HOUR)
                self._notifier.note_pinged(delivery.message.ping if is_new else ())
