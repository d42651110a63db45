import pytest

from tests.harness.previews import STAY_ACTIVE, check_preview, load_the_dice

NO_PROPOSING, NO_VOTING = "no player could make a proposal", "no player could vote on a new proposal"


@pytest.fixture
def preview(table, monkeypatch):
    """Return a function that previews effects, checks the preview against real play, and returns its text."""
    load_the_dice(monkeypatch)
    table.apply(STAY_ACTIVE)

    def shown(effects):
        return check_preview(table, table.propose("Ann", effects=effects))

    return shown


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ('each player has stamps; proposal "ordinary"; only if player\'s stamps > 0; end', "stamps is over 0"),
        ("forbid when a player proposes, if player's points < 5", "forbids that"),
        ("a player may propose if player's points > 5", "You can't propose now"),
    ],
)
def test_voters_are_warned_first_if_nobody_could_propose(preview, effects, reason):
    shown = preview(effects)
    assert NO_PROPOSING in shown.partition("If it passed now")[0]
    assert reason in shown.partition("Bob makes a proposal\n🚫 Refused:")[2]
    assert "did not come up" not in shown


def test_a_lockout_by_an_older_rule_is_warned_of_too(table, preview):
    table.apply("Ann gains 1 point; a player may propose if player's points > 0")
    assert NO_PROPOSING in preview("Ann loses 1 point")


@pytest.mark.parametrize("effects", ["forbid when a player votes", "a player may vote if player's points > 5"])
def test_voters_are_warned_if_nobody_could_vote(preview, effects):
    assert NO_VOTING in preview(effects)


@pytest.mark.parametrize(
    "effects",
    [
        'proposal "ordinary"; only if player is Dev; end',
        'proposal "ordinary"; only if no; end; proposal "Bill"; numbered: Bill; end',
        "a player may vote if player is not proposer",
    ],
)
def test_there_is_no_warning_while_someone_has_a_way(preview, effects):
    assert "no player could" not in preview(effects)


def test_the_example_proposal_is_made_by_someone_who_may(preview):
    assert "Dev makes a proposal" in preview('proposal "ordinary"; only if player is Dev; end')


def test_an_example_proposal_that_a_guard_stops_is_shown_and_another_is_voted_on(preview):
    shown = preview("forbid when a rule is enacted; when a proposal passes; proposer gains 1 point; end")
    assert "Everyone votes for it" in shown
    assert "forbids that" in shown


@pytest.mark.parametrize(("verb", "result"), [("reject", "is defeated"), ("adopt", "passes")])
def test_an_action_that_ends_a_vote_shows_the_result(preview, verb, result):
    shown = preview(f'action "Gavel"; input: motion is a proposal; when taken; {verb} motion; end; end')
    assert result in shown.partition("At once · Voting on proposal 2 ends")[2].partition("Assumed")[0]
    assert "Refused" not in shown


def test_one_barred_voter_does_not_stop_the_example_vote(preview):
    shown = preview("forbid when a player votes, if player is proposer")
    assert "But Bob can't vote: Rule 10 forbids that." in shown
    assert "Proposal 2 passes" in shown
    assert "did not come up" not in shown


def test_a_new_ban_on_an_old_action_is_tried_with_inputs_that_it_bans(table, preview):
    table.apply('action "Paint"; input: shade is one of "red", "green", "blue"; end')
    shown = preview('forbid when a player does "Paint", if shade = "blue", saying "No blue."')
    assert "Bob does “Paint”, with shade “blue”\n🚫 Refused: Rule 11 forbids that. No blue." in shown
    assert "did not come up" not in shown


def test_a_ban_on_a_built_in_action_is_tried_and_the_action_is_never_shown_as_taken(preview):
    shown = preview('forbid when a player does "roll", if player is Cleo')
    assert "Cleo does “roll”\n🚫 Refused" in shown
    assert "Bob" not in shown


def test_an_action_with_nothing_to_act_on_says_so(preview):
    shown = preview('action "Salute"; input: job is an office; end')
    assert "The action “Salute”. It needs an office as “job”, and there is none yet." in shown


def test_inputs_are_searched_for_some_that_are_allowed(preview):
    shown = preview("""action "Dye"; input: old is one of "red", "blue"; input: fresh is one of "red", "blue"
        input: vats is a whole number from 1 to 9; only if old != fresh and vats = 2
        when taken; player gains vats points; end; end""")
    assert "Bob's points: 0 → 2" in shown
    assert "Refused" not in shown


@pytest.mark.parametrize("cost", ["3 points", "1 + 2 * 1 points"])
def test_a_price_that_nobody_can_pay_is_refused_and_then_supposed(preview, cost):
    shown = preview(f'action "Mint"; cost: {cost}; when taken; player gains 77 points; end; end')
    refused, _, supposed = shown.partition("Suppose that Bob is given 3 points. Bob does “Mint”")
    assert "costs 3 points; you have 0" in refused
    assert "77" not in refused
    assert "Bob's points: 0 → 77" in supposed
    assert "is made up for the example" in supposed


def test_a_shop_shows_one_refusal_and_every_purchase(preview):
    shown = preview('item "Hoe"; cost: 2 points; end; item "Rake"; cost: 3 points; end')
    assert shown.count("Refused") == 1
    assert "Bob's Hoe: 0 → 1" in shown
    assert "Bob's Rake: 0 → 1" in shown


def test_only_items_with_a_price_are_bought_and_an_action_can_then_use_them(preview):
    shown = preview("""action "Dig"; input: tool is an item; only if player's tool > 0 and tool = "Spade"; end
        item "Clod"; end; item "Spade"; cost: 2 points; end; item "Worm"; when used; player gains 1 point; end; end""")
    assert "does not sell" not in shown
    assert "Suppose that Bob is given 1 Worm. Bob uses “Worm”" in shown
    assert "Bob takes the action “Dig”, with tool Spade" in shown
    assert "The item “Clod”. It has no price, and no use of its own." in shown


def test_what_did_not_change_or_only_followed_the_clock_is_left_out(table, preview):
    table.apply("the game has mood, starting at 1")
    table.wait(hours=5)
    shown = preview('set mood to 1; action "Hum"; when taken; player gains 1 point; end; end')
    assert "(was 1)" not in shown
    assert "inactive:" not in shown
