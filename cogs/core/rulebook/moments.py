"""Reads a moment in the game's past: a date, a turn, a proposal or the end of a round."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from dateutil import parser as dates
from sqlalchemy import ColumnElement, func

from bot.api import Arg, Game, Refusal, echo, fold
from models import Proposal, Round, RuleVersion


@dataclass(frozen=True)
class Moment:
    """A moment in the game's past has a name, such as "turn 4". Each rule then stood as its last in `versions`."""

    words: str
    versions: list[RuleVersion]


def _read_date(typed: str) -> date:
    if re.fullmatch(r"\d{1,2}[/.-]\d{1,2}([/.-]\d{2,4})?", typed):
        raise Refusal(f"{echo(typed)} could be day first or month first. Write it like 2026-03-01.")
    with suppress(ValueError, OverflowError):
        # If the year, month or day was left out, parsing with two different defaults gives two different dates.
        defaults = datetime(4, 1, 1, tzinfo=UTC), datetime(8, 3, 3, tzinfo=UTC)
        first, second = (dates.parse(typed, default=each, ignoretz=True).date() for each in defaults)
        if first == second and 1970 < first.year < 9000:
            return first
    raise Refusal(f"{echo(typed)} is no point in the game. Write a date like 2026-03-01, `turn 4` or `proposal 12`.")


def end_of_round(game: Game, number: int) -> Moment:
    """Return the moment at which a round ended, before anything was cleared. Refuse if it has not ended."""
    mark = next((each.law_mark for each in game.state.all(Round) if each.number == number), None)
    if mark is None:
        raise Refusal(f"No round {number} has ended. `/rounds` lists them.")
    return _moment(game, f"round {number}", RuleVersion.id <= mark)


def _moment(game: Game, words: str, by_then: ColumnElement[bool]) -> Moment:
    every = game.state.select(RuleVersion)
    latest = every.with_only_columns(func.max(RuleVersion.id)).where(by_then).group_by(RuleVersion.rule_id)
    first = latest.with_only_columns(RuleVersion.rule_id).order_by(func.min(RuleVersion.id))
    found = {each.rule_id: each for each in game.state.query(every.where(RuleVersion.id.in_(latest)))}
    return Moment(words, [found[rule_id] for rule_id in game.state.session.scalars(first)])


def _after_imported(game: Game, proposal: Proposal) -> Moment:
    """Return the moment when an imported proposal was decided, or later if the record has its changes later."""
    imported = game.state.query(game.state.select(RuleVersion).where(RuleVersion.imported).order_by(RuleVersion.id))
    until = max(
        [proposal.decided_at or proposal.posted_at, *(each.at for each in imported if each.proposal == proposal.number)]
    )
    if by_then := [each for each in imported if each.at <= until]:
        return Moment(proposal.name, by_then)
    raise Refusal(
        f"{proposal.capital_name} was decided before the game moved in, and no rules of that time were imported."
    )


def read_moment(game: Game, typed: str) -> Moment:
    found = re.fullmatch(r"([^\W\d_]+) ?#?([0-9]{1,9})", fold(typed))
    if found and found[1] == "round":
        return end_of_round(game, int(found[2]))
    if found and found[1] == "turn":
        if int(found[2]) > game.record.turn:
            raise Refusal(f"The game has only reached turn {game.record.turn}.")
        words, by_then = f"turn {found[2]}", RuleVersion.turn <= int(found[2])
    elif found:
        named = (
            Proposal.number == int(found[2])
            if found[1] == "proposal"
            else Proposal.label.ilike(f"{found[1]} {found[2]}")
        )
        proposals = game.state.query(game.state.select(Proposal).where(named))
        if not proposals and found[1] != "proposal":
            # It is no proposal's label, so refuse it as a mistyped date if it is not a date either.
            _read_date(typed[:40])
        if proposals and proposals[0].decided_elsewhere:
            return _after_imported(game, proposals[0])
        if not proposals or proposals[0].law_mark is None:
            raise Refusal(f"No {found[1]} {found[2]} has been decided.")
        words, by_then = proposals[0].name, RuleVersion.id <= proposals[0].law_mark
    else:
        day = _read_date(typed[:40])
        words, by_then = day.isoformat(), RuleVersion.at <= datetime.combine(day, time.max, game.zone)
    return _moment(game, words, by_then)


MOMENT = Arg("A date like 2026-03-01, or: turn 4, or: proposal 12, or: round 2", read_moment)
