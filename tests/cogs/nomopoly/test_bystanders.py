"""What happens to one building, tree, gang, spell or player leaves alone those that came before it and after it."""

from datetime import timedelta

import pytest

from cogs.nomopoly.board.marks import Marks
from models import Timer
from tests.harness.scenes import ASIDE, cash, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

THREE = ("Ann", "Bob", "Cleo")


@pytest.mark.clause("buildings.5", "buildings.11", "board.46")
def test_only_the_demolished_building_loses_its_keys_its_contents_and_its_damage(world):
    game = world("gangs", "buildings").disband()
    for number, (name, square) in enumerate(zip(THREE, (5, 9, 14), strict=True), 1):
        game.apply(f"place {name} on {square}; build a House on {square} for {name}")
        game.apply(f"put {number} Warp Bubbles in \"House {number}\"; set {name}'s square's building's vandalism to 2")
        game.do(name, "building.key", building=f"House {number}")
    game.apply('put 1 Warp Bubble in "House 2"; Ann gains 1 Red Paint')
    assert "can't hold" in game.bad('put 1 Warp Bubble in "House 2"')
    game.do("Bob", "demolish", building="House 2")
    assert ["Key to House" in game.do(name, "me") for name in THREE] == [True, False, True]
    assert (showing(game, "2 acts of vandalism"), game.has("Ann", "Red Paint")) == ([5, 14], 1)
    assert (game.shows(5, "holding 1 Warp Bubble"), game.shows(14, "holding 3 Warp Bubbles")) == (True, True)
    game.apply("build a House on 20 for Dev")
    assert game.on(20) == ["House 2, owned by Dev, rent $100"]


@pytest.mark.clause("buildings.3", "shops.3", "forest.13")
def test_a_locked_store_serves_nobody_and_an_open_one_everyone_but_its_owner(world):
    game = world("forest")
    game.apply('build a Store on 1 for Bob; lock "Store 1"; build a Paper Mill on 2 for Bob')
    for name in THREE:
        assert "takes a Store" in game.refusal(name, "buy", item="Fertilizer")
    game.apply("unlock \"Store 1\"; set Ann's money to 225; set Cleo's money to 224")
    assert "costs $225; you have $224" in game.refusal("Cleo", "buy", item="Fertilizer", amount=3)
    game.do("Ann", "buy", item="Fertilizer", amount=3)
    game.do("Dev", "buy", item="Bungee Cord", amount=2)
    assert (game.has("Ann", "money"), cash(game)[1]) == (0, 3 * 23 + 2 * 105)
    for name in ("Ann", "Cleo"):
        game.apply(f"{name} gains 1 Log; {name} gains 1 money")
        game.do(name, "mill.paper")
        assert "that is yours" in game.refusal(name, "mill.fee", dollars=5)


@pytest.mark.clause("forest.5", "forest.6", "forest.7")
def test_each_tree_keeps_its_own_bills_and_its_own_pace(world):
    game = world("forest", settings={"bills.soonest": "200 days", "bills.latest": "200 days"})
    for square in (5, 9, 14, 20):
        game.apply(f"plant a tree on {square}")
        game.fire("forest.sprouting", f"#{square}")
    game.apply("place Ann on 9; place Bob on 14; change fertilizer.speed to 3")
    game.wait(hours=6)
    game.use("Ann", "Fertilizer")
    assert [game.due_in("forest.climbing", f"#{each}") for each in (5, 9, 14)] == [
        timedelta(hours=each) for each in (18, 6, 18)
    ]
    game.wait(hours=18)
    assert "plucks 1 bill on #14: $2." in game.told(lambda: game.do("Bob", "pluck"))
    assert [game.on(each)[0].partition(",")[0] for each in (5, 9, 14, 20)] == [
        *("A tree bearing $2", "A tree bearing $5", "A tree", "A tree bearing $2")
    ]
    game.apply("fell the tree on 9; change bills.values to 3")
    assert [game.on(each) for each in (5, 9, 20)] == [["A tree bearing $3"], [], ["A tree bearing $3"]]


