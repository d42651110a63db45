"""Sets the size of the benchmark."""

from dataclasses import dataclass

PRESET, PLAYERS = "everything", 8


@dataclass(frozen=True)
class Plan:
    #: The long game is played for this many days.
    year: int = 365
    #: Each of the `games` has this many days of history. `few_games` has a tenth of the games and of the history.
    history: int = 10
    games: int = 1_000
    #: This many games take votes one by one, and as many take each burst. Every player votes.
    voting: int = 25
    rounds: int = 5
    #: The game at its limits has this many players, and this many rules once its ballot has closed.
    crowd: int = 200
    rules: int = 2_000


FULL = Plan()
