"""Finds what an example lacks, such as an office's holder, a thing or a condition, and how to suppose it."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from bot.api import Game, Refusal, escape, fold, listing, who
from bot.api.effects import LIST, Defined, Expression, isolation, standing_effects, values
from cogs.core.offices.tenure import OFFICE, holder_of
from cogs.core.preview.rules import Example
from models import Piece, Player, Proposal
from models.offices import Office

#: A list input is first tried with this many elements.
USUAL_LIST = 3
_MOST_TESTS, _STEPS_FOR_A_TEST = 20, 1_000


def tests_of(*conditions: Expression | None) -> list[Expression]:
    """Return the first few tests that must all hold for these conditions to."""
    return [part for each in conditions if each for part in each.parts or (each,)][:_MOST_TESTS]


def holds(game: Game, test: Expression, variables: dict[str, Any]) -> bool:
    """Return whether a test is true. One that fails, or that needs a variable which is not given, is not."""
    with suppress(Refusal, KeyError):
        return bool(isolation.evaluate_apart(game, test, variables, _STEPS_FOR_A_TEST))
    return False


def making_true(game: Game, tests: Iterable[Expression], variables: dict[str, Any]) -> Example:
    """Return an example that sets values so that the tests hold. It has no moves if no test is that simple."""
    unmet = [each for each in tests if each.remedies[0] and not holds(game, each, variables)]
    lines = [f"let {name} be {typed}" for name, value in variables.items() if (typed := _written(game, value))]
    script = "\n".join([*lines, *(each.remedies[0] for each in unmet)])
    parts = [each.as_one_of_several for each in unmet] if unmet[1:] else unmet
    words = listing(f"{each.words} is yes" if each.assign and not each.denial else each.words for each in parts)
    if any(each.remedies[0].endswith(" to now") for each in unmet):
        words += " (the example moves that time, where play would wait for it)"
    return Example(f"Suppose that {words}", (script,) if unmet else ())


def _written(game: Game, value: Any) -> str:
    """Return a variable's value as effects would write it, or "" if there is no sure way to."""
    if isinstance(value, Player):
        return f"<@{value.user_id}>"
    if isinstance(value, Piece | Proposal):
        return values.names_of_piece(game, value)[0] if isinstance(value, Piece) else value.name
    return f'"{value}"' if isinstance(value, str) else str(value) if isinstance(value, Fraction) else ""


def vacancies(game: Game, names: set[str]) -> list[Office]:
    """Return the vacant offices that have these folded names."""
    defined = (each for each in standing_effects(game).defined if each.blueprint is OFFICE)
    offices = (game.state.find(Office, fold(each.name)) for each in defined if fold(each.name) in names)
    return [each for each in offices if each and not holder_of(game, each)]


def lacking_inputs(game: Game, defined: Defined, per_list: int = 1) -> Counter[str]:
    """Return how many more things of each of the game's own kinds would give every input a different one."""
    kinds = standing_effects(game).kinds
    needed = Counter[str]()
    for each in defined.inputs.values():
        if not each.optional and (key := each.type.removeprefix(LIST)) in kinds:
            needed[key] += 1 if key == each.type else per_list
    return needed - Counter({key: len(kinds[key].all(game)) for key in needed})


def absent_kinds(game: Game, names: set[str]) -> Counter[str]:
    """Return one of each kind that has one of these folded names and of which no thing exists."""
    kinds = standing_effects(game).kinds.values()
    return Counter(each.key for each in kinds if each.key in names and not each.all(game))


def premise(game: Game, player: Player, offices: list[Office], things: Counter[str]) -> Example:
    """Return an example in which the player is appointed to these offices and gets these things."""
    kinds, mention = standing_effects(game).kinds, f"<@{player.user_id}>"
    words = [f"becomes {escape(each.name)}" for each in offices]
    gets = [f"{n} {escape(kinds[key].plurals[0] if n > 1 else kinds[key].name)}" for key, n in things.items()]
    words += [f"gets {listing(gets)}, with only starting values"] if gets else []
    moves = [f'{mention} becomes "{each.name}"' for each in offices]
    moves += [f'create a "{kinds[key].name}" for {mention}' for key in things.elements()]
    return Example(f"Suppose that {who(player)} {listing(words)}", tuple(moves))
