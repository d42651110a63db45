import pytest

from tests.harness.table import Refused


@pytest.fixture
def humans(hats):
    hats.apply("switch off mascots")
    return hats


def close_with_a_failed_proposal(hats):
    """End the week with a proposal in it. Rule 7 goes, as the Grinch's first Nay would muddle the sums."""
    hats.apply("repeal rule 7")
    hats.propose("Ann")
    hats.end_the_week()


@pytest.mark.clause("quatloos.1")
@pytest.mark.parametrize(
    ("votes", "pay"),
    [
        ({"Ann": "yeah", "Bob": "yeah"}, 3),
        ({"Ann": "yeah", "Bob": "abstain"}, 2),
        ({"Ann": "yeah", "Bob": "yeah", "Cleo": "nay", "Dev": "nay"}, 1),
        ({"Ann": "yeah", "Bob": "nay"}, 0),
    ],
)
def test_an_author_is_paid_for_support_and_for_passing(humans, votes, pay):
    humans.vote(humans.propose("Ann"), **votes)
    humans.end_the_week()
    assert humans.has("Ann") == pay


@pytest.mark.clause("quatloos.1")
def test_the_red_hat_is_one_supporter_and_daffy_is_another(hats):
    hats.apply("Ann gains 1 red hat; Bob gains 1 blue hat")
    hats.vote(hats.propose("Cleo"), Ann="yeah")
    hats.vote(hats.propose("Bob"), Bob="yeah")
    hats.end_the_week()
    assert (hats.has("Cleo"), hats.has("Bob")) == (0, 1)


@pytest.mark.clause("quatloos.2")
def test_the_earliest_nay_that_still_stands_is_paid(hats):
    number = hats.propose("Ann")
    hats.vote(number, Bob="nay", Dev="nay", Cleo="nay")
    hats.vote(number, Bob="abstain")
    hats.vote(number, Bob="nay", Dev="nay")
    hats.end_the_week()
    assert hats.everyones() == [0, 0, 0, 1, 0, 0]


@pytest.mark.clause("quatloos.3")
def test_a_newcomer_starts_one_behind_the_poorest_and_nobody_goes_below_nothing(hats):
    assert hats.everyones() == [0] * 6
    hats.do("Eve", "join")
    assert hats.has("Eve") == 0
    hats.apply("; ".join(f'"{name}" gains {5 if name == "Daffy Duck" else 9} quatloos' for name in hats.roster()))
    hats.do("Finn", "join")
    assert hats.has("Finn") == 4
    hats.do("Finn", "leave")
    hats.do("Finn", "join")
    assert hats.has("Finn") == 0
    assert "Only a newcomer" in hats.refusal("Finn", "sponsor", player="Ann")
    hats.apply("Ann loses 100 quatloos")
    assert hats.has("Ann") == 0


@pytest.mark.clause("quatloos.4")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([56, 0, 0, 0, 0, 10, 0], [50, 0, 0, 0, 3, 13, 0]),
        ([56, 54, 0, 0, 49, 10, 0], [50, 50, 0, 0, 50, 19, 0]),
        ([60, 0, 0, 0, 49, 48, 0], [50, 0, 0, 0, 50, 50, 7]),
        ([60, 5, 5, 6, 50, 50, 48], [50, 9, 9, 6, 50, 50, 50]),
        ([99, 48, 48, 49, 50, 50, 50], [50, 50, 50, 49, 50, 50, 50]),
        ([55, 0, 0, 0, 0, 0, 0], [50, 0, 0, 0, 3, 3, 0]),
    ],
    ids=["virtual players", "one is full", "then the newest", "then the poorest", "then the bank", "halves round up"],
)
def test_quatloos_above_fifty_are_handed_out_at_the_end_of_a_ballot(hats, before, after):
    hats.wait(hours=1)
    hats.do("Eve", "join")
    hats.apply("; ".join(f'set "{name}"\'s quatloos to {has}' for name, has in zip(hats.roster(), before, strict=True)))
    assert hats.everyones() == before
    close_with_a_failed_proposal(hats)
    assert hats.everyones() == after


@pytest.mark.clause("quatloos.5")
def test_a_fraction_is_rounded_up_once_the_action_is_over(hats):
    hats.apply("Ann gains 1/3 quatloos; Ann gains 1/3 quatloos; Bob gains 2.1 bouncy balls")
    assert (hats.has("Ann"), hats.has("Bob", "bouncy balls")) == (1, 3)
    hats.apply("repeal rule 28; Ann gains 0.5 quatloos")
    assert hats.has("Ann") == 1.5


@pytest.mark.clause("quatloos.5")
def test_giving_away_a_fraction_mints_nothing(hats):
    hats.apply("Ann gains 1 quatloo")
    assert "whole" in hats.refusal("Ann", "give", player="Bob", item="quatloos", amount="0.5")


