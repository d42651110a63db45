import pytest

PRICES = {
    "Thimble": 500, "Iron": 500, "Shoe": 750, "Horse": 750, "Dog": 1000, "Battleship": 1000, "Car": 1250,
    "Wheelbarrow": 1500, "Top Hat": 2000, "Cannon": 4000,
}  # fmt: skip


@pytest.mark.clause(
    "robot.37", "robot.39", "robot.40", "robot.41", "robot.42", "robot.43", "robot.44", "robot.45", "robot.46",
    "robot.47", "robot.48",
)  # fmt: skip
def test_a_store_sells_tokens_for_monopoly_money_and_its_owner_gets_30_percent_of_that(world):
    game = world("robot", "axes")
    game.apply("build a Store on 2 for Bob; Ann gains 13300 MM; place Dev on 20; Dev gains 500 MM")
    assert "MM" in game.refusal("Cleo", "buy", item="Iron")
    assert "Store" in game.refusal("Dev", "buy", item="Iron")
    for token, price in PRICES.items():
        before = game.has("Ann", "MM")
        game.do("Ann", "buy", item=token)
        assert before - game.has("Ann", "MM") == price
    game.do("Ann", "give", player="Cleo", item="MM", amount=50)
    game.answer(Cleo="Accept")
    assert (game.everyones("MM"), game.everyones("money")) == ([0, 3975, 50, 500], [10000] * 4)


def test_a_token_for_a_section_that_is_off_is_neither_sold_nor_armed(world):
    game = world("robot", "shops")
    game.apply("build a Store on 2 for Bob; Ann gains 9000 MM; Ann gains 1 Dog")
    assert set(PRICES) - set(game.options("Ann", "buy", "item")) == {"Thimble", "Dog", "Battleship"}
    assert "no use" in game.refusal("Ann", "buy", item="Thimble")
    assert "no use" in game.refusal("Ann", "use", item="Dog")


@pytest.mark.clause("robot.38", "robot.42")
def test_a_token_works_once_armed_for_one_event_and_one_of_each_kind_is_armed(world):
    game = world("robot")
    game.apply("Ann gains 2 Horses")
    game.turn("Ann", 1, 1)
    game.do("Ann", "use", item="Horse")
    assert "Your Horse is already armed" in game.refusal("Ann", "use", item="Horse")
    game.use("Ann", "Shoe")
    game.turn("Bob", 1, 1)
    game.turn("Ann", 1, 2)
    assert (game.where("Ann"), game.where("Bob"), game.has("Ann", "Horse")) == ("#11", "#3", 1)
    game.turn("Ann", 1, 2)
    assert game.where("Ann") == "#14"


@pytest.mark.clause("robot.39")
def test_the_thimble_doubles_the_papers_of_one_log(world):
    game = world("robot", "forest")
    game.apply("build a Paper Mill on 2 for Bob; Ann gains 2 Logs")
    game.use("Ann", "Thimble")
    game.roll(paper=[5, 1])
    for papers in (10, 11):
        game.do("Ann", "mill.paper")
        assert game.has("Ann", "Paper") == papers


@pytest.mark.clause("robot.40", "board.35")
def test_the_iron_spares_one_rent_and_is_not_spent_at_home(world):
    game = world("robot", "buildings")
    game.apply("build a House on 3 for Ann; build a Hotel on 8 for Bob; build a House on 16 for Bob")
    game.use("Ann", "Iron")
    game.apply("Ann jumps to 3; Ann jumps to 8; Ann jumps to 16")
    assert game.money("Ann", "Bob") == [9900, 10100]
    game.use("Ann", "Iron")
    game.apply("Ann jumps to 16")
    assert game.has("Ann", "money") == 9900


def gamble(game, **votes):
    number = game.propose("Bob")
    game.vote(number, Ann="gamble", **votes)
    game.wait_for_result(number)
    return game.status(number)


