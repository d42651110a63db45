import csv
import io
import json
from fractions import Fraction

import pytest
from sqlalchemy import func, select

from bot.archive import exports
from bot.archive.restoring import restore
from bot.archive.rulebooks import read_rulebook
from bot.engine import players
from bot.engine.dice import SECRET
from bot.text.refusal import Refusal
from cogs.core.exports import rules
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from models import Base, GameRecord, GameRow
from tests.harness.archive import as_json, complete_export, played, public_export
from tests.harness.server import text_of


def test_a_complete_export_restores_exactly(lived_in, preset):
    assert lived_in.dump() == played(preset).dump
    assert complete_export(lived_in) == played(preset).export
    assert lived_in.notes == ""


def test_a_restored_game_plays_on_as_the_original_does_in_another_server(hats, imported):
    hats.apply("Bob gains 9 quatloos; Cleo gains 1 red hat; Dev gains 1 yellow hat")
    hats.do("Bob", "challenge", item="red hat")
    hats.answer(Bob="Rock")
    hats.vote(hats.propose("Ann"), Bob="yeah", Dev="nay")
    hats.admin("role", role=55)
    copy = imported(complete_export(hats), hats.people, server=2**62, channel=2**62 + 1)
    for table in (hats, copy):
        table.do("Dev", "roll", dice="3d1000")
        table.wait(days=9)
    moved = {"guild_id": 2**62, "channel_id": 2**62 + 1, "admin_role_id": None}
    assert copy.story == hats.story
    assert copy.dump() == hats.dump() | {"game": hats.dump()["game"] | moved}


def test_nobody_forfeits_for_the_time_that_a_move_takes(table, imported):
    number = table.propose("Bob")
    copy = imported(complete_export(table), table.people)
    copy.now = copy.now.replace(day=25)
    copy.restart()
    copy.wait(hours=0)
    copy.wait(hours=71)
    assert copy.status(number) == "open"
    assert copy.story.count("The bot was away for 20 days") == 1


def test_a_public_export_holds_no_secret_and_its_import_says_what_it_redrew(hats, imported):
    hats.apply("Bob gains 9 quatloos; Cleo gains 1 dart gun; change voting.secret to yes; Dev gains 1 red hat")
    hats.vote(hats.propose("Ann"), Cleo="marmalade")
    hats.admin("force", proposal=hats.propose("Bob"), result="fail")
    hats.apply("Bob gains 20 quatloos")
    hats.do("Bob", "challenge", item="dart gun", call="odd")
    hats.answer(Bob="424242", Cleo="737373")
    hats.do("Bob", "challenge", item="red hat")
    hats.answer(Bob="Scissors")
    hats.do("Dev", "propose", text="My quince draft.", effects="nonsense")
    hats.admin("act", player="Dev", action="vote", details="1, damson")
    with hats.store.write(hats.game_id, hats.now) as game, game.entry("test"):
        game.dice.roll(6, f"{SECRET}burrow")
    secrets = ["ab" * 32, "marmalade", "424242", "737373", '": "Scissors"', "quince", "damson", "burrow"]
    assert [each for each in secrets if each.encode() not in complete_export(hats)] == []
    assert [each for each in secrets if each.encode() in public_export(hats)] == []

    copy = imported(public_export(hats), hats.people)

    for words in ("a new seed", "Secret votes on proposal 1 must be cast again", "Sealed answers", "drafts"):
        assert words in copy.notes
    assert len(copy.questions("Bob")) == 2
    assert copy.everyones() == hats.everyones()
    assert "before the import of a public export" in copy.refusal("Ann", "rewind", to=3)
    copy.wait(days=9)
    assert copy.open_prompts() == []


@pytest.mark.sweep
def test_a_public_export_of_any_game_honours_every_marker_and_plays_on(lived_in, imported):
    data = public_export(lived_in)
    tables, library = as_json(data)["tables"], lived_in.store.library
    for model in (mapper.class_ for mapper in Base.registry.mappers if issubclass(mapper.class_, GameRow)):
        rows = tables.get(model.__tablename__, [])
        assert not (model.secret_rows and rows)
        assert not any(row[column] for row in rows for column in model.secret_columns)
    assert all((row["due"] is None) == bool(library.timers[row["kind"]].draw) for row in tables["timers"])
    assert {change[0] for entry in tables["journal"] for change in entry["detail"].get("changes", ())} <= {"holdings"}
    assert f'"{SECRET}'.encode() not in data

    copy = imported(data, lived_in.people)

    assert "Warning" not in copy.notes
    assert copy.look(rules.ledger) == lived_in.look(rules.ledger)
    assert copy.do("Bob", "roster") == lived_in.do("Bob", "roster")
    copy.wait(days=1)


