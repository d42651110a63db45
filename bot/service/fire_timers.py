"""Finds the games that have overdue timers, and fires those timers."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select

from bot.engine import timers
from bot.engine.game import Game
from bot.service.outages import OutageTracker, resume_if_imported
from bot.service.shards import Shard
from bot.service.store import Store
from bot.storage.late_lock import Overtaken
from models import GameRecord

#: This many timers fire in one transaction. A flush for each timer would cost several times as much.
BATCH = 500


class TimerRunner:
    def __init__(self, store: Store, shard: Shard, outages: OutageTracker) -> None:
        self._store, self._shard, self._outages = store, shard, outages

    def overdue(self, now: datetime, except_servers: Collection[int] = ()) -> tuple[list[int], datetime | None]:
        """Return the ids of the games with timers due, and the time when the next of the other games falls due."""
        with self._store.reader.connect() as connection:
            due = select(GameRecord.id, GameRecord.guild_id).where(GameRecord.next_due <= now, self._shard.games)
            games = connection.execute(due.order_by(GameRecord.next_due)).all()
            later = select(func.min(GameRecord.next_due)).where(GameRecord.next_due > now, self._shard.games)
            return [game for game, server in games if server not in except_servers], connection.scalar(later)

    def catch_up(self, game_id: int, now: datetime, *, background: bool = True) -> None:
        """Fire one batch of a game's overdue timers. A timer whose changes can't be stored is set aside."""
        self._outages.credit_outage(now)
        for size in (BATCH, 1):
            try:
                with self._store.write(game_id, now, background=background, lock_late=True) as game:
                    resume_if_imported(game)
                    timers.fire_overdue(game, size)
                    self._store.update_next_due(game)
                return
            except Overtaken:
                # Whatever is still overdue is found by the caller's next look.
                return
            except Exception as error:
                # The database refused a row. Only firing one timer at a time shows which of them wrote it.
                if Game.is_outage(error):
                    raise
                failure = error
        with self._store.write(game_id, now) as game:
            if timer := timers.upcoming(game):
                timers.set_aside(game, timer, failure)
                if game.record.forgiven_until and timer.due < game.record.forgiven_until:
                    timers.sum_up_if_caught_up(game)
