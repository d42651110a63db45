"""What players read about the weather, the aliens, the trains and the Bus, and whom those leave alone."""

import pytest

from bot.engine.events import Windfalls
from tests.harness.scenes import cash, colour, hours_to_wait, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.mark.clause("sky.1", "sky.2", "sky.15", "sky.16")
def test_the_cloud_says_where_it_goes_and_what_it_takes(old_world):
    game = old_world("sky", "rares", "axes", settings={"cloud.toll": "37"})
    assert game.fire("sky.gusts", wind=[25]) == "💨 The wind turns, and blows backward."
    assert game.fire("sky.drifting") == "🌩️ The Ominous Cloud drifts to #29."
    assert game.use("Ann", "Wind Orb").endswith("💨 Ann's Wind Orb makes the wind blow forward.")
    game.apply('Ann gains 1 "Cloud Orb"; Bob gains 3 Axes')
    game.roll(cloud=[16])
    assert game.told(lambda: game.do("Ann", "use", item="Cloud Orb")) == "Ann's Cloud Orb sends the Cloud to #16."
    assert "🌩️ Under the Ominous Cloud, Bob loses 1 Ax." in game.decrees("Bob jumps to 16").split("\n")
    assert "🌩️ Under the Ominous Cloud, Cleo loses $37." in game.decrees("Cleo jumps to 16").split("\n")
    game.apply("Dev jumps to 16M")
    assert cash(game) == [0, 0, -37, 0]
    assert "The Ominous Cloud (the wind blows forward)" in game.on(16)
    assert game.fire("sky.drifting").endswith("#17.")
    game.apply("place Cloud on 9M")
    assert (game.fire("sky.drifting"), game.on("9M")) == ("", ["The Ominous Cloud (there is no wind here)"])


def test_a_cloud_orb_throws_no_die_once_the_cloud_is_repealed(world):
    game = world("sky")
    number = game.look(lambda game: game.law.rule_for(game.library.scopes["sky.cloud"]).shown)
    game.apply(f'Ann gains 1 "Cloud Orb"; repeal rule {number}')
    assert "There is no Cloud" in game.refusal("Ann", "use", item="Cloud Orb")


@pytest.mark.clause("sky.1", "sky.6")
def test_the_wind_may_start_backward_and_the_first_snowball_spares_both_lowest_squares(world):
    game = world("sky", dice={"wind": [2], "snowball": [36]})
    assert game.shows(30, "the wind blows backward")
    assert ("A dirty snowball buries #2 (M), for 3 days" in game.story, game.thrown("snowball")) == (True, [70])
    assert "strikes" not in game.fire("sky.paint_ball")


@pytest.mark.clause("sky.5", "sky.10")
def test_the_oldest_umbrella_goes_first_and_the_splashes_follow_their_setting(old_world):
    game = old_world("sky", "buildings", "paint", settings={"paint_balls.splashes": "7, 13, 3"})
    game.apply("\n".join(f"build an Umbrella on 15 for {name}" for name in ("Bob", "Cleo", "Dev")))
    story = game.decrees(
        "a paint ball strikes 15", bounce=[2], paint_ball=[6], splashes=[21], splashed=[1, 1, 1]
    ).split("\n")
    assert story[-2:] == [
        "☂️ A paint ball destroys Bob's Umbrella, and bounces to #16.",
        "🎨 A ball of green paint strikes #16, and splashes #21 and #17.",
    ]
    assert [each.rpartition(" ")[2] for each in game.on(15)] == ["Cleo", "Dev"]
    game.apply("change paint_balls.splashes to 1")
    assert (
        game.decrees("a paint ball strikes 9", paint_ball=[6]).split("\n")[-1] == "🎨 A ball of green paint strikes #9."
    )
    assert game.thrown("splashes")[1:] == [23, 1]


@pytest.mark.clause("sky.18")
def test_messy_does_nothing_once_paint_balls_are_repealed(old_world):
    game = old_world("sky", "robot")
    game.repeal("sky.paint_balls")
    game.apply("place Robot on 14M; lay Messy on 15M")
    assert "A ball of" not in game.fire("robot.step")


