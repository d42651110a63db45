"""Erases a person from a game's rows and from its journal, or deletes a whole game.

Both go by the schema, so a new table needs no code here. A table of private rows says whose they are with `private_to`.
An erasure is not journalled, and it rewrites the journal's earlier values too, so no rewind can undo it.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    Connection,
    LargeBinary,
    Table,
    Text,
    delete,
    or_,
    select,
    update,
)

from bot.storage.past_names import PastNames, Row
from bot.storage.stand_in import StandIn
from models import Base, Draft, GameRecord, JournalEntry, MentionName, OutboxItem, Phase, Player, StoredPicture
from models.base import models_by_table

#: `scribe verify` hashes a purpose, which never names a player.
_UNTOUCHED = {("dice_counters", "purpose"), ("games", "seed"), ("games", "timezone"), ("pictures", "name")}
#: Delivery needs these to take the person's roles back, and drops the id from them once it has tried.
_FOR_DELIVERY = {("furnishings", "holders"), ("furnishings", "unsure")}


@dataclass(frozen=True)
class Erasure:
    """This asks for a person to be erased from a game as its transaction commits."""

    stand_in: StandIn
    #: What they are called now, if that is known.
    name: str
    #: Whether the bot is in the server, and so can try to take their roles back.
    revokes_roles: bool


def fingerprint(record: GameRecord, user_id: int) -> str:
    """Return the hash by which one game knows a forgotten player who joins it again."""
    return hashlib.sha256(f"{record.created_at.timestamp()}:{user_id}".encode()).hexdigest()


def _tables() -> list[Table]:
    """Return every table that holds part of a game, with those that others refer to first."""
    return [table for table in Base.metadata.sorted_tables if "game_id" in table.c or table.name == "games"]


def _game_id(table: Table) -> ColumnElement[int]:
    return table.c["id" if table.name == "games" else "game_id"]


@cache
def _columns(table: Table) -> list[str]:
    """Return the columns that could hold an id or a name."""
    kinds = (column for column in table.c if isinstance(column.type, Text | JSON | BigInteger))
    return [column.name for column in kinds if (table.name, column.name) not in _UNTOUCHED]


def games_holding(connection: Connection, wanted: int | str, game_ids: list[int]) -> list[int]:
    """Return those of these games that have a user's id, or some text in any case, anywhere in their rows."""
    found: set[int] = set()
    for table in _tables():
        game_id = _game_id(table)
        if has_it := [table.c[name].cast(Text).icontains(str(wanted)) for name in _columns(table)]:
            found.update(connection.scalars(select(game_id).distinct().where(game_id.in_(game_ids), or_(*has_it))))
    return sorted(found)


def delete_game(connection: Connection, game_id: int) -> None:
    for table in reversed(_tables()):
        connection.execute(delete(table).where(_game_id(table) == game_id))


def erase(connection: Connection, record: GameRecord, erasure: Erasure) -> list[str]:
    """Put the stand-in in the person's place throughout a game, and delete what was private to them.

    Return the numbers of the rules in force whose text had the person's name.
    """
    return _Eraser(connection, record, erasure).run()


