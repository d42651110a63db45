"""The figures and buttons of trees, mills, Stores, Bonds, trapdoors, the Star and gold."""

from datetime import timedelta
from random import Random

import pytest

from bot.engine.events import SecretsDropped
from bot.text.markdown import stamp
from cogs.nomopoly.board.here import Offers
from tests.harness.scenes import cash, hours_to_wait, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

THREE = ("Ann", "Bob", "Cleo")
SLOW = {"bills.soonest": "200 days", "bills.latest": "200 days"}


@pytest.mark.clause("forest.5", "forest.6")
def test_plucking_one_value_leaves_the_higher_and_the_lower_bills(old_world):
    game = old_world("forest", settings=SLOW | {"bills.values": "3, 7, 301"})
    assert (game.on(36), game.offered("Ann", "pluck")) == (["A tree bearing $3"], [])
    game.apply("plant a tree on 1")
    for _ in range(3):
        game.fire("forest.sprouting", "#1")
    game.wait(days=1)
    game.fire("forest.sprouting", "#1")
    assert [(each.glyph, each.words) for each in game.marks(1)] == [("tree", "A tree bearing $24")]
    assert "The tree on #1 bears 5 ripe bills." in game.decrees("the tree on 1 bears 5 ripe bills")
    assert list(game.options("Ann", "pluck", "value").values()) == ["5 bills of $301", "3 bills of $7", "1 bill of $3"]
    assert (game.offered("Ann", "pluck"), game.marks(1)[0].glyph) == (["Pluck $1529"], "money_tree")
    assert game.says("Ann", "pluck", value=7) == "💵 Ann plucks 3 bills on #1: $21."
    game.do("Bob", "pluck", value=3)
    game.apply("the tree on 1 bears 1 ripe bill")
    assert (cash(game)[:2], game.marks(1)[0].glyph) == ([21, 3], "money_tree")
    game.do("Cleo", "pluck")
    assert game.refusal("Ann", "pluck") == "There is no bill on #1."
    assert "There is no tree on #2" in game.bad("the tree on 2 bears 1 ripe bill")


@pytest.mark.clause("forest.7", "forest.8")
def test_a_second_dose_of_fertilizer_adds_time_but_no_speed_and_the_clocks_slow_when_it_ends(old_world):
    game = old_world("forest", settings=SLOW | {"fertilizer.speed": "5", "fertilizer.most": "15 days"})
    assert game.use("Ann", "Fertilizer") == "Ann fertilizes #1. With no tree there, it vanishes."
    game.apply("plant a tree on 1")
    for days in (7, 14):
        assert f"fertilizes the tree on #1, until {stamp(game.now + timedelta(days))}" in game.use("Ann", "Fertilizer")
        assert game.due_in("forest.sprouting", "#1") == timedelta(days=40)
    game.wait(days=14)
    assert game.due_in("forest.sprouting", "#1") == timedelta(days=130)
    game.apply("change fertilizer.most to 6 days")
    assert game.use("Ann", "Fertilizer") == "Ann overdoes the Fertilizer. The tree on #1 dies, leaving a Log."


@pytest.mark.clause("forest.3")
def test_the_chop_button_takes_a_tree_and_an_ax_and_gives_the_wait(old_world):
    game = old_world("forest")
    assert game.decrees("plant a tree on 1; plant a tree on 1").count("A tree grows on #1.") == 1
    game.apply("Ann gains 7 Axes; Cleo gains 1 Ax; place Cleo on 5")
    assert [game.offered(name, "chop") for name in THREE] == [["Chop, and wait 18 hours more"], [], []]
    assert game.says("Ann", "chop") == "🪓 Ann chops the tree on #1, gains a Log, and waits 18 hours longer."
    game.apply("plant a tree on 1; Bob gains 26 Axes")
    assert game.says("Bob", "chop") == "🪓 Bob chops the tree on #1 and gains a Log."
    game.apply("plant a tree on 1; change chopping.wait to 7 days; change chopping.saving to 1 minute")
    game.apply("set Bob's Axes to 10020")
    game.do("Bob", "chop")
    assert hours_to_wait(game, "Bob") * 60 == 7 * 24 * 60 - 10_000


