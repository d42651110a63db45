import pytest

from cogs.nomopoly.pastimes.bingo import cards_of

#: Every card then reads #1 to #25, along its rows.
IN_ORDER = {"bingo": [1] * 100}


@pytest.fixture
def pond(world):
    game = world("pastimes", "axes")
    game.apply("set fishing hole number to 10; place Ann on 10; place Bob on 10")
    return game


@pytest.fixture
def hall(world):
    return world("pastimes", "shops", dice=IN_ORDER)


def cards(game, who):
    return game.look(lambda state: [each.notes for each in cards_of(state, game.player(state, who))])


def land(game, who, *numbers):
    game.apply("\n".join(f"{who} jumps to {each}" for each in numbers))


def terms(game, **args):
    return game.do("Ann", "world.bingo", reason="A test", **args)


@pytest.mark.clause("pastimes.1", "pastimes.8")
def test_a_rod_is_200_a_fish_400_and_each_bait_100_for_20_points_more(pond):
    game = pond
    assert "Fishing Hole, on #10" in game.refusal("Cleo", "fish")
    for bait in (3, -1):
        assert "from 0 to 2" in game.refusal("Ann", "fish", bait=bait)
    assert "Fish with 2 Good Bait, $400" in game.buttons("Ann", "fish")
    for bait, face, gain in ((1, 70, 100), (1, 71, -300), (2, 90, 0), (2, 91, -400), (0, 50, 200), (0, 51, -200)):
        game.apply("set Ann's money to 400")
        game.roll(fishing=[face])
        game.do("Ann", "fish", bait=bait)
        assert game.has("Ann", "money") == 400 + gain
    assert "you have $200" in game.refusal("Ann", "fish", bait=1)


@pytest.mark.clause("pastimes.2", "pastimes.3")
def test_a_fisher_who_leaves_starts_a_strop_of_3_days_which_throws_everyone_out(pond):
    game = pond
    game.apply("place Cleo on 10; Cleo is pushed to 9")
    assert not game.shows(10, "strop")
    game.do("Ann", "fish")
    game.do("Bob", "fish")
    story = game.told(lambda: game.do("Ann", "walk", direction="backward"))
    assert (story.count("flies into a strop"), game.where("Bob")) == (1, "#11")
    game.wait(days=3, minutes=-1)
    game.do("Cleo", "walk")
    assert (game.where("Cleo"), game.everyones("wounds")) == ("#11", [0, 1, 1, 0])
    game.wait(minutes=1)
    game.apply("Bob jumps to 10; Bob jumps to 12; Bob jumps to 10")
    assert (game.where("Bob"), game.shows(10, "strop")) == ("#10", False)
    game.apply("set hours of strop to 5")
    assert "Nobody fishes" in game.refusal("Bob", "fish")


@pytest.mark.clause("pastimes.4")
def test_a_game_opens_with_its_terms_and_a_card_for_each_player_and_newcomer(hall):
    game = hall
    assert "A game of Bingo opens: the prize for a row, column or diagonal is $1000" in game.story
    game.do("Eve", "join")
    game.do("Bob", "leave", sure=True)
    game.do("Bob", "join")
    assert [game.has(name, "Bingo Card") for name in ("Ann", "Bob", "Cleo", "Dev", "Eve")] == [1, 0, 1, 1, 1]


@pytest.mark.clause("pastimes.5", "pastimes.7")
def test_any_line_wins_1000_and_the_next_game_opens_24_hours_later(hall):
    game = hall
    for line in ((6, 7, 8, 9, 10), (3, 8, 13, 18, 23), (5, 9, 13, 17, 21)):
        land(game, "Bob", *line[:4], 25)
        assert "No card of yours" in game.refusal("Bob", "bingo.call")
        land(game, "Bob", line[4])
        assert "Bingo pattern" in game.do("Bob", "todo")
        assert "BINGO!" in game.buttons("Bob")
        game.press("Bob", "BINGO!")
        game.roll(**IN_ORDER)
        game.wait(hours=24, minutes=-1)
        assert game.everyones("Bingo Card") == [0] * 4
        assert "No game" in game.refusal("Bob", "bingo.call")
        game.wait(minutes=1)
        assert game.everyones("Bingo Card") == [1] * 4
    assert game.everyones("money") == [10000, 13000, 10000, 10000]


