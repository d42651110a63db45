"""Records which channel an action was taken in, and reads the channels that rules name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.text.markdown import echo, escape
from bot.text.refusal import Refusal

if TYPE_CHECKING:
    from bot.engine.game import Game


@dataclass
class _Origin:
    #: The channel's mention and its name after a "#". It is empty for what a timer, a rule or an admin does.
    names: tuple[str, ...] = ()
    #: The id of the thread, or else of the channel, and whether both the person and the bot may post there.
    spot: tuple[int, bool] = (0, False)


@dataclass(frozen=True)
class Channel:
    """A rule names a channel by its mention, or by its name after a "#"."""

    name: str

    @property
    def shown(self) -> str:
        """Return the channel as Markdown."""
        return self.name if self.name.startswith("<") else escape(self.name)

    def is_here(self, game: "Game") -> bool:
        """Return whether a player is acting from this channel, or from a thread of it."""
        return self.name in game.scratch(_Origin).names

    def is_elsewhere(self, game: "Game") -> bool:
        """Return whether a player is acting from another channel. A thread counts as its channel."""
        names = game.scratch(_Origin).names
        return self == NOWHERE if names == _UNSAID else bool(names) and self.name not in names


#: Whatever a person does comes from outside this channel, and nothing that a rule does.
NOWHERE = Channel("")
_UNSAID = ("unsaid",)


def read_channel(_game: "Game", typed: str) -> Channel:
    """Return the channel that was typed as `#name` or as a mention, or refuse."""
    if not re.fullmatch(r"<#\d{1,20}>|#[^\s#]{1,100}", typed):
        raise Refusal(f"{echo(typed)} is not a channel. Write one like `#tavern`.")
    return Channel(typed.lower())


def set_origin(game: "Game", channel_id: int, name: str, thread_id: int = 0, can_post: bool = True) -> None:
    """Record the channel that this action comes from."""
    origin = game.scratch(_Origin)
    origin.names, origin.spot = (f"<#{channel_id}>", f"#{name.lower()}"), (thread_id or channel_id, can_post)


def set_in_person(game: "Game") -> None:
    """Record that a person takes this action, but neither inside nor outside any channel that a rule can name."""
    game.scratch(_Origin).names = _UNSAID


def where_asked(game: "Game") -> tuple[int, bool]:
    """Return the id of the channel or thread that this action comes from, and whether an answer can be posted there."""
    return game.scratch(_Origin).spot


@contextmanager
def from_no_channel(game: "Game") -> Iterator[None]:
    """Run a block that no channel confines, since a rule acts in it and not a person."""
    origin = game.scratch(_Origin)
    before, origin.names = origin.names, ()
    try:
        yield
    finally:
        origin.names = before
