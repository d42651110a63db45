"""The real process is killed under load. KILLS says how often, and KILL_SEED where; `-s` shows the counts."""

import os
import signal
from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import MetaData, insert, inspect, select

from bot.storage import database
from tests.harness.audit import audit, show
from tests.harness.league import League
from tests.harness.lives import Aim

pytestmark = pytest.mark.process

KILLS, SEED = int(os.environ.get("KILLS", "9")), int(os.environ.get("KILL_SEED", "1"))
MINUTE = timedelta(minutes=1)
FIRST_RELEASE = "0003"
#: What a kill follows, how many of those may go by first, the longest wait after it in seconds, and whether that life
#: begins with an outage.
TARGETS = [
    ("perform_queued", 40, 0.01, False),
    ("post", 30, 0.002, False),
    ("credit_downtime", 1, 0.004, True),
    ("timer", 10, 0.002, False),
    ("reply", 70, 0.002, False),
    ("take", 1, 0.03, False),
    ("perform_queued", 40, 0.1, False),
    ("timer", 40, 0.005, True),
    ("post", 30, 0.002, False),
]
PLACES = {
    "take": "opening the database",
    "credit_downtime": "forgiving an outage",
    "catch_up": "firing timers",
    "timer": "firing timers",
    "perform_queued": "in an action",
    "request": "with a post or edit in flight",
    "post": "with a post or edit in flight",
    "reply": "with a reply in flight",
}


def test_killing_the_bot_at_random_moments_loses_nothing_and_repeats_nothing(new_url):
    league, random, counts = League(new_url()), Random(SEED), Counter()
    league.found(league.url)
    for kill in range(KILLS):
        at, most, longest, is_outage = TARGETS[kill % len(TARGETS)]
        away = MINUTE * (random.randint(60, 400) if is_outage else random.randint(1, 3))
        aim = Aim(at, random.randint(1, most), random.uniform(0, longest))
        life = league.run(after=away, rounds=6, seed=random.random(), aim=aim)
        assert life.exit_code == -signal.SIGKILL, life.errors
        places = {PLACES.get(each, "in the bot's bookkeeping") for each in life.last_doing}
        places |= set() if life.noted("connected") else {"while starting"}
        counts.update(["kills", *(f"kills {place}" for place in places or ["between tasks"])])
        life.forget_requests()

    assert league.run(after=MINUTE, rounds=0).exit_code == 0
    counts.update(audit(league))
    show(counts)
    assert counts["actions answered and applied"] > KILLS
    assert counts["timers fired"] > KILLS


def as_first_released(url, copy_url):
    """Copy the games into a database with the first release's schema, which needs every later migration."""
    database.migrate(copy_url, to=FIRST_RELEASE)
    source, copy = database.connect(url, writes=False), database.connect(copy_url, writes=True)
    with source.connect() as reading, copy.begin() as writing:
        (schema := MetaData()).reflect(writing)
        for table in (each for each in schema.sorted_tables if each.name != "alembic_version"):
            if rows := reading.execute(select(table).order_by(*table.primary_key)).mappings().all():
                # Left to number them itself, PostgreSQL knows where to go on from.
                counted = table.autoincrement_column if table.name in {"games", "outbox"} else None
                kept = [column.name for column in table.columns if column is not counted]
                writing.execute(insert(table), [{name: row[name] for name in kept} for row in rows])
    source.dispose()
    copy.dispose()


def schema_of(url):
    engine = database.connect(url, writes=False)
    with engine.connect() as connection:
        columns = inspect(connection).get_multi_columns()
    engine.dispose()
    return database.revision_of(url), {table: [column["name"] for column in each] for table, each in columns.items()}


@pytest.mark.parametrize("has_games", [False, True], ids=["a new database", "an upgrade"])
def test_a_migration_that_is_killed_leaves_no_trace_and_the_next_start_completes_it(new_url, empty_url, has_games):
    league, random, current = League(empty_url, ("blank",)), Random(SEED), new_url()
    if has_games:
        league.found(current)
        as_first_released(current, empty_url)
    before, after = schema_of(empty_url), schema_of(current)
    assert before != after
    for _ in range(max(2, KILLS // 20)):
        aim = Aim("schema", random.randint(1, 2 if has_games else 50))
        assert league.run(after=timedelta(0), rounds=0, aim=aim).exit_code == -signal.SIGKILL
        assert schema_of(empty_url) == before

    assert league.run(after=timedelta(0), rounds=0).exit_code == 0
    assert schema_of(empty_url) == after
    if not has_games:
        league.found(empty_url)
    league.run(after=MINUTE, rounds=1)
    audit(league)
