"""Reads and writes tables with statements that are compiled once.

`State` already knows what has changed, so the ORM's own tracking would only multiply the cost of each action.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any, cast

from sqlalchemy import JSON, Column, Connection, Dialect, Table, bindparam, delete, insert, select, update
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.elements import ClauseElement

from bot.storage import late_lock
from bot.storage.driver import run_in_driver
from models import Base
from models.frozen import freeze

Values = Mapping[str, Any]
Converter = Callable[[Any], Any]

_waiting: ContextVar[list[tuple[str, list[Any]]] | None] = ContextVar("waiting", default=None)


@contextmanager
def bound_first(connection: Connection) -> Iterator[None]:
    """Hold back the block's writes until it ends, so that their values are converted before the write lock is taken."""
    waiting: list[tuple[str, list[Any]]] = []
    token = _waiting.set(waiting)
    try:
        yield
    finally:
        _waiting.reset(token)
    for sql, bound in waiting:
        late_lock.before_writing(connection)
        run_in_driver(connection, sql, *bound)


class Statement:
    """A compiled statement takes each of its parameters by name from the values that it is given."""

    def __init__(self, statement: ClauseElement, dialect: Dialect) -> None:
        compiled = cast(SQLCompiler, statement.compile(dialect=dialect))
        self._sql, self._positional = compiled.string, dialect.positional
        self._names = tuple(compiled.positiontup or compiled.binds)
        self._pick = itemgetter(*self._names, self._names[0])
        writers = (compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect) for name in self._names)
        self._writers = [(place, write) for place, write in enumerate(writers) if write]

    def run(self, connection: Connection, *rows: Values) -> None:
        if bound := [self._bind(values) for values in rows]:
            if (waiting := _waiting.get()) is not None:
                waiting.append((self._sql, bound))
            else:
                late_lock.before_writing(connection)
                run_in_driver(connection, self._sql, *bound)

    def fetch(self, connection: Connection, values: Values) -> Sequence[Any]:
        return run_in_driver(connection, self._sql, self._bind(values))

    def _bind(self, values: Values) -> Any:
        # The picker takes one value too many, so that it gives a tuple even for a single parameter.
        bound = list(self._pick(values)[:-1])
        for place, write in self._writers:
            bound[place] = write(bound[place])
        return tuple(bound) if self._positional else dict(zip(self._names, bound, strict=True))


def _equal(columns: Iterable[Column[Any]]) -> list[Any]:
    return [column == bindparam(column.name, type_=column.type) for column in columns]


def _reader(column: Column[Any], dialect: Dialect) -> Converter | None:
    """Return a function that converts a whole column of the driver's values, or None if they need no conversion."""
    read = column.type.dialect_impl(dialect).result_processor(dialect, None)
    if read is None:
        return partial(map, freeze) if isinstance(column.type, JSON) else None
    if isinstance(column.type, JSON):
        parse = read
        read = lambda stored: freeze(parse(stored))  # noqa: E731

    def convert(stored: Sequence[Any]) -> Iterator[Any]:
        # Most columns hold a few values many times over. Rows can share them, since none can be changed in place.
        return map({each: read(each) for each in set(stored)}.__getitem__, stored)

    # PostgreSQL gives times in its own zone, where two that are an hour apart compare equal as summer time ends.
    return convert if dialect.name == "sqlite" else partial(map, read)


class Gateway:
    """A gateway reads and writes one model's table. Rows go in and come out as plain values."""

    def __init__(self, model: type[Base], dialect: Dialect) -> None:
        self._table, self._dialect = cast(Table, model.__table__), dialect
        self._key = list(self._table.primary_key)
        self._made: dict[tuple[Any, ...], Statement] = {}
        self._columns = tuple(column.name for column in self._table.columns)
        self._readers = [(place, read) for place, each in enumerate(self._table.c) if (read := _reader(each, dialect))]

    def select(self, connection: Connection, where: Values) -> list[dict[str, Any]]:
        """Return the rows whose columns equal `where`, in order of primary key. Their JSON values are read-only."""
        columns = list(zip(*self.columns_of(connection, self._columns, where), strict=True))
        for place, read in self._readers if columns else ():
            columns[place] = read(columns[place])
        return list(map(dict, map(zip, repeat(self._columns), zip(*columns, strict=True))))

    def columns_of(self, connection: Connection, columns: tuple[str, ...], where: Values) -> Sequence[Any]:
        """Return some columns of the rows that match `where`, as tuples of the driver's unconverted values."""

        def make() -> ClauseElement:
            wanted = select(*(self._table.c[name] for name in columns))
            return wanted.where(*_equal(self._table.c[name] for name in where)).order_by(*self._key)

        return self._statement(("select", columns, *where), make).fetch(connection, where)

    def lock(self, connection: Connection, key: Values, column: str) -> Any:
        """Lock a row until the transaction ends, and return a column's unconverted value, or None if it is gone."""

        def make() -> ClauseElement:
            return select(self._table.c[column]).where(*_equal(self._key)).with_for_update()

        return next((row[0] for row in self._statement(("lock", column), make).fetch(connection, key)), None)

    def insert(self, connection: Connection, rows: Sequence[Values]) -> None:
        """Insert rows. Each must give every column, except an id that the database chooses."""

        def make() -> ClauseElement:
            given = (column for column in self._table.c if column is not self._table.autoincrement_column)
            return insert(self._table).values(self._assigned(given)).inline()

        self._statement(("insert",), make).run(connection, *rows)

    def update(self, connection: Connection, columns: tuple[str, ...], rows: Sequence[Values]) -> None:
        def make() -> ClauseElement:
            changed = self._assigned(self._table.c[name] for name in columns)
            return update(self._table).where(*self._keyed()).values(changed)

        keyed = ({**row, **{f"key_{each.name}": row[each.name] for each in self._key}} for row in rows)
        self._statement(("update", *columns), make).run(connection, *keyed)

    def delete(self, connection: Connection, rows: Sequence[Values]) -> None:
        self._statement(("delete",), lambda: delete(self._table).where(*_equal(self._key))).run(connection, *rows)

    def _keyed(self) -> list[Any]:
        # These parameters need a prefix, because an UPDATE uses the columns' own names for the values that it sets.
        return [column == bindparam(f"key_{column.name}", type_=column.type) for column in self._key]

    @staticmethod
    def _assigned(columns: Iterable[Column[Any]]) -> dict[str, Any]:
        return {column.name: bindparam(column.name, type_=column.type) for column in columns}

    def _statement(self, purpose: tuple[Any, ...], make: Callable[[], ClauseElement]) -> Statement:
        if purpose not in self._made:
            self._made[purpose] = Statement(make(), self._dialect)
        return self._made[purpose]


_gateways: dict[tuple[type[Base], str], Gateway] = {}


def gateway(model: type[Base], connection: Connection) -> Gateway:
    key = model, connection.dialect.name
    if key not in _gateways:
        _gateways[key] = Gateway(model, connection.dialect)
    return _gateways[key]
