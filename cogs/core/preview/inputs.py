"""Chooses what a preview types for an action's inputs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from itertools import chain, islice, product, takewhile
from typing import Any

from bot.api import Arg, Game, Refusal, fold
from bot.api.effects import (
    LIST,
    Defined,
    Expression,
    Input,
    values,
)
from cogs.core.ballots import proposal_fields
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from cogs.core.preview import premises
from cogs.core.preview.rules import Examples
from cogs.core.standing.inputs import arg_for
from models import Player, Proposal

#: At most this many values are tried for one input, and this many combinations of them for one action.
MOST_VALUES, MOST_COMBINATIONS = 8, 16
#: Inputs are chosen from this many of an action's own numbers and texts, within about this many steps.
MOST_LITERALS, _STEPS_FOR_INPUTS = 40, 5_000


def values_for(game: Game, query: Examples, arg: Arg, ends: Iterable[Fraction] = ()) -> list[str]:
    """Return things to type for an argument, the likeliest to be allowed first. `ends` are those of its range."""
    if arg.options:
        offered = [each.value for each in arg.options(game, query.player)]
        # Someone who has nothing to give is offered nothing, but may try all the same.
        offered = offered or [each.name for each in things.in_play(game) if _reads(game, arg, each.name)]
        first = {query.other.name, *(each.name for each in things.in_play(game) if held(game, query.player, each) > 0)}
        return sorted(offered, key=lambda each: each not in first)[:MOST_VALUES]
    near = (str(near) for end in sorted(ends, key=abs) for near in (end, end // 1, end // 1 + 1))
    texts = ["example", *(each for each in query.literals if each and not each[0].isdecimal()), "🙂", "🌵"]
    numbers = ["1", "2", *near, "0", "10", *(each for each in query.literals if each[:1].isdecimal())]
    dates = [(game.clock.date() + timedelta(days=ahead)).isoformat() for ahead in (0, 2)]
    for family in (texts if _reads(game, arg, texts[0]) else [], numbers, ["1 day"], dates):
        if found := [typed for typed in dict.fromkeys(family) if _reads(game, arg, typed)]:
            return found
    return []


def _reads(game: Game, arg: Arg, typed: str) -> bool:
    with suppress(Refusal):
        arg.read(game, typed)
        return True
    return False


def required_fields(game: Game, author: Player, kind_name: str) -> dict[str, str]:
    """Return the `fields` argument that an example proposal needs, or nothing if no field is required."""
    numbers = [
        *(str(each.number) for each in game.state.all(Proposal)[-1:]),
        *(each.shown for each in game.law.book()[:1]),
    ]
    filled = []
    for field in proposal_fields.asked(game, kind_name):
        bounds = (str(field.lines[end]) for end in ("least", "most") if end in field.lines)
        likely = [*field.lines.get("choices", ()), "example", "1", *bounds, "yes", author.name, *numbers]
        fitting = (each for each in likely if _reads(game, Arg("", field.read), each))
        if field.lines.get("required") and (typed := next(fitting, None)):
            filled.append(f"{field.name}={typed}")
    return {"fields": "; ".join(filled)} if filled else {}


def values_for_input(game: Game, query: Examples, given: Input, earlier: list[Input]) -> list[str]:
    one = replace(given, type=given.type.removeprefix(LIST))
    found = values_for(game, query, arg_for(one), given.between or ())
    # In a game of one, `another player` has nobody to offer, and its refusal says so.
    found = found or ([query.other.name] if one.type == "player" else [])
    found = found or [str(number) for number in query.proposed if "proposal" in one.type]
    if given.type != one.type:
        lists = [", ".join(found[:size]) for size in (premises.USUAL_LIST, 2, 1, None) if found]
        found = list(dict.fromkeys(lists + found))
    elif found and values.is_row(one.type):
        # Several inputs of one kind start with different things.
        start = sum(each.type == one.type for each in earlier) % len(found)
        found = found[start:] + found[:start]
    return [*found[:1], "", *found[1:]] if given.optional else found


def combinations(choices: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    """Yield a few ways to fill in every input: each with its first value, then all different, then others near by."""
    sizes = [len(each) for each in choices.values()]
    staggered = tuple(place % size for place, size in enumerate(sizes))
    in_step = (tuple(shift % size for size in sizes) for shift in range(MOST_VALUES))
    nearest = sorted(islice(product(*map(range, sizes)), 500), key=sum)
    picks = dict.fromkeys([nearest[0], staggered, *nearest[:4], *in_step, *nearest])
    for pick in islice(picks, MOST_COMBINATIONS):
        yield {name: each[place] for (name, each), place in zip(choices.items(), pick, strict=True)}


def variables_for(game: Game, player: Player, action: Defined, typed: Mapping[str, str]) -> dict[str, Any]:
    """Return what an action's conditions would see, leaving out any input that can't be read."""
    found: dict[str, Any] = {"player": player}
    for name, given in action.inputs.items():
        with suppress(Refusal):
            found[name] = arg_for(given).read(game, typed[name]) if typed[name] else given.blank
    return found


def best_inputs(game: Game, player: Player, action: Defined, choices: Mapping[str, list[str]]) -> dict[str, str]:
    """Meet an action's conditions one at a time, each by changing an input that it names, where that can be done."""
    typed, met = {name: each[0] for name, each in choices.items()}, list[Expression]()
    last_step = game.hooks.steps_in_all + _STEPS_FOR_INPUTS
    for test in premises.tests_of(*(each.test for each in action.conditions)):
        others = (typed | {name: each} for name in choices if name in fold(test.source) for each in choices[name])
        for tried in takewhile(lambda _: game.hooks.steps_in_all < last_step, chain([typed], others)):
            variables = variables_for(game, player, action, tried)
            if all(premises.holds(game, each, variables) for each in (test, *met)):
                typed, met = tried, [*met, test]
                break
    return typed
