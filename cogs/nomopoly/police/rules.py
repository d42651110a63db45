"""Runs the Police Stations and their Cars, which patrol and arrest gang members."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.api import Absent, Attempt, Averted, Fact, Game, Mechanic, who
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Adrift, Arrived, Chain, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Tidy, Timetable, tidies, world_timer
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.buildings.rules import Built
from cogs.nomopoly.gangs import rules as mob
from cogs.nomopoly.gangs.fights import Brawler, Confinements, Disturbance, reward, starter_wins
from cogs.nomopoly.gangs.ledger import Notoriety
from cogs.nomopoly.gangs.rules import TWIN, Enlisted, called
from cogs.nomopoly.gangs.turf import TakenOver, Threaten, vandalize
from cogs.nomopoly.gangs.twins import TakeTurn, TurnDue, twin_of
from models import Player
from models.nomopoly import Building, Pawn, Square

police = Mechanic.load(__name__)
station, cars, arrests = (police.rules[name] for name in ("station", "cars", "arrests"))
CAR = PawnKind(cars, "car", lambda _, pawn: f"Police Car {pawn.label}")
patrol = pawns.name_its_subjects(world_timer(cars, "patrol", "A Police Car moves", Timetable.CAR))
repairs = cars.timer("repairs", "A Police Car reappears", background=True)
sentence = pawns.name_its_subjects(arrests.timer("sentence", "A prisoner is released", background=True))
wanted = arrests.trait("wanted", "yes/no", False, of="piece")
repairs.subject = lambda game, building_id: game.state.need(Building, building_id).name


@dataclass(frozen=True)
class Drive(Attempt):
    """A Police Car is about to drive off, on patrol or to a disturbance."""

    car: Pawn


@dataclass(frozen=True)
class Arrested(Fact):
    """A twin has been arrested."""

    twin: Pawn


@dataclass(frozen=True)
class _Recruited(Fact):
    """A twin has joined a gang. This fact is deferred, so that a twin that joins as it arrives starts its own fight."""

    twin: Pawn


def _stations(game: Game) -> list[Building]:
    return estate.every(game, "station")


def _home(game: Game, car: Pawn) -> Building:
    return game.state.need(Building, car.owner_id or 0)


def prison_of(game: Game, twin: Pawn) -> Building | None:
    return next((each for each in _stations(game) if each.id == twin.inside_id), None) if twin.inside_id else None


@cars.on(Built)
def order_a_car(game: Game, built: Built) -> None:
    if built.building.kind == "station":
        game.hooks.report(Tidy())


@tidies(cars)
def keep_a_car_for_each_station(game: Game) -> None:
    homes = {each.id: each for each in _stations(game)}
    for car in CAR.all(game):
        if homes.pop(car.owner_id or 0, None) is None:
            cars.say(game, f"{pawns.title(game, car)} has no Station, and is gone.")
            pawns.remove(game, car)
        elif not patrol.row(game, car):
            patrol.start(game, car, game.settings.duration("cars.interval"))
    for home in homes.values():
        if not repairs.row(game, home):
            square = estate.square_of(game, home)
            car = CAR.create(game, square.board, owner_id=home.id, label=CAR.free_number(game))
            patrol.start(game, car, game.settings.duration("cars.interval"))
            moving.shift(game, car, square, How.PLACE, cars, "appears on")


@repairs.fires
def reappear(game: Game, _building_id: int) -> None:
    keep_a_car_for_each_station(game)


def wreck(game: Game, car: Pawn) -> None:
    if home := game.state.get(Building, car.owner_id or 0):
        repairs.start(game, home, game.settings.duration("cars.repairs"))
    cars.say(game, f"{pawns.title(game, car)} is destroyed.")
    game.count("car destroyed")
    pawns.remove(game, car)
    mob.regroup(game)


@cars.on(Adrift)
def wreck_a_car_with_its_square(game: Game, adrift: Adrift) -> None:
    if CAR.covers(adrift.pawn):
        wreck(game, adrift.pawn)


@station.replaces(Threaten)
def vandalize_without_warning(game: Game, threat: Threaten) -> Averted | None:
    if threat.building not in _stations(game):
        return None
    vandalize(game, threat.twin, threat.building, threat.chain)
    return Averted("A Police Station is vandalized without a Threat.")


def in_sight(game: Game, car: Pawn) -> list[Square]:
    """Return the other squares in the Car's row and column."""
    own = pawns.square_of(game, car)
    if own is None:
        return []
    row, column = squares.cell(game, own.number)
    return [
        each
        for each in squares.of(game, own.board)
        if each is not own and (squares.row_of(game, each) == row or squares.column_of(game, each) == column)
    ]


