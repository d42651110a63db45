"""Divides the book into screens of contents, so that no rule is more than three picks from the first screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.api import MENU_LIMIT, PAGE, Choice, Entry, count, escape, fits, number_order, shorten
from cogs.core.rulebook.editions import Edition

#: A part is some rules that are next to each other in the book.
Part = Sequence[Entry]
#: Two menus reach this many rules however they nest, because any two neighbouring parts have more than a menu holds.
_TWO_MENUS = 300
#: A screen with more rules than this lists its parts instead of every rule.
_MOST_LINES = 50
#: Discord trims the spaces at the start of a line, but not those after this.
_MARGIN = "\u200b"


def divide(rules: Part, *, is_first_screen: bool) -> list[Part]:
    """Return what a screen's menu offers: single rules, sections with their subrules, or runs of those."""
    if len(rules) <= MENU_LIMIT:
        return [[entry] for entry in rules]
    largest = _TWO_MENUS if is_first_screen or len(rules) > _TWO_MENUS else MENU_LIMIT
    parts = sections = list(_sections(rules, min(largest, len(rules) - 1)))
    size = MENU_LIMIT
    while len(parts) > MENU_LIMIT:
        parts, size = _runs(sections, size), 2 * size
    return parts


def _sections(rules: Part, largest: int) -> Iterator[Part]:
    """Yield each outermost rule with its subrules. One that has too many comes alone, and is followed by them."""
    ids = {entry.id for entry in rules}
    starts = [place for place, entry in enumerate(rules) if entry.parent not in ids]
    for start, end in pairwise([*starts, len(rules)]):
        if end - start <= largest:
            yield rules[start:end]
        else:
            yield [rules[start]]
            yield from _sections(rules[start + 1 : end], largest)


def _runs(sections: list[Part], size: int) -> list[Part]:
    """Join neighbouring sections for as long as they have at most `size` rules between them."""
    runs: list[list[Entry]] = []
    for section in sections:
        if not runs or len(runs[-1]) + len(section) > size:
            runs.append([])
        runs[-1] += section
    return list(runs)


def is_section(edition: Edition, part: Part) -> bool:
    """Return whether a part is one rule with all its subrules."""
    return len(part) == 1 or list(part[1:]) == list(edition.book.descendants(part[0].id))


def name_of(edition: Edition, part: Part) -> str:
    """Return a part's name as plain text, such as "2 Things" or "Rules 26 to 50"."""
    first, last = part[0], part[-1]
    if is_section(edition, part):
        return f"{first.number} {edition.name(first)}"
    if all(number_order(one.number) <= number_order(other.number) for one, other in pairwise(part)):
        return f"Rules {first.number} to {last.number}"
    return f"From “{edition.name(first, 30)}” to “{edition.name(last, 30)}”"


def rule_choice(edition: Edition, entry: Entry, detail: str = "") -> Choice:
    """Return the entry of a menu that opens a rule. It names the rule by its id, which no renumbering changes."""
    notes = [*filter(None, [detail]), *edition.marks(entry), *edition.details(entry)]
    return Choice(str(-entry.id), f"{entry.number} {edition.name(entry)}", " · ".join(notes))


def part_choice(edition: Edition, part: Part, address: str) -> Choice:
    """Return the entry of a menu that opens a part, or its rule if it has only one."""
    if len(part) == 1:
        return rule_choice(edition, part[0])
    return Choice(address, name_of(edition, part), f"{count(len(part), 'rule')}: {_sample(edition, part, 80)}")


def rule_line(edition: Edition, entry: Entry) -> str:
    """Return a rule's line in a list. The number is bold, so that Discord does not take it for a list's."""
    return " · ".join([f"**{entry.number}** {escape(edition.name(entry))}", *edition.marks(entry)])


def _sample(edition: Edition, part: Part, room: int) -> str:
    """Return the names of a part's outermost rules, or of a section's subrules."""
    inner = part[1:] if is_section(edition, part) else part
    names = (edition.name(section[0], 30) for section in _sections(inner, len(inner)))
    return shorten(", ".join(names), room)


def _part_lines(edition: Edition, part: Part, room: int) -> str:
    if len(part) == 1:
        return rule_line(edition, part[0])
    name = name_of(edition, part)
    lead, _, rest = name.partition(" ") if is_section(edition, part) else (name, "", "")
    marks = Counter(mark for entry in part if entry.id in edition.book.by_id for mark in edition.marks(entry))
    counted = (mark.replace(" ", f" {times} ", 1) for mark, times in marks.items())
    line = " · ".join([f"**{escape(lead)}** {escape(rest)}".strip(), count(len(part), "rule"), *counted])
    return f"{line}\n-# {escape(_sample(edition, part, room))}" if room else line


def _indented(edition: Edition, lines: list[tuple[Entry, str]]) -> str:
    depths = [len(edition.book.ancestors(entry)) for entry, _ in lines]
    indents = ["\u2003" * (depth - min(depths)) for depth in depths]
    return "\n".join(
        f"{_MARGIN}{indent}{line}" if indent else line for indent, (_, line) in zip(indents, lines, strict=True)
    )


def listed(edition: Edition, parts: list[Part]) -> str:
    """Return a screen's text, in as much detail as fits one page: every rule, or else a line or two for each part."""
    rules = [entry for part in parts for entry in part]
    if len(rules) <= _MOST_LINES:
        text = _indented(edition, [(entry, rule_line(edition, entry)) for entry in rules])
        if fits(text, PAGE):
            return text
    for room in (200, 80, 0):
        text = _indented(edition, [(part[0], _part_lines(edition, part, room)) for part in parts])
        if fits(text, PAGE):
            break
    return text
