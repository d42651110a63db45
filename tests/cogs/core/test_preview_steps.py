"""Checks that a preview gets to the main action of a rule that takes several steps."""

import pytest

from cogs.core.ballots.rules import numbered
from cogs.core.preview.dry_run import MOST_WORK
from cogs.core.preview.forecast import forecast
from tests.harness.previews import checked_previewer

PAYS = "when taken; player gains 7 points; end; end"
GUILD = """kind "Guild"; has members, which is a list of players; end; create a Guild for Bob
    action "Enrol"; input: lodge is a Guild; when taken; add player to lodge's members; end; end"""

preview = pytest.fixture(checked_previewer, name="preview")


def test_a_refused_action_is_tried_again_after_the_one_that_enables_it(preview):
    shown = preview(f"""the game has lit, starting at no; action "Cook"; only if lit; {PAYS}
        action "Kindle"; when taken; set lit to yes; end; end""")
    assert "Bob's points: 0 → 7" in shown.partition("Bob does “Kindle”")[2]
    assert "Suppose" not in shown


def test_an_older_action_prepares_the_way_through_an_event_and_a_formula(preview):
    older = """the game has heat; event "Spark"; end; when Spark happens; add 5 to heat; end
        action "Hum"; when taken; announce "La."; end; end; action "Strike"; when taken; trigger Spark; end; end
        define hotter(n) as heat > n"""
    shown = preview(f'action "Cook"; only if hotter(3); {PAYS}', older)
    assert "Bob's points: 0 → 7" in shown.partition("Bob does “Strike”")[2]
    assert "Hum" not in shown


def test_an_older_action_that_does_not_help_is_left_out(preview):
    shown = preview(f'action "Feast"; input: lodge is a Guild; only if count(lodge\'s members) > 3; {PAYS}', GUILD)
    assert "Enrol" not in shown
    assert "The action “Feast”. It was refused" in shown


def test_a_name_inside_a_text_is_not_taken_for_an_office(preview):
    shown = preview('action "Call"; only if no; when taken; announce "Fetch the Vet"; end; end', 'office "Vet"; end')
    assert "Suppose" not in shown


def test_an_item_that_only_speaks_of_a_target_is_given_none(preview):
    shown = preview('item "Dart"; when used; announce "It hits the target."; end; end')
    assert "Bob uses “Dart”\n" in shown


def test_the_player_whom_a_condition_names_is_found_in_any_seat(table, preview):
    for name in ("Eve", "Fay", "Gus"):
        table.do(name, "join")
    shown = preview(f'action "Rule"; only if player is Gus; {PAYS}')
    assert "Gus's points: 0 → 7" in shown
    assert "Refused" not in shown


def test_the_refusal_shown_is_that_of_the_player_whose_turn_it_is(preview):
    shown = preview('action "Go"; only if player is Dev; only if count(players) > 9, saying "Too few."; end')
    assert "Too few." in shown.partition("Dev does “Go”")[2]


def test_inputs_are_taken_from_what_the_conditions_name(preview):
    shown = preview(f"""action "Aim"; input: way is text; input: mark is text; input: range is a number
        only if way is in list("up", "down"); only if emoji(mark) and range > 300 and range <= 365; {PAYS}""")
    assert "Bob does “Aim”, with way “up”, mark “🙂” and range “365”" in shown


def test_a_supposed_event_has_the_text_that_the_block_waits_for(preview):
    older = 'event "Award"; input: prize is text; end'
    assert "Dev's points: 0 → 2" in preview('when Award happens, if prize = "Gold"; Dev gains 2 points; end', older)


@pytest.mark.parametrize(
    ("test", "supposed"),
    [
        ("ward's keeper is player", "Cleo's keeper: nobody → Bob"),
        ("player is ward's keeper", "Cleo's keeper: nobody → Bob"),
        ("ward's points < -2", "Cleo's points: 0 → -3"),
        ("ward's hungry", "Cleo's hungry: no → yes"),
        ("not ward's awake", "Cleo's awake: yes → no"),
        ("ward is in flock or count(players) > 9", "flock: none → Cleo"),
    ],
)
def test_a_condition_that_no_action_meets_is_refused_and_then_supposed(preview, test, supposed):
    older = """each player has keeper, which is a player; the game has flock, which is a list of players
        each player has hungry, starting at no; each player has awake, starting at yes"""
    shown = preview(f'action "Feed"; input: ward is another player; only if {test}; {PAYS}', older)
    refused, _, later = shown.partition("▸ Suppose that")
    assert "Refused" in refused
    assert "Bob's points: 0 → 7" in later.partition(supposed)[2]


def test_conditions_that_contradict_each_other_are_not_supposed(preview):
    shown = preview(f"action \"Mint\"; only if player's points > 9 and player's points < 5; {PAYS}")
    assert "Suppose" not in shown
    assert "gains 7" not in shown


def test_a_supposed_condition_gives_away_no_secret(new_table):
    shown = set()
    for code in (0, 4, 9):
        table = new_table("blank")
        table.apply(f"the game secretly has code; set code to {code}")
        effects = f'action "Guess"; input: n is a number; only if code = n + 3; {PAYS}'
        shown.add(table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects)))
    assert len(shown) == 1


@pytest.mark.parametrize(
    ("effects", "outcome"),
    [
        ("when a player's points >= 50; Dev gains 2 points; end", "Dev's points: 0 → 2"),
        ("instead when a player wins; Dev gains 2 points; end", "Dev's points: 0 → 2"),
        ("when a rule is enacted, if rule is not this rule; Dev gains 2 points; end", "Dev's points: 0 → 2"),
        ("when a player revises a proposal; Dev gains 2 points; end", "Dev's points: 0 → 2"),
        ('forbid when a player does "roll", if player\'s points > 20', "does “roll”\n🚫 Refused: Rule 10 forbids"),
    ],
)
def test_a_block_is_reached(preview, effects, outcome):
    shown = preview(effects)
    assert outcome in shown
    assert "Not tried\n- Any other players" in shown


def test_a_ban_on_proposing_elsewhere_is_tried_elsewhere(table):
    number = table.propose("Ann", effects="forbid when a player proposes outside #ideas")
    assert "Bob makes a proposal outside #ideas\n🚫 Refused" in table.do("Bob", "preview", proposal=number)


def test_a_changed_formula_is_tried_through_an_older_action_that_uses_it(table, preview):
    table.apply("define wage(n) as n")
    older = 'action "Work"; when taken; player gains wage(2) points; end; end'
    assert "Bob's points: 0 → 6" in preview("for rule 10; define wage(n) as 3 * n; end", older)


def test_an_exception_that_applied_is_not_said_to_have_stayed_idle(preview):
    shown = preview('allow when a player does "roll"', 'forbid when a player does "roll"')
    assert "It applied to an example that was then allowed" in shown


def test_costly_conditions_do_not_make_the_search_for_inputs_costly(table):
    tests = "; ".join(f"only if sum(numbers(1, 200), number * n) = {each}" for each in range(1, 60))
    number = table.propose("Ann", effects=f'action "Tot"; input: n is a number; {tests}; end')

    def steps_taken(game):
        before = game.hooks.steps_in_all
        forecast(game, numbered(game, number), None)
        return game.hooks.steps_in_all - before

    assert table.look(steps_taken) < 1.5 * MOST_WORK