def test_a_tax_that_was_paid_is_not_asked_for_again(hats, imported):
    hats.apply("Ann gains 1 windup wombat; Bob gains 1 red hat; Bob gains 5 quatloos; Cleo gains 1 green hat")
    hats.do("Ann", "wombat.tax")
    hats.answer(Bob="Pay")
    copy = imported(public_export(hats), hats.people)
    assert (len(copy.questions("Bob")), len(copy.questions("Cleo"))) == (0, 1)


def test_an_older_export_goes_through_the_migrations(table, imported, upgrade):
    table.apply("Bob gains 3 points")
    older = [complete_export(table), public_export(table)]
    upgrade("UPDATE holdings SET amount = '36'")
    for data in older:
        assert imported(data, table.people).has("Bob", "points") == 36


def spoil(*path, to):
    def change(stored):
        place = stored
        for step in path[:-1]:
            place = place[step]
        place[path[-1]] = to
        return json.dumps(stored).encode()

    return change


DAMAGE = [
    (lambda _: b"101. A rule.", "line 1 is not JSON"),
    (lambda _: b"\x1f\x8b\x08", "cut short"),
    (lambda _: b"[]", "not an export"),
    (spoil("version", to=2), "newer Nomic Scribe"),
    (spoil("schema_revision", to="9999"), "newer Nomic Scribe"),
    (spoil("as_of", to="soon"), "at `as_of`"),
    (spoil("game", "timezone", to="Mars"), "game.timezone"),
    (spoil("game", "seed", to="x"), "game.seed"),
    (spoil("game", "name", to="\ud800"), "game.name"),
    (spoil("game", "last_id", to=1), "game.last_id`: it must be at least"),
    (spoil("game", "last_entry", to=1), "game.last_entry`: it must be at least"),
    (lambda stored: json.dumps(stored | {"public": True, "tables": {}}).encode(), "tables.timers`: it is missing"),
    (spoil("tables", "purses", to=[]), "tables.purses`: there is no such table"),
    (spoil("tables", "players", 1, "seat", to="two"), "tables.players.1.seat"),
    (spoil("tables", "players", 1, "name", to=None), "tables.players.1.name"),
    (spoil("tables", "journal", 1, "number", to=1), "two rows have one id"),
    (spoil("tables", "holdings", 0, "amount", to="1/0"), "tables.holdings.0.amount"),
    (spoil("tables", "holdings", 0, "thing_id", to=9999), "no Thing has id 9999"),
    (spoil("tables", "journal", 1, "detail", to={"changes": [1]}), "tables.journal.1.detail"),
    (spoil("tables", "switches", 0, "mechanic", to="chess"), "uses chess"),
]


def test_a_damaged_export_is_named_and_nothing_is_imported(table):
    table.apply("Bob gains 3 points")
    data = complete_export(table)
    for change, cause in DAMAGE:
        with pytest.raises(Refusal, match=cause):
            restore(table.store, exports.read(change(as_json(data))), channel=11)
    with table.store.reader.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(GameRecord)) == 1


def test_an_export_with_rows_deleted_by_hand_is_refused(table):
    table.apply("Bob gains 3 points")
    table.propose("Ann")
    complete, public = complete_export(table), public_export(table)
    cuts = [(complete, name, f"tables.{name}`: the row with id") for name in ("players", "rule_versions", "ballots")]
    cuts += [
        (public, "holdings", "tables.holdings`: the row with id"),
        (public, "rule_versions", "no RuleVersion has id"),
        (public, "ballots", "no Ballot has id"),
        (public, "timers", "a row that the game needs is gone"),
    ]
    for data, name, cause in cuts:
        with pytest.raises(Refusal, match=f"{cause}.* deleted by hand"):
            restore(table.store, exports.read(spoil("tables", name, to=[])(as_json(data))), channel=11)
    with table.store.reader.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(GameRecord)) == 1


def test_an_import_needs_a_free_channel(table):
    export = exports.read(complete_export(table))
    with pytest.raises(Refusal, match="already has a game"):
        restore(table.store, export)
    with pytest.raises(Refusal, match="--channel"):
        restore(table.store, export, server=2)
    assert restore(table.store, export, channel=11).game_id > table.game_id


