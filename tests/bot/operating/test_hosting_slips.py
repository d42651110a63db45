"""What hosts paste from a hosting service, or type from habit, works or is refused with the right advice."""

import errno
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from dotenv import main as dotenv
from sqlalchemy import inspect, make_url

from bot.archive import exports, restoring
from bot.storage import database
from bot.storage.urls import for_psycopg
from bot.text.refusal import Refusal
from bot.text.zones import read_game_zone, suggest_zones
from tests.harness.databases import execute, on_postgres, on_sqlite


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        *((each, "America/New_York") for each in ("EST", "edt", "ET", "Eastern Time", "UTC-5", "GMT-4", "-05:00")),
        ("MST", "America/Denver"),
        ("PST", "America/Los_Angeles"),
        ("CST", "America/Chicago"),
        ("BST", "Europe/London"),
        ("CEST", "Europe/Berlin"),
        ("GMT+2", "Europe/Berlin"),
        ("UTC+5:30", "Asia/Kolkata"),
        ("AEST", "Australia/Sydney"),
    ],
)
def test_an_abbreviation_or_an_offset_is_answered_with_the_places_zone(typed, place):
    assert suggest_zones(typed)[0] == place
    with pytest.raises(Refusal, match=f"keep: `{place}`"):
        read_game_zone(typed)


def test_only_places_and_utc_are_suggested_and_each_is_accepted():
    every = suggest_zones("")
    assert [name for name in every if "/" not in name or name.startswith("Etc/")] == ["UTC"]
    assert [read_game_zone(name) for name in every[::20]] == every[::20]


@pytest.mark.parametrize(("typed", "hours"), [("CET", 2), ("EST5EDT", -4), ("GMT", 0), ("utc+0", 0), ("Etc/GMT+5", -5)])
def test_a_zone_that_keeps_the_time_it_names_is_accepted(typed, hours):
    july = datetime(2026, 7, 1, tzinfo=UTC).astimezone(ZoneInfo(read_game_zone(typed)))
    assert july.utcoffset().total_seconds() == hours * 3600


async def test_game_new_offers_new_york_for_est(server):
    assert next(iter(await server.ann.options("game new", "timezone", "EST"))) == "America/New_York"
    refused = await server.ann("game new", timezone="EST", preset="Hats", name="Tea: *for* two")
    assert "an hour off all summer" in refused.text
    await server.restart()
    assert "The game is founded" in (await server.ann.click(refused, "America/New_York")).text
    with server.env.bot.store.read(1, datetime.now(UTC)) as game:
        assert (game.record.timezone, game.record.preset) == ("America/New_York", "hats")
        assert game.record.name == "Tea: *for* two"


def test_a_game_that_the_release_founded_in_est_plays_on_and_moves(table, new_table, scribe):
    execute(table.url, "UPDATE games SET timezone = 'EST'")
    table.restart()
    table.adopt("Tea is at five.")
    export = exports.read(scribe(table.url, "export").encode())
    assert export.game["timezone"] == "EST"
    assert not restoring.restore(new_table("blank").store, export, 2, 20).notes


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("sslmode=require&channel_binding=require", {"sslmode": "require", "channel_binding": "require"}),
        ("ssl=true", {"sslmode": "require"}),
        ("ssl=true&sslmode=verify-full", {"sslmode": "verify-full"}),
        ("sslmode=no-verify&supa=base-pooler.x", {"sslmode": "require"}),
        ("pgbouncer=true&connection_limit=1&schema=public", {}),
        ("options=endpoint%3Da&schema=my%20games", {"options": r'endpoint=a -csearch_path="my\ games"'}),
        ("host=a:1&host=b:2", {"host": ("a:1", "b:2")}),
    ],
)
def test_other_libraries_options_are_translated_or_dropped(given, meant):
    assert dict(for_psycopg(make_url(f"postgres://me@/games?{given}")).query) == meant


@on_postgres
@pytest.mark.parametrize("driver", ["", "+psycopg2", "+asyncpg", "+pg8000", "+psycopg2cffi", "+psycopg_async"])
@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_every_spelling_of_postgresql_opens_the_database(new_url, scheme, driver):
    url = f"{scheme}{driver}://{new_url().partition('://')[2]}&sslmode=prefer&channel_binding=prefer&pgbouncer=true"
    assert database.revision_of(url) == database.revisions()[0]


@on_postgres
def test_the_games_are_kept_in_the_schema_that_the_url_names(empty_url, scribe):
    url = f"{empty_url}&schema=My%20games"
    assert "does not exist. Create it" in scribe(url, "export", fails=True)
    assert "made_up" in scribe(f"{empty_url}&made_up=1", "export", fails=True)
    execute(empty_url, 'CREATE SCHEMA "My games"')
    database.migrate(url)
    assert "Wrote and checked" in scribe(url, "backup", "copy.db")
    assert "Restored" in scribe(url, "restore", "copy.db")
    with database.snapshot(empty_url) as connection:
        assert inspect(connection).get_table_names() == []
        assert "games" in inspect(connection).get_table_names("My games")


@on_sqlite
@pytest.mark.parametrize("driver", ["pysqlite", "aiosqlite"])
def test_every_spelling_of_sqlite_opens_the_database(table, scribe, driver):
    assert "Cleo" in scribe(table.url.replace("sqlite:", f"sqlite+{driver}:"), "export")


@pytest.mark.parametrize("command", ["run", "doctor", "backup", "export", "site", "forget --game 1"])
def test_an_env_file_that_cannot_be_read_is_named_in_one_line(scribe, monkeypatch, command):
    Path(".env").write_text("SHARD_ID=0", encoding="utf-16")
    (line,) = scribe("sqlite:///a.db", *command.split(), fails=True).splitlines()
    assert ".env is not in UTF-8" in line

    def refuse(*_args, **_options):
        raise PermissionError(errno.EACCES, "Permission denied")

    # File modes don't stop root.
    monkeypatch.setattr(dotenv, "open", refuse, raising=False)
    (line,) = scribe("sqlite:///a.db", *command.split(), fails=True).splitlines()
    assert ".env (Permission denied)" in line
