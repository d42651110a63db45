"""Replaces the database with a backup."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, insert, select, update
from sqlalchemy.orm import Session

from bot.engine.lifecycle import NUMBER_SEEN, RESTORED
from bot.operating import backups, locks, losses
from bot.operating.copying import copy_rows, tables_in
from bot.service.shards import Heartbeats
from bot.service.store import outbox_row
from bot.storage import database
from bot.storage.database import DatabaseAway, DatabaseDamaged, DatabaseForeign, DatabaseNewer, DatabaseUnusable
from bot.text.markdown import stamp
from models import Phase

#: Questions and drafts posted since the backup have buttons that hold their ids. No new row may get one of those.
IDS_SKIPPED = 100_000
_SQLITE = b"SQLite format 3\0"
_MISTAKEN_FOR = {
    b"\x1f\x8b": "is compressed. Unpack it first; if it is one game's export, use `scribe import`",
    b"{": "is no backup. If it is one game's export, use `scribe import`",
    b"PGDMP": "was made by pg_dump. Use pg_restore",
}


class BadBackup(DatabaseUnusable):
    pass


@dataclass(frozen=True)
class Recovered:
    games: int
    #: The replaced database is kept at this path.
    replaced: Path | None


def restore(url: str, backup: Path, *, moving: bool = False) -> Recovered:
    """Replace the database with the backup, either wholly or not at all.

    The backup's schema is kept, so a restore also undoes an upgrade. With `moving`, the host vouches that
    nothing has happened since the backup, so the seeds and the numbering go on as they were.
    """
    file = database.file_of(url)
    revision = _revision_of_backup(backup)
    if file and file.exists() and file.samefile(backup):
        raise BadBackup(f"{backup} is the database itself. Name a backup.")
    with backups.draft_beside(file or backups.folder_for(url) / "restore") as draft:
        try:
            with database.naming_failures():
                backups.copy_to(database.url_of(backup), draft)
        except DatabaseDamaged as damage:
            raise _damaged(backup, damage) from None
        with locks.maintenance_lock(url):
            _check_replaceable(url)
            with database.naming_failures(), database.migration_connection(database.url_of(draft)) as connection:
                games = _prepare_for_play(connection, None if moving else url)
            return Recovered(games, _replace_file(url, file, draft) if file else _replace_tables(url, draft, revision))


def _damaged(backup: Path, damage: DatabaseDamaged) -> BadBackup:
    return BadBackup(f"{backup} is damaged or cut short ({damage.cause}). Try another backup.")


def _revision_of_backup(backup: Path) -> str:
    """Return the backup's schema revision, or raise `BadBackup` to say what is wrong with the file."""
    foreign = BadBackup(f"{backup} is not a backup of Nomic Scribe. `scribe backup` makes one.")
    with backup.open("rb") as opened:
        head = opened.read(len(_SQLITE))
    if not head:
        raise BadBackup(f"{backup} is empty. Try another backup.")
    if head != _SQLITE:
        advice = next((advice for start, advice in _MISTAKEN_FOR.items() if head.startswith(start)), None)
        raise BadBackup(f"{backup} {advice}.") if advice else foreign
    try:
        revision = database.revision_of(database.url_of(backup))
    except DatabaseDamaged as damage:
        raise _damaged(backup, damage) from None
    except DatabaseNewer:
        raise BadBackup(f"{backup} was written by a newer Nomic Scribe. Upgrade this one.") from None
    except DatabaseForeign:
        raise foreign from None
    if revision is None:
        raise foreign
    return revision


