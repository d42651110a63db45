import pytest

from tests.harness.table import Refused


def lose_a_vote(hats, author):
    hats.wait_for_result(hats.propose(author))


@pytest.fixture
def armed(hats):
    """Dev has the gun and the dart. The proposals of Ann and Bob have just passed, and Cleo's has failed."""
    hats.apply("repeal rule 36; Ann gains 1 red hat; Bob gains 1 blue hat; Cleo gains 1 black hat")
    hats.apply("Dev gains 1 dart gun; Dev gains 1 dart; Dev gains 4 quatloos")
    for author in ("Ann", "Bob"):
        hats.vote(hats.propose(author), Ann="yeah", Bob="yeah")
    lose_a_vote(hats, "Cleo")
    return hats


@pytest.mark.clause("darts.1")
def test_the_gun_is_for_a_player_whose_latest_proposal_was_defeated(hats):
    hats.apply("Ann gains 10 quatloos; Bob gains 10 quatloos")
    assert "latest proposal was defeated" in hats.refusal("Ann", "buy", item="dart gun")
    hats.propose("Bob")
    lose_a_vote(hats, "Ann")
    hats.adopt(by="Bob")
    assert "latest proposal was defeated" in hats.refusal("Bob", "buy", item="dart gun")
    hats.do("Ann", "buy", item="dart gun")
    hats.do("Ann", "buy", item="dart")
    assert hats.has("Ann") == 10 - 7 - 2
    assert "only one Dart" in hats.refusal("Bob", "buy", item="dart")


@pytest.mark.clause("darts.2")
def test_one_shot_a_ballot_takes_the_hat_of_an_author_who_passed(armed):
    assert "whose proposal passed" in armed.refusal("Dev", "dart.shoot", target="Cleo")
    assert "don't have the Dart Gun" in armed.refusal("Cleo", "dart.shoot", target="Ann")
    armed.wait(hours=23, minutes=59)
    armed.do("Dev", "dart.shoot", target="Ann")
    assert (armed.everyones("red hat"), armed.has("Ann"), armed.has("Dev", "dart")) == ([0] * 6, 3, 0)
    armed.do("Dev", "buy", item="dart")
    assert "one shot a ballot" in armed.refusal("Dev", "dart.shoot", target="Bob")


@pytest.mark.clause("darts.2")
def test_the_shot_must_come_within_a_day(armed):
    armed.wait(hours=24)
    assert "within 24 hours" in armed.refusal("Dev", "dart.shoot", target="Ann")


@pytest.mark.clause("darts.3", "darts.4")
def test_the_hurt_get_no_hat_until_they_eat_a_ball(armed):
    armed.apply("Ann gains 2 bouncy balls")
    assert "Only a hurt player" in armed.refusal("Ann", "eat")
    armed.do("Dev", "use", item="dart gun", target="Ann")
    assert "hurt" in armed.do("Bob", "roster")
    for colour in ("red", "blue"):
        assert "You are hurt" in armed.refusal("Ann", "hat.take", colour=colour)
    armed.do("Ann", "eat")
    armed.do("Ann", "hat.take", colour="red")
    assert (armed.has("Ann", "bouncy balls"), armed.has("Ann", "red hat")) == (1, 1)


@pytest.mark.clause("darts.5")
@pytest.mark.parametrize(
    ("call", "numbers", "owner"),
    [
        ("odd", {"Cleo": 3, "Dev": -8}, "Cleo"),
        ("even", {"Cleo": 3, "Dev": 4}, "Dev"),
        ("even", {"Cleo": 2}, "Cleo"),
        ("odd", {"Dev": 2}, "Dev"),
    ],
)
def test_the_gun_goes_to_a_right_call_of_odd_or_even(armed, call, numbers, owner):
    armed.apply("Cleo gains 8 quatloos; Ann gains 9 quatloos; repeal rule 12")
    assert "latest proposal was defeated" in armed.refusal("Ann", "challenge", item="dart gun", call=call)
    assert "odd or even" in armed.refusal("Cleo", "challenge", item="dart gun")
    armed.do("Cleo", "challenge", item="dart gun", call=call)
    assert "whole number" in armed.refusal("Dev", "answer", prompt=armed.questions("Dev")[0], choice="1.5")
    armed.answer(**numbers)
    armed.wait(hours=48 if len(numbers) == 1 else 0)
    armed.answer(Ann="announce")
    assert f"make {sum(numbers.values())}," in armed.story
    assert (armed.has(owner, "dart gun"), armed.has("Cleo")) == (1, 1)


@pytest.mark.clause("darts.6")
def test_the_dart_is_contested_for_free_so_a_late_judge_means_no_refund(hats):
    hats.apply("Ann gains 1 dart")
    hats.do("Bob", "challenge", item="dart")
    hats.answer(Ann="rock", Bob="paper")
    hats.wait(hours=48)
    assert (hats.has("Ann", "dart"), hats.has("Bob")) == (1, 0)
    hats.do("Bob", "challenge", item="dart")
    hats.answer(Ann="rock", Bob="paper", Cleo="announce")
    assert hats.has("Bob", "dart") == 1


def test_switched_off_darts_sleep_and_return_as_they_were(armed):
    armed.apply("set Bob's hurt to yes")
    armed.wait(hours=20)
    armed.apply("switch off darts")
    assert not {25, 31, 37, 38} & set(armed.book())
    assert "switched off" in armed.refusal("Dev", "dart.shoot", target="Ann")
    assert not [word for word in ("Dart", "hurt") if word in armed.do("Ann", "roster")]
    armed.do("Bob", "hat.take", colour="green")
    armed.wait(weeks=3)

    armed.apply("switch on darts")
    assert armed.ask("Ann's hours as a target") == 4
    assert armed.ask("Bob's hurt")
    armed.do("Dev", "dart.shoot", target="Ann")
    assert armed.has("Ann", "red hat") == 0


def test_repealing_the_gun_by_vote_takes_its_timers_contests_and_commands_with_it(armed):
    number = armed.propose("Ann", kind="repeal", rule=25)
    armed.do("Bob", "challenge", item="dart")
    armed.admin("force", proposal=number, result="pass")
    assert not [timer for timer in armed.dump()["timers"].values() if timer["kind"].startswith(("darts", "contests"))]
    assert armed.open_prompts() == []
    assert "Rule 25, which allowed that, was repealed" in armed.refusal("Dev", "dart.shoot", target="Ann")
    assert "no quantity or item" in armed.refusal("Dev", "buy", item="dart")
    with pytest.raises(Refused, match="Rule 25"):
        armed.apply("change darts.window to 1 hour")
