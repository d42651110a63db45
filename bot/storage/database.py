"""Opens connections, reads the schema's revision, and runs migrations."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from bot.storage import late_lock
from bot.storage.driver import as_outage, run_in_driver
from bot.storage.urls import for_psycopg

SCRIPTS = files("migrations")

#: The application names that PostgreSQL shows for connections that play games and for those that do maintenance.
PLAYING, UPKEEP = "nomic-scribe", "nomic-scribe upkeep"
#: Left to itself, TCP takes a quarter of an hour to give up on a server that has vanished. The URL may override these.
_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 8_000,
}
#: How long a writer waits for a game's lock, and how long an idle transaction may keep one.
LOCK_WAIT, FROZEN_AFTER = "10s", "30s"
_NO_SUCH_SCHEMA = "3F000"
_TEMPORARY_ERRORS = frozenset({sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR})


class DatabaseUnusable(Exception):
    """The database can't be used. The text is one line for the host, and never holds the URL's password."""


class DatabaseAway(DatabaseUnusable):
    """The database is unreachable, busy or full, so trying again later may work."""


class DatabaseDamaged(DatabaseUnusable):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The database is damaged ({cause}). Check DATABASE_URL, or use `scribe restore`.")
        self.cause = cause


class DatabaseNewer(DatabaseUnusable):
    """The database has a migration that this release lacks."""


class DatabaseForeign(DatabaseUnusable):
    """The database belongs to another program."""


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url.removeprefix("jdbc:"))
    except (ArgumentError, ValueError):
        raise DatabaseUnusable("DATABASE_URL is not a database URL. One looks like sqlite:///scribe.db.") from None
    # The rest of the password would be taken for the host, which errors name.
    if "@" in (parsed.host or ""):
        raise DatabaseUnusable("DATABASE_URL has an @ in its password. Write it as %40.")
    # Whichever driver the URL names, the bot uses its own.
    if parsed.get_backend_name() in {"postgres", "postgresql"}:
        return for_psycopg(parsed)
    if parsed.drivername == "sqlite+pysqlcipher":
        raise DatabaseUnusable("The bot can't use SQLCipher. Begin DATABASE_URL with sqlite://, and encrypt the disk.")
    if parsed.get_backend_name() != "sqlite":
        raise DatabaseUnusable("DATABASE_URL must name a SQLite or a PostgreSQL database.")
    if parsed.database in {None, "", ":memory:"}:
        raise DatabaseUnusable("DATABASE_URL must name a file, as in sqlite:///scribe.db: memory would lose the games.")
    return parsed.set(drivername="sqlite")


def file_of(url: str) -> Path | None:
    """Return the resolved path of a SQLite database, however the URL spells it, or None for PostgreSQL."""
    parsed = _parse(url)
    if parsed.get_backend_name() != "sqlite":
        return None
    name = parsed.database or ""
    return Path(url2pathname(urlparse(name).path) if "uri" in parsed.query else name).resolve()


def url_of(file: Path) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()


def _postgres(url: str, purpose: str, isolation: str) -> Engine:
    parsed = _parse(url)
    settings: dict[str, Any] = {name: value for name, value in _TIMEOUTS.items() if name not in parsed.query}
    if re.search(r"[?&](pgbouncer=true|pool_mode=transaction)", url):
        # A pooler may give each transaction another connection, where no statement has been prepared.
        settings["prepare_threshold"] = None
    try:
        # Parameters are hidden because an error's text would otherwise carry secrets into the log.
        engine = create_engine(
            parsed,
            hide_parameters=True,
            pool_pre_ping=True,
            isolation_level=isolation,
            connect_args=settings | {"application_name": purpose},
        )
    except ImportError:
        raise DatabaseUnusable('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None

    @event.listens_for(engine, "handle_error")
    def count_as_an_outage(context: ExceptionContext) -> Exception | None:
        outage = None if context.is_pre_ping else as_outage(context.original_exception, context.statement)
        if outage:
            context.is_disconnect = True
        return outage

    return engine


def _limit_locks(connection: Any, _record: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = '{LOCK_WAIT}'; SET idle_in_transaction_session_timeout = '{FROZEN_AFTER}'")
    connection.commit()


def connect(url: str, *, writes: bool, foreign_keys: bool = True, durable: bool = True) -> Engine:
    """Return an engine for playing games. Without `durable`, SQLite does not wait for the disk at each commit."""
    parsed = _parse(url)
    if parsed.get_backend_name() != "sqlite":
        engine = _postgres(url, PLAYING, "READ COMMITTED" if writes else "REPEATABLE READ")
        if writes:
            event.listen(engine, "connect", _limit_locks)
        return engine

    engine = create_engine(parsed, hide_parameters=True, connect_args={"timeout": 5})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'OFF'}")
        connection.execute(f"PRAGMA foreign_keys={'ON' if foreign_keys else 'OFF'}")
        connection.execute(f"PRAGMA query_only={'OFF' if writes else 'ON'}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # The driver's own default starts no transaction until the first write, which loses updates.
        run_in_driver(connection, "BEGIN IMMEDIATE" if writes and not late_lock.of(connection) else "BEGIN")

    if writes:

        @event.listens_for(engine, "before_cursor_execute")
        def lock_if_writing(connection: Connection, _cursor: Any, statement: str, *_details: Any) -> None:
            if not statement.startswith(("SELECT", "PRAGMA")):
                late_lock.before_writing(connection)

    return engine


def purge(engine: Engine) -> bool:
    """Rewrite a SQLite file and empty its WAL, so that no deleted bytes stay in either. Return whether that is done.

    PostgreSQL's files are left to its own vacuuming.
    """
    if engine.dialect.name != "sqlite":
        return True
    with closing(engine.raw_connection()) as connection, closing(connection.cursor()) as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not cursor.fetchall()[0][0]


@contextmanager
def _one_transaction(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


@contextmanager
def migration_connection(url: str) -> Iterator[Connection]:
    # Alembic rebuilds a SQLite table to alter it, which foreign keys would forbid.
    with _one_transaction(
        connect(url, writes=True, foreign_keys=False) if file_of(url) else _postgres(url, UPKEEP, "READ COMMITTED")
    ) as connection:
        yield connection


@contextmanager
def snapshot(url: str) -> Iterator[Connection]:
    """Open a consistent view for reading, which leaves the database's bytes as they are."""
    if file := file_of(url):
        # A writable connection would fold a leftover WAL into the file. A read-only one would leave a new WAL behind.
        mode = "ro" if Path(f"{file}-wal").exists() else "rw"
        engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(f"{file.as_uri()}?mode={mode}", uri=True, isolation_level=None),
            poolclass=NullPool,
            hide_parameters=True,
        )
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    else:
        engine = _postgres(url, UPKEEP, "REPEATABLE READ")
    with _one_transaction(engine) as connection:
        yield connection


