"""Finds the columns of a file that may hold the players' names, and the rows of the table that each is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, zip_longest

from bot.archive import tables
from bot.archive.rosters import aligned, lists, records
from bot.archive.rosters.words import NO_BALANCE, ROSTER_TITLE, SIDELINED, heads_names, heads_possessions, is_amount
from bot.archive.tables import Row, Table, heading_of
from bot.text.markdown import echo, one_line, shorten
from bot.text.names import fold
from bot.text.refusal import Refusal

#: The most tables of one reading of a file that are weighed.
_MOST_TABLES = 30
#: Looking for lists and lined-up columns is slow, so a longer text is searched only for tables.
_MOST_LINES_OF_PROSE = 5_000


@dataclass(eq=False)
class Block:
    """A block is a row of headings and the rows under it."""

    table: Table
    #: The index of its headings among the table's rows.
    place: int

    @property
    def header(self) -> Row:
        return self.table.rows[self.place]

    @cached_property
    def title(self) -> str:
        above = next((row for row in self.table.rows[max(self.place - 4, 0) : self.place][::-1] if row.filled), None)
        return above.filled[0] if above and len(above.filled) == 1 else self.table.title

    @cached_property
    def is_sidelined(self) -> bool:
        """Return whether it is headed as a table of inactive or former players."""
        headings = [cell for cell in self.header.filled if heads_names(cell)]
        return any(SIDELINED.search(each) and len(each.split()) < 6 for each in (self.title, *headings[:1]))

    @cached_property
    def columns(self) -> list[int]:
        """Return the columns that may hold names. Those that are headed as such come first."""
        rows = [row for row in islice(self._sample(), 8) if len(row.filled) > 1 or len(self.header.filled) == 1]
        headed = [column for column, cell in enumerate(self.header.cells) if heads_names(cell)]
        worded = [
            column
            for column, heading in enumerate(self.header.cells)
            if _are_names([row.cell(column) for row in rows]) and not heads_possessions(heading)
        ]
        if self.table.separator == "list" and all(is_amount(row.cell(0)) or len(row.cell(0)) > 32 for row in rows):
            return []
        headed.sort(key=lambda column: all(row.cell(column).isdecimal() for row in rows))
        return list(dict.fromkeys([*headed, *worded]))

    def is_mostly_blank(self, column: int) -> bool:
        cells = [row.cell(column) for row in self._sample() if len(row.filled) > 1]
        return cells.count("") * 2 > len(cells)

    def _sample(self) -> Iterator[Row]:
        rows = self.table.rows[self.place + 1 : self.place + 12]
        for before, row in pairwise([self.header, *rows]):
            if row.filled:
                yield row
            elif before.filled and before is not self.header:
                return

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """Return a key by which the likeliest roster comes first."""
        following, is_wide = _next_filled(self.table, self.place), len(self.header.filled) > 1
        is_headed = _heads_names(self.header) and self.table.separator != "list"
        if self.table.separator == "records":
            kind = 0 if ROSTER_TITLE.search(self.title) and is_headed else 1 if is_headed else 2
        elif self.table.separator == "list":
            kind = 1 if ROSTER_TITLE.search(self.title) else 3 if is_wide or not self.title else 5
        elif is_headed:
            kind = 0 if is_wide and len(following.cells) > 1 and not _is_title(self.table, self.place) else 4
        else:
            kind = 2
        is_under_prose = self.table.separator == "list" and len(self.title.split()) > 12
        return self.is_sidelined, kind, is_under_prose, not is_wide, _is_title(self.table, self.place)

    def turned(self, rows: list[Row]) -> "Block":
        """Return a table whose players are across the top as one that has a row for each."""
        columns = list(zip_longest(self.header.cells, *(row.cells for row in rows), fillvalue=""))
        columns[0] = ("Player", *columns[0][1:])
        turned = [Row(number, list(cells)) for number, cells in enumerate(columns, 1)]
        return Block(Table(self.table.separator, turned, counts="Column"), 0)

    def width(self, names: int) -> int:
        """Return how many columns there are before any second table that stands beside this one."""
        cells = self.header.cells
        beside = (
            column
            for column in range(names + 2, len(cells))
            if heads_names(cells[column])
            and (not cells[column - 1] or cells[column] == cells[names] or SIDELINED.search(cells[column]))
        )
        return next(beside, len(cells))

    def describe(self, column: int) -> str:
        """Return a column's heading and first names, as plain text."""
        names = ", ".join(one_line(row.cell(column)) for row in islice(self._sample(), 3))
        heading = self.title if self.table.separator == "list" else self.header.cell(column)
        return shorten(f"{one_line(heading).strip('# ') or f'Column {column + 1}'}: {names}", 90)

    def body(self, notes: list[str]) -> list[Row]:
        """Return the rows under the headings. On a whole page, they end at prose or at the next table."""
        rows: list[Row] = []
        table, header, counts = self.table, self.header, self.table.counts
        if table.separator in {"list", "records"}:
            return table.rows[1:]
        for here, (before, row) in enumerate(pairwise(table.rows[self.place :]), self.place + 1):
            if not row.filled or list(map(fold, row.filled)) == list(map(fold, header.filled)):
                continue
            following, first = _next_filled(table, here), row.filled[0]
            is_alone = len(row.filled) == 1 and (len(row.cells) == 1 or _heads_names(following))
            is_apart = is_alone and len(header.filled) > 1 and (not before.cells or len(first.split()) > 4)
            is_next = not before.cells and bool(rows) and _heads_another_table(table, here, header, rows[-1])
            if first.startswith(("# ", "//")) and not _heads_names(following):
                notes.append(f"Skipped {counts.lower()} {row.line}: {echo(first, 50)}")
            elif is_apart and rows and _is_same_table(rows[-1], following):
                raise Refusal(
                    f"{counts} {row.line} has only {echo(first)}, and the table goes on below it. "
                    "Fill in its other cells, or take it out."
                )
            elif is_next or (is_apart and (rows or _heads_names(following))):
                what = "another table, and everything" if is_next else "everything"
                notes.append(f"Skipped {what} from {counts.lower()} {row.line} on: {echo(', '.join(row.filled), 50)}")
                break
            else:
                rows.append(row)
        return rows


