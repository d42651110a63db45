"""Lends the roster to the effects language: seats, lists of players, and their joining, leaving and going inactive."""

from collections.abc import Iterable
from fractions import Fraction

from bot.api import Act, Attempt, Game, Order, Refusal, Value, players
from bot.api.effects import interventions
from cogs.core.roster.inactivity import GoInactive, set_inactive
from cogs.core.roster.rules import (
    Join,
    Joined,
    Leaving,
    WentInactive,
    active_humans,
    following,
    inactivity,
    join,
    joining,
    number_seats,
    roster,
)
from models import Player


def _move_seat(game: Game, player: Player, place: Fraction) -> None:
    others = [each for each in players.seated(game) if each is not player]
    if place.denominator != 1 or not 1 <= place <= len(others) + 1:
        raise Refusal(f"Seats run from 1 to {len(others) + 1}.")
    number_seats([*others[: int(place) - 1], player, *others[int(place) - 1 :]])


@roster.values("player")
def seat_values(_game: Game) -> Iterable[Value]:
    yield Value(("next player",), "player", lambda game, player: following(game, player)[0])
    yield Value(("seat",), "number", lambda _, player: Fraction(player.seat), _move_seat)
    yield Value(("inactive",), "yes/no", lambda _, player: player.inactive, set_inactive, narrates=True)


@roster.values("game")
def lists_of_players(_game: Game) -> Iterable[Value]:
    yield Value(("players", "everyone"), "list of player", lambda game, _: players.seated(game))
    yield Value(("active players",), "list of player", lambda game, _: active_humans(game))
    yield Value(
        ("former players",),
        "list of player",
        lambda game, _: [each for each in game.state.all(Player) if each.seat is None and each.human],
    )


@inactivity.verb("{player} goes inactive", "Bob goes inactive")
def make_inactive(game: Game, player: Player) -> None:
    set_inactive(game, player, True)


@interventions.forbiddable(
    roster, "a player joins [the game]", Join, name="text", returning="yes/no", **{"former player": "player"}
)
def _that_person(_game: Game, attempt: Join) -> dict[str, object]:
    return {"name": attempt.name, "returning": attempt.returning, "former player": attempt.former}


@roster.answers(interventions.SameAct)
def joining_as_an_event_or_an_action(game: Game, query: interventions.SameAct) -> Iterable[Attempt]:
    match query.attempt:
        case Join(caller=caller) if caller:
            yield join.act(game, caller)
        case Act(action=action, caller=caller) if caller and action is join:
            yield joining(game, caller)


@roster.event("a player is seated", Joined, player="player")
@roster.event("a player joins [the game]", Joined, player="player")
@roster.event("a player leaves [the game]", Leaving, Order.USUAL, player="player")
@interventions.forbiddable(inactivity, "a player goes inactive", GoInactive, player="player")
@inactivity.event("a player goes inactive", WentInactive, player="player")
def _that_player(_game: Game, fact: Joined | Leaving | GoInactive | WentInactive) -> dict[str, Player]:
    return {"player": fact.player}


@roster.event("a newcomer joins [the game]", Joined, player="player")
def _that_newcomer(_game: Game, joined: Joined) -> dict[str, Player] | None:
    return None if joined.returning else {"player": joined.player}
