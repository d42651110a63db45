import pytest

from tests.harness.table import Refused


@pytest.mark.clause("mascots.1")
def test_virtual_players_sit_after_the_founders_and_vote_last(hats):
    hats.do("Eve", "join")
    assert hats.roster() == ["Ann", "Bob", "Cleo", "Dev", "Daffy Duck", "The Grinch", "Eve"]
    hats.apply("Ann gains 1 black hat")
    hats.vote(hats.propose("Ann"), Eve="nay")
    assert "1 of 5 have voted" in hats.do("Bob", "proposals", number=1)
    hats.end_the_week()
    assert "Nay (3): Eve, Daffy Duck and The Grinch" in hats.story
    assert "virtual" in hats.refusal("Eve", "trade", player="Daffy", give="1 quatloo", get="1 quatloo")


@pytest.mark.clause("mascots.1")
def test_not_even_an_admin_makes_a_virtual_player_act(hats):
    with pytest.raises(Refused, match="virtual"):
        hats.admin("act", player="Daffy", action="propose", details="text: Quack.")


@pytest.mark.clause("mascots.2")
@pytest.mark.parametrize(("gift", "vote"), [("black hat", "Nay"), ("green hat", "Yeah"), ("bouncy ball", "Abstain")])
def test_daffy_votes_by_the_authors_hat(hats, gift, vote):
    hats.propose("Ann")
    hats.apply(f"repeal rule 27; Ann gains 1 {gift}")
    hats.end_the_week()
    assert f"{vote} (1): Daffy Duck" in hats.story


@pytest.mark.clause("mascots.3")
@pytest.mark.parametrize(
    ("position", "vote"),
    [
        ("Grinch gains 31 quatloos; Ann gains 1 gold nugget", "Abstain"),
        ("Grinch gains 30 quatloos; Ann gains 1 gold nugget", "Nay"),
        ("Grinch gains 1 gold nugget; Ann gains 29 quatloos", "Abstain"),
    ],
)
def test_the_grinch_votes_nay_unless_he_is_richer(hats, position, vote):
    hats.apply(f"repeal rule 17; {position}")
    hats.propose("Ann")
    hats.end_the_week()
    assert f"{vote} (1): The Grinch" in hats.story


def test_switched_off_they_keep_their_things_but_free_the_hats(hats):
    hats.apply("Daffy gains 5 quatloos; Daffy gains 1 red hat; switch off mascots; Ann gains 3 quatloos")
    hats.do("Ann", "buy", item="red hat")
    hats.apply("switch on mascots")
    assert hats.has("Daffy Duck") == 5


def test_a_debt_to_one_who_is_switched_off_waits(hats):
    hats.apply("Ann gains 1 big ball; Ann owes 1 big ball to Daffy; switch off mascots")
    assert "not outstanding" in hats.refusal("Ann", "debt.pay", debt=1)
