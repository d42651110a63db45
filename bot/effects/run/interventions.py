"""Runs `forbid when`, `allow when` and `instead when`, with which players' rules forbid or replace an attempt."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from bot.effects.authority import is_guarded_against
from bot.effects.check.compiled import Expression, Frame, Step, frame_of
from bot.effects.check.standing_effects import Trigger, standing_effects, strength
from bot.effects.events import Happened, SetValue, ValueSet, widest
from bot.effects.run.isolation import guarded, worked_out
from bot.effects.run_state import acting_rule, from_first_release, run_state
from bot.effects.texts import for_display
from bot.effects.waiting import standing
from bot.engine.actions import Act
from bot.engine.events import ChangeRule
from bot.engine.game import Game
from bot.engine.hooks import Attempt, Averted, Order, Query
from bot.engine.law import prevails
from bot.engine.lawmaking import BYPASSED
from bot.engine.scope import Scope
from bot.engine.traits import Type
from bot.engine.vocabulary import Event
from bot.text.markdown import echo, escape, who
from bot.text.names import fold
from models import Phase, Rule, Thing

Bind = TypeVar("Bind", bound=Callable[..., dict[str, Any] | None])

#: A guard that has one of these words may limit what the change makes of the rule, so it is tested again afterwards.
_ABOUT_THE_RESULT = {
    "amended": {"text"},
    "retitled": {"title"},
    "moved": {"proposal"},
    "field": {"proposal", "field"},
    "enacted": {"proposal", "enacted"},
}

#: This opens the reason for suspending a rule whose effects fail their check.
BROKEN = "They no longer make sense."


class Objections(set[str]):
    """This scratch value holds the keys of the `forbid` blocks that have objected. It outlasts their refusal."""


@dataclass(frozen=True)
class SameAct(Query[Attempt | list[Attempt]]):
    """Yield the other attempts by which rules know this act, so that an `allow` of one lifts a `forbid` of any.

    A list has the parts of the act, such as all that moves in a trade. A rule must allow every one of them.
    """

    attempt: Attempt


def forbiddable(
    scope: Scope, pattern: str, attempt: type[Attempt], also_lifted: str = "", /, **variables: Type
) -> Callable[[Bind], Bind]:
    """Return a decorator that lets `pattern` follow `forbid when`.

    As with `Scope.event`, the decorated function takes the game, the attempt and the pattern's phrases. It returns the
    values of `variables`, or None if the attempt does not match. `also_lifted` is as for `Event`.
    """
    return partial(_register, scope, pattern, attempt, variables, False, also_lifted=also_lifted)


def replaceable(
    scope: Scope, pattern: str, attempt: type[Attempt], caveat: str = "", /, **variables: Type
) -> Callable[[Bind], Bind]:
    """Return a decorator like `forbiddable`'s that also lets `pattern` follow `instead when`.

    The code that makes the attempt must handle an `Averted` outcome. `caveat` is as for `Event`.
    """
    return partial(_register, scope, pattern, attempt, variables, True, caveat=caveat)


def _register(
    scope: Scope,
    pattern: str,
    attempt: type[Attempt],
    types: dict[str, Type],
    replaces: bool,
    bind: Bind,
    caveat: str = "",
    also_lifted: str = "",
) -> Bind:
    if all(each.fact is not attempt for each in standing.attempts):
        standing.forbids(attempt)(objection)
        standing.replaces(attempt)(run_instead)
    standing.attempts.append(Event(scope, pattern, attempt, Order.USUAL, types, bind, replaces, caveat, also_lifted))
    return bind


def _place(block: Trigger) -> tuple[int, int]:
    return block.rule.id, block.node.head.start


def keep_guards(game: Game) -> None:
    """Make each rule's present guards of itself hold for the rest of the citation, even if it removes them.

    All of a rule's guards hold in the same way if the citation only makes the rule fail its check.
    """
    if game.citation and game.citation.guards is None:
        effects = standing_effects(game)
        game.citation.guards = [each for each in effects.interventions if effects.runs(each.rule)]


def _caps_length(guard: Trigger) -> bool:
    """Return whether a guard reads a rule's text only to limit its length. An old text must not count against that."""
    words = " ".join(word for word in guard.node.head.words if word not in {"(", ")", "of", "the", "is"})
    caps = re.findall(r"(?:length|count words) rule 's text (?:>|more|greater|over|above|exceeds|at least)", words)
    return 0 < len(caps) == guard.node.head.words.count("text") and "title" not in guard.node.head.words


