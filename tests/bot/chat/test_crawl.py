"""No request breaks one of Discord's limits, whatever is typed into any command, form, menu or button."""

from types import SimpleNamespace

import pytest

from bot.engine.library import discover
from tests.harness.crawler import Crawler, own_parts
from tests.harness.discord_limits import breaches

LIBRARY = discover()


@pytest.mark.sweep
@pytest.mark.parametrize("preset", LIBRARY.presets)
async def test_every_request_of_a_crawl_is_within_discords_limits(server, preset):
    crawler = Crawler(server)
    await crawler.crawl(preset)
    assert {each for request in server.env.http_requests for each in breaches(request)} == set()
    assert [action.name for action in crawler.actions_missed(preset)] == []


def test_every_mechanic_is_crawled_in_some_preset():
    crawled = set().union(*map(own_parts, LIBRARY.presets))
    assert crawled >= {each.key for each in LIBRARY.mechanics.values() if each.commands and not each.template.core}


def test_the_limits_notice_what_the_simulator_lets_through():
    button = {"type": 2, "custom_id": "😀" * 51, "label": "Go"}
    message = {"content": "😀" * 200, "nonce": "n" * 26, "components": [{"type": 1, "components": [button]}]}
    request = SimpleNamespace(method="POST", path="/channels/1/messages", json=message)
    assert [each.split()[0] for each in breaches(request)] == ["nonce", "a", "custom_id"]
