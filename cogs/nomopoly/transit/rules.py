"""Runs the trains, which carry players who have boarded and hit those who are in the way."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.api import Button, Fact, Game, Mechanic, Message, Order, Refusal, SettingChanged, everyone, who
from cogs.nomopoly.axes.rules import wound
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Act, Deed, acting, offers
from cogs.nomopoly.board.goods import Outlet, Outlets, usable
from cogs.nomopoly.board.here import receipt
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Adrift, Arrived, Banished, Chain, Departed, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Opening, Timetable, opens, tidies, tidy, world_timer
from cogs.nomopoly.board.squares import BOARDS
from cogs.nomopoly.paint import rules as paint
from cogs.nomopoly.shops.rules import at_a_store
from models import Player
from models.nomopoly import Pawn, Square

transit = Mechanic.load(__name__)
trains, riding = transit.rules["trains"], transit.rules["train_ticket"]
TRAIN = PawnKind(trains, "train", lambda _, pawn: f"the {pawn.label}-train")
running = world_timer(trains, "running", "The trains may move", Timetable.TRAINS, every="trains.interval")
aboard = riding.trait("aboard a train", "yes/no", False, shown=True)
last_stop = trains.trait("last stop", "number", Fraction(0), of="piece", lent=False)
purse.follows(riding, "train_ticket.commission", "star.price", Fraction(3, 10))


@dataclass(frozen=True)
class RunOver(Fact):
    """A train has hit a player."""

    player: Player


def _next_stop(game: Game, train: Pawn) -> Square | None:
    """Return the next stop on the track that has a square. A train that is off the track starts from the first stop."""
    track, last = game.settings.value("trains.track"), last_stop.get(game, train)
    after = track.index(last) + 1 if last in track else 0
    return next(
        filter(None, (squares.numbered(game, train.label, each) for each in track[after:] + track[:after])), None
    )


def is_aboard(game: Game, player: Player) -> bool:
    square = pawns.whereabouts(game, player) if riding.in_force(game) and aboard.get(game, player) else None
    return square is not None and bool(TRAIN.on(game, square))


def _passengers(game: Game, train: Pawn) -> list[Player]:
    square = pawns.square_of(game, train)
    return [each for each in pawns.players_on(game, square) if is_aboard(game, each)] if square else []


def _run_to(game: Game, train: Pawn, stop: Square) -> None:
    riders, chain = _passengers(game, train), Chain()
    last_stop.set(game, train, Fraction(stop.number))
    moving.move(game, train, stop, How.RIDE, trains, chain=chain)
    pawns.routine(game, train)
    trains.narrate(
        game,
        f"🚂 {pawns.title(game, train)} runs to {squares.name(stop)}{f', with {everyone(riders)}' if riders else ''}.",
    )
    for player in riders:
        moving.move(game, pawns.of(game, player), stop, How.RIDE, riding, chain=chain)
    game.hooks.settle()


@opens(trains, Opening.TRANSIT)
def create_the_trains(game: Game) -> None:
    for name in BOARDS:
        game.hooks.report(Adrift(TRAIN.create(game, name, label=name)))


@trains.on(Adrift)
def go_to_the_next_stop(game: Game, adrift: Adrift) -> None:
    if TRAIN.covers(adrift.pawn) and (stop := _next_stop(game, adrift.pawn)):
        _run_to(game, adrift.pawn, stop)


@tidies(trains)
def keep_to_the_track(game: Game) -> None:
    for train in TRAIN.all(game):
        if square := pawns.square_of(game, train):
            last_stop.set(game, train, Fraction(square.number))
            if square.number in game.settings.value("trains.track"):
                continue
            if stop := _next_stop(game, train):
                _run_to(game, train, stop)
            else:
                train.square_id, train.adrift, train.moves = None, True, train.moves + 1
                trains.say(game, f"{pawns.title(game, train)} has no track, and waits off the board.")


@trains.on(SettingChanged)
def follow_the_track(game: Game, changed: SettingChanged) -> None:
    if changed.key == "trains.track" and TRAIN.all(game):
        tidy(game)


@running.fires
def perhaps_run(game: Game, _subject: int) -> None:
    for train in TRAIN.all(game):
        if (
            train.square_id
            and game.dice.chance(game.settings.number("trains.chance"), "train")
            and (stop := _next_stop(game, train))
        ):
            _run_to(game, train, stop)


@trains.on(Arrived, Landing.TRAIN)
def collide(game: Game, arrived: Arrived) -> None:
    square = arrived.square
    if TRAIN.covers(arrived.pawn):
        last_stop.set(game, arrived.pawn, Fraction(square.number))
    victims = (
        pawns.players_on(game, square) if TRAIN.covers(arrived.pawn) else [arrived.player] if arrived.player else []
    )
    for player in victims if TRAIN.on(game, square) else ():
        pawn = pawns.of(game, player)
        if is_aboard(game, player) or not arrived.chain.allows("train", pawn):
            continue
        wound(
            game,
            player,
            trains,
            f"🚂 A train hits {who(player)} on {squares.name(square)}.",
            game.settings.whole("trains.wounds"),
        )
        game.count("train hit")
        game.hooks.report(RunOver(player))
        moving.shift(
            game, pawn, squares.next_to(game, square, forward=False), How.PUSH, trains, "is thrown to", arrived.chain
        )
        if game.dice.chance(game.settings.number("trains.blood"), "blood") and paint.colours.in_force(game):
            paint.apply(game, square, paint.RED)
            trains.narrate(game, f"{squares.name(square)} is painted red.")


@riding.answers(Outlets)
def sell_tickets(game: Game, query: Outlets) -> Iterable[Outlet]:
    if query.thing.key == "train_ticket":
        yield at_a_store(
            game, query.player, purse.money(game), game.settings.whole("train_ticket.commission"), exclusive=True
        )


@usable(riding, "train_ticket", "board a train on a bordering square", Deed.LOCAL | Deed.MOVING)
def climb_aboard(game: Game, player: Player, square: Square) -> None:
    platform = next((each for each in squares.bordering(game, square) if TRAIN.on(game, each)), None)
    if platform is None:
        raise riding.refusal(game, "No train is on a square that borders yours.")
    aboard.set(game, player, True)
    moving.move(
        game,
        pawns.of(game, player),
        platform,
        How.RIDE,
        riding,
        f"🚂 {who(player)} boards the train on {squares.name(platform)}.",
        chosen=True,
    )


@riding.on(Departed, Order.FIRST)
@riding.on(Banished, Order.FIRST)
def fall_off(game: Game, change: Departed | Banished) -> None:
    player = pawns.player_of(game, change.pawn)
    if player and not (isinstance(change, Departed) and change.move.by is riding and change.move.how is How.RIDE):
        aboard.set(game, player, False)


@riding.on(Departed)
def leave_passengers_behind(game: Game, departed: Departed) -> None:
    """Take passengers off a train that has gone without them, as when an effect moves it."""
    if TRAIN.covers(departed.pawn):
        unseat_passengers_without_a_train(game)


@tidies(riding, Order.LAST)
def unseat_passengers_without_a_train(game: Game) -> None:
    for player in pawns.contestants(game):
        aboard.set(game, player, is_aboard(game, player))


@riding.forbids(Act)
def keep_your_seat(game: Game, act: Act) -> str | None:
    return (
        "A passenger can't do that. `/disembark` first."
        if Deed.LOCAL in act.deed and is_aboard(game, act.player)
        else None
    )


@riding.action("disembark", "Get off the train, onto the square before it")
def disembark(game: Game, player: Player) -> Message:
    square, said = acting(game, player, Deed.MOVING), len(game.lines)
    if not is_aboard(game, player):
        raise Refusal("You are not aboard a train.")
    aboard.set(game, player, False)
    to = squares.next_to(game, square, forward=False)
    moving.move(
        game,
        pawns.of(game, player),
        to,
        How.PUSH,
        riding,
        f"{who(player)} gets off the train, onto {squares.name(to)}.",
        chosen=True,
    )
    return receipt(game, player, said)


@offers(riding)
def offer_to_get_off(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return [disembark.button("Get off the train")] if is_aboard(game, player) else []


@trains.answers(Marks)
def show_the_trains(game: Game, _query: Marks) -> Iterable[Mark]:
    for train in TRAIN.all(game):
        stop = _next_stop(game, train)
        yield from mark_of(game, train, f"next stop {squares.name(stop)}" if stop else "")
        if stop and stop is not pawns.square_of(game, train):
            yield Mark(stop, "next_stop", "The train's next stop")


@trains.event("a train hits a player", RunOver, player="player")
def _run_over(_game: Game, hit: RunOver) -> dict[str, Any]:
    return {"player": hit.player}
