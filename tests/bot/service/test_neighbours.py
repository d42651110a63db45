"""Checks that a slow action holds up only its own server, and loses nothing by letting others pass."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from sqlalchemy import func, select

from bot.chat import writer
from bot.engine.library import discover
from bot.service import game_cache, long_arguments, outbox, run_action
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import database
from cogs.core.ballots.rules import numbered
from models import Proposal
from models.archive import Post
from models.delivery import LongArguments
from tests.harness.server import text_of

#: No test waits this long unless it has already failed.
PATIENCE = 20
NEXT_DOOR = Place(guild_id=2, channel_id=20)


class Pause:
    """A thread that calls this stops there until the test lets it go on."""

    def __init__(self):
        self.reached, self.over = threading.Event(), threading.Event()

    def __call__(self):
        self.reached.set()
        assert self.over.wait(PATIENCE)


@pytest.fixture
def pause():
    yield (pause := Pause())
    pause.over.set()


@pytest.fixture
def threads():
    yield (threads := writer.Writer())
    threads.shutdown()


def test_another_servers_job_passes_a_slow_one_but_its_own_servers_and_background_jobs_keep_their_order(threads, pause):
    done = []
    threads.submit(pause, server=1)
    waiting = [threads.submit(lambda server=server: done.append(server), server) for server in (None, 1, 2, 3, 2)]
    waiting[-1].result(PATIENCE)
    assert done == [2, 3, 2]
    pause.over.set()
    waiting[1].result(PATIENCE)
    assert done == [2, 3, 2, None, 1]


def test_a_background_job_waits_for_the_jobs_before_it_but_not_for_those_that_passed_it(threads, pause):
    passer = Pause()
    threads.submit(pause, server=1)
    heartbeat = threads.submit(pause.over.is_set)
    threads.submit(passer, server=2)
    assert passer.reached.wait(PATIENCE)
    pause.over.set()
    try:
        assert heartbeat.result(PATIENCE / 4)
    finally:
        passer.over.set()


def test_quick_jobs_run_one_at_a_time_in_order_and_one_that_fails_stops_no_other(threads, monkeypatch):
    monkeypatch.setattr(writer, "SLOW", 1)
    done = []
    failing = threads.submit(lambda: 1 / 0)
    for each in range(100):
        threads.submit(lambda each=each: done.append(each), each % 7 or None)
    threads.shutdown()
    assert done == list(range(100))
    assert isinstance(failing.exception(), ZeroDivisionError)


def after_the_next_action(monkeypatch, then):
    """Call `then` with the game once the next action has run, before anything of it is committed."""
    act, once = run_action.act, [then]

    def acting(game, *asked):
        answer = act(game, *asked)
        if once:
            once.pop()(game)
        return answer

    monkeypatch.setattr(run_action, "act", acting)


def found_next_door(table):
    table.service.found(NEXT_DOOR, table.person("Ann"), table.now, "blank", "UTC")


def join_next_door(table):
    return table.service.perform(NEXT_DOOR, table.person("Bob"), table.now, "join", {})


def test_a_game_commits_while_another_is_in_the_middle_of_an_action(table, monkeypatch, pause):
    found_next_door(table)
    titles = []

    def search_history_and_stop(game):
        titles.extend(each.title for each in game.state.query(game.state.select(Proposal).filter_by(title="Tea")))
        pause()

    after_the_next_action(monkeypatch, search_history_and_stop)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(table.propose, "Ann", title="Tea")
        assert pause.reached.wait(PATIENCE)
        assert not pool.submit(join_next_door, table).result(PATIENCE / 2).refused
        with table.store.reader.connect() as connection:
            assert connection.scalar(select(func.count()).select_from(Proposal)) == 0
        pause.over.set()
    assert titles == ["Tea"]
    table.restart()
    assert table.look(lambda game: numbered(game, slow.result()).title) == "Tea"


def test_a_game_that_is_pushed_out_of_memory_in_the_middle_of_an_action_loses_nothing(table, monkeypatch, pause):
    monkeypatch.setattr(game_cache, "GAMES_KEPT", 1)
    after_the_next_action(monkeypatch, lambda _: pause())
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(table.propose, "Ann")
        assert pause.reached.wait(PATIENCE)
        found_next_door(table)
        pause.over.set()
    table.vote(slow.result(), Bob="yes")
    assert table.status(slow.result()) == "open"


def test_a_second_thread_waits_for_a_game_that_is_open(table, monkeypatch, pause):
    after_the_next_action(monkeypatch, lambda _: pause())
    with ThreadPoolExecutor() as pool:
        first = pool.submit(table.propose, "Ann", "There shall be tea.")
        assert pause.reached.wait(PATIENCE)
        second = pool.submit(table.look, lambda game: (pause.over.is_set(), len(game.state.all(Proposal))))
        with pytest.raises(TimeoutError):
            second.result(0.05)
        pause.over.set()
    assert (first.result(), second.result()) == (1, (True, 1))


def test_an_action_starts_again_if_another_process_changes_its_game_first(table, monkeypatch):
    if table.store.writer.dialect.name != "sqlite":
        pytest.skip("PostgreSQL locks the game's row from the start.")
    other = GameService(Store(table.url, discover(), durable=False))
    typed = {"text": "There shall be cake."}
    after_the_next_action(
        monkeypatch, lambda _: other.perform(table.place, table.person("Bob"), table.now, "propose", typed)
    )
    assert table.propose("Ann", "There shall be tea.") == 2
    other.store.close()
    texts = table.look(lambda game: [each.text for each in game.state.all(Proposal)])
    assert texts == ["There shall be cake.", "There shall be tea."]


def test_a_game_can_not_move_to_a_channel_that_another_process_has_just_taken(table, monkeypatch):
    other, act = GameService(Store(table.url, discover(), durable=False)), run_action.act

    def found_and_act(*asked):
        other.found(Place(guild_id=1, channel_id=20), table.person("Ann"), table.now, "blank", "UTC")
        return act(*asked)

    monkeypatch.setattr(run_action, "act", found_and_act)
    outcome = table.service.perform(
        table.place, table.person("Ann"), table.now, "admin.move", {"channel": "20", "reason": "More room"}
    )
    other.store.close()
    assert "already has a game" in outcome.messages[0].text


def test_an_action_that_waits_for_a_purge_does_not_keep_it_from_finishing(table, monkeypatch, pause):
    after_the_next_action(monkeypatch, lambda _: pause())
    purge = database.purge
    monkeypatch.setattr(database, "purge", lambda engine: pause.over.set() or purge(engine))
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(table.propose, "Ann")
        assert pause.reached.wait(PATIENCE)
        table.store.purge_is_owed = True
        table.store.purge_if_due()
        assert not table.store.purge_is_owed
    assert table.status(slow.result()) == "open"


def test_arguments_and_posts_are_saved_however_long_their_games_action_takes(new_table, monkeypatch, pause):
    monkeypatch.setattr(database, "LOCK_WAIT", "10ms")
    table = new_table("blank")
    post = Post(game_id=table.game_id, message_id=7, channel_id=10, first_entry=1, last_entry=1)
    after_the_next_action(monkeypatch, lambda _: pause())
    with ThreadPoolExecutor() as pool:
        pool.submit(table.propose, "Ann")
        assert pause.reached.wait(PATIENCE)
        saving = [
            pool.submit(long_arguments.save, table.store, table.game_id, table.now, {"key": {"text": "Tea"}}, False),
            pool.submit(outbox.record, table.store, outbox.Delivery([], "message", 10, "", sent=[post]), True),
        ]
        wait(saving, 0.3)
        pause.over.set()
    assert [each.exception() for each in saving] == [None, None]
    with table.store.reader.connect() as connection:
        assert connection.scalar(select(LongArguments.arguments)) == {"text": "Tea"}
        assert connection.scalar(select(Post.message_id)) == 7


async def test_on_discord_a_player_is_answered_and_posts_go_out_while_another_servers_action_runs(server, pause):
    await server.begin("blank", server.four)
    slow = server.bots[-1].threads._writer.submit(pause, server=server.guild.id + 1)
    for text in "There shall be tea.", "There shall be cake.":
        assert "is posted" in (await server.bob("propose", text=text)).text
    assert "cake" in text_of(server.card("Proposal 2"))
    assert not slow.done()
    pause.over.set()
