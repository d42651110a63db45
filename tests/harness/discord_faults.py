"""Adds what the real Discord does and the simulator does not, and the faults that the simulator can't inject."""

import asyncio
import fnmatch
import json
from collections import Counter
from datetime import timedelta
from unittest.mock import patch

import discord
from discord.state import ConnectionState
from simcord.backend import serializers
from simcord.backend.errors import BackendError
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.http import router
from simcord.http.client import FakeHTTPClient

from tests.harness.server import text_of

NONCE_KEPT = timedelta(minutes=5)


class DiscordFaults:
    def __init__(self, server, monkeypatch):
        self.server, self.env, self.backend = server, server.env, server.env.backend
        #: How many requests were answered with each error status.
        self.errors = Counter()
        self._nonces, self._silences, self._roles = {}, [], []
        dispatch, request = router.dispatch, FakeHTTPClient.request

        def strictly(backend, method, path, **options):
            try:
                return self._answer(dispatch, method, path, options)
            except BackendError as error:
                self.errors[error.status] += 1
                raise

        async def unreliably(client, route, **options):
            asked = f"{route.method} {route.url.partition('/api/v10')[2]} {json.dumps(options.get('json'))}"
            for silence in self._silences:
                pattern, arrives, seconds = silence
                if fnmatch.fnmatch(asked, pattern):
                    self._silences.remove(silence)
                    answer = await request(client, route, **options) if arrives else None
                    await asyncio.sleep(seconds)
                    return answer
            return await request(client, route, **options)

        monkeypatch.setattr(router, "dispatch", strictly)
        monkeypatch.setattr(FakeHTTPClient, "request", unreliably)

    def _answer(self, dispatch, method, path, options):
        backend, body, words = self.backend, options.get("json"), path.split("/")
        if words[1] == "applications" and "guilds" in words and not self._is_in(int(words[4]), backend.bot_user.id):
            raise BackendError(403, 50_001, "Missing Access")
        channel = backend.channels.get(int(words[2])) if words[1] == "channels" else None
        if channel and channel.guild_id:
            granted = discord.Permissions(
                backend.compute_permissions(channel.guild_id, backend.bot_user.id, channel.id)
            )
            if (options["files"] and not granted.attach_files) or (method == "PUT" and not granted.pin_messages):
                raise BackendError(403, 50_013, "Missing Permissions")
            if body and body.get("embeds") and not granted.embed_links:
                body["embeds"] = []
        elif channel:
            shared = (
                self._is_in(each, *channel.recipient_ids) and self._is_in(each, backend.bot_user.id)
                for each in backend.guilds
            )
            if not any(shared):
                raise BackendError(403, 50_278, "Cannot send messages to this user due to having no mutual guilds")
        nonce = body.get("nonce") if isinstance(body, dict) else None
        assert nonce is None or len(nonce) <= 25
        if nonce in self._nonces and self.env.now() - self._nonces[nonce][0] < NONCE_KEPT and not backend.faults:
            return self._nonces[nonce][1]
        answer = dispatch(backend, method, path, **options)
        if nonce:
            self._nonces[nonce] = self.env.now(), answer
        return answer

    def _is_in(self, guild_id, user_id):
        return user_id in self.backend.guilds[guild_id].members

    def hang(self, pattern, *, arrives=False, seconds=10**7):
        """Leave the next request that matches, as "METHOD /path body", unanswered for this many seconds."""
        self._silences.append((pattern, arrives, seconds))

    def refuse_posts(self, status, code=0, message="Trouble", channel=None):
        path = f"/channels/{(channel or self.server.channel).id}/messages"
        self.env.inject_error("POST", path, status=status, code=code, message=message, times=None)

    def clear(self):
        self.backend.faults.clear()

    async def deny(self, *permissions, channel=None):
        """Deny the bot these permissions, in place of whatever was denied before."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(target_id=self.backend.bot_user.id, type=OverwriteType.MEMBER, allow=0, deny=denied)
        self.backend.set_overwrite((channel or self.server.channel).id, overwrite)
        await self.env.settle()

    async def delete(self, channel):
        self.backend.delete_channel(channel.id)
        await self.env.settle()

    async def remove_the_bot(self):
        guild = self.backend.guilds[self.server.guild.id]
        self._roles = guild.members.pop(self.backend.bot_user.id).role_ids
        self.backend.commands.pop(guild.id, None)
        self.backend.emit("GUILD_DELETE", {"id": str(guild.id)})
        await self.env.settle()

    async def invite_the_bot(self):
        guild = self.backend.guilds[self.server.guild.id]
        self.backend.add_member(guild.id, self.backend.bot_user.id, roles=self._roles)
        await self._announce_the_server(unavailable=None)

    async def take_the_server_offline(self):
        self.backend.emit("GUILD_DELETE", {"id": str(self.server.guild.id), "unavailable": True})
        await self.env.settle()

    async def bring_the_server_back(self):
        await self._announce_the_server(unavailable=False)

    async def _announce_the_server(self, **more):
        guild = self.backend.guilds[self.server.guild.id]
        self.backend.emit("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild) | more)
        await self.env.settle()

    async def restart_outside(self):
        """Restart the bot without its server. The simulator would otherwise show it a server that it has left."""
        guild = self.backend.guilds.pop(self.server.guild.id)
        await self.server.restart()
        self.backend.guilds[guild.id] = guild

    async def restart_while_offline(self, **down):
        """Restart the bot, and list its server as unavailable in READY, as Discord does and the simulator does not."""
        guild = self.backend.guilds.pop(self.server.guild.id)
        parse_ready, listed = ConnectionState.parse_ready, {"guilds": [{"id": str(guild.id), "unavailable": True}]}
        await self.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
        await self.server.wait(**down)
        with patch.object(ConnectionState, "parse_ready", lambda state, data: parse_ready(state, data | listed)):
            await self.server.restart()
        self.backend.guilds[guild.id] = guild

    async def until(self, condition):
        async with asyncio.timeout(20):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.001)

    def dms(self, person):
        return [text_of(each) for each in person.member.user.dm_channel.history()]

    def count(self, method, pattern):
        return sum(each.method == method and fnmatch.fnmatch(each.path, pattern) for each in self.env.http_requests)

    def notices(self, *channels):
        """Return the warnings that were posted in these channels or in any DM."""
        posts = [text_of(each) for channel in channels for each in self.server.posts(channel)]
        return [each for each in (*posts, *(dm for one in self.server.four for dm in self.dms(one))) if "⚠️" in each]
