"""Keeps other processes out of a database. Every lock here is released when its process dies."""

import os
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, text
from sqlalchemy.exc import SQLAlchemyError

from bot.service.shards import Shard
from bot.storage import database
from bot.storage.database import DatabaseAway, DatabaseUnusable

#: Wait this many seconds for a process that is about to exit, or that has the database open only briefly.
GRACE = 1.0
_MAINTENANCE_LOCK = int.from_bytes(b"scribe")
# The first releases gave their connections no name.
_COUNT_BOT_CONNECTIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' "
    "AND (application_name = :playing OR application_name = '' AND usename = current_user)"
)
#: Bots in different schemas of one database have nothing to do with each other.
_THIS_SCHEMA = "(hashtext('nomic-scribe ' || current_schema()) & 2147483647)"
_CLAIMED_SHARDS = text(
    "SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted "
    f"AND classid = {_THIS_SCHEMA}::oid "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


def lock_file_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.lock")


def _is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


def claim(file: Path, timeout: float | None = None) -> sqlite3.Connection:
    """Lock a SQLite file for this process, until the returned connection is closed.

    The lock is an empty database beside the file, since SQLite's locking works on every system.
    """
    path = lock_file_of(file)
    # SQLite would open such a file read-only, and lock nothing.
    if path.exists() and not os.access(path, os.W_OK):
        raise DatabaseUnusable(f"This user can't write {path}. Give it the same owner as the database.")
    with database.naming_failures():
        lock = sqlite3.connect(path, timeout=GRACE if timeout is None else timeout, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            lock.close()
            if _is_busy(error):
                raise DatabaseAway(
                    f"Another Nomic Scribe is running on {file}, and a SQLite file serves one process. Stop it first."
                ) from None
            raise
    return lock


class ShardLock:
    """This locks a shard of a PostgreSQL database until it is closed. `own` are this process's other shards.

    The lock belongs to a transaction that stays open, which works through a pooler too. It holds up no vacuum.
    """

    def __init__(self, url: str, shard: Shard, own: Collection[Shard] = ()) -> None:
        self._url, self._shard = url, shard
        self._connection, self._held = _claim_shard(url, shard, own)

    def renew(self) -> None:
        """Take the lock again if the server has dropped its connection. Raise `DatabaseAway` if another has it now."""
        try:
            self._connection.execute(text("SELECT 1"))
        except SQLAlchemyError:
            self.close()
            self._connection, self._held = _claim_shard(self._url, self._shard)

    def close(self) -> None:
        self._held.close()


def _claim_shard(url: str, shard: Shard, own: Collection[Shard] = ()) -> tuple[Connection, ExitStack]:
    with ExitStack() as stack, database.naming_failures():
        engine = database.connect(url, writes=True)
        stack.callback(engine.dispose)
        connection = engine.connect()
        # A rollback would fail if the server had gone.
        stack.callback(connection.invalidate)
        # The keepalives free the shard within a minute if this machine vanishes.
        for setting in (
            "idle_in_transaction_session_timeout = 0",
            "tcp_keepalives_idle = 30",
            "tcp_keepalives_count = 3",
            "tcp_keepalives_interval = 10",
        ):
            connection.execute(text(f"SET LOCAL {setting}"))
        if not (_try_shard(connection, shard, 0) or _try_shard(connection, shard, GRACE)):
            advice = "Give each process its own SHARD_ID, or stop" if shard.count > 1 else "Stop"
            raise DatabaseAway(
                f"Another Nomic Scribe is running as shard {shard.number} on this database. {advice} it first."
            )
        running = set(map(Shard.of_heartbeat, connection.scalars(_CLAIMED_SHARDS))).difference(own)
        if counts := {each.count for each in running} - {shard.count}:
            raise DatabaseAway(
                f"Another Nomic Scribe is running on this database with a SHARD_COUNT of {min(counts)}, "
                f"and this one's is {shard.count}. Stop them all to change the count."
            )
        return connection, stack.pop_all()


def _try_shard(connection: Connection, shard: Shard, after: float) -> bool:
    time.sleep(after)
    return bool(connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_THIS_SCHEMA}, {shard.heartbeat_id})")))


@contextmanager
def maintenance_lock(url: str) -> Iterator[None]:
    """Allow one migration or restore at a time. Another is refused on SQLite, and waits on PostgreSQL."""
    if file := database.file_of(url):
        with closing(claim(file)):
            yield
        return
    with database.naming_failures(), database.migration_connection(url) as connection:
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MAINTENANCE_LOCK})
        yield


def is_open_elsewhere(url: str, timeout: float | None = None) -> bool:
    """Return whether a bot has the database open. On SQLite, any other program counts too.

    This looks for connections, so it also finds a bot of a release that took no lock.
    """
    timeout = GRACE if timeout is None else timeout
    if file := database.file_of(url):
        try:
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", timeout=timeout, uri=True)) as probe:
                probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            return _is_busy(error)
        return False
    for wait in (timeout, 0):
        with database.naming_failures(), database.snapshot(url) as connection:
            if not connection.scalar(_COUNT_BOT_CONNECTIONS, {"playing": database.PLAYING}):
                return False
        time.sleep(wait)
    return True
