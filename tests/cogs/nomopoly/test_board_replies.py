"""What the boards' replies, buttons, purses and effects say and do, down to the last figure."""

from collections import Counter
from datetime import timedelta
from fractions import Fraction

import pytest

from bot.api import Refusal, Windfalls
from cogs.core.status.rules import PublicPictures, Shortcuts
from cogs.core.todo.rules import TurnsAreWaitedFor
from cogs.nomopoly.board import purse
from cogs.nomopoly.board.acts import Deed
from models import Timer
from tests.harness.scenes import ASIDE, cash, choices

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.mark.clause("board.9")
def test_dollars_are_written_with_their_sign_first_and_round_halves_up():
    assert list(map(purse.dollars, (-13, -1, Fraction(-1, 2), 0, Fraction(1, 2), 1))) == [
        *("−$13", "−$1", "−$0.5", "$0", "$0.5", "$1")
    ]
    assert [purse.rounded(Fraction(each, 100)) for each in (-751, -750, 0, 749, 750, 799)] == [-8, -7, 0, 7, 8, 8]


def test_a_purse_gains_loses_and_forfeits_exactly_and_ignores_what_is_not_in_play(world):
    game = world("board")

    def work(state):
        ann, square, seen = game.player(state, "Ann"), game.square(state, 5), []
        for change in (7, 1, 0, -1, -5):
            purse.gain(state, ann, "warp_bubble", change)
            purse.stock(state, square, "warp_bubble", change)
            seen.append({purse.number_of(state, each, "warp_bubble") for each in (ann, square)})
        assert seen == [{7}, {8}, {8}, {7}, {2}]
        assert [purse.forfeit(state, ann, "warp_bubble") for _ in range(3)] == [True, True, False]
        purse.gain(state, ann, "ax")
        purse.stock(state, square, "ax", 3)
        assert (purse.number_of(state, ann, "ax"), purse.forfeit(state, ann, "ax")) == (0, False)
        assert purse.forfeit(state, ann, "laps") is False

    game.change(work)
    assert (game.has("Ann", "Warp Bubble"), game.has("Ann", "laps")) == (0, 0)


@pytest.mark.clause("board.9")
def test_a_player_may_spend_their_last_dollar_and_a_debtor_may_spend_nothing(world):
    game = world("board")
    game.apply("set Ann's money to 13; set Bob's money to -7")

    def spend(who, amount):
        game.change(lambda state: purse.spend(state, game.player(state, who), amount, "Tea", game.player(state, "Dev")))

    with pytest.raises(Refusal, match=r"Tea costs \$14; you have \$13\."):
        spend("Ann", 14)
    spend("Ann", 13)
    spend("Bob", 0)
    assert game.money("Ann", "Bob", "Dev") == [0, -7, 10_013]


@pytest.mark.clause("board.9")
def test_only_dollars_are_rounded_even_after_a_restart(world):
    game = world("spells")
    game.restart()
    said = game.told(lambda: game.apply("Ann gains $7.25; Bob gains 2.5 mana; Cleo gains $7; Dev loses $1.5"))
    assert (cash(game), game.has("Bob", "mana"), said.count("is rounded")) == ([7, 0, 7, -2], Fraction(5, 2), 2)
    assert "$1.5 from Dev to the bank is rounded to $2." in said


def test_effects_set_the_money_of_a_piece_that_has_a_purse(world):
    game = world("robot", "sky")
    for amount, held in (("713", 713), ("36.5", 37), ("36", 36), ("0", 0)):
        game.apply(f"set robot's money to {amount}")
        assert game.ask("robot's money") == held
    assert "The Ominous Cloud has no money of its own." in game.bad("set cloud's money to 5")


@pytest.mark.clause("paint.9", "board.9")
def test_a_purchase_of_several_is_priced_whole_and_the_last_dollar_is_enough(world):
    game = world("paint", "shops", settings={"paint.price": "13"}, dice=ASIDE)
    game.apply("build a Store on 2 for Bob; set Ann's money to 90")
    assert "costs $91; you have $90." in game.refusal("Ann", "buy", item="Red Paint", amount=7)
    game.apply("set Ann's money to 91")
    game.do("Ann", "buy", item="Red Paint", amount=7)
    assert (game.money("Ann"), game.has("Ann", "Red Paint")) == ([0], 7)
    game.apply("change paint.price to 0; set Ann's money to -5")
    game.do("Ann", "buy", item="Red Paint")
    assert game.has("Ann", "Red Paint") == 8


