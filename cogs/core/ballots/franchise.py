"""Lets players' rules say who may propose, who may vote, and who alone decides a proposal."""

from collections.abc import Iterable
from typing import Any

from bot.api import Game, Order, channels, who
from bot.api.effects import decide, interventions, isolation, speaks, standing_effects
from cogs.core.ballots.rules import (
    CARD,
    STILL_OPEN,
    YES,
    CardExtras,
    CastVote,
    ChangeVote,
    Conditions,
    Finding,
    Propose,
    Quorum,
    Verdict,
    about,
    ballots,
    open_proposals,
)
from cogs.core.roster.rules import WentInactive
from models import Player, Proposal

MAY_PROPOSE = ballots.formula(
    "a player may propose [only] if {value}", "a player may propose if player's points >= 0", "yes/no", player="player"
).overrides("voting.per_player")
MAY_VOTE = ballots.formula(
    "a player may vote [only] if {value}",
    "a player may vote if player is not proposer",
    "yes/no",
    player="player",
    **STILL_OPEN,
).overrides("ballots.voting")
DECIDED_BY = ballots.formula(
    "proposals are decided by {value}", "proposals are decided by Ann", "player", **STILL_OPEN
).overrides("voting.threshold")


def cited(words: str, number: int | str) -> str:
    """Return the sentence with the rule's number before its full stop."""
    return f"{words.removesuffix('.')} (rule {number})."


def _why_no_vote(game: Game, vote: CastVote) -> str | None:
    """Return the first `may vote` condition that is not met and that no `allow` lifts, with its citation."""
    # A count of the votes is made in no channel, and must agree with what was said as each was cast.
    with channels.from_no_channel(game):
        for rule, holds, words in decide(game, MAY_VOTE, **_voting(game, vote)):
            if not (holds or interventions.is_allowed_despite(game, CastVote(vote.player, vote.proposal, YES), rule)):
                return cited(words, rule.shown)
    return None


def named_decider(game: Game, proposal: Proposal) -> tuple[Player, str] | None:
    """Return the seated human whom a rule names to decide the proposal alone, and that rule's number, or None."""
    if not speaks(game, DECIDED_BY):
        return None
    named = ((player, rule.shown) for rule, player, _ in decide(game, DECIDED_BY, **about(game, proposal)))
    return next((each for each in named if each[0] and each[0].seat and each[0].human), None)


def decider(game: Game, proposal: Proposal) -> tuple[Player, str] | None:
    """Return what `named_decider` does, or None if that player is inactive.

    Without a decider the proposal is voted on, so an absent player can never block the game.
    """
    named = named_decider(game, proposal)
    return named if named and not named[0].inactive else None


def voters_among(game: Game, proposal: Proposal, players: list[Player]) -> list[Player]:
    """Return those of `players` who have a vote on the proposal."""
    if decided := decider(game, proposal):
        return [player for player in players if player is decided[0]]
    if not speaks(game, MAY_VOTE):
        return players
    return [player for player in players if not _why_no_vote(game, CastVote(player, proposal, YES))]


def is_forbidden_to_vote(game: Game, player: Player, proposal: Proposal) -> bool:
    """Return whether a `forbid` would refuse the player's vote now, leaving aside any that is about a channel."""
    if not standing_effects(game).interventions:
        return False
    # Nobody has tried to vote, so a rule that fails or runs out of steps here must not be suspended for it.
    with game.trial(), isolation.separate_event(game), channels.from_no_channel(game):
        return game.hooks.objection(CastVote(player, proposal, YES)) is not None


@ballots.forbids(CastVote)
def only_voters_vote(game: Game, vote: CastVote) -> str | None:
    named = named_decider(game, vote.proposal)
    if named and named[0] is vote.player:
        return None
    if named and not named[0].inactive:
        return cited(f"{who(named[0])} alone decides this.", named[1])
    unmet = speaks(game, MAY_VOTE) and _why_no_vote(game, vote)
    return f"You have no vote on this. {unmet}" if unmet else None


@ballots.forbids(Propose)
def only_proposers_propose(game: Game, attempt: Propose) -> str | None:
    given = {"player": attempt.author}
    for rule, holds, words in decide(game, MAY_PROPOSE, **given):
        if not (holds or interventions.is_allowed_despite(game, attempt, rule)):
            test = standing_effects(game).test_behind(rule, words)
            unmet = next((each for each in test.parts if not isolation.worked_out(game, rule, each, given)), None)
            reason = f"A player may propose only if {unmet.words}" if unmet else words
            return f"You can't propose now. {cited(reason, rule.shown)}"
    return None


_BARS_TO_PROPOSING = ", an `a player may propose if` or an `only if` on ordinary proposals"


@interventions.forbiddable(ballots, "a player proposes", Propose, _BARS_TO_PROPOSING, player="player")
def _proposing(_game: Game, attempt: Propose) -> dict[str, Any]:
    return {"player": attempt.author}


@interventions.forbiddable(
    ballots, "a player votes", CastVote, " or an `a player may vote if`", player="player", **STILL_OPEN
)
@interventions.forbiddable(ballots, "a player changes a|their vote", ChangeVote, player="player", **STILL_OPEN)
@ballots.event("a player changes a|their vote", ChangeVote, player="player", **STILL_OPEN)
def _voting(game: Game, vote: CastVote | ChangeVote) -> dict[str, Any]:
    return {"player": vote.player, **about(game, vote.proposal)}


@ballots.answers(Verdict, Order.FIRST)
def by_its_decider(game: Game, query: Verdict) -> Iterable[Finding]:
    if decided := decider(game, query.proposal):
        approved = decided[0] in query.tally.voters(YES)
        yield Finding(
            approved, cited(f"{who(decided[0])} {'approves' if approved else 'has not approved'}.", decided[1])
        )


@ballots.answers(Quorum, Order.FIRST)
def a_decider_needs_no_quorum(game: Game, query: Quorum) -> Iterable[Finding]:
    if decider(game, query.proposal):
        yield Finding(True, "It needs no quorum.")


@ballots.answers(Conditions)
def explain_the_vote(game: Game, query: Conditions) -> Iterable[Finding]:
    if (named := named_decider(game, query.proposal)) and named[0].inactive:
        yield Finding(True, f"{who(named[0])}, who decides by rule {named[1]}, is inactive, so it went to a vote.")


@ballots.answers(CardExtras)
def name_the_decider(game: Game, query: CardExtras) -> Iterable[str]:
    if named := named_decider(game, query.proposal):
        yield cited(f"{who(named[0])} decides this.", named[1])
        if named[0].inactive:
            yield "They are inactive, so the others vote on it unless they are back by the end."


@ballots.on(WentInactive)
def open_the_vote(game: Game, went: WentInactive) -> None:
    for proposal in open_proposals(game):
        if (named := named_decider(game, proposal)) and named[0] is went.player:
            game.show(CARD, proposal.id)
