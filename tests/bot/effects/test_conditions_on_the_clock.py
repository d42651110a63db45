"""Checks that a condition on `now` is tested at the moment that it names."""

from datetime import timedelta

import pytest


@pytest.mark.parametrize(
    ("condition", "minutes"),
    [
        ("now >= mark + 97 minutes", 97),
        ("now > mark + 97 minutes", 98),
        ("now - mark >= 7 minutes", 7),
        ("mark + 3 hours - now <= 25 minutes", 155),
        ("not (now < mark + 97 minutes)", 97),
    ],
)
def test_a_block_runs_at_the_minute_that_its_condition_names(table, condition, minutes):
    start = table.now
    table.apply("the game has mark, starting at never; set mark to now")
    table.apply(f"when {condition}; Ann gains 1 point; end")
    table.wait_until(start + timedelta(minutes=minutes, seconds=-1))
    assert table.has("Ann", "points") == 0
    table.wait_until(start + timedelta(minutes=minutes))
    assert table.has("Ann", "points") == 1


def test_a_rule_cannot_wake_the_game_more_than_once_a_minute(table):
    start = table.now
    table.apply("the game has mark, starting at never")
    table.apply("when now >= mark; Ann gains 1 point; set mark to now + 0.05 minutes; end")
    table.wait_until(start + timedelta(minutes=5))
    assert table.has("Ann", "points") == 6


def test_a_rule_that_repeals_itself_as_planned_gives_no_warning(table):
    table.apply("the game has mark, starting at never; when Ann's points > 0; repeal this rule; end")
    told = table.told(table.apply, "Ann gains 1 point")
    assert "Repealed" in told
    assert "⚠️" not in told
