"""Rules can count turns, and hear who won, a pause and a definition."""

import pytest

from cogs.core.ballots.rules import numbered


@pytest.mark.parametrize(("preset", "late"), [("blank", 1), ("classic", 0)])
def test_blocks_can_count_turns(new_table, preset, late):
    table = new_table(preset)
    table.apply("each player has ticks; every turn; Ann gains 1 tick; end; every 2 turns; Bob gains 1 tick; end")
    table.apply("after 2 turns; Cleo gains 1 tick; end")
    seen = []
    for _ in range(4):
        turn = table.ask("turn")
        if preset == "blank":
            table.adopt()
        while table.ask("turn") == turn:
            table.wait(days=1)
        seen.append(table.everyones("ticks")[:3])
    assert seen == [[1, 0, 0], [2, 1, late], [3, 1, 1], [4, 2, 1]]


def test_a_number_of_turns_is_whole(table):
    assert "whole number of turns" in table.bad("every 0 turns; Ann gains 1 point; end")
    assert "whole number of turns" in table.bad("after 1.5 turns; Ann gains 1 point; end")


def test_those_who_hear_of_a_win_or_the_end_know_who_won(table):
    table.apply(
        "forbid when a player wins, if player is Dev; when a player wins; player gains count(winners) points; end; "
        "when the game ends; for each champion in winners; champion gains 10 points; end; end"
    )
    table.apply("after 1 hour; list(Bob, Cleo, Dev) win; end")
    table.wait(hours=1)
    assert table.everyones("points") == [0, 12, 12, 0]


def test_no_rule_forbids_an_admins_win_or_trigger_but_voters_are_warned_of_a_proposals(table):
    table.apply(
        'event "Rain"; end; when Rain happens; Bob gains 1 point; end; '
        "forbid when Rain happens; forbid when a player wins"
    )
    number = table.propose("Bob", "Mine.", effects="trigger Rain; Ann wins")
    notes = table.look(lambda game: " ".join(numbered(game, number).notes))
    assert "would not win" in notes
    assert "would not happen" in notes
    table.apply("trigger Rain; Bob wins")
    assert (table.has("Bob", "points"), table.phase) == (1, "ended")


def test_a_pause_and_a_definition_can_be_heard(table):
    table.apply("when the game is paused; Ann gains 1 point; end; when a quantity is defined; Bob gains 1 point; end")
    table.apply("each player has karma")
    table.admin("pause")
    assert table.everyones("points") == [1, 1, 0, 0]
