"""Rules can read, test and make proposals and their revisions."""

import pytest

from tests.harness.table import Refused


def test_rules_can_read_what_a_proposal_changes_and_who_changed_a_rule(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    table.apply("when a rule is amended, if rule is rule 51; rule's last proposal's author gains 3 points; end")
    number = table.propose("Bob", "Uno.", kind="amend", rule=50, effects='append "Dos." to rule 51')
    assert table.ask(f"sum(proposal {number}'s changed rules, rule's number)") == 50
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert table.ask(f"sum(proposal {number}'s changed rules, rule's number)") == 101
    assert table.has("Bob", "points") == 3
    assert table.ask("if(rule 51's first proposal is nothing, 1, 0)") == 1


def test_a_guard_can_hold_a_proposal_to_one_rule(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    changed = "proposal's changed rules"
    table.apply(f"forbid when a rule is changed, if count({changed}) > if(rule is in {changed}, 1, 0)")
    for effects in ("repeal rule 50; repeal rule 51", 'enact "A."; enact "B."', 'enact "A."; repeal rule 50'):
        assert "forbids that" in table.do("Bob", "propose", text="Two.", kind="state", effects=effects)
    table.adopt("One.", kind="state", effects='append "Uno." to rule 50; retitle rule 50 as "Uno"')
    assert "Uno." in table.rule(50)


def test_a_kind_of_proposal_can_test_the_rules_that_its_words_change(table):
    table.apply(
        'enact "One." as rule 50; proposal "ordinary"; only if not (rule 50 is in proposal\'s changed rules); end'
    )
    assert "only if" in table.do("Bob", "propose", text="In rule 50, replace “One” with “Uno”.")
    table.propose("Bob")


def test_effects_can_make_a_proposal_for_a_player(table):
    table.apply('Bob does "propose" with {{{kind: enact, title: Tea, text: Tea is at four.}}}')
    assert table.ask("first(Bob's open proposals)'s text") == "Tea is at four."


def test_a_rule_can_read_a_proposals_effects(table):
    plain, paying = table.propose("Ann"), table.propose("Bob", effects="Bob gains 3 points")
    assert table.ask(f"proposal {paying}'s effects") == "Bob gains 3 points"
    assert table.ask(f"proposal {plain}'s effects is empty") is True


def test_a_revision_is_not_counted_against_itself(table):
    table.apply(
        'proposal "ordinary"; only if player\'s points >= 0\n'
        "only if count(player's open proposals) = 0 and length(proposal's text) < 20\n"
        "only if (open proposals where proposal's author is player) is empty; end"
    )
    number = table.propose("Bob", "Tea.")
    table.apply("set Bob's points to -1")
    assert "does not allow" in table.do("Bob", "revise", proposal=number, text="Tea is at four, and never later.")
    table.do("Bob", "revise", proposal=number, text="Cake.")
    assert table.ask(f"proposal {number}'s text") == "Cake."
    table.apply("set Bob's points to 0")
    with pytest.raises(Refused, match="does not allow"):
        table.propose("Bob", "More tea.")


def test_a_revision_restarts_the_age_but_not_first_posted(table):
    proposal = table.propose("Bob", "Tea is at four.")
    for text in ("Tea is at five.", "Tea is at six."):
        table.wait(hours=1)
        table.do("Bob", "revise", proposal=proposal, text=text)
    assert table.ask("proposal 1's age < 1 hour and now - proposal 1's first posted = 2 hours") is True


def test_a_revision_is_tested_by_when_its_proposal_was_first_posted(table):
    table.apply('proposal "ordinary"; only if now - proposal\'s first posted < 1 hour; end')
    proposal = table.propose("Bob", "Tea.")
    table.wait(hours=2)
    assert "does not allow that proposal" in table.do("Bob", "revise", proposal=proposal, text="Cake.")


def test_a_proposal_knows_when_it_was_decided(table):
    number = table.propose("Bob")
    assert table.ask(f"proposal {number}'s decided = never")
    table.wait(hours=5)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    before = table.ask(f"(now - proposal {number}'s decided) / 1 hour")
    table.wait(hours=2)
    assert table.ask(f"(now - proposal {number}'s decided) / 1 hour") == before + 2
    assert table.ask(f"proposal {number}'s age - (now - proposal {number}'s decided) >= 5 hours")


def test_a_field_lists_proposals(table):
    table.apply('field "needs"; type: list of proposals; end')
    table.propose("Ann", "Tea.")
    table.propose("Bob", "Cake.")
    table.propose("Cleo", "Pie.", fields="needs=1, 2")
    assert table.ask("count(proposal 3's needs where need's open)") == 2


def test_a_proposal_of_the_games_own_kind_needs_only_effects(table):
    table.apply('proposal "Charter"; end')
    table.adopt(kind="Charter", effects="Bob gains 3 points")
    assert (table.ask("proposal 1's type"), table.has("Bob", "points")) == ("Charter", 3)
