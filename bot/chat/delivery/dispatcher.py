"""Wakes a game's delivery worker when the game has something to post, or when its server changes."""

import asyncio
import logging
from collections import defaultdict
from typing import Any

import discord
from discord.ext.commands import Cog

from bot.chat import permissions
from bot.chat.delivery.backoff import FIRST_RETRY, start_sleep
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.worker import DeliveryWorker
from bot.chat.site_publisher import SitePublisher
from bot.engine.game import Game
from bot.service import forgetting, outbox

log = logging.getLogger(__name__)

#: When the bot stops, the posts that are under way get this many seconds to finish.
SHUTDOWN_GRACE = 5


class Dispatcher(Cog):
    """This cog delivers the outbox. Each game has its own worker, so that one bad channel delays no other game."""

    def __init__(self, context: DeliveryContext, publisher: SitePublisher) -> None:
        self._context, self._publisher = context, publisher
        self._client, self._threads = context.client, context.threads
        self._store, self._shard = context.service.store, context.service.shard
        self._checking_commands = {path for path, each in self._store.library.commands.items() if each.checks_posts}
        self._workers: dict[int, DeliveryWorker] = {}
        #: Each worker adds itself here once it has learned its server.
        self._by_guild: defaultdict[int, set[DeliveryWorker]] = defaultdict(set)
        self._stopped = False

    async def cog_load(self) -> None:
        pending = await self._threads.read(outbox.games_with_pending_items, self._store, self._shard)
        for game_id in pending:
            self._worker(game_id).note_restart()
        self.wake(*pending)

    async def cog_unload(self) -> None:
        self._stopped = True
        for worker in self._workers.values():
            worker.stop()
        if tasks := [task for worker in self._workers.values() for task in worker.tasks.values()]:
            _, late = await asyncio.wait(tasks, timeout=SHUTDOWN_GRACE if self._client.is_ready() else 0)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def wake(self, *game_ids: int) -> None:
        """Send what was committed since the last call, and whatever these games have pending. Update the sites too."""
        self._publisher.update_soon()
        fresh = self._store.games_with_new_posts
        for game_id in {*game_ids, *(fresh.pop() for _ in range(len(fresh)))}:
            self._worker(game_id).wake()

    def look_at_reactions(self, guild_id: int) -> None:
        """Have the server's games read the reactions on their ballots, since an event was not applied."""
        for worker in self._by_guild.get(guild_id, ()):
            worker.look_at_reactions()

    async def notice_other_processes(self) -> None:
        """Send what the command line has put in the outbox, and stop working for the games that it has deleted."""
        known = set(self._workers)
        for game_id in known - await self._threads.read(forgetting.existing_games, self._store):
            self.drop(game_id)
        pending = await self._threads.read(outbox.games_with_pending_items, self._store, self._shard)
        self.wake(*(game_id for game_id in pending if not self._worker(game_id).waiting))

    def drop(self, game_id: int) -> None:
        """Stop delivering for a game that is being deleted."""
        if worker := self._workers.pop(game_id, None):
            worker.stop()
            for workers in self._by_guild.values():
                workers.discard(worker)

    def _worker(self, game_id: int) -> DeliveryWorker:
        if game_id not in self._workers:
            self._workers[game_id] = DeliveryWorker(self._context, game_id, self._by_guild)
            if self._stopped:
                self._workers[game_id].stop()
        return self._workers[game_id]

    @Cog.listener("on_ready")
    async def _check_servers(self, guild_id: int | None = None) -> None:
        """Wake the workers, in one server or in all, whose games have an issue, had one, or have posts waiting."""
        while not self._stopped:
            try:
                homes = await self._threads.read(outbox.list_homes, self._store, self._shard, guild_id)
            except Exception as error:
                if not Game.is_outage(error):
                    raise
                await start_sleep(FIRST_RETRY)
                continue
            for game_id, home, _ in homes:
                if self._worker(game_id).home is None:
                    self._worker(game_id).set_home(home)
            affected = {
                self._worker(game_id)
                for game_id, home, had_issues in homes
                if had_issues or permissions.check_server(self._client, home).issues
            }
            known = self._workers.values() if guild_id is None else self._by_guild.get(guild_id, ())
            for worker in affected.union(each for each in known if each.waiting):
                worker.note_server_change()
            return

    @Cog.listener("on_guild_channel_create")
    @Cog.listener("on_guild_channel_update")
    @Cog.listener("on_guild_channel_delete")
    @Cog.listener("on_guild_role_update")
    @Cog.listener("on_guild_role_delete")
    @Cog.listener("on_member_update")
    async def _on_server_change(self, changed: Any, *_after: object) -> None:
        if self._client.is_ready():
            await self._check_servers(changed.guild.id)

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_available")
    async def _on_server_found(self, guild: discord.Guild) -> None:
        if self._client.is_ready():
            await self._check_servers(guild.id)

    @Cog.listener("on_guild_unavailable")
    @Cog.listener("on_guild_remove")
    async def _on_server_lost(self, guild: discord.Guild) -> None:
        await self._check_servers(guild.id)

    @Cog.listener("on_raw_message_delete")
    @Cog.listener("on_raw_bulk_message_delete")
    async def _on_post_deleted(self, event: discord.RawMessageDeleteEvent | discord.RawBulkMessageDeleteEvent) -> None:
        for worker in self._by_guild.get(event.guild_id or 0, ()):
            worker.note_deleted_post(event.channel_id)

    @Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        try:
            game_id = await self._threads.write(outbox.forget_thread, self._store, thread.guild_id, thread.thread_id)
        except Exception as error:
            if not Game.is_outage(error):
                raise
            log.warning("The database is away, so deleted thread %s will not be made again", thread.thread_id)
            return
        if game_id:
            self._worker(game_id).check_posts_soon()
            # The thread may have gone with its forum, which must be made again before the card is.
            self._worker(game_id).note_server_change()

    @Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type is not discord.InteractionType.autocomplete:
            for worker in self._by_guild.get(interaction.guild_id or 0, ()):
                if interaction.command and interaction.command.qualified_name in self._checking_commands:
                    worker.check_posts_soon()
                worker.note_command()
