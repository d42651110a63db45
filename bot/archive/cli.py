"""Defines the host's commands for importing and exporting. Each imports what it needs, to keep `scribe` quick."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from bot.operating.cli import database_url, stopping_with_the_cause
from bot.text.markdown import count, unescape
from bot.text.refusal import Refusal
from bot.text.uploads import Upload

if TYPE_CHECKING:
    from bot.service.store import Store

app = typer.Typer()

GameNumber = Annotated[int | None, typer.Option("--game", help="Which game, if the database has several.")]
ExportFile = Annotated[Path, typer.Argument(help="An export, compressed or not.")]
_MOST_FAULTS = 20


class What(StrEnum):
    GAME = "game"
    RULES = "rules"
    LEDGER = "ledger"


@contextmanager
def open_store() -> Iterator["Store"]:
    from sqlalchemy.exc import OperationalError

    from bot.engine.library import discover
    from bot.operating.startup import bring_up_to_date
    from bot.service.store import Store
    from bot.storage import database

    with database_url() as url:
        if backup := bring_up_to_date(url):
            typer.echo(f"Upgraded the database. It was backed up first, to {backup}", err=True)
        try:
            with closing(Store(url, discover())) as store:
                yield store
        except OperationalError as error:
            raise Refusal(f"The database failed ({database.cause_of(error)}). Try again.") from None


def choose_game(store: "Store", number: int | None) -> int:
    from sqlalchemy import select

    from models import GameRecord

    columns = GameRecord.id, GameRecord.name, GameRecord.phase, GameRecord.guild_id
    with store.reader.connect() as connection:
        games = connection.execute(select(*columns).order_by(GameRecord.id)).all()
    if not games:
        raise Refusal("The database has no game. Check DATABASE_URL.")
    if matching := [game for game in games if game.id == number or (number is None and len(games) == 1)]:
        return int(matching[0].id)
    listed = (f"  {game.id}: {game.name} ({game.phase}, in server {game.guild_id})" for game in games)
    problem = "The database has several games" if number is None else f"There is no game {number}"
    raise Refusal("\n".join([f"{problem}. Choose one with --game:", *listed]))


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Standard output if left out. A .gz is compressed.")] = None,
    game: GameNumber = None,
    what: Annotated[
        What, typer.Option(help="The game as JSON, its rules as Markdown, or its ledger as CSV.")
    ] = What.GAME,
    public: Annotated[bool, typer.Option("--public", help="Leave out every secret.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a game to a file, complete with its secrets. The bot may be running."""
    import gzip

    from sqlalchemy import select

    from bot.archive import exports, secrecy
    from bot.archive.publishing import replacing
    from bot.archive.queries import Document
    from bot.service.shards import Heartbeats
    from models.archive import Arrival

    with open_store() as store:
        if file and file.exists() and not file.is_file():
            raise Refusal(f"{file} is not a file. Give a name such as game.json, or none for standard output.")
        if file and file.exists() and not force:
            raise Refusal(f"{file} exists. Choose another name, or replace it with --force.")
        has_secrets = what is What.GAME and not public
        with store.read(choose_game(store, game), datetime.now(UTC)) as chosen, ExitStack() as opened:
            to: IO[bytes] | gzip.GzipFile = (
                opened.enter_context(replacing(file, 0o600 if has_secrets else 0o666)) if file else sys.stdout.buffer
            )
            if file and file.suffix == ".gz":
                to = opened.enter_context(gzip.GzipFile("", "wb", 6, to))
            if what is What.GAME:
                session = chosen.state.session
                since = session.scalar(select(Arrival.since).where(Arrival.game_id == chosen.record.id))
                as_of = since or Heartbeats(session).last_for(chosen.record.guild_id) or chosen.now
                (secrecy.public_stream if public else exports.stream)(chosen, as_of).write(to)
            else:
                chosen.hooks.ask(
                    Document("rules" if what is What.RULES else "ledger", lambda text: to.write(text.encode()))
                )
        if file is None:
            return
        warning = " It holds the game's secrets: keep it from the players." if has_secrets else ""
        typer.echo(f"Wrote {file}.{warning}")


@app.command("import")
def import_(
    file: ExportFile,
    server: Annotated[int | None, typer.Option(min=1, max=2**63 - 1, help="The id of its new server.")] = None,
    channel: Annotated[int | None, typer.Option(min=1, max=2**63 - 1, help="The id of its new channel.")] = None,
) -> None:
    """Restore an exported game, where it was or in another server. The bot may be running."""
    from bot.archive import exports
    from bot.archive.restoring import restore

    with open_store() as store:
        restored = restore(store, exports.read(file.read_bytes()), server, channel)
    for note in restored.notes:
        typer.echo(unescape(note))
    typer.echo(f"Imported {restored.name} as game {restored.game_id}. The bot takes it up within five minutes.")


@app.command()
def site(
    folder: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("site"), game: GameNumber = None
) -> None:
    """Write a game's public record as a static site, or bring one up to date."""
    from bot.archive.publishing import publish

    with open_store() as store:
        files = publish(store, choose_game(store, game), datetime.now(UTC), folder)
    typer.echo(f"The site's {files} files are up to date. Open {folder / 'index.html'}")


