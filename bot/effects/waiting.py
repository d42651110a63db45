"""Storing a block that must wait, with all that it needs to run after a restart or after its rule is gone."""

from typing import TYPE_CHECKING, Any

from bot.effects.checker import Checker
from bot.effects.outline import Node
from bot.engine import prompts
from bot.engine.game import Game
from bot.engine.mechanic import Mechanic
from bot.engine.refusal import Refusal
from bot.engine.templates import MechanicTemplate
from bot.engine.text import echo, quote, who
from bot.engine.timers import Tick
from models import Pending, Player, Rule

if TYPE_CHECKING:
    from bot.effects.blocks import Waiting

MOST_FOR_A_RULE, MOST_FOR_A_GAME, A_FEW = 250, 1_000, 10

standing = Mechanic(
    "standing",
    MechanicTemplate(
        title="Rules that run by themselves",
        summary="A proposal's effects can make rules that the bot enforces. `/help topic:effects` has recipes.",
        core=True,
    ),
)
alarm = standing.timer("alarm", "A standing effect", Tick.PAYOUT)
question = standing.prompt("question", "Time to answer a rule's question ends")


def source_of(game: Game, row: Pending) -> str:
    rule = game.state.get(Rule, row.rule_id or 0)
    return f"rule {rule.number}" if rule else "an earlier decision"


def _describe(game: Game, row_id: int) -> str:
    row = game.state.need(Pending, row_id)
    return f"{source_of(game, row)}, {row.source.replace(';', chr(10)).splitlines()[0]}"


alarm.subject = _describe


def begin(
    game: Game,
    checker: Checker,
    node: Node,
    block: "Waiting",
    variables: dict[str, Any],
    asked: Player | None = None,
    turns: int | None = None,
) -> None:
    rule_id, rows = checker.rule.id if checker.rule else None, game.state.all(Pending)
    game.hooks.step(20)
    held = sum(row.rule_id == rule_id for row in rows)
    if held >= MOST_FOR_A_RULE:
        raise Refusal(f"A rule can have at most {MOST_FOR_A_RULE} timers, questions and consequences waiting.")
    # A rule that holds only a few is not to blame for a full game.
    if len(rows) >= MOST_FOR_A_GAME and held >= A_FEW:
        raise Refusal(f"A game can have at most {MOST_FOR_A_GAME:,} timers, questions and consequences waiting.")
    row = game.state.add(
        Pending(
            kind=node.word,
            rule_id=rule_id,
            outlives=not checker.top,
            source=node.text,
            names=dict(checker.names),
            variables=variables,
            entry=game.record.last_entry + 1,
            last_turn=None if turns is None else game.record.turn + turns,
        )
    )
    if asked:
        text = f"❓ {who(asked)}, {source_of(game, row)} asks:\n{quote(block.question)}"
        if block.occasion and block.default:
            text += f"\nIf {block.occasion.words} first, that counts as {echo(block.default, 80)}."
        question.ask(game, [asked], text, list(block.options), subject=row, within=block.wait, default=block.default)
    elif when := block.period.next_after(game) if block.period else block.wait:
        alarm.start(game, row, when)


def drop(game: Game, row: Pending) -> None:
    if game.state.get(Pending, row.id):
        alarm.cancel(game, row)
        for prompt in question.open(game, row):
            prompts.withdraw(game, prompt)
        game.state.remove(row)
