"""What `/here`, `/board`, `/me`, the lists and the digest show, and which buttons they offer."""

import pytest

from bot.api import Option
from bot.engine.timers import when
from cogs.nomopoly.board import marks
from cogs.nomopoly.board.acts import choose
from cogs.nomopoly.robot.deck import give
from cogs.nomopoly.spells.casting import cast_a_spell
from tests.harness.scenes import ASIDE, choices


def letters(game, address):
    return game.look(
        lambda state: [(each.glyph, each.letters) for each in marks.by_square(state)[game.square(state, address)]]
    )


def offered(*values):
    return choose("Whom?", cast_a_spell, "target", [Option(each, each) for each in values])


def test_a_choice_has_a_button_for_up_to_25_options_that_fit_in_an_id():
    escaped = "|||%%%%%"
    asked = offered("a" * 62, "b" * 63, escaped + "c" * 38, escaped + "d" * 39)
    assert [button.args["target"][-1] for button in asked.buttons] == ["a", "c"]
    assert str(asked) == "Whom? For others, give `target` in the command."
    assert (str(offered(*"abcde" * 5)), len(offered(*"ab" * 13).buttons)) == ("Whom?", 25)
    assert str(offered()) == "Whom? There is nothing to choose from just now."


@pytest.mark.clause("board.5", "board.12")
def test_here_lists_the_square_then_what_is_within_reach_then_the_players_own_things(boards):
    game = boards("paint")
    game.apply("place Ann on 5; place Bob on 5; place Cleo on 4; place Dev on 6; put 2 Warp Bubbles on 5")
    game.apply("put 1 Warp Bubble on 6; Ann gains 1 Red Paint")
    assert game.do("Ann", "here").split("\n")[:9] == [
        *("You are on #5, red", "- Bob", "- 2 Warp Bubbles", ""),
        *("Within reach, #4: Cleo.", "Within reach, #6: Dev; 1 Warp Bubble.", ""),
        *("You have $10000, 1 Red Paint.", "Your turn is ready."),
    ]
    assert game.labels[:4] == ["Roll forward", "Roll backward", "Walk to #6", "Walk to #4"]
    assert game.labels[-2:] == ["Board", "Ping me for my turn"]
    assert game.options("Ann", "take", "item") == {"Warp Bubble": "Warp Bubble (2)"}
    assert (letters(game, 5), letters(game, 6)) == ([("item", "2")], [("item", "")])
    game.apply("Ann goes to the Null Space")
    assert "You return from the Null Space <t:" in game.do("Ann", "here")
    assert "You have no square." in game.do("Ann", "me")
    assert "You return" not in game.do("Bob", "here")


def test_three_buttons_of_a_kind_fold_into_a_menu_with_twenty_to_a_page(boards):
    game = boards("board")
    for number in range(42):
        game.apply(f'there is an item "Gem {number:02}"; put 1 "Gem {number:02}" on 1')
        if number in (1, 2):
            picks = [label for label in game.buttons("Ann") if label.startswith("Pick")]
            assert picks == (["Pick…"] if number == 2 else ["Pick up: Gem 00", "Pick up: Gem 01"])
    gems = [f"Pick up: Gem {number:02}" for number in range(42)]
    assert game.buttons("Ann", "take") == [*gems[:20], "More…", "Back"]
    game.press("Ann", "More…")
    assert game.labels == [*gems[20:40], "More…", "Back"]
    game.press("Ann", "More…")
    assert game.labels == [*gems[40:], "Back"]


def test_the_board_offers_the_views_that_it_is_not_showing(boards):
    game = boards("board", start=False, settings={"boards.squares": "2"})
    assert "set out when the game starts" in game.refusal("Ann", "board")
    game.do("Ann", "start")
    assert (game.do("Ann", "board"), game.labels) == (
        "Your surroundings",
        ["Board A alone", "Board M alone", "Both boards", "In words", "Here", "Share"],
    )
    assert (game.press("Ann", "Board M alone"), game.labels) == (
        "Board M",
        ["Board A alone", "Both boards", "In words", "Here", "Share"],
    )
    assert game.press("Ann", "In words").split() == ["The", "boards", "#1", "(M)", "#2", "(M)"]
    assert (game.do("Ann", "board", both=True), "Both boards" in game.labels) == ("The boards", False)
    game.do("Ann", "board", only="A")
    assert game.labels[0] == "Board M alone"
    assert game.last[0].picture.alt.startswith("A map of board A with 2 squares. The button")


