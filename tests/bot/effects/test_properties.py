"""Whatever is typed, the parser, the checker and the evaluator give a result or a message that says where."""

import json
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.effects import values
from bot.effects.check import functions
from bot.effects.parse.outline import outline
from bot.effects.parse.syntax import Mistake
from bot.effects.run import scripts
from bot.effects.run.runtime import run_due_block
from bot.effects.run_state import run_state
from bot.engine import prompts
from bot.text.refusal import Refusal
from cogs.core.ballots import closing
from cogs.core.ballots.rules import open_proposals
from cogs.core.offices import tenure
from cogs.core.periods import rules
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.recipes import recipes
from models import Pending, Player
from models.offices import Office, Period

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
    *("office", "period", "event", "poll", "instead when", "forbid when", "secretly has", "which is a", "list of"),
    *("Speaker", "Season", "trigger", "happens", "begins", "changes", "with", "among", "within", "ending early if"),
    *(
        "when counted",
        "when answered",
        "secret",
        "optional",
        "saying",
        "add",
        "remove",
        "from",
        "clear",
        "tell",
        "does",
    ),
    *("now", "never", "nothing", "3 days", "this rule", "this proposal", "open proposals", "rule 1", '"{turn}"', '"{"'),
    *(
        "if(",
        "ranked(",
        "first(",
        "list(",
        "last time(",
        "date(",
        "power(",
        "numbers(",
        "year(",
        "adopt",
        "reword",
        "as",
    ),
    *("1", "5", "0", "2.5", "1d6", "9" * 30, *'+-*/()%=<,:;\n"'),
]
soup = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@st.composite
def mangled_recipes(draw):
    """Draw a recipe with a few words changed, so that it gets past the parser to the checker and the evaluator."""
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


NUMBERED = {"offer", "motion"}


def exercise(game):
    """Set off every action, timer and question that the effects installed."""
    player = game.state.all(Player)[0]
    for action in own_actions(game).values():
        try:
            action.perform(game, player, {name: "1" if name in NUMBERED else "Bob" for name in action.parameters})
        except Refusal:
            continue
    for office in game.state.all(Office):
        tenure.choose_a_successor(game, office.id)
    for period in game.state.all(Period):
        rules.end_on_time(game, period.id)
    for prompt in prompts.in_play(game):
        prompts.answer(game, prompt, prompts.waiting(game, prompt)[0], (prompt.options or ["1"])[0])
        if prompt.open:
            prompts.finish(game, prompt)
    game.hooks.settle()
    closing.close_alone(game, open_proposals(game)[0])
    for row in game.state.all(Pending):
        if row.kind in {"every", "after"} and game.state.get(Pending, row.id):
            run_due_block(game, row.id)


def test_any_text_runs_or_is_refused_with_its_line_and_column(game):
    @given(soup | st.text(max_size=30) | mangled_recipes() | mangled_recipes())
    def check(text):
        game.hooks.steps, run_state(game).steps_spent, message = 0, 0, "Line 0, column 0"
        with game.trial():
            try:
                scripts.apply(game, text)
            except Refusal as refusal:
                message = str(refusal)
            else:
                exercise(game)
        assert re.match(r"Line \d+, column \d+", message)

    check()


LEAVES = [
    *("0", "2", "-1", "2.5", "1d6", "9" * 15, "now", "never", "3 days", "Ann", "nobody", "nothing", "players", "rules"),
    *("open proposals", "proposal 1", "rule 9999", "yes", '"text"', '"{Ann} at {now}"', "player", "number"),
]
PARTS = ("number", "age", "points", "name", "joined", "author", "recent proposals", "text")


def calls(inner):
    return st.builds(
        "{}({})".format, st.sampled_from(functions.NAMES), st.lists(inner, min_size=1, max_size=3).map(", ".join)
    )


expressions = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        calls(inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from([*"+-*/<=", "is in", "where"]), inner)
        | st.builds("({})'s {}".format, inner, st.sampled_from(PARTS))
    ),
    max_leaves=4,
)


def test_any_expression_has_a_value_that_can_be_shown_and_stored_or_is_refused(game):
    @settings(max_examples=4 * settings.default.max_examples)
    @given(expressions)
    def check(text):
        game.hooks.steps = 0
        try:
            kind, value = scripts.evaluate(game, text, dice="fuzz")
        except Refusal:
            return
        assert isinstance(values.show(game, kind, value) + values.as_text(game, kind, value), str)
        assert values.from_json(game, json.loads(json.dumps(values.to_json(kind, value)))) == value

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
