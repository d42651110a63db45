"""Records what an action changed, and reads those records back to undo it."""

from collections.abc import Iterable
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.storage.state import ADDED, REMOVED, Change
from bot.text.refusal import Refusal
from models import GameRecord, GameRow
from models.base import Exact, UTCDateTime, models_by_table

_UPGRADED = "That can't be undone: an upgrade of the bot {} since. Choose a later action."


@cache
def _models() -> dict[str, Any]:
    """Return the journalled models, by the name of their table."""
    return {table: model for table, model in models_by_table().items() if getattr(model, "journalled", False)}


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
    """Return `[table, id, "added" | "changed" | "removed", earlier values]` for each row that was touched."""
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


class Earlier(NamedTuple):
    """This is how one row stood before some journal entries."""

    model: Any
    #: The earlier value of each column that has changed, or of all if the row has gone. None means that the row did not
    #: exist yet.
    values: dict[str, Any] | None


def rows_before(details: Iterable[dict[str, Any]]) -> dict[int, Earlier]:
    """Return how each row that these entries touched stood before the first of them, by id. The game's row is 0."""
    rows: dict[int, Earlier] = {}
    for detail in details:
        for table, row_id, what, stored in detail.get("changes", ()):
            if table not in _models():
                raise Refusal(_UPGRADED.format(f"has dropped the table `{table}`"))
            model = _models()[table]
            row = rows.setdefault(0 if model is GameRecord else row_id, Earlier(model, None if what == "added" else {}))
            for column, value in stored.items():
                if column not in model.__table__.columns:
                    raise Refusal(_UPGRADED.format(f"has dropped the column `{table}.{column}`"))
                if row.values is not None and column not in row.values:
                    row.values[column] = _decode(model, column, value)
    return rows


def rebuild(model: Any, values: dict[str, Any]) -> Any:
    """Make a removed row again from its values. A column that an upgrade has added since takes its default."""
    for each in fields(model):
        if each.init and each.name not in values and each.default is each.default_factory is MISSING:
            raise Refusal(_UPGRADED.format(f"has added the column `{model.__tablename__}.{each.name}`"))
    return model(**values)


def dump(session: Session, game_id: int) -> dict[str, Any]:
    """Return all of a game's journalled state, secrets included, as plain values."""
    tables: dict[str, Any] = {"game": _values(session.get_one(GameRecord, game_id))}
    for table, model in sorted(_models().items()):
        if issubclass(model, GameRow):
            rows = session.scalars(select(model).where(model.game_id == game_id).order_by(model.id))
            tables[table] = {row.id: _values(row) for row in rows}
    return tables
