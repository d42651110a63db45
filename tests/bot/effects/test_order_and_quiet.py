"""A proposal's effects are one step, bookkeeping can be quiet, and refusals and questions say what a player needs."""

from dataclasses import replace
from datetime import timedelta
from hashlib import sha256

import pytest

from bot.api import when
from bot.effects.run import scripts
from models import Prompt

HEARS_ITSELF = """enact "A." titled "A"; repeal rule "Old"; set the new rule's strength to 5
when a rule is enacted, if rule is this rule; Ann gains rule's strength points; repeal this rule; end"""
GUARD = 'enact "Stay." as rule 50; forbid when a rule is {}, if rule = this rule'


def rehearsed(table, effects):
    return table.in_a_trial(lambda game: scripts.rehearse(game, effects))


def test_a_new_rule_hears_its_enactment_once_the_one_off_statements_are_over(table):
    table.apply('change rulebook.fields to strength = 1; enact "Old." titled "Old"')
    table.adopt("Fleeting.", kind="state", effects=HEARS_ITSELF)
    assert (table.has("Ann", "points"), table.ask('rule "A" exists')) == (5, False)


def test_a_rehearsal_sets_off_listeners_no_sooner_than_a_real_run(table):
    table.apply("each player has coins, never below 0; when a player gains points; player gains 1 coin; end")
    effects = "Ann gains 1 point; Ann pays 1 coin to Bob"
    assert [each.replace("**", "") for each in rehearsed(table, effects).obstacles] == [table.bad(effects)]


@pytest.mark.parametrize("strip", ["no standing effects", "allow when a rule is repealed"])
def test_a_proposal_cannot_strip_a_rules_guard_and_repeal_it(table, strip):
    table.apply(GUARD.format("repealed"))
    effects = f"for rule 50; {strip}; end"
    assert "Rule 50 forbids that" in table.do("Ann", "propose", kind="repeal", rule=50, effects=effects)
    table.adopt("Go.", kind="state", effects=f"{effects}; repeal rule 50", despite="Rule 50 forbids that")
    assert 50 in table.book()
    table.adopt("First.", kind="state", effects=effects)
    table.adopt("Second.", kind="state", effects="repeal rule 50")
    assert 50 not in table.book()


@pytest.mark.parametrize(
    ("effects", "warning"),
    [
        (GUARD.format("repealed"), "can be amended away"),
        (GUARD.format("repealed or amended"), None),
        (GUARD.format("changed"), None),
        ('period "Tide"; starts: every 84 hours; end; begin Tide', "begins at once"),
        ('period "Tide"; starts: every Sunday at 00:00; end; begin Tide', None),
        ('period "Tide"; starts: every calendar month; end; begin Tide', None),
    ],
)
def test_an_author_is_warned_of_a_weak_guard_and_a_needless_begin(table, effects, warning):
    assert [warning in each for each in rehearsed(table, effects).cautions] == [True] * bool(warning)


def test_a_ban_follows_a_former_player_through_a_change_of_name(table):
    table.apply("the game has outlaw, which is a player; set outlaw to Bob")
    table.apply("forbid when a player joins, if returning and former player is outlaw; remove Bob from the game")
    table.people["Robert"] = replace(table.person("Bob"), name="Robert")
    assert "forbids that" in table.refusal("Robert", "join")
    assert "Welcome" in table.do("Eve", "join")


@pytest.mark.parametrize(
    ("among", "votes", "winner"),
    [('"👍", "🍰"', ("🍰", "🍰"), "🍰"), ('"a", "b"', ("a", "b"), ""), ("-1, 1", ("1", "1"), "1"), ("1, 2", "12", "0")],
)
def test_a_poll_can_be_among_texts_or_numbers(table, among, votes, winner):
    table.apply(f'poll list(Ann, Bob) "Which?", among list({among}); when counted; announce "({{winner}})"; end; end')
    assert f"({winner})" in table.told(table.answer, Ann=votes[0], Bob=votes[1])


def test_an_option_with_braces_is_refused(table):
    assert "use `, among`" in table.bad('ask Ann "Which?"; option "{turn}"; end; end')


def test_sha256_hashes_the_exact_bytes(table):
    assert table.ask('sha256("abc")') == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert table.ask('sha256("Thé  Vert")') == sha256(b"Th\xc3\xa9  Vert").hexdigest()


def test_quiet_values_idle_settings_and_one_sided_dice_are_not_announced(table):
    table.apply(
        "the game quietly has seen, which is a list of players; the game quietly has depth(x); the game has pot\n"
        'each player quietly has tally; each player has fuel, whole; kind "Ship"; quietly has hull; end\n'
        "create a Ship"
    )
    told = table.told(
        table.apply,
        "add random(list(Ann)) to seen; add 2 to depth(1); set Bob's tally to 3; set Ship 1's hull to 4\n"
        "set pot to 0; set Ann's fuel to 0; set pot to count(seen) + depth(1) + Bob's tally + Ship 1's hull",
    )
    assert [line for line in told.splitlines() if ": now" in line or "added" in line or "🎲" in line] == [
        "The game's pot: now 10 (was 0)."
    ]


def test_a_one_off_question_names_its_proposal(table):
    number = table.adopt("Ask.", kind="state", effects='ask Bob "Tea?"; option "Yes"; Bob gains 1 point; end; end')
    assert f"proposal {number} asks" in str(table.look(prompt_texts))


def prompt_texts(game):
    return [each.question for each in game.state.all(Prompt)]


@pytest.mark.parametrize(("per", "days"), [("calendar day", 1), ("calendar week", 7), ("Tide", 3)])
def test_a_limit_says_when_it_lifts(table, per, days):
    table.apply(f'period "Tide"; starts: every Thursday at 00:00; end; action "Nap"; limit: 1 per {per}; end')
    table.do("Ann", "do", action="nap")
    lifts = table.now.replace(hour=0, minute=0) + timedelta(days)
    assert f"next {table.look(lambda game: when(game, lifts))}." in table.refusal("Ann", "do", action="nap")


def test_a_kind_can_count_the_silent_against_unanimity(table):
    table.apply('proposal "Charter"; threshold: unanimity; basis: active players; end')
    table.vote(number := table.propose("Ann", kind="Charter"), Ann="yes")
    table.wait_for_result(number)
    assert table.status(number) == "defeated"
