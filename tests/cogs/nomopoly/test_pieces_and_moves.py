"""What a move reports, how pieces and squares are found, and what becomes of both at the edges of the rules."""

import sys
from dataclasses import is_dataclass
from datetime import timedelta
from fractions import Fraction
from types import SimpleNamespace

import pytest

from bot.api import Absent, Refusal
from cogs.nomopoly.axes.rules import hospital
from cogs.nomopoly.board import moving, pawns, purse, reshaping, squares, turns
from cogs.nomopoly.board.moving import Chain, How, Move
from cogs.nomopoly.board.rules import board
from cogs.nomopoly.paint import rules as paint
from cogs.nomopoly.robot.rules import ROBOT
from models import Holding, Timer, TraitValue
from models.nomopoly import Building, Leaver
from tests.harness.scenes import cash, colour, hours_to_wait
from tests.harness.table import FOUR

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def trying(game, work):
    """Return `work(state)`, whose changes are then undone."""

    def in_a_trial(state):
        with state.trial():
            return work(state)

    return game.change(in_a_trial)


def test_no_handler_can_alter_what_the_next_one_is_told():
    prefixes = ("cogs.nomopoly.board.", "cogs.nomopoly.paint.")
    modules = [module for name, module in sys.modules.items() if name.startswith(prefixes)]
    classes = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    ours = [each for each in classes if is_dataclass(each) and each.__module__.startswith(prefixes)]
    assert [each for each in ours if not each.__dataclass_params__.frozen] == [Chain]


@pytest.mark.clause("board.15")
def test_a_move_reports_leaving_travelling_and_arriving_only_when_they_happen(world):
    game = world("buildings")
    game.apply("place Ann on 5; build a House on 5 for Ann")

    def facts(to, *, path=(), inside=False, buried=False, first=None):
        def work(state):
            pawn, target = pawns.named(state, "Ann"), to and game.square(state, to)
            if first:
                first(state, pawn)
            if buried:
                target.buried = True
            state.hooks.agenda.clear()
            into, before = state.state.all(Building)[0] if inside else None, pawn.moves
            steps = tuple(game.square(state, each) for each in path)
            assert moving.move(state, pawn, target, How.JUMP, board, path=steps, into=into) is True
            assert (pawn.moves - before, pawn.adrift, pawn.inside_id is not None) == (1, buried, inside)
            assert all(fact.forward for fact in state.hooks.agenda if isinstance(fact, moving.Travelled))
            return " ".join(type(fact).__name__ for fact in state.hooks.agenda)

        return trying(game, work)

    def go_inside(state, pawn):
        pawn.inside_id = state.state.all(Building)[0].id

    assert (facts(7), facts(5), facts(None)) == ("Departed Arrived", "Arrived", "Departed Banished")
    assert facts(5, path=(5, 5)) == "Travelled Arrived"
    assert facts(5, path=(6, 5)) == facts(5, path=(6, 7, 5)) == "Departed Travelled Arrived"
    assert (facts(5, inside=True), facts(7, buried=True)) == ("Departed", "Departed Adrift")
    assert facts(7, first=go_inside) == "Arrived"


def test_only_a_move_between_squares_of_different_boards_crosses(old_world):
    game = old_world("board")
    game.apply("place Bob on 5M; Cleo goes to the Null Space")
    game.restart()

    def crosses(state, who, to):
        return Move(pawns.named(state, who), to and game.square(state, to), How.JUMP, board, "", Chain()).crosses_boards

    found = game.look(lambda state: [[crosses(state, who, to) for to in (7, "7M", None)] for who in FOUR[:3]])
    assert found == [[False, True, False], [True, False, False], [False, False, False]]


def test_a_chain_allows_each_thing_once_unless_told_otherwise():
    chain = Chain()
    assert [chain.allows("fall", who) for who in ("Ann", "Bob", "Ann", "Ann")] == [True, True, False, False]
    assert [chain.allows("slip", most=3) for _ in range(5)] == [True, True, True, False, False]


