"""What players have survives a proposal that replaces its rule, and comes back when the rule does."""

import pytest

OLD = 'each player has karma, starting at 10; the game has pot; kind "Ship"; end; office "Speaker"; end'


def set_up(table):
    table.apply(f'enact "Old." as rule 50; {OLD}')
    table.apply("Bob gains 5 karma; set pot to 7; create a Ship; Bob becomes Speaker")


def state(table):
    return [table.ask(each) for each in ("Bob's karma", "pot", "count(Ships)", "if(Speaker is Bob, 1, 0)")]


@pytest.mark.parametrize(
    ("text", "effects"),
    [("", f'repeal rule 50; enact "New."; {OLD}'), ('Repeal rule 50. Enact a rule: "New."', OLD)],
)
def test_one_proposal_that_repeals_and_declares_again_keeps_everything(table, text, effects):
    set_up(table)
    if text:
        assert "players keep what they have" in table.do("Ann", "propose", text=text, effects=effects)
        table.press("Ann", next(each for each in table.labels if each.startswith("Propose")))
        table.vote(1, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
        table.wait_for_result(1)
    else:
        table.adopt("Tidy up.", effects=effects, kind="state")
    assert table.ask("if(rule 50 is in rules, 1, 0)") == 0
    assert state(table) == [15, 7, 1, 1]


def test_a_later_proposal_starts_afresh(table):
    set_up(table)
    table.apply("repeal rule 50")
    table.adopt("New.", effects=OLD)
    assert state(table) == [10, 0, 0, 0]


@pytest.mark.parametrize("undo", ["annul proposal {}", "restore rule 50"])
def test_undoing_a_repeal_brings_back_the_holder_and_the_rules_that_needed_it(table, undo):
    set_up(table)
    table.apply('enact "Pay." as rule 51; every day; Speaker gains 1 karma; end')
    repeal = table.adopt("Away.", kind="repeal", rule=50)
    table.apply(undo.format(repeal))
    assert "Not put back" not in table.story
    karma = table.has("Bob", "karma")
    table.wait(days=1)
    assert state(table) == [karma + 1, 7, 1, 1]


def test_an_office_that_gets_a_successor_during_an_empty_election_is_filled_as_that_ends(table):
    table.apply('enact "Chair." as rule 50; office "Speaker"; election: 2 days; end')
    table.wait(hours=1)
    table.apply('for rule 50; office "Speaker"; successor: Cleo; end; end')
    table.wait(days=2)
    assert table.ask("if(Speaker is Cleo, 1, 0)") == 1