def _still_guards(game: Game, block: Trigger) -> bool:
    """Return whether a guard outlasts its rule's suspension, which anyone could cause by repealing what it uses."""
    return (block.rule.suspended or "").startswith(BROKEN) and not from_first_release(game, block.rule)


def _matching_blocks(
    game: Game, attempt: Attempt, word: str, among: list[Trigger] | None = None
) -> Iterator[tuple[Trigger, dict[str, Any]]]:
    """Yield each `forbid`, `allow` or `instead` block that applies to the attempt, with its variables.

    A block that is already running is left out, so that one which doubles a gain can simply say `gains`. `among`
    replaces the blocks that are in force.
    """
    effects, running = standing_effects(game), run_state(game).instead_blocks
    for each in (effects.interventions if among is None else among) if game.phase is not Phase.SETUP else ():
        assert each.block.occasion is not None
        holds = among or effects.runs(each.rule) or (isinstance(attempt, ChangeRule) and _still_guards(game, each))
        if each.node.head.words[0] == word and holds and _place(each) not in running:
            retests = isinstance(attempt, ChangeRule) and attempt.is_made and _ABOUT_THE_RESULT[attempt.change]
            if retests and word != "allow" and retests.isdisjoint(each.node.head.words):
                continue
            if isinstance(attempt, ChangeRule) and attempt.rewords and word == "forbid" and _caps_length(each):
                continue
            variables = each.block.occasion.variables(game, attempt)
            condition = each.block.condition
            if variables is not None and (condition is None or worked_out(game, each.rule, condition, variables)):
                if game.in_trial:
                    game.count(each.key)
                yield each, variables


def objection(game: Game, attempt: Attempt) -> str | None:
    """Return why a `forbid` block stops the attempt, or None. Built-in rules are not asked."""
    if getattr(attempt, "is_correction", False):
        return None
    reason, kept = _objection_among(game, attempt, None), game.citation and game.citation.guards
    if reason or not kept:
        return reason
    # Otherwise a proposal could break a guard's rule, get past it, and mend the rule before anyone was told.
    holding = {rule for rule in standing_effects(game).broken if rule.suspended is None}
    holding |= {attempt.rule} if isinstance(attempt, ChangeRule) and attempt.change != BYPASSED else set()
    among = [each for each in kept if each.rule in holding or each.node.head.words[0] == "allow"]
    return _objection_among(game, attempt, among) if holding else None


def _objection_among(game: Game, attempt: Attempt, among: list[Trigger] | None) -> str | None:
    for each, variables in _binding_blocks(game, attempt, "forbid", among):
        game.scratch(Objections).add(each.key)
        reason = each.block.saying and worked_out(game, each.rule, each.block.saying, variables)
        assert each.block.occasion is not None
        case = each.block.occasion.words + (f", if {each.block.condition.words}" if each.block.condition else "")
        why = escape(for_display(reason)) if reason else f"The ban applies when {case}."
        return f"Rule {each.rule.shown} forbids that. {why}"
    return None


def _binding_blocks(
    game: Game, attempt: Attempt, word: str, among: list[Trigger] | None = None
) -> Iterator[tuple[Trigger, dict[str, Any]]]:
    """Yield those of the `_matching_blocks` that neither an `allow` nor the acting rule's override lifts."""
    allowing, lifted = None, set()
    for each, variables in _matching_blocks(game, attempt, word, among):
        allowing = _allowing(game, attempt, among) if allowing is None else allowing
        actor = acting_rule(game, attempt)
        overriding = [actor] if actor and _overrides(game, actor, each.rule) else []
        if each.rule in lifted or any(_lifts(game, rule, each.rule, attempt) for rule in [*allowing, *overriding]):
            lifted.add(each.rule)
        else:
            yield each, variables


def _allowing(game: Game, attempt: Attempt, among: list[Trigger] | None = None) -> list[Rule]:
    if all(each.node.head.words[0] != "allow" for each in among or standing_effects(game).interventions):
        return []
    found: list[Rule] = []
    for form in [attempt, *game.hooks.ask(SameAct(attempt))]:
        parts = form if isinstance(form, list) else [form]
        rules = [[each.rule for each, _ in _matching_blocks(game, part, "allow", among)] for part in parts]
        found += [rule for first in rules[:1] for rule in first if all(rule in others for others in rules)]
    return list(dict.fromkeys(found))


def _overrides(game: Game, rule: Rule, other: Rule) -> bool:
    return other.id in rule.overrides and not rule.repealed and prevails(rule, other) and can_override(game, rule)


