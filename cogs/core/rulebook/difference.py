"""Compares and merges texts word by word."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bot.api import MENTION, as_source, escape

#: Mentions, web addresses, doubled marks, numbers and times stay whole, so that 2.5 becoming 2.8 is one change.
_TOKEN = re.compile(rf"{MENTION.pattern}|https?://[^\s<>()*|]*[\w/]|\*\*|~~|\|\||\d+(?:[.:/,]\d+)+|\w+(?:['’]\w+)*|\S")
_LINE = re.compile(r"(?m)^[ \t]*(?P<marker>(?:[-*+•]|\(?\w{1,4}[.)]) +)?(?P<words>\S.*)")
#: Comparing takes one bit of memory for each pair of words. Longer texts count as wholly changed.
_MOST_PAIRS = 400_000_000
#: A longer run of changed items is compared as one passage.
_MOST_ITEMS = 60
_Line = re.Match[str]


class Edit(NamedTuple):
    """An edit turns characters `start` to `end` of the old text into `new_start` to `new_end` of the new text."""

    start: int
    end: int
    new_start: int
    new_end: int


def edits(old: str, new: str) -> list[Edit]:
    """Return the edits that turn `old` into `new`, in order.

    Each edit includes the whitespace around it, so whatever lies between two edits is the same in both texts.
    """
    before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    same: list[tuple[int, int]] = []
    if len(before) * len(after) <= _MOST_PAIRS:
        for block in Indel.opcodes([word[0] for word in before], [word[0] for word in after]).as_matching_blocks():
            same += [(block.a + step, block.b + step) for step in range(block.size)]
    anchors = [(*before[a].span(), *after[b].span()) for a, b in same]
    found, done, new_done = [], 0, 0
    for start, end, new_start, new_end in [*anchors, (len(old), len(old), len(new), len(new))]:
        if old[done:start] != new[new_done:new_start]:
            found.append(Edit(done, start, new_done, new_start))
        done, new_done = end, new_end
    return found


def _paired_lines(before: list[_Line], after: list[_Line]) -> Iterator[tuple[_Line, _Line]]:
    """Pair, in order, the lines that are the same but for their markers, and the reworded items between those."""
    done = new_done = 0
    for same in Indel.opcodes(
        [line["words"] for line in before], [line["words"] for line in after]
    ).as_matching_blocks():
        gone, came = before[done : same.a], after[new_done : same.b]
        if len(gone) != len(came) and len(gone + came) <= _MOST_ITEMS and any(line["marker"] for line in gone + came):
            fewer, more = sorted((gone, came), key=len)
            for place, line in enumerate(fewer, 1):
                # Enough must be left over for the lines that follow.
                rivals = more[: len(more) - len(fewer) + place]
                best = min(rivals, key=lambda each: Indel.normalized_distance(each["words"][:500], line["words"][:500]))
                more = more[more.index(best) + 1 :]
                yield (line, best) if fewer is gone else (best, line)
        done, new_done = same.a + same.size, same.b + same.size
        yield from zip(before[same.a : done], after[same.b : new_done], strict=True)


def _edits_by_line(old: str, new: str) -> Iterator[Edit]:
    """Yield edits as `edits` does, but in a text with a list, keep them from running from one item into the next."""
    before, after = list(_LINE.finditer(old)), list(_LINE.finditer(new))
    cuts = [(0, 0)]
    if any(line["marker"] for line in before + after) and len(before) * len(after) <= _MOST_PAIRS:
        for line, new_line in _paired_lines(before, after):
            cuts += zip(line.span(), new_line.span(), strict=True)
    for (start, new_start), (end, new_end) in pairwise([*cuts, (len(old), len(new))]):
        was, now = old[start:end], new[new_start:new_end]
        for edit in edits(was, now) if was != now else ():
            yield Edit(start + edit.start, start + edit.end, new_start + edit.new_start, new_start + edit.new_end)


def marked(old: str, new: str, *, context: int | None = None, markdown: bool = False) -> str:
    """Return escaped Markdown that shows removed words struck through and added words in bold. Pass it to `set_off`.

    With `context`, a long unchanged stretch is cut to about that many characters on each side of a change. With
    `markdown`, mentions and links work. The texts' own marks are shown as typed, or bold would pass for an addition.
    """
    pieces, done, show = [], 0, as_source if markdown else escape
    for edit in _edits_by_line(old, new):
        pieces.append(show(_unchanged(old[done : edit.start], context, first=done == 0)))
        gone, came = old[edit.start : edit.end], new[edit.new_start : edit.new_end]
        added = _mark(came, "**", show)
        if gone.strip():
            ends_a_clause = came[:1] in set(".,;:!?") and gone[0].isspace()
            spacer = " " if came.strip() and not (came[0].isspace() or ends_a_clause) else ""
            pieces.append(_mark(gone.rstrip(), "~~", show) + spacer + (added or gone[len(gone.rstrip()) :]))
        else:
            pieces.append(added)
        done = edit.end
    return "".join([*pieces, show(_unchanged(old[done:], context, last=True))])


def changed_values(values: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    """Yield a line such as "Power: ~~1~~ **3**" for each (name, old value, new value) whose values differ."""
    for name, old, new in values:
        if old != new:
            gone, came = f"~~{escape(old)}~~ " if old else "", f"**{escape(new)}**" if new else ""
            yield f"{escape(name).capitalize()}: {gone}{came}".strip()


def _mark(text: str, mark: str, show: Callable[[str], str]) -> str:
    def between_marks(words: re.Match[str]) -> str:
        # A mark that touched an escaped one would run together with it, so a zero-width space goes between them.
        before, after = ("\u200b" if edge in "*_~|`" else "" for edge in (words[0][0], words[0][-1]))
        return f"{mark}{before}{show(words[0])}{after}{mark}"

    # Markdown's marks don't span lines or allow a space just inside them, so each line is trimmed and marked alone.
    return re.sub(r"\S(?:[^\n]*\S)?", between_marks, text)


def _unchanged(text: str, context: int | None, *, first: bool = False, last: bool = False) -> str:
    if context is None or len(text) <= 2 * context + 10:
        return text
    head = "" if first else text[:context].rpartition(" ")[0]
    tail = "" if last else text[-context:].partition(" ")[2]
    return f"{head} … {tail}"


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Return `base` with the changes of both `ours` and `theirs`, or None if they touch the same words."""
    changes = sorted(
        {
            (edit.start, edit.end, text[edit.new_start : edit.new_end])
            for text in (ours, theirs)
            for edit in edits(base, text)
        }
    )
    merged, done, previous = "", 0, None
    for start, end, words in changes:
        both_add_at_the_end = previous == start == len(base)
        if previous is not None and start <= done and not both_add_at_the_end:
            return None
        merged, done, previous = merged + base[done:start] + words, end, start
    return merged + base[done:]
