"""Reads a game's outbox and turns its items into deliveries, drawing each card from the game's current state."""

import hashlib
import logging
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, func, select

from bot.engine import players, rewinding
from bot.engine.events import CardsOutdated
from bot.engine.furnishings import FORUM
from bot.engine.game import Game
from bot.engine.narration import Refresh
from bot.engine.server_health import IssueKind, channels_of, current_issues
from bot.service import backlog, server_issues
from bot.service.outbox import EDITS, FURNISHING, MARKING, PARTLY_UNDONE, UNDONE, Delivery, Home
from bot.service.store import Store
from bot.storage.state import Missing
from bot.text.markdown import escape
from bot.text.messages import Message
from models import Base, Card, OutboxItem, PartChoice, Phase, ServerIssue
from models.archive import Post

log = logging.getLogger(__name__)

#: One batch reads at most this many outbox items.
AT_ONCE = 1_000
#: One check for deleted posts looks for at most this many open cards.
MOST_CHECKED = 25
_FOR_A_PART = frozenset({"furnish", "placed"})
_outbox = Base.metadata.tables[OutboxItem.__tablename__]
_IS_A_MARK = func.coalesce(_outbox.c.payload["card"].as_string(), "") == rewinding.POST
_PENDING = (
    select(_outbox).where(_outbox.c.game_id == bindparam("game")).order_by(_IS_A_MARK, _outbox.c.id).limit(AT_ONCE)
)


@dataclass(frozen=True)
class Conditions:
    """The delivery worker describes the state of the server with this when it asks for deliveries."""

    home: Home | None
    #: This is None while a missing server may yet come back in a moment.
    observed: server_issues.Observed | None
    #: These queues and cards can take nothing at present.
    blocked: frozenset[Hashable]
    #: Look for the posts of all open cards.
    check: bool = False
    #: These parts of the furnishings have been visited since the server last changed.
    visited: frozenset[str] = frozenset()
    #: The forum is being made or looked at.
    visiting_forum: bool = False


@dataclass
class Batch:
    """A batch holds the deliveries that can be sent at present, and what else the worker must know of the game."""

    home: Home
    #: Nothing was collected, because the conditions name another home or differ from the stored issues.
    outdated: bool = False
    deliveries: list[Delivery] = field(default_factory=list)
    issues: list[ServerIssue] = field(default_factory=list)
    #: The outbox holds more than these deliveries.
    more_pending: bool = False
    needs_merging: bool = False
    #: It has a delivery for each open card, so that deleted posts come back.
    checked: bool = False


def collect(store: Store, game_id: int, now: datetime, conditions: Conditions) -> Batch | None:
    """Return what can be sent at present, oldest first.

    Destinations are chosen here, so posts follow a game that has moved. Return None if there is no such game, which
    happens when the commit that was to found it failed.
    """
    with ExitStack() as reading:
        try:
            game = reading.enter_context(store.snapshots.read(game_id, now))
        except Missing:
            return None
        batch = Batch(Home(game.record.guild_id, channels_of(game)))
        if batch.home != conditions.home or (
            conditions.observed is not None and not server_issues.is_up_to_date(game, conditions.observed)
        ):
            return replace(batch, outdated=True)
        batch.issues = current_issues(game)
        items = game.state.session.connection().execute(_PENDING, {"game": game_id}).all()
        _Collector(game, conditions, batch).collect(items)
        return batch


def proposals_channel(home: Home, observed: server_issues.Observed | None) -> int:
    """Return the channel for proposals. It is the game's own if they have none, or if theirs was deleted."""
    return home.channels[0 if (IssueKind.GONE, home.channels[-1]) in (observed or {}) else -1]


