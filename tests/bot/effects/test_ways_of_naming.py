"""A rule, a list's items, an act, a cost and an action can each be named in the ways that a drafter would try."""

import re

import pytest

from bot.effects.check.matching import slot_kinds
from cogs.core.rulebook.rules import RULE
from tests.harness.table import Refused

TEA = 'enact "Tea is at four." titled "Tea"; set the new rule\'s tag to "tea"'
NAMINGS = ["this rule", "the new rule", 'rule "Tea"', "%tea"]


@pytest.fixture
def table(new_table):
    return new_table("blank")


def test_every_statement_that_takes_a_rule_takes_any_name_for_it(table):
    table.apply(TEA)
    verbs = table.look(lambda game: [each for each in game.library.verbs if each.scope.in_force(game)])
    examples = [each.example for each in verbs if any(kind in ("rule", RULE) for kind in slot_kinds(each.run).values())]
    assert len(examples) > 20
    lines = {re.sub(r"rule \d+|this rule", naming, each) for each in examples for naming in NAMINGS}
    table.apply("\n".join(["when a proposal fails", *sorted(lines), "end"]))


@pytest.mark.parametrize("naming", ["this rule", "the new rule", 'rule "Loans"'])
def test_a_new_rule_overrides_another(table, naming):
    table.apply(TEA)
    table.adopt(kind="state", effects=f'enact "Lend." titled "Loans"; the game has pot; {naming} overrides %tea')
    assert table.look(lambda game: game.law.find("Loans").overrides == [game.law.find("Tea").id])


def test_an_input_takes_a_rules_title_and_an_action_its_other_name(table):
    table.apply(TEA)
    table.apply(
        'action "Cite"; also called: Quote, Name it; input: law is a rule; when taken; announce law\'s text; end; end'
    )
    for name, details in (("Cite", "tea"), ("Quote", "%tea"), ("name it", "10")):
        assert "Tea is at four." in table.told(table.do, "Bob", "do", action=name, details=details)


@pytest.mark.parametrize("wrapped", ["shuffled({})", "first(2, {})", "distinct({})", "last(2, ranked({}, 1d6))"])
def test_a_lists_singular_is_carried_through(table, wrapped):
    table.apply("the game has hopefuls, which is a list of players; set hopefuls to list(Ann, Bob); Bob gains 1 point")
    table.apply(f"first(ranked({wrapped.format('hopefuls')}, hopeful's points)) gains 2 points")
    assert table.has("Bob", "points") == 3


@pytest.mark.parametrize(
    "events", [("proposes", 'does "propose"'), ("takes any action", "proposes"), ("proposes", "takes any action")]
)
def test_an_allow_lifts_a_forbid_that_names_proposing_otherwise(table, events):
    table.apply(f"forbid when a player {events[0]}; allow when a player {events[1]}, if player is Bob")
    table.propose("Bob", "Tea is at four.")
    with pytest.raises(Refused, match="forbids"):
        table.propose("Cleo", "Tea is at five.")


def test_an_allow_lifts_a_forbid_that_names_voting_otherwise(table):
    proposal = table.propose("Bob", "Tea is at four.")
    table.apply('forbid when a player does "vote"; allow when a player votes, if player is Cleo')
    table.vote(proposal, Cleo="yes")
    with pytest.raises(Refused, match="forbids"):
        table.vote(proposal, Dev="yes")


@pytest.mark.parametrize(
    "events", [('does "give"', "gives points, if payee"), ("gives points", 'does "give", if target')]
)
def test_an_allow_lifts_a_forbid_that_names_a_gift_otherwise(table, events):
    table.apply(f"Bob gains 9 points; forbid when a player {events[0]}; allow when a player {events[1]} is Cleo")
    table.do("Bob", "give", player="Cleo", item="points", amount="2")
    assert "forbids" in table.refusal("Bob", "give", player="Dev", item="points", amount="2")


def test_a_cost_is_paid_in_an_input(table):
    table.apply(
        'each player has gems, starting at 3; action "Muse"; cost: 2 payment; input: payment is a quantity; end'
    )
    table.do("Bob", "do", action="Muse", details="gems")
    assert table.has("Bob", "gems") == 1
    assert "costs 2 gems; you have 1" in table.refusal("Bob", "do", action="Muse", details="gems")


def test_a_player_who_is_made_to_pay_and_cannot_is_named(table):
    table.apply('action "Feed"; cost: 10 points; end; action "Nag"; when taken; Cleo does "Feed"; end; end')
    refusal = table.refusal("Bob", "do", action="Nag")
    assert "Cleo has 0" in refusal
    assert "you have" not in refusal


def test_calendar_starts(table):
    assert table.ask("start of week(date(2026, 3, 1) + 5 hours) = date(2026, 2, 23)")
    assert table.ask("start of day(date(2026, 3, 9) + 5 hours) = date(2026, 3, 9)")
    assert table.ask("start of month(date(2026, 13, 9)) = date(2027, 1, 1)")


def test_a_summary_is_the_text_or_else_what_the_effects_do(table):
    table.propose("Bob", "Tea is at four.")
    table.do("Cleo", "propose", kind="state", effects='enact "Milk goes in last." titled "Milk"')
    assert table.ask("proposal 1's summary = \"Tea is at four.\" and proposal 2's text is empty")
    assert table.ask('contains(proposal 2\'s summary, "Milk goes in last.")')


def test_a_field_lists_proposals(table):
    table.apply('field "needs"; type: list of proposals; end')
    table.propose("Ann", "Tea.")
    table.propose("Bob", "Cake.")
    table.propose("Cleo", "Pie.", fields="needs=1, 2")
    assert table.ask("count(proposal 3's needs where need's open)") == 2


@pytest.mark.parametrize(("own", "paid"), [("", 1), ("the game has voters, which is a list of players; ", 0)])
def test_an_election_gives_its_voters_unless_the_game_has_its_own(table, own, paid):
    table.apply(
        f'{own}office "Chair"; election: 1 day; end; '
        "when an election for Chair ends; Dev gains count(voters) points; end"
    )
    table.wait(minutes=5)
    table.answer(Bob="Cleo")
    table.wait(days=1)
    assert table.has("Dev", "points") == paid


def test_a_waiting_block_still_names_a_destroyed_thing(table):
    table.apply('kind "Post"; end; create a Post; after 1 hour; announce "Your {post} is gone"; end; destroy post')
    table.wait(hours=2)
    assert "Your Post 1 is gone" in table.story


def test_a_top_up_doubles_every_gain(table):
    table.apply("when a player gains points, if acting rule is not this rule; player gains amount points; end")
    table.adopt(kind="state", effects="Dev gains 3 points")
    assert table.has("Dev", "points") == 6


def test_a_symbol_is_refused_as_a_name_with_somewhere_to_put_it(table):
    assert "each player shows" in table.bad('points are also called "$"')
