"""Checks a rule's formulas, and the blocks that define something from a mechanic's blueprint, such as `action`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from operator import methodcaller
from typing import Any

from bot.effects import values
from bot.effects.check import blocks, declarations, deeds, prices, schedules
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import (
    Expression,
    Frame,
    Mentions,
    Statement,
    Step,
    frame_of,
    sentence,
    under,
    variable_words,
)
from bot.effects.check.declarations import read_name
from bot.effects.check.expressions import expression
from bot.effects.check.matching import first_that_reads
from bot.effects.check.schedules import Limit
from bot.effects.check.symbols import already_defined
from bot.effects.parse import patterns
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Mistake, Phrase
from bot.engine.actions import Arg
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.engine.vocabulary import Blueprint, Formula
from bot.text.markdown import echo, escape, figure, listing, plural_of
from bot.text.names import fold, hint
from bot.text.parsing import read_number
from bot.text.refusal import MAX_NUMBER
from models import Rule

NO_EFFECTS = "no standing effects"
MOST_INPUTS = 10
_WHOLE = {"whole number", "integer"}
_RANGE = re.compile(
    r"(number|whole number|integer|)(?:,? of|,? that is|,)?"
    r"(?: ?(?:from|between|at least) (\S*[^\s,]))?(?:,? ?(?:to|up to|(?:and )?at most|and) (\S+))?"
)
_WHO_LEFT = {"former player", "player or former player"}


def is_standing(game: Game, node: Node) -> bool:
    """Return whether a node is a standing effect, which stays in a rule, and not something to run once."""
    if node.word == "when":
        return not schedules.read_when(node.head).limited
    if node.body is not None:
        return node.word not in {"if", "for", "after", "ask", "poll", "option"}
    line = node.head
    return (
        is_forbidding(line) or declarations.is_variable(line) or declarations.is_derived(line) or is_formula(game, line)
    )


def is_forbidding(line: Phrase) -> bool:
    """Return whether the line is a `forbid`, or an `allow` that makes an exception to one."""
    return line.words[0] == "forbid" or line.words[:2] == ("allow", "when")


def is_formula(game: Game, line: Phrase) -> bool:
    return any(patterns.matches(formula.pattern, line) for formula in game.library.formulas)


@dataclass(frozen=True)
class Decider:
    """A decider is one rule's expression for a mechanic's formula, as in `proposals pass if …`."""

    formula: Formula
    rule: Rule
    value: Expression
    words: list[str]

    @property
    def key(self) -> str:
        """Return the name of the event that a trial counts when it consults this."""
        return f"formula:{self.rule.id}:{self.words[0]}"


def decider(checker: Checker, rule: Rule, line: Phrase) -> Decider | None:
    """Check a line that gives a formula. Return None if it matches no formula's pattern."""

    def read(formula: Formula, value: Phrase) -> Decider:
        if not formula.scope.in_force(checker.game):
            raise line.mistake("That belongs to a mechanic that is not in play.")
        inner = checker.inside(formula.variables, dice=None, reads_secrets=False, formula=formula)
        if isinstance(formula.type, Arg):
            fixed = value.reading(partial(formula.type.read, checker.game))
            given = Expression("text", lambda _: fixed, escape(value.text))
        else:
            given = expression(inner, value, formula.type)
        said = line.source[line.start : value.start] + given.words + line.source[value.end : line.end]
        return Decider(formula, rule, given, [sentence(said)])

    def readings() -> Iterator[Callable[[], Decider]]:
        for formula in checker.game.library.formulas:
            yield from (partial(read, formula, **slots) for slots in patterns.readings(formula.pattern, line))

    return first_that_reads(readings())


@dataclass(frozen=True)
class Input:
    """An `input:` line declares a value that the player gives when taking an action."""

    type: Type
    #: A secret input's value is not announced.
    secret: bool = False
    optional: bool = False
    choices: tuple[str, ...] = ()
    #: This is the type as it was written, if that says more than `type`, as "whole number" and "former player" do.
    called: str = ""
    #: The least and the most that a number may be. An open end is `MAX_NUMBER`, or minus that.
    between: tuple[Fraction, Fraction] | None = None
    #: The player who takes the action may not name themselves.
    not_oneself: bool = False
    #: This is what descriptions call its type, as in "a proposal".
    described: str = ""

    @property
    def blank(self) -> Any:
        """Return the value that an optional input has when it is left out."""
        return [] if self.type.startswith(values.LIST) else values.BLANKS.get(self.type)

    @property
    def words(self) -> str:
        """Describe the input in plain words, such as "a number, in secret"."""
        kind = listing(map(echo, self.choices), "or") or self.described or values.a(self.called or self.type)
        kind = "another player" if self.not_oneself else kind
        if self.between:
            least, most = (None if abs(each) == MAX_NUMBER else figure(each) for each in self.between)
            kind += f" from {least} to {most}" if least and most else f" of at least {least}" if least else ""
            kind += f" of at most {most}" if most and not least else ""
        return kind + (", in secret" if self.secret else "") + (", if they like" if self.optional else "")