@app.command()
def verify(
    file: ExportFile,
    digests: Annotated[list[str] | None, typer.Option("--hash", help="The hash that the bot posted.")] = None,
    seeds: Annotated[list[str] | None, typer.Option("--seed", help="The seed, if the export lacks it.")] = None,
) -> None:
    """Check every roll of an export against the game's seed. Exits 1 unless all are checked and sound."""
    from bot.archive import exports, fairness

    def copied(typed: list[str] | None) -> list[str]:
        return [each.strip(" `.").lower() for each in typed or ()]

    with stopping_with_the_cause():
        findings = fairness.verify(exports.read(file.read_bytes()), copied(seeds), copied(digests))
        if faults := findings.faults:
            more = [f"And {len(faults) - _MOST_FAULTS} more."] if len(faults) > _MOST_FAULTS else []
            raise Refusal("\n".join([*faults[:_MOST_FAULTS], *more, "FAILED: this record does not match its dice."]))
        for each in findings.promises:
            if each.seed:
                typer.echo(f"Checked {count(each.rolls, 'roll')} against the seed with the hash {each.digest}.")
        if unchecked := [each for each in findings.promises if not each.seed and each.rolls]:
            raise Refusal(
                f"Could not check {count(sum(each.rolls for each in unchecked), 'roll')}: the export lacks the seed "
                f"with the hash {unchecked[0].digest}. The bot posts it when the game ends; give it with --seed."
            )
    # Whoever altered an export could add a seed of their own to it, so every hash must be the channel's.
    unseen = [each.digest for each in findings.promises if each.rolls and each.digest not in copied(digests)]
    if digests and unseen:
        typer.echo(
            f"The game also used a seed with the hash {unseen[0]}. If the bot posted it, add it with --hash.", err=True
        )
        raise typer.Exit(1)
    typer.echo("Every roll is sound." + ("" if digests else " Compare the hash with the one posted in the channel."))


@app.command()
def rules(
    file: Annotated[Path, typer.Argument(help="A rulebook: a document, a table, JSON or YAML, or a zip or folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of {number, title, text, …}.")] = False,
    way: Annotated[int | None, typer.Option("--reading", help="If it asks how to read the file, the answer.")] = None,
) -> None:
    """Show how `/admin import` would read a rulebook. It needs no database."""
    from bot.archive import rulebooks

    with stopping_with_the_cause():
        try:
            reading = rulebooks.read_rulebook(rulebooks.text_at(file), way)
        except rulebooks.Unsure as unsure:
            raise Refusal(f"{unsure}\nGive its number with --reading.") from None
    if as_json:
        typer.echo(rulebooks.as_json(rulebooks.as_book(reading)))
    else:
        listed = (
            f"{rule.shown}. {rule.own_title}".strip() + f"\n{rule.text}".rstrip() + "\n" for rule in reading.entries
        )
        sys.stdout.buffer.write("\n".join([*listed, f"{count(len(reading.rules), 'rule')}.\n"]).encode())
    _report(reading.notes, reading.doubts)


@app.command()
def roster(
    file: Annotated[Path, typer.Argument(help="A table or a list: text, CSV, HTML, YAML, JSON, .xlsx or .ods.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of {name, balances, possessions, …}.")] = False,
    names: Annotated[int | None, typer.Option(help="If it asks which column has the names, the answer.")] = None,
    skip: Annotated[bool, typer.Option("--skip", help="Skip impossible cells, and name them.")] = False,
) -> None:
    """Show how `/admin import` would read a roster. It needs no database."""
    from bot.archive import rosters, spreadsheets
    from bot.archive.possessions import read_possessions
    from bot.archive.rosters import printing

    with stopping_with_the_cause():
        try:
            read = rosters.read_roster(spreadsheets.text_of(Upload.of(file)), lambda _: False, names=names, skip=skip)
            owned = read_possessions(read.people, lambda _: False, read)
        except rosters.UnclearNames as refusal:
            raise Refusal(f"{refusal}\nTo choose one, give its number with --names.") from None
        except rosters.Impossible as refusal:
            raise Refusal(f"{refusal} To read the rest without it, add --skip.") from None
    sys.stdout.buffer.write((printing.as_json if as_json else printing.as_text)(read.people, owned).encode())
    _report([*(read.faults or ()), *read.notes], read.doubts)


@app.command()
def history(file: Annotated[Path, typer.Argument(help="A rulebook in a git repository.")]) -> None:
    """Print the past versions of a rulebook's rules, from git, for `/admin import what:history`."""
    from bot.archive.history import git_log

    notes: list[str] = []
    with stopping_with_the_cause():
        sys.stdout.buffer.write(git_log.as_json(file.absolute(), notes).encode())
    _report(notes)


def _report(notes: Sequence[str], doubts: Sequence[str] = ()) -> None:
    """Print to standard error what was skipped, and last, where it is seen, why the reading may be wrong."""
    for line in (*notes, *(f"WARNING, this may be misread. {doubt}" for doubt in doubts)):
        typer.echo(unescape(line), err=True)


def text_of(file: Path) -> str:
    """Return a file's text, decoded and limited in size as an upload is."""
    return Upload.of(file).document()
