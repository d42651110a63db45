import gzip
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import discord
import pytest

from bot.operating import backups, recovery
from bot.operating.startup import bring_up_to_date
from bot.storage import database
from tests.harness.databases import every_row, execute, on_postgres, on_sqlite


def test_a_backup_holds_what_was_committed_while_an_action_is_under_way(table, scribe):
    table.vote(table.propose("Bob", "Café is served. 🎩"), Cleo="yes")
    committed = every_row(table.url)
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        game.record.name = "Half done"
        game.state.flush()
        assert "keep it from the players" in scribe(table.url, "backup", "100% #1?/game.db")
    (file,) = Path("100% #1?").iterdir()
    assert every_row(database.url_of(file)) == committed
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0


@pytest.mark.sweep
async def test_a_restored_game_tells_its_players_forgives_the_gap_and_reuses_no_id(server, scribe):
    await server.begin("blank")
    await server.ann("propose", title="Kept", text="Tea at four.")
    scribe(server.url, "backup", "monday.db")
    kept = server.card("Proposal")
    await server.bob.click(kept, "Yes")
    await server.bob("propose", title="Lost", text="Cake at five.")
    lost = next(each for each in server.posts() if each.embeds and "Lost" in (each.embeds[0].title or ""))
    assert "Stop it" in scribe(server.url, "restore", "monday.db", fails=True)

    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    server.bots[-1].release()
    replaced = every_row(server.url)
    await server.wait(days=5)
    said = scribe(server.url, "restore", "monday.db")
    assert every_row(database.url_of(Path(said.split("kept as ")[1].strip()))) == replaced
    await server.restart()

    assert server.said.count("The host restored this game from a backup") == 1
    assert server.said.count("The bot was away for 5 days") == 1
    assert "Bob" not in server.card("Proposal").embeds[0].description
    assert "Proposals lost, whose numbers are not used again: 2 “Lost”." in server.said
    assert "Proposal 3 is posted" in (await server.cleo("propose", title="New", text="Soup at six.")).text
    assert "no proposal 2" in (await server.dev.click(lost, "Yes")).text
    assert every_row(server.url)["votes"] == {}
    await server.dev.click(kept, "Yes")
    ((_, vote_id),) = every_row(server.url)["votes"]
    assert vote_id > replaced["games"][1,]["last_id"]


def test_a_backup_moves_a_game_to_an_empty_database_of_either_kind(table, scribe, empty_url):
    table.vote(table.propose("Bob", "Café is served. 🎩"), Cleo="yes")
    execute(table.url, "DELETE FROM outbox")
    before = every_row(table.url)
    scribe(table.url, "backup", "game.db")
    assert "Restored 1 game" in scribe(empty_url, "restore", "game.db", "--moving")
    after = every_row(empty_url)
    assert {name for name in before if before[name] != after[name]} == {"games", "outbox", "arrivals"}
    old, new = before["games"][1,], after["games"][1,]
    assert {name for name in old if old[name] != new[name]} == {"last_id", "next_due"}
    # Neither counter starts again, though the outbox was empty.
    assert min(after["outbox"]) > (1,)
    scribe(table.url, "export", "game.json")
    assert "as game 2" in scribe(empty_url, "import", "game.json", "--channel", 11)


def test_the_backup_made_before_an_upgrade_undoes_it(table, scribe, upgrade):
    table.store.close()
    schema = database.revisions()[0]
    upgrade("UPDATE games SET name = 'Changed'")
    scribe(table.url, "restore", bring_up_to_date(table.url))
    assert database.revision_of(table.url) == schema
    assert every_row(table.url)["games"][1,]["name"] == "Nomic"


def test_a_file_that_is_no_sound_backup_is_refused_by_name_and_nothing_changes(table, scribe):
    table.store.close()
    before = every_row(table.url)
    good = backups.make(table.url, Path("good.db").resolve()).read_bytes()

    def altered(script):
        Path("altered.db").write_bytes(good)
        with closing(sqlite3.connect("altered.db")) as connection:
            connection.executescript(script)
        return Path("altered.db").read_bytes()

    for content, cause in [
        (b"", "is empty"),
        (b"Dear diary", "is not a backup"),
        (b'{"format": "nomic-scribe game"}', "`scribe import`"),
        (gzip.compress(good, 1), "Unpack it"),
        (good[: len(good) // 2], "damaged or cut short"),
        (good[:-8192] + b"\xff" * 8192, "damaged or cut short"),
        (altered("DROP TABLE votes"), "`votes` is missing"),
        (altered("DROP TABLE alembic_version"), "is not a backup"),
        (altered("UPDATE alembic_version SET version_num = 'ae1027a6acf'"), "is not a backup"),
        (altered("UPDATE alembic_version SET version_num = '9999'"), "newer Nomic Scribe"),
    ]:
        Path("bad.db").write_bytes(content)
        (line,) = scribe(table.url, "restore", "bad.db", fails=True).splitlines()
        assert line.startswith("bad.db ")
        assert cause in line
    assert "absent.db: No such file" in scribe(table.url, "restore", "absent.db", fails=True)
    assert every_row(table.url) == before


@on_postgres
@pytest.mark.sweep
def test_a_restore_that_fails_midway_leaves_the_server_as_it_was(table, scribe):
    table.store.close()
    before = every_row(table.url)
    backup = backups.make(table.url, Path("game.db").resolve())
    execute(database.url_of(backup), "UPDATE players SET seat = 1 << 40")
    assert "`players` has a value" in scribe(table.url, "restore", backup, fails=True)
    assert every_row(table.url) == before


@on_sqlite
def test_a_damaged_database_is_not_backed_up_but_is_kept_when_it_is_replaced(table, scribe):
    table.store.close()
    good, file = backups.make(table.url, Path("good.db").resolve()), database.file_of(table.url)
    damaged = file.read_bytes()[:-8192] + b"\xff" * 8192
    file.write_bytes(damaged)
    assert "The database is damaged" in scribe(table.url, "backup", good, "--force", fails=True)
    assert "FAIL  integrity" in scribe(table.url, "doctor", fails=True)
    assert "is the database itself" in scribe(table.url, "backup", file, "--force", fails=True)
    assert recovery.restore(table.url, good).replaced.read_bytes() == damaged
    assert table.roster() == ["Ann", "Bob", "Cleo", "Dev"]


def test_a_backup_replaces_nothing_unasked_and_keep_deletes_only_its_own(new_url, scribe, empty_url):
    url = new_url()
    Path("mine.db").write_text("precious")
    assert "--force" in scribe(url, "backup", "mine.db", fails=True)
    assert Path("mine.db").read_text() == "precious"
    assert "nothing to back up" in scribe(empty_url, "backup", fails=True)

    Path("backups").mkdir()
    special, stem = backups.new_name(url, "before-0009"), backups.new_name(url).name.rsplit("-", 4)[0]
    oldest, older = (special.with_name(f"{stem}-2020-01-01-120000{again}.db") for again in ("", "-1"))
    for each in (special, oldest, older):
        each.touch()
    assert f"Deleted {oldest}" in scribe(url, "backup", "--keep", 2)
    assert len({*special.parent.iterdir()} - {special, older}) == 1
    assert special.exists()
    assert older.exists()
