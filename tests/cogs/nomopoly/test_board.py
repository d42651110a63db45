"""These tests cover the boards' shape, joining and leaving, money and items, the Null Space, proposals and endings."""

import pytest

from cogs.nomopoly.board import squares
from models import Phase
from tests.harness.scenes import ASIDE, cash, colour, hours_to_wait, showing, watch_dice
from tests.harness.table import Refused


def around(game, address):
    """Return the numbers of the squares above, right of, below and left of this one."""
    ways = ("up", "right", "down", "left")
    return game.look(lambda state: [squares.towards(state, game.square(state, address), way).number for way in ways])


def numbers(game, board):
    return game.look(lambda state: [each.number for each in squares.of(state, board)])


@pytest.mark.clause("board.1")
def test_two_boards_of_36_are_siblings_and_a_move_keeps_to_one(boards):
    game = boards("board")
    assert numbers(game, "A") == numbers(game, "M") == list(range(1, 37))
    game.apply("place Ann on 7; Ann jumps to Ann's square's sibling; place Bob on 35")
    assert game.where("Ann") == "#7 (M)"
    game.turn("Ann", 1, 2)
    game.turn("Bob", 1, 2)
    assert (game.where("Ann"), game.where("Bob")) == ("#10 (M)", "#2")


@pytest.mark.clause("board.2", "board.3", "board.4")
def test_rows_of_six_wind_upward_and_neighbours_skip_gaps_and_wrap(boards):
    game = boards("board")
    assert [around(game, each) for each in (1, 7, 9, "36M")] == [
        [12, 2, 36, 6],
        [18, 12, 6, 8],
        [16, 8, 4, 10],
        [1, 35, 25, 31],
    ]
    game.apply("destroy 10; destroy 16; destroy 36; place Ann on 9; place Bob on 35; place Cleo on 11")
    assert (around(game, 9), around(game, 1)[2]) == ([21, 8, 4, 11], 25)
    assert [game.ask(f"{who}'s square's successor's number") for who in ("Ann", "Bob")] == [11, 1]
    assert [game.ask(f"{who}'s square's predecessor's number") for who in ("Cleo", "Dev")] == [9, 35]


@pytest.mark.clause("board.4")
def test_a_square_may_border_itself_and_is_counted_once(boards):
    game = boards("board", settings={"boards.squares": "2"})
    assert around(game, 1) == [1, 2, 1, 2]
    assert [each.number for each in game.ask("Ann's square's borders")] == [1, 2]


@pytest.mark.clause("board.5")
def test_reach_is_the_same_or_a_sequential_square_and_not_one_that_only_borders(boards):
    game = boards("buildings")
    assert set(game.options("Ann", "build", "square").values()) == {"#36", "#1", "#2"}
    for far in (3, 12, "1M"):
        assert "You can build on #1, #36 or #2" in game.refusal("Ann", "build", building="House", square=far)


@pytest.mark.clause("board.6", "example.7")
def test_a_piece_heads_the_way_of_its_last_step(boards):
    game = boards("board")
    headings = [game.ask("Ann's heading")]
    for faces, direction in [((3, 3), "forward"), ((1, 1), "forward"), ((1, 2), "backward"), ((1, 1), "backward")]:
        game.turn("Ann", *faces, direction=direction)
        headings.append(game.ask("Ann's heading"))
    assert headings == ["right", "up", "left", "down", "left"]
    game.apply("Ann jumps to 20M; Ann is pushed to 6")
    assert game.ask("Ann's heading") == "left"
    game.do("Ann", "walk")
    assert game.ask("Ann's heading") == "up"


@pytest.mark.clause("board.7")
def test_a_newcomer_starts_on_the_lowest_square_with_money_a_turn_and_the_lowest_lap_count(boards):
    game = boards("board", names=["Ann", "Bob"])
    assert (game.everyones("laps"), game.everyones("money")) == ([0, 0], [10_000, 10_000])
    game.apply("place Ann on 9; place Bob on 9; destroy 1; Ann gains 5 laps; Bob gains 3 laps")
    game.do("Eve", "join")
    assert (game.where("Eve"), game.has("Eve", "money"), game.has("Eve", "laps")) == ("#2", 10_000, 3)
    game.do("Eve", "move")
    assert game.where("Eve") != "#2"


