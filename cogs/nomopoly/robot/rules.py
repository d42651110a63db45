"""Runs the Robot, which moves forward one square at a time and obeys the cards that it finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.api import Fact, Game, Mechanic, Refusal, who
from cogs.nomopoly.axes.spirits import SPIRIT
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Deed
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.language import lend_piece
from cogs.nomopoly.board.limbo import Limbo
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Adrift, Arrived, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Opening, Timetable, opens, world_timer
from cogs.nomopoly.board.squares import ADDRESS, A, Address
from cogs.nomopoly.board.treasuries import give_a_purse
from models import Player
from models.nomopoly import Pawn, Square

robot = Mechanic.load(__name__)
trundling, orb = robot.rules["robot"], robot.rules["robot_orb"]
ROBOT = PawnKind(trundling, "robot", lambda _game, _pawn: "the Robot")
step = world_timer(trundling, "step", "The Robot moves", Timetable.ROBOT, every="robot.interval")
reboot = Limbo(ROBOT, "reboot", "The Robot finishes rebooting", "robot.reboot")
lend_piece(trundling, "robot", ROBOT)
give_a_purse(ROBOT)


@dataclass(frozen=True)
class Stepped(Fact):
    """The Robot has made its regular move forward. No other kind of move makes it obey a card."""

    pawn: Pawn
    square: Square

    def is_stale(self, game: Game) -> bool:
        return self.pawn.square_id != self.square.id


@opens(trundling, Opening.ROBOT)
def create_the_robot(game: Game) -> None:
    pawn = ROBOT.create(game, A)
    purse.stock(game, pawn, "money", game.settings.whole("robot.money"))
    game.hooks.report(Adrift(pawn))


@trundling.on(Adrift)
def start_or_reboot(game: Game, adrift: Adrift) -> None:
    if ROBOT.covers(adrift.pawn):
        reboot.start_or_send(game, adrift)


def go_forward(game: Game, pawn: Pawn, square: Square) -> Square:
    to = squares.next_to(game, square, forward=True)
    moving.move(game, pawn, to, How.WALK, trundling)
    pawns.routine(game, pawn)
    trundling.narrate(game, f"🤖 The Robot moves to {squares.name(to)}.")
    game.hooks.settle()
    return to


@step.fires
def trundle(game: Game, _subject: int) -> None:
    pawn = ROBOT.one(game)
    if pawn and (square := pawns.square_of(game, pawn)):
        game.hooks.report(Stepped(pawn, go_forward(game, pawn, square)))


@trundling.on(Arrived, Landing.CONTACTS)
def meet_a_spirit(game: Game, arrived: Arrived) -> None:
    for pawn in ROBOT.on(game, arrived.square) if SPIRIT.covers(arrived.pawn) and arrived.how.lands else ():
        trundling.say(game, f"{pawns.title(game, arrived.pawn)} vanishes into the Robot, which reboots.")
        pawns.remove(game, arrived.pawn)
        moving.banish(game, pawn, trundling)


@usable(orb, "robot_orb", "send the Robot to any square", Deed.ANYWHERE, target=ADDRESS.but("To which square"))
def summon(game: Game, player: Player, _square: Square, address: Address) -> None:
    pawn, to = ROBOT.one(game), address.find(game)
    if pawn is None or pawn.square_id is None:
        raise Refusal("The Robot is rebooting.")
    moving.move(
        game, pawn, to, How.JUMP, orb, f"{who(player)}'s Robot Orb sends the Robot to {squares.name(to)}.", chosen=True
    )


@trundling.answers(Marks)
def show_the_robot(game: Game, _query: Marks) -> Iterable[Mark]:
    return [mark for pawn in ROBOT.all(game) for mark in mark_of(game, pawn)]


@trundling.event("the robot moves", Stepped, square="square")
def _stepped(_game: Game, stepped: Stepped) -> dict[str, Any]:
    return {"square": stepped.square}
