"""Erases a person from a game's rows and from its journal, or deletes a whole game.

Both go by the schema, so a new table needs no code here. A table of private rows says whose they are with `private_to`.
An erasure is not journalled, and it rewrites the journal's earlier values too, so no rewind can undo it.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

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

from bot.storage.stand_in import LAW, StandIn, is_ordinary, spellings
from bot.text.markdown import unescape
from bot.text.names import fold
from models import Base, Draft, GameRecord, JournalEntry, MentionName, OutboxItem, Phase, Player, StoredPicture
from models.games import NOBODY

Row = dict[str, Any]
#: This is how the log names an admin, who need not have a seat.
_ADMIN = re.compile(r"^🛠️ Admin \*\*((?:\\.|[^*\\])+)\*\*", re.MULTILINE)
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


def _of_game(table: Table, game_id: int) -> ColumnElement[bool]:
    return table.c["id" if table.name == "games" else "game_id"] == game_id


@cache
def _columns(table: Table) -> list[str]:
    """Return the columns that could hold an id or a name."""
    kinds = (column for column in table.c if isinstance(column.type, Text | JSON | BigInteger))
    return [column.name for column in kinds if (table.name, column.name) not in _UNTOUCHED]


def games_holding(connection: Connection, user_id: int, game_ids: list[int]) -> list[int]:
    """Return those of these games that have the user's id anywhere."""
    found: set[int] = set()
    for table in _tables():
        game_id = table.c["id" if table.name == "games" else "game_id"]
        if has_it := [table.c[name].cast(Text).contains(str(user_id)) for name in _columns(table)]:
            found.update(connection.scalars(select(game_id).distinct().where(game_id.in_(game_ids), or_(*has_it))))
    return sorted(found)


def delete_game(connection: Connection, game_id: int) -> None:
    for table in reversed(_tables()):
        connection.execute(delete(table).where(_of_game(table, game_id)))


def erase(connection: Connection, record: GameRecord, erasure: Erasure) -> None:
    """Put the stand-in in the person's place throughout a game, and delete what was private to them."""
    _Eraser(connection, record, erasure).run()


