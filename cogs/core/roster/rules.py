"""Seats and unseats players, and marks them active. `inactivity` deals with those who go quiet."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Annotated

from bot.api import (
    MAX_PLAYERS,
    NOT_ENDED,
    Access,
    Arg,
    Attempt,
    Caller,
    CardsOutdated,
    Fact,
    Game,
    GameStarted,
    Mechanic,
    Order,
    Query,
    Refusal,
    Scope,
    Waits,
    fold,
    forgetting,
    players,
    prompts,
    who,
)
from bot.api.effects import events, times, variables
from models import Player, Prompt, Timer, TraitValue

roster = Mechanic.load(__name__)
inactivity = roster.rules["inactivity"]
#: `idling.due(game, player)` is when the player will go inactive.
idling = inactivity.timer("idling", "Goes inactive", waits=Waits.ON_A_PERSON, value=("player", "hours until inactive"))
#: A newcomer gives this as their `claim` to say that none of the unclaimed seats is theirs.
NEW_SEAT = "a new seat"
#: This is set only for a player who has rejoined. For the others, `joined_at` is also their first joining.
_first_joined = roster.trait("first joined", "number", Fraction(0), lent=False, lasting=True)
#: For a player who has left, the seconds that each of their lasting timers had to run, as JSON by kind of timer.
_stopped_timers = roster.trait("stopped timers", "text", "{}", lent=False, lasting=True)


@dataclass(frozen=True)
class Join(Attempt):
    """A person is about to take a new seat with `/join`. `returning` is true if they have had one before."""

    name: str
    returning: bool
    #: This is who they were, if they are returning.
    former: Player | None = None
    #: This is None if a rule is reserving the seat.
    caller: Caller | None = None


@dataclass(frozen=True)
class Joined(Fact):
    """A player has taken a seat. `returning` is true if they had left this game and have rejoined since it started."""

    player: Player
    returning: bool


@dataclass(frozen=True)
class Leaving(Fact):
    """A player is about to leave, and still has their seat and their things. Close any business of theirs here."""

    player: Player


@dataclass(frozen=True)
class Left(Fact):
    """A player has left. Their seat, holdings, traits and timers are gone, but for those that await their return."""

    player: Player


@dataclass(frozen=True)
class WentInactive(Fact):
    """A player has become inactive, usually by neither voting nor proposing for `inactivity.period`."""

    player: Player


@dataclass(frozen=True)
class Statuses(Query[str]):
    """Yield words of Markdown, such as "inactive", to show beside this player's name. Everyone sees them."""

    player: Player


def humans(game: Game) -> list[Player]:
    """Return the seated players who are not virtual, in order of seat."""
    return [player for player in players.seated(game) if player.human]


def active_humans(game: Game) -> list[Player]:
    """Return the seated humans who are not inactive, in order of seat."""
    return [player for player in humans(game) if not player.inactive]


def following(game: Game, player: Player | None) -> list[Player]:
    """Return every seated player in turn order, starting after `player` and ending with them.

    If `player` is None or has no seat, the list starts at the first seat.
    """
    order = players.seated(game)
    start = order.index(player) + 1 if player in order else 0
    return order[start:] + order[:start]


def seat(game: Game, name: str, *, user_id: int | None = None, played_by: Scope | None = None) -> Player:
    """Give someone the last seat, announce it, report `Joined`, and return the player.

    Pass `user_id` for a person, or for a virtual player pass the rule that plays them as `played_by`. A virtual player
    takes over an unclaimed seat with their name instead, if there is one.
    """
    order, key = players.seated(game), played_by.key if played_by else None
    if user_id and (stand_in := forgetting.stand_in_for(game, user_id)):
        stand_in.user_id = user_id
    player = next((each for each in game.state.all(Player) if (each.user_id, each.played_by) == (user_id, key)), None)
    if player and player.seat:
        raise Refusal(f"{who(player)} is already playing.")
    if played_by is None and sum(each.human for each in order) >= MAX_PLAYERS:
        raise Refusal(f"A game can have at most {MAX_PLAYERS} players.")
    if played_by and player is None and (reserved := _reserved_for(game, name)):
        reserved.user_id, reserved.played_by = None, key
        idling.cancel(game, reserved)
        return reserved
    name, place = players.free_name(game, name), len(order) + 1
    returning = player is not None and game.record.started_at is not None
    if player:
        if returning:
            _first_joined.set(game, player, first_joined(game, player))
        player.name, player.seat, player.joined_at = name, place, game.now
        _resume_timers(game, player)
    else:
        player = game.state.add(Player(user_id=user_id, played_by=key, name=name, seat=place, joined_at=game.now))
    game.say(f"{who(player)} {'rejoins' if returning else 'joins'} the game, in seat {place}.")
    if game.record.started_at:
        mark_active(game, player)
    game.hooks.report(Joined(player, returning))
    return player


