"""Copies every row between a SQLite and a PostgreSQL database of the same schema."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, Connection, MetaData, Table, Text, bindparam, cast, func, insert, select, text
from sqlalchemy.exc import DataError, IntegrityError

from bot.storage.database import DatabaseUnusable

_ROWS_AT_ONCE = 1_000


def tables_in(connection: Connection, *only: str) -> dict[str, Table]:
    """Return the tables as they are stored, whatever the models say. Each comes after those that it refers to."""
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: not only or name in only)
    return {table.name: table for table in schema.sorted_tables if table.name != "alembic_version"}


def copy_rows(source: Connection, target: Connection) -> None:
    """Copy all of the bot's tables, with their id counters.

    The SQLite side says which tables those are, since a PostgreSQL database may also hold another program's.
    """
    originals, copies = tables_in(source), tables_in(target)
    for name in originals if _is_sqlite(source) else copies:
        if name not in originals or name not in copies or set(originals[name].c.keys()) != set(copies[name].c.keys()):
            raise DatabaseUnusable(f"The table `{name}` is not as its schema's migrations made it.")
        try:
            _copy_table(source, originals[name], target, copies[name])
        except (DataError, IntegrityError) as error:
            problem = type(error.orig).__name__
            raise DatabaseUnusable(f"The table `{name}` has a value that the copy can't hold ({problem}).") from None
        if last := _last_id(source, originals[name]):
            _set_last_id(target, copies[name], last)


def _is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def _copy_table(source: Connection, original: Table, target: Connection, copy: Table) -> None:
    # JSON is copied as text, so that it arrives letter for letter.
    as_text = {column.name for column in original.c if isinstance(column.type, JSON)}
    reading = select(*(cast(each, Text).label(each.name) if each.name in as_text else each for each in original.c))
    texts = {name: bindparam(name, type_=Text) for name in as_text}
    writing = insert(copy).values(
        {name: each if _is_sqlite(target) else cast(each, JSON) for name, each in texts.items()}
    )
    for rows in source.execute(reading.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
        target.execute(writing, [{name: in_utc(value) for name, value in row.items()} for row in rows])
    read, written = (
        side.scalar(select(func.count()).select_from(table)) for side, table in ((source, original), (target, copy))
    )
    if read != written:
        raise DatabaseUnusable(f"The table `{copy.name}` has {read} rows, but its copy has {written}.")


def in_utc(value: Any) -> Any:
    """Convert a datetime to UTC. SQLite stores UTC with no zone, and PostgreSQL answers in the server's zone."""
    if isinstance(value, datetime):
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    return value


def _sequence(connection: Connection, table: Table) -> str | None:
    named = text("SELECT pg_get_serial_sequence(:name, 'id')")
    return connection.scalar(named, {"name": table.name}) if "id" in table.c else None


def _last_id(connection: Connection, table: Table) -> int | None:
    """Return the highest id that the table ever gave out, even if that row has been deleted."""
    if _is_sqlite(connection):
        last = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
    else:
        sequence = _sequence(connection, table)
        last = sequence and connection.scalar(text(f"SELECT last_value FROM {sequence} WHERE is_called"))
    return int(last) if last else None


def _set_last_id(connection: Connection, table: Table, last: int) -> None:
    if _is_sqlite(connection):
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
        connection.execute(
            text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), {"name": table.name, "last": last}
        )
    elif sequence := _sequence(connection, table):
        connection.execute(text("SELECT setval(:sequence, :last)"), {"sequence": sequence, "last": last})
