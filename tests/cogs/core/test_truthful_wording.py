"""Previews, warnings, titles and descriptions say nothing that play would prove false."""

import pytest

from cogs.core.ballots.rules import numbered
from cogs.core.standing.own_actions import own_actions
from tests.bot.effects.test_descriptions import described, post

NEST = 'kind "Nest"; has eggs; end'


def preview(table, effects, older=""):
    if older:
        table.apply(older)
    return table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects))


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
    assert "what was supposed has only its starting values" in shown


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


@pytest.mark.parametrize(("given", "title"), [("", "Lunch is at two."), ("Meals", "Meals")])
def test_only_an_automatic_title_follows_a_revision(table, given, title):
    number = table.propose("Ann", "Lunch is at one.", title=given)
    table.do("Ann", "revise", proposal=number, text="Lunch is at two.")
    assert table.look(lambda game: numbered(game, number).title) == title


def test_an_automatic_title_names_each_lasting_change(table):
    table.apply('enact "Mop." titled "Chores"')
    effects = """enact "Brief." titled "Stopgap"; enact "Bake." titled "Bread"
        replace "Mop" with "Dust" in rule 10; repeal rule "Stopgap\""""
    assert post(table, effects)[1] == "Bread and changes to Chores"


def test_a_rules_page_has_its_quantities_and_even_indentation(table):
    table.apply('enact "Reeds grow."')
    table.apply("for rule 10\n  each player has reeds\n  every day\n    Ann gains 1 reeds\n  end\nend")
    page = table.do("Bob", "rule", number="10")
    assert "- Each player has reeds, starting at 0." in page
    assert "every day\n  Ann gains 1 reeds\nend" in page
    number = table.propose("Ann", " ", kind="repeal", rule="10")
    assert "and its effect “every day”" in table.do("Bob", "proposals", number=number)


def test_nested_blocks_of_one_rule_have_one_heading(table):
    table.apply("""event "Gong"; end; when Gong happens; Ann gains 1 point; end
        every day; Bob gains 1 point; trigger Gong; trigger Gong; end""")
    assert table.told(table.wait, days=1).count("By rule 10") == 1


def test_a_proviso_names_only_the_part_that_failed(table):
    said = table.told(table.adopt, "Maybe.", kind="state", effects="only if turn >= 0 and turn > 99; Ann gains 1 point")
    assert "has no effect, since it needs: turn is over 99." in said


def test_a_yes_or_no_value_reads_as_english(table):
    table.apply("each player has excused, starting at no")
    words = described(table, "if Ann's excused and not Bob's excused; set Ann's excused to no; end")
    assert "If Ann is excused and Bob is not excused:" in words
    assert "Ann's excused" in words


def test_an_added_line_is_not_paired_with_an_unrelated_one(table):
    table.apply('action "Row"; cost: 1 point; end')
    words = described(table, 'for rule 10; action "Row"; cost: 2 points; input: laps is a number; end; end')
    assert "New: The player chooses the laps" in words


def test_a_changed_formula_shows_what_it_was_and_then_what_it_is(table):
    table.apply("a player wins if player's points > 50")
    lines = described(table, "for rule 10; a player wins if player's points > 60; end").splitlines()
    assert [line.split(":")[0].strip() for line in lines[1:]] == ["- Changed", "- Was", "- Now"]


def test_a_quiet_value_is_kept_out_of_the_roster(table):
    table.apply("each player quietly has east, starting at 4")
    assert "east" not in table.do("Bob", "roster")
    assert "east: 4" in table.do("Bob", "me")


def test_no_lock_is_warned_of_if_the_examples_go_on_to_pass_a_proposal(table):
    shown = preview(
        table,
        """the game has doors; a player may vote if doors > 0
        action "Unbar"; when taken; add 1 to doors; end; end""",
    )
    assert "Everyone votes for it" in shown
    assert "Once this passes" not in shown
