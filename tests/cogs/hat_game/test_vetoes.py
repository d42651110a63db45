import pytest

from tests.harness.table import Refused


@pytest.fixture
def vetoed(hats):
    """Bob has vetoed Ann's proposal 1."""
    hats.apply("Bob gains 10 quatloos")
    hats.propose("Ann", "Tea is served at four.")
    hats.vote(1, Ann="yeah", Cleo="yeah", Dev="nay")
    hats.do("Bob", "veto", proposal=1)
    return hats


def carry(hats, number):
    hats.vote(number, Ann="yeah", Cleo="yeah", Dev="yeah")
    hats.wait_for_result(number)
    return hats.status(number)


@pytest.mark.clause("veto.1")
def test_a_veto_costs_ten_ends_the_proposal_at_once_and_pays_nobody(vetoed):
    assert vetoed.status(1) == "vetoed"
    assert "vetoed" in vetoed.refusal("Dev", "vote", proposal=1, word="yeah")
    vetoed.apply("Cleo gains 1 bouncy ball")
    with pytest.raises(Refused, match="only 1 proposal"):
        vetoed.propose("Ann")
    vetoed.end_the_week()
    assert vetoed.everyones() == [0] * 6
    assert vetoed.has("Cleo", "bouncy balls") == 1
    vetoed.apply("Ann gains 7 quatloos")
    assert "You bought the Dart Gun" in vetoed.do("Ann", "buy", item="dart gun")


@pytest.mark.clause("veto.1")
def test_a_veto_needs_ten_quatloos_and_an_open_vote(hats):
    hats.apply("Bob gains 9 quatloos; Cleo gains 10 quatloos")
    hats.propose("Ann")
    assert "costs 10 quatloos; you have 9" in hats.refusal("Bob", "veto", proposal=1)
    hats.end_the_week()
    assert "closed" in hats.refusal("Cleo", "veto", proposal=1)


@pytest.mark.clause("veto.2")
@pytest.mark.parametrize(
    ("agreeing", "status"), [(["Ann"], "vetoed"), (["Ann", "Bob"], "vetoed"), (["Ann", "Dev"], "passed")]
)
def test_the_same_text_returns_only_if_all_but_the_vetoer_agree(vetoed, agreeing, status):
    number = vetoed.propose("Cleo", "TEA is  served\nat four.", title="Something else")
    for name in agreeing:
        vetoed.do(name, "veto.agree", proposal=number)
    assert carry(vetoed, number) == status


@pytest.mark.clause("veto.2")
def test_an_inactive_players_agreement_is_not_needed(vetoed):
    number = vetoed.propose("Cleo", "Tea is served at four.")
    vetoed.do("Ann", "veto.agree", proposal=number)
    vetoed.apply("set Dev's inactive to yes")
    assert f"proposal {number} is released" in vetoed.story


@pytest.mark.clause("veto.2")
def test_revising_into_the_vetoed_text_holds_it_and_revising_out_releases_it(vetoed):
    number = vetoed.propose("Cleo", "Coffee.")
    vetoed.do("Cleo", "revise", proposal=number, text="Tea is served at four.")
    assert "unless you agree" in vetoed.do("Dev", "todo")
    vetoed.do("Cleo", "revise", proposal=number, text="Cocoa.")
    assert carry(vetoed, number) == "passed"


@pytest.mark.clause("veto.3")
def test_the_vetoer_alone_may_hold_a_similar_proposal_for_free(vetoed):
    number = vetoed.propose("Cleo", "Tea is served at five.")
    assert "did not veto" in vetoed.refusal("Dev", "veto.similar", proposal=number)
    vetoed.do("Bob", "veto.similar", proposal=number)
    assert carry(vetoed, number) == "vetoed"
    assert vetoed.everyones() == [0] * 6


@pytest.mark.clause("veto.3")
def test_once_all_agree_the_vetoer_cannot_hold_it_again(vetoed):
    number = vetoed.propose("Cleo", "Tea is served at five.")
    vetoed.do("Bob", "veto.similar", proposal=number)
    for name in ("Ann", "Dev"):
        vetoed.do(name, "veto.agree", proposal=number)
    assert "agreed" in vetoed.refusal("Bob", "veto.similar", proposal=number)
    assert carry(vetoed, number) == "passed"


@pytest.mark.parametrize("correction", ["release proposal 2", "forget the veto of proposal 1"])
def test_an_admin_can_lift_a_hold(vetoed, correction):
    number = vetoed.propose("Cleo", "Tea is served at four.")
    vetoed.apply(correction)
    assert carry(vetoed, number) == "passed"


def test_an_admin_can_force_a_held_proposal_through(vetoed):
    number = vetoed.propose("Cleo", "Tea is served at four.")
    vetoed.admin("force", proposal=number, result="pass")
    assert vetoed.status(number) == "passed"


@pytest.mark.clause("veto.3")
def test_an_older_proposal_revised_into_a_likeness_can_be_held(hats):
    hats.apply("Bob gains 10 quatloos")
    older = hats.propose("Cleo", "Coffee.")
    hats.do("Bob", "veto", proposal=hats.propose("Ann", "Tea."))
    hats.do("Cleo", "revise", proposal=older, text="Tea!")
    hats.do("Bob", "veto.similar", proposal=older)
    assert carry(hats, older) == "vetoed"
