"""When one rule is repealed, its part of the game stops and the rules around it go on."""

import pytest

from tests.harness.scenes import ASIDE, colour, showing


@pytest.mark.clause("board.7")
def test_without_the_rule_on_joining_a_newcomer_has_no_money_and_no_laps(boards):
    game = boards("board", names=["Ann"])
    game.apply("Ann gains 3 laps")
    game.repeal("board.joining")
    game.do("Eve", "join")
    assert (game.has("Eve", "money"), game.has("Eve", "laps"), game.where("Eve")) == (0, 0, "#1")


@pytest.mark.clause("axes.2", "axes.11", "axes.13", "axes.23")
def test_duels_go_on_without_honor_and_wounds_and_nobody_fights_without_duels(world):
    game = world("axes", dice=ASIDE)
    game.apply("Ann gains 2 Axes; Bob gains 2 Axes; place Ann on 20M")
    game.repeal("axes.honor")
    game.repeal("axes.wounds")
    game.do("Ann", "challenge", player="Bob", kind="pit")
    game.roll(duel=[12, 1, 1, 1, 12, 1, 1, 1])
    said = game.told(lambda: game.answer(Bob="accept"))
    assert (game.everyones("Axes")[:2], "Honor" in said, "wound" in said) == ([4, 0], False, False)
    game.apply("Cleo gains 9 Axes")
    game.do("Ann", "challenge", player="Cleo", kind="Safe")
    assert "Honor" not in game.told(lambda: game.answer(Cleo="reject"))
    game.repeal("axes.duels")
    game.apply("place Cleo on 5; summon a Tree Spirit on 1")
    said = game.told(lambda: game.apply("Ann jumps to 5")) + game.fire("axes.spirit_turn", spirit_turn=[1, 3])
    assert "duels" not in said


@pytest.mark.clause("spells.5", "spells.6")
def test_without_barbarism_or_realms_their_limits_on_casting_go(world):
    game = world("spells")
    game.apply("""set Ann's realm to "Barbarism"; Ann gains 900 mana""")
    game.repeal("spells.barbarism")
    game.do("Ann", "cast", spell="Plane Shift")
    assert "takes the Realm of Travel" in game.refusal("Ann", "cast", spell="Path Finding", target="Ann")
    assert "Barbarism allows its own" in game.refusal("Bob", "realm", name="Barbarism", ask=True)
    game.repeal("spells.realms")
    game.do("Ann", "cast", spell="Path Finding", target="Ann")
    assert "Your Realm" not in game.do("Ann", "me")
    game.repeal("spells.mana")
    game.apply("Bob goes to the Null Space")
    assert game.due_in("board.exile").total_seconds() == 100 * 3600


@pytest.mark.clause("paint.6", "forest.5", "forest.2")
def test_paint_stays_without_fading_and_trees_are_bare_without_bills(world):
    game = world("paint", "forest")
    game.apply("plant a tree on 5; the tree on 5 bears 2 ripe bills")
    game.repeal("paint.fading")
    game.repeal("forest.bills")
    game.apply("paint 7 orange")
    assert (game.due_in("paint.road_work_ends"), colour(game, 7), game.on(5)) == (None, "orange", ["A tree"])
    game.repeal("paint.colours")
    assert (colour(game, 7), "Blue" in game.turn("Ann", 1, 2)) == ("", False)


@pytest.mark.clause("gangs.10", "gangs.14", "gangs.19")
def test_rivals_meet_in_peace_without_fights_and_a_twin_moves_on_without_threats(world):
    game = world("gangs", "buildings").disband()
    game.enlist(Ann="green", Bob="red")
    game.apply("spray a red Shark on 10M; build a House on 20M for Dev")
    game.put_twins(Bob="10M")
    game.repeal("gangs.fights")
    game.twin_lands("Ann", "10M")
    assert (game.thrown("fight"), game.gang("Ann")) == ([], "green")
    game.twin_lands("Ann", "20M")
    game.repeal("gangs.threats")
    game.repeal("gangs.graffiti")
    game.twin_turn("Ann", 1, 2)
    assert (game.twin("Ann"), game.open_prompts(), showing(game, "Graffito")) == ("#23 (M)", [], [])
