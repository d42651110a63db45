"""Rules see whom an item is used on, and posts and refusals tell of what a change does besides."""

import pytest

ITEMS = """item "Rock"; reusable: yes; when used; target loses 1 point; end; end
item "Bell"; reusable: yes; when used; player gains 1 point; end; end
Bob gains 1 Rock; Bob gains 1 Bell
"""


@pytest.mark.parametrize("event", ["uses an item", "uses a Rock", 'does "use"', "uses an item in person"])
def test_a_rule_can_shield_a_player_from_items(table, event):
    table.apply(ITEMS)
    table.apply(f'forbid when a player {event}, if target is Ann, saying "Shielded."')
    assert "Shielded." in table.refusal("Bob", "use", item="rock", target="ann")
    table.do("Bob", "use", item="rock", target="Cleo")
    table.do("Bob", "use", item="bell")
    assert table.everyones("points") == [0, 1, -1, 0]


def test_a_rule_hears_which_item_was_used_and_on_whom(table):
    table.apply(ITEMS)
    table.apply("when a player uses an item, if item is Rock; target gains 5 points; end")
    table.do("Bob", "use", item="rock", target="Ann")
    table.do("Bob", "use", item="bell", target="Cleo")
    assert table.everyones("points") == [4, 1, 0, 0]
    assert table.refusal("Bob", "use", item="rock") == "Name a `target` for “Rock”."


def test_a_games_own_target_keeps_its_meaning(table):
    table.apply(ITEMS + "the game has target, which is a player; set target to Bob")
    table.apply('forbid when a player uses a Bell, if player is target, saying "Hush."')
    assert "Hush." in table.refusal("Bob", "use", item="bell")


def test_references_follow_each_of_two_renumberings(table):
    table.apply('enact "Tea." titled "B" as rule 21; enact "See rule 20 and rule 21." titled "A" as rule 30')
    table.apply('renumber rule "B" as 20; renumber rule "B" as 21')
    assert "See rule 21 and rule 21." in table.do("Ann", "ask", question="rule 30's text")


def test_references_follow_a_swap(table):
    table.apply('enact "A." as rule 20; enact "B." as rule 21; enact "See rule 20, then rule 21." as rule 30')
    table.apply("renumber rule 20 as 900; renumber rule 21 as 20; renumber rule 900 as 21")
    assert "See rule 21, then rule 20." in table.do("Ann", "ask", question="rule 30's text")


def test_a_repeal_warns_of_the_rule_that_it_would_suspend(table):
    table.apply('enact "Shields." as rule 20; each player has shield, starting at no')
    table.apply('enact "Rocks." as rule 21; item "Rock"; when used; set player\'s shield to yes; end; end')
    table.apply("Bob gains 1 Rock")
    assert "would suspend rule 21" in table.do("Ann", "propose", kind="state", effects="repeal rule 20")
    table.apply("repeal rule 20")
    assert "while rule 21 is suspended" in table.refusal("Bob", "use", item="rock")


def test_a_rule_with_only_a_quantity_is_not_called_prose(table):
    table.apply('enact "Karma." as rule 20; each player has karma')
    assert "Automated: the bot enforces it." in table.do("Ann", "rule", number="20")


def test_a_proposal_says_that_a_quantity_stays_with_its_built_in_rule(table):
    reply = table.do("Ann", "propose", kind="enact", text="Points.", effects="each player has points")
    assert "already defines points" in reply


def test_a_term_that_is_lifted_is_announced(table):
    table.apply("each player has karma, untradable, whole")
    said = table.told(lambda: table.apply("each player has karma, tradable, fractional"))
    assert "can now be given and traded" in said
    assert "can now be held in fractions" in said


def test_a_value_that_is_no_quantity_cannot_be_given(table):
    table.apply("each player's land is 2 * player's points")
    assert "is worked out" in table.refusal("Ann", "give", player="Bob", item="land", amount="1")
