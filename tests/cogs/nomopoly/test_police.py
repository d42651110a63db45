from datetime import timedelta

import pytest

CAR = "Police Car 1"


@pytest.fixture
def game(world):
    """Dev's Station is on #15 (M). Ann's twin is in the Green Gang, and the twins are out of its Car's sight."""
    game = world("police").disband()
    game.enlist(Ann="green")
    game.apply("build a Police Station on 15M for Dev")
    return game


@pytest.fixture
def jailed(game):
    game.apply(f'place "{CAR}" on 20M')
    game.twin_lands("Ann", "20M", fight=[1, 1])
    return game


@pytest.fixture
def besieged(game):
    """Ann's twin leads from the Hideout on #20 (M), with Bob's inside too. Cleo's, of the Red Gang, is outside."""
    game.enlist(Bob="green", Cleo="red")
    game.apply(f"place \"{CAR}\" on 36M; set Bob's twin's mojo to 1")
    game.hideout("green", "20M")
    game.hideout("green", "30M")
    game.apply("set Ann's twin's mojo to 2")
    game.twin_lands("Cleo", "20M")
    return game


@pytest.mark.clause("police.1")
def test_a_station_costs_2500_holds_5_and_sends_out_a_car(world):
    game = world("police")
    game.apply("place Ann on 10; Ann gains 6 Warp Bubbles")
    game.do("Ann", "build", building="Police Station")
    assert game.pieces("car") == {CAR: "#10"}
    game.apply("set Ann's money to 3500; set Ann's can build to yes")
    game.do("Ann", "build", building="Police Station", square=11)
    assert (game.has("Ann", "money"), game.pieces("car")) == (1000, {CAR: "#10", "Police Car 2": "#11"})
    game.do("Ann", "building.store", building="Police Station 1", item="Warp Bubble", amount=5)
    assert "room" in game.refusal("Ann", "building.store", building="Police Station 1", item="Warp Bubble")
    game.apply("set Ann's can build to yes")
    game.do("Ann", "demolish", building="Police Station 1")
    assert (game.has("Ann", "money"), game.pieces("car")) == (0, {"Police Car 2": "#11"})


@pytest.mark.clause("police.1")
def test_a_member_vandalizes_a_station_without_a_threat(game):
    game.apply(f'place "{CAR}" on 36M')
    game.twin_lands("Ann", "15M")
    assert (game.shows("15M", "1 act of vandalism"), game.open_prompts()) == (True, [])


@pytest.mark.clause("police.2", "police.7")
def test_a_beaten_car_reappears_after_3_days_unless_its_station_goes(game):
    game.apply(f"place \"{CAR}\" on 20M; set Ann's twin's mojo to 9")
    game.twin_lands("Ann", "20M")
    game.wait(days=3, minutes=-1)
    assert game.pieces("car") == {}
    game.wait(minutes=1)
    assert game.pieces("car") == {CAR: "#15 (M)"}
    game.apply(f'place "{CAR}" on 9M; destroy 9')
    game.wait(days=3)
    assert game.pieces("car") == {CAR: "#15 (M)"}
    game.apply('the Red Gang seizes "Police Station 1"; build a Police Station on 25M for Dev')
    assert list(game.pieces("car").values()) == ["#25 (M)"]
    game.twin_lands("Ann", "25M")
    game.apply("demolish Police Station 1")
    game.wait(days=4)
    assert game.pieces("car") == {}


@pytest.mark.clause("police.3", "police.4", "timer.11")
def test_every_24_hours_from_its_creation_a_car_drives_somewhere_in_its_row_or_column(world):
    game = world("police", running="cars").disband()
    game.wait(minutes=20)
    game.apply("build a Police Station on 15M for Dev")
    reached = []
    for face in range(1, 11):
        game.roll(patrol=[face])
        assert game.due_in("police.patrol") == timedelta(hours=24)
        game.wait(hours=24)
        reached.append(game.where(CAR))
        game.apply(f'place "{CAR}" on 15M')
    assert reached == [f"#{number} (M)" for number in (3, 10, 13, 14, 16, 17, 18, 22, 27, 34)]
    assert game.thrown("patrol") == [10] * 10


@pytest.mark.clause("police.4")
def test_a_car_prefers_hideouts_and_wanted_members(game):
    game.enlist(Bob="green", Cleo="green")
    game.put_twins(Ann="13M", Bob="18M", Cleo="20M")
    game.hideout("red", "27M")
    game.hideout("blue", "25M")
    game.apply("set Bob's twin's wanted to yes; set Cleo's twin's wanted to yes")
    game.fire("police.patrol", patrol=[2])
    assert (game.where(CAR), game.thrown("patrol")) == ("#27 (M)", [2])


