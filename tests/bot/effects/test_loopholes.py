"""Each story is a way in which a player might get round a rule, or in which a preview might mislead its voters."""

from datetime import UTC, datetime

import pytest

from bot.api import stamp
from bot.effects.run import interventions
from bot.effects.run_state import run_state
from bot.engine import players
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer
from tests.harness.previews import STAY_ACTIVE, check_preview, load_the_dice

ROLLED = "when a die is rolled by a player"
REALM = """office "King"; end; team "Red"; end; period "Season"; lasts: 2 days; end; kind "Ship"; end
item "Gem"; cost: 5 points; end
action "Usurp"; when taken; player becomes King; end; end
forbid when a rule is bypassed, if rule is this rule
Bob becomes King; Bob joins Red; create a Ship for Bob"""


def test_a_low_face_is_a_loss_and_suspends_no_rule(table):
    table.apply(f"{ROLLED}; player gains face - 4 points; end")
    table.script_dice(1, 6)
    table.do("Bob", "roll")
    table.do("Cleo", "roll")
    assert table.everyones("points") == [0, -3, 2, 0]


def test_a_roll_that_burns_its_steps_on_a_bad_face_is_still_shown_and_heard(table):
    table.apply(f"{ROLLED}, if face = 1; player loses 5 points; end")
    table.script_dice(1)
    reply = table.do("Bob", "roll", dice="if(1d6 = 1, sum(numbers(1, 500), sum(numbers(1, 500))), 0)")
    assert "no result (dice: 1). That takes more than 20,000 steps" in reply
    assert table.has("Bob", "points") == -5


def test_rolls_that_a_rule_orders_share_one_budget(table):
    roll = 'Bob does "roll" with "dice: 1d6 + sum(numbers(1, 500), sum(numbers(1, 500)))"'
    table.apply(f"for each go in numbers(1, 5); {roll}; end")
    assert table.story.count("no result") == 1


def test_no_heap_of_dice_gets_a_rule_suspended(table):
    costly = "for each go in numbers(1, 12); let many be numbers(1, 400); end"
    table.apply(f"{ROLLED}; {costly}; player gains 1 point; end")
    table.do("Bob", "roll", dice="sum(numbers(1, 20), 100d6)")
    assert table.has("Bob", "points") == 100
    assert "suspended" not in table.story


def test_a_debt_is_no_chance_in_a_weighted_draw(table):
    table.apply(
        "Ann loses 3 points; Cleo gains 2 points; every day; random(players, players' points) gains 1 point; end"
    )
    table.wait(days=2)
    assert table.everyones("points") == [-3, 0, 4, 0]


@pytest.mark.parametrize(
    ("clauses", "advice"),
    [
        ("for the full 3 days, within 1 day", "already has a deadline"),
        ("within 1 day, for the full 3 days", "already has a deadline"),
        ("ending early if yes votes > 2, ending as soon as turn > 5", "Join the two conditions"),
        ('default "Yes", default "No"', "already has a default"),
    ],
)
def test_a_question_cannot_have_a_clause_that_silently_replaces_another(table, clauses, advice):
    poll = f'poll players "Tea?", {clauses}; option "Yes"; end; option "No"; end; end'
    assert advice in table.bad(poll)
    assert advice in table.bad(f"every day; {poll}; end")


@pytest.mark.parametrize(
    ("clause", "shown"),
    [
        ("within 3 days, ending early if yes votes >= 3", "“Yes”, until it ends after 3 votes"),
        ("within 3 days, ending as soon as yes votes = 2", "“Yes”, until it ends after 2 votes"),
        ("within 3 days, ending as soon as Ann's points = 0", "Nobody voted."),
        ("for the full 3 days", "a rule's question ends\n"),
    ],
)
def test_a_poll_is_previewed_as_it_really_ends(table, clause, shown):
    table.apply(STAY_ACTIVE)
    poll = f'poll players "Tea?", {clause}; option "Yes"; Ann gains yes votes points; end; end'
    assert shown in check_preview(table, table.propose("Ann", effects=poll))


def test_a_preview_ends_no_real_poll(table):
    table.apply("""poll players "Tea?", ending as soon as Ann's points > 0; option "Yes"; end; end""")
    assert "side vote" not in table.do("Bob", "preview", proposal=table.propose("Ann", effects="Ann gains 1 point"))


def test_an_order_of_timers_brings_no_older_timer_into_a_preview(table):
    table.apply("""the game secretly has code
        action "Seal"; when taken; let c be code; after 1 day; announce "{c}"; end; end; end""")
    table.do("Bob", "do", action="Seal")
    table.apply("after 1 day; Bob gains 5 points; end")
    number = table.propose("Ann", effects="timers run in order of rule's number; after 1 day; Ann gains 1 point; end")
    shown = table.do("Bob", "preview", proposal=number)
    assert "after 1 day\n> Ann gains 1 point" in shown
    assert shown.count("▸") == 1