@pytest.mark.clause("board.8")
def test_a_leaver_loses_everything_and_comes_back_to_their_debt_and_wait(boards):
    game = boards("buildings", "spells")
    game.turn("Bob", 1, 2)
    game.apply("Bob gains 1 Warp Bubble; build a House on 9 for Bob; Bob keeps up Mana Shield; Bob loses 10300 money")
    game.do("Bob", "realm", name="Travel")
    game.do("Bob", "give", player="Ann", item="Warp Bubble")
    for who in ("Bob", "Cleo"):
        game.do(who, "leave")
    assert (game.on(9), game.open_prompts()) == ([], [])
    game.wait(hours=2)
    for who in ("Bob", "Cleo"):
        game.do(who, "join")
    assert (game.has("Bob", "money"), game.has("Cleo", "money"), game.has("Bob", "Warp Bubble")) == (-300, 0, 0)
    assert (hours_to_wait(game, "Bob"), game.where("Bob"), game.ask("Bob's realm")) == (72, "#1", "Travel")
    assert "no spell running" in game.refusal("Bob", "spell.cancel", spell="Mana Shield")


@pytest.mark.clause("board.9")
def test_dollars_round_halves_up_and_only_a_forced_payment_makes_a_debt(boards):
    game = boards("buildings")
    game.apply("Ann gains 2.5 money; Bob gains 2.49 money; Cleo pays 0.5 money to Dev")
    assert cash(game) == [3, 2, -1, 1]
    game.apply("set Ann's money to 249; set Bob's money to 250; place Bob on 9")
    assert "$250; you have $249" in game.refusal("Ann", "build", building="House")
    assert "can't part with $250" in game.refusal("Ann", "give", player="Bob", item="money", amount=250)
    game.do("Bob", "build", building="House")
    game.apply("set Ann's money to 40; Ann jumps to 9")
    assert game.everyones("money")[:2] == [-60, 100]
    game.turn("Ann", 1, 2)
    assert (game.where("Ann"), game.has("Ann", "money")) == ("#12", -60)


@pytest.mark.clause("board.10", "board.11")
def test_items_are_traded_by_consent_at_any_distance_and_are_used_up(boards):
    game = boards("paint")
    game.apply("Ann gains 1 Paint Thinner; place Bob on 20M")
    assert "nothing to strip" in game.refusal("Ann", "use", item="Paint Thinner")
    game.do("Ann", "trade", player="Bob", give="Paint Thinner", get="$500")
    game.apply("set Bob's money to 499")
    assert "can't part with $500" in game.refusal("Bob", "answer", prompt=game.questions("Bob")[0], choice="accept")
    game.apply("set Bob's money to 10000; paint 20M red")
    game.answer(Bob="accept")
    assert (cash(game)[:2], game.everyones("Paint Thinner")[:2]) == ([500, -500], [0, 1])
    game.do("Bob", "use", item="Paint Thinner")
    game.do("Ann", "give", player="Cleo", item="money", amount=7)
    assert (game.has("Bob", "Paint Thinner"), cash(game)[2]) == (0, 0)
    game.answer(Cleo="accept")
    assert cash(game)[2] == 7


def test_an_item_that_takes_no_target_is_not_spent_on_a_mistaken_one(boards):
    game = boards("paint")
    game.apply("Ann gains 1 Green Paint")
    assert "takes no target" in game.refusal("Ann", "use", item="Green Paint", target=7)


@pytest.mark.clause("board.12")
def test_a_player_takes_only_what_lies_on_their_own_square_and_drops_nothing(boards):
    game = boards("board")
    game.apply("put 3 Warp Bubbles on 2; place Bob on 2")
    assert "No Warp Bubble lies on #1" in game.refusal("Ann", "take", item="Warp Bubble")
    assert "not 4 Warp Bubbles" in game.refusal("Bob", "take", item="Warp Bubble", amount=4)
    game.do("Bob", "take", item="Warp Bubble", amount=1)
    assert game.on(2) == ["2 Warp Bubbles"]
    game.do("Bob", "take", item="Warp Bubble")
    assert (game.has("Bob", "Warp Bubble"), game.on(2)) == (3, [])
    assert not [label for label in game.buttons("Bob") if "drop" in label.lower()]


@pytest.mark.clause("board.13")
def test_dice_are_numbered_from_one_and_are_fair(boards):
    def throw(state):
        return [state.dice.roll(6, "turn") for _ in range(3_000)], [state.dice.pick("abc", "x") for _ in range(1_500)]

    faces, picks = boards("board").change(throw)
    assert (set(faces), set(picks)) == ({1, 2, 3, 4, 5, 6}, set("abc"))
    assert all(430 < each.count(value) < 570 for each in (faces, picks) for value in set(each))


