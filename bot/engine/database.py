"""Connections, and migrations at start-up."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

SCRIPTS = files("migrations")


class DatabaseUnusable(Exception):
    """Its text is one line for the host, and never holds the URL's password."""


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise DatabaseUnusable("DATABASE_URL is not a database URL. One looks like sqlite:///scribe.db.") from None
    if parsed.drivername in {"postgres", "postgresql"}:
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() not in {"sqlite", "postgresql"}:
        raise DatabaseUnusable("DATABASE_URL must name a SQLite or a PostgreSQL database.")
    if parsed.get_backend_name() == "sqlite" and parsed.database in {None, "", ":memory:"}:
        raise DatabaseUnusable("DATABASE_URL must name a file, as in sqlite:///scribe.db: memory would lose the games.")
    return parsed


def connect(url: str, *, writes: bool, foreign_keys: bool = True, durable: bool = True) -> Engine:
    parsed = _parse(url)
    # Parameters are hidden because an error's text would otherwise carry secrets into the log.
    if parsed.get_backend_name() != "sqlite":
        isolation = "READ COMMITTED" if writes else "REPEATABLE READ"
        try:
            return create_engine(parsed, hide_parameters=True, pool_pre_ping=True, isolation_level=isolation)
        except ImportError:
            raise DatabaseUnusable('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None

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
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


@contextmanager
def migration_connection(url: str) -> Iterator[Connection]:
    # Alembic rebuilds a SQLite table to alter it, which foreign keys would forbid.
    engine = connect(url, writes=True, foreign_keys=False)
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config


def revisions() -> list[str]:
    """Of the schema, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def migrate(url: str, to: str = "head") -> None:
    config, known = _config(), revisions()
    try:
        with migration_connection(url) as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current is not None and current not in known:
                raise DatabaseUnusable("The database was written by a newer Nomic Scribe. Upgrade this one.")
            config.attributes["connection"] = connection
            command.upgrade(config, to)
            if current is not None:
                _limit_rewinds(connection, ScriptDirectory.from_config(config).iterate_revisions(to, current))
    except DBAPIError as error:
        cause = str(error.orig).strip().splitlines()[0]
        raise DatabaseUnusable(f"Can't open the database ({cause}). Check DATABASE_URL.") from None


def _limit_rewinds(connection: Connection, applied: Iterable[Script]) -> None:
    """A migration may change what stored values mean, so the journal is trusted across it only if it says so."""
    limit = text("INSERT INTO rewind_limits (game_id, entry, cause) SELECT id, last_entry, :cause FROM games")
    for script in applied:
        if not getattr(script.module, "rewindable", False):
            connection.execute(limit, {"cause": f"upgrade {script.revision} of the bot, “{script.doc}”"})
