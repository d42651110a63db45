"""Wakes the bot when a timer falls due, and records a heartbeat to show that the bot is alive."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from apscheduler.schedulers import base as scheduler_base
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord.ext import tasks
from discord.ext.commands import Cog
from discord.utils import utcnow
from sqlalchemy.exc import DBAPIError

from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery.dispatcher import Dispatcher
from bot.chat.flood_control import FloodControl
from bot.chat.missing_servers import MissingServers
from bot.engine.game import Game
from bot.service.game_service import GameService

log = logging.getLogger(__name__)

#: This is well inside the ten minutes that count as an outage.
HEARTBEAT = timedelta(minutes=4)
_HEARTBEAT_WHILE_SKIPPING = timedelta(hours=2)
RETRY = timedelta(seconds=30)


class _DiscordClock(datetime):
    @classmethod
    def now(cls, tz: tzinfo | None = None) -> Any:
        return utcnow().astimezone(tz)


# APScheduler has no setting for its clock. On Discord this changes nothing; in the demo, it follows a skip ahead.
scheduler_base.datetime = _DiscordClock


class Scheduler(Cog):
    """This cog fires the games' timers. They live in the database, and APScheduler has one job, for the earliest."""

    def __init__(
        self,
        service: GameService,
        threads: DatabaseThreads,
        flood_control: FloodControl,
        missing_servers: MissingServers,
        dispatcher: Dispatcher,
        renew_lock: Callable[[], None],
    ) -> None:
        self._renew_lock = renew_lock
        self._timers, self._outages, self._threads = service.timers, service.outages, threads
        self._flood_control, self._missing_servers, self._dispatcher = flood_control, missing_servers, dispatcher
        # By default a job that is a second late is thrown away.
        self._jobs = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._next_wake: datetime | None = None
        self._check_wanted = False
        self._firing: asyncio.Task[None] | None = None
        self._last_beat, self._last_beat_at = time.perf_counter(), utcnow()
        #: While the bot is disconnected from Discord, no timer fires and no heartbeat is recorded.
        self._disconnected_at: datetime | None = None

    async def cog_load(self) -> None:
        # Nothing happens until the gateway connects, so starts that never get that far add up to one outage.
        self._disconnected_at = utcnow()
        self._jobs.start()
        self._heartbeat.start()

    async def cog_unload(self) -> None:
        running = [task for task in (self._firing, self._heartbeat.get_task()) if task]
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        self._jobs.shutdown(wait=False)

    def wake(self) -> None:
        """Fire whatever is overdue, in the background."""
        self._check_wanted = True
        if self._firing is None or self._firing.done():
            self._firing = asyncio.create_task(self._fire_overdue())

    def wake_by(self, due: datetime | None) -> None:
        """Make sure that the scheduler wakes no later than `due`."""
        if due is not None and (self._next_wake is None or due < self._next_wake):
            self._next_wake = due
            self._jobs.add_job(self._on_due, "date", run_date=due, id="wake", replace_existing=True, max_instances=9)

    def note_database_failure(self) -> None:
        """Begin an outage, and wake again soon to learn how long it lasted and to fire what fell due."""
        if self._jobs.running:
            self._outages.begin_outage(utcnow())
            self.wake_by(utcnow() + RETRY)

    @Cog.listener()
    async def on_disconnect(self) -> None:
        self._disconnected_at = self._disconnected_at or utcnow()
        self._outages.begin_outage(self._disconnected_at)

    @Cog.listener("on_resumed")
    @Cog.listener()
    async def on_connect(self) -> None:
        if self._disconnected_at:
            # An action that was under way at the disconnection will have ended the outage, so it is begun again.
            self._outages.begin_outage(self._disconnected_at)
            self._disconnected_at = None
            self.wake()

    async def _on_due(self) -> None:
        self._next_wake = None
        self.wake()

    async def _fire_overdue(self) -> None:
        """Fire timers one batch at a time, so that a player's action waits behind one batch at most."""
        threads, outages, failed = self._threads, self._outages, set[int]()
        while self._check_wanted and not self._disconnected_at:
            self._check_wanted = False
            try:
                if outages.just_started or outages.outage_since:
                    await threads.write(
                        outages.credit_downtime if outages.just_started else outages.heartbeat, utcnow()
                    )
                    self._dispatcher.wake()
                offline = set(self._missing_servers.offline_since)
                overdue, later = await threads.read(self._timers.overdue, utcnow(), offline)
            except Exception:
                log.exception("Could not look for due timers")
                overdue, later = [], utcnow() + RETRY
            self.wake_by(later)
            players_first = True
            for game_id in (each for each in overdue if each not in failed):
                # If the bot never becomes idle, timers alternate with players instead of waiting for them.
                players_first = players_first and await self._flood_control.wait_until_idle()
                if self._disconnected_at:
                    return
                self._check_wanted = True
                try:
                    await threads.write(self._timers.catch_up, game_id, utcnow())
                except Exception as error:
                    log.exception("Could not fire the timers of game %s", game_id)
                    failed.add(game_id)
                    self.wake_by(utcnow() + RETRY)
                    # The other games would fail in the same way, each with its own lines in the log.
                    if Game.is_outage(error):
                        break
                self._dispatcher.wake()

    @tasks.loop(seconds=HEARTBEAT.total_seconds())
    async def _heartbeat(self) -> None:
        """Record a heartbeat, and look for timers that another process set."""
        # Skipping ahead would make thousands of beats in a moment, of which only the last matters.
        too_soon = self._heartbeat.current_loop > 0 and time.perf_counter() - self._last_beat < 10
        # The beats that a sleeping machine missed also come in a rush, but with the clock standing still.
        skipping = too_soon and utcnow() - self._last_beat_at > HEARTBEAT / 2
        interval = _HEARTBEAT_WHILE_SKIPPING if skipping else HEARTBEAT
        self._heartbeat.change_interval(seconds=interval.total_seconds())
        if skipping:
            self._outages.forget_last_heartbeat()
        elif not too_soon:
            self._last_beat, self._last_beat_at = time.perf_counter(), utcnow()
            await self._threads.write(self._record_heartbeat)
            self.wake()
            # The heartbeat has already logged a database that is away.
            with suppress(DBAPIError):
                if self._heartbeat.current_loop and not self._disconnected_at:
                    await self._dispatcher.notice_other_processes()
        # discord.py dates each beat from the last, so a clock that was set back would stop them for as long.
        if (self._heartbeat.next_iteration or utcnow()) - utcnow() > interval + HEARTBEAT:
            self._heartbeat.restart()

    @_heartbeat.after_loop
    async def _last_heartbeat(self) -> None:
        await self._threads.write(self._record_heartbeat)

    def _record_heartbeat(self) -> None:
        if self._disconnected_at:
            return
        try:
            self._outages.heartbeat(utcnow())
            self._renew_lock()
        except Exception:
            self._outages.begin_outage(utcnow())
            log.exception("Could not record a heartbeat")
