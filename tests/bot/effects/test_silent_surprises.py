"""Effects that would quietly do something other than they say are mended, refused or warned of."""

import pytest

from cogs.core.standing.recipes import recipes

RECIPES = {each.title: each.effects for each in recipes()}
TWINS = "; ".join(f"when a player votes; limit: 1 per day; player gains {each} points; end" for each in (1, 10))


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("Ann gains highest(players' points, 0) points", "highest(highest(…), 5)"),
        ("the game's cap is lowest(players' points, turn)", "lowest(lowest(…), 5)"),
        ("Ann gains sum(players' points, 5) points", "sum(…) + 5"),
        ("the game has mark, starting at turn", "would change with it"),
        ("the game has fee; each proposal has stake, starting at 2 * fee", "would change with it"),
        ('kind "Ship"; has built, starting at turn; end', "would change with it"),
        ("when a proposal's passed; Ann gains 1 point; end", "`when a proposal passes`"),
        ("when a proposal's withdrawn; Ann gains 1 point; end", "`when a proposal is withdrawn`"),
        ("when a rule's repealed; Ann gains 1 point; end", "`when a rule is repealed`"),
        ("when now = date(2027, 1, 1) + 30 minutes; Ann gains 1 point; end", "now >= …"),
        ('when weekday(now) = "Mon"; Ann gains 1 point; end', "written in full"),
    ],
)
def test_what_could_not_do_as_it_reads_is_refused_with_the_way_to_say_it(table, effects, advice):
    assert advice in table.bad(effects)


def test_their_sound_neighbours_are_accepted(table):
    table.script_dice(2, 5, 3)
    table.apply("Ann gains highest(numbers(1, 3), 1d6) points; Bob gains sum(numbers(1, 3), 2 * number) points")
    table.apply("the game has wait, starting at 1 day; the game has czar, starting at Ann")
    table.apply('when weekday(now) = "monday" and hour(now) = 12; Cleo gains 1 point; end')
    assert table.everyones("points") == [5, 12, 1, 0]


def test_two_blocks_with_the_same_first_line_each_have_their_own_limit(table):
    table.apply(TWINS)
    table.vote(table.propose("Ann"), Bob="yes")
    table.restart()
    table.vote(table.propose("Cleo", "Tea is at four."), Bob="yes")
    assert table.has("Bob", "points") == 11


def test_an_author_is_warned_of_a_condition_that_its_block_can_leave_true(table):
    number = table.propose("Ann", effects="when a player's points >= 10; player loses 10 points; end")
    assert "does not run again" in str(table.last) + table.do("Bob", "proposals", number=number)


def test_a_retitling_names_the_rules_whose_effects_lose_track_of_the_rule(table):
    table.apply('enact "Tea is at four." titled "Tea" as rule 20')
    table.apply('enact "Tea stays." as rule 30; forbid when a rule is repealed, if rule = rule "Tea"')
    assert "rule 30 name it by its old title" in table.apply('retitle rule 20 as "Coffee"')
    assert "old title" not in table.apply('retitle rule 20 as "Cocoa"')


def test_a_sealed_bid_that_can_no_longer_be_paid_wins_nothing(table):
    table.apply(RECIPES["Sealed bids"] + "Ann gains 9 points; Bob gains 2 points")
    table.do("Ann", "do", action="Bid", details="9")
    table.do("Bob", "do", action="Bid", details="2")
    table.do("Ann", "give", player="Cleo", item="points", amount=9)
    table.wait_for(4)
    assert table.everyones("points") == [0, 10, 9, 0]


def test_cakes_cannot_be_turned_into_endless_points(table):
    table.apply(RECIPES["Something to buy and use"] + "Ann gains 6 points")
    table.do("Ann", "buy", item="Cake", amount=2)
    table.do("Ann", "use", item="Cake", target="Ann")
    assert "limit" in table.refusal("Ann", "use", item="Cake", target="Ann")


def test_a_jackpot_waits_while_nobody_is_active(table):
    table.apply(RECIPES["A jackpot"] + "set jackpot to 9; for each one in players; one goes inactive; end")
    table.wait(days=5)
    assert table.ask("jackpot") == 9


def test_a_gift_to_a_debtor_is_not_doubled(table):
    table.apply(RECIPES["Instead, and never"] + "Ann gains 5 points; set Bob's points to -5")
    table.do("Ann", "give", player="Bob", item="points", amount=5)
    assert table.everyones("points") == [0, 0, 0, 0]


def test_a_speaker_cannot_commend_themselves(table):
    table.apply(RECIPES["An office"] + "Ann becomes Speaker")
    table.refusal("Ann", "do", action="Commend", details="Ann")
    table.do("Ann", "do", action="Commend", details="Bob")
    assert table.has("Bob", "points") == 3


def test_a_renumbering_neither_reruns_a_condition_nor_lifts_a_limit(table):
    table.apply('enact "Tea is at four." as rule 20')
    table.apply(
        "when rule 20's number > 0; Ann gains 1 point; end; "
        + TWINS.replace("votes;", "votes, if rule 20's number > 0;")
    )
    table.vote(table.propose("Ann"), Bob="yes")
    table.apply("renumber rule 20 as 50")
    table.vote(table.propose("Dev", "Cake is at five."), Bob="yes", Cleo="yes")
    assert table.everyones("points") == [1, 11, 11, 0]


@pytest.mark.parametrize("line", ["each player has karma", 'there is an item "Karma"'])
def test_a_quantity_or_item_ends_with_the_rule_that_is_enacted_beside_it(table, line):
    table.apply(f'enact "Be kind." as rule 30; {line}; Ann gains 2 karma')
    assert table.has("Ann", "karma") == 2
    table.apply("repeal rule 30")
    assert "karma" in table.bad("Ann gains 1 karma")


@pytest.mark.parametrize(
    ("effects", "is_warned"),
    [
        ("Ann gains 10% points", True),
        ("every week; set Ann's points to Ann's points + 10%; end", True),
        ("Ann gains 10% * Ann's points points", False),
    ],
)
def test_an_author_is_warned_that_a_percentage_is_not_a_share_of_anything(table, effects, is_warned):
    number = table.propose("Ann", effects=effects)
    assert ("just the number 0.1" in str(table.last) + table.do("Bob", "proposals", number=number)) is is_warned
