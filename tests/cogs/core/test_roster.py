import pytest

from bot.engine.actions import Caller
from tests.harness.table import Refused


@pytest.mark.clause("roster.1")
def test_newcomers_go_last_and_the_roster_shows_possessions_and_status(hats):
    hats.do("Eve", "join")
    hats.apply(
        "Bob gains 2 quatloos; Bob gains 1 dart;set Bob's hurt to yes; set Bob's bald to yes; set Bob's inactive to yes"
    )
    hats.do("Cleo", "challenge", item="dart")
    lines = hats.do("Gus", "roster").splitlines()
    assert lines[1].startswith("`1` Ann (Scribe)")
    assert lines[2] == "`2` Bob (inactive, bald, hurt, in a contest) · 2 quatloos · Dart"
    assert lines[7].startswith("`7` Eve")


@pytest.mark.clause("roster.1")
def test_a_leavers_things_return_to_the_bank_and_their_business_is_void(hats):
    hats.do("Eve", "join")
    hats.apply("Bob gains 1 red hat; Bob gains 5 quatloos; Cleo gains 3 quatloos; Bob owes 1 quatloo to Ann")
    hats.do("Cleo", "challenge", item="red hat")
    mine, other = hats.propose("Bob"), hats.propose("Ann")
    hats.vote(other, Bob="xylophone")
    hats.do("Bob", "leave")
    assert (hats.status(mine), hats.open_prompts(), hats.has("Cleo"), hats.ask("Cleo's seat")) == ("void", [], 3, 2)
    assert "You bought the Red Hat" in hats.do("Cleo", "hat.take", colour="red")
    hats.end_the_week()
    assert "xylophone" not in hats.story
    hats.do("Bob", "join")
    assert (hats.roster()[-1], hats.has("Bob")) == ("Bob", 0)


@pytest.mark.clause("roster.2")
def test_a_week_without_voting_or_proposing_makes_a_human_inactive(hats):
    hats.wait(days=1)
    hats.vote(hats.propose("Ann"), Bob="nay")
    hats.do("Eve", "join")
    hats.do("Cleo", "roll")
    hats.wait(hours=143, minutes=59)
    assert not any(hats.everyones("inactive"))
    hats.wait(minutes=1)
    assert hats.everyones("inactive") == [0, 0, 1, 1, 0, 0, 0]
    hats.wait(days=1)
    assert hats.everyones("inactive") == [1, 1, 1, 1, 0, 0, 1]
    hats.vote(hats.propose("Cleo"), Dev="nay")
    assert hats.everyones("inactive") == [1, 1, 0, 0, 0, 0, 1]


def test_a_new_inactivity_period_applies_to_clocks_already_running(table):
    table.wait(days=2)
    table.apply("change inactivity.period to 3 days")
    assert table.ask("Bob's hours until inactive") == 24


def test_a_new_nickname_is_followed_but_does_not_redirect_a_proposal(table):
    number = table.propose("Ann", kind="state", effects="Bob gains 5 points")
    for old, new in (("Bob", "Robert"), ("Cleo", "Bob")):
        table.people[old] = Caller(table.people[old].user_id, new)
        table.do(old, "vote", proposal=number, word="yes")
    table.wait_for_result(number)
    assert dict(zip(table.roster(), table.everyones("points"), strict=True)) == {
        "Ann": 0,
        "Robert": 5,
        "Bob": 0,
        "Dev": 0,
    }


def test_the_seating_order_can_be_changed(table):
    table.apply("set Dev's seat to 1")
    assert table.roster() == ["Dev", "Ann", "Bob", "Cleo"]
    with pytest.raises(Refused, match="from 1 to 4"):
        table.apply("set Dev's seat to 5")