class _Eraser:
    def __init__(self, connection: Connection, record: GameRecord, erasure: Erasure) -> None:
        self._connection, self._record, self._erasure = connection, record, erasure
        self._user_id = erasure.stand_in.real_id
        models = (mapper.class_ for mapper in Base.registry.mappers)
        self._private_to = {model.__tablename__: model.private_to for model in models if model.private_to}
        #: The ids of their private rows, present or removed.
        self._private: set[int] = set()
        #: Each name that they have had, with the highest row id from before they took it.
        self._names: dict[str, int] = {}
        self._others: set[str] = set()
        self._player: Row | None = None
        #: The earlier values of their `Player` rows from while those were theirs, as (entry number, row id).
        self._own_changes: set[tuple[int, int]] = set()

    def run(self) -> None:
        self._find_names()
        self._delete_private_rows()
        stand_in, namesakes = self._stand_in()
        # A name that someone else has had too is replaced only in what this person did.
        in_own_entries = stand_in.also_called(namesakes)
        for table in _tables():
            for row in self._rows(table):
                if table.name == JournalEntry.__tablename__:
                    new = self._entry(in_own_entries if row["actor_id"] == self._user_id else stand_in, row)
                else:
                    new = self._values(stand_in, table.name, row)
                if changed := {name: value for name, value in new.items() if value != row[name]}:
                    its_key = (column == row[column.name] for column in table.primary_key)
                    self._connection.execute(update(table).where(*its_key).values(changed))
        if self._player:
            its_row = Player.game_id == self._record.id, Player.id == self._player["id"]
            self._connection.execute(
                update(Player).where(*its_row).values(fingerprint=fingerprint(self._record, self._user_id))
            )

    def _rows(self, table: Any) -> Iterator[Row]:
        """Yield a game's rows of a table in order, a batch at a time, since a journal may not fit in memory."""
        table = cast(Table, getattr(table, "__table__", table))
        wanted = (column for column in table.c if not isinstance(column.type, LargeBinary))
        rows = select(*wanted).where(_of_game(table, self._record.id)).order_by(*table.primary_key)
        if table.name != JournalEntry.__tablename__:
            yield from map(dict, self._connection.execute(rows).mappings().all())
            return
        last = 0
        while batch := self._connection.execute(rows.where(table.c.number > last).limit(2_000)).mappings().all():
            yield from map(dict, batch)
            last = batch[-1]["number"]

    def _find_names(self) -> None:
        """Go back through the journal to learn who had which name, since a seat may have changed hands."""
        players = {row["id"]: row for row in self._rows(Player)}
        self._player = next((dict(row) for row in players.values() if row["user_id"] == self._user_id), None)
        history, highest = list[tuple[int, int, int, Row]](), 0
        for entry in self._rows(JournalEntry):
            if entry["actor_id"] == self._user_id:
                for name in _ADMIN.findall(entry["story"])[:1]:
                    self._names.setdefault(unescape(name), highest)
            changes = entry["detail"].get("changes", ())
            history += [(entry["number"], highest, each[1], each[3]) for each in changes if each[0] == "players"]
            highest = max([highest, *(each[1] for each in changes if each[2] == "added")])
        for row in players.values():
            self._note_name(row, highest)
        for number, before, row_id, earlier in reversed(history):
            row = players.setdefault(row_id, {"id": row_id})
            self._note_name(row, before)
            row |= earlier
            self._note_name(row, before)
            if self._is_theirs(row):
                self._own_changes.add((number, row_id))
        known = (row["name"] for row in self._rows(MentionName) if row["mention"] == f"<@{self._user_id}>")
        for name in filter(None, (*known, self._erasure.name)):
            self._names.setdefault(name, highest)

    def _is_theirs(self, player: Row) -> bool:
        """Return whether a `Player` row, as it once stood, is the person, or a seat that was being kept for them."""
        is_their_row = self._player is not None and player["id"] == self._player["id"]
        return player.get("user_id") == self._user_id or (is_their_row and (player["user_id"] or 0) >= NOBODY)

    def _note_name(self, player: Row, since: int) -> None:
        if self._is_theirs(player):
            self._names[player["name"]] = min(since, self._names.get(player["name"], since))
        elif player.get("user_id"):
            self._others.add(player["name"])

    def _stand_in(self) -> tuple[StandIn, set[str]]:
        """Return the stand-in with the person's names sorted by how they are replaced, and those that others share."""
        others = set(map(fold, self._others))
        namesakes = {name for name in self._names if fold(name) in others}
        distinctive = {name for name in self._names.keys() - namesakes if not is_ordinary(name)}
        patterns = {name: spellings([name]) for name in distinctive}
        for table, columns in LAW.items():
            for row in self._rows(Base.metadata.tables[table]):
                # A word that the law had first, or that is a thing's name, is not the person's to take away.
                text = "\n".join(str(row[column]) for column in columns)
                earlier = (name for name in distinctive if row["id"] <= self._names[name] or table == "things")
                if not row.get("imported"):
                    distinctive -= {name for name in earlier if patterns[name].search(text)}
        ordinary = self._names.keys() - distinctive - namesakes
        return replace(
            self._erasure.stand_in, distinctive=distinctive, ordinary=ordinary, others=self._others
        ), namesakes

    def _is_private(self, table: str, values: Row) -> bool:
        if table == "hidden_values" and self._player and self._player["seat"] and self._record.phase != Phase.ENDED:
            # The seat plays on, and must not shed a curse this way.
            return False
        owner = values.get(self._private_to.get(table, ""))
        return owner == self._user_id or (self._player is not None and owner == self._player["id"])

    def _delete_private_rows(self) -> None:
        game_id, execute, pictures = self._record.id, self._connection.execute, set[str]()
        for table in (Base.metadata.tables[name] for name in self._private_to):
            for row in self._rows(table):
                if self._is_private(table.name, row):
                    execute(delete(table).where(*(column == row[column.name] for column in table.primary_key)))
                    self._private.add(row.get("id", 0))
                    pictures.add(row.get("picture", ""))
        for entry in self._rows(JournalEntry):
            for name, row_id, _, earlier in entry["detail"].get("changes", ()):
                if self._is_private(name, earlier):
                    self._private.add(row_id)
                if name == Draft.__tablename__ and entry["actor_id"] == self._user_id:
                    pictures.add(earlier.get("picture", ""))
        unposted = StoredPicture.game_id == game_id, ~StoredPicture.published
        execute(delete(StoredPicture).where(*unposted, StoredPicture.name.in_(pictures)))
        letters = (row for row in self._rows(OutboxItem) if row["kind"] == "dm")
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
        is_private = any(row in self._private or (entry["number"], row) in self._own_changes for row in touched)
        if not (is_private or "asides" in entry["detail"] or stand_in.may_be_in(entry)):
            return {}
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
        return self._values(stand_in, table, values, is_theirs=(number, row_id) in self._own_changes)
