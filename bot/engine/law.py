"""Reads a game's law: which rules are in force, which of them prevails, and what each setting is."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

from bot.amendments.book import Book, number_order
from bot.engine import rule_tree, terms
from bot.engine.rule_tree import Branch
from bot.engine.scope import Scope
from bot.engine.versions import current_versions
from bot.engine.wording import figures_for, render
from bot.text.parsing import Threshold, WeekTime
from bot.text.refusal import Refusal
from models import Rule, RuleVersion, Setting, Switch, Term

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.library import Library


def _is_put_above(first: Rule, second: Rule) -> bool:
    return second.id in first.overrides or first.id in second.yields_to


def prevails(first: Rule, second: Rule) -> bool:
    """Return whether the first rule prevails over the second.

    An immutable rule prevails over a mutable one. Next, a claim to override or yield decides. With no claim, or with
    claims that clash, the lower number prevails.
    """
    if first.immutable != second.immutable:
        return first.immutable
    for_first, for_second = _is_put_above(first, second), _is_put_above(second, first)
    return for_first if for_first != for_second else number_order(first.shown) < number_order(second.shown)


def by_precedence(rules: list[Rule]) -> list[Rule]:
    """Return the rules with the prevailing one first.

    Only claims and immutability hold a rule back, since a number that lay between two rules would void a claim of one
    on the other. The lowest number goes first among the rules that are free, and breaks a circle of claims.
    """
    waiting, ordered = sorted(rules, key=lambda rule: (not rule.immutable, number_order(rule.shown))), []
    if not any(rule.overrides or rule.yields_to for rule in rules):
        return waiting

    def holds_back(other: Rule, rule: Rule) -> bool:
        return (other.immutable != rule.immutable or _is_put_above(other, rule)) and prevails(other, rule)

    while waiting:
        free = (rule for rule in waiting if not any(holds_back(other, rule) for other in waiting))
        ordered.append(next(free, waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


class Law:
    """This is `game.law`, which reads the game's rules. `lawmaking` changes them."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._state = game.state
        #: How often the book has been listed or searched, which shows whether a result may depend on any rule at all.
        self.searches = 0

    @property
    def in_force(self) -> frozenset[str]:
        """Return the keys of the mechanics that are on, and of their unrepealed rules."""
        return self._state.memo("in force", (Rule, Switch), self._work_out_force)

    def rule_for(self, scope: Scope) -> Rule | None:
        """Return the game's rule for a scope, even if it is repealed, or None if it has none."""
        keyed = self._state.memo("keyed", (Rule,), lambda: {rule.key: rule for rule in self._state.all(Rule)})
        return keyed.get(scope.key)

    def stands(self, rule: Rule) -> bool:
        """Return whether a rule is in force: it is not repealed, and its mechanic, if it has one, is on."""
        return not rule.repealed and (rule.key is None or rule.key in self.in_force)

    @property
    def tree(self) -> list[Branch[Rule]]:
        """Return the rules in force in reading order, each with where it stands."""
        self.searches += 1

        def arrange() -> list[Branch[Rule]]:
            return rule_tree.arrange({rule.id: rule for rule in self._state.all(Rule)}, self.stands)

        return self._state.memo("tree", (Rule, Switch), arrange)

    def book(self) -> list[Rule]:
        """Return the rules in force, in reading order."""
        return [branch.row for branch in self.tree]

    @property
    def contents(self) -> Book:
        """Return the rules in force as plain values, without their text."""
        self.searches += 1

        def gather() -> Book:
            entries = (rule_tree.entry_of(branch, branch.row.immutable, branch.row.version_id) for branch in self.tree)
            return Book(tuple(entries), self._game.record.outline)

        return self._state.memo(("contents", self._game.record.outline), (Rule, Switch), gather)

    def whole(self) -> Book:
        """Return the rules in force as plain values, with their text. It takes a query."""
        texts = {each.rule_id: render(each.wording, each.figures) for each in current_versions(self._game)}
        return replace(self.contents, entries=tuple(replace(e, text=texts[e.id]) for e in self.contents.entries))

    def under(self, rule: Rule) -> list[Rule]:
        """Return the subrules of a rule that are in force, at every depth, in reading order."""
        return [self._state.need(Rule, entry.id) for entry in self.contents.descendants(rule.id)]

    def numbered(self, number: int) -> Rule:
        """Return the rule with this whole number, in force or not, or refuse if the game never had one."""
        return self.find(str(number))

    def find_in_force(self, typed: str) -> Rule:
        """Return the rule in force with this number, title or %tag, or refuse.

        A title that the players have given to one rule means that rule, even if a built-in rule has it too.
        """
        try:
            return self._state.need(Rule, self.contents.find(typed).id)
        except Refusal:
            titled = (self._state.need(Rule, each.id) for each in self.contents.titled(typed))
            if len(own := [rule for rule in titled if rule.key is None]) == 1:
                return own[0]
            raise

    def find(self, typed: str) -> Rule:
        """Return the rule with this number, title, %tag or `handle`, or refuse. A rule in force is preferred."""
        self.searches += 1
        if re.fullmatch(r"-\d{1,9}", typed):
            if rule := self._state.get(Rule, -int(typed)):
                return rule
            raise Refusal(f"There is no rule {typed}. `/rules` lists them.")
        # The oldest rule keeps a number that a new one in an outline is about to take from it.
        if typed.isdecimal() and len(typed) < 10 and (rule := self._state.find(Rule, int(typed))):
            return rule
        try:
            return self.find_in_force(typed)
        except Refusal as refusal:
            gone = (Branch(each.id, each, None, "") for each in self._state.all(Rule) if not self.stands(each))
            with suppress(Refusal):
                return self._state.need(Rule, Book(tuple(map(rule_tree.entry_of, gone))).find(typed).id)
            raise Refusal(f"{refusal} `/rules` lists them.") from None

    def handle(self, rule: Rule) -> int:
        """Return the integer by which a button or an option names a rule. In an outline, no move changes it."""
        return -rule.id if self._game.record.outline else rule.number

    def version(self, rule: Rule) -> RuleVersion:
        """Return a rule's latest version, which holds its wording and effects."""
        return self._state.need(RuleVersion, rule.version_id)

    def text(self, rule: Rule) -> str:
        """Return a rule's text as people read it, with its settings filled in. It is not escaped."""
        version = self.version(rule)
        return render(version.wording, version.figures)

    def figures(self, wording: str) -> dict[str, str]:
        """Return the text of each placeholder in a wording. A setting's sentence uses the game's own terms."""
        templates = self._game.library.settings
        figures = figures_for(wording, templates, self._game.settings.stored)
        words = {term.original: term.word for term in self._state.all(Term)}
        return {
            name: terms.swap(text, words) if words and name in templates and templates[name].wording else text
            for name, text in figures.items()
        }

    @property
    def ranks(self) -> dict[str, int]:
        """Return the place of each key in force in the order of handlers: mechanics first, then rules by precedence."""
        return self._state.memo("ranks", (Rule, Switch), self._work_out_ranks)

    def _work_out_ranks(self) -> dict[str, int]:
        in_force = self.in_force
        mechanics = [key for key in self._game.library.by_key if key in in_force]
        rules = by_precedence([rule for rule in self._state.all(Rule) if rule.key in in_force and not rule.repealed])
        return {key: place for place, key in enumerate([*mechanics, *(str(rule.key) for rule in rules)])}

    def _work_out_force(self) -> frozenset[str]:
        on = {switch.mechanic for switch in self._state.all(Switch) if switch.on}
        on |= {mechanic.key for mechanic in self._game.library.mechanics.values() if mechanic.template.core}
        keys = (rule.key for rule in self._state.all(Rule) if rule.key and not rule.repealed)
        return frozenset(on | {key for key in keys if key.partition(".")[0] in on})