def test_a_preview_names_each_timer_in_the_order_that_the_rules_give(table):
    effects = """timers run in order of rule's number
        every day at 9:00; Ann gains 1 point; end; every Wednesday at 9:00; Bob gains 1 point; end"""
    shown = table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects))
    wednesday = stamp(datetime(2026, 1, 7, 9, tzinfo=UTC))
    heading = f"{wednesday} · rule 10, every Wednesday at 9:00 (by then, the timers above have run 1 more time)"
    assert f"{heading}\n> Bob gains 1 point, and has 1.\n- Bob's points: 0 → 1\n\n" in shown


def test_a_waiver_covers_the_reward_of_the_proposals_kind(table):
    table.apply('proposal "ordinary"; when passed; player gains 7 points; end; end')
    table.adopt(effects="this proposal earns no rewards; Bob gains 1 point")
    assert table.everyones("points") == [0, 1, 0, 0]
    table.adopt()
    assert table.has("Ann", "points") == 7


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


def test_a_purchase_stands_when_its_die_leaves_the_buyer_short(table):
    table.apply("""each player has coins, starting at 9, never below 0; item "Box"; cost: 3 coins; end
        instead when a player gains a Box; player loses 1d8 coins; end""")
    table.script_dice(8)
    assert "Bob can part with only 1 coin, not 3" in table.told(table.do, "Bob", "buy", item="Box")
    assert table.everyones("coins") == [9, 0, 9, 9]


def test_a_sale_stands_when_its_die_leaves_no_room_for_the_rest(table):
    table.apply("""each player has coins; each player has gems, never above 5
        item "Box"; sells for: 1 coin and 1 gem; end; Bob gains 1 Box
        instead when a player gains coins; player gains 1d5 gems; end""")
    table.script_dice(5)
    assert "can't have more than 5 gems" in table.told(table.do, "Bob", "sell", item="Box")
    assert (table.has("Bob", "Box"), table.has("Bob", "gems")) == (0, 5)


@pytest.mark.parametrize(
    ("block", "coins"),
    [
        ("if 1d6 = 1; player pays amount coins to payee; end", [11, 7, 9, 9]),
        ("player loses amount coins; payee loses 2 + 1d6 coins", [9, 0, 9, 9]),
    ],
)
def test_a_trade_stands_once_a_die_is_thrown_in_it(table, block, coins):
    table.apply(f"""each player has coins, starting at 9, never below 0
        instead when a player gives coins, if player is Ann; {block}; end""")
    table.do("Ann", "trade", player="Bob", give="1 coin", get="2 coins")
    table.script_dice(6)
    table.answer(Bob="Accept")
    assert table.everyones("coins") == coins


def test_a_rule_that_is_spared_is_no_longer_overridden(table):
    table.apply("proposals pass if yes")
    table.apply("proposals pass if no")
    passing = f"proposal {table.propose('Ann')}'s passing"
    table.apply("rule 11 overrides every other rule")
    assert not table.ask(passing)
    table.apply("rule 11 overrides every other rule but rule 10")
    assert table.ask(passing)


def test_annulling_names_a_table_once_and_not_by_its_stored_keys(table):
    table.apply("the game has terrain(x, y)")
    number = table.adopt(effects="set terrain(1, 2) to 3; set terrain(2, 2) to 4")
    assert table.apply(f"annul proposal {number}").endswith(
        "Not put back:\n- It changed terrain. The bot can't put that back by itself."
    )


def test_a_preview_gives_an_action_all_of_its_inputs(table):
    inputs = "; ".join(f"input: {name} is a number" for name in ("red", "tan", "blue", "pink", "grey", "gold"))
    effects = f'action "Mix"; {inputs}; when taken; player gains 10 + gold points; end; end'
    assert "Bob's points: 0 → 11" in check_preview(table, table.propose("Ann", effects=effects))


def test_a_refusal_that_two_blocks_share_is_previewed_once(table):
    effects = "forbid when a player gives points; allow when a player gives points, if amount > 5"
    assert table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects)).count("Refused") == 1


async def test_on_discord_a_roll_that_runs_out_of_steps_is_posted_with_its_die(server):
    _, bob, *_ = server.four
    await server.begin("blank")
    await bob("roll", dice="1d1 + sum(numbers(1, 500), sum(numbers(1, 500)))")
    assert server.post("(dice: 1). That takes more than 20,000 steps")


def test_an_office_that_is_filled_by_lot_is_previewed(table, monkeypatch):
    load_the_dice(monkeypatch)
    effects = 'office "Fool"; successor: random(players); end'
    assert "- Fool: nobody → " in check_preview(table, table.propose("Ann", effects=effects))
