"""Gives each player an evil twin, takes its turns, and decides what it does where it lands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from bot.api import Arg, Attempt, Fact, Game, Option, Order, Refusal, players, who
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Deed
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.limbo import Limbo
from cogs.nomopoly.board.moving import Adrift, Arrived, Banished, Chain, Departed, How, Landing, Move
from cogs.nomopoly.board.rules import Opening, Timetable, keep_running, opens, tidies, world_timer
from cogs.nomopoly.board.squares import A, M
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.gangs import rules as mob
from cogs.nomopoly.gangs.fights import Brawler, Disturbance, beat, fights, hideout, hideout_of, hider_of, starter_wins
from cogs.nomopoly.gangs.graffiti import working_on
from cogs.nomopoly.gangs.rules import TWIN, Regroup, arcade, called, gangs, joining, twins
from cogs.nomopoly.gangs.turf import Threaten, threat_by, threats
from cogs.nomopoly.paint.rules import colour_of
from models import Player
from models.nomopoly import Pawn, Square

dark_watch = gangs.rules["dark_watch"]
turn = pawns.name_its_subjects(
    world_timer(twins, "twin_turn", "An evil twin's turn", Timetable.TWIN, between=("twins.soonest", "twins.latest"))
)
frozen = pawns.name_its_subjects(dark_watch.timer("frozen", "A twin thaws", value=("piece", "hours frozen")))


def _quit_on_returning(game: Game, twin: Pawn) -> None:
    if gang := mob.gang_of(game, twin):
        twins.narrate(game, f"{pawns.title(game, twin)} quits {called(gang)}.")
    mob.leave(game, twin)


limbo = Limbo(TWIN, "limbo", "A twin returns from the Null Space", "twins.limbo", before_return=_quit_on_returning)


class Errand(IntEnum):
    """These phases order the handlers of `TwinLanded`."""

    ARCADE = auto()
    COMPANY = auto()
    THREAT = auto()
    TELEPORT = auto()
    FLIGHT = auto()


@dataclass(frozen=True)
class TwinLanded(Fact):
    """A twin has landed on a square. If it moves again, the remaining handlers are skipped."""

    arrived: Arrived

    def is_stale(self, game: Game) -> bool:
        return self.arrived.is_stale(game)


@dataclass(frozen=True)
class TurnDue(Fact):
    """A twin's turn has come. This is handled before `TakeTurn`, so that a rule can first free the twin."""

    twin: Pawn


@dataclass(frozen=True)
class TakeTurn(Attempt):
    """A twin is about to roll and move. Forbid this attempt to keep it where it is."""

    twin: Pawn

    def perform(self, game: Game) -> None:
        self.twin.inside_id = None
        faces = moving.throw(game, game.settings.whole("twins.dice"), "twin")
        distance = moving.with_matches(faces)
        doubles = f", which as doubles count {distance}" if distance != sum(faces) else ""
        pawns.routine(game, self.twin)
        twins.narrate(game, f"😈 {pawns.title(game, self.twin)} rolls {moving.sum_of(faces)}{doubles}.")
        moving.advance(game, self.twin, distance, twins, Chain(self.twin, faces))


def twin_of(game: Game, player: Player) -> Pawn | None:
    """Return the player's twin, or None if they have none."""
    return next((each for each in TWIN.all(game) if each.owner_id == player.id), None)


@tidies(gangs, Order.FIRST)
def remove_a_leavers_twin(game: Game) -> None:
    for pawn in game.state.all(Pawn):
        if TWIN.covers(pawn) and pawns.owner_of(game, pawn).seat is None:
            mob.leave(game, pawn)
            pawns.remove(game, pawn)


@tidies(twins)
def give_everyone_a_twin(game: Game) -> None:
    by_owner = {each.owner_id: each for each in TWIN.all(game)}
    for player in pawns.contestants(game):
        twin = by_owner.get(player.id)
        if twin is None:
            twin = TWIN.create(game, M, owner_id=player.id)
            game.hooks.report(Adrift(twin))
        keep_running(game, turn, twin)


