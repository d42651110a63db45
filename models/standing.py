"""The state of rules that players wrote."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Pending(GameRow, kw_only=True):
    """A block of effects that waits: for an event, a time or an answer. It holds all that it needs to run."""

    __tablename__ = "pending"

    #: The block's first word.
    kind: Mapped[str]
    rule_id: Mapped[int | None]
    #: A consequence outlives its rule. What a rule says at its top level goes with it.
    outlives: Mapped[bool]
    source: Mapped[str]
    names: Mapped[dict[str, int]]
    #: Each as [type, value].
    variables: Mapped[dict[str, Any]]
    #: The journal entry that made it. It listens only once that is over.
    entry: Mapped[int]
    last_turn: Mapped[int | None] = mapped_column(default=None)
    #: Its variables may hold secrets, so their values are in a HiddenValue.
    sealed: Mapped[bool] = mapped_column(default=False)


class HiddenValue(GameRow, kw_only=True):
    """A secret that a players' rule keeps about a row, or about the game when `owner_id` is 0."""

    __tablename__ = "hidden_values"
    natural_key = ("name", "owner_id")
    secret_rows = True

    name: Mapped[str]
    owner_id: Mapped[int]
    value: Mapped[str]


class Piece(GameRow, kw_only=True):
    """One thing of a kind that players defined."""

    __tablename__ = "pieces"

    kind: Mapped[str]
    number: Mapped[int]
    owner_id: Mapped[int | None]
    #: Those that differ from the kind's starting values, each as [type, value].
    fields: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)


class Usage(GameRow, kw_only=True):
    """When someone did something that is limited, as seconds of the clock or as turns."""

    __tablename__ = "usages"
    natural_key = ("key", "owner_id")

    key: Mapped[str]
    owner_id: Mapped[int]
    marks: Mapped[list[int]]
