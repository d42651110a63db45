"""What the owner of a building and its visitors are offered and told, beside other people's buildings."""

import pytest

from tests.harness.scenes import cash, choices

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

THREE = ("Ann", "Bob", "Cleo")
LOCKS = ("building.lock", "building.unlock", "building.key")


@pytest.mark.clause("buildings.1", "buildings.9")
def test_the_list_gives_each_building_and_then_what_each_kind_costs(old_world):
    game = old_world("forest", "gangs")
    assert game.do("Ann", "building.list").startswith("Buildings\nNothing is built yet.\n\nWhat can be built\n")
    game.apply(
        'build a House on 5 for Bob; build a Small Warehouse on 7M for Cleo; build a Hotel on 9 for Bob; lock "House 1"'
        '\nput 7 Logs in "Small Warehouse 1"; put 3 Papers in "Small Warehouse 1"'
    )
    built, buildable = game.do("Ann", "building.list").split("\n\nWhat can be built\n")
    assert built.split("\n")[1:] == [
        "#5: House 1, owned by Bob, locked, rent $100",
        "#7 (M): Small Warehouse 1, owned by Cleo, holding 7 Logs, 3 Papers",
        "#9: Hotel 1, owned by Bob, rent $1000",
    ]
    assert {"House, $250 + 3 Logs: earns rent", "Small Warehouse, $500: stores items"} < set(buildable.split("\n"))
    assert "Hideout" not in buildable
    assert "Hideout" not in game.options("Ann", "build", "building")
    assert [[line for line in game.do(name, "me").split("\n") if "You own" in line] for name in THREE] == [
        *([], ["You own House 1 on #5, Hotel 1 on #9."], ["You own Small Warehouse 1 on #7 (M)."])
    ]


@pytest.mark.clause("buildings.2", "buildings.11")
def test_only_the_owner_is_offered_a_buildings_lock_its_key_and_its_demolition(old_world):
    game, house = old_world("buildings"), {"building": "House 1"}
    game.apply("build a House on 2 for Bob; build a House on 9 for Bob")
    assert [game.offered(name, "demolish", *LOCKS) for name in THREE] == [
        *([], ["Demolish House 1, $250", "Lock House 1", "Cut a Key to House 1"], [])
    ]
    assert [game.options(name, "demolish", "building") for name in THREE] == [{}, {"House 1": "House 1 on #2"}, {}]
    assert game.refusal("Bob", "building.unlock", **house) == "“House 1” is already unlocked."
    assert game.says("Bob", "building.lock", **house) == "Bob locks House 1."
    assert game.refusal("Bob", "building.lock", **house) == "“House 1” is already locked."
    assert game.offered("Bob", *LOCKS) == ["Unlock House 1", "Cut a Key to House 1"]
    assert [game.offered(name, "building.store") for name in THREE] == [[], ["Store in House 1…"], []]
    for name in ("Ann", "Cleo"):
        assert game.refusal(name, "building.unlock", **house) == "“House 1” belongs to Bob."
    assert [game.says("Bob", "building.key", **house) for _ in range(2)] == ["Bob cuts a Key to House 1."] * 2
    assert game.has("Bob", "Key to House 1") == 2
    game.apply('Bob loses 5 "Key to House 1"')
    assert game.has("Bob", "Key to House 1") == 0
    game.do("Bob", "building.key", **house)
    assert game.says("Bob", "building.unlock", **house) == "Bob unlocks House 1."
    game.apply("Bob gains 3 Warp Bubbles; there is an item Yoyo; Bob gains 1 Yoyo")
    assert game.says("Bob", "demolish", **house) == "Bob demolishes House 1 on #2, for $250."
    assert (game.has("Bob", "Warp Bubble"), game.has("Bob", "Yoyo")) == (3, 1)
    assert "Key to" not in game.do("Bob", "me")


