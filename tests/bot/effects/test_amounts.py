"""Effects raise and lower amounts within their floors, and rules hear awards and fines."""

import pytest

from bot.effects.check import readings
from tests.harness.table import Refused

SPEND = """action "Spend"; when taken; set player's fuel to player's fuel - 10; end; end"""
SHIFT = """event "Shift"; input: who is a player; input: delta is a number; end
when Shift happens; who gains delta points; end
action "Dilute"; when taken; trigger Shift with player, 0 - 1d10; end; end
action "Pick"; input: size is a number; when taken; trigger Shift with player, size * 1d1; end; end"""
DOUBLE = """instead when a player is awarded points; player gains 2 * amount points; end
instead when a player is fined points; player loses 2 * amount points; end
"""
DEEDS = """action "Work"; cost: 1 point; when taken; player gains 5 points; player loses 1 point; end; end
action "Tip"; when taken; player pays 1 point to Cleo; set Dev's points to 3; end; end"""


def test_set_stops_at_a_floor_in_a_proposal_an_action_and_a_standing_rule(table):
    table.apply(f"each player has fuel, starting at 5, never below 1; {SPEND}")
    table.apply("when a proposal passes; set Cleo's fuel to -3; end")
    table.do("Ann", "do", action="spend")
    table.adopt("Less.", effects="set Bob's fuel to Bob's fuel - 10")
    assert table.everyones("fuel") == [1, 1, 1, 5]
    assert "Bob's fuel: now 1 (was 5)" in table.story


