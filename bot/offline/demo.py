"""Runs the real bot in simcord's browser preview, with a game under way and a way to skip ahead in time."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import discord
import simcord
from discord import app_commands
from discord.utils import utcnow
from sqlalchemy import delete, func, select

from bot.chat.client import ScribeBot
from bot.engine.actions import Caller
from bot.engine.events import CardsOutdated
from bot.engine.furnishings import FORUM
from bot.engine.templates import Demo
from bot.engine.timers import Tick
from bot.offline.channel_list import ChannelList
from bot.offline.preview import behave_like_discord, hold_clicks, watch_for_posts
from bot.offline.scratch import scratch_url
from bot.service.find_game import Place
from bot.text.markdown import span, stamp
from bot.text.parsing import read_duration
from bot.text.refusal import Refusal
from models import OutboxItem, Player, Proposal, Timer

#: This member has not joined the game, so that `/join` can be tried.
VISITOR = "Gus"
LONGEST_SKIP = timedelta(days=400)
#: The simulator allows each advance only 20 seconds, which a week of a board game can take on a slow machine.
ONE_STEP = timedelta(days=1)


class DemoBot(ScribeBot):
    """This bot adds `/skip`. A bot may not move simcord's clock, so `_run_clock` carries out each request."""

    def __init__(self, database_url: str) -> None:
        super().__init__(database_url)
        self.skip_wanted = timedelta(0)

        @self.tree.command(name="skip", description="Demo only: skip ahead in time")
        @app_commands.describe(time="Such as: 3 hours, or 1 week. Leave it out to reach the next deadline")
        async def skip(interaction: discord.Interaction, time: str = "") -> None:
            await self.handler.answer(interaction, lambda: self.request_skip(interaction, time))

    async def request_skip(self, interaction: discord.Interaction, typed: str) -> None:
        await self._skip(interaction, read_duration(typed) if typed else _just_past(await self._next_deadline()))

    async def request_result(self, interaction: discord.Interaction) -> None:
        """Skip to the next end of voting on an open proposal."""
        await self._next_deadline()
        await self._skip(interaction, _just_past(await self.threads.read(self._end_of_voting)))

    async def _next_deadline(self) -> datetime:
        _, due = await self.threads.read(self.service.timers.overdue, utcnow())
        if due is None:
            raise Refusal("No deadline is running. Give `/skip` a `time`, such as 1 day.")
        return due

    def _end_of_voting(self) -> datetime:
        awaited = select(Proposal.ballot_id).where(Proposal.status == "open")
        ends = [name for name, kind in self.store.library.timers.items() if kind.tick is Tick.BALLOT]
        soonest = select(func.min(Timer.due)).where(Timer.kind.in_(ends), Timer.subject_id.in_(awaited))
        with self.store.reader.connect() as connection:
            due = connection.scalar(soonest)
        if due is None:
            raise Refusal("No proposal is open. Make one with `/propose`.")
        return due

    async def _skip(self, interaction: discord.Interaction, length: timedelta) -> None:
        if length > LONGEST_SKIP:
            raise Refusal(f"Skip at most {LONGEST_SKIP.days} days at once.")
        self.skip_wanted += length
        await interaction.response.send_message(f"⏩ Skipping {span(length)}. Wait for the 🕰️ before you play on.")


def _just_past(moment: datetime) -> timedelta:
    return moment - utcnow() + timedelta(seconds=1)


class _SkipButtons(discord.ui.View):
    def __init__(self, bot: DemoBot) -> None:
        super().__init__(timeout=None)
        self._handler = bot.handler
        self._add("Skip to the result", bot.request_result)
        for label, length in (("Next deadline", ""), ("Skip a day", "1 day"), ("Skip a week", "1 week")):
            self._add(label, partial(bot.request_skip, typed=length))

    def _add(self, label: str, request: Callable[[discord.Interaction], Awaitable[None]]) -> None:
        async def skip(interaction: discord.Interaction[Any]) -> None:
            await self._handler.answer(interaction, lambda: request(interaction))

        button: discord.ui.Button[_SkipButtons] = discord.ui.Button(label=label)
        button.callback = skip  # type: ignore[method-assign]
        self.add_item(button)


