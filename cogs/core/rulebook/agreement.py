"""Works out whether a rule's wording says what the bot does, from the wording and the settings as they stand."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.api import (
    Fact,
    Game,
    Refusal,
    SettingChanged,
    echo,
    escape,
    figures_for,
    fold,
    lawmaking,
    lay_out,
    listing,
    unescape,
)
from bot.api.effects import deciders_of, standing_effects
from cogs.core.rulebook.fields import SENIORITY
from cogs.core.rulebook.rewording import Wording, reword
from cogs.core.rulebook.rules import precedence, rulebook
from models import Rule

_BY_SENIORITY = (
    "Of two conflicting rules, the one with the greater {rulebook.seniority} prevails. Between equals, a rule that "
    "says that it overrides or yields to the other does so. Failing that, or if such claims clash, the lower number "
    "prevails."
)


def is_automated(rule: Rule) -> bool:
    """Return whether the bot enforces the rule, by code or by standing effects."""
    return bool(rule.key or rule.scripted)


def built_in_wording(game: Game, rule: Rule) -> Wording | None:
    """Return the wording that the bot came with for this rule, with the settings as they stand."""
    scope = game.library.scopes.get(rule.key or "")
    if scope is None:
        return None
    wording = scope.mechanic.template.rules[scope.name].text.strip()
    return Wording(wording, figures_for(wording, game.library.settings, game.settings.stored))


def _keys(figures: Iterable[str]) -> set[str]:
    return {name.removeprefix("=") for name in figures}


def unstated(game: Game, rule: Rule) -> list[str]:
    """Return the settings that govern a built-in rule and that its wording does not show."""
    built_in, version = built_in_wording(game, rule), game.law.version(rule)
    missing = _keys(built_in.figures) - _keys(version.figures) if built_in else set()
    scope = game.library.scopes.get(rule.key or "")
    # Where the bot's rule was itself standing effects, players may have rewritten those without the setting.
    is_scripted = scope is not None and bool(scope.mechanic.template.rules[scope.name].effects)
    return sorted(key for key in missing if not is_scripted or key in version.effects)


def contradictions(game: Game, rule: Rule) -> dict[str, str]:
    """Return each figure that the rule states in a setting's place and that is not that setting's value, by key."""
    keys, built_in = unstated(game, rule), built_in_wording(game, rule)
    if not (keys and built_in):
        return {}
    stated = reword(game, built_in, game.law.text(rule), game.settings.stored).overwritten
    return {key: value for key, value in stated.items() if key in keys}


def disagreement(game: Game, rule: Rule) -> str | None:
    """Return why a rule is out of step, as the end of a sentence, or None if it is not."""
    if not (is_automated(rule) and game.law.stands(rule)):
        return None
    if stated := contradictions(game, rule):
        clashes = (
            f"it says {escape(value)}, but `{key}` is {escape(game.settings.stored(key))}"
            for key, value in stated.items()
        )
        return f"{'; '.join(clashes)}."
    # The built-in precedence rule has no place for its setting, so `unstated` never lists that.
    missing = [*unstated(game, rule), SENIORITY]
    if changed := [
        f"`{key}`" for key, was in rule.agreed_settings.items() if key in missing and game.settings.stored(key) != was
    ]:
        return f"its wording does not show {listing(changed)}, so it could not follow the change."
    wording, built_in = game.law.version(rule).wording, built_in_wording(game, rule)
    if (rule.out_of_step or rule.agreed not in {None, wording}) and not (built_in and built_in.wording == wording):
        return "its wording was amended, but what the bot does was not."
    return None


def confirm(game: Game, rule: Rule) -> None:
    """Take the rule's wording as true of what the bot does. Refuse if it plainly states another figure."""
    if stated := contradictions(game, rule):
        effects = "; ".join(f"change {key} to {value}" for key, value in stated.items()).replace("`", "")
        raise Refusal(
            f"Rule {rule.shown} can't be confirmed: {disagreement(game, rule)} "
            f"Mend its wording, or change the setting with `/admin apply effects:{effects}`."
        )
    rule.out_of_step, rule.agreed, rule.agreed_settings = False, None, {}


@dataclass(frozen=True)
class MayBeOutOfStep(Fact):
    """An automated rule's wording, or a setting that it does not show, changed in this action."""

    rule: Rule
    #: Why it was out of step before, if it was.
    before: str | None = field(compare=False)


def watch(game: Game, rule: Rule) -> None:
    """Call this before changing a rule. If the action leaves it newly out of step, the admins are told at the end."""
    if is_automated(rule):
        game.hooks.defer(MayBeOutOfStep(rule, disagreement(game, rule)))


@rulebook.on(MayBeOutOfStep)
def tell_the_admins(game: Game, reworded: MayBeOutOfStep) -> None:
    rule = game.state.get(Rule, reworded.rule.id)
    if rule and (why := disagreement(game, rule)) and why != reworded.before:
        game.alert(f"Rule {rule.shown} is out of step: {why}")


