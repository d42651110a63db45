"""A person is planted under a distinctive id and names, plays, is forgotten, and is then searched for everywhere."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select
from typer.testing import CliRunner

from bot import cli
from bot.archive import exports, restoring
from bot.archive.publishing import publish
from bot.chat.client import ScribeBot
from bot.engine.actions import Caller
from bot.storage import database
from bot.storage.erasure import fingerprint
from cogs.core.privacy import rules as privacy
from cogs.core.roster import rules as roster
from models import Base, GameRecord, Player
from tests.bot.chat.test_furnishing import Furnished
from tests.harness.table import Refused

ID = 777_123_456_789_012_345
NAMES = "Zebulon", "Quix_otl", "Xanthë Prûl"
TRACES = str(ID), "zebulon", "quix", "xanth", "mauvediary", "mauvewhisper", "mauvesecret"


def everything_in(store):
    with store.reader.connect() as connection:
        rows = {name: connection.execute(select(table)).all() for name, table in Base.metadata.tables.items()}
    return [f"{name}: {tuple(row)}" for name, each in rows.items() for row in each]


def found(texts, traces=TRACES):
    pattern = re.compile(f".{{0,80}}(?:{'|'.join(traces)}).{{0,40}}", re.IGNORECASE)
    return [hit[0] for text in texts if any(each in text.lower() for each in traces) for hit in pattern.finditer(text)]


def bytes_in(*folders):
    return [path.read_bytes().decode("latin-1") for folder in folders for path in folder if path.is_file()]


def files_of(url):
    file = database.file_of(url)
    return [file, Path(f"{file}-wal")] if file else []


def rename(table, name, *, admin=False):
    table.people["Z"] = Caller(ID, name, manages_server=admin)
    table.do("Z", "roster")


def forget(table, who="Z"):
    assert "nobody can undo it" in table.do(who, "forget")
    return table.press(who, "Forget me")


def play(table):
    """Leave a trace of every kind: as an admin with no seat, as a player under three names, and in others' words."""
    rename(table, NAMES[0], admin=True)
    table.do("Z", "admin.apply", effects="Bob gains 1 Dart", reason="Luck")
    table.do("Z", "join")
    rule = "when a player votes\n  Zebulon gains 1 quatloo\nend"
    table.adopt(f"Zebulon, or <@{ID}>, is paid for each vote.", by="Z", title="Pay", effects=rule)
    rename(table, NAMES[1])
    with pytest.raises(Refused):
        table.propose("Z", "mauvediary", effects="nonsense that is kept as a draft")
    table.do("Z", "dispute", text="Is it so?")
    table.do("Z", "roll", dice="2d6")
    rename(table, NAMES[2])
    table.do("Z", "vote", proposal=table.propose("Bob", f"Cake for <@{ID}>."), word="yes")
    with table.store.write(table.game_id, table.now) as game, game.entry("whisper"):
        game.state.find(Player, ID).wants_dms = True
        game.tell(game.state.find(Player, ID), "mauvewhisper")


