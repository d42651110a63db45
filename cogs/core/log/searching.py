"""Searches the journal a stretch at a time, so that a page costs no more in an old game than in a young one."""

from bisect import bisect_left
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, bindparam, select

from bot.api import Game
from models import JournalEntry

#: A command searches this many entries. A button searches the second number, so that years take only a few taps.
FIRST_STRETCH, LATER_STRETCH = 5_000, 100_000
FURTHER = "Search further back"

_FROM_NUMBER = (
    select(JournalEntry.at)
    .where(JournalEntry.game_id == bindparam("game"), JournalEntry.number >= bindparam("number"))
    .order_by(JournalEntry.number)
    .limit(1)
)


class Found(NamedTuple):
    """This holds what a search found, newest first."""

    entries: list[JournalEntry]
    #: If the stretch ended before the page was full, this is the `before` with which to search on. Otherwise it is 0.
    stopped_at: int = 0
    #: This then tells the reader how far back the search went.
    notice: str = ""


def search_back(
    game: Game, entries: Select[JournalEntry], most: int, before: int | None, within: range | None = None
) -> Found:
    """Return up to `most` entries of a query from `spoken`, searching one stretch back from entry number `before`.

    Without `before`, start at the end of `within`, which is by default the whole journal. Never go past its start.
    """
    within = within or range(1, game.record.last_entry + 1)
    end = max(0, min(before, game.record.last_entry + 1)) if before else within.stop
    start = max(within.start, end - (LATER_STRETCH if before else FIRST_STRETCH))
    found = list(game.state.session.scalars(entries.where(JournalEntry.number.between(start, end - 1)).limit(most)))
    if len(found) == most or start == within.start:
        return Found(found)
    # The hour is left out, since the entry may be a secret one.
    day = _time_of(game, start).astimezone(game.zone)
    notice = f"This goes back only to {day.day} {day:%B %Y}. There may be more before that."
    # An earlier page may have had matches.
    nothing = "No match in this stretch." if before else "No match yet."
    return Found(found, start, notice if found else f"{nothing} {notice}")


def first_entry_at(game: Game, moment: datetime | None) -> int | None:
    """Return the number of the first entry that was made at exactly this moment, or None if it can't be found.

    It bisects the journal, so it can miss where the dates are out of order, as after a wrong clock.
    """
    if moment is None:
        return None
    number = bisect_left(range(game.record.last_entry), moment, lo=1, key=lambda each: _time_of(game, each))
    return number if _time_of(game, number) == moment else None


def _time_of(game: Game, number: int) -> datetime:
    """Return when an entry was made, or the next if it is missing, as some are from a public export."""
    found = game.state.session.connection().scalar(_FROM_NUMBER, {"game": game.record.id, "number": number})
    return found or game.now
