"""Quantities can be chosen, actions repriced and overrides ended, in the words that a player would try first."""

import pytest

FEAST = (
    'each player has gold; Ann gains 30 gold; action "Feast"; cost: 40 gold; when taken; player gains 1 point; end; end'
)


@pytest.mark.parametrize(
    "choice",
    [
        "if(1 < 2, wheat, iron)",
        "if(1 > 2, iron, if(1 > 2, points, wheat))",
        "random(wheat, wheat)",
        "the quantity wheat",
    ],
)
def test_a_quantity_can_be_chosen_by_name(table, choice):
    table.apply("each player has wheat; each player has iron; the game has pick, which is a quantity")
    table.apply(f"let crop be {choice}; Ann gains 1 crop; set pick to {choice}; Ann gains 2 pick")
    assert (table.has("Ann", "wheat"), table.has("Ann", "iron")) == (3, 0)


def test_a_quantity_that_may_be_a_slip_is_refused_with_both_ways_to_say_it(table):
    assert "Whose points?" in table.bad("let prize be if(1 < 2, points, 0)")
    assert "the quantity points" in table.bad("let prize be points")
    assert "“crop” holds a number" in table.bad("let crop be Ann's points; Ann gains 1 crop")


def test_a_line_carries_on_after_where_or_a_sign_and_before_a_closing_bracket(table):
    table.apply("let n be count(players where\n  player's points >=\n  0\n) +\n  1\nAnn gains n points")
    assert table.has("Ann", "points") == 5
    table.apply('action "Go"\nabout: Say where\nwhen taken\nplayer gains 1 point\nend\nend')
    table.do("Bob", "do", action="Go")
    assert table.has("Bob", "points") == 1


def test_a_ban_on_proposing_knows_the_proposer(table):
    table.apply("forbid when a proposal is made, if proposer is Bob")
    assert "forbids that" in table.do("Bob", "propose", text="Tea is served.")
    assert table.propose("Ann", "Tea is served.")
    assert "this proposal" not in table.bad("forbid when a player gives points, if proposer is Bob")


def test_a_discount_on_actions_comes_before_the_test_of_means(table):
    table.apply(FEAST)
    table.apply("each action costs if(quantity is gold, price * 3 / 4, price)")
    assert "costs 30 gold" in table.refusal("Bob", "do", action="Feast")
    assert "for 30 gold" in table.told(table.do, "Ann", "do", action="Feast")
    assert (table.has("Ann", "gold"), table.has("Ann", "points")) == (0, 1)


def test_a_replaced_payment_is_not_said_to_be_paid(table):
    table.apply(f"{FEAST}; Ann gains 10 gold; instead when a player spends gold; player loses 1 gold; end")
    assert "priced at 40 gold" in table.told(table.do, "Ann", "do", action="Feast")
    assert table.has("Ann", "gold") == 39


@pytest.mark.parametrize(
    ("claim", "ending"),
    [("overrides", "overrides rule 50"), ("overrides", "overrides any rule"), ("yields to", "yields to rule 50")],
)
def test_a_claim_of_precedence_can_be_ended(table, claim, ending):
    table.apply(f'enact "Tea." as rule 50; enact "Coffee." as rule 51; rule 51 {claim} rule 50')
    assert f"It {claim} rule 50" in table.do("Ann", "rule", number=51)
    assert ("override it is made by rule 51" in table.do("Ann", "rule", number=50)) == (claim == "overrides")
    table.apply(f'action "Relent"; when taken; rule 51 no longer {ending}; end; end')
    table.do("Ann", "do", action="Relent")
    assert f"It {claim} rule 50" not in table.do("Ann", "rule", number=51)


def test_the_prevailing_price_of_an_action_counts_and_a_guarded_rule_keeps_its_own(table):
    table.apply(f"{FEAST}; Ann gains 100 gold")
    table.apply('enact "Cheap." as rule 50; each action costs price - 20')
    table.apply('enact "Free." as rule 51; each action costs 0')
    assert "for 20 gold" in table.told(table.do, "Ann", "do", action="Feast")
    table.apply(
        'enact "Dear." as rule 52; forbid when a rule is bypassed, if rule = this rule\n'
        'action "Dine"; cost: 40 gold; when taken; player gains 1 point; end; end'
    )
    assert "for 40 gold" in table.told(table.do, "Ann", "do", action="Dine")


def test_a_draw_shows_no_faces_if_its_choices_or_weights_are_secret(table):
    table.apply(
        "the game secretly has code, starting at 77; the game has drawn\n"
        'action "Draw"; when taken; set drawn to random(list(code, 5), list(code - 77, 3)); end; end'
    )
    told = table.told(table.do, "Ann", "do", action="Draw")
    assert "now 5" in told
    assert "🎲" not in told
