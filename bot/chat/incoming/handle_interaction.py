"""Takes an interaction through its steps: admit it, defer it, queue its action, reply, and wake the delivery."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.utils import utcnow

from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery import requests
from bot.chat.delivery.dispatcher import Dispatcher
from bot.chat.flood_control import FloodControl
from bot.chat.incoming import error_replies
from bot.chat.incoming.mention_names import names_in
from bot.chat.incoming.payloads import Given, caller_of, download, place_of, read_option
from bot.chat.incoming.queue_action import ActionQueue
from bot.chat.incoming.send_reply import ALREADY_ANSWERED, ReplySender, log_unanswered, render_outcome
from bot.chat.rendering import modal_of
from bot.chat.scheduler import Scheduler
from bot.engine.actions import Action, Option
from bot.engine.game import Game
from bot.service import long_arguments, read_only
from bot.service.batch_actions import Request
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.text.refusal import Refusal
from bot.text.uploads import Upload

log = logging.getLogger(__name__)

#: These are in seconds. Discord wants a first answer within three, and accepts later ones for fifteen minutes.
LONGEST_READ, LONGEST_DEFER = 2.5, 10
#: An action's public posts wait this many seconds, at most, for its private reply to go first.
HEAD_START = 1


def _words_of(typed: str | Upload) -> str:
    """Return an argument as text in which to look for mentions, which are ASCII in any file that Discord wrote."""
    if isinstance(typed, str):
        return typed
    return "" if typed.looks_like_a_picture else (typed.data or b"").decode("ascii", "replace")


class InteractionHandler:
    """The cogs that receive interactions pass `answer` a call of `run`, `run_command` or `open_form`."""

    def __init__(
        self,
        service: GameService,
        threads: DatabaseThreads,
        flood_control: FloodControl,
        scheduler: Scheduler,
        dispatcher: Dispatcher,
    ) -> None:
        self._store, self._threads, self._flood_control = service.store, threads, flood_control
        self._scheduler, self._dispatcher = scheduler, dispatcher
        self._queue = ActionQueue(service, threads)
        self.replies = ReplySender(flood_control)

    async def answer(self, interaction: Interaction, work: Callable[[], Awaitable[None]]) -> None:
        """Admit an interaction and do its work. If either is refused or fails, tell the person why."""
        with ExitStack() as until_answered:
            try:
                until_answered.enter_context(self._flood_control.admit(interaction.user.id))
                await work()
            except Refusal as refusal:
                await self.replies.send_error(interaction, str(refusal))
            except requests.FAILURES as error:
                log_unanswered(error)
            except Exception as error:
                log.exception("An interaction failed")
                await self.replies.send_error(interaction, error_replies.explain(error))

    async def run_command(self, interaction: Interaction, action: Action, options: Mapping[str, Any]) -> None:
        """Run a slash command's action, or open its form if the options leave out what the form asks for."""
        given = {name: read_option(value) for name, value in options.items() if value is not None}
        wants_form = action.opener is not None and not given.keys() & action.form_unless
        await (self.open_form if wants_form else self.run)(interaction, action.name, given)

    async def run(
        self, interaction: Interaction, action: str, given: Given, game_id: int | None = None, *, page: bool = False
    ) -> None:
        """Run an action and reply. With `page`, the reply replaces the private message that was clicked on."""
        place = place_of(interaction, game_id)
        in_place = page and interaction.message is not None and interaction.message.flags.ephemeral
        with ExitStack() as afterwards:
            afterwards.callback(self._dispatcher.wake)
            async with self.deferred(interaction, thinking=not in_place):
                typed = {name: each if isinstance(each, str) else await download(each) for name, each in given.items()}
                names = await names_in(interaction, map(_words_of, typed.values()))
                request = Request(place, caller_of(interaction), utcnow(), action, typed, names)
                outcome = await self._queue.perform(request)
                # Painting a board is work too, so it is done in the person's turn.
                parts = await render_outcome(interaction, outcome)
                for part in parts:
                    await self._save_arguments(place, outcome.game_id, part.to_store)
            self._scheduler.wake_by(outcome.next_due)
            # The reply goes first, but a reply that is stuck must not hold up the announcement.
            afterwards.callback(asyncio.get_running_loop().call_later(HEAD_START, self._dispatcher.wake).cancel)
            await self.replies.send_outcome(interaction, outcome, parts, in_place=in_place and not outcome.refused)

    @asynccontextmanager
    async def deferred(self, interaction: Interaction, *, thinking: bool = True) -> AsyncIterator[None]:
        """Defer the interaction, then wait for the person's turn to write. If the defer fails, the block never runs."""
        with self._flood_control.writing.ticket(interaction.user.id) as ticket:
            try:
                async with asyncio.timeout(LONGEST_DEFER):
                    await interaction.response.defer(ephemeral=True, thinking=thinking)
            except requests.FAILURES as error:
                if isinstance(error, discord.HTTPException) and error.code == ALREADY_ANSWERED:
                    log.warning("A command was already answered. Is another process running with this token and shard?")
                    raise Refusal(error_replies.ANSWERED_ELSEWHERE) from None
                log_unanswered(error)
                raise Refusal(error_replies.DISCORD_AWAY) from None
            await ticket.wait()
            try:
                yield
            except Refusal:
                raise
            except Exception as error:
                log.exception("An interaction failed")
                raise Refusal(error_replies.explain(error, saving=True)) from None

    async def open_form(self, interaction: Interaction, action: str, given: Given, game_id: int | None = None) -> None:
        """Show an action's form. A form can't follow a defer, so this only reads, and gives up if that is slow."""
        place, caller = place_of(interaction, game_id), caller_of(interaction)
        typed = {name: each for name, each in given.items() if isinstance(each, str)}
        try:
            with self._flood_control.reading.ticket(caller.user_id) as ticket:
                async with asyncio.timeout(LONGEST_READ):
                    await ticket.wait()
                    asked = place, caller, utcnow(), action, typed
                    found, form = await self._threads.read(read_only.open_form, self._store, *asked)
        except TimeoutError:
            raise Refusal(error_replies.TOO_SLOW) from None
        to_store: long_arguments.ByKey = {}
        await interaction.response.send_modal(modal_of(form, found, to_store))
        # The form can't wait for the writer. Its submission will queue behind this.
        await self._save_arguments(place, found, to_store)

    async def _save_arguments(self, place: Place, game_id: int, to_store: long_arguments.ByKey) -> None:
        """Save what did not fit in a custom id. If that fails, the reply must still go, and its button will refuse."""
        try:
            if to_store:
                asked = self._store, game_id, utcnow(), to_store, False
                await self._threads.write(long_arguments.save, *asked, server=place.guild_id)
        except Exception as error:
            if not Game.is_outage(error):
                raise
            log.warning("A button's arguments were not saved, as the database is away")

    async def suggest(self, interaction: Interaction, action: str, parameter: str, typed: str) -> list[Option]:
        """Return the autocomplete options, or none after any failure: the command itself will say what is wrong."""
        flood_control, caller = self._flood_control, caller_of(interaction)
        others = {name: str(value) for name, value in interaction.namespace}
        try:
            with flood_control.admit(caller.user_id), flood_control.reading.ticket(caller.user_id) as ticket:
                async with asyncio.timeout(LONGEST_READ):
                    await ticket.wait()
                    # Discord shows only the answer to the last keystroke.
                    if ticket.is_newest:
                        asked = place_of(interaction), caller, utcnow(), action, parameter, typed, others
                        return await self._threads.read(read_only.suggest, self._store, *asked)
        except Refusal:
            pass
        except Exception as error:
            if isinstance(error, TimeoutError) or Game.is_outage(error):
                log.warning("No suggestions, as the database is slow or away: %s", type(error).__name__)
            else:
                log.exception("Suggesting a value for %s of %s failed", parameter, action)
        return []

    async def answer_command_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Explain an error that discord.py met before the command's own code ran."""
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            text = "That command is not part of a game here now. `/help` lists those that are."
        elif isinstance(error, app_commands.TransformerError):
            text = "I can't use what you picked. Choose a member of this server, or a text channel that I can see."
        else:
            log.error("A command failed", exc_info=error)
            text = error_replies.FAULT
        if interaction.type is discord.InteractionType.application_command:
            await self.answer(interaction, partial(self.replies.send_text, interaction, text))
