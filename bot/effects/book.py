"""All of a game's standing effects, checked together and kept until the law changes."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.effects import blocks, definitions, patterns, pieces, values
from bot.effects.blocks import Waiting
from bot.effects.checker import Checker
from bot.effects.definitions import Decider, Defined
from bot.effects.outline import Node, outline
from bot.effects.pieces import Kind
from bot.engine.game import Game
from bot.engine.law import by_precedence
from bot.engine.names import look_up
from bot.engine.refusal import OutOfSteps, Refusal
from bot.engine.text import plural_of
from bot.engine.traits import Owner
from bot.engine.vocabulary import Value
from models import Rule, RuleVersion, Switch, Thing

#: How often a derived value may have to wait for one that was written after it.
_MOST_RETRIES = 4
SOURCES = (Rule, RuleVersion, Switch, Thing)


@dataclass(frozen=True, eq=False)
class Trigger:
    rule: Rule
    node: Node
    block: Waiting


class Book:
    """Each list has the prevailing rule first, and includes suspended rules: ask `runs` before using an entry."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.own_values: dict[Owner, list[Value]] = {}
        self.kinds: dict[str, Kind] = {}
        self.triggers: list[Trigger] = []
        self.deciders: list[Decider] = []
        self.defined: list[Defined] = []
        self.checkers: dict[Rule, Checker] = {}
        self.broken: dict[Rule, Refusal] = {}
        self.derived_depth = 0
        self._words: dict[Rule, dict[int, list[str]]] = {}

    def values(self, of: Owner) -> list[Value]:
        """The players' own come first, so that a name which a later release adds can't displace one."""
        return [*self.own_values.get(of, ()), *values.built_in(self._game, of)]

    def kind(self, typed: str) -> Kind:
        known = ((name, kind) for kind in self.kinds.values() for name in (kind.name, plural_of(kind.name)))
        return look_up(typed, known, "kind")

    def runs(self, rule: Rule) -> bool:
        return rule.suspended is None and rule not in self.broken and not rule.repealed

    def words(self, rule: Rule) -> list[str]:
        return [line for _, lines in sorted(self._words.get(rule, {}).items()) for line in lines]

    def compile(self) -> None:
        game, waiting = self._game, list[tuple[Rule, Node]]()
        for rule in by_precedence([rule for rule in game.law.book() if rule.scripted]):
            version = game.law.version(rule)
            self.checkers[rule] = Checker(game, self, dict(version.names), rule=rule)
            waiting += [(rule, node) for node in outline(version.effects, game.library.one_liners)]
        # Older versions claim their names first, so that a newcomer's clash is the newcomer's mistake.
        by_age = sorted(waiting, key=lambda pair: pair[0].version_id)
        derived = [pair for pair in by_age if any(patterns.matches(each, pair[1].head) for each in definitions.DERIVED)]
        declared = [
            pair
            for pair in by_age
            if pair[1].word == "kind" or patterns.matches(definitions.GAME_VARIABLE, pair[1].head)
        ]
        self._note_broken(self._try(declared, self._declare))
        # A derived value may use only those already checked, which rules out any that uses itself.
        failed = self._try(derived, self._derive)
        for _ in range(_MOST_RETRIES):
            failed = self._try([pair for pair, _ in failed], self._derive)
        self._note_broken(failed)
        done = {id(node) for _, node in derived + declared}
        blueprints = [pair for pair in by_age if id(pair[1]) not in done and pair[1].word not in {"", "when", "every"}]
        self._note_broken(self._try(blueprints, self._define))
        self._note_broken(
            self._try(
                [pair for pair in waiting if id(pair[1]) not in done and pair[1].word in {"", "when", "every"}],
                self._rest,
            )
        )

    def _try(
        self, nodes: list[tuple[Rule, Node]], check: Callable[[Checker, Rule, Node], list[str]]
    ) -> list[tuple[tuple[Rule, Node], Refusal]]:
        failed: list[tuple[tuple[Rule, Node], Refusal]] = []
        hooks = self._game.hooks
        for rule, node in nodes:
            # Checking is no part of the action that happened to need it.
            steps, hooks.steps = hooks.steps, 0
            try:
                self._words.setdefault(rule, {})[node.head.start] = check(self.checkers[rule], rule, node)
            except OutOfSteps as error:
                failed.append(((rule, node), node.head.mistake(str(error))))
            except Refusal as refusal:
                failed.append(((rule, node), refusal))
            finally:
                hooks.steps = steps
        return failed

    def _note_broken(self, failed: list[tuple[tuple[Rule, Node], Refusal]]) -> None:
        for (rule, _), refusal in failed:
            self.broken.setdefault(rule, refusal)

    def _lend(self, owner: Owner, *lent: Value) -> None:
        self.own_values.setdefault(owner, []).extend(lent)

    def _declare(self, checker: Checker, _rule: Rule, node: Node) -> list[str]:
        if node.word != "kind":
            variable, words = definitions.game_variable(checker, node.head)
            self._lend("game", pieces.game_variable(variable))
            return words
        kind, words = definitions.kind(checker, node)
        self.kinds[kind.key] = kind
        for owner, lent in kind.values().items():
            self._lend(owner, *lent)
        return words

    def _derive(self, checker: Checker, _rule: Rule, node: Node) -> list[str]:
        owner, value, words = definitions.derived(checker, node.head)
        self._lend(owner, value)
        return words

    def _define(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        self.defined.append(definitions.defined(checker, rule, node))
        return self.defined[-1].words

    def _rest(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        if node.word:
            self.triggers.append(Trigger(rule, node, blocks.later(checker, node)))
            return self.triggers[-1].block.words
        decider = definitions.decider(checker, rule, node.head)
        if decider is None:
            raise node.head.mistake("This is not a standing effect.")
        self.deciders.append(decider)
        return decider.words


def book(game: Game) -> Book:
    def build() -> Book:
        built = Book(game)
        built.compile()
        return built

    return game.state.memo("book", SOURCES, build)


def checker_for(game: Game, names: dict[str, int] | None = None, *, dice: str | None = "effects") -> Checker:
    rule = game.citation.rule if game.citation else None
    return Checker(game, book(game), {} if names is None else names, dice, rule=rule)
