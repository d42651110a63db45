import pytest


@pytest.mark.clause("toys.1")
def test_the_game_needs_four_humans_to_start_and_to_go_on(new_table):
    hats = new_table("hats", ["Ann", "Bob", "Cleo"], start=False)
    assert "needs 4 players to start, and has 3" in hats.refusal("Ann", "start")
    for name in ("Dev", "Eve"):
        hats.do(name, "join")
    hats.do("Ann", "start")
    hats.do("Eve", "leave")
    assert hats.phase == "running"
    hats.do("Dev", "leave")
    assert hats.phase == "ended"
    hats.admin("reopen")
    assert "Welcome" in hats.do("Dev", "join")


@pytest.mark.clause("toys.1")
def test_the_fifty_first_rule_ends_the_game(hats):
    for _ in range(12):
        hats.admin("enact", text="More.")
    assert (len(hats.book()), hats.phase) == (50, "running")
    hats.adopt()
    assert hats.phase == "ended"


@pytest.mark.clause("toys.2")
def test_most_toys_wins_ties_share_it_and_a_virtual_player_can_win(hats):
    hats.apply(
        "Ann gains 1 big ball; Ann gains 1 dart gun; Ann gains 1 dart; Ann gains 1 red hat; Ann gains 1 gold nugget;"
        "Bob gains 1 blue hat; Bob gains 1 wombat; Bob gains 1 bouncy ball; Daffy gains 3 bouncy balls"
    )
    assert hats.everyones("toys") == [2, 3, 0, 0, 3, 0]
    hats.admin("end")
    assert "Bob and Daffy Duck share the win, with 3 toys" in hats.story


@pytest.mark.clause("toys.3")
def test_the_big_ball_is_bought_or_contested_for_three(hats):
    hats.apply("Ann gains 4 quatloos; Bob gains 5 quatloos")
    hats.do("Ann", "buy", item="big ball")
    hats.do("Bob", "challenge", item="big ball")
    hats.answer(Ann="rock", Bob="paper", Cleo="announce")
    assert (hats.everyones()[:2], hats.has("Bob", "big ball")) == ([1, 2], 1)


@pytest.mark.clause("toys.4")
def test_the_big_ball_deals_out_its_targets_balls_round_the_roster(hats):
    hats.apply("Ann gains 1 big ball; Cleo gains 8 bouncy balls")
    assert "another player" in hats.refusal("Ann", "ball.throw", target="Ann")
    assert "don't have" in hats.refusal("Bob", "ball.throw", target="Cleo")
    hats.do("Ann", "use", item="big ball", target="Cleo")
    assert hats.everyones("bouncy balls") == [1, 1, 1, 2, 2, 1]
    assert hats.everyones("big ball") == [0] * 6


@pytest.mark.clause("toys.5")
def test_the_wombat_moves_only_by_winding_and_visits_everyone(hats):
    hats.apply("Dev gains 22 quatloos; set Bob's inactive to yes")
    assert "does not sell" in hats.refusal("Dev", "buy", item="wombat")
    visited = []
    for _ in range(7):
        hats.do("Dev", "wombat.wind")
        visited.append(hats.everyones("windup wombat").index(1) + 1)
    assert visited == [1, 2, 3, 4, 5, 6, 1]
    assert "can't be given" in hats.refusal("Ann", "give", player="Bob", item="wombat")
    assert "can't be given" in hats.refusal("Dev", "trade", player="Ann", give="1 quatloo", get="wombat")
    assert "No rule" in hats.refusal("Dev", "challenge", item="wombat")


@pytest.mark.clause("toys.6")
def test_winding_costs_three_or_in_the_black_hat_five_and_a_ball(hats):
    hats.apply("Ann gains 4 quatloos; Bob gains 6 quatloos; Bob gains 1 black hat")
    hats.do("Ann", "wombat.wind")
    assert "1 Bouncy Ball; you have 0" in hats.refusal("Bob", "wombat.wind")
    hats.apply("Bob gains 2 bouncy balls")
    hats.do("Bob", "wombat.wind")
    assert (hats.has("Ann"), hats.has("Bob"), hats.has("Bob", "bouncy balls")) == (1, 1, 1)


@pytest.fixture
def taxed(hats):
    hats.apply(
        "repeal rule 36; Ann gains 1 wombat; Ann gains 1 green hat;"
        "Bob gains 1 red hat; Bob gains 5 quatloos; Cleo gains 1 blue hat"
    )
    hats.do("Ann", "wombat.tax")
    return hats


@pytest.mark.clause("toys.7")
def test_each_other_player_in_a_hat_pays_the_tax_or_gives_it_up(taxed):
    assert [name for name in taxed.roster() if taxed.questions(name)] == ["Bob", "Cleo"]
    assert "having 0" in taxed.refusal("Cleo", "answer", prompt=taxed.questions("Cleo")[0], choice="pay")
    taxed.answer(Bob="pay", Cleo="give up my hat")
    assert (taxed.everyones()[:3], taxed.has("Cleo", "blue hat"), taxed.has("Bob", "red hat")) == ([2, 3, 0], 0, 1)
    assert "owes" not in taxed.do("Ann", "me")


@pytest.mark.clause("toys.7")
def test_only_the_holder_taxes_and_only_once_a_week(taxed):
    taxed.wait(hours=167, minutes=59)
    assert "too recent" in taxed.refusal("Ann", "wombat.tax")
    taxed.wait(minutes=1)
    assert "holder" in taxed.refusal("Bob", "wombat.tax")
    taxed.do("Ann", "wombat.tax")
    assert len(taxed.questions("Bob")) == 2


@pytest.mark.clause("toys.7", "quatloos.8")
def test_an_unanswered_tax_is_a_debt_that_can_be_seized(taxed):
    taxed.wait(hours=168)
    taxed.do("Ann", "debt.seize", debt=1)
    assert (taxed.has("Ann"), taxed.has("Bob"), taxed.questions("Bob")) == (2, 2, [])


@pytest.mark.clause("toys.1")
def test_leaving_during_setup_ends_nothing(new_table):
    hats = new_table("hats", start=False)
    hats.do("Dev", "leave")
    assert hats.phase == "setup"
    hats.do("Eve", "join")
    hats.do("Ann", "start")
    assert hats.phase == "running"
