import pytest

from tests.harness.nomopoly import Boards
from tests.harness.old_games import OldWorld
from tests.harness.world import World


@pytest.fixture
def boards(maker_of):
    """Return a function that starts Nomopoly with some sections, as in `boards("axes", "spells")`, or else with all."""
    return maker_of(Boards)


@pytest.fixture
def world(maker_of):
    """Return a function like `boards`, in whose games nothing moves unless a test says so."""
    return maker_of(World)


@pytest.fixture
def old_world(maker_of):
    """Return a function like `world`, whose games have large ids and are reloaded for each step."""
    return maker_of(OldWorld)
