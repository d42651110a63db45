"""Says which emoji are votes on a proposal's post, and when none is."""

import unicodedata
from collections.abc import Iterable

from bot.api import REACTIONS, Game, ReactionBallot, ReactionBallots, base_emoji
from cogs.core.ballots import tally
from cogs.core.ballots.rules import ABSTAIN, CARD, NO, YES, open_proposals
from cogs.core.ballots.vote_options import asks_for, options
from cogs.core.ballots.vote_words import every_word
from cogs.core.ballots.votes import unvote, vote
from cogs.core.furnish.rules import furnishings
from models import Player, Proposal, Vote

REACTION_VOTES = furnishings.part(
    REACTIONS,
    "Reactions",
    "A 👍 or 👎 on an open proposal is a vote, unless its votes are secret.",
    needs_with_proposals=("Add Reactions", "Read Message History", "Manage Messages"),
    watches=(Vote, Proposal),
)
_USUAL = {YES: "👍", NO: "👎", ABSTAIN: "🤷"}
#: A message holds 20 kinds of reaction, and people want some for themselves.
_MOST_EMOJI = 8


def _is_an_emoji(name: str) -> bool:
    return len(base := base_emoji(name)) == 1 and unicodedata.category(base) == "So"


def _words_by_emoji(game: Game, proposal: Proposal) -> dict[str, str]:
    """Return the vote for each emoji: the game's own name for it if that is one, and otherwise the usual emoji."""
    words = [word for word in every_word(game, proposal) if not asks_for(options(game).get(word))]
    own = {word: name for word in words if _is_an_emoji(name := tally.called(game, word, proposal))}
    taken = set(map(base_emoji, own.values()))
    usual = {word: emoji for word, emoji in _USUAL.items() if emoji not in taken}
    return dict([(emoji, word) for word in words if (emoji := (usual | own).get(word))][:_MOST_EMOJI])


def _objection(game: Game, proposal: Proposal) -> str:
    if not proposal.is_live:
        return "Voting on it has ended."
    if proposal.secret:
        return "Its votes are secret, and anyone can see a reaction. Use the buttons under it."
    return "" if REACTION_VOTES.is_on(game) else "Reactions are not votes in this game. Use the buttons under it."


def _ballot(game: Game, proposal: Proposal) -> ReactionBallot:
    about = {"proposal": proposal.number, "made_for": proposal.id}
    choices = {
        emoji: vote.button(emoji, "plain", word=word, **about)
        for emoji, word in _words_by_emoji(game, proposal).items()
    }
    votes = {}
    for player in game.state.all(Player):
        cast = game.state.find(Vote, proposal.id, player.id)
        if player.user_id and (cast or player.id in proposal.retractors):
            votes[player.user_id] = cast.id if cast else -1
    take_back, objection = unvote.button("", "plain", **about), _objection(game, proposal)
    return ReactionBallot((CARD, proposal.id), proposal.name, choices, take_back, proposal.revision, votes, objection)


@furnishings.answers(ReactionBallots)
def proposals_to_react_to(game: Game, query: ReactionBallots) -> Iterable[ReactionBallot]:
    if query.card is None:
        return [_ballot(game, each) for each in open_proposals(game)]
    proposal = game.state.get(Proposal, query.card[1]) if query.card[0] == CARD else None
    return [_ballot(game, proposal)] if proposal else []
