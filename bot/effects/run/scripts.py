"""Applies or rehearses a whole script of effects, and evaluates single expressions."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any

from bot.effects import kinds, values
from bot.effects.check import blocks, definitions, readings, statements
from bot.effects.check.builtin_statements import is_a_dependency
from bot.effects.check.compiled import Expression, Frame, Statement
from bot.effects.check.expressions import expression
from bot.effects.check.standing_effects import checker_for, standing_effects
from bot.effects.check.step_wrappers import Failure
from bot.effects.parse import syntax
from bot.effects.parse.outline import Node, addresses_a_rule, outline
from bot.effects.run import admission, describing, installing, interventions, replacement, running_order, runtime
from bot.effects.run.carrying_over import follow_moved_blocks, follow_secrecy
from bot.effects.run_state import AFTER_FIRST_RELEASE, new_run, ordered_by
from bot.engine import lawmaking
from bot.engine.events import LawChanged
from bot.engine.game import Game
from bot.engine.lawmaking import Citation
from bot.engine.traits import Type
from bot.text.markdown import echo
from bot.text.names import pinning_names
from bot.text.refusal import Absent, OutOfSteps, Refusal
from models import Rule, Thing

#: Statements that start with these words edit a rule's text.
AMENDING = {"reword", "append", "replace", "insert", "delete", "strike", "amend", "in"}
#: Statements that start with these words may make way for a new rule, so they keep their place ahead of it.
_MAKING_WAY = {"change", "repeal", "renumber", "move", "restore", "transmute"}


@dataclass
class Applied:
    """This is the result of applying or rehearsing a script."""

    #: This maps each player's name that the script uses to their id.
    names: dict[str, int] = field(default_factory=dict)
    #: These lines say in plain words what the script does.
    words: list[str] = field(default_factory=list)
    #: These are its one-off statements that use a mechanic's verb, with those in blocks that wait.
    statements: list[Statement] = field(default_factory=list)
    #: A rehearsal lists here what would stop the script now. The game may have moved on by the time that it runs.
    obstacles: list[str] = field(default_factory=list)
    #: This rule received the script's standing effects.
    rule: Rule | None = None
    #: These are the obstacles in which a rule forbids a change to a rule, each without its place.
    forbidden: list[str] = field(default_factory=list)
    #: These warn the author of a new script about effects that are allowed but seldom meant.
    cautions: list[str] = field(default_factory=list)
    #: These are the lines of `words` that only name a value, as `let` does.
    workings: list[str] = field(default_factory=list)
    #: These are the lines, such as `each player has karma`, that only repeat what a rule already has.
    restated: list[str] = field(default_factory=list)


def apply(game: Game, text: str, names: dict[str, int] | None = None) -> Applied:
    """Run a script's one-off effects and install its standing effects. If any part is refused, nothing changes.

    `names` gives the ids of the players that the script named when it was written. Standing effects go into the rule
    that `game.citation` is enacting or amending, or else into a new rule.
    """
    with game.savepoint(), new_run(game):
        applied = _Script(game, text, names, rehearsal=False).run()
        for caution in applied.cautions:
            game.say(f"⚠️ {caution}")
        return applied


def rehearse(game: Game, text: str) -> Applied:
    """Run a script as `apply` does, but note each obstacle and go on. Call this inside `game.trial()`."""
    with game.savepoint(), new_run(game):
        return _Script(game, text, None, rehearsal=True).run()


def forbidden_in_blocks(game: Game, text: str) -> list[str]:
    """Rehearse each statement that a script leaves for later, and return why rules forbid any of them.

    A statement that needs its block's variables can't be tried. Call this inside `game.trial()`.
    """

    def inside(nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            yield from [node] if node.body is None else inside([*node.body, *node.branches])

    later = inside([node for node in outline(text, game.library.one_liners) if node.word not in {"", "if", "for"}])
    reasons, holder = [], game.citation.rule if game.citation else None
    for node in islice(later, admission.MOST_IN_A_RULE):
        with suppress(Refusal), game.trial(), game.hooks.counting_apart(), ordered_by(game, holder):
            found = [] if definitions.is_standing(game, node) else rehearse(game, node.text).forbidden
            reasons += [f"{echo(node.text, 80)} would be skipped. {each}" for each in found]
    return reasons


def unmet_proviso(game: Game, text: str, names: dict[str, int] | None = None) -> str | None:
    """Return the first part of a proposal's `only if` lines that is false, in words. Call this before any change.

    A condition about something that is not there is false.
    """
    lines = (node.head for node in outline(text, game.library.one_liners) if node.body is None)
    for test in (line.part(2) for line in lines if line.words[:2] == ("only", "if") and line.words[2:]):
        if not is_a_dependency(test):
            checked = expression(checker_for(game, None if names is None else dict(names), dice=None), test, "yes/no")
            for part in checked.parts or (checked,):
                with suppress(Absent):
                    if part.run(Frame(game)):
                        continue
                return part.words
    return None


def check_expression(
    game: Game,
    text: str,
    *,
    dice: str | None = None,
    wanted: Type | None = None,
    variables: Mapping[str, Type] | None = None,
    names: dict[str, int] | None = None,
) -> Expression:
    """Check one expression without evaluating it. It may throw dice only if `dice` names a purpose.

    `names` maps the players' names in it to their ids, and is added to. Store it to check the text again later.
    """
    found = syntax.statements(text.rstrip("? "))
    if len(found) != 1:
        raise Refusal("Write one expression, such as `Ann's points` or `2 * 3`.")
    names = {} if names is None else names
    # The first release stored no expression apart from a script.
    names |= dict.fromkeys([AFTER_FIRST_RELEASE, *sorted(readings.sense_keys([found[0].source]))], 0)
    checker = replace(checker_for(game, names, dice=dice), variables=dict(variables or {}))
    with pinning_names(names):
        checked = expression(checker, found[0], wanted)
    checker.refuse_doubts()
    return checked


def evaluate(game: Game, text: str, *, dice: str | None = None, wanted: Type | None = None) -> tuple[Type, Any]:
    """Evaluate one expression, and return its type and value. It may throw dice only if `dice` names a purpose."""
    checked = check_expression(game, text, dice=dice, wanted=wanted)
    return checked.type, checked.run(Frame(game))


def _clears(node: Node) -> bool:
    return node.head.words == tuple(definitions.NO_EFFECTS.split())


class _Script:
    """This runs one script. Each statement is checked against the game as the statements before it left it."""

    def __init__(self, game: Game, text: str, names: dict[str, int] | None, *, rehearsal: bool) -> None:
        self.game, self.rehearsal = game, rehearsal
        self.nodes = outline(text, game.library.one_liners)
        self.applied = Applied(dict(names or {}))
        #: A script that comes with its names was accepted earlier, and stored.
        self.is_new = names is None
        #: A script from the first release is interrupted by `when` blocks and can shed a rule's guard of itself. Its
        #: standing effects never go to a rule that its statements enact or amend.
        self.is_from_first_release = not (self.is_new or AFTER_FIRST_RELEASE in self.applied.names)
        self.one_offs = [node for node in self.nodes if not definitions.is_standing(game, node)]
        self.frame, self.at_first = Frame(game), standing_effects(game)
        self.types: dict[str, Type] = {}
        #: A guard objected to what these rules override, and is asked again once later lines have set their fields.
        self.barred: list[Rule] = []
        #: Rules have had these values since the proposal began. Any that it gives to another rule has only moved.
        self.declared = game.citation.declared if game.citation else set()

    def run(self) -> Applied:
        if self.is_from_first_release or not self.nodes:
            return self._run_and_admit()
        self.applied.names[AFTER_FIRST_RELEASE] = 0
        interventions.keep_guards(self.game)
        with runtime.holding_listeners(self.game):
            return self._run_and_admit()

    def _run_and_admit(self) -> Applied:
        self.declared |= self.at_first.declared()
        self._run_nodes()
        follow_moved_blocks(self.game, self.at_first.triggers)
        for rule in self.barred:
            admission.check_overrides(self.game, rule)
        return self.applied

    def _run_nodes(self) -> None:
        game = self.game
        standing = [node for node in self.nodes if node not in self.one_offs]
        clearing = [node for node in self.nodes if _clears(node)]
        rest = [node for node in self.nodes if node not in standing + clearing]
        if self.is_new:
            admission.check_the_new_rule_is_known(self.nodes)
            # The blocks inside `for rule` get their keys as they are installed, so that a kept one keeps its sense.
            sources = (node.head.text if addresses_a_rule(node.head) else node.text for node in rest)
            self.applied.names |= dict.fromkeys(sorted(readings.sense_keys(sources)), 0)
        citation = game.citation or Citation()
        if not standing + clearing:
            lines = [node.head for node in rest if node.body is None]
            enacts = citation.rule is None and any(line.words[0] == "enact" for line in lines)
            # A quantity or an item ends with the rule that is enacted beside it, as it does among standing effects.
            is_held = enacts and any(statements.declares(game, line) for line in lines)
            with lawmaking.citing(game, replace(citation)) if is_held else nullcontext() as holding:
                if holding:
                    holding.rule = self._enact_first(holding, rest)
                amended = None if citation.standing else citation.rule
                for node in rest:
                    if amended and amended.scripted and node.body is None and statements.declares(game, node.head):
                        change, words = self._run_declaration(node)
                        self.applied.words += words
                        if change != replacement.STAYS:
                            installing.put_in_step(game, amended)
                    else:
                        self._run_node(node)
            return

        needs_new_rule = citation.rule is None or citation.standing
        with lawmaking.citing(game, replace(citation)) as own:
            if needs_new_rule:
                own.rule = (self._enact_first(own, rest) if standing else None) or self._amend_first(rest, standing)
                needs_new_rule = own.rule is None
            if needs_new_rule and not standing:
                raise clearing[0].head.mistake(
                    "That goes in an amendment of one rule, or between `for rule 12` and `end`, to say whose they are."
                )
            own.rule = lawmaking.enact(game, installing.HOLDER, "") if needs_new_rule else own.rule
            assert own.rule is not None
            declarations = running_order.ahead_of(game, standing, rest, self._rehearse_part)
            declared = []
            for node in declarations:
                if own.rule.scripted and node.body is None and statements.declares(game, node.head):
                    declared.append(self._run_declaration(node))
                else:
                    self._run_node(node)
            self._install(own.rule, standing, declared, reworded=needs_new_rule)
            for node in rest:
                if node not in declarations:
                    self._run_node(node)

    def _rehearse_part(self, text: str) -> None:
        _Script(self.game, text, None if self.is_new else self.applied.names, rehearsal=True).run()

    def _enact_first(self, citation: Citation, nodes: list[Node]) -> Rule | None:
        """Run the first `enact` of fixed words ahead of its turn, and return its rule. Remove what ran from `nodes`."""
        first = next((node for node in nodes if node.body is None and node.head.words[0] == "enact"), None)
        if first is None or self.is_from_first_release:
            return None
        quoted = [token for token in first.head.tokens[1:2] if token.type in {"STRING", "VERBATIM"}]
        if not quoted or any(token.type == "STRING" and "{" in token for token in first.head.tokens):
            return None
        for node in [each for each in nodes[: nodes.index(first)] if each.head.words[0] in _MAKING_WAY] + [first]:
            known = len(citation.enacted)
            self._run_node(node)
            nodes.remove(node)
        return next((rule for rule in citation.enacted[known:] if not rule.repealed), None)

    def _amend_first(self, nodes: list[Node], standing: list[Node]) -> Rule | None:
        """Run edits of fixed words ahead of their turn, and return their rule if there is just one.

        Remove what ran from `nodes`.
        """
        game, edits = self.game, [node for node in nodes if node.body is None and node.head.words[0] in AMENDING]
        if not edits or self.is_from_first_release:
            return None
        earlier = nodes[: nodes.index(edits[-1]) + 1]
        if (
            any(node.head.words[0] == "enact" or addresses_a_rule(node.head) for node in nodes)
            or any(node.head.words[0] in {"let", "create"} for node in earlier)
            or any("this" in node.head.words or "throughout" in node.head.words for node in edits)
            or any(token.type == "STRING" and "{" in token for node in edits for token in node.head.tokens)
        ):
            return None
        amended: set[Rule] = set()
        for node in (each for each in earlier if each in edits or each.head.words[0] in _MAKING_WAY):
            before = {rule: rule.version_id for rule in game.law.book()} if node in edits else {}
            self._run_node(node)
            nodes.remove(node)
            amended.update(rule for rule, version in before.items() if rule.version_id != version)
        if len(amended) != 1 or (rule := amended.pop()).repealed:
            return None
        old = set(map(blocks.wide_sense_key, outline(game.law.version(rule).effects, game.library.one_liners)))
        if self.is_new and standing and old and old.isdisjoint(map(blocks.wide_sense_key, standing)):
            raise standing[0].head.mistake(
                f"This would replace the standing effects of rule {rule.shown}, which is amended here. If you mean "
                f"that, put it between `for rule {rule.shown}` and `end`. If not, repeat them or `enact` a rule for it."
            )
        return rule

    def _run_node(self, node: Node) -> None:
        checker = replace(checker_for(self.game, self.applied.names), variables=self.types)
        checker.statements = self.applied.statements
        try:
            if addresses_a_rule(node.head):
                self._address(node, expression(checker.inside(dice=None), node.head.part(1), "rule"))
                return
            blocks.infer_empty_list(checker, node, self.one_offs)
            # A name that is being declared may be part of an older one, which it must not be pinned to.
            is_declaration = node.body is None and statements.declares(self.game, node.head)
            with pinning_names(None if is_declaration else checker.names):
                step = blocks.check_node(checker, node)
            if self.is_new:
                checker.refuse_doubts()
                self.applied.cautions += checker.cautions
            self.applied.words += step.words
            self.applied.workings += checker.workings
            self._run_or_note_obstacle(lambda: step.run(self.frame), node.head.words)
        except OutOfSteps as error:
            raise node.head.mistake(str(error)) from None

    def _address(self, block: Node, which: Expression) -> None:
        """Make the contents of a `for rule 12` block that rule's standing effects."""
        game, holder = self.game, self.applied.rule
        rule = block.head.reading(lambda _: values.present(game, which.run(self.frame)))
        block.head.reading(lambda _: lawmaking.check_changeable(rule))
        standing = [node for node in block.body or () if definitions.is_standing(game, node)]
        declared = []
        with lawmaking.citing(game, replace(game.citation or Citation(), rule=rule)):
            for node in (each for each in block.body or () if each not in standing and not _clears(each)):
                if node.body is not None or not statements.declares(game, node.head):
                    raise node.head.mistake("This happens only once, so put it after the `end` of `for rule`.")
                declared.append(self._run_declaration(node))
            self._install(rule, standing, declared, addressed=True)
        self.applied.rule = holder

    def _run_declaration(self, node: Node) -> replacement.Entry:
        """Run a line such as `each player has karma`, and return its description apart, with what it did."""
        game, words = self.game, self.applied.words

        def traces() -> tuple[int, int, int]:
            names = sum(len(each.names) for each in values.built_in(game, "player"))
            return names, len(game.lines), len(self.applied.obstacles)

        before, known = traces(), len(words)
        terms = {each: values.quantity_in_words(each) for each in game.state.all(Thing) if not each.item}
        self._run_node(node)
        own, words[known:], after = words[known:], [], traces()
        # A declaration announces whatever it changes.
        if after == before:
            self.applied.restated.append(node.text)
            return replacement.STAYS, own
        if after[0] > before[0]:
            return replacement.NEW, own
        own += [f"  **Was:** {was}" for each, was in terms.items() if was != values.quantity_in_words(each)]
        return replacement.CHANGED, own

    def _run_or_note_obstacle(self, work: Callable[[], None], words: tuple[str, ...]) -> None:
        if not self.rehearsal or words[0] in {"let", "create"}:
            work()
            return
        try:
            # A savepoint would handle the statement's facts sooner than a real run does.
            with self.game.undoing_on_error():
                work()
        except OutOfSteps:
            raise
        except Refusal as refusal:
            if isinstance(refusal, Failure) and refusal.is_barred:
                self.applied.forbidden.append(refusal.cause)
            elif words[0] == "renumber" or (words[0] == "enact" and ("as", "rule") in pairwise(words)):
                # Waiting will not free a rule's number, so the proposal would pass and apply nothing.
                raise
            self.applied.obstacles.append(str(refusal))

    def _install(
        self,
        rule: Rule,
        nodes: list[Node],
        declared: list[replacement.Entry],
        *,
        reworded: bool = False,
        addressed: bool = False,
    ) -> None:
        """Make these nodes the rule's standing effects, and describe them along with the lines in `declared`.

        With `reworded`, their description becomes its text. `addressed` means that a `for rule` block holds them.
        """
        game, applied = self.game, self.applied
        had_some, old_effects, before = rule.scripted, game.law.version(rule).effects, standing_effects(game)
        resetting = installing.declare_things(game, rule, nodes)
        effects = installing.install(game, rule, nodes, applied.names, before, is_new=self.is_new)
        if (self.declared - before.declared()) & effects.declared():
            lawmaking.note_carrying_over(game)
        if any(change != replacement.STAYS for change, _ in declared):
            installing.put_in_step(game, rule)
        self.declared |= before.declared()
        kinds.start_afresh(game, self.declared, effects.declared())
        follow_secrecy(game, [self.at_first, before], effects)
        try:
            if game.law.version(rule).effects != old_effects:
                admission.check_overrides(game, rule)
        except lawmaking.Barred:
            self.barred.append(rule)
        if self.is_new and nodes:
            applied.cautions += describing.cautions(effects, rule, nodes, self.one_offs, old_effects)
        if had_some:
            earlier, later = (replacement.effects_of(each, rule) for each in (before, effects))
            entries = replacement.compare(earlier, later, resetting)
            name = describing.name_of(game, rule)
            applied.words += replacement.describe(name, declared + entries, ends=not (nodes or declared))
        elif addressed:
            applied.words += describing.first_effects(game, rule, [line for _, own in declared for line in own])
        else:
            applied.words += effects.words(rule)
        applied.rule = rule
        if nodes:
            applied.names.update(effects.checkers[rule].names)
            installing.announce(game, rule, old_effects, before, effects, reworded=reworded)
        game.hooks.report(LawChanged())
        game.hooks.settle()
