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
        ("a player leaves", "remove Dev from the game", "Dev leaves the game"),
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