@patrol.fires
def go_on_patrol(game: Game, car_id: int) -> None:
    car = game.state.need(Pawn, car_id)
    patrol.start(game, car, game.settings.duration("cars.interval"))
    if (seen := in_sight(game, car)) and not game.hooks.objection(Drive(car)):
        suspect = [
            each
            for each in seen
            if estate.on(game, each, "hideout") or any(wanted.get(game, twin) for twin in mob.members_on(game, each))
        ]
        moving.shift(game, car, game.dice.pick(suspect or seen, "patrol"), How.JUMP, cars, "drives to")


@cars.on(Disturbance)
def answer_the_call(game: Game, disturbance: Disturbance) -> None:
    for car in CAR.all(game):
        free = pawns.exists(game, car) and not disturbance.is_stale(game) and not game.hooks.objection(Drive(car))
        if free and disturbance.square in in_sight(game, car) and disturbance.chain.allows("call", car):
            moving.shift(game, car, disturbance.square, How.JUMP, cars, "sees trouble, and races to", disturbance.chain)
            game.hooks.settle()


def officer(game: Game, car: Pawn) -> Brawler:
    return Brawler(car, 1 + len(_stations(game)), game.settings.whole("arrests.mojo"))


def grapple(game: Game, car: Pawn, twin: Pawn, square: Square, chain: Chain, *, car_starts: bool) -> bool:
    """Fight between a Car and a twin, and then wreck the Car or arrest the twin. Return whether the twin won."""
    sides = officer(game, car), Brawler.of(game, twin, square)
    twin_wins = starter_wins(game, *(sides if car_starts else sides[::-1]), square) != car_starts
    if twin_wins:
        reward(game, twin)
        wreck(game, car)
    else:
        home = _home(game, car)
        arrest(game, twin, home)
        if pawns.square_of(game, car) is not estate.square_of(game, home):
            moving.shift(game, car, estate.square_of(game, home), How.JUMP, arrests, "returns to", chain)
    return twin_wins


def arrest(game: Game, twin: Pawn, jail: Building) -> None:
    square, has_room = estate.square_of(game, jail), estate.room_in(game, jail)
    story = f"🚔 {pawns.title(game, twin)} is arrested, and taken to {estate.label(jail)} on {squares.name(square)}."
    if not moving.move(game, twin, square, How.PUSH, arrests, story, into=jail):
        return
    game.count("arrest")
    game.hooks.report(Arrested(twin))
    mob.regroup(game)
    if has_room:
        sentence.start(game, twin, game.settings.duration("arrests.sentence"))
    else:
        _release(game, twin, "The Station is full, so")


@arrests.on(Arrived, Landing.CONTACTS)
def fight_when_car_meets_twin(game: Game, arrived: Arrived) -> None:
    pawn, square = arrived.pawn, arrived.square
    if CAR.covers(pawn):
        mob.regroup(game)
        pairs = [(pawn, twin) for twin in game.dice.shuffled(mob.members_on(game, square), "suspects")]
    else:
        pairs = [(car, pawn) for car in CAR.on(game, square)] if TWIN.covers(pawn) else []
    for car, twin in pairs:
        if car in CAR.on(game, square) and twin in mob.members_on(game, square):
            grapple(game, car, twin, square, arrived.chain, car_starts=car is pawn)


