"""Times the smallest discord.py and SQLAlchemy bot that could take a vote."""

import asyncio
import statistics
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial

import discord
import simcord
from sqlalchemy import BigInteger
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from bot.offline.bench.stopwatch import Stopwatch, UserAction
from bot.offline.scratch import scratch_url
from bot.storage import database
from bot.tuning import tune_the_interpreter

WARM_UP, CLICKS = 20, 100


class _Base(DeclarativeBase):
    pass


class _Vote(_Base):
    __tablename__ = "votes"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(BigInteger)
    word: Mapped[str]


class Baseline(discord.Client):
    """This bot has one button, which defers, commits a row with our database settings, and replies."""

    def __init__(self, url: str) -> None:
        super().__init__(intents=discord.Intents(guilds=True))
        self.engine = database.connect(url, writes=True)
        self.writer = ThreadPoolExecutor(1)
        _Base.metadata.create_all(self.engine)

    def _commit(self, user_id: int) -> None:
        with Session(self.engine) as session, session.begin():
            session.add(_Vote(user_id=user_id, word="yes"))

    def view(self) -> discord.ui.View:
        async def vote(interaction: discord.Interaction) -> None:
            await interaction.response.defer(ephemeral=True, thinking=True)
            await asyncio.get_running_loop().run_in_executor(self.writer, self._commit, interaction.user.id)
            await interaction.edit_original_response(content="Your vote is counted.")

        button: discord.ui.Button[discord.ui.View] = discord.ui.Button(label="Yeah")
        button.callback = vote  # type: ignore[method-assign]
        return discord.ui.View(timeout=None).add_item(button)


@asynccontextmanager
async def _warmed_up(voters: int) -> AsyncIterator[tuple[Stopwatch, list[UserAction]]]:
    with scratch_url() as url:
        bot = Baseline(url)
        async with simcord.run(bot) as env:
            stopwatch = Stopwatch(env)
            tune_the_interpreter()
            guild = env.create_guild()
            channel = guild.create_text_channel("game")
            members = [guild.add_member(env.create_user(f"voter{each}")) for each in range(voters)]
            await env.settle()
            post = await bot.get_partial_messageable(channel.id).send("A proposal", view=bot.view())
            clicks: list[UserAction] = [partial(member.click, post, label="Yeah") for member in members]
            for click in clicks[:WARM_UP]:
                await click()
            with stopwatch.running():
                yield stopwatch, clicks
        bot.writer.shutdown()
        bot.engine.dispose()


async def click() -> float:
    """Return the median time that the baseline takes to answer a click, in seconds."""
    async with _warmed_up(CLICKS) as (stopwatch, clicks):
        return statistics.median([await stopwatch.time(each) for each in clicks])


async def burst(voters: int) -> float:
    """Return the seconds that the baseline takes to answer this many clicks at once."""
    async with _warmed_up(voters) as (stopwatch, clicks):
        return await stopwatch.time(*clicks)
