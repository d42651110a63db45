"""Rules hear and forbid changes to declared values."""

import pytest

from bot.effects.run import scripts

DREAMS = """each player has dream, which is a number
forbid when a player's dream is set, if new value > 5
when a player's dream is set; player gains new value - old value points; end"""


def test_a_change_to_a_players_value_is_heard_or_forbidden(table):
    table.apply(DREAMS)
    table.apply("when Bob's points > 0; set Ann's dream to 3; set Ann's dream to 9; set Ann's dream to 4; end")
    table.apply("Bob gains 1 point")
    assert table.ask("Ann's dream = 4 and Ann's points = 4")


def test_an_admins_correction_is_not_forbidden(table):
    table.apply(DREAMS)
    table.apply("set Ann's dream to 9")
    assert table.ask("Ann's dream = 9")


def test_a_value_of_the_game_can_be_locked(table):
    table.apply("the game has heat, which is a number; forbid when the game's heat is set, if new value > 5")
    table.apply("when a player gains points; set heat to amount; end")
    table.apply("Ann gains 3 points")
    table.apply("Ann gains 9 points")
    assert table.ask("heat = 3")


def test_a_change_to_a_things_value_is_heard(table):
    table.apply('kind "Ship"; has cargo, starting at 0; end')
    table.apply("when a Ship's cargo is set; Ann gains ship's cargo points; end")
    table.apply("create a Ship called fresh; set fresh's cargo to 2")
    assert table.ask("Ann's points = 2")


def test_a_change_that_no_rule_listens_for_costs_what_a_secret_one_does(table):
    table.apply(f"{DREAMS}; the game quietly has open, which is a text; the game secretly has shut, which is a text")

    def steps(name):
        def count(game):
            before = game.hooks.steps
            scripts.apply(game, f'for each n in numbers(1, 50); set {name} to "{{n}}"; end', {})
            game.hooks.settle()
            return game.hooks.steps - before

        return table.change(count)

    assert steps("open") <= steps("shut")


def test_each_way_of_changing_a_list_is_heard_or_forbidden(table):
    table.apply("""the game has queue, which is a list of players
    forbid when the game's queue is set, if count(new value) > 2
    when the game's queue is set; announce "{count(old value)} to {count(new value)}"; end
    when Bob's points > 0
    add Ann to queue; add Bob to queue; add Cleo to queue; set nth(1, queue) to Dev; remove Bob from queue; clear queue
    end""")
    said = table.told(table.apply, "Bob gains 1 point")
    assert "The game's queue stays as it is. Rule 10 forbids that." in said
    assert "> 0 to 1\n> 1 to 2\n> 2 to 2\n> 2 to 1\n> 1 to 0" in said


def test_a_forbidden_change_refuses_a_players_own_action_unless_a_die_was_thrown(table):
    table.apply(f"{DREAMS}; Ann gains 5 points")
    for name, value in ("Nap", "9"), ("Doze", "1d6 + 5"):
        table.apply(f'action "{name}"; cost: 1 point; when taken; set player\'s dream to {value}; end; end')
    assert "forbids that" in table.refusal("Ann", "do", action="Nap")
    assert "Ann's dream stays as it is" in table.do("Ann", "do", action="Doze")
    assert table.ask("Ann's dream = 0 and Ann's points = 4")
    table.apply("allow when a player's dream is set, if new value = 9")
    table.do("Ann", "do", action="Nap")
    assert table.ask("Ann's dream = 9")


def test_a_proposal_is_warned_that_its_change_would_be_forbidden(table):
    table.apply(DREAMS)
    assert "Ann's dream would stay as it is" in table.do("Bob", "propose", kind="state", effects="set Ann's dream to 9")


def test_a_change_to_an_offices_or_an_open_proposals_value_can_be_forbidden(table):
    table.apply("""office "Cook"; end; each office has wage; each proposal has stake
    forbid when an office's wage is set, if office's name = "Cook" and new value > 2
    forbid when a proposal's stake is set, if proposal's number = 1 and new value > 2
    when a player votes
    for each n in numbers(2, 3); set proposal's stake to n; set first(offices)'s wage to n; end
    end""")
    table.vote(table.propose("Bob"), Ann="yes")
    assert table.ask("proposal 1's stake = 2 and first(offices)'s wage = 2")


def test_a_waiting_block_hears_a_change(table):
    table.apply("the game has heat")
    table.apply("after 1 hour; when the game's heat is set, only once; Ann gains new value points; end; end")
    table.apply("set heat to 1")
    table.wait(hours=1)
    table.apply("set heat to 4")
    assert table.has("Ann", "points") == 4


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("the game's grid(1, 2)", "A change to a table can't be heard"),
        ("the game's code", "is a secret"),
        ("the game's haet", "Did you mean heat?"),
        ("a player's points", "write `a player gains`"),
        ("a Ship's heat", "There is no kind called"),
    ],
)
def test_what_cannot_be_heard_is_refused_with_the_reason(table, value, advice):
    table.apply("the game has grid(x, y); the game secretly has code; the game has heat")
    assert advice in table.bad(f"forbid when {value} is set")
    assert advice in table.bad(f"when {value} is set; Ann gains 1 point; end")