def _play_opening(bot: ScribeBot, place: Place, people: dict[str, Caller], preset: str, demo: Demo) -> None:
    """Play the preset's demo steps. Drop what the quiet steps would post, and then furnish the game."""
    game_id = bot.service.found(place, people[demo.admin], utcnow(), preset, "UTC", f"{preset.capitalize()} demo")
    for quiet in (True, False):
        for step in (step for step in demo.steps if step.quiet is quiet):
            outcome = bot.service.perform(place, people[step.player], utcnow(), step.action, step.args)
            if outcome.refused:
                raise RuntimeError(f"the demo's {step.action} was refused: {outcome.messages[0].text}")
        if quiet:
            with bot.store.writer.begin() as connection:
                connection.execute(delete(OutboxItem))
            with bot.store.write(game_id, utcnow()) as game, game.entry("demo"):
                game.refresh_commands()
                game.hooks.report(CardsOutdated())
                # A forum would take the open proposal off the first screen.
                for part in game.library.parts.values():
                    part.switch(game, part.name != FORUM)
                for player in game.state.all(Player):
                    player.wants_dms = player.human


async def set_up(
    env: simcord.Env, bot: DemoBot, preset: str
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Create the server, its members and the game. Return the game's channel and the members."""
    demo = bot.service.library.presets[preset].demo
    guild = env.create_guild("Nomic Scribe demo")
    channel = guild.create_text_channel("nomic")
    admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    names = dict.fromkeys([*(step.player for step in demo.steps), VISITOR])
    roles = {demo.admin: [admins]}
    members = [guild.add_member(env.create_user(name), roles=roles.get(name, [])) for name in names]
    assert bot.user is not None
    await bot.user.edit(username="Nomic Scribe")
    await env.settle()
    people = {member.name: Caller(member.id, member.name, member.name == demo.admin) for member in members}
    with env.time_context():
        _play_opening(bot, Place(guild.id, channel.id), people, preset, demo)
    # Simcord waits only for work that a Discord event started, so a command is needed to deliver the opening posts.
    await members[0].slash(channel, "me")
    await bot.get_partial_messageable(channel.id).send(
        f"👋 **This is a demo, on a simulated Discord.** Switch player with “Viewing as”: {demo.admin} is the admin, "
        f"and {VISITOR} has yet to `/join`. Try the buttons above, `/todo`, `/help`, or another channel. "
        "These buttons, and `/skip`, move time on.",
        view=_SkipButtons(bot),
    )
    await env.settle()
    return channel, members


async def _run_clock(
    env: simcord.Env, bot: DemoBot, channel: discord.PartialMessageable, preview: simcord.Preview
) -> None:
    """Advance the simulated clock in real time, and by any skip that was asked for.

    Refreshing the page can lose a click, so the page is refreshed only after a skip or a post that no click caused.
    """
    last, clock_is_still, has_news = time.perf_counter(), hold_clicks(preview), watch_for_posts(preview)
    while True:
        clock_is_still.set()
        await asyncio.sleep(0.3)
        clock_is_still.clear()
        # A browser action may be under way, and then this waits for the next tick.
        with suppress(simcord.SetupError):
            now, skip = time.perf_counter(), min(bot.skip_wanted, ONE_STEP)
            await env.advance_time(now - last + skip.total_seconds())
            last, bot.skip_wanted = now, bot.skip_wanted - skip
            if skip and not bot.skip_wanted:
                with env.time_context():
                    arrival = f"🕰️ It is now {stamp(utcnow(), 'F')}."
                await channel.send(arrival, view=_SkipButtons(bot))
            if skip or has_news():
                await preview.refresh()


async def run(preset: str, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve the demo until it is closed. Call `announce` with its URL once it is ready."""
    behave_like_discord()
    with scratch_url() as url:
        bot = DemoBot(url)
        try:
            async with simcord.run(bot, settle_timeout=20, check_errors=False) as env:
                channel, members = await set_up(env, bot, preset)
                async with env.preview(channel, viewers=members, layout="channel", port=port) as preview:
                    ChannelList(preview)
                    announce(preview.url)
                    async with asyncio.TaskGroup() as tasks:
                        clock = tasks.create_task(
                            _run_clock(env, bot, bot.get_partial_messageable(channel.id), preview)
                        )
                        await preview.wait_closed()
                        clock.cancel()
        finally:
            bot.release()
