"""Checks all of a game's standing effects together, and caches the result until the rules change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.effects.check import blocks, declarations, definitions, named_formulas
from bot.effects.check.basis import Basis
from bot.effects.check.checker import Checker, Exposure
from bot.effects.check.compiled import Expression, Mentions
from bot.effects.check.deferred import Waiting
from bot.effects.check.definitions import Decider, Defined
from bot.effects.check.symbols import Symbols
from bot.effects.parse.outline import Node, outline
from bot.effects.run_state import AFTER_FIRST_RELEASE
from bot.effects.values import NamesOfKind
from bot.effects.variables import TABLE
from bot.effects.waiting import standing
from bot.engine.events import Seniority
from bot.engine.game import Game
from bot.engine.law import by_precedence
from bot.engine.traits import Owner
from bot.engine.vocabulary import Formula, Value
from bot.text.names import fold, pinning_names
from bot.text.refusal import OutOfSteps, Refusal
from models import Rule, RuleVersion, Setting, Switch, Thing

#: A derived value that uses one written after it fails at first. Failures are retried this many times.
_MOST_RETRIES = 4
#: What checking finds depends on these tables. Pass them to `state.memo` to cache anything that is built on it.
SOURCES = (Rule, RuleVersion, Setting, Switch, Thing)
#: These words open the language's own blocks. Any other standing block comes from a mechanic's blueprint.
TRIGGERS, DECLARATIONS = ("when", "every", "instead"), ("kind", "event")


@dataclass(frozen=True, eq=False)
class Trigger:
    """A trigger is a rule's checked `when`, `every`, `instead when` or `forbid when`."""

    rule: Rule
    node: Node
    block: Waiting
    mentions: Mentions
    #: This counts the earlier blocks of its rule that have the same first line, so that each has its own limit.
    twins: int = 0

    @property
    def key(self) -> str:
        """Return the key under which its uses are counted. A trial also counts an event of this name as it runs."""
        return f"when:{self.rule.id}:{self.node.head.text.lower()}" + "'" * self.twins


#: This key in `Checker.names` records that blocks with the same first line are counted apart. In effects that the
#: first release stored, they share one count.
TWINS_APART = " twins"


