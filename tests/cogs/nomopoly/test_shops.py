import pytest

from tests.harness.scenes import ASIDE, cash, colour, showing, watch_dice


@pytest.mark.clause("shops.1", "shops.3", "forest.9", "forest.10", "forest.11", "forest.12", "shops.16")
@pytest.mark.clause("axes.24", "axes.25", "axes.26", "axes.27")
def test_a_store_sells_all_that_has_a_price_and_its_owner_gets_30_percent_rounded_by_the_item(boards):
    game = boards("axes", dice=ASIDE)
    game.apply("build a Store on 2 for Bob")
    prices = {"Bungee Cord": 350, "Ax": 1500, "Fertilizer": 75, "Body Armor": 250, "Decoy": 500, "Fake Ax": 750}
    for (item, price), share in zip(
        [*prices.items(), ("Cushion", 400)], [105, 450, 23, 75, 150, 225, 120], strict=True
    ):
        before = cash(game)
        game.do("Ann", "buy", item=item, amount=2)
        assert (cash(game)[:2], game.has("Ann", item)) == ([before[0] - 2 * price, before[1] + 2 * share], 2), item
    for unsold in ("Log", "Paper", "Warp Bubble"):
        assert "does not sell" in game.refusal("Cleo", "buy", item=unsold)
    for elsewhere in ("Star", "Light Cookie", "Dark Cookie"):
        assert game.refusal("Cleo", "buy", item=elsewhere)
    game.apply("Ann gains 1 Paper; Ann gains 1 Star; Ann gains 1 Log")
    for useless in ("Paper", "Star", "Log", "Bungee Cord", "Decoy"):
        assert "No rule gives" in game.refusal("Ann", "use", item=useless)


@pytest.mark.clause("shops.1", "shops.3", "shops.11")
def test_a_star_builds_a_store_which_serves_neither_its_owner_nor_the_far_nor_the_locked_out(boards):
    game = boards("shops", dice=ASIDE)
    game.apply("Ann gains 1 Star; place Cleo on 3")
    game.do("Ann", "build", building="Store for 1 Star")
    assert (game.has("Ann", "Star"), cash(game)[0]) == (0, 0)
    for who in ("Ann", "Cleo"):
        assert "takes a Store within reach" in game.refusal(who, "buy", item="Bungee Cord")
    game.do("Bob", "buy", item="Bungee Cord")
    game.do("Ann", "building.lock", building="Store 1")
    assert "takes a Store within reach" in game.refusal("Bob", "buy", item="Bungee Cord")


@pytest.mark.clause("shops.4", "shops.5", "shops.6", "shops.11", "board.44")
def test_landing_on_any_yellow_offers_the_star_once_and_a_new_one_paints_its_surroundings(boards, monkeypatch):
    game, sizes = boards("paint", "shops", dice=ASIDE), watch_dice(monkeypatch)
    assert [each for each in range(1, 37) if colour(game, each) == "yellow"] == [19, 25, 29, 30, 31]
    game.apply("paint 5M yellow; Bob is pushed to 30; Ann jumps to 5M")
    assert "offered once" in game.refusal("Bob", "buy", item="Star")
    assert "Only one Star" in game.refusal("Ann", "buy", item="Star", amount=2)
    game.roll(star=[9, 2])
    game.do("Ann", "buy", item="Star")
    assert (game.has("Ann", "Star"), cash(game)[0], showing(game, "The Star")) == (1, -1000, [9])
    assert {colour(game, each) for each in (4, 8, 9, 10, 16, 30)} == {"yellow"}
    assert "offered once" in game.refusal("Ann", "buy", item="Star")
    game.apply("destroy 9M")
    assert (showing(game, "The Star"), sizes["star"]) == ([2], [36, 35])
    game.apply("place the Star on 14M")
    assert {colour(game, each) for each in ("14M", "13M", "15M", "11M", "23M")} == {"yellow"}


@pytest.mark.clause("board.44", "shops.6")
def test_an_offer_lapses_for_good_when_the_player_leaves_or_the_yellow_goes(boards):
    game = boards("paint", "shops", dice=ASIDE)
    game.apply("Ann jumps to 29; Bob jumps to 25; paint 30 red; Cleo jumps to 30; Dev jumps to 30")
    game.do("Ann", "walk")
    game.apply("strip 25; paint 25 yellow")
    for who in ("Ann", "Bob"):
        assert "offered once" in game.refusal(who, "buy", item="Star")
    game.roll(star=[9, 30])
    game.do("Cleo", "buy", item="Star")
    game.apply("place the Star on 30")
    assert "offered once" in game.refusal("Dev", "buy", item="Star")


