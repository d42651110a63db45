import pytest

from tests.harness.nomopoly import Boards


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
