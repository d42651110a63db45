"""Times a five-year game's whole site against its updates: python -m tests.soak.site_updates GAME.db

The game is played into that file first, unless the file exists. The updates are made in a copy.
"""

import shutil
import sys
import tempfile
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from bot.archive.publishing import publish
from bot.engine.library import discover
from bot.offline import simulation
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import database
from cogs.core.ballots.rules import open_proposals

DAYS = 1826


def opened(file):
    database.migrate(database.url_of(file))
    return closing(Store(database.url_of(file), discover(), durable=False))


def play(store):
    simulation.TRIES_A_DAY = 2
    game = simulation.Simulation(GameService(store), "blank", 1, checked=False)
    game.found()
    game.perform(game.people[0], "admin.apply", {"effects": "change rounds.win to ends the round", "reason": "x"})
    game.play(DAYS)


def measure(store, folder):
    game = simulation.Simulation(GameService(store), "blank", 1, checked=False)
    game.game_id, game.now = 1, simulation.START + timedelta(days=DAYS)
    admin, times = game.people[0], []

    def update(label, action=None, **typed):
        assert not (action and (refusal := game.perform(admin, action, typed))), refusal
        before = {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}
        began = time.process_time()
        files = publish(store, 1, game.now, folder)
        times.append(time.process_time() - began)
        written = sum(before.get(path) != path.stat().st_mtime_ns for path in folder.rglob("[!.]*.*"))
        print(f"{label}: {written} of {files} files, {times[-1]:.2f} s, ratio {times[-1] / times[0]:.3f}")

    game.perform(admin, "join", {})
    update("the whole site")
    update("a proposal", "propose", text="Tea is served at four.")
    with store.read(1, game.now) as read:
        number = str(open_proposals(read)[-1].number)
    update("a vote", "vote", proposal=number, word="no")
    update("a new rule", "admin.force", proposal=number, result="pass", reason="x")


if __name__ == "__main__":
    if not (played := Path(sys.argv[1])).exists():
        with opened(played) as store:
            play(store)
    with tempfile.TemporaryDirectory() as scratch, opened(Path(shutil.copy(played, scratch))) as store:
        measure(store, Path(scratch) / "site")
