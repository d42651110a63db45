"""The manual's patterns and the recipes can't be turned against their purpose."""

import pytest

from bot.effects.run import isolation
from tests.harness.effects import (
    RECIPES,
    example,
    table_that_stays_active,  # noqa: F401
)
from tests.harness.effects import example as manuals_example
from tests.harness.table import Refused


def test_the_manuals_fire_covers_its_map_within_the_steps_that_it_states(table, monkeypatch):
    table.apply(example('kind "Spark"'))
    monkeypatch.setattr(isolation, "_EVENT_BUDGETS", ((40_000, 4_000),))
    table.wait(hours=6)
    assert table.ask("count(sparks)") > 10
    table.wait(hours=12)
    assert table.ask("count(sparks)") == 0
    burnt = "burnt(remainder(number, 13) - 6, round down(number / 13) - 6)"
    assert table.ask(f"sum(numbers(0, 168), if({burnt}, 1, 0))") == 11 * 11
    assert "⚠️" not in table.story


def test_a_sealed_bid_that_can_no_longer_be_paid_wins_nothing(table):
    table.apply(RECIPES["Sealed bids"] + "Ann gains 9 points; Bob gains 2 points")
    table.do("Ann", "do", action="Bid", details="9")
    table.do("Bob", "do", action="Bid", details="2")
    table.do("Ann", "give", player="Cleo", item="points", amount=9)
    table.wait_for(4)
    assert table.everyones("points") == [0, 10, 9, 0]


def test_cakes_cannot_be_turned_into_endless_points(table):
    table.apply(RECIPES["Something to buy and use"] + "Ann gains 6 points")
    table.do("Ann", "buy", item="Cake", amount=2)
    table.do("Ann", "use", item="Cake", target="Ann")
    assert "limit" in table.refusal("Ann", "use", item="Cake", target="Ann")


def test_a_speaker_cannot_commend_themselves(table):
    table.apply(RECIPES["An office"] + "Ann becomes Speaker")
    table.refusal("Ann", "do", action="Commend", details="Ann")
    table.do("Ann", "do", action="Commend", details="Bob")
    assert table.has("Bob", "points") == 3


def test_the_manuals_teams_cant_be_toured_for_their_passwords(table):
    table.apply(manuals_example('action "Enlist"'))
    table.do("Bob", "do", action="Enlist", details="Red")
    assert "once a game" in table.refusal("Bob", "do", action="Enlist", details="Blue")


def test_the_manuals_co_authors_leave_out_the_author(table):
    table.apply(manuals_example('field "co-authors"'))
    with pytest.raises(Refused, match="does not allow that proposal"):
        table.propose("Bob", fields="Bob, Cleo")
    assert table.propose("Bob", fields="Cleo") == 1
