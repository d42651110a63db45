"""These tests cover the living world's verbs and values, and changes to the world in mid-game."""

import pytest

from bot.engine.library import discover

SECTIONS = ("jekyll", "gangs", "police", "robot", "sky", "transit", "life", "dweebles", "pastimes")
_LENGTHS = (
    "jekyll.interval", "twins.soonest", "twins.latest", "cars.interval", "robot.interval", "wind.interval",
    "cloud.interval", "paint_balls.soonest", "paint_balls.latest", "trains.interval", "life.interval",
    "dweebles.interval", "dweebles.soonest", "dweebles.latest", "slum.interval", "threats.period", "sieges.period",
    "arrests.sentence", "snow.thaw", "strop.period", "jekyll.limbo", "twins.limbo", "robot.reboot", "cars.repairs",
)  # fmt: skip
#: A snowball falls every day, and all else moves every six hours.
HASTY = dict.fromkeys(_LENGTHS, "6 hours") | {"trains.chance": "100%", "snow.interval": "0 hours", "snow.die": "1"}


def busy(game):
    """Set up a Threat, a Siege, a prisoner, a passenger, a strop, and one of most other things."""
    game.disband()
    game.enlist(Ann="green", Bob="red", Cleo="blue", Dev="yellow")
    game.hideout("yellow", "30M")
    game.hideout("yellow", "28M")
    game.apply(
        "build a House on 10M for Dev; build a Police Station on 25 for Dev; build a Recruitment Arcade on "
        "15M for Ann\n"
        "arrest Bob's twin; a red Dweeble appears on 20; lay Warp on 2; spray a green Shark on 7; place Cleo on 10\n"
        "build an Umbrella on 14 for Bob; Bob draws 2 cards; set hours of strop to 5; set Bob's potions to 1"
    )
    game.twin_lands("Ann", "10M")
    game.twin_lands("Cleo", "30M")
    game.use("Cleo", "Train Ticket")
    game.use("Bob", "Horse")
    return game


def look_around(game):
    for view in ("board", "world.next", "here", "gang.list", "robot.deck", "robot.hand", "bingo.cards", "todo"):
        assert game.do("Ann", view)


def test_an_admin_corrects_any_piece_and_any_gang(world):
    game = busy(world())
    pieces = ("Dr Jekyll", "Robot", "Cloud", "Bus", "Police Car 1", "Red Dweeble 1")
    game.apply("\n".join(f"place {piece} on {number}" for number, piece in enumerate(pieces, 12)))
    assert [game.where(piece) for piece in pieces] == [f"#{number}" for number in range(12, 18)]
    game.apply("set robot's square to cloud's square; set wind forward to no; set blue gang's money to 12.5")
    assert (game.where("Robot"), game.shows(14, "blows backward"), game.coffers("blue")) == ("#14", True, 13)
    game.apply("set Ann's twin's mojo to -3; set Ann's twin's hours frozen to 2; set Ann's square's dirty to yes")
    assert game.about_twin("Ann") == "- Ann's twin: #10 (M), mojo -3, leader, threatening, frozen"
    questions = ("Ann's twin's gang's colour", "count(green gang's members)", "count(gangs)", "Ann's square's colour")
    assert [game.ask(each) for each in questions] == ["green", 1, 8, "none"]
    game.apply("discard the card on 2; dismiss Red Dweeble 1; mark 5 for Ann; unmark 5 for Ann; melt the snow")
    assert (game.shows(2, "Warp"), game.pieces("dweeble"), game.on("35M")) == (False, {}, [])


def test_a_bad_correction_is_refused_and_names_the_cause(world):
    game = busy(world())
    game.apply("Cleo's twin quits its gang")
    causes = {
        "place Godzilla on 5": "Godzilla",
        "place Robot on 99": "no square #99",
        "place Robot on 35M": "#35 (M) is out of use",
        "dismiss Robot": "not dismissed",
        "Ann's twin joins the Pink Gang": "Pink",
        "set Cleo's twin's mojo to 2": "Only a member",
        "set Ann's twin's mojo to 0.5": "Mojo is a whole number",
        "set Ann's twin's money to 5": "Ann's twin has no money",
        "set Ann's potions to 100000": "from 0 to 100",
        "set Ann's potions to 0.5": "whole number",
        "the Red Gang seizes Nowhere": "Nowhere",
        "the Red Gang seizes Deflecto-Matic Umbrella 1": "Gangs ignore",
        "the Yellow Gang seizes Slum 1": "already",
        "spray a red Shark on 5": "#5 is red itself",
        "spray a blue Shark on 7": "already has a graffito",
        "wipe the graffiti from 5": "no graffito",
        "arrest Bob's twin": "already under arrest",
        "lay Joker on 5": "Joker",
        "Ann draws 101 cards": "from 0 to 100",
        "a snowball strikes 35M": "out of use",
        "a pink Dweeble appears on 5": "pink",
        "mark 99 for Ann": "no square #99",
    }
    reasons = {effects: game.bad(effects) for effects in causes}
    assert {effects: reason for effects, reason in reasons.items() if causes[effects] not in reason} == {}


