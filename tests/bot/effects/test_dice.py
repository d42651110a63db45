"""A die is shown once and stands once it is thrown, and a draw is fair."""

import re

import pytest

from tests.harness.table import Refused

ROLLED = "when a die is rolled by a player"


@pytest.mark.parametrize(
    "test",
    [
        "if 1d6 <= 3; player gains 1 point; end",
        "if turn < 0; player loses 1 point; else if 1d6 <= 3; player gains 1 point; end",
        "for each one in list(player) where 1d6 <= 3; one gains 1 point; end",
        "trigger Luck",
    ],
)
def test_a_die_in_a_test_is_shown_once_whether_it_hits_or_misses(table, test):
    table.apply('event "Luck"; end; when Luck happens, if 1d6 <= 3; Bob gains 1 point; end')
    table.apply(f'action "Try"; when taken; {test}; end; end')
    for face in (2, 5):
        table.script_dice(face)
        table.do("Bob", "do", action="Try")
        assert table.story.count(f"🎲 d6: {face}") == 1
    assert table.has("Bob", "points") == 1


def test_a_die_that_is_tested_beside_a_secret_is_not_shown(table):
    table.apply("each player secretly has code, starting at 3")
    table.apply("""action "Try"; when taken; if 1d6 <= player's code; player gains 1 point; end; end; end""")
    table.script_dice(2)
    assert "🎲" not in table.do("Bob", "do", action="Try") + table.story
    assert table.has("Bob", "points") == 1


def test_a_low_face_is_a_loss_and_suspends_no_rule(table):
    table.apply(f"{ROLLED}; player gains face - 4 points; end")
    table.script_dice(1, 6)
    table.do("Bob", "roll")
    table.do("Cleo", "roll")
    assert table.everyones("points") == [0, -3, 2, 0]


def test_a_roll_that_burns_its_steps_on_a_bad_face_is_still_shown_and_heard(table):
    table.apply(f"{ROLLED}, if face = 1; player loses 5 points; end")
    table.script_dice(1)
    reply = table.do("Bob", "roll", dice="if(1d6 = 1, sum(numbers(1, 500), sum(numbers(1, 500))), 0)")
    assert "no result (dice: 1). That takes more than 20,000 steps" in reply
    assert table.has("Bob", "points") == -5


def test_rolls_that_a_rule_orders_share_one_budget(table):
    roll = 'Bob does "roll" with "dice: 1d6 + sum(numbers(1, 500), sum(numbers(1, 500)))"'
    table.apply(f"for each go in numbers(1, 5); {roll}; end")
    assert table.story.count("no result") == 1


def test_no_heap_of_dice_gets_a_rule_suspended(table):
    costly = "for each go in numbers(1, 12); let many be numbers(1, 400); end"
    table.apply(f"{ROLLED}; {costly}; player gains 1 point; end")
    table.do("Bob", "roll", dice="sum(numbers(1, 20), 100d6)")
    assert table.has("Bob", "points") == 100
    assert "suspended" not in table.story


def test_a_debt_is_no_chance_in_a_weighted_draw(table):
    table.apply(
        "Ann loses 3 points; Cleo gains 2 points; every day; random(players, players' points) gains 1 point; end"
    )
    table.wait(days=2)
    assert table.everyones("points") == [-3, 0, 4, 0]


def test_a_purchase_stands_when_its_die_leaves_the_buyer_short(table):
    table.apply("""each player has coins, starting at 9, never below 0; item "Box"; cost: 3 coins; end
        instead when a player gains a Box; player loses 1d8 coins; end""")
    table.script_dice(8)
    assert "Bob can part with only 1 coin, not 3" in table.told(table.do, "Bob", "buy", item="Box")
    assert table.everyones("coins") == [9, 0, 9, 9]


def test_a_sale_stands_when_its_die_leaves_no_room_for_the_rest(table):
    table.apply("""each player has coins; each player has gems, never above 5
        item "Box"; sells for: 1 coin and 1 gem; end; Bob gains 1 Box
        instead when a player gains coins; player gains 1d5 gems; end""")
    table.script_dice(5)
    assert "can't have more than 5 gems" in table.told(table.do, "Bob", "sell", item="Box")
    assert (table.has("Bob", "Box"), table.has("Bob", "gems")) == (0, 5)


