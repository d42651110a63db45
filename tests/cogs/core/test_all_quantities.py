"""These tests cover rules that speak of every quantity: the `quantity` type, default terms and guards on defining."""

from fractions import Fraction

import pytest

DEFAULTS = "new quantities are whole, never below 0, untradable"


def test_an_action_shares_a_quantity_that_was_made_after_it(table):
    table.apply(
        """the game has shareables, which is a list of quantities; item "Cake"; end
        action "Share"; input: stuff is a quantity; only if stuff is in shareables and player's stuff >= 3
          when taken; player pays 3 stuff to Ann; player loses 1 stuff; Cleo gains 2 stuff; end
        end"""
    )
    table.apply("each player has silver, starting at 5")
    assert "only if" in table.refusal("Bob", "do", action="share", details="silver")
    assert "is an item, and this needs a quantity" in table.refusal("Bob", "do", action="share", details="cake")
    table.apply("add silver to shareables")
    table.restart()
    table.do("Bob", "do", action="share", details="silver")
    assert table.everyones("silver") == [8, 1, 7, 5]
    assert table.ask("silver is in shareables and not (points is in list(silver))")
    assert (table.ask("count(quantities)"), table.ask("first(Bob's quantities)'s name")) == (2, "silver")
    table.apply("for each stuff in quantities; Ann loses all stuff; end")
    assert table.has("Ann", "silver") == 0


@pytest.mark.parametrize("slip", ['announce "{points}"', "if points > 3; end", "let mine be points"])
def test_a_quantity_without_its_owner_is_still_a_slip(table, slip):
    assert "Whose points?" in table.bad(slip)


def test_a_quantity_is_never_moved_without_an_amount(table):
    assert table.bad("Ann gains points")


def test_every_gift_of_a_quantity_is_forbidden_but_for_one(table):
    table.apply(
        """forbid when a player gives a quantity; allow when a player gives a quantity, if quantity is points
        when a player gives a quantity; announce "{amount} of {quantity}"; end"""
    )
    table.apply('each player has gold, starting at 5; Ann gains 2 points; item "Cake"; end; Ann gains a Cake')
    assert "forbids" in table.refusal("Ann", "give", player="Bob", item="gold")
    assert "1 of points" in table.told(table.do, "Ann", "give", player="Bob", item="points")
    assert " of " not in table.told(table.do, "Ann", "give", player="Bob", item="Cake")


def test_defaults_fill_in_the_terms_that_a_later_quantity_leaves_out(table):
    table.apply(f"each player has dust; {DEFAULTS}")
    table.apply("each player has gems; each player has debt, fractional, with no floor, tradable")
    table.apply("each player has gems, starting at 1; each player has dust")
    for name in ("gems", "debt", "dust"):
        table.apply(f"Ann gains 3.5 {name}; Bob loses 2 {name}")
    assert table.everyones("gems")[:2] == [3, 0]
    assert table.everyones("debt")[:2] == table.everyones("dust")[:2] == [Fraction(7, 2), -2]
    assert table.refusal("Ann", "give", player="Bob", item="gems")
    table.do("Ann", "give", player="Bob", item="debt")
    assert "New quantities are whole" in table.bad("each player has luck, starting at -1")


@pytest.mark.parametrize("terms", ["shiny", "whole, fractional", "never below Ann's points", 'singular "ox"'])
def test_defaults_that_make_no_sense_are_refused(table, terms):
    assert "Line 1" in table.bad(f"new quantities are {terms}")


def test_a_rule_says_where_things_may_be_defined(table):
    table.apply(
        """forbid when a quantity is defined, if rule is nothing or rule's title is not "Money"
        forbid when an item is defined, if item's tradable"""
    )
    for effects in ("each player has gold", 'item "Cake"; end'):
        assert "forbids that" in table.do("Ann", "propose", kind="state", text="More.", effects=effects)
    table.adopt("There is gold.", title="Money", effects='each player has gold; item "Pie"; tradable: no; end')
    assert (table.has("Ann", "gold"), table.has("Ann", "Pie")) == (0, 0)


def test_effects_read_what_an_item_is_about(table):
    table.apply('item "Pie"; about: Hot and round; end; item "Rock"; end')
    assert table.ask("items' about") == ["Hot and round", ""]
