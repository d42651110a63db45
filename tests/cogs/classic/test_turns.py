from fractions import Fraction

import pytest

from tests.harness.table import Refused


@pytest.mark.clause("turns.1")
def test_players_move_in_roster_order_one_proposal_a_turn(classic):
    assert (classic.turn, classic.mover) == (1, "Ann")
    with pytest.raises(Refused, match="Ann's turn"):
        classic.propose("Bob")
    number = classic.propose("Ann")
    with pytest.raises(Refused, match="one proposal"):
        classic.propose("Ann", "Another.")
    assert "say Aye or Nay" in classic.refusal("Bob", "vote", proposal=number, word="abstain")
    classic.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="aye", Eve="aye")
    movers = []
    for _ in range(5):
        movers.append((classic.turn, classic.mover))
        classic.move(5)
    assert movers == [(2, "Bob"), (3, "Cleo"), (4, "Dev"), (5, "Eve"), (6, "Ann")]


@pytest.mark.clause("turns.2")
def test_proposals_are_numbered_from_301_and_revised_until_the_first_vote(classic):
    assert [classic.move(0), classic.move(5), classic.propose("Cleo", "Tea.")] == [301, 302, 303]
    assert "is revised" in classic.do("Cleo", "revise", proposal=303, text="Coffee.")
    classic.vote(303, Dev="nay")
    assert "Nay (1): Dev" in classic.do("Ann", "proposals", number=303)
    assert "once a vote has been cast" in classic.do("Cleo", "revise", proposal=303, text="Cocoa.")
    assert "once a vote has been cast" in classic.refusal("Cleo", "withdraw", proposal=303)


@pytest.mark.clause("turns.3")
def test_voting_ends_when_all_have_voted_or_after_72_hours_with_a_reminder(classic):
    number = classic.propose("Ann")
    classic.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="aye")
    classic.wait(hours=71, minutes=59)
    assert (classic.status(number), "Yet to vote: Eve" in classic.story) == ("open", True)
    classic.wait(minutes=1)
    assert classic.status(number) == "passed"
    assert classic.status(classic.move(5)) == "passed"


@pytest.mark.clause("turns.3")
def test_a_silent_mover_is_reminded_then_passed_over_and_a_mover_may_pass(classic):
    classic.wait(hours=71, minutes=59)
    assert (classic.mover, "Ann is still to move" in classic.story) == ("Ann", True)
    classic.wait(minutes=1)
    assert "Bob's turn" in classic.refusal("Ann", "pass")
    classic.do("Bob", "pass")
    assert (classic.turn, classic.mover, classic.points()) == (3, "Cleo", [0] * 5)


def test_the_turn_moves_on_from_a_withdrawal_or_a_leaver(classic):
    classic.do("Ann", "withdraw", proposal=classic.propose("Ann"))
    classic.propose("Bob")
    classic.do("Bob", "leave")
    classic.do("Cleo", "leave")
    assert (classic.turn, classic.mover) == (4, "Dev")
    for name in ("Ann", "Eve", "Dev"):
        classic.do(name, "leave")
    classic.do("Finn", "join")
    assert classic.mover == "Finn"


@pytest.mark.clause("turns.4")
def test_two_rounds_take_unanimity_and_then_a_majority_will_do(classic):
    classic.pass_until(10)
    assert [classic.status(classic.move(ayes)) for ayes in (4, 3, 2)] == ["defeated", "passed", "defeated"]


@pytest.mark.clause("turns.4")
def test_a_tie_fails_and_so_does_a_vote_that_nobody_cast(classic):
    unheard = classic.propose("Ann")
    classic.wait(hours=72)
    classic.pass_until(11)
    tied = classic.propose("Ann")
    classic.vote(tied, Ann="aye", Bob="aye", Cleo="nay", Dev="nay")
    classic.wait(hours=72)
    assert (classic.status(unheard), classic.status(tied)) == ("defeated", "defeated")


@pytest.mark.clause("turns.5", "history.2")
def test_an_immutable_rule_is_only_transmuted_and_only_by_unanimity(later):
    for kind in ("amend", "repeal"):
        with pytest.raises(Refused, match="immutable"):
            later.propose("Ann", "New words.", kind=kind, rule=105)
    assert later.status(later.move(4, kind="transmute", rule=105)) == "defeated"
    later.move(3, kind="state", effects="transmute rule 105")
    assert "Immutable." in later.do("Ann", "rule", number=105)
    later.move(5, kind="transmute", rule=105)
    later.move(3, "New words.", rule=105)
    later.move(3, kind="repeal", rule=206)
    assert (later.rule(105), 206 in later.book()) == ("New words.", False)
    assert "transmuted <t:" in later.do("Ann", "rule", number=105)


