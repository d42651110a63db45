"""Puts the parts of the service together, and runs the few transactions that are neither actions nor timers."""

from datetime import datetime

from bot.engine import lifecycle, seeds
from bot.engine.actions import Caller, Typed
from bot.service import server_issues
from bot.service.batch_actions import ActionBatcher, Outcome, QueuedRequest, Request
from bot.service.find_game import Place
from bot.service.fire_timers import TimerRunner
from bot.service.outages import OutageTracker, resume_if_imported
from bot.service.shards import ALONE, Shard
from bot.service.store import Store
from bot.text.markdown import escape, one_line
from bot.text.names import look_up
from bot.text.refusal import Refusal, check_length
from bot.text.zones import read_game_zone
from models import GameRecord


class GameService:
    """The bot, the simulator and the tests play games through this object. It takes and returns plain values."""

    def __init__(self, store: Store, shard: Shard = ALONE) -> None:
        self.store, self.shard, self.library = store, shard, store.library
        self.outages = OutageTracker(store, shard)
        self.timers = TimerRunner(store, shard, self.outages)
        self.actions = ActionBatcher(store, self.outages, self.timers)

    def found(
        self, place: Place, caller: Caller, now: datetime, preset: str, zone: str, name: str = "", seed: str = ""
    ) -> int:
        """Create a game in this channel, and return its id."""
        if not caller.manages_server:
            raise Refusal("Only someone with Manage Server can found a game.")
        try:
            preset = look_up(preset, ((each, each) for each in self.library.presets), "preset")
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n{self.describe_presets()}") from None
        record = GameRecord(
            guild_id=place.guild_id,
            channel_id=place.channel_id,
            founder_id=caller.user_id,
            name=check_length(one_line(name), 60, "A game's name") or "Nomic",
            preset=preset,
            timezone=read_game_zone(zone),
            seed=seed or seeds.fresh(),
            created_at=now,
            stopped_at=now,
        )
        with self.store.create(record, now) as game, game.entry("game.new", caller.user_id):
            lifecycle.check_channel_free(game, place.channel_id)
            lifecycle.found(game, self.library.presets[preset])
        return record.id

    def describe_presets(self) -> str:
        """Return a Markdown list with a line for each preset."""
        return "\n".join(f"- `{name}`: {escape(preset.summary)}" for name, preset in self.library.presets.items())

    def perform(self, place: Place, caller: Caller, now: datetime, name: str, typed: Typed) -> Outcome:
        """Run one action in a transaction of its own."""
        return self.actions.perform_queued(QueuedRequest(Request(place, caller, now, name, typed)), [])

    def reconcile(
        self, game_id: int, now: datetime, observed: server_issues.Observed, offline_since: datetime | None = None
    ) -> None:
        """Update the game's stored server issues. Credit any outage first, because this may pause the game.

        None of the game's timers has fired since its server went offline, so a pause is dated from `offline_since`.
        """
        self.outages.credit_outage(now)
        with self.store.write(game_id, now, background=True) as game:
            resume_if_imported(game)
            if offline_since and server_issues.is_server_missing(observed):
                game.now = lifecycle.uncredited_since(game, offline_since)
            server_issues.reconcile(game, observed)