def test_with_no_shops_nothing_is_for_sale_and_the_first_outlet_says_why_it_is_shut(world):
    assert "Nowhere in this game deals in" in world("paint").refusal("Ann", "buy", item="Red Paint")
    game = world("axes", dice=ASIDE)
    assert "sold only at the Light Paradiso Oven, on #33 " in game.refusal("Ann", "buy", item="Light Cookie")
    game.apply("build a Store on 1 for Bob")
    assert "sold only at the Light Paradiso Oven, on #33 " in game.refusal("Ann", "buy", item="Light Cookie")


@pytest.mark.clause("board.48")
def test_the_null_space_stops_gifts_of_the_players_own_items_but_no_forced_payment(world):
    game = world("board")
    game.apply('there is an item "Gem"; Ann gains 3 Gems; Bob gains 3 Gems; Bob goes to the Null Space')
    for giver, taker in (("Ann", "Bob"), ("Bob", "Ann")):
        assert "Bob is in the Null Space, where nothing" in game.refusal(giver, "give", player=taker, item="Gem")
    game.do("Ann", "give", player="Cleo", item="Gem")
    game.apply("Bob pays $7 to Ann; Bob gains 1 Warp Bubble")
    assert "Nothing can be used in the Null Space" in game.refusal("Bob", "use", item="Warp Bubble")
    assert (cash(game), game.options("Bob", "take", "item"), game.options("Stranger", "take", "item")) == (
        *([7, -7, 0, 0], {}, {}),
    )


@pytest.mark.clause("board.12")
def test_a_player_picks_up_one_when_they_may_not_take_all_and_may_aim_an_item_at_themselves(world):
    game = world("rares")
    game.apply("put 3 Jetpacks on 1; put 7 Green Paints on 1")
    assert game.told(lambda: game.do("Ann", "take", item="Jetpack")).startswith("Ann picks up 1 Jetpack on #1.")
    assert game.told(lambda: game.do("Bob", "take", item="Green Paint")).startswith("Bob picks up 7 Green Paint")
    assert "The Green Paint takes no target" in game.refusal("Bob", "use", item="Green Paint", target="Ann")
    assert game.told(lambda: game.do("Bob", "use", item="Green Paint", target="Bob")).startswith(
        "🖌️ Bob paints #1 green."
    )
    assert (game.has("Bob", "Green Paint"), game.on(1)) == (6, ["2 Jetpacks"])


@pytest.mark.clause("paint.11")
def test_a_bare_number_for_sand_means_the_users_own_board(world):
    game = world("paint")
    game.apply("place Ann on 9M; Ann gains 1 Bucket of Sand")
    assert choices(game, "Ann", "use", item="Bucket of Sand")[:2] == ["#9 (M)", "#16 (M)"]
    assert game.told(lambda: game.do("Ann", "use", item="Bucket of Sand", target=16)) == "Ann sands #16 (M)."
    assert (game.on("16M"), game.on(16), game.has("Ann", "Bucket of Sand")) == (["Sand: nobody slips"], [], 0)


def test_each_kind_of_deed_has_its_own_flag_and_anywhere_has_none():
    kinds = (Deed.LOCAL, Deed.MOVING, Deed.CASTING, Deed.USING)
    assert (bool(Deed.ANYWHERE), len({each.value for each in kinds})) == (False, 4)


def test_here_says_no_more_than_there_is_to_say(world):
    game = world("board", names=["Ann"])
    game.apply("place Ann on 9; put 3 Warp Bubbles on 9; Ann gains 1 Warp Bubble; Ann gains 2 laps")
    assert game.do("Ann", "here") == (
        "You are on #9\n- 3 Warp Bubbles\n\nYou have $10000, 2 laps, 1 Warp Bubble.\nYour turn is ready."
        "\n\n- Warp Bubble: jump to the other board"
    )
    assert sorted(game.labels[4:-2]) == ["Pick up: Warp Bubble", "Use Warp Bubble"]
    assert [(each.args, each.tone) for each in game.last[0].buttons[:4]] == [
        ({"direction": "forward", "ask": "True"}, "good"),
        ({"direction": "backward", "ask": "True"}, "plain"),
        *(({"direction": "forward"}, "plain"), ({"direction": "backward"}, "plain")),
    ]
    game.press("Ann", "Ping me for my turn")
    assert "Ping me for my turn" not in game.buttons("Ann")
    game.apply("set Ann's money to 0; set Ann's laps to 0; set Ann's Warp Bubbles to 0")
    game.admin("pause")
    assert ("\nYou have $0.\n" in game.do("Ann", "here"), game.labels) == (True, ["Board"])


