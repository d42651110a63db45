"""Defines the scenes that the benchmark times.

Each scene takes turns with the baseline, so that other load on the machine slows both alike.
"""

import shutil
import sys
import time
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import Any

from bot.engine.game import Game
from bot.engine.library import discover
from bot.offline.bench import baseline
from bot.offline.bench.apart import SeparateProcess
from bot.offline.bench.plan import PLAYERS, Plan
from bot.offline.bench.saves import MEGABYTE, SAVED_AFTER, save_of
from bot.offline.bench.stage import GameServer, Stage, staged
from bot.offline.bench.stopwatch import HORIZON, Burst
from bot.offline.scratch import scratch_service
from bot.offline.simulation import START, Simulation
from bot.service.game_cache import GAMES_KEPT
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.tuning import tune_the_interpreter

Figures = dict[str, float]

BURSTS = 5
RUNAWAYS = (
    "player gains 1 point; player gains 1 point",
    "let x be 99" + "; set x to x * x" * 30,
    *(
        "for each p in players; " * 10 + statement + "; end" * 10
        for statement in ("let x be 1", "p loses 1 point", "after 1 day; end")
    ),
)


class Miscounted(Exception):
    """A scene did not do all that it timed. Refusals are cheaper than actions, so its figure would be too low."""


def _figures(name: str, seconds: float, click: float) -> Figures:
    return {f"{name}_ratio": seconds / click, f"{name}_ms": seconds * 1000}


async def moves(plan: Plan, folder: Path) -> Figures:
    """Time `/move` and `/board` in a year-old game. Every player moves daily, and refused moves are left out."""
    turns, boards, clicks = [], [], []
    with SeparateProcess() as process:
        async with staged(folder, plan.year) as stage:
            (server,) = stage.servers
            for _ in range(plan.rounds):
                clicks.append(process.run(baseline.click))
                for _ in range(2):
                    await stage.env.advance_time(timedelta(days=1).total_seconds())
                    for player in server.players:
                        before = stage.times("move")
                        seconds = await stage.stopwatch.time(partial(player.slash, server.channel, "move"))
                        if stage.times("move") > before:
                            turns.append(seconds)
                boards.append(await stage.stopwatch.time(partial(server.players[0].slash, server.channel, "board")))
    return _figures("move", median(turns), median(clicks)) | _figures("board", median(boards), median(clicks))


def _stop_a_runaway(effects: str) -> float:
    """Return the seconds taken by an action that sets off a runaway rule, which is undone and suspended."""
    with scratch_service() as service:
        played = Simulation(service, "blank", 0, PLAYERS)
        played.found()
        admin = played.people[0]
        rule = {"effects": f"when a player gains points; {effects}; end", "reason": "To time it"}
        if refusal := played.perform(admin, "admin.apply", rule):
            raise Miscounted(refusal)
        started = time.perf_counter()
        played.perform(admin, "admin.apply", {"effects": f"{admin.name} gains 1 point", "reason": "To set it off"})
        return time.perf_counter() - started


def catching_up(plan: Plan, folder: Path) -> Figures:
    """Time the timers of a game that is left alone for a year, and the stopping of a runaway rule."""
    database = shutil.copy(save_of(folder, plan.history), folder / "left.db")
    fired, taken, clicks = list[int](), 0.0, []
    with SeparateProcess() as process, closing(Store(f"sqlite:///{database}", discover())) as store:
        service, store.observer = GameService(store), lambda _game, entries: fired.append(len(entries))
        tune_the_interpreter()
        for part in range(1, plan.rounds + 1):
            clicks.append(process.run(baseline.click))
            now = START + timedelta(days=plan.history + plan.year * part / plan.rounds)
            started = time.perf_counter()
            while due := service.timers.overdue(now)[0]:
                service.timers.catch_up(due[0], now)
            taken += time.perf_counter() - started
    runaway, click = max(map(_stop_a_runaway, RUNAWAYS)), median(clicks)
    return _figures("timer", taken / sum(fired), click) | _figures("runaway", runaway, click) | {"timers": sum(fired)}


