"""Finds what an example lacks, such as an office's holder or a thing of some kind, and how to suppose it."""

import re
from collections import Counter

from bot.api import Game, escape, fold, listing, who
from bot.api.effects import LIST, Defined, standing_effects
from cogs.core.offices.tenure import OFFICE, holder_of
from cogs.core.preview.rules import Example
from models import Player
from models.offices import Office

#: A list input is first tried with this many elements.
USUAL_LIST = 3


def _mentions(words: list[str], *names: str) -> bool:
    text = fold(" ".join(words))
    return any(re.search(rf"(?<!\w){re.escape(fold(escape(name)))}(?!\w)", text) for name in names)


def vacancies(game: Game, words: list[str]) -> list[Office]:
    """Return the vacant offices that a description names."""
    defined = (each for each in standing_effects(game).defined if each.blueprint is OFFICE)
    offices = (game.state.find(Office, fold(each.name)) for each in defined if _mentions(words, each.name))
    return [each for each in offices if each and not holder_of(game, each)]


def lacking_inputs(game: Game, defined: Defined, per_list: int = 1) -> Counter[str]:
    """Return how many more things of each of the game's own kinds would give every input a different one."""
    kinds = standing_effects(game).kinds
    needed = Counter[str]()
    for each in defined.inputs.values():
        if not each.optional and (key := each.type.removeprefix(LIST)) in kinds:
            needed[key] += 1 if key == each.type else per_list
    return needed - Counter({key: len(kinds[key].all(game)) for key in needed})


def absent_kinds(game: Game, words: list[str]) -> Counter[str]:
    """Return one of each kind that a description names and of which no thing exists."""
    kinds = standing_effects(game).kinds.values()
    return Counter(each.key for each in kinds if _mentions(words, each.name, *each.plurals) and not each.all(game))


def premise(game: Game, player: Player, offices: list[Office], things: Counter[str]) -> Example:
    """Return an example in which the player is appointed to these offices and gets these things."""
    kinds, mention = standing_effects(game).kinds, f"<@{player.user_id}>"
    words = [f"becomes {escape(each.name)}" for each in offices]
    gets = [f"{n} {escape(kinds[key].plurals[0] if n > 1 else kinds[key].name)}" for key, n in things.items()]
    words += [f"gets {listing(gets)}"] if gets else []
    moves = [f'{mention} becomes "{each.name}"' for each in offices]
    moves += [f'create a "{kinds[key].name}" for {mention}' for key in things.elements()]
    return Example(f"Suppose that {who(player)} {listing(words)}", tuple(moves))
