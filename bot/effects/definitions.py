"""Checking what a rule defines: kinds, variables, derived values, formulas, and blocks such as `action`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from bot.effects import blocks, headers, patterns, values
from bot.effects.checker import Checker, Expression, Frame, Step, frame_of, under
from bot.effects.expressions import expression, value_of_any_type
from bot.effects.headers import Limit
from bot.effects.outline import Node
from bot.effects.pieces import Field, Kind
from bot.effects.statements import first_that_reads, new_variable, sentence
from bot.effects.syntax import Phrase
from bot.engine.game import Game
from bot.engine.names import fold, hint, look_up
from bot.engine.refusal import Refusal, check_length
from bot.engine.text import echo, escape, listing, one_line
from bot.engine.traits import Type
from bot.engine.vocabulary import Blueprint, Formula, Value
from models import Rule

GAME_VARIABLE = "the game has [a|an] {name} [, starting at|as {start}]"
DERIVED = {"each player 's {name} is {value}": "player", "the game 's {name} is {value}": "game"}
NO_EFFECTS = "no standing effects"
_FIELD = "has [a|an] {name} [, starting at|as {start}]"
MOST_INPUTS = 5
#: Derived values may use one another, but only so many deep.
MOST_DERIVED = 20


def is_standing(game: Game, node: Node) -> bool:
    if node.word == "when":
        return not headers.read_when(node.head).limited
    if node.body is not None:
        return node.word not in {"if", "for", "after", "ask", "option"}
    known = (GAME_VARIABLE, *DERIVED, *(formula.pattern for formula in game.library.formulas))
    return any(patterns.matches(pattern, node.head) for pattern in known)


def read_name(text: str) -> str:
    name = check_length(one_line(text), 40, "A name")
    if re.search(r"\b(starting at|never below|never above)\b", name.lower()) or not re.fullmatch(
        r"[^\W\d][\w '’-]*", name
    ):
        raise Refusal(f"{echo(name)} won't do as a name. Start with a letter, and use letters, digits and spaces.")
    return name


def _unused(checker: Checker, phrase: Phrase, *owners: str) -> str:
    name = phrase.reading(read_name)
    if fold(name) in {"vote", "votes"} or any(
        fold(name) in map(fold, value.names) for owner in owners for value in checker.book.values(owner)
    ):
        raise phrase.mistake(f"{echo(name)} already means something else. Choose another name.")
    return name


def _field(checker: Checker, name: str, start: Phrase | None) -> tuple[Field, str]:
    if start is None:
        return Field(name, "number", Fraction(0)), f"{escape(name)}, starting at 0"
    given = value_of_any_type(checker.inside(dice=None), start)
    if len(start) > 3 or given.type.startswith(values.LIST) or "'s" in start.words:
        raise start.mistake('A starting value is a plain one: a number, yes, no, "some text" or nobody.')
    value = start.reading(lambda _: given.run(Frame(checker.game)))
    return Field(name, given.type, value), f"{escape(name)}, starting at {given.words}"


def game_variable(checker: Checker, line: Phrase) -> tuple[Field, list[str]]:
    slots = next(patterns.readings(GAME_VARIABLE, line))
    found, words = _field(checker, _unused(checker, slots["name"], "game"), slots.get("start"))
    return found, [f"The game has {words}."]


def kind(checker: Checker, node: Node) -> tuple[Kind, list[str]]:
    title = node.head.part(1)
    found, described = Kind(title.reading(read_name), []), []
    taken = {"number", "text", "game", "player", *checker.game.library.types, *checker.book.kinds}
    clashes = any(
        fold(new.names[0]) in map(fold, old.names)
        for of in ("game", "player")
        for new in found.values()[of]
        for old in checker.book.values(of)
    )
    if found.key in taken or found.key.startswith(values.LIST) or clashes:
        raise title.mistake(f"{echo(found.name)} already means something else. Choose another name.")
    for line in node.body or ():
        slots = next(patterns.readings(_FIELD, line.head), None)
        if slots is None or line.body is not None:
            raise line.head.mistake("A kind lists its fields, each like `has hull, starting at 3`.")
        name = slots["name"].reading(read_name)
        if fold(name) in {"owner", "number", *(fold(each.name) for each in found.fields)}:
            raise slots["name"].mistake(f"It already has {echo(name)}.")
        one, words = _field(checker, name, slots.get("start"))
        found.fields.append(one)
        described.append(words)
    return found, [f"There is a kind of thing, the {escape(found.name)}. Each has {listing(['an owner', *described])}."]


def derived(checker: Checker, line: Phrase) -> tuple[str, Value, list[str]]:
    def read(owner: str, name: Phrase, value: Phrase) -> tuple[str, Value, list[str]]:
        called = _unused(checker, name, owner)
        given = expression(checker.inside({"player": "player"} if owner == "player" else {}, dice=None), value)

        def get(game: Game, player: Any) -> Any:
            checker.book.derived_depth += 1
            try:
                if checker.book.derived_depth > MOST_DERIVED:
                    raise Refusal(f"Values can be built on one another at most {MOST_DERIVED} deep.")
                return given.run(Frame(game, {"player": player}))
            finally:
                checker.book.derived_depth -= 1

        whose = "Each player's" if owner == "player" else "The game's"
        return owner, Value((called,), given.type, get), [f"{whose} {escape(called)} is always {given.words}."]

    readings = (
        partial(read, owner, **slots)
        for pattern, owner in DERIVED.items()
        for slots in patterns.readings(pattern, line)
    )
    found = first_that_reads(readings)
    assert found is not None
    return found


@dataclass(frozen=True)
class Decider:
    formula: Formula
    rule: Rule
    value: Expression
    words: list[str]


def decider(checker: Checker, rule: Rule, line: Phrase) -> Decider | None:
    def read(formula: Formula, value: Phrase) -> Decider:
        if not formula.scope.in_force(checker.game):
            raise line.mistake("That belongs to a mechanic that is not in play.")
        given = expression(checker.inside(formula.variables, dice=None), value, formula.type)
        said = line.source[line.start : value.start] + given.words + line.source[value.end : line.end]
        return Decider(formula, rule, given, [sentence(said)])

    def readings() -> Iterator[Callable[[], Decider]]:
        for formula in checker.game.library.formulas:
            yield from (partial(read, formula, **slots) for slots in patterns.readings(formula.pattern, line))

    return first_that_reads(readings())


@dataclass
class Defined:
    """One use of a blueprint."""

    blueprint: Blueprint
    name: str
    rule: Rule
    fields: dict[str, Any]
    about: str = ""
    inputs: dict[str, Type] = field(default_factory=dict)
    conditions: list[Expression] = field(default_factory=list)
    limit: Limit | None = None
    body: Step | None = None
    words: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What its uses are counted under. An amendment keeps the count."""
        return f"{self.blueprint.word}:{fold(self.name)}"

    def objection(self, game: Game, variables: dict[str, Any]) -> str | None:
        if self.limit and (reason := self.limit.objection(game, self.key, variables["player"])):
            return reason
        unmet = next((each for each in self.conditions if not each.run(frame_of(game, variables))), None)
        return f"It is allowed only if {unmet.words}." if unmet else None


