"""Each test takes effects that a drafter would write, and checks that they do what they seem to."""

import pytest

from bot.effects.check import readings

DOUBLE = """instead when a player is awarded points; player gains 2 * amount points; end
instead when a player is fined points; player loses 2 * amount points; end
"""
DEEDS = """action "Work"; cost: 1 point; when taken; player gains 5 points; player loses 1 point; end; end
action "Tip"; when taken; player pays 1 point to Cleo; set Dev's points to 3; end; end"""


@pytest.fixture
def table(new_table):
    return new_table("blank")


@pytest.mark.parametrize(
    ("line", "count", "expected"),
    [
        ("a silent player abstains if player's inactive", "abstentions", 1),
        ("a silent player votes no if player's inactive", "nays", 1),
        ("a silent player votes as if(player is Dev, Ann, player)", "ayes", 2),
        ("silent players vote no", "nays", 2),
    ],
)
def test_an_inactive_player_gets_a_default_of_their_own_but_not_everyones(table, line, count, expected):
    table.apply(f"{line}; set Dev's inactive to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    assert table.ask(f"proposal {number}'s {count}") == expected


def test_defaults_that_the_first_release_stored_pass_over_the_inactive(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(
            "a silent player votes no if player is Dev; a silent player votes as if(player is Dev, Ann, player)"
        )
    table.apply("set Dev's inactive to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    assert table.ask(f"proposal {number}'s ballots") == 1


def test_a_table_keeps_a_former_players_place(table):
    table.apply("the game has mark(player); set mark(Cleo) to 1; remove Cleo from the game")
    table.apply("add 1 to mark(first(former players))")
    assert table.ask("count(former players where mark(player) = 2)") == 1
    assert "match nobody" in table.bad("Ann gains count(former players where player's points > 0) points")
    table.apply("Ann gains count(former players where sum(players, player's points) = 0) points")
    assert table.has("Ann", "points") == 1


def test_doubling_awards_and_fines_leaves_alone_set_costs_payments_and_admins(table):
    table.apply(DOUBLE + DEEDS)
    table.apply("Ann gains 10 points; Ann loses 1 point")
    table.do("Ann", "do", action="Work")
    table.do("Ann", "do", action="Tip")
    assert table.everyones("points") == [15, 0, 1, 3]
    table.adopt(kind="state", effects="Bob gains 5 points; Bob loses 1 point; set Dev's points to 0", by="Cleo")
    assert (table.has("Bob", "points"), table.has("Dev", "points")) == (8, 0)


def test_a_rule_hears_awards_and_fines_but_no_starting_amount_or_leavers_return(table):
    table.apply(
        "each player has gems, starting at 4; the game has heard\n"
        "when a player is awarded gems; add amount to heard; end\n"
        "when a player is fined gems; add 10 * amount to heard; end"
    )
    table.do("Eve", "join")
    table.apply("remove Eve from the game; Ann gains 7 gems")
    table.adopt(kind="state", effects="Bob gains 2 gems; Bob loses 1 gem; Bob pays 1 gem to Ann")
    assert table.ask("heard") == 12


def test_a_built_in_award_is_an_award(new_table):
    table = new_table("classic")
    table.apply("the game has heard; when a player is awarded points; add amount to heard; end")
    table.adopt("Tea is served.")
    assert table.ask("heard") == table.has("Ann", "points") > 0


def test_replace_and_square_root(table):
    assert table.ask('replace("pay Zed. zed", "zed", "\\1.")') == "pay \\1.. \\1."
    assert [table.ask(f"square root({each})") for each in ("0", "15.9", "16")] == [0, 3, 4]
    assert "no square root" in table.refusal("Ann", "ask", question="square root(-1)")
    assert "some text to replace" in table.refusal("Ann", "ask", question='replace("a", "", "b")')


def test_a_suggested_name_comes_with_the_quotes_that_it_needs(table):
    poll = 'poll players "Well?"; option "👍 strike"; end; when counted; Ann gains strike votes points; end; end'
    assert 'Did you mean "👍 strike votes"?' in table.bad(poll)


def test_a_right_to_propose_lifts_the_ordinary_kinds_condition_and_no_others(table):
    table.apply('proposal "ordinary"; only if player is Ann; end; proposal "Decree"; only if player is Ann; end')
    table.apply("allow when a player proposes, if player is Bob")
    assert "on ordinary proposals" in table.ask("last(rules)'s text")
    assert table.propose("Bob", "Tea.")
    assert "does not allow" in table.do("Cleo", "propose", text="Tea.")
    assert "does not allow" in table.do("Bob", "propose", text="Tea.", kind="Decree")


@pytest.mark.parametrize("order", [1, -1])
def test_new_words_and_new_effects_keep_a_rule_in_step_in_either_order(table, order):
    table.apply('enact "5 points win." titled "W"; a player wins if player\'s points >= 5')
    lines = ['for rule "W"; a player wins if player\'s points >= 8; end', 'replace "5" with "8" in rule "W"']
    table.adopt(kind="state", effects="\n".join(lines[::order]))
    assert "out of step" not in table.story + table.do("Ann", "rule", rule="W").lower()
    table.adopt(kind="state", effects='replace "8" with "9" in rule "W"')
    assert "out of step" in table.do("Ann", "rule", rule="W").lower()


def test_a_proposal_of_the_games_own_kind_needs_only_effects(table):
    table.apply('proposal "Charter"; end')
    table.adopt(kind="Charter", effects="Bob gains 3 points")
    assert (table.ask("proposal 1's type"), table.has("Bob", "points")) == ("Charter", 3)


def test_a_forbidden_award_stops_the_whole_proposal(table):
    number = table.propose("Ann", kind="state", effects="Ann gains 1 point; Bob gains 9 points")
    table.apply("forbid when a player is awarded points, if amount > 5")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert table.everyones("points") == [0, 0, 0, 0]


def test_an_election_can_be_held_unless_one_is_running(table):
    table.apply('office "Speaker"; election: 2 days; end')
    for _ in range(2):
        table.apply("if not electing Speaker; hold an election for Speaker; end; Ann gains 1 point")
    assert table.ask("electing Speaker")