@pytest.mark.clause("axes.12", "axes.15", "axes.16")
def test_a_challenge_binds_only_its_own_target(world):
    game = world("axes", dice=ASIDE)
    game.apply("for each p in players; p gains 1 Ax; end; place Dev on 20M; build a Store on 1 for Dev")
    game.do("Dev", "challenge", player="Bob", kind="Normal")
    assert list(game.options("Dev", "challenge", "player")) == ["Ann", "Cleo"]
    assert [each for each in game.buttons("Dev") if "Challenge" in each] == ["Challenge Ann…", "Challenge Cleo…"]
    for name in ("Ann", "Cleo"):
        game.do(name, "buy", item="Ax")
    assert "rejects Dev's Challenge.\nDev gains 1 Honor" in game.told(lambda: game.answer(Bob="reject"))
    game.do("Dev", "challenge", player="Cleo", kind="Normal")
    assert "by silence.\nDev gains 1 Honor" in game.told(lambda: game.wait(days=3))


@pytest.mark.clause("spells.11", "spells.17", "spells.21")
def test_a_running_spell_belongs_to_its_caster_alone(world):
    game = world("spells", "forest", dice=ASIDE)
    game.apply("Bob keeps up Mastery; Bob keeps up Terrorism; Bob keeps up Mana Shield; plant a tree on 2")
    game.apply("for each p in players; p gains 50 mana; end")
    for name in ("Ann", "Cleo"):
        game.turn(name, 1, 2)
        game.do(name, "cast", spell="Plane Shift")
    assert "keep up Mastery of the Shifting Forest (0.9 ME), Terrorism (1.5 ME) and Mana" in game.do("Bob", "me")
    game.fire("spells.hourly", terrorism=[200, 200, 200])
    assert len(game.thrown("terrorism")) == 1
    game.turn("Bob", 1, 2)
    assert [game.where(name) for name in THREE] == ["#3 (M)", "#4", "#3 (M)"]
    assert "Terrorism" not in game.do("Bob", "me")


@pytest.mark.clause("gangs.23", "gangs.24", "gangs.25", "police.11")
def test_each_gang_has_its_own_hideout_and_a_siege_pins_down_only_those_who_are_in_it(world):
    game = world("police", names=(*THREE, "Dev", "Eve", "Finn", "Gus")).disband()
    game.enlist(Ann="red", Bob="blue", Cleo="green", Dev="red", Eve="blue", Finn="green", Gus="yellow")
    for colour, square in (("red", "10M"), ("blue", "20M"), ("green", "30M")):
        game.hideout(colour, square)
    assert [game.twin(name) for name in THREE] == ["#10 (M)", "#20 (M)", "#30 (M)"]
    game.apply("; ".join(f"set {name}'s twin's mojo to 1" for name in ("Dev", "Eve", "Finn")))
    game.put_twins(Gus="20M")
    assert showing(game, "A Siege") == ["20M"]
    for name in THREE:
        game.twin_turn(name, 1, 2)
    assert [game.twin(name) for name in THREE] == ["#13 (M)", "#20 (M)", "#33 (M)"]
    assert ["holding" in game.on(each)[0] for each in ("10M", "20M", "30M")] == [True] * 3
    game.put_twins(Ann="10M", Cleo="30M", Gus="1M")
    assert showing(game, "A Siege") == []


@pytest.mark.clause("gangs.4", "gangs.23")
def test_twins_in_a_hideout_take_their_room_from_its_items(world):
    game = world("gangs", "buildings", settings={"hideout.capacity": "6"}).disband()
    game.apply('build a Small Warehouse on 20M for Dev; put 2 Red Paints in "Small Warehouse 1"')
    game.apply('put 7 Warp Bubbles in "Small Warehouse 1"; the Green Gang seizes "Small Warehouse 1"')
    assert game.shows("20M", "holding 2 Red Paint")
    held = []
    for mojo, name in enumerate(THREE, 1):
        game.enlist(**{name: "green"})
        game.apply(f"set {name}'s twin's mojo to {mojo}")
        held.append(game.on("20M")[0].partition(" Warp Bubble")[0][-1])
    assert held == ["3", "2", "1"]


@pytest.mark.clause("gangs.19", "gangs.21")
def test_a_sale_moves_only_that_buildings_threat_to_its_new_owner(world):
    game = world("gangs", "buildings").disband()
    game.enlist(Ann="green", Bob="green", Cleo="green")
    for name, square in zip(THREE, ("10M", "20M", "30M"), strict=True):
        game.apply(f"build a House on {square} for Dev")
        game.twin_lands(name, square)
    game.apply('Ann takes over "House 2"')
    assert [len(game.questions(name)) for name in ("Ann", "Dev")] == [1, 2]
    game.apply('demolish "House 1"')
    assert ["threatening" in game.about_twin(name) for name in THREE] == [False, True, True]


