"""What players read about twins, gangs and their turf, with figures that no other sum would give."""

import sys
from dataclasses import is_dataclass

import pytest

from bot.engine.events import Windfalls
from bot.engine.library import discover
from cogs.nomopoly.board import marks
from cogs.nomopoly.paint.rules import FILLS
from models.nomopoly import Graffito
from tests.harness.scenes import cash, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def landing(game, who, address, **faces):
    """Land a twin, and return what is said after its roll and its move."""
    return game.twin_lands(who, address, **faces).split("\n")[2:]


def badges(game, address, glyph):
    found = game.look(lambda state: marks.by_square(state)[game.square(state, address)])
    return [(each.letters, each.tint) for each in found if each.glyph == glyph]


def test_no_handler_can_alter_the_news_of_gangs_police_weather_or_trains():
    discover()
    packages = tuple(f"cogs.nomopoly.{each}." for each in ("gangs", "police", "sky", "transit"))
    found = [
        each for name, module in sys.modules.items() if name.startswith(packages) for each in vars(module).values()
    ]
    news = [
        each for each in found if isinstance(each, type) and is_dataclass(each) and each.__module__.startswith(packages)
    ]
    assert {each.__dataclass_params__.frozen for each in news} == {True}


@pytest.mark.clause("gangs.7", "gangs.8", "gangs.9")
def test_a_joining_names_its_fee_and_an_admins_correction_has_none(old_world):
    game = old_world("gangs", settings={"gangs.fee": "7", "gangs.per_member": "13"}).disband()
    game.put_twins(Bob="10M")
    assert landing(game, "Ann", "10M") == [
        "Ann's twin joins the Blue Gang, and Ann pays it $7.",
        "Bob's twin joins the Blue Gang, and Bob pays it $7.",
    ]
    assert "Cleo's twin joins the Blue Gang." in game.decrees("Cleo's twin joins the Blue Gang").split("\n")
    assert landing(game, "Dev", "10M") == ["Dev's twin joins the Blue Gang, and Dev pays it $46."]
    assert (cash(game), game.coffers("blue")) == ([-7, -7, 0, -46], 60)
    game.apply("set Cleo's twin's mojo to 1000000; Cleo's twin joins the Blue Gang")
    assert "Bob's twin is gangless." in game.decrees("Bob's twin quits its gang").split("\n")
    assert [game.mojo(name) for name in game.roster()] == [0, 0, 1_000_000, 0]
    assert game.do("Ann", "gang.list").split("\n")[1:7] == [
        *("Blue Gang: 3 members, $60", "- Cleo's twin: #1 (M), mojo 1000000, leader"),
        *("- Ann's twin: #10 (M), mojo 0", "- Dev's twin: #10 (M), mojo 0", "Gangless", "- Bob's twin: #10 (M)"),
    ]
    (ann, blue), (bob, grey), _ = badges(game, "10M", "twin")
    assert (ann[0], bob[0], blue, grey in FILLS.values()) == ("A", "B", FILLS["blue"], False)


@pytest.mark.clause("gangs.7")
def test_equal_mojo_shares_the_lead_however_large_it_is(old_world):
    game = old_world("gangs")
    game.apply("set Bob's twin's mojo to 700; set Dev's twin's mojo to 700; set Ann's twin's mojo to 699")
    assert ["leader" in game.about_twin(name) for name in game.roster()] == [False, True, False, True]
    assert game.ask("Cleo's twin's mojo") == 0


@pytest.mark.clause("gangs.11", "gangs.12")
def test_a_fight_shows_its_sums_and_the_last_member_brings_even_one_dollar(old_world):
    game = old_world("gangs", settings={"fights.mojo": "7", "graffiti.shark": "5"}).disband()
    game.enlist(Ann="green", Bob="red", Cleo="red", Dev="blue")
    game.put_twins(Bob="10M", Cleo="20M", Dev="30M")
    game.apply("set Ann's twin's mojo to 13; set Bob's twin's mojo to 3; spray a green Shark on 7")
    game.apply("set red gang's money to 1")
    assert landing(game, "Ann", "10M", fight=[3, 2]) == [
        "👊 On #10 (M), Ann's twin scores 22 (rolls 3, gang 1, mojo 13, graffiti 5) and "
        "Bob's twin scores 7 (rolls 2, gang 2, mojo 3). Ann's twin wins.",
        "Bob's twin joins the Green Gang, and Bob pays it $100.",
    ]
    assert (game.mojo("Ann"), game.mojo("Bob")) == (20, -7)
    assert landing(game, "Ann", "20M")[2:] == ["Nobody is left in the Red Gang, so its $1 goes to the Green Gang."]
    assert landing(game, "Ann", "30M")[1:] == ["Dev's twin joins the Green Gang, and Dev pays it $200."]
    assert (game.coffers("red"), game.coffers("green")) == (0, 451)
    assert landing(game, "Ann", "10M") == []


