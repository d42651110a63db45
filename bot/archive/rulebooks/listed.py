"""Writes a rulebook as the JSON list that `scribe rules --json` prints. `records` reads it back."""

import json
from typing import Any

from bot.amendments.book import Book, Entry


def as_json(book: Book) -> str:
    """Return the rules that have text as a JSON list.

    A heading with no text is under the key `headings` of the next rule, or of the last, so that nothing is lost.
    """
    listed: list[dict[str, Any]] = []
    headings: list[dict[str, Any]] = []
    for entry in book.entries:
        if not entry.text:
            headings.append({key: value for key, value in _keys(book, entry).items() if key != "text"})
        else:
            listed.append(_keys(book, entry) | ({"headings": headings} if headings else {}))
            headings = []
    if listed and headings:
        listed[-1].setdefault("headings", []).extend(headings)
    return json.dumps(listed, indent=2)


def _keys(book: Book, entry: Entry) -> dict[str, Any]:
    return {
        "number": _number(entry),
        "title": entry.title,
        "text": entry.text,
        "immutable": entry.immutable,
        "parent": None if entry.parent is None else _number(book.by_id[entry.parent]),
        "tag": entry.tag or None,
        "fields": dict(entry.fields),
    }


def _number(entry: Entry) -> int | str:
    return int(entry.number) if entry.number.isdecimal() else entry.number
