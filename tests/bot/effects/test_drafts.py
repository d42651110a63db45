"""A natural draft is understood, or is refused with the way to say it."""

import re

import pytest

from bot.api import Upload
from bot.effects.check import occasions
from tests.harness.table import Refused


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("every day; only if turn > 1; Ann gains 1 point; end", "write `if …` and `end`"),
        ("only if proposal 99 passes", "no proposal 99"),
        ("only if 1d6 = 1", "dice"),
        ("Ann gains random(1, 10) points", r"random\(numbers\(1, 10\)\)"),
        ('action "Go"; limit: 1 per day; limit: 3 per week; end', "Only one `limit:`"),
        ('item "Hat"; cost: 1 point; limit: 1 per day; end', "forbid when a player buys"),
        ("when this rule is repealed; Ann gains 1 point; end", "would never run"),
        ("when a rule is repealed, if rule = this rule; Ann gains 1 point; end", "would never run"),
        ("the game has pot, starting at 0, never below 0", "give this value a floor"),
        ("for rule 1; Ann gains 1 point; end", "happens only once"),
        ("every day; for rule 1; end; end", "outside every other block"),
    ],
)
def test_a_draft_that_would_not_do_what_it_seems_to_is_refused_with_the_way_to_say_it(table, effects, advice):
    with pytest.raises(Refused, match=advice):
        table.propose("Ann", effects=effects)


def test_effects_too_long_for_the_form_come_in_a_file(table):
    data = ("Ann gains 1 point\n" * 250).encode()
    table.adopt("Ann is rich.", file=Upload("Rich.effects.txt", len(data), data))
    assert table.has("Ann", "points") == 250


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("for each one in players where player's points > 0; one gains 1 point; end", "the same thing each time"),
        ("player gains count(players where player's points = player's points) points", "let me be player"),
    ],
)
def test_a_test_that_mixes_up_the_actor_and_each_player_is_refused(table, line, advice):
    with pytest.raises(Refused, match=advice):
        table.apply(f'action "Go"; when taken; {line}; end; end')


def test_english_wordings_with_one_meaning_are_understood(table):
    table.apply(
        'each player has jailed, starting at no; set Bob\'s jailed to yes; Ann gains 3 points; item "Cake"; end'
    )
    table.apply("Ann gains 1 Cake")
    truths = [
        "open proposals are empty and players are not empty and players aren't empty",
        "Ann's points are at least 3 and Ann's points is less than 4 and Ann's points equals 3",
        "Ann has more than 2 points and not Bob has at least 1 point",
        "Ann has a Cake and not Bob has a Cake",
        "Bob is jailed and Ann is not jailed and Ann isn't Bob",
        'Ann\'s name contains "nn" and "we are" does not contain "is"',
        "Ann's points is odd and 4 is even and Ann is one of players",
        "floor(7 divided by 2) plus 1 = ceil(3.5)",
        "count(players where player is jailed) = 1",
        "Ann in players and Ann not in former players and Ann is active and not Ann is vacant",
        "Ann's points is between 1 and 3 and not Ann's points is between 4 and 5",
        "(half of Ann's points) + (50% of Ann's points) = 3",
    ]
    assert [each for each in truths if table.ask(f"if({each}, 1, 0)") != 1] == []
    with pytest.raises(Refused):
        table.apply("let hit be 1d6 is between 2 and 4")


def test_a_proposal_that_needs_a_taken_number_is_refused(table):
    table.apply('enact "Four." as rule 104; enact "Five." as rule 105')
    swap = "repeal rule 104; renumber rule 105 as 104"
    assert "is taken" in table.do("Bob", "propose", text="Swap.", effects=swap)
    table.apply("renumber rule 104 as 900; repeal rule 900; renumber rule 105 as 104")
    assert "Five." in table.rule(104)


