"""An update makes only the pages that have changed, and leaves the same site as a fresh start would."""

import shutil
from unittest.mock import Mock

import pytest

from bot.archive import publishing
from bot.engine.actions import Caller
from cogs.core.site import page, rules, standings
from tests.harness.site import write


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def table(table):
    table.apply("change rounds.win to ends the round")
    table.adopt(f"Ask <@{table.person('Bob').user_id}> first.", title="Manners")
    table.apply("repeal rule 10; Bob gains 3 points; Bob wins")
    table.adopt(f"Then ask <@{table.person('Bob').user_id}>, as rule 3 says.", by="Bob", title="More")
    table.apply("Cleo wins")
    table.propose("Cleo")
    return table


def spy_on(monkeypatch, module, name):
    monkeypatch.setattr(module, name, spy := Mock(wraps=getattr(module, name)))
    return spy


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def check_update(table, folder):
    """Update the site, and check it against one that is written from nothing."""
    shutil.rmtree(fresh := folder.with_name("fresh"), ignore_errors=True)
    for each in (folder, fresh):
        publishing.publish(table.store, table.game_id, table.now, each)
    assert contents(folder) == contents(fresh)
    return b"".join(contents(folder).values())


def test_a_vote_renders_three_pages_and_reads_no_history_again(table, folder, monkeypatch):
    write(table, folder)
    rendered, written = spy_on(monkeypatch, rules, "_render"), spy_on(monkeypatch, publishing, "replace_file")
    posted = spy_on(monkeypatch, standings, "ledger_row")
    write(table, folder)
    assert (rendered.call_count, written.call_count) == (0, 0)
    table.vote(3, Ann="yes")
    write(table, folder)
    changed = {"index.html", "log.html", "proposals/3.html"}
    assert {call.args[1].path for call in rendered.call_args_list} == changed
    assert {call.args[0].relative_to(folder).as_posix() for call in written.call_args_list} == {
        *changed,
        publishing.DIGESTS,
    }
    # Each of the two updates looked at the newest posting only.
    assert posted.call_count == 2


def test_a_payment_adds_to_the_ledger_without_reading_its_past(table, folder, monkeypatch):
    for _ in range(8):
        table.apply("Ann gains 1 point")
    write(table, folder)
    posted = spy_on(monkeypatch, standings, "ledger_row")
    table.do("Eve", "join")
    table.apply("Dev gains 1 point")
    write(table, folder)
    assert {call.args[1].player.name for call in posted.call_args_list} == {"Ann", "Dev"}
    assert posted.call_count == 3
    check_update(table, folder)


def test_a_new_proposal_leaves_the_older_parts_of_the_lists_alone(table, folder, monkeypatch):
    monkeypatch.setattr(page, "PART_LENGTH", 2)
    monkeypatch.setattr("cogs.core.site.proposals._RECENT", 1)
    assert "1. Manners" in write(table, folder)["proposals/list1.html"].text
    rendered = spy_on(monkeypatch, rules, "_render")
    table.propose("Dev", title="Jam")
    pages = write(table, folder)
    parts = {path for call in rendered.call_args_list if "list" in (path := call.args[1].path) or ".js" in path}
    assert parts == {"proposals/list2.html", "search/proposals2.js"}
    assert all(words in pages["proposals.html"].text for words in ("4. Jam", "2. More", "1 to 2", "3 to 4"))


def test_a_renaming_a_forgetting_and_a_rewind_reach_old_pages(table, folder):
    check_update(table, folder)
    table.people["Bob"] = Caller(table.person("Bob").user_id, "Zebedee")
    table.vote(3, Bob="yes")
    check_update(table, folder)
    for name in ("proposals/1.html", "rules/10.html", "rounds/1.html", "search/rules1.js", "ledger.csv"):
        assert b"Zebedee" in contents(folder)[name], name
    table.do("Bob", "forget", user=table.person("Bob").user_id)
    assert b"Zebedee" not in check_update(table, folder)
    entry = table.last_entry
    table.apply("Ann gains 7 points; change rulebook.numbering to outline; Ann wins")
    check_update(table, folder)
    table.undo_after(entry)
    check_update(table, folder)
    assert not (folder / "rounds/3-rules.html").exists()


def test_a_lost_or_damaged_file_an_upgrade_and_an_update_cut_short_are_mended(table, folder, monkeypatch):
    write(table, folder)
    (folder / "rules/3.html").unlink()
    (folder / "ledger.json").write_text("[1, ")
    table.apply("Ann gains 1 point")
    check_update(table, folder)
    (folder / "rules/4.html").write_text("As an earlier release wrote it")
    monkeypatch.setattr(publishing, "_code_digest", lambda: "another")
    check_update(table, folder)
    entry = table.last_entry
    table.vote(3, Ann="no")
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "_remove", Mock(side_effect=OSError("The disk is full")))
        with pytest.raises(OSError, match="full"):
            write(table, folder)
    table.undo_after(entry)
    check_update(table, folder)


@pytest.mark.sweep
def test_an_update_of_any_game_leaves_what_a_fresh_start_would(lived_in, folder):
    for _ in range(3):
        check_update(lived_in, folder)
        lived_in.wait(days=2)
