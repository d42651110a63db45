"""Opening a game for one transaction, and writing down what happened in it."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session, configure_mappers

from bot.engine import database, timers
from bot.engine.game import Game
from bot.engine.library import Library
from bot.engine.narration import to_outbox
from bot.engine.state import State
from bot.engine.tables import gateway
from models import GameRecord, JournalEntry, OutboxItem

#: Loading a game costs several times what a vote does, so the most recently played stay in memory.
GAMES_KEPT = 64


class Store:
    """`write` and `create` belong to one thread. `read` is for any."""

    def __init__(self, url: str, library: Library, *, durable: bool = True) -> None:
        # Rows that are loaded without the ORM would never set this off.
        configure_mappers()
        self.library = library
        self.writer = database.connect(url, writes=True, durable=durable)
        self.reader = database.connect(url, writes=False)
        #: Called after each commit with the game and its new journal entries.
        self.observer: Callable[[Game, list[dict[str, Any]]], None] | None = None
        #: Games with new outbox items, for the sender to take.
        self.have_posts: set[int] = set()
        self._kept: OrderedDict[int, Game] = OrderedDict()

    def close(self) -> None:
        self._kept.clear()
        self.writer.dispose()
        self.reader.dispose()

    @contextmanager
    def create(self, record: GameRecord, now: datetime) -> Iterator[Game]:
        session = self._session()
        with self._committing(session) as opened:
            session.add(record)
            session.flush()
            session.expunge(record)
            opened.append(Game(self.library, State(session, record), now))
            yield opened[0]

    @contextmanager
    def write(self, game_id: int, now: datetime) -> Iterator[Game]:
        """Holds the game's row lock. A game in memory is trusted only if no other process has written since."""
        game = self._kept.pop(game_id, None)
        session = game.state.session if game else self._session()
        with self._committing(session) as opened:
            connection = session.connection()
            revision = gateway(GameRecord, connection).lock(connection, {"id": game_id}, "revision")
            if game is None or game.record.revision != revision:
                game = Game(self.library, State.load(session, game_id), now)
            game.now = now
            opened.append(game)
            yield game

    @contextmanager
    def read(self, game_id: int, now: datetime) -> Iterator[Game]:
        """A snapshot that waits for no writer. Overdue timers have not fired in it."""
        with Session(self.reader, autoflush=False) as session:
            yield Game(self.library, State.load(session, game_id, readonly=True), now)

    def guild_of(self, game_id: int) -> int | None:
        """The server of a game that is in memory."""
        game = self._kept.get(game_id)
        return game.record.guild_id if game else None

    @staticmethod
    def note_next_due(game: Game) -> None:
        """The alarm clock finds due games by this column, without opening any."""
        timer = timers.upcoming(game)
        game.record.next_due = timer.due if timer else None

    def _session(self) -> Session:
        return Session(self.writer, autoflush=False)

    @contextmanager
    def _committing(self, session: Session) -> Iterator[list[Game]]:
        """Commit the game that the body opens. After any failure it is forgotten, and next read afresh."""
        opened: list[Game] = []
        try:
            yield opened
            game = opened[0]
            has_posts = self._save(game)
            session.commit()
        except BaseException:
            session.close()
            raise
        entries, game.entries, game.lines = game.entries, [], []
        game.state.committed()
        if has_posts:
            self.have_posts.add(game.record.id)
        self._kept[game.record.id] = game
        if len(self._kept) > GAMES_KEPT:
            self._kept.popitem(last=False)
        if self.observer:
            try:
                self.observer(game, entries)
            finally:
                session.commit()

    def _save(self, game: Game) -> bool:
        record, connection = game.record, game.state.session.connection()
        if game.state.changes or game.entries:
            record.revision += 1
            record.last_id = game.state.last_id
            self.note_next_due(game)
        game.state.flush()
        if game.entries:
            gateway(JournalEntry, connection).insert(connection, game.entries)
        posts = []
        for kind, payload in to_outbox(game.lines):
            if kind == "message" and game.entries:
                payload["entries"] = game.entries[0]["number"], game.entries[-1]["number"]
            posts.append(
                {"game_id": record.id, "kind": kind, "payload": payload, "nonce": secrets.token_hex(9), "parts_sent": 0}
            )
        if posts:
            gateway(OutboxItem, connection).insert(connection, posts)
        return bool(posts)
