"""Holds a proposal to what its kind and the game's guards let it change, however and whenever the change comes."""

from collections.abc import Iterable

from bot.api import ChangeRule, Game, Refusal, echo, lawmaking
from bot.api.effects import is_a_rules_doing, isolation, proposal_behind, scripts, standing_effects
from cogs.core.ballots import kinds
from cogs.core.ballots.content import Content
from cogs.core.ballots.rules import Enacting, ballots, numbered
from cogs.core.rulebook.events import ProposalBehind
from models import Proposal


def _behind(game: Game) -> Proposal | None:
    if isinstance(game.citation, Enacting) and game.citation.subject:
        return game.citation.subject
    number = proposal_behind(game)
    try:
        return None if number is None else numbered(game, number)
    except Refusal:
        # An imported history can cite a proposal that the game has no record of.
        return None


@ballots.answers(ProposalBehind)
def name_the_proposal(game: Game, _query: ProposalBehind) -> Iterable[Proposal]:
    if proposal := _behind(game):
        yield proposal


@ballots.forbids(ChangeRule)
def keep_within_its_kind(game: Game, change: ChangeRule) -> str | None:
    proposal = _behind(game)
    if proposal is None or change.change == lawmaking.BYPASSED:
        return None
    kind = kinds.called(game, proposal.kind_name)
    # A repealed kind's limits are no longer known, and repealing it must not free its proposals from them.
    if gone := kinds.missing(game, proposal.kind_name):
        if is_a_rules_doing(game):
            kind = kinds.called(game, kinds.ORDINARY)
        elif not isinstance(game.citation, Enacting):
            return f"{gone} So what {proposal.name} left waiting can't change the rules."
    if kind is None:
        return None
    cannot = f"By rule {kind.rule.shown}, a proposal of the kind {echo(kind.name)} can't change"
    if kinds.may_change(game, kind.name) != kinds.ANYTHING:
        return f"{cannot} the rules."
    test = kind.formulas.get("which rules")
    if test and not isolation.worked_out(game, kind.rule, test, {"rule": change.rule, "proposal": proposal}):
        return f"{cannot} rule {change.rule.shown}. It may change a rule only if {test.words}."
    return None


def check_content(game: Game, proposal: Proposal, content: Content) -> None:
    """Refuse a proposal whose kind is gone, or that has effects although its kind may change nothing."""
    if reason := kinds.missing(game, proposal.kind_name):
        raise Refusal(reason)
    kind = kinds.called(game, proposal.kind_name)
    if kind and content.effects and kinds.may_change(game, proposal.kind_name) == kinds.NOTHING:
        raise Refusal(f"By rule {kind.rule.shown}, a proposal of the kind {echo(kind.name)} can't have effects.")


def forbidden_later(game: Game, effects: str) -> list[str]:
    """Return why each statement in the effects' blocks would be forbidden if it ran now. Call this in a rehearsal."""
    blocks = (each.block.occasion for each in standing_effects(game).interventions)
    is_guarded = kinds.defined(game) or any(each and each.event.fact is ChangeRule for each in blocks)
    return scripts.forbidden_in_blocks(game, effects) if effects and is_guarded else []