@pytest.mark.clause("gangs.14", "gangs.15", "gangs.16", "gangs.17", "gangs.18", "sky.8")
def test_only_a_bare_jet_of_the_same_colour_multiplies_and_covered_graffiti_aids_nobody(old_world):
    factors = {"graffiti.shark": "5", "graffiti.elephant": "7", "graffiti.jet": "3", "fights.mojo": "0"}
    game = old_world("gangs", "sky", settings=factors).disband()

    def aid():
        game.enlist(Ann="green", Bob="yellow")
        game.put_twins(Bob="10M")
        return landing(game, "Ann", "10M", fight=[4, 1])[0].partition(") and")[0].rpartition(", ")[2]

    sprayed = {
        **{2: "green Jet", 3: "green Shark", 4: "green Jet"},
        **{13: "blue Jet", 14: "green Elephant", 15: "green Shark", 16: "red Jet"},
        **{20: "green Panther", 22: "red Elephant", 25: "blue Elephant"},
    }
    game.apply("\n".join(f"spray a {graffito} on {square}" for square, graffito in sprayed.items()))
    assert aid() == f"graffiti {5 * 3 * 3 + 7 + 5}"
    game.apply("a snowball strikes 4; melt the snow; a snowball strikes 14")
    assert aid() == f"graffiti {5 * 3 + 5}"
    assert showing(game, "Graffito: green") == [2, 3, 15, 20]


@pytest.mark.clause("gangs.13")
def test_a_graffito_outlasts_every_other_colour_and_goes_with_its_own_or_its_square(old_world):
    game = old_world("gangs")
    game.apply('place Ann on 10; Ann gains 3 "Red Paint"; Ann gains 1 "Green Paint"')
    assert list(game.options("Ann", "gang.graffiti", "colour")) == ["red", "green"]
    assert game.options("Bob", "gang.graffiti", "colour") == {}
    assert (
        game.told(lambda: game.do("Ann", "gang.graffiti", colour="red", kind="Jet")) == "Ann sprays a red Jet on #10."
    )
    assert (game.has("Ann", "Red Paint"), badges(game, 10, "graffito")) == (2, [("J", FILLS["red"])])
    assert "On #7 there appears a blue Shark." in game.decrees("spray a blue Shark on 7").split("\n")
    assert "On #9 there appears an orange Panther." in game.decrees("spray an orange Panther on 9").split("\n")
    game.apply("paint 10 yellow; paint 10 green; destroy 7")
    assert (showing(game, "Graffito"), game.look(lambda state: len(state.state.all(Graffito)))) == ([9, 10], 2)
    assert "The Jet on #10 is gone." in game.decrees("paint 10 red").split("\n")
    assert "The Panther on #9 is gone." in game.decrees("wipe the graffiti from 9").split("\n")


@pytest.mark.clause("gangs.19", "gangs.20", "gangs.21", "gangs.22")
def test_a_threat_names_its_price_and_vandalism_counts_one_act_at_a_time(old_world):
    terms = {"threats.price": "37", "threats.repair": "53", "threats.takeover": "14"}
    game = old_world("gangs", "buildings", settings=terms).disband()
    game.enlist(Ann="green")
    game.apply("build a House on 10M for Bob; place Cleo on 10M; set Cleo's square's building's vandalism to 5")
    question = "Ann's twin threatens Bob's House 1 on #10 (M). Pay the Green Gang $37, or it will be vandalized."
    assert question in game.twin_lands("Ann", "10M")
    assert "Bob pays the Green Gang $37, and the Threat ends." in game.told(lambda: game.answer(Bob="Pay"))
    assert (cash(game), game.coffers("green"), "threatening" in game.about_twin("Ann")) == ([0, -37, 0, 0], 37, False)
    game.twin_lands("Ann", "10M")
    assert "The Threat by Ann's twin is cancelled." in game.decrees("place Ann's twin on 11M").split("\n")
    game.twin_lands("Ann", "10M")
    game.apply("place Bob's twin on 12M; add a square")
    assert "🔨 Ann's twin vandalizes Bob's House 1 on #10 (M), which is 8 acts from a takeover." in game.told(
        game.wait, days=2
    ).split("\n")
    assert [letters for letters, _ in badges(game, "10M", "vandalism")] == ["6"]
    repaired = game.told(lambda: game.do("Cleo", "gang.repair"))
    assert (repaired, cash(game)[2]) == ("Cleo repairs House 1 for $53, leaving 5 acts of vandalism.", -53)
    gifts = game.look(lambda state: state.hooks.ask(Windfalls(game.player(state, "Bob"))))
    assert any("vandalism to 13;" in each for each in gifts)


