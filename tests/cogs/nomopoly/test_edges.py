"""What happens at the limits of Nomopoly's rules, and in the corners that ordinary play seldom reaches."""

from datetime import timedelta

import pytest

from bot.engine import players
from cogs.nomopoly.board import pawns, purse, reshaping
from cogs.nomopoly.shops.star import STAR
from cogs.nomopoly.words.rules import choose_a_word, vocabulary
from models.nomopoly import Building, Enchantment, LaidCard, RetiredWord, SecretWord
from tests.harness.scenes import ASIDE, hours_to_wait
from tests.harness.table import Refused

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.mark.clause("rares.14")
def test_a_stopwatch_stops_every_way_of_moving_and_of_using_an_item(world):
    game = world("rares", "forest", "transit", "gangs", "robot", "spells")
    game.apply("set Ann's hours stopped to 1; Ann gains 1 Red Paint")
    for action, args in {
        **{each: {} for each in ("move", "walk", "trapdoor.climb", "bus", "chop", "disembark", "spell.sacrifice")},
        "gang.graffiti": {"colour": "red"},
        "robot.place": {"card": "Smile"},
        "cast": {"spell": "Plane Shift"},
        "use": {"item": "Red Paint"},
    }.items():
        assert "A Stopwatch stops you" in game.refusal("Ann", action, **args), action
    assert ("turn is ready" in game.do("Ann", "todo"), "stopped" in game.do("Ann", "roster")) == (False, True)
    game.do("Ann", "build", building="Small Warehouse")


@pytest.mark.clause("transit.4", "transit.5")
def test_a_passenger_uses_nothing_that_depends_on_the_square_and_a_train_with_no_track_waits(world):
    game = world("rares", "transit", "shops")
    game.apply("place Ann on 2; Ann gains 1 Warp Bubble; Ann gains 1 Jetpack; Ann gains 1 Red Paint")
    game.use("Ann", "Train Ticket")
    game.apply("Ann gains 1 Train Ticket")
    for item in ("Warp Bubble", "Jetpack", "Red Paint", "Train Ticket"):
        assert "A passenger can't" in game.refusal("Ann", "use", item=item), item
    assert "Get off the train" in game.buttons("Ann")
    assert "The A-train has no track, and waits" in game.told(lambda: game.apply("change trains.track to 40, 41"))
    assert game.where("A-train") == "no square"
    game.apply("change trains.track to 7, 41")
    assert (game.where("A-train"), game.where("M-train")) == ("#7", "#7 (M)")


@pytest.mark.clause("board.54")
def test_lowering_the_laps_to_win_lets_the_player_with_the_most_win(boards):
    game = boards("board")
    game.apply("Ann gains 3 laps; Bob gains 5 laps; Cleo gains 4 laps; change lap_win.laps to 6")
    assert game.phase == "running"
    game.apply("change lap_win.laps to 3")
    assert "Bob wins, by reaching 3 laps" in game.story


@pytest.mark.clause("board.21", "board.22")
def test_a_streak_grows_by_one_a_turn_until_it_is_long_enough(boards):
    game = boards("board", settings={"home_straight.streak": "4", "turns.dice": "1"})
    game.apply("place Ann on 31")
    for streak in (1, 2, 3):
        assert f"a streak of {streak}" in game.turn("Ann", 1)
    assert ("earns $1000" in game.turn("Ann", 1), game.where("Ann"), game.ask("Ann's streak")) == (True, "#30", 0)
    game.apply("place Ann on 31; set Ann's streak to 9")
    assert "earns $1000" in game.turn("Ann", 1)


@pytest.mark.clause("board.19")
def test_effects_take_whole_numbers_from_nothing_up_to_their_limits(world):
    game = world("forest", "jekyll", "robot", start=False)
    assert "Until then, change `boards.squares`" in game.bad("add a square")
    game.do("Ann", "start")
    game.apply("plant a tree on 1")
    for effects, most in {
        "put {} Logs on 7": 1000,
        "set Ann's square's trapdoors to {}": 1000,
        "the tree on 1 bears {} ripe bills": 1000,
        "set Ann's potions to {}": 100,
    }.items():
        game.apply(f"{effects.format(0)}; {effects.format(most)}")
        assert f"from 0 to {most:,}." in game.bad(effects.format(most + 1))
    assert "from 0 to 100." in game.bad("Ann draws 101 cards")
    assert "Removed from #7: 400 Logs." in game.told(lambda: game.apply("remove 400 Logs from 7"))
    game.apply("set Ann's hours to wait to 2; Ann gains 1 Ax; change chopping.saving to 3 hours; Ann gains 4 Axes")
    game.do("Ann", "chop")
    assert hours_to_wait(game, "Ann") == 2 + 25 - 15