def test_a_player_who_asks_is_pinged_when_their_wait_ends(boards):
    game = boards("board")
    game.do("Ann", "notify", turns=True)
    for name in ("Ann", "Bob"):
        game.turn(name, 1, 2)
    due = game.look(lambda state: when(state, state.clock + state.settings.duration("turns.wait")))
    assert f"Your next turn is {due}." in game.do("Ann", "me")
    assert ("turn is ready" in game.do("Ann", "todo"), "Ping me for my turn" in game.buttons("Ann")) == (False, False)
    game.wait(hours=72)
    assert ("Ann's turn is ready" in game.story, "Bob's turn is ready" in game.story) == (True, False)
    assert "Your turn is ready. You are on #4." in game.do("Ann", "todo")


@pytest.mark.clause("board.14")
def test_what_comes_next_is_in_order_of_time_and_drawn_times_stay_secret(world):
    game = world("robot", "sky", running=("robot", "cloud", "wind"))
    game.turn("Ann", 1, 1)
    public, secret = game.do("Ann", "world.next").split("\n\nAt secret times\n")
    assert [line.partition(") ")[2] for line in public.split("\n")[1:4]] == [
        *("The Ominous Cloud moves", "The Robot moves", "The wind may change")
    ]
    assert ("wait" in public, secret) == (False, "- A paint ball strikes\n- A snowball strikes")


def test_a_long_digest_takes_three_posts_and_counts_the_lines_left_out(world):
    game = world("robot")
    game.apply(f'when the robot moves; announce "{"Beep. " * 230}"; end')
    for _ in range(11):
        game.fire("robot.step")
    before = len(game.outbox("message"))
    game.fire("board.digest")
    posts = game.outbox("message")[before:]
    assert [(post["text"].count("The Robot moves"), "picture" in post) for post in posts] == [
        *((2, False), (2, False), (2, True))
    ]
    assert posts[-1]["text"].endswith("… and 5 lines more.")
    assert game.fire("board.digest") == ""


@pytest.mark.clause("buildings.1", "buildings.3", "buildings.4")
def test_buildings_are_listed_and_offered_by_owner_and_by_what_they_hold(boards):
    game = boards("shops", dice=ASIDE)
    assert "Nothing is built yet." in game.do("Ann", "building.list")
    game.apply("build a House on 1 for Ann; build a Store on 2 for Bob; build a Small Warehouse on 36 for Cleo")
    game.apply('build a House on 9 for Bob; put 2 Warp Bubbles in "House 1"; Bob gains 4 Warp Bubbles')
    listed = game.do("Ann", "building.list")
    assert "#1: House 1, owned by Ann, rent $100, holding 2 Warp Bubbles\n#2: Store 1, owned by Bob\n" in listed
    assert "\nHouse, $250: " in listed
    assert "You own Store 1 on #2, House 2 on #9." in game.do("Bob", "me")
    assert (len(game.ask("Bob's buildings")), "You own" in game.do("Dev", "me")) == (2, False)
    assert sorted(each for each in game.buttons("Bob") if each.startswith(("Take", "Lock", "Cut", "Demolish"))) == [
        *("Cut a Key to Store 1", "Demolish Store 1, $100", "Lock Store 1", "Take from House 1…")
    ]
    assert game.options("Bob", "demolish", "building") == {"Store 1": "Store 1 on #2"}
    assert game.options("Dev", "building.take", "item") == {"Warp Bubble": "Warp Bubble (2)"}
    assert "has room for only 1 more item " in game.refusal(
        "Bob", "building.store", building="House 1", item="Warp Bubble", amount=2
    )
    game.do("Bob", "building.store", building="Small Warehouse 1", item="Warp Bubble", amount="half")
    assert "Bob stores 2 Warp Bubbles in Small Warehouse 1." in game.latest
    assert "already unlocked" in game.refusal("Bob", "building.unlock", building="Store 1")
    game.do("Bob", "building.lock", building="Store 1")
    assert (game.latest, "Unlock Store 1" in game.buttons("Bob")) == ("Bob locks Store 1.", True)
    assert "already locked" in game.refusal("Bob", "building.lock", building="Store 1")
    for name in ("Ann", "Cleo"):
        assert "belongs to Bob" in game.refusal(name, "building.unlock", building="Store 1")
    assert "That building is gone" in game.refusal("Bob", "demolish", building=999_999)


@pytest.mark.clause("shops.7", "shops.12", "shops.13")
def test_a_holder_is_told_of_the_next_bond_to_mature_and_of_those_that_have(boards):
    game = boards("shops", dice=ASIDE)
    game.apply('Ann gains 1 "2 Week Bond"; Ann gains 2 "1 Week Bond"; build a Store on 1 for Bob')
    week = game.look(lambda state: when(state, state.clock + state.settings.duration("bond_1.term")))
    assert f"Your next Bond to mature is a 1 Week Bond, {week}." in game.do("Ann", "me")
    assert f"the first matures {week}" in game.refusal("Ann", "redeem")
    game.wait(days=7)
    assert "You have 2 mature Bonds, for the Bank, on #35 (M), or a Store." in game.do("Ann", "todo")
    assert game.options("Ann", "redeem", "bond") == {"1 Week Bond": "1 Week Bond: $1020"}
    game.do("Ann", "redeem", bond="1 Week Bond")
    assert ("redeems 1 Bond for $1020" in game.latest, "a fee of $5" in game.latest) == (True, True)


