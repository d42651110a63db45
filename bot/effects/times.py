"""Converts times and lengths of time, which the language holds as numbers of seconds."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from dateutil import parser

from bot.engine.game import Game
from bot.text.markdown import echo, span, stamp
from bot.text.parsing import LONGEST
from bot.text.refusal import Absent, Refusal

#: The names of the language's types for a moment and for a length of time.
TIME, LENGTH = "time", "length of time"
#: The seconds in each unit of time.
UNITS = {"minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800, "month": 30 * 86_400, "year": 365 * 86_400}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
#: `never` is earlier than any date, so whatever has never happened counts as long ago.
NEVER = Fraction(-(10**12))
_FIRST_YEAR, _LAST_YEAR = 1900, 2999
#: A length of time beyond this many seconds can only have been counted from `never`.
_AGES = 10**11


def _keeping_type(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: Endless(result) if (result := method(*operands)) else result


class Endless(Fraction):
    """This value was counted from `never`, and so is whatever is worked out from it, unless that is 0.

    It is large enough to compare rightly with any real value, but it is no amount.
    """

    __add__, __radd__, __sub__, __rsub__, __mul__, __rmul__, __truediv__, __mod__, __pow__, __neg__, __abs__ = (
        _keeping_type(getattr(Fraction, f"__{name}__"))
        for name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "mod", "pow", "neg", "abs")
    )

    def __rtruediv__(self, other: Any) -> Any:
        return Fraction(0)


def operand(kind: str, value: Fraction) -> Fraction:
    """Return a value ready for arithmetic, as an `Endless` if it is `never` or a length counted from it."""
    return Endless(value) if kind in {TIME, LENGTH} and abs(value) > _AGES else value


def check_finite(kind: str, value: object) -> None:
    """Refuse to pay or store a number that was counted from `never`."""
    if kind == "number" and isinstance(value, Endless):
        raise Refusal(
            "That counts time from something that has never happened, so it has no end. Cap it, as in "
            "`lowest(…, 7)`, or count from `highest(last time(…), player's joined)`."
        )


def of_moment(moment: datetime) -> Fraction:
    """Convert a datetime to the language's time, which is whole seconds since 1970."""
    return Fraction((moment - _EPOCH) // timedelta(seconds=1))


def as_moment(game: Game, time: Fraction) -> datetime:
    """Convert a time to a datetime in the game's zone. Raise `Absent` for one off the calendar, such as `never`."""
    if not _is_a_date(time):
        raise Absent("That time is not on the calendar.")
    return (_EPOCH + timedelta(seconds=int(time))).astimezone(game.zone)


def _is_a_date(time: Fraction) -> bool:
    return _FIRST_YEAR - 1 <= 1970 + time / 31_556_952 <= _LAST_YEAR + 2


def as_wait(length: Fraction) -> timedelta:
    """Convert a length of time to a timer's delay. That is at least a minute, so no rule can loop on one instant."""
    if length > LONGEST.total_seconds():
        raise Refusal(f"That wait is too long: the limit is {LONGEST.days} days.")
    return timedelta(seconds=max(int(length), 60))


def date(game: Game, year: Fraction, month: Fraction, day: Fraction) -> Fraction:
    """Return the start of a day in the game's zone. Days and months overflow, so 29 February is usually 1 March."""
    years, month_index = divmod(int(month) - 1, 12)
    if not _FIRST_YEAR <= year + years <= _LAST_YEAR or abs(day) > 10_000:
        raise Refusal(f"A date falls in the years {_FIRST_YEAR} to {_LAST_YEAR}.")
    return of_moment(datetime(int(year) + years, month_index + 1, 1, tzinfo=game.zone) + timedelta(days=int(day) - 1))


def start(unit: str, game: Game, time: Fraction) -> Fraction:
    """Return when the calendar day, week or month of this time began in the game's zone. A week begins on Monday."""
    at = as_moment(game, time)
    day = {"day": at.day, "week": at.day - at.weekday(), "month": 1}[unit]
    return date(game, Fraction(at.year), Fraction(at.month), Fraction(day))


def read_time(game: Game, typed: str) -> Fraction:
    """Read an ISO 8601 date, with or without a time of day. It is in the game's zone unless it gives an offset."""
    try:
        moment = parser.isoparse(typed.strip())
    except (ValueError, OverflowError):
        moment = None
    if moment is None or not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
        raise Refusal(f"{echo(typed)} is not a date. Write one like 2026-03-01, or 2026-03-01 18:00.")
    return of_moment(moment if moment.tzinfo else moment.replace(tzinfo=game.zone))


def show(game: Game, kind: str, seconds: Fraction, *, plain: bool = False) -> str:
    """Format a time or a length of time. A time is a Discord timestamp unless `plain` is set."""
    if kind == LENGTH:
        sign = "−" if seconds < 0 else ""
        return (
            "ages" if isinstance(operand(kind, seconds), Endless) else sign + span(timedelta(seconds=int(abs(seconds))))
        )
    if not _is_a_date(seconds):
        return "never"
    moment = as_moment(game, seconds)
    return f"{moment:%Y-%m-%d %H:%M}" if plain else stamp(moment)
