"""These tests cover players' rules that stop a move."""

import re

from tests.harness.effects import DOC


def test_a_chosen_move_is_refused_and_costs_nothing(boards):
    game = boards("paint")
    game.apply("\n".join(re.findall(r"(?m)^forbid when a player moves.*", DOC)))
    game.apply('place Ann on 2; Ann gains 1 "Warp Bubble"; set Ann\'s money to -1')
    assert "Keep off the red." in game.refusal("Ann", "walk", direction="backward")
    assert "forbids that" in game.refusal("Ann", "use", item="Warp Bubble")
    game.do("Ann", "walk", direction="forward")
    assert (game.where("Ann"), game.has("Ann", "Warp Bubble")) == ("#3", 1)


def test_a_forbidden_roll_spends_the_turn(boards):
    game = boards("paint")
    game.apply("forbid when a player moves, if square's number = 4")
    assert "Ann stays on #1. Rule" in game.turn("Ann", 1, 2)
    assert game.where("Ann") == "#1"
    assert "Your next turn is" in game.refusal("Ann", "move")
    game.turn("Ann", 1, 3)
    assert game.where("Ann") == "#5"


def test_another_rules_move_is_stopped_but_no_decree_or_newcomer(boards):
    game = boards("paint", names=("Ann", "Bob", "Cleo"))
    game.apply("forbid when a player moves\nwhen a player votes; player jumps to 7; end")
    game.vote(game.propose("Ann"), Bob="yes")
    game.apply("Ann jumps to 5; Ann moves 2 squares forward; Cleo goes to the Null Space")
    game.do("Dev", "join")
    assert list(map(game.where, ("Ann", "Bob", "Cleo", "Dev"))) == ["#7", "#1", "the Null Space", "#1"]
