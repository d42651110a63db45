from fractions import Fraction

import pytest

from bot.effects.check import statements
from tests.harness.nomopoly import Boards
from tests.harness.table import Refused


@pytest.mark.parametrize(
    "effects",
    [
        'Ann gains 3 quatloos; Bob loses 1 "Bouncy Ball"',
        "ANN GAINS 3 QUATLOO\n\n   bob loses 1 bouncy balls.",
        "```\nAnn gains 1 + 2 quatloos\nBob loses 1 “bouncy ball”\n```",
        "`<@1000> gains Cleo's seat quatloos; set Bob’s bouncy balls to 0`",
        'Ann gains 5 quatloos; "Ann" pays 50% * 4 quatloos to Daffy Duck; Bob pays 1 Bouncy Ball to the Grinch',
    ],
)
def test_spelling_does_not_matter(hats, effects):
    hats.apply("Bob gains 1 bouncy ball")
    hats.apply(effects)
    assert (hats.has("Ann"), hats.has("Bob", "bouncy balls")) == (3, 0)


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (
            "Ann gians 3 points",
            "Line 1, column 1: I don't understand “Ann gians 3 points”. "
            "Did you mean something like `Ann gains 3 points`?",
        ),
        (
            "Ann gains 1 point\n  Anne gains 3 points",
            "Line 2, column 3: There is no player or value called “Anne”. Did you mean Ann?",
        ),
        ("Ann gains Bob + 1 points", "column 11: “Bob” is a player, but a number is needed"),
        (
            "set Ann's pionts to 4",
            "column 11: There is no quantity, item or status called “pionts”. Did you mean points?",
        ),
        ("set Ann's inactive to 4", "column 23: “4” is a number, but a yes or no is needed"),
        (
            "change voting.perod to 5 hours",
            "column 8: There is no setting called “voting.perod”. Did you mean voting.period?",
        ),
        (
            "change voting.period to 900 days",
            "column 25: “900 days” is out of range: it must be from 1 minute to 90 days",
        ),
        ("change hats.price to 5", "switched off"),
        ("set voting.period to 5", "write `change voting.period to"),
        ("Ann gains (3 points", "stops too soon"),
        ('Ann gains 3 "points', "column 13: This quotation mark has no partner"),
        ("Ann gains 1 / (0 * turn) points", "divides by zero"),
        ("Ann gains 999999999 * 999999999 points", "too large"),
        ("Ann gains " + "(" * 500 + "1" + ")" * 500 + " points", "at most 400"),
        ("Ann gains " + "abs(" * 55 + "1" + ")" * 55 + " points", "more than 50 operations"),
        ("switch off ballots", "part of every game"),
        ("switch on darts", "darts needs toys"),
    ],
)
def test_a_mistake_says_where_and_what(table, effects, message):
    assert message in table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def test_a_player_may_be_called_anything(new_table):
    names = ["Ann", "set", "gains", "7of9", "Mary-Jo O'Neil", "yes", "🎩"]
    table = new_table("blank", names)
    table.apply("\n".join(f'{name} gains 1 point; set "{name}"\'s points to "{name}"\'s points + 1' for name in names))
    assert table.everyones("points") == [2] * len(names)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("3 * 2.3", Fraction(69, 10)),
        ("1 + 2 * -3", -5),
        ("80% * 5 >= 4 and not 1 = 2", True),
        ("Ann != Bob", True),
        ('voting.procedure = "Rolling"', True),
    ],
)
def test_expressions_are_exact(table, question, value):
    assert table.ask(question) == value


def test_a_question_cannot_use_up_dice(table):
    assert "can't throw dice" in table.refusal("Bob", "ask", question="1d6")


def test_a_mechanic_can_be_added_to_a_running_game(table):
    table.adopt(kind="state", effects="switch on quatloos; Bob gains 31 quatloos")
    table.do("Bob", "buy", item="gold nugget")
    assert table.book()[-1] == 18


def test_every_example_in_the_help_is_understood(hats):
    hats.apply("each player has points")
    for example in hats.look(statements.examples).values():
        try:
            hats.apply(example)
        except Refused as refused:
            assert "don't understand" not in str(refused)  # noqa: PT017


def test_set_is_reported_in_words_that_suit_any_name(new_url, request):
    table = Boards(new_url(), "gangs")
    request.addfinalizer(table.store.close)
    table.apply("each player has wishes, which is a number; each player has can fly, starting at no")
    table.apply("set Bob's wishes to 3; set Ann's can fly to yes; set the Uncolored Gang's money to 5")
    assert "Bob's wishes: now 3 (was 0).\nAnn's “can fly”: now yes (was no).\nThe Uncolored Gang's money" in table.story
