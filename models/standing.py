"""These tables hold the state of rules that players wrote."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Pending(GameRow, kw_only=True):
    """This is a block of effects that waits for an event, a time or an answer. It holds all that it needs to run."""

    __tablename__ = "pending"
    public_columns = "kind rule_id outlives source names variables entry last_turn sealed proposal"

    #: The block's first word.
    kind: Mapped[str]
    rule_id: Mapped[int | None]
    #: Whether it outlives its rule, as a consequence does. A block at a rule's top level ends with the rule.
    outlives: Mapped[bool]
    source: Mapped[str]
    names: Mapped[dict[str, int]]
    #: Each variable as [type, value], by name.
    variables: Mapped[dict[str, Any]]
    #: The journal entry that made it. It reacts to nothing until that entry is over.
    entry: Mapped[int]
    last_turn: Mapped[int | None] = mapped_column(default=None)
    #: Whether its variables may hold secrets, in which case their values are in a `HiddenValue`.
    sealed: Mapped[bool] = mapped_column(default=False)
    #: The number of the proposal that wrote it, which guards on the rules go by.
    proposal: Mapped[int | None] = mapped_column(default=None)


class HiddenValue(GameRow, kw_only=True):
    """This is a secret that a players' rule keeps about a row, or about the game when `owner_id` is 0."""

    __tablename__ = "hidden_values"
    natural_key = ("name", "owner_id")
    secret_rows = True
    private_to = "owner_id"

    name: Mapped[str]
    owner_id: Mapped[int]
    value: Mapped[str]


class Piece(GameRow, kw_only=True):
    """A piece is one thing of a kind that players defined."""

    __tablename__ = "pieces"
    public_columns = "kind number owner_id fields"

    kind: Mapped[str]
    number: Mapped[int]
    owner_id: Mapped[int | None]
    #: The fields that differ from the kind's starting values, each as [type, value].
    fields: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)


class Usage(GameRow, kw_only=True):
    """A usage records when someone did something that is limited, in seconds of the clock or in turns."""

    __tablename__ = "usages"
    natural_key = ("key", "owner_id")
    public_columns = "key owner_id marks"

    key: Mapped[str]
    owner_id: Mapped[int]
    marks: Mapped[list[int]]
