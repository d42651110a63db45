"""Reads a table or a list of players, with their balances and possessions."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from bot.archive import tables
from bot.archive.rosters.finding import Block, blocks_in, is_doubtful
from bot.archive.rosters.lists import BULLET
from bot.archive.rosters.words import (
    ASIDE,
    FOOTNOTE,
    NO_BALANCE,
    NOTHING,
    QUANTITIES,
    heads_names,
    heads_possessions,
    is_amount,
    read_amount,
)
from bot.archive.tables import Row, heading_of
from bot.text.markdown import count, echo, escape, listing, one_line
from bot.text.messages import MENU_LIMIT
from bot.text.names import fold
from bot.text.refusal import MAX_PLAYERS, Refusal

_TOTAL = re.compile(r"(grand |sub-? ?)?totals?")
#: These words label a summary row at the foot of the table. Anywhere else, one of them is somebody's name.
_FOOT = re.compile(r"sum|average|mean|(last )?updated")
_INACTIVE = re.compile(
    r"(active|playing): (no|false|n)|(status|state|activity): (inactive|idle)|(inactive|idle): (yes|true)"
)
#: Matches a row that only says whether the players below it are active.
_GROUP = re.compile(r"(?:(?P<active>active)|inactive|idle|former)(?: players)?")
_AWAY = re.compile(r"(?i)(?<=\S) \((?:inactive|idle)\)$")
_STRUCK = re.compile(r"(?:~~|<(?:s|del|strike)>)([^~<\n]{1,32})(?:~~|</)")
#: Matches what is seldom in a name: a date, a lone figure, the marks of a sentence or a table, or five words.
_NO_NAME = re.compile(r"\d[/.-]\d|^[\W\d]+$|[:=|;,](?!\))|^\W*#|@\w+\.\w|(?: \S+){4}| -?\d+ \w")
_SKIPS_A_FIGURE = re.compile(r"Skipped “[^”]*(?<![\w/-])\d+(?![\w/-])[^”]*”, after")
#: With more impossible cells than this, the file has been misunderstood or needs mending.
MOST_SKIPPED = 10


@dataclass
class Listed:
    """This is one person's row of a roster."""

    #: The number of its line in the file, or of its row or its entry.
    line: int
    name: str
    #: The person's amounts, by the column's heading.
    balances: dict[str, Fraction]
    #: The unparsed cell of possessions, or None if there is no such column. See `read_possessions`.
    possessions: str | None
    inactive: bool = False
    #: What `line` counts, as a message says it.
    counts: str = "Line"
    #: Their Discord id, if the file is one that records it.
    user_id: int | None = None


