import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

from cogs.core.standing.own_actions import own_actions

STORED = tomllib.loads(Path(__file__).with_name("stored_effects.toml").read_text(encoding="utf-8"))["stored"]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["effects"][:30])
def test_stored_effects_keep_their_meaning(table, stored):
    table.apply(stored["effects"])
    table.restart()
    table.script_dice(*[2] * 20)
    table.vote(table.propose("Bob"), Ann="yes", Bob="yes", Cleo="yes", Dev="no")
    table.propose("Cleo")
    for name in table.look(lambda game: list(own_actions(game))):
        table.do("Ann", "do", action=name)
    table.wait(days=11)
    assert table.everyones("points") == list(map(Fraction, stored["points"].split()))
