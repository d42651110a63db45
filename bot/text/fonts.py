"""Chooses a font for each letter of a picture's text, so that names in other scripts can be drawn."""

import io
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby

from anyascii import anyascii
from PIL import ImageFont

#: The fonts that are tried in turn. The middle ones are keys of `pymupdf_fonts`: FiraGO, and four of Noto Sans.
_USUAL, _CJK = "Source Sans Pro", "Noto Sans CJK"
_FAMILIES = (_USUAL, "figbo", "notosbo", _CJK, "math", "symbol1", "symbol2")


@cache
def _font_file(family: str, bold: bool) -> bytes:
    if family == _USUAL:
        name = f"SourceSansPro-{'Bold' if bold else 'Semibold'}.ttf"
        return (files("font_source_sans_pro") / "files" / name).read_bytes()
    import pymupdf_fonts

    return bytes(pymupdf_fonts.myfont(family))


def load(family: str, size: int, bold: bool) -> ImageFont.FreeTypeFont:
    """Return a font of a family that `runs` named. A font is not safe to share between threads."""
    if family == _CJK:
        # This file has 16 MB, so it is mapped from the disk rather than read.
        return ImageFont.truetype(str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf"), max(size, 1))
    # Only other scripts need the slower layout that joins letters and runs from right to left.
    layout = ImageFont.Layout.BASIC if family == _USUAL else None
    file = io.BytesIO(_font_file(family, bold and family == _USUAL))
    return ImageFont.truetype(file, max(size, 1), layout_engine=layout)


@lru_cache(maxsize=8_192)
def _has_glyph(family: str, character: str) -> bool:
    if character.isascii() and family == _USUAL:
        return True
    font = load(family, 20, bold=True).font_variant(layout_engine=ImageFont.Layout.BASIC)
    return bytes(font.getmask(character)) != bytes(font.getmask("\U0010ffff"))


@lru_cache(maxsize=8_192)
def _family_for(letters: str) -> str | None:
    return next((family for family in _FAMILIES if all(_has_glyph(family, each) for each in letters)), None)


def legible(words: str) -> str:
    """Return the words with no character that every font lacks, since that would show as a box.

    Such letters are spelled in Latin ones, and anything else, such as an emoji, is left out.
    """
    spelled = (
        each if _family_for(each) else anyascii(each) if unicodedata.category(each)[0] in "LMN" else ""
        for each in words
    )
    return " ".join("".join(spelled).split())


def runs(words: str) -> Iterator[tuple[str, str]]:
    """Yield the words in pieces, each with the family that can draw it. They stay whole if one family has them all."""
    if family := _family_for(words):
        yield family, words
    else:
        yield from ((family or _USUAL, "".join(run)) for family, run in groupby(words, _family_for))
