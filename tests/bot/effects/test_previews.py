"""A preview tries effects as they would really run, and says what it assumed."""

from datetime import UTC, datetime

import pytest

from bot.api import stamp
from cogs.core.standing.own_actions import own_actions
from tests.harness.previews import STAY_ACTIVE, check_preview, load_the_dice

NEST = 'kind "Nest"; has eggs; end'


def preview(table, effects, older=""):
    if older:
        table.apply(older)
    return table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects))


def test_a_preview_tries_an_office_and_a_range_that_leaves_out_one(table):
    table.apply('office "Clerk"; end')
    effects = 'action "Pay"; input: job is an office; input: size is a whole number from 2.5; end'
    table.do("Bob", "proposals", number=table.propose("Bob", kind="state", effects=effects))
    assert "job Clerk and size 3" in table.press("Bob", "Preview")


@pytest.mark.parametrize(
    ("clause", "shown"),
    [
        ("within 3 days, ending early if yes votes >= 3", "“Yes”, until it ends after 3 votes"),
        ("within 3 days, ending as soon as yes votes = 2", "“Yes”, until it ends after 2 votes"),
        ("within 3 days, ending as soon as Ann's points = 0", "Nobody voted."),
        ("for the full 3 days", "a rule's question ends\n"),
    ],
)
def test_a_poll_is_previewed_as_it_really_ends(table, clause, shown):
    table.apply(STAY_ACTIVE)
    poll = f'poll players "Tea?", {clause}; option "Yes"; Ann gains yes votes points; end; end'
    assert shown in check_preview(table, table.propose("Ann", effects=poll))


def test_a_preview_ends_no_real_poll(table):
    table.apply("""poll players "Tea?", ending as soon as Ann's points > 0; option "Yes"; end; end""")
    assert "side vote" not in table.do("Bob", "preview", proposal=table.propose("Ann", effects="Ann gains 1 point"))


def test_an_order_of_timers_brings_no_older_timer_into_a_preview(table):
    table.apply("""the game secretly has code
        action "Seal"; when taken; let c be code; after 1 day; announce "{c}"; end; end; end""")
    table.do("Bob", "do", action="Seal")
    table.apply("after 1 day; Bob gains 5 points; end")
    number = table.propose("Ann", effects="timers run in order of rule's number; after 1 day; Ann gains 1 point; end")
    shown = table.do("Bob", "preview", proposal=number)
    assert "after 1 day\n> Ann gains 1 point" in shown
    assert shown.count("▸") == 1


def test_a_preview_names_each_timer_in_the_order_that_the_rules_give(table):
    effects = """timers run in order of rule's number
        every day at 9:00; Ann gains 1 point; end; every Wednesday at 9:00; Bob gains 1 point; end"""
    shown = table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects))
    wednesday = stamp(datetime(2026, 1, 7, 9, tzinfo=UTC))
    heading = f"{wednesday} · rule 10, every Wednesday at 9:00 (by then, the timers above have run 1 more time)"
    assert f"{heading}\n> Bob gains 1 point, and has 1.\n- Bob's points: 0 → 1\n\n" in shown


def test_a_preview_gives_an_action_all_of_its_inputs(table):
    inputs = "; ".join(f"input: {name} is a number" for name in ("red", "tan", "blue", "pink", "grey", "gold"))
    effects = f'action "Mix"; {inputs}; when taken; player gains 10 + gold points; end; end'
    assert "Bob's points: 0 → 11" in check_preview(table, table.propose("Ann", effects=effects))


def test_a_refusal_that_two_blocks_share_is_previewed_once(table):
    effects = "forbid when a player gives points; allow when a player gives points, if amount > 5"
    assert table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects)).count("Refused") == 1


def test_an_office_that_is_filled_by_lot_is_previewed(table, monkeypatch):
    load_the_dice(monkeypatch)
    effects = 'office "Fool"; successor: random(players); end'
    assert "- Fool: nobody → " in check_preview(table, table.propose("Ann", effects=effects))


def test_an_example_is_taken_in_person(table):
    shown = preview(
        table,
        """action "Bow"; when taken; player gains 2 points; end; end
        forbid when a player does "Bow"; allow when a player does "Bow" in person""",
    )
    assert "Bob's points: 0 → 2" in shown
    assert "Refused" not in shown


def test_closing_a_vote_that_would_stay_open_is_said_to_be_assumed(table):
    shown = preview(table, "voting stays open if proposal's ayes < 99")
    assert "That is assumed, as in play it would stay open" in shown
    assert "This is example" not in shown


def test_a_lock_that_is_there_already_is_not_blamed_on_the_proposal(table):
    number = table.propose("Ann", effects="Ann gains 1 point")
    table.apply("a player may propose if turn > 99")
    assert "Once this passes" not in table.do("Bob", "preview", proposal=number)


def test_a_thing_is_made_for_the_action_that_a_guard_is_about(table):
    older = f"""{NEST}; action "Weave"; when taken; create a Nest for player; end; end
        action "Raid"; input: spot is a Nest; end"""
    shown = preview(table, 'forbid when a player does "Raid"', older)
    assert "Bob does “Weave”" in shown
    assert "none yet" not in shown


def test_a_refusal_about_a_supposed_thing_says_that_it_is_blank(table):
    shown = preview(table, f'{NEST}; action "Raid"; input: spot is a Nest; only if spot\'s eggs > 0; end')
    assert "Refused" in shown.partition("Suppose that Bob gets 1 Nest, with only starting values")[2]


def test_timers_that_ran_unseen_are_counted(table):
    shown = preview(table, "every 1 day; Bob gains 1 point; end; every 100 hours; Bob gains 9 points; end")
    assert "the timers above have run 3 more times" in shown


def test_one_proposal_is_not_given_for_two_inputs(table):
    shown = preview(table, 'action "Tie"; input: head is a proposal; input: tail is a proposal; end')
    assert "The action “Tie”. There are too few proposals for its inputs." in shown


def test_a_new_rules_statement_is_rehearsed_as_that_rules_own(table):
    table.apply('enact "Spare."; forbid when a rule is repealed, if acting rule is nothing')
    number = table.propose("Ann", effects='action "Axe"; when taken; repeal rule 10; end; end')
    assert "would be skipped" not in table.do("Bob", "proposals", number=number)


def test_a_saying_is_not_blamed_on_an_input_and_no_action_is_called_free(table):
    table.apply('action "Run"; input: laps is a number; only if laps < player\'s points, saying "Rest first."; end')
    assert table.refusal("Bob", "do", action="Run", details="1") == "“Run” can't be done. Rest first."
    assert table.look(lambda game: own_actions(game)["Run"].price(game, None)) == ""


def test_no_lock_is_warned_of_if_the_examples_go_on_to_pass_a_proposal(table):
    shown = preview(
        table,
        """the game has doors; a player may vote if doors > 0
        action "Unbar"; when taken; add 1 to doors; end; end""",
    )
    assert "Everyone votes for it" in shown
    assert "Once this passes" not in shown
