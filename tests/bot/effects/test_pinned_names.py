"""A name in stored effects never slides to another thing whose name contains it."""

import pytest

from tests.harness.table import Refused

ANGLE = 'action "Angle"\nwhen taken\nplayer gains 1 {}\nend\nend'


def test_a_rule_about_an_abolished_quantity_is_suspended_and_pays_no_namesake(table):
    table.apply("each player has fish")
    table.apply(ANGLE.format("fish"))
    table.apply('item "Dried Fish"\nend\nabolish fish')
    with pytest.raises(Refused):
        table.do("Bob", "do", action="Angle")
    assert table.ask("Bob's Dried Fish") == 0


def test_new_effects_cannot_mean_a_namesake_by_an_abolished_name(table):
    table.apply("each player has fish")
    table.apply('item "Dried Fish"\nend\nabolish fish')
    with pytest.raises(Exception, match="no quantity or item called “fish”"):
        table.apply("Bob gains 2 fish")


@pytest.mark.parametrize("newcomer", ["Nugget", "Silver Nugget"])
def test_part_of_a_name_keeps_its_meaning_when_a_rival_arrives(table, newcomer):
    table.apply('item "Gold Nugget"\nend')
    table.apply(ANGLE.format("nugget"))
    table.apply("after 1 hour\nAnn gains 2 nugget\nend")
    table.apply(f'item "{newcomer}"\nend')
    table.do("Bob", "do", action="Angle")
    table.wait(hours=2)
    assert (table.ask("Bob's Gold Nugget"), table.ask("Ann's Gold Nugget")) == (1, 2)


def test_a_new_quantity_may_have_part_of_an_older_name(table):
    table.apply('item "Dried Fish"\nend')
    table.apply("each player has fish\nAnn gains 3 fish\n" + ANGLE.format("fish"))
    table.do("Ann", "do", action="Angle")
    assert (table.ask("Ann's fish"), table.ask("Ann's Dried Fish")) == (4, 0)