@pytest.mark.clause("shops.8", "forest.5", "forest.7", "gangs.13", "dweebles.1")
def test_marks_carry_their_counts_and_letters(world):
    game = world("forest", "gangs", "dweebles")
    game.apply("place Ann on 5; set Ann's square's trapdoors to 1; place Ann on 7; set Ann's square's trapdoors to 2")
    game.apply("plant a tree on 9; the tree on 9 bears 1 ripe bill; plant a tree on 10; plant a tree on 12")
    game.apply("the tree on 12 bears 2 ripe bills; spray a red Shark on 14; a green Dweeble appears on 15")
    assert [letters(game, each)[0] for each in (5, 7, 9, 10, 12, 14, 15)] == [
        *(("trapdoor", ""), ("trapdoor", "2"), ("money_tree", ""), ("tree", ""), ("money_tree", "")),
        *(("graffito", "S"), ("dweeble", "G")),
    ]
    game.apply("place Ann on 12")
    assert game.options("Ann", "pluck", "value") == {"100": "2 bills of $100"}
    game.wait(hours=5)
    game.use("Ann", "Fertilizer")
    game.wait(days=2)
    assert game.on(12)[0].endswith(", fertilized for 5 days")


@pytest.mark.clause("forest.13")
def test_a_mills_owner_is_offered_its_fee_and_others_with_a_log_its_use(boards):
    game = boards("forest", dice=ASIDE)
    game.apply("build a Paper Mill on 1 for Bob; Ann gains 1 Log; Cleo gains 1 Log")
    offers = [[each for each in game.buttons(name) if each.startswith(("Mill", "Set"))] for name in game.roster()]
    assert offers == [["Mill a Log, $1"], ["Set the fee (now $1)…"], ["Mill a Log, $1"], []]
    game.buttons("Bob")
    game.submit("Bob", game.press("Bob", "Set the fee (now $1)…"), dollars=7)
    assert "Bob sets the fee at Paper Mill 1 to $7 " in game.latest
    game.do("Bob", "mill.fee", dollars=1)
    game.do("Cleo", "mill.paper", building="Paper Mill 1", agreed=7)
    game.apply("set Ann's square's building's fee to 0")
    assert (game.has("Cleo", "money"), game.ask("Ann's square's building's fee")) == (9_999, 1)


@pytest.mark.clause("spells.2", "spells.3", "spells.4", "spells.20")
def test_spells_are_listed_with_their_terms_and_a_shortfall_says_how_long_it_will_last(boards):
    game = boards("spells", "forest", dice=ASIDE)
    listed = game.do("Ann", "spell.list")
    for terms in ("Plane Shift, 50 ME: ", "Mana Shield, 30 ME, upkeep 0.2 ME: ", "Dispel, 30 ME (varies): "):
        assert terms in listed
    assert "Burning Bolt, 400 ME (varies), Destruction: " in listed
    game.apply("Bob keeps up Mana Shield; set Bob's mana to 13; set Bob's realm to \"Travel\"; set Ann's mana to 49")
    assert "you have 49 ME, enough in 1 hour." in game.refusal("Ann", "cast", spell="Plane Shift")
    assert "you have 13 ME, enough in 4 days 13 hours." in game.refusal("Bob", "cast", spell="Shove", target="Ann")
    assert "Your Realm is Travel.\nYou keep up Mana Shield (0.2 ME)." in game.do("Bob", "me")
    assert ["keep up" in game.do(name, "me") for name in ("Ann", "Cleo")] == [False, False]
    assert "Bob keeps up Mana Shield." in game.do("Ann", "status")
    assert ["Choose your Realm" in game.do(name, "todo") for name in ("Ann", "Bob")] == [True, False]
    game.apply("Bob keeps up Mastery; Bob gains 150 mana")
    assert game.refusal("Bob", "cast", spell="Path Finding", target="Ann").endswith("you have 163 ME.")
    assert game.options("Cleo", "spell.cancel", "spell") == {}
    game.apply('set Cleo\'s realm to "Destruction"; Cleo gains 400 mana')
    assert choices(game, "Cleo", "cast", spell="Burning Bolt") == ["#27"]
    assert choices(game, "Cleo", "cast", spell="Planar Shove") == ["Ann", "Bob", "Dev"]
    assert "already Destruction" in game.refusal("Cleo", "cast", spell="Changing Mindset", target="Destruction")


