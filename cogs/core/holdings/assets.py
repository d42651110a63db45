"""Lets a mechanic make something tradeable that is not a quantity or an item, such as a building."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.api import Attempt, Query
from models import Player


@dataclass(frozen=True)
class Asset:
    """An asset is one thing that `/give` and `/trade` can move, and whose owner another mechanic keeps track of."""

    #: Open offers store this key, so it must stay the same and differ from every thing's key.
    key: str
    #: What players call the asset, as plain text.
    name: str
    owners: tuple[Player, ...]
    #: Given the giver and the taker, this moves the asset.
    hand_over: Callable[[Player, Player], None]
    #: Given the giver and the taker, this returns why the asset can't move, or None if it can.
    objection: Callable[[Player, Player], str | None]
    #: It can also be typed as one of these. The first is unique, and any other is a name that a player may have chosen.
    aliases: tuple[str, ...] = ()
    #: Given the giver and the taker, this returns the attempt by which rules know the move, if they can name it.
    attempt: Callable[[Player, Player], Attempt] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Assets(Query[Asset]):
    """Yield an `Asset` for everything of your mechanic's that players can give or trade, whoever owns it."""
