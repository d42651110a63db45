"""A guard forbids what it names, and can tell who or what is acting and where."""

import pytest

from bot.api import channels
from tests.harness.effects import GUARDED_RULE

REALM = """office "King"; end; team "Red"; end; period "Season"; lasts: 2 days; end; kind "Ship"; end
item "Gem"; cost: 5 points; end
action "Usurp"; when taken; player becomes King; end; end
forbid when a rule is bypassed, if rule is this rule
Bob becomes King; Bob joins Red; create a Ship for Bob"""


def test_a_guard_tells_which_rule_is_acting(table):
    for number, name in ((50, "Weak"), (51, "Strong")):
        table.apply(f'enact "x" as rule {number}; action "{name}"; when taken; player gains 1 point; end; end')
    table.apply("forbid when a player gains points; allow when a player gains points, if acting rule's number > 50")
    table.do("Ann", "do", action="Strong")
    assert "forbids" in table.refusal("Ann", "do", action="Weak")
    assert table.has("Ann", "points") == 1


@pytest.mark.parametrize(
    "event", ['when a player does "Nod"', 'instead when a player does "Nod"', "when a player rolls dice"]
)
def test_what_a_player_does_has_an_acting_rule_only_if_one_ordered_it(table, event):
    table.apply('enact "x" as rule 50; action "Nod"; end')
    table.apply('enact "y" as rule 51; every day at 12:00; Ann does "Nod"; Ann does "roll" with "1d6"; end')
    table.apply(f'the game has heard, starting at ""; {event}; set heard to "{{acting rule}}"; end')
    table.do("Ann", "do", action="Nod")
    table.do("Ann", "roll", dice="1d6")
    assert table.ask("heard") == "none"
    table.wait(days=1)
    assert table.ask("heard") == "rule 51"


def test_a_games_own_acting_rule_keeps_its_meaning(table):
    table.apply("the game has acting rule, starting at 3; when a player proposes; player gains acting rule points; end")
    table.propose("Bob")
    assert table.has("Bob", "points") == 3


@pytest.mark.parametrize("channel", ["#general", "<#7>"])
def test_an_action_is_forbidden_in_one_channel(table, channel):
    table.apply(f'forbid when a player does "roll" in {channel}')

    def objection(game, *origin):
        channels.set_origin(game, *origin)
        roll = next(action for action, name in game.library.action_names.items() if name == "roll")
        return game.hooks.objection(roll.act(game, table.person("Ann")))

    assert "forbids" in table.look(lambda game: objection(game, 7, "general"))
    assert table.look(lambda game: objection(game, 8, "dice")) is None


def test_a_guarded_rules_offices_teams_periods_and_things_are_its_own(table):
    table.adopt(effects=REALM)
    for deed in (
        *("Ann becomes King", "nobody becomes King", "hold an election for King", "begin Season", "finish Season"),
        *("Ann joins Red", "Bob leaves Red", "set Ann's team to Red", "create a Ship", "destroy Ship 1"),
    ):
        assert "Rule 10 forbids that" in table.do("Ann", "propose", text="Mine.", effects=deed), deed
    table.do("Cleo", "do", action="Usurp")
    assert table.ask("King is Cleo")
    table.adopt(effects="remove Bob from the game")
    assert table.ask("Red's members is empty")


def test_a_price_formula_leaves_a_guarded_rules_item_alone(table):
    table.adopt(effects=REALM)
    table.adopt(effects='item "Bun"; cost: 5 points; end; each item costs 1; Bob gains 10 points')
    assert "have 5 points left" in table.do("Bob", "buy", item="Gem")
    assert "have 4 points left" in table.do("Bob", "buy", item="Bun")


def test_a_guard_does_not_stop_the_formula_that_comes_with_it(table):
    guarded = "each player's vote weighs 2; forbid when a rule is bypassed"
    table.adopt("Votes are secured.", effects=guarded)
    assert "forbids that" in table.do("Bob", "propose", text="Mine.", effects="each player's vote weighs 3")


@pytest.mark.parametrize("strip", ["no standing effects", "allow when a rule is repealed"])
def test_a_proposal_cannot_strip_a_rules_guard_and_repeal_it(table, strip):
    table.apply(GUARDED_RULE.format("repealed"))
    effects = f"for rule 50; {strip}; end"
    assert "Rule 50 forbids that" in table.do("Ann", "propose", kind="repeal", rule=50, effects=effects)
    table.adopt("Go.", kind="state", effects=f"{effects}; repeal rule 50", despite="Rule 50 forbids that")
    assert 50 in table.book()
    table.adopt("First.", kind="state", effects=effects)
    table.adopt("Second.", kind="state", effects="repeal rule 50")
    assert 50 not in table.book()


@pytest.mark.parametrize(
    ("event", "work", "sign"),
    [
        ("a player leaves", "remove Dev from the game", "Dev is removed from the game"),
        ("the game is paused", "pause the game", "The game is paused, until"),
        ("a player joins", 'reserve a seat for "Eve"', "Eve joins"),
    ],
)
def test_only_an_admin_does_an_admins_work_past_a_guard(table, event, work, sign):
    table.apply(
        f'forbid when {event}, saying "No."; action "Go"; when taken; trigger Off; end; end\n'
        f'event "Off"; end; when Off happens; {work}; end'
    )
    table.do("Bob", "do", action="Go")
    assert "forbids that. No." in table.story
    assert "suspended" not in table.story
    assert sign not in table.story
    table.apply(work)
    assert sign in table.story