def _prepare_for_play(connection: Connection, replaced_url: str | None) -> int:
    """Reset what the backup remembers of Discord, and queue a notice for the players. Return how many games it has.

    Discord has changed since the backup was made, so its commands and cards must be sent again. `replaced_url` is None
    if nothing is lost.
    """
    tables = tables_in(connection, "games", "outbox", "command_syncs", "cards", "arrivals", "traits")
    games, outbox = tables["games"], tables["outbox"]
    connection.execute(delete(tables["command_syncs"]))
    connection.execute(update(tables["cards"]).values(digest=""))
    connection.execute(update(games).values(last_id=games.c.last_id + IDS_SKIPPED))
    records = connection.execute(select(games)).all()
    with Session(connection) as session:
        beats = Heartbeats(session)
    live = {game: beats.last_for(game.guild_id) or datetime.now(UTC) for game in records if game.phase != Phase.ENDED}
    lost = _losses(live, losses.Games(connection), replaced_url) if replaced_url else {}
    for game, since in live.items():
        notice = "The host moved this game to another database. Nothing was lost."
        if loss := lost.get(game):
            notice = (
                f"⚠️ The host restored this game from a backup of {stamp(since)}. It stands as it did after action "
                f"#{game.last_entry}: anything done since then must be done again. `/log` shows what was kept."
            )
            notice = "\n- ".join([notice, *loss.lines])
            _leave_notes(connection, tables["traits"], game, loss)
        connection.execute(insert(outbox).values(outbox_row(game.id, "message", {"text": notice})))
        # The bot treats the game like an import: the time since counts as an outage, and its posts are redrawn.
        if (arrivals := tables.get("arrivals")) is not None:
            connection.execute(insert(arrivals).prefix_with("OR IGNORE").values(game_id=game.id, since=since))
            connection.execute(update(games).where(games.c.id == game.id).values(next_due=game.created_at))
    return len(records)


def _losses(live: dict[Row[Any], datetime], backup: losses.Games, replaced_url: str) -> dict[Row[Any], losses.Loss]:
    """Return what each game loses. It is guessed if the database that is replaced is empty or too damaged to read."""
    with suppress(DatabaseUnusable, LookupError, ValueError), database.naming_failures():
        if database.revision_of(replaced_url):
            with database.snapshot(replaced_url) as connection:
                replaced = losses.Games(connection)
                return {game: losses.of_game(game, since, backup, replaced) for game, since in live.items()}
    return {game: losses.of_game(game, since, backup, None) for game, since in live.items()}


def _leave_notes(connection: Connection, traits: Table, game: Row[Any], loss: losses.Loss) -> None:
    """Ask the bot for a new seed, and tell it which numbers not to use. The rows take the last of the skipped ids."""
    notes = {RESTORED: "True"} | {NUMBER_SEEN + prefix: str(number) for prefix, number in loss.numbers_seen.items()}
    connection.execute(delete(traits).where(traits.c.game_id == game.id, traits.c.name.in_(notes)))
    for place, (name, value) in enumerate(notes.items()):
        row = {"game_id": game.id, "id": game.last_id - place, "name": name, "owner_id": 0, "value": value}
        connection.execute(insert(traits).values(row))


def _check_replaceable(url: str) -> None:
    try:
        with suppress(DatabaseDamaged):
            if database.revision_of(url) is None:
                return
    except DatabaseNewer:
        raise DatabaseNewer(
            "The database was written by a newer Nomic Scribe. Restore with that release, and then go back to this one."
        ) from None
    if locks.is_open_elsewhere(url):
        raise DatabaseAway("A bot or another program has the database open. Stop it, and then restore.")


def _replace_file(url: str, file: Path, draft: Path) -> Path | None:
    """Replace a SQLite file with the draft, and return where the old file is kept.

    The old file is copied byte for byte, since it may be too damaged to back up.
    """
    kept = None
    if file.exists():
        kept = backups.new_name(url, "before-restore")
        for suffix in ("", "-wal", "-journal"):
            if Path(f"{file}{suffix}").exists():
                with backups.draft_beside(kept) as copy:
                    shutil.copyfile(f"{file}{suffix}", copy)
                    backups.put_in_place(copy, Path(f"{kept}{suffix}"))
        # The file must still belong to the bot's user when root restores it.
        with suppress(AttributeError, PermissionError):
            os.chown(draft, file.stat().st_uid, file.stat().st_gid)
    backups.put_in_place(draft, file)
    return kept


def _replace_tables(url: str, draft: Path, revision: str) -> Path | None:
    """Replace the PostgreSQL tables with the draft's, and return the backup of the old ones."""
    current = database.revision_of(url)
    kept = backups.make(url, backups.new_name(url, "before-restore")) if current else None
    with (
        database.naming_failures(),
        database.snapshot(database.url_of(draft)) as source,
        database.migration_connection(url) as target,
    ):
        if current:
            quoted = map(target.dialect.identifier_preparer.quote, [*database.columns_at(current), "alembic_version"])
            target.exec_driver_sql(f"DROP TABLE {', '.join(quoted)}")
        database.migrate_on(target, revision)
        copy_rows(source, target)
    return kept