def blocks_in(text: str) -> list[Block]:
    """Return the likeliest roster in a text, and then the text's other tables and lists."""
    found = list(records.tables_of(records.document_in(text)))
    if not found:
        text = re.sub("[│┃║]", "|", text)
        found = list(tables.readings(text))
        if text.count("\n") < _MOST_LINES_OF_PROSE:
            found = [each for each in found if each.separator != "  "]
            paired = [each for table in found for each in lists.of_pairs(table)]
            found = paired or [*found, aligned.table_of(text), *islice(lists.tables_of(text), _MOST_TABLES)]
    blocks = [block for table in found for block in islice(_blocks_of(table), _MOST_TABLES) if block.columns]
    blocks = blocks or [block for table in lists.of_headings(text) if (block := Block(table, 0)).columns]
    if not blocks:
        raise Refusal(
            "I find no column of players in that. Give the table a row of headings, such as: Player, Points, Items."
        )

    def place(block: Block) -> tuple[int, int]:
        return 0 if block.table.counts != "Line" else block.header.line, -len(block.header.filled)

    best, *rest = sorted(blocks, key=lambda block: (block.rank, place(block)))
    # The other readings of a text find the same lines again, cut in the wrong places. One cell over a table is a title.
    alike = [each for each in rest if each.table.separator == best.table.separator]
    is_a_page = best.table.counts == "Line" and best.table.separator != "list" and len(best.header.filled) > 1
    return [best, *(each for each in alike if len(each.header.filled) > 1 or not is_a_page)]


