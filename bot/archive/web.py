"""Turns an HTML page into lines of Markdown, and into tables."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from bot.archive import wiki
from bot.archive.markup import MARKS, as_markdown, link, without_markdown
from bot.archive.structured import MOST_LEVELS
from bot.text.refusal import Refusal

_BLOCK = re.compile(r"h[1-6r]|[dou]l|t[dhr]|d[dt]|li|p|pre|div|table|article|section|blockquote|center|main|body")
_UNREAD = frozenset({"script", "style", "title", "template", "noscript", "button", "svg"})
#: The words of these are given as comments, so that they are listed as skipped.
_MARGINS = frozenset({"nav", "footer"})
#: So are those of an element with one of these as its id, class or role.
_MARGIN_NAMES = frozenset({"toc", "nav", "navbar", "navigation", "mw-navigation", "footer", "printfooter", "catlinks"})
_HOLDERS = frozenset({"div", "section", "blockquote", "ol", "ul", "dl", "table"})
_OF_STATE = re.compile(r"(?i)mutable|\brules\b|repealed")
_DEEPEST = 4 * MOST_LEVELS
_HEADING = re.compile(r"h([1-6])")

Rows = list[tuple[int, list[str]]]


def is_html(text: str) -> bool:
    if re.search(r"<(!doctype html|html|body)\b", text[:2_000], re.IGNORECASE):
        return True
    blocks = re.findall(r"<(?:p|h[1-6]|li|tr|dt|pre)\b[^<>]*>", text, re.IGNORECASE)
    return bool(blocks) and text.lstrip().startswith("<") and not re.search(r"(?m)^(#+ |==)", text)


def without_wiki_markup(line: str) -> str:
    is_marked = re.search(r"[\[{<&]|''|__", line)
    return without_markdown(re.sub(r"<!-- [^<>]* -->", "", wiki.inline(line))) if is_marked else line


def lines_of(page: str) -> list[tuple[int, str]]:
    """Return an HTML page as lines of Markdown, each with the number of the line that it came from."""
    return _Page(page).lines


def tables_of(page: str) -> list[Rows]:
    """Return the rows of each table of an HTML page, merging tables that have the same headings.

    A heading above a table that says whether its rules are mutable or repealed is kept as a row.
    """

    def spaced(cell: list[str]) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in "".join(cell).split("\n")))

    merged: dict[tuple[str, ...], Rows] = {}
    for table in _Page(page).tables:
        if rows := [(line, [spaced(cell) for cell in cells]) for line, cells in table.rows]:
            # Tables of numbered rules may have no headings at all.
            headings = [] if re.fullmatch(r"\s*\d+[.):]?\s*", "".join(rows[0][1][:1])) else rows[:1]
            whole = merged.setdefault(tuple(rows[0][1]) if headings else (str(len(rows[0][1])),), headings[:])
            whole += [(rows[0][0], [table.heading])] if _OF_STATE.search(table.heading) else []
            whole += rows[len(headings) :]
    return list(merged.values())


@dataclass
class _Table:
    heading: str
    #: Each row's line number and cells, with each cell as its pieces of text.
    rows: list[tuple[int, list[list[str]]]] = field(default_factory=list)
    in_cell: bool = False


class _Page(HTMLParser):
    """This parses a page into lines and tables. Old pages seldom close their tags, so opening tags close them."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.lines: list[tuple[int, str]] = []
        self.tables: list[_Table] = []
        self._open: list[_Table] = []
        self._words: list[str] = []
        #: Each mark or address that applies to the words, with the index of the first of them.
        self._spans: dict[str, tuple[int, str]] = {}
        self._lead = self._heading = self._anchor = ""
        self._unread = self._in_margin = self._margin_depth = self._depth = self._row_start = self._line = 0
        self._verbatim = False
        #: For each open list, the number of its next item, and its type: "1", "a", "A", or "" for bullets.
        self._lists: list[tuple[int, str]] = []
        # The parser would search the rest of the page for the end of each tag or comment that never closes.
        for opener, closer in (("<!--", "-->"), ("<", ">")):
            closed, end, rest = page.rpartition(closer)
            page = closed + end + rest.replace(opener, f"&lt;{opener[1:]}")
        # The parser asserts on some of the marked sections that word processors write. This makes them comments.
        self.feed(page.replace("<![", "<!_["))
        self.close()
        self._end_line()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        numbers = {name: int(value) for name, value in given.items() if re.fullmatch(r"[0-9]{1,6}", value)}
        self._break(tag)
        self._count(tag, 1)
        names = " ".join(given.get(each, "") for each in ("id", "class", "role")).split()
        if tag in {"div", "ul", "table"} and not _MARGIN_NAMES.isdisjoint(names):
            self._margin_depth = self._margin_depth or self._depth
        if heading := _HEADING.fullmatch(tag):
            self._lead = "#" * int(heading[1]) + " "
        elif tag in {"ol", "ul"}:
            self._lists.append((numbers.get("start", 1), (given.get("type") or "1") if tag == "ol" else ""))
        elif tag == "li" and self._lists:
            number, kind = numbers.get("value", self._lists[-1][0]), self._lists[-1][1]
            self._lead = "    " * min(len(self._lists) - 1, 6) + (f"{counted(number, kind)}. " if kind else "- ")
            self._lists[-1] = number + 1, kind
        elif tag == "hr":
            self.lines += [(self.getpos()[0], "---"), (self.getpos()[0], "")]
        elif tag == "img" and given.get("src") and not self._unread:
            self._words.append("!" + link(as_markdown(given.get("alt", "")), given["src"]))
            self._add_to_cell(without_markdown(self._words[-1]))
        elif tag in MARKS or (tag == "a" and given.get("href")):
            self._spans.setdefault(MARKS.get(tag, tag), (len(self._words), given.get("href", "")))
        elif tag == "sup":
            self._words.append("<sup>")
        if self._lead.startswith("#") and re.fullmatch(r"[\w-]{1,100}", name := given.get("id", given.get("name", ""))):
            self._anchor = self._anchor or name
        self._follow_tables(tag, opens=True)
        self._verbatim |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if (mark := MARKS.get(tag, tag)) in self._spans:
            self._wrap(mark, *self._spans.pop(mark))
        self._words += ["</sup>"] if tag == "sup" else []
        if tag != "br" or self._words:
            self._break(tag)
        self._count(tag, -1)
        if tag in {"ol", "ul"} and self._lists:
            self._lists.pop()
        self._lead = "" if _HEADING.fullmatch(tag) else self._lead
        self._follow_tables(tag, opens=False)
        self._verbatim &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unread:
            if data.strip() and not self._line:
                self._line = self.getpos()[0] + data[: len(data) - len(data.lstrip())].count("\n")
            data = data if self._verbatim else re.sub(r"[^\S\u2003]+", " ", data)
            self._words.append(as_markdown(data))
            self._add_to_cell(data)

    def _count(self, tag: str, step: int) -> None:
        self._unread = max(0, self._unread + step * (tag in _UNREAD))
        self._in_margin = max(0, self._in_margin + step * (tag in _MARGINS))
        self._depth = max(0, self._depth + step * (tag in _HOLDERS))
        self._margin_depth *= self._depth >= self._margin_depth
        if self._depth > _DEEPEST:
            raise Refusal(f"That page is nested too deep; the limit is {_DEEPEST} levels.")

    def _wrap(self, mark: str, start: int, address: str) -> None:
        """Put a mark or a link around the words from `start` on, inside any spaces at their ends."""
        words = "".join(self._words[start:])
        if inner := words.strip():
            before, _, after = words.partition(inner)
            self._words[start:] = [before + (link(inner, address) if address else f"{mark}{inner}{mark}") + after]

    def _break(self, tag: str) -> None:
        if tag == "br":
            self._end_line(gap=not "".join(self._words).strip(), hard=True)
            self._add_to_cell("\n")
        elif _BLOCK.fullmatch(tag) or tag in _MARGINS:
            self._end_line(gap=True)
            self._add_to_cell("\n" if tag == "li" else "\n\n")

    def _follow_tables(self, tag: str, *, opens: bool) -> None:
        if tag in {"table", "tr"}:
            self._end_row()
        if tag == "table" and opens:
            self.tables.append(_Table(self._heading))
            self._open.append(self.tables[-1])
        elif tag == "table" and self._open:
            self._open.pop()
        elif tag in {"tr", "td", "th"} and self._open:
            table = self._open[-1]
            table.in_cell = opens and tag != "tr"
            if opens and (tag == "tr" or not table.rows):
                table.rows.append((self.getpos()[0], []))
            if table.in_cell:
                table.rows[-1][1].append([])

    def _end_row(self) -> None:
        """Put a row of short cells on one line. Longer cells, which may lay out the whole page, stay paragraphs."""
        cells = [(line, text) for line, text in self.lines[self._row_start :] if text]
        width = len(self._open[-1].rows[-1][1]) if self._open and self._open[-1].rows else 0
        if 1 < len(cells) <= width and all(len(text) < 60 and text[0] != "#" for _, text in cells):
            self.lines[self._row_start :] = [(cells[0][0], f"| {' | '.join(text for _, text in cells)} |")]
        elif self.lines and self.lines[-1][1] and not self._open:
            self.lines.append((self.getpos()[0], ""))
        self._row_start = len(self.lines)

    def _add_to_cell(self, text: str) -> None:
        """Add text to the open cell. The text of a table inside a cell is part of the outer cell too."""
        for table in self._open[-2:]:
            if table.in_cell:
                table.rows[-1][1][-1].append(text)

    def _end_line(self, *, gap: bool = False, hard: bool = False) -> None:
        for mark, (start, address) in reversed(self._spans.items()):
            self._wrap(mark, start, address)
        # Striking out goes on until it is closed, since it changes the meaning. Other marks end with their paragraph.
        self._spans = {mark: (0, span[1]) for mark, span in self._spans.items() if mark == "~~" or not gap}
        words = "".join(self._words)
        if words.strip():
            is_heading = self._lead.startswith("#")
            # Em spaces at the start of a paragraph indent it.
            lead = self._lead or "    " * (len(words) - len(words.lstrip("\u2003")))
            ending = f" {{#{self._anchor}}}" if is_heading and self._anchor else "\\" if hard and not is_heading else ""
            whole = words.lstrip("\n") if self._verbatim else lead + " ".join(words.split()) + ending
            whole = f"<!-- {' '.join(words.split())} -->" if self._in_margin or self._margin_depth else whole
            self.lines += enumerate(whole.split("\n"), self._line or self.getpos()[0])
            self._lead, self._anchor, self._heading = "", "", words.strip() if is_heading else self._heading
        self._words, self._line = [], 0
        if gap and self.lines and self.lines[-1][1]:
            self.lines.append((self.getpos()[0], ""))


def counted(number: int, kind: str) -> str:
    """Return a list's number in the style that HTML calls "1", "a", "A", "i" or "I"."""
    if kind in {"a", "A"} and 0 < number <= 26:
        return chr(ord(kind) + number - 1)
    if kind in {"i", "I"} and 0 < number < 40:
        roman = "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]
        return roman if kind == "i" else roman.upper()
    return str(number)
