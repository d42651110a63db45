"""Checks blocks: `if` and `for each`, which run at once, and `when`, `every`, `after`, `ask` and `poll`, which wait."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from inspect import signature
from itertools import takewhile

from bot.effects import values
from bot.effects.check import conditions, deferred, occasions, questions, readings, schedules, slips, statements
from bot.effects.check.builtin_statements import ListFilled, new_variable
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Binding, Expression, Frame, Occasion, Step, under
from bot.effects.check.deferred import Waiting
from bot.effects.check.expressions import expression, holds_for
from bot.effects.check.interpolation import name_key
from bot.effects.check.schedules import Limit
from bot.effects.check.step_wrappers import BlockStopped, showing_dice, wrapped
from bot.effects.parse.outline import Node, addresses_a_rule
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.values import LIST
from bot.effects.waiting import standing
from bot.engine.events import TurnEnded
from bot.engine.hooks import Order
from bot.engine.narration import Branch
from bot.engine.vocabulary import Event
from bot.text.markdown import count, echo, escape, shorten, span
from bot.text.names import fold
from bot.text.refusal import Absent
from models import Piece


def sequence(checker: Checker, nodes: list[Node] | None) -> Step:
    """Check nodes that run one after another, and return them as one step."""
    steps = []
    for node in nodes or ():
        infer_empty_list(checker, node, nodes or [])
        steps.append(check_node(checker, node))

    def run(frame: Frame) -> None:
        with suppress(BlockStopped):
            for step in steps:
                step.run(frame)

    return Step(run, [line for step in steps for line in step.words])


def infer_empty_list(checker: Checker, node: Node, block: list[Node]) -> None:
    """If the node is like `let seen be list()`, give its variable the type of what the block first puts into it."""
    words = node.head.words
    if words[0] != "let" or words[-4:] != ("be", "list", "(", ")") or len(words) < 6 or checker.empty_list:
        return
    key = fold(node.head.part(1, -4).text).removeprefix("the ")
    if key not in checker.variables:
        try:
            sequence(checker.aside().inside(lenient=True, empty_list=key), block[block.index(node) :])
        except ListFilled as filled:
            checker.variables[key] = filled.kind


def _check_statement_or_block(checker: Checker, node: Node) -> Step:
    if node.body is None:
        return statements.check(checker, node.head)
    if node.word not in _BLOCKS:
        raise node.head.mistake(f"A block that starts with {echo(node.word)} can't stand here.")
    return _BLOCKS[node.word](checker, node)


def check_node(checker: Checker, node: Node) -> Step:
    """Check one statement or block, and return its `wrapped` step."""
    try:
        step = _check_statement_or_block(checker, node)
    except Mistake as mistake:
        if not checker.lenient:
            raise
        skipped = f"Skipped, since something that it names has left the game: {echo(node.head.text, 100)}"
        checker.skipped.append(mistake)
        # What follows the first sentence is advice for an author, who can no longer change the block.
        skipped += f". {mistake.problem.partition('. ')[0].removesuffix('.')}."
        return Step(lambda frame: frame.game.say(skipped), [])
    slips.warn_of_bare_percentage(checker, node.head)
    return wrapped(checker, node, step)


def _noting_in_trials(checker: Checker, node: Node, heading: str, body: Step) -> Callable[[Frame, bool], None]:
    """Return a function that tells a preview whether a branch or a loop's body ran, so that it can list the rest."""

    def note(frame: Frame, ran: bool) -> None:
        if frame.game.in_trial and body.words:
            words = f"{shorten(heading, 120)} {shorten(body.words[0], 120)}{' …' if body.words[1:] else ''}"
            frame.game.lines.append(
                Branch("branch", checker.rule.id if checker.rule else 0, node.head.start, words, ran)
            )

    return note


