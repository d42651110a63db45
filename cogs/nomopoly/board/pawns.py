"""Creates, finds and names the pieces on the boards: the players' own, and everything else that moves."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

from bot.api import Absent, Game, Scope, TimerKind, look_up, players, unescape, who
from cogs.nomopoly.board import squares
from cogs.nomopoly.board.rules import board, scrap
from models import Player, Switch
from models.nomopoly import Pawn, Square

KINDS: dict[str, "PawnKind"] = {}
#: The key with which `routine` marks a move starts with this.
ROUTINE = "piece "


@dataclass(frozen=True, eq=False)
class PawnKind:
    """This declares a kind of piece. Create it at module level, and handle `Adrift` to give its pieces a square.

    `key` is stored with each piece. While `scope` is not in force, the pieces are hidden and take no part.
    """

    scope: Scope
    key: str
    #: Returns a piece's name as Markdown for the middle of a sentence, such as "the Robot".
    name: Callable[[Game, Pawn], str]
    #: Whether it is a non-player piece that moves by dice, and so can slip as players do.
    rolls: bool = False
    #: Whether a piece vanishes with its square, and may be removed by the `dismiss` verb.
    transient: bool = False

    def __post_init__(self) -> None:
        KINDS[self.key] = self

    def all(self, game: Game) -> list[Pawn]:
        """Return every piece of this kind, or an empty list while its rule is not in force."""
        return [pawn for pawn in game.state.all(Pawn) if pawn.kind == self.key] if self.scope.in_force(game) else []

    def one(self, game: Game) -> Pawn | None:
        """Return the piece of a kind that has only one, or None if it is not in play."""
        return next(iter(self.all(game)), None)

    def on(self, game: Game, square: Square) -> list[Pawn]:
        """Return the pieces of this kind on a square, oldest first, leaving out any inside a building."""
        return [pawn for pawn in self.all(game) if pawn.square_id == square.id and pawn.inside_id is None]

    def covers(self, pawn: Pawn) -> bool:
        """Return whether the piece is of this kind."""
        return pawn.kind == self.key

    def free_number(self, game: Game) -> str:
        """Return the lowest number that ends no label of this kind's pieces, for labelling a new piece."""
        taken = {pawn.label.split()[-1] for pawn in self.all(game)}
        return next(number for number in map(str, count(1)) if number not in taken)

    def create(self, game: Game, on_board: str, *, owner_id: int | None = None, label: str = "") -> Pawn:
        """Create a piece that has no square yet. Move it, or report `Adrift` for it, to give it one."""
        return game.state.add(Pawn(kind=self.key, board=on_board, owner_id=owner_id, label=label))


def owner_of(game: Game, pawn: Pawn) -> Player:
    """Return the player who owns a piece, such as their own piece or their twin. The piece must have one."""
    return game.state.need(Player, pawn.owner_id or 0)


PLAYER = PawnKind(board, "player", lambda game, pawn: who(owner_of(game, pawn)))


def name(game: Game, pawn: Pawn) -> str:
    """Return the piece's name as Markdown, for the middle of a sentence."""
    return KINDS[pawn.kind].name(game, pawn)


def title(game: Game, pawn: Pawn) -> str:
    """Return the piece's name as Markdown, for the start of a sentence."""
    words = name(game, pawn)
    return f"T{words[1:]}" if words.startswith("the ") and pawn.owner_id is None else words


def in_play(game: Game) -> list[Pawn]:
    """Return every piece whose rule is in force."""
    return [pawn for pawn in game.state.all(Pawn) if KINDS[pawn.kind].scope.in_force(game)]


def exists(game: Game, pawn: Pawn) -> bool:
    """Return whether the piece has not been removed."""
    return game.state.get(Pawn, pawn.id) is pawn


def remove(game: Game, pawn: Pawn) -> None:
    """Delete a piece with its traits, timers and holdings, and skip the remaining handlers of its arrival."""
    pawn.moves, pawn.square_id = pawn.moves + 1, None
    scrap(game, pawn)


