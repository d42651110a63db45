"""Writes and reads a whole game as JSON: its rows, table by table, and the revision of the schema that they fit."""

import base64
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    insert,
    select,
)
from sqlalchemy.exc import DataError, IntegrityError

from bot.engine import seeds
from bot.engine.game import Game
from bot.storage import database
from bot.text.markdown import echo
from bot.text.refusal import Refusal
from models import Base
from models.base import Exact, UTCDateTime

FORMAT, VERSION = "nomic-scribe game", 1
#: These tables and columns belong to one bot and its channels rather than to the game, so no export has them.
_LOCAL_TABLES = frozenset(
    {
        "outbox",
        "cards",
        "posts",
        "arrivals",
        "pending_imports",
        "troubles",
        "long_arguments",
        "seen_reactions",
        "postings",
    }
)
_LOCAL_COLUMNS = frozenset({"id", "revision", "next_due"})
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ROWS_AT_ONCE = 100

Row = dict[str, Any]
Rows = Callable[[], Iterator[Row]]


class Export(BaseModel):
    """An export is a whole game as plain values."""

    model_config = ConfigDict(extra="forbid")

    format: Literal["nomic-scribe game"] = "nomic-scribe game"
    version: int = VERSION
    schema_revision: str
    #: Whether its secrets have been left out.
    public: bool
    #: When a bot last ran the game.
    as_of: AwareDatetime
    game: Row
    tables: dict[str, list[Row]]

    def rows(self, table: str) -> list[Row]:
        return self.tables.get(table, [])

    def to_bytes(self, *, compressed: bool = False) -> bytes:
        """Return the export as JSON."""
        file = io.BytesIO()
        Stream(self, {name: rows.__iter__ for name, rows in self.tables.items()}).write(file)
        return gzip.compress(file.getvalue(), 6, mtime=0) if compressed else file.getvalue()


class Stream(NamedTuple):
    """A stream is an export whose rows are read as they are written, so that a long game needs no more memory."""

    #: Everything but the tables.
    head: Export
    #: For each table, a function that reads its rows. Call it only while the game is open.
    tables: dict[str, Rows]

    def whole(self) -> Export:
        return self.head.model_copy(update={"tables": {name: list(rows()) for name, rows in self.tables.items()}})

    def write(self, file: IO[bytes] | gzip.GzipFile) -> None:
        """Write the export as JSON, with a row to a line so that two exports are easy to compare."""
        head = json.dumps(self.head.model_dump(mode="json", exclude={"tables"}), ensure_ascii=False, indent=1)
        file.write(f'{head[:-2]},\n "tables": {{\n'.encode())
        encode_row, before_table = json.JSONEncoder(ensure_ascii=False).encode, ""
        for name, rows in self.tables.items():
            file.write(f'{before_table}  "{name}": ['.encode())
            before_table, before_row = ",\n", ""
            for row in rows():
                file.write(f"{before_row}\n   {encode_row(row)}".encode())
                before_row = ","
            file.write(b"\n  ]" if before_row else b"]")
        file.write(b"\n }\n}\n")


def stream(game: Game, as_of: datetime) -> Stream:
    """Return an export of the game with all its secrets, with its rows yet to be read."""
    game.state.flush()
    record, tables = _fetch(game.state.session.connection(), Base.metadata, game.record.id)
    head = Export(schema_revision=database.revisions()[0], public=False, as_of=as_of, game=record, tables={})
    players, entries = tables["players"], tables["journal"]
    tables["players"] = lambda: map(_without_fingerprint, players())
    tables["journal"] = lambda: map(_without_earlier_fingerprints, entries())
    return Stream(head, tables)


def _without_fingerprint(player: Row) -> Row:
    # Whoever held the hash of a forgotten player's id could test ids against it, so an export only marks the seat.
    if player.get("fingerprint"):
        player["fingerprint"] = "withheld"
    return player


def _without_earlier_fingerprints(entry: Row) -> Row:
    for table, _, _, earlier in entry["detail"].get("changes", ()):
        if table == "players":
            _without_fingerprint(earlier)
    return entry


def complete(game: Game, as_of: datetime) -> Export:
    """Return an export of the game with all its secrets."""
    return stream(game, as_of).whole()


