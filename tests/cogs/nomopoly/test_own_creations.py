"""These tests cover the spells, items, buildings and landing rules that players write or change."""

import pytest

from models import Phase
from tests.harness.scenes import ASIDE, cash, choices, showing

CURE = """
spell "Cure"
  cost: 50 mana
  when cast
    player loses 1 wound
  end
end
"""
HOUSE = """
building "House"
  cost: 250 money and 3 logs
  capacity: 3
  when a player lands here
    player pays 100 money to owner
  end
end
"""
FIFTY = """
when a player lands, if square's number = 50
  player wins
end
"""
CROSSINGS = """
spell "Blink"
  cost: 5 mana
  when cast
    target jumps to target's square's sibling
  end
end
item "Wormhole"
  cost: 20 money
  when used
    player is placed on player's square's sibling
  end
end
building "Lift Shaft"
  cost: 10 money
  when a player lands here
    player is pushed to player's square's sibling
  end
end
when a player lands, if square's number = 9 and square's board = "A"
  player jumps to square's sibling
end
"""


def test_a_players_cure_takes_the_place_of_the_built_in_one_until_it_is_repealed(boards):
    game = boards("axes", "spells", dice=ASIDE, settings={"voting.period": "1 hour", "cure.cost": "70"})
    game.adopt(effects=CURE)
    game.apply("set Bob's mana to 49; Bob gains 3 wounds")
    assert "costs 50 ME; you have 49 ME" in game.refusal("Bob", "cast", spell="cure")
    game.apply("set Bob's mana to 120")
    assert game.options("Bob", "cast", "spell")["Cure"].startswith("Cure, 50 ME")
    game.do("Bob", "cast", spell="cure")
    assert (game.has("Bob", "wounds"), game.has("Bob", "mana")) == (2, 70)
    game.apply(f"repeal rule {game.book()[-1]}")
    game.do("Bob", "cast", spell="cure")
    assert (game.has("Bob", "wounds"), game.has("Bob", "mana")) == (1, 0)


def test_a_players_spell_of_return_still_leads_out_of_the_null_space(boards):
    game = boards("spells", settings={"voting.period": "1 hour"})
    game.adopt(effects='spell "Spell of Return"\ncost: 1 mana\nwhen cast\nplayer jumps to 7\nend\nend')
    game.apply("Bob goes to the Null Space")
    game.do("Bob", "cast", spell="Spell of Return")
    assert game.where("Bob") == "#7"


def test_a_spell_that_threw_a_die_or_tested_a_secret_is_paid_for(boards):
    game = boards("spells")
    game.apply("""the game secretly has code
        spell "Fizzle"; cost: 5 mana; when cast; player gains 1d6 / (0 * turn) money; end; end
        spell "Pry"; cost: 7 mana; only if code = 1; when cast; player wins; end; end
        set Bob's mana to 20""")
    game.do("Bob", "cast", spell="Fizzle")
    game.do("Bob", "cast", spell="Pry")
    assert (game.has("Bob", "mana"), game.phase) == (8, Phase.RUNNING)


def test_a_players_house_is_built_holds_three_and_charges_rent_once(boards):
    game = boards("forest", dice=ASIDE, settings={"voting.period": "1 hour"})
    game.repeal("buildings.house")
    game.adopt(effects=HOUSE)
    game.apply("Bob gains 7 Logs")
    game.do("Bob", "build", building="house", square=2)
    assert "room for only 3" in game.refusal("Bob", "building.store", building="House 1", item="Log", amount=4)
    game.apply("Cleo jumps to 2; Dev is pushed to 2; Bob jumps to 2")
    assert (cash(game), game.has("Bob", "Logs"), showing(game, "House 1")) == ([0, -150, -100, 0], 4, [2])
    assert "Bob pays" not in game.latest


