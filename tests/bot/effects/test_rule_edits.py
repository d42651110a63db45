"""Effects reword, rename, repeal and restore rules."""

import re

import pytest

from cogs.core.rulebook import agreement
from tests.harness.effects import (
    DOC,
    TEA_AND_CAKE,
    TEA_WITH_EFFECTS,
    table_that_stays_active,  # noqa: F401
)
from tests.harness.table import Refused


def test_another_rule_can_bring_a_repealed_one_back(table):
    table.apply('enact "Tea." titled "Tea"')
    table.apply('when a rule is repealed, if rule is rule "Tea"; after 1 week; restore rule; end; end')
    table.apply('repeal rule "Tea"')
    table.wait(days=8)
    assert table.ask('if(rule "Tea" exists, 1, 0)') == 1


@pytest.mark.parametrize("word", ["in", "from"])
def test_one_passage_is_deleted_without_everywhere(table, word):
    table.apply('enact "Tea (hot) at [four] or [five]." as rule 50')
    table.apply(f'delete from "(" to ")" {word} rule 50')
    assert "has no passage" in table.bad(f'delete from "(" to ")" {word} rule 50')
    assert "`everywhere in`" in table.bad(f'delete from "[" to "]" {word} rule 50')
    assert table.rule(50) == "Tea at [four] or [five]."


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
    table.apply(TEA_AND_CAKE)
    table.apply(edit)
    assert table.ask("rule 50's text").split() == text.split()


def test_an_edit_in_prose_never_takes_a_value_for_its_name(table):
    table.apply(TEA_AND_CAKE)
    for new in ("turn", '"{turn}"'):
        with pytest.raises(Refused, match="in quotes"):
            table.apply(f'in rule 50, replace "four" with {new}')


def test_a_rule_is_renamed_and_made_immutable_only_once(table):
    table.apply(f'{TEA_AND_CAKE}; rename rule 50 to "Chai"; make rule 50 immutable; make rule 50 immutable')
    assert table.ask('rule "Chai"\'s immutable')


def test_passages_between_markers_can_be_deleted(table):
    for number in (50, 51):
        table.apply(f'enact "One [[ old, dull ]] two [[gone]]. Three [[ open" as rule {number}')
    table.apply('delete from "[[" to "]]" everywhere in rule 50')
    table.apply(
        """for each part in split(rule 51's text, "[[") where contains(part, "]]")\n"""
        """let inner be first(split(part, "]]")); replace "[[{inner}]]" with "" in rule 51; end"""
    )
    assert table.ask("rule 50's text") == table.ask("rule 51's text") == "One two. Three [[ open"


@pytest.mark.parametrize(("line", "is_in_step"), [("", False), ("this proposal changes words only", True)])
def test_an_author_says_that_an_amendment_changes_words_only(table, line, is_in_step):
    table.apply(TEA_WITH_EFFECTS)
    number = table.book()[-1]
    table.adopt("Tea is at 4.", kind="amend", rule=number, effects=line)
    assert (table.look(lambda game: agreement.disagreement(game, game.law.numbered(number))) is None) == is_in_step
    assert table.look(lambda game: game.law.numbered(number).scripted)


def test_the_manuals_power_rewords_a_rule(table):
    table.apply(next(each for each in re.findall(r"```effects\n(.*?)```", DOC, re.S) if '"Rewrite"' in each))
    table.apply('enact "A." titled "Tea" as rule 50; Bob becomes Editor')
    table.do("Bob", "do", action="rewrite", details="50, Tea is at five.")
    assert "Tea is at five." in table.rule(50)


@pytest.mark.parametrize("order", [1, -1])
def test_new_words_and_new_effects_keep_a_rule_in_step_in_either_order(table, order):
    table.apply('enact "5 points win." titled "W"; a player wins if player\'s points >= 5')
    lines = ['for rule "W"; a player wins if player\'s points >= 8; end', 'replace "5" with "8" in rule "W"']
    table.adopt(kind="state", effects="\n".join(lines[::order]))
    assert "out of step" not in table.story + table.do("Ann", "rule", rule="W").lower()
    table.adopt(kind="state", effects='replace "8" with "9" in rule "W"')
    assert "out of step" in table.do("Ann", "rule", rule="W").lower()


def test_a_restored_rule_has_its_team_again(table):
    table.apply('enact "Be red." titled "Sides"; team "Red"; end; Bob joins Red')
    table.apply('repeal rule "Sides"')
    table.apply('restore rule "Sides"')
    table.apply("Cleo joins Red")
    assert table.ask("count(Red's members) = 1 and Cleo is in Red's members")


def test_a_value_is_appended_as_a_new_paragraph(table):
    table.apply('enact "Cases." as rule 50')
    table.apply("""let verdict be "Guilty."; in rule 50, append the paragraph "NEXT-ENTRY"
        replace "NEXT-ENTRY" with "{verdict}" in rule 50""")
    assert table.ask("rule 50's text") == "Cases.\n\nGuilty."


def test_repealed_rules_are_listed_until_they_are_restored(table):
    table.apply('enact "Tea." as rule 50; enact "Cake." as rule 51; enact "Jam." as rule 52')
    table.apply("repeal rule 50; repeal rule 51")
    assert table.ask("sum(repealed rules, rule's number)") == 101
    table.apply("restore rule 50")
    assert table.ask("sum(repealed rules, rule's number)") == 51


@pytest.mark.parametrize(
    "effects",
    [
        """reword rule 50 as replace(rule 50's text, "four", "five")""",
        """let wording be replace(rule 50's text, "four", "five"); reword rule 50 as wording""",
        """replace "four" with "six" in rule 50; reword rule 50 as replace(rule 50's text, "six", "five")""",
        """if contains(rule 50's text, "four"); reword rule 50 as "Tea is at five. Be neat."; end""",
        """let meal be "Tea"; reword rule 50 as "{meal} is at five. Be neat.\"""",
    ],
)
def test_a_rewording_keeps_one_copy_of_an_amendment_that_passed_meanwhile(table, effects):
    table.apply('enact "Tea is at four. Be neat." as rule 50')
    number = table.propose("Ann", kind="state", effects=effects)
    table.apply('append "Cake follows." to rule 50')
    table.vote(number, **dict.fromkeys(table.roster(), "yes"))
    table.wait_for_result(number)
    assert table.rule(50) == "Tea is at five. Be neat. Cake follows."
