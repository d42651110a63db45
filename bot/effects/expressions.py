"""Checking an expression's names and types, which turns it into a function of the game."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from bot.effects import values
from bot.effects.syntax import Mistake, Phrase
from bot.engine import players
from bot.engine.figures import bounded, read_number
from bot.engine.game import Game
from bot.engine.names import fold, hint, look_up
from bot.engine.refusal import Refusal
from bot.engine.text import echo, escape, who
from bot.engine.traits import Type
from bot.engine.vocabulary import Value
from models import Player

MAX_DICE, MAX_SIDES = 100, 1_000_000
_A = {"number": "a number", "yes/no": "a yes or no", "text": "text", "player": "a player"}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SPELLINGS = {"×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "==": "="}


@dataclass(frozen=True)
class Expression:
    type: Type
    run: Callable[[Game], Any]
    #: For one that `set` can change. It returns the words for what it changed.
    assign: Callable[[Game, Any], str] | None = None


class Checker:
    """`names` maps each player's name, as first used, to their id. Kept with a script, it pins whom that means."""

    def __init__(self, game: Game, names: dict[str, int], *, dice: str | None) -> None:
        self.game = game
        self.names = names
        #: The purpose that its dice are thrown for; None where dice are not allowed.
        self.dice = dice

    def expression(self, phrase: Phrase, wanted: Type | None = None) -> Expression:
        self.game.hooks.step()
        if wanted == "text" and phrase.tokens[0].type == "STRING" and len(phrase) == 1:
            return Expression("text", lambda _: phrase.text)
        if wanted == "player" and (player := self.player(phrase.text)):
            return player
        return _Walk(self, phrase).check(phrase.tree(), wanted)

    def player(self, name: str) -> Expression | None:
        if fold(name) not in self.names:
            try:
                self.names[fold(name)] = players.named(self.game, name).id
            except Refusal:
                return None
        player_id = self.names[fold(name)]
        return Expression("player", lambda game: game.state.need(Player, player_id))


def present(player: Player | None) -> Player:
    if player is None:
        raise Refusal("That needs a player, and there is nobody.")
    if player.seat is None:
        raise Refusal(f"{who(player)} has left the game.")
    return player


