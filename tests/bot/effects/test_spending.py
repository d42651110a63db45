"""Rules hear, forbid and replace what players spend on costs and prices."""

import pytest

SHOP = """action "Wave"; cost: 5 points; when taken; announce "Hello."; end; end
item "Cake"; cost: 4 points; end; set Bob's points to 20"""


@pytest.fixture
def shop(table):
    table.apply(SHOP)
    return table


def test_instead_replaces_a_cost_and_a_price_but_no_fine_or_gift(shop):
    shop.apply("instead when a player spends points; player loses highest(0, amount - 3) points; end")
    shop.apply('action "Trip"; when taken; player loses 4 points; end; end')
    shop.do("Bob", "do", action="Wave")
    shop.do("Bob", "buy", item="Cake")
    assert (shop.has("Bob", "points"), shop.ask("Bob's Cakes")) == (17, 1)
    shop.do("Bob", "do", action="Trip")
    shop.do("Bob", "give", player="Ann", item="points", amount="4")
    assert shop.has("Bob", "points") == 9


def test_spending_is_heard_and_forbidden(shop):
    shop.apply("when a player spends points; Cleo gains amount points; end")
    shop.apply('forbid when a player spends points, if amount < 5, saying "Think big."')
    shop.do("Bob", "do", action="Wave")
    shop.do("Bob", "give", player="Ann", item="points", amount="1")
    assert "Think big." in shop.refusal("Bob", "buy", item="Cake")
    assert (shop.has("Bob", "points"), shop.has("Cleo", "points")) == (14, 5)


def test_instead_of_losing_says_that_it_leaves_spending_alone(shop):
    shop.apply("instead when a player loses points; end")
    shop.do("Bob", "do", action="Wave")
    assert "not by giving, or by spending on a cost or a price" in shop.rule(11)
    assert shop.has("Bob", "points") == 15


def test_an_action_with_the_same_words_keeps_them(shop):
    shop.apply('action "Spend points"; end; when a player spends points; Cleo gains 1 point; end')
    shop.do("Bob", "do", action="Wave")
    assert shop.has("Cleo", "points") == 0
    shop.do("Bob", "do", action="Spend points")
    assert shop.has("Cleo", "points") == 1
