"""Reads the changes to the players' holdings."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import ColumnElement, Integer, bindparam, select, tuple_
from sqlalchemy.orm import defer

from bot.api import Game
from models import JournalEntry, Player, Thing
from models.archive import Rewind, StoredPosting

#: A page of `/why` needs only the first batch. Each batch after it is twice as large, up to the second figure.
_FIRST_BATCH, _LARGEST_BATCH = 16, 128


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


def postings(game: Game, since: int = 0, *only: ColumnElement[bool], oldest_first: bool = False) -> Iterator[Posting]:
    """Yield the postings from entry number `since` on, newest first, leaving out rewinds and what they undid.

    Narrow them with conditions on `StoredPosting`. They are read as they are asked for.
    """
    its_entry = (JournalEntry.game_id == StoredPosting.game_id) & (JournalEntry.number == StoredPosting.entry)
    rewinds, key = {each.entry for each in game.state.all(Rewind)}, (StoredPosting.entry, StoredPosting.place)
    wanted = select(JournalEntry, *StoredPosting.__table__.c).select_from(StoredPosting).join(JournalEntry, its_entry)
    wanted = wanted.where(StoredPosting.game_id == game.record.id, ~JournalEntry.undone, *only)
    wanted = wanted.order_by(*(each if oldest_first else each.desc() for each in key)).options(
        defer(JournalEntry.detail)
    )
    # The statement for the later batches is built once, since each that is built leaves garbage behind.
    last = tuple_(bindparam("last_entry", type_=Integer), bindparam("last_place", type_=Integer))
    wanted = wanted.limit(bindparam("size", type_=Integer))
    later = wanted.where(tuple_(*key) > last if oldest_first else tuple_(*key) < last)
    unread, given = wanted.where(StoredPosting.entry >= since) if since else wanted, {"size": _FIRST_BATCH}
    while True:
        batch = game.state.session.execute(unread, given).all()
        for row in batch:
            if row.entry < since:
                return
            if row.entry not in rewinds and (player := game.state.get(Player, row.owner_id)):
                yield Posting(row[0], player, game.state.need(Thing, row.thing_id), row.change, row.balance)
        if len(batch) < given["size"]:
            return
        size = min(2 * given["size"], _LARGEST_BATCH)
        unread, given = later, {"size": size, "last_entry": batch[-1].entry, "last_place": batch[-1].place}
        # This batch is let go before the next is read, so that only one is in memory.
        del batch
