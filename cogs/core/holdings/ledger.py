"""Reads every change to the players' holdings back from the journal."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy import Text, cast, select

from bot.api import Game
from models import Holding, JournalEntry, Player, Thing
from models.archive import Rewind

_BATCH_SIZE = 200


class Posting(NamedTuple):
    """A posting is the net change that one journal entry made to one holding, with the balance that it left."""

    entry: JournalEntry
    player: Player
    thing: Thing
    change: Fraction
    balance: Fraction

    @property
    def at(self) -> datetime:
        return self.entry.at


def postings(game: Game, since: int = 0) -> Iterator[Posting]:
    """Yield the postings from entry number `since` on, newest first, leaving out rewinds and what they undid.

    The journal stores only the values from before each change, so this works back from the current holdings.
    """
    rows: dict[int, dict[str, Any]] = {
        row.id: {"owner_id": row.owner_id, "thing_id": row.thing_id, "amount": row.amount}
        for row in game.state.all(Holding)
    }
    rewinds = {each.entry for each in game.state.all(Rewind)}
    for entry in _entries_with_holdings(game, since):
        sums: dict[tuple[int, int], list[Fraction]] = defaultdict(lambda: [Fraction(0), Fraction(0)])
        for table, row_id, what, earlier in entry.detail.get("changes", ()):
            if table != Holding.__tablename__:
                continue
            after = rows.pop(row_id, None)
            if what != "added":
                rows[row_id] = (after or {}) | earlier
            for side, row in enumerate((rows.get(row_id), after)):
                if row:
                    sums[row["owner_id"], row["thing_id"]][side] += Fraction(row["amount"])
        if entry.undone or entry.number in rewinds:
            continue
        for (owner_id, thing_id), (before, now) in reversed(sums.items()):
            if before != now and (player := game.state.get(Player, owner_id)):
                yield Posting(entry, player, game.state.need(Thing, thing_id), now - before, now)


def _entries_with_holdings(game: Game, since: int) -> Iterator[JournalEntry]:
    touching = select(JournalEntry).where(
        JournalEntry.game_id == game.record.id,
        JournalEntry.number >= since,
        cast(JournalEntry.detail, Text).contains(f'"{Holding.__tablename__}"'),
    )
    newest, before = touching.order_by(JournalEntry.number.desc()).limit(_BATCH_SIZE), game.record.last_entry + 1
    while batch := game.state.session.scalars(newest.where(JournalEntry.number < before)).all():
        yield from batch
        before = batch[-1].number
