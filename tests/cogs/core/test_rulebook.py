import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.core.rulebook import difference
from tests.harness.table import Refused


@pytest.fixture
def amended(table):
    """Rule 10 was enacted on 8 January, amended on the 11th, and repealed on the 14th."""
    table.adopt("Tea is at four.", title="Tea", by="Bob")
    number = table.propose("Cleo", "Tea is at five sharp.", rule=10)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="no")
    table.wait_for_result(number)
    table.adopt(kind="repeal", rule=10, by="Dev")
    return table


def page(table, number):
    table.do("Ann", "rule", number=number)
    return table.last[0].text


@pytest.mark.clause("history.1", "history.3")
def test_a_rules_page_has_todays_text_then_each_version_once_newest_first(amended):
    text = page(amended, 10)
    assert text.startswith("> Tea is at five sharp.\n**Repealed.**")
    assert re.findall(r"Version (\d): (\w+).*\n> (.*)", text) == [
        ("3", "repealed", "Tea is at five sharp."),
        ("2", "amended", "Tea is at ~~four~~ **five sharp**."),
        ("1", "enacted", "Tea is at four."),
    ]


@pytest.mark.clause("history.2")
def test_each_version_shows_what_happened_when_by_whom_and_the_tally(amended):
    amended.adopt(kind="state", effects="transmute rule 9", by="Bob")
    assert "amended** <t:1768132800:D>, turn 2, by proposal 2, moved by **Cleo**: 3 Yes, 1 No" in page(amended, 10)
    assert re.search(r"transmuted.*turn 4, by proposal 4, moved by \*\*Bob\*\*: 4 Yes, 0 No", page(amended, 9))
    with pytest.raises(Refused, match="immutable"):
        amended.propose("Ann", kind="repeal", rule=9)


@pytest.mark.clause("history.2")
def test_an_enactment_an_amendment_and_a_repeal_each_have_their_own_date_turn_proposal_mover_and_tally(amended):
    assert re.findall(r"Version \d: .*", page(amended, 10)) == [
        "Version 3: repealed** <t:1768392000:D>, turn 3, by proposal 3, moved by **Dev**: 4 Yes, 0 No",
        "Version 2: amended** <t:1768132800:D>, turn 2, by proposal 2, moved by **Cleo**: 3 Yes, 1 No",
        "Version 1: enacted** <t:1767873600:D>, turn 1, by proposal 1, moved by **Bob**: 4 Yes, 0 No",
    ]


@pytest.mark.clause("history.3")
def test_a_proposal_that_amends_a_rule_and_its_settings_makes_one_version(table):
    text = table.rule(3).replace("72 hours", "2 days") + " Be quick."
    table.adopt(text, rule=3, effects="change voting.period to 48 hours; change voting.secret to yes")
    assert "2 versions" in page(table, 3)
    assert "lasts ~~72~~ **48** hours" in page(table, 3)
    assert "Votes are secret" in table.rule(3)


@pytest.mark.clause("history.4")
@pytest.mark.parametrize(
    ("moments", "text"),
    [
        (["turn 0", "2026-01-07"], None),
        (["turn 1", "Proposal 1", "2026-01-08", "10 January 2026"], "Tea is at four."),
        (["turn 2", "proposal 2", "2026-01-13"], "Tea is at five sharp."),
        (["turn 3", "proposal 3", "2026-01-14"], None),
    ],
)
def test_the_book_can_be_read_as_it_stood(amended, moments, text):
    for moment in moments:
        found = re.search(r"Tea is at .*", amended.do("Ann", "rules", search="tea is at", as_of=moment))
        assert (found and found[0]) == text


@pytest.mark.clause("history.4")
def test_an_earlier_book_has_its_own_figures_and_mechanics(hats):
    hats.adopt(kind="state", effects="change hats.price to 5; switch off darts")
    assert "hat costs 3 quatloos" in hats.do("Ann", "rules", search="unworn", as_of="turn 0")
    assert "hat costs 5 quatloos" in hats.do("Ann", "rules", search="unworn", as_of="turn 1")
    assert ["38 rules" in hats.do("Ann", "rules", as_of=f"turn {turn}") for turn in (0, 1)] == [True, False]


