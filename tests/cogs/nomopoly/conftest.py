import pytest

from tests.harness.nomopoly import Boards
from tests.harness.world import World


@pytest.fixture
def boards(new_url):
    """Makes a game of Nomopoly under way: `boards("axes", "spells")`, or with no names, all of it."""
    made = []

    def new(*sections, **options):
        made.append(Boards(new_url(), *sections, **options))
        return made[-1]

    yield new
    for each in made:
        each.store.close()


@pytest.fixture
def world(new_url):
    """The same, but nothing moves unless a test says so."""
    made = []

    def new(*sections, **options):
        made.append(World(new_url(), *sections, **options))
        return made[-1]

    yield new
    for each in made:
        each.store.close()
