"""Actions that wait together are committed together, and nobody can tell."""

import asyncio
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import event, select
from sqlalchemy.exc import OperationalError

from bot.engine import referee
from bot.engine.referee import Place, Request
from models import OutboxItem
from tests.harness.bursts import unsettled
from tests.harness.server import Answer
from tests.harness.table import plain


@pytest.fixture(autouse=True)
def _however_slow_the_machine(monkeypatch):
    monkeypatch.setattr(referee, "LONGEST_SHARED", 3_600)


def asks(table, who, action, *, after=0, **typed):
    return Request(table.place, table.person(who), table.now + timedelta(seconds=after), action, typed)


def commits_of(store):
    commits = []
    event.listen(store.writer, "commit", commits.append)
    return commits


def owed(table):
    with table.store.reader.connect() as connection:
        return connection.execute(select(OutboxItem.kind, OutboxItem.payload).order_by(OutboxItem.id)).all()


def test_one_commit_gives_the_state_posts_and_replies_of_many(new_table):
    def evening(table):
        return [
            asks(table, "Bob", "propose", text="There shall be tea."),
            asks(table, "Cleo", "vote", after=1, proposal="1", word="yes"),
            asks(table, "Dev", "vote", after=2, proposal="2", word="yes"),
            asks(table, "Dev", "roll", after=3),
            asks(table, "Cleo", "roll", after=4),
            asks(table, "Cleo", "log", after=5),
            asks(table, "Ann", "admin.apply", after=6, effects="Bob gains 1d6 points", reason="Luck"),
            asks(table, "Bob", "why", after=7),
        ]

    together, alone = new_table("blank"), new_table("blank")
    together.store.observer, commits = None, commits_of(together.store)
    outcomes = together.referee.perform_together(evening(together))
    singly = [alone.referee.perform_together([each])[0] for each in evening(alone)]

    assert len(commits) == 1
    assert [each.refused for each in outcomes] == [False, False, True, *[False] * 5]
    assert [each.messages for each in outcomes] == [each.messages for each in singly]
    assert owed(together) == owed(alone)
    assert together.dump() == alone.dump()
    assert [(each.at, each.detail) for each in together.entries()] == [
        (each.at, each.detail) for each in alone.entries()
    ]


def test_an_action_that_crashes_takes_no_other_with_it(table, monkeypatch):
    monkeypatch.setattr("cogs.core.ballots.proposing.check_length", lambda *_: 1 / 0)
    waiting = [asks(table, "Bob", "roll"), asks(table, "Cleo", "propose", text="Tea."), asks(table, "Dev", "roll")]
    (rolled,) = table.referee.perform_together(waiting)
    (crashed,) = table.referee.perform_together(waiting[1:])
    assert "You rolled" in plain(rolled.messages)
    assert isinstance(crashed, ZeroDivisionError)
    assert (table.story.count("Bob rolls"), table.story.count("Dev rolls")) == (1, 0)


def test_a_commit_that_fails_fails_all_who_shared_it(table):
    def full(_connection):
        raise OperationalError(None, None, OSError("full"))

    event.listen(table.store.writer, "commit", full, once=True)
    outcomes = table.referee.perform_together([asks(table, name, "roll") for name in ("Bob", "Cleo")])
    assert [type(each) for each in outcomes] == [OperationalError] * 2
    assert "rolls" not in table.story


def test_a_vote_sent_after_the_deadline_does_not_ride_in_with_one_sent_before(table):
    table.propose("Ann")
    table.wait(hours=71, minutes=59, seconds=59)
    early = asks(table, "Bob", "vote", proposal="1", word="yes")
    late = asks(table, "Cleo", "vote", after=2, proposal="1", word="no")
    (counted,) = table.referee.perform_together([early, late])
    (refused,) = table.referee.perform_together([late])
    assert not counted.refused
    assert "is closed" in plain(refused.messages)


@pytest.mark.parametrize("elsewhere", [Place(1, 11), Place(1, 10, game_id=99), Place(2, 10, game_id=1)])
def test_only_what_is_plainly_for_the_same_game_shares_its_commit(table, elsewhere):
    roll = asks(table, "Bob", "roll")
    button = replace(roll, place=Place(1, 11, table.game_id))
    assert len(table.referee.perform_together([roll, button, replace(roll, place=elsewhere), roll])) == 2


def test_slow_actions_keep_no_earlier_reply_waiting(table, monkeypatch):
    monkeypatch.setattr(referee, "LONGEST_SHARED", -1)
    assert len(table.referee.perform_together([asks(table, name, "roll") for name in ("Bob", "Cleo")])) == 1


async def test_on_discord_a_crowd_shares_a_commit_and_each_gets_their_own_reply(server):
    await server.begin("blank", server.four)
    await server.bob("propose", text="There shall be tea.")
    bot, card, words = server.bots[-1], server.card("Proposal 1"), ["Yes", "No", "No", "Yes"]
    committed, writer_may_go_on = [], threading.Event()
    bot.store.observer = lambda _game, entries: committed.append([each["action"] for each in entries])
    bot._writer.submit(writer_may_go_on.wait, 20)
    with unsettled(server):
        clicks = [await each.member.click(card, label=word) for each, word in zip(server.four, words, strict=True)]
    for _ in range(1_000):
        if len(bot.queue._lines.get(server.guild.id, ())) < len(clicks):
            await asyncio.sleep(0)
    writer_may_go_on.set()
    await server.env.settle()

    assert committed == [["vote"] * 4]
    assert [f"is {word}" in Answer(each).text for each, word in zip(clicks, words, strict=True)] == [True] * 4
    assert not bot.queue._lines
