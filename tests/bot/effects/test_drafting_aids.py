"""These tests cover what a drafter is shown, and the manual's patterns for searches and dependent proposals."""

import pytest

from bot.effects.run import isolation
from tests.bot.effects.test_loose_ends import example


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days")
    return table


@pytest.mark.parametrize(
    "test",
    [
        "if 1d6 <= 3; player gains 1 point; end",
        "if turn < 0; player loses 1 point; else if 1d6 <= 3; player gains 1 point; end",
        "for each one in list(player) where 1d6 <= 3; one gains 1 point; end",
        "trigger Luck",
    ],
)
def test_a_die_in_a_test_is_shown_once_whether_it_hits_or_misses(table, test):
    table.apply('event "Luck"; end; when Luck happens, if 1d6 <= 3; Bob gains 1 point; end')
    table.apply(f'action "Try"; when taken; {test}; end; end')
    for face in (2, 5):
        table.script_dice(face)
        table.do("Bob", "do", action="Try")
        assert table.story.count(f"🎲 d6: {face}") == 1
    assert table.has("Bob", "points") == 1


def test_a_die_that_is_tested_beside_a_secret_is_not_shown(table):
    table.apply("each player secretly has code, starting at 3")
    table.apply("""action "Try"; when taken; if 1d6 <= player's code; player gains 1 point; end; end; end""")
    table.script_dice(2)
    assert "🎲" not in table.do("Bob", "do", action="Try") + table.story
    assert table.has("Bob", "points") == 1


def test_a_dealt_hand_comes_in_one_notice_and_a_deal_that_is_undone_in_none(table):
    deal = "for each card in numbers(1, 3); add card to Bob's hand; end"
    table.apply("each player secretly has hand, which is a list of numbers")
    table.apply(f'action "Deal"; when taken; {deal}; end; end; every 2 days; {deal}; Ann gains 1 / 0 points; end')
    table.do("Ann", "do", action="Deal")
    told = table.do("Bob", "todo")
    assert told.count("in secret") == 1
    assert "Bob's hand, in secret: now 1, 2 and 3." in told
    table.wait(days=3)
    assert "suspended" in table.story
    assert "in secret" not in table.do("Bob", "todo") + table.story


def test_the_precedence_rule_follows_seniority_there_and_back(table):
    built_in = table.rule(9)
    table.adopt(effects="change rulebook.fields to power = 1, strength = 1; change rulebook.seniority to strength")
    assert "the greater strength prevails" in table.rule(9)
    table.apply("change rulebook.seniority to power")
    assert "the greater power prevails" in table.rule(9)
    assert "Automated: the bot" in table.do("Bob", "rule", number=9)
    table.apply("change rulebook.seniority to none")
    assert table.rule(9) == built_in
    assert "Automated: the bot" in table.do("Bob", "rule", number=9)


def test_annulling_a_change_of_seniority_puts_the_precedence_rule_back(table):
    built_in = table.rule(9)
    table.apply("change rulebook.fields to power = 1")
    table.apply(f"annul proposal {table.adopt(effects='change rulebook.seniority to power')}")
    assert table.rule(9) == built_in


def test_a_precedence_rule_in_the_players_words_falls_out_of_step_with_seniority(table):
    table.apply('change rulebook.fields to power = 1; reword rule 9 as "The lower number wins."')
    table.admin("confirm", rule=9)
    table.apply("change rulebook.seniority to power")
    assert table.rule(9) == "The lower number wins."
    assert "does not show `rulebook.seniority`" in table.do("Bob", "rule", number=9)


def test_the_assemblys_precedence_rule_never_speaks_of_the_greater_none(new_table):
    table = new_table("assembly")
    table.apply("change rulebook.seniority to none")
    assert table.rule(3).startswith("Of two conflicting rules the one with the lower number prevails")


@pytest.mark.parametrize("word", ["in", "from"])
def test_one_passage_is_deleted_without_everywhere(table, word):
    table.apply('enact "Tea (hot) at [four] or [five]." as rule 50')
    table.apply(f'delete from "(" to ")" {word} rule 50')
    assert "has no passage" in table.bad(f'delete from "(" to ")" {word} rule 50')
    assert "`everywhere in`" in table.bad(f'delete from "[" to "]" {word} rule 50')
    assert table.rule(50) == "Tea at [four] or [five]."


def test_a_subrule_has_its_sections_number_and_is_told_apart_as_the_manual_says(table):
    table.apply('change rulebook.numbering to outline; enact "Hot." titled "Tea" under rule 2')
    assert table.ask('rule "Tea"\'s number') == 2
    table.apply('if rule "Tea" is rule 2.1 and rule "Tea" is not rule 2; announce "See {rule 2.1}!"; end')
    assert "See rule 2.1!" in table.story


def test_the_manuals_fire_covers_its_map_within_the_steps_that_it_states(table, monkeypatch):
    table.apply(example('kind "Spark"'))
    monkeypatch.setattr(isolation, "_EVENT_BUDGETS", ((40_000, 4_000),))
    table.wait(hours=6)
    assert table.ask("count(sparks)") > 10
    table.wait(hours=12)
    assert table.ask("count(sparks)") == 0
    burnt = "burnt(remainder(number, 13) - 6, round down(number / 13) - 6)"
    assert table.ask(f"sum(numbers(0, 168), if({burnt}, 1, 0))") == 11 * 11
    assert "⚠️" not in table.story


@pytest.mark.parametrize(
    ("fields", "results"),
    [
        (["rival=2", "rival=3", ""], ["passed", "defeated", "passed"]),
        (["needs=2", "needs=3", ""], ["passed", "passed", "passed"]),
        (["needs=2", "needs=2", "rival=1"], ["defeated", "defeated", "passed"]),
        (["rival=2", "rival=3", "rival=1"], ["defeated", "defeated", "passed"]),
    ],
)
def test_the_manuals_dependencies_hold_for_later_proposals_and_in_a_circle(table, fields, results):
    table.apply(example('field "rival"'))
    authors = {table.propose(author, f"{author} pours."): author for author in ("Ann", "Bob", "Cleo")}
    for (number, author), named in zip(authors.items(), fields, strict=True):
        if named:
            table.do(author, "revise", proposal=number, fields=named)
    for number in authors:
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes")
    for number in (1, 2, 3):
        table.wait_for_result(number)
    assert [table.status(number) for number in (1, 2, 3)] == results
    assert "⚠️" not in table.story
