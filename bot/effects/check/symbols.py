"""Holds the names that effects can use in one game: values, kinds, events and the titles of blocks."""

from bot.effects import values
from bot.effects.check.compiled import Mentions, NamedFormula, Occasion
from bot.effects.events import OwnEvent
from bot.effects.kinds import PieceKind
from bot.engine.game import Game
from bot.engine.traits import Owner, Type
from bot.engine.vocabulary import Value
from bot.text.markdown import plural_of
from bot.text.names import fold, look_up
from bot.text.refusal import Refusal
from models import Rule


def already_defined(what: str, other: Rule | None, rule: Rule | None) -> str:
    """Return why `rule` can't define something that the `other` rule does, and how to change it there."""
    assert other is not None
    problem = f"Rule {other.shown} already defines {what}."
    cure = f" To change it, put all of that rule's standing effects between `for rule {other.shown}` and `end`."
    move = " To move it here, leave it out of that block, and put that block first."
    return problem if other is rule else f"{problem}{cure}{move} For something new, choose another name."


class Symbols:
    """This is the table of names that a game's rules have declared, together with those that mechanics provide."""

    def __init__(self, game: Game) -> None:
        self._game = game
        #: These are the values that rules have declared, by the type that they belong to.
        self.own_values: dict[Owner, list[Value]] = {}
        #: This has the rule that declared each of those values.
        self.declared_by: dict[Value, Rule] = {}
        #: This has the rule behind each kind, event, formula and table, by "kind", "event" or "formula" and its name.
        self.defined_by: dict[tuple[str, str], Rule | None] = {}
        #: This has what each derived value and formula names, by its folded name.
        self.mentions_of: dict[str, Mentions] = {}
        self.kinds: dict[str, PieceKind] = {}
        #: These are the titles of blocks such as `kind` and `action`, by the block's first word. They are collected
        #: before any block is checked.
        self.titles: dict[str, list[str]] = {}
        self.events: dict[str, OwnEvent] = {}
        self.formulas: dict[str, NamedFormula] = {}
        #: These are the types of the inputs that are not secret, by the folded name of the block that takes them.
        self.open_inputs: dict[str, dict[str, Type]] = {}
        #: Some rule asks `last time` or `times` about each of these built-in events, so they alone are recorded.
        self.watched: dict[str, Occasion] = {}
        #: These rules define or, for a built-in event, ask about each event of which a record is kept.
        self.recorded_for: dict[str, dict[Rule, None]] = {}
        #: Each of these rules declares a name that is also built in, which is refused when its effects are installed.
        self.clashes: dict[Rule, Refusal] = {}
        #: This becomes true once every rule has been checked. After that, no more events can be watched.
        self.complete = False

    def values(self, of: Owner) -> list[Value]:
        """Return the values that belong to a type, or to the game itself if `of` is "game".

        The players' own come first, so that a name which a later release adds can't displace one of them.
        """
        return sorted([*self.own_values.get(of, ()), *values.built_in(self._game, of)], key=lambda each: each.gives_way)

    def declared(self) -> set[tuple[Owner, str]]:
        """Return the type of owner and the folded name of every value that rules have declared."""
        return {(of, fold(value.names[0])) for of, own in self.own_values.items() for value in own}

    def value(self, of: Owner, name: str) -> Value | None:
        """Return the value of a type, or of "game", that has this name, or None."""
        return next((each for each in self.values(of) if fold(name) in map(fold, each.names)), None)

    def every(self, kind: Type) -> Value | None:
        """Return the game's value that lists every row of a type, such as `rules`, or None."""
        lent = self.own_values.get("game", ()) if kind in self.kinds else values.built_in(self._game, "game")
        lists = [each for each in lent if each.type == values.LIST + kind and each.set is None]
        plural = plural_of(values.noun(self._game, kind))
        return next((each for each in lists if any(fold(name).endswith(plural) for name in each.names)), None)

    def event(self, typed: str) -> OwnEvent:
        """Return the event that players defined under this name, or refuse."""
        return look_up(typed, ((each.name, each) for each in self.events.values()), "event")

    def rule_of_kind(self, key: str) -> Rule | None:
        """Return the rule that defines the kind of thing with this key."""
        return self.declared_by.get(self.own_values[key][0])

    def kind(self, typed: str) -> PieceKind:
        """Return the kind that players defined under this name or its plural, or refuse."""
        known = ((name, kind) for kind in self.kinds.values() for name in (kind.name, *kind.plurals))
        return look_up(typed, known, "kind")