@pytest.mark.clause("robot.15", "robot.16", "robot.19", "robot.9")
def test_a_card_reaches_only_its_own_row_column_or_colour_and_does_nothing_else(world):
    game = world("robot", "spells")
    game.apply("place Ann on 2; place Bob on 16; place Cleo on 27; place Dev on 29; paint 2 green; paint 29 yellow")
    for card in ("Money-giving", "Money-taking", "Energy"):
        game.apply(f"lay {card} on 15; place the Robot on 14")
        assert game.fire("robot.step").count("\n") == 2
    assert (cash(game), game.everyones("mana")) == ([0, -100, 100, 0], [0, 0, 100, 0])


@pytest.mark.clause("pastimes.6", "pastimes.7", "pastimes.9")
def test_bingo_takes_only_its_own_cards_and_marks_each_square_once(world):
    game = world("pastimes", "shops", dice={"bingo": [3, 2, 70, *[1] * 97]})
    game.apply('Ann gains 1 "1 Week Bond"; Ann gains 1 Warp Bubble; there is an item "Yo-yo"; Ann gains 1 "Yo-yo"')
    game.do("Ann", "world.bingo", shape="A1 B1 C1", reason="A test")
    game.do("Ann", "bingo.cards")
    assert game.last[0].picture.alt == "1 Bingo Card. 3 to go, 3A, 2A, 36M."
    said = game.told(lambda: game.apply("mark 3 for Ann; mark 3 for Ann; unmark 2 for Ann; mark 2 for Ann"))
    assert [line.split(" on ")[1][0] for line in said.split("\n") if line.startswith("#")] == ["1", "0", "0", "1"]
    game.apply("mark 36M for Ann")
    game.do("Ann", "bingo.call")
    assert [game.has("Ann", each) for each in ("1 Week Bond", "Warp Bubble", "Yo-yo", "money")] == [1, 1, 1, 11_000]
    game.apply("build a Store on 1 for Bob")
    for item in ("1 Week Bond", "Bungee Cord"):
        game.do("Ann", "buy", item=item)
    assert "Your next Bond to mature" in game.do("Ann", "me")


@pytest.mark.clause("shops.4", "shops.6", "transit.8", "robot.37")
def test_buying_one_thing_sets_off_no_other_things_rule(world):
    game = world("shops", "transit", "robot")
    game.apply("build a Store on 1 for Bob; Ann gains 2 Stars; Ann gains 9000 MM")
    for item in ("Train Ticket", "Bungee Cord", "Wheelbarrow", "Horse"):
        game.do("Ann", "buy", item=item, amount=2)
    assert (game.where("Star"), game.has("Ann", "laps"), game.phase) == ("#33", 0, "running")
    assert (cash(game)[1], game.has("Bob", "MM")) == (2 * 300 + 2 * 105, 2 * 450 + 2 * 225)
    for item in ("Dog", "Thimble"):
        assert "has no use while" in game.refusal("Ann", "buy", item=item)
    game.apply("Ann gains 0.5 MM; Ann gains 0.5 laps")
    assert game.has("Ann", "laps") == 0.5


@pytest.mark.clause("board.6")
def test_a_step_heads_along_its_row_whichever_row_and_way_it_is(world):
    game = world("board")
    headings = []
    for square in (3, 9, 15, 21, 27):
        for way in ("forward", "back"):
            game.apply(f"place Ann on {square}; Ann moves 1 square {way}")
            headings.append(game.ask("Ann's heading")[0])
    assert "".join(headings) == "rllrrllrrl"
    for _ in range(3):
        game.turn("Bob", 1, 1)
    assert game.ask("Bob's turns taken") == 3


def test_the_digest_leaves_out_what_was_undone_and_what_it_has_already_told(world):
    game = world("robot", "sky")
    game.fire("robot.step")
    game.fire("board.digest")
    game.fire("sky.drifting")
    entry = game.last_entry
    game.fire("robot.step")
    game.undo_after(entry)
    game.fire("sky.drifting")
    game.fire("board.digest")
    assert game.outbox("message")[-1]["text"] == "- 🌩️ The Ominous Cloud drifts to #32. (1 more like it before.)"
    assert game.shows(32, "(the wind blows forward)")
    game.apply("place the Cloud on 5M")
    assert game.shows("5M", "(there is no wind here)")


