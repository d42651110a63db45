"""What a drafter would naturally write either works, or is refused with the way to say it."""

import pytest

from tests.harness.table import Refused

SHIFT = """event "Shift"; input: who is a player; input: delta is a number; end
when Shift happens; who gains delta points; end
action "Dilute"; when taken; trigger Shift with player, 0 - 1d10; end; end
action "Pick"; input: size is a number; when taken; trigger Shift with player, size * 1d1; end; end"""


def test_a_negative_roll_is_a_loss_through_an_event_but_a_typed_negative_is_not(table):
    table.apply(SHIFT)
    table.script_dice(4)
    table.do("Bob", "do", action="dilute")
    assert table.has("Bob", "points") == -4
    assert "suspended" not in table.story
    table.do("Ann", "do", action="pick", details="-5")
    assert table.has("Ann", "points") == 0
    assert "can't be negative" in table.story


def test_a_text_that_ends_like_an_optional_input_is_split_or_refused(table):
    table.apply(
        'kind "Case"; has weight; end; create a Case\n'
        'action "Accuse"; input: suspect is a player; input: crime is text; input: basis is an optional Case\n'
        "when taken; announce crime; if basis is not nothing; player gains 1 point; end; end; end"
    )
    assert "Name each part" in table.refusal("Bob", "do", action="accuse", details="Ann, odd, baseless, 1")
    table.do("Bob", "do", action="accuse", details="Ann, fraud, 1")
    assert table.has("Bob", "points") == 1
    table.do("Bob", "do", action="accuse", details="Ann, theft, twice")
    table.do("Bob", "do", action="accuse", details="Ann, baseless, basis: 1")
    assert "> theft, twice\n" in table.story
    assert "> baseless\n" in f"{table.story}\n"


def test_months_and_years_are_lengths_of_time(table):
    table.apply("the game has grace, starting at 3 months; each player has years; each player has month passes")
    table.apply("if grace = 90 days and 1 year - 1 month = 335 days; Ann gains 2 years; Ann gains 3 month passes; end")
    assert (table.has("Ann", "years"), table.has("Ann", "month passes")) == (2, 3)


def test_a_loops_test_can_use_the_singular_of_its_list(table):
    table.apply('kind "Hex"; has gnomes; end; create a Hex; create a Hex; set hex\'s gnomes to 1; Bob gains 1 point')
    table.apply("for each h in hexes where hex's gnomes > 0; destroy h; end")
    table.apply("for each one in players where player's points > 0; one gains 2 points; end")
    assert (table.ask("first(hexes)'s number * count(hexes)"), table.ask("sum(players' points)")) == (1, 3)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("for each one in players where player's points > 0; one gains 1 point; end", "the same thing each time"),
        ("player gains count(players where player's points = player's points) points", "let me be player"),
    ],
)
def test_a_test_that_mixes_up_the_actor_and_each_player_is_refused(table, line, advice):
    with pytest.raises(Refused, match=advice):
        table.apply(f'action "Go"; when taken; {line}; end; end')


def test_english_wordings_with_one_meaning_are_understood(table):
    table.apply(
        'each player has jailed, starting at no; set Bob\'s jailed to yes; Ann gains 3 points; item "Cake"; end'
    )
    table.apply("Ann gains 1 Cake")
    truths = [
        "open proposals are empty and players are not empty and players aren't empty",
        "Ann's points are at least 3 and Ann's points is less than 4 and Ann's points equals 3",
        "Ann has more than 2 points and not Bob has at least 1 point",
        "Ann has a Cake and not Bob has a Cake",
        "Bob is jailed and Ann is not jailed and Ann isn't Bob",
        'Ann\'s name contains "nn" and "we are" does not contain "is"',
        "Ann's points is odd and 4 is even and Ann is one of players",
        "floor(7 divided by 2) plus 1 = ceil(3.5)",
        "count(players where player is jailed) = 1",
        "Ann in players and Ann not in former players and Ann is active and not Ann is vacant",
        "Ann's points is between 1 and 3 and not Ann's points is between 4 and 5",
        "(half of Ann's points) + (50% of Ann's points) = 3",
    ]
    assert [each for each in truths if table.ask(f"if({each}, 1, 0)") != 1] == []
    with pytest.raises(Refused):
        table.apply("let hit be 1d6 is between 2 and 4")


