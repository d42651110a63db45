"""Makes some effects a rule's standing effects, in place of those that it had."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.effects.check import blocks, definitions, readings
from bot.effects.check.compiled import as_plain_text
from bot.effects.check.declarations import read_name
from bot.effects.check.schedules import LENGTH_OR_CALENDAR
from bot.effects.check.standing_effects import DECLARATIONS, TRIGGERS, TWINS_APART, StandingEffects, standing_effects
from bot.effects.parse.outline import Node, outline
from bot.effects.parse.syntax import Mistake
from bot.effects.run import admission
from bot.engine import lawmaking
from bot.engine.game import Game
from bot.text.names import fold
from bot.text.refusal import Refusal
from models import Rule

#: This is the title of a rule that the bot enacts only to hold standing effects.
HOLDER = "Standing effects"


def declare_things(game: Game, rule: Rule, nodes: list[Node]) -> set[str]:
    """Make what the blocks define, such as items. Return the source of each block that changed something by that."""
    admission.check_room(game, rule, nodes)
    changing = set()
    for node in nodes:
        said = len(game.lines)
        definitions.check_labels(node)
        if node.word not in {"", *TRIGGERS, *DECLARATIONS} and (
            declare := definitions.blueprint_of(game, node).declare
        ):
            node.head.part(1).reading(partial(_declare, game, declare, definitions.fields_of(game, node)))
        if game.lines[said:]:
            changing.add(node.text)
    return changing


def install(
    game: Game, rule: Rule, nodes: list[Node], names: dict[str, int], before: StandingEffects, *, is_new: bool
) -> StandingEffects:
    """Store the nodes as the rule's effects, check them, and return the game's effects with them.

    `names` are the script's, and are added to. Effects that are new are held to more tests than stored ones.
    """
    source, old = "\n".join(node.text for node in nodes), game.law.version(rule)
    changed = source != old.effects
    amended = [rule] if changed and not (game.citation and rule in game.citation.enacted) else []
    if is_new:
        # A block that an amendment keeps has the sense that it had.
        narrow = _wide_sense_keys(outline(old.effects, game.library.one_liners)) - old.names.keys()
        names |= dict.fromkeys(sorted(_wide_sense_keys(nodes) - narrow), 0)
    # A name that the old effects had keeps its meaning, whatever that player is called now.
    all_names = {name: player_id for name, player_id in old.names.items() if player_id} | names
    with lawmaking.changing(game, "amended", *amended):
        rule.suspended = None
        if changed:
            put_in_step(game, rule)
        lawmaking.record(game, rule, "amended", script=(source, all_names))
    effects = standing_effects(game)
    doubts = effects.checkers[rule].doubts if nodes and is_new else []
    if refusal := effects.broken.get(rule) or effects.clashes.get(rule) or next(iter(doubts), None):
        raise _relocate_mistake(refusal, nodes)
    if is_new:
        admission.check_nothing_is_hidden(game, rule, before, effects)
    return effects


def put_in_step(game: Game, rule: Rule) -> None:
    """Record that what the bot does for a rule has changed, and so was written for the wording that it has now."""
    rule.out_of_step, rule.agreed = False, None
    if game.citation:
        game.citation.rescripted.append(rule)


def announce(
    game: Game, rule: Rule, old_effects: str, before: StandingEffects, after: StandingEffects, *, reworded: bool
) -> None:
    """Record the names that the rule's effects were checked with, and say that the bot runs them.

    With `reworded`, their description becomes the rule's text.
    """
    source = game.law.version(rule).effects
    # A text that only describes the old effects would be false of the new ones.
    is_a_description = rule.title == HOLDER and game.law.text(rule) == as_plain_text(before.words(rule))
    follows = is_a_description and source != old_effects
    wording = as_plain_text(after.words(rule)) if reworded or follows else None
    lawmaking.record(game, rule, "amended", wording, (source, dict(after.checkers[rule].names)))
    game.say(f"⚙️ The bot now runs the effects of rule {rule.shown}{', made to hold them' if reworded else ''}.")


def _wide_sense_keys(nodes: list[Node]) -> set[str]:
    """Return the keys that tell these effects from the same words as the first release stored them."""
    heads = [node.head.text.lower() for node in nodes if node.word == "when"]
    keys = readings.sense_keys(node.text for node in nodes) | ({TWINS_APART} if len(set(heads)) < len(heads) else set())
    return keys | {
        blocks.wide_sense_key(node)
        for node in nodes
        if node.head.words[0] in {"instead", "forbid", "allow"}
        or (node.word == "every" and fold(node.head.words[-1]) in LENGTH_OR_CALENDAR)
    }


def _declare(game: Game, declare: Callable[..., None], fields: dict[str, Any], name: str) -> None:
    declare(game, read_name(name), fields)


def _relocate_mistake(refusal: Refusal, nodes: list[Node]) -> Refusal:
    """Move a mistake's position from the rule's stored effects to the script that its author wrote."""
    if isinstance(refusal, Mistake):
        offset = refusal.offset
        for node in nodes:
            if offset <= len(node.text):
                return Mistake(node.head.source, node.head.start + offset, refusal.problem)
            offset -= len(node.text) + 1
    return refusal