def test_the_markdown_rulebook_reads_back_word_for_word(lived_in):
    tricky = (
        "# Rule 5\n**bold** _x_ <b>y</b> [a](b) 2*3 &amp; \\ and a long line that runs on\nwith this.\n\n---\nPlayers"
    )
    lived_in.admin("enact", title="*Odd* [title] #", text=tricky)
    book = lived_in.look(
        lambda game: [(each.number, each.title, game.law.text(each), each.immutable) for each in game.law.book()]
    )
    read = read_rulebook(lived_in.look(rules.rulebook)).rules
    assert [(each.number, each.title, each.text, each.immutable) for each in read] == book


def rows_of(ledger):
    return list(csv.DictReader(io.StringIO(ledger.removeprefix("\ufeff"))))


def test_the_ledger_adds_up_to_what_everyone_holds(lived_in):
    lived_in.undo_after(lived_in.last_entry - 25)
    totals = {}
    for row in rows_of(lived_in.look(rules.ledger)):
        key = row["player"], row["thing"]
        totals[key] = totals.get(key, 0) + Fraction(row["change"])
        assert totals[key] == pytest.approx(Fraction(row["balance"]))
    holding = lived_in.look(
        lambda game: {
            (player.name, thing.plural): amount
            for player in players.seated(game)
            for thing in things.in_play(game)
            if (amount := held(game, player, thing))
        }
    )
    assert {key: totals[key] for key in holding} == pytest.approx(holding)


def test_no_cell_of_the_ledger_can_run_as_a_formula(table):
    for name in ("=1+1", "+SUM(A1)", "-2+3", "@cmd", "a;=2"):
        table.do(name, "join")
        table.apply(f'"{name}" gains 2 points')
        table.apply(f'"{name}" loses 2 points')
        table.do(name, "leave")
    rows = rows_of(table.look(rules.ledger))
    assert [row["player"] for row in rows[::2]] == ["'=1+1", "'+SUM(A1)", "'-2+3", "'@cmd", "a;'=2"]
    assert {row["change"] for row in rows} == {"-2", "2"}
    assert not [row for row in rows if row["what happened"].startswith(tuple("=+-@")) or ";=" in row["what happened"]]


def test_an_export_too_large_for_discord_says_where_to_get_it(table, monkeypatch):
    monkeypatch.setattr(rules, "LARGEST_FILE", 100)
    assert "scribe export --game 1 --what game --public" in table.refusal("Ann", "export")


async def test_an_admin_downloads_the_game_and_a_running_bot_takes_it_up_elsewhere(server):
    await server.begin("hats", name="Tea Party")
    await server.ann.admin("apply", effects="Bob gains 7 quatloos")
    await server.bob("propose", text="There shall be tea.")
    assert "Only an admin" in (await server.bob("admin export")).text
    answers = [await server.ann("admin export")]
    answers += [await server.ann.click(answers[0], label) for label in ("Rules", "Ledger")]
    files = {each.filename: await each.read() for answer in answers for each in answer.messages[0].attachments}
    assert b"## Rule 5: Hats" in files["tea-party-2026-01-01-rules.md"]
    assert b",Bob,quatloos,7,7," in files["tea-party-2026-01-01-ledger.csv"]

    annex = server.guild.create_text_channel("annex")
    restore(server.bots[-1].store, exports.read(files["tea-party-2026-01-01.json.gz"]), channel=annex.id)
    await server.cleo("todo", annex)

    assert "7 quatloos" in text_of(annex.pinned_messages()[0])
    assert "drawn afresh" in text_of(server.post("public export", annex))
    assert "Yeah" in (await server.cleo.click(server.card("[Nomic] proposal 1", annex), "Yeah")).text


@pytest.mark.parametrize("export", [complete_export, public_export])
def test_when_a_proposal_was_first_posted_survives_a_move_and_an_undone_revision(table, imported, export):
    proposal, entry = table.propose("Bob", "Tea."), table.last_entry
    posted = table.ask("proposal 1's first posted")
    table.wait(hours=1)
    table.do("Bob", "revise", proposal=proposal, text="Cake.")
    assert imported(export(table), table.people).ask("proposal 1's first posted") == posted
    table.undo_after(entry)
    assert table.ask("proposal 1's first posted") == posted
