"""Defines a checked block that runs later, and starts its wait by storing it with its timer or question."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from bot.effects import times, values
from bot.effects.authority import proposal_behind
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame, Occasion, Step
from bot.effects.check.conditions import Watch
from bot.effects.check.questions import LONGEST_LABEL, Question
from bot.effects.check.schedules import Limit, Period, When
from bot.effects.parse.outline import Node, lines_of, outline
from bot.effects.texts import for_display
from bot.effects.waiting import (
    CHOICES,
    alarm,
    drop,
    long_question,
    question,
    save_sealed,
    source_of,
    typed_question,
    variables_of,
)
from bot.engine.game import Game
from bot.text.markdown import echo, one_line, quote, shorten, who
from bot.text.names import fold
from bot.text.refusal import Absent, Refusal
from models import Pending, Player

MOST_FOR_A_RULE, MOST_FOR_A_GAME, ALWAYS_ALLOWED = 250, 1_000, 10
MOST_TURNS = 1_000_000


@dataclass
class Waiting:
    """This is a checked block that waits for an event, a time or an answer. Each sort uses only some of the fields."""

    words: list[str]
    body: Step | None = None
    occasion: Occasion | None = None
    when: When | None = None
    condition: Expression | None = None
    limit: Limit | None = None
    period: Period | None = None
    wait: Expression | None = None
    turns: Expression | None = None
    question: Question | None = None
    saying: Expression | None = None
    #: A `when` block has this if it waits for a condition to become true, and not for an event.
    watch: Watch | None = None


def begin(frame: Frame, checker: Checker, node: Node, block: Waiting, variables: dict[str, Any]) -> None:
    """Store a block as a `Pending` row, and post its question or start its timer if it has one."""
    game = frame.game
    rule_id, rows = checker.rule.id if checker.rule else None, game.state.all(Pending)
    game.hooks.step(20)
    held = sum(row.rule_id == rule_id for row in rows)
    if held >= MOST_FOR_A_RULE:
        raise Refusal(f"A rule can have at most {MOST_FOR_A_RULE} timers, questions and consequences waiting.")
    # A rule with only a few blocks waiting is not to blame for a full game, so it may add more.
    if len(rows) >= MOST_FOR_A_GAME and held >= ALWAYS_ALLOWED:
        raise Refusal(f"A game can have at most {MOST_FOR_A_GAME:,} timers, questions and consequences waiting.")
    wait = times.as_wait(block.wait.run(frame)) if block.wait else block.when.length if block.when else None
    turns = int(min(max(block.turns.run(frame), 0), MOST_TURNS)) if block.turns else None
    prepared = _prepare_question(frame, block.question, variables) if block.question else None
    sealed = bool(checker.may_hold_secrets(game) and variables)
    row = game.state.add(
        Pending(
            kind="ask" if prepared else node.word,
            rule_id=rule_id,
            outlives=not checker.top,
            source=node.text,
            names=dict(checker.names),
            variables={name: [kind, None] for name, (kind, _) in variables.items()} if sealed else variables,
            entry=game.record.last_entry + 1,
            last_turn=None if turns is None else game.record.turn + turns,
            sealed=sealed,
            proposal=proposal_behind(game),
        )
    )
    if sealed:
        save_sealed(game, row, variables)
    if block.question and prepared:
        _post_question(game, row, block.question, prepared, wait)
    elif when := block.period.next_after(game) if block.period else wait:
        alarm.start(game, row, when)
    if checker.top and checker.rule and checker.is_after_first_release:
        _replace_earlier(game, row, node)


def _replace_earlier(game: Game, row: Pending, node: Node) -> None:
    """Drop what an earlier proposal left waiting in this rule, if the new block repeats it or resets its expiry."""

    def gist(block: Node) -> list[tuple[str, ...]]:
        expires = block.word == "after" and ("repeal", "this", "rule") in [each.head.words for each in block.body or ()]
        return [] if expires else [line.words for line in lines_of([block])]

    for old in game.state.all(Pending) if row.kind in {"after", "when"} else ():
        is_alike = (old.rule_id, old.kind, old.variables) == (row.rule_id, row.kind, row.variables)
        if old.outlives or old.entry >= row.entry or not is_alike:
            continue
        if gist(earlier := outline(old.source, game.library.one_liners)[0]) == gist(node):
            game.say(f"This replaces the block {echo(earlier.head.text, 80)} that {source_of(game, old)} had waiting.")
            drop(game, old)


class _PreparedQuestion(NamedTuple):
    players: list[Player]
    text: str
    labels: list[str]


def _unasked(game: Game, reason: str) -> Absent:
    """Return the refusal of a question. A standing rule would skip it in silence, so there it is announced."""
    if game.citation and game.citation.standing:
        game.say(f"A question is skipped. {reason}")
    return Absent(reason)


def _prepare_question(frame: Frame, asked: Question, variables: dict[str, Any]) -> _PreparedQuestion:
    """Work out who is asked, the text and the labels. The choices of an `among` are added to `variables`."""
    game, whom = frame.game, asked.asked.run(frame)
    players = [each for each in dict.fromkeys(whom) if each.seat and each.human] if asked.poll else [whom]
    if not players:
        raise _unasked(game, f"There is nobody to poll among {asked.asked.words}.")
    values.present(game, players[0])
    labels = list(asked.options)
    if asked.among:
        kind = asked.among.type.removeprefix(values.LIST)
        named = ((one_line(values.as_text(game, kind, each)), each) for each in asked.among.run(frame))
        choices = dict({fold(label): (label, each) for label, each in named if fold(label)}.values())
        if not choices:
            raise _unasked(game, f"There is nothing to choose among {asked.among.words}.")
        game.hooks.step(len(choices))
        labels, variables[CHOICES] = _labels(list(choices)), values.to_json(asked.among.type, list(choices.values()))
    return _PreparedQuestion(players, for_display(asked.text.run(frame)), labels)


def _labels(names: list[str]) -> list[str]:
    """Return the names cut to fit their buttons, and numbered if that would make any two alike."""
    labels = [shorten(each, LONGEST_LABEL) for each in names]
    if len(set(map(fold, labels))) == len(labels):
        return labels
    return [shorten(f"{place}. {each}", LONGEST_LABEL) for place, each in enumerate(names, 1)]


def _post_question(
    game: Game, row: Pending, asked: Question, prepared: _PreparedQuestion, wait: timedelta | None
) -> None:
    source = source_of(game, row)
    opening = f"🗳️ A side vote, by {source}" if asked.poll else f"❓ {who(prepared.players[0])}, {source} asks"
    text = f"{opening}:\n{quote(prepared.text)}"
    if asked.until and asked.default:
        is_its_own = asked.waits_for_its_proposal(variables_of(game, row))
        end = "the end of the proposal's vote" if is_its_own else f"the next time {asked.until.words}"
        text += f"\nWith no answer by {end}, it counts as {echo(asked.default, 80)}."
    kind = long_question if asked.is_long else typed_question if asked.typed else question
    kind.ask(game, prepared.players, text, prepared.labels, subject=row, within=wait, default=asked.default)