def blueprint_of(game: Game, node: Node) -> Blueprint:
    known = {word: plan for word, plan in game.library.blueprints.items() if plan.scope.in_force(game)}
    if node.word not in known:
        raise node.head.mistake(f"This game can't define a {echo(node.word)}.{hint(node.word, [*known, 'kind'])}")
    return known[node.word]


def _labelled(node: Node) -> tuple[str, Phrase] | None:
    if node.body is None and ":" in node.head.words[1:3]:
        place = node.head.words.index(":")
        return fold(node.head.part(0, place).text), node.head.after(place + 1, "its value")
    return None


def fields_of(game: Game, node: Node) -> dict[str, Any]:
    known = blueprint_of(game, node).fields
    lines = (line for line in map(_labelled, node.body or ()) if line and line[0] in known)
    return {label: value.reading(partial(known[label].read, game)) for label, value in lines}


def defined(checker: Checker, rule: Rule, node: Node) -> Defined:
    plan, title = blueprint_of(checker.game, node), node.head.part(1)
    found = Defined(plan, title.reading(read_name), rule, fields_of(checker.game, node))
    if other := next((each for each in checker.book.defined if each.key == found.key), None):
        raise title.mistake(f"Rule {other.rule.number} already defines that {plan.word}.")
    found.limit, rest = blocks.split_limit(node.body)
    inner, lines = checker.inside(plan.variables), [f"It is limited to {found.limit.words}."] if found.limit else []
    for each in sorted(rest, key=lambda each: _labelled(each) is None):
        label, value = _labelled(each) or ("", each.head)
        if label in plan.fields:
            lines.append(f"{label.capitalize()}: {escape(value.text)}.")
        elif label == "about":
            found.about = value.text
        elif label == "input" and plan.takes_inputs and len(found.inputs) < MOST_INPUTS:
            name, kind = _input(inner, value)
            found.inputs[name] = inner.variables[name] = kind
            lines.append(f"The player gives the {escape(name)}, which is {values.a(kind)}.")
        elif each.head.words[:2] == ("only", "if"):
            found.conditions.append(expression(inner.inside(dice=None), each.head.after(2, "a condition"), "yes/no"))
            lines.append(f"It is allowed only if {found.conditions[-1].words}.")
        elif each.head.words == tuple(plan.handler.split()) and found.body is None:
            found.body = blocks.sequence(inner.inside(), each.body)
            lines += under(f"{plan.handler.capitalize()}:", found.body.words)
        else:
            labels = [*plan.fields, "limit", "about", *(["input"] if plan.takes_inputs else [])]
            allowed = listing([*(f"`{label}:`" for label in labels), "`only if`", f"one `{plan.handler}` block"])
            raise each.head.mistake(f"That doesn't belong here. It can have {allowed}.")
    found.words = [f"There is a new {plan.word}, {echo(found.name)}.", *(f"  {line}" for line in lines)]
    return found


def _input(checker: Checker, line: Phrase) -> tuple[str, Type]:
    slots = next(patterns.readings("{name} is [a|an] {kind}", line), None)
    if slots is None:
        raise line.mistake("Write an input like `input: target is a player`.")
    known = ("player", "number", "text", *checker.book.kinds)
    kind = slots["kind"].reading(lambda typed: look_up(typed, ((each, each) for each in known), "kind of input"))
    name = new_variable(checker, slots["name"], kind)
    if name in checker.variables or " " in name:
        raise slots["name"].mistake("An input needs a one-word name of its own.")
    return name, kind
