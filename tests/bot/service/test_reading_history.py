"""A page costs what is on it, however long the game's history, and is read without holding up anyone's action."""

import re
import sys
import threading
import tracemalloc
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import event

from bot.archive import exports, secrecy
from bot.archive.queries import Document
from bot.service import read_only
from bot.service.batch_actions import Request
from bot.storage import postings
from cogs.core.log import searching
from cogs.core.why import rules as why
from tests.harness.databases import every_row, execute, on_sqlite
from tests.harness.table import plain


def read(table, action, **typed):
    request = Request(table.place, table.person("Ann"), table.now, action, {k: str(v) for k, v in typed.items()})
    answer = read_only.view(table.store, request)
    assert not answer.refused, answer.messages
    return plain(answer.messages)


def cost(table, action, **typed):
    """Return how many calls Python makes for a page, and how many hundred steps SQLite takes."""
    read(table, action, **typed)
    calls, steps = [], []

    def count_steps(connection, *_):
        connection.set_progress_handler(partial(steps.append, None), 1)

    event.listen(table.store.reader, "checkout", count_steps)
    sys.setprofile(lambda *_: calls.append(None))
    try:
        read(table, action, **typed)
    finally:
        sys.setprofile(None)
        event.remove(table.store.reader, "checkout", count_steps)
    return len(calls), len(steps) / 100


def amend(table, times):
    for _ in range(times):
        table.admin("edit", rule=table.book()[-1], text=f"Tea is served at {table.last_entry}, with cake and jam.")


@on_sqlite
def test_ten_times_the_history_makes_no_page_dearer(table):
    table.admin("enact", text="Tea is served.")
    # This makes more postings than are read in one batch.
    kinds = "tea", "jam", "milk", "rice", "salt"
    table.apply("; ".join(f"each player has {kind}" for kind in kinds))
    table.apply("Bob gains 5 points; " + "; ".join(f"for each p in players; p gains 1 {kind}; end" for kind in kinds))
    first = table.last_entry
    table.apply("every 1 hour; Cleo gains 1 point; end")
    table.wait(hours=30)
    number = table.book()[-3]
    pages = [
        ("why", {"result": first}),
        ("why", {"player": "Bob", "item": "points"}),
        ("why", {"player": "Cleo", "item": "points"}),
        ("why", {"player": "Cleo"}),
        ("log", {}),
        ("rule", {"number": number}),
        ("rules", {"as_of": "turn 0"}),
    ]

    def costs(hours, versions):
        table.wait(hours=hours)
        for _ in range(versions):
            table.admin("edit", rule=number, text=f"Tea is served at {table.last_entry}, with cake.")
        return [cost(table, action, **typed) for action, typed in pages]

    short, long = costs(0, 11), costs(270, 99)
    for page, (calls, steps), (later_calls, later_steps) in zip(pages, short, long, strict=True):
        assert later_calls < 1.2 * calls, page
        # Counting a rule's versions, or finding those of a past day, takes a few steps for each.
        assert later_steps < 1.2 * steps + (60 if page[0].startswith("rule") else 3), page


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(searching, "FIRST_STRETCH", 20)
    monkeypatch.setattr(searching, "LATER_STRETCH", 50)
    monkeypatch.setattr(why, "_AFTERMATH", 5)


@on_sqlite
def test_ten_times_the_history_makes_no_search_and_no_rewinds_preview_dearer(table, short_stretches):
    first = table.adopt("There shall be tea.")
    table.apply('every 1 hour; announce "Bong."; end')
    pages = [
        ("log", {"search": "nobody said this"}),
        ("log", {"search": "nobody said this", "before": 10**6}),
        ("log", {"player": "Dev"}),
        ("log", {"mechanic": "teams"}),
        ("why", {"proposal": first}),
        ("rewind", {}),
    ]

    def costs(hours):
        table.wait(hours=hours)
        return [cost(table, action, **typed) for action, typed in pages]

    for page, (calls, steps), (later_calls, later_steps) in zip(pages, costs(60), costs(540), strict=True):
        assert later_calls < 1.25 * calls, page
        assert later_steps < 1.2 * steps + 3, page