def test_a_players_landing_rule_wins_and_ask_tells_a_squares_number(boards):
    game = boards("board", settings={"boards.squares": "50"})
    game.repeal("board.square_win")
    game.apply("Bob jumps to 50; place Ann on 47M")
    game.adopt(effects=FIFTY)
    assert (game.phase, game.do("Bob", "ask", question="Ann's square's number")[-4:]) == (Phase.RUNNING, "= 47")
    game.turn("Ann", 1, 2)
    assert (game.phase, "Ann wins" in game.latest) == (Phase.ENDED, True)


def test_players_own_crossings_work_until_the_planar_seal_stops_them_all(boards):
    game = boards("shops", "spells", dice=ASIDE, settings={"voting.period": "1 hour"})
    game.adopt(effects=CROSSINGS)
    game.apply("Ann gains 20 mana; build a Lift Shaft on 5 for Dev")
    game.do("Bob", "buy", item="Wormhole", amount=2)
    assert choices(game, "Ann", "cast", spell="Blink") == ["Ann", "Bob", "Cleo", "Dev"]
    game.press("Ann", "Ann")
    game.do("Bob", "use", item="Wormhole")
    game.apply("Cleo jumps to 5; Dev jumps to 9")
    assert list(map(game.where, game.roster())) == ["#1 (M)", "#1 (M)", "#5 (M)", "#9 (M)"]
    assert game.on(5) == ["Lift Shaft 1, owned by Dev"]
    game.apply("Dev keeps up Planar Seal; place Cleo on 1; place Dev on 1")
    assert "Planar Seal holds" in game.refusal("Ann", "cast", spell="Blink", target="Bob")
    seal = game.rule_number("spells.planar_seal")
    assert game.refusal("Bob", "use", item="Wormhole") == f"The Planar Seal holds (rule {seal})."
    game.apply("Cleo jumps to 5; Dev jumps to 9")
    assert (game.where("Cleo"), game.where("Dev"), game.latest.count("Planar Seal holds")) == ("#5", "#9", 2)
    assert "suspended" not in game.story


@pytest.mark.parametrize(
    "afterwards",
    ["player jumps to square's successor", 'set square\'s colour to "yellow"'],
)
def test_a_rule_that_goes_on_about_a_square_it_has_destroyed_breaks_nothing(boards, afterwards):
    game = boards("paint", settings={"boards.squares": "4"})
    game.adopt(effects=f"when a player lands, if square's number = 3\ndestroy square\n{afterwards}\nend")
    game.apply("Bob jumps to 3")
    assert "Paint fades" not in game.do("Ann", "world.next")
    game.turn("Ann", 2, 2)
    assert game.has("Ann", "laps") == 1


def test_a_vote_amends_or_repeals_one_item_spell_or_building_and_leaves_the_rest(boards):
    game = boards("paint", "shops", "spells", dice=ASIDE, settings={"voting.period": "1 hour"})
    game.apply("build a Store on 1 for Dev; build a House on 9 for Bob; Cleo gains 1 Bungee Cord; Cleo gains 99 mana")
    game.adopt(effects="change bungee_cord.price to 10; change plane_shift.cost to 7; change house.rent to 1")
    assert "7 ME" in game.rule(game.rule_number("spells.plane_shift"))
    game.do("Ann", "buy", item="Bungee Cord")
    game.do("Cleo", "cast", spell="Plane Shift")
    game.apply("Ann jumps to 9")
    assert (cash(game), game.has("Cleo", "mana")) == ([-11, 1, 0, 3], 93)
    for key in ("shops.bungee_cord", "spells.plane_shift", "buildings.house"):
        game.adopt(kind="repeal", rule=game.rule_number(key))
    assert "Bungee Cord" in game.refusal("Bob", "buy", item="Bungee Cord")
    assert "Plane Shift" in game.refusal("Cleo", "cast", spell="Plane Shift")
    assert "House" in game.refusal("Bob", "build", building="House")
    game.apply("place Bob on 9; set Bob's square's trapdoors to 1; Ann jumps to 9")
    assert (game.where("Ann"), "disused" in " ".join(game.on(9))) == ("#9 (M)", True)
    game.do("Bob", "demolish", building="House 1")
    game.do("Cleo", "cast", spell="Mana Shield")
    assert cash(game) == [-11, 1, 0, 3]
