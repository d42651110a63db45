"""Lets a mechanic state which channels, roles and posts its game should have in the server.

A mechanic only states them. Delivery compares the statement with the server and mends the difference, so it is safe to
interrupt, and a deleted channel, a rewind or an import needs no code of its own.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from bot.engine.narration import Furnish
from bot.engine.players import is_someone
from bot.text.post_layout import Block
from models import Furnishing, PartChoice, Player

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The name of the part whose channel takes the cards that go with the proposals.
FORUM = "forum"


@dataclass(frozen=True)
class Wanted:
    """This describes one channel or role that a game should have."""

    #: This tells it from the others of its part, and is stored.
    key: str
    #: A "book" is a channel that only shows `blocks`, and a "private" channel is seen only by its `members`.
    kind: Literal["text", "book", "private", "forum", "role"]
    #: The name to make it with. An admin may rename it afterwards.
    name: str
    topic: str = ""
    #: The players who hold the role, or who can see the private channel.
    members: Sequence[Player] = ()
    blocks: Sequence[Block] = ()
    tags: Sequence[str] = ()
    #: Whether a role is made so that anyone can mention it. An admin may change that afterwards.
    mentionable: bool = False

    @property
    def user_ids(self) -> set[int]:
        """Return the Discord ids of the members who have one."""
        return {each.user_id for each in self.members if each.user_id and is_someone(each.user_id)}


@dataclass(eq=False)
class Part:
    """A part is one thing that `/game furnish` offers. Declare it with `Scope.part`."""

    name: str
    title: str
    #: A sentence that tells an admin what the part does.
    summary: str
    #: The permissions that it needs in the server, as Discord's screens name them.
    needs: tuple[str, ...] = ()
    #: The permissions that it needs where proposals are posted. Admins are told while one is missing.
    needs_with_proposals: tuple[str, ...] = ()
    #: The server is brought up to date whenever a row of one of these models changes.
    watches: tuple[type, ...] = ()
    #: Whether it is on until an admin chooses.
    default: bool = False
    listers: list[Callable[["Game"], Iterable[Wanted]]] = field(default_factory=list)

    def wants(self, lister: Callable[["Game"], Iterable[Wanted]]) -> Callable[["Game"], Iterable[Wanted]]:
        """Register the decorated `lister(game)`, which yields what should exist. It must change nothing."""
        self.listers.append(lister)
        return lister

    def wanted(self, game: "Game") -> list[Wanted]:
        """Return all that should exist for this part, which is nothing while it is off."""
        return [each for lister in self.listers for each in lister(game)] if self.is_on(game) else []

    def is_on(self, game: "Game") -> bool:
        """Return whether this game uses the part."""
        choice = game.state.find(PartChoice, self.name)
        return choice.on if choice else self.default

    def switch(self, game: "Game", on: bool) -> None:
        """Turn the part on or off, and have the server brought up to date."""
        (game.state.find(PartChoice, self.name) or game.state.add(PartChoice(part=self.name, on=on))).on = on
        game.lines.append(Furnish(self.name))

    def rows(self, game: "Game") -> list[Furnishing]:
        """Return the channels and roles that the bot has made or been given for this part."""
        return [each for each in game.state.all(Furnishing) if each.part == self.name]

    def row(self, game: "Game", key: str, kind: str) -> Furnishing:
        """Return the row for one of the part's channels or roles, adding it if there is none."""
        found = game.state.find(Furnishing, self.name, key)
        return found or game.state.add(Furnishing(part=self.name, key=key, kind=kind))

    def channel_id(self, game: "Game") -> int | None:
        """Return the id of the channel of a part that has just one, if the part is on and the channel is made."""
        row = game.state.find(Furnishing, self.name, "") if self.is_on(game) else None
        return row.discord_id if row else None


def outdated(game: "Game") -> list[Furnish]:
    """Return a request for each part that is on, and that watches something which this transaction has changed."""
    changed = {type(change.row) for change in game.state.changes}
    parts = game.library.parts.values()
    return [Furnish(part.name) for part in parts if not changed.isdisjoint(part.watches) and part.is_on(game)]


def notice_lost_roles(game: "Game", user_id: int, role_ids: Collection[int]) -> None:
    """Have a role granted again if this person has lost it. Discord shows someone's roles only when they act."""
    for row in game.state.all(Furnishing):
        if user_id in row.holders and user_id not in row.unsure and row.discord_id not in role_ids:
            row.unsure = sorted({*row.unsure, user_id})
            game.lines.append(Furnish(row.part))
