"""The bot is away, for whatever reason, and the players are not to blame."""

import re
import time
from datetime import timedelta
from string import ascii_uppercase
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from sqlalchemy import event, select
from sqlalchemy.orm import Session

from bot.chat import scheduler
from bot.engine.server_health import IssueKind
from bot.service import fire_timers, outages
from bot.service.shards import Shard
from models import OutboxItem
from tests.harness.server import labels_of, text_of

pytestmark = pytest.mark.sweep

SUMMARY = "While the bot was away"


def posts(table):
    with Session(table.store.reader) as session:
        return list(session.scalars(select(OutboxItem.payload).where(OutboxItem.kind == "message").order_by("id")))


def the_gateway_reports(server, news):
    """Raise the event that discord.py would, since the simulator's connection never drops."""
    with server.env._bot_scope():
        server.env.bot.dispatch(news)


def world_events(table, since):
    return [
        (entry.at, entry.action, entry.story)
        for entry in table.entries()[since:]
        if entry.action.startswith("timer ") and entry.action != "timer board.digest"
    ]


async def test_the_heartbeat_goes_on_after_the_clock_is_set_back(server):
    await server.begin("blank")
    beat = server.bots[-1].scheduler._heartbeat
    # This is how the loop stands when the clock that it last read was a year fast.
    beat._next_iteration += timedelta(days=365)
    await server.wait(minutes=5)
    assert beat.is_running()
    assert beat.next_iteration - server.env.now() < timedelta(hours=3)


async def test_a_weeks_outage_is_one_post_and_costs_nobody_anything(server):
    await server.begin("everything")
    await server.ann.admin("apply", effects="lay Money-taking on 2; every day; Bob gains 1 quatloo; end")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    quatloos, before = int(await server.value("Bob's quatloos")), len(server.posts())

    await server.outage(days=7, minutes=20)

    (summary,) = server.posts()[before:]
    assert text_of(summary).startswith(f"{SUMMARY}\nThe bot was away for 7 days 20 minutes. Nobody forfeits")
    assert "It takes $100 from each of" in text_of(summary)
    assert [each.filename for each in summary.attachments] == ["board.png"]
    assert labels_of(summary) == ["To do", "The log"]
    assert int(await server.value("Bob's quatloos")) == quatloos + 7
    await server.wait(days=1)
    assert re.search(r"Cloud drifts to [^\n]*\(7 more like it", text_of(server.post("Meanwhile, on the boards")))
    assert "inactive" not in (await server.ann("roster")).text.lower()
    assert "is Yeah" in (await server.dev.click(server.card("[Nomic] proposal 1"), "Yeah")).text


def test_the_world_catches_up_just_as_it_would_have_gone(new_table):
    watched, left = new_table("nomopoly"), new_table("nomopoly")
    since, before = left.last_entry, len(posts(left))
    for _ in range(7):
        watched.wait(days=1)
    left.outage(days=7)
    assert len(world_events(left, since)) > fire_timers.BATCH
    assert world_events(left, since) == world_events(watched, since)
    assert [each.get("title") for each in posts(left)[before:]].count(SUMMARY) == 1


def test_a_question_asked_during_an_outage_has_all_its_time_afterwards(table):
    table.apply('after 1 day; ask Bob "Tea?", within 1 day; option "Yes"; Bob gains 1 point; end; end; end')
    table.outage(days=7)
    table.wait(hours=23, minutes=59)
    assert table.questions("Bob")
    table.wait(minutes=1)
    assert not table.questions("Bob")


def test_a_catch_up_that_is_cut_short_still_ends_in_one_summary(table, monkeypatch):
    monkeypatch.setattr(fire_timers, "BATCH", 5)
    table.apply("every 6 hours; Bob gains 1 point; end")
    table.service.outages.heartbeat(table.now)
    before = len(posts(table))
    table.now += timedelta(days=7, hours=1)
    table.restart()
    table.service.timers.catch_up(table.game_id, table.now)
    assert posts(table)[before:] == []

    table.restart()
    table.wait(seconds=0)
    (summary,) = posts(table)[before:]
    assert summary["text"].count("gains 1 point") == 1
    assert summary["text"].endswith("and has 28. (27 more like it before.)")
    assert table.has("Bob", "points") == 28


def test_a_summary_does_not_take_one_payout_for_another(table):
    table.apply("every day; Bob gains 100 points; end; every day; Bob gains 2 points; end")
    table.outage(days=3, hours=1)
    told = re.findall(r"gains (\d+) points, and has \d+. \((\d) more like it", posts(table)[-1]["text"])
    assert told == [("100", "2"), ("2", "2")]


def test_a_summary_shows_the_latest_events_and_counts_the_rest(table):
    for hour, word in enumerate(ascii_uppercase[:20], 1):
        table.apply(f'after {hour} hours; announce "Bell {word} rings"; end')
    table.outage(days=1)
    text = posts(table)[-1]["text"]
    assert re.findall(r"Bell (\w)", text) == list(ascii_uppercase[5:20])
    assert "`/log` has 5 more events" in text


def test_the_summary_tells_of_an_ending_and_pings_whoever_was_wanted(table):
    table.apply("every day; Bob gains 1 / Cleo's points points; end; after 3 days; Dev wins; end")
    before = len(posts(table))
    table.outage(days=7)
    (summary,) = posts(table)[before:]
    assert "suspended" in summary["text"]
    assert "**Dev** wins" in summary["text"]
    assert summary["ping"] == [table.person("Ann").user_id]


