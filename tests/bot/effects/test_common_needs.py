"""What real games' proposals often ask for can be said directly, and does what it says."""

from calendar import SUNDAY, WEDNESDAY

import pytest

from tests.harness.table import Refused


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days")
    return table


def test_annulling_a_proposal_puts_back_its_rules_effects_and_gains(table):
    table.apply('enact "Pay one." as rule 50; action "Earn"; when taken; player gains 1 point; end; end')
    raised = 'action "Earn"; when taken; player gains 100 points; end; end; Bob gains 5 points'
    first = table.adopt("Pay a hundred.", kind="amend", rule=50, effects=raised)
    table.apply("Bob gains 2 points")
    table.adopt("Never mind.", effects=f"annul proposal {first}")
    table.do("Cleo", "do", action="earn")
    assert table.everyones("points") == [0, 2, 1, 0]
    assert "Pay one." in table.rule(50)
    assert table.status(first) == "void"
    table.apply(f"annul proposal {first}")
    assert table.has("Bob", "points") == 2


def test_a_proposal_can_depend_on_the_one_that_it_annuls(table):
    first = table.propose("Ann", "Tea is at four.", effects="Bob gains 5 points")
    second = table.propose("Bob", "No tea.", effects=f"only if proposal {first} passes; annul proposal {first}")
    for number in (first, second):
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(second)
    assert (table.status(first), table.status(second), table.has("Bob", "points")) == ("void", "passed", 0)
    assert "Not put back" not in table.story
    assert table.ask('count(rules where contains(rule\'s text, "Tea is at"))') == 0


def test_an_open_proposal_and_one_that_is_being_applied_can_be_annulled(table):
    table.apply(f"annul proposal {(number := table.propose('Ann'))}")
    assert table.status(number) == "void"
    table.apply("when a rule is enacted, if rule is not this rule; annul rule's last proposal; end")
    number = table.propose("Ann", "Tea is at four.", effects="Bob gains 5 points")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert (table.status(number), table.has("Bob", "points")) == ("void", 0)
    assert table.ask('count(rules where contains(rule\'s text, "Tea is at"))') == 0


def test_annulling_gets_round_no_guard(table):
    table.apply('enact "Old." as rule 50')
    first = table.adopt("New.", kind="amend", rule=50)
    table.apply("forbid when a rule is changed, if rule is rule 50")
    assert "forbids that" in table.do("Bob", "propose", text="Back.", effects=f"annul proposal {first}")


def test_annulling_in_an_outline_restores_numbers_and_references(table):
    table.apply('enact "Tea." titled "Tea"; change rulebook.numbering to outline')
    tea = table.look(lambda game: game.law.find("Tea").shown)
    table.apply(f'enact "See rule {tea}." titled "Note"')
    before = table.book()
    first = table.adopt("Shuffle.", kind="state", effects='enact "Cake." before rule "Tea"')
    table.adopt("Back.", kind="state", effects=f"annul proposal {first}")
    assert table.book() == before
    assert table.ask(f'if(rule "Note"\'s text = "See rule {tea}.", 1, 0)') == 1


def test_rules_can_read_what_a_proposal_changes_and_who_changed_a_rule(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    table.apply("when a rule is amended, if rule is rule 51; rule's last proposal's author gains 3 points; end")
    number = table.propose("Bob", "Uno.", kind="amend", rule=50, effects='append "Dos." to rule 51')
    assert table.ask(f"sum(proposal {number}'s changed rules, rule's number)") == 50
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert table.ask(f"sum(proposal {number}'s changed rules, rule's number)") == 101
    assert table.has("Bob", "points") == 3
    assert table.ask("if(rule 51's first proposal is nothing, 1, 0)") == 1


def test_a_guard_can_hold_a_proposal_to_one_rule(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    changed = "proposal's changed rules"
    table.apply(f"forbid when a rule is changed, if count({changed}) > if(rule is in {changed}, 1, 0)")
    for effects in ("repeal rule 50; repeal rule 51", 'enact "A."; enact "B."', 'enact "A."; repeal rule 50'):
        assert "forbids that" in table.do("Bob", "propose", text="Two.", kind="state", effects=effects)
    table.adopt("One.", kind="state", effects='append "Uno." to rule 50; retitle rule 50 as "Uno"')
    assert "Uno." in table.rule(50)


def test_a_proposal_takes_effect_only_if_its_condition_holds_beforehand(table):
    table.apply('enact "Old." titled "Basics"')
    effects = 'only if rule "Basics" exists; repeal rule "Basics"; Bob gains 1 point'
    first, second = (table.propose(name, f"By {name}.", effects=effects) for name in ("Ann", "Bob"))
    for number in (first, second):
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(second)
    assert (table.has("Bob", "points"), table.status(second)) == (1, "passed")
    assert table.ask('count(rules where rule\'s text = "By Bob.")') == 0
    assert f"Proposal {second} has no effect, since it needs: rule “Basics” exists." in table.story
    assert "⚠️" not in table.story
    assert table.ask('if(rule "Basics" does not exist and rule 1 exists, 1, 0)') == 1


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("every day; only if turn > 1; Ann gains 1 point; end", "write `if …` and `end`"),
        ("only if proposal 99 passes", "no proposal 99"),
        ("only if 1d6 = 1", "dice"),
        ("Ann gains random(1, 10) points", r"random\(numbers\(1, 10\)\)"),
        ('action "Go"; limit: 1 per day; limit: 3 per week; end', "Only one `limit:`"),
        ('item "Hat"; cost: 1 point; limit: 1 per day; end', "forbid when a player buys"),
        ("when this rule is repealed; Ann gains 1 point; end", "would never run"),
        ("when a rule is repealed, if rule = this rule; Ann gains 1 point; end", "would never run"),
        ("the game has pot, starting at 0, never below 0", "give this value a floor"),
        ("for rule 1; Ann gains 1 point; end", "happens only once"),
        ("every day; for rule 1; end; end", "outside every other block"),
    ],
)
def test_a_draft_that_would_not_do_what_it_seems_to_is_refused_with_the_way_to_say_it(table, effects, advice):
    with pytest.raises(Refused, match=advice):
        table.propose("Ann", effects=effects)


