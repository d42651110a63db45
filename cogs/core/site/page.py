"""Defines a page of the site before it is rendered, and the digest that tells whether it has changed."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from bot.api import Game, with_names

T = TypeVar("T")
Values = dict[str, Any]

#: A long list is cut into parts of this length, oldest first, so that a new item changes only the last part.
PART_LENGTH = 200


class Page(NamedTuple):
    """A page is rendered only if its `values` have changed, so leave Markdown and differences to the template."""

    path: str
    template: str
    #: The template's variables. They must be plain values, and hold no secret.
    values: Values
    #: This returns further variables that are slow to work out. They must not change unless `values` do.
    slow_values: Callable[[], Values] = dict


class Text(NamedTuple):
    """This is a text that a player wrote."""

    words: str
    markdown: bool = False


def digest(game: Game, *values: object) -> str:
    """Return a digest of plain values, which also changes when someone whom they mention is renamed."""
    return hashlib.sha256(with_names(game, repr(values)).encode()).hexdigest()[:24]


def in_parts(items: Sequence[T]) -> list[Sequence[T]]:
    return [items[start : start + PART_LENGTH] for start in range(0, len(items), PART_LENGTH)]