async def test_no_vote_closes_while_discord_is_out_of_reach(server):
    await server.begin("blank")
    await server.bob("propose", text="There shall be tea.")
    await server.wait(hours=70)
    the_gateway_reports(server, "disconnect")
    await server.wait(days=2)
    the_gateway_reports(server, "resumed")
    await server.wait(hours=1, minutes=59)
    assert "The bot was away for 2 days" in server.said
    assert "is defeated" not in server.said
    await server.wait(minutes=1)
    assert "Proposal 1 is defeated" in server.said


async def test_a_moments_loss_of_discord_is_no_outage(server):
    await server.begin("blank")
    await server.bob("propose", text="There shall be tea.")
    await server.wait(hours=71, minutes=58)
    the_gateway_reports(server, "disconnect")
    await server.wait(minutes=5)
    the_gateway_reports(server, "connect")
    await server.wait(seconds=1)
    assert "Proposal 1 is defeated" in server.said
    assert "was away" not in server.said


def test_a_machine_that_slept_was_away(table, monkeypatch):
    number = table.propose("Bob")
    table.service.outages.heartbeat(table.now)
    woken = time.time() + timedelta(days=5).total_seconds()
    monkeypatch.setattr(time, "time", lambda: woken)
    table.wait(days=5)
    assert table.status(number) == "open"
    assert table.story.count("The bot was away for 5 days") == 1


def test_voters_are_reminded_before_the_deadline_as_it_now_stands(table):
    table.propose("Bob")
    table.outage(days=5)
    assert "Yet to vote" not in table.story
    table.wait(hours=71)
    assert "Yet to vote" in table.story


@pytest.mark.parametrize("count", [1, 2, 3, 16])
def test_each_shard_has_a_heartbeat_of_its_own(count):
    shards = [Shard(number, count) for number in range(count)]
    assert [Shard.of_heartbeat(each.heartbeat_id) for each in shards] == shards
    assert sum(each.serves(1_234_567_890_123_456_789) for each in shards) == 1


@pytest.mark.parametrize("minutes", [1, 11])
def test_a_database_that_froze_with_an_action_waiting_was_away(table, monkeypatch, minutes):
    number = table.propose("Bob")
    table.service.outages.heartbeat(table.now)
    thawed = time.time() + timedelta(days=5).total_seconds()
    monkeypatch.setattr(time, "time", lambda: thawed)
    # It bears the time at which it was sent.
    table.now += timedelta(minutes=minutes)
    table.vote(number, Cleo="yes")
    table.wait(days=5)
    assert table.status(number) == "open"


def test_a_database_that_froze_during_a_heartbeat_was_away(table, monkeypatch):
    number = table.propose("Bob")
    thawed = time.time() + timedelta(days=5).total_seconds()
    event.listen(table.store.writer, "commit", lambda _: monkeypatch.setattr(time, "time", lambda: thawed))
    table.service.outages.heartbeat(table.now)
    table.wait(days=5)
    assert table.status(number) == "open"


@pytest.fixture
def real_time_passes(server, monkeypatch):
    """Provide a function that advances the machine's clocks as well as the game's, unlike a skip ahead."""
    wall, counter, passed = time.time(), time.perf_counter(), [0]
    monkeypatch.setattr(outages, "time", SimpleNamespace(time=lambda: wall + passed[0]))
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(perf_counter=lambda: counter + passed[0]))

    async def wait(minutes, *, asleep=False):
        for step in [minutes] if asleep else [1] * minutes:
            passed[0] += step * 60
            server.env.backend.advance_clock(step * 60)
            await server.wait(seconds=0.001)

    return wait


async def test_the_heartbeat_keeps_its_pace_after_the_machine_has_slept(server, real_time_passes):
    await server.begin("blank")
    await real_time_passes(30, asleep=True)
    await real_time_passes(12)
    await server.bob("me")
    assert server.said.count("The bot was away") == 1


async def test_skipping_ahead_is_no_outage_however_long_play_goes_on(server, real_time_passes):
    await server.begin("blank")
    await server.wait(hours=1)
    await real_time_passes(12)
    await server.bob("me")
    assert "The bot was away" not in server.said


def test_a_removal_that_is_noticed_first_does_not_hide_an_outage(table):
    number = table.propose("Bob")
    table.service.outages.begin_outage(table.now)
    table.now += timedelta(days=5)
    for seen in ({(IssueKind.REMOVED, table.place.guild_id): []}, {}):
        table.service.reconcile(table.game_id, table.now, seen)
        table.service.outages.heartbeat(table.now)
    table.wait(hours=1)
    assert table.status(number) == "open"


async def test_starts_that_never_reach_the_gateway_do_not_end_an_outage(server, monkeypatch):
    await server.begin("blank")
    await server.bob("propose", text="There shall be tea.")
    await server.wait(hours=71, minutes=55)
    await server.restart()
    with monkeypatch.context() as patch:
        patch.setattr(scheduler.Scheduler, "on_connect", AsyncMock())
        for _ in range(2):
            await server.outage(minutes=6)
    await server.restart()
    assert server.said.count("The bot was away for 12 minutes") == 1
    assert "is defeated" not in server.said