class _Eraser:
    def __init__(self, connection: Connection, record: GameRecord, erasure: Erasure) -> None:
        self._connection, self._record, self._erasure = connection, record, erasure
        self._user_id = erasure.stand_in.real_id
        self._private_to = {table: model.private_to for table, model in models_by_table().items() if model.private_to}
        #: The ids of their private rows, present or removed.
        self._private: set[int] = set()
        self._names = PastNames(self._rows, self._user_id, erasure.name)
        self._player = self._names.player

    def run(self) -> list[str]:
        self._delete_private_rows()
        stand_in, reworded = self._names.give_to(self._erasure.stand_in), set[int]()
        for table in filter(_columns, _tables()):
            for row in self._rows(table.name):
                is_entry = table.name == JournalEntry.__tablename__
                new = self._entry(stand_in, row) if is_entry else self._values(stand_in, table.name, row)
                if changed := {name: value for name, value in new.items() if value != row[name]}:
                    its_key = (column == row[column.name] for column in table.primary_key)
                    self._connection.execute(update(table).where(*its_key).values(changed))
                if table.name == "rule_versions" and changed.keys() & {"title", "wording"}:
                    reworded.add(row["id"])
        if self._player:
            its_row = Player.game_id == self._record.id, Player.id == self._player["id"]
            self._connection.execute(
                update(Player).where(*its_row).values(fingerprint=fingerprint(self._record, self._user_id))
            )
        rules = (row for row in self._rows("rules") if row["version_id"] in reworded and not row["repealed"])
        return [row["label"] or str(row["number"]) for row in rules]

    def _rows(self, name: str) -> Iterator[Row]:
        """Yield a game's rows of a table in order, a batch at a time, since a journal may not fit in memory."""
        table = Base.metadata.tables[name]
        wanted = (column for column in table.c if not isinstance(column.type, LargeBinary))
        rows = select(*wanted).where(_game_id(table) == self._record.id).order_by(*table.primary_key)
        if table.name != JournalEntry.__tablename__:
            yield from map(dict, self._connection.execute(rows).mappings().all())
            return
        last = 0
        while batch := self._connection.execute(rows.where(table.c.number > last).limit(2_000)).mappings().all():
            yield from map(dict, batch)
            last = batch[-1]["number"]

    def _is_private(self, table: str, values: Row) -> bool:
        if table == "hidden_values" and self._player and self._player["seat"] and self._record.phase != Phase.ENDED:
            # The seat plays on, and must not shed a curse this way.
            return False
        owner = values.get(self._private_to.get(table, ""))
        return owner == self._user_id or (self._player is not None and owner == self._player["id"])

    def _delete_private_rows(self) -> None:
        game_id, execute, pictures = self._record.id, self._connection.execute, set[str]()
        for table in (Base.metadata.tables[name] for name in self._private_to):
            for row in self._rows(table.name):
                if self._is_private(table.name, row):
                    execute(delete(table).where(*(column == row[column.name] for column in table.primary_key)))
                    self._private.add(row.get("id", 0))
                    pictures.add(row.get("picture", ""))
        for entry in self._rows(JournalEntry.__tablename__):
            for name, row_id, _, earlier in entry["detail"].get("changes", ()):
                if self._is_private(name, earlier):
                    self._private.add(row_id)
                if name == Draft.__tablename__ and entry["actor_id"] == self._user_id:
                    pictures.add(earlier.get("picture", ""))
        unposted = StoredPicture.game_id == game_id, ~StoredPicture.published
        execute(delete(StoredPicture).where(*unposted, StoredPicture.name.in_(pictures)))
        letters = (row for row in self._rows(OutboxItem.__tablename__) if row["kind"] == "dm")
        theirs = [row["id"] for row in letters if row["payload"]["user_id"] == self._user_id]
        execute(delete(OutboxItem).where(OutboxItem.id.in_(theirs)))

    def _values(self, stand_in: StandIn, table: str, values: Row, *, is_theirs: bool = False) -> Row:
        """Return some of a row's values, present or earlier, as they are to be stored."""
        swept = _columns(Base.metadata.tables[table]) if table in Base.metadata.tables else values
        kept = _FOR_DELIVERY if self._erasure.revokes_roles else ()
        new = {
            name: stand_in.rewrite(table, name, value) if name in swept and (table, name) not in kept else value
            for name, value in values.items()
        }
        if table == Player.__tablename__ and (is_theirs or values.get("user_id") == self._user_id):
            blank = {"name": stand_in.name, "admin": False} | {each: False for each in values if each[:6] == "wants_"}
            new |= {name: value for name, value in blank.items() if name in values}
        if table == MentionName.__tablename__ and new["mention"] == f"<@{stand_in.user_id}>":
            new["name"] = stand_in.name
        return new

    def _entry(self, stand_in: StandIn, entry: Row) -> Row:
        detail: Row = {}
        touched = (each[1] for each in entry["detail"].get("changes", ()))
        own_changes, is_own = self._names.own_changes, entry["actor_id"] == self._user_id
        is_private = any(row in self._private or (entry["number"], row) in own_changes for row in touched)
        if not (is_own or is_private or "asides" in entry["detail"] or stand_in.may_be_in(entry)):
            return {}
        if is_own:
            entry = entry | {"story": stand_in.as_actor(entry["story"], self._names.held_at(entry["number"]))}
        for key, value in entry["detail"].items():
            if key == "changes":
                detail[key] = [
                    [table, row_id, what, self._earlier(stand_in, entry["number"], table, row_id, earlier)]
                    for table, row_id, what, earlier in value
                    if table == GameRecord.__tablename__ or row_id not in self._private
                ]
            elif key == "asides":
                mine = self._player["id"] if self._player else None
                detail[key] = stand_in.rewrite("journal", key, [each for each in value if each[0] != mine])
            else:
                detail[key] = value if key == "dice" else stand_in.rewrite("journal", key, value)
        return self._values(stand_in, "journal", entry | {"detail": {}}) | {"detail": detail}

    def _earlier(self, stand_in: StandIn, number: int, table: str, row_id: int, values: Row) -> Row:
        return self._values(stand_in, table, values, is_theirs=(number, row_id) in self._names.own_changes)
