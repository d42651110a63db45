"""Lets a waiting block go on using the values that an amendment or a repeal has dropped since it began to wait."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from bot.effects.check import declarations, named_formulas
from bot.effects.check.checker import Checker
from bot.effects.check.symbols import Symbols
from bot.effects.parse.outline import outline
from bot.engine.game import Game
from bot.engine.traits import Owner
from bot.engine.vocabulary import Value
from bot.text.markdown import echo
from bot.text.messages import Message
from bot.text.refusal import Refusal
from models import RuleVersion

_FIRST_WORD_OF_A_NAME = re.compile(r"\bhas\s+(?:an?\s+)?\W?(\w+)")
#: This matches each statement that could declare a value.
_DECLARING = re.compile(r"(?:^|(?<=;))[^\n;]*\b(?:has|kind)\b[^\n;]*", re.IGNORECASE | re.MULTILINE)


def with_lapsed_values(game: Game, live: Symbols, source: str) -> Symbols:
    """Return the game's names, along with the dropped values that this source may use, each as it was last declared.

    What such a value held is still stored, until its name is declared again.
    """
    words = set(re.findall(r"\w+", source.lower()))
    symbols = copy(live)
    symbols.own_values = {of: list(own) for of, own in live.own_values.items()}
    for version, first_words in game.state.memo("declaring versions", (RuleVersion,), partial(_declaring, game)):
        if words & first_words:
            # Each version has its own steps, or a long history would use up those of the block.
            with game.hooks.counting_apart():
                for of, value in _declared_in(game, live, version):
                    if symbols.value(of, value.names[0]) is None:
                        symbols.own_values.setdefault(of, []).append(_as_lapsed(value))
    return symbols


def _as_lapsed(value: Value) -> Value:
    """Return the value, made to say that it is gone from the rules in place of announcing each change."""
    notice = f"The rules no longer have {echo(value.names[0])}, so changing it affects only what was already waiting."

    def set_and_say(game: Game, owner: Any, new: Any) -> None:
        assert value.set is not None
        value.set(game, owner, new)
        if not any(isinstance(line, Message) and line.text == notice for line in game.lines):
            game.say(notice)

    return replace(value, quiet=True, set=value.set if value.hidden or value.quiet or not value.set else set_and_say)


def _declaring(game: Game) -> list[tuple[RuleVersion, set[str]]]:
    """Return the latest version to make each set of declarations, newest first, with the first words of their names."""
    versions = game.state.query(game.state.select(RuleVersion).where(RuleVersion.effects.icontains("has")))
    latest: dict[tuple[str, ...], RuleVersion] = {}
    for version in sorted(versions, key=lambda each: -each.id):
        latest.setdefault(tuple(_DECLARING.findall(version.effects)), version)
    return [(each, set(_FIRST_WORD_OF_A_NAME.findall(each.effects.lower()))) for each in latest.values()]


def _declared_in(game: Game, live: Symbols, version: RuleVersion) -> Iterator[tuple[Owner, Value]]:
    """Yield a version's variables, and its fields of those kinds that the game still has."""
    blank = Symbols(game)
    blank.titles = live.titles
    checker = Checker(game, blank, dict(version.names))
    with suppress(Refusal):
        for node in outline(version.effects, game.library.one_liners):
            with suppress(Refusal):
                if node.word == "kind":
                    kind, _ = declarations.kind(checker, node)
                    yield from ((kind.key, each) for each in kind.values()[kind.key] if kind.key in live.kinds)
                elif not node.word and declarations.is_variable(node.head) and not named_formulas.is_table(node.head):
                    yield from declarations.variable(checker, node.head)[0]