@lru_cache(maxsize=4096)
def _read(library: "Library", key: str, text: str) -> Any:
    return library.settings[key].read(text)


class Settings:
    """This is `game.settings`, which reads a setting by its key, such as "hats.price".

    A setting whose rule is out of force reads as its default, so that a game can always vote.
    """

    def __init__(self, game: "Game") -> None:
        self._game = game

    def in_play(self) -> list[str]:
        """Return the keys of the settings whose rules or mechanics are in force."""
        return [key for key, scope in self._game.library.setting_scopes.items() if scope.in_force(self._game)]

    def stored(self, key: str) -> str:
        """Return a setting's text as the game last set it, in force or not, or its default if the game has no row."""
        stored: str | None = self._game.state.pairs(Setting, "key", "value").get(key)
        return self._game.library.defaults[key] if stored is None else stored

    def text(self, key: str) -> str:
        """Return a setting as a rule shows it, such as "3 points". Use this for a "choice" or a "word" too."""
        library = self._game.library
        return self.stored(key) if library.setting_scopes[key].in_force(self._game) else library.defaults[key]

    def value(self, key: str) -> Any:
        """Return a setting's parsed value, whatever its kind. The methods named after kinds give it a type."""
        values: dict[str, Any] = self._game.state.memo("settings", (Setting, Rule, Switch), dict)
        if key not in values:
            values[key] = _read(self._game.library, key, self.text(key))
        return values[key]

    def number(self, key: str) -> Fraction:
        """Return a "number", "whole" or "share" setting as a fraction."""
        value = self.value(key)
        return value if isinstance(value, Fraction) else Fraction(value)

    def whole(self, key: str) -> int:
        """Return a "whole" setting."""
        return cast(int, self.value(key))

    def flag(self, key: str) -> bool:
        """Return a "flag" setting."""
        return cast(bool, self.value(key))

    def duration(self, key: str) -> timedelta:
        """Return a "duration" setting."""
        return cast(timedelta, self.value(key))

    def week_time(self, key: str) -> WeekTime:
        """Return a "week_time" setting."""
        return cast(WeekTime, self.value(key))

    def threshold(self, key: str) -> Threshold:
        """Return a "threshold" setting."""
        return cast(Threshold, self.value(key))
