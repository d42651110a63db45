"""Serves Discord's HTTP API and gateway on loopback, so that discord.py's own client and websocket run in a test.

simcord's backend keeps the server's state and builds the payloads. Nothing of discord.py is replaced but two addresses.
"""

import asyncio
import json
import socket
from fnmatch import fnmatch

import discord
import yarl
from aiohttp import web
from discord.gateway import DiscordWebSocket
from simcord import interactions
from simcord.backend import Backend, serializers
from simcord.backend.errors import BackendError
from simcord.http import router

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
HOST, API = "127.0.0.1", "/api/v10"


def confine(monkeypatch, port):
    """Stop every socket in this process from connecting to anything but one port on loopback, and every look-up."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def confined_connect(self, address):
        assert address == (HOST, port), f"A test tried to reach {address}"
        return connect(self, address)

    def confined_look_up(host, *args, **options):
        assert host in {HOST, "localhost"}, f"A test tried to look up {host}"
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket.socket, "connect", confined_connect)
    monkeypatch.setattr(socket.socket, "connect_ex", confined_connect)
    monkeypatch.setattr(socket, "getaddrinfo", confined_look_up)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


def _json(body, status=200, **headers):
    # discord.py reads a body as JSON only if its type has no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json")


class LoopbackDiscord:
    """This Discord has one server, with one channel and one member, who owns it."""

    def __init__(self):
        self.backend = backend = Backend()
        self.user = backend.make_user("Ann")
        self.guild = backend.create_guild("Nomic club", owner_id=self.user.id)
        self.channel = backend.create_channel(self.guild.id, "nomic")
        self.gateway_is_up = self.can_resume = self.has_the_bot = True
        #: These are the opcode of each IDENTIFY and RESUME, and each request as "METHOD /path" with its status.
        self.greetings, self.answered = [], []
        self._limits, self._events, self._socket, self._sent = [], [], None, 0
        self._flushes = set()
        backend.subscribers.append(self._queue_event)

    async def start(self, monkeypatch):
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", API + "/{path:.*}", self._request)
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0).start()
        self.port = self._runner.addresses[0][1]
        self._gateway_url = f"ws://{HOST}:{self.port}/gateway"
        confine(monkeypatch, self.port)
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://{HOST}:{self.port}{API}")
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(self._gateway_url))

    async def stop(self):
        await self._runner.cleanup()

    def limit(self, pattern, seconds, *, is_global=False):
        """Answer the next request that matches "METHOD /path" with a 429 that lasts this long."""
        self._limits.append((pattern, {"message": "Slow down", "retry_after": seconds, "global": is_global}))

    def statuses(self, pattern):
        return [status for asked, status in self.answered if fnmatch(asked, pattern)]

    async def _request(self, request):
        response = await self._respond(request, path := f"/{request.match_info['path']}")
        self.answered.append((f"{request.method} {path}", response.status))
        return response

    async def _respond(self, request, path):
        if limit := next((each for each in self._limits if fnmatch(f"{request.method} {path}", each[0])), None):
            self._limits.remove(limit)
            # Without this header, discord.py takes a 429 for a ban by Cloudflare.
            return _json(limit[1], 429, Via="1.1 google")
        if path == "/users/@me":
            return _json(serializers.user_payload(self.backend.bot_user))
        body = await request.json() if request.can_read_body else None
        try:
            answer = router.dispatch(self.backend, request.method, path, json=body, params=dict(request.query))
        except BackendError as error:
            return _json({"code": error.code, "message": error.message}, error.status)
        return web.Response(status=204) if answer is None else _json(answer)

    async def _gateway(self, request):
        if not self.gateway_is_up:
            return web.Response(status=503)
        connection = web.WebSocketResponse()
        await connection.prepare(request)
        await connection.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for message in connection:
            sent = message.json()
            if sent["op"] == HEARTBEAT:
                await connection.send_json({"op": HEARTBEAT_ACK})
            elif sent["op"] in {IDENTIFY, RESUME}:
                self.greetings.append(sent["op"])
                await self._greet(connection, sent)
        return connection

    async def _greet(self, connection, sent):
        """Begin a session, or replay the events that the last one missed."""
        if sent["op"] == RESUME and not self.can_resume:
            await connection.send_json({"op": INVALID_SESSION, "d": False})
            return
        self._socket = connection
        if sent["op"] == RESUME:
            self._sent = sent["d"]["seq"]
            self.backend.emit("RESUMED", {})
            return
        self._events, self._sent = [], 0
        ready = {
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(self.guild.id), "unavailable": True}] * self.has_the_bot,
            "session_id": "session",
            "resume_gateway_url": self._gateway_url,
            "application": {"id": str(self.backend.application_id), "flags": 0},
        }
        self.backend.emit("READY", ready)
        if self.has_the_bot:
            self._announce_the_server(unavailable=False)

    def _announce_the_server(self, **more):
        self.backend.emit("GUILD_CREATE", serializers.guild_create_payload(self.backend, self.guild) | more)

    def _queue_event(self, name, payload):
        self._events.append({"op": DISPATCH, "t": name, "s": len(self._events) + 1, "d": payload})
        self._flushes.add(task := asyncio.create_task(self._flush()))
        task.add_done_callback(self._flushes.discard)

    async def _flush(self):
        while self._socket and not self._socket.closed and self._sent < len(self._events):
            self._sent += 1
            await self._socket.send_json(self._events[self._sent - 1])

    async def drop_the_connection(self):
        """Close the gateway with "unknown error", after which a client should resume."""
        connection, self._socket = self._socket, None
        await connection.close(code=4000)

    def remove_the_bot(self):
        self.has_the_bot = False
        self.backend.emit("GUILD_DELETE", {"id": str(self.guild.id)})

    def invite_the_bot(self):
        self.has_the_bot = True
        self._announce_the_server(unavailable=None)

    def send_command(self, path, **options):
        """Send a slash command with text options, and return its interaction."""
        name, *subcommand = path.split()
        given = [{"type": 3, "name": key, "value": value} for key, value in options.items()]
        nested = [{"type": 1, "name": subcommand[0], "options": given}] if subcommand else given
        where = {"channel_id": self.channel.id, "guild_id": self.guild.id, "user_id": self.user.id}
        data = {"id": "1", "name": name, "type": 1, "options": nested}
        interaction, payload = interactions.base_payload(self.backend, type=2, data=data, **where)
        self.backend.emit("INTERACTION_CREATE", payload)
        return interaction

    async def reply_to(self, interaction):
        await until(lambda: interaction.message_id and not interaction.loading)
        return self._text(self.backend.get_message(self.channel.id, interaction.message_id))

    async def command(self, path, **options):
        return await self.reply_to(self.send_command(path, **options))

    @staticmethod
    def _text(message):
        return "\n".join([message.content or "", *(each.get("description", "") for each in message.embeds)])

    @property
    def said(self):
        """Return the text of every public post."""
        posts = self.backend.messages[self.channel.id].values()
        return "\n".join(self._text(each) for each in posts if not each.flags & discord.MessageFlags.ephemeral.flag)