def _if(checker: Checker, node: Node) -> Step:
    cases: list[tuple[Expression | None, Step]] = []
    words: list[str] = []
    notes: list[Callable[[Frame, bool], None]] = []
    for branch in (node, *node.branches):
        head, test = branch.head.part(0, -1) if branch.head.words[-1] in {"then", ":"} else branch.head, None
        if branch is not node and len(head) > 1 and head.words[1] != "if":
            raise head.mistake("Write `else`, or `else if` and a condition.")
        if branch is node or len(head) > 1:
            test = expression(checker, head.after(1 if branch is node else 2, "a condition"), "yes/no")
            test = showing_dice(checker, test)
        cases.append((test, sequence(checker.inside(), branch.body)))
        opening = "If" if branch is node else "Otherwise, if"
        heading = f"{opening} {test.words}:" if test else "Otherwise:"
        words += under(heading, cases[-1][1].words)
        notes.append(_noting_in_trials(checker, branch, heading, cases[-1][1]))

    def run(frame: Frame) -> None:
        chosen = next((body for test, body in cases if test is None or test.run(frame)), None)
        for note, (_, body) in zip(notes, cases, strict=True):
            note(frame, body is chosen)
        if chosen:
            chosen.run(frame)

    return Step(run, words)


def _for_each(checker: Checker, node: Node) -> Step:
    if addresses_a_rule(node.head):
        raise node.head.mistake("`for rule` stands outside every other block.")
    name, *rest = node.head.after(2, "a name and a list").split("in", most=1)
    if not rest:
        raise node.head.mistake("Write it like `for each voter in proposal's voters`.")
    source, *condition = rest[0].split("where", most=1)
    many = expression(checker, source)
    if not many.type.startswith(LIST):
        raise source.mistake(f"{echo(source.text)} is {values.a(many.type)}, but a list is needed here.")
    key = new_variable(checker, name, many.type.removeprefix(LIST))
    inner = checker.inside({key: many.type.removeprefix(LIST)})
    test = showing_dice(inner, _loop_test(inner, key, source, many, condition[0])) if condition else None
    body = sequence(inner, node.body)
    among = f"{many.within(Binding.PHRASE).words}, if {test.words}" if test else many.words
    heading = f"For each {escape(key)} among {among}:"
    note = _noting_in_trials(checker, node, heading, body)

    def run(frame: Frame) -> None:
        outer = frame.variables.get(key)
        # Every item is tested before any is acted on, so that seating order can't change who qualifies.
        chosen = [each for each in many.run(frame) if test is None or holds_for(test, frame, key, each)]
        note(frame, bool(chosen))
        for each in chosen:
            frame.game.hooks.step()
            frame.variables[key] = each
            with suppress(Absent):
                body.run(frame)
        frame.variables[key] = outer

    return Step(run, under(heading, body.words))


def _loop_test(checker: Checker, key: str, source: Phrase, many: Expression, condition: Phrase) -> Expression:
    """Check a loop's `where`. It can call each item by the list's singular too, if that means nothing else."""
    kind = checker.variables[key]
    noun = many.noun or values.noun(checker.game, kind)
    with suppress(Mistake):
        tree = condition.tree()
        noun = readings.item_name(checker, source.tree(), tree, noun)
        if noun in checker.variables and key not in " ".join(condition.words) and readings.uses(tree, noun):
            problem = f"{echo(noun)} already means something here, so this tests the same thing each time."
            checker.doubts.append(condition.mistake(f"{problem} Write {echo(key)} for each one in the list."))
    if noun not in " ".join(condition.words) or readings.type_named(checker, noun):
        return expression(checker, condition, "yes/no")
    checker.pin_as_no_player(noun)
    test = expression(checker.inside({noun: kind}), condition, "yes/no")
    return replace(test, run=lambda frame: holds_for(test, frame, noun, frame.variables[key]))


def check_waiting(checker: Checker, node: Node) -> Waiting:
    """Check a `when`, `every`, `after`, `ask` or `poll` block."""
    return {"when": _when, "every": _every, "after": _after, "ask": _ask, "poll": _ask}[node.word](checker, node)


