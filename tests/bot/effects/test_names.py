"""Declared names, other names and singulars mean what a drafter would expect."""

import re

import pytest

from bot.effects.check.matching import slot_kinds
from bot.engine.actions import arg_of
from bot.text.markdown import singulars_of
from cogs.core.rulebook.rules import RULE, AnyRule
from tests.harness.effects import TAGGED_TEA
from tests.harness.table import Refused

NAMINGS = ["this rule", "the new rule", 'rule "Tea"', "%tea"]


def test_a_subrule_has_its_sections_number_and_is_told_apart_as_the_manual_says(table):
    table.apply('change rulebook.numbering to outline; enact "Hot." titled "Tea" under rule 2')
    assert table.ask('rule "Tea"\'s number') == 2
    table.apply('if rule "Tea" is rule 2.1 and rule "Tea" is not rule 2; announce "See {rule 2.1}!"; end')
    assert "See rule 2.1!" in table.story


def test_a_declared_name_can_hold_a_word_of_the_language(table):
    table.apply('item "absolutely nothing"; end; item "Salt and Pepper"; end; the game has land-x')
    table.apply("Ann gains 2 absolutely nothing; Bob gains 1 absolutely nothing; Bob loses all absolutely nothing")
    table.apply("Ann gains 3 Salt and Pepper; set land-x to Ann's Salt and Pepper + 1")
    assert table.everyones("absolutely nothing") == [2, 0, 0, 0]
    assert table.ask("land-x is at least 4 and Ann's Salt and Pepper = 3") is True


def test_a_title_shared_with_a_built_in_rule_means_the_players_own(table):
    table.apply('enact "Two will do." titled "Quorum" as rule 50')
    table.apply('append "Or one." to rule "Quorum"')
    assert "Or one." in table.rule(50)
    assert table.ask("""rule "Quorum"'s number""") == 50
    table.apply('enact "Three." titled "Quorum"')
    with pytest.raises(Refused, match="Give its number"):
        table.apply('repeal rule "Quorum"')


def test_a_quantity_can_have_other_names(table):
    table.apply('points are also called "Imperial Points"; points are also called "IP"; Ann gains 3 IP')
    table.restart()
    table.do("Ann", "give", player="Bob", item="imperial points", amount=1)
    assert (table.everyones("points"), table.ask("Ann's IP")) == ([2, 1, 0, 0], 2)
    with pytest.raises(Refused, match="already means something else"):
        table.apply('each player has karma; karma is also called "IP"')


def test_another_name_goes_with_its_quantity(table):
    table.apply('each player has karma; karma is also called "luck"; abolish karma')
    table.apply("each player has luck, starting at 2; each player has karma")
    assert (table.has("Ann", "luck"), table.has("Ann", "karma")) == (2, 0)


def test_a_loops_test_can_use_the_singular_of_its_list(table):
    table.apply('kind "Hex"; has gnomes; end; create a Hex; create a Hex; set hex\'s gnomes to 1; Bob gains 1 point')
    table.apply("for each h in hexes where hex's gnomes > 0; destroy h; end")
    table.apply("for each one in players where player's points > 0; one gains 2 points; end")
    assert (table.ask("first(hexes)'s number * count(hexes)"), table.ask("sum(players' points)")) == (1, 3)


@pytest.mark.parametrize("name", ["focus", "focuses"])
def test_one_focus_keeps_its_spelling(table, name):
    table.apply(f"each player has {name}; Ann gains 1 {name}")
    assert "Ann gains 1 focus, and has 1." in table.story
    assert (singulars_of("menus")[0], singulars_of("Bonus")) == ("menu", ["Bonus", "Bonu"])


def test_every_statement_that_takes_a_rule_takes_any_name_for_it(table):
    table.apply(TAGGED_TEA)
    verbs = table.look(lambda game: [each for each in game.library.verbs if each.scope.in_force(game)])
    kinds = ("rule", RULE, arg_of(AnyRule))
    examples = [each.example for each in verbs if any(kind in kinds for kind in slot_kinds(each.run).values())]
    assert len(examples) > 20
    lines = {re.sub(r"rule \d+|this rule", naming, each) for each in examples for naming in NAMINGS}
    table.apply("\n".join(["when a proposal fails", *sorted(lines), "end"]))


@pytest.mark.parametrize("wrapped", ["shuffled({})", "first(2, {})", "distinct({})", "last(2, ranked({}, 1d6))"])
def test_a_lists_singular_is_carried_through(table, wrapped):
    table.apply("the game has hopefuls, which is a list of players; set hopefuls to list(Ann, Bob); Bob gains 1 point")
    table.apply(f"first(ranked({wrapped.format('hopefuls')}, hopeful's points)) gains 2 points")
    assert table.has("Bob", "points") == 3


def test_a_symbol_is_refused_as_a_name_with_somewhere_to_put_it(table):
    assert "each player shows" in table.bad('points are also called "$"')


def test_a_suggested_name_comes_with_the_quotes_that_it_needs(table):
    poll = 'poll players "Well?"; option "👍 strike"; end; when counted; Ann gains strike votes points; end; end'
    assert 'Did you mean "👍 strike votes"?' in table.bad(poll)


@pytest.mark.parametrize("naming", ["rule 11", "rule Tea"])
def test_a_repealed_rules_consequences_can_still_be_cancelled(table, naming):
    table.apply('enact "Tea is at four." titled "Tea" as rule 11; repeal rule 11')
    assert "that rule 11 had left waiting" in table.apply(f"cancel the consequences of {naming}")
