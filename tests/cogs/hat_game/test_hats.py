from datetime import UTC, datetime

import pytest

from cogs.hat_game.hats.rules import all_hats

TUESDAY, THURSDAY = 1, 3


@pytest.fixture
def quiet(hats):
    """Return a game in which months can pass without empty weeks taking the hats."""
    hats.apply("repeal rule 36")
    return hats


def on(month, day, hour=12, minute=0):
    return datetime(2026, month, day, hour, minute, tzinfo=UTC)


@pytest.mark.clause("hats.1")
@pytest.mark.parametrize(("change", "status"), [("Bob gains 1 red hat", "passed"), ("Dev gains 1 red hat", "defeated")])
def test_red_casts_two_votes_if_worn_when_voting_ends(hats, change, status):
    hats.apply("switch off mascots; Cleo gains 1 red hat")
    number = hats.propose("Ann")
    hats.vote(number, Bob="yeah", Cleo="nay")
    hats.apply(change)
    hats.end_the_week()
    assert hats.status(number) == status


@pytest.mark.clause("hats.2", "hats.3")
@pytest.mark.parametrize(
    ("hat", "day", "thing", "pay"), [("orange", THURSDAY, "bouncy balls", 1), ("yellow", TUESDAY, "quatloos", 2)]
)
def test_orange_and_yellow_pay_at_the_end_of_their_day(quiet, hat, day, thing, pay):
    quiet.apply(f"Bob gains 1 {hat} hat")
    for week in (0, 1):
        quiet.wait_for(day, 23, 58)
        assert quiet.has("Bob", thing) == week * pay
        quiet.wait(minutes=1)
        assert quiet.has("Bob", thing) == (week + 1) * pay


@pytest.mark.clause("hats.4")
def test_nothing_is_thrown_or_shot_at_green(hats):
    hats.apply("Bob gains 1 green hat; Ann gains 1 big ball; Ann gains 1 dart gun; Ann gains 1 dart")
    hats.adopt(by="Bob")
    assert "Green Hat" in hats.refusal("Ann", "ball.throw", target="Bob")
    assert "Green Hat" in hats.refusal("Ann", "dart.shoot", target="Bob")


@pytest.mark.clause("hats.5")
def test_blue_is_skipped_by_the_wombat_and_is_a_toy(hats):
    hats.apply("Ann gains 1 wombat; Ann gains 3 quatloos; Bob gains 1 blue hat; Dev gains 1 red hat")
    hats.do("Ann", "wombat.wind")
    assert hats.everyones("toys") == [0, 1, 1, 0, 0, 0]
    assert hats.has("Cleo", "windup wombat") == 1


@pytest.mark.clause("hats.6")
def test_purple_ignores_taxes(hats):
    hats.apply("Ann gains 1 wombat; Bob gains 1 purple hat; Cleo gains 1 red hat")
    hats.do("Ann", "wombat.tax")
    assert (len(hats.questions("Bob")), len(hats.questions("Cleo"))) == (0, 1)
    assert "owes" not in hats.do("Bob", "me")


@pytest.mark.clause("hats.7")
def test_black_gives_quorum_only_to_what_its_wearer_votes_on(hats):
    hats.apply("switch off mascots; Bob gains 1 black hat")
    with_black, without = hats.propose("Ann"), hats.propose("Cleo")
    hats.vote(with_black, Bob="yeah")
    hats.vote(without, Dev="yeah")
    hats.end_the_week()
    assert (hats.status(with_black), hats.status(without)) == ("passed", "defeated")


@pytest.mark.clause("hats.8")
def test_an_unworn_hat_is_bought_and_a_worn_one_is_contested(hats):
    hats.apply("Ann gains 4 quatloos; Bob gains 3 quatloos; Cleo gains 2 quatloos")
    assert "costs 3 quatloos; you have 2" in hats.refusal("Cleo", "hat.take", colour="red")
    hats.do("Ann", "hat.take", colour="Red Hat")
    assert "Ann has it" in hats.refusal("Bob", "buy", item="red hat")
    hats.do("Bob", "hat.take", colour="red")
    assert (hats.has("Ann"), hats.has("Bob"), hats.has("Ann", "red hat")) == (1, 0, 1)
    hats.answer(Ann="rock", Bob="paper", Cleo="announce")
    assert hats.everyones("red hat") == [0, 1, 0, 0, 0, 0]


@pytest.mark.clause("hats.9")
def test_a_second_hat_tosses_the_first_and_each_toss_pays_one(hats):
    hats.apply("Ann gains 1 black hat; Ann gains 3 quatloos")
    hats.do("Ann", "hat.take", colour="red")
    assert [hats.has("Ann", thing) for thing in ("black hat", "red hat", "quatloos")] == [0, 1, 1]
    hats.do("Ann", "hat.toss")
    assert [hats.has("Ann", thing) for thing in ("red hat", "quatloos")] == [0, 2]
    assert "no hat" in hats.refusal("Ann", "hat.toss")