@pytest.mark.clause("words.1", "words.2", "words.4")
def test_an_admins_word_has_up_to_forty_hints_and_a_hint_goes_only_to_one_who_lacks_it(boards):
    game = boards("words", "paint", start=False)
    assert "once the game has started" in game.refusal("Ann", "world.word", word="quince", reason="A test")
    game.do("Ann", "start")
    hints = [f"Clue {number}" for number in range(1, 42)]
    assert "at most 40" in game.refusal("Ann", "world.word", word="quince", hints=";".join(hints), reason="A test")
    game.do("Ann", "world.word", word="quince", hints=";".join(hints[:40]), reason="A test")
    game.apply("Bob jumps to 3; Bob jumps to 3; Bob jumps to 3; Cleo jumps to 3")
    assert "Hint 3 to the secret word: Clue 3" in game.do("Bob", "me")
    assert "Hint 1. Clue 1\nHint 2. Clue 2\nHint 3. Clue 3\nA proposal" in game.do("Bob", "hints")
    assert ["My hints" in game.buttons(name) for name in game.roster()] == [False, True, True, False]
    assert "no use for hint 1" in game.refusal("Bob", "trade", player="Cleo", give="Hint 1", get="$1")
    game.do("Bob", "leave", sure=True)
    game.do("Bob", "join")
    assert "You have none" in game.do("Bob", "hints")


@pytest.mark.clause("words.5", "words.6")
def test_once_every_word_is_retired_the_oldest_comes_back(boards):
    def retire_them_all(state):
        for word in reversed(vocabulary()):
            state.state.add(RetiredWord(word=word))
        choose_a_word(state)
        return state.state.all(SecretWord)[0].word

    game = boards("words")
    game.roll(secret_word=[1])
    assert game.change(retire_them_all) == vocabulary()[-1]


@pytest.mark.clause("pastimes.5", "pastimes.7")
def test_each_pattern_is_the_cells_that_its_name_says(world):
    game = world("pastimes", names=["Ann"], dice={"bingo": [1] * 25})

    def needed(shape, *marked):
        game.do("Ann", "world.bingo", shape=shape, reason="A test")
        game.apply("; ".join(["Ann gains 0 money", *(f"mark {each} for Ann" for each in marked)]))
        game.do("Ann", "bingo.cards")
        cells = [int(each[:-1]) for each in game.last[0].picture.alt.rstrip(".").split(", ")[1:]]
        game.apply("; ".join(["Ann gains 0 money", *(f"unmark {each} for Ann" for each in marked)]))
        return cells

    assert (needed("four corners"), needed("B1 d3 E5")) == ([1, 5, 21, 25], [2, 14, 25])
    assert needed("full house") == list(range(1, 26))
    assert (needed("diagonal", 1), needed("diagonal", 5)) == ([7, 13, 19, 25], [9, 13, 17, 21])
    assert (needed("line", 17, 18), needed("line", 4, 14)) == ([16, 19, 20], [9, 19, 24])


@pytest.mark.clause("pastimes.9")
def test_a_card_repeats_squares_only_when_there_are_too_few(world):
    game = world("pastimes", names=["Ann"], settings={"boards.squares": "5"}, dice={"bingo": [1] * 25})
    game.do("Ann", "bingo.cards")
    numbers = [shape[2] for shape in game.last[0].picture.shapes if shape[0] == "text" and shape[3] == 42]
    assert "".join(numbers) == "12345" * 5


