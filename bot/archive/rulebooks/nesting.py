"""Works out how a rulebook's rules nest, and gives a reading as the `Book` that amendments apply to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.amendments.applying import MAX_DEPTH
from bot.amendments.book import Book, Entry, number_order
from bot.archive.rulebooks.outline import PLAIN_LEVEL, Outline
from bot.archive.rulebooks.reading import FoundRule, Reading, says_immutable
from bot.archive.rulebooks.sifting import NO_RULES, prose_sections
from bot.text.refusal import Refusal

_CONTENTS_ENTRY = re.compile(r"\s*[-*] \[\**(?P<number>\d{1,3}(?:\.\d{1,3})*)\.? [^\[\]]*\]\(#(?P<anchor>[\w-]+)\)")


def heading_numbers(outline: Outline) -> dict[int, str]:
    """Return the number of each heading that is a rule or holds rules, by the index of its line.

    The numbers are those of the table of contents if it lists every such heading, and positions otherwise.
    """
    lines = outline.lines
    entries = (_CONTENTS_ENTRY.fullmatch(line.text) for line in lines if len(line.text) < 300)
    listed = {found["anchor"].lower(): found["number"] for found in entries if found}
    headings = [place for place, line in enumerate(lines) if 0 < line.level < PLAIN_LEVEL and not line.aside]
    wanted = {place for place, _ in prose_sections(outline) if lines[place].level < PLAIN_LEVEL}
    # A section that is still empty keeps its place, if it is not the document's title.
    first = min(wanted, default=len(lines))
    wanted |= {
        place
        for place, end in pairwise([*headings, len(lines)])
        if lines[place].anchor in listed
        or (
            place > first and not any(line.text for line in lines[place + 1 : end]) and _names_a_rule(lines[place].text)
        )
    }
    above: list[int] = []
    holders: set[int] = set()
    for place in headings:
        above = [each for each in above if lines[each].level < lines[place].level]
        holders.update(above if place in wanted else ())
        above.append(place)
    # The document's title, and a heading that says only which rules are mutable, are not sections of the book.
    holders = {each for each in holders - wanted if says_immutable(lines[each].text) is None}
    kept = [place for place in headings if place in wanted or place in holders]
    while kept and kept[0] in holders and all(lines[each].level > lines[kept[0]].level for each in kept[1:]):
        del kept[0]
    given = {place: listed.get(lines[place].anchor, "") for place in kept}
    if all(given.values()) and len(set(given.values())) == len(kept):
        return given
    return dict(zip(kept, positions([lines[place].level for place in kept]), strict=True))


def _names_a_rule(heading: str) -> bool:
    return bool(heading) and says_immutable(heading) is None and not NO_RULES.fullmatch(heading)


def positions(levels: list[int]) -> Iterator[str]:
    """Yield 1, 1.1, 1.2, 2 and so on for headings of these levels."""
    path: list[tuple[int, int]] = []
    for level in levels:
        earlier = 0
        while path and path[-1][0] >= level:
            earlier = path.pop()[1]
        path.append((level, earlier + 1))
        yield ".".join(str(position) for _, position in path)


def nest(entries: list[FoundRule], *, as_given: bool = False) -> tuple[list[FoundRule], bool]:
    """Give each rule its parent. Return the rules with each after its parent, and whether they form an outline.

    With `as_given`, the rules already have their parents and their order, whatever their numbers suggest.
    """
    numbers = {entry.shown for entry in entries}
    children: dict[str | None, list[FoundRule]] = {}
    for entry in entries:
        if not as_given and entry.parent is None:
            prefixes = (entry.shown.rsplit(".", cut)[0] for cut in range(1, entry.shown.count(".") + 1))
            entry.parent = next((prefix for prefix in prefixes if prefix in numbers), None)
        children.setdefault(entry.parent, []).append(entry)

    def under(parent: str | None, depth: int) -> Iterator[FoundRule]:
        for child in children.get(parent, []) if depth < MAX_DEPTH else []:
            yield child
            yield from under(child.shown, depth + 1)

    ordered = list(under(None, 0))
    if lost := numbers - {entry.shown for entry in ordered}:
        raise Refusal(
            f"Rule {min(lost)} is under a rule that is missing, or under itself, or nested more than {MAX_DEPTH} deep."
        )
    is_outline = (
        not as_given
        and len(children) > 1
        and all(
            {each.shown for each in siblings}
            == {f"{parent}.{n}" if parent else str(n) for n in range(1, len(siblings) + 1)}
            for parent, siblings in children.items()
        )
    )
    return sorted(ordered, key=lambda entry: number_order(entry.shown)) if is_outline else ordered, is_outline


def as_book(reading: Reading) -> Book:
    """Return the rules that were read, headings with no text included, with ids that count from 1."""
    ids: dict[str | None, int] = {rule.shown: index for index, rule in enumerate(reading.entries, 1)}
    entries = (
        Entry(
            ids[rule.shown],
            rule.shown,
            rule.own_title,
            rule.text,
            ids.get(rule.parent),
            rule.tag,
            rule.fields,
            rule.immutable,
        )
        for rule in reading.entries
    )
    return Book(tuple(entries), reading.is_outline)
