"""Leaving and rejoining never leaves anyone better off."""

import pytest

pytestmark = pytest.mark.clause("roster.5")


def rejoin(table, who):
    table.do(who, "leave")
    table.do(who, "join")


def test_a_negative_balance_is_resumed_and_a_positive_one_is_lost(table):
    table.apply("Bob loses 50 points; Cleo gains 50 points")
    for who in ("Bob", "Cleo"):
        rejoin(table, who)
    assert (table.has("Bob", "points"), table.has("Cleo", "points")) == (-50, 0)
    assert "On record, should they rejoin: -50 points" in table.story.replace("−", "-")


def test_a_newcomers_bonus_is_paid_once_and_a_fee_for_joining_every_time(table):
    table.apply("when a newcomer joins; player gains 7 points; end; when a player joins; player loses 1 point; end")
    table.do("Eve", "join")
    assert table.has("Eve", "points") == 6
    rejoin(table, "Eve")
    assert table.has("Eve", "points") == -1


def test_the_players_own_statuses_and_limits_are_resumed(table):
    table.apply(
        "each player has strikes, untradable; each player has cell, which is a text;"
        'action "Nap"; limit: 1 per week; when taken; player gains 1 point; end; end;'
        "set Bob's strikes to 2; set Bob's cell to \"B\""
    )
    table.do("Bob", "do", action="Nap")
    rejoin(table, "Bob")
    assert (table.ask("Bob's strikes"), table.ask("Bob's cell")) == (2, "B")
    assert "Nap" in table.refusal("Bob", "do", action="Nap")


def test_a_final_vote_is_void_while_its_voter_is_away_and_stands_again_on_their_return(table):
    table.apply("change voting.changes to no; change voting.secret to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes", Bob="no", Cleo="no")
    for who in ("Bob", "Cleo"):
        table.do(who, "leave")
    assert "1 of 2 have voted" in table.do("Ann", "proposals", number=number)
    table.do("Bob", "join")
    assert "final" in table.refusal("Bob", "vote", proposal=number, word="yes")
    table.wait_for_result(number)
    assert (table.status(number), "1 Yes, 1 No" in table.do("Ann", "proposals")) == ("defeated", True)


def test_a_revision_clears_the_final_vote_of_someone_who_is_away(table):
    table.apply("change voting.changes to no")
    number = table.propose("Ann")
    table.vote(number, Bob="no")
    table.do("Bob", "leave")
    table.do("Ann", "revise", proposal=number, text="Something else.")
    table.do("Bob", "join")
    assert "is Yes" in table.do("Bob", "vote", proposal=number, word="yes")


def test_voting_again_after_rejoining_earns_no_second_reward(table):
    table.apply("when a player votes; Ann gains 1 point; end")
    number = table.propose("Ann")
    table.vote(number, Bob="no")
    rejoin(table, "Bob")
    table.vote(number, Bob="no")
    assert table.has("Ann", "points") == 1


def test_debts_and_injuries_are_resumed_but_not_what_one_was_owed(hats):
    hats.do("Eve", "join")
    hats.apply(
        "Bob owes 4 quatloos to Ann; Cleo owes 1 quatloo to Bob; set Bob's hurt to yes; set Bob's bald to yes;"
        "Dev gains 1 red hat"
    )
    hats.apply("set Dev's hours until bald to 30")
    for who in ("Dev", "Bob"):
        rejoin(hats, who)
    hats.do("Bob", "leave")
    assert "owes" not in hats.do("Ann", "roster")
    hats.wait(hours=2)
    hats.do("Bob", "join")
    roster = hats.do("Ann", "roster")
    assert ("Bob owes Ann 4 quatloos" in roster, "Cleo owes" in roster) == (True, False)
    assert (hats.ask("Bob's hurt"), hats.ask("Bob's bald"), hats.ask("Dev's hours until bald")) == (True, True, 28)


def test_someone_who_rejoins_is_not_the_newest_player(hats):
    hats.wait(hours=1)
    hats.do("Eve", "join")
    hats.wait(hours=1)
    rejoin(hats, "Bob")
    hats.apply("Ann gains 60 quatloos; Daffy gains 50 quatloos; Grinch gains 50 quatloos")
    hats.end_the_week()
    assert (hats.has("Bob"), hats.has("Eve")) == (0, 10)