@pytest.mark.sweep
def test_no_event_that_can_be_heard_is_said_not_to_exist(new_table):
    table = new_table("everything")
    table.apply('kind "Kind"; end; event "Name"; end; office "Office"; end; each player has points')
    reasons = []
    examples = table.look(lambda game: list(occasions.event_examples(game).values()))
    # A word in capitals stands for a name, and only those that are defined above exist.
    for event in (each for each in examples if set(re.findall("[A-Z]{2,}", each)) <= {"KIND", "NAME", "OFFICE"}):
        for guard in (f"forbid when {event}, if no", f"instead when {event}, if no; end"):
            try:
                table.apply(f'{guard}; announce "{{1 / (0 * turn)}}"')
            except Refused as refusal:
                reasons.append(str(refusal))
    assert any("can be heard with" in each for each in reasons)
    assert [each for each in reasons if "no such event" in each or "don't understand" in each] == []


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ("forbid when a proposal passes", "can be heard with `when`, but not forbidden"),
        ("instead when a player goes inactive; end", "can be forbidden, but not replaced"),
        ("forbid when a player sneezes", "no such event"),
        ("every Monday at midnight; Ann gains 1 point; end", "either end of that day"),
        ("add 5 to Ann's points", "Ann gains 5 points"),
        ('kind "Ship"; has hull; end; create a Ship; add 1 to random(ships)\'s hull', "dice"),
    ],
)
def test_a_near_miss_is_refused_with_the_true_reason(table, effects, reason):
    with pytest.raises(Refused, match=reason):
        table.apply(effects)


def test_has_no_suits_a_number_a_list_and_a_single_thing(table):
    table.apply('kind "Ship"; end; item "Cake"; end; each player has proxy, which is a player')
    table.apply("create a Ship for Ann; Ann gains 1 Cake; Ann gains 1 point; Bob loses 1 point; set Ann's proxy to Bob")
    for what in ("points", "Cakes", "ships", "items", "proxy"):
        assert table.ask(f"Bob has no {what} and not Ann has no {what}"), what
    assert table.ask("Ann has no more than 1 point")


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("Ann gains highest(players' points, 0) points", "highest(highest(…), 5)"),
        ("the game's cap is lowest(players' points, turn)", "lowest(lowest(…), 5)"),
        ("Ann gains sum(players' points, 5) points", "sum(…) + 5"),
        ("the game has mark, starting at turn", "would change with it"),
        ("the game has fee; each proposal has stake, starting at 2 * fee", "would change with it"),
        ('kind "Ship"; has built, starting at turn; end', "would change with it"),
        ("when a proposal's passed; Ann gains 1 point; end", "`when a proposal passes`"),
        ("when a proposal's withdrawn; Ann gains 1 point; end", "`when a proposal is withdrawn`"),
        ("when a rule's repealed; Ann gains 1 point; end", "`when a rule is repealed`"),
        ("when now = date(2027, 1, 1) + 30 minutes; Ann gains 1 point; end", "now >= …"),
        ('when weekday(now) = "Mon"; Ann gains 1 point; end', "written in full"),
    ],
)
def test_what_could_not_do_as_it_reads_is_refused_with_the_way_to_say_it(table, effects, advice):
    assert advice in table.bad(effects)


def test_their_sound_neighbours_are_accepted(table):
    table.script_dice(2, 5, 3)
    table.apply("Ann gains highest(numbers(1, 3), 1d6) points; Bob gains sum(numbers(1, 3), 2 * number) points")
    table.apply("the game has wait, starting at 1 day; the game has czar, starting at Ann")
    table.apply('when weekday(now) = "monday" and hour(now) = 12; Cleo gains 1 point; end')
    assert table.everyones("points") == [5, 12, 1, 0]


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ('office "Chair"; term: 1 day; term: 2 days; end', "Only the last `term:`"),
        ('vote "Maybe"; yes if: turn > 1; yes if: turn < 0; end', "Only the last `yes if:`"),
        ('proposal "Bill"; which rules: turn > 1; which rules: turn < 9; end', "Only the last `which rules:`"),
        ('field "index"; least: 5; most: 1; required: yes; end', "No number would do"),
        ('field "index"; required: yes; asked: no; end', "can't be `required`"),
        ("extend voting on proposal 1 by 1 day - 2 days", "use `close voting on`"),
    ],
)
def test_a_line_that_would_not_do_what_it_says_is_refused(table, effects, reason):
    table.propose("Bob")
    assert reason in table.bad(effects)