@pytest.mark.clause("hats.9")
def test_in_a_game_from_before_hats_were_kept_from_trade_they_can_be_swapped_but_not_forced_on_anyone(hats):
    with hats.store.write(hats.game_id, hats.now) as game, game.entry("test"):
        for hat in all_hats(game):
            hat.tradeable = True
    hats.apply("Ann gains 1 black hat; Bob gains 1 red hat")
    assert "already wears" in hats.refusal("Ann", "give", player="Bob", item="black hat")
    hats.do("Ann", "trade", player="Bob", give="the black hat", get="red hat")
    hats.answer(Bob="accept")
    assert (hats.has("Ann", "red hat"), hats.has("Bob", "black hat"), hats.everyones()) == (1, 1, [0] * 6)


@pytest.mark.clause("hats.10")
def test_two_calendar_months_in_one_hat_make_a_player_bald(quiet):
    quiet.apply("Ann gains 1 red hat; Bob gains 1 blue hat")
    quiet.wait_until(on(2, 1))
    quiet.apply("Bob gains 1 green hat")
    quiet.wait_until(on(3, 5, 11, 59))
    assert not quiet.ask("Ann's bald")
    quiet.wait(minutes=1)
    assert (quiet.ask("Ann's bald"), quiet.ask("Bob's bald")) == (True, False)
    assert "bald" in quiet.do("Ann", "roster")
    quiet.wait_until(on(4, 1))
    assert quiet.ask("Bob's bald")


@pytest.mark.clause("hats.10")
def test_the_count_runs_on_while_the_hat_is_off_until_two_months_without_one(quiet):
    quiet.apply("Ann gains 1 red hat; Bob gains 1 blue hat")
    quiet.wait_until(on(1, 20))
    quiet.do("Bob", "hat.toss")
    quiet.wait_until(on(2, 20))
    quiet.do("Ann", "hat.toss")
    quiet.wait_until(on(3, 21))
    assert not quiet.ask("Ann's bald")
    quiet.apply("Ann gains 1 red hat; Bob gains 1 blue hat")
    assert (quiet.ask("Ann's bald"), quiet.ask("Bob's bald")) == (True, False)


@pytest.mark.clause("hats.11")
def test_only_two_months_without_any_hat_cure_baldness(quiet):
    quiet.apply("Ann gains 1 red hat")
    quiet.wait_until(on(3, 10))
    quiet.do("Ann", "hat.toss")
    quiet.wait_until(on(4, 10))
    quiet.apply("Ann gains 1 blue hat")
    quiet.do("Ann", "hat.toss")
    quiet.wait_until(on(6, 10, 11, 59))
    assert quiet.ask("Ann's bald")
    quiet.wait(minutes=1)
    assert not quiet.ask("Ann's bald")


def test_repealing_the_hats_stops_their_timers(quiet):
    quiet.apply("Bob gains 1 yellow hat; repeal rule 5")
    quiet.wait(weeks=2)
    assert quiet.has("Bob") == 0
    assert "Rule 5" in quiet.refusal("Bob", "hat.take", colour="red")
    quiet.apply("restore rule 5")
    quiet.wait(weeks=1)
    assert quiet.has("Bob") == 2


@pytest.mark.clause("hats.12")
def test_hats_the_gun_and_the_dart_never_change_hands_by_consent_but_toys_and_quatloos_do(hats):
    hats.apply(
        "Ann gains 1 red hat; Ann gains 1 dart gun; Ann gains 1 dart; Ann gains 1 big ball; Ann gains 1 bouncy ball;"
        "Ann gains 1 quatloo; Bob gains 3 quatloos; set Bob's hurt to yes"
    )
    for item in ("red hat", "dart gun", "dart"):
        assert "can't be given or traded" in hats.refusal("Ann", "give", player="Bob", item=item)
        assert "can't be given or traded" in hats.refusal("Bob", "trade", player="Ann", give="3 quatloos", get=item)
        assert "can't be owed" in hats.refusal("Ann", "debt.iou", player="Bob", item=item)
    for item in ("big ball", "bouncy ball", "quatloo"):
        hats.do("Ann", "give", player="Cleo", item=item)
        assert hats.has("Cleo", item) == 1
    assert "Hats can't be given or traded. Quatloos can" in hats.rule(11)


@pytest.mark.clause("hats.7")
@pytest.mark.parametrize("word", ["nay", "abstain", "banana"])
def test_black_gives_quorum_whatever_its_wearer_votes(hats, word):
    for name in ("Eve", "Finn", "Gus"):
        hats.do(name, "join")
    hats.apply("switch off mascots; Bob gains 1 black hat; Ann gains 1 red hat")
    number = hats.propose("Ann")
    hats.vote(number, Ann="yeah", Bob=word)
    hats.end_the_week()
    assert hats.status(number) == "passed"


def test_the_roster_shows_when_each_hat_was_put_on_and_the_last_tax(hats):
    hats.apply("Ann gains 1 red hat; Cleo gains 1 wombat")
    first = int(hats.now.timestamp())
    hats.wait(days=2)
    hats.apply("Bob gains 1 blue hat")
    hats.do("Cleo", "wombat.tax")
    roster, later = hats.do("Dev", "roster"), int(hats.now.timestamp())
    assert f"Hats put on: red <t:{first}:d> and blue <t:{later}:d>." in roster
    assert f"The last tax was declared <t:{later}:f>" in roster
    hats.do("Bob", "hat.toss")
    assert f"Hats put on: red <t:{first}:d>." in hats.do("Dev", "roster")