@pytest.mark.clause("buildings.5")
def test_items_are_stored_and_taken_by_number_by_share_or_by_button(old_world):
    game, shed = old_world("forest", "rares"), {"building": "Small Warehouse 1"}
    game.apply(
        'build a Store on 36 for Bob; build a Small Warehouse on 2 for Bob; build a House on 1 for Bob; lock "House 1"'
        '\nput 2 Papers in "House 1"; Ann gains 26 Logs; Ann gains 1 Stopwatch'
    )
    assert game.offered("Ann", "building.store", "building.take") == ["Store in Small Warehouse 1…"]
    assert game.options("Ann", "building.store", "item") == {"Log": "Log (26)"}
    assert game.says("Ann", "building.store", **shed, item="Log", amount="half") == (
        "Ann stores 13 Logs in Small Warehouse 1."
    )
    assert "has room for only 2 more items" in game.refusal("Ann", "building.store", **shed, item="Log", amount=3)
    assert game.says("Ann", "building.store", **shed, item="Log") == "Ann stores 1 Log in Small Warehouse 1."
    assert choices(game, "Ann", "building.store", **shed, amount="all") == ["Log (12)"]
    game.press("Ann", "Log (12)")
    assert "has no room" in game.refusal("Ann", "building.store", **shed, amount="all")
    game.apply("change small_warehouse.capacity to 7")
    assert "has no room" in game.refusal("Ann", "building.store", **shed, item="Log")
    assert game.offered("Ann", "building.take") == ["Take from Small Warehouse 1…"]
    assert game.options("Ann", "building.take", "item") == {"Log": "Log (15)"}
    assert choices(game, "Cleo", "building.take", **shed) == ["Log (15)"]
    assert game.told(lambda: game.press("Cleo", "Log (15)")) == "Cleo takes 1 Log from Small Warehouse 1."
    game.do("Dev", "building.take", **shed, item="Log", amount="all")
    assert game.everyones("Logs") == [11, 0, 1, 14]


@pytest.mark.clause("buildings.2", "buildings.10", "shops.1")
def test_a_builder_is_offered_the_vacant_squares_and_keeps_the_price_that_they_chose(old_world):
    game = old_world("forest")
    game.apply("build a House on 1 for Dev; Ann gains 1 Star; Bob gains 7 Logs; set Cleo's money to 499")
    assert game.options("Ann", "build", "square") == {"1A": "#1", "36A": "#36", "2A": "#2"}
    assert "Build Store, 1 Star" in game.offered("Ann", "build")
    assert (game.offered("Cleo", "build"), "Hotel" in game.options("Bob", "build", "building")) == ([], False)
    assert "You can build on #1, #36 or #2" in game.refusal("Bob", "build", building="Store", square=3)
    assert game.refusal("Bob", "build", building="Store", square=1).startswith("#1 already has House 1")
    assert game.labels == []
    assert choices(game, "Ann", "build", building="Store for 1 Star") == ["#36", "#2"]
    assert game.told(lambda: game.press("Ann", "#2")) == "🏗️ Ann builds Store 1 on #2, for 1 Star."
    assert choices(game, "Bob", "build", building="Store") == ["#36"]
    assert game.told(lambda: game.press("Bob", "#36")) == "🏗️ Bob builds Store 2 on #36, for $500 and 4 Logs."
    assert "Where else" not in game.refusal("Dev", "build", building="Small Warehouse")
    assert game.options("Dev", "build", "building") == {}


def test_a_name_has_up_to_40_characters_and_is_no_other_things(old_world):
    game = old_world("buildings")
    assert "already called" in game.refusal("Ann", "build", building="House", name="warp bubble")
    assert "40 characters" in game.refusal("Ann", "build", building="House", name="x" * 41)
    game.do("Ann", "build", building="House", name="x" * 40)
    for effects in ('lock "{}"', 'build a "{}" on 9 for Ann'):
        assert ["60 characters" in game.bad(effects.format("y" * length)) for length in (60, 61)] == [False, True]


def test_a_button_finds_its_own_building_or_says_that_it_is_gone(old_world):
    game = old_world("buildings")
    game.apply("; ".join(f"build a House on {square} for Ann" for square in (36, 1, 2)))
    game.do("Ann", "here", menu="demolish")
    (button,) = (each for each in game.last[0].buttons if each.label == "Demolish House 2, $250")
    assert "demolishes House 2 on #1" in game.says("Ann", "demolish", **button.args)
    assert game.refusal("Ann", "building.lock", **button.args).startswith("That building is gone.")


@pytest.mark.clause("buildings.2")
def test_an_umbrella_shares_a_square_has_no_lock_and_leaves_the_turns_building_to_do(old_world):
    game = old_world("buildings", "sky")
    game.apply("build a House on 1 for Bob")
    game.do("Ann", "build", building="Umbrella")
    assert game.offered("Ann", *LOCKS) == []
    game.do("Ann", "demolish", building="Umbrella")
    game.do("Ann", "build", building="House", square=2)
    assert [each.partition(",")[0] for each in game.offered("Ann", "build")] == ["Build Deflecto-Matic Umbrella"]
    game.do("Ann", "build", building="Umbrella", square=36)
    game.apply("switch off sky")
    assert game.on(36) == ["Deflecto-Matic Umbrella 1, owned by Ann, disused"]
    game.do("Cleo", "build", building="House", square=36)
    assert game.says("Ann", "demolish", building="Umbrella").endswith("on #36, for nothing.")


