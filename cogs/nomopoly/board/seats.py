"""Gives joining players a piece, remembers those who leave, and ends exile in the Null Space if no other rule can."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction

from bot.api import Fact, Game, Order, Query, when, who
from cogs.core.roster.rules import Leaving, humans
from cogs.core.status.rules import AboutMe
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.moving import Adrift, Banished, How
from cogs.nomopoly.board.pawns import PLAYER
from cogs.nomopoly.board.rules import Opening, board, is_open, opens, tidies
from cogs.nomopoly.board.squares import BOARDS, A
from cogs.nomopoly.board.turns import wait
from models import Player
from models.nomopoly import Leaver, Pawn, Square

joining, null_space = board.rules["joining"], board.rules["null_space"]
exile = pawns.name_its_subjects(null_space.timer("exile", "Returns from the Null Space"))
#: For a player who left the game from the Null Space, the board that they were last on.
_banished_from = board.trait("left in exile from", "text", "", lent=False, lasting=True)
RETRY = timedelta(hours=1)


@dataclass(frozen=True)
class Entered(Fact):
    """A player has been given a piece. `returning` is true if they had one before and left the game."""

    player: Player
    returning: bool


@dataclass(frozen=True)
class WaysBack(Query[bool]):
    """Asks whether any rule lets players leave the Null Space. If none answers, they return after a fixed time."""


@opens(board, Opening.BOARD)
def lay_out_the_boards(game: Game) -> None:
    for name in BOARDS:
        for number in range(1, game.settings.whole("boards.squares") + 1):
            game.state.add(Square(board=name, number=number))
    give_everyone_a_piece(game)


@tidies(board, Order.FIRST)
def give_everyone_a_piece(game: Game) -> None:
    for pawn in PLAYER.all(game):
        if pawns.owner_of(game, pawn).seat is None:
            _take_off_the_boards(game, pawn)
    playing = pawns.contestants(game)
    for player in humans(game):
        if player not in playing:
            _enter(game, player, min((purse.number_of(game, each, "laps") for each in playing), default=Fraction(0)))


def _enter(game: Game, player: Player, laps: Fraction) -> None:
    pawn = PLAYER.create(game, _banished_from.get(game, player) or A, owner_id=player.id)
    leaver, had = game.state.find(Leaver, player.id), purse.number_of(game, player, "laps")
    funds = -leaver.debt if leaver else Fraction(game.settings.whole("joining.money") if joining.in_force(game) else 0)
    purse.gain(game, player, "money", funds)
    laps = laps if joining.in_force(game) else Fraction(0)
    purse.gain(game, player, "laps", (min(laps, had) if leaver else laps) - had)
    if is_open.get(game):
        joining.say(game, f"{who(player)} starts with {purse.dollars(purse.number_of(game, player, 'money'))}.")
    if leaver:
        if leaver.seconds_to_wait:
            wait.start(game, player, timedelta(seconds=leaver.seconds_to_wait))
        game.state.remove(leaver)
    game.hooks.report(Entered(player, returning=leaver is not None))
    game.hooks.report(Adrift(pawn))


@board.on(Adrift)
def place_or_banish(game: Game, adrift: Adrift) -> None:
    if not PLAYER.covers(adrift.pawn):
        return
    player = pawns.owner_of(game, adrift.pawn)
    if not adrift.is_new or _banished_from.get(game, player):
        _banished_from.set(game, player, "")
        moving.banish(game, adrift.pawn, null_space)
    elif start := squares.lowest(game, A):
        moving.move(game, adrift.pawn, start, How.PLACE, joining)


@board.on(Leaving, Order.FIRST)
def remember_the_leaver(game: Game, leaving: Leaving) -> None:
    if pawn := pawns.find(game, leaving.player):
        _take_off_the_boards(game, pawn)


def _take_off_the_boards(game: Game, pawn: Pawn) -> None:
    player = pawns.owner_of(game, pawn)
    game.state.add(Leaver(player_id=player.id, debt=Fraction(0), seconds_to_wait=0))
    if pawn.square_id is None and pawn.moves:
        _banished_from.set(game, player, pawn.board)
    pawns.remove(game, pawn)


@null_space.on(Banished)
def start_the_exile(game: Game, banished: Banished) -> None:
    if PLAYER.covers(banished.pawn):
        exile.cancel(game, banished.pawn)
        keep_a_way_back(game)


@tidies(null_space)
def keep_a_way_back(game: Game) -> None:
    needed = not game.hooks.ask(WaysBack())
    for pawn in PLAYER.all(game):
        if not needed or pawn.square_id or pawn.adrift:
            exile.cancel(game, pawn)
        elif not exile.row(game, pawn):
            exile.start(game, pawn, game.settings.duration("null_space.exile"))


@null_space.answers(AboutMe)
def tell_when_exile_ends(game: Game, query: AboutMe) -> Iterable[str]:
    pawn = pawns.find(game, query.player)
    if pawn and pawn.square_id is None and (due := exile.due(game, pawn)):
        yield f"You return from the Null Space {when(game, due)}."


@exile.fires
def come_back(game: Game, pawn_id: int) -> None:
    pawn = game.state.need(Pawn, pawn_id)
    if pawn.square_id is None and not moving.return_from_the_null_space(game, pawn, null_space):
        exile.start(game, pawn, RETRY)
