"""Lets a SQLite transaction read from a snapshot, and take the write lock only when it first writes.

SQLite has one write lock for the whole file. A game's rows are changed in memory, so most of a long action needs none.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from bot.storage.driver import run_in_driver

#: This is the execution option that holds a transaction's `LateLock`.
OPTION = "late_lock"


class Overtaken(OperationalError):
    """Another process changed the game after this transaction had read it, so the transaction must start again.

    It is an `OperationalError` so that rule code gives the transaction up, as it does when the database is away.
    """

    def __init__(self) -> None:
        super().__init__(None, None, RuntimeError("another process has changed the game"))


class LateLock(ExitStack):
    """This is one transaction's claim on the write lock. Close it once the transaction has ended.

    Threads of this process wait at `gate`. `is_unchanged` says whether what the transaction has read is still true.
    """

    def __init__(self, gate: AbstractContextManager[Any], is_unchanged: Callable[[Connection], bool]) -> None:
        super().__init__()
        self._gate, self._is_unchanged, self.is_taken = gate, is_unchanged, False

    def take(self, connection: Connection) -> None:
        # The snapshot goes first, since a purge holds the gate while it waits for every snapshot to end.
        run_in_driver(connection, "ROLLBACK")
        self.enter_context(self._gate)
        self.is_taken = True
        self._begin_again(connection, "BEGIN IMMEDIATE")

    def give_back(self, connection: Connection) -> None:
        """Undo whatever has been written, and go back to reading from a snapshot."""
        run_in_driver(connection, "ROLLBACK")
        self._begin_again(connection, "BEGIN")
        self.is_taken = False
        self.close()

    def _begin_again(self, connection: Connection, begin: str) -> None:
        run_in_driver(connection, begin)
        if not self._is_unchanged(connection):
            raise Overtaken


def of(connection: Connection) -> LateLock | None:
    """Return the connection's late lock, unless it has none or has taken it."""
    lock: LateLock | None = connection.get_execution_options().get(OPTION)
    return None if lock is None or lock.is_taken else lock


def before_writing(connection: Connection) -> None:
    """Take the write lock, if this transaction has put that off."""
    if lock := of(connection):
        lock.take(connection)
