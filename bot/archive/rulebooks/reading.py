"""Holds what was found in a rulebook's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.text.markdown import echo, escape
from bot.text.refusal import MAX_RULES, Refusal

#: The keys and columns of a file that are kept as a rule's fields.
FIELDS = ("power", "category", "section", "tags", "keywords", "author", "proposer")
#: A longer value of a field is cut to this many characters.
LONGEST_FIELD = 100
#: These are the ways in which a cell or a key says yes and no.
YES, NO = {"true", "yes", "y", "1", "x"}, {"false", "no", "n", "0"}
#: Matches a word for a rule that is no longer in force.
REPEALED = r"repealed|superseded|superceded|revoked|rescinded|retired|obsolete|defunct|abolished|deprecated"
#: Matches a number and then a sentence.
_LIKE_A_RULE = re.compile(r"\W{0,6}(?i:rule |article )?\d{1,6}(?:\.\d+)*[a-z]?[.:)|]? \W*[A-Z].{0,80}?(?: [a-z]+){4}")


@dataclass
class FoundRule:
    """A found rule is one rule as it was read from a file."""

    line: int
    #: A whole number of its own, even if the book shows it as 2.1 or 10a.
    number: int
    title: str
    text: str
    immutable: bool = False
    #: Its number as the book shows it.
    shown: str = ""
    #: The shown number of the rule that it is a subrule of.
    parent: str | None = None
    tag: str = ""
    #: The book's own fields, such as power, by their names in lower case.
    fields: dict[str, str] = field(default_factory=dict)
    #: True for a heading that belongs in the book even if it has no text.
    is_section: bool = False
    #: True if its text is Markdown. A text with no formatting is plain, and every character stands for itself.
    markdown: bool = False
    #: The file that it came from, if the book is a folder.
    file: str = ""
    #: True if the book says that it is no longer in force. It is then left out, with a note.
    repealed: bool = False

    def __post_init__(self) -> None:
        self.shown = self.shown or str(self.number)

    @property
    def own_title(self) -> str:
        """The title without the number such as 2.1 that was put in front of it."""
        first, _, rest = self.title.partition(" ")
        return rest if first == self.shown and "." in first else self.title


@dataclass
class Reading:
    """A reading is all that was found in a rulebook's file."""

    #: The rules that have text.
    rules: list[FoundRule] = field(default_factory=list)
    #: Sentences about what was skipped or changed.
    notes: list[str] = field(default_factory=list)
    #: Sentences that say why the reading may be wrong. Show them where they can't be missed.
    doubts: list[str] = field(default_factory=list)
    #: The rules together with the headings that have no text, each after its parent.
    entries: list[FoundRule] = field(default_factory=list)
    #: True if the rules nest, and every number is its rule's position.
    is_outline: bool = False
    #: What a rule's `line` counts, as a message says it.
    counts: str = "Line"
    #: True for a game's own export, which states each rule's place, tag and fields, and how the book is numbered.
    is_export: bool = False
    #: True if the rules were the rows of a table.
    is_table: bool = False
    #: The ways in which the file could be read, in plain text. The likeliest is first.
    ways: list[str] = field(default_factory=list)
    #: The default of each field that an export defines, by the field's name.
    field_defaults: dict[str, str] = field(default_factory=dict)

    def where(self, rule: FoundRule) -> str:
        """Return where a rule is in the file, as the start of a sentence."""
        return escape(rule.file) if rule.file else f"{self.counts} {rule.line}"

    def skip(self, lines: Sequence[tuple[int, str]], why: str = "") -> None:
        """Add a note that these numbered lines were skipped. With no `why`, doubt it if one looks like a rule."""
        if filled := [(number, text) for number, text in lines if text.strip()]:
            where = line_numbers([(filled[0][0], filled[-1][0])])
            opening = next((text for _, text in filled if re.search(r"\w", text)), filled[0][1])
            self.notes.append(f"Skipped {where}{f' ({why})' if why else ''}: {echo(opening, 50)}")
            if not why and (like := next((each for each in filled if _LIKE_A_RULE.match(each[1])), None)):
                self.doubts.append(f"Line {like[0]} looks like a rule, but is skipped: {echo(like[1], 50)}")


def line_numbers(stretches: Sequence[tuple[int, int]]) -> str:
    """Return words such as "lines 3 to 9, 14" for stretches of lines, each given by its first and last."""
    words = ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in stretches)
    return f"line {words}" if words.isdecimal() else f"lines {words}"


def renumbered(old: str) -> str:
    """Return the note for rules that are numbered by position. `old` is one of the numbers that they had, if any."""
    if old:
        return f"The rules' own numbers, such as {echo(old)}, can't be kept, so they are numbered in order."
    return "The rules have no numbers, so they are numbered in order."


def check_count(candidates: int) -> None:
    """Refuse a file with far too many numbered lines, before any slow work is done on them.

    The limit is generous because lists and repeats may yet be taken out.
    """
    if candidates > 5 * MAX_RULES:
        raise Refusal(f"That has {candidates:,} numbered lines or headings; a game has at most {MAX_RULES:,} rules.")


def says_immutable(words: str) -> bool | None:
    """Return True if the words say "immutable", False if "mutable", and None if they say neither or both."""
    found = {bool(prefix) for prefix in re.findall(r"\b(im)?mutables?\b", words.lower())}
    return found.pop() if len(found) == 1 else None
