"""Checks a draw with unequal chances, such as `random(list("Meadow", "Swamp"), list(3, 1))`."""

import math
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from bot.effects import times, values
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame
from bot.effects.run_state import run_state
from bot.effects.values import LIST
from bot.engine.game import Game
from bot.text.markdown import shorten
from bot.text.refusal import Refusal

#: Any reader of an export's JSON can hold a number this large exactly.
MOST_SIDES = 10**15
#: A draw among more things than this shows only the faces of the one that was drawn.
_MOST_SHOWN = 8


def check(checker: Checker, many: Expression, weights: Expression, purpose: Callable[[Game], str]) -> Expression:
    """Return the expression that draws one item with a single die, on which each item has faces for its weight."""
    if weights.type != LIST + "number":
        raise Refusal("The weights are a list of numbers, as in `random(players, players' points)`.")
    kind = many.type.removeprefix(LIST)

    def draw(frame: Frame) -> Any:
        game, among, shares = frame.game, many.run(frame), weights.run(frame)
        if len(among) != len(shares):
            raise Refusal(f"A draw needs one weight for each thing: it has {len(shares)} for {len(among)}.")
        game.hooks.step(len(among))
        # Weights are often balances, and one player's debt must not stop the draw for everyone.
        last_faces = list(accumulate(_faces([max(each, Fraction(0)) for each in shares])))
        if not any(last_faces):
            return None if values.is_row(kind) else values.present(game, None)
        drawn = bisect_left(last_faces, game.dice.roll(last_faces[-1], purpose(game)))
        legend = "" if checker.may_hold_secrets(game) else _legend(game, kind, among, last_faces, drawn)
        run_state(game).dice_legends[game.dice.thrown[-1]] = legend
        return among[drawn]

    return Expression(kind, draw, f"one of {many.words}, at random, with chances in proportion to {weights.words}")


def _legend(game: Game, kind: str, among: list[Any], last_faces: list[int], drawn: int) -> str:
    """Return which faces stand for which item, in brackets, so that players can check the draw."""
    ranges = enumerate(pairwise([0, *last_faces]))
    faces = {place: f"{low + 1}–{high}" if high > low + 1 else str(high) for place, (low, high) in ranges if high > low}
    shown = [drawn] if len(faces) > _MOST_SHOWN else faces
    parts = [f"{faces[place]} for {shorten(values.show(game, kind, among[place]), 60)}" for place in shown]
    return f" ({', '.join(parts)}{f', among {len(faces)} choices' if len(faces) > _MOST_SHOWN else ''})"


def _faces(weights: list[Fraction]) -> list[int]:
    """Return whole numbers in the same proportions as the weights."""
    scale = 1
    for each in weights:
        times.check_finite("number", each)
        if (scale := math.lcm(scale, each.denominator)) > MOST_SIDES:
            raise Refusal("These weights are too fine for one die. Round them.")
    faces = [int(each * scale) for each in weights]
    if sum(faces) > MOST_SIDES:
        raise Refusal("These weights are too large or too fine for one die. Divide or round them.")
    return faces