@pytest.mark.clause("police.1", "police.4", "police.7", "gangs.13")
def test_an_arrest_needs_a_station_with_room_and_thinner_strips_a_lone_graffito(world):
    game = world("police").disband()
    game.enlist(Ann="green")
    assert "No Police Station has room" in game.bad("arrest Ann's twin")
    game.apply("spray a blue Shark on 1; build a Police Station on 20M for Bob")
    assert "The Shark on #1 is gone" in game.use("Ann", "Paint Thinner")
    game.apply("arrest Ann's twin")
    assert (game.twin("Ann"), game.due_in("police.sentence")) == ("#20 (M)", timedelta(days=7))


def test_each_invariant_notices_its_own_kind_of_damage(world):
    game = world("shops", "gangs", "robot", "spells", "rares", dice=ASIDE)
    game.apply("build a House on 5 for Ann; build a House on 6 for Ann; Ann keeps up Mana Shield; lay Up on 7")

    def piece(state, name):
        return pawns.named(state, name)

    def copy_the_spell(state):
        spell = state.state.all(Enchantment)[0]
        state.state.add(Enchantment(spell=spell.spell, caster_id=spell.caster_id, square_id=None))

    def hoard(state):
        for key in ("coin", "clogs"):
            purse.stock(state, players.named(state, "Bob"), key, 1)

    def hand_to_ann(state, name):
        piece(state, name).owner_id = players.named(state, "Ann").id

    for words, damage in {
        "on a square that is gone": lambda state: setattr(piece(state, "Ann"), "adrift", True),
        "pieces don't match": lambda state: hand_to_ann(state, "Dev"),
        "twins don't match": lambda state: hand_to_ann(state, "Dev's twin"),
        "the twins don't": lambda state: pawns.remove(state, piece(state, "Ann's twin")),
        "2 Stars": lambda state: STAR.create(state, "A"),
        "0 Stars": lambda state: pawns.remove(state, piece(state, "Star")),
        "share a name": lambda state: setattr(state.state.all(Building)[0], "name", "house 2"),
        "has no square": lambda state: setattr(state.state.all(Building)[0], "square_id", 999_999),
        "a card has no square": lambda state: setattr(state.state.all(LaidCard)[0], "square_id", 999_999),
        "runs twice": copy_the_spell,
        "more than one rare item": hoard,
    }.items():
        assert words in " ".join(game.breaches(damage)), words


@pytest.mark.clause("board.45")
def test_a_board_grows_up_to_its_limit_and_an_odd_number_of_squares_is_laid_out_whole(world, monkeypatch):
    monkeypatch.setattr(reshaping, "MOST_SQUARES", 10)
    game = world("board", settings={"boards.squares": "7"})
    game.apply("add 1 square; add 2 squares; destroy 4; destroy 5; destroy 6")
    assert "at most 10 squares" in game.bad("add 4 squares")
    assert "New on both boards: #4, #5 and #6." in game.told(lambda: game.apply("add 3 squares"))


@pytest.mark.clause("board.54")
def test_a_new_round_starts_the_race_for_laps_again(boards):
    game = boards("board")
    game.apply("change rounds.win to ends the round; Ann gains 3 laps")
    game.apply("Bob gains 25 laps")
    assert (game.phase, game.has("Bob", "laps")) == ("running", 0)


@pytest.mark.clause("board.47", "board.49", "board.57")
def test_a_landmark_is_drawn_among_the_squares_that_exist_and_an_exile_waits_for_a_square(world):
    game = world("pastimes", names=["Ann"], settings={"boards.squares": "5", "fishing.hole_highest": "9"})
    assert game.thrown("landmark") == [5]
    game.repeal("board.armageddon")
    game.apply("; ".join(f"destroy {each}" for each in range(1, 6)))
    game.wait(hours=100)
    assert game.due_in("board.exile") == timedelta(hours=1)


@pytest.mark.clause("sky.5", "sky.9", "sky.12")
def test_a_paint_ball_names_what_it_splashes_and_each_dirty_square_has_a_button(world):
    game = world("sky", "paint")
    game.roll(paint_ball=[1, 9], splashes=[30, 56], splashed=[1, 1, 1, 1, 1, 1])
    assert game.told(lambda: game.apply("a paint ball strikes 9")).endswith("A ball of red paint strikes #9.")
    assert "A ball of thinner strikes #9, and splashes #" in game.told(lambda: game.apply("a paint ball strikes 9"))
    game.apply("a snowball strikes 2; a snowball strikes 12; melt the snow")
    assert [each for each in game.buttons("Ann") if "Clean" in each] == ["Clean #12, for $500", "Clean #2, for $500"]
    assert list(game.options("Ann", "clean", "square").values()) == ["#12", "#2"]


