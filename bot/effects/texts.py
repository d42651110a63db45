"""Takes text apart and puts it together, for functions such as `words` and `join`."""

import re
import string
from contextlib import suppress
from fractions import Fraction
from unicodedata import normalize

from bot.effects.values import comparable
from bot.effects.variables import LONGEST_TEXT
from bot.engine.game import Game
from bot.engine.mentions import with_names
from bot.text.markdown import shorten
from bot.text.names import STRAIGHT_MARKS, fold, straighten
from bot.text.parsing import read_number
from bot.text.refusal import MAX_TEXT, Refusal, TooLong

_PUNCTUATION = string.punctuation + "“”„‘’«»…–¿¡•"
#: This turns each straight mark in a pattern into a class that has its curly forms too.
_ANY_QUOTE = {
    ord(mark): f"[{mark}{''.join(curly for curly, straight in STRAIGHT_MARKS.items() if straight == mark)}]"
    for mark in STRAIGHT_MARKS.values()
}
_WHOLE = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"
#: The first choice takes up a mention, a custom emoji or a timestamp, whose digits no reader sees.
_NUMBER = re.compile(rf"<[@#a:t][^<>\s]*>|((?:(?<![^\s(\[,:=])-)?(?:{_WHOLE}(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+))")


def words(text: str) -> list[str]:
    """Return what stands between spaces and dashes, without the punctuation at either end. "Don't" is one word."""
    return [word for part in text.replace("—", " ").split() if (word := part.strip(_PUNCTUATION))]


def letters(text: str) -> list[str]:
    return list(filter(str.isalpha, text))


def numbers_in(text: str) -> list[Fraction]:
    """Return the numbers that are written in digits. One that is too large is left out, so no text is an error."""
    found = []
    for typed in filter(None, _NUMBER.findall(text.replace("−", "-"))):
        with suppress(Refusal):
            found.append(read_number(typed.replace(",", "")))
    return found


def mentions(game: Game, text: str, phrase: str) -> bool:
    """Return whether a text has this phrase as whole words. A dot joins the words of "ann.lee" or "4.5" into one."""
    text, phrase = (comparable(straighten(with_names(game, each))) for each in (text, phrase))
    game.hooks.step(len(text) * len(phrase) // 20_000)
    return bool(phrase and re.search(rf"(?<!\w)(?<!\w\.){re.escape(phrase)}(?!\.?\w)", text))


def split(text: str, separator: str) -> list[str]:
    """Return the parts between the separators, trimmed, and leave out any that is empty."""
    if not separator:
        raise Refusal("Give something to split at, or use `words` or `letters`.")
    return [trimmed for part in _cut(text, separator) if (trimmed := part.strip())]


def _cut(text: str, at: str) -> list[str]:
    """Return the parts between each match of `at`, whatever its case and whether its quotes are curly."""
    return re.split(re.escape(straighten(at)).translate(_ANY_QUOTE), text, flags=re.IGNORECASE)


def join(parts: list[str], separator: str) -> str:
    """Return the parts with the separator between them. The length is checked first, since it could be vast."""
    length = sum(map(len, parts)) + len(separator) * (len(parts) - 1)
    if length > MAX_TEXT:
        raise TooLong("A joined text", MAX_TEXT, length)
    return separator.join(parts)


def replace(text: str, old: str, new: str) -> str:
    """Return the text with `new` wherever it has `old`, whatever its case and whether its quotes are curly."""
    if not old:
        raise Refusal("Give some text to replace.")
    return join(_cut(text, old), new)


def for_display(text: str) -> str:
    """Return as much of a text as one post shows, with a note if that is not all. Never store the result."""
    if len(text) <= LONGEST_TEXT:
        return text
    note = f" (shortened from {len(text):,} characters)"
    return shorten(text, LONGEST_TEXT - len(note)) + note


def alphabetical_key(game: Game, text: str) -> tuple[list[tuple[int, str]], str]:
    """Return a key that sorts texts from A to Z whatever their case and accents, with "Gate 2" before "Gate 10"."""
    game.hooks.step(1 + len(text) // 20)
    folded = fold(text)
    parts = re.split("([0-9]+)", re.sub("[\u0300-\u036f]", "", normalize("NFD", folded)))
    # Digits are compared by their count first, since Python refuses to read a very long number.
    keys = [(len(part.lstrip("0")), part.lstrip("0")) if place % 2 else (0, part) for place, part in enumerate(parts)]
    return keys, folded
