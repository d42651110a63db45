"""Puts a game back to where it stood after an earlier journal entry.

A rewind is an entry like any other, with its own changes. So nothing is lost, and it can be rewound in its turn.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from bot.engine.events import CardsOutdated
from bot.storage import journal
from bot.text.refusal import Refusal
from models import Card, GameRecord, InboxLine, JournalEntry, OutboxItem
from models.archive import Post, Rewind, RewindLimit

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The card that asks for a plain post to be marked as undone, or unmarked. Its subject is the message's id.
POST = "post"
#: The columns of the game that a rewind leaves alone. Its place and its admins are not moves of the game, and a
#: revealed seed must not return.
_KEPT = frozenset({"guild_id", "channel_id", "proposals_channel_id", "admin_role_id", "founder_id", "seed"})


def check(game: "Game", number: int) -> None:
    """Refuse, and name the cause, if an upgrade or an import prevents a rewind to entry `number`."""
    journal.rows_before(_details_after(game, number))


def _details_after(game: "Game", number: int) -> Sequence[dict[str, Any]]:
    limits = select(RewindLimit).where(RewindLimit.game_id == game.record.id, RewindLimit.entry > number)
    if limit := game.state.session.scalar(limits.order_by(RewindLimit.entry.desc()).limit(1)):
        raise Refusal(f"#{number} is from before {limit.cause}. A rewind can undo only what came after that.")
    later = select(JournalEntry.detail).where(JournalEntry.game_id == game.record.id, JournalEntry.number > number)
    return game.state.session.scalars(later.order_by(JournalEntry.number)).all()


def undone_at(game: "Game", number: int) -> ColumnElement[bool]:
    """Return a SQL condition for the journal entries that would be undone after a rewind to entry `number`."""
    skipped, reached = [JournalEntry.number > number], number
    for rewind in reversed(game.state.all(Rewind)):
        if rewind.entry <= reached:
            skipped.append((JournalEntry.number > rewind.to) & (JournalEntry.number < rewind.entry))
            reached = rewind.to
    return or_(*skipped)


def within_reach(game: "Game", number: int) -> ColumnElement[bool]:
    """Return a SQL condition for the stretch of the journal in which a rewind to `number` undoes or restores."""
    for rewind in reversed(game.state.all(Rewind)):
        if rewind.entry > number:
            number = min(number, rewind.to)
    return JournalEntry.number > number


def go_back(game: "Game", number: int) -> None:
    """Restore every row to how it stood after entry `number`. Call this before the action changes anything else."""
    details = _details_after(game, number)
    _restore_rows(game, journal.rows_before(details))
    _take_back_asides(game, details)
    game.state.add(Rewind(entry=game.record.last_entry + 1, to=number))


def finish(game: "Game") -> None:
    """Mark the entries and posts that `go_back` undid, and update the cards.

    A refusal would not undo this, so call it after everything that might refuse.
    """
    game.hooks.report(CardsOutdated())
    game.hooks.settle()
    session, game_id = game.state.session, game.record.id
    touched = {change.row.id for change in game.state.changes}
    for card in session.scalars(select(Card).where(Card.game_id == game_id)):
        if card.subject_id in touched:
            game.show(card.kind, card.subject_id)
    game.refresh_commands()
    to = game.state.all(Rewind)[-1].to
    undone = undone_at(game, to)
    changing = JournalEntry.game_id == game_id, within_reach(game, to), JournalEntry.undone != undone
    first = session.scalar(select(func.min(JournalEntry.number)).where(*changing))
    if first is None:
        return
    session.execute(
        update(JournalEntry).where(*changing).values(undone=undone), execution_options={"synchronize_session": "fetch"}
    )
    posts = select(Post.message_id).where(Post.game_id == game_id, Post.last_entry >= first)
    for message_id in session.scalars(posts.order_by(Post.message_id.desc())):
        game.show(POST, message_id)
    unsent = select(OutboxItem.id, OutboxItem.payload).where(
        OutboxItem.game_id == game_id, OutboxItem.kind.in_(["message", "placed", "confined"])
    )
    spans = ((item, payload.get("entries", (0, 0))) for item, payload in session.execute(unsent).all())
    stale = [item for item, span in spans if span[1] >= first and undone_flags(game, *span) == {True}]
    session.execute(delete(OutboxItem).where(OutboxItem.id.in_(stale)))


def undone_flags(game: "Game", first: int, last: int) -> set[bool]:
    """Return the values of `undone` among the entries from `first` to `last` that said something."""
    spoken = select(JournalEntry.undone).where(JournalEntry.game_id == game.record.id, JournalEntry.story != "")
    return set(game.state.session.scalars(spoken.where(JournalEntry.number.between(first, last))))


def _restore_rows(game: "Game", earlier: dict[int, journal.Earlier]) -> None:
    state = game.state
    rows = {key: state.record if key == 0 else state.get(was.model, key) for key, was in earlier.items()}
    # What goes must go first, since something that returns may have the same natural key.
    for key, row in rows.items():
        if earlier[key].values is None and row is not None and not isinstance(row, GameRecord):
            state.remove(row)
    for key, row in rows.items():
        model, values = earlier[key]
        if values is None:
            continue
        if row is None:
            state.restore(journal.rebuild(model, values), key)
            continue
        for column, value in values.items():
            if key or column not in _KEPT:
                setattr(row, column, value)
    state.sort_tables()


def _take_back_asides(game: "Game", details: Iterable[dict[str, Any]]) -> None:
    asides = {(player_id, text) for detail in details for player_id, text in detail.get("asides", ())}
    for line in game.state.all(InboxLine):
        if (line.player_id, line.text) in asides:
            game.state.remove(line)
