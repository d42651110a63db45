"""Scores defeats and dissenting votes, and declares the winner on points.

The points that a mover earns for a proposal come from rule 202, which is written in the effects language.
"""

from dataclasses import dataclass

from bot.api import Fact, Game, Order, everyone, lifecycle, players, who
from cogs.classic.turns.adoption import needs_unanimity
from cogs.classic.turns.rules import turns
from cogs.core.ballots.rules import NO, ProposalClosed, Status, author_of, open_proposals, votes_on
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer, Transferred
from cogs.core.holdings.things import amount_of
from cogs.core.roster.rules import Leaving
from cogs.core.rounds.clearing import restart_a_race
from cogs.core.rounds.rules import RoundBegan
from cogs.core.standing.rules import may_win
from models import Phase, Player

defeat, dissent, winning = turns.rules["defeat"], turns.rules["dissent"], turns.rules["winning"]


@dataclass(frozen=True)
class PointsSettled(Fact):
    """An action in which a player gained points has finished."""


@defeat.on(ProposalClosed)
def fine_the_mover(game: Game, closed: ProposalClosed) -> None:
    if closed.proposal.status == Status.DEFEATED:
        _fine(game, author_of(game, closed.proposal), "the defeat")


@defeat.on(Leaving, Order.FIRST, before=["ballots"])
def fine_a_mover_who_walks_out(game: Game, leaving: Leaving) -> None:
    """Charge for a proposal that leaving will void, once it has votes. Otherwise leaving would dodge a defeat."""
    for proposal in open_proposals(game):
        if proposal.author_id == leaving.player.id and votes_on(game, proposal):
            _fine(game, leaving.player, "leaving during the vote")


def _fine(game: Game, mover: Player, why: str) -> None:
    if points := things.find(game, "points"):
        lost = holdings.take(game, mover, points, game.settings.number("turns.defeat_penalty"))
        defeat.say(game, f"{who(mover)} loses {amount_of(points, lost)} for {why}.")


@dissent.on(ProposalClosed)
def reward_the_nays(game: Game, closed: ProposalClosed) -> None:
    points, reward = things.find(game, "points"), game.settings.number("turns.dissent_reward")
    if points and closed.proposal.status == Status.PASSED and not needs_unanimity(game):
        for player in closed.tally.voters(NO):
            if holdings.grant(game, player, points, reward):
                dissent.say(game, f"{who(player)} gains {amount_of(points, reward)} for voting against it.")


@winning.on(Transferred)
def defer_the_check_for_a_winner(game: Game, moved: Transferred) -> None:
    """Check for a winner when the action ends, since a score that passes the target only briefly does not win."""
    if moved.thing.key == "points" and moved.taker:
        game.hooks.defer(PointsSettled())


@winning.on(ProposalClosed, Order.FINALLY)
@winning.on(PointsSettled)
def check_for_a_winner(game: Game, _fact: ProposalClosed | PointsSettled) -> None:
    points = things.find(game, "points")
    if points is None or game.phase not in {Phase.RUNNING, Phase.PAUSED}:
        return
    scores = {player: holdings.held(game, player, points) for player in players.seated(game)}
    if scores and (best := max(scores.values())) >= game.settings.number("turns.winning_score"):
        leaders = [player for player, score in scores.items() if score == best]
        if not (winners := [player for player in leaders if may_win(game, player, leaders)]):
            return
        verb = "share the win" if winners[1:] else "wins"
        lifecycle.end(
            game, winning.cite(game, f"🏆 {everyone(winners)} {verb}, with {amount_of(points, best)}."), won=True
        )


@winning.on(RoundBegan, Order.LAST)
def race_again(game: Game, _began: RoundBegan) -> None:
    restart_a_race(game, "points", game.settings.number("turns.winning_score"))


@winning.forbids(Transfer)
def points_are_earned(game: Game, move: Transfer) -> str | None:
    if (
        move.thing.key == "points"
        and move.cause in {Cause.GIFT, Cause.TRADE}
        and not game.settings.flag("turns.points_change_hands")
    ):
        return "Points can't be given or traded."
    return None