@pytest.mark.clause("board.45", "board.46", "board.47")
def test_a_destroyed_pair_takes_all_on_it_and_comes_back_bare_with_its_landmark(boards):
    game = boards("paint", "axes", dice=ASIDE)
    game.apply(
        "place Ann on 20; place Bob on 20M; Ann gains 2 Axes; Ann gains 3 Honor; set Ann's square's trapdoors to 1;"
        "paint 20M green; build a House on 20 for Cleo; put 1 Log on 20M; set Ann's square's hours of sand to 5;"
        "destroy 20M; destroy 5"
    )
    assert [game.where(who) for who in ("Ann", "Bob")] == ["the Null Space"] * 2
    assert (game.has("Ann", "Axes"), game.has("Ann", "Honor"), game.ask("Cleo's buildings")) == (2, 3, [])
    assert (showing(game, "The Hospital"), 20 in numbers(game, "A") + numbers(game, "M")) == ([], False)
    game.apply("add a square")
    assert (5 in numbers(game, "M"), 20 in numbers(game, "A")) == (True, False)
    game.apply("add 2 squares")
    assert numbers(game, "A") == numbers(game, "M") == list(range(1, 38))
    assert (game.on(20), game.on("20M"), colour(game, "20M")) == (["The Hospital"], ["The Arena"], "blue")


@pytest.mark.clause("board.48")
def test_in_the_null_space_a_player_only_proposes_retracts_and_votes_for_or_against(boards):
    game = boards("shops", "spells", dice=ASIDE)
    game.apply("build a House on 1 for Bob; Bob gains 1 Warp Bubble; Bob gains 99 mana; Bob goes to the Null Space")
    for action, args in {
        "move": {},
        "walk": {},
        "use": {"item": "Warp Bubble"},
        "take": {"item": "Warp Bubble"},
        "build": {"building": "House"},
        "demolish": {"building": "House 1"},
        "trapdoor.build": {},
        "cast": {"spell": "Plane Shift"},
        "realm": {"name": "Travel"},
        "give": {"player": "Ann", "item": "money"},
        "trade": {"player": "Ann", "give": "House 1", "get": "$1"},
    }.items():
        assert "Null Space" in game.refusal("Bob", action, **args), action
    assert "Null Space" in game.refusal("Ann", "give", player="Bob", item="money")
    game.do("Bob", "withdraw", proposal=game.propose("Bob"))
    number = game.propose("Bob")
    assert "Null Space" in game.refusal("Bob", "vote", proposal=number, word="gamble")
    game.vote(number, Bob="yes")
    game.wait_for_result(number)
    assert game.status(number) == "passed"


@pytest.mark.clause("board.49")
def test_with_no_spells_a_player_jumps_back_to_their_last_board_after_100_hours(boards, monkeypatch):
    game, sizes = boards("paint"), watch_dice(monkeypatch)
    game.apply("place Ann on 9M; Ann goes to the Null Space")
    game.roll(**{"return": [4]})
    game.wait(hours=99, minutes=59)
    assert game.where("Ann") == "the Null Space"
    game.wait(minutes=1)
    assert (game.where("Ann"), cash(game)[0], sizes["return"]) == ("#4 (M)", 9, [36])


@pytest.mark.clause("board.49")
def test_with_spells_nobody_comes_back_unaided(boards):
    game = boards("spells")
    game.apply("Ann goes to the Null Space")
    game.wait(hours=101)
    assert game.where("Ann") == "the Null Space"


@pytest.mark.clause("board.50", "board.51", "board.53")
def test_a_proposal_has_72_hours_of_final_votes_and_earns_its_author_a_warp_bubble(boards):
    game = boards("paint")
    retracted = game.propose("Cleo")
    game.vote(retracted, Ann="yes", Dev="gamble")
    game.do("Cleo", "withdraw", proposal=retracted)
    good, tied = game.propose("Ann", "Be kind.", effects="Bob gains $5"), game.propose("Bob", "Be rude.")
    with pytest.raises(Refused, match="1 proposal"):
        game.propose("Ann", "Another.")
    game.vote(good, Ann="yes")
    game.vote(tied, Bob="yes", Cleo="no")
    assert game.refusal("Cleo", "vote", proposal=tied, word="yes")
    assert game.refusal("Dev", "vote", proposal=tied, word="abstain")
    game.wait(hours=71, minutes=59)
    assert game.status(good) == "open"
    game.wait(minutes=1)
    assert (game.status(good), game.status(tied), cash(game)[1]) == ("passed", "defeated", 5)
    assert ("Be kind." in map(game.rule, game.book()), game.where("Dev")) == (True, "#1")
    assert game.everyones("Warp Bubble") == [1, 0, 0, 0]
    game.apply("place Ann on 4")
    game.do("Ann", "use", item="Warp Bubble")
    assert (game.where("Ann"), game.has("Ann", "Warp Bubble"), cash(game)[0]) == ("#4 (M)", 0, 9)