@pytest.mark.clause("pastimes.5")
def test_an_admin_sets_the_pattern_the_prize_and_the_time(hall):
    game = hall
    for shape, prize, numbers in (
        ("Diagonal", "$500 and 2 Stars", (1, 2, 3, 4, 5, 7, 13, 19, 25)),
        ("four corners", "a *pony* @everyone", (1, 5, 21, 25)),
        ("b1, a2", "usual", (2, 6)),
        ("full house", "$7", range(1, 26)),
    ):
        terms(game, shape=shape, prize=prize)
        game.apply("\n".join(f"mark {each} for Bob" for each in numbers[:-1]))
        assert "No card of yours" in game.refusal("Bob", "bingo.call")
        land(game, "Bob", numbers[-1])
        game.do("Bob", "bingo.call")
        game.roll(**IN_ORDER)
        terms(game, opens_at="in 2 hours")
        game.wait(hours=2)
    assert (game.has("Bob", "money"), game.has("Bob", "Star")) == (11507, 2)
    assert game.story.count("An admin must grant Bob") == 1
    assert not any("*pony*" in each.story or "@everyone" in each.story for each in game.entries())


@pytest.mark.clause("pastimes.6", "board.33")
def test_a_landing_marks_all_the_landers_cards_and_the_marks_go_with_a_card(hall):
    game = hall
    game.roll(**IN_ORDER)
    game.apply("Ann gains 1 Bingo Card; Ann is pushed to 7; Ann jumps to 8M; Ann jumps to 2")
    game.turn("Ann", 1, 2)
    game.do("Ann", "walk")
    assert [each["marked"] for each in cards(game, "Ann") + cards(game, "Bob")] == [["2A", "5A"]] * 2 + [[]]
    game.do("Ann", "give", player="Bob", item="Bingo Card")
    game.answer(Bob="Accept")
    assert sorted(each["marked"] for each in cards(game, "Bob")) == [[], ["2A", "5A"]]
    assert "Bob has 2 Bingo Cards" in game.do("Cleo", "bingo.cards", player="Bob")
    assert game.last[0].picture.alt.startswith("2 Bingo Cards. 3 to go, 1A, 3A, 4A. 5 to go")


@pytest.mark.clause("pastimes.7", "pastimes.9")
def test_a_store_sells_cards_for_100_during_a_game_and_stored_ones_vanish_with_the_rest(hall):
    game = hall
    game.apply("build a Store on 2 for Bob; build a Small Warehouse on 1 for Ann")
    game.do("Ann", "buy", item="Bingo Card")
    assert (game.has("Ann", "money"), game.has("Ann", "Bingo Card")) == (9900, 2)
    assert game.refusal("Ann", "use", item="Bingo Card")
    game.do("Ann", "building.store", building="Small Warehouse 1", item="Bingo Card")
    assert "Bingo Card" in game.do("Ann", "building.list")
    land(game, "Cleo", 6, 7, 8, 9, 10)
    game.do("Cleo", "bingo.call")
    assert "Bingo Card" not in game.do("Ann", "building.list")
    assert "only during a game" in game.refusal("Ann", "buy", item="Bingo Card")
    assert "The next opens" in game.do("Ann", "bingo.cards")


@pytest.mark.clause("pastimes.9")
@pytest.mark.parametrize(("size", "distinct"), [(13, 25), (12, 24), (1, 2)])
def test_a_card_has_25_squares_of_both_boards_and_repeats_only_if_it_must(world, size, distinct):
    game = world("pastimes", settings={"boards.squares": str(size)})
    (card,) = cards(game, "Ann")
    assert (len(card["cells"]), len(set(card["cells"])), card["marked"]) == (25, distinct, [])
    assert set(card["cells"]) <= {f"{number}{board}" for number in range(1, size + 1) for board in "AM"}
    assert game.thrown("bingo")[0] == 2 * size