def read(data: bytes) -> Export:
    """Parse an export, compressed or not, or refuse. Pass it to `upgraded` to fit it to the current schema."""
    try:
        stored = json.loads(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    except (OSError, EOFError, zlib.error):
        raise Refusal("The file is compressed, but cut short or damaged. Download it again.") from None
    except json.JSONDecodeError as error:
        raise Refusal(f"The file is not an export: line {error.lineno} is not JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        raise Refusal("The file is not an export: it is not JSON in UTF-8.") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise Refusal(f"The file is not an export: its `format` is not “{FORMAT}”.")
    newer = Refusal("The export was written by a newer Nomic Scribe. Upgrade this one.")
    if isinstance(stored.get("version"), int) and stored["version"] > VERSION:
        raise newer
    try:
        export = Export.model_validate(stored)
    except ValidationError as error:
        problem = error.errors()[0]
        raise damaged(".".join(map(str, problem["loc"])), problem["msg"].lower()) from None
    if export.schema_revision not in database.revisions():
        raise newer
    return export


def damaged(where: str, how: str) -> Refusal:
    """Return the refusal for an export that is wrong at the path `where`."""
    return Refusal(f"The export is damaged at `{where}`: {how}.")


def upgraded(export: Export) -> Export:
    """Return an export that can be stored in the current schema.

    A public export gets stand-ins for its missing seed and due times. An older export goes through the same migrations
    as an older database.
    """
    if export.public:
        if "timers" not in export.tables:
            raise damaged("tables.timers", "it is missing")
        timers = [row | {"due": row.get("due") or export.as_of.isoformat()} for row in export.rows("timers")]
        record = export.game | {"seed": export.game.get("seed") or seeds.fresh()}
        export = export.model_copy(update={"game": record, "tables": export.tables | {"timers": timers}})
    newest = database.revisions()[0]
    if export.schema_revision == newest:
        return export
    with TemporaryDirectory(prefix="scribe-") as folder:
        url = f"sqlite:///{Path(folder) / 'upgrade.db'}"
        database.migrate(url, export.schema_revision)
        with database.migration_connection(url) as connection:
            schema = _reflect(connection)
            games = schema.tables["games"]
            connection.execute(insert(games).values(id=1, revision=0, **game_columns(export, games)))
            put_rows(connection, schema, export, 1)
        try:
            database.migrate(url)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            # A migration reads the journal's changes, which have not been checked yet.
            raise damaged("tables.journal", "its changes can't be read") from error
        with database.migration_connection(url) as connection:
            record, tables = _fetch(connection, _reflect(connection), 1)
            return Stream(export.model_copy(update={"schema_revision": newest, "game": record}), tables).whole()


def game_columns(export: Export, games: Table) -> Row:
    """Return the checked and decoded values for the game's own row."""
    return _decode_row(games, export.game, _LOCAL_COLUMNS, "game")


def put_rows(connection: Connection, schema: MetaData, export: Export, game_id: int) -> None:
    """Check and insert the rows of all the export's tables, for the game with this id."""
    tables = _game_tables(schema)
    if odd := sorted(export.tables.keys() ^ tables.keys()):
        raise damaged(f"tables.{odd[0]}", "it is missing" if odd[0] in tables else "there is no such table")
    for name, rows in export.tables.items():
        values = [
            _decode_row(tables[name], row, frozenset({"game_id"}), f"tables.{name}.{place}") | {"game_id": game_id}
            for place, row in enumerate(rows)
        ]
        try:
            if values:
                connection.execute(insert(tables[name]), values)
        except (IntegrityError, DataError, UnicodeError):
            raise damaged(f"tables.{name}", "two rows have one id, or a value can't be stored") from None


def _reflect(connection: Connection) -> MetaData:
    schema = MetaData()
    schema.reflect(connection)
    return schema


def _game_tables(schema: MetaData) -> dict[str, Table]:
    tables = sorted(schema.tables.items())
    return {name: table for name, table in tables if "game_id" in table.c and name not in _LOCAL_TABLES}


def _fetch(connection: Connection, schema: MetaData, game_id: int) -> tuple[Row, dict[str, Rows]]:
    def rows(table: Table, key: str = "game_id", left_out: frozenset[str] = frozenset({"game_id"})) -> Iterator[Row]:
        columns = [column for column in table.c if column.name not in left_out]
        at_once = 1 if any(isinstance(each.type, LargeBinary) for each in columns) else _ROWS_AT_ONCE
        wanted = select(*columns).where(table.c[key] == game_id).order_by(*table.primary_key)
        with connection.execute(wanted.execution_options(yield_per=at_once)) as found:
            for row in found:
                yield {each.name: encode(each, value) for each, value in zip(columns, row, strict=True)}

    (record,) = rows(schema.tables["games"], "id", _LOCAL_COLUMNS)
    return record, {name: partial(rows, each) for name, each in _game_tables(schema).items()}


def encode(column: ColumnElement[Any], value: Any) -> Any:
    """Return a column's value as an export writes it."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=value.tzinfo or UTC).isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    # A Discord id is too long for the numbers of JavaScript and jq.
    as_text = isinstance(value, Fraction) or (value is not None and isinstance(column.type, BigInteger))
    return str(value) if as_text else value


def _decode_row(table: Table, row: Row, left_out: frozenset[str], where: str) -> Row:
    wanted = set(table.c.keys()) - left_out
    if odd := sorted(row.keys() ^ wanted):
        raise damaged(f"{where}.{odd[0]}", "it is missing" if odd[0] in wanted else "there is no such column")
    values = {}
    for name, value in row.items():
        try:
            values[name] = _decode(table.c[name], value)
        except (ValueError, TypeError, ArithmeticError):
            raise damaged(f"{where}.{name}", f"it can't be {echo(json.dumps(value))}") from None
    return values


def _decode(column: Column[Any], value: Any) -> Any:
    kind = column.type
    if value is None:
        fits = bool(column.nullable)
    elif isinstance(kind, UTCDateTime | DateTime):
        value = datetime.fromisoformat(value)
        fits, value = value.tzinfo is not None, value.astimezone(UTC)
    elif isinstance(kind, Exact):
        fits = re.fullmatch(r"-?\d+(/\d+)?", value) is not None
        value = fits and Fraction(value)
    elif isinstance(kind, BigInteger):
        fits, value = type(value) in {str, int} and abs(int(value)) < 2**63, int(value)
    elif isinstance(kind, Integer):
        fits = type(value) is int and abs(value) < 2**63
    elif isinstance(kind, Text):
        fits = isinstance(value, str) and not _UNSTORABLE.search(value)
    elif isinstance(kind, LargeBinary):
        fits, value = True, base64.b64decode(value, validate=True)
    elif isinstance(kind, Boolean):
        fits = isinstance(value, bool)
    else:
        fits = isinstance(value, list | dict)
    if not fits:
        raise ValueError(column.name)
    return value
