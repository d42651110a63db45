"""Hats, toys and the virtual players, once the players have changed the figures and repealed some of the rules."""

import pytest

from cogs.hat_game.hats.rules import all_hats

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

THURSDAY = 3


@pytest.mark.clause("hats.9")
def test_of_several_hats_the_last_one_counts_and_the_others_are_tossed_when_the_limit_returns(game):
    game.apply("repeal rule 14; change baldness.onset to 1; Ann gains 1 red hat")
    game.wait(days=20)
    game.apply("Ann gains 1 green hat")
    game.apply("Ann gains 1 blue hat")
    game.wait(days=20)
    assert (game.ask("Ann's bald"), game.ask("Ann's hours until bald")) == (False, 11 * 24)
    told = game.told(game.apply, "restore rule 14")
    assert "Ann tosses the Red Hat into the ring, for 1 quatloo.\nAnn tosses the Green Hat into the ring" in told
    game.apply("change hats.toss_pay to 7")
    assert game.told(game.do, "Ann", "hat.toss") == "Ann tosses the Blue Hat into the ring, for 7 quatloos."
    assert (game.has("Ann"), game.ask("Ann's hat colour")) == (9, "none")


@pytest.mark.clause("hats.10", "hats.11")
def test_going_bald_and_the_cure_are_each_announced_once_and_only_for_the_bald(game):
    game.apply("change baldness.onset to 1; change baldness.cure to 1; Ann gains 1 red hat; Bob gains 1 blue hat")
    game.do("Bob", "hat.toss")
    assert "Ann goes bald, from wearing one hat too long." in game.told(game.wait, days=31)
    game.do("Ann", "hat.toss")
    assert "bald" not in game.told(game.apply, "Ann gains 1 red hat")
    game.do("Ann", "hat.toss")
    assert "Ann is no longer bald." in game.told(game.wait, days=28)
    assert (game.story.count("bald,"), game.story.count("no longer bald")) == (1, 1)
    assert not any(game.ask(f"{name}'s hours until cured") for name in ("Ann", "Bob", "Cleo"))


@pytest.mark.clause("hats.10", "hats.11")
def test_the_count_to_baldness_sleeps_while_switched_off_and_starts_afresh_after_a_repeal(game):
    game.apply("Ann gains 1 red hat; Bob gains 1 blue hat")
    game.do("Bob", "hat.toss")
    game.wait(days=9)
    game.apply("switch off darts; switch off toys; switch off mascots; switch off hats")
    game.apply("switch on hats")
    assert [game.ask("Ann's hours until bald"), game.ask("Bob's hours until cured")] == [50 * 24] * 2
    game.apply("repeal rule 35")
    game.apply("restore rule 35")
    assert (game.ask("Ann's hours until bald"), game.ask("Ann's bald")) == (59 * 24, False)


@pytest.mark.clause("hats.9", "contests.5")
def test_a_contested_hat_keeps_its_wearer_from_no_other_purchase_and_a_bare_head_takes_a_gift(game):
    game.change(lambda state: [setattr(hat, "tradeable", True) for hat in all_hats(state)])
    game.apply("Ann gains 1 red hat; Bob gains 1 blue hat; Ann gains 9 quatloos; Dev gains 4 quatloos")
    game.do("Bob", "give", player="Cleo", item="blue hat")
    game.do("Dev", "challenge", item="red hat")
    game.do("Ann", "buy", item="big ball")
    game.do("Dev", "give", player="Ann", item="quatloos")
    assert (game.has("Cleo", "blue hat"), game.has("Ann")) == (1, 7)
    assert "Ann no longer has it" in game.told(game.apply, "Ann gains 1 green hat")


@pytest.mark.clause("hats.2", "hats.3")
def test_the_orange_and_yellow_hats_say_what_they_bring_and_nothing_when_it_is_nothing(game):
    game.apply(
        "Ann gains 1 orange hat; Bob gains 1 yellow hat; change hats.orange_balls to 3; change hats.yellow_pay to 7"
    )
    week = game.told(game.wait_for, THURSDAY)
    assert "Bob gets 7 quatloos for the Yellow Hat.\nAnn gets 3 Bouncy Balls for the Orange Hat." in week
    game.apply("change hats.orange_balls to 0; change hats.yellow_pay to 0")
    assert " gets " not in game.told(game.wait_for, THURSDAY)


