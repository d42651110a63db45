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


@pytest.mark.parametrize(("rule", "more"), [("Chores", ""), ("Bread", ", and 1 more change")])
def test_a_rules_words_and_its_effects_are_one_change(table, rule, more):
    table.apply('enact "Mop." titled "Chores"; enact "Bake." titled "Bread"')
    effects = f'append "Dust." to rule "Chores"; for rule "{rule}"; the game has loaves; end'
    assert post(table, effects)[1] == f"Changes to Chores{more}"


def test_an_automatic_title_names_each_lasting_change(table):
    table.apply('enact "Mop." titled "Chores"')
    effects = """enact "Brief." titled "Stopgap"; enact "Bake." titled "Bread"
        replace "Mop" with "Dust" in rule 10; repeal rule "Stopgap\""""
    assert post(table, effects)[1] == "Bread and changes to Chores, and 2 more changes"


@pytest.mark.parametrize(
    ("effects", "title"),
    [
        ("Bob gains 1 point", "Bob gains 1 point"),
        ("Bob gains 1 point; Ann gains 99 points; Ann wins", "Bob gains 1 point, and 2 more changes"),
        (
            "if turn > 0; Bob gains 1 point; else; Ann wins; end",
            "Bob gains 1 point, if turn is over 0, and 1 more change",
        ),
        ("let prize be 5; Bob gains prize points", "Bob gains points equal to the prize"),
        ('append "Cake." to rule "Tea"; repeal rule 9', "Changes to Tea, and 1 more change"),
        ("change voting.period to 48 hours; Ann wins", "Changes to voting.period, and 1 more change"),
        ('enact "Pie." titled "Pie"; for the new rule; the game has pies; end', "Pie"),
        ('enact "Pie." titled "Pie"; the game has pies; Ann wins', "Pie, and 1 more change"),
    ],
)
def test_an_automatic_title_counts_the_changes_that_it_leaves_out(table, effects, title):
    table.apply(TEA_WITH_EFFECTS)
    assert post(table, effects)[1] == title


def test_the_title_of_a_repeal_counts_its_other_effects(table):
    table.apply('enact "Mop."')
    assert post(table, "Ann wins", kind="repeal", rule=10)[1] == "Repeal rule 10, and 1 more change"


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ('for rule "Land"; the game has fields; end', "The new rule “Land”'s standing effects change"),
        ('repeal rule "Land"', "Repealing the new rule “Land” also ends the value “acres”"),
        ('make rule "Land" immutable; repeal rule "Land"', "The new rule “Land” is immutable"),
    ],
)
def test_a_post_names_a_rule_that_is_not_yet_made_by_its_title(table, effects, words):
    post(table, 'enact "Land." titled "Land"; the game has acres')
    gist, _ = post(table, f'only if proposal 1 passes; {effects}; announce "See rule 3"')
    shown = " ".join([gist, *table.look(lambda game: numbered(game, 2).notes)])
    assert words in shown
    assert "10" not in shown
    assert "“See rule 3”" in shown
