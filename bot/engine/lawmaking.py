"""Changes a game's rules, settings and switches. Each change to a rule adds a version that cites its cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.amendments.changes import Place
from bot.engine import numbering, prompts, timers
from bot.engine.events import (
    AddMutableRule,
    CardsOutdated,
    ChangeRule,
    LawChanged,
    RepealedOrRestored,
    RuleChangeMade,
    SettingChanged,
)
from bot.engine.hooks import Fact
from bot.engine.mechanic import Mechanic
from bot.engine.mentions import with_names
from bot.engine.numbering import HIGHEST_NUMBER, Spot
from bot.engine.scope import Scope
from bot.engine.versions import Citation, current_versions, record
from bot.text.markdown import listing, one_line
from bot.text.refusal import MAX_RULES, MAX_TEXT, MAX_TITLE, Refusal, check_length
from models import Prompt, Rule, Setting, Switch, Timer

if TYPE_CHECKING:
    from bot.engine.game import Game

__all__ = ["HIGHEST_NUMBER", "Citation", "Spot", "current_versions", "record"]


@dataclass
class Notes:
    """These are the warnings of the action under way. Each is a sentence that is true before the change and after."""

    lines: list[str] = field(default_factory=list)


def note_carrying_over(game: "Game") -> None:
    """Tell voters that something outlives the repeal that they have just been warned of."""
    note = "Whatever is repealed and also defined again here carries on, and players keep what they have of it."
    if note not in (lines := game.scratch(Notes).lines):
        lines.append(note)


def foresee(game: "Game", outcome: str) -> None:
    """Warn voters that a statement of the proposal that is being tried out would be stopped, as this sentence says."""
    if game.in_trial and game.citation and not game.citation.reason:
        game.scratch(Notes).lines.append(f"As the game stands, {outcome}")


@contextmanager
def citing(game: "Game", citation: Citation) -> Iterator[Citation]:
    """Attribute every change of law within the block to this citation.

    Rules keep their numbers until the outermost block ends, so that each step of a proposal means the rule that its
    author meant. An outline is renumbered then, and references follow.
    """
    before, game.citation = game.citation, citation
    try:
        if before is None:
            citation.first_unsettled = len(game.state.changes)
        yield citation
        if before is None:
            settle_numbers(game)
            while postponed := game.scratch(_Postponed):
                game.hooks.report(postponed.pop())
    finally:
        game.citation = before


class _Postponed(list[Fact]):
    """This scratch value has the facts that wait for the outermost `citing` block to end."""


def report_afterwards(game: "Game", fact: Fact) -> None:
    """Report a fact once, when the outermost `citing` block ends, so that its handlers see no half-made change."""
    if fact not in (postponed := game.scratch(_Postponed)):
        postponed.append(fact)


def settle_numbers(game: "Game") -> None:
    """Renumber an outline and make references follow, without waiting for the outermost `citing` block to end.

    Text that is written after this means the new numbers. Inside another citation's block, this does nothing.
    """
    if game.citation and game.citation.first_unsettled is not None:
        numbering.settle(game, game.citation.first_unsettled)
        game.citation.first_unsettled = len(game.state.changes)


#: This is the `change` of a `ChangeRule` that leaves the rule as it is, but does the rule's work from elsewhere.
BYPASSED = "bypassed"


class Barred(Refusal):
    """A rule forbids a change to a rule. A standing rule skips the statement, says why, and goes on."""


class Immutable(Refusal):
    """A change was to an immutable rule. A standing rule treats it as `Barred`, unless the first release stored it."""


def _can_be_barred(game: "Game") -> bool:
    return bool(game.record.started_at and game.citation and not game.citation.is_correction)


def check_allowed(game: "Game", change: str, *rules: Rule, is_made: bool = False, rewords: bool = False) -> None:
    """Raise `Barred` if a rule forbids this change to any of these rules. `change` is a word such as "amended"."""
    for rule in rules if _can_be_barred(game) else ():
        if reason := game.hooks.objection(ChangeRule(rule, change, is_made, rewords)):
            raise Barred(reason)


@contextmanager
def changing(game: "Game", change: str, *rules: Rule, rewords: bool = False) -> Iterator[None]:
    """Let players' rules forbid the change that the block makes to these rules, and then hear of it."""
    check_allowed(game, change, *rules, rewords=rewords)
    yield
    for rule in rules if game.record.started_at else ():
        if change == "amended" and game.citation:
            if rule in game.citation.amended:
                continue
            game.citation.amended.append(rule)
        game.hooks.report(RuleChangeMade(rule, change))


def check_number_free(game: "Game", number: int | str) -> None:
    """Refuse a rule number that is out of range, or that any rule has, even a repealed one."""
    numbering.check_free(game, str(number))


