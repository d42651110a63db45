"""What players read about Police Cars, prisoners and Sieges, and whom those leave alone."""

from datetime import timedelta

import pytest

from tests.harness.scenes import cash, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.fixture
def game(old_world):
    """Bob, Cleo and Dev have Stations on #5, #15 (M) and #25. Ann's and Bob's twins are in the Green Gang."""
    game = old_world("police", settings={"arrests.mojo": "7", "arrests.bail": "37"}).disband()
    game.enlist(Ann="green", Bob="green")
    game.apply("build a Police Station on 5 for Bob; build a Police Station on 15M for Cleo")
    assert "Police Car 3 appears on #25." in game.decrees("build a Police Station on 25 for Dev").split("\n")
    return game


@pytest.fixture
def hiding(old_world):
    """Ann's twin leads the Green Gang from #20 (M), with Bob's inside too. Two other gangs have Hideouts."""
    game = old_world("police", settings={"fights.mojo": "0"}).disband()
    game.enlist(Ann="green", Bob="green", Cleo="purple", Dev="uncolored")
    for colour, square in (("red", "5M"), ("orange", "30M"), ("green", "20M"), ("green", "25M")):
        game.hideout(colour, square)
    game.apply("set Bob's twin's mojo to 1")
    game.apply("set Bob's twin's mojo to 0")
    return game


@pytest.mark.clause("police.6", "police.7", "police.8", "police.9")
def test_a_prisoner_goes_to_its_own_cars_station_whose_owner_gets_the_bail(game):
    game.apply("place Police Car 2 on 20M; set green gang's money to 100")
    assert game.twin_lands("Ann", "20M", fight=[3, 2]).split("\n")[2:] == [
        "👊 On #20 (M), Ann's twin scores 5 (rolls 3, gang 2, mojo 0) and "
        "Police Car 2 scores 13 (rolls 2, gang 4, mojo 7). Police Car 2 wins.",
        "🚔 Ann's twin is arrested, and taken to Police Station 2 on #15 (M).",
        "Police Car 2 returns to #15 (M).",
    ]
    game.apply("place Police Car 2 on 36")
    assert game.twin_turn("Ann", 1, 2).split("\n")[0] == (
        "Cleo gets $37 in bail from the Green Gang. Ann's twin is free, and Wanted."
    )
    assert (cash(game), game.coffers("green"), game.due_in("police.sentence")) == ([0, 0, 37, 0], 63, None)
    assert ["Wanted" in game.about_twin(name) for name in ("Ann", "Bob")] == [True, False]
    game.apply("place Police Car 2 on 15M")
    assert game.decrees("place Bob's twin on 15M").split("\n")[-1].startswith("🚔 Bob's twin is arrested")
    game.apply("set green gang's money to 13")
    assert game.twin_turn("Bob", 1, 2) == ""
    assert game.fire("police.sentence") == "Its time served, Bob's twin is put outside, gangless."


@pytest.mark.clause("police.2", "police.7")
def test_a_wrecked_car_gives_mojo_and_waits_for_its_repairs_while_the_others_drive_on(game):
    game.apply("place Police Car 2 on 20M; set Ann's twin's mojo to 13")
    assert game.twin_lands("Ann", "20M").endswith("Ann's twin wins.\nPolice Car 2 is destroyed.")
    game.wait(days=1)
    game.apply("add a square")
    assert (game.mojo("Ann"), showing(game, "Police Car")) == (14, [5, 25])
    assert game.due_in("police.patrol", "Police Car 1") == timedelta(days=299)
    assert game.fire("police.repairs", "Police Station 2") == "Police Car 2 appears on #15 (M)."
    assert "Police Car 3 has no Station, and is gone." in game.decrees("demolish Police Station 3").split("\n")
    assert game.fire("police.patrol", "Police Car 1", patrol=[1]) == "Police Car 1 drives to #1."


@pytest.mark.clause("police.6", "police.7")
def test_a_twin_that_lands_among_cars_fights_them_only_until_it_is_arrested(game):
    game.apply("place Police Car 1 on 20M; place Police Car 3 on 20M; change station.capacity to 0")
    story = game.twin_lands("Ann", "20M", flight=[9])
    assert "The Station is full, so Ann's twin is put outside, gangless." in story
    assert (len(game.thrown("fight")), game.where("Police Car 1"), game.where("Police Car 3")) == (2, "#5", "#20 (M)")


