"""Makes games to export, and restores exports for tests to play on."""

import gzip
import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.archive import exports, secrecy
from bot.archive.restoring import restore
from bot.engine.library import discover
from bot.offline.scratch import scratch_service
from bot.offline.simulation import Simulation
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import journal
from bot.text.uploads import Upload
from tests.harness.table import Table

RULEBOOKS = Path(__file__).parents[1] / "bot" / "archive" / "rulebooks"


def upload(content, name="file.txt"):
    data = content.encode() if isinstance(content, str) else content
    return Upload(name, len(data), data)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()


def complete_export(table):
    return table.look(lambda game: exports.complete(game, game.now).to_bytes())


def public_export(table):
    return table.look(lambda game: secrecy.public(game, game.now).to_bytes())


def as_json(data):
    return json.loads(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data)


class Imported(Table):
    """This table plays a game that was restored from an export, into a database of its own."""

    def __init__(self, url, data, people, server=None, channel=None):
        export = exports.read(data)
        self.url, self.now, self.admin_name, self.people, self.last = url, export.as_of, "Ann", dict(people), []
        self.store = Store(url, discover(), durable=False)
        self.service = GameService(self.store)
        try:
            restored = restore(self.store, export, server, channel)
        except Exception:
            self.store.close()
            raise
        self.store.observer = self._check_invariants
        self.game_id, self.notes = restored.game_id, "\n".join(restored.notes)
        self.place = Place(server or int(export.game["guild_id"]), channel or int(export.game["channel_id"]))


class Played(NamedTuple):
    export: bytes
    dump: dict
    people: dict


@cache
def played(preset):
    """Return a game after six days of random play. Every test that needs a game with a past shares it."""
    with scratch_service() as service:
        simulation = Simulation(service, preset, seed=4, players=5)
        simulation.play(6)
        with service.store.read(simulation.game_id, simulation.now) as game:
            export = exports.complete(game, simulation.now).to_bytes()
        with Session(service.store.reader) as session:
            return Played(
                export, journal.dump(session, simulation.game_id), {each.name: each for each in simulation.people}
            )
