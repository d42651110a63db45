"""These tables hold a game, its players, and the engine's own state."""

from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, DiscordId, GameRow, Watched

#: An unclaimed seat's or a stand-in's user id is this plus a row's id. Discord's own will not be so high for decades.
NOBODY = 2**63 - 2**32


class Phase(StrEnum):
    """A game is in one of these phases."""

    SETUP = "setup"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"


class GameRecord(Watched, Base, kw_only=True):
    """This is a game's own row, which is `game.record`."""

    __tablename__ = "games"
    __table_args__ = ({"sqlite_autoincrement": True},)
    public_columns = """guild_id channel_id proposals_channel_id admin_role_id founder_id name preset timezone phase
        turn outline created_at started_at stopped_at ending last_id last_entry forgiven_until"""
    secret_columns = ("seed",)

    #: The columns that the journal leaves out, so that an undo never reuses an id or turns a counter back.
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
    #: Whether rules are numbered by their position, as in 2.1, rather than keeping a number of their own.
    outline: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime]
    started_at: Mapped[datetime | None] = mapped_column(default=None)
    #: When the game's clock stopped. It is set in every phase but running.
    stopped_at: Mapped[datetime | None] = mapped_column(default=None)
    ending: Mapped[str] = mapped_column(default="")

    #: This rises with each write, which tells another process that its copy of the game is stale.
    revision: Mapped[int] = mapped_column(default=0)
    last_id: Mapped[int] = mapped_column(default=0)
    last_entry: Mapped[int] = mapped_column(default=0)
    #: When the earliest timer is due.
    next_due: Mapped[datetime | None] = mapped_column(default=None, index=True)
    #: The end of the last outage for which deadlines were extended.
    forgiven_until: Mapped[datetime | None] = mapped_column(default=None)


class Player(GameRow, kw_only=True):
    """A player is someone who has or once had a seat. The row outlives the seat, so that history keeps its names."""

    __tablename__ = "players"
    natural_key = ("user_id",)
    public_columns = "user_id played_by name seat joined_at inactive admin wants_pings wants_turn_pings wants_dms"
    secret_columns = ("fingerprint",)

    #: Their Discord id, or None for a virtual player.
    user_id: Mapped[DiscordId | None] = mapped_column(default=None)
    #: For a virtual player, the key of the rule that plays them.
    played_by: Mapped[str | None] = mapped_column(default=None)
    name: Mapped[str]
    #: Their place in the roster, or None once they have left.
    seat: Mapped[int | None]
    joined_at: Mapped[datetime]
    inactive: Mapped[bool] = mapped_column(default=False)
    #: Whether they were an admin at their last command.
    admin: Mapped[bool] = mapped_column(default=False)
    wants_pings: Mapped[bool] = mapped_column(default=False)
    wants_turn_pings: Mapped[bool] = mapped_column(default=False)
    wants_dms: Mapped[bool] = mapped_column(default=False)
    #: If they asked to be forgotten, a hash of their Discord id, so that they can't come back as a newcomer.
    fingerprint: Mapped[str] = mapped_column(default="")

    @property
    def human(self) -> bool:
        """Return whether a person plays this seat, rather than a rule."""
        return self.played_by is None


class MentionName(GameRow, kw_only=True):
    """This is the last known name of a role, a channel or someone who is no player, which a text has mentioned."""

    __tablename__ = "mention_names"
    natural_key = ("mention",)
    journalled = False
    public_columns = "mention name"

    #: Discord's code for it, such as `<#123>`.
    mention: Mapped[str]
    name: Mapped[str]


class TraitValue(GameRow, kw_only=True):
    """This is the value of one trait for one row, or for the game when `owner_id` is 0."""

    __tablename__ = "traits"
    natural_key = ("name", "owner_id")
    public_columns = "name owner_id value"

    name: Mapped[str]
    owner_id: Mapped[int]
    value: Mapped[str]


class Timer(GameRow, kw_only=True):
    """A timer is one deadline. Set and read it through its `TimerKind`."""

    __tablename__ = "timers"
    natural_key = ("kind", "subject_id")
    public_columns = "kind subject_id due asleep_since failure"

    kind: Mapped[str]
    subject_id: Mapped[int]
    #: A public export withholds this if the timer's length was drawn at random.
    due: Mapped[datetime]
    #: When its mechanic was switched off, for as long as it is off.
    asleep_since: Mapped[datetime | None] = mapped_column(default=None)
    #: Why its handler failed, until an admin retries it.
    failure: Mapped[str | None] = mapped_column(default=None)


class Prompt(GameRow, kw_only=True):
    """A prompt is a question put to one or more players. Its deadline, if any, is a timer."""

    __tablename__ = "prompts"
    __table_args__ = (Index(None, "game_id", "open"),)
    live_when = ("open", True)
    public_columns = "kind subject_id question options asked default open gathered_with"
    secret_columns = ("answers",)

    kind: Mapped[str]
    subject_id: Mapped[int]
    question: Mapped[str]
    #: The answers to pick from. It is empty when the answer is typed.
    options: Mapped[list[str]]
    asked: Mapped[list[int]]
    #: Each answer so far, by the player's id as text.
    answers: Mapped[dict[str, str]] = mapped_column(default_factory=dict)
    default: Mapped[str | None] = mapped_column(default=None)
    open: Mapped[bool] = mapped_column(default=True)
    #: If it shares one post with other prompts, this is the id of the first of them.
    gathered_with: Mapped[int | None] = mapped_column(default=None)


class DiceCounter(GameRow, kw_only=True):
    __tablename__ = "dice_counters"
    natural_key = ("purpose",)
    public_columns = "purpose count"

    purpose: Mapped[str]
    count: Mapped[int] = mapped_column(default=0)


class JournalEntry(Base, kw_only=True):
    """An entry records one action or timer: who acted, what was said, and enough to undo it."""

    __tablename__ = "journal"
    __table_args__ = (Index(None, "game_id", "action", "number"),)
    public_columns = "number at action actor_id story topics undone"
    secret_columns = ("detail",)

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
    action: Mapped[str]
    #: The Discord id of whoever acted, or None for a timer.
    actor_id: Mapped[DiscordId | None]
    #: The public lines.
    story: Mapped[str]
    #: The mechanics that those lines speak for, each with a space on either side.
    topics: Mapped[str] = mapped_column(default="")
    #: The `rules` used, the `dice` thrown, private `asides` by player id, `changes` with each row's old values, the
    #: `events` that it counted, and whether it was left for the `digest`.
    detail: Mapped[dict[str, Any]]
    undone: Mapped[bool] = mapped_column(default=False)


class Visit(Base, kw_only=True):
    """A visit records how the game stood when a player caught up with it. A rewind leaves it alone."""

    __tablename__ = "visits"
    secret_rows = True
    private_to = "player_id"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    player_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    #: The number of the last journal entry.
    entry: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
    #: Rows with a higher id were made afterwards.
    last_id: Mapped[int]
    #: The ids of the proposals that were open.
    open_ids: Mapped[list[int]]
    #: How much the player had of each thing, by the thing's id, or None if that is not known.
    holdings: Mapped[dict[str, str] | None]
    inactive: Mapped[bool]
