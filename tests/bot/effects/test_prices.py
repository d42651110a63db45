"""Costs and prices can be worked out, and are paid as they are stated."""

import pytest

from tests.harness.effects import table_with_forts  # noqa: F401
from tests.harness.table import Refused

SHOP = """each player has gems, starting at 9, whole; Ann gains 50 points; Bob gains 50 points
item "Pie"; cost: 20 points; sells for: 4 points; end; item "Ring"; cost: 4 points and 3 gems; end; item "Rock"; end"""


def action(cost, more=""):
    return f'action "Build"; cost: {cost}; {more or "about: Build"}; when taken; set forts to forts + 1; end; end'


@pytest.mark.parametrize("cost", ["5 points or 1 gem", "5 points and 1 gem or 2 points and 3 gems"])
def test_only_an_items_price_takes_or(table, cost):
    action = 'each player has gems; action "Dig"; cost: {}; when taken; player gains 1 gem; end; end'
    with pytest.raises(Refused, match="Only an item's price takes `or`"):
        table.apply(action.format(cost))
    table.apply(action.format("if(turn = 1 or turn = 2, 1, 2) points"))


def test_a_price_that_names_its_own_item_is_told_so(table):
    assert "the item itself" in table.bad('item "Farm"; cost: 2 points or 1 point and 2 Farms; end')


@pytest.mark.parametrize("cost", ["5 + 2 * forts points", "(5 + 2 * forts) points", "5 + forts + forts points"])
def test_a_cost_is_worked_out_each_time(table, cost):
    table.apply(f"Ann gains 20 points; {action(cost)}")
    table.restart()
    table.do("Ann", "do", action="Build")
    table.do("Ann", "do", action="Build")
    assert "for 9 points" in table.story
    assert "costs 11 points" in table.refusal("Ann", "do", action="Build")
    assert (table.has("Ann", "points"), table.ask("forts")) == (4, 3)


def test_a_cost_can_use_an_input_and_is_never_a_gain(table):
    table.apply("each player has gems, starting at 9, whole;" + action("6 / size gems", "input: size is a number"))
    assert "less than 0" in table.refusal("Ann", "do", action="Build", details="size: -1")
    assert "can't be paid" in table.refusal("Ann", "do", action="Build", details="size: 0")
    table.do("Ann", "do", action="Build", details="size: 4")
    table.do("Ann", "do", action="Build", details="size: 7")
    assert (table.has("Ann", "gems"), table.ask("forts")) == (8, 3)


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (action("1d6 points"), "no dice or secrets"),
        (action("player's bid points"), "is a secret"),
        (action("2 * offer points", "input: offer is a secret number"), "secret input"),
        (action("2 * forts"), "doesn't end with a quantity"),
        (action("2 * forts points and 1 point"), "one sum and then one quantity"),
        (action("0 points"), "more than 0"),
        ('item "Cake"; cost: 5 + 2 * forts points; end', "must be fixed"),
        ("every month on day 32; Ann gains 1 point; end", "not a day of the month"),
        ("every month at teatime; Ann gains 1 point; end", "not a time of day"),
        ('period "Term"; starts: every month; lasts: 2 days; end', "every calendar month"),
    ],
)
def test_what_cannot_work_is_refused_with_the_way_to_say_it(table, effects, message):
    with pytest.raises(Refused, match=message):
        table.apply(effects)


def test_a_formula_sets_what_each_buyer_pays_even_for_a_later_item(table):
    table.apply("each item costs if(player is Ann, price / 2, price)")
    table.apply(SHOP)
    for buyer, item in (("Ann", "Pie"), ("Bob", "Pie"), ("Ann", "Ring")):
        table.do(buyer, "buy", item=item)
    table.do("Ann", "sell", item="Pie")
    assert [table.ask(each) for each in ("Ann's points", "Bob's points", "Ann's gems")] == [42, 30, 7]


def test_a_listed_price_can_be_read_and_no_discount_pays_the_buyer(table):
    table.apply(SHOP)
    table.apply("each item costs item's price - 25")
    assert table.ask("count(items where item's for sale)") == 2
    assert table.ask("first(items where item is Pie)'s price") == 20
    table.do("Ann", "buy", item="Pie")
    table.do("Ann", "buy", item="Ring")
    assert table.ask("Ann's points") == 46
    assert "suspended" not in table.story


def test_a_cost_is_paid_in_an_input(table):
    table.apply(
        'each player has gems, starting at 3; action "Muse"; cost: 2 payment; input: payment is a quantity; end'
    )
    table.do("Bob", "do", action="Muse", details="gems")
    assert table.has("Bob", "gems") == 1
    assert "costs 2 gems; you have 1" in table.refusal("Bob", "do", action="Muse", details="gems")


def test_buying_points_to_the_action_that_gives_the_item(table):
    table.apply('item "Mine"; end; action "Dig"; when taken; player gains a Mine; end; end')
    assert "Try “Dig”, with `/do`." in table.refusal("Ann", "buy", item="Mine")


@pytest.mark.parametrize(
    ("deed", "is_named"),
    [("player gains random(list(Mine, Mine))", True), ("Bob gains 1 Mine", False), ("player loses 1 Mine", False)],
)
def test_buying_points_only_to_an_action_that_gives_its_player_the_thing(table, deed, is_named):
    table.apply(f'item "Mine"; end; action "Dig"; when taken; if turn >= 0; {deed}; end; end; end')
    assert ("Try “Dig”" in table.refusal("Ann", "buy", item="Mine")) is is_named


def test_a_player_who_is_ordered_to_pay_and_cannot_is_named(table):
    table.apply('action "Dig"; cost: 3 points; end')
    assert "costs 3 points; Bob has 0" in table.bad('Bob does "Dig"').replace("*", "")


def test_a_fixed_cost_keeps_an_and_in_an_items_name(table):
    table.apply('item "Fish and Chips"; end; Bob gains 1 Fish and Chips; Bob gains 3 points')
    table.apply('action "Dine"; cost: 1 Fish and Chips and 2 points; when taken; announce "Yum."; end; end')
    table.do("Bob", "do", action="dine")
    assert (table.has("Bob", "Fish and Chips"), table.has("Bob", "points")) == (0, 1)


def test_an_item_can_be_whole(table):
    table.apply('item "Cake"; whole: yes; end; Bob gains 5 / 2 Cakes')
    assert table.has("Bob", "Cake") == 2
