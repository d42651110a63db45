"""Weighs the possible readings of a file against one another, and asks when none is clearly right."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.archive.rulebooks.reading import Reading
from bot.text.markdown import count, escape
from bot.text.refusal import Refusal

#: A rival with this share of the best reading's weight is close.
_CLOSE = 0.9
#: So few characters may be skipped without asking, however short the rules are.
_A_PREAMBLE = 300
_MOST_OFFERED = 5


@dataclass
class Candidate:
    """A candidate is one way to read a file."""

    #: What it takes for rules, in plain text, as in "12 headings".
    kind: str
    #: From 0 to 1, how surely what it takes for the start of a rule is one.
    trust: float
    #: How many characters it puts in rules, and how many it skips with no reason to give.
    kept: int
    unexplained: int
    #: Where its rules start. Two candidates that agree on this are the same reading.
    starts: frozenset[object]
    read: Callable[[], Reading]
    #: A sentence that says why it should be confirmed even if it has no rival.
    doubt: str = ""
    #: True if the document itself calls them rules, as in "Rule 7".
    is_explicit: bool = False

    @property
    def weight(self) -> float:
        return self.trust * self.kept / max(1, self.kept + self.unexplained)

    def __str__(self) -> str:
        share = self.unexplained / max(1, self.kept + self.unexplained)
        return self.kind + (f", skipping {share:.0%}" if self.unexplained else "")


class Unsure(Refusal):
    """The file can be read, but somebody must say how. `ways` describes each reading in plain text, likeliest first."""

    def __init__(self, problem: str, ways: list[str]) -> None:
        listed = (f"{number}. {escape(way)}" for number, way in enumerate(ways, 1))
        super().__init__("\n".join([f"{problem} Which reading is right?", *listed]))
        self.ways = ways


def choose(candidates: Iterable[Candidate], way: int | None = None) -> Reading:
    """Return the likeliest reading, or raise `Unsure` if that is in doubt. `way` picks one by its rank, from 1."""
    distinct: dict[frozenset[object], Candidate] = {}
    for each in sorted(candidates, key=lambda each: -each.weight):
        distinct.setdefault(each.starts, each)
    ranked = [each for each in distinct.values() if each.starts and each.weight][:_MOST_OFFERED]
    if not ranked:
        return Reading()
    ways, (best, *rivals) = [str(each) for each in ranked], ranked
    if way is not None and not 1 <= way <= len(ranked):
        raise Refusal(f"There is no reading {way}. That file has {count(len(ranked), 'reading')}.")
    if way is None and best.unexplained > max(best.kept, _A_PREAMBLE):
        raise Unsure("Most of that would be skipped.", ways)
    if way is None and rivals and rivals[0].weight > _CLOSE * best.weight:
        raise Unsure("That can be read in more than one way.", ways)
    if way is None and best.doubt:
        raise Unsure(best.doubt, ways)
    reading = ranked[(way or 1) - 1].read()
    reading.ways = ways
    return reading
