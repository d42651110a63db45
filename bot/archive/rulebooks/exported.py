"""Writes a game's rulebook as a Markdown document, and reads such a document back with nothing lost."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise

from bot.amendments.book import NUMBER, TAG, Book
from bot.archive.markup import as_markdown
from bot.archive.rulebooks.numbering import whole_number
from bot.archive.rulebooks.reading import FoundRule, Reading, check_count
from bot.text.markdown import echo
from bot.text.refusal import Refusal

_MARK = "<!-- Nomic Scribe rulebook -->"
#: This is above a text that its author wrote as Markdown. Every text is escaped alike, so none can break the document.
_IS_MARKDOWN = "<!-- Markdown -->"
_IMMUTABLE = " (Immutable)"
_DEEPEST_HEADING = 6
_HEADING = re.compile(rf"(#{{2,6}}) Rule ({NUMBER})(?:: (.*))?", re.ASCII)
_DETAILS = re.compile(r"<small>(.*)</small>")


def write_rulebook(name: str, book: Book, field_defaults: Mapping[str, str], in_markdown: Collection[int]) -> str:
    """Return a book as Markdown. `in_markdown` has the ids of the rules whose text is itself Markdown."""
    fields = ", ".join(f"{field} = {default}" if default else field for field, default in field_defaults.items())
    about = _details({"numbering": "outline" if book.outline else "", "fields": fields})
    parts = [f"# {as_markdown(name)}", about]
    for entry in book.entries:
        level = 2 + len(book.ancestors(entry))
        title = as_markdown(entry.title).replace(_IMMUTABLE.strip(), f"\\{_IMMUTABLE.strip()}")
        heading = f"Rule {entry.number}{f': {title}' if title else ''}{_IMMUTABLE if entry.immutable else ''}"
        parent = book.by_id[entry.parent].number if entry.parent and level > _DEEPEST_HEADING else ""
        own = {field: value for field, value in entry.fields.items() if field in field_defaults}
        parts += [
            f"{'#' * min(level, _DEEPEST_HEADING)} {heading}",
            _details({"parent": parent, "tag": entry.tag and f"%{entry.tag}", **own}),
            _IS_MARKDOWN if entry.text and entry.id in in_markdown else "",
            _escaped(entry.text),
        ]
    return "\n\n".join(filter(None, [*parts, _MARK])) + "\n"


def _details(values: Mapping[str, str]) -> str:
    details = " | ".join(as_markdown(f"{name}: {value}") for name, value in values.items() if value)
    return f"<small>{details}</small>" if details else ""


def _escaped(text: str) -> str:
    text = re.sub(r"(?m)^( *)([-=])(?=[-= ]*$)", r"\1\\\2", as_markdown(text))
    # Markdown joins consecutive lines unless the first ends in a backslash.
    return re.sub(r"(?<=[^\n])\n(?=[^\n])", "\\\\\n", text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~\n])", r"\1", text)


def read(text: str) -> Reading | None:
    """Return the rules of a document from `write_rulebook`, edited or not, or None for any other document."""
    lines = text.split("\n")
    if _MARK not in lines:
        return None
    lines = ["" if line == _MARK else line for line in lines]
    # The game's name is the only heading of the first level.
    first = 1 if lines[0].startswith("# ") else 0
    starts = [place for place in range(first, len(lines)) if re.match(r"#+ ", lines[place])]
    check_count(len(starts))
    reading, preamble = Reading(is_export=True), lines[first : min(starts, default=None)]
    details = _take_details(preamble, first)
    reading.is_outline = details.get("numbering") == "outline"
    fields = (each.partition("=") for each in details.get("fields", "").split(",") if each.strip())
    reading.field_defaults = {name.strip().lower(): default.strip() for name, _, default in fields}
    reading.skip(list(enumerate(preamble, first + 1)))
    above: dict[int, str] = {}
    for start, end in pairwise([*starts, len(lines)]):
        level, rule = _rule(lines[start], lines[start + 1 : end], start + 1)
        above = {each: number for each, number in above.items() if each < level}
        rule.parent = rule.parent or (above[max(above)] if above else None)
        above[level] = rule.shown
        reading.rules.append(rule)
    return reading


def _take_details(lines: list[str], before: int) -> dict[str, str]:
    """Return the details that these lines open with, and blank their line. `before` lines come ahead of them."""
    place = next((place for place, line in enumerate(lines) if line.strip()), None)
    if place is None or not (found := _DETAILS.fullmatch(lines[place].strip())):
        return {}
    lines[place], details = "", {}
    for detail in found[1].split(" | "):
        name, colon, value = _unescaped(detail).partition(":")
        if not colon:
            raise Refusal(f"Line {before + place + 1}: write {echo(detail)} as a name and a value, like `power: 3`.")
        details[name.strip().lower()] = value.strip()
    return details


def _rule(heading: str, body: list[str], line: int) -> tuple[int, FoundRule]:
    """Return the level of a rule's heading, and the rule."""
    heading = heading.rstrip()
    found = _HEADING.fullmatch(heading.removesuffix(_IMMUTABLE))
    if found is None:
        raise Refusal(
            f"Line {line}: in an exported rulebook, each heading starts a rule, as `## Rule 12: Tea` does. "
            f"Give {echo(heading)} a number like that, or put a backslash before it to keep it as text."
        )
    fields, shown = _take_details(body, line), str(int(found[2])) if found[2].isdecimal() else found[2]
    text = "\n".join(body).strip()
    rule = FoundRule(line, whole_number(shown), _unescaped(found[3] or ""), "", heading.endswith(_IMMUTABLE), shown)
    rule.text, rule.markdown = _unescaped(text.removeprefix(_IS_MARKDOWN)), text.startswith(_IS_MARKDOWN)
    rule.parent, rule.tag = fields.pop("parent", None), fields.pop("tag", "").lower().removeprefix("%")
    if rule.tag and not re.fullmatch(TAG, rule.tag):
        raise Refusal(f"Line {line}: rule {shown} can't have the tag {echo(rule.tag)}. Write one like %tea-time.")
    rule.fields, rule.is_section = fields, True
    return len(found[1]), rule
