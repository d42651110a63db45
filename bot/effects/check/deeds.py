"""Names every action in the effects language, so that a rule can hear it, forbid it, or have a player take it.

A deed is an action as rules know it. The deeds come from the registry of actions and from the game's `action` blocks.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, get_type_hints

from bot.effects.check.checker import Checker
from bot.effects.check.symbols import Symbols
from bot.effects.parse.syntax import Phrase
from bot.engine import players
from bot.engine.actions import Access, Act, Acted, Action
from bot.engine.game import Game
from bot.engine.hooks import Fact
from bot.engine.library import Library
from bot.engine.traits import Type
from bot.text.markdown import echo, escape, plural_of
from bot.text.names import fold, look_up
from models import Player

_ARTICLE = "a|an|the|their"
#: In `Ordered.typed`, this stands for the action's first parameter.
FIRST = ""


@dataclass(frozen=True)
class Deed:
    """A deed is an action as rules know it. `action` is None if players defined it."""

    name: str
    #: These patterns follow "a player" or "an admin", as `Action.says` describes.
    phrases: tuple[str, ...]
    action: Action | None = None
    #: These are the types of the arguments that a rule may hear, by parameter. Secrets and free text are left out.
    arguments: Mapping[str, Type] = field(default_factory=dict)

    @property
    def by_admin(self) -> bool:
        """Return whether only an admin can do it."""
        return self.action is not None and self.action.access is Access.ADMIN

    @property
    def variables(self) -> dict[str, Type]:
        """Return the type of each variable that a block about this deed is given."""
        actor = {} if self.by_admin else {"player": "player"}
        return actor | {_variable(name): kind for name, kind in self.arguments.items()}

    def bind(self, game: Game, heard: Act | Acted) -> dict[str, Any] | None:
        """Return those variables' values, or None if another action was heard."""
        act = heard.act if isinstance(heard, Acted) else heard
        if act.action is not self.action or (self.action is None and fold(act.name) != fold(self.name)):
            return None
        given = {
            _variable(name): _as_value(game, kind, act.arguments.get(name)) for name, kind in self.arguments.items()
        }
        return given if self.by_admin else {"player": act.player, **given}

    def bind_with_proposer(self, game: Game, heard: Act | Acted) -> dict[str, Any] | None:
        """Return what `bind` does, with `proposer` as a second name for the player."""
        given = self.bind(game, heard)
        return given and {**given, "proposer": given["player"]}

    def objection(self, use: str) -> str | None:
        """Return why a rule can't use this deed, or None. `use` is "when", "forbid", "instead" or "does"."""
        name = echo(self.name)
        if self.action is None:
            return None
        if self.action.private:
            return f"{name} is out of every rule's reach, like all views, drafts, answers and private business."
        if self.by_admin and use == "does":
            return f"{name} is for admins. A rule has statements of its own, which `/help topic:words` lists."
        if self.by_admin and use != "when":
            return f"No rule can stop {name}, since an admin must always be able to correct the game."
        if use == "instead":
            return f"{name} is built in, so it can't be replaced. Use `forbid when` to stop it, or `when` to add to it."
        if use == "does" and self.action.access is Access.ANYONE:
            return f'Only a person can choose to {escape(self.name)}. A rule can `reserve a seat for "Name"`.'
        if use == "does" and self.action.personal:
            return f"{name} uses the player's secrets, so only they can do it."
        return None


@dataclass(frozen=True)
class Ordered(Fact):
    """A statement has told a player to take an action, whose arguments are in `details` as for `/do`, or in `typed`."""

    player: Player
    name: str
    details: str
    typed: Mapping[str, str]
    #: These stand for `{0}`, `{1}` and so on in `details`. They go in once it is split, so that each stays one value.
    inserted: tuple[str, ...] = ()

    def filled_in(self, detail: str) -> str:
        """Return one of the details with its values in place."""
        return re.sub(r"\{([0-9]+)\}", lambda place: self.inserted[int(place[1])], detail) if self.inserted else detail


def _variable(parameter: str) -> str:
    return "target" if parameter == "player" else parameter


def _as_value(game: Game, kind: Type, argument: Any) -> Any:
    if kind == "player" and isinstance(argument, str):
        return players.named_if_any(game, argument)
    return Fraction(argument) if type(argument) is int else argument


def _conjugate(words: str) -> str:
    verb, *rest = words.split()
    return " ".join([{"do": "does", "go": "goes", "have": "has"}.get(verb) or plural_of(verb), *rest])


