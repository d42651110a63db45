"""Posts the daily digest of the world's background events, and lists what the world will do next."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import func, select

from bot.api import Caller, Game, Message, Page, Tick, count, escape, paged, split, timers, when
from cogs.core.log.rules import log
from cogs.nomopoly.board import drawing, pawns
from cogs.nomopoly.board.here import here, look
from cogs.nomopoly.board.rules import Timetable, board
from models import JournalEntry, Timer

daily = board.timer("digest", "The daily digest", Tick.WORLD, every="digest.interval", rank=Timetable.DIGEST, minute=0)
_ACTION = f"timer {daily.name}"
_TITLE = "Meanwhile, on the boards"
_MOST_ENTRIES, _MOST_POSTS, _ROOM = 1_000, 3, 3_000


def _entries_since_the_last_digest(game: Game) -> list[dict[str, Any]]:
    """Return the journal's background entries since the last digest, oldest first.

    Reading them from the journal means that the digest needs no stored state of its own.
    """
    session, mine = game.state.session, (JournalEntry.game_id == game.record.id) & ~JournalEntry.undone
    told = (JournalEntry.story != "") & mine
    last = select(JournalEntry.number).where(told, JournalEntry.action == _ACTION).order_by(JournalEntry.number.desc())
    stored = select(JournalEntry.action, JournalEntry.story, JournalEntry.detail).where(
        told,
        JournalEntry.number > func.coalesce(last.limit(1).scalar_subquery(), 0),
        JournalEntry.action.startswith("timer "),
    )
    rows = session.execute(stored.order_by(JournalEntry.number.desc()).limit(_MOST_ENTRIES)).mappings().all()
    entries = (*map(dict, reversed(rows)), *game.entries)
    return [entry for entry in entries if entry["detail"].get("digest") and "missed" not in entry["detail"]]


def _news(game: Game) -> Iterator[str]:
    """Yield every event in order, and then the latest move of each piece that at times did nothing but move."""
    moves: dict[str, list[str]] = {}
    for entry in _entries_since_the_last_digest(game):
        lines, pieces = entry["story"].split("\n"), entry["detail"].get("routine", [""])
        if all(piece.startswith(pawns.ROUTINE) for piece in pieces):
            for piece in dict.fromkeys(pieces):
                told = (line for line, whose in zip(lines, pieces, strict=True) if whose == piece)
                moves.setdefault(piece, []).append(" ".join(told))
        else:
            yield f"- {' '.join(lines)}"
    for *earlier, last in moves.values():
        yield f"- {last}" + (f" ({len(earlier)} more like it before.)" if earlier else "")


@daily.fires
def post_the_digest(game: Game, _subject: int) -> None:
    # While missed timers are being run, only the last digest is worth posting. An outage has its own summary.
    if game.is_making_up or (daily.due(game) or game.now) <= game.catching_up_to:
        return
    if news := list(_news(game)):
        parts = split("\n".join(news), _ROOM)
        *earlier, text = parts[:_MOST_POSTS]
        if left_out := sum(each.count("\n") + 1 for each in parts[_MOST_POSTS:]):
            text += f"\n… and {count(left_out, 'line')} more."
        for part in earlier:
            game.post(Message(part, _TITLE))
        buttons = here.button("Here", "open"), log.button("The log"), look.button("In words", words=True)
        game.post(Message(text, _TITLE, buttons=buttons, picture=drawing.picture_of(game)))


@board.view("world.next", "See what the world will do next")
def coming(game: Game, _caller: Caller, page: Page = 1) -> Message:
    soonest: dict[str, Timer] = {}
    secret: dict[str, None] = {}
    for timer in sorted(game.state.all(Timer), key=lambda timer: timer.due):
        kind = game.library.timers[timer.kind]
        if kind.background and timer.asleep_since is None and timer.failure is None:
            if kind.draw:
                secret[kind.label] = None
            else:
                soonest.setdefault(timer.kind, timer)
    lines = [f"{when(game, timer.due)} {escape(timers.describe(game, timer))}" for timer in soonest.values()]
    lines += ["\n**At secret times**", *(f"- {label}" for label in sorted(secret))] if secret else []
    return paged("What the world will do next", lines or ["Nothing is due."], page, coming.pager())
