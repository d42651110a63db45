"""Turns, numbers and points in a game that is reloaded for each step, with reopened votes and amended figures."""

from datetime import timedelta

import pytest

from bot.engine import players
from bot.text.markdown import stamp
from tests.harness.classic import FIVE, Classic
from tests.harness.table import Refused

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.fixture
def game(old_table):
    """Return a game of Classic in which rule 202 pays nothing."""
    table = old_table("classic", FIVE)
    table.apply("repeal rule 202")
    return Classic(table)


@pytest.mark.clause("turns.2", "turns.6")
def test_a_proposals_number_is_the_base_plus_the_turn_and_renumbering_takes_no_rules_number(game):
    game.apply('change turns.number_base to 407; change turns.renumber to yes; enact "In the way." as rule 410')
    assert game.move(5, "One.") == 408
    assert "Rule 408 is now rule 409." in game.told(game.move, 5, "Two.", rule=408)
    assert game.move(5, "Three.", rule=409) == 410
    assert (game.rule(409), game.rule(410)) == ("Three.", "In the way.")


@pytest.mark.clause("turns.4", "turns.5")
def test_a_result_says_when_unanimity_was_needed_and_why(game):
    assert "4 Aye of 5 votes; round 1 takes unanimity." in game.told(game.move, 4)
    game.apply("repeal rule 204")
    assert "unanimity" not in game.told(game.move, 3)
    assert "3 Aye of 5 votes; a transmutation takes unanimity." in game.told(game.move, 3, kind="transmute", rule=105)
    assert [game.status(number) for number in (301, 302, 303)] == ["defeated", "passed", "defeated"]


@pytest.mark.clause("turns.4", "turns.5")
def test_without_turns_a_majority_will_do_and_an_admin_may_transmute(game):
    game.apply("repeal rule 201; transmute rule 105")
    number = game.propose("Dev", "New words.", rule=105)
    game.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="nay", Eve="nay")
    assert (game.status(number), game.rule(105)) == ("passed", "New words.")


@pytest.mark.clause("turns.6")
def test_a_book_that_is_already_past_a_lowered_limit_takes_no_new_rule(game):
    game.apply("change turns.most_mutable to 7")
    with pytest.raises(Refused, match="already 7 mutable rules"):
        game.propose("Ann")


@pytest.mark.clause("turns.7")
def test_the_amended_penalty_and_reward_are_announced_and_a_nay_earns_nothing_while_unanimity_is_needed(game):
    game.apply("change turns.defeat_penalty to 7; change turns.dissent_reward to 13")
    assert "Ann loses 7 points for the defeat." in game.told(game.move, 4)
    number = game.propose("Bob")
    game.vote(number, Eve="nay")
    game.admin("force", proposal=number, result="pass")
    game.apply("change turns.unanimous_rounds to 0")
    assert "Bob gains 13 points for voting against it." in game.told(game.move, 4)
    assert game.points() == [-7, 13, 0, 0, 0]


@pytest.mark.clause("turns.7", "roster.5")
def test_only_the_mover_is_fined_for_leaving_during_a_vote(game):
    game.pass_until(3)
    game.vote(game.propose("Cleo"), Bob="nay")
    for name in ("Ann", "Eve"):
        assert "loses" not in game.told(game.do, name, "leave", sure=True)
    assert "Cleo loses 10 points for leaving during the vote." in game.told(game.do, "Cleo", "leave", sure=True)
    assert (game.turn, game.mover) == (4, "Dev")


@pytest.mark.clause("turns.8")
def test_points_alone_are_kept_from_changing_hands_and_only_until_the_rule_allows_it(game):
    game.apply('there is an item "Apple"; there is an item "Zither"; Ann gains 1 Apple; Ann gains 1 Zither')
    game.apply("Ann gains 7 points")
    for item in ("Apple", "Zither"):
        game.do("Ann", "give", player="Bob", item=item)
    assert "can't be given or traded" in game.refusal("Ann", "give", player="Bob", item="points")
    game.apply("change turns.points_change_hands to yes")
    game.do("Ann", "give", player="Bob", item="points", amount=3)
    assert game.points()[:2] == [4, 3]


@pytest.mark.clause("turns.8")
def test_a_lowered_target_is_checked_when_the_next_vote_ends_and_not_at_a_loss_or_another_gain(game):
    game.apply('there is an item "Apple"; there is an item "Zither"; Bob gains 14 points')
    game.apply("change turns.winning_score to 7")
    game.apply("Bob loses 1 point; Bob gains 1 Apple; Bob gains 1 Zither")
    assert game.phase == "running"
    told = game.told(game.move, 5)
    assert ("🏆 Bob wins, with 13 points." in told, "to move" in told, game.phase) == (True, False, "ended")


@pytest.mark.clause("turns.8")
def test_a_win_that_ends_only_the_round_starts_the_race_again(game):
    game.apply("change rounds.win to ends the round; Ann gains 7 points")
    game.apply("Bob gains 100 points")
    assert (game.phase, game.ask("Bob's rounds won"), game.points()) == ("running", 1, [0] * 5)


