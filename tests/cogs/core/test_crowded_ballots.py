"""Checks that voting and counting go through one proposal's votes, however many others are open."""

import pytest

from cogs.core.ballots.rules import numbered, votes_on
from models import GameRow, Vote


@pytest.fixture
def looked_at(monkeypatch):
    """Provide a list that gains the id of a vote's proposal each time that the vote is looked at."""
    proposals = []
    is_live = property(lambda vote: proposals.append(vote.proposal_id) or GameRow.is_live.fget(vote))
    monkeypatch.setattr(Vote, "is_live", is_live, raising=False)
    return proposals


def test_a_vote_and_its_count_look_at_no_other_proposals_votes(table, looked_at):
    numbers = [table.propose(name) for name in ("Ann", "Bob", "Cleo")]
    for number in numbers:
        table.vote(number, Ann="yes", Bob="no")
    table.store.observer = None
    looked_at.clear()
    table.vote(numbers[1], Cleo="yes")
    table.do("Ann", "proposals", number=numbers[1])
    assert set(looked_at) == {table.look(lambda game: numbered(game, numbers[1]).id)}


def test_votes_keep_their_order_through_a_change_that_is_undone(table):
    number = table.propose("Ann")
    table.vote(number, Cleo="yes", Ann="no", Bob="yes")

    def voters(game):
        return [vote.player_id for vote in votes_on(game, numbered(game, number))]

    def try_removing_the_first(game):
        with game.trial():
            game.state.remove(votes_on(game, numbered(game, number))[0])
            return voters(game)

    before = table.look(voters)
    assert table.look(try_removing_the_first) == before[1:]
    assert table.look(voters) == before
