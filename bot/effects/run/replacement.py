"""Describes what changes when new standing effects replace a rule's old ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

from bot.effects.check.compiled import under
from bot.effects.check.standing_effects import TRIGGERS, StandingEffects
from bot.effects.parse.outline import Node
from bot.text.markdown import count, echo, escape
from models import Rule

NEW, CHANGED, GOES, STAYS = "New", "Changed", "Goes", "Stays"
#: This is one of those verdicts, and the lines that describe the effect that it is about.
Entry = tuple[str, list[str]]


@dataclass(eq=False)
class Effect:
    """An effect is one of a rule's standing effects, with its description."""

    node: Node
    words: list[str]

    @property
    def subject(self) -> tuple[str, ...]:
        """Return the opening words of its source, which say what it is about and outlast a change of its terms."""
        ends = {","} if self.node.word or "when" in self.node.head.words[:2] else {",", "if", "is", "as", "starting"}
        return tuple(takewhile(lambda word: word not in ends, self.node.head.words))

    @property
    def source(self) -> list[str]:
        return list(_lines_of(self.node))


def _lines_of(node: Node, indent: str = "") -> Iterator[str]:
    yield indent + escape(node.head.source[node.head.start : node.head.end].replace("\n", "↵"))
    for each in node.body or ():
        yield from _lines_of(each, f"{indent}  ")
    for each in node.branches:
        yield from _lines_of(each, indent)


def effects_of(checked: StandingEffects, rule: Rule) -> list[Effect]:
    """Return a rule's effects in order. One that failed its check is described by its source."""
    return [Effect(node, words or list(_lines_of(node))) for node, words in checked.described(rule)]


def compare(old: list[Effect], new: list[Effect], resetting: set[str]) -> list[Entry]:
    """Return a verdict on each new effect, and then on each old one that goes.

    `resetting` has the source of each block that changed something as it was declared. Even a block that is only
    repeated does that, if its item's price had been changed from elsewhere.
    """
    left, earlier = list(old), dict[Effect, Effect]()
    for key in (lambda each: (each.source, each.words)), (lambda each: each.words[0]), (lambda each: each.subject):
        keys = [key(each) for each in left]
        for effect in new:
            if effect not in earlier and (wanted := key(effect)) in keys:
                earlier[effect] = left.pop(place := keys.index(wanted))
                del keys[place]
    entries = [_verdict(earlier[each], each) if each in earlier else (NEW, each.words) for each in new]
    entries = [
        (CHANGED, each.words) if entry[0] == STAYS and each.node.text in resetting else entry
        for each, entry in zip(new, entries, strict=True)
    ]
    entries += [(GOES, _going(each)) for each in left]
    places = [old.index(earlier[each]) for each in new if each in earlier and each.node.word in TRIGGERS]
    return entries + ([(CHANGED, ["The order in which its blocks run."])] if places != sorted(places) else [])


def _going(effect: Effect) -> list[str]:
    if effect.node.word == "item":
        return [f"Any use of the item {echo(effect.node.head.part(1).text)}. The item and its prices stay."]
    # A definition's first line names it. Any other block is known only by what it does.
    return effect.words[:1] if effect.words[0].startswith("There is ") else effect.words


def _labelled(verdict: str, line: str) -> str:
    """Return an effect's first line after its verdict, as in "New: The action “Fish”."."""
    return (f"**{verdict}:** " + re.sub(r"^There is an? ([\w ]+), “", r"The \1 “", line)).rstrip()


def _verdict(old: Effect, new: Effect) -> Entry:
    if old.words != new.words:
        if old.words[0] == new.words[0]:
            return CHANGED, [new.words[0], *_difference(old.words[1:], new.words[1:])]
        first_lines = f"  **Was:** {old.words[0]}", f"  **Now:** {new.words[0]}"
        return CHANGED, ["", *first_lines, *_difference(old.words[1:], new.words[1:])]
    if old.source == new.source:
        return STAYS, []
    # Descriptions leave out some things, such as a refusal's message.
    written = _difference(old.source, new.source)
    return CHANGED, [new.words[0], *(f"  {line}" for line in under("In how it is written:", written))]


def _echoed_in(others: list[str], lines: list[str]) -> set[str]:
    """Return the lines that share at least half of their words with the others, and so pass for another version."""
    known = {word for line in others for word in line.split()}
    return {line for line in lines if 2 * len(known.intersection(line.split())) >= len(set(line.split()))}


def _difference(old: list[str], new: list[str]) -> list[str]:
    """Return the lines that differ, each with a label, beneath the first lines of the blocks that they are in."""
    labelled: list[tuple[str, str]] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, came = old[start:end], new[new_start:new_end]
        if kind == "equal":
            labelled += [("", line) for line in came]
            continue
        was, now = _echoed_in(came, gone), _echoed_in(gone, came)
        labelled += [("Was" if now and line in was else GOES, line) for line in gone]
        labelled += [("Now" if was and line in now else NEW, line) for line in came]
    kept, depth = [], 0
    for label, line in reversed(labelled):
        indent = len(line) - len(line.lstrip())
        if label or indent < depth:
            kept.append(f"{line[:indent]}**{label}:** {line.lstrip()}" if label else line)
            depth = indent
    return kept[::-1]


def describe(name: str, entries: list[Entry], *, ends: bool) -> list[str]:
    """Return a heading about the named rule, and beneath it what is new, changed or gone, and how much stays."""
    lines = [
        line
        for wanted in (NEW, CHANGED, GOES)
        for verdict, words in entries
        if verdict == wanted
        for line in (_labelled(verdict, words[0]), *words[1:])
    ]
    if not lines:
        return [f"{name}'s standing effects stay as they are."]
    if kept := sum(verdict == STAYS for verdict, _ in entries):
        lines.append(f"{count(kept, 'other effect')} {'stays as it is' if kept == 1 else 'stay as they are'}.")
    return under(f"{name}'s standing effects {'end' if ends else 'change'}:", lines)