class _Collector:
    """This class fills one batch from outbox items."""

    def __init__(self, game: Game, conditions: Conditions, batch: Batch) -> None:
        self._game, self._conditions, self._batch = game, conditions, batch
        #: This gives a post's channel by whether the post goes with the proposals.
        self._channels = {False: batch.home.channels[0], True: proposals_channel(batch.home, conditions.observed)}
        self._forum_is_due = conditions.visiting_forum

    def collect(self, items: Sequence[Row[Any]]) -> None:
        batch, blocked = self._batch, self._conditions.blocked
        self._collect_parts([item for item in items if item.kind in _FOR_A_PART])
        wanted: dict[Hashable, list[Row[Any]]] = {}
        for item in items:
            key = (item.payload["card"], item.payload["subject_id"]) if item.kind == "card" else item.id
            wanted.setdefault(key, []).append(item)
        # Proposals' cards wait for a visit to the forum, so the check waits too.
        batch.checked = self._conditions.check and not self._forum_is_due
        checked = self._open_cards() if batch.checked else []
        pending_posts = 0
        for key, requests in (wanted | {card: wanted.get(card, []) for card in checked}).items():
            if requests and requests[0].kind in _FOR_A_PART:
                continue
            delivery = (
                self._card(key, [each.id for each in requests]) if isinstance(key, tuple) else self._message(*requests)
            )
            if delivery is None or delivery.queue in blocked:
                batch.more_pending |= bool(requests)
            else:
                # A post in a forum that the game no longer uses may have gone with it.
                strayed = delivery.posted and delivery.posted.forum_id not in {None, delivery.forum_id}
                delivery.check = key in checked or delivery.message.pin or bool(strayed)
                batch.deliveries.append(delivery)
            pending_posts += delivery is not None and delivery.kind == "message"
        batch.more_pending |= len(items) == AT_ONCE
        batch.needs_merging = pending_posts > backlog.MOST_HELD or len(items) - len(wanted) > backlog.MOST_REPEATS

    def _collect_parts(self, items: list[Row[Any]]) -> None:
        """Add the deliveries for furnishings, and a visit for each part that has had none since the server changed."""
        game, conditions = self._game, self._conditions
        chosen = [] if game.phase is Phase.ENDED else [each.part for each in game.state.all(PartChoice)]
        deliveries = [
            Delivery([], "furnish", 0, "", place=(name,)) for name in chosen if name not in conditions.visited
        ]
        for item in items:
            said = item.payload
            place, message = tuple(said.get("place") or [said["part"]]), Message(said.get("text", ""))
            about = {"place": place, "readers": said.get("readers"), "entries": said.get("entries")}
            deliveries.append(Delivery([item.id], item.kind, 0, item.nonce, item.parts_sent, message, **about))
        for delivery in deliveries:
            if conditions.blocked & {FURNISHING, delivery.queue}:
                self._batch.more_pending = True
            else:
                self._batch.deliveries.append(delivery)
                self._forum_is_due |= delivery.place[0] == FORUM

    def _open_cards(self) -> list[tuple[str, int]]:
        """Return the kind and subject of the cards that are still kept current."""
        self._game.hooks.report(CardsOutdated())
        self._game.hooks.settle()
        shown = dict.fromkeys((line.card, line.subject_id) for line in self._game.lines if isinstance(line, Refresh))
        return list(shown)[:MOST_CHECKED]

    def _message(self, item: Row[Any]) -> Delivery:
        record, payload = self._game.record, dict(item.payload)
        delivery = Delivery([item.id], item.kind, record.guild_id, item.nonce, item.parts_sent)
        if item.kind == "dm":
            delivery.destination = payload["user_id"]
            delivery.message = Message(f"**{escape(record.name)}**, <#{record.channel_id}>: {payload['text']}")
        elif item.kind in {"message", "confined"}:
            payload.pop("folded", None)
            delivery.entries = payload.pop("entries", None)
            self._address(delivery, Message.from_json(payload))
        return delivery

    def _address(self, delivery: Delivery, message: Message) -> None:
        delivery.destination = message.only_in or self._channels[message.with_proposals]
        delivery.message = replace(message, ping=tuple(filter(players.is_someone, message.ping)))

    def _card(self, card: tuple[str, int], item_ids: list[int]) -> Delivery | None:
        """Draw a card. Drawing is slow, so return None without drawing if the card could not be sent at present."""
        game, blocked = self._game, self._conditions.blocked
        delivery = Delivery(item_ids, "card", 0, "", card=card)
        if card[0] == rewinding.POST:
            return None if MARKING in blocked else self._mark(delivery)
        if card in blocked or blocked >= {EDITS, *self._channels.values()}:
            return None
        posted = game.state.session.get(Card, (game.record.id, *card))
        if EDITS in blocked and posted and {posted.channel_id} == set(self._channels.values()):
            return None
        try:
            self._address(delivery, game.library.cards[card[0]](game, card[1]))
        except Exception as error:
            if game.is_outage(error):
                raise
            if isinstance(error, Missing) and error.row_id == card[1]:
                return _mark_undone_card(delivery, posted)
            # One card that can't be drawn must not hold up the rest. Its next change asks for it again.
            log.exception("Could not draw card %s of game %s", card, game.record.id)
            return replace(delivery, kind="nothing")
        # Whichever request asks for it, and whichever process, the post that follows this one has the same nonce.
        successor = f"{game.record.id} {card} {delivery.destination} {posted and posted.message_id}"
        delivery.nonce = hashlib.sha256(successor.encode()).hexdigest()[:18]
        delivery.posted = posted if posted and (posted.forum_id or posted.channel_id == delivery.destination) else None
        if delivery.message.with_proposals and delivery.message.thread:
            delivery.forum_id = game.library.parts[FORUM].channel_id(game)
            # Waiting a moment for the forum keeps a proposal from starting life in the wrong place.
            return None if self._forum_is_due else delivery
        return delivery

    def _mark(self, delivery: Delivery) -> Delivery:
        """Return a delivery that marks a post as undone or partly undone, or that takes its mark off."""
        post = self._game.state.session.get_one(Post, (self._game.record.id, delivery.card[1]))
        undone = rewinding.undone_flags(self._game, post.first_entry, post.last_entry)
        mark = Message("" if True not in undone else PARTLY_UNDONE if False in undone else UNDONE)
        return replace(delivery, kind="mark", destination=post.channel_id, message=mark)


def _mark_undone_card(delivery: Delivery, posted: Card | None) -> Delivery:
    """Return the delivery for a card whose subject a rewind removed. The post keeps its text and loses its buttons."""
    if posted is None:
        return replace(delivery, kind="nothing")
    # If a later rewind brings the subject back, the card must be drawn again.
    posted.digest = ""
    return replace(delivery, kind="mark", destination=posted.channel_id, message=Message(UNDONE), posted=posted)