def test_a_search_says_how_far_back_it_went_until_it_has_read_everything(table, short_stretches):
    table.apply('announce "The kettle is on."; every 1 hour; announce "Bong."; end')
    table.wait(hours=60)
    assert f"No match yet. This goes back only to {table.now - timedelta(hours=19):%-d %B %Y}." in table.do(
        "Bob", "log", search="kettle"
    )
    assert "The kettle is on." in table.press("Bob", "Search further back")
    table.wait(hours=50)
    pages = [table.do("Bob", "log", search="cake"), *(table.press("Bob", "Search further back") for _ in range(2))]
    told = [re.search(r"\n([^.]+)", each)[1] for each in pages]
    assert told == ["No match yet", "No match in this stretch", "Nothing older matches"]


async def test_the_buttons_that_search_on_work_in_discord(server, short_stretches):
    ann, bob, _, _ = server.four
    await server.begin("blank")
    await bob("propose", title="Tea", text="Tea is at four.")
    await bob("withdraw", proposal=1)
    await ann.admin("apply", effects='announce "The kettle is on."; every 1 hour; announce "Bong."; end')
    await server.wait(hours=25)
    await ann.admin("apply", effects='announce "Remember proposal 1."')
    assert "The kettle is on." in (await bob.click(await bob("log", search="kettle"), "Search further back")).text
    assert "Remember" in (await bob.click(await bob("why", proposal=1), "Later mentions")).text


@on_sqlite
def test_more_rounds_make_their_page_no_dearer_and_the_oldest_is_still_there(table):
    table.apply("change rounds.win to ends the round")

    def calls(more):
        for _ in range(more):
            table.apply("Bob wins")
        return cost(table, "rounds")[0]

    assert calls(30) * 1.2 > calls(45)
    table.do("Bob", "rounds")
    offered = list(table.last[0].menu.choices)
    while "Next" in table.labels:
        page = table.press("Bob", "Next")
        offered += table.last[0].menu.choices if table.last[0].menu else []
    assert [int(each.value) for each in offered] == list(range(76, 0, -1))
    assert "🏆 Bob: rounds 1, 2" in page


@on_sqlite
def test_a_rounds_proposals_are_listed_fifteen_at_a_time(table):
    def calls(more):
        for _ in range(more):
            table.do("Bob", "withdraw", proposal=table.propose("Bob"))
        return cost(table, "round_proposals", number=1)[0]

    assert calls(16) * 1.1 > calls(16)
    pages = [table.do("Bob", "round_proposals", number=1), *(table.press("Bob", "Later") for _ in range(2))]
    assert re.findall(r"^(\d+) ", "\n".join(pages), re.M) == [str(each) for each in range(1, 33)]
    assert ("32 proposals" in pages[2], table.labels) == (True, ["First", "Back"])


def test_the_pages_of_a_search_have_every_match_once(table, short_stretches):
    table.apply('every 1 hour; announce "Bong."; end; every 3 hours; announce "Ding."; end')
    table.wait(hours=150)
    page = pages = table.do("Bob", "log", search="ding.")
    while "goes back only" in page or page.count("`#") == 20:
        page = table.press("Bob", "Search further back" if "goes back only" in page else "Older")
        pages += page
    shown = [int(number) for number in re.findall(r"`#(\d+)`", pages)]
    assert shown == [each.number for each in reversed(table.entries()) if "Ding." in each.story]


def test_an_old_proposal_is_followed_from_its_result_back_past_its_revision(table, short_stretches):
    table.apply('every 3 hours; announce "Bong."; end')
    table.propose("Cleo")
    table.wait(hours=1)
    number = table.propose("Bob", title="Tea")
    made = table.last_entry
    table.wait(hours=4)
    table.do("Bob", "revise", proposal=number, text="There shall be more tea.")
    table.do("Bob", "withdraw", proposal=number)
    table.wait(days=5)
    table.apply(f'announce "Remember proposal {number}."')
    page = table.do("Ann", "why", proposal=number)
    assert ("withdraws" in page, f"#{made}" in page, "Remember" in page, "goes back only" in page) == (1, 1, 0, 0)
    assert "Remember" in table.press("Ann", "Later mentions")


def test_a_proposal_is_found_in_a_journal_whose_dates_are_out_of_order(table):
    table.apply('every 1 hour; announce "Bong."; end')
    table.outage(days=3)
    table.outage(days=-3)
    number = table.propose("Bob", title="Tea")
    made = table.last_entry
    table.do("Bob", "withdraw", proposal=number)
    page = table.do("Ann", "why", proposal=number)
    assert ("withdraws" in page, f"#{made}" in page) == (True, True)


