"""Settles the numbers and the nesting of rules that came as separate records, such as JSON objects or files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.amendments.book import NUMBER, TAG
from bot.archive.rulebooks.nesting import positions
from bot.archive.rulebooks.numbering import whole_number
from bot.archive.rulebooks.reading import LONGEST_FIELD, FoundRule, Reading, check_count, renumbered, says_immutable
from bot.text.markdown import echo, escape, listing, shorten
from bot.text.refusal import Refusal

#: Matches a key or a name that is a rule's number, such as "rule_101".
NUMBERED = re.compile(rf"(?:rule|r)?[-_ #]*?(?<!^-)({NUMBER})(?:/\d+)?\.?", re.IGNORECASE)


@dataclass
class Record:
    """A record is what a file says of one rule, before its number is settled."""

    rule: FoundRule
    #: What the file calls it: a number, or else a name that becomes its tag.
    name: str = ""
    parent: str | None = None
    #: Its subrules, each as a record or by its name.
    children: list["Record | str"] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @property
    def number(self) -> str | None:
        found = NUMBERED.fullmatch(self.name.lower())
        return re.sub(r"\d+", lambda digits: str(int(digits[0])), found[1]) if found else None


def flattened(records: list[Record]) -> Iterator[Record]:
    for record in records:
        yield record
        yield from flattened([each for each in record.children if isinstance(each, Record)])


def settle(records: list[Record], reading: Reading) -> Reading:
    """Add the records to the reading as rules, with their own numbers if they have them, and by position if not."""
    every = list(flattened(records))
    check_count(len(every))
    # A program may have written whole numbers as floats.
    if all(each.name.endswith(".0") for each in every):
        for each in every:
            each.name, each.parent = each.name.removesuffix(".0"), each.parent and each.parent.removesuffix(".0")
    numbers = [each.number for each in every if each.number and each.rule.text and not each.rule.repealed]
    # In a tree, numbers that repeat are counted within each parent, or are a database's.
    is_tree = any(each.number and each.children for each in every)
    if numbers and not (is_tree and len(set(numbers)) < len(numbers)):
        _keep_numbers(records, None, "", reading)
    else:
        _number_by_position(records, every, reading)
    if unread := list(dict.fromkeys(key for each in every for key in each.unread)):
        reading.notes.append(f"Skipped these parts of the rules: {listing(map(echo, unread), most=30)}.")
    return reading


def _keep_numbers(records: list[Record], parent: str | None, category: str, reading: Reading) -> None:
    for record in records:
        rule, children = record.rule, [each for each in record.children if isinstance(each, Record)]
        if record.number is None and rule.text:
            problem = f"{echo(record.name)} is no rule number" if record.name else "the rule has no number"
            raise Refusal(f"{reading.where(rule)}: {problem}. Give each rule a number such as 101, 2.1 or 10a.")
        if record.number is None:
            said = says_immutable(rule.title)
            for child in children if said is not None else []:
                child.rule.immutable = bool(said)
            _keep_numbers(children, parent, rule.title if rule.title and said is None else category, reading)
            continue
        rule.shown, rule.number = record.number, whole_number(record.number)
        rule.parent = Record(rule, record.parent).number or record.parent if record.parent else parent
        rule.fields = ({"category": shorten(category, LONGEST_FIELD)} if category else {}) | rule.fields
        reading.rules.append(rule)
        _keep_numbers(children, rule.shown, category, reading)


def _number_by_position(records: list[Record], every: list[Record], reading: Reading) -> None:
    named = {each.name: each for each in every if each.name}
    claimed = {child for each in every for child in each.children if isinstance(child, str)}
    for record in (each for each in records if each.parent in named and each.name not in claimed):
        named[record.parent or ""].children.append(record)
    ordered: dict[int, tuple[int, Record]] = {}
    waiting = [(1, each) for each in reversed(records) if each.parent not in named and each.name not in claimed]
    while waiting:
        depth, record = waiting.pop()
        if id(record) not in ordered:
            ordered[id(record)] = depth, record
            children = (named.get(each) if isinstance(each, str) else each for each in reversed(record.children))
            waiting += [(depth + bool(record.rule.title or record.rule.text), each) for each in children if each]
    if lost := [each for each in every if id(each) not in ordered]:
        raise Refusal(f"{reading.where(lost[0].rule)}: {escape(lost[0].name)} is under itself.")
    # The root of a tree has no words of its own.
    kept = [(depth, each) for depth, each in ordered.values() if each.rule.title or each.rule.text]
    reading.rules += [replace(each.rule, shown=each.name or "?") for _, each in kept if each.rule.repealed]
    kept = [(depth, each) for depth, each in kept if not each.rule.repealed]
    for (_, record), shown in zip(kept, positions([depth for depth, _ in kept]), strict=True):
        rule, is_tag = record.rule, re.fullmatch(TAG, record.name)
        rule.shown, rule.number, rule.is_section = shown, len(reading.rules) + 1, True
        rule.tag, rule.title = (
            rule.tag or (record.name if is_tag else ""),
            rule.title or ("" if is_tag or record.number else record.name),
        )
        reading.rules.append(rule)
    had = next((each.name for _, each in kept if re.search(r"^-?\d|^[IVX]+$", each.name)), "")
    reading.notes.append(renumbered(had))
