"""Describes what a check of standing effects depended on, so that other changes of law need no new check."""

from dataclasses import dataclass
from operator import attrgetter

from bot.engine.game import Game
from models import Rule, Thing

_AS_CHECKED = attrgetter("number", "label", "title", "tag", "parent_id", "key", "version_id", "repealed", "immutable")


@dataclass(frozen=True)
class Basis:
    """A basis lists what one check read. Enacting, amending or repealing a rule of prose seldom touches any of it."""

    #: The tables that it read, apart from the rules and their versions.
    models: tuple[type, ...]
    #: Whether it searched the book, so that even a rule of prose matters.
    whole_book: bool
    #: Other effects may name what these rules define, so their suspension matters. No other rule's does.
    defining: set[Rule]

    def as_it_stands(self, game: Game, scripted: list[Rule]) -> object:
        """Return a value that stays equal only while checking these rules, in this order, would find the same."""
        state, record = game.state, game.record
        owners = {thing.rule_id for thing in state.all(Thing)}
        rules = (each for each in state.all(Rule) if self.whole_book or each.scripted or each.key or each.id in owners)
        return (
            [(rule, (version := game.law.version(rule)).effects, version.names) for rule in scripted],
            [(rule, _AS_CHECKED(rule), rule.fields, rule in self.defining and rule.suspended) for rule in rules],
            [state.edits[model] for model in self.models],
            (game.law.in_force, record.timezone, record.outline, record.phase),
        )
