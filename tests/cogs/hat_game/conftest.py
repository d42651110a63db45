import pytest


@pytest.fixture
def game(old_table):
    """Return an old Hats game that is reloaded for each step, and in which empty weeks and silence cost nothing."""
    table = old_table("hats")
    table.apply("repeal rule 36; repeal rule 12; change proposals.first_number to 301; change voting.per_player to 0")
    return table
