"""Defines the events that players make up, and records how often and when each event last happened."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.effects import times, variables
from bot.engine.game import Game
from bot.engine.hooks import Attempt, Fact, Query
from bot.engine.traits import Type
from bot.text.names import fold
from models import Piece, Player

HAPPENS = "{name} happens"
MADE, DESTROYED = "a|an {kind} is made|created|built", "a|an {kind} is destroyed"
#: This is the pattern of the event in which a thing of the game's own kinds changes hands.
GIVEN = "a player gives|trades a|an {kind}"
#: The name of each trait that holds an event's record starts with this.
RECORD = "last:"


@dataclass(frozen=True)
class OwnEvent:
    """Players have defined an event with an `event` block."""

    name: str
    inputs: Mapping[str, Type]


@dataclass(frozen=True)
class Happened(Attempt, Fact):
    """A `trigger` statement sets off an event that players defined. It is attempted first, and then reported."""

    #: The name is folded, as by `fold`.
    name: str
    variables: dict[str, Any]
    #: This is true if the variables may hold secrets.
    secret: bool = False
    #: It was triggered after a die or a secret, so a negative input may be down to chance.
    follows_chance: bool = False
    #: An admin triggered it, which no rule can forbid.
    is_correction: bool = False


@dataclass(frozen=True)
class PieceChanged(Fact):
    """A thing of a kind that players defined has been made or destroyed."""

    piece: Piece
    made: bool


@dataclass(frozen=True)
class GivePiece(Attempt):
    """A player is about to give or trade away a thing of a kind that players defined."""

    piece: Piece
    giver: Player
    taker: Player


@dataclass(frozen=True)
class PieceGiven(Fact):
    """A player has given or traded away a thing of a kind that players defined."""

    piece: Piece
    giver: Player
    taker: Player


@dataclass(frozen=True)
class SetValue(Attempt):
    """A statement is about to change a public value that a rule declares. `of` is its owner's widest type."""

    of: str
    name: str
    owner: Any
    old: Any
    new: Any
    is_correction: bool = False


@dataclass(frozen=True)
class ValueSet(Fact):
    """A statement has made this change."""

    change: SetValue


@dataclass(frozen=True)
class IsListenedFor(Query[bool]):
    """Yield whether any block hears or forbids a change to a value. The fields are as for `SetValue`."""

    of: str
    name: str


def widest(game: Game, kind: Type) -> Type:
    """Return the type that covers all rows of this one, as that of proposals whose votes may be uncounted does."""
    lent = game.library.types.get(kind)
    return (lent and lent.wider) or kind


def load_record(game: Game, key: str, player: Player | None) -> list[Fraction]:
    """Return how many times an event has happened and when it last did, for a player or for the whole game."""
    return [Fraction(each) for each in variables.load(game, RECORD + key, player) or (0, times.NEVER)]


def save_record(game: Game, key: str, player: Player | None, record: list[Fraction]) -> None:
    variables.save(game, RECORD + key, player, [str(each) for each in record])


def remember(game: Game, name: str, involved: Mapping[str, Any]) -> None:
    """Record that an event has just happened, both for the game and for the first seated player in `involved`.

    Effects read the record with `times(…)` and `last time(…)`.
    """
    subject = next((each for each in involved.values() if isinstance(each, Player) and each.seat), None)
    for player in dict.fromkeys((None, subject)):
        save_record(
            game, fold(name), player, [load_record(game, fold(name), player)[0] + 1, times.of_moment(game.clock)]
        )
