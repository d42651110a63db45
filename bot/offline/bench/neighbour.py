"""Times votes in a small game while a game at its limits, in another server, does the heaviest things that it can."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import discord
import simcord

from bot.engine import players
from bot.engine.actions import Caller
from bot.offline.bench import baseline
from bot.offline.bench.apart import SeparateProcess
from bot.offline.bench.plan import PLAYERS, PRESET, Plan
from bot.offline.bench.scenes import Figures, Miscounted
from bot.offline.bench.stage import GameServer, Stage, staged
from bot.offline.bench.stopwatch import UserAction
from bot.service import outbox
from bot.service.find_game import Place
from bot.tuning import tune_the_interpreter
from models import Proposal, Timer, Vote

#: A vote arrives this often, in seconds.
PACE = 0.025
#: The scene begins this many seconds before the big game's ballot closes.
_NOTICE = 300
_RULE = "Whoever makes the tea shall warm the pot first, and shall pour for the others before themself. " * 9


def _crowd(stage: Stage, size: int) -> int:
    """Fill the big game's seats, and have each newcomer propose, and all vote. Return the last proposal's number."""
    (big,), now = stage.servers, stage.env.now()
    act = partial(stage.bot.service.perform, Place(big.guild.id, big.channel.id))
    with stage.bot.store.read(big.game_id, now) as game:
        newcomers = size - sum(player.human for player in players.seated(game))
    for number in range(newcomers):
        person = Caller(1_000 + number, f"Player {number}")
        effects = "" if number < newcomers - 1 else "for each p in players; p gains 1 quatloo; end"
        for name, typed in ("join", {}), ("propose", {"text": f"{person.name} makes the tea.", "effects": effects}):
            if (outcome := act(person, now, name, typed)).refused:
                raise Miscounted(outcome.messages[0].text)
    with stage.bot.store.write(big.game_id, now) as game, game.entry("votes"):
        for proposal in game.state.all(Proposal):
            for player in players.seated(game):
                if player.human and not game.state.find(Vote, proposal.id, player.id):
                    word = "yes" if player.id % 4 else "no"
                    game.state.add(Vote(proposal_id=proposal.id, player_id=player.id, word=word))
    return proposal.number


def _manager(stage: Stage, server: GameServer) -> simcord.MemberActor:
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return server.guild.add_member(stage.env.create_user("Admin"), roles=[role])


async def _small_game(stage: Stage) -> GameServer:
    guild = stage.env.create_guild("Next door")
    small = GameServer(2, guild, guild.create_text_channel("game"))
    small.players = [guild.add_member(stage.env.create_user(f"voter{each}")) for each in range(PLAYERS)]
    admin = _manager(stage, small)
    await stage.env.settle()
    await admin.slash(small.channel, "game new", preset=PRESET)
    for player in small.players:
        await player.slash(small.channel, "join")
    await admin.slash(small.channel, "game start")
    await small.propose()
    return small


class _Voters:
    def __init__(self, stage: Stage, server: GameServer) -> None:
        self._stage, self._server = stage, server
        self.waits: list[float] = []
        self.cast = 0

    async def vote_until(self, is_over: Callable[[], bool]) -> None:
        """Have a vote fall due at each tick of `PACE`, and note how long after its tick it is answered.

        One vote stands for all that fell due while it was held up, or a stall of any length would count only once.
        """
        stopwatch, due = self._stage.stopwatch, time.perf_counter()
        with stopwatch.unsettled():
            while not is_over():
                turn, voter = divmod(self.cast, PLAYERS)
                await asyncio.to_thread(time.sleep, max(due - time.perf_counter(), 0))
                burst = await stopwatch.hold([self._server.votes(turn % 2)[voter]])
                burst.release()
                await burst.seconds
                self.cast, answered = self.cast + 1, time.perf_counter()
                while due <= answered:
                    self.waits.append(answered - due)
                    due += PACE
        await self._stage.env.settle()

    async def vote_during(self, heavy: UserAction) -> None:
        burst = await self._stage.stopwatch.hold([heavy])
        burst.release()
        await self.vote_until(burst.seconds.done)


async def _heavy_work(plan: Plan, stage: Stage, voters: _Voters, proposal: int) -> None:
    """Have the big game fill its book by an import, preview a proposal, export itself, and close its ballot."""
    (big,), store, replies = stage.servers, stage.bot.store, list[Any]()
    admin = _manager(stage, big)

    async def command(name: str, **options: object) -> None:
        replies.append(await admin.slash(big.channel, name, **options))

    with store.read(big.game_id, stage.env.now()) as game:
        room = plan.rules - len(game.law.book()) - len(game.state.all(Proposal))
    book = "\n\n".join(f"{5_000 + number}. {_RULE}" for number in range(room)).encode()
    await voters.vote_during(partial(command, "admin import", what="rules", file=("rules.txt", book)))
    await voters.vote_during(partial(admin.click, replies[-1].response, label="Import"))
    await voters.vote_during(partial(command, "preview", proposal=proposal))
    await voters.vote_during(partial(command, "admin export", what="game"))
    with stage.stopwatch.unsettled():
        await stage.env.advance_time(_NOTICE)
    closed = ("timer ballots.weekly_end", big.game_id)
    before = stage.done.count(closed)
    await voters.vote_until(
        lambda: (
            stage.done.count(closed) > before
            and big.game_id not in outbox.games_with_pending_items(store, stage.bot.service.shard)
        )
    )
    with store.read(big.game_id, stage.env.now()) as game:
        if len(game.law.book()) < plan.rules - PLAYERS or not replies[-1].response.attachments:
            raise Miscounted(f"the big game has {len(game.law.book())} rules, or made no export")


async def voting_next_door(plan: Plan, folder: Path) -> Figures:
    with SeparateProcess() as process:
        async with staged(folder, plan.year) as stage:
            proposal = await stage.bot.threads.write(_crowd, stage, plan.crowd)
            with stage.bot.store.read(1, stage.env.now()) as game:
                closing = max(timer.due for timer in game.state.all(Timer) if timer.kind == "ballots.weekly_end")
            await stage.env.advance_time((closing - stage.env.now()).total_seconds() - _NOTICE)
            voters = _Voters(stage, await _small_game(stage))
            tune_the_interpreter()
            clicks = [process.run(baseline.click)]
            await _heavy_work(plan, stage, voters, proposal)
            clicks.append(process.run(baseline.click))
    if stage.times("vote") != voters.cast:
        raise Miscounted(f"{stage.times('vote')} of {voters.cast} votes were taken")
    slow = quantiles(voters.waits, n=100, method="inclusive")[-1]
    return {
        "neighbour_ratio": slow / median(clicks),
        "neighbour_ms": slow * 1000,
        "neighbour_worst_ms": max(voters.waits) * 1000,
    }
