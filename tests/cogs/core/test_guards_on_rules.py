"""Tests that a guard on changes to the rules holds whichever way a proposal's change comes."""

import pytest

POWER = """
field "index"; least: 1; default: 1; end
forbid when a rule is changed, if rule's power > proposal's index, saying "Its index is too low."
"""


@pytest.fixture
def guarded(table):
    """Return a game in which rule 10 is a guard, and rule 11 has power 3."""
    table.apply("change rulebook.fields to power = 1")
    table.apply(POWER)
    table.apply("enact \"Tea is at four.\"; set rule 11's power to 3; set rule 10's power to 3")
    return table


def carry(table, number=1):
    table.vote(number, Ann="yes")
    table.wait_for_result(number)


@pytest.mark.parametrize(
    "change",
    [
        {"text": "Repeal rule 11."},
        {"text": "In rule 11, replace “four” with “five”."},
        {"text": "Set the power of rule 11 to 1."},
        {"text": "Set the power of rule 2 to 4."},
        {"text": "Enact a new rule with power 3:\n“Coffee is at five.”"},
        {"kind": "repeal", "rule": 11, "text": "No more tea."},
        {"kind": "amend", "rule": 11, "text": "Tea is at five."},
    ],
)
def test_words_and_forms_that_outrun_their_index_are_refused(guarded, change):
    assert "Its index is too low.\nNothing was posted" in guarded.do("Ann", "propose", **change)
    assert "too low" not in guarded.do("Ann", "propose", fields="index=4", **change)


@pytest.mark.parametrize(
    "effects",
    [
        "repeal rule 11",
        "set rule 11's power to 1; repeal rule 11",
        "set this proposal's index to 3; repeal rule 11",
        "after 1 day; repeal rule 11; end",
        "after 1 hour; after 1 hour; repeal rule 11; end; end",
        "every day at 9:00; repeal rule 11; end",
        "when a player rolls dice; repeal rule 11; end",
        'ask Bob "Now?", within 1 day, default "Yes"; option "Yes"; repeal rule 11; end; end',
    ],
)
def test_an_author_is_warned_of_forbidden_effects_and_they_never_run(guarded, effects):
    warning = guarded.do("Ann", "propose", kind="state", text="Away with tea.", effects=effects)
    assert "Its index is too low." in warning
    assert "Nothing is posted yet." in warning
    guarded.press("Ann", "Propose it as it is")
    carry(guarded)
    guarded.restart()
    guarded.do("Bob", "roll", dice="1d6")
    guarded.wait(days=2)
    assert 11 in guarded.book()
    assert "Its index is too low." in guarded.story


@pytest.mark.parametrize(
    "effects", ["repeal rule 11", "after 1 day; repeal rule 11; end", "every day; repeal rule 11; end"]
)
def test_a_high_enough_index_lets_effects_through(guarded, effects):
    carry(guarded, guarded.propose("Ann", "Away with tea.", kind="state", effects=effects, fields="3"))
    guarded.wait(days=2)
    assert 11 not in guarded.book()


def test_an_action_has_the_authority_of_the_proposal_that_wrote_it_and_not_of_a_later_amendment(guarded):
    action = 'action "Strike"; input: target is a rule; when taken; repeal target; end; end'
    carry(guarded, guarded.propose("Ann", "Anyone may strike a rule.", effects=action))
    carry(guarded, guarded.propose("Ann", "Anybody may strike a rule.", rule=12, fields="4"))
    assert "too low" in guarded.refusal("Bob", "do", action="Strike", details="11")
    guarded.do("Bob", "do", action="Strike", details="2")
    assert 2 not in guarded.book()


def test_no_guard_binds_an_admin(guarded):
    guarded.apply("after 1 hour; repeal rule 11; end")
    guarded.wait(hours=1)
    assert 11 not in guarded.book()


def test_a_kind_changes_only_the_rules_that_it_may(table):
    table.apply('proposal "ordinary"; which rules: rule\'s number > 9; end; proposal "Core change"; end')
    assert "can't change rule 2" in table.do("Ann", "propose", text="Repeal rule 2.")
    setting = {"text": "Faster.", "effects": "change voting.period to 1 day"}
    assert "can't change rule 3" in table.do("Ann", "propose", kind="state", **setting)
    carry(table, table.propose("Ann", kind="core change, state", **setting))
    assert "1 day" in table.rule(3)
    assert table.propose("Ann", "Be kind.") == 2


def test_a_guard_that_does_not_ask_about_the_proposal_still_sees_only_a_fields_old_value(table):
    table.apply("change rulebook.fields to power = 1")
    table.apply("forbid when a rule is changed, if rule's power > 2")
    table.adopt("More.", kind="state", effects="set rule 2's power to 3")
    assert table.ask("rule 2's power") == 3
