"""Keeps each rule's history, in which every version cites its cause."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bot.amendments.book import number_order
from bot.engine.events import RuleChanged
from models import Rule, RuleVersion

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The event of a version that only brings a rule's references to other rules up to date.
REFERENCES_UPDATED = "references updated"
#: When one citation does several things to a rule, these give way to any other as the name of the version's event.
_MINOR = ("amended", "moved", REFERENCES_UPDATED)


@dataclass
class Citation:
    """A citation says on whose authority the law is changing. Each rule version made under `citing` records it."""

    #: The name of whoever proposed or made the change.
    mover: str = ""
    #: The number of the proposal, if there is one.
    proposal: int | None = None
    #: The result of the vote, in words.
    tally: str = ""
    #: The reason that was given for a change outside a ballot.
    reason: str = ""
    #: The rule being enacted or amended, to which new definitions belong.
    rule: Rule | None = None
    #: Whether a standing rule is acting by itself, and so does as much as it can. Anything else is done whole or
    #: refused.
    standing: bool = False
    #: The ids of the rule versions that have been made under this citation.
    versions: set[int] = field(default_factory=set)
    #: The rules that have been enacted under this citation, in order.
    enacted: list[Rule] = field(default_factory=list)
    #: The rules whose standing effects have changed under this citation.
    rescripted: list[Rule] = field(default_factory=list, kw_only=True)
    #: The rules whose amendment has been reported under this citation. However many edits it takes, it is one.
    amended: list[Rule] = field(default_factory=list, kw_only=True)
    #: What the proposal is called, if its kind is numbered apart, such as "CFJ 3".
    proposal_label: str = field(default="", kw_only=True)
    #: While this is the outermost citation, the index of the first change that references have yet to follow.
    first_unsettled: int | None = field(default=None, kw_only=True)
    #: The `forbid` and `allow` blocks that were in force as its effects began, if those are bound by them.
    guards: list[Any] | None = field(default=None, kw_only=True)
    #: The values that rules have declared at any point under this citation. One that is declared again has only moved.
    declared: set[tuple[str, str]] = field(default_factory=set, kw_only=True)

    @property
    def is_correction(self) -> bool:
        """Return whether an admin is changing the game outside a ballot, which no rule can forbid."""
        return bool(self.mover) and self.proposal is None


def record(
    game: "Game",
    rule: Rule,
    event: str,
    wording: str | None = None,
    script: tuple[str, dict[str, int]] | None = None,
    *,
    markdown: bool | None = None,
) -> None:
    """Add a version to a rule's history, and report `RuleChanged`. Call this after changing the rule's row.

    `event` says what happened, such as "amended". `wording`, `markdown` and `script`, which is the effects and the id
    of each player named in them, default to the latest version's. Changes under one citation share a version, and
    edits before the game starts overwrite the latest.
    """
    citation = game.citation or Citation()
    latest = game.state.get(RuleVersion, rule.version_id)
    wording = latest.wording if wording is None and latest else wording or ""
    effects, names = script or ((latest.effects, latest.names) if latest else ("", {}))
    content: dict[str, Any] = {
        "stands": game.law.stands(rule),
        **{
            name: getattr(rule, name) for name in ("number", "label", "parent_id", "position", "title", "tag", "fields")
        },
        "outline": game.record.outline,
        "markdown": bool(latest and latest.markdown) if markdown is None else markdown,
        "wording": wording,
        "figures": game.law.figures(wording),
        "effects": effects,
        "names": names,
    }
    rule.scripted = bool(effects)
    drafting = game.record.started_at is None and event in {*_MINOR, "transmuted", "renumbered"}
    if latest and (drafting or latest.id in citation.versions):
        for column, value in content.items():
            setattr(latest, column, value)
        if drafting or (event in _MINOR and (event != "amended" or latest.event not in _MINOR[1:])):
            return
        latest.event = event
    else:
        authority = {
            name: getattr(citation, name) for name in ("proposal", "proposal_label", "mover", "tally", "reason")
        }
        version = RuleVersion(rule_id=rule.id, event=event, at=game.now, turn=game.record.turn, **content, **authority)
        rule.version_id = game.state.add(version).id
        citation.versions.add(rule.version_id)
    game.hooks.report(RuleChanged(rule, event))


def current_versions(game: "Game") -> list[RuleVersion]:
    """Return the latest version of every rule, repealed or not, in order of number. It takes one query."""
    latest = [rule.version_id for rule in game.state.all(Rule) if rule.version_id]
    versions = game.state.need_all(RuleVersion, latest)
    return sorted(versions, key=lambda version: number_order(version.shown))
