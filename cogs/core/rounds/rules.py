"""Declares the mechanic of rounds, and finds a game's rounds. `succession` ends one and begins the next."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from bot.api import Fact, Game, Mechanic, echo
from models import Player, Round

rounds = Mechanic.load(__name__)


class Stage(StrEnum):
    """A round's `stage` is `ENDING` only within the action that ends it, while more winners may yet be named."""

    PLAYING = "playing"
    ENDING = "ending"
    OVER = "over"


@dataclass(frozen=True)
class RoundEnded(Fact):
    """A round is over. Nothing has been cleared yet."""

    round: Round


@dataclass(frozen=True)
class RoundBegan(Fact):
    """A round after the first has begun, and whatever it does not keep has been cleared."""

    round: Round
    previous: Round


def every_round(game: Game) -> list[Round]:
    """Return the game's rounds, oldest first. Until the first round changes it has no row, so it is made up here."""
    return game.state.all(Round) or [Round(number=1, began_at=game.record.started_at or game.record.created_at)]


def current(game: Game) -> Round:
    """Return the round under way, or during a hiatus between rounds the one that has just ended. Only read it."""
    return every_round(game)[-1]


def stored_current(game: Game) -> Round:
    """Return the `current` round as a row that can be changed."""
    return current(game) if game.state.all(Round) else game.state.add(current(game))


def a_win_ends_the_round(game: Game) -> bool:
    """Return whether play goes on after a win, in a new round."""
    return game.settings.text("rounds.win") == "ends the round"


def is_played_in_rounds(game: Game) -> bool:
    """Return whether the game has had rounds or is set to have them. If not, its pages never speak of them."""
    return a_win_ends_the_round(game) or bool(game.state.all(Round))


def winners_of(game: Game, won: Round) -> list[Player]:
    """Return a round's winners, who may have left the game since."""
    return [game.state.need(Player, each) for each in won.winner_ids]


def title_of(shown: Round) -> str:
    """Return a round's heading as plain text, such as "Round 2: Pirates"."""
    return f"Round {shown.number}" + (f": {shown.name}" if shown.name else "")


def label(shown: Round) -> str:
    """Return a round's number and name as Markdown, such as `2, “Pirates”`."""
    return f"{shown.number}" + (f", {echo(shown.name, 100)}" if shown.name else "")


@rounds.invariant
def rounds_follow_one_another(game: Game) -> Iterable[str]:
    every = every_round(game)
    if any(each.stage != Stage.OVER for each in every[:-1]):
        yield "a round began before the last one was over"
    if [each.number for each in every] != sorted({each.number for each in every}):
        yield "the rounds' numbers do not rise"
    if any((each.stage == Stage.OVER) != (each.law_mark is not None) for each in every):
        yield "a round is over without its record"
