"""Checks that games which share the writer's threads end exactly as they would have alone."""

import sys
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from random import Random

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.chat import writer
from bot.engine.library import discover
from bot.offline.simulation import START, ZONE, Simulation
from bot.service import game_cache
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import journal
from models import JournalEntry, OutboxItem

PRESETS, DAYS = ("blank", "classic", "hats", "nomopoly"), 4


@pytest.fixture
def new_service(new_url):
    stores = []

    def new():
        stores.append(Store(new_url(), discover(), durable=False))
        return GameService(stores[-1])

    yield new
    for store in stores:
        store.close()


@pytest.fixture
def restless(monkeypatch):
    """Have every job be passed, threads change places often, and games push each other out of memory."""
    monkeypatch.setattr(writer, "SLOW", 0.0002)
    monkeypatch.setattr(game_cache, "GAMES_KEPT", len(PRESETS) - 1)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0001)
    yield
    sys.setswitchinterval(interval)


def random_actions(service, preset):
    """Return the caller, time, name and arguments of each action in some days of random play."""
    actions, perform = [], service.perform
    service.perform = lambda place, *asked: actions.append(asked) or perform(place, *asked)
    Simulation(service, preset, seed=1, players=4, checked=False).play(DAYS)
    return actions


def found(service, scripts):
    """Found each game in a server of its own, and return their places."""
    places = [Place(guild_id=server, channel_id=server) for server in range(1, len(PRESETS) + 1)]
    return [
        replace(place, game_id=service.found(place, script[0][0], START, preset, ZONE, seed="ab" * 32))
        for place, preset, script in zip(places, PRESETS, scripts, strict=True)
    ]


def stored(service, place):
    """Return a game's state, journal and posts."""
    with Session(service.store.reader) as session:
        entries = select(JournalEntry.__table__).filter_by(game_id=place.game_id).order_by(JournalEntry.number)
        posts = select(OutboxItem.kind, OutboxItem.payload).filter_by(game_id=place.game_id).order_by(OutboxItem.id)
        return journal.dump(session, place.game_id), session.execute(entries).all(), session.execute(posts).all()


@pytest.mark.sweep
def test_games_played_at_once_have_the_replies_state_journal_and_posts_of_games_played_alone(new_service, restless):
    scripts = [random_actions(new_service(), preset) for preset in PRESETS]
    alone, together, random = new_service(), new_service(), Random(1)
    places = found(alone, scripts)
    assert found(together, scripts) == places
    turns = zip_longest(*([(place, *each) for each in script] for place, script in zip(places, scripts, strict=True)))
    actions = [action for turn in turns for action in turn if action]

    threads, replies, chores = writer.Writer(), [], []
    for action in actions:
        replies.append(threads.submit(partial(together.perform, *action), action[0].guild_id))
        if random.random() < 0.2:
            chore = random.choice([partial(together.outages.heartbeat, START), together.store.drop_cached_games])
            chores.append(threads.submit(chore))
        if random.random() < 0.05:
            wait(replies)
    threads.shutdown()

    assert [each.exception() for each in chores if each.exception()] == []
    assert [each.result() for each in replies] == [alone.perform(*action) for action in actions]
    for place in places:
        assert stored(together, place) == stored(alone, place)
        assert len(stored(alone, place)[1]) > 10