@pytest.mark.clause("quatloos.6")
def test_a_nugget_costs_31_and_sells_for_30(hats):
    hats.apply("Ann gains 30 quatloos")
    assert "costs 31 quatloos; you have 30" in hats.refusal("Ann", "buy", item="gold nugget")
    hats.apply("Ann gains 1 quatloo")
    hats.do("Ann", "buy", item="gold nugget")
    assert (hats.has("Ann"), hats.has("Ann", "gold nuggets")) == (0, 1)
    hats.do("Ann", "sell", item="gold nugget")
    assert (hats.has("Ann"), hats.has("Ann", "gold nuggets")) == (30, 0)


@pytest.mark.clause("quatloos.7")
def test_a_sponsor_is_paid_once_when_the_newcomers_proposal_becomes_a_rule(hats):
    hats.do("Eve", "join")
    assert "themselves" in hats.refusal("Eve", "sponsor", player="Eve")
    hats.wait(hours=23, minutes=59)
    hats.do("Eve", "sponsor", player="Bob")
    hats.adopt(by="Eve", kind="state", effects="Dev gains 1 quatloo")
    hats.adopt(by="Cleo")
    assert hats.has("Bob") == 0
    hats.adopt(by="Eve")
    hats.adopt(by="Eve")
    assert hats.has("Bob") == 2


@pytest.mark.clause("quatloos.7")
def test_only_a_newcomer_within_a_day_names_a_sponsor(hats):
    assert "within 24 hours" in hats.refusal("Ann", "sponsor", player="Bob")
    hats.do("Eve", "join")
    hats.wait(hours=24)
    assert "within 24 hours" in hats.refusal("Eve", "sponsor", player="Bob")


@pytest.mark.clause("quatloos.8")
@pytest.mark.parametrize(("has", "left"), [(5, 1), (3, 0)])
def test_a_week_old_debt_is_seized_with_a_fine(humans, has, left):
    humans.apply(f"Ann gains {has} quatloos")
    humans.do("Ann", "debt.iou", player="Bob", amount=3)
    humans.wait(hours=167, minutes=59)
    assert "can't be seized until" in humans.refusal("Bob", "debt.seize", debt=1)
    humans.wait(minutes=1)
    assert "Only Bob" in humans.refusal("Cleo", "debt.seize", debt=1)
    humans.do("Bob", "debt.seize", debt=1)
    assert (humans.has("Ann"), humans.has("Bob")) == (left, 3)
    assert "not outstanding" in humans.refusal("Bob", "debt.seize", debt=1)


@pytest.mark.clause("quatloos.8")
def test_seizing_what_the_debtor_lacks_fines_the_creditor_and_the_debt_stands(humans):
    humans.apply("Ann gains 2 quatloos; Bob gains 3 quatloos; Ann owes 3 quatloos to Bob")
    humans.wait(hours=168)
    for left in (1, 0):
        humans.do("Bob", "debt.seize", debt=1)
        assert (humans.has("Ann"), humans.has("Bob")) == (2, left)
    humans.apply("Ann gains 1 quatloo")
    humans.do("Ann", "debt.pay", debt=1)
    assert (humans.has("Ann"), humans.has("Bob")) == (0, 3)


def test_a_debt_can_be_cancelled_and_its_number_is_not_reused(hats):
    hats.apply("Ann owes 3 quatloos to Bob")
    hats.apply("cancel debt 1; Cleo owes 1 big ball to Bob")
    assert hats.options("Bob", "debt.seize", "debt") == {"2": "Cleo owes Bob the Big Ball (debt 2, by decree)"}


@pytest.mark.clause("quatloos.9")
def test_a_week_with_no_proposal_costs_the_first_and_last_possessions(hats):
    hats.apply(
        'there is an item "apple"; Ann gains 2 apples; Ann gains 1 dart; Ann gains 1 red hat; Bob gains 3 bouncy balls'
    )
    hats.end_the_week()
    assert [hats.has("Ann", thing) for thing in ("apples", "dart", "red hat", "quatloos")] == [1, 1, 0, 0]
    assert hats.has("Bob", "bouncy balls") == 2
    close_with_a_failed_proposal(hats)
    assert hats.has("Bob", "bouncy balls") == 2


@pytest.mark.clause("quatloos.9")
def test_an_empty_week_is_excused_by_an_outage(hats):
    hats.apply("Bob gains 3 bouncy balls")
    hats.outage(days=1)
    hats.end_the_week()
    assert hats.has("Bob", "bouncy balls") == 3
    hats.end_the_week()
    assert hats.has("Bob", "bouncy balls") == 2


def test_the_currency_cannot_be_switched_off_under_those_that_need_it(hats):
    with pytest.raises(Refused, match="needed by contests and vetoes"):
        hats.apply("switch off quatloos")
