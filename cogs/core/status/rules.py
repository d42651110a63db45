"""Starts the game, and declares what other mechanics can add to the status post and to `/me`."""

from dataclasses import dataclass

from bot.api import Button, Caller, Game, Mechanic, Picture, Query, Refusal, escape, lifecycle
from cogs.core.roster.rules import humans
from models import Phase, Player

game_status = Mechanic.load(__name__)


@dataclass(frozen=True)
class AboutMe(Query[str]):
    """Yield lines of Markdown for this player's `/me` page. Only that player sees them, so they may hold secrets."""

    player: Player


@dataclass(frozen=True)
class StatusLines(Query[str]):
    """Yield lines of Markdown for the status post, `/roster` and the site. Everyone sees them."""

    #: Whether to include the values that rules keep quietly, as bookkeeping.
    with_quiet: bool = True


@dataclass(frozen=True)
class Headlines(Query[str]):
    """Yield a line of Markdown to lead the status post, such as whose turn it is. It is also one of `StatusLines`."""


@dataclass(frozen=True)
class Shortcuts(Query[Button]):
    """Yield buttons to add to the status post and to every player's `/me` page."""


@dataclass(frozen=True)
class PublicPictures(Query[Picture]):
    """Yield pictures of the game as it stands, such as its board, for the site and the summary of an outage."""


@game_status.admin("start", "Start the game", frozenset({Phase.SETUP}))
def start(game: Game, _caller: Caller) -> str:
    """Start the game, as an admin. To offer this, post `start.button(label)`."""
    if not humans(game):
        raise Refusal("Nobody has a seat yet. Players take one with `/join`.")
    game.say(f"🎉 **{escape(game.record.name)}** has begun. `/propose` changes the rules, and `/help` tells the rest.")
    lifecycle.start(game)
    return "The game has begun."