def _check_room(rules: list[Rule]) -> None:
    if len(rules) >= MAX_RULES and sum(not rule.repealed for rule in rules) >= MAX_RULES:
        raise Refusal(f"A game can have at most {MAX_RULES:,} rules. Repeal one first.")


def enact(
    game: "Game",
    title: str,
    wording: str,
    *,
    number: int | str | None = None,
    key: str | None = None,
    place: Place | Spot | None = None,
    markdown: bool = False,
) -> Rule:
    """Add a mutable rule and return it.

    Its number defaults to the next in sequence, and an outline numbers it by its place instead. Its place
    defaults to where its number puts it, or else the end of the book. `key` names the scope that enforces it. This
    refuses if the game has no room, or if a rule forbids another.
    """
    _check_room(game.state.all(Rule))
    if game.record.started_at:
        game.hooks.insist(AddMutableRule())
    title = check_length(one_line(with_names(game, title)), MAX_TITLE, "A title")
    wording = check_length(wording, MAX_TEXT, "A rule")
    rule = numbering.add(game, title, key, None if number is None else str(number), place)
    record(game, rule, "enacted", wording, markdown=markdown)
    check_new(game, rule)
    if game.record.started_at:
        game.hooks.report(RuleChangeMade(rule, "enacted"))
    if game.citation:
        game.citation.enacted.append(rule)
    return rule


def check_new(game: "Game", rule: Rule, *, is_made: bool = False) -> None:
    """Raise `Barred` if a rule forbids this enactment. Rules can read the new rule, but count the book without it."""
    if _can_be_barred(game):
        rule.repealed = True
        check_allowed(game, "enacted", rule, is_made=is_made)
        rule.repealed = False


def check_changeable(rule: Rule) -> None:
    """Refuse if the rule is repealed or immutable."""
    if rule.repealed:
        raise Refusal(f"Rule {rule.shown} has been repealed.")
    if rule.immutable:
        raise Immutable(f"Rule {rule.shown} is immutable, so it must be transmuted first.")


def amend(game: "Game", rule: Rule, wording: str, *, markdown: bool | None = None) -> None:
    """Replace a rule's wording, or refuse if it is repealed or immutable."""
    check_changeable(rule)
    with game.undoing_on_error(), changing(game, "amended", rule, rewords=True):
        record(game, rule, "amended", check_length(wording, MAX_TEXT, "A rule"), markdown=markdown)
        check_allowed(game, "amended", rule, is_made=True)


def repeal(game: "Game", rule: Rule, *others: Rule) -> None:
    """Repeal rules with their subrules, or refuse if any can't be changed. Their timers and prompts are removed."""
    going = list(dict.fromkeys(each for top in (rule, *others) for each in (top, *game.law.under(top))))
    for each in going:
        check_changeable(each)
    with changing(game, "repealed", *going):
        for each in reversed(going):
            if scope := game.library.scopes.get(each.key or ""):
                _stop(game, scope, for_good=True)
            each.repealed = True
            game.hooks.report(RepealedOrRestored(each, is_restored=False))
            record(game, each, "repealed")
    law_changed(game)


def reenact(game: "Game", rule: Rule) -> None:
    """Bring a repealed rule back, with its place and its last wording, but without its subrules."""
    if not rule.repealed:
        raise Refusal(f"Rule {rule.shown} has not been repealed.")
    _check_room(game.state.all(Rule))
    game.hooks.insist(AddMutableRule())
    with changing(game, "restored", rule):
        numbering.make_room_for(game, rule)
        rule.repealed = False
        game.hooks.report(RepealedOrRestored(rule, is_restored=True))
        record(game, rule, "re-enacted")
    law_changed(game)
    if rule.key:
        start(game, game.library.scopes[rule.key])


def change_setting(game: "Game", key: str, typed: str) -> list[Rule]:
    """Set a setting from typed text, and return the rules whose wording changed with it.

    This refuses a bad value. Once the game has started, it also refuses if the setting's rule can't be changed.
    """
    value = game.library.settings[key].spell(typed)
    if (owner := game.law.rule_for(game.library.setting_scopes[key])) and game.record.started_at:
        check_changeable(owner)
    before = game.settings.stored(key)
    if value == before:
        return []
    showing = (each for each in current_versions(game) if key in each.figures or f"={key}" in each.figures)
    reworded = [rule for each in showing if not (rule := game.state.need(Rule, each.rule_id)).repealed]
    check_allowed(game, "amended", *([owner] if owner and owner not in reworded else []))
    with changing(game, "amended", *reworded):
        (game.state.find(Setting, key) or game.state.add(Setting(key=key, value=value))).value = value
        for rule in reworded:
            record(game, rule, "amended")
    for kind in game.library.timers.values():
        if kind.every == key and kind.row(game):
            kind.repeat(game)
    game.hooks.report(SettingChanged(key, before))
    return reworded


