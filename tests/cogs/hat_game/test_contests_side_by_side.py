"""Contests and shots that are under way at once, on amended terms, and while their rules change."""

from datetime import timedelta

import pytest

from bot.text.markdown import stamp
from cogs.hat_game.contests.rules import ask_for_throws, live, parties

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def under_way(game):
    return [line.partition(" for the ")[2] for line in game.do("Ann", "status").split("\n") if " against " in line]


@pytest.fixture
def for_the_gun(game):
    """Bob, whose proposal failed, has paid 7 quatloos and called even for Ann's Dart Gun. Cleo will judge."""
    game.admin("force", proposal=game.propose("Bob"), result="fail")
    game.apply("Ann gains 1 dart gun; set Bob's quatloos to 7")
    game.do("Bob", "challenge", item="dart gun", call="even")
    return game


@pytest.mark.clause("contests.5", "roster.1")
def test_voiding_one_contest_leaves_the_earlier_and_the_later_one_alone(game):
    game.apply("Ann gains 1 red hat; Bob gains 1 blue hat; Cleo gains 1 black hat; Dev gains 13 quatloos")
    for colour in ("red", "black"):
        game.do("Dev", "hat.take", colour=colour)
    assert [line.split()[1] for line in game.do("Ann", "roster").split("\n") if "in a contest" in line] == [
        *("Ann", "Cleo", "Dev")
    ]
    game.do("Dev", "hat.take", colour="blue")
    assert "is void, since it was called off. Dev gets 3 quatloos back." in game.told(
        game.apply, "void the contest for black hat"
    )
    assert (under_way(game), len(game.questions("Dev")), game.has("Dev")) == (["Red Hat.", "Blue Hat."], 2, 7)
    game.do("Eve", "join")
    game.do("Cleo", "leave", sure=True)
    game.apply("change hats.price to 4")
    assert under_way(game) == ["Red Hat.", "Blue Hat."]


@pytest.mark.clause("contests.5", "darts.6", "toys.3")
def test_a_contest_is_void_once_a_rule_that_it_needs_is_gone(for_the_gun):
    game = for_the_gun
    game.apply("Ann gains 1 red hat; Ann gains 1 dart; Ann gains 1 big ball; Dev gains 9 quatloos")
    for item in ("red hat", "big ball"):
        game.do("Dev", "challenge", item=item)
    assert game.told(game.do, "Dev", "challenge", item="dart", call="odd").startswith(
        "⚔️ Dev challenges Ann for the Dart. Throws are sealed."
    )
    assert "Red Hat is void, since the rules no longer allow it." in game.told(game.apply, "repeal rule 11")
    assert under_way(game) == ["Dart Gun.", "Big Ball.", "Dart."]
    game.apply("repeal rule 29")
    assert under_way(game) == ["Dart Gun.", "Dart."]
    told = game.told(game.apply, "repeal rule 24")
    assert ("The contest for the Dart is void" in told, "back" in told, under_way(game)) == (True, False, ["Dart Gun."])
    assert "Rule 24" in game.refusal("Dev", "challenge", item="dart")


@pytest.mark.clause("hats.8", "toys.3", "darts.5", "darts.6")
def test_each_rule_gives_terms_for_its_own_prize_alone(game):
    game.apply('there is an item "Apple"; Ann gains 1 Apple; Ann gains 1 wombat; Ann gains 1 yellow hat')
    game.apply("Bob gains 1 black hat; Ann gains 1 big ball; Dev gains 20 quatloos")
    for item in ("Apple", "wombat"):
        assert "No rule lets you challenge" in game.refusal("Dev", "challenge", item=item)
    for who, item in (("Ann", "Apple"), ("Ann", "yellow hat"), ("Bob", "black hat")):
        assert "No rule gives" in game.refusal(who, "use", item=item)
    game.apply("repeal rule 11; repeal rule 30")
    for item in ("black hat", "big ball", "yellow hat"):
        assert "No rule lets you challenge" in game.refusal("Dev", "challenge", item=item)


@pytest.mark.clause("darts.5")
@pytest.mark.parametrize(("ann", "total"), [(13, 20), (7, 14)])
def test_two_sealed_numbers_are_added_and_equal_ones_are_no_tie(for_the_gun, ann, total):
    for_the_gun.answer(Ann=ann, Bob=7)
    assert for_the_gun.told(for_the_gun.answer, Cleo="announce").endswith(
        f"Cleo announces: Bob sealed 7 and Ann sealed {ann}. Those make {total}, which is even.\nBob wins the Dart Gun."
    )


@pytest.mark.clause("contests.2", "contests.3", "darts.5")
def test_without_the_timeout_and_the_judging_rule_a_contest_waits_and_the_bot_announces(for_the_gun):
    game = for_the_gun
    game.apply("repeal rule 15; repeal rule 23; Ann gains 1 dart")
    game.do("Dev", "challenge", item="dart")
    game.wait(hours=49)
    assert under_way(game) == ["Dart Gun.", "Dart."]
    assert "The bot announces: Dev threw Rock and Ann threw Scissors.\nDev wins the Dart." in game.told(
        game.answer, Dev="rock", Ann="scissors"
    )
    game.apply("restore rule 15")
    assert "Neither Bob nor Ann threw, so the Dart Gun returns to the ring." in game.told(game.wait, hours=48)