def test_a_passed_change_alters_both_the_behaviour_and_the_wording(hats):
    hats.adopt(kind="state", effects="change hats.price to 1", by="Bob")
    hats.do("Bob", "hat.take", colour="red")
    assert hats.has("Bob") == 3 - 1
    assert hats.rule(11).startswith("An unworn hat costs 1 quatloo. For a worn one, 3 quatloos")


def test_a_figure_stays_a_setting_through_an_amendment_of_the_words_around_it(hats):
    hats.adopt("Nuggets are lovely. One costs 31 quatloos and fetches 30 quatloos.", rule=26)
    hats.apply("change nugget.resale to 29")
    assert hats.rule(26) == "Nuggets are lovely. One costs 31 quatloos and fetches 29 quatloos."


@pytest.mark.clause("roster.3")
def test_a_dispute_is_settled_by_an_admin_and_shown_beside_its_rules(hats):
    hats.do("Bob", "dispute", text="Is a cap a hat?", rules="5")
    assert "Only an admin" in hats.refusal("Bob", "ruling", dispute=1, text="Yes.")
    hats.do("Ann", "ruling", dispute=1, text="It is not.", rules="rule 14")
    assert ["It is not." in hats.do("Dev", "rule", number=number) for number in (5, 14, 11)] == [True, True, False]
    assert "Dispute" not in hats.do("Ann", "todo")


def test_rules_can_be_retitled_and_renumbered(table):
    table.apply('retitle rule 9 as "Pecking Order"; renumber rule 9 as 109')
    assert table.do("Bob", "rule", number=109).startswith("Rule 109: Pecking Order")
    with pytest.raises(Refused, match="is taken"):
        table.apply("renumber rule 1 as 109")


words = st.lists(st.sampled_from(["a", "b", "cat", "2.5", ".", " ", " ", "\n", "*", "é"]), max_size=25).map("".join)


@given(words, words)
def test_the_edits_between_two_texts_turn_one_into_the_other(old, new):
    rebuilt = old
    for edit in reversed(difference.edits(old, new)):
        rebuilt = rebuilt[: edit.start] + new[edit.new_start : edit.new_end] + rebuilt[edit.end :]
    assert rebuilt == new == difference.merge(old, old, new) == difference.merge(old, new, new)


def test_a_change_that_the_wording_can_no_longer_follow_puts_the_rule_out_of_step(hats):
    hats.admin("edit", rule=19, find="Votes are secret", replace="Votes are kept secret")
    hats.admin("confirm", rule=19)
    hats.apply("change voting.secret to no")
    assert "Out of step" in hats.do("Bob", "rule", number=19)


@pytest.mark.clause("history.4")
def test_a_rule_restored_and_changed_at_once_is_in_that_days_book(table):
    table.apply("repeal rule 7")
    table.adopt(kind="state", effects="restore rule 7; transmute rule 7")
    assert "9 rules" in table.do("Bob", "rules", as_of="proposal 1")


def test_an_office_edits_the_rulebook_but_no_immutable_rule(table):
    table.admin("enact", text="Cats are good.")
    table.apply(
        """action "Edit"; input: law is a rule; input: words is text; when taken
        replace "cats" with words in law; append "So says {player}." to law; retitle law as words
        enact "{words} exist."; end; end"""
    )
    table.do("Bob", "do", action="edit", details="10, *Dogs*")
    assert (table.rule(10), table.rule(12)) == ("*Dogs* are good. So says Bob.", "*Dogs* exist.")
    assert "has no “cats”" in table.refusal("Bob", "do", action="edit", details="10, Eels")
    table.apply('reword rule 12 as "Cats exist."; transmute rule 12; append "Really." to rule 3')
    assert "immutable" in table.refusal("Bob", "do", action="edit", details="12, Eels")
    assert "Rule 3 is out of step" in table.story
    table.apply("change voting.period to 1 day")
    assert "lasts 1 day" in table.rule(3)
