"""The host's clock is wrong for a while, and then is put right."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot.service import outages
from models import Timer

YEAR = timedelta(days=365)


def time_left(table):
    return table.look(
        lambda game: {(each.kind, each.subject_id): each.due - game.clock for each in game.state.all(Timer)}
    )


def jump(table, by):
    table.outage(seconds=by.total_seconds())


def voting_lasts(table):
    number, began = table.propose("Bob"), table.now
    table.wait_for_result(number)
    return table.now - began


@pytest.mark.parametrize("error", [YEAR, -YEAR, timedelta(hours=1)], ids=["fast", "slow", "an hour fast"])
def test_a_start_with_a_wrong_clock_changes_no_deadline(table, error):
    table.propose("Cleo")
    before = time_left(table)
    jump(table, error)
    assert time_left(table) == before
    jump(table, -error)
    table.restart()
    assert time_left(table) == before
    assert table.story.count("clock went back") == 1
    assert voting_lasts(table) == timedelta(days=3)


@pytest.mark.parametrize("resumed_first", [False, True])
def test_a_game_that_is_rewound_while_the_clock_is_fast_has_its_usual_deadlines(table, resumed_first):
    table.propose("Cleo")
    before, last = time_left(table), table.last_entry
    jump(table, YEAR)
    table.undo_after(last)
    with table.store.write(table.game_id, table.now) as game, game.entry("pause"):
        game.record.phase, game.record.stopped_at = "paused", table.now - YEAR
    if resumed_first:
        table.admin("resume")
    jump(table, -YEAR)
    if not resumed_first:
        table.admin("resume")
    assert time_left(table) == before
    assert voting_lasts(table) == timedelta(days=3)


def test_the_admins_are_told_which_rewind_undoes_the_worlds_moves(hats):
    hats.wait(hours=1)
    hats.do("Bob", "roll")
    before, quatloos = time_left(hats), hats.everyones()
    jump(hats, timedelta(weeks=5))
    jump(hats, timedelta(weeks=-5))
    assert all(left <= max(before.values()) for left in time_left(hats).values())
    to = re.search(r"/admin rewind to:(\d+)", hats.story)[1]
    hats.admin("rewind", to=to, seen=hats.last_entry)
    hats.admin("resume")
    assert (time_left(hats), hats.everyones()) == (before, quatloos)


def test_a_world_that_had_yet_to_catch_up_does_not_go_into_the_past(hats):
    hats.service.outages.heartbeat(hats.now)
    for by in (YEAR, -YEAR):
        hats.now += by
        hats.restart()
    assert all(timedelta() <= left < timedelta(days=60) for left in time_left(hats).values())


def test_a_clock_that_is_put_right_under_a_running_bot_is_noticed(table, monkeypatch):
    monkeypatch.setattr(outages, "time", SimpleNamespace(time=lambda: table.now.timestamp()))
    jump(table, YEAR)
    table.now -= YEAR
    table.propose("Bob")
    assert timedelta(days=3) in time_left(table).values()
    assert max(time_left(table).values()) < YEAR


def test_a_game_that_an_earlier_release_left_with_long_votes_is_mended_at_the_next_start(table):
    with table.store.write(table.game_id, table.now) as game:
        game.record.forgiven_until = table.now + YEAR
    number = table.propose("Cleo")
    table.restart()
    table.wait(days=3)
    assert table.status(number) != "open"


def test_an_outage_that_spans_the_time_that_a_fast_clock_had_shown_is_only_an_outage(table):
    table.apply("after 3 hours; Bob gains 1 point; end")
    jump(table, timedelta(hours=2))
    jump(table, timedelta(hours=-2))
    jump(table, timedelta(hours=4))
    assert ("clock is right again" in table.story, "The bot was away for 4 hours" in table.story) == (False, True)
    assert table.has("Bob", "points") == 1


def test_an_outage_too_short_to_make_up_for_a_clock_that_went_back_is_only_an_outage(table):
    jump(table, timedelta(hours=-2))
    table.wait(hours=1)
    jump(table, timedelta(minutes=90))
    assert ("clock is right again" in table.story, "The bot was away" in table.story) == (False, True)