def split_limit(checker: Checker, nodes: list[Node] | None) -> tuple[Limit | None, list[Node]]:
    """Return a block's `limit:`, if it has one, and its other nodes."""
    limits = [node for node in nodes or () if node.head.words[:2] == ("limit", ":")]
    if limits[1:]:
        advice = (
            'Only one `limit:` would count. Write the other like `only if now - last time("Name", player) >= 1 day`.'
        )
        checker.doubts.append(limits[-1].head.mistake(advice))
    limit = limits[-1].head.after(2, "a limit").reading(partial(schedules.read_limit, checker)) if limits else None
    return limit, [node for node in nodes or () if node not in limits]


def _when(checker: Checker, node: Node) -> Waiting:
    when = schedules.read_when(node.head)
    if when.saying:
        raise when.saying.mistake("`saying` goes only with `forbid when`.")
    slips.doubt_own_repeal(checker, node)
    slips.doubt_stepping_in_late(checker, node)
    slips.doubt_waiting_past_the_end(checker, node)
    slips.warn_of_the_next_mover(checker, node)
    occasion, watch = conditions.event_or_condition(replace(checker, later=True), when.event, node)
    if watch:
        slips.doubt_condition(checker, when.event, node)
    inner = checker.inside(occasion.event.variables, later=True)
    condition = showing_dice(inner, expression(inner, when.condition, "yes/no")) if when.condition else None
    limit, rest = split_limit(checker, node.body)
    body = sequence(inner, rest)
    slips.doubt_changing_the_event(checker, node, occasion)
    if not (limit or when.once):
        slips.warn_of_endless_rewards(checker, node, occasion)
    turns = None
    # A block that is already waiting has had its turns worked out, perhaps from a setting that has since gone.
    if when.turns is not None and not (checker.lenient and checker.top):
        turns = (
            expression(checker, when.turns, "number")
            if when.turns
            else Expression("number", lambda _: Fraction(1), "1")
        )
    unit = "turn" if turns and turns.words == "1" else "turns"
    within = f"{turns.words} {unit}" if turns else span(when.length) if when.length else ""
    whose = "for each player" if "player" in occasion.event.variables else "in the whole game"
    whose = "" if limit and limit.is_shared else whose
    words = [
        f"{'The next time that' if when.once else 'Whenever'} {occasion.words}",
        f"within {within}" if within else "",
        f"if {condition.words}" if condition else "",
        f"at most {limit.words} {whose}".strip() if limit else "",
    ]
    heading = ", ".join(filter(None, words)) + ":"
    return Waiting(under(heading, body.words), body, occasion, when, condition, limit, turns=turns, watch=watch)


def _turn_ends(step: int) -> Occasion:
    """Return the end of each turn whose number divides by `step`."""
    event = Event(standing, "", TurnEnded, Order.LAST, {}, lambda _, ended: None if ended.number % step else {})
    return Occasion(event, {}, "a turn ends")


def _every(checker: Checker, node: Node) -> Waiting:
    phrase = node.head.after(1, "a time")
    if phrase.words[-1] in {"turn", "turns"}:
        slips.warn_of_the_next_mover(checker, node)
        step, body = phrase.reading(schedules.read_turns), sequence(checker.inside(later=True), node.body)
        which = f"each turn whose number divides by {step}" if step > 1 else "each turn"
        return Waiting(under(f"At the end of {which}:", body.words), body, _turn_ends(step))
    period = phrase.reading(partial(schedules.read_period, by_calendar=wide_sense_key(node) in checker.names))
    body = sequence(checker.inside(), node.body)
    chance = ", at random" if period.shortest != period.longest else ""
    start = ", as it begins" if period.times and phrase.words[-1] in {"month", "quarter", "year"} else ""
    return Waiting(under(f"Every {escape(phrase.text)}{start}{chance}:", body.words), body, period=period)


def _after(checker: Checker, node: Node) -> Waiting:
    phrase = node.head.after(1, "a length of time")
    if phrase.words[1:] in {("turn",), ("turns",)}:
        slips.warn_of_the_next_mover(checker, node)
        number, body = phrase.reading(schedules.read_turns), sequence(checker.inside(later=True), node.body)
        words = under(f"{count(number, 'turn')} later, as that turn ends:", body.words)
        return Waiting(words, body, _turn_ends(1), turns=Expression("number", lambda _: Fraction(number), ""))
    wait, body = schedules.length(checker, phrase), sequence(checker.inside(later=True), node.body)
    return Waiting(under(f"{wait.words[0].upper()}{wait.words[1:]} later:", body.words), body, wait=wait)


