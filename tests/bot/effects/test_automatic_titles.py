"""An untitled proposal is titled and summarised by what its effects do."""

import pytest

from cogs.core.ballots.rules import numbered
from tests.bot.effects.test_descriptions import post
from tests.harness.effects import TEA_WITH_EFFECTS


def test_a_summary_is_the_text_or_else_what_the_effects_do(table):
    table.propose("Bob", "Tea is at four.")
    table.do("Cleo", "propose", kind="state", effects='enact "Milk goes in last." titled "Milk"')
    assert table.ask("proposal 1's summary = \"Tea is at four.\" and proposal 2's text is empty")
    assert table.ask('contains(proposal 2\'s summary, "Milk goes in last.")')


def test_a_proposal_is_titled_by_the_rule_that_it_makes_or_changes(table):
    table.apply(TEA_WITH_EFFECTS)
    table.do("Ann", "propose", text='Enact a rule titled "Old" with the text "Be old."')
    table.press("Ann", table.labels[0])
    table.propose("Bob", "", kind="state", effects='reword rule "Tea" as "Tea is at five."', find="")
    assert table.look(lambda game: [numbered(game, each).title for each in (1, 2)]) == [
        "Old",
        "Changes to Tea",
    ]


def test_a_proposal_that_changes_settings_is_titled_by_their_names(table):
    table.propose("Bob", "", kind="state", effects="change voting.period to 48 hours", find="")
    assert table.look(lambda game: numbered(game, 1).title) == "Changes to voting.period"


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