@pytest.mark.clause("contests.1")
def test_ties_past_a_lowered_limit_bar_only_that_challenger_from_only_that_prize(game):
    game.apply("Ann gains 1 blue hat; Dev gains 1 black hat; Ann gains 1 dart; change contests.human_judge to no")
    game.apply("Bob gains 1 red hat; for each p in players; p gains 9 quatloos; end")
    game.do("Cleo", "challenge", item="blue hat")
    for _ in range(2):
        game.answer(Ann="rock", Cleo="rock")
    game.apply("change contests.most_ties to 2")
    assert game.told(game.answer, Ann="paper", Cleo="paper").endswith(
        "After 3 ties Ann keeps the Blue Hat, and Cleo can't challenge for it for 168 hours."
    )
    assert under_way(game) == []
    offered = [game.options(name, "contest", "item") for name in ("Bob", "Cleo", "Dev")]
    assert ["Blue Hat" in each for each in offered] == [True, False, True]
    assert set(offered[1]) == {"Red Hat", "Black Hat", "Dart"}
    assert "may try again: Cleo against Ann for the Blue Hat" in " ".join(game.suggested("Ann", "admin.timer", "timer"))


@pytest.mark.clause("contests.4")
@pytest.mark.parametrize(
    ("refund", "fine", "has", "after", "ending"),
    [
        (7, 5, 13, [5, 3, 8], "Bob gets 3 quatloos back.\nCleo pays Ann 5 quatloos."),
        (2, 5, 4, [0, 2, 4], "Bob gets 2 quatloos back.\nCleo owes Ann 5 quatloos (debt 1, late judging)."),
        (0, 0, 0, [0, 0, 0], "Cleo did not announce in time, so Ann keeps the Red Hat."),
    ],
)
def test_a_late_judge_pays_the_amended_fine_and_the_refund_stops_at_the_fee(game, refund, fine, has, after, ending):
    game.apply(f"change contests.refund to {refund}; change contests.judge_fine to {fine}; Cleo gains {has} quatloos")
    game.apply("Ann gains 1 red hat; Bob gains 3 quatloos")
    game.do("Bob", "challenge", item="red hat")
    game.answer(Ann="rock", Bob="paper")
    assert game.told(game.wait, hours=48).endswith(ending)
    assert game.everyones()[:3] == after


@pytest.mark.clause("contests.1", "contests.3")
def test_a_judge_stays_when_another_goes_and_only_an_admins_peek_shows_the_throws(game):
    game.apply("Ann gains 1 dart; Dev gains 1 big ball; Cleo gains 3 quatloos")
    game.do("Eve", "join")
    game.do("Bob", "challenge", item="dart")
    game.answer(Ann="rock", Bob="scissors")
    asked = game.questions("Cleo")
    game.do("Eve", "leave", sure=True)
    assert game.questions("Cleo") == asked
    game.do("Cleo", "challenge", item="big ball")
    assert "Bob: Scissors\nAnn: Rock" in game.admin("peek", secret="throws")
    preview = game.do("Dev", "preview", proposal=game.propose("Dev", kind="repeal", rule=23))
    assert ("The contest for the Dart would be announced" in preview, "Scissors" in preview) == (True, False)


def test_the_invariant_notices_a_second_prompt_and_a_challenger_without_a_seat(for_the_gun):
    assert for_the_gun.breaches(lambda game: ask_for_throws(game, live(game)[0])) == [
        "the contest for the Dart Gun has 2 open prompts"
    ]
    assert "the contest for the Dart Gun has lost a party or its prize" in for_the_gun.breaches(
        lambda game: setattr(parties(game, live(game)[0])[0], "seat", None)
    )


@pytest.mark.clause("darts.2", "darts.3", "darts.4")
def test_a_shot_uses_up_its_own_ballot_and_no_earlier_or_later_one(game):
    game.do("Eve", "join")
    game.apply("Ann gains 1 red hat; Bob gains 1 blue hat; Cleo gains 1 black hat; Eve gains 1 purple hat")
    hours = {"Ann": 7, "Bob": 3, "Cleo": 13, "Eve": 7}
    game.apply("; ".join(f"set {name}'s hours as a target to {left}" for name, left in hours.items()))
    game.apply("Dev gains 1 dart")
    assert "may shoot" not in game.do("Dev", "todo")
    game.apply("Dev gains 1 dart gun")
    todo = game.do("Dev", "todo")
    assert (f"Until {stamp(game.now + timedelta(hours=3))}" in todo, "Ann, Bob, Cleo or Eve." in todo) == (True, True)
    assert game.told(game.do, "Dev", "use", item="dart", target="Ann") == (
        "🎯 Dev shoots the Red Hat off Ann, who is hurt."
    )
    assert game.suggested("Dev", "dart.shoot", "target") == ["Bob", "Cleo"]

    game.apply("Bob gains 1 big ball; Ann gains 3 quatloos; Ann gains 7 bouncy balls; repeal rule 31")
    assert "You challenge Bob" in game.do("Ann", "challenge", item="big ball")
    assert "You are hurt" not in game.do("Ann", "todo")
    game.apply("restore rule 31")
    assert (game.told(game.do, "Ann", "eat"), game.has("Ann", "bouncy balls")) == (
        "Ann eats a Bouncy Ball, and is healed.",
        6,
    )
