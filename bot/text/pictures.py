"""Describes pictures as plain shapes, which can be stored and then painted on another thread."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from bot.text import fonts
from bot.text.fonts import legible as legible  # Mechanics of earlier releases import it from here.

#: Pillow draws hard edges, so a picture is drawn larger and then reduced.
_OVERSAMPLING = 2
_MOST_PIXELS = 6_000_000
#: How many rows of pixels are painted at a time. Painting a whole board at once would take twice the memory.
_BAND = 400
#: No text or line reaches further than this from its points.
_OVERHANG = 48


@dataclass
class Picture:
    """A picture is a list of shapes for a `Message` to carry.

    Coordinates are pixels from the top left, and colours are as in CSS. Later shapes cover earlier ones.
    """

    #: The name of its file.
    name: str
    #: Its description, for screen readers.
    alt: str
    width: int
    height: int
    background: str = "white"
    shapes: list[list[Any]] = field(default_factory=list)

    def box(
        self, corners: Sequence[float], fill: str | None, edge: str | None = None, width: float = 1, radius: float = 0
    ) -> None:
        """Add a rectangle. `corners` is (left, top, right, bottom), `width` is the edge's, and `radius` rounds it."""
        self.shapes.append(["box", _rounded(corners), fill, edge, width, radius])

    def oval(self, corners: Sequence[float], fill: str | None, edge: str | None = None, width: float = 1) -> None:
        """Add the ellipse that fills the rectangle (left, top, right, bottom)."""
        self.shapes.append(["oval", _rounded(corners), fill, edge, width])

    def polygon(self, points: Sequence[float], fill: str | None, edge: str | None = None, width: float = 1) -> None:
        """Add a closed shape through the points x1, y1, x2, y2 and so on."""
        self.shapes.append(["polygon", _rounded(points), fill, edge, width])

    def line(self, points: Sequence[float], colour: str, width: float = 1) -> None:
        """Add a line through the points x1, y1, x2, y2 and so on."""
        self.shapes.append(["line", _rounded(points), colour, width])

    def text(
        self,
        at: Sequence[float],
        words: str,
        size: float,
        colour: str,
        *,
        anchor: str = "lm",
        bold: bool = False,
        room: float = 0,
    ) -> None:
        """Add words at the point (x, y). `anchor` is as in Pillow, and words wider than `room` are cut short."""
        self.shapes.append(["text", _rounded(at), words, size, colour, anchor, bold, room])


def _rounded(numbers: Sequence[float]) -> list[float]:
    return [round(number, 1) for number in numbers]


def paint(picture: Picture) -> bytes:
    """Return the picture as a PNG. This is slow, so keep it off the event loop."""
    shrink = min(1, math.sqrt(_MOST_PIXELS / (picture.width * picture.height)))
    scale = shrink * _OVERSAMPLING
    whole = Image.new("RGB", (round(picture.width * shrink), round(picture.height * shrink)))
    # A font is not safe to share between threads, so each painting loads its own.
    font = cache(fonts.load)
    for top in range(0, whole.height, _BAND):
        band = Image.new("RGB", (whole.width * _OVERSAMPLING, _BAND * _OVERSAMPLING), picture.background)
        pen, origin = ImageDraw.Draw(band), (0, top * _OVERSAMPLING)
        for kind, coordinates, *style in picture.shapes:
            ys = coordinates[1::2]
            if min(ys) - _OVERHANG < (top + _BAND) / shrink and max(ys) + _OVERHANG > top / shrink:
                at = [round(number * scale) - start for number, start in zip(coordinates, cycle(origin))]
                _draw(pen, kind, at, style, scale, font)
        whole.paste(band.reduce(_OVERSAMPLING), (0, top))
    file = io.BytesIO()
    whole.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _draw(
    pen: ImageDraw.ImageDraw,
    kind: str,
    at: list[int],
    style: list[Any],
    scale: float,
    font: Callable[[str, int, bool], ImageFont.FreeTypeFont],
) -> None:
    match kind, style:
        case "box", [fill, edge, width, radius]:
            pen.rounded_rectangle(at, radius * scale, fill, edge, math.ceil(width * scale))
        case "oval", [fill, edge, width]:
            pen.ellipse(at, fill, edge, math.ceil(width * scale))
        case "polygon", [fill, edge, width]:
            pen.polygon(at, fill)
            if edge:
                pen.line(at + at[:4], edge, math.ceil(width * scale), "curve")
        case "line", [colour, width]:
            pen.line(at, colour, math.ceil(width * scale), "curve")
        case "text", [words, size, colour, anchor, bold, room]:

            def pieces(text: str) -> list[tuple[ImageFont.FreeTypeFont, str]]:
                return [(font(family, round(size * scale), bold), run) for family, run in fonts.runs(text)]

            while room and len(words) > 2 and _length(pieces(words)) > room * scale:
                words = words[:-2].rstrip() + "…"
            _write(pen, at, pieces(words), colour, anchor)


def _length(pieces: list[tuple[ImageFont.FreeTypeFont, str]]) -> float:
    return sum(face.getlength(run) for face, run in pieces)


def _write(
    pen: ImageDraw.ImageDraw, at: list[int], pieces: list[tuple[ImageFont.FreeTypeFont, str]], colour: str, anchor: str
) -> None:
    """Draw pieces of text in their own fonts, one after another, with the whole of them anchored at a point."""
    left = at[0] - _length(pieces) * "lmr".index(anchor[0]) / 2
    for face, run in pieces:
        pen.text((round(left), at[1]), run, colour, face, f"l{anchor[1]}")
        left += face.getlength(run)
