"""Checks that a preview reaches what a new rule builds on: older rules, built-in actions and newcomers."""

import pytest

from tests.harness.previews import checked_previewer

WAIT = """each player has rested, starting at never
    when a player takes an action; set player's rested to now; end
    forbid when a player takes an action, if now - player's rested < 6 hours, saying "Rest first."
    action "Row"; when taken; player gains 1 point; end; end
    action "Land"; only if player's points > 5, saying "Too far out."; end"""
COMET = 'event "Comet"; input: finder is a player; end'
HEAR_COMET = "when Comet happens; finder gains 7 points; end"

preview = pytest.fixture(checked_previewer, name="preview")


def test_a_wait_that_one_example_starts_does_not_spoil_the_next(preview):
    shown = preview(WAIT.replace('''only if player's points > 5, saying "Too far out."''', "cost: 9 points"))
    assert "Suppose that Ann is given 9 points. Ann does “Land”" in shown
    assert "Bob does “Row”\n🚫 Refused: Rule 10 forbids that. Rest first." in shown
    assert "did not come up" not in shown


def test_the_refusal_shown_is_the_one_that_a_first_user_would_get(preview):
    shown = preview(WAIT.replace("points > 5", "points = 1"))
    assert "Too far out." in shown.partition("Ann does “Land”")[2]


def test_someone_new_is_found_for_each_action_while_there_is_anyone(table, preview):
    table.do("Eve", "join")
    shown = preview(WAIT.partition('action "Row"')[0] + "; ".join(f'action "Go {each}"; end' for each in "abcdef"))
    assert "Eve takes the action “Go e”" in shown
    assert "Bob does “Go f”, having already acted above\n🚫" in shown


def test_an_older_action_is_taken_to_set_off_its_event(preview):
    gaze = """action "Gaze"; input: hours is a whole number from 1 to 3
        when taken; if hours = 2; trigger Comet with player; end; end; end"""
    shown = preview(HEAR_COMET, f"{COMET}; {gaze}")
    assert "Bob does “Gaze”, with hours “2”" in shown
    assert "Bob's points: 0 → 7" in shown


def test_an_event_that_no_action_sets_off_is_supposed(preview):
    assert "Bob's points: 0 → 7" in preview(HEAR_COMET, COMET).partition("Suppose that “Comet” happens")[2]


def test_an_older_action_is_taken_to_make_a_thing(preview):
    older = 'kind "Moth"; end; action "Hatch"; when taken; create a Moth for player; end; end'
    assert "Bob's points: 0 → 2" in preview("when a Moth is made; moth's owner gains 2 points; end", older)


@pytest.mark.parametrize("edge", ["begins", "ends"])
@pytest.mark.parametrize("lines", ["starts: every Sunday at 00:00; lasts: 2 days", "lasts: 2 days"])
def test_an_older_period_is_brought_to_its_edge(preview, edge, lines):
    shown = preview(f"when a Fair {edge}; Dev gains 3 points; end", f'period "Fair"; {lines}; end')
    assert "Dev's points: 0 → 3" in shown
    assert ("Suppose" in shown) == ("starts" not in lines)


def test_a_period_begun_by_hand_lasts_until_its_next_start_cuts_it_short(table, preview):
    shown = preview('period "Fair"; starts: every day at 3:00; lasts: 1 week; end; begin Fair')
    until = shown.partition("number 1, until ")[2].splitlines()[0]
    assert f"▸ {until.partition(' (')[0]}" in shown.partition("A period begins")[0]


@pytest.mark.parametrize("deed", ["roll", "dispute", "give"])
def test_a_harmless_built_in_action_is_taken(preview, deed):
    shown = preview(f'when a player does "{deed}"; Dev gains 4 points; end', "Bob gains 1 point")
    assert f"Bob does “{deed}”" in shown
    assert "Dev's points: 0 → 4" in shown


@pytest.mark.parametrize(
    ("effects", "outcome"),
    [
        ("forbid when a player joins, if count(players) >= 4", "Newcomer joins\n🚫 Refused: Rule 10 forbids that."),
        ("forbid when a player joins, if count(players) >= 9", "did not set it off: Someone called Newcomer joins."),
        ("when a newcomer joins; player gains 6 points; end", "Newcomer gains 6 points, and has 6.\n\nAssumed"),
    ],
)
def test_a_newcomer_tries_to_join(preview, effects, outcome):
    assert outcome in preview(effects)


