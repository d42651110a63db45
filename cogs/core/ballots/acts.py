"""Lets rules hear and forbid proposing, revising and voting as actions, whichever command or button leads to them.

These are heard only when they take effect, so a draft or a change of vote is never heard. No vote's word is passed on.
"""

from collections.abc import Iterable

from bot.api import Act, Acted, Attempt, Game
from bot.api.effects import interventions
from cogs.core.ballots.authoring import propose, revise
from cogs.core.ballots.hooks import ChangeVote
from cogs.core.ballots.rules import YES, CastVote, ProposalPosted, Propose, Revise, Voted, author_of, ballots
from cogs.core.ballots.votes import unvote, vote
from models import Player, Proposal


@ballots.forbids(Propose)
def ask_about_proposing(game: Game, attempt: Propose) -> str | None:
    return game.hooks.objection(propose.act(game, attempt.author))


@ballots.forbids(Revise)
def ask_about_revising(game: Game, attempt: Revise) -> str | None:
    return game.hooks.objection(revise.act(game, attempt.author, proposal=attempt.proposal))


@ballots.forbids(CastVote)
def ask_about_voting(game: Game, attempt: CastVote) -> str | None:
    return game.hooks.objection(vote.act(game, attempt.player, proposal=attempt.proposal, is_change=attempt.is_change))


@ballots.answers(interventions.SameAct)
def as_an_event_or_an_action(game: Game, query: interventions.SameAct) -> Iterable[Attempt]:
    match query.attempt:
        case Propose(author=author):
            yield propose.act(game, author)
        case ChangeVote(player, proposal, takes_back=True):
            yield unvote.act(game, player, proposal=proposal)
        case ChangeVote(player, proposal):
            yield from _forms_of_a_vote(game, player, proposal, is_change=True)
        case CastVote(player, proposal, _, is_change):
            yield from _forms_of_a_vote(game, player, proposal, is_change=is_change)
        case Act(action=action, player=player) if player and action is propose:
            yield Propose(player)
        case Act(action=action, player=player, arguments=given) if player and action is vote:
            yield from _forms_of_a_vote(game, player, given["proposal"], is_change=given.get("is_change", False))
        case Act(action=action, player=player, arguments=given) if player and action is unvote:
            yield ChangeVote(player, given["proposal"], takes_back=True)


def _forms_of_a_vote(game: Game, voter: Player, proposal: Proposal, *, is_change: bool) -> list[Attempt]:
    forms = [CastVote(voter, proposal, YES), vote.act(game, voter, proposal=proposal)]
    return [*forms, ChangeVote(voter, proposal)] if is_change else forms


@ballots.on(ProposalPosted)
def report_proposing(game: Game, posted: ProposalPosted) -> None:
    action = revise if posted.proposal.revision else propose
    game.hooks.report(Acted(action.act(game, author_of(game, posted.proposal), proposal=posted.proposal)))


@ballots.on(Voted)
def report_voting(game: Game, voted: Voted) -> None:
    game.hooks.report(Acted(vote.act(game, voted.player, proposal=voted.proposal)))
