"""A mechanic that is already running carries on when its rule is amended or split, or the bot was down."""

import pytest

from bot.effects.run import scripts

WEEKLY = "every week\nAnn gains 1 point\nend"
SEASON = 'period "Season"\nstarts: every 7 days\nlasts: 5 days\nend'


def enact(effects, title="Tea"):
    return f'enact "{title} is at four." titled "{title}"\n{effects}'


def amend(effects):
    return f'for rule "Tea"\n{effects}\nend'


def move(effects):
    return f"{amend('no standing effects')}\n{enact(effects, 'Cake')}"


@pytest.mark.parametrize(
    ("change", "paid"),
    [(amend(WEEKLY.replace("1", "2")), 2), (move(WEEKLY), 1), (amend(WEEKLY.replace("week", "3 days")), 0)],
    ids=["amount", "moved", "first line"],
)
def test_payday_stays_unless_its_own_line_is_amended(table, change, paid):
    table.apply(enact(WEEKLY))
    table.wait(days=6)
    table.apply(change)
    table.wait(days=1)
    assert table.has("Ann", "points") == paid


def test_values_things_and_tables_move_to_another_rule_whole(table):
    kept = 'the game has pot\nthe game has land(x, y)\nkind "Ship"\nhas hull\nend'
    table.apply(enact(kept))
    table.apply("set pot to 7\nset land(1, 1) to 4\ncreate a Ship\nset ship's hull to 2")
    table.apply(move(kept))
    assert [table.ask(each) for each in ("pot", "land(1, 1)", "Ship 1's hull")] == [7, 4, 2]


def test_a_block_that_moves_to_another_rule_does_not_pay_again(table):
    blocks = (
        "when now >= date(2026, 1, 1)\nAnn gains 1 point\nend\n"
        "when a player rolls dice\nlimit: 1 per game\nplayer gains 10 points\nend"
    )
    for effects in enact(blocks), move(blocks):
        table.apply(effects)
        table.do("Ann", "roll", dice="1d6")
    assert table.has("Ann", "points") == 11


def test_a_value_is_kept_as_it_turns_secret_and_public_again(table):
    public = 'the game has pot\neach player has motto, which is text\nkind "Ship"\nhas hull\nend'
    table.apply(enact(public))
    table.apply("set pot to 7\nset Bob's motto to \"Hi\"\ncreate a Ship\nset ship's hull to 2")
    table.apply(amend(public.replace("has", "secretly has")))
    table.apply("set pot to 8")
    assert table.in_a_trial(lambda game: (scripts.apply(game, amend(public)), scripts.evaluate(game, "pot")[1]))[1] == 0
    table.apply(amend(public))
    assert [table.ask(each) for each in ("pot", "Bob's motto", "Ship 1's hull")] == [8, "Hi", 2]


def test_an_amendment_extends_a_temporary_rule(table):
    table.apply(enact(f"{WEEKLY}\nafter 1 week\nrepeal this rule\nend"))
    table.adopt("Tea is for a month.", rule=10, effects=f"{WEEKLY}\nafter 4 weeks\nrepeal this rule\nend")
    table.wait(weeks=2)
    assert table.ask('rule "Tea" exists')
    table.wait(weeks=2)
    assert not table.ask('rule "Tea" exists')


def test_an_amendment_that_repeats_a_prize_does_not_double_it(table):
    prize = f"{WEEKLY}\nwhen a player rolls dice, only once\nBob gains 1 point\nend"
    table.apply(enact(prize))
    table.adopt("Tea is at five.", rule=10, effects=prize)
    table.do("Ann", "roll", dice="1d6")
    assert table.has("Bob", "points") == 1


def test_annulling_a_proposal_cancels_what_it_left_waiting(table):
    number = table.adopt(effects="after 2 weeks\nBob gains 1 point\nend", kind="state")
    assert "Not put back" not in table.told(table.apply, f"annul proposal {number}")
    table.wait(weeks=3)
    assert table.has("Bob", "points") == 0


def test_a_date_that_passes_while_the_bot_is_down_is_kept_once(table):
    table.apply("when now >= date(2026, 1, 7)\nAnn gains 1 point\nend")
    table.outage(days=3)
    assert table.has("Ann", "points") == 1


@pytest.mark.parametrize(
    ("change", "days", "state"),
    [
        (move(SEASON), 1, (1, True)),
        (move(SEASON), 4, (2, True)),
        (amend(SEASON.replace("7", "10")), 6, (1, False)),
        (amend(SEASON.replace("7", "10")), 7, (2, True)),
        (amend(SEASON.replace("lasts: 5 days", "")), 3, (1, True)),
    ],
    ids=["moved", "moved, next", "longer", "longer, next", "no end"],
)
def test_a_season_under_way_follows_its_amended_rule(table, change, days, state):
    table.apply(enact(SEASON))
    table.wait(days=3)
    table.apply(change)
    table.wait(days=days)
    assert (table.ask("Season's number"), table.ask("Season's running")) == state


def test_a_period_that_is_given_a_length_ends(table):
    table.apply(enact('period "Season"\nend\nbegin Season'))
    table.apply(amend('period "Season"\nlasts: 2 days\nend'))
    table.wait(days=2)
    assert not table.ask("Season's running")


def test_a_period_that_is_enacted_anew_begins_at_once(table):
    for effects in enact(SEASON), 'repeal rule "Tea"', enact(SEASON, "Cake"):
        table.apply(effects)
        table.wait(hours=1)
    assert table.ask("Season's running")
