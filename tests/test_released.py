"""What any release stored opens whole. A new folder in `released` is tested with no change here."""

import gzip
import json
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from functools import partial

import discord
import pytest

from bot.archive import exports
from bot.chat.rendering import Address
from bot.engine.actions import Caller
from bot.engine.library import discover
from bot.operating.copying import copy_rows
from bot.service import read_only
from bot.service.store import Store
from bot.storage import database
from bot.text.refusal import Refusal
from tests.harness.archive import Imported
from tests.harness.databases import every_row
from tests.harness.released import RELEASED, move_in


def each_of(preset):
    """Run a test on each release's game of this preset. `make test` takes only the latest stored Hats."""
    files = sorted(RELEASED.glob(f"*/{preset}.db.gz"))
    quick = max(RELEASED.glob("*/hats.db.gz"))
    cases = [pytest.param(file, marks=() if file == quick else pytest.mark.sweep) for file in files]
    return pytest.mark.parametrize("stored", cases, indirect=True, ids=lambda file: f"{file.parent.name}/{file.name}")


@pytest.fixture
def stored(request):
    return lambda ending: request.param.with_name(request.param.name.replace("db.gz", ending)).read_bytes()


def test_a_game_of_each_preset_is_stored_for_the_first_release():
    assert len(list(RELEASED.glob("0003/*.db.gz"))) == 5


def test_a_game_of_each_preset_that_is_only_data_is_stored():
    stored = {file.name.removesuffix(".db.gz") for file in RELEASED.glob("0010/*.db.gz")}
    assert stored >= {"assembly", "commons", "dynasty"}


def load(stored, url, tmp_path):
    """Load a stored game, and return its rows. On PostgreSQL they go into tables that its release's migrations made."""
    file = database.file_of(url) or tmp_path / "released.db"
    file.write_bytes(gzip.decompress(stored("db.gz")))
    if not database.file_of(url):
        with database.snapshot(database.url_of(file)) as source, database.migration_connection(url) as target:
            database.migrate_on(target, database.revision_in(source))
            copy_rows(source, target)
    return every_row(database.url_of(file))


def voter_in(rows, facts):
    return next(row for row in rows["players"].values() if row["user_id"] == facts["voter"])


def check_nothing_is_lost(before, after):
    for table, rows in before.items():
        for key, row in rows.items():
            assert {column: after[table][key][column] for column in row} == row, (table, key)


def press_each_kind_of_button(table, custom_ids):
    """Press the buttons as an admin. One may be refused, but its action and arguments must still be known."""
    for address in {(each.mode, each.action, *each.args): each for each in map(Address.read, custom_ids)}.values():
        assert address.args.keys() <= discover().actions[address.action].parameters.keys(), address
        press = partial(read_only.open_form, table.store) if address.mode == "form" else table.service.perform
        with suppress(Refusal):
            press(table.place, table.people["Ann"], table.now, address.action, address.args)


@each_of("*")
def test_a_released_game_opens_whole_from_its_database_and_its_export(stored, empty_url, new_url, tmp_path):
    facts = json.loads(stored("json"))
    now = datetime.fromisoformat(facts["now"])
    before = load(stored, empty_url, tmp_path)
    assert all(before[table] for table in ("votes", "timers", "outbox", "cards", "journal", "hidden_values"))
    database.migrate(empty_url)
    check_nothing_is_lost(before, every_row(empty_url))

    voter = voter_in(before, facts)
    name, people = voter["name"], {"Ann": Caller(voter["user_id"], voter["name"], manages_server=True)}
    table = Imported(new_url(), stored("export.json.gz"), people)
    with closing(table.store), closing(Store(empty_url, discover())) as store:
        assert table.notes == ""
        with store.read(1, now) as game, table.store.read(table.game_id, now) as copy:
            assert exports.complete(copy, now) == exports.complete(game, now)
        # The two are now known to be the same, so play goes on in one, with every invariant checked.
        vote = Address.read(facts["vote"])
        assert "Your vote on proposal" in table.do("Ann", vote.action, **vote.args)
        assert table.has(name, "merit") == 11
        table.wait(days=1)
        assert table.has(name, "merit") == 111
        press_each_kind_of_button(table, facts["buttons"])


@each_of("hats")
async def test_the_bot_upgrades_a_released_database_posts_what_it_owed_and_takes_an_old_button(
    stored, empty_url, server, tmp_path
):
    facts = json.loads(stored("json"))
    voter = voter_in(load(stored, empty_url, tmp_path), facts)
    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    await server.wait_until(datetime.fromisoformat(facts["now"]))
    player = server.person(voter["name"])
    move_in(empty_url, server, {voter["user_id"]: player})
    server.url = empty_url
    await server.restart()
    assert facts["owed"] in server.said
    button = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Old", custom_id=facts["vote"]))
    button.stop()
    post = await server.env.bot.get_partial_messageable(server.channel.id).send(view=button)
    await server.env.settle()
    assert "Your vote on proposal" in (await player.click(post, "Old")).text


@pytest.mark.parametrize(
    ("table", "edit"), [("holdings", list.clear), ("journal", lambda rows: rows[0].update(detail=[]))]
)
def test_a_released_export_that_was_damaged_by_hand_is_refused_with_the_place(new_url, table, edit):
    stored = json.loads(gzip.decompress((RELEASED / "0004" / "hats.export.json.gz").read_bytes()))
    edit(stored["tables"][table])
    with pytest.raises(Refusal, match=f"damaged at `tables.{table}"):
        Imported(new_url(), json.dumps(stored).encode(), {})


@pytest.mark.sweep
def test_a_released_database_is_upgraded_though_its_host_deleted_holdings_by_hand(tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(gzip.decompress((RELEASED / "0004" / "hats.db.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("DELETE FROM holdings")
    database.migrate(database.url_of(file))
    assert database.revision_of(database.url_of(file)) == database.revisions()[0]
