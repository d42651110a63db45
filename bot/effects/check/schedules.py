"""Reads the phrases that say when and how often a block runs: lengths of time, periods, limits and `when` clauses."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from bot.effects import times, values
from bot.effects.check.calendar_times import CalendarTime, read_calendar_time
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame
from bot.effects.check.expressions import expression
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.times import NEVER, as_moment
from bot.engine.game import Game
from bot.engine.timers import when
from bot.text.markdown import count, echo, escape, span
from bot.text.names import fold
from bot.text.parsing import WEEKDAYS, WeekTime, read_duration, read_week_time, read_zone
from bot.text.refusal import Refusal
from models import GameRow, Usage

#: The shortest period of an `every` block, and the shortest length of any other wait.
SHORTEST_PERIOD, SHORTEST_WAIT = timedelta(minutes=10), timedelta(minutes=1)
#: Effects from the first release use these words for 30 and 365 days, and later ones for the calendar's.
LENGTH_OR_CALENDAR = {"month", "year"}
#: Each function numbers the calendar's periods of one unit. Day 1 was a Monday, so that is when weeks begin.
_CALENDAR: dict[str, Callable[[datetime], int]] = {
    "day": datetime.toordinal,
    "week": lambda at: (at.toordinal() - 1) // 7,
    "month": lambda at: at.year * 12 + at.month,
    "quarter": lambda at: at.year * 4 + (at.month - 1) // 3,
    "year": lambda at: at.year,
}


def read_length(text: str, shortest: timedelta = SHORTEST_WAIT) -> timedelta:
    """Read a length of time such as "3 days", "a day" or "day". Refuse one that is under `shortest`."""
    typed, text = text, re.sub(r"^(?:an? )?(?=[a-z])", "1 ", fold(text))
    try:
        length = read_duration(text)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(echo(text), echo(typed))) from None
    if length < shortest:
        raise Refusal(f"{echo(text)} is too short: the least is {span(shortest)}.")
    return length


def read_turns(text: str) -> int:
    """Read a number of turns, such as "turn", "a turn" or "3 turns"."""
    if not (found := re.fullmatch(r"(?:a |([1-9][0-9]{0,3}) )?turns?", fold(text))):
        raise Refusal("Write a whole number of turns, from 1 to 9999, like `3 turns`.")
    return int(found[1] or 1)


def length(checker: Checker, phrase: Phrase) -> Expression:
    """Check a length of time that is either written out, like `3 days`, or given as an expression."""
    try:
        wait = phrase.reading(read_length)
    except Mistake as not_written_out:
        if all(token.type in {"WORD", "NUMBER"} for token in phrase.tokens) and phrase.tokens[0].type == "NUMBER":
            raise
        try:
            return expression(checker, phrase, times.LENGTH)
        except Mistake as mistake:
            raise not_written_out if len(phrase) == 1 else mistake from None
    return Expression(times.LENGTH, lambda _: Fraction(round(wait.total_seconds())), span(wait))


@dataclass
class When:
    """This is the first line of a `when` block, split into its clauses but not yet checked."""

    event: Phrase
    condition: Phrase | None = None
    once: bool = False
    #: This is the number of turns. The phrase is empty for "the next turn".
    turns: Phrase | None = None
    length: timedelta | None = None
    #: A `forbid when` tells the player this.
    saying: Phrase | None = None

    @property
    def limited(self) -> bool:
        """Return whether the block ends by itself, which means that it is not a standing effect."""
        return self.once or self.turns is not None or self.length is not None


def read_when(head: Phrase) -> When:
    first, *clauses = head.after(1, "an event").split(",")
    event, *condition = first.split("if", most=1)
    found = When(event, condition[0] if condition else None)
    for clause in clauses:
        if clause.words[0] == "if" and found.condition is None:
            found.condition = clause.after(1, "a condition")
        elif clause.words[0] == "saying":
            found.saying = clause.after(1, "its text")
        elif clause.words in {("only", "once"), ("once",)}:
            found.once = True
        elif clause.words[:3] == ("for", "the", "next"):
            period = clause.after(3, "a number of turns or a length of time")
            if period.words[-1] in {"turn", "turns"}:
                found.turns = period.part(0, -1)
            else:
                found.length = period.reading(read_length)
        else:
            raise clause.mistake("After the event may come `if …`, `for the next 2 turns` and `only once`, each once.")
    return found


@dataclass(frozen=True)
class Period:
    """A period repeats at fixed times of the week or year, or after a random length from `shortest` to `longest`."""

    times: tuple[WeekTime | CalendarTime, ...] = ()
    shortest: timedelta = timedelta(0)
    longest: timedelta = timedelta(0)
    #: This names the zone of `times`, if it is not the game's.
    zone: str | None = None

    def next_after(self, game: Game) -> datetime:
        """Return when the period next comes round, counting from the game's clock. This may throw a die."""
        if self.times:
            return min(time.after(game.clock, ZoneInfo(self.zone) if self.zone else game.zone) for time in self.times)
        minutes = (self.longest - self.shortest) // timedelta(minutes=1)
        return (
            game.clock + self.shortest + timedelta(minutes=game.dice.roll(minutes + 1, "effects") - 1 if minutes else 0)
        )