class _Walk:
    """One method for each kind of node in the grammar."""

    def __init__(self, checker: Checker, phrase: Phrase) -> None:
        self.checker = checker
        self.game = checker.game
        self.phrase = phrase

    def check(self, node: Any, wanted: Type | None = None) -> Expression:
        try:
            found: Expression = getattr(self, node.data)(node, *node.children)
        except Mistake:
            raise
        except Refusal as refusal:
            raise self.mistake(node, str(refusal)) from None
        if wanted and found.type != wanted:
            raise self.mistake(node, f"{echo(self.text(node))} is {_A[found.type]}, but {_A[wanted]} is needed here.")

        def metered(game: Game) -> Any:
            game.hooks.step()
            return found.run(game)

        return Expression(found.type, metered, found.assign)

    def mistake(self, node: Tree[Token], problem: str) -> Mistake:
        return Mistake(self.phrase.source, self.phrase.start + node.meta.start_pos, problem)

    def text(self, node: Tree[Token]) -> str:
        return self.phrase.source[self.phrase.start + node.meta.start_pos : self.phrase.start + node.meta.end_pos]

    def number(self, _node: Tree[Token], digits: Token) -> Expression:
        value = read_number(digits)
        return Expression("number", lambda _: value)

    def percent(self, _node: Tree[Token], operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number")
        return Expression("number", lambda game: bounded(inner.run(game) / 100))

    def minus(self, _node: Tree[Token], _sign: Token, operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number")
        return Expression("number", lambda game: -inner.run(game))

    def dice(self, _node: Tree[Token], dice: Token) -> Expression:
        purpose = self.checker.dice
        if purpose is None:
            raise Refusal("A question can't throw dice. `/roll` does.")
        count, sides = (int(read_number(part or "1")) for part in dice.lower().split("d"))
        if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
            raise Refusal(f"A throw is of 1 to {MAX_DICE} dice, each of 1 to {MAX_SIDES:,} sides.")

        def throw(game: Game) -> Fraction:
            game.hooks.steps += count
            return Fraction(sum(game.dice.roll(sides, purpose) for _ in range(count)))

        return Expression("number", throw)

    def arithmetic(self, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        first, second = self.check(left, "number"), self.check(right, "number")
        apply = _ARITHMETIC[_SPELLINGS.get(sign, sign)]

        def work_out(game: Game) -> Fraction:
            try:
                return bounded(apply(first.run(game), second.run(game)))
            except ZeroDivisionError:
                raise Refusal("That divides by zero.") from None

        return Expression("number", work_out)

    def compare(self, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        spelled = _SPELLINGS.get(sign, sign)
        first = self.check(left, "number" if spelled in _ORDERINGS else None)
        quoted = first.type == "text" and right.data == "name" and self.text(right)[0] in '"“„'
        literal = self.text(right)[1:-1]
        second = Expression("text", lambda _: literal) if quoted else self.check(right, first.type)
        apply = _ORDERINGS.get(spelled) or (operator.eq if spelled == "=" else operator.ne)
        if first.type == "text":
            return Expression("yes/no", lambda game: apply(fold(first.run(game)), fold(second.run(game))))
        return Expression("yes/no", lambda game: apply(first.run(game), second.run(game)))

    def logic(self, _node: Tree[Token], left: Tree[Token], word: Token, right: Tree[Token]) -> Expression:
        first, second = self.check(left, "yes/no"), self.check(right, "yes/no")
        if word.type == "AND":
            return Expression("yes/no", lambda game: first.run(game) and second.run(game))
        return Expression("yes/no", lambda game: first.run(game) or second.run(game))

    def negate(self, _node: Tree[Token], _word: Token, operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "yes/no")
        return Expression("yes/no", lambda game: not inner.run(game))

    def mention(self, _node: Tree[Token], mention: Token) -> Expression:
        player = self.checker.player(mention)
        if player is None:
            raise Refusal("The person mentioned is not a player in this game.")
        return player

    def name(self, node: Tree[Token], *words: Token) -> Expression:
        """The game's own names come first, so that no nickname can change a script's meaning. Quotes reverse that."""
        name = self.text(node)
        known = [(each, value) for value in values.known(self.game, "game") for each in value.names]
        value = next((value for each, value in known if fold(each) == fold(name)), None)
        if (value is None or words[0].type == "STRING") and (player := self.checker.player(fold(name))):
            return player
        if value is None:
            for attribute in values.known(self.game, "player"):
                if fold(name) in map(fold, attribute.names):
                    raise Refusal(f"Whose {escape(name)}? Name a player first, as in `Ann's {attribute.names[0]}`.")
            names = [*(player.name for player in players.seated(self.game)), *(each for each, _ in known)]
            raise Refusal(f"There is no player or value called {echo(name.strip(chr(34)))}.{hint(name, names)}")
        return _reach(value, None)

    def attribute(self, _node: Tree[Token], owner: Tree[Token], _s: Token, name: Tree[Token]) -> Expression:
        whose = self.check(owner, "player")
        known = [(each, value) for value in values.known(self.game, "player") for each in value.names]
        try:
            return _reach(look_up(self.text(name), known, "quantity, item or status"), whose)
        except Refusal as refusal:
            raise self.mistake(name, str(refusal)) from None


def _reach(value: Value, whose: Expression | None) -> Expression:
    def owner(game: Game) -> Player | None:
        return present(whose.run(game)) if whose else None

    def assign(game: Game, new: Any) -> str:
        assert value.set is not None
        player = owner(game)
        value.set(game, player, new)
        return f"{who(player)}'s {escape(value.names[0])}" if player else f"The game's {escape(value.names[0])}"

    return Expression(value.type, lambda game: value.get(game, owner(game)), assign if value.set else None)
