"""Checking an expression's names and types, which turns it into a function of the game."""

import operator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from bot.effects import functions, values
from bot.effects.checker import Checker, Expression, Frame
from bot.effects.syntax import Mistake, Phrase
from bot.effects.values import LIST, present
from bot.engine import players
from bot.engine.figures import bounded, read_number
from bot.engine.names import fold, hint, look_up, with_plurals
from bot.engine.refusal import Absent, OutOfSteps, Refusal
from bot.engine.text import echo, escape, who
from bot.engine.traits import Type
from bot.engine.vocabulary import Value
from models import Player

MAX_DICE, MAX_SIDES = 100, 1_000_000
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_COMPARISONS = {
    "<": (operator.lt, "is under"),
    "<=": (operator.le, "is at most"),
    ">": (operator.gt, "is over"),
    ">=": (operator.ge, "is at least"),
    "=": (operator.eq, "is"),
    "!=": (operator.ne, "is not"),
}
_SPELLINGS = {"×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "is": "=", "is not": "!="}
#: How tightly each kind of node binds, for putting brackets back in words.
_BINDING = {"or": 1, "and": 2, "compare": 4, "among": 4, "+": 5, "-": 5, "*": 6, "/": 6} | dict.fromkeys(
    ("where", "call", "negate"), 0
)


def expression(checker: Checker, phrase: Phrase, wanted: Type | None = None) -> Expression:
    try:
        return _Walk(checker, phrase).check(phrase.tree(), wanted)
    except Mistake:
        # A player's name may hold any signs, or be one of the game's own words.
        if (
            wanted == "player"
            and fold(phrase.text) not in checker.variables
            and (player := checker.find_player(phrase.text))
        ):
            return _fixed_player(player)
        raise


def value_of_any_type(checker: Checker, phrase: Phrase) -> Expression:
    """Where no type is expected, quoted words that name nothing are text."""
    try:
        return expression(checker, phrase)
    except Mistake:
        if len(phrase) == 1 and phrase.tokens[0].type == "STRING":
            return expression(checker, phrase, "text")
        raise


def holds_for(test: Expression, frame: Frame, name: str, item: Any) -> bool:
    """A test about someone who is not there doesn't hold."""
    try:
        return bool(test.run(Frame(frame.game, frame.variables | {name: item})))
    except Absent:
        return False


def _fixed_player(player: Player) -> Expression:
    return Expression("player", lambda _: player, who(player))


def _sign(token: str) -> str:
    return _SPELLINGS.get(fold(token), fold(token))


def _binding(node: Any) -> int:
    return _BINDING.get(_sign(node.children[1]) if node.data in {"logic", "arithmetic"} else node.data, 9)


class _Walk:
    """One method for each kind of node in the grammar."""

    def __init__(self, checker: Checker, phrase: Phrase) -> None:
        self.checker = checker
        self.game = checker.game
        self.phrase = phrase

    def check(self, node: Any, wanted: Type | None = None, *, within: int = 0) -> Expression:
        self.game.hooks.step()
        quoted = node.data == "name" and node.children[0].type == "STRING"
        try:
            found: Expression = (
                self.text_value(node) if quoted and wanted == "text" else getattr(self, node.data)(node, *node.children)
            )
        except (Mistake, OutOfSteps):
            raise
        except Refusal as refusal:
            raise self.mistake(node, str(refusal)) from None
        if wanted and found.type != wanted:
            problem = f"{echo(self.text(node))} is {values.a(found.type)}, but {values.a(wanted)} is needed here."
            raise self.mistake(node, problem)

        def metered(frame: Frame) -> Any:
            frame.game.hooks.step()
            return found.run(frame)

        return replace(found, run=metered, words=f"({found.words})" if _binding(node) < within else found.words)

    def mistake(self, node: Tree[Token], problem: str) -> Mistake:
        return Mistake(self.phrase.source, self.phrase.start + node.meta.start_pos, problem)

    def text(self, node: Tree[Token]) -> str:
        """Of a name, without any brackets round it."""
        if node.data == "name":
            return " ".join(map(str, node.children))
        return self.phrase.source[self.phrase.start + node.meta.start_pos : self.phrase.start + node.meta.end_pos]

    def text_value(self, node: Tree[Token]) -> Expression:
        text = self.text(node)[1:-1]
        return Expression("text", lambda _: text, echo(text, 500))

    def number(self, _node: Tree[Token], digits: Token) -> Expression:
        value = read_number(digits)
        return Expression("number", lambda _: value, str(digits))

    def percent(self, _node: Tree[Token], operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number", within=9)
        return Expression("number", lambda frame: bounded(inner.run(frame) / 100), f"{inner.words}%")

    def minus(self, _node: Tree[Token], _minus: Token, operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number", within=9)
        return Expression("number", lambda frame: -inner.run(frame), f"−{inner.words}")

    def dice(self, _node: Tree[Token], dice: Token) -> Expression:
        purpose = functions.dice_purpose(self.checker)
        count, sides = (int(read_number(part or "1")) for part in dice.lower().split("d"))
        if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
            raise Refusal(f"A throw is of 1 to {MAX_DICE} dice, each of 1 to {MAX_SIDES:,} sides.")

        def throw(frame: Frame) -> Fraction:
            frame.game.hooks.step(2 * count)
            return Fraction(sum(frame.game.dice.roll(sides, purpose) for _ in range(count)))

        return Expression("number", throw, f"{count}d{sides} (a roll of the dice)")

    def arithmetic(self, node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        first = self.check(left, "number", within=_binding(node))
        second = self.check(right, "number", within=_binding(node) + 1)
        apply = _ARITHMETIC[_sign(sign)]

        def work_out(frame: Frame) -> Fraction:
            a, b = first.run(frame), second.run(frame)
            if apply is operator.truediv and not b:
                raise Refusal("That divides by zero.")
            result = bounded(apply(a, b))
            frame.last_sum = a, _SIGNS[_sign(sign)], b, result
            return result

        return Expression("number", work_out, f"{first.words} {_SIGNS[_sign(sign)]} {second.words}")

    def compare(self, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        apply, words = _COMPARISONS[_sign(sign)]
        first = self.check(left, None if _sign(sign) in {"=", "!="} else "number", within=5)
        second = self.check(right, first.type, within=5)
        same = fold if first.type == "text" else lambda value: value
        return Expression(
            "yes/no",
            lambda frame: apply(same(first.run(frame)), same(second.run(frame))),
            f"{first.words} {words} {second.words}",
        )

    def among(self, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        one = self.check(left, within=5)
        many, wanted = self.check(right, LIST + one.type, within=5), "not" not in sign.lower()
        words = f"{one.words} is {'' if wanted else 'not '}among {many.words}"
        return Expression("yes/no", lambda frame: (one.run(frame) in many.run(frame)) is wanted, words)

    def logic(self, node: Tree[Token], left: Tree[Token], word: Token, right: Tree[Token]) -> Expression:
        first, second = (self.check(each, "yes/no", within=_binding(node)) for each in (left, right))
        words = f"{first.words} {word.lower()} {second.words}"
        if word.type == "AND":
            return Expression("yes/no", lambda frame: first.run(frame) and second.run(frame), words)
        return Expression("yes/no", lambda frame: first.run(frame) or second.run(frame), words)

    def negate(self, _node: Tree[Token], _word: Token, operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "yes/no", within=4)
        return Expression("yes/no", lambda frame: not inner.run(frame), f"it is not so that {inner.words}")

    def where(self, _node: Tree[Token], source: Tree[Token], _word: Token, test: Tree[Token]) -> Expression:
        """Inside the test, each item goes by the name of its type, as in `players where player's seat > 2`."""
        many = self.check(source)
        if not many.type.startswith(LIST):
            raise Refusal(f"`where` picks from a list, and this is {values.a(many.type)}.")
        name = many.type.removeprefix(LIST)
        holds = _Walk(self.checker.inside({name: name}), self.phrase).check(test, "yes/no")

        def pick(frame: Frame) -> list[Any]:
            return [each for each in many.run(frame) if holds_for(holds, frame, name, each)]

        return Expression(many.type, pick, f"{many.words} for which {holds.words}")

    def call(self, _node: Tree[Token], name: Tree[Token], *given: Tree[Token]) -> Expression:
        return functions.call(self.checker, self.text(name), [self.check(each, within=1) for each in given])

    def mention(self, _node: Tree[Token], mention: Token) -> Expression:
        player = self.checker.find_player(mention)
        if player is None:
            raise Refusal("The person mentioned is not a player in this game.")
        return _fixed_player(player)

    def name(self, node: Tree[Token], *words: Token) -> Expression:
        """Variables and the game's own values come before players, so that no nickname can change a meaning."""
        checker, typed, quoted = self.checker, self.text(node), words[0].type == "STRING"
        known = {fold(each): value for value in reversed(checker.book.values("game")) for each in value.names}
        if (
            (quoted or fold(typed) in checker.names)
            and fold(typed) not in checker.variables
            and (player := checker.find_player(fold(typed)))
        ):
            return _fixed_player(player)
        for name in (fold(typed), fold(typed).removeprefix("the ")):
            if name in checker.variables:
                return _variable(name, checker.variables[name])
            if name in known:
                return self.reach(known[name], None)
        if player := checker.find_player(typed):
            return _fixed_player(player)
        for attribute in checker.book.values("player"):
            if fold(typed) in map(fold, attribute.names):
                raise Refusal(f"Whose {escape(typed)}? Name a player first, as in `Ann's {attribute.names[0]}`.")
        names = [*checker.variables, *(player.name for player in players.seated(self.game)), *known]
        raise Refusal(f"There is no player or value called {echo(typed.strip(chr(34)))}.{hint(typed, names)}")

    def attribute(self, _node: Tree[Token], owner: Tree[Token], _s: Token, name: Tree[Token]) -> Expression:
        whose = self.check(owner, within=9)
        kind = whose.type.removeprefix(LIST)
        if not values.is_row(kind):
            raise Refusal(f"{echo(self.text(owner))} is {values.a(whose.type)}, which has nothing of its own.")
        known = with_plurals((each, value) for value in self.checker.book.values(kind) for each in value.names)
        try:
            value = look_up(
                self.text(name), known, "quantity, item or status" if kind == "player" else f"part of {values.a(kind)}"
            )
        except Refusal as refusal:
            raise self.mistake(name, str(refusal)) from None
        if whose.type == kind:
            return self.reach(value, whose)
        if value.type.startswith(LIST):
            raise self.mistake(name, "That would be a list of lists. Use `for each`.")

        def of_each(frame: Frame) -> list[Any]:
            owners = whose.run(frame)
            frame.game.hooks.step(len(owners))
            return [value.get(frame.game, present(frame.game, each)) for each in owners]

        return Expression(LIST + value.type, of_each, f"the {_spaced(value)} of {whose.words}")

    def reach(self, value: Value, whose: Expression | None) -> Expression:
        def owner(frame: Frame) -> Any:
            return present(frame.game, whose.run(frame)) if whose else None

        def assign(frame: Frame, new: Any) -> str:
            assert value.set is not None
            found = owner(frame)
            value.set(frame.game, found, new)
            return f"{values.show(frame.game, whose.type, found) if whose else 'The game'}'s {_spaced(value)}"

        words = f"{whose.words}'s {_spaced(value)}" if whose else _spaced(value)
        if value.names[0] in self.game.library.settings:
            words = f"`{value.names[0]}` (now {escape(self.game.settings.text(value.names[0]))})"
        return Expression(
            value.type, lambda frame: value.get(frame.game, owner(frame)), words, assign if value.set else None
        )


def _spaced(value: Value) -> str:
    return escape(value.names[0].replace("_", " "))


def _variable(name: str, kind: Type) -> Expression:
    def assign(frame: Frame, new: Any) -> None:
        frame.variables[name] = new

    return Expression(kind, lambda frame: frame.variables[name], f"the {escape(name)}", assign)
