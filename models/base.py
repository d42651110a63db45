"""Defines column types, and the base classes that let the journal see every change."""

from collections.abc import Callable
from datetime import UTC, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, ForeignKey, MetaData, Text, TypeDecorator, event
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, Mapped, MappedAsDataclass, Mapper, mapped_column

from models.frozen import freeze

DiscordId = Annotated[int, mapped_column(BigInteger)]
#: A watcher is given the row, the name of the column and its earlier value.
Watcher = Callable[[Any, str, Any], None]


class UTCDateTime(TypeDecorator[datetime]):
    """This type stores times in UTC and reads them as UTC, because SQLite drops an offset without converting."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("a stored time needs a time zone")
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.replace(tzinfo=UTC) if value.tzinfo is None else value.astimezone(UTC))


#: Parsing a fraction is slow, and games hold the same few over and over.
_fraction = lru_cache(maxsize=4096)(Fraction)


class Exact(TypeDecorator[Fraction]):
    """This type stores a fraction as text, since no numeric column holds a third."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Fraction | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Fraction | None:
        return None if value is None else _fraction(value)


class Base(MappedAsDataclass, DeclarativeBase, kw_only=True, eq=False, repr=False):
    """Every model derives from this. Rows have no generated repr, which would put seeds and sealed answers in logs.

    A table that is exported with its game must declare each of its columns as public or secret, or set `secret_rows`.
    A public export treats an undeclared column as secret, and leaves out the rows of a table with no public column.
    """

    #: The names of the columns that anyone may read, with spaces between them. A game row's `id` needs no mention.
    public_columns: ClassVar[str] = ""
    #: The columns that a public export resets to their defaults, so each needs one.
    secret_columns: ClassVar[tuple[str, ...]] = ()
    #: Whether a public export leaves out these rows altogether, with their traits and timers.
    secret_rows: ClassVar[bool] = False
    #: If each row is private to one person, the column with their player's or their user's id. `/forget` deletes those
    #: rows, even from the journal. A table with `secret_rows` must declare this, as "" if its secrets are the game's.
    private_to: ClassVar[str] = ""

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: Text,
        datetime: UTCDateTime,
        Fraction: Exact,
        list[int]: JSON,
        list[str]: JSON,
        list[Any]: JSON,
        dict[str, int]: JSON,
        dict[str, str]: JSON,
        dict[str, Any]: JSON,
    }


def models_by_table() -> dict[str, type[Base]]:
    """Return every model that has been imported, by the name of its table."""
    return {mapper.class_.__tablename__: mapper.class_ for mapper in Base.registry.mappers}


class _QuickRead:
    """This replaces a column's attribute. It has no `__set__`, so Python skips it once a row holds the value.

    Rules read columns thousands of times in an action, and SQLAlchemy's own attribute is a Python call each time.
    """

    def __init__(self, attribute: InstrumentedAttribute[Any]) -> None:
        self.attribute = attribute

    def __get__(self, row: object, model: type) -> Any:
        return self.attribute.__get__(row, model)


class Watched:
    """A watched row tells its watcher of each assignment. Its JSON values are read-only, so assign new ones."""

    #: Whether the journal records changes to these rows, so that a rewind undoes them.
    journalled: ClassVar[bool] = True
    column_names: ClassVar[tuple[str, ...]] = ()
    json_columns: ClassVar[tuple[str, ...]] = ()
    _attributes: ClassVar[dict[str, InstrumentedAttribute[Any]]] = {}

    @classmethod
    def from_stored(cls, values: dict[str, Any], watcher: Watcher | None = None) -> Self:
        """Make a row that the ORM knows nothing of. It takes `values`, with its JSON frozen, as its `__dict__`."""
        row = object.__new__(cls)
        values["_watcher"] = watcher
        object.__setattr__(row, "__dict__", values)
        return row

    def watch(self, watcher: Watcher) -> None:
        """Detach the row from the ORM, and make it the watcher's job to store it."""
        values = self.__dict__
        if "_watcher" not in values:
            # A default that was never assigned is not among the values yet.
            values.update({name: getattr(self, name) for name in self.column_names if name not in values})
            values.update({name: freeze(values[name]) for name in self.json_columns})
            del values["_sa_instance_state"]
        values["_watcher"] = watcher

    def __setattr__(self, name: str, value: Any) -> None:
        values = self.__dict__
        if watcher := values.get("_watcher"):
            if name in self.json_columns:
                value = freeze(value)
            if values[name] != value:
                watcher(self, name, values[name])
                values[name] = value
        elif attribute := self._attributes.get(name):
            attribute.__set__(self, value)
        else:
            super().__setattr__(name, value)


@event.listens_for(Watched, "mapper_configured", propagate=True)
def _prepare_model(mapper: Mapper[Any], model: type[Watched]) -> None:
    attributes = {name: getattr(model, name) for name in mapper.columns.keys()}  # noqa: SIM118
    type.__setattr__(model, "_attributes", attributes)
    type.__setattr__(model, "column_names", tuple(attributes))
    json_columns = (name for name, column in mapper.columns.items() if isinstance(column.type, JSON))
    type.__setattr__(model, "json_columns", tuple(json_columns))
    for name, attribute in attributes.items():
        type.__setattr__(model, name, _QuickRead(attribute))


@event.listens_for(Watched, "load", propagate=True)
@event.listens_for(Watched, "refresh", propagate=True)
def _freeze_orm_values(row: Watched, *_context: object) -> None:
    values = vars(row)
    values.update({name: freeze(values[name]) for name in row.json_columns if name in values})


class GameRow(Watched, Base):
    """A game row is a piece of one game's state. Subclass this for a mechanic's table, and use it through `game.state`.

    Ids come from one counter a game. So a row has its id before it is flushed, an id can't reach into another game, and
    a column such as `owner_id` may point at a row of any table.
    """

    __abstract__ = True

    #: The columns by which `State.find` looks a row up.
    natural_key: ClassVar[tuple[str, ...]] = ()
    #: The column and value that mark a row as in play. Other rows are history, and load only on request.
    live_when: ClassVar[tuple[str, object] | None] = None
    #: Whether every row is history, so that the table is never loaded whole.
    history_only: ClassVar[bool] = False

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True, init=False, sort_order=-2)
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False, init=False, sort_order=-1)

    @property
    def is_live(self) -> bool:
        """Return whether the row is in play, rather than history."""
        if self.live_when is None:
            return not self.history_only
        column, value = self.live_when
        return bool(getattr(self, column) == value)