def test_matching_dice_count_once_more_however_many_match():
    throws = [(), (5,), (3, 5), (4, 4), (5, 5, 5), (3, 3, 5, 5, 6), (7,) * 4]
    assert list(map(moving.with_matches, throws)) == [0, 5, 8, 12, 20, 30, 35]


@pytest.mark.clause("board.28", "board.29", "paint.7")
def test_a_fraction_left_enters_only_a_square_that_costs_no_more(world):
    game = world("paint", settings={"road_work.cost": "0.5"})
    game.apply("paint 2 orange; paint 4 orange; paint 11 orange; place Bob on 10; place Cleo on 9")
    said = game.told(lambda: game.apply("Ann moves 2 squares forward; Bob moves 1 square forward"))
    assert "Ann goes from #1 to #4, through 2 (costs 1/2), 3.\nBob goes from #10 to #11." in said
    game.apply("change road_work.cost to 0.25; paint 14 orange; place Dev on 10; Dev moves 1 square forward")
    game.apply("paint 13 orange; place Ann on 10; Ann moves 2 squares forward")
    game.apply("change road_work.cost to 7; Cleo moves 3 squares forward")
    assert list(map(game.where, ("Dev", "Ann", "Cleo"))) == ["#11", "#14", "#11"]


@pytest.mark.clause("board.6")
def test_the_last_step_of_a_long_move_sets_the_heading(world):
    game = world("board")
    headings = []
    for start, distance, way in (
        (4, 3, "forward"),
        (5, 3, "forward"),
        (6, 4, "forward"),
        (9, 3, "back"),
        (8, 3, "back"),
    ):
        game.apply(f"place Ann on {start}; Ann moves {distance} squares {way}")
        headings.append(game.ask("Ann's heading"))
    assert headings == ["up", "left", "left", "down", "left"]
    game.apply("place Bob on 9")
    game.do("Bob", "walk", direction="backward")
    assert game.ask("Bob's heading") == "right"


def test_advancing_and_shifting_say_whether_the_piece_moved(world):
    game = world("robot")
    game.apply("Bob goes to the Null Space")

    def work(state):
        ann, bob, robot = (pawns.named(state, name) for name in ("Ann", "Bob", "Robot"))
        moved = [moving.advance(state, pawn, far, board) for pawn, far in ((ann, 0), (bob, 3), (ann, 2), (robot, 4))]
        return [
            *moved,
            *(moving.shift(state, bob, to, How.PUSH, board, "rolls to") for to in (None, game.square(state, 9))),
        ]

    assert game.change(work) == [False, False, True, True, False, True]
    assert "Ann goes from #1 to #3, through 2.\nThe Robot goes from #1 to #5.\nBob rolls to #9." in game.latest


def test_an_arrival_goes_stale_when_its_piece_moves_is_removed_or_loses_its_square(old_world):
    game = old_world("robot")
    game.apply("place the Robot on 9")
    ends = [
        lambda state, pawn: None,
        lambda state, pawn: moving.move(state, pawn, game.square(state, 9), How.PLACE, board),
        pawns.remove,
        lambda state, pawn: reshaping._clear(state, game.square(state, 9)),
    ]

    def outcome(state, end, moves):
        pawn = ROBOT.one(state)
        pawn.moves = moves
        arrived = moving.Arrived(pawn, None, game.square(state, 9), How.PLACE, board, Chain(), int(str(moves)))
        end(state, pawn)
        return arrived.is_stale(state), pawn.moves - moves, pawns.exists(state, pawn)

    for moves in (7, 1000):
        assert [trying(game, lambda state, end=end, moves=moves: outcome(state, end, moves)) for end in ends] == [
            *((False, 0, True), (True, 1, True), (True, 1, False), (True, 1, True))
        ]


