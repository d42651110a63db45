"""Opens a game for one transaction, and commits its state, journal entries and posts together."""

import logging
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from threading import RLock
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.orm import Session, configure_mappers

from bot.engine import furnishings, timers
from bot.engine.game import Game
from bot.engine.library import Library
from bot.engine.narration import ForgetElsewhere, to_outbox
from bot.service.game_cache import GameCache
from bot.service.snapshots import Rows, Snapshots
from bot.storage import database, erasure, late_lock
from bot.storage.gateway import bound_first, gateway
from bot.storage.state import State
from bot.text.markdown import escape, listing
from models import GameRecord, GameRow, JournalEntry, OutboxItem
from models.archive import StoredPosting

log = logging.getLogger(__name__)


def outbox_row(game_id: int, kind: str, payload: dict[str, Any]) -> dict[str, Any]:
    """Return a new outbox item as a row. Its nonce lets Discord recognise a post that is sent twice."""
    return {"game_id": game_id, "kind": kind, "payload": payload, "nonce": secrets.token_hex(9), "parts_sent": 0}


def _posts_of(game: Game) -> list[dict[str, Any]]:
    """Return the outbox rows for everything that the game has said since the last flush."""
    posts = []
    for kind, payload in to_outbox([*game.lines, *furnishings.outdated(game)]):
        if kind in {"message", "placed", "confined"} and game.entries:
            payload["entries"] = game.entries[0]["number"], game.entries[-1]["number"]
        posts.append(outbox_row(game.record.id, kind, payload))
    return posts


def _erase(connection: Connection, record: GameRecord, wanted: erasure.Erasure) -> bool:
    """Erase a person, and post which rules that has reworded, so that none changes unseen. Return whether it has."""
    if reworded := erasure.erase(connection, record, wanted):
        rules = f"{'rules' if reworded[1:] else 'rule'} {listing(map(escape, reworded))}"
        text = f"**{wanted.stand_in.name}** has taken the place of that person's name in {rules}."
        gateway(OutboxItem, connection).insert(connection, [outbox_row(record.id, "message", {"text": text})])
    return bool(reworded)


def _lock_game(connection: Connection, game_id: int) -> int | None:
    """Lock a game's row, and return its revision, or None if it is gone."""
    revision: int | None = gateway(GameRecord, connection).lock(connection, {"id": game_id}, "revision")
    return revision


@dataclass
class _Written:
    """This records what a transaction has flushed so far."""

    entries: list[dict[str, Any]] = field(default_factory=list)
    has_posts: bool = False
    rows: Rows = field(default_factory=set)
    revisions: int = 0
    erasures: list[erasure.Erasure] = field(default_factory=list)
    elsewhere: list[ForgetElsewhere] = field(default_factory=list)


