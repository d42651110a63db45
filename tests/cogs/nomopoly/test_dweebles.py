from datetime import timedelta

import pytest


def dweebles(game):
    return game.pieces("dweeble")


def hatch(game, square, *colours):
    return game.told(lambda: game.apply("\n".join(f"a {each} Dweeble appears on {square}" for each in colours)))


@pytest.mark.clause("dweebles.1", "timer.19")
def test_every_72_hours_one_of_eight_colours_appears_on_a_boards_lowest_square(world):
    game = world("dweebles", running="dweebles.interval")
    game.apply("destroy 1")
    game.roll(**{"dweeble's colour": [7, 8], "dweeble's board": [2, 1]})
    game.wait(hours=72, minutes=-1)
    assert dweebles(game) == {}
    game.wait(minutes=1)
    assert dweebles(game) == {"Orange Dweeble 1": "#2 (M)"}
    game.wait(hours=72)
    assert dweebles(game) == {"Orange Dweeble 1": "#2 (M)", "Uncolored Dweeble 2": "#2"}
    assert (game.thrown("dweeble's colour"), game.thrown("dweeble's board")) == ([8, 8], [2, 2])


@pytest.mark.clause("dweebles.2", "timer.20", "board.39")
def test_each_rolls_plain_dice_every_48_to_72_hours_and_can_slip(world):
    game = world("dweebles", running=("dweebles.soonest", "dweebles.latest"))
    game.roll(dweeble=[4, 4], slip=[1], **{"secret dweeble_turn": [1, 1441]})
    game.apply("a red Dweeble appears on 1; paint 9 uncolored")
    game.wait(hours=48, minutes=-1)
    assert dweebles(game) == {"Red Dweeble 1": "#1"}
    game.wait(minutes=1)
    assert dweebles(game) == {"Red Dweeble 1": "#10"}
    assert game.due_in("dweebles.dweeble_turn") == timedelta(hours=72)
    assert game.thrown("secret dweeble_turn") == [1441] * 2


@pytest.mark.clause("dweebles.3", "dweebles.4")
def test_squashing_paints_the_square_oldest_first_and_spares_the_camouflaged(world):
    game = world("dweebles")
    hatch(game, 2, "green")
    assert "No Dweeble" in game.refusal("Ann", "squash")
    game.apply("dismiss Green Dweeble 1")
    hatch(game, 1, "red")
    assert "matches" in game.refusal("Ann", "squash")
    game.apply("paint 1 blue")
    hatch(game, 1, "green", "green")
    assert "Squash the Dweeble" in game.buttons("Ann")
    game.press("Ann", "Squash the Dweeble")
    assert (dweebles(game), game.ask("Ann's square's colour")) == ({"Green Dweeble 3": "#1"}, "green")


@pytest.mark.clause("dweebles.5", "board.42")
def test_a_train_or_the_robot_squashes_whoever_arrives_and_when_the_colour_changes(world):
    game = world("dweebles", "robot", "transit")
    assert "The A-train squashes Green Dweeble 1, which paints #3 green" in hatch(game, 3, "green")
    assert "The Robot squashes" in hatch(game, 1, "yellow")
    hatch(game, 2, "purple")
    hatch(game, 9, "red")
    hatch(game, "9M", "silver")
    game.fire("robot.step")
    game.fire("transit.running", train=[1, 1])
    assert dweebles(game) == {"Red Dweeble 2": "#9"}
    game.apply("paint 9 blue; place Ann on 8")
    assert (dweebles(game), game.ask("Ann's square's successor's colour")) == ({}, "red")


@pytest.mark.clause("dweebles.6")
def test_a_twin_joins_the_gang_of_the_oldest_dweeble_whatever_the_graffiti(world):
    game = world("dweebles", "gangs").disband()
    hatch(game, "10M", "green", "yellow")
    game.apply("spray a red Shark on 10M")
    game.twin_lands("Ann", "10M")
    game.twin_lands("Ann", "10M")
    assert (game.gang("Ann"), game.has("Ann", "money")) == ("green", 9950)
    game.enlist(Bob="red")
    game.put_twins(Bob="13M")
    game.fire("dweebles.dweeble_turn", "Green Dweeble 1", dweeble=[1, 2])
    assert (game.gang("Bob"), game.has("Bob", "money")) == ("green", 9900)


@pytest.mark.clause("dweebles.7", "dweebles.8")
def test_hyde_and_an_uncolored_dweeble_destroy_their_square_with_all_its_dweebles(world):
    game = world("dweebles", "jekyll")
    hatch(game, 4, "uncolored")
    hatch(game, "4M", "red")
    game.fire("jekyll.turn", jekyll=[1, 2])
    assert game.where("Dr Jekyll") == "#4"
    game.apply("set jekyll's money to 0")
    game.fire("jekyll.turn")
    assert (game.where("Dr Jekyll"), dweebles(game), game.number("count(squares)")) == ("the Null Space", {}, 70)
    hatch(game, 16, "uncolored")
    game.apply("place Dr Jekyll on 10; set hyde at large to yes")
    hatch(game, 10, "green")
    assert "#16 and #16 (M) are destroyed" in game.fire("jekyll.turn", jekyll=[1, 2, 3])
    game.apply("place Dr Jekyll on 20; set hyde at large to yes")
    assert "#20 and #20 (M) are destroyed" in hatch(game, 20, "uncolored")
