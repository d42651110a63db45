"""Moves pieces, and reports the facts that follow a move. Every move is a `Move`, so that rules can forbid it."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from fractions import Fraction
from math import prod
from typing import Any

from bot.api import Attempt, Fact, Forbidden, Game, Order, Query, Scope
from cogs.nomopoly.board import pawns, squares
from cogs.nomopoly.board.rules import board, tidies
from models import Phase, Player
from models.nomopoly import Building, Pawn, Square

_LONGEST_PATH_SHOWN = 14


class How(Enum):
    """This says how a piece moves, which decides whether its arrival counts as a landing."""

    DICE = auto()
    JUMP = auto()
    SLIP = auto()
    WALK = auto()
    PUSH = auto()
    RIDE = auto()
    #: The piece is put straight on a square, because it is new or an effect says so.
    PLACE = auto()

    @property
    def lands(self) -> bool:
        """Whether arriving this way is a landing, which sets off effects such as rent and a square's colour."""
        return self in (How.DICE, How.JUMP, How.SLIP)


class Landing(IntEnum):
    """These phases order the handlers of `Arrived`. Register one with `on(Arrived, Landing.RENT)` or the like."""

    WIN = auto()
    PLAYERS_RULES = auto()
    BINGO = auto()
    CLOUD = auto()
    RENT = auto()
    CANNON = auto()
    TRAIN = auto()
    STROP = auto()
    TRAPDOOR = auto()
    SLIP = auto()
    DUEL = auto()
    BUSINESS = auto()
    CONTACTS = auto()
    DWEEBLES = auto()
    COLOUR = auto()
    OFFERS = auto()


@dataclass(eq=False)
class Chain:
    """A chain spans a move and all the moves that it causes. Pass it on to each, so that loops can be limited."""

    #: If the chain began with a turn, the piece whose turn it is, and those of its dice that can count as matching.
    turn_of: Pawn | None = None
    dice: tuple[int, ...] = ()
    _times: Counter[Hashable] = field(default_factory=Counter)

    def allows(self, *what: Hashable, most: int = 1) -> bool:
        """Count one more occurrence of `what` in this chain, and return whether there have been at most `most`."""
        self._times[what] += 1
        return self._times[what] <= most


@dataclass(frozen=True)
class Departed(Fact):
    """A piece has left a square."""

    pawn: Pawn
    square: Square
    move: "Move"


@dataclass(frozen=True)
class Travelled(Fact):
    """A piece has moved by dice along `path`, which omits its starting square. `Arrived` is reported next."""

    pawn: Pawn
    path: tuple[Square, ...]
    forward: bool
    chain: Chain

    def is_stale(self, game: Game) -> bool:
        return game.phase is Phase.ENDED


@dataclass(frozen=True)
class Arrived(Fact):
    """A piece has arrived on a square. If it moves again, the remaining handlers are skipped."""

    pawn: Pawn
    #: The player whose own piece it is, or None for any other piece.
    player: Player | None
    square: Square
    how: How
    by: Scope
    chain: Chain
    #: The piece's count of moves on arrival, which shows whether it has moved since.
    moves: int

    @property
    def lander(self) -> Player | None:
        """The player who landed here, or None if the piece is not a player's or the arrival is not a landing."""
        return self.player if self.how.lands else None

    def is_stale(self, game: Game) -> bool:
        return self.pawn.moves != self.moves or game.phase is Phase.ENDED


@dataclass(frozen=True)
class Banished(Fact):
    """A piece has been sent to the Null Space."""

    pawn: Pawn


@dataclass(frozen=True)
class Adrift(Fact):
    """A piece is new, or has lost its square. Handle this to give pieces of your own kind a place.

    It is reported again at every `Tidy` until the piece is moved or removed.
    """

    pawn: Pawn

    @property
    def is_new(self) -> bool:
        """Whether the piece has never been placed."""
        return not self.pawn.moves

    def is_stale(self, game: Game) -> bool:
        return not (self.pawn.adrift and pawns.exists(game, self.pawn))


@dataclass(frozen=True)
class StepCosts(Query[Fraction]):
    """Asks for factors that multiply the distance that a piece spends to enter a square, which is normally 1."""

    pawn: Pawn
    square: Square


@dataclass(frozen=True)
class Move(Attempt):
    """A piece is about to move. Rules forbid or replace this attempt, and `move` is the usual way to make one."""

    pawn: Pawn
    #: The destination, or None for the Null Space.
    to: Square | None
    how: How
    by: Scope
    #: The sentence to announce if the move happens.
    story: str
    chain: Chain
    heading: str | None = None
    path: tuple[Square, ...] = ()
    forward: bool = True
    #: The building that the piece goes inside, in which case no `Arrived` is reported.
    into: Building | None = None
    #: Whether a proposal or an admin is correcting the piece's place.
    decreed: bool = False

    @property
    def crosses_boards(self) -> bool:
        """Whether the piece is going from a square on one board to a square on the other."""
        return self.to is not None and self.pawn.square_id is not None and self.to.board != self.pawn.board

    def perform(self, game: Game) -> None:
        pawn, origin = self.pawn, pawns.standing_on(game, self.pawn)
        lost = self.to is not None and self.to.buried
        to = None if lost else self.to
        pawn.square_id, pawn.inside_id = to.id if to else None, self.into.id if self.into else None
        pawn.board, pawn.heading = to.board if to else pawn.board, self.heading or pawn.heading
        pawn.adrift, pawn.moves = lost, pawn.moves + 1
        if self.story:
            if origin and to and not self.into:
                pawns.routine(game, pawn)
            (self.by.narrate if self.how is How.DICE else self.by.say)(game, self.story)
        if origin and (origin is not to or self.into or len(set(self.path)) > 1):
            game.hooks.report(Departed(pawn, origin, self))
        if self.path:
            game.hooks.report(Travelled(pawn, self.path, self.forward, self.chain))
        if to is None:
            game.hooks.report(Adrift(pawn) if lost else Banished(pawn))
        elif not self.into:
            game.hooks.report(Arrived(pawn, pawns.player_of(game, pawn), to, self.how, self.by, self.chain, pawn.moves))


