"""Our costs as ratios to the smallest bot that could take a vote, measured side by side through simcord."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.offline.bench import scenes
from bot.offline.bench.apart import Apart
from bot.offline.bench.plan import FULL, Plan
from bot.offline.bench.saves import play_and_save

_FIRST = ("vote_ratio", "move_ratio", "timer_ratio", "growth_ratio", "burst_ratio", "rss_mb")


async def measure(plan: Plan = FULL, tell: Callable[[str], None] = lambda _: None) -> dict[str, float]:
    """Each scene has a new process, so that none is slowed by another's leavings or counts them as its memory."""

    async def scene(news: str, work: Callable[..., object], *args: object) -> dict[str, float]:
        tell(news)
        with Apart() as apart:
            figures: dict[str, float] = apart.run(work, plan, Path(folder), *args)
        return figures

    with TemporaryDirectory(prefix="scribe-bench-") as folder:
        figures = await scene(f"Playing {plan.year} days", play_and_save)
        figures |= await scene("Moving in that game", scenes.moves)
        figures |= await scene("Catching up", scenes.catching_up)
        few = await scene(f"Voting among {plan.games // 10:,} games", scenes.few_games)
        figures |= await scene(f"Voting among {plan.games:,} games, and as their timers fall due", scenes.many_games)
        figures |= await scene("Weighing the process", scenes.memory)
    figures["growth_ratio"] = max(figures[key] / few[key] for key in ("vote_ratio", "cold_vote_ratio"))
    return {key: round(figures[key], 2) for key in dict.fromkeys([*_FIRST, *sorted(figures)]) if key in figures}