@pytest.mark.clause("turns.5", "roster.4")
def test_an_immutable_rule_prevails_over_a_lower_mutable_one(later):
    later.move(5, effects="each player's vote weighs 2")
    later.move(5, effects="each player's vote weighs 3")
    later.move(5, kind="transmute", rule=312)
    later.move(5)
    assert "10 Aye, 0 Nay" in later.do("Ann", "proposals").split("313")[1].split("\n")[0]
    assert "15 Aye, 0 Nay" in later.do("Ann", "proposals").split("314")[1].split("\n")[0]


@pytest.mark.clause("turns.6")
def test_a_new_rule_takes_its_proposals_number_and_an_amended_one_keeps_its_own(classic):
    classic.move(5, "One.")
    classic.move(5, "Two.", rule=301)
    assert classic.rule(301) == "Two."
    classic.apply("change turns.renumber to yes")
    classic.move(5, "Three.", rule=301)
    assert (classic.book()[-1], classic.rule(303)) == (303, "Three.")
    assert "3 versions" in classic.do("Ann", "rule", number=303)


def test_an_amended_rule_with_a_lettered_number_is_renumbered_and_references_follow(classic):
    classic.apply('change turns.renumber to yes; enact "One." as rule 210a; enact "See rule 210a." as rule 250')
    classic.move(5, "Two.", kind="amend 210a")
    assert classic.do("Ann", "rule", number=301).startswith("Rule 301")
    assert classic.rule(250) == "See rule 301."


def test_an_amended_rule_in_an_outline_is_not_said_to_take_its_proposals_number(classic):
    classic.apply('change turns.renumber to yes; enact "One." titled "Ours"; change rulebook.numbering to outline')
    classic.move(5, "Two.", kind="amend Ours")
    assert "amends rule 19" in classic.story
    assert "is now rule 301" not in classic.story


@pytest.mark.clause("turns.6")
def test_at_most_25_rules_are_mutable(classic):
    for _ in range(12):
        classic.admin("enact", text="More.")
    for args in ({}, {"kind": "transmute", "rule": 105}):
        with pytest.raises(Refused, match="already 25 mutable"):
            classic.propose("Ann", **args)
    classic.move(5, kind="repeal", rule=206)
    assert classic.status(classic.move(5)) == "passed"


@pytest.mark.clause("turns.7")
def test_defeat_costs_ten_and_later_each_nay_on_an_adopted_proposal_earns_ten(classic):
    classic.apply("suspend rule 202")
    classic.move(4)
    classic.admin("force", proposal=classic.propose("Bob"), result="pass")
    assert classic.points() == [-10, 0, 0, 0, 0]
    classic.pass_until(11)
    classic.move(3)
    classic.move(2)
    assert classic.points() == [-10, -10, 0, 10, 10]


@pytest.mark.clause("turns.8")
def test_the_first_to_100_wins_but_not_on_the_way_down(later):
    later.apply("set Ann's points to 99; set Bob's points to 93.1")
    assert "can't be given" in later.refusal("Bob", "give", player="Ann", item="points")
    later.move(2)
    assert (later.phase, later.has("Ann", "points")) == ("running", Fraction("92.6"))
    later.apply("set Ann's points to 0")
    later.move(3)
    assert later.phase == "ended"
    assert "Bob wins, with 100 points" in later.story


@pytest.mark.clause("turns.9")
def test_the_player_before_the_mover_judges_unless_all_the_others_overrule(classic):
    classic.pass_until(3)
    classic.do("Eve", "dispute", text="Is that so?", rules="105")
    assert "for Bob to judge" in classic.refusal("Dev", "judge", dispute=1, text="Yes.")
    classic.do("Bob", "judge", dispute=1, text="It is so.")
    assert "no vote" in classic.refusal("Bob", "overrule", dispute=1)
    for name in ("Ann", "Cleo", "Dev", "Dev"):
        assert "also takes" in classic.do(name, "overrule", dispute=1)
    classic.do("Eve", "overrule", dispute=1)
    classic.do("Ann", "judge", dispute=1, text="It is not so.")
    classic.wait(hours=72)
    assert "no longer open" in classic.refusal("Bob", "overrule", dispute=1)
    page = classic.do("Bob", "rule", number=105)
    assert "Bob's ruling, since set aside:\n> It is so.\nAnn ruled" in page


@pytest.mark.clause("points.1", "points.3")
@pytest.mark.parametrize(("ayes", "pay"), list(enumerate(["0", "1.5", "3.6", "6.9", "10.4", "18"])))
def test_the_mover_is_paid_by_the_band_adopted_or_not(classic, ayes, pay):
    classic.apply("repeal rule 205")
    classic.move(ayes)
    assert classic.has("Ann", "points") == Fraction(pay)