@pytest.mark.clause("sky.6", "sky.8", "sky.9")
def test_snow_melts_one_square_at_a_time_and_a_bare_number_cleans_on_ones_own_board(old_world):
    game = old_world("sky", "paint", settings={"snow.pay": "37", "snow.wait": "7 hours"})
    game.apply('when something falls from the sky; announce "Heard a {missile} on {square}."; end')
    story = game.decrees("a snowball strikes 15M; a snowball strikes 21M").split("\n")
    assert "❄️ A dirty snowball buries #15 (M), for 3 days." in story
    assert any(line.endswith("Heard a snowball on #21 (M).") for line in story)
    assert game.fire("sky.thaw", "#15 (M)") == "The snow on #15 (M) melts to dirt."
    assert "The snow on #21 (M) and #35 (M) melts to dirt." in game.decrees("melt the snow").split("\n")
    assert (game.due_in("sky.thaw"), "melts" in game.told(lambda: game.apply("melt the snow"))) == (None, False)
    game.apply("place Ann on 22M")
    assert "That takes a dirty square" in game.refusal("Ann", "clean", square=35)
    assert (
        game.told(lambda: game.do("Ann", "clean", square=21))
        == "🧹 Ann cleans #21 (M) for $37, and waits 7 hours longer."
    )
    assert (cash(game), hours_to_wait(game, "Ann"), colour(game, "15M")) == ([37, 0, 0, 0], 7, "dirty")
    game.apply("place Bob on 15M; set Bob's square's dirty to no; a snowball strikes 9")
    assert (colour(game, "15M"), game.options("Bob", "clean", "square")) == ("red", {})
    game.repeal("sky.snow")
    game.apply("place Bob on 9")
    assert game.where("Bob") == "#9"


@pytest.mark.clause("sky.12", "sky.13", "gangs.13")
def test_aliens_leave_no_more_than_the_limit_and_a_graffito_goes_if_its_square_takes_its_colour(old_world):
    game = old_world("sky", "axes", "gangs", settings={"aliens.honor": "7"}, names=("Ann", "Bob", "Cleo"))
    game.apply("place Bob on 9; spray a blue Shark on 15; spray a blue Shark on 5")
    assert not any("Aliens" in line for line in game.decrees("change aliens.most to 36").split("\n"))
    story = game.decrees("change aliens.most to 35", aliens=[9]).split("\n")
    for line in ("The rest are renumbered from 1 to 35.", "7 Honor goes to each of Ann and Cleo."):
        assert line in story
    assert (game.everyones("honor"), showing(game, "Graffito")) == ([7, 0, 7], [5])
    game.apply("change aliens.left to 32")
    story = game.decrees("change aliens.most to 34", aliens=[1, 20, 20]).split("\n")
    assert ("The rest are renumbered from 1 to 32." in story, any("Honor" in line for line in story)) == (True, False)


@pytest.mark.clause("sky.12")
def test_aliens_bring_no_honor_where_there_is_none(old_world):
    game = old_world("sky")
    story = game.decrees("change aliens.most to 35", aliens=[9]).split("\n")
    assert story[-1] == "The rest are renumbered from 1 to 35."


@pytest.mark.clause("transit.1", "transit.2")
def test_a_train_says_whom_it_hits_and_spares_its_passenger(old_world):
    game = old_world("transit", "axes", "paint", settings={"trains.wounds": "3"})
    game.apply("place Ann on 10; place Bob on 9; place Cleo on 9M")
    assert game.use("Ann", "Train Ticket") == "🚂 Ann boards the train on #3."
    story = game.fire("transit.running", train=[1, 100], blood=[50]).split("\n")
    assert (story[0], story[-2:]) == (
        "🚂 The A-train runs to #9, with Ann.",
        ["Bob is thrown to #8.", "#9 is painted red."],
    )
    assert story[1].startswith("🚂 A train hits Bob on #9.")
    assert (game.everyones("wounds"), showing(game, "The train's next stop")) == ([0, 3, 0, 0], [17, "9M"])
    assert "The A-train (next stop #17)" in game.on(9)
    assert [("Get off the train" in game.buttons(name)) for name in ("Ann", "Bob")] == [True, False]
    assert game.do("Ann", "disembark").startswith("You are on #8")
    assert game.latest.startswith("Ann gets off the train, onto #8 (")
    assert game.fire("transit.running", train=[1, 100]) == "🚂 The A-train runs to #17."


