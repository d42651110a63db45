"""Lets players fish at the Fishing Hole, and runs the strop that starts when a player who has fished leaves it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from bot.api import Button, Fact, Game, Mechanic, Windfalls, span, when, who, whole
from cogs.nomopoly.axes.rules import wound
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import acting, offers
from cogs.nomopoly.board.marks import Landmark, Mark, Marks
from cogs.nomopoly.board.moving import Arrived, Banished, Chain, Departed, How, Landing
from cogs.nomopoly.board.rules import Opening, opens
from cogs.nomopoly.board.squares import A
from models import Player
from models.nomopoly import Square

pastimes = Mechanic.load(__name__)
fishing, strop = pastimes.rules["fishing"], pastimes.rules["strop"]
hole = Landmark(fishing, "fishing_hole", A, "Fishing Hole")
has_fished = strop.trait("has fished", "yes/no", False, lasting=True)
temper = strop.timer("temper", "The strop ends", value=("game", "hours of strop"), background=True)


@dataclass(frozen=True)
class Fished(Fact):
    """A player has fished, with or without a catch."""

    player: Player
    caught: bool


@opens(fishing, Opening.PASTIMES)
def dig_the_hole(game: Game) -> None:
    hole.draw(game, game.settings.whole("fishing.hole_highest"))


def _cost(game: Game, bait: int) -> int:
    return game.settings.whole("fishing.rod") + bait * game.settings.whole("fishing.bait")


def _with_bait(bait: int) -> str:
    return f" with {bait} Good Bait" if bait else ""


@fishing.action("fish", "Fish, at the Fishing Hole")
def fish(game: Game, player: Player, bait: Annotated[int, whole("How much Good Bait to buy")] = 0) -> None:
    settings = game.settings
    if acting(game, player) is not hole.square(game):
        raise fishing.refusal(game, f"Fishing is at {hole.directions(game)}.")
    if until := temper.due(game):
        raise strop.refusal(game, f"Nobody fishes during the strop, which lasts until {when(game, until)}.")
    if not 0 <= bait <= settings.whole("fishing.most_bait"):
        raise fishing.refusal(game, f"You can buy from 0 to {settings.whole('fishing.most_bait')} Good Bait.")
    purse.spend(game, player, _cost(game, bait), "Fishing")
    odds = min(
        settings.number("fishing.chance") + bait * settings.number("fishing.bait_bonus"),
        settings.number("fishing.best_chance"),
    )
    caught = game.dice.chance(odds, "fishing")
    purse.gain(game, player, "money", settings.whole("fishing.fish") if caught else 0)
    result = (
        f"catches a fish, and sells it for {purse.price(game, 'fishing.fish')}" if caught else "and catches nothing"
    )
    fishing.say(
        game,
        f"🎣 {who(player)} pays {purse.dollars(_cost(game, bait))} to fish{_with_bait(bait)}, {result}.",
    )
    game.hooks.report(Fished(player, caught))


@offers(fishing)
def offer_to_fish(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    for bait in range(game.settings.whole("fishing.most_bait") + 1) if square is hole.square(game) else ():
        yield fish.button(f"Fish{_with_bait(bait)}, {purse.dollars(_cost(game, bait))}", bait=bait)


@strop.on(Fished)
def remember_who_fished(game: Game, fished: Fished) -> None:
    has_fished.set(game, fished.player, True)


def _throw_out(game: Game, player: Player, square: Square, chain: Chain) -> None:
    pawn = pawns.of(game, player)
    if chain.allows("strop", pawn):
        wound(
            game,
            player,
            strop,
            f"The clubhouse owner's wife sets about {who(player)}.",
            game.settings.whole("strop.wounds"),
        )
        moving.shift(game, pawn, squares.next_to(game, square, forward=True), How.PUSH, strop, "is pushed to", chain)


@strop.on(Departed)
def fly_into_a_strop(game: Game, departed: Departed) -> None:
    player = pawns.player_of(game, departed.pawn)
    if player is None or not has_fished.get(game, player):
        return
    has_fished.set(game, player, False)
    if departed.move.by is not strop and departed.square is hole.square(game):
        temper.start(game, None, game.settings.duration("strop.period"))
        strop.say(
            game,
            f"😠 As {who(player)} leaves the Fishing Hole, the clubhouse owner's wife flies into a strop, for "
            f"{game.settings.text('strop.period')}.",
        )
        game.count("strop")
        for other in pawns.players_on(game, departed.square):
            _throw_out(game, other, departed.square, departed.move.chain)


@strop.on(Banished)
def forget_the_banished(game: Game, banished: Banished) -> None:
    if player := pawns.player_of(game, banished.pawn):
        has_fished.set(game, player, False)


@strop.on(Arrived, Landing.STROP)
def meet_the_strop(game: Game, arrived: Arrived) -> None:
    if arrived.player and temper.row(game) and arrived.square is hole.square(game):
        _throw_out(game, arrived.player, arrived.square, arrived.chain)


@strop.answers(Marks)
def show_the_strop(game: Game, _query: Marks) -> Iterable[Mark]:
    if (until := temper.due(game)) and (square := hole.square(game)):
        yield Mark(square, "strop", f"A strop, for {span(until - game.clock)}: whoever arrives is wounded")


@fishing.event("a player catches a fish", Fished, player="player")
def _caught(_game: Game, fished: Fished) -> dict[str, Any] | None:
    return {"player": fished.player} if fished.caught else None


@fishing.answers(Windfalls)
def fishing_windfalls(game: Game, query: Windfalls) -> Iterable[str]:
    return [f'"{query.player.name}" jumps to {squares.code(square)}'] if (square := hole.square(game)) else []
