import pytest

from bot.storage.state import State
from tests.harness.long_game import LongGame
from tests.harness.nomopoly import Boards
from tests.harness.told_world import ToldWorld
from tests.harness.world import World


@pytest.fixture
def boards(new_url):
    """Yield a function that starts Nomopoly with some sections, as in `boards("axes", "spells")`, or else with all."""
    made = []

    def new(*sections, **options):
        made.append(Boards(new_url(), *sections, **options))
        return made[-1]

    yield new
    for each in made:
        each.store.close()


@pytest.fixture
def world(new_url):
    """Yield a function like `boards`, in whose games nothing moves unless a test says so."""
    made = []

    def new(*sections, **options):
        made.append(World(new_url(), *sections, **options))
        return made[-1]

    yield new
    for each in made:
        each.store.close()


@pytest.fixture
def long_game(new_url, monkeypatch):
    """Yield a function like `world`, whose games are reloaded at every step and have no ids that Python shares."""
    made, add = [], State.add

    def add_with_a_large_id(state, row):
        state.last_id = max(state.last_id, 1000)
        return add(state, row)

    def new(*sections, **options):
        made.append(LongGame(new_url(), *sections, **options))
        return made[-1]

    monkeypatch.setattr(State, "add", add_with_a_large_id)
    yield new
    for each in made:
        each.store.close()


@pytest.fixture
def told_world(new_url):
    """Yield a function like `world`, whose games have large ids and are often loaded afresh."""
    made = []

    def new(*sections, **options):
        made.append(ToldWorld(new_url(), *sections, **options))
        return made[-1]

    yield new
    for each in made:
        each.store.close()
