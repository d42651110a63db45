"""Timers and periods follow the calendar, and run in a known order."""

from calendar import WEDNESDAY
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.effects.check.schedules import read_period
from bot.effects.run import installing
from tests.harness.effects import table_that_stays_active  # noqa: F401


def test_timers_can_run_in_order_of_their_rules(table):
    table.apply("every day at 12:00; Ann gains 1 point; end")
    table.apply("every Wednesday at 12:00; set Ann's points to 2 * Ann's points; end")
    table.apply("timers run in order of rule's number")
    table.wait_for(WEDNESDAY, 11, 0)
    before = table.has("Ann", "points")
    table.wait(days=1, hours=2)
    assert table.has("Ann", "points") == 2 * (before + 1) + 1


def test_standing_effects_can_repeal_themselves_after_a_time(table):
    table.adopt("No gifts.", effects="forbid when a player gives points; after 1 week; repeal this rule; end")
    table.apply("Ann gains 1 point")
    assert "forbids that" in table.refusal("Ann", "give", player="Bob", item="points")
    table.wait(days=8)
    table.do("Ann", "give", player="Bob", item="points")
    assert table.has("Bob", "points") == 1


def test_months_and_years_are_lengths_of_time(table):
    table.apply("the game has grace, starting at 3 months; each player has years; each player has month passes")
    table.apply("if grace = 90 days and 1 year - 1 month = 335 days; Ann gains 2 years; Ann gains 3 month passes; end")
    assert (table.has("Ann", "years"), table.has("Ann", "month passes")) == (2, 3)


def test_timers_that_fall_due_together_run_in_the_order_they_were_set(table):
    table.apply('every 1 day; announce "Daily"; end; every 2 days; announce "Rarer"; end')
    table.wait(days=2)
    assert table.story.index("Daily") < table.story.index("Rarer") < table.story.rindex("Daily")


def test_a_period_says_when_it_began(table):
    table.apply('period "Season"; end; begin Season')
    table.wait(hours=3)
    assert table.ask("now - Season's began = 3 hours") is True


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("calendar month", "2026-03-01 00:00"),
        ("month on day 31 at 9am", "2026-02-28 09:00"),
        ("month on the 10th at 12:00", "2026-03-10 12:00"),
        ("quarter", "2026-04-01 00:00"),
        ("quarter on the last day", "2026-03-31 00:00"),
        ("calendar year", "2027-01-01 00:00"),
        ("year on 1 March at 9:00", "2026-03-01 09:00"),
        ("year on February 9", "2027-02-09 00:00"),
    ],
)
def test_a_calendar_time_comes_round_in_the_zone(text, expected):
    zone = ZoneInfo("Europe/London")
    (time,) = read_period(text).times
    assert f"{time.after(datetime(2026, 2, 10, 12, tzinfo=UTC), zone).astimezone(zone):%F %R}" == expected


def test_every_month_follows_the_calendar_unless_the_first_release_stored_it(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(installing, "LENGTH_OR_CALENDAR", set())
        table.apply("every month; Cleo gains 1 point; end")
    table.apply("every month; Ann gains 1 point; end; every quarter; Bob gains 1 point; end")
    table.apply('period "Term"; starts: every calendar month; lasts: 2 days; end')
    table.restart()
    table.wait_until(datetime(2026, 2, 1, 0, 1, tzinfo=UTC))
    assert table.everyones("points") == [1, 0, 0, 0]
    assert table.ask("Term's number") == 1
    table.wait_until(datetime(2026, 4, 1, 0, 1, tzinfo=UTC))
    assert table.everyones("points") == [3, 1, 2, 0]


def test_noon_and_midnight_are_times_of_day(table):
    table.apply("every day at midnight; Ann gains 1 + hour(now) points; end")
    table.apply("every Tuesday at noon; Bob gains hour(now) points; end")
    table.wait(days=2)
    assert (table.has("Ann", "points"), table.has("Bob", "points")) == (2, 12)


def test_calendar_starts(table):
    assert table.ask("start of week(date(2026, 3, 1) + 5 hours) = date(2026, 2, 23)")
    assert table.ask("start of day(date(2026, 3, 9) + 5 hours) = date(2026, 3, 9)")
    assert table.ask("start of month(date(2026, 13, 9)) = date(2027, 1, 1)")
