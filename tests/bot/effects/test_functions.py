"""These tests cover commas between digits, and the functions that take text and lists apart."""

import pytest

from bot.effects.run import scripts
from bot.text.markdown import normalized
from bot.text.refusal import Refusal


def test_commas_between_digits_read_as_a_player_would_read_them(table):
    for question, value in {
        "list(100,200,300)": [100, 200, 300],
        "list(100,200)": [100, 200],
        "list(5,10,100)": [5, 10, 100],
        "highest(3,1,100)": 100,
        "count(numbers(1,100))": 100,
        "if(no,100,200)": 200,
        "1,100 + 1": 1101,
        "round(1,500/7)": 214,
        "list(1,000,2,000)": [1000, 2000],
        "list(2,500,000)": [2_500_000],
        "list(1,500, 2,500)": [1500, 2500],
        "lowest(2000, 1,500)": 1500,
        "list(round(1,500),2)": [1500, 2],
    }.items():
        assert table.ask(question) == value, question


def test_a_prize_from_a_list_without_spaces_is_one_of_its_numbers(table):
    table.script_dice(2)
    table.apply("Ann gains random(list(100,200,300)) points")
    assert table.has("Ann", "points") == 200


def test_a_comma_with_two_readings_is_refused_with_the_way_to_write_each(table):
    for question in ("highest(1,100)", "list(1,500)", "list(100,200, 300)", "lowest(turn,1,500)", "power(2*1,100)"):
        assert "put a space after a comma" in table.refusal("Ann", "ask", question=question), question
    for effects in (
        "Ann gains lowest(turn,1,500) points",
        "when a player votes; Ann gains lowest(turn,1,500) points; end",
        'event "Sale"; input: low is a number; input: high is a number; end; trigger Sale with 1,100',
    ):
        assert "put a space after a comma" in table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def test_stored_effects_keep_their_reading_of_an_unclear_comma(table):
    with table.store.write(table.game_id, table.now) as game, game.entry("enacting"):
        scripts.apply(game, "when a proposal is made; Ann gains highest(turn,1,500) points; end", {})
    table.restart()
    table.propose("Bob")
    assert table.has("Ann", "points") == 1500


def test_text_splits_into_words(table):
    text = f"proposal {table.propose('Ann', 'Tea, “well-made” tea—isn’t 3.5 cups!' + chr(10) + '- Agreed?')}'s text"
    for question, value in {
        f"words({text})": ["Tea", "well-made", "tea", "isn’t", "3.5", "cups", "Agreed"],
        f"count({text}'s words)": 7,
        f"count(distinct(words({text})))": 6,
        f'count(words({text}) where word = "TEA")': 2,
        f'"agreed" is in words({text})': True,
        f"word(2, {text})": "well-made",
        f"word({text}, 6)": "cups",
        f"highest(words({text}), length(word))": 9,
        f"last(lines({text}))": "- Agreed?",
        'join(letters("a-b c"), "+")': "a+b+c",
        'split("red, green,,blue", ",")': ["red", "green", "blue"],
        'count(words(""))': 0,
        "nth(2, players) = Bob and nth(9, players) is nobody": True,
    }.items():
        assert table.ask(question) == value, question
    for question, problem in {
        'word(3, "a b")': "no word 3",
        'word(0, "a b")': "from 1",
        "nth(1, 2)": "Write it like",
        'split("a", "")': "something to split at",
        f'join(letters({text}), "{"-" * 2000}")': "at most 50,000 characters",
        f"words of {text}": "To take text apart",
    }.items():
        with pytest.raises(Refusal, match=problem):
            table.ask(question)


def test_a_rule_can_loop_over_words(table):
    table.apply(
        "when a proposal is made; for each word in words(proposal's text) where length(word) > 3; "
        "proposer gains 1 point; end; end"
    )
    table.propose("Bob", "Long words earn a bit.")
    assert table.has("Bob", "points") == 3


def test_long_text_is_normalised_whole():
    assert normalized("NFC", "cafe\u0301 \n" * 100 + "x" * 500) == "café \n" * 100 + "x" * 500