def test_a_menu_offers_more_only_when_there_is_more(world):
    game = world("board", names=["Ann"])
    gems = [f"Pick up: Gem {number:02}" for number in range(81)]

    def page(number):
        game.do("Ann", "here", menu="take", page=number)
        return game.labels

    def put(numbers):
        game.apply("\n".join(f'there is an item "Gem {n:02}"; put 1 "Gem {n:02}" on 1' for n in numbers))

    put(range(20))
    assert page(1) == page(0) == [*gems[:20], "Back"]
    put([20])
    assert (page(1)[-2:], page(2)) == (["More…", "Back"], [gems[20], "Back"])
    put(range(21, 40))
    assert page(2) == [*gems[20:40], "Back"]
    put(range(40, 61))
    assert page(3) == [*gems[40:60], "More…", "Back"]
    game.press("Ann", "More…")
    assert game.labels == [gems[60], "Back"]


def test_a_move_ends_with_a_receipt_or_else_with_its_story(world):
    game = world("paint")
    assert (game.do("Ann", "walk"), game.labels) == ("You are on #2, blue.", ["What can I do here?", "Board"])
    assert game.latest.startswith("🚶 Ann walks from #1 to #2 ")
    game.apply("Bob gains 1 Warp Bubble; when a player arrives; player goes to the Null Space; end")
    reply = game.do("Bob", "use", item="Warp Bubble")
    assert (reply.startswith("🫧 Bob takes a Warp Bubble to #1 (M)"), "Bob goes to the Null Space" in reply) == (
        True,
        True,
    )


def test_the_boards_lend_their_buttons_picture_and_places_to_other_pages(world):
    game = world("board", start=False)
    assert game.look(lambda state: state.hooks.ask(PublicPictures())) == []
    assert "set out when the game starts" in game.refusal("Ann", "here")
    game.do("Ann", "start")
    game.apply("place Bob on 7M; Cleo goes to the Null Space")
    assert [each.name for each in game.look(lambda state: state.hooks.ask(PublicPictures()))] == ["board.png"]
    assert {"Here", "Board"} <= {each.label for each in game.look(lambda state: state.hooks.ask(Shortcuts()))}
    assert game.look(lambda state: state.hooks.ask(TurnsAreWaitedFor())) == [True]
    roster = game.do("Ann", "roster")
    assert ("Bob (#7 (M))" in roster, "Cleo (Null Space)" in roster) == (True, True)
    assert (game.do("Cleo", "board"), game.labels[:3]) == ("The boards", ["Board A alone", "Board M alone", "In words"])
    assert "turn is ready" not in game.do("Cleo", "todo")
    game.do("Ann", "board")
    assert game.press("Ann", "Both boards") == "The boards"
    assert game.press("Ann", "In words").split("\n")[1:3] == ["#1 Ann and Dev", "#2 "]


def test_nobody_in_the_null_space_is_told_that_their_turn_is_ready(world):
    game = world("board")
    game.do("Ann", "notify", turns=True)
    game.turn("Ann", 1, 2)
    game.apply("Ann goes to the Null Space")
    assert game.fire("board.wait") == ""


def test_effects_read_where_a_player_is_and_what_is_around_them(world):
    game = world("robot")
    game.apply("place Ann on 9M; place Cleo on 9M; place Bob on 4M; Bob goes to the Null Space")
    asked = ("in null space", "board", "heading")
    assert [[game.ask(f"{who}'s {each}") for each in asked] for who in ("Ann", "Bob")] == [
        *([False, "M", "right"], [True, "M", "right"])
    ]
    assert [each.name for each in game.ask("Ann's square's players")] == ["Ann", "Cleo"]
    assert (game.ask("Ann's square's board"), game.ask("count(squares)"), game.ask("count(pieces)")) == ("M", 72, 5)
    assert game.ask("robot's kind") == "robot"
    assert "kind" in game.bad('announce "{Ann\'s kind}"')
    said = game.told(lambda: game.apply("Dev is pushed to 7; put 13 Warp Bubbles on 7; remove 20 Warp Bubbles from 7"))
    assert "Dev is pushed to #7." in said
    assert "Put on #7: 13 Warp Bubbles.\nRemoved from #7: 13 Warp Bubbles." in said
    assert "from 0 to 1,000" in game.bad("Dev moves 1001 squares forward")