def test_a_new_kind_of_proposal_is_made_and_passed(preview):
    shown = preview("""proposal "Plea"; numbered: Plea; may change: nothing; only if player is Dev
        when passed; player gains 8 points; end; end""")
    assert "Dev makes a proposal of the kind “Plea”" in shown
    assert "Dev's points: 0 → 8" in shown


def test_an_action_waits_for_the_one_that_makes_what_it_needs(preview):
    shown = preview("""kind "Moth"; end; action "Swat"; input: pest is a Moth; when taken; destroy pest; end; end
        action "Hatch"; when taken; create a Moth for player; end; end""")
    assert "Bob takes the action “Swat”" in shown.partition("“Hatch”")[2]


def test_an_older_action_makes_what_a_new_one_needs(preview):
    older = """kind "Moth"; end; action "Count"; when taken; player gains count(moths) points; end; end
        action "Hatch"; cost: 1 point; when taken; create a Moth for player; end; end"""
    shown = preview('action "Swat"; input: pest is a Moth; when taken; destroy pest; end; end', older)
    assert "Bob takes the action “Swat”" in shown.partition("Suppose that Bob is given 1 point. Bob does “Hatch”")[2]
    assert "Count" not in shown
    assert "Refused" not in shown


def test_an_amendment_of_words_alone_tries_nothing_of_its_rule(preview):
    assert "for example" not in preview('append "Mind the weeds." to rule 10', 'item "Hoe"; cost: 2 points; end')


def test_an_older_action_and_a_roll_give_away_no_secret_and_no_die(new_table):
    shown = []
    for code in (1, 2):
        table = new_table("blank")
        table.apply(f"""{COMET}; the game secretly has code; set code to {code}
            action "Gaze"; when taken; player gains code points; trigger Comet with player; end; end""")
        effects = f'{HEAR_COMET}; when a player does "roll"; Dev gains 1d1000000 points; end'
        shown.append(table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects)))
    assert shown[0] == shown[1]
    assert "Bob's points: 0 → 7" in shown[0]
    table.vote(1, **dict.fromkeys(table.people, "yes"))
    table.admin("close", proposal=1)
    table.do("Bob", "roll")
    foretold = int(shown[1].partition("Dev's points: 0 → ")[2].split()[0].replace(",", ""))
    assert table.has("Dev", "points") not in {0, foretold}


def test_an_event_that_a_timer_triggers_is_not_supposed_as_well(preview):
    shown = preview('event "Dawn"; end; when Dawn happens; Dev gains 3 points; end; every 1 day; trigger Dawn; end')
    assert shown.count("Dev's points:") == 1
    assert "Suppose" not in shown


def test_a_branch_or_a_loop_that_never_ran_is_listed(preview):
    shown = preview("""every 1 day; if Ann's points > 50; Ann loses 9 points; else; Bob gains 1 point; end
        for each donor in players where donor's points > 70; donor gains 4 points; end; end""")
    first, second = [line for line in shown.splitlines() if "never ran" in line]
    assert "Ann loses 9 points" in first
    assert "gains 4 points" in second


def test_an_example_proposal_has_its_required_fields(preview):
    shown = preview("""field "method"; type: long text; required: yes; end
        field "stake"; least: 5; required: yes; end
        when a proposal passes; proposer gains proposal's stake points; end""")
    assert "method=example; stake=5" in shown
    assert "Refused" not in shown


def test_a_trade_is_tried(preview):
    shown = preview(
        'forbid when a player does "trade", saying "Shut."', "for each one in players; one gains 9 points; end"
    )
    assert "Shut." in shown.partition("does “trade”")[2]


def test_a_long_list_is_shown_only_where_it_changes(preview):
    shown = preview("add 99 to marks", "the game has marks, which is a list of numbers; set marks to numbers(1, 10)")
    assert "marks: …, 8, 9 and 10 → …, 8, 9, 10 and 99" in shown
