"""These tests cover the order of timers that fall due at one instant."""

from datetime import timedelta

import pytest

from models import Timer
from tests.harness.table import MONDAY

TABLE = [
    "spells.hourly", "forest.regrowth", "forest.spreading", "gold.spreading", "forest.climbing", "forest.sprouting",
    "axes.spirit_turn", "jekyll.turn", "gangs.income", "gangs.twin_turn", "police.patrol", "robot.step", "sky.gusts",
    "sky.drifting", "sky.paint_ball", "sky.snowball", "transit.running", "life.generation", "dweebles.hatching",
    "dweebles.dweeble_turn",
]  # fmt: skip


def all_at_once(game):
    """Make every timer fall due now, and return the journal's entries for them."""

    def bring_them_forward(state):
        for timer in state.state.all(Timer):
            timer.due = game.now

    game.change(bring_them_forward)
    before = game.last_entry
    game.wait(seconds=0)
    return [each for each in game.entries() if each.number > before]


@pytest.mark.clause(
    "timer.1", "timer.8", "timer.9", "timer.10", "timer.11", "timer.12", "timer.13", "timer.14", "timer.15",
    "timer.16", "timer.17", "timer.18", "timer.19", "timer.20",
)  # fmt: skip
def test_expiries_come_first_and_then_the_world_in_the_tables_order(world):
    game = world().disband()
    game.enlist(Ann="green", Bob="red", Cleo="blue")
    game.apply("a red Dweeble appears on 20; summon a Tree Spirit on 14; build a Police Station on 25 for Dev")
    game.hideout("yellow", "30M")
    game.hideout("purple", "5M")
    game.hideout("purple", "6M")
    game.apply("build a House on 10M for Dev; set hours of strop to 5; paint 24 yellow; arrest Bob's twin")
    game.twin_lands("Ann", "10M")
    game.twin_lands("Cleo", "30M")
    game.propose("Bob")
    game.roll(snowball=[5], patrol=[1])
    fired = list(dict.fromkeys(each.action.removeprefix("timer ") for each in all_at_once(game)))
    assert [each for each in fired if each in TABLE] == TABLE
    expiries = set(fired[: fired.index(TABLE[0])])
    assert expiries >= {"sky.thaw", "paint.fades", "pastimes.temper", "police.sentence", "police.siege"}
    assert fired[-len(TABLE) - 1 :] == [*TABLE, "board.digest"]
    assert (game.status(1) != "open", game.story.index("vandalizes") < game.story.index("Jekyll rolls")) == (True, True)


@pytest.mark.clause("timer.10", "timer.17", "timer.20")
def test_within_a_row_the_oldest_goes_first_and_a_before_m(world):
    game = world("gangs", "transit", "dweebles")
    game.apply("a red Dweeble appears on 20M; a blue Dweeble appears on 20")
    game.twin_turn("Ann", 1, 2)
    game.fire("dweebles.dweeble_turn", "Red Dweeble 1", dweeble=[1, 1])
    game.roll(train=[1, 1], twin=[1, 2] * 4)
    story = "\n".join(each.story for each in all_at_once(game))
    movers = [f"{name}'s twin rolls" for name in game.roster()] + ["A-train", "M-train", "Red Dweeble 1", "Dweeble 2"]
    assert sorted(movers, key=story.replace("\\", "").index) == movers


@pytest.mark.clause("timer.12", "timer.13", "timer.14", "timer.17", "timer.18", "timer.19")
def test_fixed_periods_count_from_the_starting_hour(boards):
    game = boards("robot", "sky", "transit", "life", "dweebles", "jekyll", now=MONDAY + timedelta(minutes=47))
    due = game.look(lambda state: {each.kind: each.due - MONDAY for each in state.state.all(Timer)})
    hours = {
        "robot.step": 5, "sky.gusts": 12, "sky.drifting": 3, "transit.running": 2, "life.generation": 1.5,
        "dweebles.hatching": 72,
    }  # fmt: skip
    assert {kind: due[kind] / timedelta(hours=1) for kind in hours} == hours


def test_what_the_world_will_do_next_gives_no_time_that_was_drawn(world):
    game = world("robot", "sky", "gangs", "dweebles", running=("robot", "twins", "snow", "paint_balls"))
    public, secret = game.do("Bob", "world.next").split("At secret times")
    assert f"<t:{int((MONDAY + timedelta(hours=5)).timestamp())}:f>" in public.split("The Robot moves")[0]
    for label in ("An evil twin's turn", "A paint ball strikes", "A snowball strikes"):
        assert (label in secret, label in public) == (True, False)
    assert "<t:" not in secret


@pytest.mark.clause("timer.1")
def test_every_kind_of_expiry_comes_before_the_world_and_the_oldest_first(world):
    game = world()
    kinds = game.store.library.timers
    expiries = [
        "sky.thaw", "paint.fades", "paint.sanded", "forest.fed", "rares.stopped", "gangs.frozen", "pastimes.temper",
        "board.exile", "robot.reboot", "gangs.limbo", "police.repairs", "police.sentence", "police.siege",
        "ballots.rolling_end", "pastimes.next_game",
        *(name for name in kinds if name.startswith(("axes.", "gangs.", "jekyll.")) and name not in TABLE),
    ]  # fmt: skip
    assert [name for name in expiries if kinds[name].tick >= kinds[TABLE[0]].tick] == []
    game.apply("melt the snow; paint 24 yellow")
    game.apply("set hours of strop to 5")
    game.apply("set Bob's hours stopped to 5")
    fired = [each.action.removeprefix("timer ") for each in all_at_once(game)]
    in_order_of_age = ["paint.fades", "pastimes.temper", "rares.stopped", TABLE[0]]
    assert [each for each in dict.fromkeys(fired) if each in in_order_of_age] == in_order_of_age
