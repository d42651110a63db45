import pytest

from tests.harness.scenes import ASIDE, cash, colour, showing, watch_dice

EIGHT = ["red", "blue", "silver", "purple", "yellow", "green", "orange", "uncolored"]


@pytest.mark.clause("paint.2", "example.14", "example.15")
def test_default_colours_go_purple_silver_red_blue_on_both_boards(boards):
    game = boards("paint")
    for board in "AM":
        found = {number: colour(game, f"{number}{board}") for number in range(1, 37)}
        assert [each for each in found if found[each] == "purple"] == [11, 22, 33]
        assert [each for each in found if found[each] == "silver"] == [3, 8, 16, 21, 26, 29, 34]
        assert [found[each] for each in (1, 2, 35, 36)] == ["red", "blue", "red", "blue"]
    game.apply("change colours.purple to 1000")
    first = [colour(game, number) for number in range(1, 19)]
    assert [first.count(each) for each in ("silver", "red", "blue")] == [4, 7, 7]


@pytest.mark.clause("paint.1", "paint.3", "paint.9", "paint.10")
def test_paint_of_seven_colours_is_sold_each_coat_replaces_the_last_and_thinner_strips_it(boards):
    game = boards("paint", "shops", dice=ASIDE)
    game.apply("build a Store on 2 for Bob")
    assert "Orange Paint" not in game.options("Ann", "buy", "item")
    for each in (each for each in EIGHT if each != "orange"):
        game.do("Ann", "buy", item=f"{each} paint")
        game.do("Ann", "use", item=f"{each} paint")
        assert (colour(game, 1), colour(game, "1M"), game.has("Ann", f"{each} paint")) == (each, "red", 0)
    game.apply("paint 1 orange")
    assert colour(game, 1) == "orange"
    game.do("Ann", "buy", item="Paint Thinner")
    game.do("Ann", "use", item="Paint Thinner")
    assert (colour(game, 1), cash(game)[0]) == ("red", -8 * 200)


@pytest.mark.clause("paint.4")
def test_a_chain_gives_only_the_colour_of_its_last_landing_and_none_after_a_push_or_a_death(boards):
    game = boards("paint", "axes", dice=ASIDE)
    game.turn("Ann", 1, 3)
    assert cash(game) == [0] * 4
    game.apply("place Dev on 4; set Dev's square's trapdoors to 1; Ann jumps to 4")
    assert (game.where("Ann"), cash(game)) == ("#4 (M)", [9, -3, -3, -3])
    game.apply("place Dev on 6; Dev gains 1 Ax; Bob gains 1 Ax; Bob gains 6 wounds")
    game.roll(duel=[1, 6])
    game.apply("Bob jumps to 6")
    game.adopt(effects="when a player lands, if square's number = 10\nplayer is pushed to 12\nend")
    game.apply("Cleo jumps to 10")
    assert (game.where("Bob"), game.where("Cleo"), cash(game)) == ("the Null Space", "#12", [9, -3, -3, -3])


@pytest.mark.clause("paint.5", "example.12")
def test_blue_collects_three_dollars_from_everyone_or_three_for_each_matching_die(boards):
    game = boards("paint")
    game.apply("Dev goes to the Null Space; place Cleo on 9M")
    for faces, fee in {(1, 2): 3, (3, 3): 6, (6, 6, 5): 6, (1, 1, 1): 9, (2, 2, 5, 5): 12}.items():
        game.apply(f"change turns.dice to {len(faces)}; place Ann on {20 - sum(faces)}")
        game.apply("for each p in players; set p's money to 10000; end")
        game.turn("Ann", *faces)
        assert cash(game) == [3 * fee, -fee, -fee, -fee], faces


@pytest.mark.clause("paint.6")
def test_yellow_and_uncolored_fade_in_14_days_and_orange_in_a_d6_and_one(boards, monkeypatch):
    game, sizes = boards("paint"), watch_dice(monkeypatch)
    game.roll(secret_road_work=[1, 6])
    game.apply("paint 2 yellow; paint 4 uncolored; paint 6 orange; paint 10 orange; paint 12 green; paint 14 yellow")
    game.apply("paint 18 yellow; paint 18 red")
    start = game.now
    for days, square, was in [(2, 6, "orange"), (7, 10, "orange"), (14, 2, "yellow"), (16, 14, "yellow")]:
        game.wait(days=days - (game.now - start).days, minutes=-1)
        assert (colour(game, square), colour(game, 4)) == (was, "uncolored" if days <= 14 else "blue")
        game.wait(minutes=1)
        assert colour(game, square) == "blue"
        if days == 2:
            game.apply("paint 14 yellow")
    assert (colour(game, 12), colour(game, 18), sizes["secret road work"]) == ("green", "red", [6, 6])


@pytest.mark.clause("paint.8", "example.8", "board.6")
def test_a_slip_goes_straight_on_up_to_3_left_on_4_right_on_5_and_back_on_6(boards, monkeypatch):
    game, sizes = boards("paint"), watch_dice(monkeypatch)
    game.apply("paint 15 uncolored")
    ends = []
    for face in range(1, 7):
        game.roll(slip=[face])
        game.apply("place Ann on 13; Ann moves 2 squares forward")
        ends.append((game.where("Ann"), game.ask("Ann's heading")))
    assert ends == [("#16", "right")] * 3 + [("#22", "up"), ("#10", "down"), ("#14", "left")]
    assert sizes["slip"] == [6] * 6


@pytest.mark.clause("paint.11", "paint.8")
def test_sand_stops_slipping_on_ones_own_or_a_bordering_square_for_a_week(boards):
    game = boards("paint", "shops", dice=ASIDE)
    game.apply("build a Store on 2 for Bob; paint 12 uncolored")
    game.do("Ann", "buy", item="Bucket of Sand", amount=3)
    assert cash(game)[0] == -300
    for far in (3, 11, "1M"):
        assert "neither your square nor one that borders it" in game.refusal("Ann", "use", item="sand", target=far)
    for square in (1, 12):
        game.do("Ann", "use", item="sand", target=square)
    game.wait(days=1)
    game.do("Ann", "use", item="sand", target=12)
    game.wait(days=7, minutes=-1)
    game.apply("Bob jumps to 12")
    assert (game.where("Bob"), showing(game, "Sand")) == ("#12", [12])
    game.wait(minutes=1)
    game.roll(slip=[1])
    game.apply("Cleo jumps to 12")
    assert game.where("Cleo") == "#11"