@pytest.mark.clause("forest.1", "forest.6")
def test_a_tree_takes_only_its_own_bills_with_it(old_world):
    game = old_world("forest", settings=SLOW)
    for square in (5, 9, 14):
        game.apply(f"plant a tree on {square}")
        game.fire("forest.sprouting", f"#{square}")
    assert game.decrees("fell the tree on 9; fell the tree on 9").count("The tree on #9 is felled.") == 1
    game.apply("destroy 14")
    game.wait(days=1)
    assert (showing(game, "A tree bearing $2"), game.ask("Ann's square's trees")) == ([5, 36, "36M"], 0)
    game.apply("fell the tree on 36; fell the tree on 36M")
    assert game.fire("forest.spreading", trees=[1, 7]) == "🌳 Trees grow on #4, #6, #1 and #7 (M)."


@pytest.mark.clause("forest.13")
def test_a_mill_offers_its_owner_the_fee_and_others_the_price_that_they_then_pay_at_most(old_world):
    game = old_world("forest")
    game.apply(
        "build a Paper Mill on 1 for Bob; build a House on 2 for Bob; for each p in players; p gains 5 Logs; end"
    )
    game.apply("set Dev's Logs to 0")
    assert game.says("Bob", "mill.fee", dollars=307) == "Bob sets the fee at Paper Mill 1 to $307."
    assert [game.offered(name, "mill.paper", "mill.fee") for name in game.roster()] == [
        *(["Mill a Log, $307"], ["Set the fee (now $307)…"], ["Mill a Log, $307"], [])
    ]
    assert list(game.options("Ann", "mill.paper", "building")) == ["Paper Mill 1"]
    assert "That takes a Paper Mill" in game.refusal("Ann", "mill.paper", building="House 1")
    assert "open to you, and not yours" in game.refusal("Bob", "mill.paper")
    assert "everyone but its owner" in game.refusal("Bob", "mill.paper", building="Paper Mill 1")
    assert "belongs to Bob" in game.refusal("Ann", "mill.fee", dollars=5, building="Paper Mill 1")
    assert game.refusal("Ann", "mill.paper", agreed=306) == "The fee there is $307."
    game.roll(paper=[5, 3])
    assert game.says("Ann", "mill.paper", agreed=400) == "Ann pays Bob $307, and mills a Log into 5 Papers."
    game.do("Cleo", "mill.paper", agreed=307)
    assert (cash(game), game.everyones("Logs")) == ([-307, 614, -307, 0], [4, 5, 4, 0])
    form = game.form("Bob", "mill.fee", building="Paper Mill 1")
    assert [(each.name, each.required, each.limit) for each in form.fields] == [("dollars", True, 12)]
    assert "at least $1" in game.refusal("Bob", "mill.fee", dollars=-3)
    game.submit("Bob", form, dollars=1)
    game.apply("change mill.fee to 9")
    fees = [game.ask("Ann's square's building's fee")]
    for fee in (13, -7):
        game.apply(f"set Ann's square's building's fee to {fee}")
        fees.append(game.ask("Ann's square's building's fee"))
    assert fees == [1, 13, 1]


def test_a_random_player_sets_a_fee_of_1_to_50_dollars_and_only_near_a_mill(world):
    game, random = world("forest"), Random(1)

    def sample(state):
        return state.library.actions["mill.fee"].sampler(state, game.player(state, "Ann"), random)

    assert game.look(sample) is None
    game.apply("build a Paper Mill on 1 for Ann")
    assert game.look(lambda state: {int(sample(state)["dollars"]) for _ in range(900)}) == set(range(1, 51))


