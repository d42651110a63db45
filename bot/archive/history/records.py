"""Holds what a file says of a game's past, as plain values."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from fractions import Fraction
from typing import NamedTuple

from dateutil import parser as dates

from bot.text.markdown import echo
from bot.text.refusal import Refusal

#: The most of each that one file may hold.
MOST_PROPOSALS, MOST_VERSIONS, MOST_VOTES = 5_000, 10_000, 100_000
_IN_FIGURES = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")


class Person(NamedTuple):
    """A person is someone whom a record names. Some records have their Discord id too."""

    name: str
    user_id: int | None = None
    #: Whether `name` is only made up from their id.
    is_nameless: bool = False


class PastVote(NamedTuple):
    """This is one person's vote. Its `word` is "yes", "no", "abstain" or any other word in lower case."""

    voter: Person
    word: str
    weight: Fraction = Fraction(1)


@dataclass
class PastProposal:
    """This is a proposal that was made before the game moved in. It may still be open."""

    #: Where it is in the file, such as "Line 4".
    where: str
    number: int
    #: "open", "passed", "defeated", "vetoed", "withdrawn" or "void".
    status: str
    text: str = ""
    title: str = ""
    author: Person | None = None
    posted_at: datetime | None = None
    decided_at: datetime | None = None
    votes: list[PastVote] = field(default_factory=list)
    #: The count of each word, where the record has no voters' names.
    totals: dict[str, Fraction] = field(default_factory=dict)
    #: What it does and to which rule, as `/propose` takes them. They matter only while it is open.
    kind: str = ""
    rule: str = ""


@dataclass
class PastVersion:
    """This is a rule as it stood after one change. What is None is taken to have been as it is today."""

    #: A name that all the versions of one rule share.
    rule: str
    at: datetime
    event: str
    #: This is None if the record has only the fact of the change.
    text: str | None
    number: str
    title: str | None = None
    tag: str | None = None
    fields: dict[str, str] | None = None
    #: Its place among its siblings, if the record has places. `parent` is then the `rule` that it is under, if any.
    position: Fraction | None = None
    parent: str | None = None
    #: Whether the book was an outline, which numbers its rules by their places.
    outline: bool = False
    markdown: bool = False
    by: str = ""
    proposal: int | None = None
    #: What the record says of the change.
    note: str = ""

    @property
    def stands(self) -> bool:
        """Return whether the rule was in force after this change."""
        return not self.event.startswith("repealed")


@dataclass
class History:
    """A history is all that was read of a game's past, with sentences on what was skipped or is not known."""

    proposals: list[PastProposal] = field(default_factory=list)
    #: Each rule's versions are in the order in which they were made.
    versions: list[PastVersion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def checked(self) -> "History":
        """Return this history, or refuse one that is past a limit or that has two proposals with one number."""
        for what, found, limit in (
            ("proposals", len(self.proposals), MOST_PROPOSALS),
            ("versions of rules", len(self.versions), MOST_VERSIONS),
            ("votes", sum(len(each.votes) for each in self.proposals), MOST_VOTES),
        ):
            if found > limit:
                raise Refusal(f"That has {found:,} {what}; the limit for one file is {limit:,}.")
        seen: dict[int, PastProposal] = {}
        for each in self.proposals:
            if (first := seen.setdefault(each.number, each)) is not each:
                raise Refusal(f"{each.where}: proposal {each.number} is also at {first.where.lower()}. List each once.")
        return self


def is_day_first(dates_typed: Iterable[str]) -> bool | None:
    """Return whether dates such as 23/03/2020 put the day first, or None unless they show it and all agree."""
    pairs = [(int(found[1]), int(found[2])) for typed in dates_typed if (found := _IN_FIGURES.match(typed))]
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def read_time(typed: str, zone: tzinfo, day_first: bool | None = None) -> datetime:
    """Read a date, with or without a time, or a Unix time. A date alone means its noon in `zone`."""
    if re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?", typed):
        return datetime.fromtimestamp(int(float(typed)), UTC)
    parts = _IN_FIGURES.match(typed)
    if parts and day_first is None and int(parts[1]) != int(parts[2]) and max(int(parts[1]), int(parts[2])) <= 12:
        raise Refusal(f"{echo(typed)} could be day first or month first. Write it like 2020-03-01.")
    with suppress(ValueError, OverflowError):
        # If the year, month or day was left out, parsing with two different defaults gives two different times.
        defaults = datetime(4, 1, 1, 12, tzinfo=zone), datetime(8, 3, 3, 12, tzinfo=zone)
        one, other = (
            dates.parse(typed[:40], default=each, dayfirst=bool(parts and day_first), tzinfos=_offset_in(zone))
            for each in defaults
        )
        if one == other and 1970 < one.year < 9000:
            return one.astimezone(UTC)
    raise Refusal(f"{echo(typed)} is not a date. Write one like 2020-03-01, or 2020-03-01 18:00.")


def _offset_in(zone: tzinfo) -> Callable[[str | None, int | None], tzinfo | int]:
    """Return a look-up for dateutil that takes a time with no stated offset to be in `zone`."""

    def look_up(name: str | None, offset: int | None) -> tzinfo | int:
        own_names = (datetime(2020, month, 1, tzinfo=zone).tzname() for month in (1, 7))
        if offset is None and name and name not in own_names:
            raise Refusal(f"{echo(name)} is not the game's time zone. Write its offset, as in 2020-03-01 18:00 -05:00.")
        return zone if offset is None else offset

    return look_up
