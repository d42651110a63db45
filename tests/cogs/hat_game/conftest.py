import pytest

from tests.harness.reloaded import Reloaded


@pytest.fixture
def game(new_url):
    """Yield an old Hats game that is reloaded for each step, and in which empty weeks and silence cost nothing."""
    table = Reloaded(new_url(), "hats")
    table.apply("repeal rule 36; repeal rule 12; change proposals.first_number to 301; change voting.per_player to 0")
    yield table
    table.store.close()