@arrests.on(Enlisted)
def look_out_for_recruits(game: Game, enlisted: Enlisted) -> None:
    game.hooks.defer(_Recruited(enlisted.twin))


@arrests.on(_Recruited)
def tackle_a_recruit(game: Game, recruited: _Recruited) -> None:
    twin, square = recruited.twin, pawns.standing_on(game, recruited.twin)
    for car in CAR.on(game, square) if square else ():
        if square and twin in mob.members_on(game, square):
            grapple(game, car, twin, square, Chain(), car_starts=True)


def _let_out(game: Game, twin: Pawn) -> None:
    twin.inside_id = None
    sentence.cancel(game, twin)
    mob.regroup(game)


def _release(game: Game, twin: Pawn, why: str) -> None:
    _let_out(game, twin)
    wanted.set(game, twin, False)
    mob.leave(game, twin)
    arrests.say(game, f"{why} {pawns.name(game, twin)} is put outside, gangless.")


@sentence.fires
def serve_the_time(game: Game, twin_id: int) -> None:
    if prison_of(game, twin := game.state.need(Pawn, twin_id)):
        _release(game, twin, "Its time served,")


@arrests.on(TurnDue)
def post_bail(game: Game, due: TurnDue) -> None:
    jail, gang, bail = prison_of(game, due.twin), mob.gang_of(game, due.twin), game.settings.whole("arrests.bail")
    owner = estate.owner_of(game, jail) if jail else None
    if owner and gang and not wanted.get(game, due.twin) and mob.funds(game, gang) > bail:
        purse.stock(game, gang, "money", -bail)
        purse.gain(game, owner, "money", bail)
        _let_out(game, due.twin)
        wanted.set(game, due.twin, True)
        game.count("bail")
        arrests.say(
            game,
            f"{who(owner)} gets {purse.dollars(bail)} in bail from {called(gang)}. "
            f"{pawns.title(game, due.twin)} is free, and Wanted.",
        )


@arrests.forbids(TakeTurn)
def stay_in_jail(game: Game, attempt: TakeTurn) -> str | None:
    return "It is a prisoner." if prison_of(game, attempt.twin) else None


@arrests.answers(Confinements)
def prisoners_do_not_lead(game: Game, query: Confinements) -> Iterable[str]:
    return ["under arrest"] if prison_of(game, query.twin) else []


@arrests.on(TakenOver)
def free_the_prisoners(game: Game, taken: TakenOver) -> None:
    for twin in taken.freed:
        _let_out(game, twin)
        mob.enlist(game, [twin], taken.gang, arrests)


@arrests.answers(Notoriety)
def show_the_wanted(game: Game, query: Notoriety) -> Iterable[str]:
    return ["Wanted"] if wanted.get(game, query.twin) else []


@cars.answers(Marks)
def show_the_cars(game: Game, _query: Marks) -> Iterable[Mark]:
    return [mark for car in CAR.all(game) for mark in mark_of(game, car)]


@arrests.verb("arrest {player} 's twin", "arrest Ann's twin", cost=100)
def decree_arrest(game: Game, player: Player) -> None:
    twin = twin_of(game, player)
    jail = next((each for each in _stations(game) if estate.room_in(game, each)), None)
    if twin is None:
        raise Absent(f"{who(player)} has no twin.")
    if prison_of(game, twin):
        raise Absent(f"{pawns.title(game, twin)} is already under arrest.")
    if jail is None:
        raise Absent("No Police Station has room.")
    arrest(game, twin, jail)


@arrests.event("a twin is arrested", Arrested, player="player")
def _arrested(game: Game, arrested: Arrested) -> dict[str, Any]:
    return {"player": pawns.owner_of(game, arrested.twin)}
