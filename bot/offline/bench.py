"""Our costs as ratios to the smallest bot that could take a vote, measured side by side through simcord."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

import discord
import simcord
from sqlalchemy import BigInteger
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from bot.chat.client import ScribeBot
from bot.engine import database
from bot.engine.library import discover
from bot.engine.referee import Referee
from bot.engine.store import Store
from bot.offline.scratch import scratch_referee, scratch_url
from bot.offline.simulation import Simulation

PRESET = "hats"
VOTERS, ROUNDS, CLICKS = 8, 5, 60
RUNAWAYS = (
    "player gains 1 point; player gains 1 point",
    "let x be 99" + "; set x to x * x" * 30,
    *(
        "for each p in players; " * 10 + deed + "; end" * 10
        for deed in ("let x be 1", "p loses 1 point", "after 1 day; end")
    ),
)
WARM_UP = 10
Click = Callable[[int], Awaitable[object]]


class _Base(DeclarativeBase):
    pass


class _BaselineVote(_Base):
    __tablename__ = "votes"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(BigInteger)
    word: Mapped[str]


class Baseline(discord.Client):
    """Its button defers, commits one row with our database settings, and replies."""

    def __init__(self, url: str) -> None:
        super().__init__(intents=discord.Intents(guilds=True))
        self.engine = database.connect(url, writes=True)
        self.writer = ThreadPoolExecutor(1)
        _Base.metadata.create_all(self.engine)

    def _commit(self, user_id: int) -> None:
        with Session(self.engine) as session, session.begin():
            session.add(_BaselineVote(user_id=user_id, word="yes"))

    def view(self) -> discord.ui.View:
        async def vote(interaction: discord.Interaction) -> None:
            await interaction.response.defer(ephemeral=True, thinking=True)
            await asyncio.get_running_loop().run_in_executor(self.writer, self._commit, interaction.user.id)
            await interaction.followup.send("Your vote is counted.", ephemeral=True)

        button: discord.ui.Button[discord.ui.View] = discord.ui.Button(label="Yeah")
        button.callback = vote  # type: ignore[method-assign]
        return discord.ui.View(timeout=None).add_item(button)


async def _time_clicks(bot: discord.Client, click: Click) -> list[float]:
    """From the interaction reaching the bot to its final reply being accepted, so without the simulator's polling."""
    marks: list[float] = []
    parsers, send = bot._connection.parsers, discord.Webhook.send
    parse = parsers["INTERACTION_CREATE"]

    def arrive(data: Any) -> None:
        marks.append(time.perf_counter())
        parse(data)

    async def reply(*args: Any, **kwargs: Any) -> Any:
        sent = await send(*args, **kwargs)
        marks.append(time.perf_counter())
        return sent

    parsers["INTERACTION_CREATE"], discord.Webhook.send = arrive, reply  # type: ignore[method-assign]
    try:
        for index in range(WARM_UP + CLICKS):
            await click(index)
    finally:
        parsers["INTERACTION_CREATE"], discord.Webhook.send = parse, send  # type: ignore[method-assign]
    return [end - start for start, end in zip(marks[::2], marks[1::2], strict=True)][WARM_UP:]


def _table(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild()
    admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    voters = [guild.add_member(env.create_user(f"voter{each}"), roles=[admins]) for each in range(VOTERS)]
    return guild.create_text_channel("game"), voters


async def _baseline_clicks() -> list[float]:
    with scratch_url() as url:
        bot = Baseline(url)
        async with simcord.run(bot) as env:
            channel, voters = _table(env)
            await env.settle()
            post = await bot.get_partial_messageable(channel.id).send("A proposal", view=bot.view())
            times = await _time_clicks(bot, lambda index: voters[index % VOTERS].click(post, label="Yeah"))
        bot.writer.shutdown()
        bot.engine.dispose()
    return times


async def _vote_clicks() -> list[float]:
    with scratch_url() as url:
        bot = ScribeBot(url)
        async with simcord.run(bot, settle_timeout=30) as env:
            channel, voters = _table(env)
            await voters[0].slash(channel, "game new", preset=PRESET)
            for voter in voters:
                await voter.slash(channel, "join")
            await voters[0].slash(channel, "game start")
            await voters[0].slash(channel, "propose", title="Tea", text="There shall be tea.")
            post = next(message for message in channel.history() if message.thread)

            async def change_a_vote(index: int) -> None:
                # Each click is a new vote, at a new time, so that none takes the short way of a repeat.
                await env.advance_time(1)
                await voters[index % VOTERS].click(post, label=("Yeah", "Nay")[index // VOTERS % 2])

            times = await _time_clicks(bot, change_a_vote)
        bot.release()
    return times


def _catch_up_a_year(seed: int) -> tuple[float, int]:
    """Seconds taken and timers fired, for a game that was played for a month and then left alone."""
    with scratch_url() as url:
        database.migrate(url)
        referee = Referee(Store(url, discover()))
        played = Simulation(referee, PRESET, seed, VOTERS)
        played.play(30)
        fired: list[Any] = []
        referee.store.observer = lambda _game, entries: fired.extend(entries)
        year_on, started = played.now + timedelta(days=365), time.perf_counter()
        while referee.overdue(year_on)[0]:
            referee.catch_up(played.game_id, year_on)
        taken = time.perf_counter() - started
        referee.store.close()
    return taken, len(fired)


def _stop_a_runaway(effects: str) -> float:
    """Seconds for the action that sets it off, in which it is undone and suspended."""
    with scratch_referee() as referee:
        played = Simulation(referee, "blank", 0, VOTERS)
        played.found()
        admin = played.people[0]
        refusal = played.perform(
            admin, "admin.apply", {"effects": f"when a player gains points; {effects}; end", "reason": "To time it"}
        )
        assert refusal is None, refusal
        started = time.perf_counter()
        played.perform(admin, "admin.apply", {"effects": f"{admin.name} gains 1 point", "reason": "To set it off"})
        return time.perf_counter() - started


async def measure() -> dict[str, float]:
    """The rounds alternate, so that a busy spell on the machine falls on both sides."""
    baseline: list[float] = []
    votes: list[float] = []
    years = []
    for seed in range(ROUNDS):
        baseline += await _baseline_clicks()
        votes += await _vote_clicks()
        years.append(_catch_up_a_year(seed))
    click, vote = statistics.median(baseline), statistics.median(votes)
    event = sum(taken for taken, _ in years) / sum(fired for _, fired in years)
    runaway = max(map(_stop_a_runaway, RUNAWAYS))
    return {
        "vote_ratio": round(vote / click, 2),
        "timer_ratio": round(event / click, 2),
        "runaway_ratio": round(runaway / click, 1),
        "baseline_ms": round(click * 1000, 2),
        "vote_ms": round(vote * 1000, 2),
        "timer_ms": round(event * 1000, 2),
        "runaway_ms": round(runaway * 1000, 1),
    }
