"""The scribe's desk: rewinds, seeds, imports and shared bookkeeping."""

from datetime import datetime
from fractions import Fraction

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, DiscordId, GameRow


class Rewind(GameRow, kw_only=True):
    """Journal entry `entry` put the game back to where it stood after entry `to`."""

    __tablename__ = "rewinds"
    journalled = False

    entry: Mapped[int]
    to: Mapped[int]


class RewindLimit(Base, kw_only=True):
    """The journal up to and including `entry` can no longer be undone."""

    __tablename__ = "rewind_limits"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    entry: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    #: What happened then, to follow the word "before".
    cause: Mapped[str] = mapped_column(primary_key=True)


class Seed(GameRow, kw_only=True):
    """The promise made about the dice from one journal entry on. The seed in use is the game's own column."""

    __tablename__ = "seeds"
    journalled = False

    first_entry: Mapped[int]
    digest: Mapped[str]
    revealed: Mapped[str | None] = mapped_column(default=None)


class Post(Base, kw_only=True):
    """A message that was sent, and the journal entries of the transaction that said it."""

    __tablename__ = "posts"
    __table_args__ = (Index(None, "game_id", "last_entry"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    message_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    channel_id: Mapped[DiscordId]
    first_entry: Mapped[int]
    last_entry: Mapped[int]


class Arrival(Base, kw_only=True):
    """A game that was imported, until a running bot takes it up."""

    __tablename__ = "arrivals"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    #: When a bot last had it in its care.
    since: Mapped[datetime]


class PendingImport(GameRow, kw_only=True):
    """A rulebook or a roster, between its preview and its confirmation."""

    __tablename__ = "pending_imports"
    journalled = False
    history_only = True
    secret_rows = True

    user_id: Mapped[DiscordId]
    what: Mapped[str]
    text: Mapped[str]


class Adjustment(GameRow, kw_only=True):
    """A player's change to a quantity that everyone keeps."""

    __tablename__ = "adjustments"
    history_only = True

    player_id: Mapped[int]
    thing_id: Mapped[int]
    amount: Mapped[Fraction]
    taken_back: Mapped[bool] = mapped_column(default=False)