@pytest.mark.clause("robot.41")
def test_the_shoe_stops_the_next_lost_gamble(world):
    game = world("robot")
    game.apply("place Ann on 15")
    game.use("Ann", "Shoe")
    for word, square in (("yes", "#17"), ("no", "#17"), ("no", "#15")):
        gamble(game, Bob=word, Cleo=word)
        assert game.where("Ann") == square
    game.use("Ann", "Shoe")
    gamble(game)
    gamble(game, Bob="no")
    assert game.where("Ann") == "#14"


@pytest.mark.clause("robot.43")
def test_the_dog_gives_the_opponent_one_more_wound_in_one_duel(world):
    game = world("robot", "axes")
    game.apply("Ann gains 1 Ax; Bob gains 1 Ax; place Bob on 3")
    game.use("Ann", "Dog")
    game.roll(duel=[6, 6, 2, 2])
    for _ in range(2):
        game.apply("Ann jumps to 3")
        assert game.everyones("wounds") == [1, 2, 0, 0]


@pytest.mark.clause("robot.44")
def test_the_battleship_keeps_the_axes_through_one_wahmbulance(world):
    game = world("robot", "axes")
    game.apply("Ann gains 3 Axes")
    game.use("Ann", "Battleship")
    for axes in (3, 0):
        game.apply("Ann gains 2 wounds")
        game.do("Ann", "wahmbulance")
        assert (game.has("Ann", "Ax"), game.has("Ann", "wounds")) == (axes, 0)


@pytest.mark.clause("robot.45", "board.26")
def test_the_car_makes_a_turns_dice_and_potions_sixes_but_not_a_slips(world):
    game = world("robot", "jekyll")
    game.apply("set Ann's potions to 1; paint 19 uncolored")
    game.use("Ann", "Car")
    game.roll(slip=[1])
    game.turn("Ann", 1, 1, 1)
    assert game.where("Ann") == "#30"
    game.turn("Ann", 1, 2, direction="backward")
    assert game.where("Ann") == "#27"


@pytest.mark.clause("robot.46")
def test_the_wheelbarrow_collects_once_from_those_between_start_and_end(world):
    game = world("robot", settings={"boards.squares": "5"}, names=("Ann", "Bob", "Cleo", "Dev", "Eve"))
    game.apply("place Cleo on 2; place Dev on 3; place Eve on 2M")
    game.use("Ann", "Wheelbarrow")
    game.apply("Ann moves 5 squares forward")
    game.turn("Ann", 6, 6)
    assert game.everyones("money") == [10100, 10000, 9900, 10000, 10000]
    game.turn("Ann", 4, 6)
    assert game.has("Ann", "money") == 10100


@pytest.mark.clause("robot.47")
def test_the_top_hat_adds_a_yes_that_counts_for_gambles_and_outlasts_a_retraction(world):
    game = world("robot")
    game.use("Bob", "Top Hat")
    game.do("Bob", "withdraw", proposal=game.propose("Bob", "Never mind."))
    assert (gamble(game, Cleo="yes", Dev="no"), game.where("Ann")) == ("passed", "#3")
    assert gamble(game, Cleo="yes", Dev="no") != "passed"


@pytest.mark.clause("robot.48", "board.35")
def test_after_the_rent_the_cannon_destroys_a_random_building_even_ones_own(world):
    game = world("robot", "buildings", "sky")
    game.apply("build a House on 3 for Bob; build an Umbrella on 3 for Ann; build a House on 16 for Bob")
    game.use("Ann", "Cannon")
    game.roll(cannon=[2])
    game.apply("Ann jumps to 8; Ann is pushed to 16; Ann jumps to 3")
    assert (game.shows(3, "House"), game.shows(3, "Umbrella"), game.shows(16, "House")) == (True, False, True)
    game.apply("Ann jumps to 16")
    assert game.shows(16, "House")
    game.use("Ann", "Cannon")
    game.apply("Ann jumps to 3")
    assert (game.on(3), game.has("Bob", "money")) == ([], 10300)