@pytest.mark.clause("points.2", "points.3")
@pytest.mark.parametrize(
    ("ayes", "nays", "pay"),
    [
        (1, 3, "1.5"),
        (51, 149, "91.8"),
        (50, 149, "75"),
        (81, 119, "162"),
        (171, 29, "516"),
        (170, 30, "445"),
        (160, 40, "416"),
        (161, 39, "421.6"),
    ],
    ids=["25% is low", "25.5% rounds up", "25.1% does not", "40.5%", "85.5%", "85%", "80% has no bonus", "80.5% has"],
)
def test_the_share_is_rounded_half_up_and_points_never_are(classic, ayes, nays, pay):
    classic.apply("repeal rule 205; repeal rule 208")
    classic.apply(f"each player's vote weighs {ayes} + (player's seat - 1) * {nays - ayes}")
    number = classic.propose("Ann")
    classic.vote(number, Ann="aye", Bob="nay")
    classic.wait_for_result(number)
    assert classic.has("Ann", "points") == Fraction(pay)


@pytest.mark.clause("points.4")
@pytest.mark.parametrize("change", [{"text": "Other words."}, {"kind": "repeal"}])
@pytest.mark.parametrize(("turn", "left"), [(2, 15), (3, 15), (4, 18)])
def test_the_bonus_is_taken_back_if_its_rule_changes_in_the_next_two_turns(classic, change, turn, left):
    classic.move(5, "Some words.")
    classic.pass_until(turn)
    classic.move(5, rule=301, **change)
    assert classic.has("Ann", "points") == left


@pytest.mark.clause("points.4")
def test_the_claw_back_comes_once_by_its_old_terms_even_after_its_rule_is_gone(classic):
    classic.move(5, "Some words.")
    classic.apply("change scoring.bonus to 50; repeal rule 202")
    classic.restart()
    classic.move(5, "Other words.", rule=301)
    classic.move(5, "Yet others.", rule=301)
    assert classic.points() == [15, 0, 0, 0, 0]


@pytest.mark.clause("points.5")
def test_the_mover_may_decline_the_points_until_the_next_vote_ends(later):
    later.move(3)
    assert "Ann gains 6.9 points, and has 6.9. (3 × 2.3 = 6.9)" in later.story
    later.answer(Ann="decline")
    later.move(3)
    (offer,) = later.questions("Bob")
    later.move(3)
    assert "closed" in later.refusal("Bob", "answer", prompt=offer, choice="decline")
    # Ann has 10 for each of two Nays.
    assert later.points()[:2] == [20, Fraction("16.9")]


@pytest.mark.clause("points.6")
def test_nobody_sets_their_own_reward(classic):
    classic.move(5, "The mover gets 50.", rule=202, effects="when voting closes; proposer gains 50 points; end")
    classic.move(5)
    assert classic.points()[:2] == [18, 50]


def test_naming_the_mover_gives_them_the_next_turn(classic):
    classic.apply("set mover to Dev")
    assert classic.mover == "Dev"
    classic.move(5, kind="state", effects="set mover to Bob")
    assert (classic.mover, classic.turn) == ("Bob", 3)


@pytest.mark.clause("roster.5")
def test_rejoining_earns_no_second_turn_in_a_round(classic):
    classic.do("Ann", "pass")
    classic.do("Ann", "leave")
    classic.do("Ann", "join")
    movers = []
    for _ in range(9):
        movers.append(classic.ask("mover's name"))
        classic.do(movers[-1], "pass")
    assert movers == ["Bob", "Cleo", "Dev", "Eve"] * 2 + ["Ann"]


@pytest.mark.clause("roster.5")
def test_leaving_during_the_vote_dodges_no_defeat(classic):
    classic.vote(classic.propose("Ann"), Bob="no")
    classic.do("Ann", "leave")
    classic.propose("Bob")
    classic.do("Bob", "leave")
    for who in ("Ann", "Bob"):
        classic.do(who, "join")
    assert (classic.has("Ann", "points"), classic.has("Bob", "points")) == (-10, 0)


def test_rule_202_shows_its_rulings(classic):
    assert "rounded half up" in classic.do("Ann", "rule", number=202)


def test_the_withdraw_button_says_that_it_ends_the_turn_before_it_does(classic):
    number = classic.propose("Ann")
    with pytest.raises(Refused, match="Withdrawing ends your turn"):
        classic.press("Ann", "Withdraw")
    assert classic.status(number) == "open"
    classic.press("Ann", "Withdraw it anyway")
    assert (classic.status(number), classic.ask("mover's name")) == ("withdrawn", "Bob")


@pytest.mark.clause("turns.5")
def test_making_a_rule_immutable_takes_unanimity_too(later):
    assert later.status(later.move(4, kind="transmute", rule=206)) == "defeated"
    assert later.status(later.move(5, kind="transmute", rule=206)) == "passed"
    with pytest.raises(Refused, match="immutable"):
        later.move(5, "New words.", rule=206)