def can_override(game: Game, rule: Rule) -> bool:
    """Return whether a rule has effects that gain by its overriding another. Those of the first release don't."""
    return rule.scripted and not from_first_release(game, rule)


def is_allowed_despite(game: Game, attempt: Attempt, rule: Rule) -> bool:
    """Return whether an `allow` lifts this rule's bar to the attempt, as it would lift a `forbid`."""
    return any(_lifts(game, each, rule, attempt) for each in _allowing(game, attempt))


def _lifts(game: Game, allowing: Rule, forbidding: Rule, attempt: Attempt) -> bool:
    """Return what `_beats` does, at the expense of the allowing rule and not of the action."""
    test = Expression("yes/no", lambda _: _beats(game, allowing, forbidding, attempt), "")
    return bool(worked_out(game, allowing, test, {}))


def _beats(game: Game, allowing: Rule, forbidding: Rule, attempt: Attempt) -> bool:
    """Return whether one rule's `allow` or override sets aside another's `forbid` or `instead`.

    Between equals it does, unless that would get round a guard: then the other rule could not have been amended either.
    """
    own, other = strength(game, allowing), strength(game, forbidding)
    if allowing is forbidding or own != other:
        return own >= other
    if isinstance(attempt, ChangeRule):
        return False
    game.hooks.step(len(standing_effects(game).interventions) // 10)
    return not is_guarded_against(game, allowing, forbidding, "amended", BYPASSED)


def _guarded_from(game: Game, rule: Rule, attempt: Attempt) -> Rule | None:
    """Return the rule that defines the attempt's action, event or thing, if `rule` may not bypass it."""
    home = attempt.rule if isinstance(attempt, Act) else None
    if isinstance(attempt, Happened):
        home = standing_effects(game).defined_by.get(("event", attempt.name))
    elif isinstance(thing := getattr(attempt, "thing", None), Thing):
        home = game.state.get(Rule, thing.rule_id or 0)
    return home if home and is_guarded_against(game, rule, home, BYPASSED) else None


def would_be_replaced(game: Game, attempt: Attempt) -> bool:
    """Return whether an `instead` block applies to the attempt, without running it."""
    return any(not _guarded_from(game, each.rule, attempt) for each, _ in _binding_blocks(game, attempt, "instead"))


def being_replaced(game: Game) -> Attempt | None:
    """Return the attempt in whose place the innermost running `instead` block runs, or None if there is none."""
    return run_state(game).being_replaced


def _run_in_place_of(attempt: Attempt, body: Step, frame: Frame) -> None:
    state = run_state(frame.game)
    outer, state.being_replaced = state.being_replaced, attempt
    try:
        body.run(frame)
    finally:
        state.being_replaced = outer


def run_instead(game: Game, attempt: Attempt) -> Averted | None:
    """Run the first `instead` block that applies. If it fails, its rule is suspended and the next is tried."""
    for each, variables in _binding_blocks(game, attempt, "instead"):
        assert each.block.body is not None
        if home := _guarded_from(game, each.rule, attempt):
            game.say(f"-# Rule {each.rule.shown} can't step in, since rule {home.shown} may not be bypassed.")
            continue
        said, running = len(game.lines), run_state(game).instead_blocks
        running.add(_place(each))
        try:
            guarded(game, each.rule, partial(_run_in_place_of, attempt, each.block.body, frame_of(game, variables)))
        finally:
            running.remove(_place(each))
        if each.rule.suspended is None:
            assert each.block.occasion is not None
            words = each.block.occasion.words
            if isinstance(attempt, Act) and attempt.player:
                details = f", with {echo(attempt.details)}" if attempt.details else ""
                words = f"{who(attempt.player)} tries {echo(attempt.name)}{details}"
            game.say(f"Rule {each.rule.shown} steps in as {words}.")
            game.lines.insert(said, game.lines.pop())
            return Averted("")
    return None


def _value_set(game: Game, event: SetValue | ValueSet, owner: str, value: str) -> dict[str, Any] | None:
    change = event.change if isinstance(event, ValueSet) else event
    if (change.of, change.name) != (widest(game, owner), value):
        return None
    return {"old value": change.old, "new value": change.new} | ({} if owner == "game" else {fold(owner): change.owner})


_VALUE_SET = "the|a|an {owner} 's {value} is set"
forbiddable(standing, _VALUE_SET, SetValue)(standing.event(_VALUE_SET, ValueSet)(_value_set))