def install(game: "Game", mechanic: Mechanic, values: dict[str, str]) -> None:
    """Copy a mechanic's settings into the game, so that an upgrade never changes them."""
    if not game.state.find(Switch, mechanic.key):
        game.state.add(Switch(mechanic=mechanic.key, on=True))
    for key, template in mechanic.template.settings.items():
        game.state.add(Setting(key=key, value=template.spell(values.get(key, template.default))))


def enact_template(game: "Game", scope: Scope, number: int | str | None = None, place: Place | None = None) -> Rule:
    """Enact a mechanic's rule as its `rules.toml` words it, and return the rule."""
    template = scope.mechanic.template.rules[scope.name]
    rule = enact(game, template.title, template.text.strip(), number=number, key=scope.key, place=place)
    version = game.law.version(rule)
    version.effects, rule.scripted, rule.immutable = (
        template.effects.strip(),
        bool(template.effects),
        template.immutable,
    )
    return rule


def switch_on(game: "Game", mechanic: Mechanic) -> None:
    """Switch a mechanic on. The first time, this enacts its rules; after that, it resumes its timers."""
    if mechanic.in_force(game):
        raise Refusal(f"{mechanic.key} is already on.")
    if missing := [each.key for each in game.library.needed_by(mechanic) if not each.in_force(game)]:
        raise Refusal(f"{mechanic.key} needs {listing(missing)}. Switch that on first.")
    if switch := game.state.find(Switch, mechanic.key):
        check_allowed(game, "restored", *_rules_of(game, mechanic))
        switch.on = True
        for timer in game.state.all(Timer):
            if timer.asleep_since and game.library.timers[timer.kind].scope.mechanic is mechanic:
                timers.postpone(game, timer, game.clock - timer.asleep_since)
                timer.asleep_since = None
        _record_switch(game, mechanic, "switched on")
    else:
        install(game, mechanic, {})
        for scope in mechanic.rules.values():
            enact_template(game, scope)
    game.refresh_commands()
    law_changed(game)
    for scope in (mechanic, *mechanic.rules.values()):
        start(game, scope)


def switch_off(game: "Game", mechanic: Mechanic) -> None:
    """Switch a mechanic off, unless it is core or another needs it. Its state is kept and its timers are suspended."""
    if mechanic.template.core:
        raise Refusal(f"{mechanic.key} is part of every game. Its rules can be repealed one by one.")
    switch = game.state.find(Switch, mechanic.key)
    if switch is None or not switch.on:
        raise Refusal(f"{mechanic.key} is already off.")
    others = game.library.mechanics.values()
    if needy := [each.key for each in others if each.in_force(game) and mechanic in game.library.needed_by(each)]:
        raise Refusal(f"{mechanic.key} is needed by {listing(needy)}. Switch that off first.")
    check_allowed(game, "repealed", *_rules_of(game, mechanic))
    for scope in (*mechanic.rules.values(), mechanic):
        _stop(game, scope, for_good=False)
    switch.on = False
    _record_switch(game, mechanic, "switched off")
    game.refresh_commands()
    law_changed(game)


def start(game: "Game", scope: Scope) -> None:
    """Start a scope's repeating timers and run its `on_start` functions, if it is in force in a started game."""
    if game.record.started_at is None or not scope.in_force(game):
        return
    for kind in scope.mechanic.timers:
        if kind.scope is scope and kind.every and not kind.row(game):
            kind.repeat(game)
    for starter in scope.starters:
        starter(game)


def _stop(game: "Game", scope: Scope, *, for_good: bool) -> None:
    if scope.in_force(game):
        for stopper in scope.stoppers:
            stopper(game, for_good)
        game.hooks.settle()
    for prompt in game.state.all(Prompt):
        if for_good and game.library.prompts[prompt.kind].scope is scope:
            prompts.withdraw(game, prompt)
    for timer in game.state.all(Timer):
        if game.library.timers[timer.kind].scope is scope:
            if for_good:
                game.state.remove(timer)
            else:
                timer.asleep_since = game.clock


def _rules_of(game: "Game", mechanic: Mechanic) -> list[Rule]:
    return [rule for rule in map(game.law.rule_for, mechanic.rules.values()) if rule and not rule.repealed]


def _record_switch(game: "Game", mechanic: Mechanic, event: str) -> None:
    for rule in _rules_of(game, mechanic):
        record(game, rule, event)


def law_changed(game: "Game") -> None:
    """Handle `LawChanged` at once and ahead of other facts, so that all that follows sees what came into force."""
    game.hooks.agenda.insert(0, LawChanged())
    game.hooks.report(CardsOutdated())
    game.hooks.settle()
