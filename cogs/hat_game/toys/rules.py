"""Counts each player's toys, ends the game, and names the player with the most toys as the winner."""

from collections.abc import Iterable
from fractions import Fraction

from bot.api import Corrected, Game, Mechanic, Order, StartGame, Value, Winners, count, everyone, lifecycle, players
from cogs.core.ballots.rules import Aftermath, BallotClosed
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from cogs.core.roster.rules import Left, humans
from cogs.core.rounds.rules import Stage, a_win_ends_the_round, current
from cogs.core.rounds.succession import end_the_round
from cogs.core.standing.rules import win_together
from cogs.core.status.rules import AboutMe, StatusLines
from models import Phase, Player

toys = Mechanic.load(__name__)
winning, ending = toys.rules["winning"], toys.rules["ending"]

_UNDER_WAY = {Phase.RUNNING, Phase.PAUSED}
_WORTH = {"bouncy_ball": "toys.ball", "blue_hat": "toys.blue_hat", "wombat": "toys.wombat", "big_ball": "toys.big_ball"}


def toys_of(game: Game, player: Player) -> Fraction:
    in_play = ((thing, setting) for key, setting in _WORTH.items() if (thing := things.find(game, key)))
    return sum((held(game, player, thing) * game.settings.number(setting) for thing, setting in in_play), Fraction(0))


def leaders(game: Game) -> tuple[list[Player], Fraction]:
    """Return the players who have the most toys, and how many toys that is."""
    counts = {player: toys_of(game, player) for player in players.seated(game)}
    most = max(counts.values(), default=Fraction(0))
    return [player for player, has in counts.items() if has == most], most


@winning.answers(Winners)
def most_toys_wins(game: Game, _query: Winners) -> Iterable[str]:
    best, most = leaders(game)
    if best:
        yield winning.cite(
            game, f"🏆 {everyone(best)} {'share the win' if best[1:] else 'wins'}, with {count(most, 'toy')}."
        )


@ending.forbids(StartGame)
def wait_for_enough_humans(game: Game, _start: StartGame) -> str | None:
    needed, seated = game.settings.whole("ending.fewest_humans"), len(humans(game))
    return f"This game needs {needed} players to start, and has {seated}." if seated < needed else None


@ending.on(BallotClosed, Aftermath.ENDING)
def check_after_a_ballot(game: Game, _closed: BallotClosed) -> None:
    _end_if_too_few_humans(game)
    _end_if_too_many_rules(game)


@ending.on(Left, Order.LAST)
def check_when_a_human_leaves(game: Game, left: Left) -> None:
    # If a proposal removed them, the check waits until the rest of its ballot has taken effect.
    if left.player.human and not (game.citation and game.citation.proposal):
        _end_if_too_few_humans(game)


@ending.on(Corrected, Order.LAST)
def check_when_an_admin_adds_a_rule(game: Game, corrected: Corrected) -> None:
    # Other corrections skip the check, so that an admin can reopen a game and fix what ended it.
    if corrected.book_grew:
        _end_if_too_many_rules(game)


def _end_if_too_few_humans(game: Game) -> None:
    fewest = game.settings.whole("ending.fewest_humans")
    if game.phase in _UNDER_WAY and len(humans(game)) < fewest:
        lifecycle.end(game, ending.cite(game, f"Fewer than {fewest} humans remain."))


def _end_if_too_many_rules(game: Game) -> None:
    most = game.settings.whole("ending.most_rules")
    if most and game.phase in _UNDER_WAY and len(game.law.book()) > most:
        why = ending.cite(game, f"The rulebook has more than {count(most, 'rule')}.")
        if not a_win_ends_the_round(game):
            lifecycle.end(game, why)
        elif current(game).stage == Stage.PLAYING:
            game.say(why)
            win_together(game, leaders(game)[0] if winning.in_force(game) else [])
            end_the_round(game)


@winning.answers(AboutMe)
def my_toys(game: Game, query: AboutMe) -> Iterable[str]:
    yield f"You have {count(toys_of(game, query.player), 'toy')}; the most that anyone has is {leaders(game)[1]}."


@winning.answers(StatusLines)
def who_leads(game: Game, _query: StatusLines) -> Iterable[str]:
    best, most = leaders(game)
    if most:
        yield f"🧸 Most toys ({most}): {everyone(best) if len(best) <= 3 else f'a {len(best)}-way tie'}."


@toys.values("player")
def toy_count(_game: Game) -> Iterable[Value]:
    yield Value(("toys", "toy"), "number", toys_of)
