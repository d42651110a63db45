"""Offices, teams, judging and guards on rules do what they read as where two features meet."""

import pytest

from tests.harness.table import Refused

TEA = 'enact "Tea is at four." titled "Tea"'
APPEAL = 'disputes are judged by Bob\nthe verdicts are list("TRUE", "FALSE")\n'


@pytest.mark.parametrize(
    ("guard", "too_much", "fine"),
    [
        (
            "a rule is enacted or amended, if length(rule's text) > 30",
            'append "Cake follows, and then more tea." to rule "Tea"',
            'append "Sharp." to rule "Tea"',
        ),
        (
            'a rule is retitled, if rule\'s title contains "coffee"',
            'retitle rule "Tea" as "Coffee"',
            'retitle rule "Tea" as "High Tea"',
        ),
        (
            "a rule's field is set, if rule's power > 3",
            'set rule "Tea"\'s power to 4',
            'set rule "Tea"\'s power to 3',
        ),
        (
            "a rule is enacted, if rule's power > 3",
            'enact "Sit."\nset the new rule\'s power to 4',
            'enact "Sit."\nset the new rule\'s power to 3',
        ),
    ],
    ids=["text", "title", "field", "new rule's field"],
)
def test_a_guard_limits_what_a_change_makes_of_a_rule(table, guard, too_much, fine):
    table.apply(f"change rulebook.fields to power = 1\n{TEA}")
    table.apply(f"forbid when {guard}")
    with pytest.raises(Refused, match="Rule 11 forbids that"):
        table.propose("Ann", effects=too_much, kind="state")
    assert "takes effect" in table.told(table.adopt, effects=fine, kind="state")


def test_a_standing_rule_skips_only_the_edit_that_would_pass_a_limit(table):
    table.apply(TEA)
    table.apply("forbid when a rule is amended, if length(rule's text) > 30")
    table.apply('every day\nappend "Cake follows, and then more tea." to rule 10\nappend "Sit." to rule 10\nend')
    table.wait(days=1)
    assert table.rule(10) == "Tea is at four. Sit."


@pytest.mark.parametrize(
    "change",
    [
        'replace "Tea" with "Cake" in rule 10\nreplace "four" with "five" in rule 10',
        'for rule 10\nevery week\nannounce "Tea!"\nend\nend',
        "rule 10 overrides rule 11",
    ],
    ids=["two edits", "new effects", "an override"],
)
def test_each_amendment_is_heard_as_one_change(table, change):
    table.apply(TEA)
    table.apply("when a rule is changed, if rule is rule 10\nAnn gains 1 point\nend")
    table.apply(change)
    assert table.has("Ann", "points") == 1
    table.apply('append "Sit." to rule 10')
    assert table.has("Ann", "points") == 2


def test_replace_warns_if_it_finds_only_part_of_a_word(table):
    table.apply('enact "Pay 15 points, or 4 gems."')
    assert "only part" not in table.apply('replace "4" with "6" in rule 10')
    assert table.rule(10) == "Pay 15 points, or 6 gems."
    assert "“5” is only part of a longer word or number" in table.apply('replace "5" with "7" in rule 10')


def test_the_new_rule_is_refused_in_a_later_block_that_enacts_none(table):
    assert "no rule is new" in table.bad(f"{TEA}\nafter 1 day\nrepeal the new rule\nend")
    table.apply(f'after 1 day\n{TEA}\nappend "Sit." to the new rule\nend')
    table.wait(days=1)
    assert table.rule(10) == "Tea is at four. Sit."


@pytest.mark.parametrize("ending", ["cancel the election for Speaker", "Ann gains 1 point"], ids=["cancelled", "empty"])
def test_an_early_election_that_chooses_nobody_does_not_lengthen_the_term(table, ending):
    table.apply('office "Speaker"\nterm: 3 days\nelection: 1 day\nend\nAnn becomes Speaker')
    table.wait(days=1)
    table.apply("hold an election for Speaker")
    table.apply(ending)
    table.wait(hours=47)
    assert not table.ask("electing Speaker")
    table.wait(hours=1)
    assert table.ask("electing Speaker")


def test_a_term_that_runs_out_during_an_empty_election_ends_with_it(table):
    table.apply('office "Speaker"\nterm: 2 days\nend\nAnn becomes Speaker')
    table.wait(days=1)
    table.apply("hold an election for Speaker")
    table.wait(days=2)
    assert table.ask("Speaker is nobody")


def test_a_lot_that_can_fall_on_an_ineligible_successor_draws_a_warning(table):
    office = 'office "{}"\nsuccessor: random({})\nonly if player is Dev\nend'
    assert "vacant for a day" in table.apply(office.format("Speaker", "players"))
    assert "vacant for a day" not in table.apply(office.format("Clerk", "players where player is Dev"))


def test_a_team_tests_where_a_player_comes_from_before_they_move(table):
    table.apply(
        'team "Red"\nend\nteam "Blue"\nonly if player\'s team is not Red\nend\n'
        'team "Guard"\nonly if player\'s team is Red\nend\nBob joins Red'
    )
    assert "Bob can't join Blue" in table.bad("set Bob's team to Blue")
    table.apply("set Bob's team to Guard")
    assert [team.name for team in table.ask("Bob's teams")] == ["Guard"]


def rule_on_one(table, effects):
    table.apply(APPEAL + effects)
    table.do("Ann", "dispute", text="Is tea a meal?")
    table.do("Bob", "judge", dispute=1, text="It is.", verdict="TRUE")


@pytest.mark.parametrize("line", ["rulings are overruled if turn < 0", "appeals are judged by Cleo"])
def test_a_rule_about_appeals_gives_three_days_for_them(table, line):
    rule_on_one(table, line)
    table.wait(hours=71)
    assert "Your vote is in" in table.do("Ann", "overrule", dispute=1)
    table.wait(hours=1)
    assert "no longer open" in table.refusal("Dev", "overrule", dispute=1)


@pytest.mark.parametrize(("event", "needed"), [("is overruled", 1), ("becomes final", 2)])
def test_a_block_that_hears_a_ruling_end_reads_its_verdict_and_objectors(table, event, needed):
    rule_on_one(
        table,
        f"rulings are overruled if count(dispute's objectors) >= {needed}\n"
        f"when a ruling {event}, if dispute's verdict = \"TRUE\"\nfirst(dispute's objectors) gains 1 point\nend",
    )
    table.do("Dev", "overrule", dispute=1)
    table.wait(days=3)
    assert table.everyones("points") == [0, 0, 0, 1]


def test_a_judge_who_was_only_replaced_can_judge_later(table):
    table.apply(APPEAL)
    table.do("Ann", "dispute", text="Is tea a meal?")
    table.apply("assign dispute 1 to Dev")
    table.do("Dev", "recuse", dispute=1)
    assert table.ask("dispute 1's judge is Bob")


def test_a_guard_against_amendment_is_not_got_round_by_suspending_its_rule(table):
    table.apply("forbid when a rule is amended or repealed, if rule = this rule")
    with pytest.raises(Refused, match="Rule 10 forbids that"):
        table.propose("Ann", effects="suspend rule 10", kind="state")


@pytest.mark.parametrize("effects", ['office "Bob"\nend', 'team "Bob"\nend', "the game has Bob, which is a player"])
def test_a_rule_cannot_take_over_a_players_name(table, effects):
    assert "“Bob” is a player's name" in table.bad(effects)
