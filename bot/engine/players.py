"""Lists a game's players, and finds one by name."""

import re
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

from bot.engine.actions import Arg, Caller, Option
from bot.text.markdown import one_line, who
from bot.text.names import fold, look_up
from bot.text.refusal import Refusal
from models import Player
from models.games import NOBODY as NOBODY

if TYPE_CHECKING:
    from bot.engine.game import Game

_MENTION = re.compile(r"<@!?(\d{1,20})>")


def is_someone(user_id: int | None) -> bool:
    """Return whether a player's user id is a real Discord user's, and not a virtual player's or an unclaimed seat's."""
    return user_id is not None and user_id < NOBODY


def seated(game: "Game") -> list[Player]:
    """Return the players who have a seat, virtual and inactive ones included, in roster order."""

    def arrange() -> list[Player]:
        return sorted((each for each in game.state.all(Player) if each.seat), key=lambda each: each.seat or 0)

    return list(game.state.memo("seated", (Player,), arrange))


def named(game: "Game", typed: str) -> Player:
    """Return the seated player whose name or mention was typed, or refuse with a hint."""
    if mention := _MENTION.fullmatch(typed.strip()):
        player = game.state.find(Player, int(mention[1]))
        if player is None or player.seat is None:
            raise Refusal(f"{who(player)} has left the game." if player else "The person mentioned is not a player.")
        return player
    players = seated(game)
    names = [(player.name, player) for player in players]
    names += [(f"@{player.name}", player) for player in players]
    names += [(word, player) for player in players if not player.human for word in player.name.split()]
    try:
        return look_up(typed, names, "player")
    except Refusal:
        check_is_no_leaver(game, typed)
        raise


def check_is_no_leaver(game: "Game", typed: str) -> None:
    """Refuse, saying that they have left, if a name that no seated player has is a former player's."""
    for each in game.state.all(Player):
        if each.human and not each.seat and fold(each.name) == fold(typed.strip().removeprefix("@")):
            raise Refusal(f"{who(each)} has left the game.")


def named_if_any(game: "Game", typed: str) -> Player | None:
    """Return the seated player whom a text names, or None if it is empty or names something else."""
    try:
        return named(game, typed) if typed else None
    except Refusal:
        return None


def free_name(game: "Game", wanted: str, player: Player | None = None) -> str:
    """Return `wanted` as a name that no seated player but `player` has, by adding a number such as "(2)" if need be."""
    name = one_line(wanted)[:32] if fold(one_line(wanted)) else "Player"
    taken = {fold(other.name) for other in seated(game) if other is not player}
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if fold(candidate) not in taken)


def update_from_caller(game: "Game", caller: Caller) -> None:
    """Update the stored name and admin flag of the caller's player. The engine does this before each action."""
    player = game.player_of(caller)
    if player is None or (player.name == caller.name and player.admin == game.is_admin(caller)):
        return
    with game.entry("recognise", caller.user_id):
        before = who(player), player.admin
        player.name, player.admin = free_name(game, caller.name, player), game.is_admin(caller)
        if who(player) != before[0]:
            game.note(f"{before[0]} is now called {who(player)}.")
        if (who(player), player.admin) != before:
            game.show_status()


def as_options(players: Iterable[Player]) -> list[Option]:
    """Return players as suggestions for an `Arg`."""
    return [Option(player.name, player.name) for player in players]


#: The `Arg` for a seated player.
ANY_PLAYER = Arg("A player", named, lambda game, _: as_options(seated(game)))
#: The `Arg` for a seated player that does not suggest the caller. The action must still refuse them if they are typed.
OTHER_PLAYER = Arg("Another player", named, lambda game, me: as_options(p for p in seated(game) if p is not me))
