"""A game, its players, and the engine's own state."""

from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, DiscordId, GameRow, Watched


class Phase(StrEnum):
    SETUP = "setup"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"


class GameRecord(Watched, Base, kw_only=True):
    __tablename__ = "games"
    __table_args__ = ({"sqlite_autoincrement": True},)

    #: Counters that only go forward. The journal leaves them out, so that an undo never reuses an id.
    bookkeeping: ClassVar[frozenset[str]] = frozenset(
        {"revision", "last_id", "last_entry", "next_due", "forgiven_until"}
    )

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    guild_id: Mapped[DiscordId] = mapped_column(index=True)
    channel_id: Mapped[DiscordId]
    proposals_channel_id: Mapped[DiscordId | None] = mapped_column(default=None)
    admin_role_id: Mapped[DiscordId | None] = mapped_column(default=None)
    founder_id: Mapped[DiscordId]
    name: Mapped[str]
    preset: Mapped[str]
    timezone: Mapped[str]
    seed: Mapped[str]
    phase: Mapped[str] = mapped_column(default=Phase.SETUP.value)
    turn: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime]
    started_at: Mapped[datetime | None] = mapped_column(default=None)
    #: When deadlines stopped. Set in every phase but running.
    stopped_at: Mapped[datetime | None] = mapped_column(default=None)
    ending: Mapped[str] = mapped_column(default="")

    revision: Mapped[int] = mapped_column(default=0)
    last_id: Mapped[int] = mapped_column(default=0)
    last_entry: Mapped[int] = mapped_column(default=0)
    next_due: Mapped[datetime | None] = mapped_column(default=None, index=True)
    forgiven_until: Mapped[datetime | None] = mapped_column(default=None)


class Player(GameRow, kw_only=True):
    """The row outlives its seat, so that history keeps its names."""

    __tablename__ = "players"
    natural_key = ("user_id",)

    #: None for a virtual player, who has `played_by`, the key of the rule that plays them.
    user_id: Mapped[DiscordId | None] = mapped_column(default=None)
    played_by: Mapped[str | None] = mapped_column(default=None)
    name: Mapped[str]
    #: None once they have left.
    seat: Mapped[int | None]
    joined_at: Mapped[datetime]
    inactive: Mapped[bool] = mapped_column(default=False)
    #: As of their last command.
    admin: Mapped[bool] = mapped_column(default=False)
    wants_pings: Mapped[bool] = mapped_column(default=False)
    wants_turn_pings: Mapped[bool] = mapped_column(default=False)
    wants_dms: Mapped[bool] = mapped_column(default=False)

    @property
    def human(self) -> bool:
        return self.played_by is None


class TraitValue(GameRow, kw_only=True):
    """One small named fact about a row, or about the game when `owner_id` is 0."""

    __tablename__ = "traits"
    natural_key = ("name", "owner_id")

    name: Mapped[str]
    owner_id: Mapped[int]
    value: Mapped[str]


class Timer(GameRow, kw_only=True):
    __tablename__ = "timers"
    natural_key = ("kind", "subject_id")

    kind: Mapped[str]
    subject_id: Mapped[int]
    due: Mapped[datetime]
    #: Set while its mechanic is switched off.
    asleep_since: Mapped[datetime | None] = mapped_column(default=None)
    #: Set when it raised, until an admin retries it.
    failure: Mapped[str | None] = mapped_column(default=None)


class Prompt(GameRow, kw_only=True):
    """A question put to one or more players. Its deadline, if any, is a timer."""

    __tablename__ = "prompts"
    __table_args__ = (Index(None, "game_id", "open"),)
    live_when = ("open", True)

    kind: Mapped[str]
    subject_id: Mapped[int]
    question: Mapped[str]
    #: Empty when the answer is typed.
    options: Mapped[list[str]]
    asked: Mapped[list[int]]
    #: Secret. By player id.
    answers: Mapped[dict[str, str]] = mapped_column(default_factory=dict)
    default: Mapped[str | None] = mapped_column(default=None)
    open: Mapped[bool] = mapped_column(default=True)


class DiceCounter(GameRow, kw_only=True):
    __tablename__ = "dice_counters"
    natural_key = ("purpose",)

    purpose: Mapped[str]
    count: Mapped[int] = mapped_column(default=0)


class JournalEntry(Base, kw_only=True):
    """One action or timer: who, what was said, and enough to undo it."""

    __tablename__ = "journal"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
    action: Mapped[str]
    #: None for a timer.
    actor_id: Mapped[DiscordId | None]
    #: The public lines.
    story: Mapped[str]
    #: The mechanics that those lines speak for, each with a space on either side.
    topics: Mapped[str] = mapped_column(default="")
    #: Secret. `rules` used, `dice` thrown, private `asides` by player id, `changes` with each row's old values, the
    #: `events` that it counted, and whether it was left for the `digest`.
    detail: Mapped[dict[str, Any]]
    undone: Mapped[bool] = mapped_column(default=False)
