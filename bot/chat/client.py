"""Builds the parts of the bot, connects them to each other, and starts and stops them in order."""

import logging
from datetime import timedelta
from pathlib import Path

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.command_cog import CommandCog
from bot.chat.command_sync import CommandSyncer
from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.dispatcher import Dispatcher
from bot.chat.delivery.requests import LONGEST_RATE_LIMIT, RequestLimiter
from bot.chat.flood_control import FloodControl
from bot.chat.incoming.handle_interaction import InteractionHandler
from bot.chat.incoming.new_game_and_rehome import NewGameAndRehome
from bot.chat.incoming.receive_click import ClickReceiver
from bot.chat.incoming.receive_command import MechanicCog
from bot.chat.incoming.receive_form import FormReceiver
from bot.chat.incoming.receive_reaction import ReactionReceiver
from bot.chat.missing_servers import MissingServers
from bot.chat.permissions import invite_link
from bot.chat.retention import Retention
from bot.chat.scheduler import Scheduler
from bot.chat.site_publisher import SitePublisher
from bot.engine.library import Library, discover
from bot.operating.startup import DatabaseClaim
from bot.service.game_service import GameService
from bot.service.shards import ALONE, Shard
from bot.service.store import Store

log = logging.getLogger(__name__)


class _Tree(app_commands.CommandTree["ScribeBot"]):
    async def on_error(
        self, interaction: discord.Interaction["ScribeBot"], error: app_commands.AppCommandError, /
    ) -> None:
        await self.client.handler.answer_command_error(interaction, error)


class ScribeBot(commands.Bot):
    """This is the Discord client. It opens no database until it starts."""

    def __init__(
        self,
        database_url: str,
        library: Library | None = None,
        site_folder: Path | None = None,
        shard: Shard = ALONE,
        keep_departed: timedelta | None = None,
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True, guild_reactions=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_RATE_LIMIT,
            shard_id=shard.number,
            shard_count=shard.count,
        )
        # Discord tells of deleted posts only along with new and edited ones, which are dropped unread.
        self._connection.parsers.update(dict.fromkeys(["MESSAGE_CREATE", "MESSAGE_UPDATE"], lambda _: None))
        self._database_claim = DatabaseClaim(database_url, shard)
        self.store = Store(database_url, library or discover())
        self.service = service = GameService(self.store, shard)
        # Each part is given the parts that were built before it. The lambdas are the only calls in the other direction.
        self.threads = threads = DatabaseThreads(on_outage=lambda: self.scheduler.note_database_failure())
        self.flood_control = FloodControl()
        self.missing_servers = MissingServers(
            self, service.outages, threads, on_back_online=lambda: self.scheduler.wake()
        )
        self.publisher = SitePublisher(service, site_folder)
        context = DeliveryContext(
            self,
            service,
            threads,
            self.flood_control,
            self.missing_servers,
            RequestLimiter(self),
            sync_commands=lambda guild_id: self.syncer.sync_server(guild_id),
            wake_scheduler_by=lambda due: self.scheduler.wake_by(due),
        )
        self.dispatcher = Dispatcher(context, self.publisher)
        self.syncer: CommandSyncer = CommandSyncer(self, service, threads, context.limiter, self.dispatcher)
        self.scheduler: Scheduler = Scheduler(
            service, threads, self.flood_control, self.missing_servers, self.dispatcher, self._database_claim.renew
        )
        self.handler = InteractionHandler(service, threads, self.flood_control, self.scheduler, self.dispatcher)
        self._reactions = ReactionReceiver(context, self.dispatcher)

        self._retention = keep_departed and Retention(
            self, service, threads, self.dispatcher, keep_departed, site_folder
        )
        self.command_cogs: list[CommandCog] = [
            *(MechanicCog(each, service.library, self.handler) for each in service.library.mechanics.values()),
            founding := NewGameAndRehome(service, threads, self.dispatcher, self.handler),
        ]
        self.add_dynamic_items(founding.zone_button)

    async def setup_hook(self) -> None:
        await self.threads.write(self._database_claim.take)
        self.service.outages.just_started = True
        receivers = (
            *self.command_cogs,
            ClickReceiver(self, self.handler),
            FormReceiver(self.store.library, self.handler),
            self._reactions,
        )
        for cog in (*receivers, self.missing_servers, self.publisher, self.syncer, self.dispatcher, self.scheduler):
            await self.add_cog(cog)
        if self._retention:
            await self.add_cog(self._retention)

    async def connect(self, *, reconnect: bool = True) -> None:
        try:
            await super().connect(reconnect=reconnect)
        except AttributeError as error:
            # If the first connection fails, discord.py tries to resume it, and reads the sequence number of None.
            if error.name == "sequence" and error.obj is None:
                raise discord.GatewayNotFound from None
            raise

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.warning("The bot was removed from server %s. Its games wait there until it is invited back.", guild.id)

    async def on_ready(self) -> None:
        log.info("Connected as %s. Invite the bot to a server with %s", self.user, invite_link(self))

    async def close(self) -> None:
        """Answer what is under way first, so that nobody is left wondering whether their action counted."""
        await self.flood_control.drain()
        # Timers stop before the delivery of their posts does. discord.py would unload the cogs in order of loading.
        for cog in (self.scheduler, self.syncer, self.dispatcher, self.publisher):
            await self.remove_cog(cog.qualified_name)
        await super().close()
        self.release()

    def release(self) -> None:
        """Finish the transaction under way, close the database and unlock it."""
        self.threads.shutdown()
        self.store.close()
        self._database_claim.release()