@opens(joining, Opening.GANGS)
def draft_the_twins(game: Game) -> None:
    mob.found_the_gangs(game)
    if twins.in_force(game):
        give_everyone_a_twin(game)
        game.hooks.settle()
    for twin in game.dice.shuffled(TWIN.all(game), "draft order"):
        mob.enlist(game, [twin], game.dice.pick(mob.every(game), "draft"), joining)


@twins.on(Adrift)
def start_or_send_to_limbo(game: Game, adrift: Adrift) -> None:
    if TWIN.covers(adrift.pawn):
        limbo.start_or_send(game, adrift)


@twins.on(Departed)
@twins.on(Banished)
def regroup_after_a_move(game: Game, change: Departed | Banished) -> None:
    if not pawns.PLAYER.covers(change.pawn) and estate.every(game, "hideout"):
        mob.regroup(game)


@turn.fires
def take_a_turn(game: Game, twin_id: int) -> None:
    twin = game.state.need(Pawn, twin_id)
    if thaw := frozen.due(game, twin):
        turn.start(game, twin, thaw)
        return
    turn.start_drawn(game, twin)
    if twin.square_id:
        game.hooks.report(TurnDue(twin))
        game.hooks.settle()
        game.hooks.attempt(TakeTurn(twin))


@threats.forbids(TakeTurn)
def stay_while_threatening(game: Game, attempt: TakeTurn) -> str | None:
    return "Its Threat stands." if threat_by(game, attempt.twin) else None


@hideout.forbids(TakeTurn)
def stay_while_leading(game: Game, attempt: TakeTurn) -> str | None:
    gang = mob.gang_of(game, attempt.twin)
    return "It leads from inside." if gang and attempt.twin.inside_id and hider_of(game, gang) is attempt.twin else None


@twins.on(Arrived, Landing.BUSINESS)
def report_a_twins_landing(game: Game, arrived: Arrived) -> None:
    if TWIN.covers(arrived.pawn):
        mob.regroup(game)
        if arrived.how.lands:
            game.hooks.report(TwinLanded(arrived))


@arcade.on(TwinLanded, Errand.ARCADE)
def take_a_bribe(game: Game, landed: TwinLanded) -> None:
    twin, square, bribe = landed.arrived.pawn, landed.arrived.square, game.settings.whole("arcade.bribe")
    building, gang = estate.occupant(game, square), mob.gang_of(game, twin)
    patron = mob.patron_of(game, building) if building else None
    if (
        patron is None
        or patron is gang
        or mob.funds(game, patron) <= bribe
        or (gang is None and working_on(game, square))
    ):
        return
    purse.stock(game, patron, "money", -bribe)
    game.count("bribe")
    deed = f"quit {called(gang)}" if gang else "join it"
    arcade.say(game, f"At its Arcade, {called(patron)} pays {pawns.name(game, twin)} {purse.dollars(bribe)} to {deed}.")
    if gang:
        mob.leave(game, twin)
    else:
        mob.enlist(game, [twin], patron, arcade)


@joining.on(TwinLanded, Errand.COMPANY)
def join_or_fight(game: Game, landed: TwinLanded) -> None:
    twin, square = landed.arrived.pawn, landed.arrived.square
    if mob.gang_of(game, twin):
        _fight_the_rivals(game, landed.arrived)
    elif gangsters := mob.members_on(game, square):
        gang = mob.gang_of(game, game.dice.pick(gangsters, "recruiter"))
        assert gang is not None
        mob.enlist(game, [twin], gang, joining)
    elif (
        TWIN.on(game, square)[1:]
        and not working_on(game, square)
        and (local := mob.of_colour(game, colour_of(game, square)))
    ):
        mob.enlist(game, TWIN.on(game, square), local, joining)


