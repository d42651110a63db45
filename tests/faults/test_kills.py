"""The real process is killed under load. KILLS says how often, and KILL_SEED where; `-s` shows the counts."""

import os
import signal
from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from tests.harness.audit import audit
from tests.harness.league import League
from tests.harness.lives import Aim

pytestmark = pytest.mark.process

KILLS, SEED = int(os.environ.get("KILLS", "8")), int(os.environ.get("KILL_SEED", "1"))
MINUTE = timedelta(minutes=1)
#: What a kill follows, how many of those may go by first, and the longest wait after it, in seconds.
TARGETS = [
    ("perform", 40, 0.01),
    ("request", 50, 0.002),
    ("catch_up", 4, 0.05),
    ("reply", 70, 0.002),
    ("wake", 1, 0.05),
    ("perform", 40, 0.1),
    ("request", 50, 0.002),
    ("take", 1, 0.3),
]
PLACES = {
    "take": "opening the database",
    "wake": "forgiving an outage",
    "catch_up": "firing timers",
    "perform": "in an action",
    "request": "with a post or edit in flight",
    "reply": "with a reply in flight",
}


def show(counts):
    print("", *(f"{count:>9,} {what}" for what, count in sorted(counts.items())), sep="\n")


def test_killing_the_bot_at_random_moments_loses_nothing_and_repeats_nothing(new_url):
    league, random, counts = League(new_url()), Random(SEED), Counter()
    league.found(league.url)
    for kill in range(KILLS):
        at, most, longest = TARGETS[kill % len(TARGETS)]
        is_outage = at in {"wake", "catch_up"} and random.random() < 0.6
        away = MINUTE * (random.randint(60, 400) if is_outage else random.randint(1, 3))
        aim = Aim(at, random.randint(1, most), random.uniform(0, longest))
        life = league.run(after=away, rounds=6, seed=random.random(), aim=aim)
        assert life.exit_code == -signal.SIGKILL, life.errors
        counts.update(
            ["kills", *(f"kills {PLACES.get(each, 'recording a post or a heartbeat')}" for each in life.last_doing)]
        )

    assert league.run(after=MINUTE, rounds=0).exit_code == 0
    counts.update(audit(league))
    show(counts)
    assert counts["actions answered and applied"] > KILLS
    assert counts["timers fired"] > KILLS
