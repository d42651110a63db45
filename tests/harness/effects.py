"""The tests of several effects constructs share these examples and starting games."""

import re
from pathlib import Path

import pytest

from bot.effects.run import scripts
from cogs.core.standing.recipes import recipes

_DOCS = Path(__file__).parents[2] / "docs"
#: The recipes come first, so that `example` finds one of them before a longer example.
_PAGES = sorted([_DOCS / "effects.md", *_DOCS.glob("effects/*.md")], key=lambda page: (page.stem != "recipes", page))
DOC = "\n".join(page.read_text(encoding="utf-8") for page in _PAGES)
TEA_AND_CAKE = 'enact "Tea is at four. Cake is extra." titled "Tea" as rule 50'
GUARDED_RULE = 'enact "Stay." as rule 50; forbid when a rule is {}, if rule = this rule'
RECIPES = {each.title: each.effects for each in recipes()}
TAGGED_TEA = 'enact "Tea is at four." titled "Tea"; set the new rule\'s tag to "tea"'
TEA_WITH_EFFECTS = 'enact "Tea is at four." titled "Tea"; when a player leaves; Ann gains 1 point; end'
SURE = """when a proposal is made
ask proposer "Sure?", until voting closes, default "No"; option "No"; proposer loses 1 point; end; end
end"""
DAILY_AND_WEEKLY = """when a player votes; limit: 1 per day; player gains 1 point; end
when a player votes; limit: 1 per week; player gains 10 points; end"""


def define(table, *inputs, body=""):
    shown = "|".join(f"{{{each.split()[0]}}}" for each in inputs)
    lines = "\n".join(f"input: {each}" for each in inputs)
    body = body or f'set heard to "{shown}"'
    table.apply(f'the game has heard, starting at ""\naction "Note"\n{lines}\nwhen taken\n{body}\nend\nend')


def heard(table, details):
    table.do("Ann", "do", action="Note", details=details)
    return table.ask("heard")


def rehearsed(table, effects):
    return table.in_a_trial(lambda game: scripts.rehearse(game, effects))


def close_the_first_of_two(table):
    table.propose("Bob")
    table.wait(days=1)
    table.propose("Cleo")
    table.wait_for_result(1)


def example(having):
    """Return the manual's first example that has this text in it."""
    return next(each for each in re.findall(r"```effects\n(.*?)```", DOC, re.S) if having in each)


@pytest.fixture(name="table")
def table_that_stays_active(table):
    """Replace `table`, in a file that imports this, with a game in which waiting makes nobody inactive."""
    table.apply("change inactivity.period to 365 days")
    return table


@pytest.fixture(name="table")
def table_with_forts(table):
    """Replace `table`, in a file that imports this, with a game that stays active and has forts and secret bids."""
    table.apply("change inactivity.period to 365 days; the game has forts, starting at 1; each player secretly has bid")
    return table
