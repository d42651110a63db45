"""Begins and ends the periods that players' rules define, such as a season or a festival."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

from bot.api import (
    Absent,
    Arg,
    Fact,
    Game,
    Interrupted,
    LawChanged,
    Mechanic,
    Order,
    Refusal,
    RuleChanged,
    Tick,
    Value,
    escape,
    fold,
    lawmaking,
    when,
)
from bot.api.effects import Defined, Frame, isolation, schedules, times
from cogs.core.standing.blocks import check_unguarded, declared, declarer, definitions, in_effect, is_titled, key_named
from models.offices import Period

periods = Mechanic.load(__name__)

# These ticks make the old period end before the new one begins, when both are due at the same instant.
ending = periods.timer("period_ends", "A period ends", Tick.EXPIRY)
beginning = periods.timer("period_begins", "A period begins", Tick.PAYOUT)
ending.subject = beginning.subject = lambda game, period_id: game.state.need(Period, period_id).name


@dataclass(frozen=True)
class PeriodBegan(Fact):
    """A period that players defined has begun."""

    period: Period


@dataclass(frozen=True)
class PeriodEnded(Fact):
    """A period that players defined has ended."""

    period: Period


_row = partial(declared, Period)


def _read_start(_game: Game, typed: str) -> schedules.Period:
    return schedules.read_period(fold(typed).removeprefix("every "))


def _declare(game: Game, name: str, fields: dict[str, Any]) -> None:
    declarer(Period)(game, name, fields)
    period = _row(game, fold(name))
    if not (period.schedule or period.running or is_titled(game, PERIOD, period.key)):
        # One that is enacted anew begins as a new one does. Its numbers run on, since limits are counted by them.
        period.began_at = None


PERIOD = periods.blueprint(
    "period",
    handler="when it begins",
    variables={},
    fields={
        "starts": Arg("Such as: every Sunday at 00:00", _read_start),
        "lasts": Arg("A length of time", lambda _, typed: schedules.read_length(typed, schedules.SHORTEST_PERIOD)),
    },
    declare=_declare,
    lends=lambda name: [Value((name,), "period", lambda game, _: _row(game, fold(name)))],
)
Named = Annotated[str, Arg("A period", lambda game, typed: key_named(game, PERIOD, typed))]


def state_of(game: Game, period: Period) -> str:
    """Return a phrase that says whether the period is under way, and when that next changes."""
    if period.running:
        end, start, defined = ending.due(game, period), beginning.due(game, period), in_effect(game, PERIOD, period.key)
        # The next start cuts this one short, unless an `only if` may skip it.
        due = min(end, start) if end and start and defined and not defined.conditions else end or start
        return f"number {period.number}" + (f", until {when(game, due)}" if due else "")
    due = beginning.due(game, period)
    return f"the next begins {when(game, due)}" if due else "not under way"


periods.lend_type("period", Period, state_of, in_play=lambda game, period: is_titled(game, PERIOD, period.key))


def _renumber(_game: Game, period: Period, number: Fraction) -> None:
    if number.denominator != 1 or not 0 <= number <= 1_000_000_000:
        raise Refusal("A period's number is a whole one, from 0 to a billion.")
    period.number = int(number)


def _start(_game: Game, period: Period) -> Fraction:
    return times.of_moment(period.began_at) if period.began_at else times.NEVER


def _next_start(game: Game, period: Period) -> Fraction:
    return times.of_moment(due) if (due := beginning.due(game, period)) else times.NEVER


def _backdate(game: Game, period: Period, time: Fraction) -> None:
    period.began_at = times.as_moment(game, time)


@periods.values("period")
def parts_of_a_period(_game: Game) -> Iterable[Value]:
    yield Value(("number",), "number", lambda _, period: Fraction(period.number), _renumber)
    yield Value(("running",), "yes/no", lambda _, period: period.running)
    yield Value(("start",), times.TIME, _start, _backdate)
    yield Value(("began",), times.TIME, _start, _backdate, gives_way=True)
    yield Value(("next start",), times.TIME, _next_start)


def _end(game: Game, period: Period) -> None:
    """End the period if it is running, and handle all that this sets off before the next period can begin."""
    ending.cancel(game, period)
    if period.running:
        with game.savepoint():
            period.running = False
            game.say(f"⌛ {escape(period.name)} {period.number} ends.")
            game.hooks.report(PeriodEnded(period))


def _begin(game: Game, period: Period, defined: Defined) -> None:
    _end(game, period)
    period.number, period.running, period.began_at = period.number + 1, True, game.clock
    if "lasts" in defined.fields:
        ending.start(game, period, defined.fields["lasts"])
    game.say(f"⏳ {escape(period.name)} {period.number} begins.")
    if defined.body:
        isolation.guarded(game, defined.rule, partial(defined.body.run, Frame(game)))
    game.hooks.report(PeriodBegan(period))


@beginning.fires
def begin_on_time(game: Game, period_id: int) -> None:
    period = game.state.need(Period, period_id)
    if defined := in_effect(game, PERIOD, period.key):
        beginning.start(game, period, defined.fields["starts"].next_after(game))
        if all(isolation.worked_out(game, defined.rule, each.test, {}) for each in defined.conditions):
            _begin(game, period, defined)


@ending.fires
def end_on_time(game: Game, period_id: int) -> None:
    _end(game, game.state.need(Period, period_id))


@periods.verb("begin {period}", "begin Festival", cost=100)
def begin(game: Game, period: Named) -> None:
    check_unguarded(game, PERIOD, period)
    defined = in_effect(game, PERIOD, period)
    if defined is None:
        raise Absent("The rule of that period is suspended.")
    _begin(game, _row(game, period), defined)


@periods.verb("finish {period}", "finish Festival", cost=100)
def finish(game: Game, period: Named) -> None:
    check_unguarded(game, PERIOD, period)
    _end(game, _row(game, period))


@periods.event("{period} begins|starts", PeriodBegan)
@periods.event("{period} ends", PeriodEnded)
def _that_period(_game: Game, fact: PeriodBegan | PeriodEnded, period: Named) -> dict[str, Any] | None:
    return {} if fact.period.key == period else None


@periods.on(LawChanged, Order.LAST)
@periods.on(RuleChanged, Order.LAST)
def keep_up_with_the_law(game: Game, _changed: LawChanged | RuleChanged) -> None:
    set_the_timers(game)


@periods.on_start
def set_the_timers(game: Game) -> None:
    """Restart the timer of each period whose schedule has changed, and stop each period whose rule is gone."""
    for period in game.state.all(Period):
        if game.citation and (period.running or period.schedule) and period.key not in definitions(game, PERIOD):
            # The rest of the proposal may give the period to another rule.
            lawmaking.report_afterwards(game, LawChanged())
            continue
        defined = in_effect(game, PERIOD, period.key)
        starts = defined.fields.get("starts") if defined and game.record.started_at else None
        if period.schedule != _schedule_text(starts):
            beginning.cancel(game, period)
            if starts and period.began_at and not starts.times:
                # An amended length counts from when the latest period began.
                served = game.clock - period.began_at if period.schedule else timedelta(0)
                beginning.start(game, period, max(starts.next_after(game) - served, game.clock))
            elif starts:
                beginning.start(game, period, starts.next_after(game) if starts.times else timedelta(0))
            period.schedule = _schedule_text(starts)
        if defined and "lasts" not in defined.fields:
            ending.cancel(game, period)
        elif defined and period.running and not ending.row(game, period):
            ending.start(game, period, defined.fields["lasts"])
        if not is_titled(game, PERIOD, period.key):
            period.running = False
            ending.cancel(game, period)


def _schedule_text(starts: schedules.Period | None) -> str:
    """Return the schedule as text to store, so that a change to it can be noticed."""
    return ", ".join(map(str, [*starts.times, starts.shortest, starts.longest, starts.zone])) if starts else ""


@periods.on(Interrupted)
def return_to_the_calendar(game: Game, interrupted: Interrupted) -> None:
    """After a pause, put the periods that start by the calendar back on their usual days and times."""
    for period in game.state.all(Period) if interrupted.paused else ():
        defined = in_effect(game, PERIOD, period.key)
        if defined and (starts := defined.fields.get("starts")) and starts.times:
            beginning.start(game, period, starts.next_after(game))
