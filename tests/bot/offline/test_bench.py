import pytest

from bot.offline.bench import measure
from bot.offline.bench.plan import Plan


@pytest.mark.process
async def test_a_small_benchmark_gives_every_figure():
    figures = await measure(Plan(year=10, games=40, voting=1, rounds=1))
    assert list(figures)[:6] == ["vote_ratio", "move_ratio", "timer_ratio", "growth_ratio", "burst_ratio", "rss_mb"]
    assert {"board_ms", "everything_mb_a_year", "runaway_ratio", "baseline_ms"} < figures.keys()
    assert all(figure > 0 for figure in figures.values()), figures
