"""Puts a proposal that was defeated, withdrawn or struck to the vote again."""

from dataclasses import dataclass
from typing import Annotated

from bot.api import Absent, Fact, Game
from cogs.core.ballots import kinds, proposing, schedule, timing
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import CARD, UNCOUNTED, Status, author_of, ballots, post_again
from models import Player, Proposal, Vote


@dataclass(frozen=True)
class ProposalReopened(Fact):
    """A proposal that had ended is open again, with no votes."""

    proposal: Proposal


@ballots.verb(
    "reopen {proposal}",
    "reopen proposal 12",
    cost=500,
    words=lambda _, proposal: f"Voting on {proposal} starts again.",
    doubt=timing.doubt_this_proposal,
)
def reopen(game: Game, proposal: Annotated[Proposal, UNCOUNTED]) -> None:
    """Start a new vote on the proposal, under its old number. Whatever its first result earned stands."""
    if proposal.is_live:
        raise Absent(f"{proposal.capital_name} is still open.")
    if proposal.applied or proposal.status == Status.PASSED:
        raise Absent(f"{proposal.capital_name} has passed. An admin must first make it fail, and reverse it.")
    if author_of(game, proposal).seat is None:
        raise Absent(f"The author of {proposal.name} has left the game.")
    if reason := kinds.missing(game, proposal.kind_name):
        raise Absent(reason)
    proposing.check_room_to_open(game)
    votes = game.state.query(game.state.select(Vote).where(Vote.proposal_id == proposal.id).order_by(Vote.id))
    voters = [player for vote in votes if (player := game.state.need(Player, vote.player_id)).seat]
    for vote in votes:
        game.state.remove(vote)
    earlier = f"It was {proposal.status}{f' ({proposal.tally})' if proposal.tally else ''}, and has been reopened."
    proposal.notes = [*proposal.notes[-proposing.MOST_NOTES :], earlier]
    proposal.status = Status.OPEN.value
    post_again(game, proposal)
    proposal.counted = proposal.decided_at = proposal.law_mark = proposal.decree = proposal.trouble = None
    proposal.tally, proposal.result, proposal.comments, proposal.footprint = "", "", [], None
    proposal.commenters, proposal.kills, proposal.retractors = [], [], []
    proposal.secret = settings_for(game, proposal).flag("voting.secret")
    game.state.sort_tables()
    ballot = schedule.ballot_for_new_proposal(game, proposal.kind_name)
    proposal.ballot_id, ballot.proposal_ids = ballot.id, list(dict.fromkeys([*ballot.proposal_ids, proposal.id]))
    timing.start_timers(game, proposal)
    game.say(f"🔁 {proposal.capital_name} is reopened, and voting starts again.", ping=voters)
    game.show(CARD, proposal.id)
    game.show_status()
    game.hooks.report(ProposalReopened(proposal))