@pytest.fixture
def scribe(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda url, *args, typing=None, **env: CliRunner().invoke(
        cli.app, args, input=typing, env={"DATABASE_URL": url, **env}
    )


def test_no_trace_is_left_and_the_record_still_verifies_rewinds_and_moves(hats, new_table, scribe, tmp_path):
    before = hats.last_entry
    play(hats)
    played, entries = hats.last_entry, len(hats.entries())
    publish(hats.store, hats.game_id, hats.now, tmp_path / "site")
    assert all(found(everything_in(hats.store), [each]) for each in TRACES[:6])

    assert "now says Anonymous1" in forget(hats)
    publish(hats.store, hats.game_id, hats.now, tmp_path / "site")
    assert not found(everything_in(hats.store))
    hats.restart()
    assert not found(bytes_in(files_of(hats.url), (tmp_path / "site").rglob("*")))
    assert len(hats.entries()) > entries
    assert "Anonymous1 is now called Anonymous1" in hats.story
    assert "Anonymous1" not in hats.roster()

    assert scribe(hats.url, "export", "game.json").exit_code == 0
    assert not found(bytes_in([tmp_path / "game.json"]))
    assert scribe(hats.url, "verify", "game.json").exit_code == 0
    other = new_table("blank")
    assert not restoring.restore(other.store, exports.read((tmp_path / "game.json").read_bytes()), 2, 20).notes

    hats.undo_after(played)
    assert hats.roster()[-1] == "Anonymous1"
    had = hats.has("Anonymous1")
    hats.vote(2, Cleo="yes")
    assert hats.has("Anonymous1") == had + 1
    assert "is taken" in hats.refusal("Eve", "join", claim="Anonymous1")
    hats.undo_after(before)
    assert not found(everything_in(hats.store))


@pytest.mark.sweep
@pytest.mark.parametrize("preset", ["everything", "classic", "dynasty", "assembly"])
def test_an_admin_who_played_for_days_is_erased_from_each_preset(new_table, preset):
    table = new_table(preset, start=False)
    rename(table, NAMES[0], admin=True)
    table.do("Z", "join")
    table.do("Z", "start")
    table.wait(days=9)
    forget(table)
    table.wait(days=2)
    assert not found(everything_in(table.store))


def test_a_rules_secret_about_them_is_erased_from_the_journal_too(table):
    rename(table, NAMES[0])
    table.do("Z", "join")
    table.adopt(effects='each player secretly has a motto, starting at ""')
    table.apply('set Zebulon\'s motto to "mauvesecret"')
    assert "hidden_values" in str([entry.detail for entry in table.entries()])
    forget(table)
    assert "hidden_values" not in str([entry.detail for entry in table.entries()])


def test_every_table_of_secret_rows_says_whose_they_are():
    models = [mapper.class_ for mapper in Base.registry.mappers if mapper.class_.secret_rows]
    assert not [each.__name__ for each in models if "private_to" not in vars(each)]
    assert all(each.private_to in each.__table__.c for each in models if each.private_to)


@pytest.mark.parametrize("name", ["open", "the", "players", "72", "Frobnitz", "Bob"])
def test_a_name_that_is_a_word_of_the_game_or_anothers_amends_nothing(table, name):
    table.adopt("Frobnitz is the **open** season.")
    table.do("Bob", "leave")
    table.propose("Ann")
    book = [table.rule(number) for number in table.book()]
    rename(table, name)
    table.do("Z", "join")
    forget(table)
    assert [table.rule(number) for number in table.book()] == book
    assert (table.status(1), table.status(2)) == ("passed", "open")
    assert "Bob leaves the game" in table.story
    assert "Anonymous1 joins the game" in table.story
    assert not found(everything_in(table.store))


def words_of(table):
    """Return the rows that hold the law and the rulings."""
    kept = "rule_versions", "proposals", "disputes", "traits", "teams", "things"
    return sorted(row for row in everything_in(table.store) if row.startswith(kept))


@pytest.mark.parametrize(
    "effects",
    [
        "each player has a zorkmid, starting at 3",
        'each player has a motto, starting at ""\nwhen a player votes\n  set player\'s motto to "Zorkmid"\nend',
        'each player has a zorkmid, starting at 3\nwhen a player votes\n  "Zorkmid" gains 1 point\nend',
    ],
)
def test_a_nickname_that_effects_later_use_as_a_term_stays_in_them(table, effects):
    rename(table, "Zorkmid")
    table.do("Z", "join")
    table.adopt("A zorkmid is precious.", effects=effects)
    before = words_of(table)
    forget(table)
    assert words_of(table) == before
    assert "Anonymous1 joins the game" in table.story


def test_a_nickname_worn_in_advance_or_afterwards_strikes_nothing_from_the_law_or_the_record(table):
    table.do("Bob", "dispute", text="Is a frobnitz **Lawful**?")
    rename(table, "Usufruct")
    table.do("Z", "join")
    rename(table, NAMES[0])
    table.adopt("Usufruct is forbidden.")
    for name in ("Frobnitz", "Lawful", "Usufruct"):
        rename(table, name)
    before = [row.replace(NAMES[0], "Anonymous1") for row in words_of(table)]
    forget(table)
    assert words_of(table) == before
    assert not found(everything_in(table.store))


def test_a_figure_as_a_nickname_changes_no_throw_in_the_log(table):
    rename(table, "1000")
    table.do("Z", "join")
    for who in ("Bob", "Z"):
        table.do(who, "roll", dice="1d1+999")
    before = table.story.count("1000")
    forget(table)
    assert table.story.count("1000") == before - 2
    assert "Anonymous1 rolls" in table.story


def test_the_name_of_another_admin_or_one_that_begins_with_theirs_is_kept(table):
    table.people["Y"], table.people["X"] = Caller(ID + 1, "Ysolde", manages_server=True), Caller(ID + 2, "Zebulon Pike")
    table.do("X", "join")
    table.do("Y", "admin.apply", effects='enact "Zebulon Pike pours." titled "Tea"', reason="Thirst")
    rename(table, "Ysolde")
    table.do("Z", "join")
    rename(table, "Zebulon")
    table.do("Bob", "dispute", text="May Zebulon pour?")
    forget(table)
    assert "Admin Ysolde" in table.story
    assert "Zebulon Pike pours" in table.rule(table.book()[-1])
    assert not found(everything_in(table.store), ["zebulon(?! pike)", "may zebulon"])


def test_a_common_first_name_goes_from_a_rule_and_the_players_are_told_which(table):
    table.adopt("Cleo pours.", effects='when a player votes\n  Cleo gains 1 point\n  announce "Cleo is paid"\nend')
    table.propose("Ann", "Cake.", effects="Cleo gains 1 point")
    forget(table, "Cleo")
    assert not found(everything_in(table.store), ["cleo"])
    assert found(everything_in(table.store), [f"name in rule {table.book()[-1]}."])


def test_a_stand_in_takes_no_name_that_a_rule_knows_another_player_by(table):
    bob = table.people["Bob"]
    table.people["Bob"] = Caller(bob.user_id, "Anonymous1")
    table.do("Bob", "roster")
    table.adopt(effects="when a player rolls dice\n  Anonymous1 gains 1 point\nend")
    table.people["Bob"] = bob
    table.do("Bob", "roster")
    assert "Anonymous2" in forget(table, "Cleo")


def test_no_export_has_a_hash_that_an_id_could_be_tested_against(table, scribe, tmp_path):
    before = table.last_entry
    rename(table, NAMES[0])
    table.do("Z", "join")
    forget(table)
    with table.store.read(table.game_id, table.now) as game:
        its_hash = fingerprint(game.record, ID)
    for _ in range(2):
        assert found(everything_in(table.store), [its_hash])
        assert scribe(table.url, "export", "game.json", "--force").exit_code == 0
        assert not found(bytes_in([tmp_path / "game.json"]), [its_hash])
        table.undo_after(before)


def test_neither_an_admin_nor_a_rule_nor_their_button_forgets_someone_else(table):
    assert "nobody can undo it" in table.do("Ann", "forget", user=table.people["Bob"].user_id)
    with pytest.raises(Refused):
        table.apply('Bob does "forget"')
    assert "Anonymous" not in table.story


async def test_a_running_bot_takes_the_roles_back_after_the_host_forgets_someone(server, monkeypatch, scribe):
    zeb, look = server.person("Zebulon"), Furnished(server, monkeypatch)
    await server.begin("blank", [server.ann, zeb])
    await server.ann("game furnish", part="roles")
    role = look.role("Player")
    assert role.id in look.guild.members[zeb.id].role_ids
    assert "taken their roles back" in scribe(server.url, "forget", "--user", str(zeb.id), "--yes").output
    # A heartbeat that follows the last within seconds of real time is taken for a skip ahead, and does nothing.
    server.env.bot.scheduler._last_beat -= 60
    await server.wait(minutes=5)
    assert role.id not in look.guild.members[zeb.id].role_ids
    assert not found(everything_in(server.env.bot.store), [str(zeb.id), "zebulon"])


def test_coming_back_after_being_forgotten_gains_no_more_than_after_leaving(new_table):
    had = []
    for go in (forget, lambda table: table.do("Z", "leave")):
        hats = new_table("hats")
        rename(hats, NAMES[0])
        hats.do("Z", "join")
        go(hats)
        hats.do("Z", "join")
        assert "Zebulon rejoins" in hats.story
        had.append(hats.everyones())
    assert had[0] == had[1]


@pytest.mark.parametrize("called", ["Zebulon", "zebulon", f"<@{ID}>"])
def test_a_rule_that_names_them_binds_them_again_when_they_come_back(table, called):
    rename(table, NAMES[0])
    table.do("Z", "join")
    table.adopt(effects=f"when a player rolls dice\n  if player = {called}\n    Bob gains 1 point\n  end\nend")
    forget(table)
    assert not found(everything_in(table.store))
    rename(table, NAMES[1])
    table.do("Z", "join")
    table.restart()
    table.do("Z", "roll", dice="1d6")
    assert table.has("Bob", "points") == 1


def test_the_name_under_which_a_seat_was_kept_for_them_goes_too(table):
    with table.store.write(table.game_id, table.now) as game, game.entry("import"):
        roster.reserve(game, NAMES[2])
    rename(table, NAMES[0])
    table.do("Z", "join", claim=NAMES[2])
    forget(table)
    assert not found(everything_in(table.store))


def test_nobody_can_hold_a_game_up_by_being_forgotten_over_and_over(table, monkeypatch):
    monkeypatch.setattr(privacy, "MOST_IN_AN_HOUR", 1)
    rename(table, NAMES[0])
    table.do("Z", "join")
    forget(table)
    table.do("Z", "join")
    assert "an hour. Try later" in table.refusal("Z", "forget", user=ID)
    table.wait(hours=1)
    assert "You are forgotten" in forget(table)
    assert not found(everything_in(table.store))


def test_where_leaving_is_forbidden_the_stand_in_keeps_the_seat_for_them_alone(hats):
    rename(hats, NAMES[0])
    hats.do("Z", "join")
    hats.adopt(effects="forbid when a player leaves")
    had = hats.has("Zebulon")
    forget(hats)
    assert not found(everything_in(hats.store))
    hats.do("Eve", "join")
    assert hats.roster()[-2:] == ["Anonymous1", "Eve"]
    hats.do("Z", "join")
    assert (hats.roster()[-2], hats.has("Zebulon")) == ("Zebulon", had)


@pytest.mark.parametrize("may_manage_roles", [True, False])
async def test_the_command_reaches_roles_the_rules_channel_and_an_ended_game(server, monkeypatch, may_manage_roles):
    zeb, look = server.person("Zebulon", roles=[server.managers]), Furnished(server, monkeypatch)
    await zeb("game new", preset="blank", name="Zebulon's Nomic")
    await zeb("game start")
    await zeb.admin("end")
    await server.begin("blank", [server.ann, zeb])
    await server.ann("game furnish", part="rules")
    await server.ann("game furnish", part="roles")
    await server.ann.admin("apply", effects='enact "Zebulon pours." titled "Tea"')
    role = look.role("Player")
    assert role.id in look.guild.members[zeb.id].role_ids
    assert found(look.texts("nomic-rules"))
    await look.permit(manage_roles=may_manage_roles)

    assert "You are forgotten" in (await zeb.click(await zeb("forget"), "Forget me")).text
    assert (role.id in look.guild.members[zeb.id].role_ids) != may_manage_roles
    assert not found([*everything_in(server.env.bot.store), *look.texts("nomic-rules")], [str(zeb.id), "zebulon"])
    assert "No game in this server holds your id" in (await zeb.click(await zeb("forget"), "Forget me")).text
    assert not found(everything_in(server.env.bot.store), [str(zeb.id), "zebulon"])


def test_the_host_erases_a_user_or_deletes_a_game_only_after_confirming(table, scribe, tmp_path):
    rename(table, NAMES[0])
    table.do("Z", "join")
    site = tmp_path / "sites" / "1"
    publish(table.store, table.game_id, table.now, site)
    (site / "mine.txt").write_text("The host's own")
    run = lambda *args, **more: scribe(table.url, "forget", *args, SITE_FOLDER="sites", **more)  # noqa: E731
    assert "Say whom" in run().output
    assert "Nothing was changed" in run("--user", str(ID + 1)).output
    assert "Nothing was changed" in run("--user", str(ID), typing="n\n").output
    assert "Zebulon" in table.roster()
    assert run("--user", str(ID), typing="y\n").exit_code == 0
    assert not found([*everything_in(table.store), *bytes_in(files_of(table.url), site.rglob("*"))])
    assert "Zebulon" not in table.roster()

    assert run("--game", "1", typing="n\n").exit_code == 1
    assert run("--game", "1", "--yes").exit_code == 0
    assert not [row for row in everything_in(table.store) if not row.startswith("heartbeat")]
    assert not found(bytes_in(files_of(table.url)), ["cleo"])
    assert [path.name for path in site.rglob("*") if path.is_file()] == ["mine.txt"]


async def test_a_button_of_a_deleted_game_says_so(server, scribe):
    await server.begin("blank")
    asked = await server.bob("forget")
    assert scribe(server.url, "forget", "--game", "1", "--yes").exit_code == 0
    assert "deleted that game" in (await server.bob.click(asked, "Forget me")).text
    await server.env.bot.dispatcher.notice_other_processes()
    await server.begin("blank")


@pytest.mark.sweep
@pytest.mark.parametrize("kept", [timedelta(days=3), None])
async def test_a_departed_servers_games_go_only_if_the_host_set_a_time_and_it_has_run(server, monkeypatch, kept):
    def games():
        with server.env.bot.store.reader.connect() as connection:
            return connection.scalar(select(func.count(GameRecord.id)))

    await server.begin("blank")
    server.bots.append(ScribeBot(server.url, keep_departed=kept))
    await server.env.restart_bot(server.bots[-1])
    discord = Furnished(server, monkeypatch)
    await discord.remove_the_bot()
    await server.wait(days=2)
    await discord.invite_the_bot()
    await discord.remove_the_bot()
    await server.wait(days=2)
    assert games() == 1
    await server.wait(days=2)
    assert games() == (0 if kept else 1)
