"""Once an action has thrown a die or read a secret, no refusal takes it back."""

from contextlib import suppress
from random import Random

import pytest

from bot.archive import exports, fairness
from bot.effects.waiting import alarm
from bot.text.refusal import Refusal
from tests.harness.table import Refused

COINS = "each player has coins, never below 0\n"
GUESS = """each player secretly has code
set Bob's code to 7
action "Guess"; cost: 1 coin; limit: 2 per day; input: figure is a number
  only if figure = Bob's code, saying "Wrong."
  when taken; player gains 10 points; end
end"""


def dice_of(table):
    """Return every journalled throw, having checked that the record of them is complete and true."""
    assert table.look(lambda game: fairness.verify(exports.complete(game, game.now)).faults) == []
    return [each for entry in table.entries() for each in entry.detail.get("dice", ())]


def define(table, body, *lines):
    table.apply("\n".join([COINS, 'action "Bet"', *lines, f"when taken; {body}; end; end"]))


def test_a_roll_that_ends_in_an_error_is_public_and_spent(table):
    table.script_dice(5, 2)
    assert "no result (dice: 5). That divides by zero" in table.do("Bob", "roll", dice="if(1d6 = 5, 1 / (0 * turn), 1)")
    assert "Bob rolls if(1d6 = 5, 1 / (0 * turn), 1): no result" in table.story
    table.do("Bob", "roll")
    assert [entry.detail["dice"] for entry in table.entries()[-2:]] == [[["roll", 1, 6, 5]], [["roll", 2, 6, 2]]]
    assert "divides by zero" in table.refusal("Bob", "roll", dice="1 / (0 * turn) + 1d6")


@pytest.mark.parametrize(
    ("dice", "faces", "shown"),
    [
        ("4d6kh3", (3, 1, 6, 3), "12 (dice: 3, ~~1~~, 6, 3)"),
        ("4D6dl1 + 1", (2, 2, 5, 2), "10 (dice: 2, 2, 5, ~~2~~)"),
        ("2d20kl1", (17, 4), "4 (dice: ~~17~~, 4)"),
        ("2d20kh + 1d4", (17, 4, 1), "18 (dice: 17, ~~4~~, 1)"),
        ("3d6dh1", (6, 1, 2), "3 (dice: ~~6~~, 1, 2)"),
        ("d% + 2d%", (100, 99, 1), "200 (dice: 100, 99, 1)"),
    ],
)
def test_a_roll_shows_which_dice_were_kept(table, dice, faces, shown):
    table.script_dice(*faces)
    assert table.do("Bob", "roll", dice=dice) == f"You rolled {shown}."


def test_effects_take_the_same_dice_and_a_number_called_d_is_still_a_percentage(table):
    table.script_dice(17, 4, 73)
    table.apply("Ann gains 2d20kl1 points; Bob gains d% points; let d be 50; Cleo gains d% * 8 points")
    assert table.everyones("points") == [4, 73, 4, 0]
    assert "🎲 d20: ~~17~~, d20: 4" in table.story
    assert "🎲 d100: 73" in table.story
    for dice in ("2d6kh3", "2d6kh0", "2d6dl2"):
        assert "keeps at least one" in table.refusal("Bob", "roll", dice=dice)


def test_a_rolled_payment_takes_what_there_is(table):
    define(table, "player pays 1d20 coins to Ann", "limit: 1 per day")
    table.apply("Bob gains 2 coins")
    table.script_dice(15)
    table.do("Bob", "do", action="bet")
    assert table.everyones("coins") == [2, 0, 0, 0]
    assert "(not 15: there was no more)" in table.story
    assert "not open to you" in table.refusal("Bob", "do", action="bet")


def test_what_fails_before_any_die_is_still_refused_for_nothing(table):
    define(table, "player pays 1 coin to Ann; player gains 1d6 points", "limit: 1 per day")
    assert "can't part with" in table.refusal("Bob", "do", action="bet")


@pytest.mark.parametrize(
    "dodge",
    [
        "player gains 1 / (0 * turn) points",
        "Ann gains 1 point; let x be 1 / (0 * turn)",
        'player does "Never"',
        "repeal rule 999",
    ],
)
def test_a_losing_wager_is_lost_whatever_fails_in_it(table, dodge):
    table.apply('action "Never"; only if no; end')
    define(table, f"if 1d2 = 1; player gains 5 points; else; {dodge}; end; player loses 2 points", "cost: 1 coin")
    table.apply("Bob gains 10 coins")
    for _ in range(10):
        table.do("Bob", "do", action="bet")
    wins = [face for *_, face in dice_of(table)].count(1)
    assert 0 < wins < 10
    assert (table.has("Bob", "coins"), table.has("Bob", "points")) == (0, 5 * wins - 20)
    assert table.story.count("Skipped") == 10 - wins