def square_of(game: Game, pawn: Pawn | None) -> Square | None:
    """Return the piece's square, even if it is inside a building there, or None if it is off the boards."""
    return squares.by_id(game, pawn.square_id) if pawn else None


def standing_on(game: Game, pawn: Pawn) -> Square | None:
    """Return the piece's square, or None if it is inside a building or off the boards."""
    return square_of(game, pawn) if pawn.inside_id is None else None


def find(game: Game, player: Player) -> Pawn | None:
    """Return the player's own piece, or None if they have none."""
    by_owner = game.state.memo(
        "players' pieces", (Pawn, Switch), lambda: {each.owner_id: each for each in PLAYER.all(game)}
    )
    return by_owner.get(player.id)


def of(game: Game, player: Player) -> Pawn:
    """Return the player's own piece, or raise `Absent` if they have none."""
    pawn = find(game, player)
    if pawn is None:
        raise Absent(f"{who(player)} has no piece on the boards.")
    return pawn


def player_of(game: Game, pawn: Pawn) -> Player | None:
    """Return the player whose own piece this is, or None for a piece of any other kind."""
    return owner_of(game, pawn) if PLAYER.covers(pawn) else None


def whereabouts(game: Game, player: Player) -> Square | None:
    """Return the player's square, or None if they are off the boards or have no piece."""
    return square_of(game, find(game, player))


def place_name(game: Game, pawn: Pawn) -> str:
    """Return where the piece is in words, such as "#7" or "the Null Space"."""
    square = square_of(game, pawn)
    return squares.name(square) if square else "no square" if pawn.adrift else "the Null Space"


def contestants(game: Game) -> list[Player]:
    """Return the players who have a piece, in roster order. Virtual players have none."""
    have_one = {pawn.owner_id for pawn in PLAYER.all(game)}
    return [player for player in players.seated(game) if player.id in have_one]


def players_on(game: Game, *among: Square) -> list[Player]:
    """Return the players who are on any of these squares, in roster order."""
    ids = {square.id for square in among}
    there = {pawn.owner_id for pawn in PLAYER.all(game) if pawn.square_id in ids}
    return [player for player in players.seated(game) if player.id in there] if there else []


def named(game: Game, typed: str) -> Pawn:
    """Return the piece whose name was typed, with or without "the". Refuse if no single piece matches."""
    known = [(unescape(name(game, pawn)), pawn) for pawn in in_play(game)]
    bare = [(each.removeprefix("the "), pawn) for each, pawn in known]
    return look_up(re.sub(r"(?i)^the ", "", typed), known + bare, "piece", by_word=True)


def routine(game: Game, pawn: Pawn) -> None:
    """Mark the next thing said as no more than a move of this piece. The daily digest shows only its last."""
    game.routine(f"{ROUTINE}{pawn.id}")


def name_its_subjects(timer: TimerKind) -> TimerKind:
    """Make a timer whose subjects are pieces or squares show their names, and return the timer."""

    def subject(game: Game, row_id: int) -> str:
        pawn = game.state.get(Pawn, row_id)
        return unescape(name(game, pawn)) if pawn else squares.name(game.state.need(Square, row_id))

    timer.subject = subject
    return timer


@board.invariant
def every_piece_is_in_one_place(game: Game) -> Iterable[str]:
    for pawn in in_play(game):
        if pawn.square_id is not None and (pawn.adrift or square_of(game, pawn) is None):
            yield f"{pawn.kind} {pawn.id} is on a square that is gone"
        if pawn.square_id is None and pawn.inside_id is not None:
            yield f"{pawn.kind} {pawn.id} is both inside a building and off the boards"
    owners = sorted(pawn.owner_id or 0 for pawn in PLAYER.all(game))
    if game.record.started_at and owners != sorted(each.id for each in players.seated(game) if each.human):
        yield "the players' pieces don't match the roster"
