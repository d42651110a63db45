"""When ballots close and remind, how proposals are numbered, and what each waits for."""

from datetime import timedelta

import pytest

from bot.text.markdown import stamp
from cogs.core.ballots.rules import find, numbered
from tests.harness.table import Refused

PLEA = 'proposal "Plea"; numbered: Plea; end'


def test_a_ballot_may_close_at_its_deadline_and_then_takes_no_extra_week(hats):
    hats.apply("change voting.closes to Thursday 23:59")
    hats.wait_for_result(hats.propose("Ann"))
    assert (hats.now.day, hats.now.hour) == (8, 23)


def test_after_a_pause_the_reminder_still_comes_a_day_before_the_end(table):
    table.propose("Bob")
    table.admin("pause")
    table.wait(days=5)
    table.admin("resume")
    table.wait(hours=47, minutes=59)
    assert "Yet to vote" not in table.story
    table.wait(minutes=1)
    assert f"closes {stamp(table.now + timedelta(days=1))}" in table.story


def test_a_vote_no_longer_than_the_notice_has_no_reminder(table):
    table.apply("change voting.period to 24 hours")
    table.wait_for_result(table.propose("Bob"))
    assert "Yet to vote" not in table.story


def test_each_series_counts_on_by_one_and_a_closed_proposal_is_found_by_any_number(table):
    table.apply(f'{PLEA}; proposal "Gripe"; numbered: Gripe; end; change proposals.first_number to 70000')
    kinds = ("plea", "", "gripe", "plea", "", "plea", "gripe", "")
    posted = [table.do("Bob", "propose", kind=kind, text=f"Text {place}x.") for place, kind in enumerate(kinds)]
    assert [each.partition(" is posted")[0] for each in posted] == [
        *("Plea 1", "Proposal 70000", "Gripe 1", "Plea 2", "Proposal 70001", "Plea 3", "Gripe 2", "Proposal 70002")
    ]
    assert table.look(lambda game: [find(game, each).number for each in ("Plea 1", "gripe 1", "Plea 3")]) == [
        -1,
        -2,
        -4,
    ]
    assert "For Plea 2 or Gripe 2, pick it" in table.refusal("Ann", "vote", proposal=2, word="yes")
    assert table.refusal("Ann", "vote", proposal=3, word="yes").endswith("For Plea 3, pick it from the option's list.")
    assert "For Plea 1 or Gripe 1, pick it" in table.refusal("Ann", "vote", proposal=1, word="yes")
    table.wait(days=3)
    assert table.look(lambda game: numbered(game, 70001).text) == "Text 4x."
    assert sorted(table.options("Ann", "proposals", "number")) == ["-1", "-2", "-3", "-4", "-5"]
    table.do("Bob", "propose", kind="plea", text="Again.")
    table.admin("force", proposal="Plea 4", result="pass")
    assert table.options("Ann", "proposals", "number")["-6"] == "Plea 4: Again."
    assert "no proposal 2147483648" in table.refusal("Ann", "proposals", number=2**31)


def test_a_held_proposal_says_so_once_and_is_looked_at_every_hour(table):
    table.apply("voting stays open if proposal's ayes = 0")
    table.propose("Bob")
    table.wait(hours=75)
    assert (table.story.count("Proposal 1 stays open."), "by Bob, held open" in table.do("Ann", "proposals")) == (
        1,
        True,
    )
    assert "Its time is up, but it is still open." in table.do("Ann", "proposals", number=1)
    table.vote(1, Ann="yes")
    assert table.status(1) == "passed"


def test_a_rule_about_a_proposals_age_is_tested_on_each_hour_of_its_life(table):
    table.apply("voting closes early if proposal's age >= 150 minutes")
    table.wait(minutes=20)
    table.propose("Bob")
    table.wait(minutes=70)
    table.apply('enact "Tea is served."')
    table.wait(minutes=109)
    assert table.status(1) == "open"
    table.wait(minutes=1)
    assert table.status(1) == "defeated"


def test_a_proposal_may_depend_on_several_earlier_ones_and_says_how_each_went(table):
    for name in ("Ann", "Bob"):
        table.propose(name, f"{name} is right.")
    both = table.propose("Cleo", "So.", effects="only if proposal 1 passes; only if proposal 2 fails")
    assert "only on an earlier one" in table.do("Bob", "revise", proposal=2, effects="only if proposal 2 passes")
    table.vote(1, Ann="yes")
    table.vote(both, Ann="yes")
    table.wait_for_result(both)
    assert (
        "✓ It needs proposal 1 to pass, and proposal 1 passed.\n✓ It needs proposal 2 to fail, and proposal 2 was"
        in table.story
    )


def test_a_result_that_is_set_names_who_set_it(table):
    for name in ("Ann", "Bob", "Cleo"):
        table.propose(name, f"{name} is right.")
    table.admin("force", proposal=1, result="fail")
    table.admin("force", proposal=table.propose("Dev", kind="state", effects="adopt proposal 2"), result="pass")
    table.wait(seconds=0)
    assert ("\nAn admin set this result." in table.story, "\nProposal 4 set this result." in table.story) == (
        True,
        True,
    )
    assert "0 Yes, 0 No (result set by proposal 4)" in table.do("Ann", "proposals")
    for number, fate in ((1, "was defeated"), (2, "passed")):
        assert f"is closed: it {fate}." in table.refusal("Dev", "vote", proposal=number, word="yes")
    table.do("Cleo", "withdraw", proposal=3)
    assert "is closed: it was withdrawn." in table.refusal("Dev", "vote", proposal=3, word="yes")


