"""Finds the passage of a rule's text that a quotation or a named part points to."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from bot.amendments import editing
from bot.amendments.editing import Span
from bot.amendments.reader.syntax import Part, Quotation
from bot.amendments.reader.unwrapping import LIST_MARKER, is_wrapped
from bot.text.markdown import count, echo
from bot.text.refusal import Refusal

ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_SENTENCE_END = re.compile(r"""[.!?]["”'’)*_]{0,4}(?=\s+[^\sa-z])""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|syn|cf|vs|viz|no|mrs?|ms|dr|st)|\b(?-i:[A-Z]))$", re.IGNORECASE)


class Absent(Refusal):
    """The rule has no such passage."""


def locate(text: str, within: Span, thing: Part | Quotation, *, every: bool = False) -> list[Span]:
    """Return the passages meant, in order. Refuse if there are none, or several where one is meant."""
    inside = text[within.start : within.end]
    found = _quoted(inside, thing, every=every) if isinstance(thing, Quotation) else _named(inside, thing, every=every)
    return [Span(within.start + span.start, within.start + span.end) for span in found]


def passages(text: str, unit: str) -> list[str]:
    """Return the wording of each sentence or paragraph, as an amendment would count them."""
    return [text[span.start : span.end].strip() for span in spans_of(text, unit)]


def _quoted(text: str, quotation: Quotation, *, every: bool) -> list[Span]:
    words = quotation.text or ""
    found = _stretches(text, words, quotation.until) if quotation.until is not None else _appearances(text, words)
    if not found:
        raise Absent(f"It has no {echo(words)} in it.{_divergence(text, words)}")
    if quotation.ordinal is not None:
        return [_pick(found, quotation.ordinal, "such passage")]
    return found if every else [editing.only_place(found, words)]


def _appearances(text: str, words: str) -> list[Span]:
    """Find quoted words, which may leave out their middle, or have marks that the rule's own text lacks."""
    if found := editing.places(text, words) or editing.places(text, re.sub(r"[*_`]", "", words)):
        return found
    first, *rest = ELLIPSIS.split(words)
    if len(rest) == 1 and first.strip() and rest[0].strip():
        return _stretches(text, first, rest[0])
    return []


def _stretches(text: str, first: str, last: str) -> list[Span]:
    """Find each passage that runs from the first words to the nearest of the last, or to the end if those are empty."""
    ends = editing.places(text, last) if last else [Span(len(text), len(text))]
    nearest = ((start, bisect_left(ends, (start.end, 0))) for start in editing.places(text, first))
    return [Span(start.start, ends[index].end) for start, index in nearest if index < len(ends)]


def _divergence(text: str, words: str) -> str:
    """Return a sentence that shows where a long quotation stops agreeing with the rule."""
    split = words.split()[:500]
    agreeing = bisect_left(range(1, len(split) + 1), True, key=lambda n: not editing.places(text, " ".join(split[:n])))
    if not 4 <= agreeing < len(split):
        return ""
    end = editing.places(text, " ".join(split[:agreeing]))[0].end
    lead, own = " ".join(split[agreeing - 3 : agreeing]), text[end : end + 100].strip()
    return f" After {echo(lead)}, the rule {f'has {echo(own, 30)}' if own else 'ends'}."


def _pick(found: list[Span], ordinal: int, unit: str) -> Span:
    if not 0 < abs(ordinal) <= len(found):
        raise Absent(f"It has {count(len(found), unit)}.")
    return found[ordinal - 1 if ordinal > 0 else ordinal]


def _named(text: str, part: Part, *, every: bool) -> list[Span]:
    found = spans_of(text, part.unit)
    if part.words:
        found = _having(text, found, part) or _having(text, items(text) if part.unit == "paragraph" else [], part)
    elif part.label:
        labels = [(span, text[span.start : span.start + 8].split()[0].strip("().").lower()) for span in found]
        if any(label.isalnum() for _, label in labels) or not part.label.isdecimal():
            found = [span for span, label in labels if label == part.label]
        else:
            found = [_pick(found, int(part.label), "list item")]
    elif part.unit == "item" and part.ordinals:
        found = outermost(found)
        if len(spans_of(text, "list")) > 1 and part.ordinals != (-1,):
            raise Refusal("It has several lists. Say which, or quote the item.")
    if not found:
        raise Absent(
            f"It has no {part.unit}{f' with {echo(part.words or part.label)}' if part.words or part.label else ''}."
        )
    if not part.ordinals:
        if len(found) > 1 and not every:
            raise Refusal(f"That could be any of {count(len(found), part.unit)}. Say which, or quote it.")
        return outermost(found)
    picked = sorted({_pick(found, ordinal, part.unit) for ordinal in part.ordinals})
    are_neighbours = found.index(picked[-1]) - found.index(picked[0]) == len(picked) - 1
    return [Span(picked[0].start, picked[-1].end)] if are_neighbours else picked


