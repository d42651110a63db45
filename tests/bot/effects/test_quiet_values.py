"""Bookkeeping and unchanged secrets make no needless announcements."""

from tests.harness.effects import table_that_stays_active  # noqa: F401


def test_a_dealt_hand_comes_in_one_notice_and_a_deal_that_is_undone_in_none(table):
    deal = "for each card in numbers(1, 3); add card to Bob's hand; end"
    table.apply("each player secretly has hand, which is a list of numbers")
    table.apply(
        f'action "Deal"; when taken; {deal}; end; end; every 2 days; {deal}; Ann gains 1 / (0 * turn) points; end'
    )
    table.do("Ann", "do", action="Deal")
    told = table.do("Bob", "todo")
    assert told.count("in secret") == 1
    assert "Bob's hand, in secret: now 1, 2 and 3." in told
    table.wait(days=3)
    assert "suspended" in table.story
    assert "in secret" not in table.do("Bob", "todo") + table.story


def test_quiet_values_idle_settings_and_one_sided_dice_are_not_announced(table):
    table.apply(
        "the game quietly has seen, which is a list of players; the game quietly has depth(x); the game has pot\n"
        'each player quietly has tally; each player has fuel, whole; kind "Ship"; quietly has hull; end\n'
        "create a Ship"
    )
    told = table.told(
        table.apply,
        "add random(list(Ann)) to seen; add 2 to depth(1); set Bob's tally to 3; set Ship 1's hull to 4\n"
        "set pot to 0; set Ann's fuel to 0; set pot to count(seen) + depth(1) + Bob's tally + Ship 1's hull",
    )
    assert [line for line in told.splitlines() if ": now" in line or "added" in line or "🎲" in line] == [
        "The game's pot: now 10 (was 0)."
    ]


def test_a_secret_that_stays_the_same_is_not_told_again(table):
    table.apply('each player secretly has plan, starting at "Wait"')
    table.apply('action "Plan"; input: idea is a secret text; when taken; set player\'s plan to idea; end; end')
    assert "in secret: now Run" in table.do("Ann", "do", action="plan", details="Run")
    assert "in secret: now" not in table.do("Ann", "do", action="plan", details="Run")


def test_a_quiet_value_is_kept_out_of_the_roster(table):
    table.apply("each player quietly has east, starting at 4")
    assert "east" not in table.do("Bob", "roster")
    assert "east: 4" in table.do("Bob", "me")


def test_the_roster_leaves_out_a_quiet_value_of_the_game(table):
    table.apply("the game quietly has dealing, starting at no; the game has pot")
    roster = table.do("Ann", "roster")
    assert "pot: 0" in roster
    assert "dealing" not in roster