def test_running_out_of_steps_after_a_die_returns_no_stake(table):
    loop = "for each a in numbers(1, 400); for each b in numbers(1, 400); let c be a; end; end"
    define(table, f"player loses 3 points; if 1d2 = 2; {loop}; end", "cost: 1 coin")
    table.apply("Bob gains 1 coin")
    table.script_dice(2)
    table.do("Bob", "do", action="bet")
    assert (table.has("Bob", "coins"), table.has("Bob", "points")) == (0, -3)
    assert "is suspended" in table.story


def test_a_low_roll_is_a_loss_and_jams_nothing(table):
    define(table, "player gains 1d6 - 4 points; player loses 1d6 - 4 points; player pays 1d6 - 4 points to Ann")
    table.apply("every 1 day; let luck be 1d6 - 4; Cleo gains luck points; end")
    table.script_dice(1, 1, 1, 6, 5, 5, 2)
    table.do("Bob", "do", action="bet")
    table.do("Dev", "do", action="bet")
    table.wait(days=1)
    assert table.everyones("points") == [1, -3, -2, 0]
    assert "suspended" not in table.story


def test_a_negative_input_turns_no_gain_round(table):
    define(table, "if 1d1 = 1; player loses gift points; Ann gains gift points; end", "input: gift is a number")
    table.do("Bob", "do", action="bet", details="-50")
    assert table.everyones("points") == [0, 0, 0, 0]


def test_a_guess_at_a_secret_is_charged_and_counted(table):
    table.apply(COINS + GUESS)
    assert table.refusal("Dev", "do", action="guess", details="7") == table.refusal(
        "Dev", "do", action="guess", details="6"
    )
    table.apply("Dev gains 5 coins")
    assert "Wrong." in table.do("Dev", "do", action="guess", details="6")
    assert "Dev takes the action “Guess”, with figure 6" in table.story
    table.do("Dev", "do", action="guess", details="7")
    assert (table.has("Dev", "coins"), table.has("Dev", "points")) == (3, 10)
    assert "not open to you" in table.refusal("Dev", "do", action="guess", details="7")


def test_a_test_of_your_own_secret_is_refused_in_private(table):
    table.apply(COINS + GUESS + "\nBob gains 1 coin")
    assert "Wrong." in table.refusal("Bob", "do", action="guess", details="6")


def test_an_item_that_tests_a_secret_is_used_up(table):
    table.apply("""the game secretly has code
        item "Key"; only if code = 1; when used; player wins; end; end
        Bob gains 1 Key""")
    table.do("Bob", "use", item="Key")
    assert (table.has("Bob", "Key"), table.phase) == (0, "running")


def test_a_power_that_goes_by_lot_is_paid_for(table):
    define(table, "player gains 1 point", "power of: random(players)", "limit: 1 per day")
    table.script_dice(1, 2)
    assert "is a power of" in table.do("Bob", "do", action="bet")
    assert "not open to you" in table.refusal("Bob", "do", action="bet")


def test_an_answer_keeps_its_stake_when_the_rest_fails(table):
    table.apply("""ask Bob "How many?", for a number
        when answered; Bob loses 2 points; Bob gains 1d6 / answer points; end; end""")
    table.answer(Bob="0")
    assert (table.has("Bob", "points"), len(dice_of(table))) == (-2, 1)


def test_an_admin_whose_effects_are_refused_has_spent_their_dice_in_public(table):
    with pytest.raises(Refused, match="divides by zero"):
        table.apply("Ann gains 1d20 points; Ann gains 1 / (0 * turn) points")
    assert "Ann tried `admin.apply`. It was refused after throwing dice" in table.story
    assert table.has("Ann", "points") == 0
    table.apply("Ann gains 1d20 points")
    assert [counter for _, counter, _, _ in dice_of(table)] == [1, 2]


def test_an_admin_cannot_guess_a_secret_unseen(table):
    table.apply(COINS + GUESS + "\nDev gains 1 coin")
    with pytest.raises(Refused):
        table.apply('Dev does "Guess" with "7"; Ann gains 1 / (Dev\'s points - 10) points')
    assert "refused after reading a secret" in table.story


