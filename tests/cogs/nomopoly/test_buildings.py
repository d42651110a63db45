import pytest

from tests.harness.scenes import ASIDE, cash, choices, showing


@pytest.mark.clause("buildings.1", "buildings.2", "board.17")
def test_once_a_turn_a_player_builds_on_a_vacant_square_or_demolishes_their_own_within_reach(boards):
    game = boards("buildings")
    game.do("Ann", "build", building="House", square=2, name="Dunroamin")
    assert game.on(2) == ["The House “Dunroamin”, owned by Ann, rent $100"]
    assert "already built" in game.refusal("Ann", "build", building="House")
    assert "already built" in game.refusal("Ann", "demolish", building="Dunroamin")
    assert "already has" in game.refusal("Bob", "build", building="House", square=2)
    assert "already called" in game.refusal("Bob", "build", building="House", name="DUNROAMIN")
    assert "belongs to" in game.refusal("Bob", "demolish", building="Dunroamin")
    game.turn("Ann", 1, 2)
    assert "out of your reach" in game.refusal("Ann", "demolish", building="Dunroamin")
    game.do("Ann", "walk", direction="backward")
    game.do("Ann", "demolish", building="Dunroamin")
    assert (game.on(2), cash(game)[0]) == ([], -500)
    assert "already built" in game.refusal("Ann", "build", building="House")


def test_building_on_a_taken_square_offers_the_vacant_ones(boards):
    game = boards("buildings")
    game.do("Ann", "build", building="House")
    assert choices(game, "Bob", "build", building="small warehouse", name="Shed") == ["#36", "#2"]
    game.press("Bob", "#2")
    assert (showing(game, "The Small Warehouse “Shed”"), cash(game)[1]) == ([2], -500)


@pytest.mark.clause("buildings.3", "buildings.4", "buildings.11")
def test_a_locked_building_opens_only_to_its_owner_and_its_key(boards):
    game, shed = boards("buildings"), {"building": "Small Warehouse 1"}
    bubble = {**shed, "item": "Warp Bubble"}
    game.apply("build a Small Warehouse on 2 for Ann; Bob gains 3 Warp Bubbles; place Dev on 11")
    game.do("Bob", "building.store", **bubble, amount=3)
    game.do("Cleo", "building.take", **bubble)
    assert "out of your reach" in game.refusal("Dev", "building.take", **bubble)
    for action in ("building.lock", "building.key"):
        assert "belongs to" in game.refusal("Bob", action, **shed)
    game.do("Ann", "building.lock", **shed)
    assert "no Key to it" in game.refusal("Bob", "building.take", **bubble)
    assert "no Key to it" in game.refusal("Cleo", "building.store", **bubble)
    game.do("Ann", "building.take", **bubble)
    game.do("Ann", "building.key", **shed)
    game.do("Ann", "give", player="Bob", item="Key to Small Warehouse 1")
    game.answer(Bob="accept")
    game.do("Bob", "building.take", **bubble)
    assert (game.everyones("Warp Bubble"), cash(game)) == ([1, 1, 1, 0], [0] * 4)
    assert game.has("Bob", "Key to Small Warehouse 1") == 1
    game.apply("place Ann on 4")
    for action in ("building.unlock", "building.key"):
        assert "out of your reach" in game.refusal("Ann", action, **shed)
    game.do("Ann", "trade", player="Cleo", give="Small Warehouse 1", get="$9")
    game.answer(Cleo="accept")
    game.do("Cleo", "building.unlock", **shed)
    assert game.on(2) == ["Small Warehouse 1, owned by Cleo"]


