"""The outbox as the sender sees it: what is owed, drawn and ready, and a record of what went."""

import hashlib
import json
import logging
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from bot.engine import players, rewinding
from bot.engine.game import Game
from bot.engine.messages import Message
from bot.engine.shards import Shard
from bot.engine.state import Missing
from bot.engine.store import Store
from bot.engine.text import escape
from models import Card, GameRecord, OutboxItem
from models.archive import Post

log = logging.getLogger(__name__)

AT_ONCE = 500
UNDONE, PARTLY_UNDONE = MARKS = (
    "⏪ **Undone** by a rewind.",
    "⏪ **Partly undone** by a rewind: `/log` shows which part.",
)


@dataclass
class Parcel:
    """One thing to deliver. All the waiting requests for one card make a single parcel."""

    item_ids: list[int]
    #: "message", "card", "dm", "commands", or "mark" for a post that a rewind touched.
    kind: str
    #: A channel; for a DM, a user; for commands, a server.
    destination: int
    nonce: str
    parts_sent: int = 0
    message: Message = field(default_factory=lambda: Message(""))
    #: The card's kind and subject, and its post if it has one in this channel.
    card: tuple[str, int] = ("", 0)
    posted: Card | None = None
    #: The first and last journal entries that a message may speak for, and its parts that are sent but not recorded.
    entries: tuple[int, int] | None = None
    sent: list[Post] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.message.to_json()).encode()).hexdigest()


def games_with_mail(store: Store, shard: Shard) -> list[int]:
    with store.reader.connect() as connection:
        return list(connection.scalars(select(OutboxItem.game_id).join(GameRecord).where(shard.games).distinct()))


def collect(store: Store, game_id: int, now: datetime, held_back: set[int]) -> list[Parcel]:
    """Oldest first. Destinations are worked out now, so that mail follows a game that has moved.

    Marking old posts is slow, so it waits behind the news.
    """
    with store.read(game_id, now) as game:
        owed = select(OutboxItem).where(OutboxItem.game_id == game_id)
        marking = func.coalesce(OutboxItem.payload["card"].as_string(), "") == rewinding.POST
        owed = owed.order_by(marking, OutboxItem.id)
        parcels: dict[object, Parcel] = {}
        for item in game.state.session.scalars(owed.limit(AT_ONCE + len(held_back))):
            key = (item.payload["card"], item.payload["subject_id"]) if item.kind == "card" else item.id
            if item.id in held_back:
                continue
            if key in parcels:
                parcels[key].item_ids.append(item.id)
            else:
                parcels[key] = _pack(game, item)
        return list(parcels.values())


def _pack(game: Game, item: OutboxItem) -> Parcel:
    record = game.record
    parcel = Parcel([item.id], item.kind, record.guild_id, item.nonce, item.parts_sent)
    if item.kind == "dm":
        parcel.destination = item.payload["user_id"]
        parcel.message = Message(f"**{escape(record.name)}**, <#{record.channel_id}>: {item.payload['text']}")
    elif item.kind == "message":
        said = dict(item.payload)
        parcel.entries, parcel.message = said.pop("entries", None), Message.from_json(said)
    elif item.kind == "card" and item.payload["card"] == rewinding.POST:
        post = game.state.session.get_one(Post, (record.id, item.payload["subject_id"]))
        undone = rewinding.marks(game, post.first_entry, post.last_entry)
        parcel.kind, parcel.destination, parcel.card = "mark", post.channel_id, (rewinding.POST, post.message_id)
        parcel.message = Message("" if True not in undone else PARTLY_UNDONE if False in undone else UNDONE)
    elif item.kind == "card":
        parcel.card = item.payload["card"], item.payload["subject_id"]
        try:
            parcel.message = game.library.cards[parcel.card[0]](game, parcel.card[1])
        except Exception as error:
            if game.is_outage(error):
                raise
            if isinstance(error, Missing) and error.row_id == parcel.card[1]:
                return _for_a_card_undone(game, parcel)
            # One card that can't be drawn must not hold up the rest. Its next change asks for it again.
            log.exception("Could not draw card %s of game %s", parcel.card, record.id)
            parcel.kind = "nothing"
    if parcel.kind in {"message", "card"}:
        parcel.destination = (parcel.message.with_proposals and record.proposals_channel_id) or record.channel_id
        parcel.message = replace(parcel.message, ping=tuple(filter(players.is_someone, parcel.message.ping)))
    if parcel.kind == "card":
        posted = game.state.session.get(Card, (record.id, *parcel.card))
        parcel.posted = posted if posted and posted.channel_id == parcel.destination else None
    return parcel


def _for_a_card_undone(game: Game, parcel: Parcel) -> Parcel:
    """Its subject no longer exists. The post keeps its words, and loses its buttons."""
    posted = game.state.session.get(Card, (game.record.id, *parcel.card))
    if posted is None:
        return replace(parcel, kind="nothing")
    # If a later rewind brings the subject back, the card must be drawn again.
    posted.digest = ""
    mark = (rewinding.POST, posted.message_id)
    return replace(
        parcel, kind="mark", destination=posted.channel_id, card=mark, message=Message(UNDONE), posted=posted
    )


def note_progress(store: Store, parcel: Parcel) -> None:
    with Session(store.writer) as session, session.begin():
        _note_sent(session, parcel)
        session.execute(
            update(OutboxItem).where(OutboxItem.id == parcel.item_ids[0]).values(parts_sent=parcel.parts_sent)
        )


def _note_sent(session: Session, parcel: Parcel) -> None:
    while parcel.sent:
        session.merge(parcel.sent.pop())


def note_card(store: Store, card: Card) -> None:
    with Session(store.writer) as session, session.begin():
        session.merge(card)


def strike_off(store: Store, parcel: Parcel, card: Card | None) -> None:
    with Session(store.writer) as session, session.begin():
        _note_sent(session, parcel)
        session.execute(delete(OutboxItem).where(OutboxItem.id.in_(parcel.item_ids)))
        if card:
            session.merge(card)
