"""Says what the Robot does on each card, and defines the spells that affect cards."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.api import ANY_PLAYER, Fact, Game, Refusal, Scope, count, each_of, players, who
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.moving import How
from cogs.nomopoly.board.squares import HEADINGS
from cogs.nomopoly.forest.rules import plant
from cogs.nomopoly.gangs import rules as mob
from cogs.nomopoly.gold import rules as gold
from cogs.nomopoly.paint.rules import colour_of
from cogs.nomopoly.robot import deck
from cogs.nomopoly.robot.rules import Stepped, go_forward, robot
from cogs.nomopoly.shops.star import STAR
from cogs.nomopoly.spells.casting import Casting, spell
from cogs.nomopoly.spells.rules import energy, spells
from models import Player
from models.nomopoly import Pawn, Square

instructions = robot.rules["instructions"]
transfer, download, hacking, virus = (robot.rules[name] for name in ("data_transfer", "download", "hacking", "virus"))
Instruction = Callable[[Game, Pawn, Square], None]
SOMEONE = ANY_PLAYER.but("On whom", options=lambda game, _: players.as_options(pawns.contestants(game)))


@dataclass(frozen=True)
class Obeyed(Fact):
    """The Robot is carrying out a card of this kind. Use `card` to handle it."""

    kind: str
    pawn: Pawn
    square: Square


def card(scope: Scope, kind: str) -> Callable[[Instruction], Instruction]:
    """Register what the Robot does on a card of this kind, which is a key of the `cards` catalogue.

    The function receives the game, the Robot's piece and the card's square.
    """

    def register(carry_out: Instruction) -> Instruction:
        scope.on(Obeyed)(lambda game, order: carry_out(game, order.pawn, order.square) if order.kind == kind else None)
        return carry_out

    return register


@instructions.on(Stepped)
def obey(game: Game, stepped: Stepped) -> None:
    if found := deck.laid(game).get(stepped.square):
        name, layer = deck.title(game, found.kind), deck.laid_by.get(game, stepped.square)
        if layer and layer.seat:
            instructions.say(game, f"It reads the card that {who(layer)} laid there: {name}.")
            game.tell(layer, f"The Robot has read your {name} card, on {squares.name(stepped.square)}.")
        else:
            instructions.say(game, f"It reads the card there: {name}.")
        game.count(f"card {found.kind}")
        game.hooks.report(Obeyed(found.kind, stepped.pawn, stepped.square))


def _say(game: Game, sentence: str) -> None:
    instructions.narrate(game, sentence)


@card(instructions, "smile")
def smile(game: Game, _pawn: Pawn, _square: Square) -> None:
    _say(game, "It wishes everyone a nice day.")


@card(instructions, "warp")
def warp(game: Game, pawn: Pawn, square: Square) -> None:
    for each in (pawn, *(pawns.of(game, player) for player in pawns.players_on(game, square))):
        if each.square_id == square.id:
            moving.shift(game, each, squares.sibling(game, square), How.JUMP, instructions, "jumps to")
            game.hooks.settle()


def _sidestep(heading: str, game: Game, pawn: Pawn, square: Square) -> None:
    moving.shift(game, pawn, squares.towards(game, square, heading), How.PUSH, instructions, f"moves {heading}, to")


for heading in HEADINGS:
    card(instructions, heading)(partial(_sidestep, heading))


def _in_line(game: Game, square: Square, line_of: Callable[[Game, Square], int]) -> list[Player]:
    return pawns.players_on(
        game, *(each for each in squares.of(game, square.board) if line_of(game, each) == line_of(game, square))
    )


@card(instructions, "giving")
def give_money(game: Game, pawn: Pawn, square: Square) -> None:
    lucky, amount = _in_line(game, square, squares.column_of), game.settings.whole("instructions.gift")
    if lucky and purse.number_of(game, pawn, "money") >= amount * len(lucky):
        for player in lucky:
            purse.gain(game, player, "money", amount)
        purse.stock(game, pawn, "money", -amount * len(lucky))
        _say(game, f"It pays {purse.dollars(amount)} to {each_of(map(who, lucky))}.")
    elif lucky:
        _say(game, "It can't afford to pay everyone in its column, so it pays nobody.")


@card(instructions, "taking")
def take_money(game: Game, pawn: Pawn, square: Square) -> None:
    unlucky, amount = _in_line(game, square, squares.row_of), game.settings.whole("instructions.toll")
    for player in unlucky:
        purse.levy(game, player, amount)
        purse.stock(game, pawn, "money", amount)
    if unlucky:
        _say(game, f"It takes {purse.dollars(amount)} from {each_of(map(who, unlucky))}.")


@card(instructions, "gravity")
def pull_the_star(game: Game, _pawn: Pawn, square: Square) -> None:
    for star in STAR.all(game):
        moving.shift(game, star, square, How.PUSH, instructions, "is pulled to")


@card(instructions, "fertile")
def grow_a_tree(game: Game, _pawn: Pawn, square: Square) -> None:
    if plant(game, square):
        _say(game, "A tree grows there.")


@card(instructions, "energy")
def give_mana(game: Game, _pawn: Pawn, square: Square) -> None:
    colour = colour_of(game, square)
    lucky = pawns.players_on(game, *(each for each in squares.of(game) if colour_of(game, each) == colour))
    if lucky and colour and spells.in_force(game):
        for player in lucky:
            purse.gain(game, player, "mana", game.settings.number("instructions.mana"))
        _say(
            game,
            f"{energy(game.settings.number('instructions.mana'))} goes to {each_of(map(who, lucky))}, on {colour}.",
        )


@card(instructions, "defection")
def break_up_a_gang(game: Game, pawn: Pawn, square: Square) -> None:
    if gang := mob.of_colour(game, colour_of(game, square)):
        if (takings := mob.funds(game, gang)) > 0:
            purse.stock(game, pawn, "money", mob.empty_the_coffers(game, gang))
            _say(game, f"It takes {purse.dollars(takings)} from {mob.called(gang)}.")
        for twin in mob.members(game, gang):
            mob.enlist(
                game,
                [twin],
                game.dice.pick([each for each in mob.every(game) if each is not gang], "defection"),
                instructions,
            )


@card(instructions, "fortune")
def leave_gold(game: Game, _pawn: Pawn, square: Square) -> None:
    gold.bury(game, square)


@card(instructions, "reset")
def clear_the_cards(game: Game, _pawn: Pawn, _square: Square) -> None:
    for each in deck.laid(game).values():
        deck.discard(game, each)
    _say(game, "Every card on the boards is discarded.")


def _mine(game: Game, square: Square) -> bool:
    if not gold.dig_up(game, square):
        return False
    purse.stock(game, square, gold.CHUNK, 1)
    _say(game, f"It mines a Chunk of Gold on {squares.name(square)}.")
    return True


@card(instructions, "mining")
def mine(game: Game, _pawn: Pawn, square: Square) -> None:
    _mine(game, square)


@card(instructions, "vein")
def follow_the_vein(game: Game, pawn: Pawn, square: Square) -> None:
    while pawn.square_id == square.id and _mine(game, square):
        square = go_forward(game, pawn, square)


def _destination(game: Game, player: Player) -> Square | None:
    """Return the square that the card under the player leads to, or None if it is not a card that moves pieces."""
    square = pawns.whereabouts(game, player)
    found = deck.laid(game).get(square) if square else None
    if square is None or found is None or found.kind not in ("warp", *HEADINGS):
        return None
    return squares.sibling(game, square) if found.kind == "warp" else squares.towards(game, square, found.kind)


def _players_on_movement_cards(game: Game) -> list[Player]:
    return [each for each in pawns.contestants(game) if _destination(game, each)]


@spell(
    transfer,
    target=SOMEONE.but("On whom", options=lambda game, _: players.as_options(_players_on_movement_cards(game))),
    requires=lambda game, _: (
        None if _players_on_movement_cards(game) else "Nobody is on a Warp, Up, Down, Left or Right card."
    ),
)
def send_by_card(game: Game, cast: Casting) -> None:
    to = _destination(game, cast.target)
    if to is None:
        raise Refusal(f"{who(cast.target)} is not on a Warp, Up, Down, Left or Right card.")
    moving.move(
        game,
        pawns.of(game, cast.target),
        to,
        How.JUMP,
        transfer,
        f"{who(cast.target)} jumps to {squares.name(to)}.",
        chosen=True,
    )


@spell(download, target=SOMEONE)
def download_a_card(game: Game, cast: Casting) -> None:
    pawns.of(game, cast.target)
    deck.draw(game, cast.target)


@spell(hacking, target=SOMEONE)
def hack_a_hand(game: Game, cast: Casting) -> None:
    held = deck.hand(game, cast.target)
    if not held:
        raise Refusal(f"{who(cast.target)} has no card.")
    for each in held:
        deck.discard(game, each)
    hacking.narrate(game, f"{who(cast.target)} discards {count(len(held), 'card')}.")
    deck.draw(game, cast.target, len(held))


@spell(virus, requires=lambda game, cast: None if deck.laid(game, cast.square.board) else "No card lies on your board.")
def shuffle_the_laid_cards(game: Game, cast: Casting) -> None:
    lying = deck.laid(game, cast.square.board)
    shuffled = game.dice.shuffled([(each.kind, deck.laid_by.get(game, on)) for on, each in lying.items()], "virus")
    for (square, each), (kind, layer) in zip(lying.items(), shuffled, strict=True):
        each.kind = kind
        deck.laid_by.set(game, square, layer)
    virus.narrate(game, f"That shuffles {count(len(lying), 'card')} on board {cast.square.board}.")
