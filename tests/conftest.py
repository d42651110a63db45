import functools
import hashlib
import itertools
import logging
import os
import shutil
import uuid

import pytest
import simcord
from hypothesis import HealthCheck, settings
from sqlalchemy import Dialect, Engine, create_engine, event, make_url, text

from bot import create_bot
from bot.engine import seeds
from bot.engine.library import discover
from bot.storage import database
from bot.tuning import tune_the_interpreter
from tests.harness.old_games import OldTable
from tests.harness.server import Server
from tests.harness.table import Table

# Mechanics register as they are imported. Loading them as the bot does gives a seed the same game in every test run.
discover()

settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("long", parent=settings.get_profile("quick"), max_examples=20_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

#: A PostgreSQL server to test on, in place of SQLite.
POSTGRES = os.environ.get("TEST_DATABASE_URL")


def pytest_collection_finish():
    """Tune the garbage collector. Rescanning all that was imported would take a sixth of the tests' time."""
    tune_the_interpreter()


class _SharedStatements(dict):
    """This cache of compiled SQL serves every engine of one dialect, where SQLAlchemy's own serves a single engine."""

    @staticmethod
    def _shared(key):
        return tuple(type(part) if isinstance(part, Dialect) else part for part in key)

    def get(self, key, default=None):
        return super().get(self._shared(key), default)

    def __setitem__(self, key, compiled):
        super().__setitem__(self._shared(key), compiled)


_STATEMENTS = _SharedStatements()


@event.listens_for(Engine, "engine_connect")
def _share_compiled_statements(connection):
    """Share compiled SQL between the tests' SQLite engines, which would each compile it again."""
    if not POSTGRES:
        connection.execution_options(compiled_cache=_STATEMENTS)


@pytest.fixture(autouse=True)
def _no_logged_errors(caplog):
    """Fail a test that logs an error, since an exception in a button's callback or in a timer is only logged."""
    yield
    logged = [record for phase in ("setup", "call") for record in caplog.get_records(phase)]
    errors = [logging.Formatter().format(record) for record in logged if record.levelno >= logging.ERROR]
    assert not errors, "\n".join(errors)


@pytest.fixture(autouse=True, scope="session")
def _no_backups_in_the_users_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BACKUP_FOLDER", str(tmp_path_factory.mktemp("backups")))
        yield


@pytest.fixture
def expect_error(caplog):
    def expect(words):
        assert any(words in record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR)
        caplog.clear()

    return expect


def _on_postgres(statement):
    engine = create_engine(POSTGRES, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(statement))
    engine.dispose()


def _new_postgres_database(template="template1"):
    name = f"test_{uuid.uuid4().hex}"
    _on_postgres(f"CREATE DATABASE {name} TEMPLATE {template}")
    return make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)


@pytest.fixture
def empty_url(tmp_path):
    return _new_postgres_database() if POSTGRES else f"sqlite:///{tmp_path / 'empty.db'}"


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    url = _new_postgres_database() if POSTGRES else f"sqlite:///{tmp_path_factory.mktemp('template') / 'game.db'}"
    database.migrate(url)
    return make_url(url).database


def _copy_of(template, folder):
    path = folder / f"{uuid.uuid4().hex}.db"
    return _new_postgres_database(template) if POSTGRES else f"sqlite:///{shutil.copy(template, path)}"


@pytest.fixture
def new_url(_migrated, tmp_path):
    """Yield a function that copies a database, by default a migrated one with no game, and returns the copy's URL."""
    made = []

    def new(template=_migrated):
        made.append(_copy_of(template, tmp_path))
        return made[-1]

    yield new
    for url in made if POSTGRES else ():
        _on_postgres(f"DROP DATABASE {make_url(url).database} WITH (FORCE)")


@pytest.fixture
def maker_of(new_url):
    """Yield a function that turns a class of table into a function that starts one, on a database of its own."""
    tables = []

    def new(kind, /, *args, **options):
        tables.append(kind(new_url(), *args, **options))
        return tables[-1]

    yield lambda kind: functools.partial(new, kind)
    for each in tables:
        each.store.close()


@pytest.fixture
def new_table(maker_of):
    return maker_of(Table)


@pytest.fixture
def old_table(maker_of):
    """Return a function like `new_table`, whose games have large ids and are reloaded for each step."""
    return maker_of(OldTable)


def _started(preset, migrated, tmp_path_factory):
    """Start a game for many tests to copy, since founding and joining take a third of a short test's time."""
    first = Table(_copy_of(migrated, tmp_path_factory.mktemp(preset)), preset)
    first.store.close()
    return first


@pytest.fixture(scope="session")
def _started_blank(_migrated, tmp_path_factory):
    return _started("blank", _migrated, tmp_path_factory)


@pytest.fixture(scope="session")
def _started_hats(_migrated, tmp_path_factory):
    return _started("hats", _migrated, tmp_path_factory)


def _play_on(first, new_url):
    twin = first.continued_in(new_url(make_url(first.url).database))
    yield twin
    twin.store.close()


@pytest.fixture
def table(_started_blank, new_url):
    """Yield a running `blank` game, with Ann (the admin), Bob, Cleo and Dev."""
    yield from _play_on(_started_blank, new_url)


@pytest.fixture
def hats(_started_hats, new_url):
    """Yield a Hats game with the same four players as `table`, begun on Monday 5 January 2026."""
    yield from _play_on(_started_hats, new_url)


@pytest.fixture
async def server(new_url, monkeypatch):
    """Yield the real bot on a simulated Discord, with no game yet. Its games throw the same dice in every run."""
    numbers = itertools.count()
    monkeypatch.setattr(seeds, "fresh", lambda: hashlib.sha256(b"%d" % next(numbers)).hexdigest())
    url = new_url()
    bots = [create_bot(url)]
    # Under the outbox's first retry, or the simulator would wait for that in real time.
    env = simcord.Env(bots[0], settle_timeout=28)
    # By default each action waits out a 50 ms poll.
    env._settle_internal = functools.partial(env._settle_internal, idle=0.001)
    await env.start()
    yield Server(env, url, bots)
    await env.shutdown()
    for bot in bots:
        bot.release()
    env.raise_errors()


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Provide a function that adds one more migration, as a later release would."""

    def add(statement, *, rewindable=False):
        folder = shutil.copytree(str(database.SCRIPTS), tmp_path / "migrations")
        (folder / "versions" / "9001_later.py").write_text(
            f'"""Count in dozens"""\nfrom alembic import op\nrevision = "9001"\n'
            f"down_revision = {database.revisions()[0]!r}\nrewindable = {rewindable}\n"
            f"def upgrade():\n    op.execute({statement!r})\n"
        )
        monkeypatch.setattr(database, "SCRIPTS", folder)

    return add
