"""Defines `scribe backup` and `scribe restore`, and the way that every command reports a failure.

Each command imports what it needs, so that `scribe` starts quickly.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bot.config import BadSetting, Config
from bot.text.markdown import count, unescape
from bot.text.refusal import Refusal

app = typer.Typer()


def stop(line: str) -> NoReturn:
    """Print the line to standard error, and exit with status 1."""
    typer.echo(line, err=True)
    raise typer.Exit(1)


@contextmanager
def stopping_with_the_cause() -> Iterator[None]:
    """Turn a refusal or an operating system error into a plain message and exit status 1."""
    try:
        yield
    except BrokenPipeError:
        raise
    except BadSetting as error:
        stop(str(error))
    except Refusal as refusal:
        stop(re.sub(r"<#(\d+)>", r"Channel \1", unescape(str(refusal))))
    except OSError as error:
        stop(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")


@contextmanager
def database_url() -> Iterator[str]:
    """Yield the configured database URL, and stop with a plain message if the database is unusable."""
    from bot.storage.database import DatabaseUnusable

    with stopping_with_the_cause():
        try:
            yield Config().database()
        except DatabaseUnusable as error:
            stop(str(error))


@app.command()
def backup(
    to: Annotated[
        str | None, typer.Argument(help="A file, or a folder. By default, a dated file in the backup folder.")
    ] = None,
    keep: Annotated[
        int | None, typer.Option(min=1, help="Then delete all but the newest so many of the folder's dated backups.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy the whole database to one file, secrets included. The bot may be running."""
    from bot.operating import backups
    from bot.storage import database

    with database_url() as url:
        place = Path(to).expanduser() if to else backups.folder_for(url)
        dated = not to or place.is_dir() or to.endswith(("/", os.sep))
        file = backups.new_name(url, folder=place) if dated else place
        live = database.file_of(url)
        if live and str(file.resolve()) in {f"{live}{suffix}" for suffix in ("", "-wal", "-shm", ".lock")}:
            stop(f"{file} is the database itself. Choose another name.")
        if keep and not dated:
            stop(f"--keep works on a folder. If {to} is to be one, end its name with a slash.")
        if file.exists() and not file.is_file():
            stop(f"{file} is not a file. Give a name such as backup.db.")
        if file.exists() and not force:
            stop(f"{file} exists. Choose another name, or replace it with --force.")
        backups.make(url, file)
        typer.echo(f"Wrote and checked {file}. It holds every game's secrets: keep it from the players.")
        if keep:
            others = [each for each in backups.routine_backups(url, place) if each != file]
            for old in others[::-1][keep - 1 :]:
                old.unlink()
                typer.echo(f"Deleted {old}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `scribe backup` wrote.")],
    moving: Annotated[
        bool, typer.Option("--moving", help="No bot has run since the backup, so keep the seeds and the numbering.")
    ] = False,
) -> None:
    """Replace the whole database with a backup, keeping a copy of what it replaces. Stop the bot first."""
    from bot.operating import recovery

    with database_url() as url:
        recovered = recovery.restore(url, file, moving=moving)
    typer.echo(f"Restored {count(recovered.games, 'game')} from {file}. Start the bot, and it will tell the players.")
    if recovered.replaced:
        typer.echo(f"The database that this replaced is kept as {recovered.replaced}")
