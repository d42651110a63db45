"""A block's limit is its own, and lifts when it says that it will."""

from calendar import SUNDAY
from datetime import timedelta

import pytest

from bot.api import when
from tests.harness.effects import (
    DAILY_AND_WEEKLY,
    table_that_stays_active,  # noqa: F401
)

TWINS = "; ".join(f"when a player votes; limit: 1 per day; player gains {each} points; end" for each in (1, 10))


def test_a_limit_can_follow_the_calendar_and_be_shared(table):
    table.apply('action "Dig"; limit: 1 per calendar week, in all; when taken; player gains 1 point; end; end')
    table.apply('action "Nap"; limit: 1 per game day; when taken; player gains 10 points; end; end')
    table.wait_for(SUNDAY, 23, 0)
    for action in ("dig", "nap"):
        table.do("Ann", "do", action=action)
    assert "once each calendar week for all players together" in table.refusal("Bob", "do", action="dig")
    assert "once each calendar day" in table.refusal("Ann", "do", action="nap")
    table.wait(hours=1)
    for action in ("dig", "nap"):
        table.do("Bob" if action == "dig" else "Ann", "do", action=action)
    table.wait(days=6)
    assert "The limit" in table.refusal("Ann", "do", action="dig")
    assert table.everyones("points") == [21, 1, 0, 0]


@pytest.mark.parametrize(("per", "days"), [("calendar day", 1), ("calendar week", 7), ("Tide", 3)])
def test_a_limit_says_when_it_lifts(table, per, days):
    table.apply(f'period "Tide"; starts: every Thursday at 00:00; end; action "Nap"; limit: 1 per {per}; end')
    table.do("Ann", "do", action="nap")
    lifts = table.now.replace(hour=0, minute=0) + timedelta(days)
    assert f"next {table.look(lambda game: when(game, lifts))}." in table.refusal("Ann", "do", action="nap")


def test_two_blocks_with_the_same_first_line_each_have_their_own_limit(table):
    table.apply(TWINS)
    table.vote(table.propose("Ann"), Bob="yes")
    table.restart()
    table.vote(table.propose("Cleo", "Tea is at four."), Bob="yes")
    assert table.has("Bob", "points") == 11


def test_a_renumbering_neither_reruns_a_condition_nor_lifts_a_limit(table):
    table.apply('enact "Tea is at four." as rule 20')
    table.apply(
        "when rule 20's number > 0; Ann gains 1 point; end; "
        + TWINS.replace("votes;", "votes, if rule 20's number > 0;")
    )
    table.vote(table.propose("Ann"), Bob="yes")
    table.apply("renumber rule 20 as 50")
    table.vote(table.propose("Dev", "Cake is at five."), Bob="yes", Cleo="yes")
    assert table.everyones("points") == [1, 11, 11, 0]


def test_blocks_with_the_same_first_line_each_have_their_own_limit(table):
    table.apply(DAILY_AND_WEEKLY)
    for _ in range(2):
        table.vote(table.propose("Bob"), Cleo="yes")
        table.wait(hours=25)
    assert table.has("Cleo", "points") == 12
