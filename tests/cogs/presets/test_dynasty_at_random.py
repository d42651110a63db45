"""Has random players play the `dynasty` preset, with every invariant checked after each action."""

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.offline.scratch import scratch_service
from bot.offline.simulation import Simulation
from models import JournalEntry

#: Random play must come to each of these, which are given as the game announces them.
MILESTONES = ("makes DoV", "A hiatus begins", "The hiatus is over", "votes Veto", "makes CFJ", "is over.** 🏆", "🌅")


def story_of_random_play(days, seed):
    with scratch_service() as service:
        Simulation(service, "dynasty", seed, 6).play(days)
        with Session(service.store.reader) as session:
            return "\n".join(filter(None, session.scalars(select(JournalEntry.story))))


@pytest.mark.sweep
def test_three_weeks_of_random_play_change_dynasty_and_suspend_no_core_rule():
    # Random players often defeat every claim of victory. With this seed, one passes.
    story = story_of_random_play(21, 2)
    assert "makes DoV" in story
    assert "Round 2" in story
    assert "Rule 1." not in "".join(line for line in story.splitlines() if "is suspended" in line)
