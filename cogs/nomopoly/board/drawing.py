"""Draws the pictures of the boards. A phone shrinks a picture to fit a square, so each is kept nearly square."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from bot.api import Game, Picture, legible
from cogs.nomopoly.board import marks, pawns, squares
from cogs.nomopoly.board.marks import Glyph, Mark
from models import Player
from models.nomopoly import Square

GAP, MARGIN, HEADING, LEGEND_LINE = 8, 20, 56, 50
#: Boards with more rows than this are drawn side by side, and not one above the other.
MOST_ROWS_STACKED = 12
INK, PAPER, FAINT, TRACK = "#1d2129", "#fbfaf6", "#4b5160", "#8c93a3"
#: A close-up shows this many squares each way, and its legend at most this many players.
_CLOSE_UP, _MOST_NAMED = 3, 8
#: The size of each board's small map, beside a close-up.
_MAP_WIDTH, _MAP_HEIGHT = 300, 210
_TOKENS = ("#0b4f9e", "#a3163a", "#0f6b3c", "#6a2ba3", "#9a4a00", "#00666f", "#8e1a7d", "#3d4a12", "#37306b", "#5b3a1e")
_TOKEN = Glyph(name="Player", shapes=["ring white 0,0 20,20", "ring tint 1.3,1.3 18.7,18.7", "text white 10,10 10"])


class _Cell(NamedTuple):
    """A cell is the layout of one square. Points are measured from its top left corner."""

    width: int
    height: int
    #: The centre of its icons.
    icons_at: tuple[int, int]
    #: The sizes that icons shrink through as it fills up, each with how many icons fit across and down.
    crowding: tuple[tuple[int, int, int], ...]


_TALL = _Cell(176, 142, (88, 90), ((76, 2, 1), (54, 3, 1), (47, 3, 2), (41, 4, 2), (32, 5, 3)))
#: Both boards fit a phone only with cells this flat.
_FLAT = _Cell(216, 86, (148, 43), ((72, 1, 1), (62, 2, 1), (40, 3, 2), (31, 4, 2), (25, 5, 3)))


def _first_letters(name: str) -> str:
    """Return the first two letters of a name, or only one if they are wide, as in Chinese."""
    letters = "".join(filter(str.isalpha, legible(name)))[:2].title()
    return letters[:1] if any(east_asian_width(each) in "WF" for each in letters) else letters


def initials(game: Game) -> dict[Player, str]:
    """Return a short label for each player: two letters of their name, or their seat if the letters aren't unique."""
    short = {player: _first_letters(player.name) for player in pawns.contestants(game)}
    times = Counter(short.values())
    return {
        player: letters if letters and times[letters] == 1 else str(player.seat) for player, letters in short.items()
    }


def _token_colour(player: Player) -> str:
    return _TOKENS[((player.seat or 1) - 1) % len(_TOKENS)]


@cache
def _read_shape(shape: str) -> tuple[str, str, list[tuple[float, ...]], list[str]]:
    """Return the kind, the colour, the points and the remaining words of one of a glyph's shapes."""
    kind, colour, *rest = shape.split()
    points = [tuple(map(float, each.split(","))) for each in rest if "," in each]
    return kind, colour, points, [each for each in rest if "," not in each]


def _icon(picture: Picture, glyph: Glyph, left: float, top: float, size: float, letters: str, tint: str) -> None:
    unit = size / 20
    for kind, colour, points, extra in map(_read_shape, glyph.shapes):
        colour = tint if colour == "tint" else colour
        at = [each for x, y in points for each in (left + x * unit, top + y * unit)]
        if kind == "text":
            words = " ".join(extra[1:]) or legible(letters)
            height = float(extra[0]) * unit * min(1, 2.4 / max(len(words), 1))
            picture.text(at, words, height, colour, anchor="mm", bold=True)
        elif kind == "line":
            picture.line(at, colour, float(extra[0]) * unit)
        elif kind == "ring":
            picture.oval(at, colour)
        else:
            {"box": picture.box, "oval": picture.oval, "polygon": picture.polygon}[kind](at, colour, INK, unit * 0.8)