@rulebook.on(SettingChanged)
def check_the_settings_rule(game: Game, changed: SettingChanged) -> None:
    rule = game.law.rule_for(game.library.setting_scopes[changed.key])
    if rule is None or rule.repealed or changed.key not in unstated(game, rule):
        return
    if not show_setting(game, rule, changed.key):
        rule.agreed_settings = {changed.key: changed.before, **rule.agreed_settings}
        game.hooks.defer(MayBeOutOfStep(rule, None))


@rulebook.on(SettingChanged)
def reword_precedence(game: Game, changed: SettingChanged) -> None:
    """Make the precedence rule say whether a field decides. If players wrote its words, mark it out of step instead."""
    rule = game.law.rule_for(precedence) if changed.key == SENIORITY else None
    if rule is None or rule.repealed or not (built_in := built_in_wording(game, rule)):
        return
    version, by_number = game.law.version(rule), fold(game.settings.stored(SENIORITY)) == "none"
    wording = built_in.wording if by_number else _BY_SENIORITY
    if version.wording == wording or (SENIORITY in _keys(version.figures) and not by_number):
        rule.agreed_settings = {}
    elif version.wording in {built_in.wording, _BY_SENIORITY}:
        rule.out_of_step, rule.agreed, rule.agreed_settings = False, None, {}
        lawmaking.record(game, rule, "amended", wording)
    else:
        rule.agreed_settings = {SENIORITY: changed.before, **rule.agreed_settings}
        game.hooks.defer(MayBeOutOfStep(rule, None))


def show_setting(game: Game, rule: Rule, key: str) -> bool:
    """If the rule's text states a setting's value, make those words follow the setting. Return whether it does."""
    version, built_in = game.law.version(rule), built_in_wording(game, rule)
    assert built_in is not None
    candidates = [reword(game, built_in, game.law.text(rule), game.settings.stored).wording]
    value = game.settings.stored(key)
    is_shared = any(game.settings.stored(other) == value for other in unstated(game, rule) if other != key)
    # A bare number or a single word could stand in the text for any reason, and a shared value for either setting.
    if (" " in value or "%" in value or "$" in value) and not is_shared:
        name = f"={key}" if game.library.settings[key].wording else key
        wording, times = re.subn(rf"(?<![\w.,]){re.escape(value)}(?!\w|[.,]\d)", f"{{{name}}}", version.wording)
        candidates += [wording] if times == 1 else []
    for wording in candidates:
        if _keys(figures_for(wording, game.library.settings, game.settings.stored)) >= {key, *_keys(version.figures)}:
            rule.agreed = None if rule.agreed in {wording, version.wording} else rule.agreed
            lawmaking.record(game, rule, "amended", wording)
            return True
    return False


class Override(NamedTuple):
    """A players' rule decides something that another rule has a clause or a formula about."""

    #: The clause's words, or "" if the whole rule gives way.
    clause: str
    by: Rule
    #: What the players' rule says instead, as Markdown.
    words: str

    def __str__(self) -> str:
        what = echo(self.clause, 300) if self.clause else "this rule in part"
        return f"Rule {self.by.shown} overrides {what}: {self.words}"


def outranked(game: Game, rule: Rule) -> dict[str, tuple[Rule, str]]:
    """Map the description of each of a rule's formulas that gives way, to the rule and the line that are used."""
    effects, found = standing_effects(game), {}
    for own in effects.deciders if rule.scripted and effects.runs(rule) else ():
        if own.rule is rule and own.formula.is_exclusive:
            first = next(each for each in deciders_of(game, own.formula) if effects.runs(each.rule))
            if first.rule is not rule:
                found[own.words[0]] = first.rule, first.words[0]
    return found


def overrides(game: Game, rule: Rule) -> Iterator[Override]:
    """Yield each formula in force that overrides a formula of this rule, or a clause of it if it is built in."""
    effects = standing_effects(game)
    for words, first in outranked(game, rule).items():
        yield Override(unescape(words), *first)
    for decider in effects.deciders if rule.key and game.law.stands(rule) else ():
        for key in decider.formula.overridden if effects.runs(decider.rule) and decider.rule is not rule else ():
            scope = game.library.setting_scopes.get(key)
            if (scope.key if scope else key) == rule.key:
                yield Override(_clause(game, rule, key), decider.rule, decider.words[0])
                break


def _clause(game: Game, rule: Rule, key: str) -> str:
    """Return the sentences of a rule that show a setting, or "" if it has none."""
    version = game.law.version(rule)
    text, spans = lay_out(version.wording, version.figures)
    span = next((each for each in spans if each.name.removeprefix("=") == key), None)
    if span is None:
        return ""
    start = max(text.rfind(". ", 0, span.start), text.rfind("\n", 0, span.start)) + 1
    end = re.search(r"\.(?=\s|$)|\n|$", text[span.end - 1 :])
    return text[start : span.end - 1 + (end.end() if end else 0)].strip()