def test_a_rule_or_a_proposal_that_fails_has_spent_its_dice(table):
    table.apply("when a player votes; player gains 1d20 / (0 * turn) points; end; Bob gains 1 point")
    number = table.propose("Ann", effects="Ann gains 1d20 points; Ann gains 1 / Bob's points points")
    table.apply("Bob loses 1 point")
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    assert "none of it could be applied" in table.story
    assert [counter for _, counter, _, _ in dice_of(table)] == [1, 2]


def test_previews_neither_spend_nor_foretell_the_real_dice(table):
    number = table.propose("Ann", effects="Ann gains 1d1000000 points")
    previews = "".join(table.do("Bob", "preview", proposal=number) for _ in range(2))
    assert dice_of(table) == []
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    ((_, counter, _, face),) = dice_of(table)
    assert (counter, table.has("Ann", "points")) == (1, face)
    assert str(face) not in previews.replace(",", "")


def test_a_random_action_is_either_refused_without_a_trace_or_paid_for(table):
    random = Random(14)
    statements = [
        "player gains 1d6 - 4 coins",
        "player pays 1d20 coins to Ann",
        "player pays 50 coins to Ann",
        "let x be 1 / (1d2 - 1)",
        "set player's coins to 1d6 - 4",
        "if code = 1; player gains 1 / (0 * turn) coins; end",
        "random(players) loses 1 / code coins",
        "if 1d2 = 1; repeal rule 999; end",
        "Ann gains 1 / (0 * turn) points",
        "Ann gains 1 point",
    ]
    actions = [
        f'action "A{each}"; cost: 1 stamp; when taken; {"; ".join(random.sample(statements, 3))}; end; end'
        for each in range(20)
    ]
    table.apply("\n".join([COINS, "each player has stamps, starting at 99", "the game secretly has code", *actions]))
    done = 0
    for each in range(20):
        before = table.last_entry
        with suppress(Refused):
            table.do("Bob", "do", action=f"A{each}")
            done += 1
            continue
        assert table.last_entry == before
    assert 10 < done < 20
    assert table.has("Bob", "stamps") == 99 - done
    assert len(dice_of(table)) > 10


def test_an_answer_that_runs_out_of_steps_after_a_die_suspends_its_rule(table):
    loop = "for each a in numbers(1, answer); for each b in numbers(1, answer); let c be a; end; end"
    lose = f"player loses 1 point; {loop}; player loses 5 points"
    define(table, f'ask player "How many?", for a number; when answered; if 1d2 = 2; {lose}; end; end; end')
    table.do("Bob", "do", action="bet")
    table.script_dice(2)
    table.answer(Bob="400")
    assert table.has("Bob", "points") == -1
    assert "is suspended" in table.story
    table.refusal("Bob", "do", action="bet")


@pytest.mark.parametrize("rounds", range(0, 28, 4))
@pytest.mark.sweep
def test_an_answer_cannot_undo_a_loss_by_starving_the_rules_that_hear_of_it(table, rounds):
    loop = "for each a in numbers(1, {}); for each b in numbers(1, 200); let c be a; end; end"
    table.apply(f"when a player loses points; {loop.format(10)}; Ann gains 1 point; end")
    table.apply(f"""ask Bob "How many?", for a number
        when answered; if 1d2 = 2; Bob loses 5 points; {loop.format("answer")}; end; end; end""")
    table.script_dice(2, 1)
    table.answer(Bob=str(rounds * 2 + 1))
    assert (table.everyones("points"), len(dice_of(table))) == ([1, -5, 0, 0], 1)


def test_a_timer_that_fails_after_a_die_has_spent_it_and_is_not_run_again(table):
    table.apply("every 1 day; Ann gains 1d20 points; Ann gains 1 / (0 * turn) points; end")
    table.wait(days=3)
    assert (table.has("Ann", "points"), "is suspended" in table.story) == (0, True)
    table.apply("Ann gains 1d20 points")
    assert [counter for _, counter, _, _ in dice_of(table)] == [1, 2]


def test_a_built_in_timer_that_fails_after_a_die_journals_it(table, monkeypatch, expect_error):
    def fail(game, _subject_id):
        game.dice.roll(6, "omen")
        raise Refusal("No omen.")

    table.apply("after 1 hour; Ann gains 1 point; end")
    monkeypatch.setattr(alarm, "handler", fail)
    table.wait(hours=2)
    assert [(purpose, counter) for purpose, counter, _, _ in dice_of(table)] == [("omen", 1)]
    assert "failed after throwing dice" in table.story
    expect_error("Timer standing.alarm failed")
