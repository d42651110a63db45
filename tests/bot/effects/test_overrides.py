"""Overrides, exceptions and `allow` lift a rival only as far as precedence lets them."""

from itertools import combinations
from random import Random
from types import SimpleNamespace

import pytest

from bot.effects.run import interventions
from bot.effects.run_state import run_state
from bot.engine import players
from bot.engine.law import by_precedence, prevails
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer
from tests.harness.effects import (
    TAGGED_TEA,
    table_that_stays_active,  # noqa: F401
)
from tests.harness.table import Refused

STOP = 'action "Stop"; when taken; nobody wins; end; end'
RIVALS = ["instead when the game ends; Bob gains 1 point; end", "forbid when the game ends"]
GUARD = "forbid when a rule is changed, if rule = this rule"


def enact(table, title, effects):
    table.adopt(kind="state", effects=f'enact "{title}." titled "{title}"\n{effects}')


def test_a_rule_can_make_an_exception_to_an_unguarded_equal(table):
    table.apply('enact "No gifts." as rule 50; forbid when a player gives points; Ann gains 5 points')
    table.apply("allow when a player gives points, if amount = 1")
    gift = {"player": "Bob", "item": "points"}
    table.do("Ann", "give", **gift, amount="1")
    assert "Rule 50 forbids" in table.refusal("Ann", "give", **gift, amount="2")
    table.apply("forbid when a rule is changed, if rule is rule 50")
    table.apply("allow when a rule is changed")
    assert "Rule 50 forbids" in table.refusal("Ann", "give", **gift, amount="1")
    assert "forbids that" in table.do("Bob", "propose", kind="repeal", rule=50)
    assert table.has("Bob", "points") == 1


@pytest.mark.parametrize(("power", "rules_left"), [(3, 1), (1, 0)])
def test_only_a_stronger_rule_can_make_an_exception_to_a_guard(table, power, rules_left):
    table.apply("change rulebook.fields to power = 1; change rulebook.seniority to power")
    table.apply("forbid when a rule is enacted")
    table.apply(
        f'enact "Tea." as rule 50; set rule 50\'s power to {power}; allow when a rule is enacted\n'
        'every 2 days; enact "Again."; end'
    )
    table.wait(days=3)
    assert table.ask('count(rules where rule\'s text = "Again.")') == rules_left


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


def test_an_exception_is_as_strong_as_the_proposal_that_wrote_it(table):
    table.apply("""field "index"; default: 1; end; Bob gains 5 points; forbid when a player gives points
        forbid when a rule is amended, if rule is this rule and proposal's index < 3""")
    table.adopt(effects="allow when a player gives points")
    assert "Rule 10 forbids that" in table.refusal("Bob", "give", player="Ann", item="points", amount=1)
    table.adopt("Gifts are free.", effects="allow when a player gives points", fields="index=3")
    table.do("Bob", "give", player="Ann", item="points", amount=1)
    assert table.has("Ann", "points") == 1


def test_each_pair_of_rules_is_weighed_once_and_paid_for(table, monkeypatch):
    table.apply("forbid when a player gives points\n" * 50)
    table.apply("allow when a player gives points\n" * 50 + "Ann gains 1 point")
    beats, weighed = interventions._beats, []
    monkeypatch.setattr(interventions, "_beats", lambda *given: weighed.append(given) or beats(*given))

    def steps(game):
        ann, bob, *_ = players.seated(game)
        before = run_state(game).steps_spent
        assert game.hooks.objection(Transfer(things.named(game, "points"), 1, ann, bob, Cause.GIFT)) is None
        return run_state(game).steps_spent - before

    assert table.in_a_trial(steps) >= 10
    assert len(weighed) == 1


def test_a_rule_that_is_spared_is_no_longer_overridden(table):
    table.apply("proposals pass if yes")
    table.apply("proposals pass if no")
    passing = f"proposal {table.propose('Ann')}'s passing"
    table.apply("rule 11 overrides every other rule")
    assert not table.ask(passing)
    table.apply("rule 11 overrides every other rule but rule 10")
    assert table.ask(passing)


