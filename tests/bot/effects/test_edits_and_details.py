"""Effects edit a rule in the words that prose would use, and a player's text stays text."""

import pytest

from tests.harness.table import Refused

TEA = 'enact "Tea is at four. Cake is extra." titled "Tea" as rule 50'
WINNING = f"{TEA}; a player wins if player's points >= 100"


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        ('delete "Cake is extra." from rule "Tea"', "Tea is at four."),
        ('remove "at" from rule 50', "Tea is four. Cake is extra."),
        ('change "four" to "five" in rule 50', "Tea is at five. Cake is extra."),
        ('amend rule 50 to read: "Sit."', "Sit."),
        ('amend rule 50 by replacing "four" with "five"', "Tea is at five. Cake is extra."),
        ('in rule 50, replace "four" with "five" and delete the last sentence', "Tea is at five."),
        ("strike the first sentence of rule 50", "Cake is extra."),
        ('insert "Sit." at the start of rule 50', "Sit. Tea is at four. Cake is extra."),
        ('replace each instance of "is" with "was" in rule 50', "Tea was at four. Cake was extra."),
    ],
)
def test_an_edit_that_prose_takes_is_an_effect_too(table, edit, text):
    table.apply(TEA)
    table.apply(edit)
    assert table.ask("rule 50's text").split() == text.split()


def test_an_edit_in_prose_never_takes_a_value_for_its_name(table):
    table.apply(TEA)
    for new in ("turn", '"{turn}"'):
        with pytest.raises(Refused, match="in quotes"):
            table.apply(f'in rule 50, replace "four" with {new}')


def test_a_rule_is_renamed_and_made_immutable_only_once(table):
    table.apply(f'{TEA}; rename rule 50 to "Chai"; make rule 50 immutable; make rule 50 immutable')
    assert table.ask('rule "Chai"\'s immutable')


@pytest.mark.parametrize(
    "effects", ['reword rule 50 as "No."; no standing effects', "for rule 50; no standing effects; end"]
)
def test_standing_effects_are_taken_from_the_rule_that_is_meant(table, effects):
    table.apply(WINNING)
    table.apply(effects)
    table.apply("Ann gains 100 points")
    table.apply("Ann gains 1 point")
    assert table.has("Ann", "points") == 101


def test_a_value_in_the_details_of_an_action_stays_one_value(table):
    table.apply(
        'the game has heard, starting at ""; the game has motto, starting at "Hi, bonus: 9"\n'
        'action "Shout"; input: my_cry is text; input: bonus is an optional number\n'
        "when taken; set heard to my_cry; player gains bonus points; end; end"
    )
    table.apply('Ann does "Shout" with "bonus: {1000 + 1}, my_cry: {motto}"')
    assert (table.ask("heard"), table.has("Ann", "points")) == ("Hi, bonus: 9", 1001)


def test_an_ordered_proposal_that_fails_says_why(table):
    table.apply('Ann does "propose" with "text: Tea., effects: Zed gains 1 point"')
    assert "Zed" in table.story.partition("can't do")[2]
    assert "draft is saved" not in table.story


def test_a_poll_of_nobody_is_reported(table):
    poll = 'poll players where player\'s points > 5 "Tea?"; option "Yes"; end; end'
    table.apply(f'every day at 12:00; {poll}; end; action "Ask"; when taken; {poll}; end; end')
    assert "nobody to poll" in table.refusal("Ann", "do", action="ask")
    table.wait(days=1)
    assert "skipped. There is nobody to poll" in table.story


def test_a_proposal_can_annul_itself(table):
    number = table.propose("Bob", kind="state", effects="Cleo gains 7 points; annul this proposal")
    assert table.status(number) == "open"
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert (table.status(number), table.has("Cleo", "points")) == ("void", 0)
    assert "Not put back" not in table.story


def test_an_event_of_the_games_own_is_replaced_or_forbidden(table):
    table.apply(
        'event "Gift"; input: size is a number; end; when Gift happens; Ann gains size points; end\n'
        "instead when Gift happens, if size < 5; trigger Gift with 2 * size; end\n"
        "forbid when Gift happens, if size > 50"
    )
    table.apply("trigger Gift with 1; trigger Gift with 10; trigger Gift with 100")
    assert (table.has("Ann", "points"), table.ask('times("Gift")')) == (12, 2)
    assert "does not happen" in table.story


def test_an_expression_in_braces_can_have_quotes(table):
    assert table.ask('"A {if(1 > 2, "", "big")} {length("cat")}"') == "A big 3"


def test_winning_an_election_is_heard_but_an_appointment_is_not(table):
    table.apply(
        'office "Chair"; election: 2 days; end; Ann becomes Chair\n'
        "when a player wins an election for Chair; player gains 3 points; end"
    )
    table.apply("hold an election for Chair")
    table.answer(Ann="Bob", Bob="Bob", Cleo="Bob", Dev="Bob")
    table.wait(days=2)
    assert (table.has("Ann", "points"), table.has("Bob", "points")) == (0, 3)
