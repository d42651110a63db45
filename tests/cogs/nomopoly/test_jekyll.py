from datetime import timedelta

import pytest

from tests.harness.table import MONDAY


def his_money(game):
    return game.number("jekyll's money")


@pytest.mark.clause("jekyll.1", "timer.8")
def test_he_takes_a_turn_each_week_at_the_time_that_the_game_started(world):
    game = world("jekyll", running="jekyll", now=MONDAY + timedelta(minutes=17))
    game.roll(jekyll=[1, 2, 2, 3])
    game.wait(days=7, minutes=-1)
    assert game.where("Dr Jekyll") == "#1"
    game.wait(minutes=1)
    assert game.where("Dr Jekyll") == "#4"
    game.wait(days=7, minutes=-1)
    assert game.where("Dr Jekyll") == "#4"
    game.wait(minutes=1)
    assert game.where("Dr Jekyll") == "#9"
    assert "Dr Jekyll" not in game.do("Ann", "roster")


@pytest.mark.clause("jekyll.1")
def test_an_admin_sets_another_weekly_time(world):
    game = world("jekyll", running="jekyll")
    (his_turn,) = (key for key, label in game.options("Ann", "admin.timer", "timer").items() if "Jekyll" in label)
    game.admin("timer", timer=his_turn, to="in 2 days")
    game.wait(days=2)
    assert game.where("Dr Jekyll") != "#1"
    assert game.due_in("jekyll.turn") == timedelta(days=7)


@pytest.mark.clause("jekyll.2")
def test_he_changes_at_0_and_at_500_as_his_turn_starts(world):
    game = world("jekyll")
    game.apply("set jekyll's money to 1")
    game.fire("jekyll.turn", jekyll=[1, 2])
    assert game.on(4) == ["Dr Jekyll (−$49)"]
    game.apply("set jekyll's money to 0")
    assert "Dr Jekyll, with $0, becomes Mr Hyde." in game.fire("jekyll.turn", jekyll=[1, 2, 3])
    game.apply("set jekyll's money to 499")
    game.fire("jekyll.turn", jekyll=[1, 2, 3])
    assert game.on(16) == ["Mr Hyde ($499)"]
    game.apply("set jekyll's money to 500")
    game.fire("jekyll.turn", jekyll=[1, 2, 3])
    assert game.on(19) == ["Dr Jekyll ($450)"]


@pytest.mark.clause("jekyll.3", "example.13")
def test_a_value_on_several_dice_counts_once_more(world):
    game = world("jekyll")
    game.fire("jekyll.turn", jekyll=[4, 4])
    assert game.where("Dr Jekyll") == "#13"
    game.apply("set jekyll's money to 0")
    game.fire("jekyll.turn", jekyll=[3, 3, 5])
    assert game.where("Mr Hyde") == "#27"
    game.fire("jekyll.turn", jekyll=[6, 6, 6])
    assert game.where("Mr Hyde") == "#15"
    assert game.thrown("jekyll") == [6] * 8


@pytest.mark.clause("jekyll.4")
def test_each_potion_costs_him_100_and_an_empty_square_50(world):
    game = world("jekyll")
    game.apply("place Ann on 4; place Bob on 4; place Cleo on 5; place Dev on 4M")
    assert "gives a potion to each of Ann and Bob" in game.fire("jekyll.turn", jekyll=[1, 2])
    assert [game.number(f"{name}'s potions") for name in game.roster()] == [1, 1, 0, 0]
    assert his_money(game) == 800
    game.fire("jekyll.turn", jekyll=[1, 2])
    assert his_money(game) == 750


@pytest.mark.clause("jekyll.5", "board.26")
def test_potions_stack_and_each_adds_a_die_to_the_next_turn_only(world):
    game = world("jekyll")
    for _ in range(2):
        game.apply("place Dr Jekyll on 17; place Ann on 20")
        game.fire("jekyll.turn", jekyll=[1, 2])
    assert "no quantity or item" in game.refusal("Ann", "give", player="Bob", item="potion")
    game.turn("Ann", 1, 2, 4, 5, direction="backward")
    assert game.where("Ann") == "#8"
    game.turn("Ann", 1, 2, 4, 5)
    assert game.where("Ann") == "#11"


@pytest.mark.clause("jekyll.6")
def test_hyde_takes_50_from_each_player_within_reach(world):
    game = world("jekyll", names=("Ann", "Bob", "Cleo", "Dev", "Eve"))
    game.apply("place Ann on 6; place Bob on 7; place Cleo on 8; place Dev on 9; place Eve on 7M")
    game.apply("set jekyll's money to -20; set Ann's money to 10")
    game.fire("jekyll.turn", jekyll=[1, 2, 3])
    assert game.everyones("money") == [-40, 9950, 9950, 10000, 10000]
    assert (his_money(game), game.number("Bob's potions")) == (130, 0)


@pytest.mark.clause("jekyll.7")
def test_a_player_within_reach_gives_jekyll_1_to_100_and_hyde_nothing(world):
    game = world("jekyll")
    game.apply("place Ann on 2; place Bob on 3; set Cleo's money to 5")
    assert "Donate to Dr Jekyll…" in game.buttons("Ann")
    game.do("Ann", "donate", dollars=1)
    game.do("Ann", "donate", dollars=100)
    assert (his_money(game), game.has("Ann", "money")) == (1101, 9899)
    for amount in (0, 101, -5):
        assert "from $1 to $100" in game.refusal("Ann", "donate", dollars=amount)
    assert "not within your reach" in game.refusal("Bob", "donate", dollars=5)
    assert "you have $5" in game.refusal("Cleo", "donate", dollars=6)
    assert "How much?" in game.refusal("Ann", "donate")
    game.apply("set hyde at large to yes")
    assert "Mr Hyde" in game.refusal("Ann", "donate", dollars=5)
    assert "Donate to Dr Jekyll…" not in game.buttons("Ann")


@pytest.mark.clause("jekyll.8", "board.41")
def test_without_a_square_he_idles_a_week_as_jekyll_and_pays_1000_to_return(world):
    game = world("jekyll")
    game.apply("place Dr Jekyll on 9M; place Ann on 5M; set jekyll's money to 300; set hyde at large to yes; destroy 9")
    assert game.fire("jekyll.turn") == ""
    game.roll(**{"return": [5]})
    game.wait(days=7, minutes=-1)
    assert (game.where("Dr Jekyll"), his_money(game)) == ("the Null Space", 300)
    assert "loses $1000" in game.told(lambda: game.wait(minutes=1))
    assert (game.where("Dr Jekyll"), his_money(game), game.thrown("return")) == ("#5 (M)", -700, [35])
    assert game.number("Ann's potions") == 0


@pytest.mark.clause("board.39", "board.41")
def test_he_slips_before_he_hands_out_potions(world):
    game = world("jekyll", "paint")
    game.apply("paint 4 uncolored; place Ann on 4; place Bob on 5")
    game.fire("jekyll.turn", jekyll=[1, 2], slip=[1])
    assert (game.number("Ann's potions"), game.number("Bob's potions"), his_money(game)) == (0, 1, 900)