@pytest.mark.clause("board.46")
def test_a_destroyed_square_takes_only_its_own_pieces_paint_timers_and_items(old_world):
    game = old_world("paint", "dweebles")
    for number, name in ((13, "Ann"), (14, "Bob"), (15, "Cleo")):
        game.apply(f"paint {number} yellow; put 7 Warp Bubbles on {number}; place {name} on {number}")
        game.apply(f"a red Dweeble appears on {number}M")
    gone = game.look(lambda state: {game.square(state, 14).id, pawns.named(state, "Red Dweeble 2").id})
    game.restart()
    said = game.told(lambda: game.apply("destroy 14M"))
    for line in (
        "💥 #14 and #14 (M) are destroyed.",
        "Red Dweeble 2 vanishes with its square.",
        "Bob goes to the Null",
    ):
        assert line in said
    assert list(map(game.where, ("Ann", "Bob", "Cleo"))) == ["#13", "the Null Space", "#15"]
    for number in (13, 15):
        assert (colour(game, number), game.on(number)) == ("yellow", ["7 Warp Bubbles"])
        assert game.due_in("paint.fades", f"#{number}") == timedelta(days=14)
    for model, column in ((TraitValue, "owner_id"), (Holding, "owner_id"), (Timer, "subject_id")):
        assert not gone & game.look(lambda state, m=model, c=column: {getattr(row, c) for row in state.state.all(m)})
    game.apply("a blue Dweeble appears on 20M; a blue Dweeble appears on 21M")
    assert list(game.pieces("dweeble")) == ["Red Dweeble 1", "Red Dweeble 3", "Blue Dweeble 2", "Blue Dweeble 4"]


def test_a_piece_is_on_its_own_square_alone_and_not_while_it_is_indoors(old_world):
    game = old_world("robot", "buildings")
    game.apply("place the Robot on 9; build a House on 9 for Ann")
    game.restart()

    def seen(state):
        found = [len(ROBOT.on(state, game.square(state, number))) for number in (8, 9, 10)]
        ROBOT.one(state).inside_id = state.state.all(Building)[0].id
        return found, ROBOT.on(state, game.square(state, 9)), pawns.standing_on(state, ROBOT.one(state))

    assert trying(game, seen) == ([0, 1, 0], [], None)


def test_only_a_piece_that_nobody_owns_has_its_article_capitalised(world):
    game = world("robot", names=["Ann", "the bard"])
    titles = game.look(lambda state: [pawns.title(state, each) for each in pawns.in_play(state)])
    assert [each.strip("*") for each in titles] == ["Ann", "the bard", "The Robot"]


def test_a_piece_indoors_must_have_a_square_and_a_square_that_exists(world):
    game = world("robot", "buildings")
    game.apply("build a House on 9 for Ann")

    def breaches(**damage):
        def work(state):
            for column, value in damage.items():
                setattr(ROBOT.one(state), column, value)

        return [each.partition(" is ")[2] for each in game.breaches(work) if each.startswith("robot")]

    house = game.look(lambda state: state.state.all(Building)[0].id)
    assert breaches(square_id=999_999) == ["on a square that is gone"]
    assert breaches(square_id=None, inside_id=house) == ["both inside a building and off the boards"]
    assert breaches(square_id=None, adrift=True) == []
    for name in ("Ann", "Dev"):
        lost = game.breaches(lambda state, name=name: pawns.remove(state, pawns.named(state, name)))
        assert "the players' pieces don't match the roster" in lost


@pytest.mark.clause("board.4")
def test_a_square_has_eight_neighbours_clockwise_on_a_board_of_five_rows_of_seven(world):
    game = world("board", settings={"boards.squares": "35", "boards.row": "7"})

    def around(state, address):
        return [squares.by_id(state, each).number for each in squares.neighbours(state)[game.square(state, address).id]]

    assert game.look(lambda state: [around(state, each) for each in (18, "1M", 35)]) == [
        [25, 19, 11, 17, 24, 10, 12, 26],
        [14, 2, 29, 7, 13, 30, 35, 8],
        [7, 29, 22, 34, 1, 28, 23, 6],
    ]
    assert game.look(lambda state: [squares.column_of(state, game.square(state, n)) for n in (1, 8, 17, 27)]) == [
        0,
        6,
        2,
        1,
    ]


