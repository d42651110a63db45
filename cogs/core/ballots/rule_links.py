"""Lends the effects language the rules that a proposal changes, and the proposals that made and changed a rule."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from bot.api import REFERENCES_UPDATED, Game, Refusal, Value, unescape, with_names
from cogs.core.ballots.content import content_of
from cogs.core.ballots.rules import UNCOUNTED, Enacting, ballots, numbered
from models import Proposal, Rule, RuleVersion


def _changed_rules(game: Game, proposal: Proposal) -> list[Rule]:
    """Return the rules that the proposal's words change, and those that it has so far changed in any other way."""
    game.hooks.step(20)
    made = game.state.select(RuleVersion).where(RuleVersion.proposal == proposal.number)
    if isinstance(game.citation, Enacting) and game.citation.subject is proposal:
        # A proposal that is being tried out has no number in its versions.
        made = game.state.select(RuleVersion).where(RuleVersion.id.in_(game.citation.versions))
    versions = game.state.query(made.where(RuleVersion.event != REFERENCES_UPDATED).order_by(RuleVersion.id))
    named = [getattr(change, "rule", 0) for change in content_of(game, proposal).changes]
    ids = dict.fromkeys([*named, *(version.rule_id for version in versions)])
    return [rule for each in ids if (rule := game.state.get(Rule, each))]


def _summary(game: Game, proposal: Proposal) -> str:
    """Return the proposal's text, or else the description of its effects that its post gives."""
    return proposal.text or unescape(with_names(game, proposal.gist))


@ballots.values("proposal")
@ballots.values(UNCOUNTED)
def what_a_proposal_changes(_game: Game) -> Iterable[Value]:
    yield Value(("changed rules",), "list of rule", _changed_rules, gives_way=True)
    yield Value(("effects",), "text", lambda _, proposal: proposal.effects, gives_way=True)
    yield Value(("summary",), "text", _summary, gives_way=True)


def _proposal_of(game: Game, rule: Rule, *, is_first: bool) -> Proposal | None:
    """Return the proposal behind the rule's first or latest change, or None if no proposal made that change."""
    game.hooks.step(20)
    own = game.state.select(RuleVersion).where(RuleVersion.rule_id == rule.id, RuleVersion.event != REFERENCES_UPDATED)
    for version in game.state.query(own.order_by(RuleVersion.id if is_first else RuleVersion.id.desc()).limit(1)):
        # An imported history can cite a proposal that the game has no record of.
        with suppress(Refusal):
            return None if version.proposal is None else numbered(game, version.proposal)
    return None


@ballots.values("rule")
def proposals_of_a_rule(_game: Game) -> Iterable[Value]:
    yield Value(("first proposal",), "proposal", partial(_proposal_of, is_first=True), gives_way=True)
    yield Value(("last proposal",), "proposal", partial(_proposal_of, is_first=False), gives_way=True)