@pytest.mark.clause("shops.3")
def test_a_shopper_uses_the_nearest_store_that_is_not_their_own(old_world):
    game = old_world("shops")
    game.apply("build a Store on 2 for Dev; build a Store on 36 for Cleo; build a Store on 1 for Bob")
    assert "Bob gets $315, as the owner of Store 3." in game.says("Ann", "buy", item="Bungee Cord", amount=3)
    assert "Cleo gets $105, as the owner of Store 2." in game.says("Bob", "buy", item="Bungee Cord")
    game.apply("change store.share to 0%")
    assert "as the owner" not in game.says("Cleo", "buy", item="Bungee Cord")


@pytest.mark.clause("shops.7", "shops.12", "shops.13")
def test_bonds_are_redeemed_one_at_a_time_or_all_that_are_mature(old_world):
    game = old_world("shops")
    start = game.now
    game.apply('build a Store on 2 for Bob; Ann gains 1 "8 Week Bond"; Ann gains 3 "1 Week Bond"')
    game.apply('Ann gains 1 "2 Week Bond"; Cleo gains 1 "4 Week Bond"; Cleo gains 1 "8 Week Bond"')
    assert f"Your next Bond to mature is a 4 Week Bond, {stamp(start + timedelta(28))}" in game.do("Cleo", "me")
    assert f"first matures {stamp(start + timedelta(7))}" in game.refusal("Ann", "redeem")
    assert "You have no such Bond" in game.refusal("Ann", "redeem", bond="4 Week Bond")
    assert ("next Bond" in game.do("Bob", "me"), "mature" in game.do("Ann", "todo")) == (False, False)
    game.wait(days=14)
    assert [game.offered(name, "redeem") for name in THREE] == [["Redeem Bonds"], [], []]
    assert "You have 4 mature Bonds, for the Bank" in game.do("Ann", "todo")
    assert list(game.options("Ann", "redeem", "bond").values()) == ["1 Week Bond: $1020", "2 Week Bond: $1045"]
    assert f"first matures {stamp(start + timedelta(56))}" in game.refusal("Ann", "redeem", bond="8 Week Bond")
    assert game.says("Ann", "use", item="1 Week Bond") == "Ann redeems 1 Bond for $1020.\nAnn pays Bob a fee of $5."
    assert game.says("Ann", "redeem") == "Ann redeems 3 Bonds for $3085.\nAnn pays Bob a fee of $15."
    assert (cash(game)[:2], game.has("Ann", "8 Week Bond")) == ([4085, 20], 1)


@pytest.mark.clause("shops.8", "shops.9", "shops.10", "shops.16")
def test_trapdoors_are_counted_on_the_picture_and_a_cord_catches_only_a_fall(old_world):
    game = old_world("shops")
    game.apply("place Ann on 4; place Bob on 4M; place Cleo on 5M; Bob gains 3 Bungee Cords")
    assert "no trapdoor above" in game.refusal("Bob", "trapdoor.climb")
    drawn = []
    for _ in range(4):
        assert game.says("Ann", "trapdoor.build") == "Ann builds a trapdoor on #4, for $500."
        drawn += [(each.words, each.letters) for each in game.marks(4) if each.glyph == "trapdoor"]
    assert drawn == [("1 trapdoor", ""), ("2 trapdoors", "2"), ("3 trapdoors", "3"), ("4 trapdoors", "4")]
    assert [game.offered(name, "trapdoor.build", "trapdoor.climb") for name in THREE] == [
        *(["Build a trapdoor, $500"], ["Climb up"], [])
    ]
    game.apply("set Ann's square's trapdoors to 1; set Cleo's square's trapdoors to 1; Bob jumps to 5M; place Dev on 5")
    assert (game.where("Bob"), game.has("Bob", "Bungee Cord")) == ("#5 (M)", 3)
    assert "no trapdoor above" in game.refusal("Dev", "trapdoor.climb")
    game.apply("Bob jumps to 4M; add a square")
    assert game.says("Bob", "trapdoor.climb") == "🪜 Bob climbs up to #4."
    assert "and a Bungee Cord snaps them back" in game.decrees("Bob jumps to 4; place Bob on 4M")
    game.do("Bob", "trapdoor.climb")
    assert "Dev falls through a trapdoor to #4 (M)." in game.decrees("Dev jumps to 4")
    assert f"You can climb {stamp(game.now + timedelta(1))}" in game.refusal("Dev", "trapdoor.climb")
    assert game.has("Bob", "Bungee Cord") == 2