def test_only_a_leavers_own_proposal_is_void_and_only_the_other_voters_hear_of_a_revision(table):
    for name in ("Ann", "Bob", "Cleo"):
        table.propose(name, f"{name} is right.")
    assert list(table.options("Bob", "revise", "proposal")) == ["2"]
    table.vote(2, Ann="yes", Bob="yes", Cleo="no")
    table.do("Bob", "revise", proposal=2, text="Bob is wrong.")
    assert ["cleared your vote" in table.do(name, "me") for name in ("Ann", "Bob", "Cleo")] == [True, False, True]
    for name in ("Ann", "Cleo"):
        assert "Only its author" in table.refusal(name, "withdraw", proposal=2)
    table.do("Bob", "leave", sure=True)
    assert [table.status(each) for each in (1, 2, 3)] == ["open", "void", "open"]


@pytest.mark.parametrize(("kind", "text", "needs_an_admin"), [("", "Let it rain.", True), ("Wish, ", "Rain.", False)])
def test_a_change_in_prose_is_left_for_an_admin_unless_its_kind_can_change_nothing(table, kind, text, needs_an_admin):
    table.apply('proposal "Wish"; may change: nothing; end; proposal "Decree"; may change: the game; end')
    table.admin("force", proposal=table.propose("Bob", text, kind=f"{kind or 'Decree, '}state"), result="pass")
    assert ("an admin must carry it out" in table.do("Ann", "proposals", number=1)) == needs_an_admin


def test_a_post_has_at_most_fifteen_votes_and_a_form_suits_the_vote_that_it_is_for(table):
    table.apply('vote "Endorse"; asks for: a player; end; vote "Maybe"; asks for: a condition; end')
    table.apply("; ".join(f'vote "Extra {letter}"; counts as: no; end' for letter in "abcdefghijk"))
    table.apply("change voting.other_words to yes")
    table.propose("Bob")
    table.do("Ann", "proposals", number=1)
    assert (table.labels[3:5], table.labels[14:16]) == (["Endorse…", "Maybe…"], ["Extra j", "Other…"])
    whom, condition, other = (table.press("Ann", each).fields[0] for each in ("Endorse…", "Maybe…", "Other…"))
    assert ([each.value for each in whom.choices], whom.required) == (["Bob", "Cleo", "Dev"], True)
    assert (condition.kind, condition.required, condition.limit) == ("paragraph", True, 400)
    assert (other.hint, other.required, other.limit) == ("Any word", True, 400)
    table.do("Ann", "vote", proposal=1, word="x" * 30, comment="y" * 200)
    assert "at most 30" in table.refusal("Ann", "vote", proposal=1, word="x" * 31)
    with pytest.raises(Refused, match="at most 200"):
        table.do("Ann", "vote", proposal=1, word="no", comment="y" * 201)


def test_rules_hear_a_pass_and_a_defeat_apart(table):
    table.apply(
        "when a proposal passes; proposer gains 1 point; end; when a proposal fails; proposer loses 5 points; end"
    )
    table.vote(table.propose("Ann"), Ann="yes")
    table.wait_for_result(table.propose("Bob", "Two."))
    assert table.everyones("points") == [1, -5, 0, 0]


def test_a_proposal_held_past_its_weekly_ballot_takes_no_other_with_it(hats):
    hats.apply("voting stays open if proposal's number = 1")
    hats.propose("Ann")
    hats.end_the_week()
    hats.propose("Bob")
    hats.wait(days=1)
    assert (hats.status(1), hats.status(2)) == ("open", "open")
    hats.end_the_week()
    assert (hats.status(1), hats.status(2)) == ("open", "defeated")


def test_a_text_and_effects_that_disagree_on_a_figure_are_refused_either_way(hats):
    for price in (11, 13):
        reply = hats.do("Bob", "propose", rule=8, find="10", replace="12", effects=f"change veto.price to {price}")
        assert "Make them agree" in reply


def test_a_kind_shares_the_weekly_ballot_unless_its_times_differ(hats):
    hats.apply('proposal "Plea"; end; proposal "Rush"; closes: Friday 12:00; end')
    for name, kind in (("Ann", "new rule"), ("Bob", "Plea"), ("Cleo", "Rush")):
        hats.propose(name, f"{name} is right.", kind=kind)
    timers = " ".join(hats.options("Ann", "admin.timer", "timer").values())
    assert ("closes: proposals 1 and 2" in timers, "closes: proposal 3" in timers) == (True, True)


def test_rules_hear_a_players_first_vote_and_no_later_one(table):
    table.apply("when a player votes; player gains 1 point; end")
    table.vote(table.propose("Bob"), Ann="yes", Bob="yes", Cleo="yes")
    table.do("Cleo", "unvote", proposal=1)
    table.vote(1, Bob="no", Cleo="no")
    assert table.everyones("points") == [1, 1, 1, 0]


@pytest.mark.parametrize(("voters", "status"), [("nay voters", "defeated"), ("voters", "open")])
def test_default_votes_end_a_vote_early_only_by_a_rule_that_reads_the_sides(table, voters, status):
    table.apply(f"silent players vote no; voting closes early if count(proposal's {voters}) >= 3")
    table.vote(table.propose("Bob"), Ann="yes")
    assert table.status(1) == status
