"""Keeps a game's deadlines right when the host's clock is set back, and when it then returns.

A clock that jumps ahead can't be told from an outage. It shows only later, as a journal that is dated in the future.
"""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, select

from bot.engine import timers
from bot.engine.events import CardsOutdated, Interrupted
from bot.text.markdown import span
from models import GameRecord, JournalEntry, Phase

if TYPE_CHECKING:
    from bot.engine.game import Game

#: A clock that goes back by no more than this changes nothing.
SLACK = timedelta(minutes=10)
_SET_BACK, _PUT_RIGHT = "clock set back", "clock put right"
#: A clock that was set back is looked for among this many of the latest entries.
_RECENT = 1_000


def dated_after(now: datetime) -> ColumnElement[bool]:
    """Return the SQL condition for the games that `follow_back` would change."""
    latest = select(JournalEntry.at).where(
        JournalEntry.game_id == GameRecord.id, JournalEntry.number == GameRecord.last_entry
    )
    is_ahead = (GameRecord.phase == Phase.RUNNING) & (latest.scalar_subquery() > now + SLACK)
    return is_ahead | (GameRecord.forgiven_until > now + SLACK)


def follow_back(game: "Game") -> None:
    """If the game is dated in the future, bring its deadlines back, each with the time that it had left."""
    record, now = game.record, game.now
    latest = _time_of(game, record.last_entry) or now
    ahead = max(latest, record.forgiven_until or latest)
    if ahead - now <= SLACK:
        return
    record.forgiven_until = record.forgiven_until and min(record.forgiven_until, now)
    if game.phase is not Phase.RUNNING:
        # Its deadlines count from when its clock stopped, whichever clock that was.
        return
    # Timers that were still catching up had reached an earlier time than the rest.
    reached = min(latest, first.due) if (first := timers.upcoming(game)) else latest
    advice = _advice(game)
    # A clock that was seen to jump ahead is right now, so it is not expected to return.
    with game.entry(_PUT_RIGHT if advice else _SET_BACK):
        for timer in timers.awake(game):
            timers.postpone(game, timer, min(now - (ahead if timer.due >= ahead else reached), timedelta()))
        game.alert(
            f"The host's clock went back by {span(ahead - now)}. Deadlines keep the time that they had left." + advice
        )
        _tell_mechanics(game)


def follow_return(game: "Game", since: datetime) -> datetime:
    """Return when a seeming outage really began, leaving out any part that is a slow clock being put right.

    The game has been through that time already, so every timer skips it.
    """
    change = _last_change(game)
    if change is None or change.action != _SET_BACK or (left_at := _time_of(game, change.number - 1)) is None:
        return since
    # A clock that is put right jumps at least as far as it went back. A shorter gap is an outage.
    if not since + SLACK < left_at <= game.now or game.now - since + SLACK < left_at - change.at:
        return since
    with game.entry(_PUT_RIGHT):
        for timer in timers.awake(game):
            timers.postpone(game, timer, left_at - since)
        game.record.forgiven_until = left_at
        game.say("The host's clock is right again. Deadlines keep the time that they had left.")
        _tell_mechanics(game)
    return left_at


def _tell_mechanics(game: "Game") -> None:
    game.hooks.report(Interrupted(paused=True))
    game.hooks.report(CardsOutdated())


def _time_of(game: "Game", number: int) -> datetime | None:
    its_time = select(JournalEntry.at).where(JournalEntry.game_id == game.record.id, JournalEntry.number == number)
    return game.state.session.scalar(its_time)


def _last_change(game: "Game", among: int = _RECENT) -> JournalEntry | None:
    recent = JournalEntry.game_id == game.record.id, JournalEntry.number > game.record.last_entry - among
    changes = select(JournalEntry).where(*recent, JournalEntry.action.in_([_SET_BACK, _PUT_RIGHT]))
    return game.state.session.scalar(changes.order_by(JournalEntry.number.desc()).limit(1))


def _advice(game: "Game") -> str:
    """Return a sentence on how to undo what a fast clock did, if its jump was taken for an outage."""
    change = _last_change(game, among=game.record.last_entry)
    in_the_future = select(JournalEntry).where(
        JournalEntry.game_id == game.record.id,
        JournalEntry.number > (change.number if change else 0),
        JournalEntry.at > game.now + SLACK,
        ~JournalEntry.undone,
    )
    first = game.state.session.scalar(in_the_future.order_by(JournalEntry.number).limit(1))
    if first is None or first.action != "outage":
        return ""
    return f" It had jumped ahead, and the world moved with it. `/admin rewind to:{first.number - 1}` undoes that."
