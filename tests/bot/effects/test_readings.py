"""These tests cover quoted text, a list's singular, empty lists and weighted draws."""

import pytest

from bot.effects.run import scripts
from tests.harness.scenes import refused


def test_quoted_text_is_not_the_input_of_that_name(table):
    table.apply("""each player has terrain, starting at "Blank"
        action "Walk"; input: swamp is text
          when taken; set player's terrain to if(turn >= 0, "Swamp", "Meadow"); end
        end""")
    table.restart()
    table.do("Ann", "do", action="Walk", details="banana")
    assert table.ask("Ann's terrain") == "Swamp"


def test_quoted_text_is_text_whatever_shares_its_name(table):
    table.apply("""the game has swamp, starting at "banana"; the game has dunes, starting at 7
        the game has big pot, starting at 9; the game has "this and that", starting at "both" """)
    for question, value in {
        'if(yes, "Dunes", "Swamp")': "Dunes",
        'if(yes, "Swamp", swamp)': "Swamp",
        'length(if(yes, "Big Pot", swamp))': 7,
        'first(list("Big Pot", "Meadow"))': "Big Pot",
        'list("Swamp")': ["Swamp"],
        '"Swamp" = swamp': False,
        '"Dunes" is not swamp': True,
        'swamp is in list("Swamp", "Dunes")': False,
        'if(yes, "big pot", 0)': 9,
        'if(yes, "big pot", "big pot") + highest("dunes", 1)': 16,
        '"big pot" = 9': True,
        'if(yes, "this and that", swamp)': "both",
        """if(yes, "Ann", "Bob")'s name""": "Ann",
    }.items():
        assert table.ask(question) == value, question
    table.apply('let place be "Dunes"; set swamp to place')
    assert table.ask("swamp") == "Dunes"


def test_effects_from_the_first_release_still_read_a_quoted_name_as_the_value(table):
    def run(game):
        with game.trial():
            scripts.apply(game, 'let swamp be "banana"; Ann gains length(if(yes, "swamp", "x")) points', {})
            return scripts.evaluate(game, "Ann's points")[1]

    assert table.look(run) == 6


def test_the_singular_names_each_item_unless_it_is_taken(table):
    table.apply("""the game has members, which is a list of players; set members to players
        let player be Bob
        Ann gains count(members where member is not player) points
        Bob gains sum(members, member's points + 1) points
        let member be Ann
        Cleo gains count(members where player is member) points""")
    assert table.everyones("points") == [3, 7, 1, 0]


def test_lists_and_text_can_be_empty(table):
    table.apply('the game has sizes, starting at list(1); the game has motto, starting at ""')
    assert table.ask("motto is empty and sizes is not empty and sizes != list()") is True
    table.apply('set sizes to list(); set motto to "Hi"')
    assert table.ask("motto is not empty and sizes is empty and sizes = list()") is True
    assert "is nobody" in refused(table, "let gone be Ann is empty")
    assert "between its brackets" in refused(table, "Ann gains count() points")
    assert "which is a list of" in refused(table, "the game has queue, starting at list()")
    table.apply('the game has empty, starting at "Hi"')
    assert table.ask("motto is empty") is True


@pytest.mark.parametrize("test", ["count(a Cabal's members) = 0", "a Cabal's members is empty"])
def test_a_rule_waits_for_any_list_to_empty(table, test):
    table.apply(f"""kind "Cabal"; has members, which is a list of players; end
        when {test}; cabal's owner gains 1 point; end
        create a Cabal for Bob; add Ann to cabal's members""")
    assert table.has("Bob", "points") == 0
    table.apply("clear Cabal 1's members")
    assert table.has("Bob", "points") == 1


def test_each_face_of_a_weighted_draw_belongs_to_one_item(table):
    table.script_dice(1, 2, 3, 4, 5)
    table.apply("for each go in numbers(1, 5); random(players, list(0, 1.5, 0, 1)) gains 1 point; end")
    assert table.everyones("points") == [0, 3, 0, 2]
    for weights, problem in {
        "list(1)": "one weight for each",
        "list(power(10, 14), 1 / 100)": "too fine",
        "3": "list of numbers",
    }.items():
        assert problem in refused(table, f"Ann gains random(list(1, 2), {weights}) points")


def test_a_weighted_draw_says_which_faces_stand_for_what(table):
    table.script_dice(4, 5)
    assert "d4: 4 (1–3 for Bob, 4 for Dev)" in table.apply("random(players, list(0, 3, 0, 1)) gains 1 point")
    assert "d45: 5 (4–6 for 3, among 9 choices)" in table.apply("Ann gains random(numbers(1, 9), numbers(1, 9)) points")
