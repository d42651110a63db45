"""Finds the cells of a table whose columns are lined up with spaces."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import mode

from bot.archive.rosters.words import FIGURE
from bot.archive.tables import RULED, Row, Table

_CHUNK, _WORD = re.compile(r"\S+(?: \S+)*"), re.compile(r"\S+")
_LONGEST_LINE = 400
Spans = list[tuple[int, int]]


def table_of(text: str) -> Table:
    """Return the text as one table. Each run of lines is cut by the headings at its top, or by those before it."""
    rows: list[Row] = []
    spans: Spans = []
    for _, run in groupby(enumerate(text.expandtabs().split("\n"), 1), lambda each: bool(each[1].strip())):
        numbers, lines = zip(*run, strict=True)
        top, headings = _find_headings(lines)
        spans = headings or spans
        for place, (number, line) in enumerate(zip(numbers, lines, strict=True)):
            if RULED.fullmatch(line):
                cells = []
            elif headings and place == top:
                cells = [line[start:end].strip() for start, end in spans]
            else:
                is_row = place > top if headings else re.search(r"\S  +\S", line) is not None
                cells = _cut(line, spans) if is_row and spans and len(line) < _LONGEST_LINE else _CHUNK.findall(line)
            rows.append(Row(number, cells))
    return Table("  ", rows)


def _find_headings(lines: tuple[str, ...]) -> tuple[int, Spans]:
    """Return which line has the headings, and where each of them starts and ends. With no headings, no spans."""
    filled = [place for place, line in enumerate(lines[:50]) if not RULED.fullmatch(line)]
    for order, top in enumerate(filled[:4]):
        line, below = lines[top], [lines[place] for place in filled[order + 1 :]]
        if not below or len(line) > _LONGEST_LINE or any(map(FIGURE.fullmatch, line.split())):
            continue
        # "# Players" is Markdown's heading, unless its mark heads a column of ranks.
        if re.match(r"#+ \S", line) and not below[0].lstrip().partition(" ")[0].isdecimal():
            continue
        # A row such as "Ann Lee 12 3" has three columns, even if nothing is lined up.
        columns = max(mode(len(_CHUNK.findall(each)) for each in below), 1 + mode(map(_figures_at_end, below)))
        chunks, words = ([found.span() for found in pattern.finditer(line)] for pattern in (_CHUNK, _WORD))
        if columns > 1 and (spans := chunks if len(chunks) >= columns else words if len(words) == columns else []):
            return top, spans
    return 0, []


def _figures_at_end(line: str) -> int:
    words = line.split()
    return next((count for count, word in enumerate(reversed(words)) if not FIGURE.fullmatch(word)), len(words) - 1)


def _cut(line: str, spans: Spans) -> list[str]:
    """Return a line's cells. If some are empty or touch, where the words stand shows which column they are in."""
    if len(chunks := _CHUNK.findall(line)) == len(spans):
        return chunks
    if len(chunks) == 1 and not _figures_at_end(line):
        return chunks
    if len(chunks) == 1 and _figures_at_end(line) == len(spans) - 1:
        return line.strip().rsplit(maxsplit=len(spans) - 1)
    cells: list[list[str]] = [[] for _ in spans]
    for chunk in _CHUNK.finditer(line):
        column = min(range(len(spans)), key=lambda each: _gap(spans[each], chunk.span()))
        for word in _WORD.finditer(line, *chunk.span()):
            column = next(_under(word.span(), spans), column)
            cells[column].append(word[0])
    return [" ".join(words) for words in cells]


def _gap(one: tuple[int, int], other: tuple[int, int]) -> int:
    return max(one[0] - other[1] + 1, other[0] - one[1] + 1, 0)


def _under(word: tuple[int, int], spans: Spans) -> Iterator[int]:
    return (column for column, span in enumerate(spans) if not _gap(span, word))
