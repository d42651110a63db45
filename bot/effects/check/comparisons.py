"""Checks the yes/no parts of an expression: comparisons, `is in`, `and`, `or` and `not`."""

import operator
from dataclasses import replace
from typing import Any

from lark import Token, Tree

from bot.effects import values
from bot.effects.check import readings
from bot.effects.check.compiled import Binding, Expression, Frame
from bot.effects.check.node_checker import NodeChecker
from bot.effects.check.readings import is_quoted
from bot.effects.events import widest
from bot.effects.run_state import run_state
from bot.effects.times import TIME
from bot.effects.values import LIST
from bot.effects.variables import with_leavers
from bot.engine.traits import Type
from bot.text.markdown import echo
from bot.text.names import fold
from bot.text.refusal import Absent, Refusal

_COMPARISONS = {
    "<": (operator.lt, "is under"),
    "<=": (operator.le, "is at most"),
    ">": (operator.gt, "is over"),
    ">=": (operator.ge, "is at least"),
    "=": (operator.eq, "is"),
    "!=": (operator.ne, "is not"),
}
_OF_TIMES = {"<": "is before", "<=": "is no later than", ">": "is after", ">=": "is no earlier than"}
_NICKNAMES_CHANGE = (
    "A player's `name` stops matching when they change their nickname. Compare the players themselves, or find one "
    "with `player named(text)`, which knows former names."
)
_NO_ORDER = " To put texts in order, use `alphabetical(…)`."
_SPELLINGS = {"×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "is": "=", "is not": "!="}


def usual_sign(token: str) -> str:
    return _SPELLINGS.get(fold(token), fold(token))


def ordered(tree: NodeChecker, node: Tree[Token], *, within: int) -> Expression:
    """Check a node that must be a number, a time or a length of time."""
    found = tree.check(node, within=within)
    if found.type not in values.ORDERED:
        problem = f"{echo(tree.text(node))} is {values.a(found.type)}, but a number is needed here."
        problem += _NO_ORDER if found.type == "text" else ""
        raise tree.mistake(node, problem)
    return found


def compare(tree: NodeChecker, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
    apply, words = _COMPARISONS[usual_sign(sign)]
    equality = usual_sign(sign) in {"=", "!="}
    if not equality and is_quoted(left) and not readings.type_named(tree.checker, tree.text(left), quoted=True):
        raise tree.mistake(left, f"{echo(fold(tree.text(left)))} is text, but a number is needed here.{_NO_ORDER}")
    if equality and readings.prefers_text(tree.checker, left) and not is_quoted(right) and not _is_empty(tree, right):
        second = tree.check(right, within=Binding.PHRASE)
        first = tree.check(left, "text" if second.type == "text" else None, within=Binding.PHRASE)
        tree.check_fits(right, second, widest(tree.game, first.type))
    else:
        first = tree.check(left, within=Binding.PHRASE) if equality else ordered(tree, left, within=Binding.PHRASE)
        if equality and _is_empty(tree, right, first.type):
            return _emptiness(first, wanted=usual_sign(sign) == "=")
        if equality and first.type in values.BLANKS and _is_nothing(tree, right):
            blank = values.BLANKS[first.type]
            second = Expression(first.type, lambda _: blank, values.show(tree.game, first.type, blank))
        else:
            second = tree.check(right, widest(tree.game, first.type), within=Binding.PHRASE)
    _doubt_if_never(tree, first, right)
    if first.is_nickname != second.is_nickname and _NICKNAMES_CHANGE not in tree.checker.cautions:
        tree.checker.cautions.append(_NICKNAMES_CHANGE)
    words = _OF_TIMES.get(usual_sign(sign), words) if first.type == TIME else words
    same = values.comparable if first.type == "text" else lambda value: value
    margin, target, value = {">": " + 1", "<": " - 1"}.get(usual_sign(sign), ""), tree.text(left), tree.text(right)
    setting = f"set {target} to {value}{margin}" if tree.is_stored(left, first) else ""
    setting = setting or (f"set {value} to {target}" if not margin and tree.is_stored(right, second) else "")
    if usual_sign(sign) == "<" and first.type == "number" and tree.is_stored(right, second):
        # Lowering the smaller side could take a count below 0, where play never does.
        setting = f"set {value} to {target} + 1"
    pace = 0 if equality else first.pace - second.pace

    def run(frame: Frame) -> bool:
        a, b = first.look_up(frame), second.look_up(frame)
        holds = bool(apply(same(a), same(b)))
        if pace and holds != apply(pace, 0) and not tree.checker.may_hold_secrets(frame.game):
            # A test such as `>` has yet to change at the moment when its sides are equal.
            state, wait = run_state(frame.game), (b - a) / pace + (apply(0, 0) == holds)
            state.next_change = min(wait, state.next_change or wait)
        return holds

    return Expression(
        "yes/no",
        run,
        f"{first.words} {words} {second.words}",
        binding=Binding.TEST,
        figures=(first, second) if first.type in values.ORDERED else (),
        remedies=("", setting) if usual_sign(sign) == "!=" else (setting, ""),
    )


def _doubt_if_never(tree: NodeChecker, value: Expression, node: Any) -> None:
    """Refuse new effects that compare a value with a quoted text which it can never be."""
    if value.never and is_quoted(node) and (problem := value.never(tree.game, tree.text(node)[1:-1])):
        tree.checker.doubts.append(tree.phrase.mistake(problem))


def _is_nothing(tree: NodeChecker, node: Tree[Token]) -> bool:
    """Return whether a node is the word `nothing`, and not a player's own value of that name."""
    return readings.bare_name(node) == "nothing" and readings.type_named(tree.checker, "nothing") == values.NOTHING


def _is_empty(tree: NodeChecker, node: Tree[Token], kind: Type | None = None) -> bool:
    """Return whether a node is the word `empty`, and not a player's own value of that name and of type `kind`."""
    if kind and (kind == "text" or kind.startswith(LIST)) and _is_nothing(tree, node):
        return True
    if readings.bare_name(node) != "empty":
        return False
    own = readings.type_named(tree.checker, "empty")
    return own is None or (kind is not None and not values.fits(tree.game, own, widest(tree.game, kind)))


def _emptiness(tested: Expression, *, wanted: bool) -> Expression:
    if tested.type != "text" and not tested.type.startswith(LIST):
        instead = " Write `is nobody` or `is nothing`." if values.is_row(tested.type) else ""
        raise Refusal(f"Only a list or text can be empty, and this is {values.a(tested.type)}.{instead}")

    def run(frame: Frame) -> bool:
        found = tested.run(frame)
        return (not (fold(found) if tested.type == "text" else found)) is wanted

    return Expression("yes/no", run, f"{tested.words} is {'' if wanted else 'not '}empty", binding=Binding.TEST)


def among(tree: NodeChecker, _node: Tree[Token], left: Tree[Token], sign: Token, right: Tree[Token]) -> Expression:
    # Each side is checked once, since nested tests would otherwise double the work at every level.
    many, wanted = tree.check(right, within=Binding.PHRASE), "not" not in sign.lower()
    is_text = is_quoted(left) and many.type == LIST + "text"
    kind = "text" if is_text else readings.type_if_wanted(tree.checker, left)
    one = tree.check(left, kind, within=Binding.PHRASE)
    tree.check_fits(right, many, LIST + widest(tree.game, one.type))
    words = f"{one.words} is {'' if wanted else 'not '}among {many.words}"
    for each in right.children[1:] if readings.is_a_call_to(right, "list") else ():
        _doubt_if_never(tree, one, each)
    # Otherwise a list of banned players could never be seen to hold the one who asks to come back.
    seen = with_leavers if readings.bare_name(left) == "former player" else lambda items: items

    def run(frame: Frame) -> bool:
        return (values.position(one.look_up(frame), seen(many.run(frame))) is not None) is wanted

    edits = f"add {tree.text(left)} to {tree.text(right)}", f"remove {tree.text(left)} from {tree.text(right)}"
    remedies = ("", "") if not tree.is_stored(right, many) else edits if wanted else edits[::-1]
    return Expression("yes/no", run, words, binding=Binding.TEST, remedies=remedies)


def logic(tree: NodeChecker, _node: Tree[Token], left: Tree[Token], word: Token, right: Tree[Token]) -> Expression:
    def side(node: Any) -> Expression:
        # In English, "and" binds no tighter than "or", so only a run of the same word goes without brackets.
        is_a_run = node.data == "logic" and node.children[1].type == word.type
        return tree.check(node, "yes/no", within=Binding.LOGIC if is_a_run else Binding.TEST)

    first, second = side(left), side(right)
    words = f"{first.words} {word.lower()} {second.words}"
    decisive = word.type == "OR"

    def run(frame: Frame) -> bool:
        try:
            if bool(first.run(frame)) is decisive:
                return decisive
        except Absent:
            # A test about nobody has no answer, but the other side may settle the whole without it.
            if tree.checker.is_after_first_release and bool(second.run(frame)) is decisive:
                return decisive
            raise
        return bool(second.run(frame))

    parts = () if decisive else (first.parts or (first,)) + (second.parts or (second,))
    figures = first.figures + second.figures
    remedies = (first.remedies[0] or second.remedies[0]) if decisive else "", ""
    return Expression("yes/no", run, words, parts=parts, figures=figures, binding=Binding.LOGIC, remedies=remedies)


def negate(tree: NodeChecker, _node: Tree[Token], _word: Token, operand: Tree[Token]) -> Expression:
    inner = tree.check(operand, "yes/no", within=Binding.TEST)
    words = inner.denial or f"it is not so that {inner.words}"
    opposite = Expression("yes/no", lambda frame: not inner.run(frame), words, figures=inner.figures)
    binding = Binding.TEST if inner.denial else Binding.NEGATION
    return replace(opposite, binding=binding, remedies=inner.remedies[::-1])