@pytest.mark.clause("shops.9", "spells.23")
def test_a_trapdoor_stays_shut_under_the_seal_and_goes_when_its_square_is_buried(old_world):
    game = old_world("shops", "spells", "sky")
    game.apply("place Ann on 4; set Ann's square's trapdoors to 3; Dev keeps up Planar Seal; Bob gains 1 Bungee Cord")
    assert "The trapdoor stays shut." in game.decrees("Bob jumps to 4")
    assert (game.where("Bob"), game.has("Bob", "Bungee Cord")) == ("#4", 1)
    game.apply("place Ann on 9; set Ann's square's trapdoors to 1; place Bob on 9; a snowball strikes 4; melt the snow")
    assert (game.shows(4, "trapdoor"), game.shows(9, "1 trapdoor")) == (False, True)


@pytest.mark.clause("shops.4", "shops.6")
def test_the_offer_of_the_star_outlasts_what_others_do_and_only_a_purchase_moves_it(old_world):
    game = old_world("shops", "paint")

    def offers():
        found = game.look(lambda state: [state.hooks.ask(Offers(game.player(state, name))) for name in THREE])
        return [[button.label for button in each] for each in found]

    assert "Bob may buy the Star, for $1000." in game.decrees("Bob jumps to 33")
    game.apply("paint 9 blue; Ann jumps to 9; Cleo jumps to 32; Dev gains 3 Stars; build a Store on 34 for Dev")
    game.do("Dev", "give", player="Cleo", item="Star", amount=2)
    game.answer(Cleo="accept")
    game.do("Bob", "buy", item="Bungee Cord", amount=2)
    assert (offers(), game.where("Star")) == ([[], ["Buy the Star, $1000"], ["Buy the Star, $1000"]], "#33")
    game.apply("paint 32 green; paint 33 red")
    assert offers() == [[], ["Buy the Star, $1000"], []]
    game.roll(star=[15])
    assert "A new Star appears on #15." in game.says("Bob", "buy", item="Star")
    assert offers() == [[], [], []]


@pytest.mark.clause("gold.1")
@pytest.mark.parametrize(
    ("days", "veins"), [(6, "#5 and #5 (M)"), (13, "#1, #4, #5, #6, #1 (M), #4 (M), #5 (M) and #6 (M)")]
)
def test_gold_that_is_drawn_afresh_spreads_once_for_each_whole_week_so_far(old_world, days, veins):
    game = old_world("gold")
    game.wait(days=days)
    for square in (36, "36M"):
        assert game.do("Ann", "world.gold", square=square, present=False, reason="A slip").endswith(" has no gold.")
    game.apply("change veins.interval to 7 days")
    game.roll(secret_gold=[5, 5, 1, 1])
    game.change(lambda state: state.hooks.report(SecretsDropped()))
    assert f"There is gold under {veins}." in game.admin("peek", secret="gold")
    assert game.do("Ann", "world.gold", square=5, present=True, reason="A slip") == "#5 has gold."


@pytest.mark.clause("gold.5")
def test_unearthing_names_where_the_gold_appears(old_world):
    game = old_world("gold")
    game.apply("place Ann on 36; place Bob on 36M; Ann gains 250 mana; Bob gains 250 mana")
    game.roll(unearthing=[1, 100])
    assert game.says("Ann", "cast", spell="Unearthing").endswith("A Chunk of Gold appears on #36.")
    assert game.says("Bob", "cast", spell="Unearthing").endswith(
        "A Bit of Gold appears on each of #1 (M), #35 (M), #25 (M) and #31 (M)."
    )
