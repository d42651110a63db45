"""Tells a rule's title, and any mark such as "(Immutable)", from its text."""

import re
from dataclasses import replace
from itertools import takewhile

from bot.archive.rulebooks.numbering import CELL_BY_CELL, POWERED, Style
from bot.archive.rulebooks.outline import ENDS_A_SENTENCE, LIST_ITEM, Line, Outline

STATUS = re.compile(
    r"[*_]*[(\[](?:im)?mutable[)\]][*_]*[\s.:\-–—]*"
    r"|^(?:im)?mutable$|^[*_]+(?:im)?mutable[.:]?[*_]+[\s.:\-–—]*|^(?:im)?mutable(?:[.:]| [-–—]) ",
    re.IGNORECASE,
)
_EMPHASISED = re.compile(r"(\*{1,3}|_{1,3}|'{2,5})((?:[^*_]|(?<=\w)_(?=\w)){1,100}?)\1(?:[.:]|\s+[-–—])?\s*(.*)")
_OPENS_A_TEXT = re.compile(r"\s*(?:\d+\.\d+\.? |\([a1]\) )?[^\W\d_a-z]")


def status_mark(style: Style, rest: str) -> re.Match[str] | None:
    """Find a mark such as "(Immutable)" beside the number or the title. Inside a sentence, it is part of the text."""
    marks = list(STATUS.finditer(rest))
    for found in marks[:1] + marks[-1:]:
        before = rest[: found.start()].strip()
        is_title = (marked := _EMPHASISED.fullmatch(before)) is not None and not marked[3]
        is_last = not rest[found.end() :] and "." not in found[0]
        if style.heading or not before or is_title or (is_last and (len(before) <= 40 or before.endswith("."))):
            return found
    return None


def split_title(outline: Outline, style: Style, found: re.Match[str], lines: list[Line]) -> tuple[str, list[Line]]:
    """Return a rule's title, and the lines of its text. `found` is the match of the first of its lines."""
    (start, *body), rest = lines, found["rest"]
    if status := status_mark(style, rest):
        rest = rest[: status.start()] + rest[status.end() :]
    rest = rest.strip()
    title = STATUS.sub("", found.groupdict().get("title") or "")
    if style.heading:
        title, rest = rest.removesuffix("**") if rest.count("**") == 1 else rest, ""
    body = [replace(start, text=rest), *body] if rest else body
    filled = [place for place, line in enumerate(body) if line.text]
    if not title.strip() and filled:
        first, after = body[filled[0]], body[filled[0] + 1 :]
        marked = _EMPHASISED.fullmatch(first.text)
        set_off = (
            marked
            and marked[3]
            and (marked[3][0].isupper() or first.text[marked.end(2) : marked.start(3)].strip("*_' "))
        )
        if marked and (set_off or (not marked[3] and filled[1:])):
            title, body = marked[2], [replace(first, text=marked[3]), *after]
        elif style is POWERED and filled[0] and _indent(first.text) > 3:
            title = ""
        elif style is POWERED and (wrapped := _wrapped_title(body[filled[0] :])):
            title, body = " ".join(line.text.strip() for line in wrapped), after[len(wrapped) - 1 :]
        elif first.level:
            # The first of several subheadings is not the title of the whole rule.
            if filled[1:] and not any(line.level == first.level for line in after):
                title, body = first.text, after
        elif filled[1:] and _looks_like_a_title(first.text, body[filled[1]].text, style):
            title, body = first.text.strip(), after
    title = outline.plain(title).strip(" :").removeprefix("§ ")
    return title.removesuffix(".") if body and not style.heading and style is not POWERED else title, body


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _wrapped_title(lines: list[Line]) -> list[Line]:
    """Return the first two or three lines if they are one title, with the text set off by a gap or an indent."""
    margin = _indent(lines[0].text) + 2
    run = list(takewhile(lambda line: line.is_text and _indent(line.text) <= margin, lines))
    following = next((line.text for line in lines[len(run) :] if line.text), None)
    if not 2 <= len(run) <= 3 or following is None or any(LIST_ITEM.match(line.text) for line in run):
        return []
    # Any two of these will do, since a title alone may be short, end as a sentence does, or have plain text below.
    signs = len(run[0].text) >= 40, _indent(following) > margin, not ENDS_A_SENTENCE.search(run[-1].text)
    return run if sum(signs) >= 2 and not run[-1].text.endswith((":", ";", ",")) else []


def _looks_like_a_title(line: str, following: str, style: Style) -> bool:
    if style is POWERED:
        return _indent(line) < _indent(following) or not line.endswith(".")
    short = len(line) <= (80 if style is CELL_BY_CELL else 40) and not line.endswith((".", ":", ",", ";", ")"))
    # A long line that the next one continues is the start of the text.
    short &= len(line) <= 40 or not following.lstrip()[0].islower()
    return (
        short
        and not LIST_ITEM.match(line)
        and (
            style is CELL_BY_CELL or (_OPENS_A_TEXT.match(following) is not None and not re.search(r"\. | \d+ ", line))
        )
    )