class _Artist:
    def __init__(self, game: Game, cell: _Cell, alt: str) -> None:
        self.game, self.cell = game, cell
        self.glyphs, self.initials, self.marks = marks.glyphs(game.library), initials(game), marks.by_square(game)
        self.rows = max((squares.row_of(game, each) + 1 for each in squares.every(game)), default=1)
        self.picture = Picture("board.png", alt, 0, 0, PAPER)

    def draw_boards(self, boards: tuple[str, ...]) -> Picture:
        game, picture = self.game, self.picture
        width = squares.width(game) * (self.cell.width + GAP) - GAP
        height = HEADING + self.rows * (self.cell.height + GAP)
        abreast = len(boards) if self.rows > MOST_ROWS_STACKED else 1
        picture.width = max(abreast * (width + 2 * MARGIN), 760)
        for place, name in enumerate(boards):
            down, across = divmod(place, abreast)
            left, top = MARGIN + across * (width + 2 * MARGIN), down * height
            picture.text((left, top + HEADING * 0.55), f"Board {name}", 42, INK, bold=True)
            note = "The top row is the Home Straight" if squares.every(game, name) else "No squares are left"
            picture.text((left + width, top + HEADING * 0.6), note, 28, FAINT, anchor="rm", room=width - 170)
            self._draw_squares(name, range(self.rows), range(squares.width(game)), left, top + HEADING)
        shown = [each for each in squares.every(game) if each.board in boards]
        self._draw_legend(len(boards) // abreast * height + GAP, self.initials, shown)
        return picture

    def draw_close_up(self, player: Player, square: Square) -> Picture:
        game, picture = self.game, self.picture
        row, column = squares.cell(game, square.number)
        picture.text((MARGIN, HEADING * 0.55), f"Around {squares.name(square)}", 42, INK, bold=True)
        shown = self._draw_squares(
            square.board, _around(row, self.rows), _around(column, squares.width(game)), MARGIN, HEADING
        )
        left = 2 * MARGIN + _CLOSE_UP * (self.cell.width + GAP) - GAP
        picture.width = left + _MAP_WIDTH + MARGIN
        for place, name in enumerate(squares.BOARDS):
            self._draw_map(name, left, place * (_MAP_HEIGHT + 42) + 42, shown)
        named = dict.fromkeys([player, *pawns.players_on(game, *shown), *self.initials])
        self._draw_legend(HEADING + _CLOSE_UP * (self.cell.height + GAP) + GAP, list(named)[:_MOST_NAMED], shown)
        return picture

    def _draw_map(self, name: str, left: int, top: int, close_up: list[Square]) -> None:
        """Draw a whole board small, with its colours and its players, and outline the squares of the close-up."""
        game, picture = self.game, self.picture
        picture.text((left, top - 18), f"Board {name}", 30, INK, bold=True)
        width, height, corners = _MAP_WIDTH / squares.width(game), _MAP_HEIGHT / self.rows, {}
        for square in squares.every(game, name):
            row, column = squares.cell(game, square.number)
            x, y = corners[square] = left + column * width, top + (self.rows - 1 - row) * height
            picture.box((x, y, x + width, y + height), marks.surface(game, square).fill, TRACK, min(height / 20, 1))
            if min(width, height) >= 24 and not pawns.players_on(game, square):
                picture.text((x + width / 2, y + height / 2), str(square.number), 24, INK, anchor="mm")
        if framed := [corners[each] for each in close_up if each in corners]:
            xs, ys = zip(*framed, strict=True)
            picture.box((min(xs), min(ys), max(xs) + width, max(ys) + height), None, INK, min(height / 3, 4))
        for square, (x, y) in corners.items():
            for first, *others in filter(None, [pawns.players_on(game, square)]):
                letters, tint = (f"×{len(others) + 1}", INK) if others else (self.initials[first], _token_colour(first))
                _icon(picture, _TOKEN, x + width / 2 - 21, y + height / 2 - 21, 42, letters, tint)

    def _draw_squares(self, board: str, rows: range, columns: range, left: int, top: int) -> list[Square]:
        """Draw the squares of a board that lie in these rows and columns, and return them."""
        cell, corners = self.cell, {}
        for square in squares.every(self.game, board):
            row, column = squares.cell(self.game, square.number)
            if row in rows and column in columns:
                x, y = (column - columns[0]) * (cell.width + GAP), (rows[-1] - row) * (cell.height + GAP)
                corners[square] = left + x, top + y
        # The track is drawn first, so that it shows only in the gaps between squares.
        for step in pairwise(squares.of(self.game, board)):
            if all(each in corners for each in step):
                ends = (corners[each] for each in step)
                self.picture.line([at for x, y in ends for at in (x + cell.width / 2, y + cell.height / 2)], TRACK, 26)
        for square, (x, y) in corners.items():
            self._draw_square(square, x, y)
        return list(corners)

    def _draw_square(self, square: Square, x: int, y: int) -> None:
        picture, cell, surface = self.picture, self.cell, marks.surface(self.game, square)
        people, number = pawns.players_on(self.game, square), str(square.number)
        edge, thickness = (INK, 5) if people else (TRACK, 1.5)
        picture.box((x, y, x + cell.width, y + cell.height), surface.fill, edge, thickness, 12)
        is_short = len(surface.name) < 7
        if cell is _FLAT:
            picture.text((x + 9, y + 28), number, 50 if len(number) < 3 else 42, INK, bold=True)
            picture.text((x + 9, y + 67), surface.name, 22 if is_short else 17, INK, room=80)
        else:
            picture.text((x + 11, y + 24), number, 39, INK, bold=True)
            at, room = (x + cell.width - 10, y + 25), cell.width - 24 - 20 * len(number)
            picture.text(at, surface.name, 30 if is_short else 24, INK, anchor="rm", room=room)
        icons = [(_TOKEN, self.initials[each], _token_colour(each)) for each in people]
        icons += [(self.glyphs[surface.glyph], "", "white")] if surface.glyph else []
        icons += [(self.glyphs[each.glyph], each.letters, each.tint) for each in self.marks.get(square, ())]
        size, across, down = next((fit for fit in cell.crowding if len(icons) <= fit[1] * fit[2]), cell.crowding[-1])
        if len(icons) > across * down:
            icons[across * down - 1 :] = [(self.glyphs["more"], f"+{len(icons) - across * down + 1}", "white")]
        lines = math.ceil(len(icons) / across)
        for place, (glyph, letters, tint) in enumerate(icons):
            line, along = divmod(place, across)
            in_line = min(len(icons) - line * across, across)
            left = x + cell.icons_at[0] - in_line * (size + 1) / 2 + along * (size + 1)
            _icon(picture, glyph, left, y + cell.icons_at[1] - lines * size / 2 + line * size, size, letters, tint)

    def _draw_legend(self, top: int, named: Iterable[Player], shown: list[Square]) -> None:
        """Draw a legend of these players and of what is on these squares, from `top` down to the picture's end."""
        people = [
            (
                _TOKEN,
                self.initials[player],
                _token_colour(player),
                legible(player.name) or f"Seat {player.seat}",
                pawns.place_name(self.game, pawns.of(self.game, player)),
            )
            for player in named
        ]
        seen: dict[str, Mark] = {}
        for mark in (mark for square in shown for mark in self.marks.get(square, ())):
            seen.setdefault(legible(mark.legend) or self.glyphs[mark.glyph].name, mark)
        symbols = [
            (
                self.glyphs[mark.glyph],
                mark.letters if mark.legend else "",
                mark.tint if mark.legend else "white",
                name,
                "",
            )
            for name, mark in sorted(seen.items())
        ]
        for entries in filter(None, (people, symbols)):
            columns = self.picture.width // (330 if entries is people else 300)
            step = (self.picture.width - 2 * MARGIN) // columns
            self.picture.line((MARGIN, top, self.picture.width - MARGIN, top), TRACK, 1.5)
            for place, (glyph, letters, tint, name, where) in enumerate(entries):
                x, y = MARGIN + place % columns * step, top + 14 + place // columns * LEGEND_LINE
                where = where.replace("the Null Space", "Null")
                _icon(self.picture, glyph, x, y, 46, letters, tint)
                self.picture.text(
                    (x + 56, y + 23),
                    name,
                    30 if len(name) < 15 else 24,
                    INK,
                    room=step - 60 - (22 + 16 * len(where) if where else 0),
                )
                self.picture.text((x + step - 22, y + 23), where, 29, INK, anchor="rm", bold=True)
            top += math.ceil(len(entries) / columns) * LEGEND_LINE + 22
        self.picture.height = top


def _around(middle: int, count: int) -> range:
    """Return the rows or columns of a close-up, out of `count`. It shifts inward at a board's edge."""
    first = max(min(middle - _CLOSE_UP // 2, count - _CLOSE_UP), 0)
    return range(first, min(first + _CLOSE_UP, count))


def alt_text(game: Game, boards: tuple[str, ...]) -> str:
    places = (f"{player.name}: {pawns.place_name(game, pawns.of(game, player))}" for player in pawns.contestants(game))
    sizes = " and ".join(f"board {name} with {len(squares.of(game, name))} squares" for name in boards)
    return f"A map of {sizes}. The button “In words” lists all that is on them. {'; '.join(places)}."


def picture_of(game: Game, boards: tuple[str, ...] = squares.BOARDS) -> Picture:
    """Return a picture of these boards, with a legend and alt text."""
    return _Artist(game, _FLAT if boards[1:] else _TALL, alt_text(game, boards)).draw_boards(boards)


def close_up(game: Game, player: Player, square: Square) -> Picture:
    """Return a picture of the squares around a player's, drawn large, beside a small map of each board."""
    alt = f"The squares around {squares.name(square)}. {alt_text(game, squares.BOARDS)}"
    return _Artist(game, _TALL, alt).draw_close_up(player, square)