def test_an_admin_corrects_a_hand_without_showing_it(world):
    game = world("robot")
    for change in (3, -1):
        game.do("Ann", "world.card", player="Bob", card="vein mining", change=change, reason="A slip")
    assert "Vein mining ×2" in game.do("Bob", "robot.hand")
    assert "You took up to 1 ×" in game.do("Ann", "world.card", player="Bob", card="Up", change=-1, reason="A slip")
    assert ("corrects Bob's hand" in game.story, "Vein" in game.story) == (True, False)
    for who, args, cause in (
        ("Bob", {}, "admin"), ("Ann", {"change": 0}, "1 to 100"), ("Ann", {"change": 101}, "1 to 100"),
        ("Ann", {"card": "Joker"}, "Joker"), ("Ann", {"player": "Zed"}, "Zed"),
    ):  # fmt: skip
        usual = {"player": "Bob", "card": "Up", "change": 1, "reason": "A slip"}
        assert cause in game.refusal(who, "world.card", **usual | args)


def test_bad_terms_for_bingo_are_refused(world):
    game = world("pastimes")
    for who, args, cause in (
        ("Bob", {"shape": "line"}, "admin"), ("Ann", {}, "Give a `shape`"), ("Ann", {"shape": "F6"}, "no pattern"),
        ("Ann", {"opens_at": "now"}, "only between games"), ("Ann", {"opens_at": "whenever"}, "whenever"),
    ):  # fmt: skip
        assert cause in game.refusal(who, "world.bingo", reason="A test", **args)
    assert "by hand" in game.told(lambda: game.do("Ann", "world.bingo", reason="A test", prize="$500 and 1 Axx"))


def test_players_rules_can_hear_every_event_of_the_world(world):
    game = world(dice={"bingo": [1] * 100}).disband()
    events = {
        "jekyll transforms": "set hyde at large to yes",
        "a twin joins a gang": "Ann's twin joins the Red Gang",
        "a gang takes a building": "build a House on 20M for Dev; the Blue Gang seizes House 1",
        "a siege begins": 'place "Ann\'s twin" on 20M',
        "a twin is arrested": "build a Police Station on 30M for Dev; arrest Ann's twin",
        "something falls from the sky": "a paint ball strikes 30",
        "a train hits a player": "Bob is pushed to 3",
    }
    others = (
        "the robot moves", "life changes", "a player squashes a dweeble", "a player catches a fish",
        "a player wins at bingo", "a gang makes trouble", "aliens attack",
    )  # fmt: skip
    rules = "\n".join(f'when {each}\n  announce "Heard: {each}"\nend' for each in (*events, *others))
    game.adopt("The Town Crier.", effects=rules)
    for event, effects in events.items():
        assert f"Heard: {event}" in game.told(lambda effects=effects: game.apply(effects))
    before = len(game.story)
    game.fire("robot.step")
    game.fire("life.generation")
    game.apply("place Cleo on 7; a green Dweeble appears on 7; set fishing hole number to 7")
    game.apply("\n".join(f"mark {number} for Cleo" for number in range(1, 6)))
    game.roll(fishing=[1])
    for action in ("squash", "fish", "bingo.call"):
        game.do("Cleo", action)
    game.enlist(Bob="green", Cleo="yellow")
    game.put_twins(Bob="10M")
    game.twin_lands("Cleo", "10M")
    game.apply("add 15 squares")
    assert [each for each in others if f"Heard: {each}" not in game.story[before:]] == []


def switch(game, state):
    game.apply("\n".join(f"switch {state} {each}" for each in (SECTIONS if state == "on" else SECTIONS[::-1])))


