"""The disk fills or the database goes away under a running bot, which is never restarted."""

import logging
import re
from contextlib import asynccontextmanager, closing

import pytest
from sqlalchemy.exc import DBAPIError

from tests.harness import failing_databases
from tests.harness.lives import beating_as_on_discord
from tests.harness.server import text_of

process = pytest.mark.process
NOTHING_CHANGED = re.compile("(can't reach its records|disk).*nothing was changed", re.IGNORECASE)
ESSAY = " ".join(f"word{number}" for number in range(450))

every_failure = pytest.mark.parametrize(
    "records",
    [
        failing_databases.UnwritableDisk,
        pytest.param(failing_databases.LockedFile, marks=process),
        pytest.param(failing_databases.CrashingServer, marks=process),
    ],
    indirect=True,
)


@pytest.fixture(scope="module")
def cluster():
    with closing(failing_databases.Cluster()) as running:
        yield running


@pytest.fixture
def records(request, tmp_path):
    if request.param is failing_databases.CuttingProxy:
        with closing(failing_databases.CuttingProxy(request.getfixturevalue("cluster"))) as proxy:
            yield proxy
    else:
        yield request.param(
            request.getfixturevalue("cluster") if request.param is failing_databases.CrashingServer else tmp_path
        )


@pytest.fixture
def new_url(records):
    """Make the `server` fixture use the database that fails."""
    return lambda: records.url


@pytest.fixture
def during(server, caplog):
    @asynccontextmanager
    async def allowing_errors(cause):
        """Let the bot log the database's errors during the block, and no others."""
        with cause:
            yield
        for record in caplog.records:
            if record.levelno >= logging.ERROR:
                assert record.exc_info, record.getMessage()
                error = record.exc_info[1]
                assert isinstance(error, DBAPIError) or isinstance(error.__cause__, DBAPIError), error
        caplog.clear()

    return allowing_errors


async def begin(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects="each player has marbles, starting at 10; change voting.period to 1 hour")
    await server.bob("propose", title="Tea", text="There shall be tea.")


async def everything_in(answer):
    files = [(await file.read()).decode() for message in answer.messages for file in message.attachments]
    return "\n".join([answer.text, *files])


@every_failure
async def test_each_way_of_playing_is_told_that_nothing_changed_and_works_again_afterwards(server, records, during):
    await begin(server)
    post, form, said = server.card("Proposal 1"), await server.cleo("propose"), server.said
    hall = server.guild.create_text_channel("hall")

    async with during(records.failing()):
        assert NOTHING_CHANGED.search((await server.bob("give", player="Cleo", item="marbles", amount="3")).text)
        assert NOTHING_CHANGED.search((await server.dev.click(post, "Yes")).text)
        assert NOTHING_CHANGED.search((await server.ann("game new", hall)).text)
        failed = await server.cleo.submit(form, title="Essay", text=ESSAY)
        assert NOTHING_CHANGED.search(failed.text)
        assert ESSAY in await everything_in(failed)
        # These only read, so they work for as long as reading does.
        opened, offered = await server.dev("propose"), await server.dev.options("vote", "proposal")
        if isinstance(records, failing_databases.CrashingServer):
            assert NOTHING_CHANGED.search(opened.text)
            assert offered == {}
        else:
            assert opened.modal
            assert list(offered) == [1]

    assert server.said == said
    assert "You gave 3" in (await server.bob("give", player="Cleo", item="marbles", amount="3")).text
    assert await server.value("Cleo's marbles") == "13"
    assert server.said.count("Bob gives 3") == 1
    assert "is Yes" in (await server.dev.click(post, "Yes")).text
    assert "Proposal 2 is posted" in (await server.cleo.submit(await server.cleo("propose"), text=ESSAY)).text
    assert list(await server.dev.options("vote", "proposal")) == [1, 2]
    assert "is founded" in (await server.ann("game new", hall)).text