@pytest.mark.clause("gangs.22", "gangs.23", "gangs.30")
def test_a_building_damaged_past_the_limit_falls_at_the_next_act_and_loses_its_lock_and_keys(old_world):
    game = old_world("gangs", "buildings", settings={"slum.income": "37"}).disband()
    game.enlist(Ann="green")
    game.apply("build a House on 10M for Bob; place Bob on 10M; set Bob's square's building's vandalism to 7")
    game.do("Bob", "building.key", building="House 1")
    game.apply('lock "House 1"')
    game.twin_lands("Ann", "10M")
    assert game.told(game.wait, days=2).split("\n")[-3:] == [
        "🔨 Ann's twin vandalizes Bob's House 1 on #10 (M).",
        "🏴 Bob loses House 1 to the Green Gang. It is now Hideout 1.",
        "Ann's twin leads its gang, and retires to its Hideout on #10 (M).",
    ]
    assert ("Key" in game.do("Bob", "me"), game.shows("10M", "locked")) == (False, False)
    game.hideout("green", "20M")
    assert game.fire("gangs.income", "Slum 1") == "Slum 1 earns the Green Gang $37."
    for old, new, was, now in (("Green", "Red", "Slum 1", "Hideout 2"), ("Red", "Green", "Hideout 2", "Slum 1")):
        story = game.decrees(f'the {new} Gang seizes "{was}"').split("\n")
        assert f"🏴 the {old} Gang loses {was} to the {new} Gang. It is now {now}.".lower() in map(str.lower, story)
    assert "already has Slum 1" in game.bad('the Green Gang seizes "Slum 1"')


@pytest.mark.clause("gangs.24", "gangs.25", "gangs.4")
def test_a_beaten_member_flees_to_its_own_gangs_hideout_only_while_there_is_room(old_world):
    game = old_world("gangs", "buildings", settings={"hideout.capacity": "2"}).disband()
    game.enlist(Ann="green", Bob="green", Cleo="green", Dev="purple")
    for colour, square in (("red", "5M"), ("orange", "6M"), ("green", "30M")):
        game.hideout(colour, square)
    game.put_twins(Bob="10M", Cleo="20M")
    game.apply("set Dev's twin's mojo to 13")
    assert landing(game, "Dev", "10M")[1:] == ["Bob's twin flees to its Hideout on #30 (M)."]
    assert landing(game, "Dev", "20M")[1:] == ["Cleo's twin joins the Purple Gang, and Cleo pays it $100."]
    game.apply("change hideout.capacity to 1; Cleo's twin joins the Green Gang")
    assert landing(game, "Dev", "20M")[1:] == ["Cleo's twin joins the Purple Gang, and Cleo pays it $100."]
    assert "Bob's twin is put out of Hideout 3." in game.decrees("Bob's twin quits its gang").split("\n")
    assert [game.about_twin(name) for name in ("Ann", "Bob")] == [
        *("- Ann's twin: #30 (M), mojo 0, leader, inside Hideout 3", "- Bob's twin: #30 (M)")
    ]


@pytest.mark.clause("gangs.4", "gangs.23")
def test_a_hideout_keeps_what_fits_and_a_twin_that_fills_it_leaves_room_for_no_item(old_world):
    game = old_world("gangs", "buildings", settings={"hideout.capacity": "13"}).disband()
    game.apply('build a Large Warehouse on 20M for Dev; put 7 Red Paints in "Large Warehouse 1"')
    game.apply('put 9 Warp Bubbles in "Large Warehouse 1"; the Green Gang seizes "Large Warehouse 1"')
    assert (game.shows("20M", "7 Red Paint"), game.shows("20M", " 6 Warp Bubbles")) == (True, True)
    game.apply("change hideout.capacity to 1; Ann's twin joins the Green Gang")
    assert (game.shows("20M", "Paint"), game.shows("20M", "Bubble")) == (False, False)