def first_joined(game: Game, player: Player) -> Fraction:
    """Return when the player first joined, whether or not they have left since, as a time of the effects language."""
    return _first_joined.get(game, player) or times.of_moment(player.joined_at)


def has_rejoined(game: Game, player: Player) -> bool:
    """Return whether the player has left and come back since the game started."""
    return bool(_first_joined.get(game, player))


def reserve(game: Game, name: str) -> Player:
    """Seat a player who has no Discord account attached yet. A person claims the seat with `/join`."""
    return seat(game, name, user_id=players.NOBODY + game.state.last_id + 1)


def is_unclaimed(player: Player) -> bool:
    """Return whether this is a seat from `reserve` that nobody has claimed."""
    return player.human and not players.is_someone(player.user_id) and not player.fingerprint


def unclaimed(game: Game) -> list[Player]:
    return list(filter(is_unclaimed, players.seated(game)))


def _reserved_for(game: Game, name: str) -> Player | None:
    return next((player for player in unclaimed(game) if fold(player.name) == fold(name)), None)


def hand_over(game: Game, player: Player, user_id: int, name: str) -> None:
    """Give an existing seat to this Discord user, with all its holdings and its history, and announce it."""
    if not player.human:
        raise Refusal(f"{who(player)} is a virtual player.")
    if earlier := game.state.find(Player, user_id):
        if earlier.seat:
            raise Refusal(f"{who(earlier)} is already playing, and must leave that seat before taking another.")
        earlier.user_id = players.NOBODY + earlier.id
    before = who(player)
    player.user_id, player.name, player.admin = user_id, players.free_name(game, name, player), False
    player.wants_pings = player.wants_turn_pings = player.wants_dms = False
    game.say(f"{who(player)} takes {'their' if who(player) == before else f'{before}’s'} seat, number {player.seat}.")
    if game.record.started_at:
        mark_active(game, player)
    game.hooks.report(CardsOutdated())


def unseat(game: Game, player: Player, *, is_removed: bool = False) -> None:
    """Remove a player: announce it, report `Leaving`, delete their traits and timers, and report `Left`.

    Leaving must never pay, so they keep what is `lasting`, their history, and the values that players' rules gave them.
    """
    game.say(f"{who(player)} {'is removed from' if is_removed else 'leaves'} the game.")
    game.hooks.report(Leaving(player))
    game.hooks.settle()
    stand_down(game, player)
    for row in game.state.all(TraitValue):
        if row.owner_id == player.id and not _outlasts_leaving(game, row.name):
            game.state.remove(row)
    _stop_timers(game, player)
    game.hooks.report(Left(player))


def _outlasts_leaving(game: Game, name: str) -> bool:
    trait = game.library.traits.get(name)
    return trait.lasting if trait else name.startswith((events.RECORD, variables.OWN))


def _stop_timers(game: Game, player: Player) -> None:
    left = {}
    for timer in game.state.all(Timer):
        if timer.subject_id == player.id:
            if game.library.timers[timer.kind].lasting:
                left[timer.kind] = (timer.due - (timer.asleep_since or game.clock)).total_seconds()
            game.state.remove(timer)
    _stopped_timers.set(game, player, json.dumps(left, sort_keys=True))


def _resume_timers(game: Game, player: Player) -> None:
    for kind, seconds in json.loads(_stopped_timers.get(game, player)).items():
        game.library.timers[kind].start(game, player, timedelta(seconds=seconds))
    _stopped_timers.set(game, player, _stopped_timers.default)


