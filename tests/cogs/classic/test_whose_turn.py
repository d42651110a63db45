"""How the turn is shown, and how it survives a stale button, a suspended rule and a shared win."""

from datetime import timedelta

import pytest

from bot.text.markdown import stamp
from tests.harness.table import Refused


@pytest.mark.clause("turns.1", "turns.3")
def test_everyone_sees_whose_turn_it_is_and_only_the_mover_is_asked_to_move(classic):
    classic.apply('when a turn begins; announce "Over to {player}."; end')
    classic.pass_until(7)
    due = stamp(classic.now + timedelta(hours=72))
    assert (f"Turn 7: Bob to move, by {due}" in classic.story, classic.story.count("Over to Bob.")) == (True, 2)
    assert f"Turn 7, round 2: Bob is to move by {due}" in classic.do("Ann", "status")
    assert [line[:7] for line in classic.do("Ann", "roster").split("\n") if "mover" in line] == ["`2` Bob"]
    assert ["your turn to propose" in classic.do(name, "todo") for name in ("Ann", "Bob")] == [False, True]
    assert "Turn 6 is over" in classic.refusal("Bob", "pass", turn=6)
    classic.wait(hours=47, minutes=59)
    assert "still to move" not in classic.story
    classic.wait(minutes=1)
    assert "Bob is still to move" in classic.story
    classic.propose("Bob")
    assert ("Bob has moved" in classic.do("Ann", "status"), "to propose" in classic.do("Bob", "todo")) == (True, False)


@pytest.mark.clause("turns.3")
def test_a_turn_as_short_as_the_notice_has_no_reminder_and_a_leaver_cannot_be_the_mover(classic):
    classic.apply("change turns.period to 24 hours")
    classic.do("Ann", "pass")
    classic.wait(hours=24)
    assert ("still to move" in classic.story, classic.mover) == (False, "Cleo")
    with pytest.raises(Refused, match="Only a human player"):
        classic.apply("set mover to nobody")

    def stop_the_clock(game):
        game.library.timers["turns.time_to_move"].cancel(game)

    assert classic.breaches(stop_the_clock) == ["the turn waits on nothing"]


@pytest.mark.clause("turns.1")
def test_switched_back_on_the_turns_go_on_from_where_they_were(classic):
    classic.do("Ann", "pass")
    classic.apply("switch off turns")
    classic.apply("switch on turns")
    assert (classic.turn, classic.mover) == (2, "Bob")
    number = classic.propose("Bob")
    classic.apply("switch off turns")
    classic.apply("switch on turns")
    assert classic.mover == "Bob"
    classic.apply("switch off turns")
    classic.do("Bob", "withdraw", proposal=number)
    classic.propose("Eve")
    classic.apply("switch on turns")
    assert classic.mover == "Cleo"


@pytest.mark.clause("turns.8")
def test_the_highest_score_wins_and_equal_scores_share_the_win(classic):
    classic.apply("set Ann's points to 101; set Bob's points to 102; set Cleo's points to 102")
    assert "Bob and Cleo share the win, with 102 points" in classic.story


@pytest.mark.clause("turns.3")
def test_the_mover_is_pinged_by_the_post_and_not_by_their_own_list(classic):
    classic.do("Ann", "pass")
    assert classic.outbox("message")[-1]["ping"] == [classic.people["Bob"].user_id]
    classic.wait(hours=10)
    due = classic.do("Bob", "todo")
    assert not any(message.ping for message in classic.last)
    classic.apply("switch off turns")
    classic.apply("switch on turns")
    assert classic.do("Bob", "todo").endswith(due)


@pytest.mark.clause("turns.1")
def test_only_the_end_of_the_movers_own_vote_ends_the_turn(classic):
    classic.move(0)
    classic.move(0)
    classic.apply("reopen proposal 301; reopen proposal 302")
    number = classic.propose("Cleo")
    classic.admin("force", proposal=301, result="fail")
    assert classic.mover == "Cleo"
    classic.admin("force", proposal=number, result="fail")
    assert classic.mover == "Dev"
