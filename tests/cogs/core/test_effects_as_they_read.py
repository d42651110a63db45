"""Tests that blocks do what they seem to when rules come and go, lines repeat, and several votes are open."""

import re
from pathlib import Path

import pytest

from bot.effects.check import readings
from bot.effects.run import installing
from tests.harness.table import Refused

SURE = """when a proposal is made
ask proposer "Sure?", until voting closes, default "No"; option "No"; proposer loses 1 point; end; end
end"""
TWINS = """when a player votes; limit: 1 per day; player gains 1 point; end
when a player votes; limit: 1 per week; player gains 10 points; end"""


def close_the_first_of_two(table):
    table.propose("Bob")
    table.wait(days=1)
    table.propose("Cleo")
    table.wait_for_result(1)


def test_a_question_until_voting_closes_waits_for_its_own_proposal(table):
    table.apply(SURE)
    close_the_first_of_two(table)
    assert "With no answer by the end of the proposal's vote" in table.story
    assert table.everyones("points") == [0, -1, 0, 0]
    table.wait_for_result(2)
    assert table.everyones("points") == [0, -1, -1, 0]


def test_blocks_with_the_same_first_line_each_have_their_own_limit(table):
    table.apply(TWINS)
    for _ in range(2):
        table.vote(table.propose("Bob"), Cleo="yes")
        table.wait(hours=25)
    assert table.has("Cleo", "points") == 12


def test_effects_that_the_first_release_stored_keep_their_sense(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(installing, "_wide_sense_keys", lambda _: set())
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(f"{SURE}\n{TWINS}")
    close_the_first_of_two(table)
    table.vote(2, Dev="yes")
    assert table.everyones("points") == [0, -1, -1, 1]


def test_a_restored_rule_has_its_team_again(table):
    table.apply('enact "Be red." titled "Sides"; team "Red"; end; Bob joins Red')
    table.apply('repeal rule "Sides"')
    table.apply('restore rule "Sides"')
    table.apply("Cleo joins Red")
    assert table.ask("count(Red's members) = 1 and Cleo is in Red's members")


@pytest.mark.parametrize(
    ("procedure", "line", "hours"),
    [("weekly", "period: 1 day", 24), ("rolling", "closes: Tuesday 9:00; deadline: Tuesday 8:00", 21)],
)
def test_a_kinds_own_times_hold_whatever_the_games_procedure(table, procedure, line, hours):
    table.apply(f'change voting.procedure to {procedure}; proposal "Quick"; {line}; end')
    table.propose("Bob", kind="Quick")
    table.propose("Cleo")
    table.wait(hours=hours - 1)
    assert table.status(1) == "open"
    table.wait(hours=1)
    assert (table.status(1), table.status(2)) == ("defeated", "open")


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ('office "Chair"; term: 1 day; term: 2 days; end', "Only the last `term:`"),
        ('vote "Maybe"; yes if: turn > 1; yes if: turn < 0; end', "Only the last `yes if:`"),
        ('proposal "Bill"; which rules: turn > 1; which rules: turn < 9; end', "Only the last `which rules:`"),
        ('field "index"; least: 5; most: 1; required: yes; end', "No number would do"),
        ('field "index"; required: yes; asked: no; end', "can't be `required`"),
        ("extend voting on proposal 1 by 1 day - 2 days", "use `close voting on`"),
    ],
)
def test_a_line_that_would_not_do_what_it_says_is_refused(table, effects, reason):
    table.propose("Bob")
    assert reason in table.bad(effects)


@pytest.mark.parametrize(
    ("effects", "mend", "warning"),
    [
        ('ask Bob "Tea?", default "No"{}; option "No"; end; end', ", within 1 day", "never falls to its `default`"),
        ("when a player votes{}; player gains 1 point; end", "; limit: 1 per day", "this reward has no end"),
    ],
)
def test_an_author_is_warned_until_the_line_is_mended(table, effects, mend, warning):
    assert warning in table.do("Bob", "propose", text="Tea.", effects=effects.format(""))
    reply = table.do("Cleo", "propose", text="Cake.", effects=effects.format(mend))
    assert "is posted" in reply
    assert warning not in reply


def manuals_example(holding):
    manual = (Path(__file__).parents[3] / "docs" / "effects.md").read_text(encoding="utf-8")
    return next(each for each in re.findall(r"```effects\n(.*?)```", manual, re.DOTALL) if holding in each)


def test_the_manuals_teams_cant_be_toured_for_their_passwords(table):
    table.apply(manuals_example('action "Enlist"'))
    table.do("Bob", "do", action="Enlist", details="Red")
    assert "once a game" in table.refusal("Bob", "do", action="Enlist", details="Blue")


def test_the_manuals_co_authors_leave_out_the_author(table):
    table.apply(manuals_example('field "co-authors"'))
    with pytest.raises(Refused, match="does not allow that proposal"):
        table.propose("Bob", fields="Bob, Cleo")
    assert table.propose("Bob", fields="Cleo") == 1
