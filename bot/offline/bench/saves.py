"""Makes the databases that the scenes start from: one game at several ages, and many copies of it."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

from bot.offline.bench.plan import PLAYERS, PRESET, Plan
from bot.offline.scratch import scratch_service
from bot.offline.simulation import Simulation
from models import Base

MEGABYTE = 1_000_000
#: A save is made this long after a day of play, so that the hourly timers are about to fall due.
SAVED_AFTER = timedelta(minutes=58)


def save_of(folder: Path, days: int, preset: str = PRESET) -> Path:
    return folder / f"{preset}-{days}.db"


def _save(played: Simulation, to: Path) -> None:
    played.pass_time_until(played.now + SAVED_AFTER)
    to.unlink(missing_ok=True)
    with closing(sqlite3.connect(str(played.service.store.writer.url.database), isolation_level=None)) as source:
        # A running bot would have delivered these.
        source.execute("DELETE FROM outbox")
        source.execute("VACUUM INTO ?", [str(to)])


def _play(preset: str, folder: Path, ages: set[int]) -> None:
    """Play a game and save it at each age, in days. Use the first seed whose game does not end early."""
    for seed in count(1):
        with scratch_service() as service:
            played = Simulation(service, preset, seed, PLAYERS, checked=False)
            for age in sorted(ages):
                if played.play(age - played.summary.days).endings:
                    break
                _save(played, save_of(folder, age, preset))
            else:
                return


def play_and_save(plan: Plan, folder: Path) -> dict[str, float]:
    """Save the games that the scenes need, and return how many megabytes a game grows in a year."""
    figures = {}
    for preset, ages in ((PRESET, {plan.history // 10, plan.history, plan.year // 10}), ("blank", set())):
        _play(preset, folder, {0, plan.year, *ages})
        founded, old = (save_of(folder, age, preset).stat().st_size for age in (0, plan.year))
        figures[f"{preset}_mb_a_year"] = (old - founded) / MEGABYTE * 365 / plan.year
    return figures


def multiply(database: Path, places: list[tuple[int, int]]) -> None:
    """Copy game 1 into each server and channel, as games 2 and up, with its server's commands already sent."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("CREATE TEMP TABLE copies (game, guild, channel)")
        connection.executemany("INSERT INTO copies VALUES (?, ?, ?)", [(n, *at) for n, at in enumerate(places, 2)])
        for table in Base.metadata.sorted_tables:
            if table.name == "games":
                changed, original = {"id": "game", "guild_id": "guild", "channel_id": "channel"}, "id = 1"
            elif table.name == "command_syncs":
                changed, original = {"guild_id": "guild"}, "guild_id != 0"
            elif "game_id" in table.c and table.name not in {"outbox", "cards", "posts"}:
                changed, original = {"game_id": "game"}, "game_id = 1"
            else:
                continue
            names = [column.name for column in table.c]
            values = ", ".join(f"copies.{changed[name]}" if name in changed else f't."{name}"' for name in names)
            connection.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {table.name} WHERE {original}")
            columns = ", ".join(f'"{name}"' for name in names)
            connection.execute(
                f"INSERT INTO {table.name} ({columns}) SELECT {values} FROM copies CROSS JOIN original t"
            )
            connection.execute("DROP TABLE original")
