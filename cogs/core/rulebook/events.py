"""Lets players' rules hear and forbid each kind of change to a rule, whichever way the change comes."""

from dataclasses import dataclass
from typing import Annotated, Any

from bot.api import Arg, ChangeRule, Game, Query, RuleChanged, RuleChangeMade, lawmaking, look_up
from bot.api.effects import interventions
from cogs.core.rulebook.rules import rulebook
from models import Proposal, Rule

#: These are the changes that each word covers, by the names that `lawmaking.changing` is given.
_CHANGES = {
    "enacted": {"enacted"},
    "amended": {"amended", "retitled", "field"},
    **{word: {word} for word in ("repealed", "transmuted", "moved", "retitled", "renumbered", "restored")},
    **{word: {word} for word in ("suspended", "resumed")},
}
_CHANGES["changed"] = set().union(*_CHANGES.values())
#: These are heard once for each new version of a rule, as stored effects expect.
_VERSIONED = ("enacted", "amended", "repealed", "transmuted", "amended or repealed")
_GUARDED = {"rule": "rule", "proposal": "uncounted proposal"}


@dataclass(frozen=True)
class ProposalBehind(Query[Proposal]):
    """Yield the proposal that is changing the rules now, or that wrote the effects which are."""


def _variables(game: Game, change: ChangeRule | RuleChangeMade) -> dict[str, Any]:
    if isinstance(change, RuleChangeMade):
        return {"rule": change.rule}
    return {"rule": change.rule, "proposal": next(iter(game.hooks.ask(ProposalBehind())), None)}


def _is_among(change: ChangeRule | RuleChangeMade, changes: set[str]) -> bool:
    # Suspending a rule stops its guards too, so it would get round a guard against amendment.
    is_as_bad = isinstance(change, ChangeRule) and change.change == "suspended" and "amended" in changes
    return is_as_bad or change.change in changes


def _read_changes(_game: Game, typed: str) -> set[str]:
    return set().union(*(look_up(word, _CHANGES.items(), "change to a rule") for word in typed.lower().split(" or ")))


def _lend_versions(words: str) -> None:
    @rulebook.event(f"a rule is {words}", RuleChanged, rule="rule")
    def that_rule(_game: Game, changed: RuleChanged) -> dict[str, Rule] | None:
        return {"rule": changed.rule} if changed.event in words.split(" or ") else None


def _lend_changes(pattern: str, changes: set[str], *, heard: bool = True) -> None:
    @interventions.forbiddable(rulebook, pattern, ChangeRule, **_GUARDED)
    def that_rule(game: Game, change: ChangeRule | RuleChangeMade) -> dict[str, Any] | None:
        return _variables(game, change) if _is_among(change, changes) else None

    if heard:
        rulebook.event(pattern, RuleChangeMade, rule="rule")(that_rule)


for _words in _VERSIONED:
    _lend_versions(_words)
for _word, _changes in _CHANGES.items():
    _lend_changes(f"a rule is {_word}", _changes, heard=_word not in _VERSIONED)
_lend_changes("a rule 's field is set|changed", {"field"})
_lend_changes("a rule is bypassed", {lawmaking.BYPASSED}, heard=False)

Changes = Annotated[set[str], Arg("A kind of change, such as: moved", _read_changes)]


@interventions.forbiddable(rulebook, "a rule is {one} or {other}", ChangeRule, **_GUARDED)
@rulebook.event("a rule is {one} or {other}", RuleChangeMade, rule="rule")
def _either(game: Game, change: ChangeRule | RuleChangeMade, one: Changes, other: Changes) -> dict[str, Any] | None:
    return _variables(game, change) if _is_among(change, one | other) else None