@pytest.mark.clause("mascots.3")
@pytest.mark.parametrize(("ann", "vote"), [(66, "Abstain"), (67, "Nay"), (68, "Nay")])
def test_the_grinch_adds_thirty_for_each_nugget_to_his_quatloos(game, ann, vote):
    game.apply(f"repeal rule 17; Grinch gains 2 gold nuggets; Grinch gains 7 quatloos; Ann gains {ann} quatloos")
    game.propose("Ann")
    assert f"{vote} (1): The Grinch" in game.told(game.end_the_week)


@pytest.mark.clause("mascots.1")
@pytest.mark.parametrize(
    ("rule", "goes", "stays"), [(17, "Daffy Duck", "The Grinch"), (27, "The Grinch", "Daffy Duck")]
)
def test_a_mascot_steps_out_with_his_quatloos_and_loses_them_only_to_his_own_repeal(game, rule, goes, stays):
    game.apply(f'"{goes}" gains 7 quatloos; "{goes}" gains 1 big ball')
    assert f"{goes} steps out of the game." in game.told(game.apply, "switch off mascots")
    assert game.roster()[4:] == []
    game.apply("switch on mascots")
    assert (game.has(goes), game.has(goes, "big ball")) == (7, 0)
    assert "steps out" not in game.told(game.apply, f"repeal rule {rule}")
    assert game.roster()[4:] == [stays]
    game.apply(f"restore rule {rule}")
    assert game.has(goes) == 0


@pytest.mark.clause("toys.4")
def test_the_big_ball_deals_three_full_rounds_and_then_the_rest_or_finds_nothing_to_deal(game):
    game.apply("Ann gains 1 big ball; Cleo gains 20 bouncy balls")
    assert game.told(game.do, "Ann", "ball.throw", target="Cleo") == (
        "Ann throws the Big Ball at Cleo, and it returns to the ring.\n"
        "Their balls are dealt out: 4 to Dev, 4 to Daffy Duck, 3 to The Grinch, 3 to Ann, 3 to Bob and 3 to Cleo."
    )
    game.apply("Ann gains 1 big ball; Bob loses 3 bouncy balls")
    assert game.told(game.do, "Ann", "ball.throw", target="Bob").endswith("They had no balls to scatter.")


@pytest.mark.clause("toys.2")
def test_toys_are_counted_at_their_amended_worth_and_one_leader_wins_alone(game):
    game.apply("change toys.ball to 3; Bob gains 7 bouncy balls; Bob gains 1 big ball; Ann gains 1 bouncy ball")
    assert "Most toys (23): Bob." in game.do("Ann", "status")
    assert "You have 3 toys; the most that anyone has is 23." in game.do("Ann", "me")
    assert "🏆 Bob wins, with 23 toys." in game.told(game.admin, "end")


@pytest.mark.clause("toys.1")
def test_more_than_enough_humans_start_and_far_too_few_end_the_game_at_the_next_ballot(new_table):
    hats = new_table("hats", ["Ann", "Bob", "Cleo", "Dev", "Eve"])
    hats.apply("change ending.fewest_humans to 7; repeal rule 17")
    assert hats.phase == "running"
    hats.end_the_week()
    assert (hats.phase, "Fewer than 7 humans remain" in hats.story) == ("ended", True)


@pytest.mark.clause("toys.1")
def test_the_limit_on_rules_is_checked_when_the_book_grows_and_0_means_no_limit(game):
    game.apply("change ending.most_rules to 0")
    game.admin("enact", text="More.")
    game.apply("change ending.most_rules to 7")
    game.admin("pause")
    assert game.phase == "paused"
    assert "The rulebook has more than 7 rules." in game.told(game.admin, "enact", text="Yet more.")
    assert game.phase == "ended"


@pytest.mark.clause("toys.1", "toys.2")
@pytest.mark.parametrize(("change", "won"), [("Bob gains 1 quatloo", 1), ("repeal rule 4", 0)])
def test_a_full_book_ends_a_round_once_and_the_most_toys_win_it_while_that_rule_stands(game, change, won):
    game.apply("change rounds.win to ends the round; change rounds.next to after a hiatus")
    game.apply(f"change ending.most_rules to 7; Bob gains 1 bouncy ball; {change}")
    assert "more than 7 rules" in game.told(game.admin, "enact", text="More.")
    assert "more than 7 rules" not in game.told(game.admin, "enact", text="Yet more.")
    assert [game.ask(f"{name}'s rounds won") for name in ("Ann", "Bob")] == [0, won]