def _ask(checker: Checker, node: Node) -> Waiting:
    found = questions.check(checker, node, lambda inner, body: sequence(replace(inner, later=True), body))
    return Waiting(found.words, occasion=found.until, wait=found.wait, question=found)


def wide_sense_key(node: Node) -> str:
    """Return the key in a rule's `names` which records that this `instead` or `forbid` has its event's full sense.

    For `every month` and `every year`, the key records that they follow the calendar.
    Effects from the first release have no such key. It starts with a space, so that it can be no player's name.
    """
    return " " + " ".join(takewhile(lambda word: word not in {",", "if", "saying"}, node.head.words))


def intervention(checker: Checker, node: Node) -> Waiting:
    """Check a `forbid when …` or `allow when …` statement, or an `instead when …` block."""
    head, forbids = node.head, node.head.words[0] != "instead"
    if "when" not in head.words[1:3]:
        raise head.mistake(f"Write it like `{head.words[0]} when a player gains points, if amount > 5`.")
    when = schedules.read_when(head.part(head.words.index("when")))
    if when.limited or (when.saying and head.words[0] != "forbid"):
        raise head.mistake(
            "After the event may come `if …`" + (', and `saying "…"`.' if head.words[0] == "forbid" else ".")
        )
    known = [each for each in occasions.attempts(checker.game) if forbids or each.replaceable]
    occasion = occasions.occasion(checker, when.event, known, block=node)
    caveat = occasion.event.caveat
    if "by_rule_only" in signature(occasion.event.bind).parameters and wide_sense_key(node) not in checker.names:
        occasion, caveat = replace(occasion, phrases=occasion.phrases | {"by_rule_only": True}), " under a rule"
    inner = checker.inside(occasion.event.variables)
    # A `forbid` is answered privately and must change nothing, so it may neither read secrets nor throw dice.
    test = inner.inside(dice=None, reads_secrets=not forbids)
    condition = expression(test, when.condition, "yes/no") if when.condition else None
    case = occasion.words + caveat + (f", if {condition.words}" if condition else "")
    if head.words[0] == "allow":
        bars = "a `forbid`" + (" or an `instead`" if occasion.event.replaceable else occasion.event.also_lifted)
        words = f"It is allowed that {case}, despite {bars} in any rule that is neither stronger nor guarded."
        return Waiting([words], occasion=occasion, condition=condition)
    if forbids:
        saying = expression(test, when.saying, "text") if when.saying else None
        return Waiting([f"It is not allowed that {case}."], occasion=occasion, condition=condition, saying=saying)
    body = sequence(inner, node.body)
    slips.doubt_changing_the_event(checker, node, occasion)
    return Waiting(under(f"Whenever {case}, this happens instead:", body.words), body, occasion, condition=condition)


def _start_waiting(checker: Checker, node: Node) -> Step:
    """Check a waiting block that stands among other statements. Running the step starts the wait."""
    block, types = check_waiting(checker, node), dict(checker.variables)
    if block.when and not block.when.limited:
        raise node.head.mistake(
            "A `when` inside another block must end: add `, only once` or `, for the next 2 turns`."
        )

    def run(frame: Frame) -> None:
        variables = {name: values.to_json(kind, frame.variables[name]) for name, kind in types.items()}
        for name, kind in types.items():
            if isinstance(thing := frame.variables[name], Piece):
                variables[name_key(name)] = values.to_json("text", values.as_text(frame.game, kind, thing))
        deferred.begin(frame, checker, node, block, variables)

    return Step(run, block.words)


_BLOCKS: dict[str, Callable[[Checker, Node], Step]] = {
    "if": _if,
    "for": _for_each,
    "when": _start_waiting,
    "after": _start_waiting,
    "ask": _start_waiting,
    "poll": _start_waiting,
}
