"""Keeps what each round came to, and reads it back as plain values, for Discord's pages and for the site."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import Select

from bot.api import Game, figure, players, unescape
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from cogs.core.offices.tenure import held_by
from cogs.core.rounds.rules import every_round, winners_of
from cogs.core.rulebook.editions import Edition
from cogs.core.rulebook.moments import end_of_round
from cogs.core.standing.rules import own_values
from models import Player, Proposal, Round


class Standing(NamedTuple):
    """A standing is what one player had when a round ended. Its words are plain text, which is not escaped."""

    player: Player
    #: The amount of each quantity, and of each item that they had, by its name.
    amounts: dict[str, Fraction]
    #: Their offices, and the public values that rules gave them, as in "motto: Onward".
    notes: list[str]

    def in_words(self) -> list[str]:
        """Return each amount, as in "points: 3", followed by the notes."""
        return [*(f"{name}: {figure(amount)}" for name, amount in self.amounts.items()), *self.notes]


def _standings_now(game: Game) -> list[Standing]:
    def standing(player: Player) -> Standing:
        amounts = {thing: held(game, player, thing) for thing in things.in_play(game)}
        shown = {things.names(each)[0]: has for each, has in amounts.items() if has or not (each.item or each.quiet)}
        offices = [office.name for office in held_by(game, player)]
        return Standing(player, shown, [*offices, *map(unescape, own_values(game, player))])

    return list(map(standing, players.seated(game)))


def close(game: Game, ended: Round) -> None:
    """Store the standings and the state of the book on a round that is ending."""
    ended.ended_at, ended.law_mark = game.now, game.state.last_id
    ended.standings = [
        [player.id, [[name, str(amount)] for name, amount in amounts.items()], notes]
        for player, amounts, notes in _standings_now(game)
    ]


def standings_of(game: Game, shown: Round) -> list[Standing]:
    """Return the standings as a round ended, or as they are if it has not: the winners first, and then by seat."""
    stored = [
        Standing(game.state.need(Player, player_id), {name: Fraction(has) for name, has in amounts}, list(notes))
        for player_id, amounts, notes in shown.standings
    ]
    found = stored if shown.ended_at else _standings_now(game)
    return sorted(found, key=lambda each: each.player.id not in shown.winner_ids)


def book_of_round(game: Game, shown: Round) -> Edition:
    """Return the rulebook as a round ended, or as it is if it has not."""
    return Edition(game, end_of_round(game, shown.number) if shown.ended_at else None)


def made_in(game: Game, shown: Round) -> Select[Proposal]:
    """Return a query for the proposals that were made in a round or in the hiatus after it, in no order."""
    until = next((each.first_id for each in every_round(game) if each.number > shown.number), game.state.last_id)
    return game.state.select(Proposal).where(Proposal.id > shown.first_id, Proposal.id <= until)


def roll_of_winners(game: Game) -> list[tuple[Player, list[Round]]]:
    """Return everyone who has won a round, with the rounds that they won. Whoever has won the most comes first."""
    won = defaultdict(list)
    for each in every_round(game):
        for player in winners_of(game, each):
            won[player].append(each)
    return sorted(won.items(), key=lambda pair: -len(pair[1]))
