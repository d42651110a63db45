from fractions import Fraction

import pytest

from tests.harness.table import Refused


@pytest.fixture
def shop(table):
    table.apply(
        'each player has coins, starting at 10, never below 0; there is an item "Cake", costing 3 coins, selling for 2'
    )
    return table


def test_a_group_sets_up_its_own_game_without_ballots(new_table):
    table = new_table("blank", ["Ann"], start=False)
    table.do("Ann", "setup.quantity", name="karma", start="5")
    table.do("Ann", "setup.rule", number=101, text="Be kind.")
    table.do("Ann", "setup.setting", setting="voting.period", value="1 day")
    assert "not started" in table.do("Ann", "propose", text="Too soon.")
    table.do("Bob", "join")
    table.do("Ann", "start")
    table.adopt("Be kinder.")
    assert (table.everyones("karma"), table.book()[-2:], table.now.day) == ([5, 5], [101, 102], 6)
    assert "under way" in table.refusal("Ann", "setup.rule", text="Sneaky.")


def test_players_own_items_are_bought_sold_and_given(shop):
    assert shop.options("Bob", "buy", "item") == {"Cake": "Cake: 3 coins"}
    shop.do("Bob", "buy", item="cakes", amount=3)
    shop.do("Bob", "sell", item="CAKE")
    shop.do("Bob", "give", player="cleo", item="a cake")
    assert (shop.has("Bob", "coins"), shop.everyones("cakes")) == (3, [0, 1, 1, 0])
    assert "can't be divided" in shop.refusal("Bob", "give", player="Cleo", item="cake", amount="1/2")
    assert "No rule gives" in shop.refusal("Bob", "use", item="cake")


def test_amounts_are_exact_and_nobody_gives_what_they_lack(table):
    table.apply("Ann gains 3 * 2.3 points; Bob loses 1/3 points")
    assert table.everyones("points")[:2] == [Fraction(69, 10), Fraction(-1, 3)]
    assert "having 0" in table.refusal("Cleo", "give", player="Ann", item="points")


def test_a_trade_moves_everything_or_nothing(shop):
    shop.apply("Bob gains 2 cakes")
    shop.do("Ann", "trade", player="Bob", give="4 coins", get="2 cakes and 1 coin")
    (offer,) = shop.questions("Bob")
    assert "is for Bob" in shop.refusal("Ann", "answer", prompt=offer, choice="accept")
    shop.do("Bob", "sell", item="cake")
    assert "2 Cakes, having 1" in shop.refusal("Bob", "answer", prompt=offer, choice="accept")
    shop.do("Bob", "buy", item="cake")
    shop.answer(Bob="accept")
    assert (shop.everyones("coins")[:2], shop.everyones("cakes")[:2]) == ([7, 12], [2, 0])
    assert "already" in shop.refusal("Bob", "answer", prompt=offer, choice="accept")


def test_an_offer_can_be_declined_replaced_or_left_to_lapse(shop):
    shop.apply("change trading.gifts_need_consent to yes")
    for partner in ("Bob", "Cleo", "Cleo"):
        shop.do("Ann", "give", player=partner, item="coins")
    assert len(shop.open_prompts()) == 2
    shop.answer(Bob="decline")
    shop.wait(hours=72)
    assert (shop.open_prompts(), shop.everyones("coins")) == ([], [10] * 4)


def test_a_quantity_goes_with_the_rule_that_made_it(table):
    table.adopt("Karma matters.", effects="each player has karma, starting at 10\nBob gains 1 karma")
    table.do("Eve", "join")
    assert table.everyones("karma") == [10, 11, 10, 10, 10]
    table.apply("repeal rule 10")
    assert "karma" not in table.do("Bob", "me")


def test_repealing_the_trading_rule_stops_gifts(shop):
    shop.apply("repeal rule 7")
    assert "Rule 7" in shop.refusal("Ann", "give", player="Bob", item="coins")


def test_a_new_quantity_cannot_take_a_name_in_use(table):
    with pytest.raises(Refused, match="already means"):
        table.apply("each player has seat")