@dataclass(frozen=True)
class Condition:
    """A condition is an `only if` line, with the text of its `saying` clause if it has one."""

    test: Expression
    saying: Expression | None
    reads_secrets: bool = False
    #: These are the words of the test as it was written.
    written: tuple[str, ...] = ()

    def unmet_part(self, work_out: Callable[[Expression], Any]) -> Expression | None:
        """Return the first part of the test that does not hold, or None if they all do.

        A test that reads a secret is one part, since which part failed would tell the player something of the secret.
        """
        parts = () if self.reads_secrets else self.test.parts
        return next((each for each in parts or (self.test,) if not work_out(each)), None)

    def reason(self, work_out: Callable[[Expression], Any], unmet: Expression | None = None) -> str:
        """Return what to tell a player who fails the test: its `saying`, or else the part that is not met."""
        if saying := self.saying and work_out(self.saying):
            return escape(saying)
        return f"It is allowed only if {(unmet or self.unmet_part(work_out) or self.test).words}."


@dataclass
class Defined:
    """This is a checked block that defines something from a blueprint, such as `action "Meditate"`."""

    blueprint: Blueprint
    name: str
    rule: Rule
    fields: dict[str, Any]
    node: Node
    mentions: Mentions
    about: str = ""
    inputs: dict[str, Input] = field(default_factory=dict)
    formulas: dict[str, Expression] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)
    limit: Limit | None = None
    #: A `cost:` that is worked out each time is kept here, and not in `fields`.
    price: prices.Price | None = None
    body: Step | None = None
    #: These are the statements of its `body` that use a mechanic's verb.
    statements: list[Statement] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Return the key under which its uses are counted. An amendment that keeps the name keeps the count."""
        return f"{self.blueprint.word}:{fold(self.name)}"

    @property
    def heading(self) -> str:
        """Return a sentence that names it, such as "The action “Fish”."."""
        usual = f"The {self.blueprint.noun or self.blueprint.word} {echo(self.name)}."
        return self.blueprint.openings.get(fold(self.name), usual)

    def objection(self, game: Game, variables: dict[str, Any]) -> str | None:
        """Return why its limit or an `only if` line bars `variables["player"]` from using it, or None."""
        if self.limit and (reason := self.limit.objection(game, self.key, variables["player"])):
            return reason
        return self.unmet_condition(game, variables)[0]

    def unmet_condition(self, game: Game, variables: dict[str, Any]) -> tuple[str | None, list[str] | None]:
        """Return why an `only if` line bars its use, or None, and the inputs that the failing part asks about.

        Those are None if the line has its own `saying`, since the fault may then lie with them or with the player.
        """
        work_out = methodcaller("run", frame_of(game, variables))
        for each in self.conditions:
            if unmet := each.unmet_part(work_out):
                named = [name for name in self.inputs if re.search(rf"\b{re.escape(fold(name))}\b", fold(unmet.source))]
                return each.reason(work_out, unmet), None if named and each.saying else named
        return None, []


def blueprint_of(game: Game, node: Node) -> Blueprint:
    """Return the blueprint that a block's first word names, or refuse if none is in force."""
    known = {word: plan for word, plan in game.library.blueprints.items() if plan.scope.in_force(game)}
    if node.word not in known:
        raise node.head.mistake(
            f"This game can't define a {echo(node.word)}.{hint(node.word, [*known, 'kind', 'event'])}"
        )
    return known[node.word]


def _labelled(node: Node) -> tuple[str, Phrase] | None:
    """Return the label and the value of a `label: value` line, or None for any other node."""
    if node.body is None and ":" in node.head.words[1:3]:
        place = node.head.words.index(":")
        return fold(node.head.part(0, place).text), node.head.after(place + 1, "its value")
    return None


def check_labels(node: Node) -> None:
    """Refuse a block with two lines for one price, since only the last would count."""
    seen = set[str]()
    for label, value in filter(None, map(_labelled, node.body or ())):
        if label in seen & {"cost", "sells for"}:
            raise value.mistake(f"Write one `{label}:` line, and join its parts with `and`, or an item's with `or`.")
        seen.add(label)


