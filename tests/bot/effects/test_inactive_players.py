"""Rules can keep a player active, and say what becomes of the inactive."""

import pytest

from bot.effects.check import readings
from tests.harness.effects import RECIPES


def test_a_rule_can_keep_a_player_active_for_as_long_as_its_condition_holds(table):
    table.apply("change inactivity.period to 2 days; Ann gains 1 point")
    table.apply("forbid when a player goes inactive, if player's points > 0")
    table.apply('action "Lull"; when taken; Ann goes inactive; end; end')
    table.do("Bob", "do", action="lull")
    table.wait(days=3)
    assert table.ask("count(active players) = 1 and Ann is active")
    assert "Ann does not go inactive" in table.story
    table.apply("Ann loses 1 point")
    table.wait(days=2)
    assert table.ask("Ann's inactive")
    table.apply("set Ann's inactive to no; Ann gains 1 point; Ann goes inactive")
    assert table.ask("Ann's inactive")


def test_a_jackpot_waits_while_nobody_is_active(table):
    table.apply(RECIPES["A jackpot"] + "set jackpot to 9; for each one in players; one goes inactive; end")
    table.wait(days=5)
    assert table.ask("jackpot") == 9


@pytest.mark.parametrize(
    ("line", "count", "expected"),
    [
        ("a silent player abstains if player's inactive", "abstentions", 1),
        ("a silent player votes no if player's inactive", "nays", 1),
        ("a silent player votes as if(player is Dev, Ann, player)", "ayes", 2),
        ("silent players vote no", "nays", 2),
    ],
)
def test_an_inactive_player_gets_a_default_of_their_own_but_not_everyones(table, line, count, expected):
    table.apply(f"{line}; set Dev's inactive to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    assert table.ask(f"proposal {number}'s {count}") == expected


def test_defaults_that_the_first_release_stored_pass_over_the_inactive(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(
            "a silent player votes no if player is Dev; a silent player votes as if(player is Dev, Ann, player)"
        )
    table.apply("set Dev's inactive to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    assert table.ask(f"proposal {number}'s ballots") == 1


@pytest.mark.parametrize(
    "bar", ["forbid when a player votes, if player's inactive", "a player may vote if player is active", ""]
)
def test_repeating_a_vote_makes_a_player_active_only_if_they_may_vote(table, bar):
    number = table.propose("Ann")
    table.vote(number, Bob="yes")
    table.apply(f"{bar}\nBob goes inactive")
    table.vote(number, Bob="yes")
    assert table.ask("Bob's inactive") == bool(bar)
