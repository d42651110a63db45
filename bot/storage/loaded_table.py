"""Holds one table's rows in memory, with indexes that are built on first use."""

from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Any

from models import GameRow


class LoadedTable:
    """This has the rows of one model that a `State` has loaded or added. Some of them may have become history."""

    def __init__(self, model: type[GameRow], rows: Iterable[GameRow]) -> None:
        self.rows: dict[int, Any] = {row.id: row for row in rows}
        #: Rows may come back out of order. Sorting after each would make a long undo quadratic.
        self.is_sorted = True
        self._key = model.natural_key
        self._by_key: dict[Any, Any] | None = None
        #: These are the rows by the first column of their natural key, and then by id.
        self._groups: dict[Any, dict[int, Any]] | None = None

    def in_order(self) -> Collection[Any]:
        if not self.is_sorted:
            self.rows, self.is_sorted = dict(sorted(self.rows.items())), True
        return self.rows.values()

    def find(self, key: object) -> Any:
        """Return the row with this natural key, or None. A key is a tuple, or a bare value if it has one column."""
        if self._by_key is None:
            rows = self.in_order()
            self._by_key = dict(zip(map(attrgetter(*self._key), rows), rows, strict=True))
        return self._by_key.get(key)

    def group(self, value: object) -> list[Any]:
        """Return the rows in play whose natural key starts with this value, oldest first."""
        if self._groups is None:
            self._groups = {}
            for row in self.rows.values():
                self._groups.setdefault(getattr(row, self._key[0]), {})[row.id] = row
        return [row for _, row in sorted(self._groups.get(value, {}).items()) if row.is_live]

    def add(self, row: GameRow) -> None:
        if row.is_live and row.id < next(reversed(self.rows), 0):
            self.is_sorted = False
        self.rows[row.id] = row
        if self._by_key is not None:
            self._by_key[attrgetter(*self._key)(row)] = row
        if self._groups is not None:
            self._groups.setdefault(getattr(row, self._key[0]), {})[row.id] = row

    def remove(self, row: GameRow) -> None:
        del self.rows[row.id]
        if self._by_key:
            self._by_key.pop(attrgetter(*self._key)(row), None)
        if self._groups:
            del self._groups[getattr(row, self._key[0])][row.id]

    def drop_indexes(self) -> None:
        self._by_key = self._groups = None
