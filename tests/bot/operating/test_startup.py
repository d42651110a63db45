import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine, text
from sqlalchemy.exc import OperationalError

from bot.config import BadSetting, Config
from bot.engine.game import Game
from bot.operating.startup import DatabaseClaim
from bot.service.shards import Shard
from bot.storage import database
from tests.harness.databases import every_row, execute, on_postgres, on_sqlite

POSTGRES = "postgresql://scribe@/games"
TAKES_CHARGE = """
import sys
from bot.operating.startup import DatabaseClaim
from bot.service.shards import Shard
print("ready", flush=True)
input()
DatabaseClaim(sys.argv[1], Shard(*map(int, sys.argv[2:]))).take()
print("in charge", flush=True)
input()
"""


def in_charge(*processes):
    """Let the processes race for the database, and return whether each got it."""
    for process in processes:
        assert process.stdout.readline() == "ready\n"
    for process in processes:
        print(file=process.stdin, flush=True)
    return [process.stdout.readline() == "in charge\n" for process in processes]


def test_a_shard_is_read_from_the_settings():
    assert Config(database_url=POSTGRES, shard_id="2", shard_count=" 3").shard() == Shard(2, 3)
    assert Config(database_url="sqlite:///a.db").shard() == Shard(0, 1)


@pytest.mark.parametrize(
    ("url", "number", "count", "advice"),
    [
        (POSTGRES, "", "2", "its own SHARD_ID, from 0 to 1"),
        (POSTGRES, "2", "2", "SHARD_ID must be from 0 to 1"),
        (POSTGRES, "-1", "2", "SHARD_ID must be from 0 to 1"),
        (POSTGRES, "1", "", "unless SHARD_COUNT is above 1"),
        (POSTGRES, "0", "0", "SHARD_COUNT must be a whole number"),
        (POSTGRES, "0", "two", "SHARD_COUNT must be a whole number"),
        ("sqlite:///a.db", "0", "2", "Shards need PostgreSQL"),
    ],
)
def test_a_shard_that_can_not_be_is_refused_by_name(url, number, count, advice):
    with pytest.raises(BadSetting, match=advice):
        Config(database_url=url, shard_id=number, shard_count=count).shard()


@pytest.mark.process
@on_sqlite
def test_a_second_process_is_refused_by_any_path_until_the_first_is_killed(table, python, scribe, tmp_path):
    table.store.close()
    file = database.file_of(table.url)
    (tmp_path / "link.db").symlink_to(file)
    first = python(TAKES_CHARGE, table.url)
    assert in_charge(first) == [True]
    for url in (table.url, "sqlite:///link.db", f"sqlite:///./{file.name}", f"sqlite:///file:{file}?uri=true"):
        with pytest.raises(database.DatabaseAway, match="Another Nomic Scribe is running"):
            DatabaseClaim(url).take()
    for command in (["backup", "b.db"], ["export", "a.json"], ["site"], ["import", "a.json", "--channel", 11]):
        scribe(table.url, *command)
    assert "A bot is running on it" in scribe(table.url, "doctor", fails=True)
    assert "Another Nomic Scribe is running" in scribe(table.url, "restore", "b.db", fails=True)
    first.kill()
    first.wait()
    assert in_charge(python(TAKES_CHARGE, table.url)) == [True]


@pytest.mark.process
@on_sqlite
def test_the_file_is_held_until_the_last_bot_of_a_process_lets_go(new_url, python):
    url = new_url()
    old, new = DatabaseClaim(url), DatabaseClaim(url)
    old.take()
    new.take()
    old.release()
    old.release()
    assert in_charge(python(TAKES_CHARGE, url)) == [False]
    new.release()
    assert in_charge(python(TAKES_CHARGE, url)) == [True]


@pytest.mark.process
@on_postgres
@pytest.mark.parametrize("schema", [None, "0001"])
def test_shards_that_start_at_once_migrate_and_back_up_once(empty_url, python, tmp_path, schema):
    if schema:
        database.migrate(empty_url, schema)
    assert in_charge(*(python(TAKES_CHARGE, empty_url, number, 3) for number in range(3))) == [True] * 3
    assert database.revision_of(empty_url) == database.revisions()[0]
    assert len(list(tmp_path.glob("backups/*"))) == bool(schema)


@pytest.mark.process
@on_postgres
def test_a_second_process_with_the_same_shard_or_another_count_is_refused_until_the_first_is_killed(new_url, python):
    url = new_url()
    first = python(TAKES_CHARGE, url, 1, 2)
    assert in_charge(first) == [True]
    for shard, advice in ((Shard(1, 2), "its own SHARD_ID"), (Shard(0, 3), "COUNT of 2"), (Shard(), "COUNT of 2")):
        with pytest.raises(database.DatabaseAway, match=advice):
            DatabaseClaim(url, shard).take()
    engine = create_engine(url)
    with engine.connect() as connection:
        waiting = (
            "SELECT backend_xmin FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
        )
        assert connection.scalars(text(waiting)).all() == [None], "the claim must hold up no vacuum"
    engine.dispose()
    assert in_charge(python(TAKES_CHARGE, url, 0, 2)) == [True]
    first.kill()
    first.wait()
    assert in_charge(python(TAKES_CHARGE, url, 1, 2)) == [True]