class StandingEffects(Symbols):
    """This holds the checked standing effects of all of a game's rules, and the names that they declare.

    `triggers`, `interventions` and `deciders` have the prevailing rule first, and `defined` has the oldest first. They
    include suspended and broken rules, so ask `runs` before using an entry.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.triggers: list[Trigger] = []
        self.interventions: list[Trigger] = []
        self.deciders: list[Decider] = []
        self.defined: list[Defined] = []
        self.checkers: dict[Rule, Checker] = {}
        #: These rules failed their check, each with its first mistake.
        self.broken: dict[Rule, Refusal] = {}
        self._words: dict[Rule, dict[Node, list[str]]] = {}
        #: These are the names of the values that each rule declares on lines of their own.
        self._declared: dict[Rule, list[str]] = {}

    def runs(self, rule: Rule) -> bool:
        """Return whether the bot runs this rule's effects: it is not suspended, broken or repealed."""
        return rule.suspended is None and rule not in self.broken and not rule.repealed

    def readers(self, get: object) -> list[Rule]:
        """Return the running rules that name the attribute whose `Value.get` this is, the prevailing rule first."""
        return [rule for rule, checker in self.checkers.items() if get in checker.attributes and self.runs(rule)]

    def words(self, rule: Rule) -> list[str]:
        """Describe a rule's standing effects in plain words, as lines in the order of their source."""
        return [line for _, lines in self.described(rule) for line in lines]

    def test_behind(self, rule: Rule, words: str) -> Expression:
        """Return the expression of the rule's formula that `decide` gave with this description."""
        return next(each.value for each in self.deciders if each.rule is rule and each.words[0] == words)

    def described(self, rule: Rule) -> list[tuple[Node, list[str]]]:
        """Return each of a rule's standing effects with its description, which is empty if it failed its check."""
        return list(self._words.get(rule, {}).items())

    def names_from(self, rule: Rule) -> list[tuple[str, str]]:
        """Return what a rule's effects define, each as a noun such as "action" and its name."""
        named = [(each.blueprint.noun or each.blueprint.word, each.name) for each in self.defined if each.rule is rule]
        books: dict[str, Mapping[str, Any]] = {"kind": self.kinds, "event": self.events, "formula": self.formulas}
        tables = {fold(each.names[0]) for each in self.own_values.get(TABLE, ())}
        for (noun, key), source in self.defined_by.items():
            if source is rule and key not in tables:
                named.append((noun.replace("kind", "kind of thing"), books[noun][key].name))
        return named + [("value", name) for name in self._declared.get(rule, ())]

    def compile(self, rules: list[Rule]) -> None:
        """Check these rules' effects: declarations first, then derived values, definitions and the rest."""
        game, nodes = self._game, list[tuple[Rule, Node]]()
        for rule in rules:
            version = game.law.version(rule)
            self.checkers[rule] = Checker(game, self, dict(version.names), rule=rule, later=True, reads_secrets=True)
            self._words[rule] = {node: [] for node in outline(version.effects, game.library.one_liners)}
            nodes += [(rule, node) for node in self._words[rule]]
        stages = {node: self._stage(node) for _, node in nodes}
        for rule, node in nodes:
            if node.word and stages[node] != "rest":
                self.titles.setdefault(node.word, []).append(node.head.part(1).text)
                self.recorded_for.setdefault(fold(node.head.part(1).text), {})[rule] = None
        # Older versions claim their names first, so that a clash is reported against the newer rule.
        by_age = sorted(nodes, key=lambda pair: pair[0].version_id)

        def in_stages(*wanted: str) -> list[tuple[Rule, Node]]:
            return [pair for pair in by_age if stages[pair[1]] in wanted]

        self._note_broken(self._check_each(in_stages("declare", "define"), self._declare))
        # A derived value may use only those already checked, which rules out any that uses itself.
        failed = self._check_each(in_stages("derive"), self._derive)
        for _ in range(_MOST_RETRIES):
            failed = self._check_each([pair for pair, _ in failed], self._derive)
        self._note_broken(failed)
        self._note_broken(self._check_each(in_stages("define"), self._define))
        self._note_broken(self._check_each([pair for pair in nodes if stages[pair[1]] == "rest"], self._add_effect))
        self.complete = True

    def _stage(self, node: Node) -> str:
        """Return the name of the pass of `compile` in which this node is checked."""
        if node.word:
            return "rest" if node.word in TRIGGERS else "declare" if node.word in DECLARATIONS else "define"
        if definitions.is_forbidding(node.head) or definitions.is_formula(self._game, node.head):
            return "rest"
        if declarations.is_derived(node.head):
            return "derive"
        return "declare" if declarations.is_variable(node.head) else "rest"

    def _check_each(
        self, nodes: list[tuple[Rule, Node]], check: Callable[[Checker, Rule, Node], list[str]]
    ) -> list[tuple[tuple[Rule, Node], Refusal]]:
        """Check each node and keep its description. Return the nodes that failed, each with its refusal."""
        failed: list[tuple[tuple[Rule, Node], Refusal]] = []
        for rule, node in nodes:
            try:
                # Checking does not count against the steps of the action that happened to need it.
                with self._game.hooks.counting_apart(), pinning_names(self.checkers[rule].names):
                    checker = replace(self.checkers[rule], exposure=Exposure(), mentions=Mentions())
                    self._words[rule][node] = check(checker, rule, node)
            except OutOfSteps as error:
                failed.append(((rule, node), node.head.mistake(str(error))))
            except Refusal as refusal:
                failed.append(((rule, node), refusal))
        return failed

    def _note_broken(self, failed: list[tuple[tuple[Rule, Node], Refusal]]) -> None:
        for (rule, _), refusal in failed:
            self.broken.setdefault(rule, refusal)

    def _add_values(self, rule: Rule, provided: Iterable[tuple[Owner, Value]]) -> None:
        for owner, value in provided:
            self.own_values.setdefault(owner, []).append(value)
            self.declared_by[value] = rule

    def _add_own_value(self, rule: Rule, provided: Sequence[tuple[Owner, Value]]) -> None:
        self._add_values(rule, provided)
        self._declared.setdefault(rule, []).append(provided[0][1].names[0])

    def _declare(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        words: list[str] = []
        if node.word == "kind":
            kind, words = declarations.kind(checker, node)
            self.kinds[kind.key], self.defined_by["kind", kind.key] = kind, rule
            self._add_values(rule, [(owner, value) for owner, provided in kind.values().items() for value in provided])
        elif node.word == "event":
            event, words = declarations.event(checker, node)
            self.events[fold(event.name)], self.defined_by["event", fold(event.name)] = event, rule
        elif not node.word and named_formulas.is_table(node.head):
            whole, words = named_formulas.table(checker, node.head)
            self._add_own_value(rule, [(TABLE, whole)])
        elif not node.word:
            provided, words = declarations.variable(checker, node.head)
            self._add_own_value(rule, provided)
        elif lends := definitions.blueprint_of(self._game, node).lends:
            name = declarations.read_new_name(checker, node.head.part(1), "game")
            self._add_values(rule, [("game", value) for value in lends(name)])
        elif provides := definitions.blueprint_of(self._game, node).provides:
            title, fields = node.head.part(1), definitions.fields_of(self._game, node)
            name = title.reading(declarations.read_name)
            provided = title.reading(lambda _: list(provides(self._game, name, fields)))
            for owner, value in provided:
                declarations.claim_name(checker, title, owner, value.names[0])
            self._add_values(rule, provided)
        return words

    def _derive(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        if declarations.is_named_formula(node.head):
            return named_formulas.formula(checker, node.head)
        provided, words = declarations.derived(checker, node.head)
        self.mentions_of[fold(provided[0][1].names[0])] = checker.mentions
        self._add_own_value(rule, provided)
        return words

    def _define(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        self.defined.append(definitions.defined(checker, rule, node, self.defined))
        return self.defined[-1].words

    def _add_effect(self, checker: Checker, rule: Rule, node: Node) -> list[str]:
        if node.word == "instead" or definitions.is_forbidding(node.head):
            self.interventions.append(Trigger(rule, node, blocks.intervention(checker, node), checker.mentions))
            return self.interventions[-1].block.words
        if node.word:
            earlier = self.triggers if TWINS_APART in checker.names else ()
            twins = sum(each.rule is rule and each.node.head.text.lower() == node.head.text.lower() for each in earlier)
            self.triggers.append(Trigger(rule, node, blocks.check_waiting(checker, node), checker.mentions, twins))
            return self.triggers[-1].block.words
        decider = definitions.decider(checker, rule, node.head)
        if decider is None:
            raise node.head.mistake("This is not a standing effect.")
        self.deciders.append(decider)
        return decider.words


def standing_effects(game: Game) -> StandingEffects:
    """Return the game's checked standing effects, which are cached until something that the check read changes.

    A mechanic that calls this during the check, to read one of its phrases, gets what has been checked so far.
    """
    kept: list[StandingEffects] = game.state.memo("standing effects", SOURCES, list)
    if not kept:
        kept.append(StandingEffects(game))
        work = game.state.work
        try:
            kept[0] = _check_or_reuse(game, kept[0])
        except Exception:
            kept.clear()
            raise
        # What effects are charged must not depend on whether a check was needed.
        game.state.work = work
    return kept[0]


@standing.answers(NamesOfKind)
def name_a_kind(game: Game, query: NamesOfKind) -> list[str]:
    kind = standing_effects(game).kinds.get(query.key)
    return [kind.name, kind.plurals[0], *["name"] * kind.is_named] if kind else []


def strength(game: Game, rule: Rule) -> tuple[bool, Any]:
    """Return a key that is greater for a stronger rule: an immutable one, and then a more senior one."""
    return rule.immutable, sum(game.hooks.ask(Seniority(rule)))


def prevailing_first(game: Game, rules: list[Rule]) -> list[Rule]:
    """Return these rules in order of precedence among themselves, seniority included."""
    with game.hooks.counting_apart():
        return sorted(by_precedence(rules), key=lambda rule: strength(game, rule), reverse=True)


def deciders_of(game: Game, formula: Formula) -> list[Decider]:
    """Return each rule's expression for a formula, the prevailing rule first. Ask `runs` before using one."""
    effects = standing_effects(game)
    deciders = [each for each in effects.deciders if each.formula is formula]
    # A rule that gives no such formula has no say in which of these prevails, whatever it overrides.
    if len(rivals := [*dict.fromkeys(each.rule for each in deciders if effects.runs(each.rule))]) > 1:
        places = game.state.memo(
            ("rivals", *rivals), SOURCES, lambda: {rule: n for n, rule in enumerate(prevailing_first(game, rivals))}
        )
        deciders.sort(key=lambda each: places.get(each.rule, 0))
    return deciders


def _check_or_reuse(game: Game, fresh: StandingEffects) -> StandingEffects:
    """Return the last check if nothing that it read has changed, and otherwise `fresh`, checked."""
    if not any(rule.scripted for rule in game.state.all(Rule)):
        fresh.complete = True
        return fresh
    rules = prevailing_first(game, [rule for rule in game.law.book() if rule.scripted])
    last: list[tuple[StandingEffects, Basis, object]] = game.state.memo("last check of effects", (), list)
    for effects, basis, seen in last:
        if basis.as_it_stands(game, rules) == seen:
            return effects
    last.clear()
    searches, clock_reads = game.law.searches, game.clock_reads
    with game.state.noting_reads() as models:
        fresh.compile(rules)
    if game.clock_reads == clock_reads:
        # A mistake's advice may name any rule.
        whole_book = game.law.searches > searches or bool(fresh.broken)
        basis = Basis(tuple(models - {Rule, RuleVersion}), whole_book, {each.rule for each in fresh.defined})
        last.append((fresh, basis, basis.as_it_stands(game, rules)))
    return fresh


def checker_for(game: Game, names: dict[str, int] | None = None, *, dice: str | None = "effects") -> Checker:
    """Return a checker for effects that run once, such as a proposal's.

    `names` maps players' names to their ids, and is added to. `dice` is the purpose that throws are recorded under, or
    None to refuse dice.
    """
    rule = game.citation.rule if game.citation else None
    return Checker(game, standing_effects(game), {AFTER_FIRST_RELEASE: 0} if names is None else names, dice, rule=rule)
