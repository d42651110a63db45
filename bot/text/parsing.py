"""Reads typed numbers, shares, lengths of time and times of the week, and refuses what is ambiguous."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from fractions import Fraction
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import pytimeparse2
from dateutil.relativedelta import relativedelta

from bot.text.markdown import echo, listing
from bot.text.names import fold, hint
from bot.text.refusal import MAX_NUMBER, Refusal

#: The names of the days, in the order of `datetime.weekday`.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
#: The longest length of time that can be typed.
LONGEST = timedelta(days=3650)
_NUMBER = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+|\d*\.\d+|\d+/\d*[1-9]\d*)", re.ASCII)
_WEEK_TIME = re.compile(r"([a-z]{3,})(?: at)? (\d{1,2})(?::(\d\d))? ?(am|pm)?", re.ASCII)


class OutOfRange(Refusal):
    """A number is beyond those that the bot can keep."""


def bounded(number: Fraction) -> Fraction:
    """Return the number, rounded to nine places if it is too fine to keep exactly. Refuse it if it is too large."""
    if abs(number) > MAX_NUMBER:
        raise OutOfRange(f"That number is too large: the limit is {MAX_NUMBER:,}.")
    return round(number, 9) if number.denominator > MAX_NUMBER else number


def read_number(text: str) -> Fraction:
    """Read a number such as 3, 1,000, 2.5 or 1/3 exactly, or refuse."""
    text = text.strip()
    if not _NUMBER.fullmatch(text):
        raise Refusal(f"{echo(text)} is not a number. Write one like 3, 2.5 or 1/3.")
    if len(text) > 60:
        raise Refusal(f"That number is too large: the limit is {MAX_NUMBER:,}.")
    number = Fraction(text.replace(",", ""))
    if bounded(number) != number:
        raise OutOfRange("That fraction is too fine to keep exactly. Round it.")
    return number


def read_figure(text: str) -> Fraction:
    """Read an amount as `read_number` does. It may also end in k for thousands, as in 2k or 1.5k."""
    if thousands := re.fullmatch(r"(.*\d)k", text.strip(), re.IGNORECASE):
        return bounded(read_number(thousands[1]) * 1000)
    return read_number(text)


def read_whole(text: str) -> int:
    """Read a whole number, which may start with "#", or refuse."""
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    number = read_number(text.strip().removeprefix("#"))
    if number.denominator != 1:
        raise Refusal(f"{echo(text)} is not a whole number.")
    return number.numerator


def read_flag(text: str) -> bool:
    word = fold(text)
    if word not in {"yes", "no", "on", "off", "true", "false"}:
        raise Refusal(f"{echo(text)} is neither yes nor no.")
    return word in {"yes", "on", "true"}


def read_share(text: str) -> Fraction:
    """Read a share from 0 to 1, such as 56% or 2/3, or refuse."""
    text = text.strip()
    share = read_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= share <= 1:
        raise Refusal(f"A share runs from 0% to 100%, written like 56% or 2/3; {echo(text)} is outside that.")
    return share


def read_duration(text: str) -> timedelta:
    """Read a length of time such as "5 hours" or "1 day and 2 hours", or refuse. It must have a unit."""
    # The library would take a bare 72 as seconds and 1:30 as minutes, which no player means.
    has_unit = len(text) <= 60 and re.fullmatch(r"\s*\d[\w\s.,]*[a-z]\s*", text.lower())
    seconds = pytimeparse2.parse(text.replace(" and ", " ").strip()) if has_unit else None
    if not isinstance(seconds, int | float):
        raise Refusal(f"{echo(text)} is not a length of time. Write one like 5 hours, 3 days or 1 week.")
    if seconds > LONGEST.total_seconds():
        raise Refusal(f"{echo(text)} is too long: the limit is {LONGEST.days} days.")
    return timedelta(seconds=round(seconds))


@dataclass(frozen=True)
class WeekTime:
    """This is a time that comes round each week, such as Saturday 23:59. Weekday 0 is Monday."""

    weekday: int
    at: time

    def __str__(self) -> str:
        return f"{WEEKDAYS[self.weekday]} {self.at:%H:%M}"

    def after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """Return the first time after `moment` at which clocks in `zone` show this day and time."""
        today = moment.astimezone(zone).date()
        day = today + timedelta(days=(self.weekday - today.weekday()) % 7)
        times = (datetime.combine(day + timedelta(weeks=weeks), self.at, zone).astimezone(UTC) for weeks in (0, 1))
        return next(each for each in times if each > moment)


def read_week_time(text: str) -> WeekTime:
    if found := _WEEK_TIME.fullmatch(fold(text)):
        days = [index for index, day in enumerate(WEEKDAYS) if f"{day.lower()}s".startswith(found[1])]
        hour, minute, half = int(found[2]), int(found[3] or 0), found[4]
        if days and minute < 60 and (1 <= hour <= 12 if half else hour < 24 and found[3]):
            return WeekTime(days[0], time(hour % 12 + (12 if half == "pm" else 0) if half else hour, minute))
    raise Refusal(f"{echo(text)} is not a time of the week. Write one like Saturday 23:59.")


@dataclass(frozen=True)
class WeekTimes(WeekTime):
    """These are several times that come round each week. The first is `weekday` and `at`."""

    others: tuple[WeekTime, ...]

    def __str__(self) -> str:
        return listing([WeekTime.__str__(self), *map(str, self.others)], "or")

    def after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        return min(WeekTime.after(self, moment, zone), *(each.after(moment, zone) for each in self.others))


def read_week_times(text: str) -> WeekTime:
    """Read one time of the week or several, as in "Monday 9:00, Friday 18:00" or "Monday and Thursday 20:00"."""
    found: list[WeekTime] = []
    for part in reversed(re.split(r"\s*,\s*(?:(?:and|or) )?| (?:and|or) ", text.strip())):
        found.append(read_week_time(f"{part} {found[-1].at:%H:%M}" if found and part.isalpha() else part))
    first, *others = sorted(set(found), key=lambda each: (each.weekday, each.at))
    if others[13:]:
        raise Refusal("Give at most 14 times of the week.")
    return WeekTimes(first.weekday, first.at, tuple(others)) if others else first


def read_moment(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    """Read a time that has not passed, such as "now", "in 3 hours", "Saturday 23:59" or "2026-03-01 18:00"."""
    words = fold(text)
    if words == "now":
        return now
    if _WEEK_TIME.fullmatch(words):
        return read_week_time(words).after(now, zone)
    if not re.match(r"\d{4}-", words):
        return now + read_duration(words.removeprefix("in "))
    try:
        moment = datetime.strptime(words, "%Y-%m-%d %H:%M").replace(tzinfo=zone)
    except ValueError:
        raise Refusal(f"{echo(text)} is not a date and time. Write one like 2026-03-01 18:00.") from None
    if not now <= moment <= now + LONGEST:
        raise Refusal(f"{echo(text)} must be between now and {LONGEST.days} days ahead.")
    return moment.astimezone(UTC)


def months_after(moment: datetime, months: int, zone: ZoneInfo) -> datetime:
    """Return the same local time some calendar months later, on the month's last day if it is too short."""
    return (moment.astimezone(zone) + relativedelta(months=months)).astimezone(UTC)


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def read_zone(text: str) -> str:
    """Return the name of an IANA time zone, given that name in any case or just its city."""
    wanted = fold(text[:100])
    exact = [name for name in zone_names() if fold(name) == wanted]
    if found := exact or [name for name in zone_names() if fold(name).endswith(f"/{wanted}")]:
        return found[0]
    suggestion = hint(text, zone_names()) or " Name one like Europe/London or America/New\\_York."
    raise Refusal(f"There is no time zone called {echo(text)}.{suggestion}")