@pytest.mark.process
@on_postgres
def test_a_shard_is_locked_again_after_the_server_drops_its_connection(new_url, python, caplog):
    def drop_connections():
        waiting = "datname = current_database() AND state = 'idle in transaction'"
        execute(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {waiting}")

    claim = DatabaseClaim(url := new_url())
    claim.take()
    claim.renew()
    drop_connections()
    claim.renew()
    assert in_charge(python(TAKES_CHARGE, url)) == [False]
    drop_connections()
    other = python(TAKES_CHARGE, url)
    assert in_charge(other) == [True]
    claim.renew()
    assert "Another Nomic Scribe is running" in caplog.text
    other.kill()
    other.wait()
    claim.renew()
    assert in_charge(python(TAKES_CHARGE, url)) == [False]
    claim.release()


def test_a_migration_waits_for_the_older_bot_to_stop_and_for_a_backup(table, upgrade, scribe, tmp_path):
    before = every_row(table.url)
    upgrade("UPDATE games SET name = 'Changed'")
    assert "an older bot or another program has it open" in scribe(table.url, "export", fails=True)
    table.store.close()
    (tmp_path / "file").touch()
    refusal = scribe(table.url, "export", fails=True, BACKUP_FOLDER="file/backups")
    assert "was not upgraded" in refusal
    assert "set BACKUP_FOLDER" in refusal
    assert every_row(table.url) == before

    claim = DatabaseClaim(table.url)
    claim.take()
    claim.release()
    (backup,) = tmp_path.glob("backups/*-before-9001.db")
    assert every_row(database.url_of(backup)) == before
    assert every_row(table.url)["games"][1,]["name"] == "Changed"


def test_a_migration_that_fails_changes_nothing_and_piles_up_no_backups(new_url, upgrade, tmp_path):
    url, schema = new_url(), database.revisions()[0]
    upgrade("DROP TABLE no_such_table")
    with pytest.raises(database.DatabaseUnusable, match="no_such_table"):
        DatabaseClaim(url).take()
    assert database.revision_of(url) == schema
    assert list(tmp_path.glob("backups/*")) == []


@on_sqlite
@pytest.mark.parametrize("journal", ["DELETE", "WAL", "WAL left by a crash"])
def test_a_newer_database_is_refused_with_every_byte_in_place(new_url, scribe, tmp_path, journal):
    source, folder = database.file_of(new_url()), tmp_path / "newer"
    folder.mkdir()
    with closing(sqlite3.connect(source)) as newer:
        newer.executescript(
            f"PRAGMA journal_mode={journal.split()[0]}; UPDATE alembic_version SET version_num = '9999'"
        )
        if "crash" not in journal:
            newer.close()
        for each in tmp_path.glob(f"{source.name}*"):
            (folder / each.name).write_bytes(each.read_bytes())

    def contents():
        """Return the folder's files, except the -shm file, which is shared memory that any reader writes."""
        return {each.name: each.read_bytes() for each in folder.iterdir() if not each.name.endswith("-shm")}

    url, before = database.url_of(folder / source.name), contents()
    with pytest.raises(database.DatabaseNewer):
        DatabaseClaim(url).take()
    for command in ("export", "backup", "doctor"):
        assert "newer Nomic Scribe" in scribe(url, command, fails=True)
    assert contents() == before


def test_another_programs_database_is_not_taken_for_a_newer_one(new_url):
    url = new_url()
    execute(url, "UPDATE alembic_version SET version_num = 'ae1027a6acf'")
    with pytest.raises(database.DatabaseForeign, match="another program"):
        DatabaseClaim(url).take()


@on_postgres
def test_a_server_that_has_become_read_only_is_away_and_is_left_for_a_new_connection(table):
    with table.store.writer.begin() as connection:
        connection.execute(text("SET default_transaction_read_only = on"))
    with pytest.raises(OperationalError):
        table.propose("Bob")
    assert table.propose("Bob") == 1


@on_postgres
def test_a_frozen_process_holds_up_others_only_so_long_and_then_loses_its_lock(table, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", "50ms")
    monkeypatch.setattr(database, "FROZEN_AFTER", "2s")
    frozen, other = (database.connect(table.url, writes=True) for _ in range(2))
    patient, lock = create_engine(table.url), text("SELECT id FROM games FOR UPDATE")
    with frozen.connect() as holder:
        holder.execute(lock)
        with pytest.raises(OperationalError, match="lock timeout"), other.connect() as waiter:
            waiter.execute(lock)
        with patient.connect() as waiter:
            assert waiter.scalar(lock) == table.game_id
        with pytest.raises(OperationalError) as thawed:
            holder.execute(lock)
    assert Game.is_outage(thawed.value)
    with frozen.connect() as again:
        assert again.scalar(lock) == table.game_id
    for engine in (frozen, other, patient):
        engine.dispose()
