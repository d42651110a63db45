"""Runs the actions that are waiting for one game in a single transaction, so that they wait for the disk only once."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.engine.actions import Caller, Typed
from bot.engine.game import Game
from bot.engine.lifecycle import OUTAGE
from bot.service import forgetting, run_action
from bot.service.find_game import Place, find_game
from bot.service.fire_timers import TimerRunner
from bot.service.outages import OutageTracker
from bot.service.run_action import Answer
from bot.service.store import Store
from bot.storage.late_lock import Overtaken
from bot.storage.state import Missing
from bot.text.messages import Message
from bot.text.refusal import Refusal
from models import GameRecord

log = logging.getLogger(__name__)

#: After this many seconds a transaction accepts no more actions, because the replies to those in it are waiting.
LONGEST_SHARED = 0.05


@dataclass(frozen=True)
class Request:
    """Someone asks to run the action called `name`, with the arguments as they typed them."""

    place: Place
    caller: Caller
    now: datetime
    name: str
    typed: Typed
    #: The name of each person, role and channel that the arguments mention, by mention.
    names: Mapping[str, str] = field(default_factory=dict)
    #: The answer, if it has been read from a snapshot. The writer then only adds the caller's notices.
    read: Answer | None = None

    def can_share_commit(self, first: "Request", game_id: int) -> bool:
        """Return whether this is the same action as `first`, clearly in the same game, with no outage in between.

        Different actions never share, so that a vote does not wait for an import, and an action that only reads does
        not fail because another one found the disk full.
        """
        its_button = self.place.game_id == game_id and self.place.guild_id == first.place.guild_id
        same_game = its_button or self.place == first.place
        return same_game and self.name == first.name and self.now - first.now < OUTAGE


@dataclass(frozen=True)
class Outcome:
    """An outcome holds the private reply to a request, and the time of the game's next timer."""

    game_id: int
    messages: list[Message]
    refused: bool
    next_due: datetime | None


@dataclass(eq=False)
class QueuedRequest:
    """A request waits for the writer, which fills in its outcome."""

    request: Request
    outcome: Outcome | Exception | None = None


class _BatchFailed(Exception):
    """An action crashed in a shared transaction, so the actions before it must be run again without it."""


class ActionBatcher:
    """This class runs requests and commits them. Only one thread at a time may use it for each server."""

    def __init__(self, store: Store, outages: OutageTracker, timers: TimerRunner) -> None:
        self._store, self._outages, self._timers = store, outages, timers

    def perform_queued(self, queued: QueuedRequest, queue: list[QueuedRequest]) -> Outcome:
        """Return a request's outcome. Unless an earlier batch included it, run it with others from the queue."""
        if queued.outcome is None:
            batch = [queued, *(each for each in queue.copy() if each.outcome is None and each is not queued)]
            for each, outcome in zip(batch, self.perform_together([each.request for each in batch]), strict=False):
                each.outcome = outcome
        if isinstance(queued.outcome, Exception):
            raise queued.outcome
        assert queued.outcome is not None
        return queued.outcome

    def perform_together(self, requests: Sequence[Request]) -> Sequence[Outcome | Exception]:
        """Run the first request, and as many after it as can share its commit. Return the outcomes of only those.

        Each action has the same effects and posts as it would have had alone.
        """
        first, answers = requests[0], list[Answer]()
        unsaved: list[Outcome] = []
        try:
            game_id = self._game_at(first.place)
            self._outages.credit_outage(first.now)
            while True:
                try:
                    with self._store.write(game_id, first.now, lock_late=True) as game:
                        self._run_in_order(game, requests, answers, unsaved)
                except Overtaken:
                    answers, unsaved = [], []
                    continue
                except _BatchFailed:
                    requests, answers = requests[: len(answers)], []
                    continue
                self._forget_elsewhere(first.place.guild_id, first.now)
                if answers:
                    return [Outcome(game_id, *each, game.record.next_due) for each in answers]
                self._timers.catch_up(game_id, first.now, background=False)
        except Exception as error:
            if unsaved and Game.is_outage(error):
                log.warning("A view was answered, but its visit was not saved: %s", type(error).__name__)
                return unsaved[:1]
            is_gone = isinstance(error, Missing) and error.model is GameRecord
            return [Refusal("The host has deleted that game.") if is_gone else error] * max(len(answers), 1)

    def _forget_elsewhere(self, guild_id: int, now: datetime) -> None:
        while self._store.to_forget.get(guild_id):
            done, person = self._store.to_forget[guild_id].pop()
            others = (GameRecord.guild_id == done.guild_id) & (GameRecord.id != done.id)
            games = forgetting.games_holding(self._store, person.user_id, others)
            forgetting.forget_in(self._store, games, person.user_id, now, person.name)

    def _game_at(self, place: Place) -> int:
        # A game's server never changes, so a button for a game in memory needs no look-up.
        if place.game_id is not None and self._store.cached.guild_id(place.game_id) == place.guild_id:
            return place.game_id
        return find_game(self._store, place)

    def _run_in_order(
        self, game: Game, requests: Sequence[Request], answers: list[Answer], views: list[Outcome]
    ) -> None:
        """Run requests and append their answers. Stop early if a timer is due, since it must fire and commit first.

        A view's outcome goes in `views` too, before anything is written, so that a full disk can't lose it.
        """
        first, deadline = requests[0], time.perf_counter() + LONGEST_SHARED
        for request in requests:
            if game.record.next_due is not None and game.record.next_due <= request.now:
                return
            if answers and (time.perf_counter() > deadline or not request.can_share_commit(first, game.record.id)):
                return
            game.now = request.now
            try:
                answer = run_action.act(
                    game, request.caller, request.name, request.typed, request.place, request.names, request.read
                )
                if request.name in game.library.actions and game.library.actions[request.name].is_view:
                    views.append(Outcome(game.record.id, *answer, game.record.next_due))
                self._store.flush(game)
            except Exception as error:
                if answers:
                    raise _BatchFailed from error
                raise
            answers.append(answer)
