"""The bot shows its working: each figure in a story is the one that the rules give."""

import pytest

from tests.harness.scenes import ASIDE, cash, choices
from tests.harness.table import Refused


def stall_warning(game, who):
    with pytest.raises(Refused) as asked:
        game.do(who, "move", ask=True)
    return str(asked.value)


@pytest.mark.clause("board.25", "board.26", "board.27")
def test_a_roll_names_every_die_and_modifier(world):
    game = world("axes", "rares", "jekyll", "robot")
    game.apply("Ann gains 11 Honor; Ann gains 1 Clogs; set Ann's potions to 2; Ann gains 3 wounds")
    game.use("Ann", "Horse")
    rolled = game.turn("Ann", 1, 2, 4, 6).split("\n")[0]
    for part in ("rolls 1 + 2 (dice: ", "1 more for being a Hero", "1 fewer for Clogs", "plus 4 + 6 for 2 potions"):
        assert part in rolled
    assert ("less 6 for 3 wounds" in rolled, "plus 5 for the Horse" in rolled) == (True, True)
    assert ": 12 squares forward" in rolled
    game.apply("Bob loses 11 Honor; Bob gains 2 wounds")
    assert "rolls 1 (dice: 1 fewer for being a Coward), less 4 for 2 wounds: 0 squares" in game.turn("Bob", 1)
    assert "Bob (Null Space, Coward)" in game.do("Ann", "roster")
    game.apply("Cleo loses 11 Honor")
    game.turn("Cleo", 1)
    assert (game.where("Cleo"), "goes nowhere" in game.latest) == ("#2", False)


@pytest.mark.clause("board.25", "board.26", "board.27")
def test_the_odds_of_dying_count_every_die_and_are_never_rounded_to_none_or_all(world):
    game = world("axes", "jekyll", "robot")
    game.apply("Ann gains 11 Honor; set Ann's potions to 2; Ann gains 8 wounds")
    assert "has a 40% chance" in stall_warning(game, "Ann")
    game.apply("set Ann's wounds to 3")
    assert "has a 1% chance" in stall_warning(game, "Ann")
    game.apply("set Ann's wounds to 14")
    assert "has a 99% chance" in stall_warning(game, "Ann")
    game.apply("set Ann's wounds to 15; Bob gains 5 wounds; Cleo gains 6 wounds")
    assert "is sure" in stall_warning(game, "Ann")
    for name in ("Bob", "Cleo"):
        game.use(name, "Car")
    assert "is sure" in stall_warning(game, "Cleo")
    assert game.do("Bob", "move", ask=True).startswith("You are on #3")


@pytest.mark.clause("board.18", "board.28", "board.29")
def test_a_move_of_up_to_14_squares_shows_its_path_with_what_each_square_cost(world):
    game = world("paint")
    game.apply("paint 3 orange")
    said = game.told(lambda: game.apply("Ann moves 5 squares forward; Bob moves 1 square forward"))
    assert "Ann goes from #1 to #5, through 2, 3 (costs 2), 4.\nBob goes from #1 to #2.\n" in said
    said = game.told(lambda: game.apply("Cleo moves 14 squares back; Dev moves 15 squares back"))
    assert ("through 36, 35, 34," in said, "Dev goes from #1 to #22.\n" in said) == (True, True)
    assert "Cleo loses 1 lap, and has -1." in said.replace("−", "-")
    assert "through 6." in game.told(lambda: game.apply("Ann moves 2 squares forward"))
    assert "Ann gains 2 laps, and has 2." in game.told(lambda: game.apply("Ann moves 70 squares forward"))