@pytest.mark.clause("police.6")
def test_a_car_starts_the_fight_with_a_recruit_and_so_wins_a_tie(old_world):
    game = old_world("police", names=("Ann",)).disband()
    game.apply("build a Police Station on 1M for Ann; change arrests.mojo to 0; spray a green Shark on 7")
    story = game.decrees("Ann's twin joins the Green Gang").split("\n")
    assert story[-2].startswith("👊 On #1 (M), Police Car 1 scores 3 (rolls 1, gang 2, mojo 0) and Ann's twin scores 3")
    assert (story[-2].endswith("Police Car 1 wins."), game.thrown("fight")) == (True, [1, 1])


@pytest.mark.clause("police.4", "police.5")
def test_a_car_hunts_no_gangless_twin_and_sees_only_its_own_board(game):
    game.apply("place Cleo's twin on 13M; set Cleo's twin's wanted to yes; place Police Car 1 on 19")
    game.fire("police.patrol", "Police Car 2", patrol=[10])
    assert (game.where("Police Car 2"), game.thrown("patrol")) == ("#34 (M)", [10])
    game.apply("Dev's twin joins the Red Gang; place Dev's twin on 20M")
    game.twin_lands("Ann", "20M")
    assert showing(game, "Police Car") == [19, 25, "34M"]


@pytest.mark.clause("police.11")
def test_a_siege_is_announced_once_and_holds_neither_a_gangless_twin_nor_a_member_outside(hiding):
    game = hiding
    for name in ("Cleo", "Dev"):
        story = game.decrees(f"place {name}'s twin on 20M").split("\n")
        assert story[-1] == "🚨 The Hideout of the Green Gang, on #20 (M), is under Siege."
        assert game.decrees(f"place {name}'s twin on 2M").split("\n")[-1] == "The Siege on #20 (M) is over."
    game.put_twins(Cleo="20M")
    game.wait(days=2)
    assert not any("Siege" in line for line in game.decrees("place Dev's twin on 20M").split("\n"))
    assert (game.due_in("police.siege", "Hideout 3"), showing(game, "A Siege")) == (timedelta(days=5), ["20M"])
    for name in ("Bob", "Cleo", "Dev"):
        assert game.twin_turn(name, 1, 2) == ""
    game.apply("Dev's twin quits its gang; place Bob's twin on 20M")
    game.twin_turn("Dev", 1, 2)
    game.twin_turn("Bob", 1, 3)
    assert (game.twin("Dev"), game.twin("Bob")) == ("#23 (M)", "#24 (M)")


@pytest.mark.clause("police.12")
def test_a_tied_leader_fights_last_and_saves_the_hideout_by_beating_every_besieger(hiding):
    game = hiding
    game.apply("set Ann's twin's mojo to 0; place Cleo's twin on 20M; place Dev's twin on 20M")
    story = game.fire("police.siege", besieger=[1] * 4, fight=[1, 4, *[4, 1] * 3]).split("\n")
    assert (story[0], story[-1]) == (
        *("🚨 The Hideout of the Green Gang is stormed.", "No besieger is left, and the Siege is over."),
    )
    assert [line.split()[4] for line in story if line.startswith("👊")] == ["Bob's", "Ann's", "Ann's", "Ann's"]
    assert [game.gang(name) for name in game.roster()] == ["green"] * 4
    assert (showing(game, "Slum"), game.thrown("besieger")) == (["25M"], [2, 3, 2, 1])


@pytest.mark.clause("police.12")
def test_a_fallen_hideout_takes_only_its_own_gangs_buildings_with_it(hiding):
    game = hiding
    game.apply("set Cleo's twin's mojo to 13; place Cleo's twin on 20M; build a House on 9 for Bob")
    story = game.fire("police.siege", besieger=[1, 2]).split("\n")
    assert [line for line in story if "destroyed" in line] == [
        *("Hideout 3, of the Green Gang, is destroyed.", "Slum 1, of the Green Gang, is destroyed.")
    ]
    assert (showing(game, "Hideout"), showing(game, "House")) == (["5M", "30M"], [9])


@pytest.mark.clause("police.12", "gangs.24")
def test_a_beaten_besieger_flees_to_its_own_hideout_and_a_beaten_defender_joins_the_victor(hiding):
    game = hiding
    game.apply("Cleo's twin joins the Red Gang; Dev's twin joins the Red Gang; place Dev's twin on 20M")
    story = game.fire("police.siege", besieger=[1] * 3, fight=[1, 4, 4, 1, 4, 1])
    assert "Bob's twin joins the Red Gang" in story
    assert [game.about_twin(name).endswith("inside Hideout 1") for name in ("Bob", "Dev")] == [True, True]
    assert game.shows("20M", "Hideout 3")
