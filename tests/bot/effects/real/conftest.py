"""Proposals like those that other Nomics adopted, in our own words. Each is enacted by vote, and no admin steps in."""

import pytest


@pytest.fixture
def table(table):
    table.adopt(kind="state", effects="change inactivity.period to 365 days")
    return table
