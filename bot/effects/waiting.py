"""Manages the `Pending` rows in which blocks wait, along with their timers and questions.

A row holds all that its block needs in order to run after a restart, or after its rule has been repealed.
"""

from typing import Any

from bot.effects import values
from bot.effects.variables import forget_secrets, load, save
from bot.engine import prompts
from bot.engine.game import Game
from bot.engine.mechanic import Mechanic
from bot.engine.templates import MechanicTemplate
from bot.engine.timers import Tick
from bot.text.markdown import one_line
from models import Pending, Prompt, Proposal, Rule, TraitValue

#: A question's choices are stored among its variables under this name, which no rule can write.
CHOICES = "\nchoices"
_SEALED = "variables"
#: Each rule or waiting block keeps, under this name, the ids for which its conditions were true when last tested.
TRUE_FOR = "conditions"

#: The core mechanic that runs standing effects. It is made here, because the language registers its timers on it.
standing = Mechanic(
    "standing",
    MechanicTemplate(
        key="standing",
        title="Rules that run by themselves",
        summary="A proposal's effects can make rules that the bot enforces. `/help topic:effects` has recipes.",
        core=True,
    ),
)
#: This timer runs an `every` or `after` block, or ends the wait of a `when` block. Its subject is a `Pending` row.
alarm = standing.timer("alarm", "A standing effect", Tick.PAYOUT)
#: This timer has the conditions that read the clock tested again.
clock_test = standing.timer("conditions", "The bot tests the conditions that depend on the time", Tick.PAYOUT)
#: The prompt that an `ask` or a `poll` with options posts.
question = standing.prompt("question", "Time to answer a rule's question ends")
#: The prompt that an `ask` for a number or a text posts.
typed_question = standing.prompt("typed_question", "Time to answer a rule's question ends", read=one_line)
#: The prompt that an `ask` for a long text posts.
long_question = standing.prompt("long_question", "Time to answer a rule's question ends", read=str)
long_question.typed_as = values.TEXTS["long text"]
#: These are all the kinds of prompt that `ask` and `poll` blocks post.
QUESTIONS = question, typed_question, long_question


def source_of(game: Game, row: Pending) -> str:
    """Name what left the block waiting: "rule 12", "proposal 3", or "an earlier decision" for an admin's."""
    rule = game.state.get(Rule, row.rule_id or 0)
    if rule:
        return f"rule {rule.shown}"
    written_by = game.state.select(Proposal).where(Proposal.number == row.proposal)
    found = () if row.proposal is None else game.state.query(written_by)
    return next((each.name for each in found), "an earlier decision")


def _describe(game: Game, row_id: int) -> str:
    row = game.state.need(Pending, row_id)
    return f"{source_of(game, row)}, {row.source.replace(';', chr(10)).splitlines()[0]}"


alarm.subject = _describe


def save_sealed(game: Game, row: Pending, variables: dict[str, Any]) -> None:
    """Save a waiting block's variables as a secret, outside its row."""
    save(game, _SEALED, row, variables, hidden=True)


def variables_of(game: Game, row: Pending) -> dict[str, Any]:
    """Load the variables that a block had when it began to wait."""
    stored = load(game, _SEALED, row, hidden=True) if row.sealed else row.variables
    found = {name: values.from_json(game, each) for name, each in (stored or {}).items()}
    if CHOICES in found:
        # A choice that has since been destroyed stays as None, so that the rest still line up with their labels.
        kind, choices = stored[CHOICES]
        found[CHOICES] = [values.from_json(game, [kind.removeprefix(values.LIST), each]) for each in choices]
    return found


def questions_of(game: Game, row: Pending) -> list[Prompt]:
    """Return the open prompts that belong to a waiting block."""
    return [prompt for kind in QUESTIONS for prompt in kind.open(game, row)]


def drop(game: Game, row: Pending) -> None:
    """Delete a waiting block, with its timer, its open questions and its secrets. Do nothing if it is gone already."""
    if game.state.get(Pending, row.id):
        alarm.cancel(game, row)
        for prompt in questions_of(game, row):
            prompts.withdraw(game, prompt)
        if row.sealed:
            forget_secrets(game, row)
        if tested := game.state.find(TraitValue, TRUE_FOR, row.id):
            game.state.remove(tested)
        game.state.remove(row)