def test_inputs_can_be_many_optional_whole_or_in_a_range(table):
    more = "; ".join(f"input: {name} is an optional number" for name in "abcd")
    table.apply(
        f'action "Go"; input: x is a whole number from 1 to 6; {more}; input: theme is an optional text\n'
        "when taken; if theme is nothing and theme is empty; player gains x + a points; end; end; end"
    )
    for wrong in ("0.5", "1.5", "7"):
        assert "a whole number from 1 to 6" in table.refusal("Bob", "do", action="go", details=wrong)
    assert "Put them in `details`" in table.refusal("Bob", "do", action="go")
    table.do("Bob", "do", action="go", details="2")
    table.do("Bob", "do", action="go", details="2, theme: tea")
    assert table.has("Bob", "points") == 2
    with pytest.raises(Refused, match="at most 10 inputs"):
        table.apply('action "Many"; ' + "".join(f"input: {name} is text; " for name in "abcefghijkl") + "end")


def test_an_input_can_be_a_former_player(table):
    table.apply('action "Toast"; input: hero is a former player; when taken; announce "To {hero}!"; end; end')
    table.apply("remove Cleo from the game")
    assert "no former player" in table.refusal("Bob", "do", action="toast", details="Ann")
    table.do("Bob", "do", action="toast", details="Cleo")
    assert "To Cleo!" in table.story


def test_standing_effects_go_with_the_rule_that_the_same_effects_enact(table):
    table.apply('each player has tea; enact "Tea." as rule 50; every day; Ann gains 1 point; end; Ann gains 1 tea')
    table.apply("repeal rule 50")
    table.wait(days=2)
    assert table.has("Ann", "points") == 0
    assert "made to hold them" not in table.story


def test_a_guard_does_not_stop_the_formula_that_comes_with_it(table):
    guarded = "each player's vote weighs 2; forbid when a rule is bypassed"
    table.adopt("Votes are secured.", effects=guarded)
    assert "forbids that" in table.do("Bob", "propose", text="Mine.", effects="each player's vote weighs 3")


def test_a_quantity_can_round_each_result_to_the_nearest(table):
    table.apply("each player has bile, starting at 10, whole, rounded to the nearest")
    table.apply(
        "Ann gains 0.4 bile; Ann gains 0.4 bile; Bob gains 0.5 bile; Bob loses 0.5 bile; set Cleo's bile to 2.6"
    )
    assert [table.has(name, "bile") for name in ("Ann", "Bob", "Cleo")] == [10, 11, 3]


def test_a_proposal_can_waive_its_rewards(table):
    table.apply("when a proposal passes; proposer gains 3 points; end")
    table.adopt("Modesty.", effects="this proposal earns no rewards; Ann gains 1 point")
    assert table.has("Ann", "points") == 1
    table.adopt("Pride.")
    assert table.has("Ann", "points") == 4


def test_a_proposal_that_needs_a_taken_number_is_refused(table):
    table.apply('enact "Four." as rule 104; enact "Five." as rule 105')
    swap = "repeal rule 104; renumber rule 105 as 104"
    assert "is taken" in table.do("Bob", "propose", text="Swap.", effects=swap)
    table.apply("renumber rule 104 as 900; repeal rule 900; renumber rule 105 as 104")
    assert "Five." in table.rule(104)


@pytest.mark.parametrize("cost", ["5 points or 1 gem", "5 points and 1 gem or 2 points and 3 gems"])
def test_only_an_items_price_takes_or(table, cost):
    action = 'each player has gems; action "Dig"; cost: {}; when taken; player gains 1 gem; end; end'
    with pytest.raises(Refused, match="Only an item's price takes `or`"):
        table.apply(action.format(cost))
    table.apply(action.format("if(turn = 1 or turn = 2, 1, 2) points"))


def test_timers_that_fall_due_together_run_in_the_order_they_were_set(table):
    table.apply('every 1 day; announce "Daily"; end; every 2 days; announce "Rarer"; end')
    table.wait(days=2)
    assert table.story.index("Daily") < table.story.index("Rarer") < table.story.rindex("Daily")


def test_a_when_block_waits_for_the_block_that_set_it_off(table):
    table.apply(
        'when a player gains points; announce "Heard"; end\n'
        'action "Go"; when taken; player gains 1 point; announce "Done"; end; end'
    )
    table.do("Bob", "do", action="go")
    assert table.story.rindex("Done") < table.story.rindex("Heard")
