"""Checks an expression's names and types, and turns it into a function of the game."""

import operator
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from lark import Token, Tree

from bot.effects import costs, times, values
from bot.effects.check import (
    commas,
    comparisons,
    constants,
    dice_notation,
    functions,
    interpolation,
    name_lookup,
    readings,
)
from bot.effects.check.checker import Checker
from bot.effects.check.comparisons import ordered, usual_sign
from bot.effects.check.compiled import Binding, Expression, Frame, quoted
from bot.effects.check.node_checker import NodeChecker
from bot.effects.check.readings import is_quoted
from bot.effects.parse.plain_english import LACKING, in_signs
from bot.effects.parse.syntax import SHORT, Mistake, Phrase, verbatim
from bot.effects.times import LENGTH, TIME
from bot.effects.values import LIST
from bot.engine.traits import Type
from bot.text.markdown import echo
from bot.text.names import fold
from bot.text.parsing import bounded, read_number
from bot.text.refusal import Absent, DividesByZero, OutOfSteps, Refusal

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
#: This gives the type of arithmetic on times and lengths, by left operand, sign and right operand.
_MIXED = {
    (TIME, "-", TIME): LENGTH,
    (TIME, "+", LENGTH): TIME,
    (TIME, "-", LENGTH): TIME,
    (LENGTH, "+", LENGTH): LENGTH,
    (LENGTH, "-", LENGTH): LENGTH,
    (LENGTH, "*", "number"): LENGTH,
    (LENGTH, "/", "number"): LENGTH,
    (LENGTH, "/", LENGTH): "number",
    ("number", "*", LENGTH): LENGTH,
}