def move(
    game: Game,
    pawn: Pawn,
    to: Square | None,
    how: How,
    by: Scope,
    story: str = "",
    chain: Chain | None = None,
    *,
    chosen: bool = False,
    **details: Any,
) -> bool:
    """Move a piece to a square, or to the Null Space if `to` is None, and return whether it moved.

    `by` is the rule that moves it, and `story` is announced if it moves. Set `chosen` for a player's own choice: a
    forbidden move then refuses the whole action, where otherwise it is skipped. `details` are further fields of `Move`.
    The arrival is only reported, so call `game.hooks.settle()` if its handlers must run before you go on.
    """
    attempt = Move(pawn, to, how, by, story, chain or Chain(), **details)
    outcome = (game.hooks.insist if chosen else game.hooks.attempt)(attempt)
    if isinstance(outcome, Forbidden) and pawns.PLAYER.covers(pawn):
        by.narrate(game, f"{pawns.title(game, pawn)} stays on {pawns.place_name(game, pawn)}. {outcome.reason}")
    return outcome is None


def shift(
    game: Game, pawn: Pawn, to: Square | None, how: How, by: Scope, verb: str, chain: Chain | None = None
) -> bool:
    """Move a piece and announce it as "The Cloud {verb} #5." Return whether it moved. If `to` is None, it stays."""
    return to is not None and move(
        game, pawn, to, how, by, f"{pawns.title(game, pawn)} {verb} {squares.name(to)}.", chain
    )


def banish(game: Game, pawn: Pawn, by: Scope) -> None:
    """Send a piece to the Null Space, and announce it."""
    move(game, pawn, None, How.PUSH, by, f"🕳️ {pawns.title(game, pawn)} goes to the Null Space.")


def return_from_the_null_space(game: Game, pawn: Pawn, by: Scope) -> bool:
    """Make a piece jump to a random square of its last board, and return whether it moved."""
    return shift(
        game, pawn, squares.at_random(game, pawn.board, "return"), How.JUMP, by, "comes back from the Null Space to"
    )


def _steps(
    game: Game, pawn: Pawn, start: Square, distance: Fraction, *, forward: bool, unmodified: bool
) -> list[tuple[Square, Fraction]]:
    """Return each square that the piece enters as it spends `distance`, with the cost of entering it."""
    steps: list[tuple[Square, Fraction]] = []
    while True:
        game.hooks.step()
        square = squares.next_to(game, steps[-1][0] if steps else start, forward=forward)
        cost = Fraction(1 if unmodified else prod(game.hooks.ask(StepCosts(pawn, square))))
        if distance < cost and distance < 1:
            return steps
        steps.append((square, cost))
        distance -= cost


def advance(
    game: Game,
    pawn: Pawn,
    distance: Fraction | int,
    by: Scope,
    chain: Chain | None = None,
    *,
    forward: bool = True,
    unmodified: bool = False,
) -> bool:
    """Move a piece square by square until it has spent `distance`, as on a roll. Return whether it landed.

    With `unmodified`, every square costs 1 to enter, whatever its colour and whatever grows there.
    """
    start = pawns.standing_on(game, pawn)
    steps = _steps(game, pawn, start, Fraction(distance), forward=forward, unmodified=unmodified) if start else []
    if start is None or not steps:
        return False
    path = tuple(square for square, _ in steps)
    story = f"{pawns.title(game, pawn)} goes from {squares.name(start)} to {squares.name(path[-1])}"
    if pawns.PLAYER.covers(pawn) and 1 < len(steps) <= _LONGEST_PATH_SHOWN:
        story += ", through " + ", ".join(
            f"{each.number}{'' if cost == 1 else f' (costs {cost})'}" for each, cost in steps[:-1]
        )
    heading = squares.heading_of_step(game, (start, *path)[-2], path[-1], forward=forward)
    return move(game, pawn, path[-1], How.DICE, by, f"{story}.", chain, heading=heading, path=path, forward=forward)


def throw(game: Game, dice: int, purpose: str) -> tuple[int, ...]:
    """Roll this many of the game's dice, and return their faces. `purpose` goes to `game.dice.roll`."""
    return tuple(game.dice.roll(game.settings.whole("turns.sides"), purpose) for _ in range(dice))


def with_matches(faces: tuple[int, ...]) -> int:
    """Return the dice's total, counting a value once more if several dice show it. So 4 and 4 make 12."""
    return sum(face * (shown + 1 if shown > 1 else 1) for face, shown in Counter(faces).items())


def sum_of(faces: tuple[int, ...]) -> str:
    """Return the dice written as a sum, such as "3 + 5"."""
    return " + ".join(map(str, faces)) or "no dice"


@tidies(board, Order.LAST)
def report_adrift_pieces(game: Game) -> None:
    for pawn in pawns.in_play(game):
        if pawn.adrift:
            game.hooks.report(Adrift(pawn))


@board.on(Adrift)
def vanish_with_the_square(game: Game, adrift: Adrift) -> None:
    kind = pawns.KINDS[adrift.pawn.kind]
    if kind.transient:
        kind.scope.say(game, f"{pawns.title(game, adrift.pawn)} vanishes with its square.")
        pawns.remove(game, adrift.pawn)
