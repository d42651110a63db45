"""Redraws a proposal's post when its running tally changes although nobody has voted on it.

That happens when a condition comes true, a voter's weight changes, or an office that votes defer to changes hands.
"""

from contextlib import suppress

from bot.api import ActionOver, Game, Order, Refusal
from bot.api.effects import isolation, speaks, standing_effects, watching
from cogs.core.ballots import franchise, language, resolution, tally
from cogs.core.ballots.rules import CARD, Cast, ballots, open_proposals, votes_on
from cogs.core.ballots.vote_options import options
from models import Draft, GameRecord, Player, Proposal, Timer, Vote

_FORMULAS_OF_THE_COUNT = (
    language.WEIGHS,
    franchise.MAY_VOTE,
    franchise.DECIDED_BY,
    resolution.PROXY,
    resolution.SILENT,
    *resolution.SILENT_AS.values(),
)
#: Casting a vote changes only these kinds of row. Such an action need not recount the other open proposals.
_ROUTINE = (Vote, Player, Timer, GameRecord, Draft)


@ballots.on(ActionOver, Order.FINALLY)
def redraw_changed_tallies(game: Game, _over: ActionOver) -> None:
    if game.in_trial or not standing_effects(game).checkers:
        return
    if not (options(game) or any(speaks(game, each) for each in _FORMULAS_OF_THE_COUNT)):
        return
    is_routine = all(isinstance(each.row, _ROUTINE) and each.what != "inactive" for each in game.state.changes)
    voted_on = {each.row.proposal_id for each in game.state.changes if isinstance(each.row, Vote)}
    # Losing this, as in a restart, costs only one needless redrawing of each post.
    drawn: dict[int, list[Cast]] = game.state.memo("tallies as drawn", (), dict)
    reads = game.clock_reads
    for proposal in open_proposals(game):
        if not proposal.secret and (not is_routine or proposal.id in voted_on or _has_a_condition(game, proposal)):
            votes = _votes_now(game, proposal)
            if votes != drawn.get(proposal.id, []):
                drawn[proposal.id] = votes
                game.show(CARD, proposal.id)
    if game.clock_reads > reads:
        watching.look_again_on_the_hour(game)


def _has_a_condition(game: Game, proposal: Proposal) -> bool:
    return any(clause.condition for vote in votes_on(game, proposal) for clause in resolution.clauses_of(vote))


def _votes_now(game: Game, proposal: Proposal) -> list[Cast]:
    """Count the votes in a trial, so that no formula is suspended and no action refused for the sake of a post."""
    with suppress(Refusal), game.trial(), game.hooks.counting_apart(), isolation.separate_event(game):
        return tally.count_votes(game, proposal).votes
    return []
