"""Pay, the cap, sponsors and debts, with figures that the players have changed and with others standing by."""

import pytest

from tests.harness.table import Refused

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.mark.clause("quatloos.1", "quatloos.2")
def test_an_author_who_earns_one_reward_is_told_which(game):
    game.apply("switch off mascots; change rewards.support to 7; change rewards.passing to 13")
    game.vote(game.propose("Ann", "Tea."), Ann="yeah", Bob="abstain")
    game.vote(game.propose("Bob", "Jam."), Ann="yeah", Bob="yeah", Dev="nay", Cleo="nay")
    game.propose("Cleo", "Pie.")
    assert [line for line in game.told(game.end_the_week).split("\n") if " gets " in line] == [
        "Ann gets 13 quatloos for passing.",
        "Bob gets 7 quatloos for the proposal's 2 supporters.",
        "Dev gets 1 quatloo for the first Nay.",
    ]


@pytest.mark.clause("quatloos.3", "quatloos.7")
def test_only_a_human_newcomer_gets_a_stake_and_time_to_name_a_sponsor(game):
    game.apply("repeal rule 17; change newcomers.handicap to 5; for each p in players; p gains 12 quatloos; end")
    assert "Eve gets 7 quatloos to start with, since the poorest player has 12." in game.told(game.do, "Eve", "join")
    game.apply("restore rule 17")
    assert (game.has("Daffy Duck"), game.ask("Daffy's hours to name a sponsor") or 0) == (0, 0)


@pytest.mark.clause("quatloos.7")
def test_a_newcomer_is_offered_twenty_sponsors_and_an_amendment_earns_theirs_nothing(new_table):
    hats = new_table("hats", ["Ann", "Bob", *(f"Player {letter}" for letter in "ABCDEFGHIJKLMNOPQRS")])
    hats.do("Eve", "join")
    hats.do("Eve", "todo")
    assert [each for each in hats.labels if each in hats.roster()] == hats.roster()[:20]
    hats.press("Eve", "Bob")
    hats.admin("enact", text="Tea.")
    hats.admin("force", proposal=hats.propose("Eve", "Jam.", rule=39), result="pass")
    assert (hats.has("Bob"), hats.ask("Eve's sponsor's name")) == (0, "Bob")


@pytest.mark.clause("quatloos.4")
@pytest.mark.parametrize(
    ("before", "shares"),
    [
        ([51, 0, 0, 0, 50, 49], "Of that, The Grinch gets 1."),
        ([80, 47, 7, 13, 50, 50], "Of that, Bob gets 3, Cleo gets 13.5 and Dev gets 13.5."),
        ([71, 0, 7, 13, 50, 50], "Of that, Bob gets 7, Cleo gets 7 and Dev gets 7."),
    ],
)
def test_the_excess_is_shared_equally_as_far_as_each_has_room_and_then_nothing_is_left(game, before, shares):
    game.apply("; ".join(f'set "{name}"\'s quatloos to {has}' for name, has in zip(game.roster(), before, strict=True)))
    told = game.told(game.end_the_week).split("\n")
    assert [line for line in told if line.startswith(("Of that", "The bank"))] == [shares]


@pytest.mark.clause("quatloos.4")
def test_the_poorest_share_the_excess_even_when_their_purses_are_large(game):
    game.wait(hours=1)
    game.do("Eve", "join")
    game.apply("change quatloos.cap to 500; for each p in players; set p's quatloos to 500; end")
    game.apply("Ann gains 14 quatloos; Bob loses 200 quatloos; Cleo loses 200 quatloos; Dev loses 199 quatloos")
    game.end_the_week()
    assert game.everyones()[:4] == [500, 307, 307, 301]


@pytest.mark.clause("quatloos.9")
def test_an_empty_week_names_what_each_loses_and_passes_over_those_with_nothing(game):
    game.apply("restore rule 36; Ann gains 1 big ball; Ann gains 1 dart; Ann gains 1 dart gun; Ann gains 1 red hat")
    game.end_the_week()
    assert [line for line in game.story.split("\n") if " loses the " in line] == [
        "Ann loses the Big Ball and the Red Hat."
    ]
    game.apply("change voting.procedure to rolling")
    game.wait_for_result(game.propose("Bob"))
    assert game.has("Ann", "dart") == 1