@dataclass(frozen=True)
class Threshold:
    """A threshold is the share of the votes that a proposal needs to pass."""

    #: None means a plurality: more votes than each other choice.
    share: Fraction | None
    #: Whether the share must be exceeded, and not just reached.
    strict: bool

    def needed(self, votes: Fraction | int) -> int:
        """Return the fewest whole votes, out of `votes`, that meet the threshold. It must have a share."""
        assert self.share is not None
        exact = self.share * votes
        return int(exact) + 1 if self.strict or exact.denominator != 1 else int(exact)


def spell_threshold(text: str) -> str:
    """Return a typed threshold in its stored form: "plurality", or "more than" or "at least" and a share."""
    words = fold(text).removeprefix("a ")
    named = {
        "plurality": "plurality",
        "majority": "more than 50%",
        "simple majority": "more than 50%",
        "unanimity": "at least 100%",
        "unanimous": "at least 100%",
    }
    if words in named:
        return named[words]
    found = re.fullmatch(r"(more than|over|at least)? ?([\d./]+ ?%?)", words)
    if not found:
        raise Refusal(f"{echo(text)} is no threshold. Write one like 2/3, more than 50%, unanimity or plurality.")
    strict = found[1] in {"more than", "over"}
    if read_share(found[2]) == 1 and strict:
        raise Refusal("Nothing could pass by more than 100%.")
    return f"{'more than' if strict else 'at least'} {found[2].replace(' ', '')}"


def read_threshold(text: str) -> Threshold:
    spelled = spell_threshold(text)
    if spelled == "plurality":
        return Threshold(None, strict=True)
    return Threshold(read_share(spelled.split()[-1]), strict=spelled.startswith("more"))
