"""Finds the blocks, such as `office` or `period`, that the rules in force define."""

from collections.abc import Callable
from typing import Any, TypeVar

from bot.api import Absent, Blueprint, Game, fold, look_up
from bot.api.effects import Defined, check_bypass, standing_effects
from models.offices import Office, Period, Team

Row = TypeVar("Row", Office, Period, Team)


def declarer(model: type[Row]) -> Callable[[Game, str, dict[str, Any]], None]:
    """Return a blueprint's `declare` that keeps a row of this model for each block, under its folded name."""

    def declare(game: Game, name: str, _fields: dict[str, Any]) -> None:
        (game.state.find(model, fold(name)) or game.state.add(model(key=fold(name), name=name))).name = name

    return declare


def declared(model: type[Row], game: Game, key: str) -> Row:
    """Return the row that `declarer` keeps for the block with this folded name, or raise `Absent`."""
    row = game.state.find(model, key)
    if row is None:
        raise Absent(f"There is no such {model.__name__.lower()}.")
    return row


def definitions(game: Game, plan: Blueprint) -> dict[str, Defined]:
    """Return the blocks made from a blueprint, by folded name. Those of suspended rules are included."""
    return {fold(each.name): each for each in standing_effects(game).defined if each.blueprint is plan}


def in_effect(game: Game, plan: Blueprint, key: str) -> Defined | None:
    """Return the block with this folded name, or None if there is none or its rule's effects are not running."""
    found = definitions(game, plan).get(key)
    return found if found and standing_effects(game).runs(found.rule) else None


def check_unguarded(game: Game, plan: Blueprint, key: str) -> None:
    """Raise `Barred` if the rule that has this block forbids the running effects to work it from outside."""
    if found := definitions(game, plan).get(key):
        check_bypass(game, found.rule)


def is_titled(game: Game, plan: Blueprint, key: str) -> bool:
    """Return whether some rule has a block with this folded name, even one that fails its check."""
    return key in map(fold, standing_effects(game).titles.get(plan.word, []))


def key_named(game: Game, plan: Blueprint, typed: str) -> str:
    """Return the folded name of the block that a player typed, or refuse.

    This works while the rules are still being checked, so one rule can name what a later rule defines.
    """
    names = standing_effects(game).titles.get(plan.word, [])
    known = [(f"{article}{name}", fold(name)) for article in ("", "the ", "a ", "an ") for name in names]
    return look_up(typed, known, plan.word)
