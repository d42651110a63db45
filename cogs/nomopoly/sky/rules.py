"""Runs the Ominous Cloud, which drifts with the wind and takes a toll from players who land under it."""

from collections.abc import Iterable

from bot.api import Game, Mechanic, Refusal, who
from cogs.core.holdings import things
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Deed
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.language import lend_piece
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Adrift, Arrived, How, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Opening, Timetable, opens, world_timer
from cogs.nomopoly.board.squares import A
from cogs.nomopoly.rares.rules import held_by
from cogs.nomopoly.robot.instructions import card
from models import Player
from models.nomopoly import Pawn, Square

sky = Mechanic.load(__name__)
cloud, wind_orb, cloud_orb = (sky.rules[name] for name in ("cloud", "wind_orb", "cloud_orb"))
CLOUD = PawnKind(cloud, "cloud", lambda _game, _pawn: "the Ominous Cloud")
gusts = world_timer(cloud, "gusts", "The wind may change", Timetable.WIND, every="wind.interval")
drifting = world_timer(cloud, "drifting", "The Ominous Cloud moves", Timetable.CLOUD, every="cloud.interval")
forward = cloud.trait("wind forward", "yes/no", True, of="game")
lend_piece(cloud, "cloud", CLOUD)


def _wind(game: Game) -> str:
    return "forward" if forward.get(game) else "backward"


@opens(cloud, Opening.SKY)
def gather_the_cloud(game: Game) -> None:
    game.hooks.report(Adrift(CLOUD.create(game, A)))
    game.hooks.settle()
    forward.set(game, None, game.dice.roll(2, "wind") == 1)


@cloud.on(Adrift)
def find_another_square(game: Game, adrift: Adrift) -> None:
    if CLOUD.covers(adrift.pawn):
        moving.shift(game, adrift.pawn, squares.at_random(game, A, "cloud"), How.PLACE, cloud, "gathers over")


@gusts.fires
def perhaps_reverse(game: Game, _subject: int) -> None:
    if game.dice.chance(game.settings.number("wind.chance"), "wind"):
        forward.set(game, None, not forward.get(game))
        cloud.narrate(game, f"💨 The wind turns, and blows {_wind(game)}.")


@drifting.fires
def drift(game: Game, _subject: int) -> None:
    pawn = CLOUD.one(game)
    square = pawns.square_of(game, pawn)
    if pawn and square and square.board == A:
        to = squares.next_to(game, square, forward=forward.get(game))
        moving.move(game, pawn, to, How.WALK, cloud)
        pawns.routine(game, pawn)
        cloud.narrate(game, f"🌩️ The Ominous Cloud drifts to {squares.name(to)}.")


@cloud.on(Arrived, Landing.CLOUD)
def take_a_toll(game: Game, arrived: Arrived) -> None:
    player = arrived.lander
    if player is None or not CLOUD.on(game, arrived.square):
        return
    for key in ("fake_rare_item", *(each.key for each in held_by(game, player)), "ax"):
        if purse.forfeit(game, player, key):
            loss = things.amount_of(things.need(game, key), 1)
            game.count(f"cloud takes {'a rare item' if key not in ('fake_rare_item', 'ax') else key}")
            break
    else:
        purse.levy(game, player, game.settings.whole("cloud.toll"))
        loss = purse.price(game, "cloud.toll")
    cloud.say(game, f"🌩️ Under the Ominous Cloud, {who(player)} loses {loss}.")


@usable(wind_orb, "wind_orb", "reverse the wind", Deed.ANYWHERE)
def reverse_the_wind(game: Game, player: Player, _square: Square) -> None:
    cloud.require(game)
    forward.set(game, None, not forward.get(game))
    wind_orb.say(game, f"💨 {who(player)}'s Wind Orb makes the wind blow {_wind(game)}.")


@usable(cloud_orb, "cloud_orb", "send the Cloud to a random square", Deed.ANYWHERE)
def send_the_cloud(game: Game, player: Player, _square: Square) -> None:
    pawn = CLOUD.one(game)
    to = squares.at_random(game, A, "cloud") if pawn else None
    if pawn is None or to is None:
        raise Refusal("There is no Cloud, or nowhere for it to go.")
    moving.move(
        game,
        pawn,
        to,
        How.JUMP,
        cloud_orb,
        f"{who(player)}'s Cloud Orb sends the Cloud to {squares.name(to)}.",
        chosen=True,
    )


@card(sky.rules["sky_cards"], "storm")
def call_the_cloud(game: Game, _robot: Pawn, square: Square) -> None:
    for pawn in CLOUD.all(game):
        moving.shift(game, pawn, square, How.JUMP, cloud, "jumps to")


@cloud.answers(Marks)
def show_the_cloud(game: Game, _query: Marks) -> Iterable[Mark]:
    for pawn in CLOUD.all(game):
        yield from mark_of(game, pawn, f"the wind blows {_wind(game)}" if pawn.board == A else "there is no wind here")