@pytest.mark.clause("police.5")
def test_cars_race_to_a_fight_in_sight_once_it_is_over_oldest_first(game):
    game.enlist(Bob="red")
    game.apply("build a Police Station on 27M for Dev; build a Police Station on 36M for Dev")
    game.apply("set Ann's twin's mojo to 20")
    game.put_twins(Bob="10M")
    story = game.twin_lands("Ann", "10M", suspects=[1, 1])
    assert story.index("Bob's twin joins") < story.index(f"{CAR} sees") < story.index("Police Car 2 sees")
    assert game.pieces("car") == {"Police Car 3": "#36 (M)"}


@pytest.mark.clause("police.5")
def test_a_car_races_to_vandalism_but_not_to_a_threat(game):
    game.apply("build a House on 10M for Bob")
    game.twin_lands("Ann", "10M")
    assert game.where(CAR) == "#15 (M)"
    game.roll(fight=[4, 1])
    story = game.told(lambda: game.wait(hours=48))
    assert story.index("vandalizes") < story.index("races to #10 (M)") < story.index("is arrested")


@pytest.mark.clause("police.6", "board.42")
def test_a_car_has_mojo_3_and_a_gang_of_1_more_than_the_stations_and_the_arriver_wins_ties(game):
    game.apply(f"build a Police Station on 36 for Dev; place \"{CAR}\" on 20M; set Ann's twin's mojo to 2")
    game.twin_lands("Bob", "20M")
    assert game.thrown("fight") == []
    game.put_twins(Bob="1M")
    story = game.twin_lands("Ann", "20M", fight=[4, 1])
    assert f"Ann's twin scores 7 (rolls 4, gang 1, mojo 2) and {CAR} scores 7 (rolls 1, gang 3, mojo 3)" in story
    assert CAR not in game.pieces("car")
    game.roll(fight=[2, 4])
    game.apply('place "Police Car 2" on 20M')
    assert "inside Police Station 2" in game.about_twin("Ann")


@pytest.mark.clause("police.6")
def test_several_members_fight_a_car_singly_in_random_order(game):
    game.enlist(Bob="green")
    game.put_twins(Ann="10M", Bob="10M")
    game.fire("police.patrol", patrol=[2], suspects=[2], fight=[1, 1])
    assert (game.twin("Ann"), game.twin("Bob"), len(game.thrown("fight"))) == ("#10 (M)", "#15 (M)", 2)


@pytest.mark.clause("police.7", "gangs.25")
def test_a_loser_goes_to_the_station_with_the_car_and_not_to_its_hideout(game):
    game.enlist(Bob="green")
    game.hideout("green", "30M")
    game.apply(f'place "{CAR}" on 20M')
    game.twin_lands("Bob", "20M", fight=[1, 1])
    game.apply("set Bob's twin's mojo to 5")
    assert (game.where(CAR), game.gang("Bob")) == ("#15 (M)", "green")
    assert "inside Police Station 1" in game.about_twin("Bob")
    game.twin_turn("Ann", 1, 2)
    assert "inside Hideout 1" in game.about_twin("Ann")


@pytest.mark.clause("police.7", "gangs.4")
def test_a_full_station_releases_its_prisoner_at_once(jailed):
    game = jailed
    game.enlist(Bob="red")
    game.apply(f"place Dev on 15M; Dev gains 5 Warp Bubbles; place \"{CAR}\" on 20M; set Bob's twin's wanted to yes")
    assert "room" in game.refusal("Dev", "building.store", building="Police Station 1", item="Warp Bubble", amount=5)
    game.do("Dev", "building.store", building="Police Station 1", item="Warp Bubble", amount=4)
    game.twin_lands("Bob", "20M", fight=[1, 1])
    assert (game.about_twin("Bob"), game.gang("Bob")) == ("- Bob's twin: #15 (M)", None)


@pytest.mark.clause("police.8")
def test_a_gang_with_over_200_posts_bail_once(jailed):
    game = jailed
    game.apply("set green gang's money to 200")
    game.twin_turn("Ann", 1, 2)
    assert "inside" in game.about_twin("Ann")
    game.apply("set green gang's money to 201")
    game.twin_turn("Ann", 1, 2)
    assert game.about_twin("Ann") == "- Ann's twin: #18 (M), mojo 0, leader, Wanted"
    assert (game.coffers("green"), game.has("Dev", "money"), len(game.thrown("fight"))) == (1, 10200, 2)
    game.apply("set green gang's money to 999")
    game.fire("police.patrol", fight=[4, 1])
    game.twin_turn("Ann", 1, 2)
    assert ("inside" in game.about_twin("Ann"), game.coffers("green")) == (True, 999)