def test_an_address_has_its_board_before_or_after_its_number_but_not_both():
    read = [tuple(squares.read_address(each)) for each in ("17", "m17", "#17 (M)", "Square  17a", "A #17")]
    assert read == [(17, None), (17, "M"), (17, "M"), (17, "A"), (17, "A")]
    for typed in ("m17a", "a17a", "", "seven"):
        with pytest.raises(Refusal, match="is not a square"):
            squares.read_address(typed)


def test_a_buried_square_keeps_its_number_but_cannot_be_found_or_stood_on(world):
    game = world("board")
    game.apply("place Bob on 9; place Ann on 9M; put 3 Warp Bubbles on 9")

    def bury(state):
        square = game.square(state, 9)
        reshaping.bury(state, square)
        with pytest.raises(Absent, match="#9 is out of use for now"):
            game.square(state, 9)
        found = squares.numbered(state, "A", 9), squares.by_id(state, square.id), squares.numbered(state, "A", 99)
        return found, len(squares.of(state, "A")), len(squares.every(state, "A")), pawns.named(state, "Bob").square_id

    assert trying(game, bury) == ((None, None, None), 35, 36, None)
    assert "New on both boards: #37." in game.told(lambda: game.change(lambda state: reshaping.add(state, board)))
    assert "New on both boards: nothing." in game.told(lambda: game.apply("add 0 squares"))
    game.apply("add 463 squares")
    assert "at most 500 squares" in game.bad("add a square")


@pytest.mark.clause("board.57")
def test_a_landmark_is_drawn_from_its_range_less_gaps_and_the_number_to_avoid(world):
    game = world("axes", start=False)
    assert game.ask("hospital number") == 0
    game.do("Ann", "start")
    game.apply("destroy 6")

    def draws(faces, highest, **limits):
        game.roll(landmark=faces)
        numbers = game.change(lambda state: [hospital.draw(state, highest, **limits) for _ in faces])
        return numbers, game.thrown("landmark")[-1]

    assert draws([1, 2, 3, 4], 8, lowest=3, avoid=Fraction(5)) == ([3, 4, 7, 8], 4)
    assert draws([1, 6], 7) == ([1, 7], 6)
    assert game.look(hospital.directions) == "the Hospital, on #7"
    assert draws([1], 4, lowest=9)[0] == draws([1], 4, lowest=4, avoid=Fraction(4))[0] == [4]
    assert draws([1, 3], 43, lowest=41) == ([41, 43], 3)
    assert game.look(hospital.directions) == "the Hospital, whose square is missing"


@pytest.mark.clause("robot.2")
def test_a_piece_in_limbo_waits_its_time_once_and_then_for_a_square(world):
    game = world("robot", settings={"boards.squares": "3", "robot.reboot": "7 hours"})
    game.repeal("board.armageddon")
    game.apply("Bob goes to the Null Space")
    assert game.due_in("robot.reboot") is None
    game.apply("destroy 1")
    game.wait(hours=2)
    game.apply("add a square")
    assert (game.where("Robot"), game.due_in("robot.reboot")) == ("the Null Space", timedelta(hours=5))
    game.apply("place the Robot on 3")
    assert (game.fire("robot.reboot"), game.where("Robot")) == ("", "#3")
    game.apply("destroy 1; destroy 2; destroy 3")
    assert (game.fire("robot.reboot"), game.due_in("robot.reboot")) == ("", timedelta(hours=1))
    game.apply("add a square")
    assert "The Robot comes back from the Null Space to #1." in game.fire("robot.reboot")