@dataclass
class Roster:
    """A roster has the `people` that a file lists, and `notes` on what was skipped."""

    people: list[Listed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Sentences that say why the reading may be wrong. Show them where they can't be missed.
    doubts: list[str] = field(default_factory=list)
    #: A sentence for each impossible cell that was skipped, or None if such a cell is refused instead.
    faults: list[str] | None = None
    #: Each column of the file that may hold the names, described as plain text. The likeliest is first.
    columns: list[str] = field(default_factory=list)

    @contextmanager
    def skipping(self, where: str, what: str = "cell") -> Iterator[None]:
        """Put `where` in front of a refusal from the block. Add it to `faults` and go on, or raise `Impossible`."""
        try:
            yield
        except Refusal as refusal:
            if self.faults is None:
                raise Impossible(f"{where}{refusal}") from None
            self.faults.append(f"{where}{refusal} That {what} is skipped.")
            if len(self.faults) > MOST_SKIPPED:
                raise Refusal(
                    f"{where}{refusal} More than {MOST_SKIPPED} cells are impossible: mend the file."
                ) from None


class Impossible(Refusal):
    """One cell or row can't be read. The rest can be, if it is skipped."""


class UnclearNames(Refusal):
    """Several columns may hold the names. `columns` describes them, and `read_roster` takes the number of one."""

    def __init__(self, columns: list[str]) -> None:
        numbered = (f"{number}. {escape(column)}" for number, column in enumerate(columns, 1))
        advice = "If none has, give a table with headings such as: Player, Points, Items."
        super().__init__("\n".join(["Which column has the players' names?", *numbered, advice]))
        self.columns = columns


def read_roster(text: str, is_known: Callable[[str], bool], *, names: int | None = None, skip: bool = False) -> Roster:
    """Read a table or a list of players, or refuse and name the line at fault.

    `is_known` says whether a heading names something that the game counts. `names` picks one of `Roster.columns`,
    counting from 1. With `skip`, impossible cells are left out and listed in `Roster.faults`.
    """
    tables.check_size(text)
    roster = Roster(faults=[] if skip else None)
    block, name = _choose(blocks_in(text), names, roster)
    block.table.check_whole()
    rows = block.body(roster.notes)
    if name == 0 and any(fold(row.cell(0)) in QUANTITIES for row in rows[:1]) and block.table.separator != "list":
        rows = (block := block.turned(rows)).body(roster.notes)
    table, header, width = block.table, block.header, block.width(name)
    if width < len(header.cells):
        roster.doubts.append(f"The columns from {echo(header.cells[width])} on are skipped, as a second table.")
        rows = [row for row in rows if any(row.cells[:width])]
    rows = _without_totals(rows, name, roster, table.counts)
    if len(rows) > MAX_PLAYERS:
        raise Refusal(f"That lists too many players; a game can have at most {MAX_PLAYERS}.")
    possessions = next((column for column, cell in enumerate(header.cells[:width]) if heads_possessions(cell)), None)
    others = [column for column in range(width) if column not in {name, possessions}]
    counted = _counted_columns(block, rows, others, is_known, roster)
    struck, is_sidelined = {fold(each) for each in _STRUCK.findall(text)}, block.is_sidelined
    for row in rows:
        if len(row.filled) == 1 and (group := _GROUP.fullmatch(heading_of(row.filled[0]))):
            is_sidelined = not group["active"]
            continue
        where = f"{table.counts} {row.line}"
        with roster.skipping(where, "row"):
            _check_shape(row, header, name, counted)
            things = None if possessions is None else row.cell(possessions)
            person = Listed(row.line, _name_in(row, name, roster), {}, things, counts=table.counts)
            said = (f"{heading_of(header.cells[column])}: {fold(row.cell(column))}" for column in others)
            is_marked = fold(person.name) in struck or _AWAY.search(row.cell(name)) is not None
            person.inactive = is_sidelined or is_marked or any(map(_INACTIVE.fullmatch, said))
            roster.people.append(person)
        for column, heading in counted.items() if roster.people and roster.people[-1].line == row.line else ():
            with roster.skipping(f"{where}, under {echo(heading)}: "):
                roster.people[-1].balances[heading] = read_amount(row.cell(column), heading, table.separator)
    if any(ASIDE.search(row.cell(column)) for row in rows for column in counted):
        roster.notes.append("Skipped what is in brackets after a figure.")
    if not roster.people:
        headings = f"The table has its headings on {table.counts.lower()} {header.line}, and no players under them."
        raise Refusal(roster.faults[0].rpartition(" That ")[0] if roster.faults else headings)
    roster.doubts += _doubts(block, roster.people, name, counted)
    _find_a_total(roster)
    return roster


def _doubts(block: Block, people: list[Listed], name: int, counted: dict[int, str]) -> Iterator[str]:
    """Yield a sentence for each sign that these are not the file's players, or not all that it says of them."""
    if odd := [echo(person.name) for person in people if _NO_NAME.search(person.name)]:
        yield f"These are read as players, but don't look like names: {listing(odd, most=5)}."
    if figures := [note for note in block.table.notes if _SKIPS_A_FIGURE.match(note)]:
        yield f"A figure is not read. {figures[0]}"
    # A spreadsheet would have made a number of it, if its comma were the one that the spreadsheet's language expects.
    texts = (row.cell(column) for row in block.table.rows for column in counted if block.table.separator == "sheet")
    if text := next((each for each in texts if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", each)), None):
        yield f"{echo(text)} is read as {text.replace(',', '')}, though its comma may be a decimal one."
    known = {fold(person.name) for person in people} | NOTHING
    later = (
        row for row in block.table.rows if row.line > people[-1].line and len(row.cells) == len(block.header.cells)
    )
    alike = (row.cell(name) for row in later if any(is_amount(row.cell(column)) for column in counted))
    labels = (
        each for each in alike if not _TOTAL.fullmatch(heading_of(each)) and not _FOOT.fullmatch(heading_of(each))
    )
    if more := [echo(each, 32) for each in labels if fold(each) not in known]:
        rows, named = count(len(more), "row"), listing(more, most=5)
        yield f"Further down, I skip {rows} like a player's: {named}. If those are players too, import them next."


def _find_a_total(roster: Roster) -> None:
    """Warn of a last row that adds up the others, whatever it is called. If it is also set apart, leave it out."""
    *others, last = roster.people
    columns = {heading: [each.balances.get(heading, 0) for each in others] for heading in last.balances}
    if len(others) < 2 or any(sum(amounts) != last.balances[heading] for heading, amounts in columns.items()):
        return
    sums = sum(sum(map(bool, amounts)) > 1 for amounts in columns.values())
    if sums and last.line - others[-1].line > max(b.line - a.line for a, b in pairwise(others)):
        roster.people.pop()
        roster.doubts.append(f"{echo(last.name)} is skipped as a total, since it stands apart and adds up the rest.")
    elif sums > 1:
        roster.doubts.append(f"{echo(last.name)} is read as a player, but may be a total: it adds up the rest.")


def _choose(blocks: list[Block], names: int | None, roster: Roster) -> tuple[Block, int]:
    """Return the table to read and its column of names, and note the other tables."""
    options = [(block, column) for block in blocks for column in block.columns[: None if block is blocks[0] else 1]]
    del options[MENU_LIMIT:]
    roster.columns = [block.describe(column) for block, column in options]
    if is_doubtful(blocks) if names is None else not 0 < names <= len(options):
        raise UnclearNames(roster.columns)
    block, column = options[(names or 1) - 1]
    if names is None and options[1:] and block.is_mostly_blank(column):
        raise UnclearNames(roster.columns)
    if names is None and not heads_names(block.header.cell(column)):
        if options[1:]:
            raise UnclearNames(roster.columns)
        roster.notes.append(f"No column is headed Player or Name. The names are read from {echo(roster.columns[0])}.")
    roster.notes += block.table.notes[:MOST_SKIPPED]
    if more := block.table.notes[MOST_SKIPPED:]:
        roster.notes.append(f"And {len(more)} more like those.")
    # A later table of the same text is noted by `Block.body`.
    unread = [each for each in blocks if each.table is not block.table or each.place < block.place]
    for other in unread[:MOST_SKIPPED]:
        where = f"at line {other.header.line}" if other.table.counts == "Line" else echo(other.table.title)
        kind = {"list": "list", "sheet": "sheet"}.get(other.table.separator, "table")
        roster.notes.append(f"Skipped the {kind} {where}: {echo(other.describe(other.columns[0]))}")
    return block, column


def _without_totals(rows: list[Row], name: int, roster: Roster, counts: str) -> list[Row]:
    kept: list[Row] = []
    notes = []
    for row in reversed(rows):
        label = row.cell(name) or "".join(row.filled[:1])
        is_placeholder = fold(label) in NOTHING and len(row.filled) < 2
        if is_placeholder or _TOTAL.fullmatch(heading_of(label)) or (not kept and _FOOT.fullmatch(heading_of(label))):
            notes.append(f"Skipped {counts.lower()} {row.line}: {echo(label)}")
        else:
            kept.append(row)
    roster.notes += reversed(notes)
    return kept[::-1]


def _counted_columns(
    block: Block, rows: list[Row], columns: list[int], is_known: Callable[[str], bool], roster: Roster
) -> dict[int, str]:
    counted: dict[int, str] = {}
    skipped = []
    for column in columns:
        heading = FOOTNOTE.sub("", one_line(block.header.cells[column])).strip("*: ")
        cells = [row.cell(column) for row in rows if fold(row.cell(column)) not in NOTHING]
        is_dates_or_ids = any(
            re.search(r"\d[/.-]\d+[/.-]\d|\d [A-Z][a-z]+ \d|^\d{17,20}$", cell[:80]) for cell in cells
        )
        is_amounts = sum(map(is_amount, cells)) * 2 >= len(cells) > 0 and not is_dates_or_ids
        if not heading and is_amounts and block.table.separator == "list":
            raise Refusal("The list does not say what its figures count. Head it, as in: Players, points and gold.")
        if not heading and cells:
            skipped.append(f"number {column + 1}, which has no heading")
        elif is_known(heading) or (
            is_amounts and not NO_BALANCE.fullmatch(heading_of(heading)) and not heads_names(heading)
        ):
            if fold(heading) in map(fold, counted.values()):
                where = f"{block.table.counts} {block.header.line}"
                raise Refusal(f"{where} has two columns headed {echo(heading)}. Rename one, or take it out.")
            counted[column] = heading
        elif heading:
            skipped.append(echo(heading))
            is_figured = sum(bool(re.match(r"\W?\d", cell)) for cell in cells) * 3 > len(cells) and not is_dates_or_ids
            if is_figured and not NO_BALANCE.fullmatch(heading_of(heading)) and not any("#" in c for c in cells):
                roster.doubts.append(f"The column {echo(heading)} has figures, but is skipped: not all are amounts.")
    if skipped:
        roster.notes.append(f"Skipped the {'columns' if len(skipped) > 1 else 'column'} {listing(skipped)}.")
    return counted


def _check_shape(row: Row, header: Row, name: int, counted: dict[int, str]) -> None:
    if any(row.cells[len(header.cells) :]) or len(row.cells) <= max(counted, default=0):
        advice = "Put quotation marks around a cell that has the separator or a line break in it, and leave none out."
        raise Refusal(f" has {len(row.cells)} cells, and the headings have {len(header.cells)}. {advice}")
    if not fold(row.cell(name)):
        raise Refusal(f" has no name under {echo(header.cells[name])}.")


def _name_in(row: Row, column: int, roster: Roster) -> str:
    """Return a name without its bullet, link or footnote. Refuse one that is too long or has been listed already."""
    name = re.sub(rf"^{BULLET.pattern}|(?<=.) \(https?://\S+\)$|{FOOTNOTE.pattern}", "", one_line(row.cell(column)))
    name = _AWAY.sub("", name)
    if len(name) > 32:
        raise Refusal(f": {echo(name)} is too long for a name, which has 32 characters.")
    if first := next((each for each in roster.people if fold(each.name) == fold(name)), None):
        raise Refusal(f": {echo(name)} is also on {first.counts.lower()} {first.line}. List each once.")
    return name