def cause_of(error: BaseException) -> str:
    """Return the first line of an error's message. PostgreSQL's later lines may quote a row, with its secrets."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(getattr(error, "orig", None) or error).strip().partition("\n")[0]


def _sqlite_code(error: Exception) -> int:
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    return _sqlite_code(error) in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


@contextmanager
def naming_failures() -> Iterator[None]:
    """Turn the driver's errors into `DatabaseUnusable` errors that tell the host what to check."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = _sqlite_code(error)
        if is_damage(error):
            raise DatabaseDamaged(cause_of(error)) from None
        if code in _TEMPORARY_ERRORS:
            raise DatabaseAway(f"Can't use the database ({cause_of(error)}). Check its disk, and try again.") from None
        if not code and isinstance(error, OperationalError):
            advice = "Check DATABASE_URL, and that the server is running."
            raise DatabaseAway(f"Can't reach the database ({cause_of(error)}). {advice}") from None
        if getattr(getattr(error, "orig", None), "sqlstate", None) == _NO_SUCH_SCHEMA:
            raise DatabaseUnusable("The schema that DATABASE_URL names does not exist. Create it first.") from None
        raise DatabaseUnusable(f"Can't open the database ({cause_of(error)}). Check DATABASE_URL.") from None


@cache
def _scripts(folder: str) -> ScriptDirectory:
    return ScriptDirectory(folder)


def revisions() -> list[str]:
    """Return every revision of the schema, newest first."""
    return [script.revision for script in _scripts(str(SCRIPTS)).walk_revisions()]


def revision_in(connection: Connection) -> str | None:
    """Return the database's revision, or None before its first migration. Raise if this release doesn't know it."""
    heads = MigrationContext.configure(connection).get_current_heads()
    if not heads:
        return None
    if len(heads) > 1 or not re.fullmatch(r"\d{4}", heads[0]) or not inspect(connection).has_table("games"):
        raise DatabaseForeign("The database belongs to another program. Check DATABASE_URL.")
    if heads[0] not in revisions():
        raise DatabaseNewer("The database was written by a newer Nomic Scribe. Upgrade this one.")
    return heads[0]


def revision_of(url: str) -> str | None:
    file = file_of(url)
    try:
        if file:
            file.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise DatabaseUnusable(f"Can't open the database ({cause_of(error)}). Check DATABASE_URL.") from None
    with naming_failures(), snapshot(url) as connection:
        return revision_in(connection)


def columns_in(connection: Connection) -> dict[str, set[str]]:
    found = inspect(connection).get_multi_columns().items()
    return {name: {column["name"] for column in columns} for (_, name), columns in found if name != "alembic_version"}


@cache
def columns_at(revision: str) -> dict[str, set[str]]:
    """Return the names of each table's columns, as the migrations up to `revision` make them."""
    with _one_transaction(create_engine("sqlite://")) as connection:
        migrate_on(connection, revision)
        return columns_in(connection)


def migrate(url: str, to: str = "head") -> None:
    """Run the migrations, with no backup. For a host's database use `bot.operating.startup`, which makes one."""
    # Check whose database it is first, because connecting to write would already change another program's file.
    revision_of(url)
    with naming_failures(), migration_connection(url) as connection:
        migrate_on(connection, to)


def migrate_on(connection: Connection, to: str = "head") -> None:
    config, current = Config(attributes={"connection": connection}), revision_in(connection)
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, to)
    if current is not None:
        _limit_rewinds(connection, _scripts(str(SCRIPTS)).iterate_revisions(to, current))


def _limit_rewinds(connection: Connection, applied: Iterable[Script]) -> None:
    """Stop rewinds from crossing each migration that is not marked `rewindable`.

    A migration may change what stored values mean, which would make the journal's earlier values wrong.
    """
    limit = text("INSERT INTO rewind_limits (game_id, entry, cause) SELECT id, last_entry, :cause FROM games")
    for script in applied:
        if not getattr(script.module, "rewindable", False):
            connection.execute(limit, {"cause": f"upgrade {script.revision} of the bot, “{script.doc}”"})
