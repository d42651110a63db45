"""Finds what a person meant by a name that they typed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from rapidfuzz.distance import OSA

from bot.text.markdown import echo, escape, listing, normalized
from bot.text.refusal import Refusal

T = TypeVar("T")

#: Each curly mark that a phone's keyboard types, with the straight one that it stands for.
STRAIGHT_MARKS = {"‘": "'", "’": "'", "‚": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"'}
_STRAIGHTEN = str.maketrans(STRAIGHT_MARKS)
_PINS = ContextVar[dict[str, int] | None]("pins", default=None)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return a name in the form in which names are compared: without case or outer quotes, and with `_` as a space."""
    plain = normalized("NFKC", name).casefold().replace("’", "'").replace("\u200b", "")
    return " ".join(re.sub(r'^["“”]|["“”]$', "", plain.strip()).replace("_", " ").split())


def straighten(text: str) -> str:
    """Return the text with straight apostrophes and quotes in place of curly ones."""
    return text.translate(_STRAIGHTEN)


def search_form(text: str) -> str:
    """Return a text as searches compare it: folded, with straight quotes, and without quotes of any kind around it.

    Keys that games have stored were made by `fold`, so `fold` itself can't be made any looser.
    """
    return re.sub(r"^'(.+)'$", r"\1", fold(straighten(text)))


def is_slip_for(typed: str, word: str) -> bool:
    """Return whether one folded text is the other, or a likely misspelling of it."""
    length = max(len(typed), len(word))
    allowed = length // 4 if length > 3 else int(sorted(typed) == sorted(word))
    return OSA.distance(typed, word, score_cutoff=allowed) <= allowed


def _is_near(typed: str, name: str) -> bool:
    """Return whether the typed words are the name, most of it or a little more than it, give or take misspellings."""
    fewer, more = sorted((re.findall(r"[^\W_]+", each) for each in (typed, name)), key=len)
    shared = all(any(is_slip_for(word, other) for other in more) for word in fewer)
    is_cut_short = len(typed) >= max(3, len(name) / 2) and name.startswith(typed)
    return is_slip_for(typed, name) or is_cut_short or (shared and 2 * len(fewer) >= len(more) > 0)


def hint(typed: str, names: Iterable[str]) -> str:
    """Return a sentence to append to a refusal, which suggests a name that is near or lists them all if they are few.

    It starts with a space, and is empty if there is nothing to suggest.
    """
    by_fold, wanted = {fold(name): name for name in names}, fold(typed[:100])
    likeliest = get_close_matches(wanted, by_fold, n=5, cutoff=0.5)
    if near := next((each for each in likeliest if _is_near(wanted, each)), None):
        return f" Did you mean {escape(by_fold[near])}?"
    if 0 < len(by_fold) <= 12:
        return f" Try {listing(map(escape, by_fold.values()), 'or')}."
    return ""


def value_of_label(typed: str, suggestions: Iterable[tuple[str, str]]) -> str:
    """Return the value of the one (value, label) pair whose label was typed, whole or cut short. Or return `typed`."""
    pairs, whole, start = list(suggestions), fold(typed), fold(typed.removesuffix("…"))
    if any(fold(value) == whole for value, _ in pairs):
        return typed
    is_cut = typed.endswith("…")
    values = {value for value, label in pairs if (fold(label).startswith(start) if is_cut else fold(label) == whole)}
    return values.pop() if len(values) == 1 else typed


def with_plurals(known: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """Return the (name, value) pairs, and then each again with a final "s" added or removed, for `look_up`."""
    pairs = list(known)
    return pairs + [(name[:-1] if name.endswith("s") else f"{name}s", value) for name, value in pairs]


@contextmanager
def pinning_names(pins: dict[str, int] | None) -> Iterator[None]:
    """Have each `look_up` with `by_word` keep to the whole name that the same words found before.

    That is recorded in keys of `pins`, which is to be stored with the text that is being read.
    """
    token = _PINS.set(pins)
    try:
        yield
    finally:
        _PINS.reset(token)


def are_names_pinned() -> bool:
    """Return whether names are being read from effects, which are stored, and not from a command."""
    return _PINS.get() is not None


def look_up(typed: str, known: Iterable[tuple[str, T]], what: str, *, by_word: bool = False) -> T:
    """Return the value of the (name, value) pair whose name was typed, or refuse with a hint.

    `what` is the noun in "There is no … called". A value may have several names; list its best first. With `by_word`,
    "nugget" also finds "Gold Nugget", unless it fits several values.
    """
    pins = _PINS.get() if by_word else None
    if pins is None:
        return _find(typed, list(known), what, by_word=by_word)[1]
    # The space keeps the key apart from every player's name.
    prefix = f" {what}: {fold(typed[:200])} = "
    whole = next((key.removeprefix(prefix) for key in pins if key.startswith(prefix)), "")
    name, value = _find(typed if whole in {"", fold(typed)} else whole, list(known), what, by_word=not whole)
    pins[prefix + (whole or fold(name))] = 0
    return value


def _find(typed: str, pairs: list[tuple[str, T]], what: str, *, by_word: bool) -> tuple[str, T]:
    wanted = fold(typed[:200])
    for name, value in pairs:
        if fold(name) == wanted:
            return name, value
    wanted = search_form(typed[:200])
    for name, value in pairs:
        if search_form(name) == wanted:
            return name, value
    best: dict[int, str] = {}
    for name, value in pairs:
        best.setdefault(id(value), name)
    if by_word and wanted:
        partial = {id(value): (name, value) for name, value in pairs[::-1] if f" {wanted} " in f" {search_form(name)} "}
        if len(partial) == 1:
            return next(iter(partial.values()))
        if partial:
            rivals = (escape(name) for key, name in best.items() if key in partial)
            raise Refusal(f"{echo(typed)} could be {listing(rivals, 'or')}. Say which.")
    raise Refusal(f"There is no {what} called {echo(typed)}.{hint(typed, best.values())}")
