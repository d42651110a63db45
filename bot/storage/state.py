"""Keeps one game's rows in memory, and records every change to them.

Rule code works on plain lists: a table loads on first use, and nothing is written until the commit or a query of
history. The record of changes supplies the journal, and is also how part of a transaction is undone.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypeVar, cast
from weakref import WeakValueDictionary

from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlalchemy.sql.util import find_tables

from bot.storage import late_lock
from bot.storage.gateway import gateway
from bot.storage.loaded_table import LoadedTable
from bot.storage.write_buffer import WriteBuffer
from models import GameRecord, GameRow
from models.frozen import freeze

R = TypeVar("R", bound=GameRow)
T = TypeVar("T")

#: A change has this in place of a column's name when its row was added.
ADDED = "+"
#: A change has this in place of a column's name when its row was removed.
REMOVED = "-"
_UNKNOWN: Any = object()
#: This much `State.work` counts as one step. Listing a row is 1, and the rest are in proportion to their time.
WORK_PER_STEP = 25
_LOOK_UP, _CHANGE, _QUERY, _QUERIED_ROW = 2, 10, 2_000, 100
#: A query that needs more rows written than this keeps them, since writing them for each query would be too slow.
_MOST_TAKEN_BACK = 500


class Change(NamedTuple):
    row: GameRow | GameRecord
    #: A column's name, ADDED or REMOVED.
    what: str
    before: Any = None


class ReadOnly(RuntimeError):
    """Code tried to change a snapshot."""


class Missing(LookupError):
    """A row that the game needs does not exist."""

    def __init__(self, model: type, row_id: int) -> None:
        super().__init__(f"no {model.__name__} has id {row_id}")
        self.model, self.row_id = model, row_id


class State:
    """This is `game.state`, through which a mechanic finds, adds and removes the game's rows.

    To change a row, assign to its attribute. The change is saved and journalled with the action.
    """

    def __init__(self, session: Session, record: GameRecord, *, readonly: bool = False) -> None:
        #: The ORM session, for tables that are not game state, such as the journal. A game's rows belong to no session.
        self.session = session
        self.record = record
        self.readonly = readonly
        self.last_id = record.last_id
        #: Every change since the last save, oldest first.
        self.changes: list[Change] = []
        #: False once the database has refused a write. The transaction can then only be rolled back.
        self.is_sound = True
        #: This counts the rows that are read and changed, so that effects can be charged for them. Loading a table and
        #: building a memo are left out, so that the count never depends on what happens to be cached.
        self.work = 0
        #: This rises for a model whenever one of its rows changes, and also when a change is undone.
        self.edits = Counter[type]()
        self._models_read: set[type] | None = None
        self._buffer = WriteBuffer()
        self._tables: dict[type[GameRow], LoadedTable] = {}
        #: Rows of history that were dropped from the tables but are still referred to, so that no row is in memory
        #: twice.
        self._evicted: WeakValueDictionary[tuple[type[GameRow], int], Any] = WeakValueDictionary()
        #: These rows in the tables may be history, so that saving need not look at the rest.
        self._may_be_history: set[GameRow] = set()
        self._removed: set[int] = set()
        self._memos: dict[Hashable, Any] = {}
        self._memos_by_model: dict[type, set[Hashable]] = {}
        self._watcher = self._assigned
        record.watch(self._watcher)

    @classmethod
    def load(cls, session: Session, game_id: int, *, readonly: bool = False) -> Self:
        connection = session.connection()
        found = gateway(GameRecord, connection).select(connection, {"id": game_id})
        if not found:
            raise Missing(GameRecord, game_id)
        return cls(session, GameRecord.from_stored(found[0]), readonly=readonly)

    def all(self, model: type[R]) -> list[R]:
        """Return the rows of a table that are in play, oldest first."""
        rows = self._table(model).in_order()
        found = list(rows) if model.live_when is None else [row for row in rows if row.is_live]
        self.work += len(found)
        return found

    def find(self, model: type[R], *key: object) -> R | None:
        """Return the row in play whose `natural_key` columns have these values, or None."""
        self.work += _LOOK_UP
        row: R | None = self._table(model).find(key if len(key) > 1 else key[0])
        return row if row is None or model.live_when is None or row.is_live else None

    def group(self, model: type[R], value: object) -> list[R]:
        """Return the rows in play whose `natural_key` starts with this value, oldest first."""
        found = self._table(model).group(value)
        self.work += _LOOK_UP + len(found)
        return found

    def pairs(self, model: type[GameRow], key: str, value: str) -> dict[Any, Any]:
        """Return one text column by another, without loading rows. Use it for a large table that seldom changes."""

        def read() -> dict[Any, Any]:
            if model in self._tables:
                return dict(map(attrgetter(key, value), self.all(model)))
            connection = self.session.connection()
            return dict(gateway(model, connection).columns_of(connection, (key, value), {"game_id": self.record.id}))

        return self.memo((model, key, value), (model,), read)

    def get(self, model: type[R], row_id: int) -> R | None:
        """Return the row with this id, whether it is in play or history, or None."""
        self.work += _LOOK_UP
        row: R | None = self._table(model).rows.get(row_id)
        keeps_history = model.history_only or model.live_when is not None
        if row is None and keeps_history and row_id not in self._removed and 0 < row_id <= self.last_id:
            row = next((self._row_from(model, values) for values in self._fetch(model, id=row_id)), None)
        return row

    def need(self, model: type[R], row_id: int) -> R:
        """Return the row with this id, as `get` does, but raise `Missing` if there is none."""
        row = self.get(model, row_id)
        if row is None:
            raise Missing(model, row_id)
        return row

    def select(self, model: type[R]) -> Select[R]:
        """Start a SELECT of this game's rows of a table, to narrow with `where` and pass to `query`."""
        return select(model).where(model.game_id == self.record.id)

    def query(self, statement: Select[R]) -> list[R]:
        """Return the rows that a statement from `select` finds, history included.

        This first writes the pending changes to the tables that it reads, so keep it out of code that runs for each
        world event.
        """
        connection = self.session.connection()
        pending = self._buffer and self._buffer.part_in(find_tables(statement))
        if (lock := late_lock.of(connection)) and self.is_sound and 0 < len(pending) <= _MOST_TAKEN_BACK:
            # Keeping the changes would keep the write lock too, and every other game would wait for this action.
            self.is_sound = False
            pending.write(connection)
            try:
                found = self._load(statement)
            finally:
                lock.give_back(connection)
                self.is_sound = True
        else:
            if pending or not self.is_sound:
                self.flush()
            found = self._load(statement)
        self.work += _QUERY + _QUERIED_ROW * len(found)
        return found

    def need_all(self, model: type[R], row_ids: Collection[int]) -> list[R]:
        """Return the rows with these ids, as `need` does, but with one query at most. It writes no pending change."""
        table, work = self._table(model).rows, self.work
        if absent := [each for each in row_ids if each not in table and each not in self._removed]:
            self._load(self.select(model).where(model.id.in_(absent)))
        found = [self.need(model, each) for each in row_ids]
        self.work = work + _QUERY + _QUERIED_ROW * len(found)
        return found

    def _load(self, statement: Select[R]) -> list[R]:
        model = statement.column_descriptions[0]["entity"]
        return [self._row_from(model, dict(each)) for each in self.session.connection().execute(statement).mappings()]

    def flush(self) -> None:
        """Write the pending changes to the database, without committing them."""
        if not self.is_sound:
            raise RuntimeError("the database refused an earlier write of this transaction")
        if self._buffer:
            self.is_sound = False
            self._buffer.write(self.session.connection())
            self.is_sound = True

    def add(self, row: R) -> R:
        """Add a new row to the game, give it its id, and return it."""
        self.last_id += 1
        return self.restore(row, self.last_id)

    def restore(self, row: R, row_id: int) -> R:
        """Bring back a row that was removed, under its old id."""
        row.game_id, row.id = self.record.id, row_id
        self._record_change(Change(row, ADDED))
        self._insert(row)
        return row

    def remove(self, row: GameRow) -> None:
        """Remove a row from the game."""
        self._record_change(Change(row, REMOVED))
        self._delete(row)

    def memo(self, key: Any, sources: tuple[type, ...], build: Callable[[], T]) -> T:
        """Return the result of `build`, cached under `key` until a row of one of the `sources` models changes."""
        if self._models_read is not None:
            self._models_read.update(sources)
        value: T = self._memos.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            work = self.work
            value = self._memos[key] = build()
            self.work = work
            for model in sources:
                self._memos_by_model.setdefault(model, set()).add(key)
        return value

    @contextmanager
    def noting_reads(self) -> Iterator[set[type]]:
        """Yield a set that collects the models which the block reads, directly or through a memo. Don't nest it."""
        self._models_read = set()
        try:
            yield self._models_read
        finally:
            self._models_read = None

    def revert(self, mark: int) -> None:
        """Undo every change after the first `mark` of `changes`."""
        for row, what, before in self.changes[mark:][::-1]:
            self._drop_memos(type(row))
            if what == ADDED:
                self._delete(cast(GameRow, row))
            elif what == REMOVED:
                self._insert(cast(GameRow, row))
            else:
                setattr(row, what, before)
        del self.changes[mark:]

    def sort_tables(self) -> None:
        """Sort each table by id. Call this after rows have come back into play from history, which is in no order."""
        for table in self._tables.values():
            table.is_sorted = False
            table.drop_indexes()

    def mark_saved(self) -> None:
        """Forget the changes, once all are written, and drop history so that memory holds only what is in play."""
        self.changes.clear()
        self._removed.clear()
        for row in self._may_be_history:
            if not row.is_live and (table := self._table(model := type(row))).rows.get(row.id) is row:
                self._evicted[model, row.id] = table.rows.pop(row.id)
                table.drop_indexes()
        self._may_be_history.clear()

    def catch_up(self, session: Session, record: GameRecord, rows: Iterable[tuple[type[GameRow], int]]) -> None:
        """Make a read-only state current in a new session, given its record there and the rows changed since.

        Rows are updated in place, because memos that are still good may refer to them.
        """
        self.session, self.last_id = session, record.last_id
        vars(self.record).update({name: getattr(record, name) for name in record.column_names})
        stored: list[GameRow] = []
        for model, row_id in rows:
            self._drop_memos(model)
            if model in self._tables:
                stored += (found := [model.from_stored(each, self._watcher) for each in self._fetch(model, id=row_id)])
                if not found and (gone := self._tables[model].rows.get(row_id)):
                    self._delete(gone)
        for row in stored:
            model = type(row)
            known = self._tables[model].rows.get(row.id) or self._evicted.get((model, row.id)) or row
            if any(getattr(known, name) != getattr(row, name) for name in model.natural_key):
                self._tables[model].drop_indexes()
            vars(known).update(vars(row))
            # History at the end of a table would hide from `LoadedTable.add` that the next row is out of order.
            if known.is_live:
                self._adopt(known)
            self._may_be_history.add(known)
        self.work, self._buffer = 0, WriteBuffer()
        self.mark_saved()

    def drop_all_memos(self) -> None:
        """Have every memo built again when it is next asked for."""
        self._memos.clear()
        self._memos_by_model.clear()

    def unload(self) -> None:
        """Free the rows at once. They refer back to this state, so they would otherwise wait for a full collection."""
        self._tables.clear()
        self._may_be_history.clear()
        self.drop_all_memos()

    def _table(self, model: type[GameRow]) -> LoadedTable:
        if self._models_read is not None:
            self._models_read.add(model)
        if model not in self._tables:
            live = dict([model.live_when]) if model.live_when else {}
            stored = [] if model.history_only else self._fetch(model, **live)
            self._tables[model] = LoadedTable(model, (model.from_stored(each, self._watcher) for each in stored))
        return self._tables[model]

    def _fetch(self, model: type[GameRow], **where: object) -> list[dict[str, Any]]:
        connection = self.session.connection()
        return gateway(model, connection).select(connection, {"game_id": self.record.id, **where})

    def _row_from(self, model: type[R], values: dict[str, Any]) -> R:
        known = self._table(model).rows.get(values["id"]) or self._evicted.get((model, values["id"]))
        row: R = known or model.from_stored(values | {name: freeze(values[name]) for name in model.json_columns})
        self._adopt(row)
        return row

    def _adopt(self, row: GameRow) -> None:
        table = self._table(type(row))
        if row.id not in table.rows:
            row.watch(self._watcher)
            if not row.is_live:
                self._may_be_history.add(row)
            table.add(row)

    def _insert(self, row: GameRow) -> None:
        self._adopt(row)
        self._removed.discard(row.id)
        self._buffer.added(row)

    def _delete(self, row: GameRow) -> None:
        self._table(type(row)).remove(row)
        self._removed.add(row.id)
        self._buffer.removed(row)

    def _assigned(self, row: GameRow | GameRecord, column: str, before: Any) -> None:
        if isinstance(row, GameRecord):
            self._buffer.assigned(row, column, before)
            if column in GameRecord.bookkeeping:
                return
        else:
            # Code may still hold a row that was removed, which must not be taken for one that is stored.
            if row.id not in self._removed and self._table(type(row)).rows.get(row.id, row) is row:
                self._buffer.assigned(row, column, before)
            if column in row.natural_key:
                self._table(type(row)).drop_indexes()
            if row.live_when and column == row.live_when[0]:
                self._may_be_history.add(row)
        self._record_change(Change(row, column, before))

    def _record_change(self, change: Change) -> None:
        if self.readonly:
            self.is_sound = False
            raise ReadOnly(f"{type(change.row).__name__} was changed while only reading")
        self.work += _CHANGE
        self.changes.append(change)
        self._drop_memos(type(change.row))

    def _drop_memos(self, model: type) -> None:
        self.edits[model] += 1
        for key in self._memos_by_model.pop(model, ()):
            self._memos.pop(key, None)
