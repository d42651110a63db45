"""The outbox as the sender sees it: what is owed, drawn and ready, and a record of what went."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bot.engine.game import Game
from bot.engine.messages import Message
from bot.engine.store import Store
from bot.engine.text import escape
from models import Card, OutboxItem

log = logging.getLogger(__name__)

AT_ONCE = 500


@dataclass
class Parcel:
    """One thing to deliver. All the waiting requests for one card make a single parcel."""

    item_ids: list[int]
    #: "message", "card", "dm" or "commands".
    kind: str
    #: A channel; for a DM, a user; for commands, a server.
    destination: int
    nonce: str
    parts_sent: int = 0
    message: Message = field(default_factory=lambda: Message(""))
    #: The card's kind and subject, and its post if it has one in this channel.
    card: tuple[str, int] = ("", 0)
    posted: Card | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.message.to_json()).encode()).hexdigest()


def games_with_mail(store: Store) -> list[int]:
    with store.reader.connect() as connection:
        return list(connection.scalars(select(OutboxItem.game_id).distinct()))


def collect(store: Store, game_id: int, now: datetime, held_back: set[int]) -> list[Parcel]:
    """Oldest first. Destinations are worked out now, so that mail follows a game that has moved."""
    with store.read(game_id, now) as game:
        owed = select(OutboxItem).where(OutboxItem.game_id == game_id).order_by(OutboxItem.id)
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
        parcel.message = Message.from_json(item.payload)
    elif item.kind == "card":
        parcel.card = item.payload["card"], item.payload["subject_id"]
        try:
            parcel.message = game.library.cards[parcel.card[0]](game, parcel.card[1])
        except Exception as error:
            if game.is_outage(error):
                raise
            # One card that can't be drawn must not hold up the rest. Its next change asks for it again.
            log.exception("Could not draw card %s of game %s", parcel.card, record.id)
            parcel.kind = "nothing"
    if parcel.kind in {"message", "card"}:
        parcel.destination = (parcel.message.with_proposals and record.proposals_channel_id) or record.channel_id
    if parcel.kind == "card":
        posted = game.state.session.get(Card, (record.id, *parcel.card))
        parcel.posted = posted if posted and posted.channel_id == parcel.destination else None
    return parcel


def note_progress(store: Store, parcel: Parcel) -> None:
    with store.writer.begin() as connection:
        connection.execute(
            update(OutboxItem).where(OutboxItem.id == parcel.item_ids[0]).values(parts_sent=parcel.parts_sent)
        )


def note_card(store: Store, card: Card) -> None:
    with Session(store.writer) as session, session.begin():
        session.merge(card)


def strike_off(store: Store, parcel: Parcel, card: Card | None) -> None:
    with Session(store.writer) as session, session.begin():
        session.execute(delete(OutboxItem).where(OutboxItem.id.in_(parcel.item_ids)))
        if card:
            session.merge(card)
