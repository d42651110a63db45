"""Holds what the checks of every kind of node in an expression have in common."""

from abc import ABC, abstractmethod
from typing import Any

from lark import Token, Tree

from bot.effects import values
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression
from bot.effects.parse.syntax import Mistake, Phrase
from bot.engine.traits import Type
from bot.text.markdown import echo
from bot.text.names import fold


class NodeChecker(ABC):
    """This knows the phrase that an expression's nodes come from, and so can quote them and point to them."""

    def __init__(self, checker: Checker, phrase: Phrase, written: Tree[Token] | None = None) -> None:
        self.written = written
        self.checker = checker
        self.game = checker.game
        self.phrase = phrase

    @abstractmethod
    def check(self, node: Any, wanted: Type | None = None, *, within: int = 0) -> Expression:
        """Check a node. Its description gets brackets if it binds less tightly than `within`."""

    def is_stored(self, node: Tree[Token], found: Expression) -> bool:
        """Return whether a checked node is a value that `set` can change, and not just a local variable."""
        return bool(found.assign) and fold(self.text(node)).removeprefix("the ") not in self.checker.variables

    def check_fits(self, node: Tree[Token], found: Expression, wanted: Type | None) -> None:
        if wanted and not values.fits(self.game, found.type, wanted):
            problem = f"{echo(self.text(node))} is {values.a(found.type)}, but {values.a(wanted)} is needed here."
            raise self.mistake(node, problem)

    def mistake(self, node: Tree[Token], problem: str) -> Mistake:
        return Mistake(self.phrase.source, self.phrase.start + node.meta.start_pos, problem)

    def text(self, node: Tree[Token]) -> str:
        """Return a node's source. A name is returned without any brackets around it."""
        if node.data == "name":
            return " ".join(map(str, node.children))
        return self.phrase.source[self.phrase.start + node.meta.start_pos : self.phrase.start + node.meta.end_pos]
