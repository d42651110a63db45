"""Declares what other mechanics can add to `/todo`, and lets a player choose how to be notified."""

from dataclasses import dataclass
from typing import Annotated

from bot.api import ANY_PHASE, Game, Mechanic, Message, Query, flag
from models import Player
from models.games import Visit

to_do = Mechanic.load(__name__)


@dataclass(frozen=True)
class Todo(Query[Message]):
    """Yield a `Message` for each thing that waits on this player, with the buttons that deal with it."""

    player: Player


@dataclass(frozen=True)
class AdminTodo(Query[Message]):
    """Yield a `Message` for each thing that waits on an admin, with the buttons that deal with it."""


@dataclass(frozen=True)
class News(Query[str]):
    """Yield a line of Markdown for each great event since a player's visit, such as a new round, to open `/todo`."""

    since: Visit


@dataclass(frozen=True)
class TurnsAreWaitedFor(Query[bool]):
    """Yield True if players wait between turns, so that `/notify` offers a ping for the end of the wait.

    Your mechanic sends that ping, to players whose `wants_turn_pings` is set.
    """


@to_do.action("notify", "Choose how the bot reaches you", phases=ANY_PHASE, personal=True)
def notify(
    game: Game,
    player: Player,
    proposals: Annotated[bool | None, flag("Ping me when a proposal is posted")] = None,
    dms: Annotated[bool | None, flag("Send me a copy of private notices by DM")] = None,
    turns: Annotated[bool | None, flag("Ping me when my wait for a turn is over")] = None,
) -> Message:
    """Show or change how the bot reaches a player. To offer this, post `notify.button(label)`."""
    player.wants_pings = player.wants_pings if proposals is None else proposals
    player.wants_dms = player.wants_dms if dms is None else dms
    player.wants_turn_pings = player.wants_turn_pings if turns is None else turns
    state, has_waits = {True: "on", False: "off"}, game.hooks.ask(TurnsAreWaitedFor())
    about_turns = f" Pings for your turn are **{state[player.wants_turn_pings]}**." if has_waits else ""
    switch = notify.pager(turns=not player.wants_turn_pings)(
        "No ping for my turn" if player.wants_turn_pings else "Ping me for my turn"
    )
    return Message(
        f"Pings for new proposals are **{state[player.wants_pings]}**. Copies by DM are **{state[player.wants_dms]}**."
        + about_turns,
        buttons=(
            notify.pager(proposals=not player.wants_pings)(f"Turn pings {state[not player.wants_pings]}"),
            notify.pager(dms=not player.wants_dms)(f"Turn DMs {state[not player.wants_dms]}"),
            *([switch] if has_waits else []),
        ),
    )