@pytest.mark.clause("spells.1", "spells.4", "spells.5")
def test_upkeep_takes_the_last_of_the_mana_and_each_realm_says_how_to_leave_it(world):
    game = world("spells", "shops")
    game.apply("Bob keeps up Terrorism; set Bob's mana to 0.5; Cleo keeps up Terrorism; set Cleo's mana to 0.4")
    game.fire("spells.hourly", terrorism=[200])
    assert [("Terrorism" in game.do(name, "me"), game.has(name, "mana") * 10) for name in ("Bob", "Cleo")] == [
        *((True, 0), (False, 14))
    ]
    for realm in ("Travel", "Creation", "Destruction"):
        warning = game.refusal("Ann", "realm", name=realm, ask=True)
        assert (warning.startswith(f"{realm} allows its own"), "Changing Mindset" in warning) == (True, True)
    assert "won't be able to cast your way out" in game.refusal("Ann", "realm", name="Barbarism", ask=True)
    game.apply("Ann gains 300 mana; change path_finding.dice to 2; set Ann's path found to yes")
    assert "adds 2 dice" in game.do("Ann", "me")


@pytest.mark.clause("spells.21", "board.16")
def test_a_jump_on_the_spot_is_no_leaving_but_a_whole_lap_is(world):
    game = world("spells", "shops", settings={"boards.squares": "2"})
    game.apply("Bob keeps up Terrorism; Bob jumps to 1")
    assert "Terrorism" in game.do("Bob", "me")
    game.apply("Bob moves 2 squares forward")
    assert "Terrorism" not in game.do("Bob", "me")


@pytest.mark.clause("buildings.2", "buildings.5", "board.9")
def test_exactly_enough_money_builds_and_what_cannot_be_stored_is_named(world):
    game = world("shops", "rares", settings={"large_warehouse.capacity": "1000"})
    game.apply("set Ann's money to 250; set Bob's money to 249; build a Large Warehouse on 2 for Dev")
    assert [list(game.options(name, "build", "building")) for name in ("Ann", "Bob")] == [["House"], []]
    game.apply("build a Store on 36 for Dev; set Cleo's money to 699; Cleo gains 1 Stopwatch")
    assert "Buying 2 Bungee Cords costs $700; you have $699" in game.refusal(
        "Cleo", "buy", item="Bungee Cord", amount=2
    )
    assert game.refusal("Cleo", "building.store", building="Large", item="Stopwatch").startswith("Stopwatches can't")
    game.apply('put 1000 Warp Bubbles in "Large Warehouse 1"')
    assert "from 0 to 1,000" in game.bad('empty "Large Warehouse 1"; put 0.5 Warp Bubbles in "Large Warehouse 1"')


@pytest.mark.clause("spells.23")
def test_each_crossing_that_a_player_chooses_is_refused_under_the_seal(world):
    game = world("spells", "shops", "rares", "sky", "transit", "robot")
    game.apply("place the Cloud on 5M; place Ann on 31; place Bob on 9; set Bob's square's trapdoors to 1")
    game.apply("place Bob on 9M; Ann jumps to 31; Dev keeps up Planar Seal")
    for item, target in (
        ("Cloud Orb", ""),
        ("Bus Orb", ""),
        ("Robot Orb", "5M"),
        ("Jetpack", "5M"),
        ("Warp Bubble", ""),
    ):
        game.apply(f"Ann gains 1 {item}")
        with pytest.raises(Refused, match="Planar Seal holds"):
            game.do("Ann", "use", item=item, target=target)
        assert game.has("Ann", item) == 1
    for name, action in (("Ann", "bus"), ("Bob", "trapdoor.climb")):
        assert "Planar Seal holds" in game.refusal(name, action)