@pytest.mark.clause("paint.5", "paint.8", "rares.10", "board.9")
def test_blue_names_its_matching_dice_a_slip_its_roll_and_a_fraction_its_rounding(world):
    game = world("rares")
    game.apply("paint 7 blue; paint 20 uncolored; Bob gains 1 Roller Skates")
    assert "every other player pays Ann $6, for 2 matching dice" in game.turn("Ann", 3, 3)
    for face, words in ((4, "straight on) to #21"), (5, "left) to #17"), (6, "right) to #29")):
        game.roll(slip=[face])
        said = game.told(lambda: game.apply('set Bob\'s heading to "left"; Bob jumps to 20'))
        assert f"slips (rolls {face}, -1 for Roller Skates: {words}" in said
    said = game.told(lambda: game.apply("Cleo pays 2.5 money to Dev; Dev gains 0.4 money"))
    assert ("$2.5 from Cleo to Dev is rounded to $3" in said, "the bank to Dev is rounded to $0" in said) == (
        True,
        True,
    )


@pytest.mark.clause("axes.2", "axes.3", "axes.5", "axes.18", "axes.24", "robot.43")
def test_a_duel_shows_twenty_dice_and_counts_each_wound_and_ax(world):
    game = world("axes", "robot", dice=ASIDE)
    game.apply("Ann gains 20 Axes; Bob gains 21 Axes; place Bob on 5")
    game.roll(duel=[2, *[1] * 40])
    said = game.told(lambda: game.apply("Ann jumps to 5"))
    assert (said.count("d2: 1"), "d2: 1. Total 21." in said, "d2: 1, …. Total 21." in said) == (32, True, True)
    assert "The totals are tied." in said
    game.apply("set Ann's Axes to 3; set Bob's Axes to 5; Bob gains 1 Body Armor; Bob gains 2 wounds")
    game.use("Ann", "Dog")
    game.roll(duel=[12, 6, 6, 1, 1, 1, 1, 1])
    said = game.told(lambda: game.apply("Ann jumps to 5"))
    assert "Ann deals 1 more wound with the Dog.\nBody Armor saves Bob a wound.\nBob takes 3 wounds, making 5." in said
    assert ("tied" in said, "Ann takes 1 Ax from Bob.\n1 Honor goes with it." in said) == (False, True)
    game.apply("place Ann on 20M; set Bob's Axes to 6")
    game.roll(duel=[12, 6, 6, 1, *[1] * 6])
    game.do("Ann", "challenge", player="Bob", kind="Safe")
    game.answer(Bob="accept")
    assert ("Bob owes 3 Axes in place" in game.latest, game.has("Bob", "Axes")) == (True, 2)


@pytest.mark.clause("axes.8", "axes.28", "axes.31")
def test_wounds_are_counted_as_they_heal_or_slow_a_spirit(world):
    game = world("axes", dice=ASIDE)
    game.apply("Ann gains 9 wounds; Ann gains 2 Light Cookies; Ann gains 2 Axes; Ann gains 3 Honor")
    said = [game.told(lambda: game.do("Ann", "use", item="Light Cookie")) for _ in range(3)]
    assert [each.rpartition("has ")[2] for each in said] == ["9 uses left.", "8 uses left.", "7 uses left."]
    assert "Light Cookies: 7 and 10." in game.do("Ann", "me")
    assert "all wounds and 3 Honor.\nAnn gives up 2 Axes." in game.told(lambda: game.do("Ann", "wahmbulance"))
    game.apply("summon a Tree Spirit on 1; place Bob on 5; Bob gains 3 Axes")
    game.fire("axes.spirit_turn", spirit_turn=[1, 3], duel=[1, 1, 1, 12, 6, 6])
    said = game.fire("axes.spirit_turn", spirit_turn=[5, 6])
    assert ("rolls 5 + 6, less 6 for 3 wounds." in said, game.where("Tree Spirit 1")) == (True, "#10")
    assert "dies of its wounds" in game.fire("axes.spirit_turn", spirit_turn=[1, 2])


