"""Crawls every preset, and checks each request against Discord's OpenAPI description.

pip install jsonschema
python -m tests.soak.check_against_openapi path/to/discord-api-spec/specs/openapi.json
"""

import asyncio
import json
import re
import sys
from collections import Counter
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


def as_described(value, key=""):
    """Return a body with ids as strings and permissions as numbers. discord.py itself writes some the other way."""
    if isinstance(value, dict):
        return {name: as_described(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [as_described(each, key) for each in value]
    if key in {"id", "recipient_id", "users", "roles"}:
        return str(value)
    return int(value) if key in {"permissions", "allow", "deny"} else value


def faults_of(spec, route, request):
    """Yield what is wrong with a request's query and body."""
    operation = spec["paths"][route][request.method.lower()]
    known = {each["name"] for each in operation.get("parameters", ())}
    yield from (f"the query has {name}" for name in request.params if name not in known)
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if content and request.json is not None:
        validator = Draft202012Validator(content["schema"] | {"components": spec["components"]})
        for error in validator.iter_errors(as_described(request.json)):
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
    retyped = sum(as_described(each.json) != each.json for each in requests)
    print(f"{retyped} requests had an id as a number or permissions as a string")
    print(f"{len(requests)} requests on {len(routes)} routes, with {faults.total()} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
