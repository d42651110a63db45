"""Lending the language the money of what is no player."""

from fractions import Fraction

from bot.engine.game import Game
from bot.engine.vocabulary import Value
from cogs.nomopoly.board import purse
from cogs.nomopoly.board.rules import board
from models import GameRow


def _funds(game: Game, owner: GameRow) -> Fraction:
    return purse.number_of(game, owner, "money")


def _set_funds(game: Game, owner: GameRow, amount: Fraction) -> None:
    purse.stock(game, owner, "money", purse.rounded(amount) - _funds(game, owner))


MONEY = Value(("money",), "number", _funds, _set_funds)
board.values("piece")(lambda _: [MONEY])