@every_failure
async def test_timers_and_posts_that_fell_due_meanwhile_follow_once_with_nobody_asking(server, records, during):
    await begin(server)
    await server.ann.admin("apply", effects="every 1 hour; Dev gains 1 marble; end")
    await server.wait(minutes=58)
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages")
    await server.bob("roll", reason="luck")
    assert "luck" not in server.said

    async with during(records.failing()):
        await server.wait(minutes=3)
        assert "and has 11" not in server.said

    await server.wait(minutes=1)
    assert server.said.count("Dev gains 1 marble, and has 11") == server.said.count("Proposal 1 is defeated") == 1
    assert "Defeated" in text_of(server.card("Proposal 1"))
    sent = [each.json for each in server.env.http_requests if each.path.endswith("/messages")]
    assert sum("luck" in str(each) for each in sent) == 2, "Once refused and once taken, even if it can't be struck off"
    assert server.said.count("luck") == 1
    assert await server.value("Dev's marbles") == "11"


@every_failure
async def test_nobody_forfeits_a_vote_to_a_long_database_failure(server, records, during):
    await begin(server)
    with beating_as_on_discord(server.env):
        await server.wait(minutes=45)
        async with during(records.failing()):
            await server.wait(minutes=30)

    await server.wait(minutes=5)
    assert "is Yes" in (await server.dev.click(server.card("Proposal 1"), "Yes")).text
    assert server.said.count("Nobody forfeits") == 1
    await server.wait(minutes=30)
    assert server.said.count("Proposal 1 passes") == 1


@pytest.mark.parametrize("records", [failing_databases.FullDisk], indirect=True)
async def test_a_proposal_that_fills_the_disk_halfway_leaves_no_trace(server, records, during):
    await begin(server)
    book = ("book.txt", " ".join([ESSAY] * 12).encode())

    async with during(records.failing()):
        reply = (await server.cleo("propose", file=book)).text
        assert NOTHING_CHANGED.search(reply)
        assert "full" in reply

    assert "Proposal 2" not in server.said
    assert "Proposal 2 is posted" in (await server.cleo("propose", file=book)).text


@process
@pytest.mark.parametrize("records", [failing_databases.CuttingProxy], indirect=True)
@pytest.mark.parametrize("arrives", [True, False], ids=["after the server has it", "before the server has it"])
async def test_a_commit_cut_in_two_gets_a_true_reply_and_the_channel_shows_what_happened(
    server, records, during, arrives
):
    await begin(server)

    async with during(records.cutting_a_commit(that_arrives=arrives)):
        reply = (await server.bob("give", player="Cleo", item="marbles", amount="3")).text

    assert "/log" in reply
    assert not NOTHING_CHANGED.search(reply)
    await server.wait(minutes=1)
    assert server.said.count("Bob gives 3") == arrives
    assert await server.value("Cleo's marbles") == ("13" if arrives else "10")


@process
@pytest.mark.parametrize("records", [failing_databases.CuttingProxy], indirect=True)
@pytest.mark.parametrize("arrives", [True, False], ids=["after the server has it", "before the server has it"])
async def test_a_timer_whose_commit_is_cut_in_two_fires_once_and_is_announced(server, records, during, arrives):
    await begin(server)

    async with during(records.cutting_a_commit(that_arrives=arrives)):
        await server.wait(minutes=60)

    await server.wait(minutes=1)
    assert server.said.count("Proposal 1 is defeated") == 1


@pytest.mark.parametrize("records", [failing_databases.UnwritableDisk], indirect=True)
async def test_todo_answers_on_a_full_disk_and_its_news_is_kept_for_later(server, records, during):
    await begin(server)
    await server.ann.admin("apply", effects="Dev gains 2 marbles")

    async with during(records.failing()):
        reply = (await server.dev("todo")).text
        assert "Vote on proposal" in reply
        assert "marbles (you have 12" in reply

    assert "marbles (you have 12" in (await server.dev("todo")).text
    assert "marbles" not in (await server.dev("todo")).text
