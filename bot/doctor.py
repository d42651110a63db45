"""Runs the checks of `scribe doctor`. They only read, and never open the gateway, so a running bot is not disturbed."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import discord
from discord.utils import utcnow

from bot.chat.permissions import NEEDED, invite_link, missing_permissions
from bot.config import BadSetting, Config
from bot.hosting import CannotRun, explain_discord_errors
from bot.operating import checkup
from bot.operating.checkup import CLOCK_SLACK, SET_THE_CLOCK, Finding, Venue, Verdict, judged
from bot.storage.database import DatabaseUnusable
from bot.text.markdown import count, span

#: Each answer gets this many seconds. By default, a request to a dead network waits five minutes.
TIMEOUT = 20


async def examine(config: Config) -> AsyncIterator[Finding]:
    """Check the shard, the database, the clock, the token and the permissions, and yield each finding."""
    try:
        # A bad URL is reported with the database.
        with suppress(DatabaseUnusable):
            if (shard := config.shard()).count > 1:
                yield Finding(Verdict.OK, "shard", f"Number {shard.number} of {shard.count}, counting from 0.")
    except BadSetting as error:
        yield Finding(Verdict.FAIL, "shard", str(error))
    try:
        if kept := config.retention():
            yield Finding(Verdict.OK, "retention", f"A departed server's games are deleted after {kept.days} days.")
    except BadSetting as error:
        yield Finding(Verdict.FAIL, "retention", str(error))
    records = checkup.examine_database(config.database())
    for finding in (*records.findings, *checkup.examine_clock(records, utcnow())):
        yield finding
    async for finding in _examine_discord(config, records.venues):
        yield finding


class _DiscordsClock(aiohttp.TraceConfig):
    """This trace compares the machine's clock with the Date header of Discord's responses, even of its refusals."""

    def __init__(self) -> None:
        super().__init__()
        self._we_lead_by: timedelta | None = None
        self.on_request_end.append(self._read)

    async def _read(self, _session: Any, _context: Any, ended: aiohttp.TraceRequestEndParams) -> None:
        with suppress(ValueError, TypeError):
            self._we_lead_by = utcnow() - parsedate_to_datetime(ended.response.headers.get("Date", ""))

    def finding(self) -> Finding:
        if (lead := self._we_lead_by) is None:
            return Finding(Verdict.NOTE, "clock", "Not compared with Discord's.")
        fault = f"It is {span(abs(lead))} {'ahead of' if lead > timedelta(0) else 'behind'} Discord's. {SET_THE_CLOCK}"
        return judged("clock", fault if abs(lead) > CLOCK_SLACK else None, "It agrees with Discord's.")


async def _examine_discord(config: Config, venues: list[Venue] | None) -> AsyncIterator[Finding]:
    clock, subject = _DiscordsClock(), "token"
    try:
        with explain_discord_errors():
            token = config.checked_token()
            async with discord.Client(intents=discord.Intents(guilds=True), http_trace=clock) as client:
                await asyncio.wait_for(client.login(token), TIMEOUT)
                yield _examine_token(client)
                subject = "permissions"
                async for finding in examine_permissions(client, venues):
                    yield finding
    except (BadSetting, CannotRun) as error:
        yield Finding(Verdict.FAIL, subject, str(error))
        if subject == "token":
            yield Finding(Verdict.NOTE, "permissions", "Not checked, for want of a login.")
    yield clock.finding()


def _examine_token(client: discord.Client) -> Finding:
    diverted = client.application and client.application.interactions_endpoint_url
    fault = "Commands go elsewhere. Clear Interactions Endpoint URL, on your app's General Information page."
    return judged("token", fault if diverted else None, f"Discord accepts it, for {client.user}.")


async def examine_permissions(client: discord.Client, venues: list[Venue] | None) -> AsyncIterator[Finding]:
    """Yield a finding for each game's channel where the bot lacks a permission, or one finding if all is well."""
    invite = invite_link(client)
    if venues is None:
        yield Finding(Verdict.NOTE, "permissions", "Not checked, for want of the database.")
        return
    if not venues:
        yield Finding(Verdict.NOTE, "permissions", f"There is no game to check. Invite the bot with {invite}")
        return
    by_server, faults = defaultdict(list), 0
    for venue in venues:
        by_server[venue.guild_id].append(venue)
    for guild_id, games in by_server.items():
        for venue, fault in await asyncio.wait_for(_faults_in(client, guild_id, games, invite), TIMEOUT * len(games)):
            faults += 1
            yield Finding(Verdict.FAIL, "permissions", f"Game {venue.id}, {venue.name}: {fault}")
    if not faults:
        yield Finding(Verdict.OK, "permissions", f"Nothing is missing in {count(len(venues), 'game')}.")


async def _faults_in(client: discord.Client, guild_id: int, games: list[Venue], invite: str) -> list[tuple[Venue, str]]:
    assert client.user is not None
    try:
        guild = await client.fetch_guild(guild_id, with_counts=False)
        me = await guild.fetch_member(client.user.id)
    except (discord.NotFound, discord.Forbidden):
        return [(venue, f"the bot is not in server {guild_id}. Invite it back with {invite}") for venue in games]
    faults = []
    for venue in games:
        for channel_id in dict.fromkeys(filter(None, (venue.channel_id, venue.proposals_channel_id))):
            if fault := await _fault_in_channel(guild, me, venue, channel_id):
                faults.append((venue, fault))
    return faults


async def _fault_in_channel(guild: discord.Guild, me: discord.Member, venue: Venue, channel_id: int) -> str | None:
    where = "in the channel's settings, under Permissions."
    try:
        channel = await guild.fetch_channel(channel_id)
    except discord.NotFound:
        fix = "`/game rehome`, typed there" if channel_id == venue.channel_id else "`/admin move proposals:`"
        return f"channel {channel_id} of {guild.name} is deleted. An admin can choose another with {fix}."
    except discord.Forbidden:
        return f"the bot can't see channel {channel_id} of {guild.name}. Give it View Channel {where}"
    lacking = missing_permissions(channel.permissions_for(me), NEEDED)
    return f"in #{channel.name} of {guild.name}, give the bot {lacking}, {where}" if lacking else None