def test_an_input_can_be_a_list(table):
    table.apply('item "Rock"; end; item "Stick"; end')
    table.adopt(
        effects='action "Treat"; input: guests is a list of players; input: gifts is an optional list of items\n'
        "when taken; for each guest in guests; guest gains 1 point\n"
        "for each gift in gifts; guest gains gift; end; end; end; end"
    )
    table.do("Ann", "do", action="treat", details="Bob, Cleo, Bob")
    table.do("Ann", "do", action="treat", details="guests: Dev, gifts: 2 Rocks, Stick")
    assert table.everyones("points") == [0, 1, 1, 1]
    assert (table.has("Dev", "Rock"), table.has("Dev", "Stick")) == (2, 1)
    assert "Zed" in table.refusal("Ann", "do", action="treat", details="Bob, Zed")
    assert "from 1 to 100" in table.refusal("Ann", "do", action="treat", details="guests: Bob, gifts: 101 Rocks")


def test_a_trade_of_things_is_heard_and_forbidden_as_it_is_accepted(table):
    table.apply(
        'kind "Rat"; end; create a Rat for Ann; create a Rat for Bob\n'
        "when a trade is made; player gains 1 point; target gains 2 points; end\n"
        "forbid when a trade is made, if target's points > 0"
    )
    table.do("Ann", "trade", player="Bob", give="Rat 1", get="Rat 2")
    assert table.everyones("points") == [0] * 4
    table.answer(Bob="Accept")
    assert table.everyones("points") == [1, 2, 0, 0]
    table.do("Ann", "trade", player="Bob", give="Rat 2", get="Rat 1")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")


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


def test_timers_can_run_in_order_of_their_rules(table):
    table.apply("every day at 12:00; Ann gains 1 point; end")
    table.apply("every Wednesday at 12:00; set Ann's points to 2 * Ann's points; end")
    table.apply("timers run in order of rule's number")
    table.wait_for(WEDNESDAY, 11, 0)
    before = table.has("Ann", "points")
    table.wait(days=1, hours=2)
    assert table.has("Ann", "points") == 2 * (before + 1) + 1


def test_a_limit_can_follow_the_calendar_and_be_shared(table):
    table.apply('action "Dig"; limit: 1 per calendar week, in all; when taken; player gains 1 point; end; end')
    table.apply('action "Nap"; limit: 1 per game day; when taken; player gains 10 points; end; end')
    table.wait_for(SUNDAY, 23, 0)
    for action in ("dig", "nap"):
        table.do("Ann", "do", action=action)
    assert "once each calendar week for all players together" in table.refusal("Bob", "do", action="dig")
    assert "once each calendar day" in table.refusal("Ann", "do", action="nap")
    table.wait(hours=1)
    for action in ("dig", "nap"):
        table.do("Bob" if action == "dig" else "Ann", "do", action=action)
    table.wait(days=6)
    assert "The limit" in table.refusal("Ann", "do", action="dig")
    assert table.everyones("points") == [21, 1, 0, 0]


def test_one_proposal_can_give_effects_to_several_rules(table):
    action = 'action "{}"; when taken; player gains {}; end; end'.format
    table.apply(f'enact "Dig for one." as rule 50; {action("Dig", "1 point")}')
    table.apply(f'enact "Nap for two." as rule 51; {action("Nap", "2 points")}')
    effects = (
        f"for rule 50; {action('Dig', '10 points')}; end; "
        f"for rule 51; each player has naps; {action('Nap', '1 nap')}; end"
        f'; enact "Hop." as rule 52; for the new rule; {action("Hop", "100 points")}; end'
    )
    text = "In rule 50, replace “one” with “ten”. In rule 51, replace “two” with “naps”."
    table.do("Ann", "propose", text=text, effects=effects)
    table.press("Ann", table.last[0].buttons[0].label)
    number = 1
    assert "gains 10 points" in table.do("Bob", "preview", proposal=number)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    table.restart()
    for name in ("dig", "nap", "hop"):
        table.do("Bob", "do", action=name)
    assert (table.has("Bob", "points"), table.has("Bob", "naps")) == (110, 1)
    assert "out of step" not in table.rule(50) + table.rule(51)
    table.apply("repeal rule 51; repeal rule 52; forbid when a rule is amended")
    assert "naps" not in table.do("Bob", "me")
    assert "Hop" in table.refusal("Bob", "do", action="Hop")
    assert "forbids that" in table.do("Bob", "propose", text="Undig.", effects="for rule 50; end")


def test_another_rule_can_bring_a_repealed_one_back(table):
    table.apply('enact "Tea." titled "Tea"')
    table.apply('when a rule is repealed, if rule is rule "Tea"; after 1 week; restore rule; end; end')
    table.apply('repeal rule "Tea"')
    table.wait(days=8)
    assert table.ask('if(rule "Tea" exists, 1, 0)') == 1


def test_a_kind_of_proposal_can_test_the_rules_that_its_words_change(table):
    table.apply(
        'enact "One." as rule 50; proposal "ordinary"; only if not (rule 50 is in proposal\'s changed rules); end'
    )
    assert "only if" in table.do("Bob", "propose", text="In rule 50, replace “One” with “Uno”.")
    table.propose("Bob")
