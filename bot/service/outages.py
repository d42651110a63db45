"""Notices when players could not use the bot, and credits that time to their deadlines so that nobody forfeits.

An outage lasts while the process is down or frozen, while its database fails, or while it is cut off from Discord.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from threading import RLock

from sqlalchemy import ColumnElement, delete, exists, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from bot.engine import lifecycle, wrong_clock
from bot.engine.events import CardsOutdated
from bot.engine.game import Game
from bot.engine.lifecycle import OUTAGE
from bot.engine.reactions import REACTIONS, TIME_TO_READ, hold_ballots_open
from bot.service.shards import Heartbeats, Shard
from bot.service.store import Store
from bot.storage.gateway import gateway
from models import GameRecord, Heartbeat, PartChoice, Phase
from models.archive import Arrival
from models.delivery import OfflineServer

log = logging.getLogger(__name__)


class OutageTracker:
    """This class detects outages. Any thread may use it."""

    def __init__(self, store: Store, shard: Shard) -> None:
        self._store, self._shard = store, shard
        #: No action may pass one that is still crediting the games with an outage.
        self._crediting = RLock()
        self.outage_since: datetime | None = None
        #: The process has started, and has yet to credit the games for the time that it was down.
        self.just_started = False
        #: This is the last heartbeat by the game's clock and by the machine's. Skipping ahead moves only the first.
        self._last_heartbeat: tuple[datetime, float] | None = None

    def credit_downtime(self, now: datetime) -> None:
        """Credit each game with the time since the last stored heartbeat.

        Call this at start-up, before any timer fires.
        """
        with self._crediting:
            with Session(self._store.reader) as session:
                beats = Heartbeats(session)
            self._follow_clock_back(now)
            offline = self.offline_servers()
            for game_id, guild_id in self._running_games():
                if (last := beats.last_for(guild_id)) and now - last > OUTAGE:
                    since = min(last, offline.get(guild_id, last))
                    self._update_game(game_id, now, partial(lifecycle.credit_outage, since=since))
            self._end_outage(now)
            self.just_started = False

    def offline_servers(self) -> dict[int, datetime]:
        """Return since when each server is stored as being offline, by its id."""
        with Session(self._store.reader) as session:
            return {each.guild_id: each.since for each in session.scalars(select(OfflineServer))}

    def store_offline(self, guild_id: int, since: datetime | None) -> None:
        """Record since when Discord has had a server offline, or with None, that it no longer has."""
        with self._store.transaction() as session:
            session.execute(delete(OfflineServer).where(OfflineServer.guild_id == guild_id))
            if since:
                session.add(OfflineServer(guild_id=guild_id, since=since))

    def begin_outage(self, now: datetime) -> None:
        """Note that an outage began at `now`, unless one is already under way."""
        self.outage_since = self.outage_since or now

    def forget_last_heartbeat(self) -> None:
        """Keep a long wait for the next heartbeat from being taken as a sign that the machine slept."""
        self._last_heartbeat = None

    def heartbeat(self, now: datetime) -> None:
        """Credit any outage, and record that the bot is alive."""
        with self._crediting:
            self._credit_outage(now)
            self._store_heartbeat(now)
        self._store.purge_if_due()

    def credit_outage(self, now: datetime) -> None:
        """End the current outage, if there is one, and credit it to the games if it was long enough.

        Call this before a timer fires or a player acts. It raises if there is time to credit and the database is still
        away.
        """
        with self._crediting:
            self._credit_outage(now)

    def _credit_outage(self, now: datetime) -> None:
        if self.just_started:
            self.credit_downtime(now)
        last = self._last_heartbeat
        # A long gap on both clocks means that the process was frozen, or that its machine slept.
        if last and time.time() - last[1] > OUTAGE.total_seconds() and now - last[0] > OUTAGE:
            self.outage_since = last[0]
        # Both clocks are asked, since `now` alone may be that of an action which has waited.
        if last and last[1] - time.time() > OUTAGE.total_seconds() and last[0] - now > OUTAGE:
            self._follow_clock_back(now)
            self._store_heartbeat(now)
        if self.outage_since is None:
            return
        if now - self.outage_since <= OUTAGE:
            # A full disk need not stop anyone from reading.
            with suppress(DBAPIError):
                self._end_outage(now)
            return
        for game_id, _ in self._running_games():
            self._update_game(game_id, now, partial(lifecycle.credit_outage, since=self.outage_since))
        self._end_outage(now)

    def _end_outage(self, now: datetime) -> None:
        """Record a heartbeat, once no ballot can close without the reactions of even the shortest outage."""
        uses_reactions = exists().where(
            PartChoice.game_id == GameRecord.id, PartChoice.part == REACTIONS, PartChoice.on
        )
        for game_id, _ in self._running_games(uses_reactions, GameRecord.next_due < now + TIME_TO_READ):
            self._update_game(game_id, now, hold_ballots_open)
        self._store_heartbeat(now)

    def _running_games(self, *conditions: ColumnElement[bool]) -> list[tuple[int, int]]:
        """Return the id and server of each running game, leaving those just imported to `resume_if_imported`."""
        here = select(GameRecord.id, GameRecord.guild_id).where(GameRecord.id.not_in(select(Arrival.game_id)))
        with self._store.reader.connect() as connection:
            running = connection.execute(here.where(GameRecord.phase == Phase.RUNNING, self._shard.games, *conditions))
            return [(game_id, guild_id) for game_id, guild_id in running]

    def _follow_clock_back(self, now: datetime) -> None:
        dated_ahead = select(GameRecord.id).where(wrong_clock.dated_after(now), self._shard.games)
        with self._store.reader.connect() as connection:
            ahead = connection.scalars(dated_ahead.where(GameRecord.id.not_in(select(Arrival.game_id)))).all()
        for game_id in ahead:
            self._update_game(game_id, now, wrong_clock.follow_back)

    def _update_game(self, game_id: int, now: datetime, update: Callable[[Game], None]) -> None:
        try:
            with self._store.write(game_id, now, background=True) as game:
                update(game)
        except Exception as error:
            if Game.is_outage(error):
                raise
            log.exception("Could not move the deadlines of game %s after an outage", game_id)

    def _store_heartbeat(self, now: datetime) -> None:
        last, machine_time = self._last_heartbeat, time.time()
        if last:
            # `now` may be that of an action which has waited for hours behind a frozen database.
            machine_time = min(machine_time, last[1] + (now - last[0]).total_seconds())
        with self._store.transaction() as session:
            session.merge(Heartbeat(id=self._shard.heartbeat_id, at=now))
        self.outage_since, self._last_heartbeat = None, (now, machine_time)


def resume_if_imported(game: Game) -> None:
    """If the game was just imported or restored, credit the time that its move took as an outage, and redraw its posts.

    An import leaves its game overdue, so that this is the first thing to happen to it.
    """
    connection = game.state.session.connection()
    arrivals = gateway(Arrival, connection)
    arrived = arrivals.select(connection, {"game_id": game.record.id})
    if not arrived:
        return
    wrong_clock.follow_back(game)
    lifecycle.reseed_if_restored(game)
    lifecycle.credit_outage(game, arrived[0]["since"])
    with game.entry("outage"):
        game.refresh_commands()
        game.hooks.report(CardsOutdated())
    arrivals.delete(connection, arrived)
