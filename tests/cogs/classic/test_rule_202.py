"""One game takes rule 202 through 26 versions by vote. The expected scores are written out, not computed."""

import re
from fractions import Fraction

import pytest

from tests.harness.classic import FIVE, Classic

AYES, SHARE = "proposal's ayes", "proposal's ayes / proposal's ballots"
CLOSES = "when voting closes, if proposal's ballots > 0"


def adopted(*lines):
    return "\n".join(["when a proposal passes", *lines, "end"])


def extra(points, test):
    return adopted(f"proposer gains {AYES} points", f"if {SHARE} {test}", f"proposer gains {points} points", "end")


def at(test, multiplier):
    return f"{CLOSES} and {SHARE} {test}\nproposer gains {multiplier} * {AYES} points\nend"


def bands(lowest, *steps):
    def test(start):
        return f"{SHARE} {start}" if isinstance(start, str) else f"share >= {start}"

    tests = (f"if {test(start)}; set m to {multiplier}; end" for multiplier, start in steps)
    return "\n".join(
        [
            CLOSES,
            f"let share be round(100 * {SHARE})",
            f"let m be {lowest}",
            *tests,
            f"proposer gains m * {AYES} points",
            "end",
        ]
    )


def bonus(points, above, *, once=False, turns=None):
    first = " and proposer's bonuses = 0" if once else ""
    lines = [f"{CLOSES} and {SHARE} > {above}%{first}", f"proposer gains {points} points"]
    lines += ["proposer gains 1 bonus"] if once else []
    if turns:
        lines += [
            f"when a rule is amended or repealed, for the next {turns} turns, only once, if rule = proposal's rule",
            f"proposer loses {points} points",
            "end",
        ]
    return "\n" + "\n".join(["each player has bonuses"] * once + [*lines, "end"])


DIE_OR_FIVE = adopted(
    'ask proposer "The die, or 5?", until voting closes, default "Die"',
    'option "Die"; proposer gains 1d6 points; end; option "Five"; proposer gains 5 points; end; end',
)
AYES_OR_FIVE = adopted(
    f"proposer gains {AYES} points",
    'ask proposer "Take 5 instead?", until voting closes, default "Keep"; option "Keep"; end',
    f'option "Five"; proposer loses {AYES} points; proposer gains 5 points; end; end',
)
OF_37 = bands(1.6, (1.8, 50), (2.0, 67), (2.2, 90), (2.5, "= 1"))
OF_43 = bands(1.8, (2.0, 31), (2.3, 51), (2.6, 67), (3.0, 90))
#: The die is scripted to show 4. Before turn 11, only a unanimous vote adopts.
#: turn, ayes for it, its words, its effects, and what 0 to 5 ayes then pay.
VERSIONS = [
    (0, None, "An adopted change scores one die.", adopted("proposer gains 1d6 points"), "0 0 0 0 0 4"),
    (1, 5, "An adopted change scores one die, or 5 if chosen first.", DIE_OR_FIVE, "0 0 0 0 0 4"),
    (2, 5, "An adopted change scores its ayes, or 5 instead.", AYES_OR_FIVE, "0 0 0 0 0 5"),
    (12, 5, "An adopted change scores its ayes, and 5 more at two thirds.", extra(5, ">= 2/3"), "0 0 0 3 9 10"),
    (13, 5, "An adopted change scores its ayes, and 10 more at three fifths.", extra(10, ">= 3/5"), "0 0 0 13 14 15"),
    (17, 4, "An adopted change scores its ayes, and 7 more at three fifths.", extra(7, ">= 3/5"), "0 0 0 10 11 12"),
    (18, 5, "An adopted change scores its ayes, and 8 more with a majority.", extra(8, "> 1/2"), "0 0 0 11 12 13"),
    (24, 5, "Adoption by a majority scores 1.5 an aye.", at("> 1/2 and proposal's passed", 1.5), "0 0 0 4.5 6 7.5"),
    (25, 3, "Adoption scores 1.3 an aye.", adopted(f"proposer gains 1.3 * {AYES} points"), "0 0 0 3.9 5.2 6.5"),
    (26, 5, "Two thirds scores 1.4 an aye.", at(">= 2/3", 1.4), "0 0 0 0 5.6 7"),
    (27, 5, "Two thirds scores 1.6 an aye.", at(">= 2/3", 1.6), "0 0 0 0 6.4 8"),
    (28, 5, "Two thirds scores 1.8 an aye.", at(">= 2/3", 1.8), "0 0 0 0 7.2 9"),
    (29, 3, "Two thirds scores 1.3 an aye.", at(">= 2/3", 1.3), "0 0 0 0 5.2 6.5"),
    (32, 5, "A majority scores 1.6 an aye.", at("> 1/2", 1.6), "0 0 0 4.8 6.4 8"),
    (
        35,
        3,
        "An aye scores 1.6 to 2.2, by the majority.",
        bands(1.6, (1.8, "> 1/2"), (2.0, ">= 2/3"), (2.2, "= 1")),
        "0 1.6 3.2 5.4 8 11",
    ),
    (37, 5, "An aye scores 1.6 to 2.5, by the share.", OF_37, "0 1.6 3.2 5.4 8 12.5"),
    (38, 5, "An aye scores 1.6 to 2.5, with 5 above 90%.", OF_37 + bonus(5, 90), "0 1.6 3.2 5.4 8 17.5"),
    (
        39,
        3,
        "An aye scores 1.7 to 2.6, with 5 above 90%.",
        bands(1.7, (1.9, 50), (2.1, 67), (2.3, 90), (2.6, "= 1")) + bonus(5, 90),
        "0 1.7 3.4 5.7 8.4 18",
    ),
    (
        40,
        4,
        "An aye scores 1.5 to 2.5, with 3 above 80%.",
        bands(1.5, (1.6, 40), (1.8, 51), (2.0, 67), (2.2, 90), (2.5, "= 1")) + bonus(3, 80),
        "0 1.5 3.2 5.4 8 15.5",
    ),
    (
        41,
        5,
        "An aye scores 1.5 to 2.5, with 3 above 80%, once.",
        bands(1.5, (1.6, 40), (1.8, 51), (2.0, 67), (2.5, 90)) + bonus(3, 80, once=True),
        "0 1.5 3.2 5.4 8 15.5",
    ),
    (
        42,
        3,
        "An aye scores 1.5 to 2.8, with 5 above 85%, once.",
        bands(1.5, (1.7, 31), (2.0, 51), (2.3, 67), (2.8, 90)) + bonus(5, 85, once=True),
        "0 1.5 3.4 6 9.2 19",
    ),
    (43, 5, "An aye scores 1.8 to 3, with 5 above 85%, once.", OF_43 + bonus(5, 85, once=True), "0 1.8 4 6.9 10.4 20"),
    (
        45,
        5,
        "An aye scores 1.8 to 3, with 3 above 85% if it lasts 5 turns.",
        OF_43 + bonus(3, 85, turns=5),
        "0 1.8 4 6.9 10.4 18",
    ),
    (
        48,
        5,
        "An aye scores 1.8 to 3, with 4 above 80% if it lasts 5 turns.",
        OF_43 + bonus(4, 80, turns=5),
        "0 1.8 4 6.9 10.4 19",
    ),
    (
        49,
        5,
        "An aye scores 1.8 to 3, with 4 above 85% if it lasts 3 turns.",
        OF_43 + bonus(4, 85, turns=3),
        "0 1.8 4 6.9 10.4 19",
    ),
    (50, 5, "An aye scores 1.5 to 3, with 3 above 80% if it lasts 2 turns.", None, "0 1.5 3.6 6.9 10.4 18"),
]