def test_a_rule_can_override_all_but_one(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    table.adopt("Mine first.", effects="this rule overrides every other rule but rule 51")

    def beaten(game):
        return [prevails(game.law.book()[-1], game.law.find(each)) for each in ("1", "50", "51")]

    assert table.look(beaten) == [True, True, False]


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("lift", ["this rule overrides every other rule", "allow when the game ends"])
@pytest.mark.parametrize("armour", ["", "make this rule immutable", GUARD])
def test_an_override_or_an_allow_lifts_a_rival_unless_it_is_stronger_or_guarded(table, rival, lift, armour):
    table.apply(f'enact "Old." titled "Old"\n{rival}\n{armour}')
    enact(table, "Stop", f"{STOP}\n{lift}")
    table.do("Bob", "do", action="Stop")
    assert ("The game is over" in table.story) is (not armour)


def test_an_override_does_nothing_for_effects_that_the_first_release_stored(table):
    table.apply(RIVALS[1])
    enact(table, "Stop", f"{STOP}\nthis rule overrides every other rule")
    table.change(lambda game: setattr(game.law.version(game.law.find("Stop")), "names", {}))
    table.do("Bob", "do", action="Stop")
    assert "The game would end" in table.story


def test_allow_lifts_who_may_propose_and_vote_and_an_override_does_not(table):
    table.apply("a player may propose if player is not Cleo; a player may vote if player is not Cleo")
    table.apply('enact "Top." titled "Top"; this rule overrides every other rule; the game has pot')
    assert "You can't propose" in table.do("Cleo", "propose", text="Tea.")
    table.apply("allow when a player proposes; allow when a player votes")
    table.vote(table.propose("Cleo", "Tea."), Cleo="yes")
    assert table.ask("Cleo is in proposal 1's yes voters") is True


@pytest.mark.parametrize("naming", ["this rule", "the new rule", 'rule "Loans"'])
def test_a_new_rule_overrides_another(table, naming):
    table.apply(TAGGED_TEA)
    table.adopt(kind="state", effects=f'enact "Lend." titled "Loans"; the game has pot; {naming} overrides %tea')
    assert table.look(lambda game: game.law.find("Loans").overrides == [game.law.find("Tea").id])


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


def test_an_override_of_a_stronger_rule_is_said_to_be_void(table):
    table.apply('enact "A." titled "Tea"; enact "B." titled "Cake"; enact "C." titled "Pie"; transmute rule "Tea"')
    assert "override is void" in table.apply('rule "Cake" overrides rule "Tea"')
    assert "override is void" not in table.apply('rule "Cake" overrides rule "Pie"')


def test_a_right_to_propose_lifts_the_ordinary_kinds_condition_and_no_others(table):
    table.apply('proposal "ordinary"; only if player is Ann; end; proposal "Decree"; only if player is Ann; end')
    table.apply("allow when a player proposes, if player is Bob")
    assert "on ordinary proposals" in table.ask("last(rules)'s text")
    assert table.propose("Bob", "Tea.")
    assert "does not allow" in table.do("Cleo", "propose", text="Tea.")
    assert "does not allow" in table.do("Bob", "propose", text="Tea.", kind="Decree")


@pytest.mark.clause("roster.4")
def test_an_override_holds_past_a_rule_between_and_settles_only_what_both_rules_decide(table):
    table.apply("""enact "Old." titled "Old"; proposals pass if no; each player's vote weighs 4""")
    table.apply("""enact "Between."; each player's vote weighs 2""")
    table.apply('enact "New." titled "New"; proposals pass if yes')
    table.apply('rule "New" overrides rule "Old"')
    table.vote(number := table.propose("Ann"), Ann="yes")
    assert table.ask(f"proposal {number}'s passing")
    assert table.ask(f"proposal {number}'s ayes") == 4


def test_every_claim_is_honoured_unless_claims_go_in_a_circle():
    for chance in map(Random, range(200)):
        rules = [SimpleNamespace(id=n, shown=str(n), overrides=[], yields_to=[]) for n in range(7, 14)]
        for rule in rules:
            rule.immutable = chance.random() < 0.2
        by_number = sorted(rules, key=lambda rule: not rule.immutable)
        chance.shuffle(rules)
        assert by_precedence(rules) == by_number
        # Claims that all follow one shuffled order can't make a circle.
        claims = chance.sample([*combinations(rules, 2)], chance.randint(1, 8))
        for upper, lower in claims:
            if chance.random() < 0.5:
                upper.overrides.append(lower.id)
            else:
                lower.yields_to.append(upper.id)
        order = by_precedence(rules)
        assert [rule.immutable for rule in order] == [rule.immutable for rule in by_number]
        assert all(order.index(a) < order.index(b) for a, b in claims if a.immutable == b.immutable)