def is_doubtful(blocks: list[Block]) -> bool:
    """Return whether the best of these is a list that may not be the roster, such as one of moderators."""
    best = blocks[0]
    if best.table.separator not in {"list", "records"}:
        return False
    if ROSTER_TITLE.search(best.title):
        # A longer list that is headed Players, and that has none of these names, has as good a claim.
        rivals = (_first_cells(each) for each in blocks[1:] if heads_names(each.title) and not each.is_sidelined)
        return any(len(each) > len(_first_cells(best)) and each.isdisjoint(_first_cells(best)) for each in rivals)
    is_slight = best.table.separator == "list" and (len(best.header.cells) == 1 or len(best.table.rows) == 2)
    return bool(blocks[1:]) or (is_slight and bool(best.title))


def _first_cells(block: Block) -> set[str]:
    return {fold(row.cell(0)) for row in block.table.rows[1:]}


def _blocks_of(table: Table) -> Iterator[Block]:
    if table.separator in {"list", "records"}:
        yield Block(table, 0)
        return
    for place, row in enumerate(table.rows):
        is_first = place == 0 or len(table.rows[place - 1].filled) < 2
        # In a grid, the corner above the names is often left empty.
        is_a_grid = table.separator == "|" and len(row.filled) == len(row.cells) - 1 > 1 and not row.cells[0]
        if _heads_names(row) or (is_first and (is_a_grid or _heads_amounts(row, _next_filled(table, place)))):
            yield Block(table, place)


def _are_names(cells: list[str]) -> bool:
    worded = [cell for cell in cells if 0 < len(cell) <= 40 and not is_amount(cell) and re.search(r"[^\W\d]", cell)]
    return len(set(worded)) == len(worded) > len(cells) * 0.7


def _heads_names(row: Row) -> bool:
    return any(map(heads_names, row.filled))


def _heads_amounts(row: Row, following: Row) -> bool:
    """Return whether a row has only short words, one of which is over an amount."""
    if len(row.filled) > len(following.cells) or any(is_amount(cell) or len(cell) > 40 for cell in row.filled):
        return False
    counted = (heading for heading, cell in zip(row.cells, following.cells, strict=False) if is_amount(cell))
    return len(row.cells) > 1 and any(each and not NO_BALANCE.fullmatch(heading_of(each)) for each in counted)


def _heads_another_table(table: Table, place: int, header: Row, last: Row) -> bool:
    """Return whether a row that follows a gap is the headings of another table, and not a player."""
    row, below = table.rows[place], table.rows[place + 1 : place + 2]
    if len(row.filled) < 2 or any(map(is_amount, row.filled)):
        return False
    is_underlined = (
        table.separator in {"|", "  "} and bool(below) and not below[0].cells and len(table.rows) > place + 2
    )
    shares_a_heading = bool(set(map(fold, row.filled)) & set(map(fold, header.filled)))
    words_for_amounts = [row.cell(column) for column, cell in enumerate(last.cells) if is_amount(cell)]
    is_other_shape = _heads_amounts(row, _next_filled(table, place)) and len(row.filled) != len(last.filled)
    has_only_words = len(words_for_amounts) > 1 and all(words_for_amounts)
    return is_underlined or shares_a_heading or _heads_names(row) or is_other_shape or has_only_words


def _has_figures(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row.cells)


def _next_filled(table: Table, place: int) -> Row:
    return next((row for row in table.rows[place + 1 : place + 6] if row.filled), Row(0, []))


def _is_title(table: Table, place: int) -> bool:
    """Return whether a row is a title above the real headings, such as "Players, as of 3 May"."""
    following = _next_filled(table, place)
    return _has_figures(table.rows[place]) and _heads_names(following) and not _has_figures(following)


def _is_same_table(last: Row, following: Row) -> bool:
    """Return whether two rows have figures in the same columns, and so belong to the same table."""
    shapes = [[re.fullmatch(r"-?[\d.,]+", cell) is not None for cell in row.cells] for row in (last, following)]
    return shapes[0] == shapes[1] and any(shapes[0])
