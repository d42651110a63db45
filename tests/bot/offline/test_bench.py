import json

import pytest
from typer.testing import CliRunner

from bot import cli
from bot.offline.bench import measure
from bot.offline.bench.goals import GOALS
from bot.offline.bench.plan import Plan


@pytest.mark.process
async def test_a_small_benchmark_gives_every_figure():
    figures = await measure(Plan(year=10, games=40, voting=1, rounds=1, crowd=12, rules=230))
    assert list(figures)[:6] == ["vote_ratio", "move_ratio", "timer_ratio", "growth_ratio", "burst_ratio", "rss_mb"]
    assert {
        "board_ms",
        "everything_mb_a_year",
        "runaway_ratio",
        "baseline_ms",
        "history_ratio",
        "export_rss_ratio",
    } < figures.keys()
    assert all(figure > 0 for figure in figures.values()), figures


@pytest.mark.parametrize(
    ("figures", "complaint"),
    [
        (GOALS, ""),
        (GOALS | {"history_ratio": 1.51}, "history_ratio is 1.51, and its goal is at most 1.5.\n"),
        ({key: 0 for key in GOALS if key != "rss_mb"}, "rss_mb is not measured, and its goal is at most 280.\n"),
    ],
)
def test_the_check_fails_on_a_goal_that_is_missed_or_not_measured(monkeypatch, figures, complaint):
    async def measured(**_):
        return figures

    monkeypatch.setattr("bot.offline.bench.measure", measured)
    result = CliRunner().invoke(cli.app, ["bench", "--json", "--check"])
    assert (result.exit_code, result.stderr, json.loads(result.stdout)) == (bool(complaint), complaint, figures)