def test_a_guard_on_transmuting_sees_the_rule_as_it_was(table):
    table.apply('enact "A." titled "Tea"; forbid when a rule is transmuted, if rule\'s immutable')
    table.apply('action "Flip"; when taken; transmute rule "Tea"; end; end')
    table.do("Bob", "do", action="flip")
    assert table.ask('rule "Tea"\'s immutable')


def test_a_forbidden_award_stops_the_whole_proposal(table):
    number = table.propose("Ann", kind="state", effects="Ann gains 1 point; Bob gains 9 points")
    table.apply("forbid when a player is awarded points, if amount > 5")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert table.everyones("points") == [0, 0, 0, 0]


VAULT = """each player has gold
event "Payday"; end; when Payday happens; Ann gains 5 gold; end
action "Mine"; limit: 1 per day; when taken; player gains 1 gold; trigger Payday; end; end
the status shows "{last time("a player proposes")}"
forbid when a rule is bypassed, if rule is this rule"""


def test_a_guarded_rules_events_records_and_limits_are_its_own(table):
    table.adopt(effects=VAULT)
    table.do("Bob", "do", action="Mine")
    for deed in (
        *("trigger Payday", 'set last time("Mine", Bob) to now', 'set times("Payday") to 9', "reset Bob's limits"),
        *('set last time("a player proposes") to now', "cancel the consequences of rule 10"),
    ):
        assert "Rule 10 forbids that" in table.do("Ann", "propose", text="Mine.", effects=deed), deed
    assert table.everyones("gold") == [5, 1, 0, 0]


@pytest.mark.parametrize("event", ['a player does "Mine"', "Payday happens", "a player gains gold"])
@pytest.mark.parametrize("is_guarded", [True, False])
def test_nothing_steps_in_for_what_a_guarded_rule_defines(table, event, is_guarded):
    table.adopt(effects=VAULT if is_guarded else VAULT.rpartition("\n")[0])
    table.adopt(effects=f"instead when {event}; Dev gains 1 point; end")
    table.do("Bob", "do", action="Mine")
    assert table.has("Ann", "gold") == (5 if is_guarded else 0)
    assert ("Rule 11 can't step in, since rule 10 may not be bypassed" in table.story) is is_guarded


def test_a_guard_is_given_the_rule_that_holds_a_formula_with_the_fields_that_it_ends_up_with(table):
    table.apply("change rulebook.fields to power = 1")
    table.apply("forbid when a rule is bypassed, if rule = rule 3 and acting rule's power < 2")
    weights = """enact "Twice." titled "Twice"; each player's vote weighs 2; set the new rule's power to {}"""
    assert "forbids that" in table.do("Bob", "propose", kind="state", effects=weights.format(1))
    table.adopt("Twice.", kind="state", effects=weights.format(2))
    table.adopt()
    assert "Ann ×2" in table.story


HOLD = "forbid when voting closes, if proposal's number = 1 and Ann's points < 5, saying \"Not yet.\""


def test_a_vote_that_may_not_close_stays_open_until_it_may(table):
    table.apply(HOLD)
    table.vote(table.propose("Bob"), Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait(days=5)
    assert table.status(1) == "open"
    assert table.story.count("Proposal 1 stays open. Rule 10 forbids that. Not yet.") == 1
    table.apply("Ann gains 5 points")
    table.wait(hours=1)
    assert table.status(1) == "passed"


@pytest.mark.parametrize("verb", ["close voting on", "adopt", "reject", "annul"])
def test_only_an_admin_can_end_a_vote_that_may_not_close(table, verb):
    table.apply(HOLD)
    table.propose("Bob")
    table.apply(f"when a player rolls dice; {verb} proposal 1; end")
    table.do("Cleo", "roll", dice="1d6")
    assert "Not yet." in table.do("Cleo", "propose", text="So.", effects=f"{verb} proposal 1")
    table.wait(minutes=1)
    assert table.status(1) == "open"
    table.apply(f"{verb} proposal 1")
    table.wait(minutes=1)
    assert table.status(1) != "open"


def test_a_proposal_cannot_get_past_a_guard_by_breaking_its_rule_for_a_moment(table):
    table.apply('enact "x" titled "Birds"; kind "Bird"; end')
    table.apply('action "Hatch"; when taken; create a Bird; end; end; forbid when a rule is repealed, if rule = rule 9')
    effects = "repeal rule 10; repeal rule 9; restore rule 10"
    table.adopt("Go.", kind="state", effects=effects, despite="Rule 11 forbids that")
    assert 9 in table.book()


@pytest.mark.parametrize(("stop", "start"), [("repeal", "restore"), ("suspend", "resume")])
def test_bringing_back_an_old_formula_bypasses_the_rule_that_it_overrides(table, stop, start):
    table.apply("proposals are decided by Ann")
    table.apply(f"{stop} rule 10")
    table.apply("forbid when a rule is bypassed, if rule = rule 3")
    assert "Rule 11 forbids that" in table.do("Ann", "propose", text="So.", effects=f"{start} rule 10")
