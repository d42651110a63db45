"""How big the benchmark is."""

from dataclasses import dataclass

PRESET, PLAYERS = "everything", 8


@dataclass(frozen=True)
class Plan:
    #: Days.
    year: int = 365
    #: The many games have this many days of history. The few are a tenth as many, with a tenth as much.
    history: int = 10
    games: int = 1_000
    #: The games that take votes one by one, and those that take each burst. Every player votes.
    voting: int = 25
    rounds: int = 5


FULL = Plan()
