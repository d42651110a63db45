"""Runs SQL on the driver's own cursor, since SQLAlchemy's result costs as much as reading a small table."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

#: The server ended an idle transaction, or has become a read-only standby. The driver reports both as internal errors.
_ALSO_OUTAGES = frozenset({"25P03", "25006"})


def as_outage(error: BaseException, statement: str | None) -> OperationalError | None:
    """Return an `OperationalError` for an outage that the driver reports as something else, or else None.

    The error marks its connection as unusable.
    """
    if getattr(error, "sqlstate", None) not in _ALSO_OUTAGES:
        return None
    return OperationalError(statement, None, error, connection_invalidated=True)


def run_in_driver(connection: Connection, sql: str, *parameters: Any) -> Sequence[Any]:
    """Run a statement once, or once for each set of parameters, and return any rows. It begins no transaction.

    Errors are raised as SQLAlchemy would raise them.
    """
    dialect, driver = connection.dialect, connection.connection
    try:
        cursor = driver.cursor()
        try:
            if len(parameters) > 1:
                cursor.executemany(sql, parameters)
            else:
                cursor.execute(sql, *parameters)
            return cursor.fetchall() if cursor.description else ()
        finally:
            cursor.close()
    except dialect.loaded_dbapi.Error as error:
        outage = as_outage(error, sql)
        if lost := bool(outage) or dialect.is_disconnect(error, driver, None):
            connection.invalidate(error)
        raise outage or DBAPIError.instance(
            sql, None, error, dialect.loaded_dbapi.Error, connection_invalidated=lost, dialect=dialect
        ) from error
