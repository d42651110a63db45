"""Runs the Tree Spirits, which chopping may wake. They wander, plant trees and duel the players whom they meet."""

from collections.abc import Iterable

from bot.api import Averted, Game, Windfalls, count
from cogs.nomopoly.axes.duels import Fighter, duels, force_a_duel, under_truce
from cogs.nomopoly.axes.rules import axes, wounds_of
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.language import square_verb
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Arrived, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Timetable, keep_running, tidies, world_timer
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.forest import rules as forest
from cogs.nomopoly.forest.rules import Chop
from cogs.nomopoly.paint.rules import GREEN, colour_of
from models.nomopoly import Pawn, Square

spirits = axes.rules["spirits"]
SPIRIT = PawnKind(spirits, "spirit", lambda _, pawn: f"Tree Spirit {pawn.label}", rolls=True, transient=True)
turn = pawns.name_its_subjects(
    world_timer(
        spirits, "spirit_turn", "A Tree Spirit's turn", Timetable.SPIRIT, between=("spirits.soonest", "spirits.latest")
    )
)


def summon(game: Game, square: Square) -> Pawn:
    spirit = SPIRIT.create(game, square.board, label=SPIRIT.free_number(game))
    moving.move(game, spirit, square, How.PLACE, spirits)
    turn.start_drawn(game, spirit)
    game.count("tree spirit")
    return spirit


@spirits.replaces(Chop)
def wake_a_spirit(game: Game, chop: Chop) -> Averted | None:
    odds = game.settings.number("spirits.green_chance" if colour_of(game, chop.square) == GREEN else "spirits.chance")
    if not game.dice.chance(odds, "spirit"):
        return None
    return Averted(f"👻 The tree survives, and out comes {pawns.name(game, summon(game, chop.square))}.")


@tidies(spirits)
def keep_the_spirits_moving(game: Game) -> None:
    for spirit in SPIRIT.all(game):
        keep_running(game, turn, spirit)


@turn.fires
def take_a_turn(game: Game, spirit_id: int) -> None:
    spirit = game.state.need(Pawn, spirit_id)
    turn.start_drawn(game, spirit)
    faces, wounds = moving.throw(game, game.settings.whole("spirits.dice"), "spirit turn"), int(wounds_of(game, spirit))
    slowed = wounds * game.settings.whole("wounds.distance")
    less = f", less {slowed} for {count(wounds, 'wound')}" if wounds else ""
    pawns.routine(game, spirit)
    spirits.narrate(game, f"👻 {pawns.title(game, spirit)} rolls {moving.sum_of(faces)}{less}.")
    if sum(faces) <= slowed and wounds:
        spirits.say(game, f"{pawns.title(game, spirit)} dies of its wounds.")
        pawns.remove(game, spirit)
    else:
        moving.advance(game, spirit, sum(faces) - slowed, spirits)


@spirits.on(Arrived, Landing.BUSINESS)
def handle_a_spirits_landing(game: Game, arrived: Arrived) -> None:
    spirit, square = arrived.pawn, arrived.square
    if not (SPIRIT.covers(spirit) and arrived.how.lands):
        return
    name = pawns.name(game, spirit)
    if forest.plant(game, square):
        spirits.narrate(game, f"{name} plants a tree.")
    if (there := pawns.players_on(game, square)) and not under_truce(game, square) and duels.in_force(game):
        armed_with = game.settings.whole("spirits.green_axes" if colour_of(game, square) == GREEN else "spirits.axes")
        force_a_duel(game, Fighter(spirit, None, name, armed_with), Fighter.of(game, game.dice.pick(there, "opponent")))
    for portal in estate.on(game, square, "portal") if not arrived.is_stale(game) else ():
        logs = min(game.settings.whole("spirits.portal_logs"), estate.room_in(game, portal))
        purse.stock(game, portal, "log", logs)
        spirits.say(
            game,
            f"{name} is swallowed by {estate.whose(game, portal)}'s Star Capture Portal, which gains "
            f"{count(logs, 'Log')}.",
        )
        pawns.remove(game, spirit)


@spirits.answers(Marks)
def show_the_spirits(game: Game, _query: Marks) -> Iterable[Mark]:
    for spirit in SPIRIT.all(game):
        wounds = wounds_of(game, spirit)
        yield from mark_of(game, spirit, count(wounds, "wound") if wounds else "")


@square_verb(spirits, "summon a tree spirit on {square}", "summon a Tree Spirit on 7", cost=100)
def decree_spirit(game: Game, square: Square) -> None:
    spirits.narrate(game, f"👻 {pawns.name(game, summon(game, square))} appears on {squares.name(square)}.")


@spirits.answers(Windfalls)
def spirit_windfalls(_game: Game, _query: Windfalls) -> Iterable[str]:
    yield "summon a Tree Spirit on random(squares)"
