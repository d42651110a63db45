"""Lists the suggestions for an action's parameter, and turns a suggestion's label back into its value.

Discord sends the label in place of the value if a command is pasted, or if its author changes channel before sending.
"""

import re
from contextlib import suppress

from bot.engine.actions import Action, Arg, Caller, Option, Typed
from bot.engine.game import Game
from bot.text.names import value_of_label
from bot.text.refusal import Refusal

#: Listing suggestions can be slow, so it is skipped for one word, a number or a mention.
_PLAIN_VALUE = re.compile(r"[\w.-]*|<@\d+>")
#: It is also skipped for a name of several words, such as "Plane Shift", if the parameter can read that.
_ONLY_WORDS = re.compile(r"[^\W\d]+( [^\W\d]+)+")


def options_for(game: Game, action: Action, caller: Caller, parameter: str, others: Typed) -> list[Option]:
    """Return every suggestion for one parameter. `others` holds the other arguments, on which they may depend."""
    options, game.filled_in = action.parameters[parameter].arg.options, others
    try:
        return list(options(game, game.player_of(caller))) if options else []
    finally:
        game.filled_in = {}


def with_values(game: Game, action: Action, caller: Caller, typed: Typed) -> Typed:
    """Return the arguments with each suggestion's label replaced by its value."""
    found = dict(typed)
    for name, (arg, _) in action.parameters.items():
        given = found.get(name)
        if arg.options and isinstance(given, str) and not _PLAIN_VALUE.fullmatch(given):
            # The trial keeps the action from paying for the list, or from counting as having read a secret.
            with suppress(Refusal), game.trial(), game.hooks.counting_apart():
                if not (_ONLY_WORDS.fullmatch(given) and _can_read(game, arg, given)):
                    found[name] = value_of_label(given, options_for(game, action, caller, name, found))
    return found


def _can_read(game: Game, arg: Arg, typed: str) -> bool:
    try:
        arg.read(game, typed)
    except Refusal:
        return False
    return True
