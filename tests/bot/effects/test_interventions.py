"""These tests cover `instead when`, `forbid when`, and the questions that a rule asks."""

from models import Phase

DOUBLE = "instead when a player gains points; player gains 2 * amount points; end"
WORK = 'action "Work"; when taken; player gains 1 point; end; end'


def test_modifiers_stack_and_leave_decrees_and_set_alone(table):
    for effects in (DOUBLE, DOUBLE, WORK, 'action "Fix"; when taken; set player\'s points to 5; end; end'):
        table.apply(effects)
    table.do("Ann", "do", action="work")
    table.apply("Bob gains 1 point")
    table.do("Cleo", "do", action="fix")
    assert table.everyones("points") == [4, 1, 5, 0]


def test_a_modifier_reaches_a_built_in_rule(new_table):
    table = new_table("classic")
    table.apply("instead when a player loses points, if player is Ann; Bob loses amount points; end")
    table.vote(table.propose("Ann"), Ann="no", Bob="no", Cleo="no", Dev="no")
    assert table.everyones("points") == [0, -10, 0, 0]


def test_a_block_that_fails_is_suspended_and_the_gain_goes_ahead(table):
    table.apply("instead when a player gains points; player gains 1 / (0 * turn) points; end")
    table.apply("forbid when a player gains points, if 1 / (0 * turn) > 0")
    table.apply(WORK)
    table.do("Bob", "do", action="work")
    assert (table.has("Bob", "points"), table.story.count("is suspended")) == (1, 2)


def test_forbidding_gifts_purchases_uses_actions_and_proposals(table):
    table.apply(f'item "Cake"; cost: 1 point; when used; end; end; Bob gains 9 points; Bob gains 1 Cake; {WORK}')
    for event in ("gives points", "buys cake", "uses cake", "takes an action", "proposes", "votes"):
        table.apply(f'forbid when a player {event}, if player is Bob, saying "Not *{{player}}*."')
    for action, details in [
        ("give", {"player": "Ann", "item": "points"}),
        ("buy", {"item": "cake"}),
        ("use", {"item": "cake"}),
        ("do", {"action": "work"}),
        ("vote", {"proposal": table.propose("Ann"), "word": "yes"}),
    ]:
        assert "forbids that. Not *Bob*." in table.refusal("Bob", action, **details)
    assert "Rule 15 forbids" in table.do("Bob", "propose", text="Let me.")
    assert table.options("Bob", "buy", "item") == {}
    table.do("Cleo", "do", action="work")


def test_a_replaced_win_that_meets_its_own_condition_again_blocks_no_vote(new_table):
    table = new_table("classic")
    table.apply("instead when a player wins; player gains 1 point; end")
    table.adopt(kind="state", effects="Cleo gains 500 points")
    assert (table.phase, table.has("Cleo", "points")) == (Phase.RUNNING, 501)


def test_an_action_that_does_itself_is_suspended_and_costs_nothing(table):
    table.apply('action "Loop"; when taken; player gains 1 point; player does "Loop"; player does "Loop"; end; end')
    assert "cost you nothing" in table.do("Bob", "do", action="loop")
    assert table.has("Bob", "points") == 0


def test_a_typed_answer_is_checked_and_stays_open_until_it_is_right(table):
    table.apply('ask Bob "How many?", for a number; when answered; Bob gains answer points; end; end')
    assert "not a number" in table.refusal("Bob", "answer", prompt=table.questions("Bob")[0], choice="lots")
    table.answer(Bob="2.5")
    assert table.has("Bob", "points") == 2.5


def test_a_choice_that_is_destroyed_meanwhile_leaves_the_others_in_place(table):
    table.apply('kind "Ship"; end; create a Ship for Ann; create a Ship for Bob')
    table.apply(
        """poll players "Which?", among ships, within 1 day, secretly; when counted
          ask winner's owner "Keep it?"; option "No"; destroy winner; end; end
        end; end"""
    )
    table.answer(Ann="Ship 2", Bob="Ship 2", Cleo="Ship 1")
    table.apply("destroy Ship 1")
    table.wait(days=1)
    assert "“Ship 2” (2)\n“Ship 1” (1)\n" in table.story
    table.answer(Bob="No")
    assert table.ask("count(ships)") == 0


def test_a_rule_keeps_its_name_when_a_mechanic_comes_to_lend_the_same(table):
    table.apply("the game has round, starting at 7")
    table.apply("switch on turns")
    assert (table.ask("round"), "suspended" in table.story) == (7, False)


def test_a_newcomers_nickname_changes_no_quoted_text_or_office(table):
    table.apply(
        'office "Top Dog"; end; set "Top Dog" to Bob\n'
        'action "Bark"; when taken; announce first(list("Woof", "Yip")); "Top Dog" gains 1 point; end; end'
    )
    for name in ("Woof", "Top Dog"):
        table.do(name, "join")
    table.apply("change voting.period to 1 day")
    table.do("Ann", "do", action="bark")
    assert (table.everyones("points")[:2], "suspended" in table.story) == ([0, 1], False)


def test_selling_paying_and_withdrawing_are_events(table):
    table.apply(
        """each player has marks; there is an item "Cake", costing 1 point, selling for 1; Bob gains 1 Cake
        when a player sells cake; player gains 1 mark; end
        when a player pays points; payee gains 10 * amount marks; end
        when a proposal is withdrawn; proposer gains 100 marks; end"""
    )
    table.do("Bob", "sell", item="cake")
    table.do("Bob", "give", player="Cleo", item="points")
    table.do("Dev", "withdraw", proposal=table.propose("Dev"))
    assert table.everyones("marks") == [0, 1, 10, 100]