@pytest.mark.parametrize(
    ("block", "coins"),
    [
        ("if 1d6 = 1; player pays amount coins to payee; end", [11, 7, 9, 9]),
        ("player loses amount coins; payee loses 2 + 1d6 coins", [9, 0, 9, 9]),
    ],
)
def test_a_trade_stands_once_a_die_is_thrown_in_it(table, block, coins):
    table.apply(f"""each player has coins, starting at 9, never below 0
        instead when a player gives coins, if player is Ann; {block}; end""")
    table.do("Ann", "trade", player="Bob", give="1 coin", get="2 coins")
    table.script_dice(6)
    table.answer(Bob="Accept")
    assert table.everyones("coins") == coins


async def test_on_discord_a_roll_that_runs_out_of_steps_is_posted_with_its_die(server):
    _, bob, *_ = server.four
    await server.begin("blank")
    await bob("roll", dice="1d1 + sum(numbers(1, 500), sum(numbers(1, 500)))")
    assert server.post("(dice: 1). That takes more than 20,000 steps")


def test_a_die_in_a_nested_event_is_shown_once(table):
    table.apply(
        'event "Outer"; input: n is a number; end; event "Inner"; end\n'
        "when Outer happens; trigger Inner; end; when Inner happens; Ann gains 1d33 points; end\n"
        'action "Go"; when taken; trigger Outer with 1d6; end; end'
    )
    table.script_dice(4, 21)
    table.do("Bob", "do", action="go")
    assert re.findall(r"🎲 (.*)", table.story) == ["d6: 4", "d33: 21"]


def test_the_die_of_a_listener_that_fails_is_still_shown(table):
    table.apply('event "Flop"; end; when Flop happens; Ann gains 1d33 points; Ann gains 1 / (0 * turn) points; end')
    table.script_dice(21)
    table.apply("trigger Flop")
    assert re.findall(r"🎲 (d.*)", table.story) == ["d33: 21"]


def test_a_draw_without_replacement_repeats_nothing(table):
    table.script_dice(2, 2, 2)
    table.apply("for each one in first(2, shuffled(players)); one gains 1 point; end")
    assert table.everyones("points") == [0, 1, 1, 0]
    few = ("last(2, numbers(1, 4))", "last(0, numbers(1, 4))", "last(9, numbers(1, 4))", "first(9, numbers(1, 4))")
    assert [table.ask(f"sum({each})") for each in few] == [7, 0, 10, 10]
    assert "whole number" in table.refusal("Ann", "ask", question="first(-1, players)")


def test_a_rule_hears_each_die_of_a_roll(table):
    table.apply("when a die is rolled by a player, if sides = 6; player gains face points; end")
    reply = table.do("Ann", "roll", dice="3d6 + 0 * 1d20")
    assert f"You rolled {table.everyones('points')[0]} (" in reply


def test_a_statement_shows_its_first_hundred_dice_and_counts_the_rest(table):
    table.apply('action "Sow"; when taken; let hits be count(numbers(1, 130) where 1d6 = 1); end; end')
    table.do("Bob", "do", action="Sow")
    assert table.story.count("d6: ") == 100
    assert ", and 30 more" in table.story


@pytest.mark.parametrize(
    "block",
    [
        f"{ROLLED}; set face to 6; end",
        f"{ROLLED}; if face < 3; add 1 to the face; end; end",
        "instead when a player gains points; set amount to 2 * amount; end",
    ],
)
def test_changing_what_an_event_gives_is_refused_if_nothing_uses_it(table, block):
    with pytest.raises(Refused, match="only the block's own copy"):
        table.apply(block)


def test_what_an_event_gives_can_be_changed_for_the_rest_of_the_block(table):
    table.apply(f'{ROLLED}; set face to 6; announce "Call it {{face}}."; end')
    table.apply("instead when a player gains points; set amount to 2 * amount; player gains amount points; end")
    table.apply('action "Earn"; when taken; player gains 2 points; end; end')
    table.do("Bob", "do", action="Earn")
    assert table.has("Bob", "points") == 4
