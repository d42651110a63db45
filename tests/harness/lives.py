"""Runs the real bot as a process of its own, on a simulated Discord that outlives it.

Each life is a fork. It tells its parent of every request before the simulator sees it, and the parent plays those
requests on its own copy of Discord, which the next life inherits.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import Counter
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import count
from unittest import mock

import aiohttp
from simcord.http import router
from simcord.http.client import FakeHTTPClient, FakeWebhookAdapter
from sqlalchemy import Engine, event

from bot import hosting
from bot.chat.client import ScribeBot
from bot.chat.database_threads import DatabaseThreads
from bot.engine import lifecycle
from bot.engine.game import Game
from bot.tuning import tune_the_interpreter
from tests.harness.lasting import Request

#: Each way, so that there is a moment when Discord has a post and the bot has yet to hear so.
LATENCY = 0.001
PATIENCE = 120
FORK = multiprocessing.get_context("fork")


def beating_as_on_discord(env):
    """Make the bot record heartbeats while the simulated clock skips ahead, so that the time counts as real."""
    real = time.perf_counter
    return mock.patch("bot.chat.scheduler.time", mock.Mock(perf_counter=lambda: real() + env.backend.clock.elapsed))


@dataclass
class Aim:
    """Signal the process this many seconds after it has begun something for the nth time."""

    at: str
    nth: int = 1
    delay: float = 0
    by: signal.Signals = signal.SIGKILL


class Life:
    """A life is a child process that runs `serve`, with `play(stage)` beside it. It keeps what the child reports."""

    def __init__(self, world, url, play, shard, aim):
        self.notes, self.exit_code, self.met_its_aim = [], None, False
        self._listening, telling = FORK.Pipe(duplex=False)
        self._child = FORK.Process(target=lambda: asyncio.run(Stage(world, telling, shard, aim).run(url, play)))
        self._aim = aim
        self._child.start()
        telling.close()

    def see_out(self):
        """Signal the child when the aim is met, or else when the play is over, and wait for it to exit."""
        aim, begun, signalled = self._aim, Counter(), False
        try:
            for kind, what in self._listen():
                self.notes.append((kind, what))
                begun[what if kind == "begun" else None] += 1
                if not signalled and (kind == "played" or (aim and begun[aim.at] == aim.nth)):
                    time.sleep(aim.delay if aim else 0)
                    os.kill(self._child.pid, aim.by if aim else signal.SIGTERM)
                    signalled, self.met_its_aim = True, kind != "played"
            self._child.join(PATIENCE)
        finally:
            self._child.kill()
            self._child.join()
            self._listening.close()
        self.exit_code = self._child.exitcode

    def _listen(self):
        with suppress(EOFError, OSError):
            while True:
                assert self._listening.poll(PATIENCE), f"The bot hangs in {self.last_doing}"
                yield self._listening.recv()

    def forget_requests(self):
        """Drop the requests once they are replayed, since a large parent is slow to fork."""
        self.notes = [note for note in self.notes if note[0] != "request"]

    def noted(self, kind):
        return [what for each, what in self.notes if each == kind]

    @property
    def errors(self):
        return self.noted("error")

    @property
    def last_doing(self):
        return set(Counter(self.noted("begun")) - Counter(self.noted("done")))


class Stage(logging.Handler):
    """This runs in the child. It watches the bot and stands in for the network, without changing what the bot does."""

    def __init__(self, world, telling, shard, aim):
        super().__init__(logging.ERROR)
        self.world, self.env, self.shard, self._telling = world, world.env, shard, telling
        self._one_at_a_time = threading.Lock()
        self._settle = self.env._settle_internal
        self._connected = asyncio.Event()
        self._hung_up, self._serving = False, None
        self._aim, self._changes_of_schema = aim, count(1)

    def note(self, kind, what=None):
        with self._one_at_a_time:
            self._telling.send((kind, what))

    @contextmanager
    def _doing(self, what):
        self.note("begun", what)
        try:
            yield
        finally:
            self.note("done", what)

    def emit(self, record):
        self.note("error", self.format(record))

    @property
    def is_connected(self):
        return not self.env.bot.is_closed()

    @property
    def is_stopping(self):
        return bool(self._serving.cancelling())

    async def pause(self):
        await asyncio.sleep(2 * LATENCY)

    async def settle(self):
        """Wait for the bot to be idle.

        The timeout is short, since the simulator waits in real time for any timer that falls within it.
        """
        while self.is_connected:
            with suppress(TimeoutError):
                return await self._settle(timeout=0.25, idle=0.005)
        return None

    async def run(self, url, play):
        tune_the_interpreter()
        logging.getLogger().handlers = [self]
        self._serving = asyncio.current_task()
        self._watch()
        # Shards run side by side on copies of Discord, which must not make the same ids.
        self.world.backend.advance_clock(self.shard.number / 1_000)
        with self.env.time_context(), beating_as_on_discord(self.env):
            playing = asyncio.create_task(self._play(play))
            await hosting.serve("a simulated token", url, shard=self.shard)
        playing.cancel()

    async def _play(self, play):
        await self._connected.wait()
        try:
            await play(self)
        except Exception:
            logging.exception("The players stopped")
        self.note("played")

    def _watch(self):
        """Patch the bot to report what it does. The process never goes back to its tests, so nothing is undone."""
        clock = self.world.backend.clock
        write, entry, advance, credit = DatabaseThreads.write, Game.entry, clock.advance, lifecycle.credit_outage

        async def start(bot, _token, **_options):
            self.env.bot = bot
            await self.env.start()
            self.note("connected")
            self._connected.set()
            await asyncio.Event().wait()

        def watched_write(threads, work, *args, server=None):
            def noting():
                with self._doing(getattr(work, "__name__", "write").lstrip("_")):
                    return work(*args)

            return write(threads, noting, server=server)

        def watched_advance(seconds):
            self.note("clock", clock.elapsed + seconds)
            advance(seconds)

        @contextmanager
        def watched_entry(game, action, *args, **options):
            watching = self._doing("timer") if action.startswith("timer ") else nullcontext()
            with watching, entry(game, action, *args, **options):
                yield

        def watched_credit(game, since):
            self.note("outage", ((game.record.id, game.now), since))
            credit(game, since)

        @event.listens_for(Engine, "after_cursor_execute")
        def watch_the_schema(_connection, _cursor, statement, *_):
            if statement.lstrip().startswith(("CREATE", "ALTER", "DROP")):
                with self._doing("schema"):
                    # A short migration would be over before the signal came.
                    if self._aim == Aim("schema", next(self._changes_of_schema)):
                        time.sleep(PATIENCE)

        async def hang_up(_http):
            self._hung_up = True

        ScribeBot.start, DatabaseThreads.write, Game.entry = start, watched_write, watched_entry
        clock.advance, lifecycle.credit_outage = watched_advance, watched_credit
        router.dispatch, FakeHTTPClient.close = self._dispatch, hang_up
        FakeHTTPClient.request = self._over_a_network(FakeHTTPClient.request, "request")
        FakeWebhookAdapter.request = self._over_a_network(FakeWebhookAdapter.request, "reply")
        aiohttp.ClientSession._request = mock.Mock(side_effect=AssertionError("No test may use the network"))
        self.env._settle_internal = mock.AsyncMock()
        self.env._record_error = lambda error: logging.error("The bot raised an error", exc_info=error)

    def _over_a_network(self, request, name):
        async def slowly(*args, **options):
            await asyncio.to_thread(time.sleep, LATENCY)
            if self._hung_up:
                raise RuntimeError("Session is closed")
            with self._doing(name):
                answer = await request(*args, **options)
                await asyncio.to_thread(time.sleep, LATENCY)
                return answer

        return slowly

    def _dispatch(self, backend, method, path, *, json=None, params=None, files=None, **_options):
        uploads = [(file.filename, file.fp.read()) for file in files or ()]
        sequences = dict(list(backend._sequences.items())[-1:])
        request = Request(method, path, json, params, uploads, backend.clock.elapsed, sequences)
        self.note("request", request)
        if method == "POST" and path.endswith("/messages"):
            self.note("begun", "post")
            self.note("done", "post")
        return self.world.receive(request)
