import re

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.engine.library import discover
from cogs.core.holdings import rules as holdings
from cogs.hat_game.hats.powers import yellow_day
from tests.harness.sweeps import sweep


def simulate(*args):
    return CliRunner().invoke(app, ["simulate", *map(str, args)])


@pytest.mark.sweep
def test_four_months_of_hats_keep_every_invariant():
    # Random players can seldom afford a veto. With this seed, they can.
    result = simulate("--preset", "hats", "--days", 120, "--seed", 7)
    assert result.exit_code == 0, result.output
    assert "Played 120 days" in result.stdout
    for done in ("vote", "hat.take", "veto", "wombat.tax", "debt.seize", "ballots.weekly_end", "contests.throw"):
        assert re.search(rf"^{done} +[1-9]", result.stdout, re.M)


@pytest.mark.parametrize("preset", sweep(discover().presets, quick="hats"))
def test_the_same_seed_gives_the_same_game(preset):
    days = 3 if "board" in discover().presets[preset].mechanics else 15
    first, again, other = (simulate("--preset", preset, "--days", days, "--seed", seed).stdout for seed in (5, 5, 6))
    assert first == again
    assert first.split()[-1] != other.split()[-1]


def test_an_ending_is_counted_and_play_goes_on(monkeypatch):
    monkeypatch.setitem(discover().presets["hats"].settings, "ending.most_rules", "37")
    assert re.search(r"Played 30 days.* [3-5] endings", simulate("--days", 30).stdout)


def test_a_breach_fails_the_run(monkeypatch):
    monkeypatch.setattr(holdings, "losable", lambda _game, _player, _thing, amount: amount)
    monkeypatch.setitem(discover().hooks, ("forbids", holdings.Transfer), [])
    result = simulate("--days", 60)
    assert result.exit_code == 1
    assert re.search(r"Failed with seed 1: on day \d+, after .*: (someone has -|there are 2)", result.stderr)


def test_a_crash_in_a_timer_fails_the_run(monkeypatch, expect_error):
    monkeypatch.setattr(yellow_day, "handler", lambda *_: 1 / 0)
    assert simulate("--days", 10).exit_code == 1
    expect_error("Timer hats.yellow failed")