def fields_of(game: Game, node: Node) -> dict[str, Any]:
    """Read the block's `label: value` lines that are fields of its blueprint, except a cost that is worked out."""
    plan, found = blueprint_of(game, node), {}
    labelled = list(filter(None, map(_labelled, node.body or ())))
    inputs = {value.words[:1] for label, value in labelled if label == "input"}
    for label, value in (line for line in labelled if line[0] in plan.fields):
        try:
            found[label] = value.reading(partial(plan.fields[label].read, game))
        except Mistake as mistake:
            name = node.head.part(1).text
            if plan.word == "item" and any(
                f"called {echo(each)}".lower() in mistake.problem.lower() for each in (name, plural_of(name))
            ):
                raise value.mistake(prices.NOT_ITSELF) from None
            if label == "cost" and plan.word != "item" and len(value.split("or")) > 1:
                raise value.mistake(prices.NO_CHOICE) from None
            varies = value.words[-1:] in inputs or prices.is_worked_out(game, plan, value)
            if label not in {"cost", "sells for"} or not varies:
                raise
            if plan.read_currency is None:
                raise value.mistake(prices.FIXED_ONLY) from None
    return found


def defined(checker: Checker, rule: Rule, node: Node, earlier: Iterable[Defined]) -> Defined:
    """Check a block against its blueprint. Refuse it if one of the `earlier` definitions has the same key."""
    plan, title = blueprint_of(checker.game, node), node.head.part(1)
    found = Defined(plan, title.reading(read_name), rule, fields_of(checker.game, node), node, checker.mentions)
    if other := next((each for each in earlier if each.key == found.key), None):
        raise title.mistake(already_defined(f"that {plan.noun or plan.word}", other.rule, rule))
    found.limit, rest = blocks.split_limit(checker, node.body)
    if found.limit and not plan.takes_a_limit:
        raise title.mistake(f"{values.a(plan.word).capitalize()} has no `limit:`. Put one on an action.")
    whose = "" if found.limit and found.limit.is_shared else " for each player"
    lines = [f"It is limited to {found.limit.words}{whose}."] if found.limit else []
    inner = checker.inside(plan.variables)
    cost, pure, seen = None, inner.inside(dice=None, reads_secrets=False), set[str]()
    for each in sorted(rest, key=lambda each: _labelled(each) is None):
        label, value = _labelled(each) or ("", each.head)
        if label in seen - {"", "input"}:
            checker.doubts.append(each.head.mistake(f"Only the last `{label}:` line would count. Make them one."))
        seen.add(label)
        if label in plan.fields and label not in found.fields:
            cost = value
        elif label in plan.fields:
            if isinstance(period := found.fields[label], schedules.Period) and not period.times:
                _doubt_a_plain_month(checker, value)
            if label == "cost" and isinstance(fixed := found.fields[label], dict) and (why := prices.unpayable(fixed)):
                checker.doubts.append(value.mistake(why))
            lines.append(f"{label.capitalize()}: {escape(value.text)}.")
        elif label in plan.formulas:
            scope = pure.inside(plan.formula_variables) if plan.pure else checker.inside(reads_secrets=False)
            found.formulas[label] = expression(scope, value, plan.formulas[label])
            lines.append(f"{label.capitalize()}: {found.formulas[label].words}.")
        elif label == "about":
            found.about = value.text
            lines.append(f"It is described as {echo(found.about, 200)}.")
        elif label == "input" and plan.takes_inputs:
            if len(found.inputs) == MOST_INPUTS:
                raise each.head.mistake(f"There can be at most {MOST_INPUTS} inputs. Split this into two actions.")
            name, given = _input(inner, value)
            found.inputs[name] = given
            which = "" if fold(given.words) == fold(values.a(name)) else f", which is {given.words}"
            lines.append(f"The player chooses {variable_words(name, given.type)}{which}.")
        elif each.head.words[:2] == ("only", "if"):
            found.conditions.append(_condition(pure if plan.pure else inner.inside(dice=None), each.head))
            lines.append(f"It is allowed only if {found.conditions[-1].test.words}.")
        elif each.head.words == tuple(plan.handler.split()) and found.body is None:
            found.body = _counted(blocks.sequence(inner.inside(statements=found.statements), each.body), found.key)
            lines += under(f"{plan.handler.capitalize()}:", found.body.words)
        else:
            limit, inputs = ["limit"] if plan.takes_a_limit else [], ["input"] if plan.takes_inputs else []
            labels = [*plan.fields, *plan.formulas, *limit, "about", *inputs]
            handler = [f"one `{plan.handler}` block"] if plan.handler else []
            allowed = listing([*(f"`{label}:`" for label in labels), "`only if`", *handler])
            if re.search(r"\w: *[^\s\"“][^\n;]*; *\Z", each.head.source[: each.head.start]):
                allowed += ". A `;` ends a line, so put a text that has one in quotes"
            raise each.head.mistake(f"That doesn't belong here. It can have {allowed}.")
    if plan.word == "item" and found.body is None and (found.limit or found.conditions):
        advice = (
            "An item's `limit:` and `only if` are about using it. To restrict buying, write `forbid when a player buys`"
        )
        checker.doubts.append(title.mistake(f"{advice}, or sell it through an action."))
    if plan.word == "action":
        checker.cautions += deeds.namesake_warnings(checker.game, found.name)
    open_inputs = {name: each.type for name, each in found.inputs.items() if not each.secret}
    if plan.takes_inputs:
        checker.symbols.open_inputs[fold(found.name)] = open_inputs
    if cost:
        secret_inputs = found.inputs.keys() - open_inputs.keys()
        found.price = prices.check(checker.inside({**plan.variables, **open_inputs}), plan, cost, secret_inputs)
        lines.insert(0, f"Cost: {found.price.words}.")
    opening = f"There is {values.a(plan.noun or plan.word)}, {echo(found.name)}."
    found.words = [plan.openings.get(fold(found.name), opening), *(f"  {line}" for line in lines)]
    return found


