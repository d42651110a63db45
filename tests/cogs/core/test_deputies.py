import pytest

from cogs.core.standing.own_actions import own_actions
from models import Player

OFFICES = """office "Cook"; end; office "Guard"; end
action "Bake"; power of: Cook; when taken; player gains 2 points; end; end
action "Taste"; power of: the Cook; end
action "Patrol"; power of: Guard; end"""
ANYONE = "a player may act for an office if player is Bob"


@pytest.fixture
def table(table):
    table.apply(f'enact "There are offices." titled "Staff"; {OFFICES}')
    table.apply("Ann becomes Cook")
    return table


def offered(table, name):
    def names(game):
        return set(own_actions(game, next(each for each in game.state.all(Player) if each.name == name)))

    return table.look(names)


def test_a_deputy_has_the_powers_of_that_office_alone_and_cannot_resign_it(table):
    table.apply(
        "each office has deputy, which is a player; a player may act for an office if player is office's deputy"
    )
    assert "power of Cook alone" in table.refusal("Bob", "do", action="Bake")
    table.apply("""set first(offices where office's name = "Cook")'s deputy to Bob""")
    assert "Bob acts for Cook" in table.told(table.do, "Bob", "do", action="Bake")
    assert "acts for" not in table.told(table.do, "Ann", "do", action="Bake")
    assert table.has("Bob", "points") == table.has("Ann", "points") == 2
    assert (offered(table, "Bob"), offered(table, "Cleo")) == ({"Bake", "Taste"}, set())
    assert "power of Guard alone" in table.refusal("Bob", "do", action="Patrol")
    assert "don't hold" in table.refusal("Bob", "resign", office="Cook")


def test_any_rule_can_lend_one_power_or_those_of_a_vacant_office(table):
    table.apply('a player may act for an office if action = "Taste"')
    table.apply("a player may act for an office if office's holder is nobody")
    assert offered(table, "Dev") == {"Taste", "Patrol"}
    table.do("Dev", "do", action="Patrol")


def test_a_power_is_not_lent_if_its_rule_may_not_be_bypassed(table):
    table.adopt(kind="state", effects='forbid when a rule is bypassed, if rule = rule "Staff"')
    table.adopt(kind="state", effects=ANYONE)
    assert "power of Cook alone" in table.refusal("Bob", "do", action="Bake")


def test_a_rule_hears_any_office_change_hands_and_reads_since_when(table):
    table.apply("""when an office changes hands; announce "{office's name}: {holder}, {office's since = now}"; end""")
    assert "Guard: Bob, yes" in table.told(table.apply, "Bob becomes Guard")


def test_an_author_is_warned_that_an_allow_lends_no_power(table):
    said = table.do("Bob", "propose", kind="state", effects='allow when a player does "Bake", if player is Bob')
    assert "“Bake” stays a power of Cook alone" in said
    table.apply('allow when a player does "Patrol"')
    assert "stays a power" not in table.do("Cleo", "propose", kind="state", effects=ANYONE)