def test_a_world_that_is_switched_off_stands_still_and_comes_back_as_it_was(world):
    game = busy(world(settings=HASTY | {"snow.thaw": "300 days"}))
    game.apply("melt the snow")

    def seen():
        views = [game.do("Bob", each) for each in ("gang.list", "robot.deck", "robot.hand", "bingo.cards")]
        return views, [game.on(each) for each in (1, 2, 3, 7, 14, 20, 25, "10M", "30M")], len(game.questions("Dev"))

    before = seen()
    assert "is needed by police" in game.bad("switch off gangs")
    switch(game, "off")
    assert (game.on(1), game.on(20), game.questions("Dev")) == ([], [], [])
    game.wait(hours=20)
    switch(game, "on")
    assert seen() == before
    assert "vandalizes" in game.told(lambda: game.wait(hours=6))


def test_a_world_that_comes_back_finds_what_went_in_the_meantime(world):
    game = busy(world(settings=HASTY))
    switch(game, "off")
    game.do("Bob", "leave", sure=True)
    game.do("Eve", "join")
    game.apply("place Ann on 5; place Dev on 5; place Eve on 5")
    game.apply("\n".join(f"destroy {number}" for number in (1, 2, 3, 7, 10, 20, 25, 30, 31)))
    switch(game, "on")
    assert {game.where(each) for each in ("Robot", "Dr Jekyll", "Ann's twin", "Dev's twin")} == {"the Null Space"}
    assert (game.pieces("dweeble"), game.pieces("car"), game.open_prompts()) == ({}, {}, [])
    assert (game.where("A-train"), game.twin("Eve"), "Bob's twin" in game.pieces("twin")) == ("#9", "#4 (M)", False)
    assert all(game.where(each).startswith("#") for each in ("Cloud", "Bus"))
    assert "Laid: none." in game.do("Ann", "robot.deck")
    game.wait(hours=6)
    assert all(game.where(each).startswith("#") for each in ("Robot", "Mr Hyde", "Ann's twin"))


@pytest.mark.parametrize(
    ("section", "doing"),
    [
        ("jekyll", "Dr Jekyll goes"), ("gangs", "twin goes"), ("police", "twin goes"), ("robot", "The Robot moves"),
        ("sky", "snowball buries"), ("transit", "runs to"), ("life", "Life:"), ("dweebles", "Dweeble 1 goes"),
        ("pastimes", "rolls 1 + 1"),
    ],
)  # fmt: skip
def test_a_section_works_with_only_those_that_it_needs(world, section, doing):
    game = world(section, settings=HASTY, names=("Ann",))
    assert doing in game.turn("Ann", 1, 1) + game.told(lambda: game.wait(days=1))
    assert "Board" in game.buttons("Ann")


def test_the_world_runs_on_boards_of_one_square(world):
    game = world(settings=HASTY | {"boards.squares": "1", "trains.track": "1, 2"})
    game.apply("build a Police Station on 1M for Bob; build an Umbrella on 1 for Bob; lay Vein mining on 1")
    game.turn("Ann", 1, 2)
    game.wait(days=2)
    look_around(game)
    assert "The Robot moves to #1" in game.story


def test_the_world_waits_while_no_square_is_left_and_starts_again_with_a_new_one(world):
    game = world(*SECTIONS, settings=HASTY | {"boards.squares": "1", "trains.track": "1"})
    game.repeal("board.armageddon")
    game.apply("destroy 1")
    game.do("Eve", "join")
    game.wait(hours=25)
    look_around(game)
    assert "1 Bingo Card" in game.do("Eve", "bingo.cards")
    game.apply("add a square")
    game.wait(hours=1)
    pieces = ("Robot", "Dr Jekyll", "Cloud", "Bus", "A-train", "Eve's twin", "Ann's twin")
    assert {game.where(each) for each in pieces} == {"#1", "#1 (M)"}


@pytest.mark.sweep
def test_the_world_runs_on_without_any_one_of_its_rules(world):
    """Each rule is repealed for a full round of the world's moves, and then restored."""
    game = busy(world(settings=HASTY))
    rules = [rule.key for name in SECTIONS for rule in discover().scopes[name].mechanic.rules.values()]
    for key in rules:
        game.repeal(key)
        assert game.told(lambda: game.wait(hours=6))
        game.do("Ann", "board", words=True)
        game.apply(f"restore rule {game.rule_number(key)}")
    look_around(game)
    assert game.phase == "running"
