"""These tests cover costs that are worked out, timers that follow the calendar, and players who have left."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.effects.check.schedules import read_period
from bot.effects.run import installing
from tests.harness.table import Refused


def action(cost, more=""):
    return f'action "Build"; cost: {cost}; {more or "about: Build"}; when taken; set forts to forts + 1; end; end'


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days; the game has forts, starting at 1; each player secretly has bid")
    return table


@pytest.mark.parametrize("cost", ["5 + 2 * forts points", "(5 + 2 * forts) points", "5 + forts + forts points"])
def test_a_cost_is_worked_out_each_time(table, cost):
    table.apply(f"Ann gains 20 points; {action(cost)}")
    table.restart()
    table.do("Ann", "do", action="Build")
    table.do("Ann", "do", action="Build")
    assert "for 9 points" in table.story
    assert "costs 11 points" in table.refusal("Ann", "do", action="Build")
    assert (table.has("Ann", "points"), table.ask("forts")) == (4, 3)


def test_a_cost_can_use_an_input_and_is_never_a_gain(table):
    table.apply("each player has gems, starting at 9, whole;" + action("6 / size gems", "input: size is a number"))
    assert "less than 0" in table.refusal("Ann", "do", action="Build", details="size: -1")
    assert "can't be paid" in table.refusal("Ann", "do", action="Build", details="size: 0")
    table.do("Ann", "do", action="Build", details="size: 4")
    table.do("Ann", "do", action="Build", details="size: 7")
    assert (table.has("Ann", "gems"), table.ask("forts")) == (8, 3)


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (action("1d6 points"), "no dice or secrets"),
        (action("player's bid points"), "is a secret"),
        (action("2 * offer points", "input: offer is a secret number"), "secret input"),
        (action("2 * forts"), "doesn't end with a quantity"),
        (action("2 * forts points and 1 point"), "one sum and then one quantity"),
        (action("0 points"), "more than 0"),
        ('item "Cake"; cost: 5 + 2 * forts points; end', "must be fixed"),
        ("every month on day 32; Ann gains 1 point; end", "not a day of the month"),
        ("every month at teatime; Ann gains 1 point; end", "not a time of day"),
        ('period "Term"; starts: every month; lasts: 2 days; end', "every calendar month"),
    ],
)
def test_what_cannot_work_is_refused_with_the_way_to_say_it(table, effects, message):
    with pytest.raises(Refused, match=message):
        table.apply(effects)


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


def test_a_single_value_keeps_a_player_who_has_left(table):
    table.apply("""the game has czar, which is a player; the game has heir, which is a player
        set czar to Bob; set heir to Bob; when heir is in former players; set heir to nobody; end""")
    table.apply("remove Bob from the game")
    assert table.ask("count(former players)") == 1
    assert table.ask("if(czar is in former players and not czar is in players and czar is not nobody, 1, 0)") == 1
    assert table.ask("if(heir is nobody, 1, 0)") == 1
    table.apply('announce "Gone: {former players}."')
    assert "Gone: Bob." in table.story