@pytest.mark.clause("police.9")
def test_after_7_days_a_prisoner_is_put_out_gangless_and_not_wanted(jailed):
    game = jailed
    game.apply("set Ann's twin's wanted to yes")
    game.wait(days=7, minutes=-1)
    assert "inside" in game.about_twin("Ann")
    game.wait(minutes=1)
    assert (game.about_twin("Ann"), game.gang("Ann")) == ("- Ann's twin: #15 (M)", None)


@pytest.mark.clause("police.10")
def test_the_prisoners_of_a_captured_station_join_its_captors(jailed):
    game = jailed
    game.enlist(Bob="red")
    game.apply(f"place \"{CAR}\" on 36M; place Dev on 15M; set Dev's square's building's vandalism to 4")
    game.twin_lands("Bob", "15M")
    assert (game.about_twin("Ann"), game.gang("Ann")) == ("- Ann's twin: #15 (M), mojo 0, leader", "red")
    assert (game.has("Ann", "money"), game.pieces("car")) == (9900, {})
    game.wait(days=8)
    assert game.gang("Ann") == "red"


@pytest.mark.clause("police.11", "board.42")
def test_in_a_siege_nobody_leaves_until_the_square_is_clear(besieged):
    game = besieged
    assert game.shows("20M", "Siege")
    for name in ("Bob", "Cleo"):
        game.twin_turn(name, 1, 2)
        assert game.twin(name) == "#20 (M)"
    game.apply("Cleo's twin quits its gang")
    assert not game.shows("20M", "Siege")
    game.apply(f'place "{CAR}" on 20M; build a House on 29M for Dev')
    game.enlist(Dev="red")
    game.twin_lands("Dev", "29M")
    game.wait(hours=48)
    game.fire("police.patrol")
    game.twin_turn("Bob", 1, 3)
    assert (game.shows("29M", "vandalism"), game.where(CAR), game.twin("Bob")) == (True, "#20 (M)", "#20 (M)")
    game.apply(f'place "{CAR}" on 36M')
    game.twin_turn("Bob", 1, 3)
    assert game.twin("Bob") == "#24 (M)"


@pytest.mark.clause("police.12")
def test_after_7_days_the_lowest_mojo_fights_first_and_clearing_the_square_ends_it(besieged):
    game = besieged
    game.apply("set Cleo's twin's mojo to 2")
    game.wait(days=7, minutes=-1)
    assert game.thrown("fight") == []
    game.roll(fight=[2, 2])
    assert "Bob's twin wins" in game.told(lambda: game.wait(minutes=1))
    assert (game.gang("Cleo"), len(game.thrown("fight"))) == ("green", 2)
    assert (game.shows("20M", "Hideout 1"), game.shows("20M", "Siege")) == (True, False)


@pytest.mark.clause("police.12")
def test_beaten_defenders_cannot_hide_and_the_leaders_defeat_destroys_every_building(besieged):
    game = besieged
    game.apply("set Cleo's twin's mojo to 9")
    game.roll(besieger=[1, 2])
    story = game.told(lambda: game.wait(days=7))
    assert story.index("Bob's twin joins the Red Gang") < story.index("Ann's twin joins the Red Gang")
    assert game.thrown("besieger") == [1, 2]
    assert (game.shows("20M", "Hideout"), game.shows("30M", "Slum")) == (False, False)


@pytest.mark.clause("police.12")
def test_a_car_that_drives_off_with_a_defender_ends_the_siege_unless_that_was_the_leader(besieged):
    game = besieged
    game.put_twins(Cleo="1M")
    game.apply(f'place "{CAR}" on 20M')
    game.roll(fight=[1, 4, 1, 4])
    story = game.told(lambda: game.wait(days=7))
    assert "No besieger is left" in story
    assert ("Police Station" in game.about_twin("Bob"), game.shows("20M", "Hideout 1")) == (True, True)
    game.apply(f'place "{CAR}" on 20M')
    game.wait(days=7)
    assert (game.shows("20M", "Hideout"), game.shows("30M", "Slum")) == (False, False)


@pytest.mark.clause("police.12")
def test_an_empty_hideout_falls(game):
    game.hideout("red", "20M")
    game.twin_lands("Ann", "20M")
    game.wait(days=7)
    assert not game.shows("20M", "Hideout")
