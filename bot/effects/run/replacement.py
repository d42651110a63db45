"""Describes what changes when new standing effects replace a rule's old ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, product, takewhile

from bot.effects.check.compiled import under
from bot.effects.check.standing_effects import TRIGGERS, StandingEffects
from bot.effects.parse.outline import Node
from bot.text.markdown import count, echo, escape
from models import Rule

NEW, CHANGED, GOES, STAYS = "New", "Changed", "Goes", "Stays"
_LOOK_AHEAD = 8
#: This is one of those verdicts, and the lines that describe the effect that it is about.
Entry = tuple[str, list[str]]


@dataclass(eq=False)
class Effect:
    """An effect is one of a rule's standing effects, with its description."""

    node: Node
    words: list[str]
    #: Whether its first line names it, as a definition's does. Any other block is known only by what it does.
    is_named: bool = False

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
    named = {each.node: [each.heading, *each.words[1:]] for each in checked.defined if each.rule is rule}
    return [
        Effect(node, named.get(node) or words or list(_lines_of(node)), node in named)
        for node, words in checked.described(rule)
    ]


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
    return effect.words[:1] if effect.is_named else effect.words


def _labelled(label: str, line: str) -> str:
    """Return a line with a label after its indent, as in "New: The action “Fish”."."""
    return f"{line.removesuffix(line.lstrip())}**{label}:** {line.lstrip()}"


def _verdict(old: Effect, new: Effect) -> Entry:
    if old.words != new.words:
        if old.words[0] == new.words[0]:
            return CHANGED, [new.words[0], *_difference(old.words[1:], new.words[1:])]
        return CHANGED, ["", *(f"  {line}" for line in _reworded(old.words, new.words))]
    if old.source == new.source:
        return STAYS, []
    # Descriptions leave out some things, such as a refusal's message.
    written = _difference(old.source, new.source)
    return CHANGED, [new.words[0], *(f"  {line}" for line in under("In how it is written:", written))]


def _blocks(lines: list[str]) -> list[list[str]]:
    """Split lines into blocks, each of which is a line followed by those that are indented beneath it."""
    depths = [len(line) - len(line.lstrip()) for line in lines]
    starts = [place for place, depth in enumerate(depths) if depth <= depths[0]]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _likeness(old: list[str], new: list[str]) -> float:
    """Return how alike two blocks' first lines are, from 0 to 1. Their bodies only break a tie."""
    if bool(old[1:]) != bool(new[1:]):
        return 0
    return _shared(old[0], new[0]) + _shared(" ".join(old), " ".join(new)) / 100


def _shared(old: str, new: str) -> float:
    was, now = set(old.split()), set(new.split())
    return 2 * len(was & now) / (len(was) + len(now))


def _reworded(old: list[str], new: list[str]) -> list[str]:
    return [_labelled("Was", old[0]), _labelled("Now", new[0]), *_difference(old[1:], new[1:])]


def _difference(old: list[str], new: list[str]) -> list[str]:
    """Return the lines that differ, beneath the first lines of the blocks that they are in.

    Each "Was" is followed by its own "Now". A block that is new, or that goes, is given whole under one label.
    """
    before, after, lines = _blocks(old), _blocks(new), list[str]()
    matcher = SequenceMatcher(None, [*map(tuple, before)], [*map(tuple, after)], autojunk=False)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        gone, came = ([], []) if kind == "equal" else (before[start:end], after[new_start:new_end])
        while gone or came:
            # Looking only a few blocks ahead keeps this quick on a long rule.
            pairs = product(enumerate(gone[:_LOOK_AHEAD]), enumerate(came[:_LOOK_AHEAD]))
            scores = {(at, to): _likeness(was, now) for (at, was), (to, now) in pairs}
            at, to = next((pair for pair in scores if _is_best_match(pair, scores)), (len(gone), len(came)))
            for label, block in [*((GOES, each) for each in gone[:at]), *((NEW, each) for each in came[:to])]:
                lines += [_labelled(label, block[0]), *block[1:]]
            for was, now in zip(gone[at : at + 1], came[to : to + 1], strict=True):
                if was[0] != now[0]:
                    lines += _reworded(was, now)
                elif inner := _difference(was[1:], now[1:]):
                    lines += [now[0], *inner]
            gone, came = gone[at + 1 :], came[to + 1 :]
    return lines


def _is_best_match(pair: tuple[int, int], scores: dict[tuple[int, int], float]) -> bool:
    """Return whether two blocks pass for versions of one, and neither is more like some other."""
    return scores[pair] >= max(0.5, *(score for (at, to), score in scores.items() if at == pair[0] or to == pair[1]))


def describe(name: str, entries: list[Entry], *, ends: bool) -> list[str]:
    """Return a heading about the named rule, and beneath it what is new, changed or gone, and how much stays."""
    lines = [
        line
        for wanted in (NEW, CHANGED, GOES)
        for verdict, words in entries
        if verdict == wanted
        for line in (_labelled(verdict, words[0]).rstrip(), *words[1:])
    ]
    if not lines:
        return [f"{name}'s standing effects stay as they are."]
    if kept := sum(verdict == STAYS for verdict, _ in entries):
        lines.append(f"{count(kept, 'other effect')} {'stays as it is' if kept == 1 else 'stay as they are'}.")
    return under(f"{name}'s standing effects {'end' if ends else 'change'}:", lines)
