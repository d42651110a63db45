"""Rules hear and forbid gifts and trades."""

import pytest

from tests.harness.effects import RECIPES, example
from tests.harness.table import Refused


def test_a_trade_of_things_is_heard_and_forbidden_as_it_is_accepted(table):
    table.apply(
        'kind "Rat"; end; create a Rat for Ann; create a Rat for Bob\n'
        "when a trade is made; player gains 1 point; target gains 2 points; end\n"
        "forbid when a trade is made, if target's points > 0"
    )
    table.do("Ann", "trade", player="Bob", give="Rat 1", get="Rat 2")
    assert table.everyones("points") == [0] * 4
    table.answer(Bob="Accept")
    assert table.everyones("points") == [1, 2, 0, 0]
    table.do("Ann", "trade", player="Bob", give="Rat 2", get="Rat 1")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")


def test_a_rule_can_forbid_and_hear_the_gift_or_trade_of_one_kind_of_thing(table):
    table.apply('item "Cat Food"; end')
    table.apply(example("gives a Cat"))
    table.apply("create a Cat for Bob; set Bob's pet to cat; Ann gains 1 point")
    assert "from the shop" in table.refusal("Bob", "give", player="Ann", item="Cat 1")
    assert "from the shop" in table.refusal("Ann", "trade", player="Bob", give="1 point", get="Cat 1")
    table.do("Bob", "give", player="Cleo", item="Cat 1")
    assert table.ask("Cat 1's owner is Cleo and Bob's pet is nothing") is True


@pytest.mark.parametrize("event", ['does "trade"', "offers a trade", "takes any action"])
def test_a_ban_on_trading_holds_when_an_earlier_offer_is_accepted(table, event):
    table.apply('kind "Rat"; end; create a Rat for Ann; create a Rat for Bob; the game has shut, starting at no')
    table.apply(f"forbid when a player {event}, if shut")
    table.do("Ann", "trade", player="Bob", give="Rat 1", get="Rat 2")
    table.apply("set shut to yes")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")
    table.apply("set shut to no")
    table.answer(Bob="Accept")
    assert table.ask("Rat 1's owner is Bob")


def test_a_gift_that_awaits_consent_is_tested_as_a_gift(table):
    table.apply("change trading.gifts_need_consent to yes; Ann gains 5 points")
    table.apply('forbid when a player does "trade"; forbid when a player does "give", if player\'s points < 5')
    table.do("Ann", "give", player="Bob", item="points", amount=3)
    table.apply("Ann loses 1 point")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")
    table.apply("Ann gains 1 point")
    table.answer(Bob="Accept")
    assert table.has("Bob", "points") == 3


def test_a_gift_to_a_debtor_is_not_doubled(table):
    table.apply(RECIPES["Instead, and never"] + "Ann gains 5 points; set Bob's points to -5")
    table.do("Ann", "give", player="Bob", item="points", amount=5)
    assert table.everyones("points") == [0, 0, 0, 0]
