import pytest


@pytest.fixture
def contest(hats):
    """Bob has paid his 3 quatloos to challenge Ann for the red hat. Cleo will judge."""
    hats.apply("repeal rule 36; Ann gains 1 red hat; Bob gains 3 quatloos")
    hats.do("Bob", "challenge", item="red hat")
    return hats


def wearer(hats):
    return next((name for name in hats.roster() if hats.has(name, "red hat")), None)


@pytest.mark.clause("contests.1")
@pytest.mark.parametrize(("winning", "losing"), [("Rock", "Scissors"), ("Scissors", "Paper"), ("Paper", "Rock")])
@pytest.mark.parametrize(("winner", "loser"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_the_better_throw_has_the_prize(contest, winning, losing, winner, loser):
    contest.answer(**{winner: winning, loser: losing}, Cleo="announce")
    assert wearer(contest) == winner


@pytest.mark.clause("contests.1")
def test_a_throw_is_sealed_and_final_until_announced(contest):
    (prompt,) = contest.questions("Bob")
    contest.answer(Bob="Scissors")
    assert "already" in contest.refusal("Bob", "answer", prompt=prompt, choice="Rock")
    contest.answer(Ann="Scissors")
    seen = [contest.do(name, view) for name in ("Ann", "Cleo") for view in ("todo", "log", "status", "me")]
    offered = contest.options("Ann", "admin.peek", "secret") | contest.options("Ann", "admin.settle", "prompt")
    assert "Scissors" not in str([seen, offered, contest.story])
    contest.answer(Cleo="announce")
    assert "Bob threw Scissors and Ann threw Scissors" in contest.story


@pytest.mark.clause("contests.1")
def test_five_ties_leave_the_prize_and_bar_that_challenger_for_a_week(contest):
    contest.apply("repeal rule 12; Bob gains 9 quatloos; Dev gains 9 quatloos")
    for _ in range(5):
        contest.wait(hours=47)
        contest.answer(Ann="rock", Bob="rock", Cleo="announce")
    assert (wearer(contest), contest.open_prompts()) == ("Ann", [])
    contest.do("Dev", "challenge", item="red hat")
    contest.apply("void the contest for red hat")
    contest.wait(hours=167, minutes=59)
    assert "After those ties" in contest.refusal("Bob", "challenge", item="red hat")
    contest.wait(minutes=1)
    assert "You challenge Ann" in contest.do("Bob", "challenge", item="red hat")


@pytest.mark.clause("contests.2")
def test_silence_for_48_hours_throws_paper(contest):
    contest.answer(Bob="scissors")
    contest.wait(hours=47, minutes=59)
    assert not contest.questions("Cleo")
    contest.wait(minutes=1)
    contest.answer(Cleo="announce")
    assert "Ann's silence counts as Paper" in contest.story
    assert wearer(contest) == "Bob"


@pytest.mark.clause("contests.2")
def test_if_neither_throws_the_prize_returns_to_the_ring_unpaid(contest):
    contest.wait(hours=48)
    assert (wearer(contest), contest.everyones(), contest.open_prompts()) == (None, [0] * 6, [])


@pytest.mark.clause("contests.3", "roster.2")
def test_the_judge_is_the_next_neutral_active_human_after_the_challenger(hats):
    hats.apply("Ann gains 1 red hat; Dev gains 3 quatloos; set Bob's inactive to yes")
    hats.do("Dev", "challenge", item="red hat")
    hats.answer(Ann="rock", Dev="paper")
    assert [name for name in hats.roster() if hats.questions(name)] == ["Cleo"]


@pytest.mark.clause("contests.3")
@pytest.mark.parametrize(
    "change", ["change contests.human_judge to no", "set Cleo's inactive to yes; set Dev's inactive to yes"]
)
def test_with_no_judge_the_bot_announces_at_once(contest, change):
    contest.apply(change)
    contest.answer(Ann="rock", Bob="paper")
    assert wearer(contest) == "Bob"


@pytest.mark.clause("contests.3")
def test_a_judge_who_goes_inactive_or_leaves_is_replaced(contest):
    contest.do("Eve", "join")
    contest.answer(Ann="rock", Bob="paper")
    contest.apply("set Cleo's inactive to yes")
    assert contest.questions("Dev")
    contest.do("Dev", "leave")
    contest.answer(Eve="announce")
    assert wearer(contest) == "Bob"


@pytest.mark.clause("contests.4")
def test_a_late_judge_pays_and_loses_their_hat(contest):
    contest.apply("Cleo gains 4 quatloos; Cleo gains 1 blue hat")
    contest.answer(Ann="rock")
    contest.wait(hours=10)
    contest.answer(Bob="paper")
    contest.wait(hours=47, minutes=59)
    assert contest.questions("Cleo")
    contest.wait(minutes=1)
    assert (wearer(contest), contest.everyones()[:3], contest.has("Cleo", "blue hat")) == ("Ann", [1, 1, 3], 0)


@pytest.mark.clause("contests.4", "quatloos.8")
def test_a_late_judge_without_a_quatloo_owes_it(contest):
    contest.answer(Ann="rock", Bob="paper")
    contest.wait(hours=48)
    assert contest.has("Ann") == 0
    assert "Cleo owes Ann 1 quatloo" in contest.do("Cleo", "todo")


@pytest.mark.clause("contests.5")
def test_a_contested_prize_stays_where_it_is(contest):
    contest.apply("Dev gains 9 quatloos; Ann gains 3 quatloos; Cleo gains 1 big ball")
    assert "already a contest" in contest.refusal("Dev", "hat.take", colour="red")
    contest.do("Dev", "challenge", item="big ball")
    for who, action, args in [
        ("Ann", "hat.toss", {}),
        ("Ann", "hat.take", {"colour": "blue"}),
        ("Cleo", "give", {"player": "Dev", "item": "big ball"}),
        ("Cleo", "trade", {"player": "Dev", "give": "big ball", "get": "1 quatloo"}),
        ("Cleo", "ball.throw", {"target": "Ann"}),
    ]:
        assert "being contested" in contest.refusal(who, action, **args)


@pytest.mark.clause("contests.5")
def test_a_contested_gun_and_dart_may_be_fired_and_a_lost_prize_voids_its_contest(hats):
    hats.apply("Ann gains 1 red hat; Bob gains 3 quatloos; Dev gains 1 dart gun; Dev gains 1 dart")
    hats.adopt(by="Ann")
    hats.do("Bob", "challenge", item="red hat")
    hats.do("Cleo", "challenge", item="dart")
    hats.do("Dev", "dart.shoot", target="Ann")
    assert (hats.open_prompts(), hats.has("Bob")) == ([], 3)


def test_an_outage_gives_back_the_time_to_throw(contest):
    contest.wait(hours=40)
    contest.outage(days=9)
    contest.wait(hours=7, minutes=59)
    assert contest.questions("Ann")
    assert not contest.ask("Ann's inactive")


def test_repealing_the_timeout_lets_a_contest_wait(contest):
    contest.apply("repeal rule 15")
    contest.wait(days=5)
    assert contest.questions("Ann")
    contest.apply("restore rule 15")
    contest.wait(hours=48)
    assert wearer(contest) is None


def test_with_the_judging_rule_gone_the_bot_announces(contest):
    contest.answer(Ann="rock", Bob="paper")
    contest.apply("repeal rule 23")
    assert wearer(contest) == "Bob"


@pytest.mark.clause("contests.2")
def test_silence_is_announced_as_silence(contest):
    contest.answer(Ann="rock")
    contest.wait(hours=48)
    contest.answer(Cleo="announce")
    assert "Bob's silence counts as Paper and Ann threw Rock" in contest.story
    assert wearer(contest) == "Bob"


@pytest.mark.clause("contests.4")
def test_a_late_judge_with_exactly_one_quatloo_pays_it_and_owes_nothing(contest):
    contest.apply("Cleo gains 1 quatloo")
    contest.answer(Ann="rock", Bob="paper")
    contest.wait(hours=48)
    assert (contest.everyones()[:3], "owes" in contest.story) == ([1, 1, 0], False)
