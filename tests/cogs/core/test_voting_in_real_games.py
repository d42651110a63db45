"""Tests the rules about voting that real games enact most, where a first draft could go wrong unnoticed."""

import pytest


def test_a_player_whose_vote_came_to_nothing_is_not_fined_for_silence(table):
    table.apply(
        'vote "Endorse"; asks for: a player; fallback: nothing; end\n'
        "when voting closes; for each one in proposal's silent players; one loses 1 point; end; end"
    )
    table.vote(table.propose("Ann"), Ann="yes", Bob="endorse Dev")
    assert table.ask("count(proposal 1's silent players)") == 2
    table.wait_for_result(1)
    assert table.everyones("points") == [0, 0, -1, -1]


def test_a_vote_after_a_revision_is_a_first_vote_even_for_one_who_took_theirs_back(table):
    table.apply("when a player votes; player gains 1 point; end")
    table.vote(table.propose("Ann"), Bob="yes", Cleo="yes")
    table.do("Bob", "unvote", proposal=1)
    table.do("Ann", "revise", proposal=1, text="Something else.")
    table.vote(1, Bob="yes", Cleo="yes")
    assert table.everyones("points") == [0, 2, 2, 0]


def test_closing_a_vote_does_not_undo_another_rules_rejection(table):
    table.apply("when a player votes, if player is Bob; reject proposal; end")
    table.apply("when a player votes, if count(proposal's voters) >= 3; close voting on proposal; end")
    table.vote(table.propose("Ann"), Ann="yes", Cleo="yes", Bob="no")
    table.wait(seconds=1)
    assert table.status(1) == "defeated"


@pytest.mark.parametrize("hold", ["voting stays open if", "forbid when voting closes, if"])
def test_a_vote_that_everyone_has_cast_ends_once_it_is_old_enough(table, hold):
    table.apply(f"change voting.early_close to yes\n{hold} proposal's age < 3 hours")
    table.vote(table.propose("Ann"), Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait(hours=2)
    assert table.status(1) == "open"
    table.wait(hours=1)
    assert table.status(1) == "passed"


def test_a_vote_is_not_settled_while_a_veto_may_come(table):
    table.apply('vote "Veto"; kills: yes; only if player is Dev; end')
    table.vote(table.propose("Ann"), Ann="yes", Bob="yes", Cleo="yes")
    table.vote(table.propose("Ann", "Tea."), Ann="yes", Bob="yes", Dev="yes")
    table.vote(table.propose("Ann", "Cake."), Ann="no", Bob="no", Cleo="no")
    assert [table.ask(f"proposal {number}'s settled") for number in (1, 2, 3)] == [False, True, True]


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("proposals pass if proposal's ayes / proposal's nays >= 2", "Multiply instead"),
        ("voting closes early if proposal's ayes / proposal's ballots >= 2/3", "Multiply instead"),
        ("a proposal fails if proposal's ballots > 2 and proposal's nays / proposal's ayes > 1", "Multiply instead"),
        ('field "pace"; choices: Fast, Slow; end; a proposal fails if proposal\'s pace = "Quick"', "“Fast” or “Slow”"),
    ],
)
def test_a_formula_that_would_go_wrong_later_is_refused_now(table, effects, advice):
    reply = table.do("Bob", "propose", text="So be it.", effects=effects)
    assert advice in reply
    assert "Nothing was posted" in reply


def test_an_admin_is_warned_of_dividing_by_votes(table):
    assert "Multiply instead" in table.told(table.apply, "proposals pass if proposal's ayes / proposal's nays >= 2")


@pytest.mark.parametrize(
    "effects",
    [
        "proposals pass if proposal's ballots > 0 and proposal's ayes / proposal's ballots >= 2/3",
        "proposals pass if proposal's ayes / count(players) > 1/2 and proposal's first posted < now + 1 day",
        "field \"ease\"; least: 1; required: yes; end; proposals pass if proposal's ayes > 1 / proposal's ease",
    ],
)
def test_a_division_that_is_safe_is_accepted(table, effects):
    assert table.adopt("So be it.", effects=effects) == 1


def test_voters_can_be_called_for_and_against(table):
    table.vote(table.propose("Ann"), Ann="yes", Bob="no", Cleo="no")
    assert [table.ask(f"count(proposal 1's {side} voters)") for side in ("FOR", "AGAINST")] == [1, 2]
    table.apply('vote "Against"; counts as: no; end')
    table.vote(1, Dev="against")
    assert table.ask("count(proposal 1's Against voters)") == 1


def test_a_mover_who_may_not_propose_can_still_pass(new_table):
    table = new_table("classic")
    table.apply("a player may propose if player's points >= 5")
    assert "It is Ann's turn to propose (rule 201)." in table.refusal("Bob", "pass")
    table.do("Ann", "pass")
    assert table.ask("turn") == 2


def test_an_author_is_warned_that_their_secret_ballot_would_break_their_own_new_rule(table):
    effects = 'change voting.secret to yes; when a player votes; announce "{proposal\'s ayes}"; end'
    assert "The bot would suspend" in table.do("Bob", "propose", text="So be it.", effects=effects)