@pytest.mark.clause("spells.12", "robot.35")
def test_dispel_gives_its_odds_and_takes_any_share_of_the_mana_to_spare(world):
    game = world("spells", "robot")
    game.apply("Cleo keeps up Mana Shield; Bob gains 130 mana")
    aim = {"spell": "Dispel", "target": "Cleo's Mana Shield"}
    assert choices(game, "Bob", "cast", **aim) == ["None", "1 ME", "10 ME", "30 ME", "100 ME"]
    for extra in ("-1", "1/3"):
        assert "must be a decimal, 0 or more" in game.refusal("Bob", "cast", **aim, extra=extra)
    game.roll(dispel=[10_000])
    assert "holds, against a chance of 35.6%." in game.told(lambda: game.do("Bob", "cast", **aim, extra=1))
    game.apply("Bob gains 1 Magic Book")
    said = game.told(lambda: game.do("Bob", "cast", **aim, extra="all"))
    assert ("for 98.8 ME" in said, "dispelled, at a chance of 100%" in said) == (True, True)


@pytest.mark.clause("spells.2")
def test_a_cost_with_more_than_twelve_decimals_is_rounded_up(world):
    game = world("spells", "robot")
    game.apply("Bob gains 50 mana; Bob gains 7 Magic Books")
    game.do("Bob", "cast", spell="Plane Shift")
    assert game.has("Bob", "mana") * 10**12 == 50 * 10**12 - 34_916_864_804_688


@pytest.mark.clause("rares.12", "rares.13", "rares.15")
def test_a_watch_says_how_much_it_really_changed(world):
    game = world("rares", "spells")
    game.apply("set Bob's hours to wait to 5; set Cleo's hours to wait to 30")
    assert "makes Bob's wait 5 hours shorter" in game.use("Ann", "Retro Watch", target="Bob")
    assert "makes Cleo's wait 12 hours shorter" in game.use("Ann", "Retro Watch", target="Cleo")
    assert "makes Cleo's wait 12 hours longer" in game.use("Ann", "Broken Watch", target="Cleo")
    game.use("Ann", "Mana Watch", target="Dev")
    left = []
    for _ in range(3):
        game.fire("spells.hourly")
        left.append(game.ask("Dev's doubled mana gains"))
    assert left == [11, 10, 9]


@pytest.mark.clause("jekyll.3", "jekyll.4", "gangs.2", "gangs.11")
def test_only_matching_dice_are_said_to_count_for_more(world):
    game = world("jekyll", "gangs").disband()
    assert "Dr Jekyll rolls 1 + 2.\n" in game.fire("jekyll.turn", jekyll=[1, 2])
    game.apply("place Ann on 10; place Bob on 10; place Cleo on 10; set Ann's potions to 3")
    said = game.fire("jekyll.turn", jekyll=[2, 2])
    assert ("rolls 2 + 2, which with the match count 6." in said, "and loses $300." in said) == (True, True)
    assert "4 potions" in game.do("Ann", "roster", only="Ann")
    assert "Ann's twin rolls 1 + 2.\n" in game.twin_turn("Ann", 1, 2)
    game.enlist(Ann="green", Bob="red", Cleo="green")
    game.put_twins(Bob="10M")
    game.apply("set Ann's twin's mojo to 3; spray a green Elephant on 2")
    said = game.twin_turn("Ann", 2, 2, fight=[3, 1])
    assert "rolls 2 + 2, which as doubles count 6." in said
    assert "scores 11 (rolls 3, gang 2, mojo 3, graffiti 3) and Bob's twin scores 2 (rolls 1, gang 1, mojo 0)." in said


@pytest.mark.clause("gangs.19", "gangs.22")
def test_vandalism_counts_down_to_a_takeover_and_a_repair_says_what_is_left(world):
    game = world("gangs", "buildings").disband()
    game.enlist(Ann="green")
    game.apply("build a House on 10M for Bob; place Cleo on 10M")
    assert "Nothing on your square" in game.refusal("Cleo", "gang.repair")
    said = []
    for before in (1, 3):
        game.apply(f"set Cleo's square's building's vandalism to {before}")
        game.twin_lands("Ann", "10M")
        said.append(game.told(lambda: game.wait(hours=48)))
    assert ("which is 3 acts from a takeover." in said[0], "which is 1 act from a takeover." in said[1]) == (True, True)
    assert "Repair, $200" in game.buttons("Cleo")
    assert "leaving 3 acts of vandalism." in game.told(lambda: game.do("Cleo", "gang.repair"))
    game.apply("set Cleo's square's building's vandalism to 4")
    game.twin_lands("Ann", "10M")
    assert "House 1 on #10 (M).\n🏴 Bob loses House 1 to the Green Gang" in game.told(lambda: game.wait(hours=48))