def _counted(body: Step, key: str) -> Step:
    """Return the body so that a trial counts each of its runs, by which a preview knows what it has tried."""

    def run(frame: Frame) -> None:
        if frame.game.in_trial:
            frame.game.count(key)
        body.run(frame)

    return replace(body, run=run)


def _doubt_a_plain_month(checker: Checker, phrase: Phrase) -> None:
    """Refuse `starts: every month` in new effects, since it counts days and seems to follow the calendar."""
    if (unit := fold(phrase.text).removeprefix("every ")) in schedules.LENGTH_OR_CALENDAR:
        checker.doubts.append(phrase.mistake(f"Write `every calendar {unit}`, or a number of days."))


def _condition(checker: Checker, line: Phrase) -> Condition:
    test, *rest = line.after(2, "a condition").split(",")
    if rest[1:] or (rest and rest[0].words[0] != "saying"):
        raise rest[-1].mistake('After the condition may come `, saying "…"`.')
    literals = len(checker.mentions.literals)
    # The message goes to a player who may have no right to a secret, so it may read none.
    saying = expression(checker.inside(reads_secrets=False), rest[0].after(1, "its text"), "text") if rest else None
    # A preview tries an action's texts as its inputs, which a refusal's words are not meant for.
    del checker.mentions.literals[literals:]
    secrets, checked = checker.exposure.count, expression(checker, test, "yes/no")
    return Condition(checked, saying, checker.exposure.count > secrets, test.words)


def _bound(written: str | None, open_end: int) -> Fraction:
    """Read one end of a range. A plain whole number may be of any size, as it could be in stored effects."""
    if written is None or re.fullmatch(r"-?\d+", written):
        return Fraction(written or open_end)
    return read_number(written.removesuffix("%")) / (100 if written.endswith("%") else 1)


def _with_its_type(checker: Checker, given: Input, kind: Phrase) -> Input:
    """Fill in an input's type, and whatever narrows it, as in `whole number from 1 to 6`."""
    text = fold(kind.text)
    if (found := _RANGE.fullmatch(text)) and (found[2] or found[3]) and text not in checker.symbols.kinds:
        least, most = kind.reading(lambda _: (_bound(found[2], -MAX_NUMBER), _bound(found[3], MAX_NUMBER)))
        text, given = found[1], replace(given, type="number", between=(least, most))
        if least > most:
            raise kind.mistake("Put the lower number first.")
    if text in _WHOLE and text not in checker.symbols.kinds:
        return replace(given, type="number", called="whole number")
    if text in {"another player", "other player"} and text not in checker.symbols.kinds:
        return replace(given, type="player", not_oneself=True)
    if text in values.TEXTS and text not in checker.symbols.kinds:
        return replace(given, type="text", called=text)
    if text in _WHO_LEFT and text not in checker.symbols.kinds:
        return replace(given, type="player", called=text)
    if given.between:
        return given
    read = declarations.read_type(checker, kind)
    return replace(given, type=read, described=values.described(checker.game, read))


def _input(checker: Checker, line: Phrase) -> tuple[str, Input]:
    slots = next(patterns.readings("{name} is {kind}", line), None)
    if slots is None:
        raise line.mistake("Write an input like `input: target is a player`.")
    kind, marks = slots["kind"], set[str]()
    while len(kind) > 1 and kind.words[0] in {"a", "an", "secret", "secretly", "optional"}:
        marks.add(kind.words[0].removesuffix("ly"))
        kind = kind.part(1)
    choices: tuple[str, ...] = ()
    if kind.words[:2] == ("one", "of"):
        choices = tuple(token[1:-1] for token in kind.tokens if token.type == "STRING" and fold(token))
        if not choices or any(token.type == "WORD" and token.lower() != "or" for token in kind.tokens[2:]):
            raise kind.mistake('Put each choice in quotes, as in `one of "red", "blue"`.')
    found = Input("text", "secret" in marks, "optional" in marks, choices)
    found = found if choices else _with_its_type(checker, found, kind)
    checker.exposure.count += found.secret
    return declarations.input_name(checker, slots["name"], found.type), found