@pytest.mark.clause("turns.1")
def test_an_inactive_player_is_passed_over_unless_all_are_and_a_lone_player_moves_in_every_round(game):
    def doze(*names):
        game.change(lambda state: [setattr(players.named(state, name), "inactive", True) for name in names])

    doze("Bob")
    game.do("Ann", "pass")
    assert game.mover == "Cleo"
    doze(*FIVE)
    game.wait(hours=72)
    assert game.mover == "Dev"
    for name in ("Ann", "Bob", "Cleo", "Eve"):
        game.do(name, "leave", sure=True)
    game.do("Dev", "pass")
    game.do("Dev", "pass")
    assert "Turn 5, round 3: Dev is to move" in game.do("Dev", "status")


@pytest.mark.clause("turns.1", "roster.5")
def test_a_mover_who_rejoins_waits_for_the_next_round_but_one_whose_turn_had_not_come_does_not(game):
    game.pass_until(2)
    for name in ("Bob", "Dev"):
        game.do(name, "leave", sure=True)
        game.do(name, "join")
    movers = []
    for _ in range(8):
        movers.append(game.mover)
        game.do(movers[-1], "pass")
    assert movers == ["Cleo", "Eve", "Dev", "Ann", "Cleo", "Eve", "Bob", "Dev"]


@pytest.mark.clause("turns.3")
@pytest.mark.parametrize(("period", "notice", "reminded_after"), [(13, 5, 8), (5, 13, None), (13, 0, None)])
def test_the_mover_is_reminded_one_notice_before_the_deadline_if_that_fits(game, period, notice, reminded_after):
    game.apply(f"change turns.period to {period} hours; change voting.reminder to {notice} hours")
    game.do("Ann", "pass")
    due = stamp(game.now + timedelta(hours=period))
    hours = [game.told(game.wait, hours=1) for _ in range(period)]
    reminders = [hour for hour, told in enumerate(hours, 1) if f"Bob is still to move, by {due}" in told]
    assert reminders == ([reminded_after] if reminded_after else [])
    assert "Bob did not move in time, and is passed over." in hours[-1]


@pytest.mark.clause("turns.1")
def test_withdrawing_or_revising_a_reopened_proposal_neither_ends_nor_uses_a_turn(game):
    game.move(0)
    game.move(0)
    game.pass_until(6)
    game.apply("change voting.per_player to 0")
    game.apply("change voting.revisions to until the deadline; reopen proposal 301; reopen proposal 302")
    game.do("Ann", "revise", proposal=301, text="Second thoughts.")
    assert "Ann is to move" in game.do("Ann", "status")
    game.propose("Ann")
    game.do("Bob", "withdraw", proposal=302)
    assert "Ann has moved" in game.do("Ann", "status")
    with pytest.raises(Refused, match="Withdrawing ends your turn"):
        game.do("Ann", "withdraw", proposal=306, ask=True)
    game.do("Ann", "withdraw", proposal=301, ask=True)
    assert (game.status(301), game.mover) == ("withdrawn", "Ann")
    game.do("Ann", "withdraw", proposal=306)
    assert (game.turn, game.mover) == (7, "Bob")


@pytest.mark.clause("turns.1")
def test_turns_that_come_back_keep_an_open_vote_and_pass_over_a_mover_who_has_left(game):
    game.move(0)
    game.apply("reopen proposal 301")
    game.propose("Bob")
    game.apply("switch off turns")
    game.apply("switch on turns")
    assert "Turn 2, round 1: Bob has moved." in game.do("Ann", "status")
    game.apply("switch off turns")
    game.do("Bob", "withdraw", proposal=302)
    game.apply("switch on turns")
    assert game.mover == "Cleo"
    game.apply("switch off turns")
    game.do("Cleo", "leave", sure=True)
    game.apply("switch on turns")
    assert "Cleo" not in game.do("Ann", "status").partition("▶️")[2].partition("\n")[0]


@pytest.mark.clause("turns.1")
def test_naming_the_mover_again_or_a_newcomer_changes_nothing_and_a_named_mover_waits_for_the_vote(game):
    game.apply("set mover to Ann")
    game.do("Finn", "join")
    number = game.propose("Ann")
    game.apply("set mover to Dev")
    assert (game.turn, game.mover) == (1, "Ann")
    game.admin("force", proposal=number, result="fail")
    assert (game.turn, game.mover) == (2, "Dev")
    game.do("Dev", "pass")
    assert game.mover == "Eve"


@pytest.mark.clause("turns.9")
def test_the_mover_never_judges_even_when_nobody_else_is_left_to(new_table):
    game = new_table("classic", ["Ann", "Bob"])
    game.do("Ann", "dispute", text="Is that so?")
    game.do("Bob", "judge", dispute=1, text="It is so.")
    game.do("Ann", "overrule", dispute=1)
    assert "not before a judge" in game.refusal("Ann", "judge", dispute=1, text="It is not so.")


@pytest.mark.clause("turns.9")
def test_repealing_the_judgment_rule_leaves_an_open_dispute_to_an_admin(game):
    game.do("Bob", "dispute", text="Is that so?")
    assert "Is that so?" in game.do("Eve", "todo")
    game.apply("repeal rule 212")
    assert "not before a judge" in game.refusal("Eve", "judge", dispute=1, text="It is so.")
