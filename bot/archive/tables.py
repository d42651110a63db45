"""Finds the rows of a table that was saved by a spreadsheet, typed, or pasted from a page."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.archive import web
from bot.archive.markup import without_markdown
from bot.text.names import fold
from bot.text.refusal import Refusal

MOST_LINES, MOST_TAGS = 60_000, 100_000
#: The most cells of a row that are read.
WIDEST = 600
#: A last line that is added to the text. If it ends up inside a cell, a quotation mark never closed.
_END = "\ue000"
#: Matches a line that is blank, is ruled, or opens or closes a block of code.
RULED = re.compile(r"[-=:+|_\s─-╿]*|```\w*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Table:
    separator: str
    #: Every row. A blank or ruled line is a row with no cells.
    rows: list[Row]
    #: The line of a quotation mark that never closes.
    broken: int | None = None
    #: The name of its sheet, or the key or the heading that it is under.
    title: str = ""
    #: What a row's `line` counts, as a message says it.
    counts: str = "Line"
    #: Sentences about what was left out or assumed in making its rows.
    notes: list[str] = field(default_factory=list)

    def check_whole(self) -> None:
        if self.broken:
            raise Refusal(f"Line {self.broken} opens a quotation mark that never closes. Close it, or take it out.")


def check_size(text: str) -> None:
    if (lines := text.count("\n") + 1) > MOST_LINES:
        raise Refusal(f"That has {lines:,} lines; the limit is {MOST_LINES:,}.")
    if (tags := text.count("<")) > MOST_TAGS:
        raise Refusal(f"That has {tags:,} tags; the limit is {MOST_TAGS:,}. Save the page as text.")


def heading_of(cell: str) -> str:
    """Return a column's heading in the form in which headings are compared."""
    return fold(re.sub(r"[*.:]", " ", cell))


def readings(text: str) -> Iterator[Table]:
    """Yield the text as a table for each separator that it might have. The caller picks one by its headings."""
    if web.is_html(text):
        yield from (from_rows("html", rows) for rows in web.tables_of(text))
    if re.search(r"(?m)^\{\|", text):
        yield from_rows("wiki", _wiki_rows(text))
    for separator in "\t,;":
        if separator in text:
            yield _delimited(text, separator)
    lines = list(enumerate(text.split("\n"), 1))
    if "|" in text:
        piped = ((number, re.split(r"(?<!\\)\|", re.sub(r"^\s*\||(?<!\\)\|\s*$", "", line))) for number, line in lines)
        is_markdown = re.search(r"(?m)^[ |:]*-[-: ]*\|[-|: ]*$", text) is not None
        yield from_rows("|", [(number, [_piped_cell(cell, is_markdown) for cell in cells]) for number, cells in piped])
    yield from_rows("  ", [(number, re.split(r"\s{2,}", line.strip())) for number, line in lines])


def only_column(text: str) -> str | None:
    """Return the numbered lines of a CSV that has one column, without their quotation marks, or else None."""
    if re.search(r'(?im)^" ?(?:rule )?\d', text) and not (table := _delimited(text, ",")).broken:
        cells = [row.filled for row in table.rows]
        # Parsing changes a line that only starts with a quotation, such as: "Tea" means tea.
        if all(len(each) < 2 for each in cells) and not re.search(r'(?m)^"[^"\n]*"[^"\n,]', text):
            return "\n".join("".join(each) for each in cells)
    return None


def _piped_cell(cell: str, is_markdown: bool) -> str:
    return without_markdown(re.sub(r"<br ?/?>", "\n", cell)) if is_markdown else cell.replace("\\|", "|")


def from_rows(
    separator: str, rows: list[tuple[int, list[str]]], broken: int | None = None, title: str = "", counts: str = "Line"
) -> Table:
    def tidied(cells: list[str]) -> list[str]:
        if RULED.fullmatch("".join(cells)):
            return []
        return ["\n".join(each.rstrip() for each in cell.replace("\xa0", " ").strip().split("\n")) for cell in cells]

    return Table(separator, [Row(line, tidied(cells[:WIDEST])) for line, cells in rows], broken, title, counts)


def _delimited(text: str, separator: str) -> Table:
    lines = text.split("\n")
    # A table pasted from a page quotes nothing, so there a quotation mark that breaks the rules is just text.
    pasted = separator == "\t"
    reader = csv.reader(
        [f"{line}\n" for line in (*lines, _END)], delimiter=separator, skipinitialspace=True, strict=pasted
    )
    rows, start = [], 1
    try:
        for cells in reader:
            rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error:
        if pasted:
            return from_rows(separator, [(number, line.split(separator)) for number, line in enumerate(lines, 1)])
        return from_rows(separator, rows, broken=start)
    *rows, (last, cells) = rows
    return from_rows(separator, rows, broken=None if cells == [_END] else last)


def _wiki_rows(text: str) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    inside = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("{|", "|-", "|}")):
            inside = not line.startswith("|}")
            rows.append((number + 1, []))
        elif inside and line.startswith(("|", "!")) and not line.startswith("|+"):
            cells = re.split(r"\|\||!!", web.without_wiki_markup(line[1:]))
            rows[-1][1].extend(re.sub(r'^\s*(\w+="[^"]*"\s*)+\|', "", cell) for cell in cells)
        elif inside and rows[-1][1]:
            rows[-1][1][-1] += f"\n{web.without_wiki_markup(line)}"
    return rows