def score(game, ayes, answer=None):
    """Return what rule 202 pays the next mover. The turn is then undone, to keep the game's history as recorded."""
    entry, mover = game.last_entry, game.mover
    before = game.has(mover, "points")
    game.script_dice(4)
    number = game.move(ayes)
    if answer and game.questions(mover):
        game.answer(**{mover: answer})
    paid = game.has(mover, "points") - before + (10 if game.status(number) == "defeated" else 0)
    game.undo_after(entry)
    return paid


@pytest.mark.sweep
@pytest.mark.clause("points.1", "points.3", "points.5", "points.6", "history.1", "history.2", "history.3", "history.4")
def test_rule_202_goes_through_its_26_versions_by_vote(new_table):
    game = Classic(new_table("classic", FIVE, start=False))
    final_effects = game.look(lambda each: each.law.version(each.law.numbered(202)).effects)
    game.do("Ann", "setup.setting", setting="turns.winning_score", value="10000")
    game.admin("edit", rule=202, text=VERSIONS[0][2], effects=VERSIONS[0][3])
    game.do("Ann", "start")

    for turn, ayes, text, effects, pays in VERSIONS:
        if turn:
            game.pass_until(turn)
            assert game.move(ayes, text, rule=202, effects=effects or final_effects) == 300 + turn
        assert game.rule(202) == text
        assert [score(game, ayes, {1: "Die"}.get(turn)) for ayes in range(6)] == list(map(Fraction, pays.split())), turn
        if turn == 1:
            assert score(game, 5, "Five") == 5
        if turn == 2:
            game.pass_until(11)
            assert [score(game, 2), score(game, 3), score(game, 4), score(game, 3, "Five")] == [0, 3, 4, 5]

    assert "suspended" not in game.story
    assert "out of step" not in game.story
    pages = [game.do("Bob", "rule", number=202)]
    while onward := [each.label for each in game.last[0].buttons if each.label in {"Next", "Older versions"}]:
        pages.append(game.press("Bob", onward[0]))
    assert len(pages) > 1
    shown = "\n".join(pages)
    assert re.findall(r"Version (\d+):", shown) == [str(number) for number in range(26, 0, -1)]
    for turn, ayes, text, *_ in VERSIONS[1:]:
        assert (
            shown.count(
                f"turn {turn}, by proposal {300 + turn}, moved by {FIVE[(turn - 1) % 5]}: {ayes} Aye, {5 - ayes} Nay"
            )
            == 1
        )
        assert text in game.do("Bob", "rules", search="202", as_of=f"turn {turn}")
    assert "Two thirds scores ~~1.4~~ 1.6 an aye." in shown


@pytest.mark.clause("points.5")
def test_a_die_is_thrown_only_after_the_choice_or_when_the_next_vote_ends(classic):
    classic.admin("attach", rule=202, effects=DIE_OR_FIVE)
    classic.move(5)
    assert "🎲" not in classic.story
    classic.script_dice(2)
    classic.move(5)
    classic.answer(Bob="Five")
    assert classic.points() == [2, 5, 0, 0, 0]


def test_a_once_a_game_bonus_is_paid_to_each_player_once(classic):
    classic.admin("attach", rule=202, effects=bonus(5, 85, once=True))
    for _ in range(7):
        classic.move(5)
    assert classic.points() == [5] * 5
