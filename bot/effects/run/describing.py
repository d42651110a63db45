"""Says what a script holds and what its standing effects mean, without running any of it."""

from collections.abc import Collection
from contextlib import suppress
from textwrap import dedent

from bot.effects.check import definitions, slips
from bot.effects.check.compiled import joined, under
from bot.effects.check.standing_effects import StandingEffects, standing_effects
from bot.effects.parse import patterns
from bot.effects.parse.outline import Node, addresses_a_rule, outline
from bot.effects.run import admission
from bot.engine.game import Game
from bot.text.markdown import echo
from bot.text.refusal import Refusal
from models import Rule


def as_list(lines: list[str]) -> str:
    """Format lines as Markdown bullets, nested as the lines are indented."""
    return joined(f"{line[: len(line) - len(line.lstrip())]}- {line.lstrip()}" for line in lines)


def has_line(game: Game, text: str, pattern: str) -> bool:
    """Return whether a script has a statement of this pattern outside every block."""
    with suppress(Refusal):
        return any(patterns.matches(pattern, node.head) for node in outline(text, game.library.one_liners))
    return False


def standing_part(game: Game, text: str) -> str:
    """Return the source of the script's standing effects."""
    return "\n".join(
        node.text for node in outline(text, game.library.one_liners) if definitions.is_standing(game, node)
    )


def evenly_indented(game: Game, text: str) -> str:
    """Return stored effects for display, with each block's `end` lined up under its first line."""
    with suppress(Refusal):
        for node in outline(text, game.library.one_liners):
            first, newline, rest = node.text.partition("\n")
            # The spaces inside a fenced text are part of it.
            if rest.split()[-1:] == ["end"] and "{{{" not in node.text:
                text = text.replace(node.text, first + newline + dedent(rest), 1)
    return text


def immediate_part(game: Game, text: str) -> str:
    """Return the source of the script's one-off effects."""
    return "\n".join(
        node.text for node in outline(text, game.library.one_liners) if not definitions.is_standing(game, node)
    )


def steps_in(game: Game, text: str, editing: Collection[str], restated: Collection[str] = ()) -> list[str]:
    """Return the first word of each of a script's one-off steps, those inside blocks included, but not of a `let`.

    A `for rule` block is one step. The word is "" for a standing effect, for a `for the new rule` block, and for
    the block of a rule whose text is edited by a statement that starts with a word in `editing`: they are one change.
    The lines in `restated` are left out.
    """

    def is_edited(rule: tuple[str, ...]) -> bool:
        edits = (each.head.words for each in nodes if each.head.words[0] in editing)
        return any(words[place : place + len(rule)] == rule for words in edits for place in range(len(words)))

    def steps(node: Node) -> list[str]:
        if addresses_a_rule(node.head) and (node.head.words[1] == "the" or is_edited(node.head.words[1:])):
            return [""]
        if node.body is None or addresses_a_rule(node.head):
            return [] if node.head.words[0] in {"let", "only"} else [node.head.words[0]]
        return [word for inner in (*node.body, *node.branches) for word in steps(inner)] or [node.head.words[0]]

    nodes = [node for node in outline(text, game.library.one_liners) if node.text not in restated]
    return [word for node in nodes for word in ([""] if definitions.is_standing(game, node) else steps(node))]


def name_of(game: Game, rule: Rule) -> str:
    """Return a rule's name, to open a sentence. Until a proposal passes, the number of a new rule is only a guess."""
    is_new = (game.in_trial and not game.predates_trial(rule)) or (game.citation and rule in game.citation.enacted)
    return f"The new rule {echo(rule.title) if rule.title else ''}".strip() if is_new else f"Rule {rule.shown}"


def first_effects(game: Game, rule: Rule, declared: list[str]) -> list[str]:
    """Describe what a `for rule` block gives to a rule that had no standing effects, after the `declared` lines."""
    return under(f"{name_of(game, rule)} gets these standing effects:", declared + standing_effects(game).words(rule))


def cautions(effects: StandingEffects, rule: Rule, nodes: list[Node], one_offs: list[Node], old: str) -> list[str]:
    """Return the warnings for the author of a rule's new standing effects. `old` is the source that they replace."""
    return [
        *admission.ways_round_by_amendment(nodes, old),
        *[*dict.fromkeys(effects.checkers[rule].cautions)][:3],
        *slips.unnoticed_leavers(nodes),
        *admission.ways_round_by_trade(effects, nodes),
        *admission.needless_beginnings(nodes, one_offs, old),
        *admission.wasted_lots(nodes, old),
    ]