@pytest.mark.clause("robot.6", "robot.7")
def test_a_hand_counts_its_copies_and_the_deck_shows_only_what_is_public(world):
    game = world("robot")
    for name, kind in (("Ann", "up"), ("Bob", "smile"), ("Bob", "smile"), ("Bob", "warp"), ("Cleo", "down")):
        game.change(lambda state, name=name, kind=kind: give(state, game.player(state, name), kind))
    game.do("Bob", "me")
    lines = game.do("Bob", "robot.hand").split("\n")
    assert [line.partition(":")[0] for line in lines] == ["Your hand", "Smile ×2", "Warp"]
    assert "Smile ×2, Warp" in game.admin("peek", secret="hand of Bob")
    assert choices(game, "Bob", "robot.place", card="Warp") == ["#1", "#36", "#2"]
    game.press("Bob", "#2")
    game.do("Bob", "robot.place", card="Smile", square=2)
    assert "Bob lays Smile on #2, discarding Warp " in game.latest
    game.apply("lay Up on 2")
    assert game.do("Dev", "robot.deck").split("\n")[1:] == [
        *("The draw pile has 365 cards.", "Hands: Ann 1, Bob 1, Cleo 1 and Dev 0."),
        *("Laid: Up on #2.", "Discards, top first: Smile, Warp."),
    ]


@pytest.mark.clause("gangs.6", "gangs.7")
def test_the_gangs_are_listed_with_their_leaders_first_and_their_own_buildings(world):
    game = world("gangs", "buildings").disband()
    game.enlist(Ann="green", Bob="green", Cleo="yellow")
    game.apply("set Bob's twin's mojo to 2")
    game.hideout("yellow", "20M")
    assert game.do("Ann", "gang.list").split("\n")[1:9] == [
        *("Yellow Gang: 1 member, $0", "- Cleo's twin: #20 (M), mojo 0, leader, inside Hideout 1"),
        *("- Hideout 1 on #20 (M)", "Green Gang: 2 members, $0", "- Bob's twin: #1 (M), mojo 2, leader"),
        *("- Ann's twin: #1 (M), mojo 0", "Gangless", "- Dev's twin: #1 (M)"),
    ]
    assert "Your twin: #1 (M), in the Green Gang." in game.do("Bob", "me")
    assert "Your twin: #1 (M), gangless." in game.do("Dev", "me")
    assert game.on("1M")[1:] == ["Bob's twin (the Green Gang)", "Dev's twin (gangless)"]
    game.apply("set Ann's twin's mojo to -1000000")
    for mojo in ("1000001", "-1000001", "0.5"):
        assert "whole number, up to 1,000,000" in game.bad(f"set Ann's twin's mojo to {mojo}")


@pytest.mark.clause("jekyll.7", "pastimes.8", "paint.11", "rares.7")
def test_an_action_that_lacks_an_amount_or_a_square_offers_those_that_would_work(world):
    game = world("jekyll", "pastimes", "rares", settings={"charity.least": "11"})
    assert choices(game, "Ann", "donate") == ["$11", "$55", "$100"]
    game.apply("set fishing hole number to 9; place Ann on 9; Ann gains 1 Bucket of Sand")
    assert game.buttons("Ann", "fish") == [
        *("Fish, $200", "Fish with 1 Good Bait, $300", "Fish with 2 Good Bait, $400", "Back")
    ]
    assert choices(game, "Ann", "use", item="Bucket of Sand") == ["#9", "#16", "#8", "#4", "#10"]
    game.apply("place Bob on 4; Bob gains 1 Jetpack")
    assert choices(game, "Bob", "use", item="Jetpack") == ["#3", "#3 (M)", "#2", "#2 (M)"]


def test_here_explains_only_the_spells_buildings_and_cards_that_it_offers(boards):
    game = boards("spells", "buildings")
    game.apply("set Ann's money to 300; Ann gains 30 mana; put 1 Warp Bubble on 1")
    explained = game.do("Ann", "here").split("\n\n")[-1].split("\n")
    assert sorted(line.partition(":")[0] for line in explained) == ["- House, $250", "- Mana Shield, 30 ME"]
    assert game.do("Ann", "here", menu="cast").split("\n")[1:] == [each for each in explained if "Shield" in each]
    assert "You have $300" in game.do("Ann", "here", menu="walk")


def test_the_boards_in_words_stay_in_words_from_page_to_page(boards):
    game = boards("board", settings={"boards.squares": "300"})
    game.do("Ann", "board", words=True, only="M")
    assert ("(M)" in game.press("Ann", "Next"), game.last[0].picture) == (True, None)