@pytest.mark.clause("board.52")
def test_gamblers_move_by_the_winning_count_in_voting_order_with_no_turn_or_modifier(boards):
    game = boards("paint", "axes", names=["Ann", "Bob", "Cleo", "Dev", "Eve"], dice=ASIDE)
    game.apply("place Dev on 2; place Cleo on 36; Dev gains 3 wounds; place Eve on 9")
    number = game.propose("Ann")
    game.vote(number, Dev="gamble", Cleo="gamble", Eve="gamble", Ann="yes", Bob="yes")
    game.apply("Eve goes to the Null Space")
    game.wait(hours=72)
    assert [game.where(who) for who in ("Dev", "Cleo", "Eve")] == ["#4", "#2", "the Null Space"]
    assert game.story.index("Dev's Gamble") < game.story.index("Cleo's Gamble")
    assert (game.has("Cleo", "laps"), hours_to_wait(game, "Dev"), cash(game)[3]) == (1, 0, 9)
    failing, ignored = game.propose("Ann"), game.propose("Bob")
    game.vote(failing, Dev="gamble", Ann="yes", Bob="no", Cleo="no", Eve="no")
    game.vote(ignored, Cleo="gamble")
    game.wait(hours=72)
    assert (game.where("Dev"), game.where("Cleo")) == ("#1", "#2")


@pytest.mark.clause("board.54")
def test_the_25th_lap_wins_and_ends_the_game_before_the_landing(boards):
    game = boards("paint")
    game.apply("Ann gains 23 laps; place Ann on 35")
    game.turn("Ann", 1, 1)
    assert game.phase is Phase.RUNNING
    game.apply("place Ann on 35")
    assert "Ann wins" in game.turn("Ann", 1, 2)
    assert (game.phase, cash(game)[0]) == (Phase.ENDED, 0)


@pytest.mark.clause("board.32", "board.55")
@pytest.mark.parametrize("landing", ["Ann moves 1 square forward", "Ann jumps to 50", "Ann jumps to 49"])
def test_only_a_players_landing_on_50_of_the_a_board_wins_and_before_any_rent(boards, landing):
    game = boards("paint", "axes", settings={"boards.squares": "60"}, dice=ASIDE)
    game.apply("build a House on 50 for Dev; Bob jumps to 50M; Cleo is pushed to 50; place Dev on 49")
    game.do("Dev", "walk")
    game.apply("place Bob on 49; Bob moves 2 squares forward; place Ann on 49; paint 49 uncolored")
    game.roll(slip=[1])
    before = cash(game)
    assert game.phase is Phase.RUNNING
    game.apply(landing)
    assert (game.phase, cash(game)) == (Phase.ENDED, before)
    assert "Ann wins, by landing on #50" in game.story


@pytest.mark.clause("board.56")
def test_everyone_loses_with_the_last_square(boards):
    game = boards("spells", settings={"boards.squares": "2"})
    game.apply("place Bob on 2; place Cleo on 2; destroy 1")
    assert game.phase is Phase.RUNNING
    game.apply("destroy 2")
    assert (game.phase, "everyone loses" in game.story, "wins" in game.story) == (Phase.ENDED, True, False)


def test_the_starting_position_is_drawn_within_its_ranges(boards, monkeypatch):
    sizes = watch_dice(monkeypatch)
    dice = {"star": [40], "trees": [2, 3], "landmark": [12, 1, 36]}
    game = boards("axes", settings={"boards.squares": "40"}, dice=dice)
    names = ("The Bank", "The Star", "The Hospital", "The Arena", "The Light", "The Dark", "A tree bearing $1")
    assert [showing(game, name) for name in names] == [["12M"], [40], [13], ["13M"], [36], ["36M"], [2, "3M"]]
    assert (sizes["landmark"], sizes["star"], sizes["trees"]) == ([36, 12, 36], [40], [40, 40])
