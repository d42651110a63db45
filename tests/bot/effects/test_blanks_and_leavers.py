"""Effects cope with inputs that are left out and players who have left, and say what an override can't do."""

import re
from pathlib import Path

import pytest

DOC = (Path(__file__).parents[3] / "docs/effects.md").read_text()


@pytest.mark.parametrize(
    ("kind", "typed"),
    [("time", "2031-01-01"), ("length of time", "2 days"), ("number", "3"), ("yes or no", "yes"), ("text", "a"),
     ("list of players", "Bob"), ("list of texts", "a"), ("player", "Bob"), ("rule", "1")],
)  # fmt: skip
def test_an_input_that_is_left_out_is_nothing(table, kind, typed):
    table.apply(f"""action "Try"; input: x is an optional {kind}; when taken
        if x is nothing; player gains 1 point; end; if x is not nothing; player gains 2 points; end; end; end""")
    table.do("Ann", "do", action="try")
    table.do("Bob", "do", action="try", details=typed)
    assert table.everyones("points") == [1, 2, 0, 0]


def test_nothing_is_explained_where_it_does_not_fit(table):
    assert "the word for a missing player or thing" in table.bad("Ann gains nothing + 1 points")


def test_a_text_starts_and_ends_with_another(table):
    tests = ['starts with "a"', 'ends with "NN"', 'does not start with "n"', 'ends with "a"']
    for name, test in zip(["Ann", "Bob", "Cleo", "Dev"], tests, strict=True):
        table.apply(f"if Ann's name {test}; {name} gains 1 point; end")
    assert table.everyones("points") == [1, 1, 1, 0]


def test_a_vote_is_changed_and_a_gift_made_in_person(table):
    number = table.propose("Ann")
    table.apply(f"""Bob gains 2 points
        forbid when a player changes a vote in person; forbid when a player gives points in person
        action "Relay"; when taken; player votes no on proposal {number}
        player does "give" with "player: Ann, item: points, amount: 2"; end; end""")
    table.do("Bob", "vote", proposal=number, word="yes")
    assert "forbids that" in table.refusal("Bob", "vote", proposal=number, word="no")
    assert "forbids that" in table.refusal("Bob", "do", action="give", details="player: Ann, item: points, amount: 2")
    table.do("Bob", "do", action="relay")
    assert table.ask(f"proposal {number}'s nays") == 1
    assert table.has("Ann", "points") == 2


def test_an_office_remembers_its_last_holder(table):
    table.apply('office "Cook"; end; Bob becomes Cook')
    assert table.ask("last Cook's name") == "Bob"
    table.apply("remove Bob from the game")
    assert table.ask("Cook") is None
    assert table.ask("last Cook").name == "Bob"
    assert table.ask("first(offices)'s last holder").name == "Bob"


def test_a_games_own_last_cook_keeps_its_meaning(table):
    table.apply('office "Cook"; end; the game has last Cook, starting at 7; Bob becomes Cook')
    assert table.ask("last Cook") == 7


def test_a_kept_player_who_is_only_tested_for_nobody_draws_a_warning(table):
    effects = "the game has {0}, which is a player; when a player votes, if {0} is {1}; set {0} to player; end"
    assert "still names them" in table.apply(effects.format("czar", "nobody"))
    assert "still names them" not in table.apply(effects.format("boss", "not in players"))


def test_a_waiting_block_says_that_its_player_has_left(table):
    table.apply('action "Wait"; when taken; after 1 hour; player gains 1 point; end; end; end')
    table.do("Bob", "do", action="wait")
    table.apply("remove Bob from the game")
    table.wait(hours=2)
    assert "Skipped: Bob has left" in table.story


def test_an_override_of_a_stronger_rule_is_said_to_be_void(table):
    table.apply('enact "A." titled "Tea"; enact "B." titled "Cake"; enact "C." titled "Pie"; transmute rule "Tea"')
    assert "override is void" in table.apply('rule "Cake" overrides rule "Tea"')
    assert "override is void" not in table.apply('rule "Cake" overrides rule "Pie"')


def test_a_proposal_does_not_wait_for_one_that_is_decided(table):
    first = table.propose("Ann")
    table.vote(first, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(first)
    second = table.propose("Bob", effects=f"only if proposal {first} passes; Bob gains 1 point")
    assert f"only if proposal {first} passed" in table.do("Ann", "proposals", number=second)


def test_a_guard_on_transmuting_sees_the_rule_as_it_was(table):
    table.apply('enact "A." titled "Tea"; forbid when a rule is transmuted, if rule\'s immutable')
    table.apply('action "Flip"; when taken; transmute rule "Tea"; end; end')
    table.do("Bob", "do", action="flip")
    assert table.ask('rule "Tea"\'s immutable')


def test_the_manuals_power_rewords_a_rule(table):
    table.apply(next(each for each in re.findall(r"```effects\n(.*?)```", DOC, re.S) if '"Rewrite"' in each))
    table.apply('enact "A." titled "Tea" as rule 50; Bob becomes Editor')
    table.do("Bob", "do", action="rewrite", details="50, Tea is at five.")
    assert "Tea is at five." in table.rule(50)
