"""Defines `scribe forget`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.archive.cli import choose_game, open_store
from bot.config import Config
from bot.operating.cli import stop
from bot.text.markdown import count

app = typer.Typer()

_KEPT = "Backups, exports and what is already posted in Discord are not changed."


def _confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.echo(f"{question} This can't be undone.")
        if not typer.confirm("Go on?"):
            stop("Nothing was changed.")


@app.command()
def forget(
    user: Annotated[
        int | None, typer.Option(min=10**16, max=2**62, help="The Discord id of the person to erase.")
    ] = None,
    game: Annotated[int | None, typer.Option(help="The game to delete or, with --user, to erase them from.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask for confirmation.")] = False,
) -> None:
    """Erase a person from every game, or delete a game. The bot may be running."""
    from bot.archive.publishing import publish, unpublish
    from bot.service import forgetting
    from models import GameRecord

    if user is None and game is None:
        stop("Say whom to erase with --user ID, or which game to delete with --game N.")
    with open_store() as store:
        sites, chosen = Config().sites(), None if game is None else choose_game(store, game)
        games = [chosen or 0]
        if user is not None:
            games = forgetting.games_holding(store, user, None if chosen is None else GameRecord.id == chosen)
        if not games:
            stop(f"No game{' of that number' if chosen else ''} holds the id {user}. Nothing was changed.")
        for game_id in games:
            with store.read(game_id, datetime.now(UTC)) as each:
                typer.echo(f"  {game_id}: {each.record.name} ({each.phase}, in server {each.record.guild_id})")
        if user is None:
            _confirm("This deletes that game, with its whole record.", yes)
            forgetting.delete_games(store, games)
            if sites:
                unpublish(sites / str(chosen))
            typer.echo(f"Deleted game {chosen}. {_KEPT} Its channels and roles stay in the server.")
            return
        _confirm(f"User {user} leaves {count(len(games), 'game')}, and a stand-in takes their place.", yes)
        forgetting.forget_in(store, games, user, datetime.now(UTC))
        for folder in (sites / str(game_id) for game_id in games) if sites else ():
            if folder.exists():
                publish(store, int(folder.name), datetime.now(UTC), folder)
        typer.echo(f"Erased user {user} from {count(len(games), 'game')}. {_KEPT}")
        if forgetting.games_holding(store, user, GameRecord.id.in_(games)):
            typer.echo("The bot keeps the id until it has taken their roles back, within five minutes of running.")