@pytest.mark.clause("shops.2", "shops.5")
def test_a_portal_with_room_captures_a_star_made_on_its_sibling_which_paints_nothing(boards):
    game = boards("paint", "shops", dice=ASIDE)
    game.apply('build a Star Capture Portal on 9M for Bob; put 3 Warp Bubbles in "Star Capture Portal 1"')
    game.apply("build a Star Capture Portal on 14 for Cleo; Ann jumps to 30")
    game.roll(star=[9, 14, 9, 9])
    game.do("Ann", "buy", item="Star")
    assert (showing(game, "The Star"), colour(game, 9), "holding 1 Star" in game.on("9M")[0]) == ([14], "red", True)
    game.apply("Ann jumps to 30")
    game.do("Ann", "buy", item="Star")
    assert (showing(game, "The Star"), colour(game, 9), "holding 2 Stars" in game.on("9M")[0]) == ([9], "yellow", True)


@pytest.mark.clause("shops.7", "shops.12", "shops.13", "shops.14", "shops.15")
def test_each_bond_costs_1000_near_the_bank_and_pays_its_holder_from_its_term(boards):
    game = boards("shops", dice=ASIDE)
    game.apply("place Ann on 34M; place Bob on 36M; place Cleo on 35")
    assert "within reach of the Bank, on #35 (M)" in game.refusal("Cleo", "buy", item="1 Week Bond")
    start, values = game.now, {1: 1020, 2: 1045, 4: 1101, 8: 1228}
    for weeks in values:
        game.do("Ann", "buy", item=f"{weeks} Week Bond")
    game.wait(days=1)
    game.do("Ann", "trade", player="Bob", give="1 Week Bond, 2 Week Bond, 4 Week Bond, 8 Week Bond", get="$1")
    game.answer(Bob="accept")
    for weeks, value in values.items():
        game.wait(days=7 * weeks - (game.now - start).days, minutes=-1)
        assert "matures" in game.refusal("Bob", "redeem")
        game.wait(minutes=1)
        before = cash(game)[1]
        game.do("Bob", "redeem", bond=f"{weeks} Week Bond")
        assert (cash(game)[1] - before, game.has("Bob", f"{weeks} Week Bond")) == (value, 0)
    assert cash(game)[0] == -3999


@pytest.mark.clause("shops.7")
def test_a_store_deals_in_bonds_for_five_dollars_each_and_no_share(boards):
    game = boards("shops", dice=ASIDE)
    game.apply("build a Store on 2 for Bob; set Cleo's money to 1004")
    game.do("Ann", "buy", item="1 Week Bond", amount=2)
    assert cash(game)[:2] == [-2010, 10]
    assert "fee costs $5; you have $4" in game.refusal("Cleo", "buy", item="1 Week Bond")
    assert "another's Store" in game.refusal("Bob", "buy", item="1 Week Bond")
    game.wait(days=7)
    game.apply("place Ann on 9")
    assert "within reach of the Bank" in game.refusal("Ann", "redeem")
    game.apply("place Ann on 3")
    game.do("Ann", "redeem")
    assert cash(game)[:2] == [20, 20]


@pytest.mark.clause("shops.8", "shops.9", "shops.10", "shops.16")
def test_trapdoors_drop_a_lander_once_who_may_climb_back_after_a_day(boards):
    game = boards("paint", "shops", dice=ASIDE)
    game.apply("place Dev on 4; place Cleo on 4M; paint 4 red; Bob gains 2 Bungee Cords")
    assert "A board only" in game.refusal("Cleo", "trapdoor.build")
    for _ in range(2):
        game.do("Dev", "trapdoor.build")
    game.do("Dev", "build", building="Small Warehouse")
    assert (cash(game)[3], "2 trapdoors" in game.on(4), game.where("Dev")) == (-1500, True, "#4")
    game.turn("Ann", 1, 2)
    game.turn("Bob", 1, 2)
    assert (game.where("Ann"), cash(game)[0], game.where("Bob"), game.has("Bob", "Bungee Cord")) == (
        "#4 (M)",
        9,
        "#4",
        1,
    )
    game.do("Cleo", "trapdoor.climb")
    assert "no trapdoor above" in game.refusal("Cleo", "trapdoor.climb")
    game.do("Dev", "leave")
    game.wait(hours=23, minutes=59)
    assert "You can climb <t:" in game.refusal("Ann", "trapdoor.climb")
    game.wait(minutes=1)
    game.do("Ann", "trapdoor.climb")
    assert (game.where("Ann"), game.where("Cleo")) == ("#4", "#4")
