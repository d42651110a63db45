"""Works out whether a vote's result can still change, and lets a player close a vote where the rules allow it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Annotated

from bot.api import Button, Game, Refusal, who
from bot.api.effects import decide, speaks
from cogs.core.ballots import closing, franchise, tally, timing
from cogs.core.ballots.franchise import cited
from cogs.core.ballots.resolution import Counting
from cogs.core.ballots.rules import (
    OPEN_PROPOSAL,
    STILL_OPEN,
    CardExtras,
    ShownId,
    ballots,
    check_still_the_same,
    open_proposals,
)
from cogs.core.ballots.vote_options import line_of, objection, options, variables_for
from cogs.core.ballots.vote_words import offered
from cogs.core.roster import rules as roster
from models import Player, Proposal, Vote

MAY_CLOSE = ballots.formula(
    "a player may close a vote|proposal if {value}",
    "a player may close a vote if proposal's settled",
    "yes/no",
    player="player",
    **STILL_OPEN,
).overrides("voting.early_close")


def would_pass(game: Game, proposal: Proposal, the_rest: str | None = None) -> bool:
    """Return whether an open proposal would pass if it were counted now, with those yet to vote voting `the_rest`."""
    with _supposing(game, proposal, the_rest):
        return all(each.met for each in tally.judge(game, proposal, tally.count_votes(game, proposal)))


@contextmanager
def _supposing(game: Game, proposal: Proposal, the_rest: str | None) -> Iterator[None]:
    supposed = game.scratch(Counting).supposed
    if proposal in supposed:
        raise Refusal("This decides the result, so it can't depend on what the result would be.")
    supposed[proposal] = the_rest
    try:
        # A formula that fails on votes that nobody has cast must not be suspended for it.
        with game.trial():
            yield
    finally:
        del supposed[proposal]


def _can_be_killed(game: Game, proposal: Proposal) -> bool:
    """Return whether an active player who has not voted could cast a vote that kills the proposal."""
    deadly = [each for each in options(game).values() if "kills" in each.formulas]
    waiting = [each for each in roster.active_humans(game) if not game.state.find(Vote, proposal.id, each.id)]
    with _supposing(game, proposal, None):
        return any(
            line_of(game, option, "kills", player, proposal) and not objection(game, option, player, proposal)
            for option in deadly
            for player in franchise.voters_among(game, proposal, waiting)
        )


def is_settled(game: Game, proposal: Proposal) -> bool:
    """Return whether the result is the same if the active players who have not voted stay silent, or all vote alike."""
    words = dict.fromkeys([*tally.count_votes(game, proposal).words, *offered(game, proposal)])
    result = would_pass(game, proposal)
    if result and options(game) and _can_be_killed(game, proposal):
        return False
    return all(would_pass(game, proposal, word) is result for word in words)


def objection_to_closing(game: Game, player: Player, proposal: Proposal) -> str | None:
    """Return why the player may not close the vote now, or None."""
    if not speaks(game, MAY_CLOSE):
        return "No rule of this game lets a player close a vote. It ends by itself."
    answers = list(decide(game, MAY_CLOSE, **variables_for(game, player, proposal)))
    if not any(holds for _, holds, _ in answers):
        return " ".join(cited(words, rule.shown) for rule, _, words in answers) or "The rule about that has failed."
    return timing.reason_to_wait(game, proposal)


@ballots.action("close", "Close a vote, if the rules let you", weight=1, says="closes a|the vote [on {proposal}]")
def close(game: Game, player: Player, proposal: Annotated[Proposal, OPEN_PROPOSAL], made_for: ShownId = None) -> str:
    """Count and apply a proposal now, at a player's request."""
    check_still_the_same(proposal, made_for)
    if reason := objection_to_closing(game, player, proposal):
        raise Refusal(f"You can't close {proposal.name} now. {reason}")
    roster.mark_active(game, player)
    game.say(f"{who(player)} closes the vote on {proposal.name}.")
    closing.close_alone(game, proposal)
    return f"{proposal.capital_name} is closed: {proposal.status}."


def close_button(proposal: Proposal) -> Button:
    return close.button("Close the vote", proposal=proposal.number, made_for=proposal.id)


@ballots.answers(CardExtras)
def offer_to_close(game: Game, query: CardExtras) -> Iterable[Button]:
    # It is always there, since a condition may come true with time, and the post is not redrawn for that.
    return [close_button(query.proposal)] if speaks(game, MAY_CLOSE) else []


@close.sample
def _random_closing(game: Game, _player: Player, random: Random) -> dict[str, str] | None:
    proposals = open_proposals(game) if speaks(game, MAY_CLOSE) else []
    return {"proposal": str(random.choice(proposals).number)} if proposals else None
