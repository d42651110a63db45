"""discord.py's own HTTP client and gateway meet rate limits, a lost connection and a removal."""

import asyncio
import socket

import aiohttp
import discord
import pytest
from discord.backoff import ExponentialBackoff

from bot import create_bot, hosting
from models import Phase
from tests.harness.loopback import HOST, IDENTIFY, RESUME, LoopbackDiscord, until

pytestmark = pytest.mark.sweep
POST = "POST /channels/*/messages"


@pytest.fixture
async def stand_in(monkeypatch):
    stand_in = LoopbackDiscord()
    await stand_in.start(monkeypatch)
    # These are discord.py's waits of a few seconds before it connects again.
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setattr(discord.Client, "before_identify_hook", lambda *_, **__: asyncio.sleep(0))
    yield stand_in
    await stand_in.stop()


@pytest.fixture
async def bot(stand_in, new_url):
    """Yield the bot, connected to the stand-in, with a game begun and nothing left to post."""
    async with create_bot(new_url()) as bot:
        bot._connection.guild_ready_timeout = 0.05
        running = asyncio.create_task(bot.start("a token for the stand-in"))
        await until(lambda: running.done() or bot.is_ready())
        assert not running.done(), running.exception()
        for command in ("game new", "join", "game start"):
            await stand_in.command(command)
        await until(lambda: "Under way" in stand_in.said and is_idle(bot))
        yield bot
    await running


def is_idle(bot):
    return not any(each.tasks for each in bot.dispatcher._workers.values())


def phase_of(bot):
    with bot.store.read(1, discord.utils.utcnow()) as game:
        return game.phase


async def test_nothing_but_the_stand_in_can_be_reached(stand_in):
    with socket.create_server((HOST, 0)) as neighbour:
        async with aiohttp.ClientSession() as session:
            with pytest.raises(AssertionError, match="tried to reach"):
                await session.get(f"http://{HOST}:{neighbour.getsockname()[1]}")
            assert (await session.get(f"{discord.http.Route.BASE}/users/@me")).status == 200


@pytest.mark.parametrize("is_global", [False, True])
async def test_a_short_rate_limit_is_sat_out_and_the_post_arrives_once(stand_in, bot, is_global):
    stand_in.answered.clear()
    stand_in.limit(POST, 0.05, is_global=is_global)
    stand_in.limit("PATCH /webhooks/*", 0.05)
    assert "You rolled" in await stand_in.command("roll")
    await until(lambda: "rolls" in stand_in.said and is_idle(bot))
    assert stand_in.statuses(POST) == stand_in.statuses("PATCH /webhooks/*") == [429, 200]
    assert stand_in.said.count("rolls") == 1


async def test_a_long_rate_limit_is_waited_out_in_full_however_many_commands_are_typed(stand_in, bot):
    stand_in.answered.clear()
    stand_in.limit(POST, 7_200)
    for _ in range(3):
        assert "You rolled" in await stand_in.command("roll")
        await until(lambda: stand_in.statuses(POST) and is_idle(bot))
    assert stand_in.statuses(POST) == [429]
    (worker,) = bot.dispatcher._workers.values()
    assert worker._backoff.waits()[stand_in.channel.id] > 7_000
    worker._backoff.reset(stand_in.channel.id)
    worker.wake()
    await until(lambda: stand_in.said.count("rolls") == 3)


async def test_admins_are_told_of_a_long_rate_limit_on_the_commands(stand_in, bot):
    stand_in.limit(sync := "PUT /applications/*/guilds/*/commands", 7_200)
    await stand_in.command("admin apply", effects="switch on quatloos", reason="A test")
    await until(lambda: "would not update the slash commands" in stand_in.said)
    # The first look begins with the new rules, and only a reply's first message is read.
    await stand_in.command("todo")
    assert "Try again in 2 hours" in await stand_in.command("todo")
    await until(lambda: is_idle(bot))
    assert stand_in.statuses(sync) == [429]


async def test_a_command_typed_while_the_connection_is_down_counts_once_after_the_resume(stand_in, bot):
    dropping = asyncio.create_task(stand_in.drop_the_connection())
    await asyncio.sleep(0)
    missed = stand_in.send_command("roll")
    await dropping
    assert "You rolled" in await stand_in.reply_to(missed)
    await until(lambda: "rolls" in stand_in.said and is_idle(bot))
    assert (stand_in.greetings, stand_in.said.count("rolls")) == ([IDENTIFY, RESUME], 1)


async def test_a_session_that_cannot_be_resumed_begins_afresh_and_pauses_nothing(stand_in, bot):
    stand_in.can_resume, ready_again = False, asyncio.create_task(bot.wait_for("ready", timeout=30))
    await stand_in.drop_the_connection()
    await ready_again
    assert "You rolled" in await stand_in.command("roll")
    await until(lambda: "rolls" in stand_in.said and is_idle(bot))
    assert (stand_in.greetings, phase_of(bot)) == ([IDENTIFY, RESUME, IDENTIFY], Phase.RUNNING)
    assert len(stand_in.statuses("PUT /applications/*/commands")) == 1


async def test_a_reaction_that_a_lost_session_never_delivered_is_counted_in_the_next(stand_in, bot):
    await stand_in.command("game furnish", part="reactions")
    await stand_in.command("propose", title="Tea", text="Tea is served.")
    posts = stand_in.backend.messages[stand_in.channel.id].values()
    await until(lambda: any(len(each.reactions) == 3 for each in posts) and is_idle(bot))
    (post,) = (each for each in posts if each.reactions)
    post.reactions[0].user_ids.append(stand_in.user.id)
    stand_in.can_resume = False
    await stand_in.drop_the_connection()
    await until(lambda: len(stand_in.statuses("GET /channels/*/reactions/*")) > 0 and is_idle(bot))
    assert "votes Yes" in await stand_in.command("log")


async def test_a_removal_pauses_the_game_without_a_request_and_an_invitation_resumes_it(stand_in, bot, caplog):
    stand_in.answered.clear()
    stand_in.remove_the_bot()
    await until(lambda: phase_of(bot) is Phase.PAUSED and is_idle(bot))
    assert stand_in.answered == []
    assert f"removed from server {stand_in.guild.id}" in caplog.text
    assert "invite the bot" in await stand_in.command("roll")
    stand_in.invite_the_bot()
    await until(lambda: "The bot is back" in stand_in.said)
    assert phase_of(bot) is Phase.RUNNING


async def test_a_gateway_that_is_down_at_the_first_connect_is_discords_fault(stand_in, new_url, expect_error):
    stand_in.gateway_is_up = False
    with pytest.raises(hosting.DiscordAway, match="Can't reach Discord"):
        await hosting.serve("a token for the stand-in", new_url())
    expect_error("Attempting a reconnect")
