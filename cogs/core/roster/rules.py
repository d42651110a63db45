"""Seats, and who is active."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction

from bot.engine import players, prompts
from bot.engine.actions import NOT_ENDED, Access, Caller
from bot.engine.events import GameStarted, SettingChanged
from bot.engine.game import Game
from bot.engine.hooks import Fact, Order, Query
from bot.engine.mechanic import Mechanic, Scope
from bot.engine.refusal import MAX_PLAYERS, Refusal
from bot.engine.text import everyone, who
from bot.engine.timers import Waits
from bot.engine.vocabulary import Value
from models import Player, Prompt, Timer, TraitValue

roster = Mechanic.load(__name__)
inactivity = roster.rules["inactivity"]
idling = inactivity.timer("idling", "Goes inactive", waits=Waits.ON_A_PERSON, value=("player", "hours until inactive"))


@dataclass(frozen=True)
class Joined(Fact):
    player: Player
    returning: bool


@dataclass(frozen=True)
class Leaving(Fact):
    """They still have their seat and their things. Their business is wound up now."""

    player: Player


@dataclass(frozen=True)
class Left(Fact):
    player: Player


@dataclass(frozen=True)
class WentInactive(Fact):
    player: Player


@dataclass(frozen=True)
class Statuses(Query[str]):
    """Words for the roster to show beside a player."""

    player: Player


def humans(game: Game) -> list[Player]:
    return [player for player in players.seated(game) if player.human]


def active_humans(game: Game) -> list[Player]:
    return [player for player in humans(game) if not player.inactive]


def following(game: Game, player: Player | None) -> list[Player]:
    """Once round the roster, from the seat after theirs and ending with them. From nobody, it starts at the top."""
    order = players.seated(game)
    start = order.index(player) + 1 if player in order else 0
    return order[start:] + order[:start]


def seat(game: Game, name: str, *, user_id: int | None = None, played_by: Scope | None = None) -> Player:
    order, key = players.seated(game), played_by.key if played_by else None
    player = next((each for each in game.state.all(Player) if (each.user_id, each.played_by) == (user_id, key)), None)
    if player and player.seat:
        raise Refusal(f"{who(player)} is already playing.")
    if len(order) >= MAX_PLAYERS:
        raise Refusal(f"A game can have at most {MAX_PLAYERS} players.")
    name, place = players.free_name(game, name), len(order) + 1
    returning = player is not None and game.record.started_at is not None
    if player:
        player.name, player.seat, player.joined_at = name, place, game.now
    else:
        player = game.state.add(Player(user_id=user_id, played_by=key, name=name, seat=place, joined_at=game.now))
    game.say(f"{who(player)} {'rejoins' if returning else 'joins'} the game, in seat {place}.")
    if game.record.started_at:
        stir(game, player)
    game.hooks.report(Joined(player, returning))
    return player


def unseat(game: Game, player: Player) -> None:
    game.say(f"{who(player)} leaves the game.")
    game.hooks.report(Leaving(player))
    game.hooks.settle()
    stand_down(game, player)
    for row in game.state.all(TraitValue):
        if row.owner_id == player.id:
            game.state.remove(row)
    for timer in game.state.all(Timer):
        if timer.subject_id == player.id:
            game.state.remove(timer)
    game.hooks.report(Left(player))


def stand_down(game: Game, player: Player) -> None:
    """Give up the seat and nothing else."""
    for prompt in game.state.all(Prompt):
        prompts.excuse(game, prompt, player)
    player.seat, player.inactive = None, False
    _number_seats(players.seated(game))


def _number_seats(order: list[Player]) -> None:
    for place, player in enumerate(order, 1):
        player.seat = place


@roster.action("join", "Take a seat in the game", access=Access.ANYONE, phases=NOT_ENDED, weight=1)
def join(game: Game, caller: Caller) -> str:
    player = seat(game, caller.name, user_id=caller.user_id)
    player.admin = game.is_admin(caller)
    return f"Welcome! You have seat {player.seat}. `/todo` shows what waits on you, and `/help` how to play."


@roster.action("leave", "Leave the game; your things return to the bank", phases=NOT_ENDED, weight=0.02)
def leave(game: Game, player: Player) -> str:
    unseat(game, player)
    return "You have left the game. `/join` gives you a new seat."


def stir(game: Game, player: Player) -> None:
    """They voted, proposed or joined."""
    if not player.human or not inactivity.in_force(game):
        return
    if player.inactive:
        player.inactive = False
        inactivity.say(game, f"{who(player)} is active again.")
    idling.start(game, player, game.settings.duration("inactivity.period"))


@idling.fires
def time_out(game: Game, player_id: int) -> None:
    """Founders share a clock, and are named in one line."""
    go_inactive(game, [each for each in humans(game) if each.id == player_id or idling.due(game, each) == game.now])


def go_inactive(game: Game, idle: list[Player]) -> None:
    for player in idle:
        idling.cancel(game, player)
    if idle := [player for player in idle if not player.inactive]:
        inactivity.say(
            game, f"{everyone(idle)} {'are' if idle[1:] else 'is'} inactive until their next vote or proposal."
        )
    for player in idle:
        player.inactive = True
        game.hooks.report(WentInactive(player))


@inactivity.on_start
def start_the_clocks(game: Game) -> None:
    for player in humans(game):
        stir(game, player)


@inactivity.on_stop
def wake_everyone(game: Game, _for_good: bool) -> None:
    for player in humans(game):
        player.inactive = False


@inactivity.on(SettingChanged)
def apply_the_new_period(game: Game, changed: SettingChanged) -> None:
    """Clocks that are running keep their start, and take the new length."""
    if changed.key != "inactivity.period":
        return
    longer_by = game.settings.duration(changed.key) - game.library.settings[changed.key].read(changed.before)
    for player in humans(game):
        if due := idling.due(game, player):
            idling.start(game, player, max(due + longer_by - game.clock, timedelta(0)))


@roster.on(GameStarted, Order.FIRST)
def count_founders_as_equals(game: Game, _started: GameStarted) -> None:
    for player in players.seated(game):
        player.joined_at = game.now


@roster.answers(Statuses)
def standing(game: Game, query: Statuses) -> Iterable[str]:
    player = query.player
    yield from (word for word, holds in (("inactive", player.inactive), ("Scribe", player.admin)) if holds)
    for trait in game.library.traits.values():
        if trait.shown and trait.scope.in_force(game) and trait.get(game, player):
            yield trait.name


def _move_seat(game: Game, player: Player, place: Fraction) -> None:
    others = [each for each in players.seated(game) if each is not player]
    if place.denominator != 1 or not 1 <= place <= len(others) + 1:
        raise Refusal(f"Seats run from 1 to {len(others) + 1}.")
    _number_seats([*others[: int(place) - 1], player, *others[int(place) - 1 :]])


def _set_inactive(game: Game, player: Player, inactive: bool) -> None:
    inactivity.require(game)
    if not player.human:
        raise Refusal("A virtual player is never inactive.")
    if inactive:
        go_inactive(game, [player])
    else:
        stir(game, player)


@roster.values("player")
def seat_values(_game: Game) -> Iterable[Value]:
    yield Value(("next player",), "player", lambda game, player: following(game, player)[0])
    yield Value(("seat",), "number", lambda _, player: Fraction(player.seat), _move_seat)
    yield Value(("inactive",), "yes/no", lambda _, player: player.inactive, _set_inactive)


@roster.invariant
def seats_count_from_one(game: Game) -> Iterable[str]:
    seats = [player.seat for player in players.seated(game)]
    if seats != list(range(1, len(seats) + 1)):
        yield f"the seats are numbered {seats}"


@roster.values("game")
def lists_of_players(_game: Game) -> Iterable[Value]:
    yield Value(("players", "everyone"), "list of player", lambda game, _: players.seated(game))
    yield Value(("active players",), "list of player", lambda game, _: active_humans(game))


@roster.event("a player joins", Joined, player="player")
@roster.event("a player leaves", Leaving, Order.USUAL, player="player")
@inactivity.event("a player goes inactive", WentInactive, player="player")
def _that_player(_game: Game, fact: Joined | Leaving | WentInactive) -> dict[str, Player]:
    return {"player": fact.player}
