from itertools import product

import pytest

from cogs.nomopoly.robot.deck import give
from tests.harness.table import Refused


def digest_of(game):
    game.fire("board.digest")
    return game.outbox("message")[-1]["text"]


def test_the_digest_folds_a_pieces_bare_moves_and_nothing_else(world):
    game = world("robot", "shops", "dweebles")
    game.apply("for each p in players; p is placed on 36M; end; lay Gravity on 3; a green Dweeble appears on 5")
    for _ in range(7):
        game.fire("robot.step")
    digest = digest_of(game)
    assert "It reads the card there: Gravity" in digest
    assert "The Star is pulled to #3" in digest
    assert "The Robot squashes Green Dweeble 1" in digest
    assert digest.endswith("- 🤖 The Robot moves to #8. (4 more like it before.)")


def test_the_digest_keeps_the_moves_of_two_pieces_apart(world):
    game = world("dweebles")
    game.apply("for each p in players; p is placed on 36M; end")
    game.apply("a red Dweeble appears on 5M; a blue Dweeble appears on 14M")
    for name in ("Red Dweeble 1", "Blue Dweeble 2") * 2:
        game.fire("dweebles.dweeble_turn", name, dweeble=[1])
    lines = digest_of(game).split("\n")
    assert [(line.split()[1], line.endswith("(1 more like it before.)")) for line in lines] == [
        *(("Red", True), ("Blue", True))
    ]


def test_the_summary_of_an_outage_has_the_worlds_events_but_not_its_bare_moves(world):
    game = world("robot", "shops", running=("robot",))
    game.apply("for each p in players; p is placed on 36M; end; lay Gravity on 3")
    game.outage(hours=31)
    summary = game.outbox("message")[-1]["text"]
    assert ("The Star is pulled to #3" in summary, summary.count("The Robot moves")) == (True, 1)


def test_a_player_is_told_when_the_robot_reads_their_card(world):
    game = world("robot")
    game.change(lambda each: give(each, game.player(each, "Bob"), "smile"))
    game.do("Bob", "robot.place", card="Smile", square=2)
    game.do("Bob", "me")
    game.fire("robot.step")
    assert "It reads the card that **Bob** laid there: Smile" in game.outbox("message")[-1]["text"]
    assert "The Robot has read your Smile card, on #2" in game.do("Bob", "me")
    game.apply("lay Smile on 3; lay Smile on 2; place the Robot on 1")
    assert "Bob" not in game.fire("robot.step")


def tap(game, who, label, menu=""):
    game.do(who, "here", menu=menu)
    with pytest.raises(Refused) as asked:
        game.press(who, label)
    return str(asked.value)


def test_a_tap_on_a_realm_says_what_it_means_before_it_is_chosen(boards):
    game = boards("spells")
    assert "casts nothing but the Spell of Return. You choose once." in tap(game, "Bob", "Study Barbarism…", "realm")
    assert "Changing Mindset, for 150 ME" in tap(game, "Bob", "Study Travel…", "realm")
    assert game.ask("Bob's realm") == "none"
    game.press("Bob", "Take up Travel")
    assert game.ask("Bob's realm") == "Travel"


@pytest.mark.parametrize(("wounds", "dice"), [(1, 2), (3, 2), (5, 2), (7, 3)])
def test_a_tap_on_a_roll_that_can_kill_gives_the_odds_first(boards, wounds, dice):
    game = boards("axes", settings={"turns.dice": str(dice)})
    game.apply(f"Bob gains {wounds} wounds")
    fatal = sum(sum(faces) <= 2 * wounds for faces in product(range(1, 7), repeat=dice))
    warning = tap(game, "Bob", "Roll forward")
    assert f"has a {round(100 * fatal / 6**dice)}% chance to leave you no distance, and then you die" in warning
    game.roll(turn=[1] * dice)
    game.press("Bob", "Roll forward anyway")
    assert game.where("Bob") == "the Null Space"


def test_a_roll_that_cannot_kill_takes_one_tap_and_one_that_must_says_so(boards):
    game = boards("axes", settings={"turns.dice": "3"})
    game.apply("Bob gains 1 wound; Cleo gains 9 wounds")
    game.do("Bob", "here")
    assert "You are on" in game.press("Bob", "Roll forward")
    assert "is sure to leave you no distance" in tap(game, "Cleo", "Roll backward")


def test_chopping_has_one_button(boards):
    game = boards("forest")
    game.apply("Bob gains 1 Ax; place Bob on 9; plant a tree on 9")
    assert [label.split(",")[0] for label in game.buttons("Bob") if "Ax" in label or "Chop" in label] == ["Chop"]


@pytest.mark.clause("spells.12")
def test_dispel_can_be_cast_for_the_price_that_it_is_offered_at(boards):
    game = boards("spells")
    game.apply("Cleo keeps up Mana Shield; Bob gains 30 mana")
    assert "Which running spell?" in tap(game, "Bob", "Cast Dispel, 30 ME or more", "cast")
    with pytest.raises(Refused, match="extra mana"):
        game.press("Bob", "Cleo's Mana Shield")
    game.press("Bob", "None")
    assert "casts Dispel, for 30 ME" in game.latest


def test_the_roster_and_here_show_a_pending_path_finding_and_a_cookies_uses(boards):
    game = boards("spells", "axes")
    game.apply("set Bob's path found to yes; Bob gains 1 Light Cookie; Bob gains 1 wound")
    game.do("Bob", "use", item="Light Cookie")
    line = game.do("Ann", "roster", only="Bob")
    assert ("Path Finding" in line, "9 Light Cookie uses left" in line) == (True, True)
    assert "Path Finding adds 1 die to your next turn" in game.do("Bob", "here")
    game.turn("Bob", 1, 1, 1)
    assert "Path Finding" not in game.do("Ann", "roster")


def test_a_duels_outcome_is_not_part_of_a_list_item(boards):
    game = boards("axes")
    game.apply("Ann gains 1 Ax; Bob gains 1 Ax; place Bob on 3")
    game.roll(duel=[5, 2])
    story = game.turn("Ann", 1, 1)
    assert "Ann takes 1 Ax from Bob" in story
    assert "\n- " not in story
