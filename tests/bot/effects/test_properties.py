"""Whatever is typed, the parser, the checker and the evaluator give a result or a message that says where."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.effects import scripts
from bot.effects.outline import outline
from bot.effects.runtime import ring
from bot.effects.syntax import Mistake
from bot.engine.refusal import Refusal
from cogs.core.ballots import closing
from cogs.core.ballots.rules import open_proposals
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.recipes import recipes
from models import Pending, Player

WORDS = [
    *("Ann", "Bob", "Daffy Duck", "<@1001>", "nobody", "player", "players", "proposal", "proposer", "rule", "x", "'s"),
    *(
        "quatloos",
        "points",
        "red hat",
        '"Dart"',
        '"Ship"',
        '""',
        "seat",
        "hurt",
        "ayes",
        "aye_voters",
        "ships",
        "owner",
    ),
    *(
        "gains",
        "loses",
        "pays",
        "owes",
        "to",
        "set",
        "let",
        "be",
        "change",
        "hats.price",
        "switch off",
        "darts",
        "wins",
    ),
    *("repeal rule", "each player has", "each player's", "the game has", "starting at", "create a", "destroy", "kind"),
    *(
        "when",
        "a proposal passes",
        "a player gains",
        "if",
        "else",
        "end",
        "end",
        "for each",
        "in",
        "where",
        "every",
        "after",
    ),
    *(
        "ask",
        "option",
        "action",
        "item",
        "when taken",
        "limit:",
        "cost:",
        "input:",
        "only once",
        "for the next",
        "turns",
    ),
    *("day", "per", "is", "and", "not", "yes", "count(", "random(", "sum(", "round(", "proposals pass if", "announce"),
    *("1", "5", "0", "2.5", "1d6", "9" * 30, *'+-*/()%=<,:;\n"'),
]
soup = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@st.composite
def mangled_recipes(draw):
    """Nearly right, so that they get past the parser and reach the checker and the evaluator."""
    parts = re.findall(r"\n|[^\s]+", draw(st.sampled_from(recipes())).effects)
    for _ in range(draw(st.integers(0, 3))):
        place = draw(st.integers(0, len(parts)))
        parts[place : place + draw(st.integers(0, 1))] = draw(st.lists(st.sampled_from(WORDS), max_size=1))
    return " ".join(parts)


@pytest.fixture
def game(hats):
    hats.apply("each player has points, starting at 3")
    hats.vote(hats.propose("Ann"), Ann="yeah", Bob="yeah")
    with hats.store.write(hats.game_id, hats.now) as opened, opened.entry("fuzz"):
        yield opened


@given(soup | st.text(max_size=40) | mangled_recipes())
def test_the_parser_gives_blocks_or_a_place_in_the_text(text):
    try:
        found = outline(text)
    except Mistake as mistake:
        found = [mistake]
    for each in found:
        assert each.line <= len(text.splitlines()) + 1 if isinstance(each, Mistake) else each.text


def exercise(game):
    """Set off whatever was installed."""
    player = game.state.all(Player)[0]
    for action in own_actions(game).values():
        try:
            action.perform(game, player, dict.fromkeys(action.parameters, "Bob"))
        except Refusal:
            continue
    closing.close_alone(game, open_proposals(game)[0])
    for row in game.state.all(Pending):
        if row.kind in {"every", "after"} and game.state.get(Pending, row.id):
            ring(game, row.id)


def test_any_text_runs_or_is_refused_with_its_line_and_column(game):
    @given(soup | st.text(max_size=30) | mangled_recipes() | mangled_recipes())
    def check(text):
        game.hooks.steps, game.steps_spent, message = 0, 0, "Line 0, column 0"
        with game.trial():
            try:
                scripts.apply(game, text)
            except Refusal as refusal:
                message = str(refusal)
            else:
                exercise(game)
        assert re.match(r"Line \d+, column \d+", message)

    check()


def combine(parts):
    (left, a), sign, (right, b) = parts
    return f"({left} {sign} {right})", {"+": a + b, "-": a - b, "*": a * b}[sign]


figures = st.decimals(0, 9, places=1).map(lambda each: (str(each), Fraction(each)))
sums = st.recursive(figures, lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(combine), max_leaves=10)


def test_arithmetic_is_exact(game):
    @given(sums)
    def check(example):
        game.hooks.steps = 0
        assert scripts.evaluate(game, example[0]) == ("number", example[1])

    check()
