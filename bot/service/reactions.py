"""Turns reactions into votes, as they happen or by comparing a post with what was last seen on it.

A reaction presses a button once, when it is first seen, and is remembered with the vote that it cast. From then on it
has no power but to take that same vote back, so it can neither override a later vote nor revive a cleared one.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from bot.engine import channels
from bot.engine.actions import Caller
from bot.engine.game import Game
from bot.engine.narration import Furnish
from bot.engine.reactions import REACTIONS, ReactionBallot, ReactionBallots, base_emoji
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.text.messages import Button, Message
from bot.text.refusal import Refusal
from models import Card, GameRecord, Player
from models.delivery import SeenReactions

#: One post's reactions cause at most this many notices in the channel. Players get any more in their inbox.
MOST_NOTICES = 5
_SEVERAL = "You added more than one while the bot was away. Use the buttons."
_UNSURE = "The bot missed it, and can't tell whether it came before the latest change. Use the buttons."


class Post(NamedTuple):
    """This is the message that shows a card."""

    game_id: int
    card: tuple[str, int]
    channel_id: int
    message_id: int
    #: The channel that rules know it to be in, which for a forum's post is the forum.
    parent_id: int


@dataclass(frozen=True)
class Watched:
    """This is a snapshot of an open ballot, taken before Discord is asked for its post's reactions."""

    post: Post
    ballot: ReactionBallot
    seen: dict[str, int]
    #: Whether its post was in agreement with it at the last look, and nothing has changed since.
    is_settled: bool


def _post_of(card: Card) -> Post:
    parent_id = card.forum_id or card.channel_id
    return Post(card.game_id, (card.kind, card.subject_id), card.channel_id, card.message_id, parent_id)


def _key(post: Post, user_id: int, words: str = "") -> str:
    """Return a digest of a person, a space, and `words`. Their id is not stored, since they may not be a player."""
    return f"{hashlib.sha256(f'{post.game_id} {user_id}'.encode()).hexdigest()[:12]} {words}"


def _votes_of(post: Post, ballot: ReactionBallot) -> dict[str, int]:
    return {_key(post, user_id): vote for user_id, vote in ballot.votes.items()}


def find_post(store: Store, now: datetime, guild_id: int, message_id: int, emoji: str) -> Post | None:
    """Return the post with this id if it is a ballot on which the emoji stands for a vote."""
    card = select(Card).join(GameRecord).where(GameRecord.guild_id == guild_id, Card.message_id == message_id)
    with store.reader.connect() as connection:
        found = connection.execute(card.limit(1)).first()
    if found is None:
        return None
    post = _post_of(Card(**found._asdict()))
    with store.snapshots.read(post.game_id, now) as game:
        ballots = game.hooks.ask(ReactionBallots(post.card))
        return post if any(each.button_for(emoji) for each in ballots) else None


def list_watched(store: Store, game_id: int, now: datetime) -> list[Watched]:
    """Return the posted ballots on which reactions count."""
    found = []
    with store.read(game_id, now) as game:
        for ballot in game.hooks.ask(ReactionBallots()):
            if not ballot.objection and (card := game.state.session.get(Card, (game_id, *ballot.card))):
                post, row = _post_of(card), game.state.session.get(SeenReactions, (game_id, card.message_id))
                seen, votes = dict(row.reactions) if row else {}, _votes_of(post, ballot)
                is_same = row is not None and (row.revision, row.votes) == (ballot.revision, votes)
                has_stale = any(vote <= 0 or vote not in votes.values() for vote in seen.values())
                found.append(Watched(post, ballot, seen, is_same and not has_stale))
    return found


class _PostReactions:
    """This class applies one post's reactions in an open game."""

    def __init__(self, game: Game, post: Post, channel_name: str) -> None:
        self._game, self._post, self._channel_name = game, post, channel_name
        self.row = self._row(post.message_id)

    def _row(self, message_id: int) -> SeenReactions:
        session = self._game.state.session
        if (row := session.get(SeenReactions, (self._post.game_id, message_id))) is None:
            session.add(row := SeenReactions(game_id=self._post.game_id, message_id=message_id))
            session.flush()
        return row

    @property
    def ballot(self) -> ReactionBallot | None:
        """Return the ballot as it now stands, or None if a rewind has removed it."""
        return next(iter(self._game.hooks.ask(ReactionBallots(self._post.card))), None)

    def add(self, user_id: int, emoji: str, *, doubt: str = "") -> None:
        ballot, key = self.ballot, _key(self._post, user_id, emoji)
        if not (ballot and (button := ballot.button_for(emoji))) or key in self.row.reactions:
            return
        is_player = self._game.player_of(Caller(user_id, ""))
        lasting = ballot.objection or ("" if is_player else "You are not a player. Take a seat with `/join`.")
        reason = lasting or doubt or self._press(user_id, button)
        after = None if reason else self.ballot
        self.row.reactions = self.row.reactions | {key: after.votes.get(user_id, 0) if after else 0}
        if reason:
            # The notice is public and stays, so on a secret ballot it must not repeat which way they meant to vote.
            what = f"Your {'reaction' if ballot.objection else emoji} on {ballot.name} was not counted."
            self._explain(user_id, what, reason, lasting=bool(lasting))

    def remove(self, user_id: int, emoji: str) -> None:
        ballot, vote = self.ballot, self.forget(_key(self._post, user_id, emoji))
        is_theirs = ballot and not ballot.objection and 0 < vote == ballot.votes.get(user_id)
        if ballot and is_theirs and (reason := self._press(user_id, ballot.take_back)):
            self._explain(user_id, f"Your vote on {ballot.name} stands, though its {emoji} is gone.", reason)

    def forget(self, key: str) -> int:
        """Forget a reaction, and return the id of the vote that it cast, or 0."""
        left = dict(self.row.reactions)
        vote, self.row.reactions = left.pop(key, 0), left
        return vote

    def _press(self, user_id: int, button: Button) -> str:
        """Run a button's action as this user. Return why it was refused, in words that anyone may read, or ""."""
        game, action = self._game, self._game.library.actions[button.action]
        try:
            with game.entry(action.name, user_id):
                actor = action.actor(game, Caller(user_id, ""))
                channels.set_origin(game, self._post.parent_id, self._channel_name)
                action.perform(game, actor, button.args)
        except Refusal as refusal:
            return "A button under it will tell you why." if game.secrets_read else str(refusal)
        return ""

    def _explain(self, user_id: int, what: str, reason: str, *, lasting: bool = False) -> None:
        """Tell someone a reason once for this post or, if it is `lasting`, once for the whole game."""
        game, row = self._game, self._row(0) if lasting else self.row
        told = _key(self._post, user_id, hashlib.sha256(reason.encode()).hexdigest()[:6])
        if told in row.told:
            return
        if self.row.notices < MOST_NOTICES:
            self.row.notices += 1
            in_forum = self._post.channel_id if self._post.channel_id != self._post.parent_id else 0
            notice = Message(f"{what} {reason}", ping=(user_id,), with_proposals=True, only_in=in_forum, unlogged=True)
            game.post(notice)
        elif player := game.player_of(Caller(user_id, "")):
            game.tell(player, f"{what} {reason}")
        else:
            return
        row.told = [*row.told, told]