@pytest.mark.clause("toys.5", "toys.6", "hats.5")
def test_winding_names_the_winders_own_price_and_a_blue_hat_only_when_it_is_passed(game):
    game.apply("Ann gains 1 black hat; Ann gains 5 quatloos; Ann gains 1 bouncy ball; Bob gains 3 quatloos")
    game.apply("Cleo gains 1 blue hat")
    assert [game.told(game.do, name, "wombat.wind") for name in ("Ann", "Bob")] == [
        "Ann pays 5 quatloos and 1 bouncy ball to wind the Wombat, which goes to Ann.",
        "Bob pays 3 quatloos to wind the Wombat, which goes to Bob.",
    ]


@pytest.mark.clause("toys.7", "hats.6")
def test_each_answer_to_a_tax_settles_that_players_debt_for_that_tax(game):
    game.apply("Ann gains 1 wombat; Bob gains 1 red hat; Cleo gains 1 blue hat; Dev gains 1 purple hat")
    game.apply("Cleo gains 13 quatloos; Bob gains 13 quatloos; Bob owes 1 quatloo to Dev")
    first = game.told(game.do, "Ann", "wombat.tax")
    assert first.startswith("Ann declares a tax of 2 quatloos on hats.\nDev ignores it, in the Purple Hat.")
    assert ("owes" in first, "debt 1" in game.do("Bob", "todo"), "debt 2" in game.do("Bob", "todo")) == (
        False,
        True,
        False,
    )
    game.apply("change tax.amount to 7; set hours until next tax to 0; Ann gains 1 purple hat")
    game.wait(seconds=0)
    assert "ignores" not in game.told(game.do, "Ann", "wombat.tax")
    assert "Cleo pays Ann 7 quatloos, which clears debt 5." in game.told(game.answer, Cleo="pay")
    assert "Cleo pays Ann 2 quatloos, which clears debt 3." in game.told(game.answer, Cleo="pay")
    assert "Bob gives up the Red Hat rather than pay the tax." in game.told(game.answer, Bob="give up my hat")
    assert list(game.options("Bob", "debt.pay", "debt")) == ["1", "2"]


def test_the_simulators_players_try_every_move_of_the_game_and_mostly_go_for_hats_and_shots(hats):
    weights = {
        name: action.weight
        for name, action in hats.store.library.actions.items()
        if action.run.__module__.startswith(("cogs.hat_game", "cogs.classic")) and not action.private
    }
    assert min(weights.values()) > 0
    assert weights["hat.take"] == weights["dart.shoot"] > weights["contest"]
    assert {name for name, weight in weights.items() if weight >= 2} == {"hat.take", "dart.shoot", "contest"}


def test_a_hat_from_before_the_start_has_no_date_on_the_roster(new_table):
    hats = new_table("hats", start=False)
    hats.apply("Ann gains 1 red hat")
    hats.do("Ann", "start")
    hats.apply("Bob gains 1 blue hat; Ann gains 1 bouncy ball")
    assert f"Hats put on: blue <t:{int(hats.now.timestamp())}:d>." in hats.do("Ann", "roster")


@pytest.mark.clause("hats.9")
def test_of_three_hats_gained_at_once_only_the_last_is_kept(game):
    game.apply("Ann gains 1 red hat; Ann gains 1 blue hat; Ann gains 1 black hat")
    assert [game.has("Ann", each) for each in ("red hat", "blue hat", "black hat", "quatloos")] == [0, 0, 1, 2]


@pytest.mark.clause("weekly.9", "toys.1")
def test_a_ballot_that_removes_one_human_too_many_takes_effect_whole_before_the_game_ends(hats):
    hats.apply("change ending.fewest_humans to 4")
    for author, effects in (("Ann", "Dev leaves the game"), ("Bob", 'enact "Tea." as rule 45')):
        hats.vote(hats.propose(author, kind="state", effects=effects), Ann="yes", Bob="yes", Cleo="yes")
    hats.end_the_week()
    assert (hats.rule(45), hats.phase) == ("Tea.", "ended")
