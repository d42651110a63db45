from datetime import timedelta

import pytest
import simcord

from bot.engine.library import discover
from bot.offline import demo
from tests.harness.server import text_of


@pytest.mark.parametrize("preset", discover().presets)
@pytest.mark.sweep
async def test_each_presets_demo_opens_on_a_game_under_way(new_url, preset):
    bot = demo.DemoBot(new_url())
    async with simcord.run(bot, settle_timeout=20) as env:
        channel, members = await demo.set_up(env, bot, preset)
        assert "Under way" in text_of(channel.pinned_messages()[0])
        assert len(channel.threads) == 1
        assert "nomic-rules" in [each.name for each in bot.get_all_channels()]
        welcome = channel.last_message
        await members[0].click(welcome, label="Skip a day")
        await members[0].slash(channel, "skip", time="2 hours")
        assert bot.skip_wanted == timedelta(hours=26)
        await members[0].click(welcome, label="Skip to the result")
        assert bot.skip_wanted - timedelta(hours=26) > timedelta(days=2)
    bot.release()