@pytest.mark.clause("quatloos.5")
def test_fractions_change_hands_while_the_rule_is_gone_and_round_up_when_it_returns(game):
    assert "Ann's 0.25 quatloos round up to 1." in game.told(game.apply, "Ann gains 0.25 quatloos")
    game.apply("repeal rule 28; Ann gains 6 quatloos")
    game.do("Ann", "give", player="Bob", item="quatloos", amount="0.25")
    game.apply("restore rule 28")
    assert game.everyones()[:3] == [7, 1, 0]
    assert "round up" not in game.told(game.do, "Ann", "give", player="Bob", item="quatloos", amount=2)
    game.apply("Ann loses 1.75 quatloos")
    assert game.has("Ann") == 4


@pytest.mark.clause("quatloos.5", "quatloos.8", "toys.7")
@pytest.mark.parametrize(("change", "owed"), [("Ann gains 1 quatloo", "3"), ("repeal rule 28", "2.5")])
def test_a_debt_is_rounded_up_only_while_fractions_are(game, change, owed):
    game.apply(f"change tax.amount to 2.5; Ann gains 1 wombat; Daffy gains 1 red hat; {change}")
    assert f"Daffy Duck owes Ann {owed} quatloos (debt 1, tax)." in game.told(game.do, "Ann", "wombat.tax")


@pytest.fixture
def owing(game):
    """Ann owes Bob, Bob owes Cleo and Cleo owes Dev 7 quatloos each, as debts 301 to 303."""
    game.apply("set debts so far to 300")
    game.apply("Ann owes 7 quatloos to Bob; Bob owes 7 quatloos to Cleo; Cleo owes 7 quatloos to Dev")
    return game


@pytest.mark.clause("quatloos.8")
def test_each_player_sees_and_settles_only_their_own_side_of_a_debt(owing):
    def debts(who, view):
        page = owing.do(who, view)
        return [number for number in (301, 302, 303) if f"debt {number}," in page]

    assert (debts("Bob", "me"), debts("Bob", "todo"), debts("Bob", "status")) == ([301, 302], [302], [301, 302, 303])
    assert owing.suggested("Bob", "debt.pay", "debt") == ["Bob owes Cleo 7 quatloos (debt 302, by decree)"]
    assert "overdue: Bob owes Cleo 7 quatloos" in " ".join(owing.suggested("Ann", "admin.timer", "timer"))
    for name in ("Ann", "Cleo"):
        assert owing.refusal(name, "debt.pay", debt=302) == "Only Bob can pay debt 302."
    owing.wait(hours=168)
    assert debts("Cleo", "todo") == [302, 303]
    owing.apply("Bob gains 13 quatloos")
    assert owing.told(owing.do, "Bob", "debt.pay", debt=302) == "Bob pays Cleo 7 quatloos, which clears debt 302."
    owing.do("Dev", "debt.forgive", debt=303)
    assert "Nobody could pay" in owing.bad("Ann owes -3 quatloos to Bob")


@pytest.mark.clause("quatloos.8")
def test_a_seizure_says_who_is_fined_and_how_much(owing):
    owing.apply("change debts.debtor_fine to 5; Ann gains 13 quatloos")
    owing.wait(hours=168)
    seizures = (("Dev", 303), ("Bob", 301), ("Cleo", 302))
    owing.apply("Dev gains 3 quatloos")
    assert [owing.told(owing.do, name, "debt.seize", debt=debt) for name, debt in seizures] == [
        "Cleo lacks 7 quatloos, so debt 303 stands and Dev is fined 2 quatloos.",
        "Bob seizes 7 quatloos from Ann, who is fined 5 quatloos.",
        "Cleo seizes 7 quatloos from Bob.",
    ]


@pytest.mark.clause("quatloos.8")
def test_nobody_is_told_to_seize_without_the_rule_or_from_someone_who_has_left(owing):
    owing.do("Eve", "join")
    told = owing.told(owing.do, "Bob", "leave", sure=True).split("\n")
    assert [line for line in told if "owes" in line] == [
        "Void: Ann owes Bob 7 quatloos (debt 301, by decree).",
        "Due again if they rejoin: Bob owes Cleo 7 quatloos (debt 302, by decree).",
    ]
    owing.wait(hours=168)
    assert ["may now seize" in owing.do(name, "me") for name in ("Cleo", "Dev")] == [False, True]
    owing.apply("repeal rule 34; Dev owes 1 quatloo to Ann")
    owing.wait(hours=168)
    assert ("may now seize" in owing.do("Ann", "me"), "Overdue" in owing.do("Ann", "todo")) == (False, False)


def test_a_debtor_whom_decrees_have_taken_past_fifty_debts_writes_no_iou(game):
    game.apply("; ".join(["Bob owes 1 quatloo to Cleo"] * 51))
    with pytest.raises(Refused, match="at most 50 debts"):
        game.do("Bob", "debt.iou", player="Ann")
