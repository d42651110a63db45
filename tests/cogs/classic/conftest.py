import pytest

from tests.harness.classic import FIVE, Classic


@pytest.fixture
def classic(new_table):
    return Classic(new_table("classic", FIVE))


@pytest.fixture
def later(classic):
    """Turn 11, Ann's: unanimity is no longer needed."""
    classic.pass_until(11)
    return classic