@pytest.mark.clause("board.49")
def test_an_exile_is_timed_from_the_latest_banishment_and_ends_with_any_return(world):
    game = world("board")
    game.apply("Ann goes to the Null Space; Bob goes to the Null Space; Cleo goes to the Null Space")
    game.wait(hours=13)
    game.apply("place Bob on 5; Bob goes to the Null Space; place Cleo on 5")
    assert "You return" not in game.do("Cleo", "me")
    assert (game.fire("board.exile", "Cleo"), game.due_in("board.exile", "Cleo")) == ("", None)
    game.apply("place Dev on 9; Dev goes to the Null Space; place Dev on 9; add a square")
    assert [game.due_in("board.exile", name) for name in game.roster()] == [
        *(timedelta(hours=87), timedelta(hours=100), None, None)
    ]
    assert "comes back from the Null Space to #7." in game.fire("board.exile", "Ann", **{"return": [7]})
    assert game.due_in("board.exile", "Ann") is None


@pytest.mark.clause("board.7", "board.8")
def test_a_newcomer_is_announced_and_a_leaver_from_an_earlier_release_resumes_their_debt_and_wait(world):
    game = world("board", settings={"joining.money": "713"})
    assert "starts with" not in game.story
    game.apply("for each p in players; p gains 7 laps; end; Bob loses 4 laps")
    game.do("Bob", "leave")
    game.do("Cleo", "leave")

    def as_it_was_stored(state):
        leaver = min(state.state.all(Leaver), key=lambda each: each.player_id)
        leaver.debt, leaver.seconds_to_wait = Fraction(37), 5 * 3600

    game.change(as_it_was_stored)
    game.apply("Dev loses 2 laps")
    said = game.told(lambda: [game.do(name, "join") for name in ("Eve", "Cleo", "Bob")])
    for line in ("Eve starts with $713.", "Cleo starts with $0.", "Bob starts with −$37."):
        assert line in said
    assert [game.has(name, "laps") for name in ("Eve", "Cleo", "Bob")] == [5, 5, 3]
    assert (hours_to_wait(game, "Bob"), "Your turn is ready." in game.do("Cleo", "me")) == (5, True)
    assert game.look(lambda state: state.state.all(Leaver)) == []


@pytest.mark.clause("board.25", "board.27")
def test_a_modifier_of_one_is_shown_and_one_of_nothing_is_not(world):
    game = world("axes", "robot", settings={"wounds.distance": "1", "horse.distance": "1", "turns.dice": "3"})
    game.apply("Ann gains 1 wound")
    game.use("Ann", "Horse")
    rolled = game.turn("Ann", 1, 2, 4, direction="backward")
    for part in ("rolls 1 + 2 + 4, ", "less 1 for 1 wound", "plus 1 for the Horse", ": 7 squares backward"):
        assert part in rolled
    game.apply("change wounds.distance to 0")
    assert "rolls 1 + 2 + 4: 7 squares forward" in game.turn("Ann", 1, 2, 4)
    game.use("Bob", "Car")
    assert "rolls 6 + 6 + 6 (dice: all loaded by the Car): 18 squares" in game.turn("Bob")


@pytest.mark.clause("board.25", "board.27")
@pytest.mark.parametrize(("dice", "sides"), [(3, 5), (4, 3), (1, 7), (0, 6)])
def test_the_chance_of_stalling_is_the_share_of_rolls_that_come_to_no_distance(world, dice, sides):
    settings = {"turns.dice": str(dice + 2 if dice else 1), "turns.sides": str(sides), "wounds.distance": "1"}
    game = world("axes", settings=settings | {"honor.dice": "2"})
    game.apply("Ann loses 11 Honor")
    totals = [0]
    for _ in range(dice):
        totals = [total + face for total in totals for face in range(1, sides + 1)]
    for wounds in range(dice * sides + 2):
        game.apply(f"set Ann's wounds to {wounds}")
        chance = game.look(lambda state: turns._chance_of_stalling(state, game.player(state, "Ann")))
        assert chance == Fraction(sum(total <= wounds for total in totals), len(totals)), wounds


