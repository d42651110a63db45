"""Checks items that move between rules or end with one, and how previews and refusals word such things."""

import pytest

from bot.effects import values
from tests.harness.previews import checked_previewer

PIE = 'item "Pie"; end'
GIVE, TAKE = "for rule 10; the game has pot; end", f"for rule 11; {PIE}; end"

preview = pytest.fixture(checked_previewer, name="preview")


@pytest.fixture
def bakery(table):
    table.apply(f"{PIE}; the game has pot; Bob gains 1 Pie")
    table.apply("the game has pan")
    return table


def test_a_moved_item_keeps_its_holders_and_ends_with_its_new_rule(bakery):
    bakery.apply(f"{GIVE}; {TAKE}")
    assert bakery.has("Bob", "Pie") == 1
    bakery.apply("repeal rule 11")
    assert "Pie" in bakery.bad("Bob gains 1 Pie")


def test_a_moved_item_outlasts_its_old_rule(bakery):
    bakery.apply(f"{GIVE}; {TAKE}")
    bakery.apply("repeal rule 10")
    assert bakery.has("Bob", "Pie") == 1


def test_a_move_in_the_wrong_order_is_told_the_right_one(bakery):
    assert "put that block first" in bakery.bad(f"{TAKE}; {GIVE}")


def test_a_rule_that_defines_an_item_and_repeals_itself_is_previewed(preview):
    assert "Repealed: rule 10" in preview(f"{PIE}; after 1 day; repeal this rule; end")


def test_a_supposed_choice_keeps_its_brackets(preview):
    shown = preview("""the game has pot; the game has pan; the game has lid
        action "Cook"; only if pot = 7 and (pan = 8 or lid = 9); when taken; player gains 1 point; end; end""")
    assert "7 and (" in shown.partition("Suppose that")[2]


def test_a_kinds_article_goes_by_its_sound():
    assert [values.a(each) for each in ("Unit", "Urn", "Heir")] == ["a unit", "an urn", "an heir"]