@pytest.mark.clause("life.3", "life.7")
def test_life_counts_its_births_and_deaths_and_miracle_grow_its_trees(world):
    game = world("life", "spells")
    game.fire("life.generation")
    game.apply("put 1 Seed on 8; put 1 Seed on 9; put 1 Seed on 10; put 1 Seed on 20M")
    assert "2 born and 3 dead, leaving 3 Seeds." in game.fire("life.generation")
    game.apply("Ann gains 500 mana")
    assert "for 130 ME.\n🌳 Trees grow on #4, #9 and #16." in game.told(lambda: game.do("Ann", "cast", spell="Miracle"))
    game.apply("put 1 Seed on 2")
    assert "A tree grows on #2." in game.told(lambda: game.do("Ann", "cast", spell="Miracle"))
    game.apply("put 1 Seed on 30; put 1 Seed on 31; put 1 Seed on 29; put 1 Seed on 32")
    assert game.fire("life.generation") == ""


@pytest.mark.clause("robot.15", "robot.16", "robot.29")
def test_the_robot_pays_to_its_last_dollar_and_prints_for_exactly_enough_paper(world):
    game = world("robot", "forest", "spells")
    game.apply("place Ann on 11; place Bob on 14; place Cleo on 23; set robot's money to 300; lay Money-giving on 2")
    assert "It pays $100 to each of Ann, Bob and Cleo." in game.fire("robot.step")
    assert (game.number("robot's money"), cash(game)) == (0, [100, 100, 100, 0])
    game.apply("place the Robot on 1; set robot's money to 299")
    assert "can't afford" in game.fire("robot.step")
    game.apply("Dev gains 3 Papers")
    assert list(game.options("Dev", "robot.print", "job")) == ["Card", "Spell Book", "Monopoly Money"]
    assert "Printing a Magic Book costs 15" in game.refusal("Dev", "robot.print", job="Magic Book")
    game.apply("Dev loses 3 Papers")
    assert "Printing Monopoly Money costs 1" in game.refusal("Dev", "robot.print", job="Monopoly Money")


@pytest.mark.clause("robot.5")
def test_an_admin_adds_or_takes_up_to_100_cards_and_is_told_how_many(world):
    game = world("robot")

    def correct(change):
        return game.do("Ann", "world.card", player="Bob", card="Smile", change=change, reason="A slip")

    assert (correct(4), game.ask("Bob's cards in hand")) == ("You added 4 × Smile to Bob's hand.", 4)
    assert (correct(1).startswith("You added 1"), game.ask("Bob's cards in hand")) == (True, 5)
    assert (correct(-2).startswith("You took up to 2 × Smile"), game.ask("Bob's cards in hand")) == (True, 3)
    assert (correct(-100).startswith("You took up to 100"), game.ask("Bob's cards in hand")) == (True, 0)
    for change in (0, 101, -101):
        with pytest.raises(Refused, match="from 1 to 100"):
            correct(change)
    game.apply("change smile_card.copies to 43; change up_card.copies to 21")
    assert "The draw pile has 359 cards." in game.do("Ann", "robot.deck")


@pytest.mark.clause("pastimes.1", "pastimes.2", "police.11")
def test_a_strop_and_a_siege_show_how_long_they_have_left(world):
    game = world("pastimes", "police").disband()
    game.apply("set fishing hole number to 9; place Ann on 9")
    game.roll(fishing=[1])
    assert "pays $400 to fish with 2 Good Bait, catches a fish" in game.told(lambda: game.do("Ann", "fish", bait=2))
    game.do("Ann", "walk")
    game.enlist(Ann="green", Bob="red")
    game.hideout("green", "20M")
    game.put_twins(Bob="20M")
    game.wait(days=1)
    assert game.shows(9, "A strop, for 2 days:")
    assert game.shows("20M", "A Siege, which comes to a head in 6 days")
