"""Matches a statement's tokens against a pattern, such as `{player} gains {amount} {thing}`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from bot.effects.parse.syntax import Phrase


@dataclass(frozen=True)
class Slot:
    """A slot is a `{name}` in a pattern. It matches one or more tokens."""

    name: str


#: A part of a pattern is a slot, or the choice of words that may stand in that place.
Part = Slot | tuple[str, ...]


@cache
def forms(pattern: str) -> list[tuple[Part, ...]]:
    """Return the pattern's parts with and without each optional section, the longest form first."""
    # An optional part's leading comma is optional too.
    pieces = [
        dict.fromkeys((piece[1:-1], piece[1:-1].removeprefix(","), "")) if piece.startswith("[") else (piece,)
        for piece in re.split(r"(\[.*?\])", pattern)
    ]
    spelled = (re.findall(r"\{\w+\}|(?:\|'s|[\w|=<>≥])+|'s|[,:$]", " ".join(choice)) for choice in product(*pieces))
    parts = [
        tuple(Slot(word[1:-1]) if word.startswith("{") else tuple(word.split("|")) for word in words)
        for words in spelled
    ]
    return sorted(parts, key=len, reverse=True)


def required_words(pattern: str) -> list[str]:
    """Return the words outside the pattern's optional sections, taking the first of each choice."""
    return [part[0] for part in forms(pattern)[-1] if not isinstance(part, Slot)]


def fits(form: tuple[Part, ...], statement: Phrase) -> Iterator[dict[str, Phrase]]:
    """Yield each way in which the statement matches one form, as the tokens that each slot takes."""
    words = statement.words
    for part in form:
        if not isinstance(part, Slot) and not any(map(words.__contains__, part)):
            return

    dead_ends: set[tuple[int, int]] = set()

    def fit(part: int, token: int) -> Iterator[dict[str, Phrase]]:
        # Without remembering dead ends, a long statement that almost fits would be tried in millions of ways.
        if (part, token) not in dead_ends:
            dead_ends.add((part, token))
            for slots in extend(part, token):
                dead_ends.discard((part, token))
                yield slots

    def extend(part: int, token: int) -> Iterator[dict[str, Phrase]]:
        if part == len(form) or token == len(words):
            if part == len(form) and token == len(words):
                yield {}
        elif isinstance(slot := form[part], Slot):
            # The longest match is tried first, since an amount may be long and the name after it seldom is.
            for end in [len(words)] if part == len(form) - 1 else range(len(words), token, -1):
                for rest in fit(part + 1, end):
                    yield {slot.name: statement.part(token, end), **rest}
        elif words[token] in slot:
            yield from fit(part + 1, token + 1)

    yield from fit(0, 0)


def readings(pattern: str, statement: Phrase) -> Iterator[dict[str, Phrase]]:
    """Yield each way in which the statement matches any form of the pattern."""
    for form in forms(pattern):
        yield from fits(form, statement)


def matches(pattern: str, statement: Phrase) -> bool:
    """Return whether the statement matches any form of the pattern."""
    return next(readings(pattern, statement), None) is not None


def inside(pattern: str, statement: Phrase) -> Iterator[dict[str, Phrase]]:
    """Yield each way in which a run of the statement's tokens matches. The rest are the slots `before` and `after`."""
    return readings(f"[{{before}}] {pattern} [{{after}}]", statement)


def occurs(pattern: str, *statements: Phrase) -> bool:
    """Return whether a run of tokens in any of the statements matches the pattern."""
    return any(True for each in statements for _ in inside(pattern, each))
