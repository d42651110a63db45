"""Finds and names squares, and works out which lie next to which.

There are two boards, A and M, with the same numbers. Functions leave out buried squares unless they say otherwise. Many
of the lists returned are cached, so don't change them.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot.api import Absent, Arg, Game, Option, Refusal, echo, listing
from models import Setting
from models.nomopoly import Square

A, M = BOARDS = ("A", "M")
#: The four headings in clockwise order, each with its step in (row, column). Rows count upward.
HEADINGS = {"up": (1, 0), "right": (0, 1), "down": (-1, 0), "left": (0, -1)}
_DIAGONALS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_ADDRESS = re.compile(r"(?:square )?#? ?(?:([am]) ?#?)?(\d{1,6}) ?\(? ?([am])? ?\)?", re.ASCII)


def name(square: Square) -> str:
    """Return the square's name as players read it, such as "#7" or "#7 (M)"."""
    return f"#{square.number}" + (" (M)" if square.board == M else "")


def names(squares: Iterable[Square]) -> str:
    """Return the squares' names as a list in words, such as "#1, #2 and #3"."""
    return listing(map(name, squares))


def code(square: Square) -> str:
    """Return the square's address as typed in a command, such as "7A" or "7M"."""
    return f"{square.number}{square.board}"


def every(game: Game, board: str | None = None) -> list[Square]:
    """Return the squares of one board or both, including buried ones. A comes before M, and lower numbers first."""

    def gather() -> list[Square]:
        found = (each for each in game.state.all(Square) if board in (None, each.board))
        return sorted(found, key=lambda each: (each.board, each.number))

    return game.state.memo(("every square", board), (Square,), gather)


def of(game: Game, board: str | None = None) -> list[Square]:
    """Return the unburied squares of one board or both. A comes before M, and lower numbers first."""
    return game.state.memo(
        ("squares", board), (Square,), lambda: [each for each in every(game, board) if not each.buried]
    )


def numbered(game: Game, board: str, number: int) -> Square | None:
    """Return the board's square with this number, or None if it is missing or buried."""
    square = game.state.find(Square, board, number)
    return square if square and not square.buried else None


def by_id(game: Game, square_id: int | None) -> Square | None:
    """Return the square with this row id, or None if it is gone or buried."""
    square = game.state.get(Square, square_id or 0)
    return square if square and not square.buried else None


def lowest(game: Game, board: str) -> Square | None:
    """Return the board's lowest-numbered square, or None if it has none."""
    return next(iter(of(game, board)), None)


def at_random(game: Game, board: str | None, purpose: str) -> Square | None:
    """Return a random square of one board or both, or None if there are none. `purpose` goes to `game.dice`."""
    among = of(game, board)
    return game.dice.pick(among, purpose) if among else None


def other_board(board: str) -> str:
    return M if board == A else A


def sibling(game: Game, square: Square) -> Square:
    """Return the square with the same number on the other board, even if it is buried."""
    found = game.state.find(Square, other_board(square.board), square.number)
    assert found is not None
    return found


def next_to(game: Game, square: Square, *, forward: bool) -> Square:
    """Return the next square along the track, forward or backward. The last square leads round to the first."""
    order = of(game, square.board)
    places = game.state.memo(("places", square.board), (Square,), lambda: {each: n for n, each in enumerate(order)})
    return order[(places[square] + (1 if forward else -1)) % len(order)]


def sequential(game: Game, square: Square) -> list[Square]:
    """Return the squares just before and just after this one on the track, without repeats."""
    return list(dict.fromkeys(next_to(game, square, forward=forward) for forward in (False, True)))


def reach(game: Game, square: Square) -> list[Square]:
    """Return the squares within reach of this one: itself first, and then those just before and after it."""
    return list(dict.fromkeys([square, *sequential(game, square)]))


def width(game: Game) -> int:
    """Return how many squares make a row."""
    return game.settings.whole("boards.row")


def cell(game: Game, number: int) -> tuple[int, int]:
    """Return the row and column of a number, counted from 0 at the bottom left. Rows alternate in direction."""
    row, along = divmod(number - 1, columns := width(game))
    return row, columns - 1 - along if row % 2 else along


def row_of(game: Game, square: Square) -> int:
    """Return the square's row, counted from 0 at the bottom."""
    return cell(game, square.number)[0]


def column_of(game: Game, square: Square) -> int:
    """Return the square's column, counted from 0 at the left."""
    return cell(game, square.number)[1]


def _first_met(game: Game, square: Square, *steps: tuple[int, int]) -> list[Square]:
    """Return the first square met in each direction, which is given as a step in rows and columns."""
    grid = game.state.memo(
        ("grid", square.board),
        (Square, Setting),
        lambda: {cell(game, each.number): each for each in of(game, square.board)},
    )
    rows, columns, start = row_of(game, of(game, square.board)[-1]) + 1, width(game), cell(game, square.number)
    met = []
    for up, along in steps:
        place = start
        while (place := ((place[0] + up) % rows, (place[1] + along) % columns)) not in grid:
            pass
        met.append(grid[place])
    return met


def towards(game: Game, square: Square, heading: str) -> Square:
    """Return the first square met in one of the `HEADINGS`, skipping gaps and wrapping round the board's edges."""
    return _first_met(game, square, HEADINGS[heading])[0]


def bordering(game: Game, square: Square) -> list[Square]:
    """Return the squares above, to the right, below and to the left, without repeats."""
    return list(dict.fromkeys(towards(game, square, heading) for heading in HEADINGS))


def neighbours(game: Game) -> dict[int, list[int]]:
    """Map each square's id to the ids of the squares met in the eight directions, which may repeat."""
    steps = (*HEADINGS.values(), *_DIAGONALS)
    return game.state.memo(
        "neighbours",
        (Square, Setting),
        lambda: {each.id: [met.id for met in _first_met(game, each, *steps)] for each in of(game)},
    )


def heading_of_step(game: Game, origin: Square, to: Square, *, forward: bool) -> str:
    """Return the heading of a piece that has stepped along the track from `origin` to `to`."""
    if row_of(game, origin) != row_of(game, to):
        return "up" if forward else "down"
    return "right" if forward == (row_of(game, to) % 2 == 0) else "left"


class Address(NamedTuple):
    """An address is a square as a player typed it. It is looked up only when used, since squares come and go."""

    number: int
    board: str | None

    def find(self, game: Game, board: str = A) -> Square:
        """Return the square, or raise `Absent` if it is missing or buried. A bare number means a square of `board`."""
        board = self.board or board
        square = game.state.find(Square, board, self.number)
        if square is None or square.buried:
            called = name(Square(board=board, number=self.number))
            raise Absent(f"{called} is out of use for now." if square else f"There is no square {called}.")
        return square


def read_address(typed: str) -> Address:
    """Parse an address such as "7", "#7 (M)" or "7M", or refuse."""
    found = _ADDRESS.fullmatch(" ".join(typed.lower().split()))
    if not found or (found[1] and found[3]):
        raise Refusal(f"{echo(typed)} is not a square. Write one like 7, or 7M for the M board.")
    return Address(int(found[2]), (found[1] or found[3] or "").upper() or None)


def as_options(squares: Iterable[Square]) -> list[Option]:
    """Return these squares as suggestions for an `ADDRESS` argument."""
    return [Option(code(square), name(square)) for square in squares]


ADDRESS = Arg("A square, such as 7 or 7M", lambda _, typed: read_address(typed), lambda game, _: as_options(of(game)))
