"""Reads a rulebook that is a table of number, title and text."""

import re
import unicodedata
from typing import NamedTuple

from bot.amendments.book import NUMBER
from bot.archive import tables
from bot.archive.rulebooks.numbering import whole_number
from bot.archive.rulebooks.reading import FIELDS, NO, REPEALED, YES, FoundRule, Reading, says_immutable
from bot.archive.rulebooks.sifting import NO_LONGER
from bot.archive.rulebooks.weighing import Candidate
from bot.archive.tables import Row, Table, heading_of
from bot.text.markdown import count, echo, listing, one_line
from bot.text.names import fold
from bot.text.refusal import Refusal

_HEADINGS = {
    "number": ("number", "num", "no", "nr", "#", "id", "rulenumber", "ruleid"),
    "title": ("title", "name", "heading", "subject"),
    "text": ("text", "wording", "body", "content", "description", "ruletext"),
    "status": ("immutable", "mutable", "mutability", "type", "status"),
}
_NUMBER = re.compile(r"(?:rule|r|#)? ?([0-9]{1,9}|[1-9][0-9]{0,2}[,. ][0-9]{3})(?:[.,]0{1,2}|[.:)])?")


class Columns(NamedTuple):
    number: int
    text: int
    title: int | None = None
    status: int | None = None


def candidate(text: str, rivals: list[Candidate]) -> list[Candidate]:
    """Return the reading of the text as a table, if it has one of rules. `rivals` are its readings as a document."""
    # A table in a document whose rules start as "Rule 7" does is part of one of them.
    if any(each.is_explicit for each in rivals):
        return []
    if (reading := read(text)) is None:
        return []
    size = 100 + sum(len(rule.title) + len(rule.text) for rule in reading.rules)
    # So is a table that is a small part of a document. Beside any other, a pasted page has much that is no rule.
    rest = max((each.kept for each in rivals if len(each.starts) > 1), default=0)
    fuller = (each.kept for each in rivals if each.trust > 0.5 and len(each.starts) > len(reading.rules))
    skipped = rest if rest > 3 * size else max(0, max(fuller, default=0) - size)
    starts = frozenset[object](f"row {rule.line}" for rule in reading.rules)
    return [Candidate(f"{count(len(starts), 'row')} of a table", 1.0, size, skipped, starts, lambda: reading)]


def read(text: str) -> Reading | None:
    """Return the rules of the first table that has some, or None."""
    candidates = list(tables.readings(text))
    for table in candidates:
        for place, row in enumerate(table.rows):
            if columns := _columns(row):
                return _read_rows(table, place, columns)
    for table in candidates:
        rows = [row for row in table.rows if row.filled and not (table.separator == "html" and len(row.cells) < 2)]
        numbered = [row for row in rows if len(row.filled) > 1 and _number(row.cells[0]) is not None]
        widths = {len(row.cells) for row in numbered}
        if table.separator != "  " and len(numbered) > len(rows) * 0.8 and widths in ({2}, {3}):
            return _read_rows(table, None, Columns(0, 1) if widths == {2} else Columns(0, 2, 1))
    return None


def _columns(row: Row) -> Columns | None:
    if len(row.cells) < 2:
        return None
    headings = [heading_of(cell[:40]) for cell in row.cells]
    found = {}
    for part, names in _HEADINGS.items():
        places = (place for name in names for place, each in enumerate(headings) if each.removeprefix("rule ") == name)
        if (place := next(places, None)) is not None:
            found[part] = place
    # A column headed "Rule" is whichever of the two is missing.
    for place in (place for place, each in enumerate(headings) if each in {"rule", "rules"}):
        found.setdefault("text" if "number" in found else "number", place)
    return Columns(**found) if {"number", "text"} <= found.keys() else None


def _number(cell: str) -> int | None:
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell[:30]).strip("*").lower())
    return int(re.sub(r"\D", "", found[1])) if found else None


def _read_rows(table: Table, header: int | None, columns: Columns) -> Reading:
    table.check_whole()
    above = [row.filled[0] for row in table.rows[: header or 0] if len(row.filled) == 1][-1:]
    reading, immutable = Reading(is_table=True), any(says_immutable(each) and len(each) < 40 for each in above)
    headings = [] if header is None else table.rows[header].cells
    reading.skip([(row.line, " ".join(row.filled)) for row in table.rows[: header or 0]])
    # These lines are not rows. In a pasted table, those between two rows are further paragraphs of the first.
    loose: list[tuple[int, str]] = []
    has_paragraphs = is_gone = False
    for row in table.rows[0 if header is None else header + 1 :]:
        number, lone = _number(row.cell(columns.number)), " ".join(row.filled) if len(row.filled) < 2 else None
        if (
            lone
            and len(lone.split()) < 4
            and (said := says_immutable(lone)) is not None
            and not NO_LONGER.fullmatch(lone)
        ):
            immutable, is_gone = said, False
        elif lone is not None and (number is None or len(row.cells) == 1):
            loose.append((row.line, lone))
            is_gone = NO_LONGER.fullmatch(lone[:200]) is not None or (is_gone and not lone.lower().endswith("rules"))
        elif not _columns(row) and fold(row.filled[0]) != "total":
            has_paragraphs |= _attach_or_skip(reading, loose, as_paragraphs=table.separator == "\t")
            reading.rules.append(_rule(row, number, columns, headings, immutable))
            reading.rules[-1].repealed |= is_gone
    _attach_or_skip(reading, loose, as_paragraphs=has_paragraphs)
    known = {*columns, *(place for place, each in enumerate(headings) if fold(each) in FIELDS)}
    if unread := [echo(each) for place, each in enumerate(headings) if each and place not in known]:
        reading.notes.append(f"Skipped the {'columns' if unread[1:] else 'column'} {listing(unread)}.")
    return reading


def _attach_or_skip(reading: Reading, loose: list[tuple[int, str]], *, as_paragraphs: bool) -> bool:
    """Add the loose lines to the last rule's text, or note them as skipped. Return whether they were added."""
    more = "\n".join(text for _, text in loose).rstrip()
    if joined := bool(more and as_paragraphs and reading.rules):
        reading.rules[-1].text += f"\n{more}"
    else:
        reading.skip(loose)
    loose.clear()
    return joined


def _rule(row: Row, number: int | None, columns: Columns, headings: list[str], immutable: bool) -> FoundRule:
    given, shown = row.cell(columns.number), ""
    if number is None and re.fullmatch(NUMBER, given.lower()):
        number, shown = whole_number(given), given.lower()
    if number is None:
        problem = f"{echo(given)} is no rule number" if given else "the rule has no number"
        raise Refusal(f"Line {row.line}: {problem}. Give each rule a number such as 101, 2.1 or 10a.")
    if headings and any(row.cells[len(headings) :]):
        raise Refusal(
            f"Line {row.line} has {len(row.cells)} cells, and the headings have {len(headings)}. "
            "Put quotation marks around a text that has the separator in it."
        )
    if columns.status is not None:
        status, asks = fold(row.cell(columns.status)), says_immutable(headings[columns.status])
        if asks is not None and status in YES | NO:
            immutable = asks == (status in YES)
        elif (said := says_immutable(status)) is not None:
            immutable = said
    rule = FoundRule(row.line, number, row.cell(columns.title), row.cell(columns.text), immutable, shown)
    cells = {fold(heading): one_line(cell) for heading, cell in zip(headings, row.cells, strict=False) if cell}
    rule.fields = {name: value for name, value in cells.items() if name in FIELDS}
    rule.repealed = any(re.match(REPEALED, fold(cells.get(name, ""))) for name in ("status", "state", "type"))
    return rule