@pytest.mark.clause("buildings.5", "buildings.9", "buildings.11")
def test_stored_items_perish_with_a_house_whose_rent_ignores_its_lock_and_spares_its_owner(boards):
    game = boards("buildings", "rares")
    game.apply("build a House on 1 for Ann; Ann gains 1 Stopwatch; Ann gains 1 Warp Bubble")
    assert "can't be stored" in game.refusal("Ann", "building.store", building="House 1", item="Stopwatch")
    assert "can't be stored" in game.refusal("Ann", "building.store", building="House 1", item="money")
    game.do("Ann", "building.store", building="House 1", item="Warp Bubble")
    assert "You have no Warp Bubble" in game.refusal("Ann", "use", item="Warp Bubble")
    game.do("Ann", "building.lock", building="House 1")
    game.do("Ann", "building.key", building="House 1")
    game.apply("Ann jumps to 1; Bob jumps to 1")
    assert (cash(game), game.story.count("in rent")) == ([100, -100, 0, 0], 1)
    game.do("Ann", "demolish", building="House 1")
    assert (game.on(1), game.has("Ann", "Warp Bubble"), "Key" in game.do("Ann", "me")) == ([], 0, False)


@pytest.mark.clause(
    *("buildings.6", "buildings.7", "buildings.8", "buildings.9", "buildings.10", "shops.1", "shops.2", "forest.13")
)
def test_each_building_has_its_listed_costs_and_capacity(boards):
    game = boards("forest", dice=ASIDE)
    game.apply("place Ann on 9; for each s in Ann's square's borders; build a House on s for Bob; end")
    for kind, (dollars, logs, demolition, capacity) in {
        "Small Warehouse": (500, 0, 300, 15),
        "Medium Warehouse": (1000, 0, 600, 30),
        "Large Warehouse": (1500, 0, 900, 45),
        "House": (250, 3, 250, 3),
        "Hotel": (750, 10, 250, 50),
        "Store": (500, 4, 100, 0),
        "Star Capture Portal": (800, 0, 400, 5),
        "Paper Mill": (250, 2, 0, 0),
    }.items():
        game.apply(
            "set Ann's money to 10000; set Ann's Logs to 10; set Ann's Warp Bubbles to 60; set Ann's can build to yes"
        )
        game.do("Ann", "build", building=kind, name="Mine")
        assert (cash(game)[0], game.has("Ann", "Logs")) == (-dollars, 10 - logs), kind
        if capacity:
            game.do("Ann", "building.store", building="Mine", item="Warp Bubble", amount=capacity)
        assert "no room" in game.refusal("Ann", "building.store", building="Mine", item="Warp Bubble"), kind
        game.apply("set Ann's can build to yes")
        game.do("Ann", "demolish", building="Mine")
        assert cash(game)[0] == -dollars - demolition, kind


@pytest.mark.clause("buildings.10")
def test_a_hotel_needs_anyones_houses_round_it_when_built_and_charges_1000(boards):
    game = boards("buildings")
    game.apply("place Ann on 9; build a House on 8 for Ann; build a House on 10 for Bob; build a House on 4 for Cleo")
    game.apply("build a Small Warehouse on 16 for Ann")
    assert "there is none on #16" in game.refusal("Ann", "build", building="Hotel")
    game.apply("demolish the building on 16; build a House on 16 for Dev")
    game.do("Ann", "build", building="Hotel")
    game.apply("demolish the building on 16; Bob jumps to 9")
    assert cash(game) == [250, -1000, 0, 0]


@pytest.mark.clause("forest.4", "forest.10")
def test_logs_are_charged_only_while_there_is_a_forest(boards):
    game = boards("forest", dice=ASIDE)
    game.apply("Ann gains 2 Logs")
    assert "3 Logs; you have 2" in game.refusal("Ann", "build", building="House")
    game.apply("switch off forest")
    game.do("Ann", "build", building="House")
    game.apply("switch on forest")
    assert (cash(game)[0], game.has("Ann", "Logs")) == (-250, 2)


def test_repealing_locks_and_keys_opens_every_building(boards):
    game = boards("buildings")
    game.apply('build a House on 1 for Ann; lock "House 1"; put 1 Warp Bubble in "House 1"')
    game.repeal("buildings.keys")
    game.do("Bob", "building.take", building="House 1", item="Warp Bubble")
    assert (game.has("Bob", "Warp Bubble"), game.on(1)) == (1, ["House 1, owned by Ann, rent $100"])
