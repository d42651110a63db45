"""These tables hold the offices, periods and teams that players' rules define."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Office(GameRow, kw_only=True):
    """An office is a role that one player holds. Its terms are in its rule, and the end of a term is a timer."""

    __tablename__ = "offices"
    natural_key = ("key",)
    public_columns = "key name holder_id since candidate_ids"

    key: Mapped[str]
    name: Mapped[str]
    holder_id: Mapped[int | None] = mapped_column(default=None)
    since: Mapped[datetime | None] = mapped_column(default=None)
    #: In an election, the id of the player behind each of its prompt's options, or 0 for one who has left.
    candidate_ids: Mapped[list[int]] = mapped_column(default_factory=list)


class Period(GameRow, kw_only=True):
    """A period is a span of time that comes round again. Its next start and its end are timers."""

    __tablename__ = "periods"
    natural_key = ("key",)
    public_columns = "key name number running began_at schedule"

    key: Mapped[str]
    name: Mapped[str]
    #: How many times it has begun.
    number: Mapped[int] = mapped_column(default=0)
    running: Mapped[bool] = mapped_column(default=False)
    began_at: Mapped[datetime | None] = mapped_column(default=None)
    #: The words that its timer was set by, so that an amendment of them sets it again.
    schedule: Mapped[str] = mapped_column(default="")


class Team(GameRow, kw_only=True):
    """A team is a group of players that a rule defines."""

    __tablename__ = "teams"
    natural_key = ("key",)
    public_columns = "key name member_ids"

    key: Mapped[str]
    name: Mapped[str]
    #: The ids of its players, in the order in which they joined.
    member_ids: Mapped[list[int]] = mapped_column(default_factory=list)
