"""These tables hold what must be sent to Discord and what has been sent. None of it is undone by a rewind."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, DiscordId, GameRow


class OutboxItem(Base, kw_only=True):
    __tablename__ = "outbox"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    kind: Mapped[str]
    payload: Mapped[dict[str, Any]]
    #: This lets Discord drop a repeat when a send arrived but its answer was lost.
    nonce: Mapped[str]
    parts_sent: Mapped[int] = mapped_column(default=0)


class Card(Base, kw_only=True):
    """A card is a post that is edited to keep it current."""

    __tablename__ = "cards"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    subject_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    channel_id: Mapped[DiscordId]
    message_id: Mapped[DiscordId]
    #: Whether its pin or thread is in place.
    furnished: Mapped[bool] = mapped_column(default=False)
    digest: Mapped[str]
    #: A digest of the files on its post, so that an edit uploads them only if they have changed.
    attached: Mapped[str] = mapped_column(default="")
    #: How many of the messages that it overflows into are still to be sent.
    unsent: Mapped[int] = mapped_column(default=0)
    #: The forum that it is a post of, if any. Its channel is then that post's thread.
    forum_id: Mapped[DiscordId | None] = mapped_column(default=None)
    #: A digest of the result that was posted in its thread, or "".
    result: Mapped[str] = mapped_column(default="")
    #: Whether its thread has been renamed and archived for that result.
    closed: Mapped[bool] = mapped_column(default=False)


class PartChoice(GameRow, kw_only=True):
    """This records that an admin turned one part of `/game furnish` on or off."""

    __tablename__ = "part_choices"
    natural_key = ("part",)
    journalled = False
    public_columns = "part on"

    part: Mapped[str]
    on: Mapped[bool]


class Furnishing(GameRow, kw_only=True):
    """A furnishing is a channel or a role that the bot made for a game or was given. The bot touches no other."""

    __tablename__ = "furnishings"
    natural_key = ("part", "key")
    journalled = False
    public_columns = "part key kind name discord_id given asked_after holders unsure"

    part: Mapped[str]
    key: Mapped[str]
    kind: Mapped[str]
    #: Its last known name in the server.
    name: Mapped[str] = mapped_column(default="")
    discord_id: Mapped[DiscordId | None] = mapped_column(default=None)
    given: Mapped[bool] = mapped_column(default=False)
    #: While a request to make it has no answer, this is an id that its own id will be higher than. Otherwise it is 0.
    asked_after: Mapped[DiscordId] = mapped_column(default=0)
    #: The users to whom the bot has granted the role, and those who may or may not have it.
    holders: Mapped[list[int]] = mapped_column(default_factory=list)
    unsure: Mapped[list[int]] = mapped_column(default_factory=list)


class SeenReactions(Base, kw_only=True):
    """This is what the bot last knew of the reactions on one ballot's post. People appear in it only as digests."""

    __tablename__ = "seen_reactions"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    #: The row for 0 holds only what people have been told once for the whole game.
    message_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    #: The id of the vote that each reaction cast, or 0, by its person and emoji.
    reactions: Mapped[dict[str, int]] = mapped_column(default_factory=dict)
    #: The emoji that the bot has put there.
    own: Mapped[list[str]] = mapped_column(default_factory=list)
    #: The ballot's revision and votes when the post was last read.
    revision: Mapped[int] = mapped_column(default=0)
    votes: Mapped[dict[str, int]] = mapped_column(default_factory=dict)
    #: Who has been told which reason that a reaction did not count, and how many such notices were posted.
    told: Mapped[list[str]] = mapped_column(default_factory=list)
    notices: Mapped[int] = mapped_column(default=0)


class LongArguments(Base, kw_only=True):
    """These are the arguments of a button, a menu or a form that did not fit in its custom id."""

    __tablename__ = "long_arguments"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    arguments: Mapped[dict[str, str]]
    expires_at: Mapped[datetime | None]


class ServerIssue(GameRow, kw_only=True):
    """A server issue is something wrong between a game and its server. The row lasts as long as the problem."""

    __tablename__ = "troubles"
    natural_key = ("kind", "about")
    journalled = False

    kind: Mapped[str]
    #: The id of the server, channel, user or `PartChoice` that it concerns.
    about: Mapped[DiscordId]
    details: Mapped[list[str]]
    since: Mapped[datetime]
    #: Whether an admin has been told.
    notice: Mapped[str]


#: The name that the first release's docs gave this model. `bot.compat` can't supply it, as models don't import `bot`.
Trouble = ServerIssue


class InboxLine(GameRow, kw_only=True):
    """An inbox line is a private notice that waits for its player's next command."""

    __tablename__ = "inbox"
    journalled = False
    secret_rows = True
    private_to = "player_id"

    player_id: Mapped[int]
    text: Mapped[str]


class CommandSync(Base, kw_only=True):
    __tablename__ = "command_syncs"

    #: The server's id, or 0 for the global commands.
    guild_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    digest: Mapped[str]


class Departure(Base, kw_only=True):
    """A departure records since when the bot has been out of a server. Only a bot that deletes old games keeps them."""

    __tablename__ = "departures"

    guild_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    since: Mapped[datetime]
    checked_at: Mapped[datetime]


class OfflineServer(Base, kw_only=True):
    """This records since when Discord has had a server offline, so that a restart does not forget it."""

    __tablename__ = "offline_servers"

    guild_id: Mapped[DiscordId] = mapped_column(primary_key=True, autoincrement=False)
    since: Mapped[datetime]


class Heartbeat(Base, kw_only=True):
    __tablename__ = "heartbeat"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
