"""Describes a delivery from the outbox, which is the table of unsent posts, and records what has been sent."""

import hashlib
import json
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, func, insert, select, update

from bot.engine import stored_pictures
from bot.service.shards import Shard
from bot.service.store import Store
from bot.text.messages import Message
from models import Base, Card, GameRecord, OutboxItem, PartChoice, Phase, ServerIssue
from models.archive import Post

#: A mark is added under a post whose events a rewind undid.
UNDONE, PARTLY_UNDONE = MARKS = (
    "⏪ **Undone** by a rewind.",
    "⏪ **Partly undone** by a rewind: `/log` shows which part.",
)
#: Each channel has a queue of new posts, and these are the other queues. Deliveries in one queue go in order, and no
#: queue waits for another.
EDITS, MARKING, DMS, COMMANDS, NOTICES = "edits", "marking", "dms", "commands", "notices"
#: While this is blocked, so is the queue of every part of the furnishings.
FURNISHING = "furnishing"

_outbox, _cards = Base.metadata.tables[OutboxItem.__tablename__], Base.metadata.tables[Card.__tablename__]
_DELETE_ITEMS = delete(_outbox).where(_outbox.c.id.in_(bindparam("items", expanding=True)))
_UPDATE_CARD = update(_cards).where(*(column == bindparam(f"its_{column.name}") for column in _cards.primary_key))


class PartQueue(NamedTuple):
    """Each part of the furnishings has its own queue, so that a long rulebook delays nothing else."""

    part: str


class Home(NamedTuple):
    """A home is the server and the channels where a game is played."""

    guild_id: int
    #: The game's channel comes first, and then the proposals' channel if they have their own.
    channels: tuple[int, ...]


@dataclass
class Delivery:
    """A delivery is one thing to send to Discord. All the pending requests to redraw one card make one delivery."""

    item_ids: list[int]
    #: This is "message", "card", "dm", "commands", "mark" for a post that a rewind touched, "furnish" for a part of
    #: the furnishings, "placed" for a message to one of their channels, "confined" for one that has
    #: `only_in`, or "nothing".
    kind: str
    #: This is the id of a channel, or of a user for a DM, or of a server for commands.
    destination: int
    nonce: str
    parts_sent: int = 0
    message: Message = field(default_factory=lambda: Message(""))
    #: A card has a kind and a subject, and a post if it was already sent to this channel.
    card: tuple[str, int] = ("", 0)
    posted: Card | None = None
    #: Look for the card's post even if it has not changed, so that a deleted one comes back.
    check: bool = False
    #: A message reports on the journal entries from the first of these to the last.
    entries: tuple[int, int] | None = None
    #: These parts of the message are sent, but not yet recorded.
    sent: list[Post] = field(default_factory=list)
    #: A card that needs a new post gets it in the forum with this id, if that will take it.
    forum_id: int | None = None
    #: This has the name of a part of the furnishings and, for a message, the key of its channel.
    place: tuple[str, ...] = ()
    #: Only the players with these ids may read the message. None means that it is public.
    readers: list[int] | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.message.to_json()).encode()).hexdigest()

    @property
    def digest_of_files(self) -> str:
        """Return a digest of the message's files, or "" if it has none."""
        message = self.message
        files = [message.file, message.picture, message.image]
        return hashlib.sha256(repr(files).encode()).hexdigest() if any(files) else ""

    @property
    def queue(self) -> Hashable:
        """Return the queue that this delivery waits in: a channel's id, or one of the named queues."""
        if self.place:
            return PartQueue(self.place[0])
        if self.kind in {"message", "confined"} or (self.kind == "card" and self.posted is None):
            return self.destination
        return {"dm": DMS, "commands": COMMANDS, "mark": MARKING}.get(self.kind, EDITS)


def games_with_pending_items(store: Store, shard: Shard) -> list[int]:
    with store.reader.connect() as connection:
        return list(connection.scalars(select(OutboxItem.game_id).join(GameRecord).where(shard.games).distinct()))


def list_homes(store: Store, shard: Shard, guild_id: int | None) -> list[tuple[int, Home, bool]]:
    """Return the id and home of each unfinished game, and whether it has issues or furnishings to look at again.

    `guild_id` picks one server.
    """
    has_issues = exists().where(ServerIssue.game_id == GameRecord.id) | exists().where(
        PartChoice.game_id == GameRecord.id
    )
    games = select(
        GameRecord.id, GameRecord.guild_id, GameRecord.channel_id, GameRecord.proposals_channel_id, has_issues
    )
    games = games.where(shard.games if guild_id is None else GameRecord.guild_id == guild_id)
    with store.reader.connect() as connection:
        found = connection.execute(games.where(GameRecord.phase != Phase.ENDED).order_by(GameRecord.id)).all()
    return [(game, Home(guild, tuple(filter(None, channels))), has) for game, guild, *channels, has in found]


def record(store: Store, delivery: Delivery, done: bool) -> None:
    """Store a delivery's progress, and delete its items if it is done. This is safe to repeat if the database fails."""
    row = delivery.sent[0] if delivery.sent else delivery.posted
    with store.transaction(row.game_id if row else None) as session:
        for post in delivery.sent:
            session.merge(post)
        connection = session.connection()
        if done:
            connection.execute(_DELETE_ITEMS, {"items": delivery.item_ids})
        elif delivery.kind != "card":
            connection.execute(
                update(_outbox).where(_outbox.c.id == delivery.item_ids[0]), {"parts_sent": delivery.parts_sent}
            )
        if delivery.posted:
            card = {column.name: getattr(delivery.posted, column.name) for column in _cards.c}
            key = {f"its_{column.name}": card[column.name] for column in _cards.primary_key}
            if not connection.execute(_UPDATE_CARD, card | key).rowcount:
                connection.execute(insert(_cards), card)
    delivery.sent.clear()


def last_post(store: Store, game_id: int, channel_id: int) -> int:
    """Return the message id of the newest post that is recorded in this channel or forum, or 0."""
    newest = (
        select(func.max(kind.message_id)).where(kind.game_id == game_id, place == channel_id)
        for kind, place in ((Post, Post.channel_id), (Card, Card.channel_id), (Card, Card.forum_id))
    )
    with store.reader.connect() as connection:
        return max(connection.scalar(each) or 0 for each in newest)


def read_picture(store: Store, game_id: int, name: str) -> bytes | None:
    with store.reader.connect() as connection:
        return stored_pictures.read(connection, game_id, name)


def forget_thread(store: Store, guild_id: int, thread_id: int) -> int | None:
    """Note that a card's thread was deleted, so that it is made again. Return the card's game, if there is such a card.

    A thread has the same id as the post that it was opened on.
    """
    here = select(GameRecord.id).where(GameRecord.guild_id == guild_id)
    its_card = update(_cards).where(
        _cards.c.game_id.in_(here), (_cards.c.message_id == thread_id) | (_cards.c.channel_id == thread_id)
    )
    with store.transaction() as session:
        game_id: int | None = session.scalar(its_card.values(furnished=False).returning(_cards.c.game_id))
    return game_id


def request_command_sync(store: Store, game_id: int, now: datetime) -> None:
    """Put a request to update the server's slash commands in this game's outbox."""
    with store.write(game_id, now, background=True) as game:
        game.refresh_commands()
