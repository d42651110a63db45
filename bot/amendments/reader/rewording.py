"""Turns a clause that edits a rule's text into the narrowest changes that do what it says."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from bot.amendments import editing
from bot.amendments.book import Entry
from bot.amendments.changes import Amend, Append, Insert, Replace, TextChange
from bot.amendments.editing import CLOSING_MARKS, Span
from bot.amendments.reader.locating import ELLIPSIS, items, locate, outermost, spans_of
from bot.amendments.reader.syntax import Part, Quotation
from bot.amendments.reader.unwrapping import LIST_MARKER
from bot.text.refusal import Refusal

Passage = Part | Quotation
Side = Literal["before", "after"]
#: A passage of an earlier unit here can hold one of a later unit.
_OUTERMOST_FIRST = ("paragraph", "list", "item", "line", "", "sentence", "word")
_MOST_INSERTIONS = 100
_FEW_WORDS = 8
_ITEM_NUMBER = re.compile(r"\(?(\d+)")


@dataclass
class Rewording:
    """A rewording is one edit of one rule, within the passages that the instruction narrows it to."""

    entry: Entry
    scope: list[Passage] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.entry.text

    @cached_property
    def _items(self) -> list[Span]:
        return items(self.text)

    def within(self) -> Span:
        span = Span(0, len(self.text))
        for passage in self._nested():
            span, *others = locate(self.text, span, passage)
            if others:
                raise Refusal("Those passages are not next to each other. Give each an instruction of its own.")
        return span

    def _nested(self) -> list[Passage]:
        return sorted(self.scope, key=lambda each: _OUTERMOST_FIRST.index(each.unit))

    def replace(self, old: Passage | None, new: Quotation, *, every: bool = False) -> TextChange:
        """Replace a passage, or the whole scope if none is given. Empty new text deletes it."""
        words = new.text or ""
        if old is None and not self.scope:
            return Amend(rule=self.entry.id, text=words)
        if isinstance(old, Quotation) and old.text:
            old, words = self._without_the_sentences_mark(old, words)
            if ELLIPSIS.search(words) and ELLIPSIS.search(old.text or "") and not ELLIPSIS.search(self.text):
                raise Refusal("The new text leaves words out. Write it in full.")
            if every and not self.scope and old.text and editing.appears(self.text, old.text):
                return Replace(rule=self.entry.id, old=old.text, new=words, everywhere=True)
        spans = [self.within()] if old is None else locate(self.text, self.within(), old, every=every)
        if len(spans) > 1 and words and not every:
            raise Refusal("Those passages are not next to each other. Give each an instruction of its own.")
        lost = self.text[spans[0].start : spans[0].end]
        is_paragraph = isinstance(old, Part) and old.unit == "paragraph" and not LIST_MARKER.match(lost)
        if is_paragraph and words and items(lost) and not items(words):
            raise Refusal("I can't tell whether the list after that paragraph goes with it. Quote the old text.")
        edits = [self._fitted(span, words, by_words=isinstance(old, Quotation)) for span in spans]
        (span, words), wanted = edits[0], editing.splice(self.text, edits)
        return self._narrowest(wanted, Replace(rule=self.entry.id, old=self.text[span.start : span.end], new=words))

    def _without_the_sentences_mark(self, old: Quotation, new: str) -> tuple[Quotation, str]:
        """Drop a comma or full stop that ends the instruction's sentence, although it is inside the quotation marks."""
        words = old.text or ""
        if (
            old.block
            or not words.endswith((",", "."))
            or len(words.split()) > _FEW_WORDS
            or editing.places(self.text, words)
        ):
            return old, new
        if not editing.places(self.text, words[:-1]):
            return old, new
        return Quotation(words[:-1], ordinal=old.ordinal), new[:-1] if new.endswith((",", ".")) else new

    def _fitted(self, span: Span, new: str, *, by_words: bool) -> tuple[Span, str]:
        """Adjust an edit so that a list item ends up with one marker, and a sentence with one full stop."""
        line = self.text.rfind("\n", max(span.start - 100, 0), span.start) + 1
        marker = LIST_MARKER.match(self.text, line)
        ends_line = self.text[span.end : span.end + 1] in {"", "\n"}
        if marker and marker.end() == span.start and (LIST_MARKER.match(new) or (ends_line and not new)):
            span = Span(marker.start("marker"), span.end)
        elif marker and marker.start("marker") == span.start and new and not by_words and not LIST_MARKER.match(new):
            span = Span(marker.end(), span.end) if span in self._items else span
        # After a few words, a full stop ends the instruction. After more, it is the author's, and stays as written.
        if re.search(r"[^.]\.$", new[-2:]) and len(new.split()) <= _FEW_WORDS and self.text.startswith(".", span.end):
            new = new[:-1]
        return span, new

    def add(self, new: Quotation, side: Side, anchor: Passage | None, *, every: bool = False) -> TextChange:
        """Add text beside an anchor, or else at the start or end of the scope."""
        words, rule = new.text or "", self.entry.id
        if anchor is None and new.unit == "item" and not self.scope and (lists := spans_of(self.text, "list")):
            if len(lists) > 1 and lists[-1].end < len(self.text):
                raise Refusal("It has several lists. Say which one gets the item.")
            spans, unit = [lists[-1]], "list"
        elif anchor is None:
            spans, unit = [self.within()], self._nested()[-1].unit if self.scope else "rule"
        else:
            spans, unit = locate(self.text, self.within(), anchor, every=every), anchor.unit
        if isinstance(anchor, Quotation) and (new.unit == "item" or LIST_MARKER.match(words)):
            spans = [self._item_around(span) for span in spans[: _MOST_INSERTIONS + 1]]
        gap = self._gap(new, spans[0], side, unit, beside=anchor is not None)
        if not words:
            return self._break(spans[0], side, gap)
        if "\n" in gap and (new.unit == "item" or unit in {"item", "list"}) and not LIST_MARKER.match(words):
            words = self._bullet(spans[0], side) + words if new.unit != "paragraph" else words
        if len(spans) > _MOST_INSERTIONS:
            raise Refusal("Those words appear too often. Give the rule's new text instead.")
        # A new list item lines up with its neighbour, or else the items after it would be nested under it.
        lead = self.text[: spans[0].start].rpartition("\n")[2]
        indent = lead if "\n" in gap and lead.isspace() and LIST_MARKER.match(words) else ""
        wanted, indented = self.text, textwrap.indent(words, indent).lstrip(" ")
        for span in reversed(spans):
            wanted = editing.insert_at(wanted, indented, side, span, gap + indent) if self.text else words
        beside = self.text[spans[0].start : spans[0].end]
        at_edge = Append(rule=rule, text=words, at_start=side == "before", gap=gap)
        by_words = Insert(rule=rule, text=words, side=side, words=beside, gap=gap)
        return self._narrowest(wanted, *([at_edge] if anchor is None and not self.scope else []), by_words)

    def _item_around(self, span: Span) -> Span:
        """Return the innermost list item that holds the span, or else the span itself."""
        return max((item for item in self._items if item.start <= span.start and span.end <= item.end), default=span)

    def renumber(self, original: str) -> TextChange:
        """Count from 1 the items of the list that has changed since `original`, or else of the only numbered list."""
        were = {original[start:end] for start, end in spans_of(original, "list")}
        lists = spans_of(self.text, "list")
        edited = [each for each in lists if self.text[each.start : each.end] not in were]
        if not edited:
            edited = [each for each in lists if _ITEM_NUMBER.match(self.text[each.start : each.end].lstrip())]
            if edited[1:]:
                raise Refusal("It has several numbered lists, and I can't tell which to renumber. Give its new text.")
        found = outermost(self._items)
        inside = [item for item in found if len(edited) == 1 and edited[0].start <= item.start < edited[0].end]
        figures = [figure for item in inside if (figure := _ITEM_NUMBER.match(self.text, item.start))]
        if not inside or len(figures) < len(inside):
            raise Refusal("I can't tell how to renumber that list. Give its new text instead.")
        edits = [(Span(*figure.span(1)), str(number)) for number, figure in enumerate(figures, 1)]
        return self._narrowest(editing.splice(self.text, edits))

    def _break(self, span: Span, side: Side, gap: str) -> TextChange:
        at = span.start if side == "before" else span.end
        return self._narrowest(f"{self.text[:at].rstrip()}{gap}{self.text[at:].lstrip()}".strip())

    def _bullet(self, span: Span, side: Side) -> str:
        """Return the marker for a new list item. Only at the end of a numbered list is its number certain."""
        marker = LIST_MARKER.match(self.text, span.start)
        if not marker or len(marker["marker"]) == 1:
            return marker[0] if marker else ""
        last = next((item for item in outermost(self._items) if item.end == span.end), span)
        figure = _ITEM_NUMBER.match(self.text, last.start)
        if not figure or side == "before" or all(whole.end != span.end for whole in spans_of(self.text, "list")):
            raise Refusal("The list is numbered. Start the new item with its number.")
        return re.sub(r"\d+", str(int(figure[1]) + 1), marker[0])

    def _gap(self, new: Quotation, span: Span, side: Side, unit: str, *, beside: bool) -> str:
        """Return what is to stand between the new text and the passage, which is a `unit`."""
        words = new.text or ""
        if words.startswith(CLOSING_MARKS):
            return "" if side == "after" else " "
        is_item = new.unit == "item" or bool(LIST_MARKER.match(words)) or unit == "list" or (beside and unit == "item")
        if is_item and new.unit not in {"sentence", "word"}:
            return self._gap_in_list(span, side)
        if new.unit in {"paragraph", "line"}:
            return "\n\n" if new.unit == "paragraph" else "\n"
        if new.unit in {"sentence", "word"}:
            return " "
        ends_paragraph = (
            self.text[span.end : span.end + 2] in {"", "\n\n"} and self.text[span.end - 1 : span.end] in ".!?"
        )
        is_apart = (new.block and (unit == "rule" or (beside and ends_paragraph))) or (beside and unit == "paragraph")
        return "\n\n" if is_apart or "\n\n" in words else " "

    def _gap_in_list(self, span: Span, side: Side) -> str:
        """Return the gap between the items of the list beside the passage, or a blank line if there is no list."""
        for whole in spans_of(self.text, "list"):
            if whole.start < span.end <= whole.end if side == "after" else whole.start <= span.start < whole.end:
                starts = [item.start for item in self._items if whole.start < item.start < whole.end]
                return "\n\n" if starts and self.text[: starts[-1]].rstrip(" ").endswith("\n\n") else "\n"
        return "\n\n"

    def _narrowest(self, wanted: str, *candidates: TextChange) -> TextChange:
        """Return the first change that gives the wanted text: a candidate, a wider replacement or a whole text."""
        for change in (*candidates, *self._replacements(wanted)):
            with suppress(Refusal):
                if change.edit(self.text) == wanted:
                    return change
        return Amend(rule=self.entry.id, text=wanted)

    def _replacements(self, wanted: str) -> Iterator[Replace]:
        """Yield replacements of all that differs, with more and more of the words around it."""
        old, new = re.split(r"(\s+)", self.text), re.split(r"(\s+)", wanted)
        shorter = min(len(old), len(new))
        head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
        tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
        for context in (2, 6, 20):
            start, kept = max(head - context, 0), max(tail - context, 0)
            before, after = ("".join(each[start : len(each) - kept]).strip() for each in (old, new))
            yield Replace(rule=self.entry.id, old=before, new=after)
