"""Tests a rule's new standing effects against the rest of the game: its limits, its names and its guards."""

from collections.abc import Iterable
from itertools import takewhile

from bot.effects.authority import check_bypass
from bot.effects.check.schedules import read_period
from bot.effects.check.standing_effects import StandingEffects, standing_effects
from bot.effects.parse.outline import Node, lines_of, outline
from bot.effects.parse.patterns import matches, occurs, readings
from bot.effects.run_state import ordered_by, run_state
from bot.engine import players
from bot.engine.game import Game
from bot.text.markdown import echo, escape
from bot.text.names import fold
from bot.text.refusal import Refusal
from models import Rule

MOST_IN_A_RULE, MOST_IN_A_GAME, MOST_CHARACTERS = 60, 500, 200_000
_ABOUT_TRADE = "tradable|tradeable|untradable|untradeable|trade|trades|give", "when a player gives"


def check_nothing_is_hidden(game: Game, rule: Rule, before: StandingEffects, after: StandingEffects) -> None:
    """Refuse a rule that takes over a player's name, or that of a built-in value which another rule reads."""
    new = after.declared() - before.declared()
    new_names = {name for _, name in new}
    for player in (each for each in players.seated(game) if ("game", fold(each.name)) in new):
        raise Refusal(f"{echo(player.name)} is a player's name. Choose another name.")
    for other in (each for each in before.checkers if each in after.checkers and each is not rule):
        if hidden := new_names & (before.checkers[other].borrowed - after.checkers[other].borrowed):
            raise Refusal(f"{echo(min(hidden))} already means something in rule {other.shown}. Choose another name.")


def ways_round_by_trade(effects: StandingEffects, nodes: list[Node]) -> list[str]:
    """Warn if an action hands out things to only some players, and nothing stops anyone from being given one."""
    lines = lines_of([*nodes, *(each.node for each in effects.interventions)])
    if any(occurs(each, *lines) for each in _ABOUT_TRADE):
        return []
    tests = [
        (node, line.head.split(",")[0])
        for node in nodes
        for line in (node.body or () if node.word == "action" else ())
        if matches("only if [the] player is|'s {test}", line.head) and not _tests_a_text(effects, line)
    ]
    return [
        f"{echo(action.head.part(1).text)} has the test {echo(test.text, 80)}. Players can get round it "
        f"by passing {escape(kind.plurals[0])} on with `/give` or `/trade`. "
        f"To stop that, give the kind `tradable: no`, or write `forbid when a player gives a {kind.name}, if …`."
        for kind in effects.kinds.values()
        for action, test in tests
        if kind.tradable and kind.key in _kinds_handed_out(action)
    ][:1]


def _tests_a_text(effects: StandingEffects, line: Node) -> bool:
    names = (each["name"].text for each in readings("only if [the] player 's {name} {test}", line.head))
    return any((value := effects.value("player", name)) and value.type == "text" for name in names)


def _kinds_handed_out(node: Node) -> set[str]:
    """Return the folded names of the kinds that a block makes and gives an owner, without whom nobody can give one."""
    lines = lines_of([node])
    ending = "[for|called {rest}]" if occurs("'s owner to", *lines) else "for {rest}"
    return {fold(each["kind"].text) for line in lines for each in readings(f"create a|an {{kind}} {ending}", line)}


def ways_round_by_amendment(nodes: list[Node], old_effects: str) -> list[str]:
    """Warn if a rule gets a guard against repeal, and has none against the amendment that would remove it."""
    guards = [node for node in nodes if node.head.words[:4] == ("forbid", "when", "a", "rule")]
    changes = {node.text: set(takewhile(lambda word: word not in {",", "if"}, node.head.words)) for node in guards}
    if any(each & {"amended", "changed"} for each in changes.values()):
        return []
    return [
        "A guard against repeal alone can be amended away, and the rule then repealed. To entrench a rule, write "
        "`forbid when a rule is changed, if rule = this rule`."
        for text, named in changes.items()
        if "repealed" in named and text not in old_effects
    ][:1]