@contextmanager
def _opened(
    service: GameService, now: datetime, post: Post, channel_name: str
) -> Iterator[tuple[Game, _PostReactions]]:
    """Open a post's game once its overdue timers have fired, as for any action."""
    service.outages.credit_outage(now)
    while True:
        with service.store.write(post.game_id, now) as game:
            if game.record.next_due is None or game.record.next_due > now:
                yield game, _PostReactions(game, post, channel_name)
                return
        service.timers.catch_up(post.game_id, now, background=False)


def apply(
    service: GameService, now: datetime, post: Post, channel_name: str, user_id: int, emoji: str, added: bool
) -> datetime | None:
    """Apply one reaction that has just been added or taken off. Return when the game's next timer is due."""
    with _opened(service, now, post, channel_name) as (game, reactions):
        (reactions.add if added else reactions.remove)(user_id, emoji)
        if game.library.parts[REACTIONS].is_on(game):
            game.lines.append(Furnish(REACTIONS))
    return game.record.next_due


def reconcile(
    service: GameService,
    now: datetime,
    before: Watched,
    channel_name: str,
    present: list[tuple[int, str]],
    own: list[str],
) -> list[tuple[int, str]]:
    """Apply the reactions that came or went unseen, and return those that are present but are nobody's vote.

    `present` has each reaction's user and emoji, and `own` has the bot's emoji, as Discord gave them after `before`.
    """
    post = before.post
    with _opened(service, now, post, channel_name) as (game, reactions):
        row, keys = reactions.row, {_key(post, *each): each for each in present}
        # What Discord showed is out of date for anyone whose reaction has arrived as an event in the meantime.
        busy = {key.split()[0] for key, _ in before.seen.items() ^ row.reactions.items()}
        new = [each for key, each in keys.items() if key not in row.reactions and key.split()[0] not in busy]
        users = {_key(post, each.user_id): each.user_id for each in game.state.all(Player) if each.user_id}
        ballot = reactions.ballot
        if ballot is None or ballot.objection:
            return []
        # A first vote may be the last one awaited, and close the ballot. So those come after every change of mind.
        kinds = {user_id: {base_emoji(each) for one, each in new if one == user_id} for user_id, _ in new}
        changed_mind = {_key(post, user_id) for user_id in kinds if len(kinds[user_id]) == 1}
        for key in [key for key in before.seen if key not in keys and key.split()[0] not in busy]:
            someone, emoji = key.split()
            # If the bot's own reaction has gone too, a moderator cleared them, and no voter took anything back.
            was_cleared = base_emoji(emoji) in {*map(base_emoji, row.own)} - {*map(base_emoji, own)}
            if was_cleared or f"{someone} " in changed_mind or f"{someone} " not in users:
                reactions.forget(key)
            else:
                reactions.remove(users[f"{someone} "], emoji)
        for user_id, emoji in sorted(new, key=lambda each: ballot.votes.get(each[0], 0) <= 0):
            # An unseen reaction is known only to be later than the last look.
            at_last_look = row.revision, row.votes.get(_key(post, user_id))
            is_newest = at_last_look == (ballot.revision, ballot.votes.get(user_id))
            several = _SEVERAL if len(kinds[user_id]) > 1 else ""
            reactions.add(user_id, emoji, doubt=several or ("" if is_newest else _UNSURE))
        # Votes since the snapshot may be later than what Discord showed, so the next look starts from the snapshot.
        row.revision, row.votes, row.own = before.ballot.revision, _votes_of(post, before.ballot), own
        after = reactions.ballot
        if after is None or after.objection:
            return []
        return [
            (user_id, emoji)
            for key, (user_id, emoji) in keys.items()
            if key in row.reactions and not 0 < row.reactions[key] == after.votes.get(user_id)
        ]


def note_own(store: Store, now: datetime, post: Post, own: list[str]) -> None:
    """Store which emoji the bot has put on a post."""
    with store.write(post.game_id, now, background=True) as game:
        _PostReactions(game, post, "").row.own = own