@pytest.mark.clause("buildings.1")
def test_a_building_whose_kind_is_repealed_still_fills_its_square_but_holds_and_earns_nothing(old_world):
    game = old_world("buildings")
    game.apply('building "Kiln"; capacity: 7; demolition: 13 money; end')
    game.apply('building "Pit"; capacity: -3; end')
    game.apply("build a House on 1 for Ann; build a Kiln on 2 for Ann; build a Pit on 36 for Ann")
    assert game.offered("Bob", "building.store") == ["Store in House 1…", "Store in Kiln 1…"]
    assert "Demolish Kiln 1, $13" in game.offered("Ann", "demolish")
    game.repeal("buildings.house")
    game.apply(f"repeal rule {game.book()[-2]}; Bob jumps to 1")
    assert (game.offered("Bob", "building.store"), cash(game)) == ([], [0] * 4)
    for square in (1, 2):
        assert "already has" in game.refusal("Bob", "build", building="Small Warehouse", square=square)


@pytest.mark.clause("buildings.4", "buildings.9")
def test_effects_read_and_change_a_buildings_owner_lock_and_contents(old_world):
    game, house = old_world("buildings"), "Ann's square's building"
    assert "Bob now has House 1, on #1." in game.decrees("build a House on 1 for Bob; build a House on 9 for Bob")
    assert "#1 already has House 1" in game.bad("build a Hotel on 1 for Ann")
    assert [game.ask(f"count({name}'s buildings)") for name in THREE] == [0, 2, 0]
    assert [game.ask(f"{house}'s {each}") for each in ("name", "kind", "locked")] == ["House 1", "House", False]
    assert "Locked: House 1." in game.decrees('lock "House 1"')
    assert game.ask(f"{house}'s locked") is True
    assert "Unlocked: House 1." in game.decrees('unlock "House 1"')
    game.apply(f"set {house}'s locked to yes; set {house}'s owner to Cleo")
    assert game.on(1) == ["House 1, owned by Cleo, locked, rent $100"]
    assert "Dev pays Cleo $100 in rent for House 1." in game.decrees("Dev jumps to 1")
    assert "Put in House 1: 2 Warp Bubbles." in game.decrees('put 2 Warp Bubbles in "House 1"')
    assert "can't hold" in game.bad('put 1 money in "House 1"')
    assert "Emptied: House 1." in game.decrees('empty "House 1"')
    assert "Dev now owns House 1." in game.decrees('Dev takes over "House 1"')
    assert "Demolished" not in game.decrees("demolish the building on 2")
    assert "Demolished: House 2, which belonged to Bob." in game.decrees("demolish the building on 9")
    assert (game.on(1), game.ask("count(buildings)")) == (["House 1, owned by Dev, locked, rent $100"], 1)


@pytest.mark.clause("buildings.1", "buildings.4")
def test_a_building_goes_with_its_square_or_its_owner_and_is_not_traded_into_the_null_space(old_world):
    game = old_world("buildings")
    game.apply("build a House on 5 for Ann; build a House on 6 for Bob; build a House on 7 for Cleo")
    assert "Gone: House 1, which belonged to Ann." in game.decrees("destroy 5; Dev goes to the Null Space")
    assert "Null Space" in game.refusal("Cleo", "trade", player="Dev", give="House 3", get="House 2")
    assert "Gone: House 2, which belonged to Bob." in game.says("Bob", "leave", sure=True)
    assert (game.on(6), game.on(7)) == ([], ["House 3, owned by Cleo, rent $100"])


@pytest.mark.clause("gangs.23")
def test_a_gangs_building_is_closed_to_players_and_does_not_pass_to_one(old_world):
    game = old_world("buildings", "gangs").disband()
    game.hideout("green", 2)
    assert "belongs to the Green Gang, and is closed" in game.refusal("Ann", "building.take", building="Hideout")
    assert game.offered("Ann", "building.store") == []
    assert "only from one player to another" in game.bad('Ann takes over "Hideout"')
