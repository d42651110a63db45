"""Proposals like those that other Nomics adopted, in our own words. Each is enacted by vote, and no admin steps in.

A test's name has the proposal's number in the table of docs/effects.md.
"""

import pytest


@pytest.fixture
def table(table):
    table.adopt(kind="state", effects="change inactivity.period to 365 days")
    return table