def expression(checker: Checker, phrase: Phrase, wanted: Type | None = None) -> Expression:
    """Check a phrase as an expression. If `wanted` is given, refuse an expression of any other type."""
    # A statement may be parsed once for each way to read it.
    checker.game.hooks.step(len(phrase) // 4 if len(phrase) > SHORT else 0)
    try:
        return _TreeChecker(checker, phrase).check(phrase.tree(), wanted)
    except Mistake:
        # A player's name may hold any signs, or be one of the game's own words.
        if (
            wanted == "player"
            and fold(phrase.text) not in checker.variables
            and (player := checker.find_player(phrase.text))
        ):
            return name_lookup.fixed_player(player)
        if found := _in_plain_english(checker, phrase, wanted):
            return found
        raise


def _in_plain_english(checker: Checker, phrase: Phrase, wanted: Type | None) -> Expression | None:
    """Check an expression that is worded in English, such as `pots are empty`. Return None if it is not one."""
    if requoted := readings.with_names_quoted(checker, phrase):
        phrase = requoted
        with suppress(Mistake):
            return _TreeChecker(checker, phrase).check(phrase.tree(), wanted)
    owners = ("player", "proposal", "rule", *checker.symbols.kinds) if {"is", "are", "isn"} & {*phrase.words} else ()
    known = (value for owner in owners for value in checker.symbols.values(owner) if value.type == "yes/no")
    flags = {fold(name) for value in known for name in value.names}
    for lacking in LACKING if "no" in phrase.words else LACKING[:1]:
        with suppress(Mistake):
            if signs := in_signs(phrase, flags, lacking):
                return _TreeChecker(checker, signs).check(signs.tree(), wanted)
    return None


def place(checker: Checker, phrase: Phrase) -> Expression:
    """Check the target of a statement such as `set`. The target may be a secret even where secrets can't be read."""
    try:
        tree = phrase.tree()
        found = _TreeChecker(checker, phrase, written=tree).check(tree)
    except Mistake:
        if requoted := readings.with_names_quoted(checker, phrase):
            return place(checker, requoted)
        raise
    return found


def value_of_any_type(checker: Checker, phrase: Phrase) -> Expression:
    """Check an expression of whatever type. Quoted words that name nothing are taken as text."""
    try:
        return _TreeChecker(checker, phrase).check_or_text(phrase.tree(), any_type=True)
    except Mistake:
        if found := _in_plain_english(checker, phrase, None):
            return found
        raise


def holds_for(test: Expression, frame: Frame, name: str, item: Any) -> bool:
    """Return whether the test is true with `name` bound to `item`. A test about someone who is absent is false."""
    try:
        return bool(test.run(Frame(frame.game, frame.variables | {name: item})))
    except Absent:
        return False


@dataclass
class _Argument:
    parent: "_TreeChecker"
    node: Tree[Token]
    #: Its type, if that is settled whatever the function would take.
    kind: Type | None = None
    within: Binding = Binding.TIGHT

    def name_for_item(self, source: Any, usual: str) -> str:
        return readings.item_name(self.parent.checker, source.node, self.node, usual)

    def is_a_call_to(self, function: str) -> bool:
        return readings.is_a_call_to(self.node, function)

    def doubt_unless_it_varies(self, noun: str, problem: str) -> None:
        """Refuse this argument in new effects if it neither names `noun` nor throws dice."""
        varying = rf"\b({re.escape(noun)}|random|shuffled)\b|\b\d*d[\d%]"
        if not re.search(varying, self.parent.text(self.node), re.IGNORECASE):
            self.parent.checker.doubts.append(self.parent.mistake(self.node, problem))

    def check(self, wanted: Type | None = None, **variables: Type) -> Expression:
        wanted = wanted or self.kind
        inner = _TreeChecker(self.parent.checker.inside(variables), self.parent.phrase) if variables else self.parent
        return (inner.check(self.node, wanted) if wanted else inner.check_or_text(self.node)).within(self.within)

    def quoted(self) -> Phrase:
        if not is_quoted(self.node):
            raise self.parent.mistake(self.node, "Put this in quotes.")
        return self.parent.phrase.within(*self.parent.inside_quotes(self.node))


class _TreeChecker(NodeChecker):
    """This checks an expression's tree. It has a method named after each kind of node in `grammar.lark`."""

    compare, among = comparisons.compare, comparisons.among
    logic, negate = comparisons.logic, comparisons.negate

    def check(self, node: Any, wanted: Type | None = None, *, within: int = 0) -> Expression:
        self.game.hooks.step()
        try:
            if is_quoted(node) and (wanted == "text" or (not wanted and readings.has_braces(self.checker, node))):
                found = self.text_value(node)
            elif node.data == "call":
                found = self.call(node, *node.children, wanted=wanted)
            elif node.data == "name":
                found = name_lookup.name(
                    self.checker, self.text(node), quoted=is_quoted(node), written=node is self.written, wanted=wanted
                )
            else:
                found = getattr(self, node.data)(node, *node.children)
        except (Mistake, OutOfSteps):
            raise
        except Refusal as refusal:
            raise self.mistake(node, str(refusal)) from None
        self.check_fits(node, found, wanted)

        def metered(frame: Frame) -> Any:
            frame.game.hooks.step()
            return costs.paid(frame.game, found.run, frame)

        if problem := constants.out_of_range(self.checker, node, found):
            self.checker.doubts.append(self.mistake(node, problem))
        source = self.text(node) if found.type == "yes/no" else ""
        if source and self.is_stored(node, found):
            found = replace(found, remedies=(f"set {source} to yes", f"set {source} to no"))
        pace = 1 if found.type == TIME and readings.bare_name(node) == "now" else found.pace
        return replace(found, type=wanted or found.type, run=metered, source=source, pace=pace).within(within)

    def check_or_text(self, node: Tree[Token], *, any_type: bool = False) -> Expression:
        """Check a node, taking quoted words as text if they name nothing or only an item, or if `is_text` says so."""
        if not is_quoted(node):
            return self.check(node)
        if not readings.is_text(self.checker, node, any_type=any_type):
            with suppress(Mistake):
                found = self.check(node)
                if not values.is_called(self.game, found.type):
                    return found
        self.checker.pin_as_no_player(self.text(node))
        return self.check(node, "text")

    def inside_quotes(self, node: Any) -> tuple[int, int]:
        string = node.children[0]
        return self.phrase.start + string.start_pos + 1, self.phrase.start + string.end_pos - 1

    def text_value(self, node: Tree[Token]) -> Expression:
        if "{" not in self.text(node):
            self.checker.mentions.literals.append(self.text(node)[1:-1])
        read, is_whole = partial(expression, self.checker), readings.is_filled_in_whole(self.checker, node)
        return interpolation.check(self.phrase, *self.inside_quotes(node), read, is_whole=is_whole)

    def length(self, _node: Tree[Token], digits: Token, unit: Token) -> Expression:
        seconds = bounded(read_number(digits) * times.UNITS[unit.lower().removesuffix("s")])
        return Expression(LENGTH, lambda _: seconds, f"{digits} {unit.lower()}")

    def number(self, _node: Tree[Token], digits: Token) -> Expression:
        value = read_number(digits)
        self.checker.mentions.literals.append(str(value))
        return Expression("number", lambda _: value, str(digits))

    def percent(self, _node: Tree[Token], operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number", within=Binding.TIGHT)
        return Expression("number", lambda frame: bounded(inner.run(frame) / 100), f"{inner.words}%")

    def minus(self, _node: Tree[Token], _minus: Token, operand: Tree[Token]) -> Expression:
        inner = self.check(operand, "number", within=Binding.TIGHT)
        return Expression("number", lambda frame: -inner.run(frame), f"−{inner.words}")

    def dice(self, _node: Tree[Token], dice: Token) -> Expression:
        if dice.lower() == "d%":
            # Where a number is called `d`, this is that many per cent.
            with suppress(Refusal):
                if (own := name_lookup.name(self.checker, "d", quoted=False)).type == "number":
                    return Expression("number", lambda frame: bounded(own.run(frame) / 100), f"{own.words}%")
        return dice_notation.check(self.checker, dice)

    def arithmetic(self, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
        binding = Binding.SUM if usual_sign(sign) in "+-" else Binding.PRODUCT
        first, second = ordered(self, left, within=binding), ordered(self, right, within=binding + 1)
        plain = first.type == second.type == "number"
        kind = "number" if plain else _MIXED.get((first.type, usual_sign(sign), second.type))
        if kind is None:
            problem = f"`{sign}` can't join {values.a(first.type)} and {values.a(second.type)}."
            raise Refusal(f"{problem} Write a length of time like `3 days`.")
        apply = _ARITHMETIC[usual_sign(sign)]
        if apply is operator.truediv and constants.is_zero(self.checker, right, second):
            self.checker.doubts.append(self.mistake(right, str(DividesByZero())))

        def work_out(frame: Frame) -> Fraction:
            a, b = first.run(frame), second.run(frame)
            if apply is operator.truediv and not b:
                raise DividesByZero
            result = bounded(apply(times.operand(first.type, a), times.operand(second.type, b)))
            frame.last_sum = (a, _SIGNS[usual_sign(sign)], b, result) if plain else None
            return result

        words = f"{first.words} {_SIGNS[usual_sign(sign)]} {second.words}"
        pace = apply(first.pace, second.pace) if binding == Binding.SUM else 0
        return Expression(kind, work_out, words, binding=binding, pace=pace)

    def where(self, _node: Tree[Token], source: Tree[Token], _word: Token, test: Tree[Token]) -> Expression:
        """Check a filter. Its test calls each item by the name of its type: `players where player's seat > 2`."""
        many = self.check(source, within=Binding.TIGHT)
        if not many.type.startswith(LIST):
            raise Refusal(f"`where` picks from a list, and this is {values.a(many.type)}.")
        kind = many.type.removeprefix(LIST)
        name = readings.item_name(self.checker, source, test, many.noun or values.noun(self.game, kind))
        if name in self.checker.variables and readings.compares_with_itself(test, name):
            problem = f"After `where`, {echo(name)} means each one in the list, so this compares it with itself."
            self.checker.doubts.append(self.mistake(test, f"{problem} Put `let me be {name}` first, and use `me`."))
        if many.words.lstrip("(").startswith("former players") and readings.reads_a_value_of(test, name):
            problem = "A former player's own values can't be read, so this would match nobody."
            advice = "Keep the value in a table, such as `the game has mark(player)`, which can."
            self.checker.doubts.append(self.mistake(test, f"{problem} {advice}"))
        condition = _TreeChecker(self.checker.inside({name: kind}), self.phrase).check(test, "yes/no")

        def pick(frame: Frame) -> list[Any]:
            return [each for each in many.run(frame) if holds_for(condition, frame, name, each)]

        words = f"{many.words} for which {condition.within(Binding.NEGATION).words}"
        return Expression(many.type, pick, words, noun=many.noun, binding=Binding.LOOSE)

    def call(self, node: Tree[Token], name: Tree[Token], *given: Tree[Token], wanted: Type | None) -> Expression:
        if formula := self.checker.symbols.formulas.get(fold(self.text(name))):
            self.checker.note_read(formula.name)
            self.checker.mentions.changes.update([fold(formula.name)] if node is self.written else ())
            inputs = commas.arguments(self.checker, self.phrase, given, len(formula.inputs))
            arguments = [_Argument(self, each, within=Binding.NEGATION) for each in inputs]
            return functions.call_named_formula(formula, [*arguments])
        function = functions.named(self.text(name))
        nodes = commas.arguments(self.checker, self.phrase, given, functions.arity(function))
        ends = [read_number(str(each.children[0])) for each in nodes if each.data == "number"]
        if function == "random" and len(nodes) == len(ends) == 2 and ends[1] - ends[0] > 1:
            both = ", ".join(map(self.text, nodes))
            advice = f"For any number between them, write `random(numbers({both}))`. For one of the two, use `list`."
            self.checker.doubts.append(self.mistake(name, advice))
        texts = readings.text_arguments(self.checker, function, nodes, wanted)
        # The words of `if` part its arguments well enough, so it chooses its own brackets.
        within = Binding.CHOICE if function == "if" else Binding.TIGHT
        listed = readings.type_chosen(self.checker, function, nodes, wanted)
        arguments = [_Argument(self, each, "text" if each in texts else listed, within) for each in nodes]
        return functions.call(self.checker, function, [*arguments])

    def mention(self, _node: Tree[Token], mention: Token) -> Expression:
        player = self.checker.find_player(mention)
        if player is None:
            raise Refusal("The person mentioned is not a player in this game.")
        return name_lookup.fixed_player(player)

    def numbered(self, _node: Tree[Token], name: Tree[Token], digits: Token) -> Expression:
        return name_lookup.numbered(self.checker, self.text(name), digits)

    def named_rule(self, _node: Tree[Token], name: Token) -> Expression:
        return name_lookup.named(self.checker, "rule", name[4:].strip() if name[0] != "%" else name)

    def verbatim(self, node: Tree[Token], _fenced: Token) -> Expression:
        text = verbatim(self.text(node))
        return Expression("text", lambda _: text, quoted(text) + (" (braces and all)" if "{" in text else ""))

    def attribute(self, node: Tree[Token], owner: Tree[Token], _s: Token, name: Tree[Token]) -> Expression:
        whose = self.check(owner, within=Binding.TIGHT)
        if whose.type == "text" and (part := functions.part_of_text(whose, self.text(name))):
            return part
        if self.text(owner).lower() == "nobody" and node is self.written:
            self.checker.someone(self.phrase.part(0, 1))
        if not values.is_row(whose.type.removeprefix(LIST)):
            raise Refusal(f"{echo(self.text(owner))} is {values.a(whose.type)}, which has nothing of its own.")
        try:
            return name_lookup.attribute(self.checker, whose, self.text(name), written=node is self.written)
        except Refusal as refusal:
            raise self.mistake(name, str(refusal)) from None