def test_a_set_that_the_first_release_stored_still_refuses_a_player_who_is_short(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(f"each player has fuel, starting at 5, never below 0; {SPEND}")
    table.restart()
    assert "can't part with 10" in table.refusal("Ann", "do", action="spend")


def test_a_negative_roll_is_a_loss_through_an_event_but_a_typed_negative_is_not(table):
    table.apply(SHIFT)
    table.script_dice(4)
    table.do("Bob", "do", action="dilute")
    assert table.has("Bob", "points") == -4
    assert "suspended" not in table.story
    table.do("Ann", "do", action="pick", details="-5")
    assert table.has("Ann", "points") == 0
    assert "can't be negative" in table.story


def test_a_quantity_can_round_each_result_to_the_nearest(table):
    table.apply("each player has bile, starting at 10, whole, rounded to the nearest")
    table.apply(
        "Ann gains 0.4 bile; Ann gains 0.4 bile; Bob gains 0.5 bile; Bob loses 0.5 bile; set Cleo's bile to 2.6"
    )
    assert [table.has(name, "bile") for name in ("Ann", "Bob", "Cleo")] == [10, 11, 3]


def test_a_number_can_be_added_to_and_taken_from(table):
    table.apply('the game has pot, starting at 1; kind "Ship"; has hull; end; create a Ship')
    table.apply("add 5 to the pot; remove 1 + 1 from pot; add pot to Ship 1's hull")
    assert (table.ask("pot"), table.ask("Ship 1's hull")) == (4, 4)


def test_a_payer_who_runs_short_undoes_an_action_or_a_one_off_but_not_a_timer(table):
    table.apply("each player has coins, starting at 7, never below 0")
    table.apply('action "Tip"; when taken; player pays 9 coins to Ann; end; end')
    assert "can't part with" in table.refusal("Bob", "do", action="tip")
    with pytest.raises(Refused, match="can't part with"):
        table.apply("Bob pays 5 coins to Ann; Bob pays 5 coins to Cleo")
    table.apply("Dev loses 9 coins; every day; Bob pays 9 coins to Ann; end")
    table.wait(days=1)
    assert table.everyones("coins") == [14, 0, 7, 0]


def test_a_player_who_is_made_to_pay_and_cannot_is_named(table):
    table.apply('action "Feed"; cost: 10 points; end; action "Nag"; when taken; Cleo does "Feed"; end; end')
    refusal = table.refusal("Bob", "do", action="Nag")
    assert "Cleo has 0" in refusal
    assert "you have" not in refusal


def test_a_top_up_doubles_every_gain(table):
    table.apply("when a player gains points, if acting rule is not this rule; player gains amount points; end")
    table.adopt(kind="state", effects="Dev gains 3 points")
    assert table.has("Dev", "points") == 6


def test_doubling_awards_and_fines_leaves_alone_set_costs_payments_and_admins(table):
    table.apply(DOUBLE + DEEDS)
    table.apply("Ann gains 10 points; Ann loses 1 point")
    table.do("Ann", "do", action="Work")
    table.do("Ann", "do", action="Tip")
    assert table.everyones("points") == [15, 0, 1, 3]
    table.adopt(kind="state", effects="Bob gains 5 points; Bob loses 1 point; set Dev's points to 0", by="Cleo")
    assert (table.has("Bob", "points"), table.has("Dev", "points")) == (8, 0)


def test_a_rule_hears_awards_and_fines_but_no_starting_amount_or_leavers_return(table):
    table.apply(
        "each player has gems, starting at 4; the game has heard\n"
        "when a player is awarded gems; add amount to heard; end\n"
        "when a player is fined gems; add 10 * amount to heard; end"
    )
    table.do("Eve", "join")
    table.apply("remove Eve from the game; Ann gains 7 gems")
    table.adopt(kind="state", effects="Bob gains 2 gems; Bob loses 1 gem; Bob pays 1 gem to Ann")
    assert table.ask("heard") == 12


def test_a_built_in_award_is_an_award(new_table):
    table = new_table("classic")
    table.apply("the game has heard; when a player is awarded points; add amount to heard; end")
    table.adopt("Tea is served.")
    assert table.ask("heard") == table.has("Ann", "points") > 0


@pytest.mark.parametrize(
    "rule", ["forbid when a player gains a quantity", 'instead when a player gains a quantity; announce "No."; end']
)
def test_no_forbid_or_instead_touches_a_starting_amount(table, rule):
    table.apply(rule)
    table.adopt(effects="each player has gold, starting at 5")
    table.do("Eve", "join")
    assert table.everyones("gold") == [5] * 5


@pytest.mark.parametrize("event", ["loses", "is fined"])
def test_armour_does_not_save_the_last_point_from_a_heavy_blow(table, event):
    table.apply(
        f"""each player has hp, starting at 2, never below 0
        instead when a player {event} hp; player loses highest(0, amount - 2) hp; end
        action "Hit"; input: force is a number; when taken; player loses force hp; end; end"""
    )
    for name, force in (("Ann", 2), ("Bob", 3), ("Cleo", 9)):
        table.do(name, "do", action="hit", details=force)
    assert table.everyones("hp") == [2, 1, 0, 2]


def test_a_taxed_gift_is_no_award_and_a_discounted_cost_is_no_fine(table):
    table.apply(f"Bob gains 20 points; each player has karma; {DOUBLE}")
    table.apply(
        """instead when a player gives points; player loses amount points; payee gains amount - 1 points; end
        instead when a player spends points; player loses amount - 1 points; player gains 1 karma; end
        when a player is awarded karma; Dev gains 1 point; end
        action "Rest"; cost: 4 points; end"""
    )
    table.do("Bob", "give", player="Cleo", item="points", amount=4)
    table.do("Bob", "do", action="rest")
    assert table.everyones("points") == [0, 13, 3, 2]


@pytest.mark.parametrize(("verb", "after"), [("gains", [0, -11, 11, 0]), ("loses", [0, -10, 9, 0])])
def test_a_debtor_does_not_suspend_interest_or_a_tax(table, verb, after):
    table.apply("Bob loses 10 points; Cleo gains 10 points")
    table.apply(f"every day; for each one in players; one {verb} one's points / 10 points; end; end")
    table.wait(hours=25)
    assert table.everyones("points") == after


def test_a_negative_amount_still_stops_a_rule_that_the_first_release_stored(table):
    table.apply("Bob loses 10 points; every day; Bob gains Bob's points points; end")
    table.change(lambda game: setattr(game.law.version(game.law.book()[-1]), "names", {}))
    table.wait(hours=25)
    assert table.has("Bob", "points") == -10
    assert "can't be negative" in table.story


def test_someone_who_rejoins_is_within_terms_that_were_set_before_or_while_they_were_away(table):
    table.apply(
        "each player has levels, starting at 3, never below 1; each player has scars, starting at 9, untradable"
    )
    table.apply("Bob loses 5 points")
    table.apply("remove Bob from the game")
    table.apply("each player has points, never below 0; each player has scars, never above 4, untradable")
    table.do("Bob", "join")
    assert [table.has("Bob", each) for each in ("levels", "scars", "points")] == [1, 4, 0]


@pytest.mark.parametrize(
    "terms",
    ["starting at average(players' points)", "never below 0 - turn", "starting at 1, never above count(players)"],
)
def test_a_term_that_seems_to_follow_the_game_is_refused(table, terms):
    assert "terms are fixed figures" in table.bad(f"each player has gold, {terms}")


def test_a_leaver_keeps_nothing_that_their_leaving_sets_off(table):
    table.apply("each player has gold, starting at 10; when a player loses gold; player gains amount / 2 gold; end")
    table.apply("remove Bob from the game")
    table.do("Bob", "join")
    assert table.has("Bob", "gold") == 0


@pytest.mark.parametrize("terms", ['starting at 3, about "Spies"', 'whole, starting at 3, described as "Spies"'])
def test_an_unknown_term_of_a_quantity_is_named(table, terms):
    assert "is not a term of a quantity" in table.bad(f"each player has spies, {terms}")


def test_a_standing_rule_keeps_quiet_about_a_payment_of_nothing(table):
    table.apply("when a player proposes; player pays 0 points to Bob; end")
    assert "pays" not in table.told(table.propose, "Ann")
    assert "Ann pays Bob no points." in table.told(table.apply, "Ann pays 0 points to Bob")
