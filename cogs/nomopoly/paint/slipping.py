"""Makes pieces slip when they land on uncolored squares, unless the square is sanded."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from bot.api import Attempt, Game, Option, Query, Refusal, Windfalls, who
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.board.moving import Arrived, How, Landing
from cogs.nomopoly.board.squares import ADDRESS, HEADINGS, Address
from cogs.nomopoly.board.turns import Modifier
from cogs.nomopoly.paint.rules import UNCOLORED, colour_of, paint
from models import Player
from models.nomopoly import Pawn, Square

slipping, sand = paint.rules["slipping"], paint.rules["sand"]
sanded = pawns.name_its_subjects(sand.timer("sanded", "Sand blows away", value=("square", "hours of sand")))
purse.follows(sand, "sand.price", "paint.price", Fraction(1, 2))
#: Each direction of a slip with its quarter turns clockwise, indexed by how far the roll is over `slipping.straight`.
_SWERVES = (("straight on", 0), ("left", -1), ("right", 1), ("back", 2))


@dataclass(frozen=True)
class SlipModifiers(Query[Modifier]):
    """Asks for amounts to add to a piece's roll for the direction of a slip."""

    pawn: Pawn


@dataclass(frozen=True)
class Slip(Attempt):
    """A piece that has landed on an uncolored square is about to slip to a bordering square."""

    arrived: Arrived

    def perform(self, game: Game) -> None:
        pawn, face = self.arrived.pawn, game.dice.roll(game.settings.whole("slipping.die"), "slip")
        modifiers = game.hooks.ask(SlipModifiers(pawn))
        over = face + sum(each.amount for each in modifiers) - game.settings.whole("slipping.straight")
        words, quarters = _SWERVES[min(max(over, 0), len(_SWERVES) - 1)]
        ways = list(HEADINGS)
        heading = ways[(ways.index(pawn.heading) + quarters) % len(ways)]
        to = squares.towards(game, self.arrived.square, heading)
        roll = "".join([str(face), *(f", {amount:+} for {reason}" for amount, reason in modifiers)])
        story = f"🧊 {pawns.title(game, pawn)} slips (rolls {roll}: {words}) to {squares.name(to)}."
        game.count("slip")
        moving.move(game, pawn, to, How.SLIP, slipping, story, self.arrived.chain, heading=heading)


@slipping.on(Arrived, Landing.SLIP)
def slip(game: Game, arrived: Arrived) -> None:
    pawn = arrived.pawn
    if not (arrived.how.lands and (arrived.player or pawns.KINDS[pawn.kind].rolls)):
        return
    if colour_of(game, arrived.square) == UNCOLORED and not game.hooks.objection(Slip(arrived)):
        if arrived.chain.allows("slip", pawn, most=game.settings.whole("slipping.most")):
            game.hooks.attempt(Slip(arrived))
        else:
            slipping.say(game, f"{pawns.title(game, pawn)} can slip no further.")


@sand.forbids(Slip)
def no_slipping_on_sand(game: Game, attempt: Slip) -> str | None:
    return "It is sanded." if sanded.row(game, attempt.arrived.square) else None


def _near(game: Game, player: Player | None) -> Iterable[Option]:
    square = pawns.whereabouts(game, player) if player else None
    return squares.as_options(dict.fromkeys([square, *squares.bordering(game, square)])) if square else ()


@usable(
    sand,
    "bucket_of_sand",
    "stop slipping on your square or one that borders it",
    target=ADDRESS.but("Which square", options=_near),
)
def scatter(game: Game, player: Player, square: Square, address: Address) -> None:
    target = address.find(game, square.board)
    if target not in (square, *squares.bordering(game, square)):
        raise Refusal(f"{squares.name(target)} is neither your square nor one that borders it.")
    sanded.start(game, target, game.settings.duration("sand.period"))
    sand.say(game, f"{who(player)} sands {squares.name(target)}.")


@sand.answers(Marks)
def show_the_sand(game: Game, _query: Marks) -> Iterable[Mark]:
    return [Mark(square, "sand", "Sand: nobody slips") for square in squares.of(game) if sanded.row(game, square)]


@slipping.answers(Windfalls)
def paint_windfalls(_game: Game, _query: Windfalls) -> Iterable[str]:
    return [f"paint random(squares) {colour}" for colour in ("uncolored", "green", "orange")]
