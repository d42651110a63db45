"""Checks that a change of law has standing effects checked again only if it could change what the check finds."""

import pytest

from bot.effects.check.standing_effects import StandingEffects

REWARD = "when a proposal passes; proposer gains 1 point; end"


@pytest.fixture
def checks(monkeypatch):
    """Provide a list that gains an item each time that a game's standing effects are checked."""
    made, compile_ = [], StandingEffects.compile
    monkeypatch.setattr(StandingEffects, "compile", lambda self, rules: (made.append(rules), compile_(self, rules)))
    return made


def test_enacting_and_repealing_prose_checks_no_effects(table, checks):
    table.apply(REWARD)
    checks.clear()
    table.adopt("There shall be tea.")
    table.apply(f"repeal rule {table.book()[-1]}")
    assert not checks
    assert table.has("Ann", "points") == 1


def test_suspending_many_rules_in_one_action_checks_no_effects(table, checks):
    for number in range(1, 6):
        table.apply(f"when a player gains points; player loses {number} / (Bob's points) points; end")
    checks.clear()
    table.apply("Ann gains 1 point")
    assert table.story.count("is suspended") == 5
    assert not checks


def test_a_rule_is_still_suspended_when_what_it_names_goes(table):
    table.apply('action "Dance"; when taken; player gains 1 point; end; end')
    dance = table.book()[-1]
    table.apply('when a player does "Dance"; player gains 1 point; end')
    table.adopt("There shall be tea.")
    assert "suspended" not in table.story
    table.apply(f"repeal rule {dance}")
    assert "They no longer make sense" in table.story


def test_a_repealed_rule_stops_and_a_rewind_starts_it_again(table):
    table.apply(REWARD)
    entry = table.last_entry
    table.apply(f"repeal rule {table.book()[-1]}")
    table.adopt("There shall be tea.")
    assert table.has("Ann", "points") == 0
    table.undo_after(entry)
    table.adopt("There shall be cake.")
    assert table.has("Ann", "points") == 1
