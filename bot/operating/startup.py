"""Locks and upgrades the database when the bot starts."""

import logging
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bot.operating import backups, locks
from bot.service.shards import ALONE, Shard
from bot.storage import database
from bot.storage.database import DatabaseAway, DatabaseUnusable

log = logging.getLogger(__name__)

#: A claim is on a SQLite file, or on one shard of a PostgreSQL database.
_Subject = Path | tuple[str, Shard]
# The bots of one process share a lock, since a new bot may start before the old one has stopped.
_claims: dict[_Subject, sqlite3.Connection | locks.ShardLock] = {}
_holders: Counter[_Subject] = Counter()
_claims_lock = threading.Lock()


class DatabaseClaim:
    """A bot holds this claim on its database while it runs."""

    def __init__(self, url: str, shard: Shard = ALONE) -> None:
        self._url, self._shard = url, shard
        self._claimed: _Subject | None = None

    def take(self) -> None:
        """Lock the SQLite file or the shard against other processes, and upgrade the database if it is out of date."""
        file = database.file_of(self._url)
        if file is None:
            bring_up_to_date(self._url)
            own = [each[1] for each in list(_claims) if isinstance(each, tuple) and each[0] == self._url]
            self._hold((self._url, self._shard), lambda: locks.ShardLock(self._url, self._shard, own))
            return
        # This raises for an unusable database before a lock file is made beside it.
        database.revision_of(self._url)
        self._hold(file, lambda: locks.claim(file))
        try:
            _upgrade(self._url)
        except BaseException:
            self.release()
            raise

    def _hold(self, subject: _Subject, lock: Callable[[], sqlite3.Connection | locks.ShardLock]) -> None:
        with _claims_lock:
            if self._claimed is None:
                if subject not in _claims:
                    _claims[subject] = lock()
                _holders[subject] += 1
                self._claimed = subject

    def renew(self) -> None:
        """Lock the shard again if a restart of PostgreSQL has freed it. A failure is only logged."""
        with _claims_lock:
            if self._claimed and isinstance(lock := _claims[self._claimed], locks.ShardLock):
                try:
                    lock.renew()
                except DatabaseUnusable as error:
                    log.warning("Could not lock this shard again: %s", error)

    def release(self) -> None:
        """Give up the claim. It is safe to call this twice, or without `take`."""
        with _claims_lock:
            subject, self._claimed = self._claimed, None
            if subject:
                _holders[subject] -= 1
                if not _holders[subject]:
                    del _holders[subject]
                    _claims.pop(subject).close()


def bring_up_to_date(url: str) -> Path | None:
    """Upgrade the database if needed, and return the backup if one was made.

    A database that is up to date is not locked, so a bot may be running on it.
    """
    if database.revision_of(url) == database.revisions()[0]:
        return None
    with locks.maintenance_lock(url):
        return _upgrade(url)


def _upgrade(url: str) -> Path | None:
    """Back up and migrate the database, and return the backup if one was made. The caller holds the lock."""
    current, newest = database.revision_of(url), database.revisions()[0]
    if current == newest:
        return None
    if current is None:
        database.migrate(url)
        return None
    if locks.is_open_elsewhere(url):
        raise DatabaseAway(
            "The database needs an upgrade, but an older bot or another program has it open. Stop that first."
        )
    try:
        backup = backups.make(url, backups.new_name(url, f"before-{newest}"))
    except backups.BackupFailed as error:
        raise DatabaseUnusable(f"The database was not upgraded, since it must be backed up first. {error}") from None
    try:
        database.migrate(url)
    except Exception:
        # Nothing changed, and a supervisor that kept trying would fill the disk with copies.
        with suppress(DatabaseUnusable):
            if database.revision_of(url) == current:
                backup.unlink()
        raise
    log.info("Upgraded the database from schema %s to %s. It was backed up first, to %s", current, newest, backup)
    return backup