@pytest.mark.clause("transit.3", "transit.8")
def test_a_forbidden_boarding_or_alighting_costs_nothing(world):
    game = world("transit", "shops")
    game.apply("place Ann on 2; place Bob on 2; Bob gains 1 Train Ticket")
    game.use("Ann", "Train Ticket")
    game.apply("forbid when a player moves")
    assert "forbids" in game.refusal("Bob", "use", item="Train Ticket")
    assert "forbids" in game.refusal("Ann", "disembark")


@pytest.mark.clause("spells.2", "spells.12")
def test_part_of_an_hour_counts_as_one_and_no_wait_is_promised_for_a_star_or_for_ever(world):
    game = world("spells", "shops", settings={"mana.interval": "1 hour"})
    game.apply("set Ann's mana to 47.5; Bob gains 600 mana; Dev keeps up Terrorism")
    assert "enough in 3 hours." in game.refusal("Ann", "cast", spell="Plane Shift")
    assert game.refusal("Bob", "cast", spell="Planar Seal").endswith("you have 0.")
    assert game.refusal("Dev", "cast", spell="Plane Shift").endswith("you have 0 ME.")
    game.do("Bob", "cast", spell="Dispel", target="Dev's Terrorism", extra="half")
    assert game.has("Bob", "mana") == 285


@pytest.mark.clause("pastimes.5")
def test_only_a_prize_that_is_no_list_of_things_is_left_to_an_admin(world):
    game = world("pastimes")
    said = [
        game.told(lambda terms=terms: game.do("Ann", "world.bingo", reason="A test", **terms))
        for terms in ({"prize": "$5"}, {"prize": "a pony"}, {"shape": "diagonal"})
    ]
    assert ["by hand" in each for each in said] == [False, True, False]


@pytest.mark.clause("board.56")
def test_armageddon_ends_the_whole_game_even_where_a_win_ends_only_a_round(boards):
    game = boards("board", settings={"boards.squares": "1"})
    game.apply("change rounds.win to ends the round; change rounds.next to after a hiatus")
    game.apply("destroy 1")
    assert ("everyone loses" in game.story, game.phase) == (True, "ended")


@pytest.mark.clause("board.25", "axes.10")
def test_honor_changes_the_dice_by_its_setting_and_a_roll_has_no_fewer_than_none(world):
    game = world("axes", settings={"honor.dice": "3"})
    game.apply("Ann gains 11 Honor; Bob loses 11 Honor")
    assert "rolls 1 + 1 + 1 + 1 + 2 (dice: 3 more" in game.turn("Ann", 1, 1, 1, 1, 2)
    assert ("rolls no dice (dice: 3 fewer" in game.turn("Bob"), "Bob goes nowhere" in game.latest) == (True, True)


@pytest.mark.clause("board.16", "paint.8")
def test_nobody_walks_either_way_on_one_square_and_any_high_slip_roll_goes_back(world):
    game = world("paint", settings={"boards.squares": "1", "slipping.die": "20"})
    for direction in ("forward", "backward"):
        assert "Nobody walks" in game.refusal("Ann", "walk", direction=direction)
    game.roll(slip=[20])
    assert "(rolls 20: back)" in game.told(lambda: game.apply("add 2 squares; paint 2 uncolored; Ann jumps to 2"))


@pytest.mark.clause("transit.1", "robot.42", "pastimes.8", "forest.5")
def test_the_board_shows_each_trains_next_stop_and_small_settings_read_rightly(world):
    game = world("transit", "robot", "pastimes", "forest", settings={"horse.distance": "1", "fishing.most_bait": "1"})
    assert [game.shows(each, "The train's next stop") for each in (3, 9)] == [False, True]
    game.use("Ann", "Horse")
    assert "plus 1 for the Horse" in game.turn("Ann", 1, 2)
    game.apply("set fishing hole number to 1; change bills.values to 1, 2; plant a tree on 20")
    assert [each for each in game.buttons("Bob") if "Fish" in each] == ["Fish, $200", "Fish with 1 Good Bait, $300"]
    game.fire("forest.sprouting", "#20")
    game.fire("forest.climbing", "#20")
    assert game.due_in("forest.climbing", "#20") is None
