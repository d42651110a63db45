"""A preview runs timers as play would, and supposes nothing that play could not reach."""

import re

import pytest


def preview(table, effects):
    number = re.search(r"Proposal (\d+) is posted", table.do("Ann", "propose", kind="state", effects=effects))[1]
    return table.do("Ann", "preview", proposal=number)


def test_a_timer_that_an_amendment_keeps_is_run(table):
    daily = 'every day at 12:00\nannounce "Noon has come"\nend\n'
    table.apply(f'enact "Bells ring." titled "Bells"\n{daily}')
    shown = preview(table, f'for rule "Bells"\n{daily}the game has chimes, starting at 0\nend')
    assert "> Noon has come" in shown
    assert "did not come up" not in shown


@pytest.mark.parametrize("older", ["", 'when year(now) > 3000\nannounce "Late"\nend'])
def test_a_poll_ends_when_its_condition_on_the_clock_is_met(table, older):
    if older:
        table.apply(older)
    shown = preview(
        table,
        "let opened be now\n"
        'poll players "Tea?", for the full 3 days, ending as soon as now >= opened + 36 hours\n'
        'option "Yes"\nend\noption "No"\nend\n'
        'when counted\nannounce "It took {round((now - opened) / 1 hour)} hours"\nend\nend',
    )
    assert "It took 36 hours" in shown


def test_a_count_is_not_supposed_to_be_negative(table):
    shown = preview(
        table,
        "the game has tick, starting at 1\nthe game has slump(place is text), starting at 0\n"
        'forbid when a player gives points, if tick < slump("bank")',
    )
    assert "Suppose that tick is under" in shown
    assert "now 2" in shown
    assert "now -1" not in shown


def test_a_deadline_says_that_a_rule_may_hold_the_vote_open(table):
    table.apply("voting stays open if proposal's ayes < 2")
    assert ", unless a rule keeps it open." in table.do("Ann", "propose", text="Tea is free.")
