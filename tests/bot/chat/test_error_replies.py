"""When the database, Discord or the bot itself fails, the reply says truthfully whether the action counted."""

import asyncio
import threading
from contextlib import contextmanager

import aiohttp
import pytest
from discord.webhook.async_ import async_context
from sqlalchemy import event, text

from bot.chat.incoming import error_replies, handle_interaction, send_reply
from tests.conftest import POSTGRES
from tests.harness.bursts import unsettled
from tests.harness.server import Answer

CALLBACK, ORIGINAL = "/interactions/*/callback", "/webhooks/*/messages/@original"


@pytest.fixture
async def server(server):
    await server.begin("blank", [server.bob])
    return server


def rolls(server):
    return server.said.count("Bob rolls")


@contextmanager
def hooked(engine, name, hook):
    event.listen(engine, name, hook)
    yield
    event.remove(engine, name, hook)


@contextmanager
def database_away(server):
    """Drop every connection, and refuse each new one with the driver's own error."""
    store = server.bots[-1].store

    def refuse(dialect, *_):
        raise dialect.loaded_dbapi.OperationalError("unable to open database")

    with hooked(store.writer, "do_connect", refuse), hooked(store.reader, "do_connect", refuse):
        store.close()
        yield


async def test_with_the_database_away_everything_is_answered_and_a_form_comes_back(server, expect_error):
    form, typed = await server.bob("propose"), "Tea ```\n> at *four*\n" * 150
    with database_away(server):
        assert (await server.bob("roll")).text == error_replies.DATABASE_AWAY
        assert (await server.bob("propose")).text == error_replies.DATABASE_AWAY
        expect_error("An interaction failed")
        failed = await server.bob.submit(form, title="Tea", text=typed)
        expect_error("An interaction failed")
        assert await server.bob.options("give", "player") == {}
    assert failed.text.startswith(error_replies.DATABASE_AWAY)
    given_back = (await failed.messages[0].attachments[0].read()).decode()
    assert given_back == f"[title]\nTea\n\n[kind]\nnew rule\n\n[text]\n{typed}"
    assert "Proposal 1 is posted" in (await server.bob.submit(await server.bob("propose"), text=typed)).text


async def test_a_full_disk_is_named(server, expect_error):
    def fill(connection):
        if POSTGRES:
            connection.exec_driver_sql("DO $$ BEGIN RAISE disk_full; END $$")
        else:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")

    store = server.bots[-1].store
    with hooked(store.writer, "begin", fill):
        failed = await server.ann.admin("enact", file=("rule.txt", b"Tea. " * 10_000))
    expect_error("An interaction failed")
    assert failed.text == error_replies.DISK_FULL


@pytest.mark.skipif(not POSTGRES, reason="SQLite has no connection to lose")
async def test_a_connection_lost_while_committing_is_not_said_to_have_changed_nothing(server, expect_error):
    store = server.bots[-1].store

    def cut(connection):
        own = connection.connection.driver_connection.info.backend_pid
        with store.reader.connect() as other:
            other.execute(text("SELECT pg_terminate_backend(:own, 5000)"), {"own": own})

    with hooked(store.writer, "commit", cut):
        assert (await server.bob("roll")).text == error_replies.MAYBE_SAVED
    expect_error("An interaction failed")
    assert "You rolled" in (await server.bob("roll")).text


async def test_a_database_that_hangs_leaves_no_form_unanswered(server, monkeypatch):
    # The simulator's clock stands still while a thread works, so only a wait of no length can run out.
    monkeypatch.setattr(handle_interaction, "LONGEST_READ", 0)
    back = threading.Event()
    with hooked(server.bots[-1].store.reader, "begin", lambda _: back.wait(20)):
        with unsettled(server):
            asked = await server.bob.member.slash(server.channel, "propose")
        for _ in range(1_000):
            if not asked.acknowledged:
                await asyncio.sleep(0.01)
        back.set()
        await server.env.settle()
    assert Answer(asked).text == error_replies.TOO_SLOW


async def test_an_action_whose_defer_fails_is_not_applied_so_a_retry_counts_once(server):
    for status in (429, 500):
        server.env.inject_error("POST", CALLBACK, status=status)
        assert (await server.bob("roll")).text == error_replies.DISCORD_AWAY
        server.env.inject_error("POST", CALLBACK, status=status, times=2)
        assert not (await server.bob.member.slash(server.channel, "roll")).acknowledged
    await server.bob("roll")
    assert rolls(server) == 1


async def test_a_command_that_another_process_took_is_not_applied_again_nor_called_undone(server, caplog):
    server.env.inject_error("POST", CALLBACK, status=400, code=send_reply.ALREADY_ANSWERED)
    assert (await server.bob("roll")).text == error_replies.ANSWERED_ELSEWHERE
    assert rolls(server) == 0
    assert "another process running with this token and shard?" in caplog.text


@pytest.mark.parametrize("heard", ["nothing", "a reset"])
async def test_a_defer_that_arrived_unheard_changes_nothing_and_gives_the_form_back(server, monkeypatch, heard):
    monkeypatch.setattr(handle_interaction, "LONGEST_DEFER", 0.01)
    form, adapter = await server.bob("propose"), type(async_context.get())
    real = adapter.request

    async def unheard(self, *args, **options):
        monkeypatch.setattr(adapter, "request", real)
        await real(self, *args, **options)
        await asyncio.sleep(5 if heard == "nothing" else 0)
        raise aiohttp.ServerDisconnectedError

    monkeypatch.setattr(adapter, "request", unheard)
    failed = await server.bob.submit(form, text="There shall be tea.")
    assert failed.text.startswith(error_replies.DISCORD_AWAY)
    assert "There shall be tea." in failed.text
    assert "tea" not in server.said


async def test_a_reply_that_discord_drops_is_offered_again_and_holds_nothing_up(server, monkeypatch):
    monkeypatch.setattr(handle_interaction, "HEAD_START", 0)
    server.env.inject_error("PATCH", ORIGINAL, times=2)
    dropped = await server.bob.member.slash(server.channel, "roll")
    assert rolls(server) == 1
    assert "You rolled" in (await server.bob("roll")).text
    await server.bots[-1].flood_control.wait_until_idle(longest=600)
    await server.wait(seconds=31)
    assert "You rolled" in Answer(dropped).text
    assert rolls(server) == 2


async def test_an_action_whose_reply_cannot_be_shown_is_said_to_be_done(server, monkeypatch, expect_error):
    server.env.inject_error("PATCH", ORIGINAL, status=400, code=50_035)
    assert (await server.bob("roll")).text == error_replies.REPLY_LOST
    expect_error("Could not answer")
    monkeypatch.setattr(send_reply, "render", None)
    assert (await server.bob("roll")).text == error_replies.REPLY_LOST
    assert (await server.bob("roll", dice="nonsense")).text == error_replies.REFUSAL_LOST
    expect_error("could not be drawn")
    assert rolls(server) == 2


async def test_a_long_form_that_the_rules_refuse_is_given_back_once(server):
    typed = "Tea is served at four. " * 10
    form = await server.ann.admin("enact", number=50)
    await server.ann.admin("enact", number=50, text="Coffee.")
    refused = await server.ann.submit(form, text=typed)
    assert "50 is taken" in refused.text
    assert refused.text.count(typed.strip()) == 1
    refused = await server.ann.submit(await server.ann.admin("attach", rule=50), effects=typed)
    assert refused.text.count(typed.strip()) == 1
