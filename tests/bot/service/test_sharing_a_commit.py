"""Actions that wait together are committed together, and nobody can tell."""

import asyncio
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import event, select
from sqlalchemy.exc import OperationalError

from bot.chat.incoming import error_replies
from bot.service import batch_actions, run_action
from bot.service.batch_actions import Request
from bot.service.find_game import Place
from models import OutboxItem
from tests.harness.bursts import unsettled
from tests.harness.server import Answer
from tests.harness.table import MONDAY, plain


@pytest.fixture(autouse=True)
def _however_slow_the_machine(monkeypatch):
    monkeypatch.setattr(batch_actions, "LONGEST_SHARED", 3_600)


def asks(table, who, action, *, after=0, **typed):
    return Request(table.place, table.person(who), table.now + timedelta(seconds=after), action, typed)


def commits_of(store):
    commits = []
    event.listen(store.writer, "commit", commits.append)
    return commits


def outbox_of(table):
    with table.store.reader.connect() as connection:
        return connection.execute(select(OutboxItem.kind, OutboxItem.payload).order_by(OutboxItem.id)).all()


def votes(table):
    table.apply("voting closes early if proposal's ayes >= 2")
    table.propose("Bob", effects="Bob gains 1d6 points")
    cast = [("Cleo", "yes"), ("Dev", "perhaps"), ("Cleo", "no"), ("Dev", "yes"), ("Ann", "yes"), ("Bob", "yes")]
    return [asks(table, who, "vote", after=at, proposal="1", word=word) for at, (who, word) in enumerate(cast)]


def corrections(table):
    effects = ["Bob gains 1d6 points", "Nobody gains 1 point", "Cleo gains Bob's points points", "Dev wins"]
    return [asks(table, "Ann", "admin.apply", after=at, effects=each, reason="Luck") for at, each in enumerate(effects)]


@pytest.mark.parametrize(("evening", "refused"), [(votes, [1, 5]), (corrections, [1])])
def test_one_commit_gives_the_state_posts_and_replies_of_many(new_table, evening, refused):
    together, alone = new_table("blank"), new_table("blank")
    waiting = evening(together)
    together.store.observer, commits = None, commits_of(together.store)
    outcomes = together.service.actions.perform_together(waiting)
    singly = [alone.service.actions.perform_together([each])[0] for each in evening(alone)]

    assert len(commits) == 1
    assert [place for place, each in enumerate(outcomes) if each.refused] == refused
    assert [each.messages for each in outcomes] == [each.messages for each in singly]
    assert outbox_of(together) == outbox_of(alone)
    assert together.dump() == alone.dump()
    assert [(each.at, each.detail) for each in together.entries()] == [
        (each.at, each.detail) for each in alone.entries()
    ]


def test_an_action_that_crashes_takes_no_other_with_it(table, monkeypatch):
    real = run_action.act
    monkeypatch.setattr(run_action, "act", lambda *asked: (real(*asked), 1 / (asked[1].name != "Cleo"))[0])
    waiting = [asks(table, name, "roll") for name in ("Bob", "Cleo", "Dev")]
    (rolled,) = table.service.actions.perform_together(waiting)
    (crashed,) = table.service.actions.perform_together(waiting[1:])
    assert "You rolled" in plain(rolled.messages)
    assert isinstance(crashed, ZeroDivisionError)
    assert [table.story.count(f"{name} rolls") for name in ("Bob", "Cleo", "Dev")] == [1, 0, 0]


def test_a_vote_sent_after_the_deadline_does_not_ride_in_with_one_sent_before(table):
    table.propose("Ann")
    table.wait(hours=71, minutes=59, seconds=59)
    early = asks(table, "Bob", "vote", proposal="1", word="yes")
    late = asks(table, "Cleo", "vote", after=2, proposal="1", word="no")
    (counted,) = table.service.actions.perform_together([early, late])
    (refused,) = table.service.actions.perform_together([late])
    assert not counted.refused
    assert "is closed" in plain(refused.messages)


@pytest.mark.parametrize(
    "unlike",
    [
        {"place": Place(1, 11)},
        {"place": Place(1, 10, game_id=99)},
        {"place": Place(2, 10, game_id=1)},
        {"name": "rules"},
        {"now": MONDAY + timedelta(minutes=11)},
    ],
)
def test_only_the_same_action_at_about_the_same_time_and_plainly_in_the_same_game_shares_a_commit(table, unlike):
    roll = asks(table, "Bob", "roll")
    button = replace(roll, place=Place(1, 11, table.game_id))
    assert len(table.service.actions.perform_together([roll, button, replace(roll, **unlike), roll])) == 2


def test_no_action_joins_a_transaction_that_has_run_for_long(table, monkeypatch):
    monkeypatch.setattr(batch_actions, "LONGEST_SHARED", -1)
    assert len(table.service.actions.perform_together([asks(table, name, "roll") for name in ("Bob", "Cleo")])) == 1


def test_a_post_is_sent_although_the_last_to_share_its_commit_said_nothing(table):
    table.store.games_with_new_posts.clear()
    _, refused = table.service.actions.perform_together(
        [asks(table, "Bob", "roll"), asks(table, "Dev", "roll", dice="?")]
    )
    assert refused.refused
    assert table.store.games_with_new_posts == {table.game_id}


WORDS = ["Yes", "No", "No", "Yes"]


@pytest.fixture
async def server(server):
    await server.begin("blank", server.four)
    await server.bob("propose", text="There shall be tea.")
    return server


async def vote_in_a_crowd(server):
    """Have all four vote at once, by keeping the writer busy until every vote waits for it."""
    bot, card, writer_may_go_on = server.bots[-1], server.card("Proposal 1"), threading.Event()
    bot.threads._writer.submit(lambda: writer_may_go_on.wait(20), server.guild.id)
    with unsettled(server):
        clicks = [await each.member.click(card, label=word) for each, word in zip(server.four, WORDS, strict=True)]
    for _ in range(1_000):
        if len(bot.handler._queue._queues.get(server.guild.id, ())) < len(clicks):
            await asyncio.sleep(0)
    writer_may_go_on.set()
    await server.env.settle()
    assert not bot.handler._queue._queues
    return [Answer(each).text for each in clicks]


async def test_on_discord_a_crowd_shares_a_commit_and_each_gets_their_own_reply(server):
    committed = []
    server.bots[-1].store.observer = lambda _game, entries: committed.append([each["action"] for each in entries])
    assert await vote_in_a_crowd(server) == [f"Your vote on proposal 1 is {word}." for word in WORDS]
    assert committed == [["vote"] * 4]


async def test_on_discord_a_commit_that_fails_is_told_to_all_and_none_is_tried_again(server, expect_error):
    def fail(_connection):
        raise OperationalError(None, None, OSError("away"))

    event.listen(server.bots[-1].store.writer, "commit", fail, once=True)
    assert await vote_in_a_crowd(server) == [error_replies.DATABASE_AWAY] * 4
    expect_error("An interaction failed")
    assert "votes" not in (await server.ann("log")).text