def needless_beginnings(nodes: list[Node], one_offs: list[Node], old_effects: str) -> list[str]:
    """Warn of a `begin` beside a new period that begins at once by itself."""
    begun = {fold(node.head.part(1).text) for node in one_offs if node.head.words[0] == "begin"}
    return [
        f"{echo(name)} begins at once by itself, so with `begin` as well its first one ends at once. Leave that out."
        for node in nodes
        if node.word == "period" and node.head.text not in old_effects and fold(name := node.head.part(1).text) in begun
        for line in node.body or ()
        if line.head.words[:2] == ("starts", ":")
        and not read_period(fold(line.head.part(2).text).removeprefix("every ")).times
    ]


def wasted_lots(nodes: list[Node], old_effects: str) -> list[str]:
    """Warn of an office whose lot can fall on a player whom its `only if` then turns away."""
    return [
        f"If the lot for {echo(node.head.part(1).text)} falls on someone who fails its `only if`, the office is "
        "vacant for a day. To draw among those who pass, write `random(players where …)`."
        for node in nodes
        if node.word == "office" and node.text not in old_effects
        if any(line.head.words[:2] == ("only", "if") for line in node.body or ())
        for words in (line.head.words for line in node.body or ())
        if words[0] == "successor" and "random" in words and "where" not in words
    ]


def check_the_new_rule_is_known(nodes: Iterable[Node]) -> None:
    """Refuse `the new rule` in a block that runs later and enacts none, where it would always be skipped."""
    for node in nodes:
        if node.word in {"", "if", "for"}:
            check_the_new_rule_is_known([*(node.body or ()), *node.branches])
        elif all(line.words[0] != "enact" for line in lines_of([node])):
            for line in (each for each in lines_of([node]) if occurs("the new rule", each)):
                raise line.mistake("This runs later, when no rule is new. Write `this rule`, or give the rule's title.")


def check_overrides(game: Game, rule: Rule) -> None:
    """Refuse if another rule guards what this one overrides. Its own guards arrive with it, and don't stop it.

    The guards are given the rule as their `acting rule`.
    """
    set_aside = run_state(game).instead_blocks
    own = {(rule.id, each.node.head.start) for each in standing_effects(game).interventions if each.rule is rule}
    own -= set_aside
    set_aside |= own
    try:
        with ordered_by(game, rule):
            for other in _overridden_by(game, rule):
                check_bypass(game, other)
    finally:
        set_aside -= own


def _overridden_by(game: Game, rule: Rule) -> list[Rule]:
    """Return the other built-in rules that give way to this rule's formulas and definitions."""
    effects, library = standing_effects(game), game.library
    keys = [key for each in effects.deciders if each.rule is rule for key in each.formula.overridden]
    keys += [key for each in effects.defined if each.rule is rule for key in each.blueprint.overridden]
    scopes = filter(None, (library.setting_scopes.get(key) or library.scopes.get(key) for key in keys))
    return [each for each in map(game.law.rule_for, scopes) if each and each is not rule]


def check_room(game: Game, rule: Rule, nodes: list[Node]) -> None:
    """Refuse effects beyond the size limits, which exist because every change of law checks them all again."""
    others = [game.law.version(each).effects for each in game.law.book() if each.scripted and each is not rule]
    room = max(
        min(MOST_IN_A_RULE, MOST_IN_A_GAME - sum(len(outline(each, game.library.one_liners)) for each in others)), 0
    )
    if nodes[room:]:
        limits = f"{MOST_IN_A_RULE} standing effects in a rule, and {MOST_IN_A_GAME} in a game"
        raise nodes[room].head.mistake(f"There can be at most {limits}.")
    if nodes and sum(map(len, others)) + sum(len(node.text) for node in nodes) > MOST_CHARACTERS:
        raise nodes[0].head.mistake(
            f"A game's standing effects can have at most {MOST_CHARACTERS:,} characters in all."
        )