@pytest.mark.clause("gangs.27", "gangs.28")
def test_an_arcade_names_its_bribes_and_takes_a_cut_only_from_its_patron(old_world):
    game = old_world("gangs", "buildings", settings={"arcade.bribe": "37", "gangs.fee": "26"}).disband()
    game.enlist(Ann="red")
    game.apply("paint 10M green; paint 3 green; paint 4 green; build a Recruitment Arcade on 10M for Dev")
    game.apply("build a Recruitment Arcade on 7 for Cleo; set green gang's money to 100; spray a red Shark on 10M")
    assert landing(game, "Ann", "10M") == ["At its Arcade, the Green Gang pays Ann's twin $37 to quit the Red Gang."]
    game.apply("wipe the graffiti from 10M")
    assert landing(game, "Ann", "10M") == [
        "At its Arcade, the Green Gang pays Ann's twin $37 to join it.",
        "Ann's twin joins the Green Gang, and Ann pays it $26.",
        "Dev takes $9 of the Green Gang's income, as the owner of Recruitment Arcade 1.",
    ]
    assert (cash(game), game.coffers("green")) == ([-26, 0, 0, 9], 100 - 37 - 37 + 17)
    game.apply("set green gang's money to 13; change gangs.per_member to 0; change gangs.fee to 1")
    assert landing(game, "Bob", "10M") == ["Bob's twin joins the Green Gang, and Bob pays it $1."]
    game.apply("change gangs.fee to 2")
    assert landing(game, "Cleo", "10M")[1].startswith("Dev takes $1 of")
    assert game.coffers("green") == 15


@pytest.mark.clause("gangs.2", "gangs.26")
def test_a_pair_among_three_dice_counts_as_doubles(old_world):
    game = old_world("gangs", "buildings", settings={"twins.dice": "3"}).disband()
    game.enlist(Ann="green", Bob="green")
    game.hideout("green", "30M")
    assert game.twin_turn("Bob", 1, 2, 4).split("\n") == [
        *("😈 Bob's twin rolls 1 + 2 + 4.", "Bob's twin goes from #1 (M) to #8 (M).")
    ]
    assert game.twin_turn("Bob", 2, 5, 2).split("\n") == [
        "😈 Bob's twin rolls 2 + 5 + 2, which as doubles count 11.",
        "Bob's twin goes from #8 (M) to #19 (M).",
        "Bob's twin rolled doubles, and jumps to #19.",
    ]
    assert "Cleo's twin has no Hideout, and flees to #13 (M)." in game.decrees(
        "place Cleo's twin on 7", flight=[13]
    ).split("\n")


@pytest.mark.clause("gangs.26")
def test_a_twin_that_may_not_cross_waits_on_the_a_board_and_throws_no_die(old_world):
    game = old_world("gangs", "spells", "shops").disband()
    game.enlist(Ann="green")
    game.apply("build a House on 20 for Dev; the Green Gang seizes House 1")
    game.apply("Dev keeps up Planar Seal")
    game.apply("demolish Hideout 1")
    assert (game.twin("Ann"), game.thrown("flight")) == ("#20", [])


@pytest.mark.clause("gangs.32", "gangs.3")
def test_the_dark_watch_freezes_only_the_named_twin_and_a_gangless_twin_returns_with_nothing_to_quit(old_world):
    game = old_world("gangs", "rares", names=("Ann", "Bob", "Cleo")).disband()
    game.apply('Ann gains 1 "Dark Watch"')
    game.refusal("Ann", "use", item="Dark Watch")
    assert game.told(lambda: game.do("Ann", "use", item="Dark Watch", target="BOB’S TWIN")).endswith(
        "⌚ Ann's Dark Watch freezes Bob's twin for 24 hours."
    )
    assert ["frozen" in game.about_twin(name) for name in game.roster()] == [False, True, False]
    game.apply("place Cleo's twin on 9M; destroy 9")
    story = game.fire("gangs.limbo", **{"return": [5]})
    assert story == "Cleo's twin comes back from the Null Space to #5 (M)."


@pytest.mark.clause("gangs.6")
def test_without_the_rule_on_gangs_every_twin_is_gangless(old_world):
    game = old_world("gangs", names=("Ann", "Bob"))
    game.repeal("gangs.gangs")
    game.put_twins(Bob="10M")
    assert landing(game, "Ann", "10M") == []
    assert game.do("Ann", "gang.list") == "The gangs\nGangless\n- Ann's twin: #10 (M)\n- Bob's twin: #10 (M)"
    game.repeal("gangs.twins")
    assert game.do("Ann", "gang.list") == "The gangs\nThere are none yet."