async def _votes(plan: Plan, stage: Stage, servers: list[GameServer], process: SeparateProcess) -> Figures:
    """Time single votes. Every player changes their vote in each round.

    A round starts with no game in memory, so the first vote in each game is a cold one.
    """
    votes, cold, clicks = [], [], []
    for server in servers:
        await server.propose()
    for turn in range(plan.rounds):
        clicks.append(process.run(baseline.click))
        await stage.env.advance_time(10)
        await stage.bot.threads.write(stage.bot.store.drop_cached_games)
        for server in servers:
            seconds = [await stage.stopwatch.time(vote) for vote in server.votes(turn % 2)]
            votes += seconds
            cold += seconds[:1]
    if stage.times("vote") != len(votes):
        raise Miscounted(f"{stage.times('vote')} of {len(votes)} votes were taken")
    click = median(clicks)
    figures = _figures("vote", median(votes), click) | _figures("cold_vote", median(cold), click)
    return figures | {"baseline_ms": click * 1000}


async def _bursts(plan: Plan, stage: Stage, servers: list[GameServer], process: SeparateProcess) -> Figures:
    """Time bursts of votes while the hourly timers fire, in games that are not in memory and have timers overdue."""
    for server in servers:
        await server.propose()
    await stage.bot.threads.write(stage.bot.store.drop_cached_games)
    # What the simulator has kept of the earlier clicks would otherwise slow our garbage collections.
    tune_the_interpreter()
    hour = stage.env.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    await stage.env.advance_time((hour - stage.env.now()).total_seconds() - 2 * HORIZON)
    size = plan.voting * PLAYERS
    crowds = [servers[place * plan.voting : (place + 1) * plan.voting] for place in range(BURSTS)]
    clicks = [[vote for server in crowd for vote in server.votes(0)] for crowd in crowds]
    clicks.append([server.votes(0)[0] for server in servers[-size:]])
    baselines = [process.run(baseline.burst, size)]
    waiting, seconds, voted = list[Burst](), list[float](), stage.times("vote")
    gap = min(servers[0].game_id // (len(clicks) + 1), 40)

    def release_between_timers(game: Game, entries: list[dict[str, Any]]) -> None:
        stage.note(game, entries)
        # The bursts are released some games apart, so that one's posts are sent before the next begins.
        if waiting and gap * (len(seconds) + 1) <= game.record.id < servers[0].game_id:
            waiting.pop().release()

    stage.bot.store.observer = release_between_timers
    with stage.stopwatch.unsettled():
        await stage.env.advance_time(2 * HORIZON)
        for each in clicks:
            waiting.append(burst := await stage.stopwatch.hold(each))
            seconds.append(await burst.seconds)
            baselines.append(process.run(baseline.burst, size))
    await stage.env.settle()
    if stage.times("vote") - voted != sum(map(len, clicks)):
        raise Miscounted(f"{stage.times('vote') - voted} of {sum(map(len, clicks))} votes at once were taken")
    *crowded, scattered = (each / mean(around) for each, around in zip(seconds, pairwise(baselines), strict=True))
    return {"burst_ratio": median(crowded), "burst_ms": median(seconds[:-1]) * 1000, "scattered_burst_ratio": scattered}


def peak_memory() -> Figures:
    if sys.platform == "win32":
        return {}
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return {"rss_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / MEGABYTE}


async def few_games(plan: Plan, folder: Path) -> Figures:
    games = max(plan.games // 10, plan.voting)
    with SeparateProcess() as process:
        async with staged(folder, plan.history // 10, games, plan.voting) as stage:
            return await _votes(plan, stage, stage.servers, process)


async def many_games(plan: Plan, folder: Path) -> Figures:
    with SeparateProcess() as process:
        async with staged(folder, plan.history, plan.games, plan.voting * (1 + BURSTS + PLAYERS)) as stage:
            figures = await _votes(plan, stage, stage.servers[: plan.voting], process)
            return figures | await _bursts(plan, stage, stage.servers[plan.voting :], process)


async def memory(plan: Plan, folder: Path) -> Figures:
    """Measure the peak memory, and the time that the hourly timers of all the games take.

    The votes are left to other scenes, since simcord shares the process and keeps every interaction that it sees.
    """
    async with staged(folder, plan.history, plan.games, min(GAMES_KEPT, plan.games)) as stage:
        for server in stage.servers:
            await server.propose()
            await server.players[0].click(server.channel.pinned_messages()[0], label="Here")
        await server.players[0].click(server.channel.pinned_messages()[0], label="Board")
        started = time.perf_counter()
        await stage.env.advance_time((timedelta(hours=1) - SAVED_AFTER).total_seconds())
        sweep = time.perf_counter() - started
        if (woken := len({game for name, game in stage.done if name.startswith("timer ")})) != plan.games:
            raise Miscounted(f"the timers of {woken} games of {plan.games} fired")
    return {"hourly_timers_s": sweep} | peak_memory()