@pytest.mark.clause("transit.3", "transit.4", "transit.5")
def test_a_ticket_ends_however_the_passenger_and_the_train_are_parted(old_world):
    game = old_world("transit", "gangs")
    for name in game.roster():
        game.apply(f"place {name} on 10")
        game.use(name, "Train Ticket")

    def aboard():
        return [name for name in game.roster() if game.ask(f"{name}'s aboard a train")]

    game.apply('Dev gains 1 "Green Paint"')
    assert "A passenger" in game.refusal("Dev", "bus")
    assert "A passenger" in game.refusal("Dev", "gang.graffiti", colour="green", kind="Jet")
    assert any("hits Ann on #3 (M)" in line for line in game.decrees("Ann is pushed to 3M").split("\n"))
    game.apply("Bob goes to the Null Space; add a square")
    assert aboard() == ["Cleo", "Dev"]
    game.apply("place M-train on 9M; place Cleo on 7")
    assert aboard() == ["Dev"]
    game.apply("place A-train on 17")
    assert aboard() == []


@pytest.mark.clause("transit.1", "transit.5")
def test_a_new_track_takes_a_train_to_its_first_stop_with_its_passenger_and_no_track_strands_them(old_world):
    game = old_world("transit")
    game.apply("place Ann on 10")
    game.use("Ann", "Train Ticket")
    assert "🚂 The A-train runs to #20, with Ann." in game.decrees("change trains.track to 20, 7, 14").split("\n")
    game.apply("place A-train on 30M")
    assert game.where("A-train") == "#30 (M)"
    game.apply("change trains.track to 20")
    assert (showing(game, "The train's next stop"), game.on("20M")) == ([], ["The M-train (next stop #20 (M))"])
    game.apply("place Bob on 21")
    game.use("Bob", "Train Ticket")
    assert "The M-train has no track, and waits off the board." in game.decrees("change trains.track to 40").split("\n")
    assert (game.ask("Bob's aboard a train"), game.fire("transit.running"), game.thrown("train")) == (False, "", [])


@pytest.mark.clause("transit.6", "transit.9", "transit.10")
def test_the_bus_names_its_fare_and_an_offer_lapses_only_when_its_player_or_the_bus_leaves(old_world):
    game = old_world("transit", "rares", settings={"bus.fare": "37"})

    def offered():
        return [name for name in game.roster() if game.ask(f"{name}'s bus on offer")]

    assert "🚌 Ann may ride the Board Bus to #31 (M), for $37." in game.decrees("Ann jumps to 31").split("\n")
    assert "Ride the Bus, $37" in str(game.outbox("message")[-1])
    game.apply("Bob jumps to 31; Cleo jumps to 31; Dev jumps to 21; place Cleo on 21; place A-train on 9")
    assert offered() == ["Ann", "Bob"]
    game.apply('Bob gains 1 "Bus Ticket"')
    assert "Ride the Bus, for your Bus Ticket" in game.buttons("Bob")
    assert game.told(lambda: game.do("Bob", "bus")) == "🚌 Bob rides the Bus to #31 (M), for a Bus Ticket."
    assert (offered(), showing(game, "The empty end"), showing(game, "The Board Bus")) == ([], [31], ["31M"])
    assert game.use("Dev", "Bus Orb") == "Dev's Bus Orb sends the Bus to #31."
    game.apply("Cleo jumps to 31")
    assert game.told(lambda: game.do("Cleo", "bus")) == "🚌 Cleo rides the Bus to #31 (M), for $37."
    assert cash(game) == [0, 0, -37, 0]
    gifts = game.look(lambda state: state.hooks.ask(Windfalls(game.player(state, "Bob"))))
    assert {'"Bob" jumps to 31M', '"Bob" gains 1 "Train Ticket"; "Bob" is pushed to 16A'} <= set(gifts)


@pytest.mark.clause("transit.7", "transit.10")
def test_a_road_shows_no_end_under_snow_and_the_orb_needs_a_bus(old_world):
    game = old_world("transit", "sky", "rares")
    game.apply('Ann jumps to 31; Bob gains 1 "Bus Orb"')
    assert "The Board Bus waits at the end of a new road, on #20." in game.decrees("destroy 31", bus=[20]).split("\n")
    assert game.ask("Ann's bus on offer") is False
    game.apply("a snowball strikes 20M; Cleo jumps to 20")
    assert game.on("20") == ["The Board Bus"]
    assert game.do("Cleo", "bus").startswith("🚌 Cleo rides the Bus to #20 (M), for $300 (")
    game.repeal("transit.bus")
    assert "nowhere to go" in game.refusal("Bob", "use", item="Bus Orb")
