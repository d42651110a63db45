"""Finds the games that each release stored. `python -m tests.harness.released [PRESET...]` stores new ones."""

import asyncio
import gzip
import json
import logging
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord
from sqlalchemy import text

from bot.archive import exports
from bot.chat.rendering import Address
from bot.engine.library import discover
from bot.offline.scratch import scratch_url
from bot.offline.simulation import Simulation
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import database
from tests.harness.server import Server

RELEASED = Path(__file__).parents[1] / "released"
DAYS = 9
STANDING = """\
each player has merit, starting at 10, never below 0
each player secretly has alibi, starting at 7
when a player votes
  player gains 1 merit
  set player's alibi to 8
end
every day at 9:00
  for each player in players
    player gains 100 merit
  end
end
action "Contemplate"
  limit: 1 per week
  when taken
    player gains 1d6 merit
  end
end
"""


def move_in(url, server, seats):
    """Point the game at a simulated server, whose ids differ between runs. `seats` maps old user ids to people."""
    with database.migration_connection(url) as connection:
        place = {"guild": server.guild.id, "channel": server.channel.id}
        connection.execute(text("UPDATE games SET guild_id = :guild, channel_id = :channel"), place)
        for old, person in seats.items():
            ids = {"old": old, "new": person.id}
            connection.execute(text("UPDATE players SET user_id = :new WHERE user_id = :old"), ids)


def _play(url, preset):
    """Play at random, and then add a rule with standing effects and an open proposal."""
    with closing(Store(url, discover(), durable=False)) as store:
        played = Simulation(GameService(store), preset, seed=3, players=6)
        played.play(DAYS)
        assert played.summary.endings == 0

        def as_admin(action, **typed):
            refusal = played.perform(played.people[0], action, {"reason": "For the record"} | typed)
            assert refusal is None, refusal

        as_admin("admin.enact", title="Merit", text="Voters earn merit. Café ☕ is served.")
        as_admin("admin.attach", rule="Merit", effects=STANDING)
        typed = {"title": "Tea", "text": "Tea is at four.", "effects": "each player has teacups, starting at 2"}
        for person in played.people:
            played.perform(person, "propose", typed)
        played.service.outages.heartbeat(played.now)
    with database.migration_connection(url) as connection:
        connection.execute(text("DELETE FROM outbox"))
        newest = connection.scalar(text("SELECT max(number) FROM proposals WHERE status = 'open'"))
        seated = text("SELECT user_id, name FROM players WHERE seat IS NOT NULL AND user_id > 0 ORDER BY seat")
        return played.now, newest, connection.execute(seated).all()


async def _post(url, now, proposal, seated):
    """Have the real bot post the game's cards and take a vote, and stop it with a post still in the outbox."""
    async with simcord.run(discord.Client(intents=discord.Intents(guilds=True)), settle_timeout=28) as env:
        server = Server(env, url, [])
        seats = {user_id: server.person(name, roles=[server.managers]) for user_id, name in seated}
        move_in(url, server, seats)
        await server.wait_until(now)
        await server.wait(hours=1)
        await server.restart()
        *people, voter = seats.values()
        for person in people[:2]:
            await person("vote", proposal=proposal, word="yes")
        replies = [await people[0](command) for command in ("todo", "me", "rules", "proposals", "log")]
        messages = [*server.posts(), *(message.message for reply in replies for message in reply.messages)]
        buttons = {each.custom_id for message in messages for row in message.components for each in row.children}
        env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=500, times=None)
        await people[0].admin("enact", title="Late news", text="This was still to be posted.")
        await env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
        server.bots[-1].release()
        wanted = {"proposal": str(proposal), "word": "no"}
        (vote,) = (each for each in buttons if Address.read(each).args.items() >= wanted.items())
        return env.now(), {"voter": voter.id, "vote": vote, "owed": "Late news", "buttons": sorted(buttons)}


def _store(preset, folder):
    with scratch_url() as url:
        database.migrate(url)
        now, facts = asyncio.run(_post(url, *_play(url, preset)))
        with closing(Store(url, discover())) as store, store.read(1, now) as game:
            export = exports.complete(game, now).to_bytes()
        file = Path(url.removeprefix("sqlite:///"))
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("VACUUM")
        (folder / f"{preset}.db.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    (folder / f"{preset}.export.json.gz").write_bytes(gzip.compress(export, mtime=0))
    (folder / f"{preset}.json").write_text(json.dumps({"now": now.isoformat()} | facts, indent=1) + "\n")


if __name__ == "__main__":
    folder = RELEASED / database.revisions()[0]
    # What was stored never changes, but a preset that the folder lacks can join it.
    missing = [each for each in sys.argv[1:] or discover().presets if not (folder / f"{each}.db.gz").exists()]
    if not missing:
        sys.exit(f"{folder} has those games already, and what was released never changes.")
    # The post that is left owing fails on purpose.
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir()
        for preset in missing:
            _store(preset, draft)
        shutil.copytree(draft, folder, dirs_exist_ok=True)
    print(f"Wrote {folder}")