class Store:
    """A store opens games in one database. Any thread may use it, and each game has one writer at a time."""

    def __init__(self, url: str, library: Library, *, durable: bool = True) -> None:
        # Rows that are loaded without the ORM would never set this off.
        configure_mappers()
        self.library = library
        self.writer = database.connect(url, writes=True, durable=durable)
        self.reader = database.connect(url, writes=False)
        #: Reads that happen at every vote or keystroke go through this.
        self.snapshots = Snapshots(self.reader, library)
        #: If set, this is called after each commit with the game and its new journal entries.
        self.observer: Callable[[Game, list[dict[str, Any]]], None] | None = None
        #: These games have new outbox items. The dispatcher empties the set.
        self.games_with_new_posts: set[int] = set()
        self.cached = GameCache()
        self._is_sqlite = self.writer.dialect.name == "sqlite"
        #: Our threads wait here for SQLite's write lock, since its own waiting polls, and gives up after five seconds.
        self._write_lock: AbstractContextManager[Any] = RLock() if self._is_sqlite else nullcontext()
        #: By server, these people have been forgotten by one game, and have yet to be by the others.
        self.to_forget: dict[int, list[tuple[GameRecord, ForgetElsewhere]]] = {}
        #: Whether something has been erased whose bytes may still be in the database's file.
        self.purge_is_owed = False
        self._next_purge = 0.0

    def purge_if_due(self, *, at_once: bool = False) -> None:
        """Rid the file of erased bytes. That holds up every game, so a large file waits fifty times what it took."""
        began = time.perf_counter()
        if not self.purge_is_owed or (began < self._next_purge and not at_once):
            return
        try:
            with self._write_lock:
                self.purge_is_owed = not database.purge(self.writer)
        except sqlite3.Error as error:
            log.warning("Could not yet rid the database's file of what was erased: %s", error)
        took = time.perf_counter() - began
        self._next_purge = began + 50 * max(took - 0.25, 5 if self.purge_is_owed else 0)

    def drop_cached_games(self) -> None:
        self.snapshots.clear()
        self.cached.clear()

    def close(self) -> None:
        self.purge_if_due(at_once=True)
        self.drop_cached_games()
        self.writer.dispose()
        self.reader.dispose()

    @contextmanager
    def transaction(self, game_id: int | None = None) -> Iterator[Session]:
        """Open a session for writing rows that are no part of a game's state. Commit when the block ends.

        Name the game if a new row refers to it. On PostgreSQL that row would wait for the game's lock, and time out.
        """
        turn = nullcontext() if game_id is None else self.cached.borrow(game_id)
        with turn, self._write_lock, Session(self.writer) as session, session.begin():
            yield session

    @contextmanager
    def create(self, record: GameRecord, now: datetime) -> Iterator[Game]:
        """Insert a new game and open it. Commit when the block ends."""
        session = self._session()
        with self._write_lock, self._committing(session) as opened:
            session.add(record)
            session.flush()
            session.expunge(record)
            opened.append(Game(self.library, State(session, record), now))
            yield opened[0]

    @contextmanager
    def write(
        self, game_id: int, now: datetime, *, background: bool = False, lock_late: bool = False
    ) -> Iterator[Game]:
        """Open a game under its row lock, and commit when the block ends.

        A cached game is used only if no other process has written to it since. A game that is opened for `background`
        work goes to the end of the cache that is dropped first. With `lock_late`, other games can write to a SQLite
        file until this one first does, but the caller must start again after `Overtaken`.
        """
        with self.cached.borrow(game_id) as game, ExitStack() as held:
            session, options = game.state.session if game else self._session(), None
            # The simulator reads a game between its actions, which begins the next transaction.
            if lock_late and self._is_sqlite and not session.in_transaction():
                lock = late_lock.LateLock(self._write_lock, lambda again: _lock_game(again, game_id) == revision)
                options = {late_lock.OPTION: held.enter_context(lock)}
            else:
                held.enter_context(self._write_lock)
            with self._committing(session, game_id, background=background) as opened:
                revision = _lock_game(session.connection(execution_options=options), game_id)
                if game is None or game.record.revision != revision:
                    game = Game(self.library, State.load(session, game_id), now)
                game.now = now
                opened.append(game)
                yield game

    @contextmanager
    def read(self, game_id: int, now: datetime) -> Iterator[Game]:
        """Open a read-only snapshot of a game, without waiting for the writer. Overdue timers have not fired in it."""
        with Session(self.reader, autoflush=False) as session:
            state = State.load(session, game_id, readonly=True)
            yield Game(self.library, state, now)
            state.unload()

    @staticmethod
    def update_next_due(game: Game) -> None:
        """Store the time of the game's next timer, so that the scheduler can find due games without opening any."""
        timer = timers.upcoming(game)
        game.record.next_due = timer.due if timer else None

    def flush(self, game: Game) -> None:
        """Write all that has happened, without committing. The next action sees the game as if it were committed."""
        record, session = game.record, game.state.session
        connection, written = session.connection(), session.info[_Written]
        erasures = [line for line in game.lines if isinstance(line, erasure.Erasure)]
        if game.state.changes or game.entries or erasures:
            record.revision += 1
            written.revisions += 1
            written.rows |= {(type(row), row.id) for row, _, _ in game.state.changes if isinstance(row, GameRow)}
            record.last_id = game.state.last_id
            self.update_next_due(game)
        posts, postings = _posts_of(game), [posting for entry in game.entries for posting in entry["postings"]]
        with bound_first(connection):
            game.state.flush()
            for model, rows in (JournalEntry, game.entries), (StoredPosting, postings), (OutboxItem, posts):
                if rows:
                    gateway(model, connection).insert(connection, rows)
            game.state.mark_saved()
        written.has_posts |= bool(posts)
        session.flush()
        session.expire_all()
        written.entries += game.entries
        written.erasures += erasures
        written.elsewhere += [line for line in game.lines if isinstance(line, ForgetElsewhere)]
        game.entries, game.lines = [], []

    def _session(self) -> Session:
        return Session(self.writer, autoflush=False)

    @contextmanager
    def _committing(self, session: Session, game_id: int = 0, *, background: bool = False) -> Iterator[list[Game]]:
        """Commit the game that the block appends to the yielded list. After any failure, drop it from the cache."""
        opened: list[Game] = []
        session.info[_Written] = written = _Written()
        try:
            yield opened
            game = opened[0]
            self.flush(game)
            for each in written.erasures:
                written.has_posts |= _erase(session.connection(), game.record, each)
            try:
                session.commit()
            finally:
                # A commit that seems to fail may have been taken, and only its answer lost.
                if written.has_posts:
                    self.games_with_new_posts.add(game.record.id)
        except BaseException:
            self.cached.forget(game_id)
            session.close()
            raise
        for person in written.elsewhere:
            self.to_forget.setdefault(game.record.guild_id, []).append((game.record, person))
        if written.erasures:
            # The rows in memory are from before the erasure.
            self.cached.forget(game_id)
            self.snapshots.clear()
            self.purge_is_owed = True
        else:
            revision = game.record.revision
            self.snapshots.note_commit(game.record.id, revision - written.revisions, revision, written.rows)
            self.cached.keep(game, background=background)
        self.purge_if_due()
        if self.observer and not written.erasures:
            try:
                self.observer(game, written.entries)
            finally:
                session.commit()
