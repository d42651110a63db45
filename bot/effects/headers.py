"""Reading the first lines of `when`, `every` and `ask`, and `limit:` lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from bot.effects import patterns
from bot.effects.checker import Checker
from bot.effects.statements import first_that_reads, not_understood, slot_kinds
from bot.effects.syntax import Phrase
from bot.engine.actions import Arg
from bot.engine.figures import WEEKDAYS, WeekTime, read_duration, read_week_time
from bot.engine.game import Game
from bot.engine.names import fold
from bot.engine.refusal import Refusal
from bot.engine.text import count, echo, escape, span
from bot.engine.timers import when
from bot.engine.vocabulary import Event
from models import GameRow, Usage

SHORTEST_PERIOD, SHORTEST_WAIT = timedelta(minutes=10), timedelta(minutes=1)


def read_length(text: str, shortest: timedelta = SHORTEST_WAIT) -> timedelta:
    """As in "3 days", "a day" or plain "day"."""
    text = re.sub(r"^(?:an? )?(?=[a-z])", "1 ", fold(text))
    length = read_duration(text)
    if length < shortest:
        raise Refusal(f"{echo(text)} is too short: the least is {span(shortest)}.")
    return length


@dataclass(frozen=True)
class Occasion:
    """An event, with its phrases read."""

    event: Event
    phrases: dict[str, Any]
    words: str

    def variables(self, game: Game, fact: object) -> dict[str, Any] | None:
        return self.event.bind(game, fact, **self.phrases) if isinstance(fact, self.event.fact) else None


def event_examples(game: Game) -> dict[str, str]:
    def example(event: Event) -> str:
        return re.sub(r"\|\w+|\[.*?\]", "", event.pattern).replace("{thing}", "points").replace("  ", " ").strip()

    return {event.pattern: example(event) for event in game.library.events if event.scope.in_force(game)}


def occasion(checker: Checker, phrase: Phrase) -> Occasion:
    game = checker.game

    def read(event: Event, slots: dict[str, Phrase]) -> Occasion:
        args = {name: kind for name, kind in slot_kinds(event.bind).items() if isinstance(kind, Arg)}
        return Occasion(
            event,
            {name: each.reading(partial(args[name].read, game)) for name, each in slots.items()},
            escape(phrase.text),
        )

    def readings() -> Iterator[Callable[[], Occasion]]:
        for event in game.library.events:
            for slots in patterns.readings(event.pattern, phrase) if event.scope.in_force(game) else ():
                yield partial(read, event, slots)

    found = first_that_reads(readings())
    if found is None:
        raise not_understood(phrase, {pattern: f"when {words}" for pattern, words in event_examples(game).items()})
    return found


@dataclass
class When:
    event: Phrase
    condition: Phrase | None = None
    once: bool = False
    #: How many; empty for "the next turn".
    turns: Phrase | None = None
    length: timedelta | None = None

    @property
    def limited(self) -> bool:
        return self.once or self.turns is not None or self.length is not None


def read_when(head: Phrase) -> When:
    first, *clauses = head.after(1, "an event").split(",")
    event, *condition = first.split("if", most=1)
    found = When(event, condition[0] if condition else None)
    for clause in clauses:
        if clause.words[0] == "if" and found.condition is None:
            found.condition = clause.after(1, "a condition")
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
    """Times of the week, or else a length of time between `shortest` and `longest`."""

    times: tuple[WeekTime, ...] = ()
    shortest: timedelta = timedelta(0)
    longest: timedelta = timedelta(0)

    def next_after(self, game: Game) -> datetime:
        if self.times:
            return min(time.after(game.clock, game.zone) for time in self.times)
        minutes = (self.longest - self.shortest) // timedelta(minutes=1)
        return (
            game.clock + self.shortest + timedelta(minutes=game.dice.roll(minutes + 1, "effects") - 1 if minutes else 0)
        )


def read_period(text: str) -> Period:
    text = fold(text)
    if daily := re.fullmatch(r"day (at .+)", text):
        return Period(tuple(read_week_time(f"{day} {daily[1]}") for day in WEEKDAYS))
    if text[:3].capitalize() in {day[:3] for day in WEEKDAYS} and not text.startswith("month"):
        return Period((read_week_time(text if " " in text else f"{text} 00:00"),))
    if between := re.fullmatch(r"([\d.]+)( [a-z]+)? to ([\d.]+)( [a-z]+)", text):
        ends = sorted(
            read_length(each, SHORTEST_PERIOD)
            for each in (between[1] + (between[2] or between[4]), between[3] + between[4])
        )
        return Period((), *ends)
    length = read_length(text, SHORTEST_PERIOD)
    return Period((), length, length)


@dataclass(frozen=True)
class Limit:
    """A period runs back from now, so "1 per week" means a week's wait."""

    times: int
    #: A length of time, "turn" or "game".
    per: timedelta | str

    @property
    def words(self) -> str:
        times = "once" if self.times == 1 else count(self.times, "time")
        return f"{times} {f'a {self.per}' if isinstance(self.per, str) else f'in {span(self.per)}'}"

    def objection(self, game: Game, key: str, owner: GameRow | None) -> str | None:
        marks = self._marks(game, key, owner)
        if len(marks) < self.times:
            return None
        if isinstance(self.per, str):
            return f"The limit is {self.words}."
        again = datetime.fromtimestamp(marks[-self.times], game.zone) + self.per
        return f"The limit is {self.words}: next {when(game, again)}."

    def use(self, game: Game, key: str, owner: GameRow | None) -> None:
        marks = [
            *self._marks(game, key, owner),
            game.record.turn if self.per == "turn" else int(game.clock.timestamp()),
        ]
        owner_id = owner.id if owner else 0
        (
            game.state.find(Usage, key, owner_id) or game.state.add(Usage(key=key, owner_id=owner_id, marks=[]))
        ).marks = marks

    def _marks(self, game: Game, key: str, owner: GameRow | None) -> list[int]:
        usage = game.state.find(Usage, key, owner.id if owner else 0)
        marks = usage.marks if usage else []
        if isinstance(self.per, timedelta):
            return [mark for mark in marks if mark > int((game.clock - self.per).timestamp())]
        return [mark for mark in marks if self.per == "game" or mark == game.record.turn]


def read_limit(text: str) -> Limit:
    found = re.fullmatch(r"(once|twice|[1-9][0-9]{0,2})(?: times?)? (?:per|an?|every|in) (.+)", fold(text))
    if not found:
        raise Refusal(f"{echo(text)} is not a limit. Write one like `1 per week`, `3 per turn` or `1 per game`.")
    times = {"once": 1, "twice": 2}.get(found[1]) or int(found[1])
    return Limit(times, found[2] if found[2] in {"turn", "game"} else read_length(found[2]))
