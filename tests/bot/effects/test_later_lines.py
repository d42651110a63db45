"""Later lines of a script see what earlier ones made, and a name that another rule has leads to that rule."""

import pytest

STAMP = """action "Stamp"; input: law is a rule
when taken; add 2 to law's serial; player gains law's serial points; end; end"""
SHIP = 'kind "Ship"; end'
LAUNCH = 'action "Launch"; when taken; create a Ship for player; end; end'


def test_a_rule_field_is_read_and_set_in_the_proposal_that_adds_it(table):
    table.adopt(
        "Rules have serials.", effects=f"change rulebook.fields to serial = 0; {STAMP}; set rule 1's serial to 5"
    )
    before = table.has("Bob", "points")
    table.do("Bob", "do", action="Stamp", details="1")
    assert (table.has("Bob", "points") - before, table.ask("rule 1's serial")) == (7, 7)


def test_a_mistake_in_the_effects_is_reported_rather_than_the_new_field(table):
    said = table.bad(f"change rulebook.fields to serial = 0; {STAMP.replace('points', 'pints')}")
    assert "pints" in said
    assert table.ask("rulebook.fields") == "none"


def test_a_setting_that_the_effects_do_not_need_changes_in_its_turn(table):
    table.apply("Ann gains voting.mending points; change voting.mending to 7; the game has pot")
    assert table.has("Ann", "points") == 0


@pytest.mark.parametrize(
    ("earlier", "lines"),
    [
        ([SHIP, "repeal rule 10"], "restore rule 10"),
        (["the game has pot"], f"for rule 10; {SHIP}; end"),
        ([SHIP], f"repeal rule 10; {SHIP}"),
        (["each player has ships"], f"abolish ships; {SHIP}"),
    ],
)
def test_standing_effects_see_a_name_that_a_line_above_makes_or_frees(table, earlier, lines):
    for each in earlier:
        table.apply(each)
    table.apply(f"{lines}; {LAUNCH}")
    table.do("Bob", "do", action="Launch")
    assert table.ask("count(Bob's ships)") == 1


def test_an_item_gets_another_name_in_the_script_that_defines_it(table):
    table.apply('item "Cake"; end; Cake is also called "Gateau"; Bob gains 2 Gateau')
    assert table.ask("Bob's Cakes") == 2


@pytest.mark.parametrize(
    "definition",
    [
        SHIP,
        LAUNCH.replace("create a Ship for player", "player gains 1 point"),
        'item "Cake"; end',
        'event "Storm"; end',
        'office "Mayor"; end',
        'team "Red"; end',
        'period "Season"; lasts: 1 day; end',
        'vote "Meh"; end',
        'field "index"; end',
        'proposal "Call"; numbered: CFJ; end',
        "the game has pot",
        'each player has motto, starting at "Hi"',
        "the game's crowd is count(players)",
        "define twice(n) as 2 * n",
        "the game has heat(x, y)",
    ],
)
def test_defining_what_another_rule_does_leads_to_that_rule(table, definition):
    table.apply(definition)
    said = table.bad(definition)
    assert "Rule 10 already defines" in said
    assert "`for rule 10`" in said
    assert "voters" not in said
    table.apply(f"for rule 10; {definition}; end")


def test_a_quantity_named_like_another_rules_value_leads_to_that_rule(table):
    table.apply('each player has motto, starting at "Hi"')
    assert "`for rule 10`" in table.bad("each player has motto")