def read_period(text: str, *, by_calendar: bool = False) -> Period:
    """Read what follows `every`, such as "3 days", "2 to 5 hours", "Monday 18:00" or "day at 9am UTC".

    A plain "month" or "year" is a length of time unless `by_calendar` is true.
    """
    text = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12:00", fold(text))
    text = re.sub(r"^week,? on (?=mon|tue|wed|thu|fri|sat|sun)", "", text)
    text = re.sub(r"^day at (?:12 )?midnight\b", "day at 00:00", text)
    if "midnight" in text.split():
        raise Refusal("Midnight could be either end of that day. Write 00:00 for its start, or 23:59 for its end.")
    if zoned := re.fullmatch(r"(.+(?:\d|[ap]m)) (utc|gmt|[a-z]+/[a-z /]+)", text):
        return replace(read_period(zoned[1]), zone=read_zone(zoned[2]))
    if (by_calendar or text not in LENGTH_OR_CALENDAR) and (dated := read_calendar_time(text)):
        return Period((dated,))
    if daily := re.fullmatch(r"day (at .+)", text):
        return Period(tuple(read_week_time(f"{day} {daily[1]}") for day in WEEKDAYS))
    if text[:3].capitalize() in {day[:3] for day in WEEKDAYS} and not text.startswith("month"):
        return Period((read_week_time(text if " " in text else f"{text} 00:00"),))
    if between := re.fullmatch(r"([\d.]+)( [a-z]+)? to ([\d.]+)( [a-z]+)", text):
        ends = sorted(
            read_length(each, SHORTEST_PERIOD)
            for each in (between[1] + (between[2] or between[4]), between[3] + between[4])
        )
        return Period((), ends[0], ends[1])
    length = read_length(text, SHORTEST_PERIOD)
    return Period((), length, length)