def test_a_seal_refuses_an_admins_jump_skips_a_standing_rules_and_yields_to_a_placing(world):
    game = world("spells", "shops", "rares", "sky", "transit", "robot")
    game.apply("Dev keeps up Planar Seal")
    for effects in ("Ann jumps to 7M", "Ann is pushed to 7M"):
        assert "The Planar Seal holds" in game.bad(effects)
    game.apply("when a player takes a turn; player is placed on 9M; end; place Bob on 7M")
    assert "The Planar Seal holds" in game.turn("Ann", 1, 3)
    assert "The Planar Seal holds" in game.told(lambda: game.apply("if 1d6 > 0; Cleo jumps to 7M; end"))
    assert list(map(game.where, ("Ann", "Bob", "Cleo"))) == ["#5", "#7 (M)", "#1"]


def test_players_rules_forbid_no_placing_banishing_or_return_and_no_other_pieces_move(world):
    game = world("robot")
    game.apply("Bob goes to the Null Space; forbid when a player moves")
    game.apply("when a player votes; Ann is placed on 7; Cleo goes to the Null Space; end")
    game.vote(game.propose("Ann"), Dev="yes")
    game.fire("board.exile", "Bob", **{"return": [13]})
    game.fire("robot.step")
    assert list(map(game.where, ("Ann", "Bob", "Cleo", "Robot"))) == ["#7", "#13", "the Null Space", "#2"]


def test_random_play_is_given_money_jumps_turns_and_enough_squares_to_win_on(world):
    game = world("paint", settings={"boards.squares": "13", "square_win.number": "23"})

    def windfalls():
        return Counter(game.look(lambda state: state.hooks.ask(Windfalls(game.player(state, "Bob")))))

    found = windfalls()
    often = ('"Bob" gains 4000 money', '"Bob" jumps to random(squares)', 'set "Bob"\'s hours to wait to 0')
    assert [found[each] for each in often] == [15, 12, 6]
    once = ('"Bob" gains 1 "Red Paint"', "if 1d3 = 1; add 11 squares; end", "paint random(squares) orange")
    assert ([found[each] for each in once], found['"Bob" gains 1 "lap"']) == ([1, 1, 1], 0)
    game.apply('there is an item "Gem"; change square_win.number to 5')
    assert [windfalls()[each] for each in ("if 1d3 = 1; add 1 squares; end", '"Bob" gains 1 "Gem"')] == [1, 0]


def test_a_digest_counts_each_line_that_it_leaves_out_and_offers_the_boards_in_words(world):
    game = world("robot", settings={"boards.squares": "60"})
    game.apply(f'when the robot moves; announce "{"Beep. " * 100}"; end')
    for _ in range(19):
        game.fire("robot.step")
    before = len(game.outbox("message"))
    game.fire("board.digest")
    posts = game.outbox("message")[before:]
    assert [post["text"].count("The Robot moves") for post in posts] == [4, 4, 4]
    assert posts[0]["text"].startswith("- 🤖 The Robot moves to #2.")
    assert posts[-1]["text"].endswith("… and 7 lines more.")
    assert [(each["label"], each["args"]) for each in posts[-1]["buttons"]] == [
        *(("Here", {}), ("The log", {}), ("In words", {"words": "True"}))
    ]


def test_a_lone_move_is_told_without_a_count_and_an_outage_is_not_told_twice(world):
    game = world("robot", running=("robot",))
    game.outage(hours=11)
    assert game.fire("board.digest") == ""
    game.fire("robot.step")
    assert game.fire("board.digest").endswith("- 🤖 The Robot moves to #4.")


def test_what_comes_next_names_the_soonest_of_each_kind_that_is_running(world):
    game = world("paint")
    assert game.do("Ann", "world.next") == "What the world will do next\nNothing is due."
    game.apply("paint 7 yellow")
    game.wait(hours=1)
    game.apply("paint 5 yellow; paint 3 yellow")

    def next_fade():
        (line,) = game.do("Ann", "world.next").split("\n")[1:]
        return line.rpartition(": ")[2]

    def spoil(**columns):
        def work(state):
            fades = (each for each in state.state.all(Timer) if each.kind == "paint.fades" and not each.failure)
            timer = min(fades, key=lambda each: each.id)
            for column, value in columns.items():
                setattr(timer, column, value)

        game.change(work)

    assert next_fade() == "#7"
    spoil(failure="It broke.")
    assert next_fade() == "#5"
    spoil(asleep_since=game.now - timedelta(minutes=1))
    assert next_fade() == "#3"
