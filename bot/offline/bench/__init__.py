"""Measures the bot's speed through simcord, as ratios to the smallest bot that could take a vote."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.offline.bench import history, neighbour, scenes
from bot.offline.bench.apart import SeparateProcess
from bot.offline.bench.plan import FULL, Plan
from bot.offline.bench.saves import play_and_save

_FIRST = ("vote_ratio", "move_ratio", "timer_ratio", "growth_ratio", "burst_ratio", "rss_mb")


async def measure(plan: Plan = FULL, tell: Callable[[str], None] = lambda _: None) -> dict[str, float]:
    """Run every scene, and return the figures by name. Call `tell` as each scene begins.

    Each scene has a new process, so that what one leaves in memory neither slows the next nor counts against it.
    """

    async def scene(progress: str, work: Callable[..., object], *args: object) -> dict[str, float]:
        tell(progress)
        with SeparateProcess() as process:
            figures: dict[str, float] = process.run(work, plan, Path(folder), *args)
        return figures

    with TemporaryDirectory(prefix="scribe-bench-") as folder:
        figures = await scene(f"Playing {plan.year} days", play_and_save)
        figures |= await scene("Moving in that game", scenes.moves)
        figures |= await scene("Catching up", scenes.catching_up)
        figures |= await scene("Reading its history", history.reading)
        young, old = [
            await scene(f"Exporting {days} days", history.exporting, days) for days in (plan.year // 10, plan.year)
        ]
        figures |= {"export_rss_ratio": old["rss_mb"] / young["rss_mb"]} if old else {}
        figures |= await scene("Voting beside a game at its limits", neighbour.voting_next_door)
        few = await scene(f"Voting among {plan.games // 10:,} games", scenes.few_games)
        figures |= await scene(f"Voting among {plan.games:,} games, and as their timers fall due", scenes.many_games)
        figures |= await scene("Weighing the process", scenes.memory)
    figures["growth_ratio"] = max(figures[key] / few[key] for key in ("vote_ratio", "cold_vote_ratio"))
    return {key: round(figures[key], 2) for key in dict.fromkeys([*_FIRST, *sorted(figures)]) if key in figures}
