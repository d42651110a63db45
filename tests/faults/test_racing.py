"""Real processes run side by side on one PostgreSQL database."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import func, select

from bot.engine.library import discover
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.shards import ALONE, Shard
from bot.service.store import Store
from bot.text.refusal import Refusal
from models import GameRecord
from tests.harness.audit import audit, show
from tests.harness.league import League
from tests.harness.lives import FORK, PATIENCE
from tests.harness.table import MONDAY

pytestmark = [
    pytest.mark.process,
    pytest.mark.skipif(not os.environ.get("TEST_DATABASE_URL"), reason="SQLite is for one process"),
]

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
TWO = Shard(0, 2), Shard(1, 2)
ROUNDS = 60


def race(url, *runners):
    """Run each runner in a process of its own, with a service and a call that waits for the others."""
    line = FORK.Barrier(len(runners), timeout=PATIENCE)
    with ProcessPoolExecutor(len(runners), FORK, _take_place, (url, line, runners)) as pool:
        return list(pool.map(_run, range(len(runners))))


def _take_place(*race):
    """Keep the race's arguments in the forked process, since they can't be pickled."""
    _run.race = race


def _run(index):
    url, line, runners = _run.race
    with closing(Store(url, discover())) as store:
        try:
            return runners[index](GameService(store), line.wait)
        except BaseException:
            line.abort()
            raise


def test_two_processes_racing_in_one_game_lose_no_update_and_fire_no_timer_twice(table):
    table.apply("each player has marbles, starting at 100; each player has ticks")
    table.apply("every 1 hour; Dev gains 1 tick; end")
    table.store.close()

    def give(name, service, on_your_marks):
        for hours in range(1, ROUNDS + 1):
            on_your_marks()
            now = MONDAY + hours * HOUR
            if hours % 2:
                service.timers.catch_up(table.game_id, now)
            gift = {"player": "Cleo", "item": "marbles"}
            assert not service.perform(table.place, table.person(name), now, "give", gift).refused

    race(table.url, partial(give, "Ann"), partial(give, "Bob"))

    table.now += ROUNDS * HOUR
    assert table.everyones("marbles") == [100 - ROUNDS, 100 - ROUNDS, 100 + 2 * ROUNDS, 100]
    assert table.has("Dev", "ticks") == ROUNDS
    fired = [entry.at for entry in table.entries() if entry.action == "timer standing.alarm"]
    assert fired == [MONDAY + hours * HOUR for hours in range(1, ROUNDS + 1)]
    assert table.story.count("to Cleo") == 2 * ROUNDS


def test_two_processes_founding_in_one_channel_make_one_game(table):
    channels = range(100, 110)
    table.store.close()

    def found(service, on_your_marks):
        refusals = []
        for channel in channels:
            on_your_marks()
            try:
                service.found(Place(2, channel), table.person("Ann"), MONDAY, "blank", "UTC")
            except Refusal as refusal:
                refusals.append(str(refusal))
        return refusals

    first, second = race(table.url, found, found)

    games = select(GameRecord.channel_id, func.count()).where(GameRecord.guild_id == 2).group_by(GameRecord.channel_id)
    with table.store.reader.connect() as connection:
        assert dict(connection.execute(games).all()) == dict.fromkeys(channels, 1)
    assert ["already has a game" in each for each in first + second] == [True] * len(channels)


def test_two_processes_waking_together_forgive_an_outage_once(table):
    table.propose("Bob")
    table.service.outages.heartbeat(MONDAY)
    table.store.close()

    def wake(service, on_your_marks):
        for days in range(1, 6):
            on_your_marks()
            service.outages.credit_downtime(MONDAY + timedelta(days=days))

    race(table.url, wake, wake)

    assert table.story.count("Nobody forfeits") == 5
    table.wait(days=8, minutes=-1)
    assert table.status(1) == "open"
    table.wait(minutes=1)
    assert table.status(1) == "defeated"


@pytest.fixture
def league(new_url):
    """The first game is shard 0's, and the second is shard 1's."""
    league = League(new_url(), ("blank", "blank"))
    league.found(league.url)
    return league


def forgiven(league):
    return [league.said(club).count("Nobody forfeits") for club in league.clubs]


def test_shards_play_side_by_side_and_changing_their_number_is_no_outage(league):
    for seed, shards in enumerate([TWO, [ALONE], TWO]):
        lives = league.run_shards(shards, after=6 * MINUTE, rounds=2, seed=seed)
        assert [life.exit_code for life in lives] == [0] * len(shards)
        for life, shard in zip(lives, shards, strict=True):
            paths = [each.path.split("/") for each in life.noted("request") if each.path.startswith("/channels")]
            channels = [league.world.backend.channels[int(path[2])] for path in paths]
            # A proposal's result also goes to its thread, which counts as the channel that it hangs from.
            posted_in = {each.parent_id if each.is_thread else each.id for each in channels}
            assert posted_in == {club.channel.id for club in league.served_by(shard)}

    assert forgiven(league) == [0, 0]
    counts = audit(league)
    show(counts)
    assert counts["actions answered and applied"] > 30
    assert counts["actions unanswered and applied"] == counts["repeats dropped by nonce"] == 0


def test_a_shard_that_is_down_is_not_stood_in_for_and_only_its_games_are_forgiven(league):
    league.run_shards(TWO, after=MINUTE, rounds=1)
    before = league.said(league.clubs[1])
    for _ in range(3):
        league.run_shards(TWO[:1], after=8 * MINUTE, rounds=0)

    assert league.said(league.clubs[1]) == before
    with closing(Store(league.url, discover())) as store:
        assert GameService(store).timers.overdue(league.env.now())[0] == [league.clubs[1].game_id]

    league.run_shards(TWO, after=MINUTE, rounds=0)
    assert forgiven(league) == [0, 1]
    audit(league)