def _usual_phrase(name: str, action: Action) -> str:
    """Make a phrase from a command's name, such as "tosses a hat" from `hat toss`."""
    *noun, verb = name.split()
    if action.access is Access.ADMIN:
        return f"{_conjugate(verb)} [the game] [a player|proposal|rule|vote]"
    slots = [each for each, (arg, _) in action.parameters.items() if not arg.hidden][:1]
    slots = ["amount", *slots] if slots == ["item"] and "amount" in action.parameters else slots
    return " ".join([_conjugate(verb), *([_ARTICLE] if noun else []), *noun, *(f"[{{{each}}}]" for each in slots)])


def _audible_arguments(library: Library, action: Action) -> dict[str, Type]:
    types: dict[Any, Type] = {lent.model: lent.wider or name for name, lent in library.types.items()}
    types |= {Player: "player"}
    # A row may be missing, but the language has no missing number.
    types |= {model | None: kind for model, kind in types.items()}
    types |= {Fraction: "number", int: "number"}
    hints = {} if action.private or action.access is not Access.PLAYER else get_type_hints(action.run)
    shown = {name: arg for name, (arg, _) in action.parameters.items() if name in hints and not arg.hidden}
    return {name: kind for name, arg in shown.items() if (kind := arg.noun or types.get(hints[name]))}


@cache
def built_in(library: Library) -> dict[Action, Deed]:
    """Return the deed of every registered action."""
    return {
        action: Deed(name, action.says or (_usual_phrase(name, action),), action, _audible_arguments(library, action))
        for action, name in library.action_names.items()
    }


def known(game: Game, symbols: Symbols) -> dict[str, Deed]:
    """Return this game's deeds by the name that rules use. The players' own come first, and keep their names."""
    found = {}
    for name in symbols.titles.get("action", ()):
        phrases = (f"{_conjugate(fold(name))} [{{first}}]",) if re.fullmatch(r"[\w ]+", fold(name)) else ()
        found[fold(name)] = Deed(name, phrases, None, symbols.open_inputs.get(fold(name), {}))
    for action, deed in built_in(game.library).items():
        if action.scope.in_force(game):
            found[f"built-in {deed.name}" if deed.name in found else deed.name] = deed
    return found


def namesake_warnings(game: Game, name: str) -> list[str]:
    """Warn if an action that players define has the name of one that they can already take."""
    return [
        f"{echo(name)} is also a built-in action, which stays as it is. In `/do` and in effects, the name will mean "
        f"this one, and the other is {echo(f'built-in {deed.name}')}. Another name would be clearer."
        for action, deed in built_in(game.library).items()
        if deed.name == fold(name) and action.scope.in_force(game) and not deed.by_admin
        if action.leads_anywhere is None or action.leads_anywhere(game)
        # Only a button can supply a hidden option.
        if not any(arg.hidden and required for arg, required in action.parameters.values())
    ][:1]


def named(checker: Checker, name: Phrase, use: str) -> Deed:
    """Return the deed with this name. Refuse if there is none, or if a rule can't use it in this way."""
    deed = name.reading(lambda typed: look_up(typed, known(checker.game, checker.symbols).items(), "action"))
    if objection := deed.objection(use):
        raise name.mistake(objection)
    return deed


def heard_as(deed: Deed) -> list[str]:
    """Return the patterns by which an event names a deed, such as "a player withdraws [a proposal]"."""
    subject = "an|the admin" if deed.by_admin else "a player"
    nouns = {"first": "player|thing", "target": "player|target"}
    return [
        ("" if phrase.startswith("a ") else f"{subject} ")
        + re.sub(r"\{(\w+)\}", lambda slot: f"{_ARTICLE} {nouns.get(slot[1], slot[1])}", phrase)
        for phrase in deed.phrases
    ]


def compared_with(block: Phrase, variable: str) -> Iterator[Phrase]:
    """Yield each quoted name that a block compares a variable with, by `=`, `is not`, `is in list(…)` and the like."""
    signs = {"=", "==", "!", "≠", "is", "not", "in", "list", "("}
    for start, word in enumerate(block.words):
        if word != variable or block.words[start + 1 : start + 2] not in {("=",), ("!",), ("≠",), ("is",)}:
            continue
        listed = False
        for place in range(start + 1, len(block)):
            listed = listed or block.words[place] == "list"
            if block.tokens[place].type == "STRING" and "{" not in block.tokens[place]:
                yield block.part(place, place + 1)
            elif block.words[place] not in signs and not (listed and block.words[place] == ","):
                break
