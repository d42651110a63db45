"""Runs the Dweebles, which wander the boards, recruit twins for gangs, and get squashed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from bot.api import Button, Fact, Game, Mechanic, who
from cogs.nomopoly.board import moving, pawns, reshaping, squares
from cogs.nomopoly.board.acts import acting, offers
from cogs.nomopoly.board.language import square_verb
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Arrived, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Timetable, keep_running, tidies, world_timer
from cogs.nomopoly.board.squares import BOARDS
from cogs.nomopoly.gangs import rules as mob
from cogs.nomopoly.gangs.rules import TWIN
from cogs.nomopoly.jekyll.rules import DOCTOR, EVIL, Transformed
from cogs.nomopoly.paint import rules as paint
from cogs.nomopoly.paint.rules import COLOUR, COLOURS, FILLS, UNCOLORED, Recoloured
from cogs.nomopoly.robot.rules import ROBOT
from cogs.nomopoly.transit.rules import TRAIN
from models import Player
from models.nomopoly import Pawn, Square

dweebles = Mechanic.load(__name__)
wandering, squashing, company = (dweebles.rules[name] for name in ("dweebles", "squashing", "company"))
#: A Dweeble's label is its colour and its number, such as "red 2".
DWEEBLE = PawnKind(
    wandering,
    "dweeble",
    lambda _, pawn: "{} Dweeble {}".format(*pawn.label.title().split()),
    rolls=True,
    transient=True,
)
hatching = world_timer(wandering, "hatching", "A new Dweeble appears", Timetable.NEW_DWEEBLE, every="dweebles.interval")
turn = pawns.name_its_subjects(
    world_timer(
        wandering,
        "dweeble_turn",
        "A Dweeble's turn",
        Timetable.DWEEBLE,
        between=("dweebles.soonest", "dweebles.latest"),
    )
)


@dataclass(frozen=True)
class Squashed(Fact):
    """A Dweeble has been squashed. `player` is None if a train or the Robot did it."""

    player: Player | None
    square: Square


def colour_of(dweeble: Pawn) -> str:
    return dweeble.label.split()[0]


def hatch(game: Game, square: Square, colour: str) -> None:
    dweeble = DWEEBLE.create(game, square.board, label=f"{colour} {DWEEBLE.free_number(game)}")
    turn.start_drawn(game, dweeble)
    moving.shift(game, dweeble, square, How.PLACE, wandering, "appears on")


@hatching.fires
def hatch_on_time(game: Game, _subject: int) -> None:
    colour = game.dice.pick(COLOURS, "dweeble's colour")
    if starts := [square for name in BOARDS if (square := squares.lowest(game, name))]:
        hatch(game, game.dice.pick(starts, "dweeble's board"), colour)


@tidies(wandering)
def keep_the_dweebles_moving(game: Game) -> None:
    for dweeble in DWEEBLE.all(game):
        keep_running(game, turn, dweeble)


@turn.fires
def take_a_turn(game: Game, dweeble_id: int) -> None:
    dweeble = game.state.need(Pawn, dweeble_id)
    turn.start_drawn(game, dweeble)
    moving.advance(game, dweeble, sum(moving.throw(game, game.settings.whole("dweebles.dice"), "dweeble")), wandering)


def _exposed(game: Game, square: Square) -> Pawn | None:
    """Return the oldest Dweeble on the square that can be squashed, because its colour is not the square's."""
    return next((each for each in DWEEBLE.on(game, square) if colour_of(each) != paint.colour_of(game, square)), None)


def _squash_all(game: Game, square: Square, squasher: str, player: Player | None = None) -> None:
    while dweeble := _exposed(game, square):
        squashing.say(
            game,
            f"{squasher} squashes {pawns.name(game, dweeble)}, which paints {squares.name(square)} "
            f"{colour_of(dweeble)}.",
        )
        game.count("dweeble squashed")
        pawns.remove(game, dweeble)
        paint.apply(game, square, colour_of(dweeble))
        game.hooks.report(Squashed(player, square))


@squashing.action("squash", "Squash the Dweebles on your square, which paints it")
def squash(game: Game, player: Player) -> None:
    square = acting(game, player)
    if not _exposed(game, square):
        raise squashing.refusal(
            game,
            "A Dweeble that matches its square can't be squashed."
            if DWEEBLE.on(game, square)
            else "No Dweeble is on your square.",
        )
    _squash_all(game, square, who(player), player)


@offers(squashing)
def offer_to_squash(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    return [squash.button("Squash the Dweeble")] if _exposed(game, square) else []


def _crush(game: Game, square: Square) -> None:
    if DWEEBLE.on(game, square) and (heavy := [*TRAIN.on(game, square), *ROBOT.on(game, square)]):
        _squash_all(game, square, pawns.title(game, heavy[0]))


@squashing.on(Arrived, Landing.DWEEBLES, before=["company"])
def crush_on_arrival(game: Game, arrived: Arrived) -> None:
    if any(kind.covers(arrived.pawn) for kind in (DWEEBLE, TRAIN, ROBOT)):
        _crush(game, arrived.square)


@squashing.on(Recoloured)
def crush_when_exposed(game: Game, recoloured: Recoloured) -> None:
    _crush(game, recoloured.square)


def _provoke_hyde(game: Game, square: Square | None) -> None:
    hyde = [each for each in DOCTOR.on(game, square) if each.label == EVIL] if square else []
    if square and hyde and any(colour_of(each) == UNCOLORED for each in DWEEBLE.on(game, square)):
        company.say(game, f"{EVIL} meets an uncolored Dweeble.")
        reshaping.destroy(game, square, company)


@company.on(Arrived, Landing.DWEEBLES)
def meet_twins_and_hyde(game: Game, arrived: Arrived) -> None:
    pawn, square = arrived.pawn, arrived.square
    met = TWIN.on(game, square) if DWEEBLE.covers(pawn) else [pawn] if TWIN.covers(pawn) else []
    for oldest in DWEEBLE.on(game, square)[:1] if met else ():
        for twin in met if (gang := mob.of_colour(game, colour_of(oldest))) else ():
            if gang and arrived.chain.allows("dweeble", twin):
                mob.enlist(game, [twin], gang, company)
    if DWEEBLE.covers(pawn) or DOCTOR.covers(pawn):
        _provoke_hyde(game, square)


@company.on(Transformed)
def wake_hyde(game: Game, change: Transformed) -> None:
    _provoke_hyde(game, pawns.square_of(game, change.pawn))


@wandering.answers(Marks)
def show_the_dweebles(game: Game, _query: Marks) -> Iterable[Mark]:
    return [
        mark
        for each in DWEEBLE.all(game)
        for mark in mark_of(game, each, tint=FILLS[colour_of(each)], letters=colour_of(each)[0].upper())
    ]


@square_verb(wandering, "a|an {colour} dweeble appears on {square}", "a red Dweeble appears on 7", cost=100)
def decree_dweeble(game: Game, colour: Annotated[str, COLOUR], square: Square) -> None:
    hatch(game, square, colour)
    game.hooks.settle()


@squashing.event("a player squashes a dweeble", Squashed, player="player", square="square")
def _squashed(_game: Game, squashed: Squashed) -> dict[str, Any] | None:
    return {"player": squashed.player, "square": squashed.square} if squashed.player else None