def test_a_rewind_into_an_abandoned_history_marks_all_that_it_changes(table):
    def say(word):
        table.apply(f'announce "{word}!"')
        return table.last_entry

    def rewind(to):
        table.admin("rewind", to=to, seen=table.last_entry)
        return re.findall(
            r"^(?:> )?(\w+)!$", "\n".join(each.story for each in table.entries() if not each.undone), re.M
        )

    one, two = say("One"), say("Two")
    assert rewind(one) == ["One"]
    three = say("Three")
    assert rewind(two) == ["One", "Two"]
    assert rewind(three) == ["One", "Three"]


@on_sqlite
def test_ten_times_the_disputes_make_their_page_no_dearer_and_the_oldest_is_still_there(table):
    def calls(more):
        for _ in range(more):
            table.do("Bob", "dispute", text="What is tea? " * 100)
        return cost(table, "disputes")[0]

    assert calls(3) * 1.2 > calls(27)
    assert "Dispute 30" in table.do("Bob", "disputes")
    assert "Dispute 28" in table.press("Bob", "Next")
    assert "Dispute 1," in table.do("Bob", "disputes", page=99)


def test_older_versions_of_a_rule_are_a_button_away(table):
    table.admin("enact", text="Tea is served.")
    amend(table, 11)
    newest = table.do("Bob", "rule", number=table.book()[-1])
    assert ("12 versions" in newest, "Version 3:" in newest, "Version 2:" in newest) == (True, True, False)
    older = table.press("Bob", "Older versions")
    assert ("Version 3:" in older, "Version 2: amended" in older, "Version 1: enacted" in older) == (False, True, True)
    assert table.press("Bob", "Newer versions") == newest


def test_every_decided_proposal_is_listed_fifteen_at_a_time(table):
    for each in range(16):
        table.do("Bob", "withdraw", proposal=table.propose("Bob", title=f"Tea{each}!"))
    newest = table.do("Bob", "proposals")
    assert (newest.count("Tea"), "Tea0!" in newest) == (15, False)
    older = table.press("Bob", "Older")
    assert (older.count("Tea"), "Tea0!" in older) == (1, True)
    assert table.press("Bob", "Newest") == newest


def test_the_postings_that_play_stores_are_those_that_an_import_or_an_upgrade_works_out(hats):
    start = hats.last_entry
    hats.apply("Bob gains 5 quatloos; Cleo gains 2 quatloos; Cleo loses 2 quatloos")
    hats.wait(days=8)
    hats.undo_after(start)
    hats.apply("Dev gains 7 quatloos")
    hats.do("Dev", "leave")
    stored = every_row(hats.url)["postings"]
    execute(hats.url, "DELETE FROM postings")
    with hats.store.writer.begin() as connection:
        postings.rebuild(connection, hats.game_id)
    assert len(stored) > 3
    assert every_row(hats.url)["postings"] == stored


@pytest.mark.sweep
@pytest.mark.parametrize("what", ["complete", "public", "ledger"])
def test_an_export_of_ten_times_the_history_needs_no_more_memory(table, what):
    nowhere = SimpleNamespace(write=len)
    write = {
        "complete": lambda game: exports.stream(game, game.now).write(nowhere),
        "public": lambda game: secrecy.public_stream(game, game.now).write(nowhere),
        "ledger": lambda game: game.hooks.ask(Document("ledger", len)),
    }[what]

    def peak(hours):
        table.wait(hours=hours)
        with table.store.read(table.game_id, table.now) as game:
            # The first run fills Python's own pools of spare objects, which would otherwise count as growth.
            tracemalloc.start()
            write(game)
            before, _ = tracemalloc.get_traced_memory()
            tracemalloc.reset_peak()
            write(game)
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return most - before

    table.apply("every 1 hour; for each p in players; p gains 1 point; end; end")
    assert peak(220) * 1.3 > peak(1_980)


async def test_history_is_read_off_the_writer_and_comes_with_the_readers_notices(server, monkeypatch):
    await server.begin("blank")
    threads, library = {}, server.bots[-1].store.library
    commands = {"log": "log", "why": "why", "rules": "rules", "proposals": "proposals", "admin export": "export"}
    for name in commands.values():

        def run(*args, name=name, run=library.actions[name].run, **values):
            threads[name] = threading.current_thread().name.partition("_")[0]
            return run(*args, **values)

        monkeypatch.setattr(library.actions[name], "run", run)
    await server.ann.admin("apply", effects='tell Bob "The tea is cold."')
    assert (await server.bob("log")).text.startswith("The log\n📬")
    for command in commands:
        await server.ann(command)
    assert threads == dict.fromkeys(commands.values(), "history")
