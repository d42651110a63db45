"""Tracks how a game's rows in memory differ from the database's, and writes that difference."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, FromClause

from bot.storage.gateway import Values, gateway
from models import GameRecord, GameRow

Row = GameRow | GameRecord


@dataclass(slots=True)
class _Difference:
    row: Row
    stored: bool
    gone: bool = False
    #: The stored value of each column that has been touched, so that a change which is taken back writes nothing.
    before: dict[str, Any] = field(default_factory=dict)


class WriteBuffer:
    """A write buffer collects the rows that were added, removed or changed since it was last written."""

    def __init__(self) -> None:
        self._rows: dict[type[Row], dict[int, _Difference]] = defaultdict(dict)

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def part_in(self, tables: Collection[FromClause]) -> "WriteBuffer":
        """Return a buffer with the differences in these tables. Writing it leaves them pending in this one."""
        part = WriteBuffer()
        part._rows.update({model: rows for model, rows in self._rows.items() if model.__table__ in tables})
        return part

    def added(self, row: GameRow) -> None:
        difference = self._of(row, stored=False)
        difference.row, difference.gone = row, False

    def removed(self, row: GameRow) -> None:
        difference = self._of(row, stored=True)
        difference.gone = True
        difference.before = {name: getattr(row, name) for name in row.column_names} | difference.before

    def assigned(self, row: Row, column: str, before: Any) -> None:
        self._of(row, stored=True).before.setdefault(column, before)

    def write(self, connection: Connection) -> None:
        """Write and forget the differences. Rows of a table that need the same statement are written in one batch."""
        added: dict[type[Row], list[Values]] = defaultdict(list)
        removed: dict[type[Row], list[Values]] = defaultdict(list)
        changed: dict[tuple[type[Row], tuple[str, ...]], list[Values]] = defaultdict(list)
        for difference in (each for rows in self._rows.values() for each in rows.values()):
            model, values, before = type(difference.row), vars(difference.row), difference.before
            if difference.gone:
                if difference.stored:
                    removed[model].append(values)
            elif not difference.stored:
                added[model].append(values)
            elif columns := tuple(sorted(name for name in before if before[name] != values[name])):
                changed[model, columns].append(values)
        for model, rows in removed.items():
            gateway(model, connection).delete(connection, rows)
        for model, rows in added.items():
            gateway(model, connection).insert(connection, rows)
        for (model, columns), rows in changed.items():
            gateway(model, connection).update(connection, columns, rows)
        self._rows.clear()

    def _of(self, row: Row, *, stored: bool) -> _Difference:
        rows = self._rows[type(row)]
        if row.id not in rows:
            rows[row.id] = _Difference(row, stored)
        return rows[row.id]