@dataclass(frozen=True)
class Limit:
    """A limit says how often something may be done. A length of time counts back from now, as a sliding window."""

    times: int
    #: This is a length of time, "turn", "game", or the name of the period that `counter` counts.
    per: timedelta | str
    #: For a period that the game's rules define, this gives the number of the current one.
    counter: Expression | None = None
    #: Everyone's uses count together.
    is_shared: bool = False
    #: With a `counter`, this gives when the next period begins, or None if that is not known.
    renews: Callable[[Game], datetime | None] = lambda _: None

    @property
    def words(self) -> str:
        """Return the limit in plain words, such as "once in 7 days"."""
        times = "once" if self.times == 1 else count(self.times, "time")
        shared = " for all players together" if self.is_shared else ""
        if isinstance(self.per, timedelta):
            return f"{times} in {span(self.per)}{shared}"
        return f"{times} {'each' if self.counter else 'a'} {escape(self.per)}{shared}"

    def objection(self, game: Game, key: str, owner: GameRow | None) -> str | None:
        """Return why the limit bars another use, or None. Uses are counted by key and owner (None for the game)."""
        marks = self._marks(game, key, owner)
        if len(marks) < self.times:
            return None
        if isinstance(self.per, timedelta):
            again: datetime | None = datetime.fromtimestamp(marks[-self.times], game.zone) + self.per
        else:
            again = self.renews(game)
        if again is None:
            return f"The limit is {self.words}{f': wait for the next {escape(str(self.per))}' if self.counter else ''}."
        return f"The limit is {self.words}: next {when(game, again)}."

    def use(self, game: Game, key: str, owner: GameRow | None) -> None:
        """Count one use against the limit."""
        marks = [
            *self._marks(game, key, owner),
            self._current_period(game) if self.counter or self.per == "turn" else int(game.clock.timestamp()),
        ]
        owner_id = owner.id if owner and not self.is_shared else 0
        (
            game.state.find(Usage, key, owner_id) or game.state.add(Usage(key=key, owner_id=owner_id, marks=[]))
        ).marks = marks

    def _marks(self, game: Game, key: str, owner: GameRow | None) -> list[int]:
        """Return the uses that still count, each as a timestamp or as the number of its turn or period."""
        usage = game.state.find(Usage, key, owner.id if owner and not self.is_shared else 0)
        marks = usage.marks if usage else []
        if isinstance(self.per, timedelta):
            return [mark for mark in marks if mark > int((game.clock - self.per).timestamp())]
        return [mark for mark in marks if self.per == "game" or mark == self._current_period(game)]

    def _current_period(self, game: Game) -> int:
        return int(self.counter.run(Frame(game))) if self.counter else game.record.turn


def read_limit(checker: Checker, text: str) -> Limit:
    """Read a limit such as "1 per week", "twice per turn" or "1 per Season", where Season is the game's own period."""
    if shared := re.fullmatch(r"(.+?),? (?:in all|in total|shared)", fold(text)):
        return replace(read_limit(checker, shared[1]), is_shared=True)
    found = re.fullmatch(r"(once|twice|[1-9][0-9]{0,2})(?: times?)? (?:per|an?|every|in) (.+)", fold(text))
    if not found:
        raise Refusal(f"{echo(text)} is not a limit. Write one like `1 per week`, `3 per turn` or `1 per game`.")
    most = {"once": 1, "twice": 2}.get(found[1]) or int(found[1])
    if found[2] in {"turn", "game"}:
        return Limit(most, found[2])
    period = checker.symbols.value("game", found[2])
    if period is None and (unit := re.fullmatch(rf"(?:calendar|game) ({'|'.join(_CALENDAR)})", found[2])):
        number_of = _CALENDAR[unit[1]]
        counter = Expression("number", lambda frame: number_of(frame.game.clock.astimezone(frame.game.zone)), "")
        return Limit(most, f"calendar {unit[1]}", counter, renews=partial(_next_by_calendar, number_of))
    if period is None or period.hidden:
        return Limit(most, read_length(found[2]))
    number = checker.symbols.value(period.type, "number") if values.is_row(period.type) else None
    if number is None and period.type != "number":
        raise Refusal(f"{echo(found[2])} is {values.a(period.type)}, and no period.")

    def current(frame: Frame) -> Any:
        own = period.get(frame.game, None)
        return number.get(frame.game, values.present(frame.game, own)) if number else own

    def renews(game: Game) -> datetime | None:
        start = checker.symbols.value(period.type, "next start") if number else None
        due = start.get(game, period.get(game, None)) if start else NEVER
        return None if due == NEVER else as_moment(game, due)

    return Limit(most, period.names[0], Expression("number", current, ""), renews=renews)


def _next_by_calendar(number_of: Callable[[datetime], object], game: Game) -> datetime:
    """Return the first midnight at which the calendar's day, week or longer unit has another number."""
    today = game.clock.astimezone(game.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    return next(day for days in range(1, 368) if number_of(day := today + timedelta(days)) != number_of(today))