def _fight_the_rivals(game: Game, arrived: Arrived) -> None:
    twin, square = arrived.pawn, arrived.square
    rivals = [each for each in mob.members_on(game, square) if mob.gang_of(game, each) is not mob.gang_of(game, twin)]
    if not (rivals and fights.in_force(game)):
        return
    for rival in game.dice.shuffled(rivals, "rivals"):
        if not starter_wins(game, Brawler.of(game, twin, square), Brawler.of(game, rival, square), square):
            beat(game, rival, twin)
            break
        beat(game, twin, rival)
    game.hooks.report(Disturbance(square, arrived.chain))


@threats.on(TwinLanded, Errand.THREAT)
def threaten(game: Game, landed: TwinLanded) -> None:
    twin, building = landed.arrived.pawn, estate.occupant(game, landed.arrived.square)
    gang = mob.gang_of(game, twin)
    if (
        gang
        and building
        and estate.owner_of(game, building)
        and mob.patron_of(game, building) is not gang
        and not threat_by(game, twin)
    ):
        game.hooks.attempt(Threaten(twin, building, landed.arrived.chain))


@hideout.on(TwinLanded, Errand.TELEPORT)
def teleport_on_doubles(game: Game, landed: TwinLanded) -> None:
    twin, chain = landed.arrived.pawn, landed.arrived.chain
    doubles = chain.turn_of is twin and len(set(chain.dice)) < len(chain.dice)
    if doubles and hideout_of(game, mob.gang_of(game, twin)) and chain.allows("teleport", twin):
        moving.shift(
            game,
            twin,
            squares.sibling(game, landed.arrived.square),
            How.JUMP,
            hideout,
            "rolled doubles, and jumps to",
            chain,
        )


def _flee(game: Game, twin: Pawn, chain: Chain | None = None) -> None:
    square, refuge = pawns.standing_on(game, twin), squares.lowest(game, M)
    if square is None or square.board != A or refuge is None or hideout_of(game, mob.gang_of(game, twin)):
        return
    if not game.hooks.objection(Move(twin, refuge, How.JUMP, twins, "", Chain())):
        moving.shift(
            game, twin, squares.at_random(game, M, "flight"), How.JUMP, twins, "has no Hideout, and flees to", chain
        )


@twins.on(TwinLanded, Errand.FLIGHT)
def flee_on_landing(game: Game, landed: TwinLanded) -> None:
    _flee(game, landed.arrived.pawn, landed.arrived.chain)


@twins.on(Regroup, Order.FIRST)
def flee_without_a_hideout(game: Game, _regroup: Regroup) -> None:
    for twin in TWIN.all(game):
        _flee(game, twin)
        game.hooks.settle()


def read_twin(game: Game, typed: str) -> Pawn:
    twin = twin_of(game, players.named(game, re.sub(r"['’]s twin$", "", typed, flags=re.IGNORECASE)))
    if twin is None:
        raise Refusal("That player has no twin.")
    return twin


A_TWIN = Arg(
    "Whose twin",
    read_twin,
    lambda game, _: [Option(each.name, f"{each.name}'s twin") for each in pawns.contestants(game)],
)


@usable(dark_watch, "dark_watch", "freeze an evil twin", Deed.ANYWHERE, target=A_TWIN)
def freeze(game: Game, player: Player, _square: Square, twin: Pawn) -> None:
    frozen.start(game, twin, game.settings.duration("dark_watch.period"))
    dark_watch.say(
        game,
        f"⌚ {who(player)}'s Dark Watch freezes {pawns.name(game, twin)} for "
        f"{game.settings.text('dark_watch.period')}.",
    )


@twins.invariant
def everyone_has_one_twin(game: Game) -> Iterable[str]:
    if sorted(each.owner_id or 0 for each in TWIN.all(game)) != sorted(each.id for each in pawns.contestants(game)):
        yield "the twins don't match the players"
