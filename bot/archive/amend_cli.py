"""Provides `scribe amend`, which applies a proposal to a rulebook's file for a keeper with no Discord."""

import re
import sys
import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.archive.cli import text_of
from bot.operating.cli import stopping_with_the_cause
from bot.text.markdown import count, escape, unescape
from bot.text.refusal import MAX_TEXT, Refusal, check_length

if TYPE_CHECKING:
    from bot.amendments.book import Book, Entry

app = typer.Typer()

_SOME_UNPLACED = 3


@app.command()
def amend(
    book: Annotated[Path, typer.Argument(help="A rulebook, in any form that `scribe rules` reads.")],
    proposal: Annotated[Path, typer.Argument(help="The proposal's text, as its author wrote it.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the changed book as `scribe rules` would.")] = False,
) -> None:
    """Show what a proposal does to a rulebook. No file is changed. Exits 3 if an instruction could not be placed."""
    from bot.amendments.applying import apply
    from bot.amendments.reader import read
    from bot.archive import rulebooks

    with stopping_with_the_cause():
        book_text, text = rulebooks.text_at(book), check_length(text_of(proposal), MAX_TEXT, escape(proposal.name))
        with Refusal.at(escape(book.name)):
            before = rulebooks.as_book(rulebooks.read_rulebook(book_text))
        reading = read(text, before)
        after = apply(before, reading.changes)
    printed = rulebooks.as_json(after) if as_json else "\n\n".join(_differences(before, after)) or "No rule changes."
    sys.stdout.buffer.write(f"{printed}\n".encode())
    sys.stdout.flush()
    if not reading.changes and not reading.unplaced:
        typer.echo("The proposal has no instruction that changes the rules.", err=True)
    for each in reading.unplaced:
        typer.echo(f"\nNot placed:\n{textwrap.indent(each.passage, '    ')}\n{unescape(each.reason)}", err=True)
    if reading.unplaced:
        typer.echo(f"\n{count(len(reading.unplaced), 'instruction')} left for you to apply.", err=True)
        raise typer.Exit(_SOME_UNPLACED)


def _differences(before: "Book", after: "Book") -> Iterator[str]:
    """Yield a few lines for each rule that is repealed, new or changed."""
    for old in before.entries:
        if old.id not in after.by_id:
            yield "\n".join([f"Repealed: {_heading(old)}", *_changed_lines(old.text, "")])
    moved = _moved(before, after)
    for new in after.entries:
        facts = _facts(after, new)
        if new.id not in before.by_id:
            given = [f"  {name}: {value}" for name, value in facts.items() if value and name not in {"number", "title"}]
            yield "\n".join([f"Enacted: {_heading(new)}", *given, *_changed_lines("", new.text)])
            continue
        old = before.by_id[new.id]
        earlier = _facts(before, old)
        lines = [
            f"  {name}: {earlier.get(name) or 'none'} → {facts.get(name) or 'none'}"
            for name in earlier | facts
            if earlier.get(name) != facts.get(name) and name != "under"
        ]
        if new.id in moved or new.parent != old.parent:
            lines.append(f"  moved: {_place(after, new)}")
        if lines := [*lines, *_changed_lines(old.text, new.text)]:
            yield "\n".join([f"Changed: {_heading(new)}", *lines])


def _heading(entry: "Entry") -> str:
    return f"rule {entry.number} ({entry.title})" if entry.title else f"rule {entry.number}"


def _facts(book: "Book", entry: "Entry") -> dict[str, str]:
    under = "" if entry.parent is None else _heading(book.by_id[entry.parent])
    own = {"number": entry.number, "title": entry.title, "tag": entry.tag, "under": under}
    return {**entry.fields, **own, "immutable": "yes" if entry.immutable else ""}


def _moved(before: "Book", after: "Book") -> set[int]:
    """Return the ids of the fewest rules whose moving explains the new order."""
    old, new = ([entry.id for entry in book.entries] for book in (before, after))
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return set(new) - {rule for block in blocks for rule in new[block.b : block.b + block.size]}


def _place(book: "Book", entry: "Entry") -> str:
    siblings = book.children(entry.parent)
    if index := siblings.index(entry):
        return f"after {_heading(siblings[index - 1])}"
    return "to the start" if entry.parent is None else f"first under {_heading(book.by_id[entry.parent])}"


def _changed_lines(old: str, new: str) -> Iterator[str]:
    """Yield each paragraph or list item that differs, after "- " as it was and after "+ " as it is."""
    was, now = ([line for line in re.split(r"\n+", text) if line] for text in (old, new))
    for operation, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
        if operation != "equal":
            yield from (f"- {line}" for line in was[start:end])
            yield from (f"+ {line}" for line in now[new_start:new_end])
