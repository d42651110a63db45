"""These tables hold rewinds, seeds, sent posts, imports and players' own adjustments."""

from datetime import datetime
from fractions import Fraction

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, DiscordId, GameRow


class Rewind(GameRow, kw_only=True):
    """A rewind records that journal entry `entry` put the game back to where it stood after entry `to`."""

    __tablename__ = "rewinds"
    journalled = False
    public_columns = "entry to"

    entry: Mapped[int]
    to: Mapped[int]


class RewindLimit(Base, kw_only=True):
    """A limit says that the journal up to and including `entry` can't be undone."""

    __tablename__ = "rewind_limits"
    public_columns = "entry cause"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    entry: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    #: What happened then, worded to follow "before".
    cause: Mapped[str] = mapped_column(primary_key=True)


class Seed(GameRow, kw_only=True):
    """This is the hash of the seed that the dice use from one journal entry on. The game's row has the seed."""

    __tablename__ = "seeds"
    journalled = False
    public_columns = "first_entry digest revealed"
    secret_columns = ("retired",)

    first_entry: Mapped[int]
    digest: Mapped[str]
    revealed: Mapped[str | None] = mapped_column(default=None)
    #: The seed itself, from when a restore replaced it until it is revealed.
    retired: Mapped[str | None] = mapped_column(default=None)


class Post(Base, kw_only=True):
    """A post links a message that was sent to the journal entries of the transaction that said it."""

    __tablename__ = "posts"
    __table_args__ = (Index(None, "game_id", "last_entry"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    message_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    channel_id: Mapped[DiscordId]
    first_entry: Mapped[int]
    last_entry: Mapped[int]


class StoredPosting(Base, kw_only=True):
    """This is the net change that one journal entry made to one holding. It is derived, so no export has it."""

    __tablename__ = "postings"
    __table_args__ = (
        Index(None, "game_id", "owner_id", "thing_id", "entry", "place"),
        Index(None, "game_id", "owner_id", "quiet", "entry", "place"),
        {"sqlite_with_rowid": False},
    )

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    entry: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    #: Its order among the entry's postings.
    place: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    owner_id: Mapped[int]
    thing_id: Mapped[int]
    change: Mapped[Fraction]
    balance: Mapped[Fraction]
    #: Whether the entry is a timer's that announced nothing.
    quiet: Mapped[bool]


class Arrival(Base, kw_only=True):
    """An arrival marks an imported game until a running bot takes it up."""

    __tablename__ = "arrivals"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    #: When a bot last ran the game.
    since: Mapped[datetime]


class PendingImport(GameRow, kw_only=True):
    """This holds a rulebook or a roster between its preview and its confirmation."""

    __tablename__ = "pending_imports"
    journalled = False
    history_only = True
    secret_rows = True
    private_to = "user_id"

    user_id: Mapped[DiscordId]
    what: Mapped[str]
    text: Mapped[str]


class Adjustment(GameRow, kw_only=True):
    """An adjustment is a player's own change to a quantity, in a game where players keep the score."""

    __tablename__ = "adjustments"
    history_only = True
    public_columns = "player_id thing_id amount taken_back"

    player_id: Mapped[int]
    thing_id: Mapped[int]
    amount: Mapped[Fraction]
    taken_back: Mapped[bool] = mapped_column(default=False)