def test_random_players_go_backward_one_time_in_five():
    draws = (SimpleNamespace(random=lambda each=each: each / 100) for each in range(100))
    ways = [turns.move.sampler(None, None, draw)["direction"] for draw in draws]
    assert ways == ["backward"] * 20 + ["forward"] * 80


@pytest.mark.clause("board.21", "board.22")
def test_a_streak_belongs_to_the_top_row_and_survives_a_change_elsewhere(world):
    game = world("robot", settings={"boards.squares": "33", "home_straight.streak": "9", "turns.dice": "1"})
    game.apply("place Ann on 31; place Bob on 30; place the Robot on 32; set Ann's streak to 5")
    game.apply("place the Robot on 17; destroy 17")
    assert "Ann stays in the Home Straight: a streak of 6 " in game.turn("Ann", 1)
    assert ("streak" in game.turn("Bob", 1), game.ask("Bob's streak")) == (False, 0)
    game.apply("place Ann on 30")
    assert ("streak" in game.turn("Ann", 1), game.ask("Ann's streak")) == (False, 0)
    game.apply("set Ann's streak to 5; Ann goes to the Null Space")
    game.apply("Cleo goes to the Null Space; set Cleo's streak to 3; Cleo goes to the Null Space")
    assert (game.ask("Ann's streak"), game.ask("Cleo's streak")) == (0, 0)


@pytest.mark.clause("board.18", "board.54")
def test_a_lap_counts_only_on_crossing_the_end_and_more_than_enough_laps_win_even_in_a_pause(world):
    game = world("axes")
    game.apply(
        "Ann gains 2 wounds; place Ann on 3; Ann moves 2 squares back; place Bob on 34; Bob moves 2 squares forward"
    )
    assert game.everyones("laps") == [0] * 4
    game.apply("Ann moves 73 squares back")
    assert (game.has("Ann", "laps"), game.has("Ann", "wounds")) == (-3, 2)
    game.admin("pause")
    game.apply("Bob gains 31 laps")
    assert (game.phase, "Bob wins, by reaching 25 laps" in game.story) == ("ended", True)


@pytest.mark.clause("board.54")
def test_only_laps_or_their_setting_bring_a_win_on_laps(world):
    game = world("axes", "paint")
    game.change(lambda state: purse.stock(state, game.player(state, "Bob"), "laps", 30))
    game.apply("Bob gains 7 money; Bob gains 1 Ax; change turns.dice to 3; change blue.fee to 4; Ann gains 1 lap")
    assert game.phase == "running"


@pytest.mark.clause("board.55")
def test_the_winning_square_waits_out_a_delay_that_only_its_own_setting_restarts(world):
    game = world("board", settings={"square_win.number": "7"}, start=False)
    game.apply("change square_win.delay to 5 hours")
    assert game.due_in("board.grace") is None
    game.do("Ann", "start")
    game.wait(hours=2)
    game.apply("Ann jumps to 7; change turns.dice to 3; change lap_win.laps to 30")
    assert (game.phase, game.due_in("board.grace")) == ("running", timedelta(hours=3))
    assert game.fire("board.grace") == "From now on, landing on #7 wins."