def _having(text: str, spans: list[Span], part: Part) -> list[Span]:
    """Return the spans that have the part's words at the place that it says."""
    words = ELLIPSIS.sub("", part.words)
    places, kept = editing.places(text, words), []
    for span in spans:
        inside = places[bisect_left(places, (span.start, 0)) : bisect_left(places, (span.end, 0))]
        if not inside:
            continue
        lead = text[span.start : inside[0].start]
        if marker := LIST_MARKER.match(lead):
            lead = lead[marker.end() :]
        beside = {"start": lead, "end": text[inside[-1].end : span.end], "anywhere": ""}[part.words_at]
        if not re.search(r"[^\W_]", beside):
            kept.append(span)
    return kept


def spans_of(text: str, unit: str) -> list[Span]:
    """Return the text's paragraphs, sentences, lines, words, lists or list items."""
    if unit == "paragraph":
        return _paragraphs(text)
    if unit == "sentence":
        return list(_sentences(text))
    if unit == "item":
        return items(text)
    if unit == "list":
        return _lists(text)
    return _matches(text, r"\w+(?:['’-]\w+)*" if unit == "word" else r"\S[^\n]*")


def _matches(text: str, pattern: str) -> list[Span]:
    return [Span(*found.span()) for found in re.finditer(pattern, text)]


def _blocks(text: str) -> list[Span]:
    """Return the runs of lines between blank lines. In a text with neither those nor wrapping, each line is one."""
    if re.search(r"\n *\n", text) or is_wrapped(text):
        return _matches(text, r"\S[^\n]*+(?:\n *+\S[^\n]*+)*+")
    return spans_of(text, "line")


def _paragraphs(text: str) -> list[Span]:
    """Return the paragraphs. A list is part of the paragraph that leads into it."""
    found: list[Span] = []
    lists = _lists(text)
    for block in _blocks(text):
        index = bisect_left(lists, (block.start + 1, 0)) - 1
        if found and index >= 0 and block.start < lists[index].end:
            found[-1] = Span(found[-1].start, block.end)
        else:
            found.append(block)
    return found


def _sentences(text: str) -> Iterator[Span]:
    for block in _matches(text, rf"(?i)\S[^\n]*+(?:\n(?!{LIST_MARKER.pattern}) *+\S[^\n]*+)*+"):
        marker = LIST_MARKER.match(text, block.start)
        start = marker.end() if marker else block.start
        for end in _SENTENCE_END.finditer(text, start, block.end):
            if not _ABBREVIATION.search(text[max(end.start() - 6, 0) : end.start()]):
                yield _trimmed(text, start, end.end())
                start = end.end()
        yield _trimmed(text, start, block.end)


def _trimmed(text: str, start: int, end: int) -> Span:
    return Span(end - len(text[start:end].lstrip()), end)


def items(text: str) -> list[Span]:
    """Return every list item, each with its marker and all that is indented under it."""
    found: list[Span] = []
    #: The index in `found` and the indent of each item that has not ended.
    unfinished: list[tuple[int, int]] = []
    wrapped, last_end = is_wrapped(text), 0
    for line in re.finditer(r"(?m)^( *+)\S[^\n]*", text):
        indent, marker = len(line[1]), LIST_MARKER.match(line[0])
        adjoins = line.start() == last_end + 1
        if (
            marker
            and adjoins
            and wrapped
            and not unfinished
            and text[last_end - 1].isalpha()
            and line[0].lstrip()[0].isdigit()
        ):
            marker = None
        if marker or not (adjoins and (wrapped or line[0].lstrip()[0].islower())):
            unfinished = [each for each in unfinished if each[1] < indent][:10]
        if marker:
            unfinished.append((len(found), indent))
            found.append(Span(line.start() + indent, line.end()))
        for index, _ in unfinished:
            found[index] = Span(found[index].start, line.end())
        last_end = line.end()
    return found


def outermost(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept


def _lists(text: str) -> list[Span]:
    found: list[Span] = []
    for item in outermost(items(text)):
        if found and not text[found[-1].end : item.start].strip():
            found[-1] = Span(found[-1].start, item.end)
        else:
            found.append(item)
    return found