@pytest.mark.clause("axes.31", "dweebles.2", "forest.5", "police.4", "robot.2")
def test_pieces_whose_timers_were_lost_get_them_back_at_the_next_change(world):
    game = world("axes", "dweebles", "police", "robot", "pastimes")
    game.apply("summon a Tree Spirit on 5; a red Dweeble appears on 6; build a Police Station on 9 for Bob")
    game.apply("place the Robot on 17; destroy 17")
    kinds = ("axes.spirit_turn", "dweebles.dweeble_turn", "police.patrol", "robot.reboot", "forest.climbing")
    kinds += ("forest.sprouting", "gangs.twin_turn")

    def lose_them(state):
        for timer in state.state.all(Timer):
            if timer.kind in kinds:
                state.state.remove(timer)

    game.change(lose_them)
    game.apply("add a square")
    assert [kind for kind in kinds if game.due_in(kind) is None] == []


@pytest.mark.clause("police.7", "police.8", "police.11")
def test_a_prisoner_belongs_to_one_station_and_a_siege_to_one_square(world):
    game = world("police").disband()
    game.enlist(Ann="green", Bob="green", Cleo="red")
    game.apply('build a House on 5M for Dev; the Green Gang seizes "House 1"')
    for name, square in (("Bob", "30M"), ("Dev", "34M")):
        game.apply(f"build a Police Station on {square} for {name}")
    game.apply("place Police Car 1 on 36; place Police Car 2 on 35")
    assert "inside Hideout" in game.about_twin("Ann")
    game.twin_turn("Bob", 1, 2)
    game.apply("set Bob's twin's mojo to 1")
    game.twin_turn("Ann", 1, 2)
    assert game.twin("Ann") == "#8 (M)"
    game.apply("put 5 Warp Bubbles in \"Police Station 1\"; arrest Ann's twin; set green gang's money to 300")
    game.twin_turn("Ann", 1, 3)
    assert cash(game) == [0, 0, 0, 200]


@pytest.mark.clause("life.1", "robot.5", "robot.7", "gangs.22")
def test_only_seeds_live_and_only_the_named_card_leaves_a_hand(world):
    game = world("life", "robot", "gangs").disband()
    game.fire("life.generation")
    game.apply(
        'there is an item "Yo-yo"; for each s in Ann\'s square\'s borders; put 1 "Yo-yo" on s; put 1 Log on s; end'
    )
    assert game.fire("life.generation") == ""
    for card, change in (("Down", 1), ("Smile", 1), ("Warp", 2), ("Smile", -5)):
        game.do("Ann", "world.card", player="Bob", card=card, change=change, reason="A slip")
    assert game.admin("peek", secret="hand of Bob").endswith("Down, Warp ×2")
    game.apply("build a House on 1 for Bob; set Ann's square's building's vandalism to 1")
    game.do("Ann", "gang.repair")
    assert not game.shows(1, "vandalism")


@pytest.mark.clause("spells.6", "spells.21", "board.55", "jekyll.2")
def test_a_change_of_one_setting_realm_or_face_sets_off_nothing_meant_for_another(world):
    game = world("spells", "shops", "jekyll", settings={"square_win.delay": "2 days"})
    game.apply("""set Ann's realm to "Creation"; for each p in players; p gains 3000 mana; end""")
    game.apply("Bob keeps up Mana Shield")
    game.fire("spells.hourly")
    assert (game.ask("Ann's realm"), game.ask("Bob's realm"), game.thrown("terrorism")) == ("Creation", "none", [])
    game.wait(days=1)
    game.apply("change turns.dice to 3; change boards.row to 5")
    assert game.due_in("board.grace") == timedelta(days=1)
    faces = []
    for evil in ("no", "yes", "yes", "no"):
        said = game.told(lambda evil=evil: game.apply(f"set hyde at large to {evil}"))
        glyphs = game.look(lambda state: {each.glyph for each in state.hooks.ask(Marks())})
        faces.append(("becomes" in said, "hyde" in glyphs))
    assert faces == [(False, False), (True, True), (False, True), (True, False)]
