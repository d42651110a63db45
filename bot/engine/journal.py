"""Writing down what an action changed, and undoing it from that alone."""

from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.engine.state import ADDED, REMOVED, Change
from models import Base, GameRecord, GameRow, JournalEntry
from models.base import Exact, UTCDateTime


@cache
def _models() -> dict[str, Any]:
    """The journalled models, by table."""
    classes = (mapper.class_ for mapper in Base.registry.mappers)
    return {model.__tablename__: model for model in classes if getattr(model, "journalled", False)}


def _encode(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return str(value) if isinstance(value, Fraction) else value


def _decode(model: Any, column: str, value: Any) -> Any:
    kind = model.__table__.columns[column].type
    if value is not None and isinstance(kind, UTCDateTime):
        return datetime.fromisoformat(value)
    return Fraction(value) if value is not None and isinstance(kind, Exact) else value


def _values(row: Any) -> dict[str, Any]:
    hidden = GameRecord.bookkeeping | {"id"} if isinstance(row, GameRecord) else {"game_id", "id"}
    return {column: _encode(getattr(row, column)) for column in row.__table__.columns.keys() if column not in hidden}  # noqa: SIM118


def summarise(changes: list[Change]) -> list[list[Any]]:
    """One `[table, id, "added" | "changed" | "removed", earlier values]` for each row touched."""
    rows: dict[Any, list[Any]] = {}
    for row, what, before in changes:
        if not row.journalled:
            continue
        entry = rows.setdefault(row, [row.__tablename__, row.id, "changed", {}])
        if what == ADDED:
            entry[2] = "added"
        elif what == REMOVED and entry[2] == "added":
            del rows[row]
        elif what == REMOVED:
            entry[2:] = "removed", _values(row) | entry[3]
        elif entry[2] == "changed":
            entry[3].setdefault(what, _encode(before))
    return list(rows.values())


def undo_after(session: Session, game_id: int, number: int) -> None:
    """Return a game's rows to where they stood after entry `number`. The entries stay, marked as undone."""
    later = select(JournalEntry).where(JournalEntry.game_id == game_id, JournalEntry.number > number)
    for entry in session.scalars(later.where(~JournalEntry.undone).order_by(JournalEntry.number.desc())).all():
        for table, row_id, what, earlier in entry.detail.get("changes", ()):
            model = _models()[table]
            values = {column: _decode(model, column, value) for column, value in earlier.items()}
            if what == "removed":
                row = model(**values)
                row.game_id, row.id = game_id, row_id
                session.add(row)
                continue
            row = session.get_one(model, game_id if model is GameRecord else (game_id, row_id))
            if what == "added":
                session.delete(row)
            for column, value in values.items():
                setattr(row, column, value)
        entry.undone = True
        session.flush()
    session.get_one(GameRecord, game_id).revision += 1


def dump(session: Session, game_id: int) -> dict[str, Any]:
    """All of a game's state, secrets included, as plain values."""
    tables: dict[str, Any] = {"game": _values(session.get_one(GameRecord, game_id))}
    for table, model in sorted(_models().items()):
        if issubclass(model, GameRow):
            rows = session.scalars(select(model).where(model.game_id == game_id).order_by(model.id))
            tables[table] = {row.id: _values(row) for row in rows}
    return tables
