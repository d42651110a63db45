"""Tests the `assembly` preset, whose rules are nothing but data."""

import pytest

from tests.harness.table import Refused


@pytest.fixture
def table(new_table):
    return new_table("assembly", names=("Ann", "Bob", "Cleo", "Dev", "Eve"))


def decide(table, number, **votes):
    table.vote(number, **votes)
    table.admin("close", proposal=number)
    return table.status(number)


def test_a_batch_is_counted_by_strength_and_index_a_week_after_its_deadline(table):
    table.apply("set Ann's strength to 6; set Eve's strength to 0")
    for index, against in (("2", "Bob"), ("2.1", "Bob"), ("1", "Bob Cleo"), ("9.9", "Eve")):
        number = table.propose("Bob", fields=f"index={index}")
        table.vote(number, Ann="FOR", Dev="present", **dict.fromkeys(against.split(), "AGAINST"))
    table.wait(days=13)
    assert table.status(1) == "open"
    table.wait(hours=12)
    assert [table.status(number) for number in range(1, 5)] == ["passed", "defeated", "defeated", "passed"]
    assert "6 FOR, 3 AGAINST, 3 PRESENT" in table.do("Ann", "proposals")


def test_endorsing_a_non_voter_is_present_and_still_makes_quorum(table):
    number = table.propose("Bob")
    table.apply("set proposal 1's quorum to 4")
    votes = {"Ann": "endorse Bob", "Bob": "FOR", "Cleo": "endorse Eve", "Dev": "AGAINST if proposal's ayes > 6"}
    assert decide(table, number, **votes) == "passed"
    assert "6 FOR, 0 AGAINST, 6 PRESENT" in table.do("Ann", "proposals")


@pytest.mark.sweep
def test_a_condition_can_turn_on_a_later_proposal_of_the_batch(table):
    first, second = table.propose("Bob"), table.propose("Bob")
    table.vote(first, Ann="FOR if proposal 2's passing, otherwise AGAINST", Bob="PRESENT")
    table.vote(second, Ann="FOR", Bob="endorse Ann")
    table.wait_for_result(second)
    assert table.status(first) == "passed"


def test_quorum_is_fixed_on_proposing_at_two_thirds_of_the_last_turnout(table):
    early, lonely = table.propose("Bob"), table.propose("Bob")
    assert decide(table, lonely, Ann="FOR") == "defeated"
    decide(table, table.propose("Bob"), **dict.fromkeys(table.roster(), "PRESENT"))
    late = table.propose("Bob")
    table.do("Bob", "revise", proposal=late, text="On second thoughts.")
    assert [table.ask(f"proposal {number}'s quorum") for number in (early, late)] == [2, 3]
    assert [decide(table, number, Ann="FOR", Bob="FOR") for number in (early, late)] == ["passed", "defeated"]
    with pytest.raises(Refused, match="no field"):
        table.propose("Bob", fields="quorum=1")


@pytest.mark.sweep
def test_a_rule_of_power_3_needs_an_index_of_3(table):
    quietly = ("repeal rule 2", "change rulebook.fields to power = 1, keeper", "change rulebook.seniority to none")
    changes = [{"text": "Repeal rule 8."}, {"text": "Enact a new rule with power 3:\n“Tea is at four.”"}]
    for change in changes + [{"kind": "state", "text": "Quietly.", "effects": each} for each in quietly]:
        assert "an index of at least 3" in table.do("Ann", "propose", fields="index=2.9", **change)
        assert "an index of at least" not in table.do("Ann", "propose", fields="index=3", **change)


@pytest.mark.parametrize(
    ("effects", "index"),
    [
        ("set Ann's strength to 15", 2),
        ("Bob loses all strength", 2),
        ("each player has strength, never above 1", 2),
        ("abolish strength", 2),
        ("set proposal 1's quorum to 9", 3),
        ("set proposal 1's index to 9", 3),
        ("set turnout to 99", 3),
        ("adopt proposal 1", 3),
        ("a player may vote if player is Ann", 3),
    ],
)
def test_a_weak_proposal_cannot_get_round_the_rules_of_voting(table, effects, index):
    table.propose("Bob")
    for given, is_barred in ((index - 0.1, True), (index, False)):
        try:
            reply = table.do("Ann", "propose", kind="state", text="Quietly.", effects=effects, fields=f"index={given}")
        except Refused as refused:
            reply = str(refused)
        assert (f"an index of at least {index}" in reply) is is_barred


def test_a_weak_rule_cannot_later_change_a_strength_or_cast_a_vote(table):
    scam = "when a proposal is made; proposer gains 1 strength; proposer votes yes on proposal; end"
    decide(table, table.propose("Ann", effects=scam), Ann="FOR", Bob="FOR")
    table.propose("Ann")
    assert (table.has("Ann", "strength"), table.ask("proposal 2's ayes")) == (3, 0)
    assert "suspended" not in table.story


@pytest.mark.sweep
def test_an_index_of_3_changes_even_the_first_rule(table):
    number = table.propose("Ann", "The Assembly endures.", kind="amend", rule=1, fields="index=3")
    decide(table, number, Ann="FOR", Bob="FOR")
    assert table.rule(1) == "The Assembly endures."


def test_the_more_powerful_rule_prevails_whatever_its_number(table):
    table.apply("each player's vote weighs 10")
    table.vote(table.propose("Bob"), Ann="FOR")
    assert table.ask("proposal 1's ayes") == 3
    table.apply("set rule 18's power to 3.1")
    assert table.ask("proposal 1's ayes") == 10
    with pytest.raises(Refused, match="numeric field"):
        table.apply("change rulebook.seniority to might")


@pytest.mark.sweep
def test_a_case_is_judged_set_aside_reassigned_and_paid_for(table):
    table.apply("Eve becomes Arbitor; Dev becomes Prime Minister")
    table.do("Ann", "dispute", text="Tea is at four.")
    assert "other than its caller" in table.refusal("Eve", "do", action="Assign", details="1, Ann")
    table.do("Eve", "do", action="Assign", details="1, Bob")
    table.do("Bob", "judge", dispute=1, verdict="TRUE", text="It always was.")
    for name in ("Ann", "Cleo", "Eve"):
        table.do(name, "overrule", dispute=1)
    table.do("Dev", "do", action="Take over", details="1")
    table.do("Dev", "judge", dispute=1, verdict="FALSE", text="It is at five.")
    table.wait(days=7)
    assert (table.ask("dispute 1's verdict"), table.everyones("points")) == ("FALSE", [0, 0, 0, 2, 0])


@pytest.mark.sweep
def test_the_offices_are_elected(table):
    table.wait(seconds=1)
    table.answer(Ann="Cleo")
    table.wait(days=7)
    assert table.ask("Prime Minister is Cleo")


def test_a_win_makes_a_speaker_and_the_assembly_goes_on(table):
    table.apply("set Bob's points to 95; set Cleo's points to 8; set Ann's strength to 4")
    winning, waiting = table.propose("Bob", fields="coauthors=Cleo"), table.propose("Dev")
    decide(table, winning, Ann="FOR", Bob="FOR")
    assert (table.ask("round"), table.ask("Speaker is Bob"), table.status(waiting)) == (2, True, "open")
    assert (table.everyones("points"), table.has("Ann", "strength")) == ([0, 0, 4, 0, 0], 4)
    assert 18 in table.book()
