"""Crawls every preset, and checks each request against Discord's OpenAPI description.

pip install jsonschema
python -m tests.soak.check_against_openapi path/to/discord-api-spec/specs/openapi.json
"""

import asyncio
import json
import re
import sys
from collections import Counter
from copy import deepcopy
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from bot import create_bot
from bot.engine.library import discover
from tests.harness.crawler import Crawler
from tests.harness.server import Server


async def requests_of(preset, folder):
    url = f"sqlite:///{folder}/{preset}.db"
    bot = create_bot(url)
    env = simcord.Env(bot, settle_timeout=28)
    env._settle_internal = partial(env._settle_internal, idle=0.001)
    await env.start()
    crawler = Crawler(Server(env, url, [bot]))
    await crawler.crawl(preset)
    requests = list(env.http_requests)
    await env.shutdown()
    bot.release()
    missed = sorted(action.name for action in crawler.actions_missed(preset))
    print(f"{preset}: {crawler.typed.total()} commands, {crawler.used.total()} components; missed {missed}")
    return requests


def route_of(spec, request):
    """Return the path of the description that a request matches, preferring fixed words to parameters."""
    matching = (
        path
        for path, operations in spec["paths"].items()
        if request.method.lower() in operations and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), request.path)
    )
    return min(matching, key=lambda path: path.count("{"), default=None)


def with_ids_as_text(body):
    """Return a body with the ids that discord.py writes as numbers turned into strings, as described."""
    body = deepcopy(body)
    message = body.get("data") or body if isinstance(body, dict) else {}
    for attachment in message.get("attachments") or ():
        attachment["id"] = str(attachment["id"])
    for kind in ("users", "roles"):
        if kind in (allowed := message.get("allowed_mentions") or {}):
            allowed[kind] = list(map(str, allowed[kind]))
    return body


def faults_of(spec, route, request):
    """Yield what is wrong with a request's query and body."""
    operation = spec["paths"][route][request.method.lower()]
    known = {each["name"] for each in operation.get("parameters", ())}
    yield from (f"the query has {name}" for name in request.params if name not in known)
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if content and request.json is not None:
        validator = Draft202012Validator(content["schema"] | {"components": spec["components"]})
        for error in validator.iter_errors(with_ids_as_text(request.json)):
            cause = best_match([error])
            yield f"{re.sub('[0-9]+', 'n', cause.json_path)} fails {cause.validator}: {str(cause.validator_value)[:80]}"


def main(path):
    spec, routes, faults = json.loads(Path(path).read_text()), Counter(), Counter()
    with TemporaryDirectory() as folder:
        requests = [each for preset in discover().presets for each in asyncio.run(requests_of(preset, folder))]
    for request in requests:
        route = route_of(spec, request)
        routes[name := f"{request.method} {route or request.path}"] += 1
        faults.update(f"{name}: {each}" for each in (faults_of(spec, route, request) if route else ["no such route"]))
    for line, times in (*routes.most_common(), *faults.most_common()):
        print(f"{times:6} {line}")
    print(f"{sum(with_ids_as_text(each.json) != each.json for each in requests)} requests had ids as numbers")
    print(f"{len(requests)} requests on {len(routes)} routes, with {faults.total()} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
