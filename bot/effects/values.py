"""The names that an expression can use in one game."""

from datetime import timedelta
from fractions import Fraction
from typing import Any

from bot.engine.events import CardsOutdated
from bot.engine.figures import LONGEST
from bot.engine.game import Game
from bot.engine.refusal import Refusal
from bot.engine.text import escape, figure, who
from bot.engine.timers import TimerKind
from bot.engine.traits import Owner, Trait, Type
from bot.engine.vocabulary import Value

_CONSTANTS = (
    Value(("yes", "true"), "yes/no", lambda _game, _owner: True),
    Value(("no", "false"), "yes/no", lambda _game, _owner: False),
    Value(("nobody",), "player", lambda _game, _owner: None),
)


def known(game: Game, of: Owner) -> list[Value]:
    """A player's attributes, or the game's own values."""
    library = game.library
    values = [
        value for scope, owner, lend in library.lenders if owner == of and scope.in_force(game) for value in lend(game)
    ]
    values += [_of_trait(trait) for trait in library.traits.values() if trait.of == of and trait.scope.in_force(game)]
    for kind in library.timers.values():
        if kind.value and kind.value[0] == of and kind.scope.in_force(game):
            values.append(_of_countdown(kind, kind.value[1]))
    if of == "game":
        values += [*_CONSTANTS, *(_of_setting(game, key) for key in game.settings.in_play())]
    return values


def show(kind: Type, value: Any) -> str:
    match kind:
        case "number":
            return figure(value)
        case "yes/no":
            return "yes" if value else "no"
        case "player":
            return who(value) if value else "nobody"
    return escape(value)


def _of_trait(trait: Trait[Any]) -> Value:
    return Value((trait.name,), trait.type, trait.get, trait.set)


def _of_setting(game: Game, key: str) -> Value:
    match game.library.settings[key].kind:
        case "number" | "whole" | "share":
            return Value((key,), "number", lambda game, _: game.settings.number(key))
        case "flag":
            return Value((key,), "yes/no", lambda game, _: game.settings.flag(key))
    return Value((key,), "text", lambda game, _: game.settings.text(key))


def _of_countdown(kind: TimerKind, name: str) -> Value:
    def hours_left(game: Game, owner: Any) -> Fraction:
        due = kind.due(game, owner)
        return Fraction(round((due - game.clock) / timedelta(minutes=1)), 60) if due else Fraction(0)

    def restart(game: Game, owner: Any, hours: Fraction) -> None:
        if not 0 <= hours <= LONGEST.days * 24:
            raise Refusal(f"A countdown runs from 0 to {LONGEST.days * 24:,} hours.")
        kind.start(game, owner, timedelta(seconds=round(hours * 3600)))
        game.hooks.report(CardsOutdated())

    return Value((name,), "number", hours_left, restart)
