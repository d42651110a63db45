"""Shares out quatloos above the cap when a ballot ends, and takes possessions after a week with no proposal."""

from collections.abc import Iterator
from fractions import Fraction

from bot.api import Game, figure, listing, players, who
from cogs.core.ballots.rules import Aftermath, BallotClosed
from cogs.core.holdings import rules as holdings
from cogs.core.holdings.things import amount_of
from cogs.core.roster.rules import has_rejoined, humans
from cogs.hat_game.quatloos.rules import money, purse, quatloos, sum_of
from models import Player

cap, empty_week = quatloos.rules["cap"], quatloos.rules["empty_week"]


@cap.on(BallotClosed, Aftermath.LEVY)
def hand_out_the_excess(game: Game, _closed: BallotClosed) -> None:
    most, pool = game.settings.number("quatloos.cap"), Fraction(0)
    for player in players.seated(game):
        if (excess := purse(game, player) - most) > 0:
            pool += holdings.take(game, player, money(game), excess)
            cap.say(game, f"{who(player)} has {sum_of(excess)} above the maximum of {figure(most)}.")
    for group in _recipient_groups(game):
        if not pool:
            return
        shares = _equal_shares(pool, {player: most - purse(game, player) for player in group})
        for player, share in shares.items():
            holdings.grant(game, player, money(game), share)
        if shares:
            game.say(f"Of that, {listing(f'{who(player)} gets {figure(share)}' for player, share in shares.items())}.")
        pool -= sum(shares.values())
    if pool:
        game.say(f"The bank takes the other {figure(pool)}.")


def _recipient_groups(game: Game) -> Iterator[list[Player]]:
    """Yield the groups that share the excess, in order: virtual players, the newest humans, and then the poorest.

    This must stay lazy, since who is poorest depends on what the earlier groups received.
    """
    seated, people = players.seated(game), [each for each in humans(game) if not has_rejoined(game, each)]
    yield [player for player in seated if not player.human]
    yield [player for player in people if player.joined_at == max(each.joined_at for each in people)]
    yield [player for player in seated if purse(game, player) == min(purse(game, each) for each in seated)]


def _equal_shares(pool: Fraction, room: dict[Player, Fraction]) -> dict[Player, Fraction]:
    """Split the pool equally, giving nobody more than their `room`. The others share what a player can't take."""
    shares = {}
    for served, player in enumerate(sorted(room, key=room.__getitem__)):
        shares[player] = min(room[player], pool / (len(room) - served))
        pool -= shares[player]
    return {player: shares[player] for player in room if shares[player] > 0}


@empty_week.on(BallotClosed, Aftermath.FORFEIT)
def punish_an_empty_week(game: Game, closed: BallotClosed) -> None:
    if closed.proposals or not closed.ballot.weekly or closed.ballot.interrupted:
        return
    empty_week.say(game, "Nobody made a proposal this week, so everyone loses their first and last possessions.")
    for player in players.seated(game):
        owned = holdings.possessions(game, player)
        ends = dict.fromkeys(owned[:1] + owned[-1:])
        if lost := [amount_of(thing, amount) for thing in ends if (amount := holdings.take(game, player, thing))]:
            game.say(f"{who(player)} loses {listing(lost)}.")