@pytest.mark.clause("board.52", "board.53")
def test_a_gamble_says_its_worth_and_none_follows_the_one_that_wins_the_game(world):
    game = world("board", names=["Ann", "Bob", "Cleo", "Dev", "Eve"], settings={"square_win.number": "7"})
    game.apply("place Dev on 9; place Eve on 9")
    number = game.propose("Ann")
    game.vote(number, Eve="gamble", Dev="gamble", Ann="no", Bob="no", Cleo="no")
    game.apply("Eve goes to the Null Space")
    game.restart()
    said = game.told(lambda: game.wait_for_result(number))
    assert "Eve's Gamble comes to nothing, in the Null Space.\n🎰 Dev's Gamble is worth 3 squares backward." in said
    assert "Warp Bubble" not in said
    number = game.propose("Ann")
    game.vote(number, Dev="gamble", Cleo="gamble", Ann="yes")
    said = game.told(lambda: game.wait_for_result(number))
    assert ("Dev's Gamble is worth 1 square forward." in said, "Dev wins" in said) == (True, True)
    assert "Cleo's Gamble" not in said


@pytest.mark.clause("paint.2")
def test_default_colours_follow_their_settings(world):
    game = world("paint", settings={"colours.purple": "7", "colours.silver_cycle": "5", "colours.silver": "0, 4"})
    assert "".join(colour(game, number)[0] for number in range(1, 22)) == "rbrssbpbssrbrpsbrbssp"


@pytest.mark.clause("paint.3", "paint.6")
def test_only_the_named_paint_is_listed_and_only_yellow_uncolored_and_orange_fade(world):
    game = world("paint", settings={"fading.orange": "3 days"})
    game.roll(secret_road_work=[4])
    game.apply("\n".join(f"paint {number} {each}" for number, each in enumerate(paint.COLOURS, 11)))
    game.apply('set Ann\'s heading to "up"')
    game.restart()
    listed = game.look(lambda state: [[each.number for each in paint.painted(state, c)] for c in paint.COLOURS])
    assert listed == [[number] for number in range(11, 19)]
    assert [number for number in range(11, 19) if game.due_in("paint.fades", f"#{number}")] == [15, 18]
    assert [number for number in range(11, 19) if game.due_in("paint.road_work_ends", f"#{number}")] == [17]
    assert game.due_in("paint.road_work_ends") == timedelta(days=7)
    game.apply("place Ann on 10; Ann moves 9 squares forward; place Bob on 17")
    assert "through 11, 12, 13, 14, 15, 16, 17 (costs 2)." in game.story
    assert game.fire("paint.road_work_ends") == "The orange paint on #17 fades."


@pytest.mark.clause("paint.5")
def test_blue_pays_its_flat_fee_outside_a_turn_and_says_nothing_to_a_lone_player(world):
    game = world("paint", settings={"blue.fee": "7"})
    game.apply("paint 4 blue")
    game.restart()
    assert "Blue: every other player pays Ann $7." in game.told(lambda: game.apply("Ann jumps to 4"))
    for number, each in enumerate(("red", "green", "silver"), 5):
        game.apply(f"paint {number} {each}; Bob jumps to {number}")
    assert cash(game) == [21, -7, -7, -7]
    assert "Blue" not in world("paint", names=["Ann"]).turn("Ann", 1, 2)


@pytest.mark.clause("paint.8")
def test_a_slip_turns_from_any_heading_and_a_piece_that_rolls_no_dice_never_slips(world):
    game = world("paint", "robot", settings={"slipping.straight": "5", "slipping.die": "9"})
    game.apply("paint 15 uncolored")
    game.restart()
    ends = {}
    for heading in ("up", "right", "down", "left"):
        game.roll(slip=[5, 6, 7, 8, 9])
        for _ in range(5):
            game.apply(f'set Ann\'s heading to "{heading}"; Ann jumps to 15')
            ends.setdefault(heading, []).append(int(game.ask("Ann's square's number")))
    assert ends == {
        **{"up": [22, 14, 16, 10, 10], "right": [16, 22, 10, 14, 14]},
        **{"down": [10, 16, 14, 22, 22], "left": [14, 10, 22, 16, 16]},
    }
    game.change(lambda state: moving.move(state, ROBOT.one(state), game.square(state, 15), How.JUMP, board))
    assert game.where("Robot") == "#15"
