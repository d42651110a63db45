"""Tests that rules about votes and rounds do what they read as where two features meet, or say that they won't."""

import pytest

WEEKLY = "change voting.procedure to weekly"
IN_ROUNDS = "change rounds.win to ends the round"
THREE_AYES = "proposals pass if proposal's ayes >= 3"


def offer(table, effects):
    return table.do("Bob", "propose", text="So be it.", effects=effects)


def decide(table, number, **votes):
    table.vote(number, **votes)
    table.wait_for_result(number)
    return table.status(number)


@pytest.mark.parametrize(
    ("before", "effects", "warning"),
    [
        (THREE_AYES, "proposals pass if proposal's ayes >= 1", "would not be used while rule 10 prevails"),
        (THREE_AYES, "change voting.threshold to 2/3", "`voting.threshold` is not used while rule 10"),
        (WEEKLY, "voting lasts 1 day", "does nothing to a weekly ballot"),
        (THREE_AYES, "proposals are resolved in order of proposer's points", "Only a weekly ballot"),
        ("silent players vote yes", "voting closes early if proposal's ayes > 2", "before they have had their say"),
    ],
)
def test_an_author_is_warned_of_a_line_that_would_not_get_its_way(table, before, effects, warning):
    table.apply(before)
    assert warning in offer(table, effects)


@pytest.mark.parametrize("remedy", ["this rule overrides rule 10", "repeal rule 10"])
def test_a_formula_that_displaces_the_old_one_draws_no_warning(table, remedy):
    table.apply(THREE_AYES)
    assert "would not be used" not in offer(table, f"proposals pass if proposal's ayes >= 1\n{remedy}")
    assert decide(table, 1, Ann="yes", Bob="yes", Cleo="yes") == "passed"
    assert decide(table, table.propose("Ann"), Ann="yes") == "passed"


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        (f"{THREE_AYES}\nproposals pass if proposer is Bob", "Join them with `or`"),
        ("each player's vote weighs 1\neach player's vote weighs 2", "Join them with `if("),
        ("when a proposal passes, if proposer is Bob; reject proposal; end", "Write `a proposal fails if"),
        ("when a proposal fails; adopt the proposal; end", "Its vote is over by then"),
        ("when voting closes; if turn > 1; extend voting on proposal by 1 day; end; end", "Its vote is over by then"),
        ('a proposal fails if proposal\'s kind = "amendment"', "`kind` is “enact”, “amend”"),
        ("only if proposal 1 passes and proposal 2 passes", "line for each proposal"),
    ],
)
def test_what_could_never_work_is_refused_with_the_way_to_say_it(table, effects, advice):
    reply = offer(table, effects)
    assert advice in reply
    assert "Nothing was posted" in reply


def test_a_vote_that_is_reopened_can_be_extended(table):
    assert "is posted" in offer(
        table, "when a proposal fails; reopen proposal; extend voting on proposal by 1 day; end"
    )


def test_a_proposal_that_rejects_an_earlier_one_is_warned_that_it_may_be_too_late(table):
    table.propose("Ann")
    assert "`annul` works on one that has passed" in offer(table, "reject proposal 1")


def test_a_proposal_that_is_annulled_as_it_passes_does_not_also_fail(table):
    table.apply("when a proposal passes; annul proposal; end")
    table.apply("when a proposal fails; proposer loses 5 points; end")
    assert (decide(table, table.propose("Bob"), Bob="yes"), table.has("Bob", "points")) == ("void", 0)


def test_a_newcomer_was_not_silent_on_a_vote_that_ended_before_they_came(table):
    decide(table, table.propose("Ann"), Ann="yes")
    table.wait(days=1)
    table.do("Eve", "join")
    assert [each.name for each in table.ask("proposal 1's silent players")] == ["Bob", "Cleo", "Dev"]


def test_the_last_of_the_decided_proposals_is_the_one_decided_last(table):
    table.propose("Ann")
    table.propose("Bob")
    for number in 2, 1:
        table.apply(f"reject proposal {number}")
        table.wait(hours=1)
    assert table.ask("last(decided proposals)'s number") == 1


def test_the_last_of_the_repealed_rules_is_the_one_repealed_last(table):
    table.apply('enact "Tea is hot." titled "Tea"; enact "Pie is hot." titled "Pie"')
    table.apply('repeal rule "Pie"; repeal rule "Tea"')
    assert table.ask("last(repealed rules)'s title") == "Tea"


def test_a_deciders_own_word_for_yes_settles_it_at_once(table):
    table.apply('proposals are decided by Bob; vote "Seal"; counts as: yes; end')
    table.vote(table.propose("Ann"), Bob="seal")
    assert table.status(1) == "passed"


def test_a_kinds_basis_and_early_close_go_before_the_games_formulas(table):
    table.apply("proposals pass if proposal's ayes >= 1; voting closes early if proposal's ayes >= 1")
    table.apply('proposal "Charter"; basis: active players; early close: no; end')
    table.vote(table.propose("Ann", kind="Charter"), Bob="yes")
    assert table.status(1) == "open"
    assert decide(table, 1) == "defeated"


def test_a_field_that_reaches_its_most_does_not_suspend_its_rule(table):
    table.apply('field "heat"; asked: no; most: 1; end; when a player votes; add 1 to proposal\'s heat; end')
    for number in table.propose("Ann"), table.propose("Bob"):
        table.vote(number, Ann="yes", Bob="yes")
        assert table.ask(f"proposal {number}'s heat") == 1


def test_a_leaver_brings_nothing_from_one_round_into_the_next(table):
    table.apply(f"{IN_ROUNDS}; change rounds.keeps to rules")
    table.adopt("Glory is earned.", effects="each player has glory, starting at 2, untradable")
    table.apply("Bob gains 9 glory; Bob loses 4 points")
    table.apply("remove Bob from the game")
    table.apply("Ann wins")
    table.do("Bob", "join")
    assert (table.has("Bob", "glory"), table.has("Bob", "points")) == (2, 0)


def test_a_new_round_resets_a_teams_values(table):
    table.apply(f'{IN_ROUNDS}; change rounds.keeps to rules; team "Red"; end; each team has score')
    table.apply("Ann joins Red; set Red's score to 5")
    table.apply("Ann wins")
    assert (table.ask("Red's score"), table.ask("count(Red's members)")) == (0, 1)


def test_a_new_round_keeps_the_rules_behind_the_names_that_it_keeps(table):
    for effects in "each player has karma", 'office "Mayor"; end', 'kind "Ship"; end', "the game has pot":
        table.adopt(effects=effects)
    table.apply("Bob gains 2 karma; Bob becomes Mayor; create a Ship")
    table.apply(f"{IN_ROUNDS}; change rounds.keeps to karma, Mayor, ships")
    table.apply("Ann wins")
    assert (table.has("Bob", "karma"), table.ask("Mayor's name"), table.ask("count(ships)")) == (2, "Bob", 1)
    assert table.book()[-3:] == [10, 11, 12]


def test_a_rule_can_name_the_winner_of_a_round_that_ends_without_one(table):
    table.apply(
        f"{IN_ROUNDS}; Bob gains 3 points; when a round ends; first(ranked(players, player's points)) wins; end"
    )
    assert "Round 1 is over. 🏆 Bob wins." in table.told(table.apply, "end the round")
    table.apply("Ann wins")
    assert [table.ask(each) for each in ("Ann's rounds won", "Bob's rounds won", "round")] == [1, 1, 3]
