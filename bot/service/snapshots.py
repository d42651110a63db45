"""Keeps read-only copies of games between reads, so that a keystroke or a redrawn post need not load its game."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from threading import Lock

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from bot.engine.game import Game
from bot.engine.library import Library
from bot.storage.state import State
from bot.text.refusal import Refusal
from models import GameRecord, GameRow, Player

#: A row is named by its model and its id.
Rows = set[tuple[type[GameRow], int]]

SNAPSHOTS_KEPT, _COMMITS_KEPT = 12, 500
#: A snapshot that is more rows behind than this is loaded afresh, which is then quicker than fetching each.
_MOST_ROWS = 500


class Snapshots:
    """This is a cache of read-only games, which any thread may use.

    The writer notes which rows each commit changed. A snapshot is reused only if those notes lead from its revision to
    the database's, so another process's commit, or one that was not noted, has the game loaded afresh.
    """

    def __init__(self, reader: Engine, library: Library) -> None:
        self._reader, self._library, self._lock = reader, library, Lock()
        #: A snapshot is taken out of here while it is in use, so no two threads share one.
        self._idle: OrderedDict[int, tuple[int, Game]] = OrderedDict()
        #: By a game's id and revision, this has the revision that the next commit made, and the rows that it changed.
        self._commits: OrderedDict[tuple[int, int], tuple[int, Rows]] = OrderedDict()

    def note_commit(self, game_id: int, before: int, after: int, rows: Rows) -> None:
        if after > before and len(rows) <= _MOST_ROWS:
            with self._lock:
                self._commits[game_id, before] = after, rows
                if len(self._commits) > _COMMITS_KEPT:
                    self._commits.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.popitem()[1][1].state.unload()

    @contextmanager
    def read(self, game_id: int, now: datetime) -> Iterator[Game]:
        """Open a game as `Store.read` does. A row that is kept after the block may be updated by a later read."""
        with Session(self._reader, autoflush=False) as session:
            game = self._current(State.load(session, game_id, readonly=True), now)
            revision = game.record.revision
            try:
                yield game
            except Refusal:
                self._keep(revision, game)
                raise
        self._keep(revision, game)

    def _current(self, fresh: State, now: datetime) -> Game:
        """Return the kept snapshot brought up to the fresh state, which has loaded only its record, or else that."""
        with self._lock:
            revision, game = self._idle.pop(fresh.record.id, (0, None))
            rows = self._changed_since(revision, fresh.record) if game else None
        if game is None or rows is None:
            if game:
                game.state.unload()
            return Game(self._library, fresh, now)
        # Checked effects are described with players' names and the game's time zone, but do not depend on those rows.
        if game.record.timezone != fresh.record.timezone or any(model is Player for model, _ in rows):
            game.state.drop_all_memos()
        game.state.catch_up(fresh.session, fresh.record, sorted(rows, key=lambda row: row[1]))
        # Checked effects refer to this very object, so it is reset and not replaced.
        Game.__init__(game, self._library, game.state, now)
        return game

    def _changed_since(self, revision: int, record: GameRecord) -> Rows | None:
        rows: Rows = set()
        while revision < record.revision and (commit := self._commits.get((record.id, revision))):
            revision = commit[0]
            rows |= commit[1]
        return rows if revision == record.revision and len(rows) <= _MOST_ROWS else None

    def _keep(self, revision: int, game: Game) -> None:
        if not game.state.is_sound:
            return
        game.state.mark_saved()
        with self._lock:
            self._idle[game.record.id] = revision, game
            if len(self._idle) > SNAPSHOTS_KEPT:
                self._idle.popitem(last=False)[1][1].state.unload()
