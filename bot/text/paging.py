"""Cuts long Markdown into pieces that each display properly alone."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from bot.text.elements import MOST_ELEMENTS, count_elements
from bot.text.markdown import ZERO_WIDTH, keep_numbers
from bot.text.messages import MENU_LIMIT, Button, Choice, Menu, Message, width

#: The most characters on one page of a long reply.
PAGE = 3_500
#: Matches a line that opens or closes a code block, which may be inside a block quote.
_FENCE = re.compile(r"(> )?```[a-z]*")
_MARKS = frozenset({"``", "`", "**", "*", "__", "~~", "||"})
#: Matches what is best kept whole: an escape, a mention or link, a mark, or a few letters.
_UNIT = re.compile(r"\\.|<[^<>]{1,2000}>|https?://[^\s<*~|`\\]+|``|\*\*|__|~~|\|\||[^\W_h]{1,8}|.")
_UNIT_OF_CODE = re.compile(r"``|[^\W_]{1,8}|.")


def _share_of_elements(limit: int) -> int:
    """Return how many elements go with `limit` characters, so that pieces which fit one message together also draw."""
    return min(max(limit // 22, 16), MOST_ELEMENTS)


def fits(text: str, limit: int, elements: int = 0) -> bool:
    """Return whether `split` would leave some Markdown in one piece."""
    return width(text) <= limit and count_elements(text) <= (elements or _share_of_elements(limit))


def split(text: str, limit: int, elements: int = 0) -> list[str]:
    """Cut Markdown into pieces of at most `limit` characters, at line ends or else at spaces.

    A piece also has at most so many `elements`, such as bold words and emoji, because Discord draws only 200 in a
    message. The default is in proportion to `limit`.

    Block quotes, code, spoilers and all kinds of emphasis are closed at a cut, and carry on in the next piece.
    """
    if fits(text, limit, elements):
        return [text]
    most, drawn = elements or _share_of_elements(limit), 0.0
    pieces: list[str] = []
    lines: list[str] = []
    used, opener, closer = 0, "", ""
    for whole in text.split("\n"):
        if opener and whole == closer:
            lines.append(whole)
            used, opener, closer = used + width(whole) + 1, "", ""
            continue
        fence = None if opener else _FENCE.fullmatch(whole)
        room = limit - max(8, len(opener) + len(closer) + 2, len(whole) if fence else 0)
        for line in [whole] if fence else _wrap(whole, room, most, in_code=bool(opener), quoted=closer != "```"):
            more = 0 if opener else count_elements(line, after=lines[-1] if lines else "")
            if lines and (used + width(line) > room or drawn + more > most):
                # A block that has only just opened moves to the next piece, as Discord shows an empty one as marks.
                pieces.append(
                    "\n".join(lines if not opener else lines[:-1] if lines[-1] == opener else [*lines, closer])
                )
                lines, used = [opener] if opener else [], 0
                drawn, more = 0, count_elements(opener or line)
            lines.append(line)
            used, drawn = used + width(line) + 1, drawn + more
        if fence:
            opener, closer = whole, f"{fence[1] or ''}```"
    return [piece for piece in (*pieces, "\n".join(lines)) if piece.strip()]


def _wrap(line: str, room: int, most: int, *, in_code: bool, quoted: bool) -> Iterator[str]:
    """Cut one line into lines that fit. Each closes the marks that are open at its end, and the next reopens them."""
    if width(line) <= room and (in_code or count_elements(line) <= most):
        yield line
        return
    lead = "> " if quoted and line.startswith("> ") else ""
    start, reopened = len(lead), ""
    while start < len(line):
        left = room - len(lead) - len(reopened) - 1
        left = left if in_code else _room_for_elements(line[start : start + left], left, most)
        end, opened = _find_cut(line, start, left, reopened, in_code=in_code)
        words = reopened + line[start:end]
        if start > len(lead) and not in_code:
            # What was the middle of a line must not become an item of a list.
            words = keep_numbers(re.sub(r"^( *)-", r"\1\\-", words))
        marks = opened if end < len(line) else ()
        yield lead + words + "".join(ZERO_WIDTH + mark for mark in reversed(marks))
        start, reopened = end + line.startswith(" ", end), "".join(mark + ZERO_WIDTH for mark in marks)


def _room_for_elements(text: str, room: int, most: int) -> int:
    """Return `room`, or less if only the start of the text can be drawn."""
    # A quote, a list, and the marks that are closed and reopened at a cut are elements too.
    most -= 8
    if count_elements(text) <= most:
        return room
    drawn = bisect(range(1, len(text)), float(most), key=lambda end: count_elements(text[:end]))
    return min(room, width(text[:drawn]))


def _find_cut(line: str, start: int, room: int, reopened: str, *, in_code: bool) -> tuple[int, tuple[str, ...]]:
    """Return where to end the line that begins at `start`, and the marks that are open there."""
    opened = tuple(reopened.split(ZERO_WIDTH)[:-1])
    at, used, last_space = start, 0, None
    while at < len(line):
        in_span = bool(opened) and opened[-1].startswith("`")
        found = (_UNIT_OF_CODE if in_code or in_span else _UNIT).match(line, at, at + max(room // 2, 2))
        unit, after = found[0] if found else line[at], opened
        if unit in _MARKS and not in_code and (not in_span or unit == opened[-1]):
            after = tuple(each for each in opened if each != unit) if unit in opened else (*opened, unit)
        if unit == " " and used > room // 2:
            last_space = at, opened
        used += width(unit)
        if at > start and used + sum(len(mark) + 1 for mark in after) > room:
            return last_space or (at, opened)
        at, opened = at + len(unit), after
    return at, opened


def paged(
    title: str,
    blocks: Iterable[str],
    page: int,
    turn: Callable[..., Button],
    *,
    gap: str = "\n",
    menu: Menu | None = None,
    counted: bool = True,
) -> Message:
    """Return one page of `blocks`, counted from 1, with buttons for the pages before and after it.

    `turn(label, page=...)` makes each button; pass `action.pager()`. Blocks are joined by `gap`, and only a block that
    is longer than a page is cut. A `menu` has a choice for each block, and a page offers the choices of its own blocks.

    Without `counted`, the pages' total is left out, so that a generator's later blocks need not be made.
    """
    pages, choices, drawn = [""], [list[Choice]()], 0.0
    for index, block in enumerate(blocks):
        for piece in split(block, PAGE):
            drawn += (more := count_elements(piece))
            is_full = drawn > _share_of_elements(PAGE) or len(choices[-1]) == MENU_LIMIT
            if pages[-1] and (is_full or width(pages[-1]) + width(piece) > PAGE):
                pages.append("")
                choices.append([])
                drawn = more
            pages[-1] += (gap if pages[-1] else "") + piece
            choices[-1] += [each for each in menu.choices[index : index + 1] if each not in choices[-1]] if menu else []
        if not counted and len(pages) > max(page, 1):
            break
    page = max(1, min(page, len(pages)))
    buttons = [turn("Previous", page=page - 1)] if page > 1 else []
    buttons += [turn("Next", page=page + 1)] if page < len(pages) else []
    footer = f"\n\nPage {page}{f' of {len(pages)}' if counted else ''}" if len(pages) > 1 else ""
    menu = replace(menu, choices=tuple(choices[page - 1])) if menu and choices[page - 1] else None
    return Message(pages[page - 1] + footer, title=title, buttons=tuple(buttons), menu=menu)