def stand_down(game: Game, player: Player) -> None:
    """Take away the player's seat and stop waiting for their answers, unannounced.

    Unlike `unseat`, this reports nothing, and leaves their holdings, traits and timers for their return.
    """
    for prompt in game.state.all(Prompt):
        prompts.excuse(game, prompt, player)
    player.seat, player.inactive = None, False
    number_seats(players.seated(game))


def number_seats(order: list[Player]) -> None:
    """Number these players' seats from 1, in this order. Pass every seated player."""
    for place, player in enumerate(order, 1):
        player.seat = place


def _read_seat(game: Game, typed: str) -> Player | str:
    if fold(typed) == NEW_SEAT:
        return NEW_SEAT
    player = players.named(game, typed)
    if not is_unclaimed(player):
        raise Refusal(f"{who(player)}'s seat is taken. If it is yours, an admin can hand it over with `/admin add`.")
    return player


SEAT = Arg(
    "To claim a seat from an imported roster: its name", _read_seat, lambda game, _: players.as_options(unclaimed(game))
)


def joining(game: Game, caller: Caller) -> Join:
    """Return this person's attempt to take a new seat."""
    former = forgetting.stand_in_for(game, caller.user_id) or game.state.find(Player, caller.user_id)
    return Join(caller.name, bool(former), former, caller)


@roster.action(
    "join", "Take a seat in the game", access=Access.ANYONE, phases=NOT_ENDED, weight=1, says="joins [the game]"
)
def join(game: Game, caller: Caller, claim: Annotated[Player | str | None, SEAT] = None) -> str:
    """Take a new seat or claim a reserved one. To offer this, post `join.button(label)`."""
    stand_in = forgetting.stand_in_for(game, caller.user_id)
    claim = stand_in if stand_in and stand_in.seat else claim or _reserved_for(game, caller.name)
    if claim is None and not game.player_of(caller) and (waiting := unclaimed(game)):
        buttons = [join.button(each.name, "open", claim=f"<@{each.user_id}>") for each in waiting[:24]]
        others = " `/join claim:` has them all." if waiting[24:] else ""
        raise Refusal(f"Is one of these seats yours?{others}", *buttons, join.button("No, I am new", claim=NEW_SEAT))
    if isinstance(claim, Player):
        hand_over(game, claim, caller.user_id, caller.name)
    elif not game.player_of(caller):
        game.hooks.insist(joining(game, caller))
    player = claim if isinstance(claim, Player) else seat(game, caller.name, user_id=caller.user_id)
    player.admin = game.is_admin(caller)
    return f"Welcome! You have seat {player.seat}. `/todo` shows what waits on you, and `/help` how to play."


@roster.action(
    "leave", "Leave the game; your things return to the bank", phases=NOT_ENDED, weight=0.02, says="leaves [the game]"
)
def leave(game: Game, player: Player) -> str:
    unseat(game, player)
    return "You have left the game. `/join` gives you a new seat."


def mark_active(game: Game, player: Player) -> None:
    """Make a human player active and restart their inactivity timer. Voting, proposing and joining all call this."""
    if not player.human or not inactivity.in_force(game):
        return
    if player.inactive:
        player.inactive = False
        inactivity.say(game, f"{who(player)} is active again.")
    idling.start(game, player, game.settings.duration("inactivity.period"))


@roster.on(GameStarted, Order.FIRST)
def count_founders_as_equals(game: Game, _started: GameStarted) -> None:
    for player in players.seated(game):
        player.joined_at = game.now


@roster.answers(Statuses)
def activity_statuses(game: Game, query: Statuses) -> Iterable[str]:
    player = query.player
    words = {"unclaimed": is_unclaimed(player), "inactive": player.inactive, "Scribe": player.admin}
    yield from (word for word, holds in words.items() if holds)
    for trait in game.library.traits.values():
        if trait.shown and trait.scope.in_force(game) and trait.get(game, player):
            yield trait.name


@roster.invariant
def seats_count_from_one(game: Game) -> Iterable[str]:
    seats = [player.seat for player in players.seated(game)]
    if seats != list(range(1, len(seats) + 1)):
        yield f"the seats are numbered {seats}"
