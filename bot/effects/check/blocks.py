"""Checks blocks: `if` and `for each`, which run at once, and `when`, `every`, `after`, `ask` and `poll`, which wait."""

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from inspect import signature
from itertools import takewhile

from bot.effects import costs, values
from bot.effects.check import conditions, deferred, occasions, questions, readings, schedules, statements
from bot.effects.check.builtin_statements import ListFilled, new_variable
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame, Step, under
from bot.effects.check.deferred import Waiting
from bot.effects.check.expressions import expression, holds_for
from bot.effects.check.schedules import Limit
from bot.effects.parse.outline import Node, addresses_a_rule
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.run_state import in_standing_rule, must_go_on, run_state
from bot.effects.values import LIST
from bot.engine.game import Game
from bot.engine.lawmaking import Barred
from bot.text.markdown import echo, escape, span
from bot.text.names import fold
from bot.text.refusal import Absent, OutOfSteps, Refusal

_OWN_REPEAL = re.compile(r"when (this rule (is|'s) repealed|a rule is repealed( ,)? if rule (is|=) this rule)")
_REWARD = re.compile(r'^[^"“]*\b(gains?|gets)\b|\b(pays?|gives)\b.* to (the )?player$|^create .* for (the )?player\b')


class Failure(Refusal):
    """A statement could not be carried out. The message gives its line and column, and `cause` is the reason alone."""

    def __init__(self, node: Node, cause: Refusal) -> None:
        self.cause, self.is_barred = str(cause), isinstance(cause, Barred)
        super().__init__(f"{node.head.mistake(self.cause).place}: {self.cause}")


class _BlockStopped(Exception):
    """A `let` or a `create` was skipped, so the rest of its block can't run."""


def sequence(checker: Checker, nodes: list[Node] | None) -> Step:
    """Check nodes that run one after another, and return them as one step."""
    steps = []
    for node in nodes or ():
        infer_empty_list(checker, node, nodes or [])
        steps.append(check_node(checker, node))

    def run(frame: Frame) -> None:
        with suppress(_BlockStopped):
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
    """Check one statement or block. The step announces its dice, and turns a refusal into a `Failure`.

    If the effects `must_go_on`, a step that fails is skipped instead, and says why.
    """
    try:
        step = _check_statement_or_block(checker, node)
    except Mistake:
        if not checker.lenient:
            raise
        skipped = f"Skipped, since something that it names has left the game: {echo(node.head.text, 100)}"
        return Step(lambda frame: frame.game.say(skipped), [])
    # What follows a `let` or a `create` needs its variable, so those can't be skipped.
    skippable = node.head.words[0] not in {"let", "create"}
    # To skip a payment would give an action's player for nothing whatever it pays for.
    is_payment = node.body is None and "to" in node.head.words and bool({"pay", "pays", "gives"} & {*node.head.words})

    def failure(game: Game, cause: Refusal) -> Failure:
        # The cause may quote a secret value, except in a trial, where secrets are blank.
        if checker.reads_secrets and checker.hides_working(game) and not game.in_trial:
            cause = Refusal(
                f"{echo(node.head.text, 100)} can't be carried out. The reason is kept back, as it may hold a secret."
            )
        return Failure(node, cause)

    def attempt(frame: Frame) -> None:
        game = frame.game
        try:
            first_change = len(game.state.changes)
            costs.paid(game, step.run, frame)
            if node.body is None and in_standing_rule(game):
                costs.charge_for_lawmaking(game, first_change)
        except Absent as absent:
            if game.citation and game.citation.standing:
                if not skippable:
                    raise
            elif isinstance(absent, values.Departed) and run_state(game).run.chosen and skippable and not is_payment:
                game.say(f"Skipped: {failure(game, absent).cause}")
            else:
                raise failure(game, absent) from None
        except Barred as barred:
            if not (game.citation and game.citation.standing):
                raise failure(game, barred) from None
            game.say(str(barred))
        except (Failure, Mistake, OutOfSteps):
            raise
        except Refusal as refusal:
            raise failure(game, refusal) from None

    def run(frame: Frame) -> None:
        game = frame.game
        thrown, said, skipped = len(game.dice.thrown), len(game.lines), False
        try:
            with game.undoing_on_error() if node.body is None and run_state(game).run.chosen else nullcontext():
                attempt(frame)
        except Refusal as refusal:
            if isinstance(refusal, OutOfSteps) or not must_go_on(game):
                raise
            cause, skipped = refusal.cause if isinstance(refusal, Failure) else refusal, True
            game.say(f"Skipped{'' if skippable else ', with the rest of its block'}: {cause}")
        if node.body is None and game.dice.thrown[thrown:]:
            _show_dice(game, thrown, said, checker.dice)
        if skipped and not skippable:
            raise _BlockStopped

    return Step(run, step.words)


def _show_dice(game: Game, first_throw: int, first_line: int, purpose: str | None) -> None:
    """Put a statement's dice above its lines, except those that a block which it set off has already shown."""
    shown_by, said = run_state(game).dice_lines, set(map(id, game.lines[first_line:]))
    dice = {
        place: f"d{sides}: {game.dice.shown(place)}"
        for place, (why, _, sides, _) in enumerate(game.dice.thrown[first_throw:], first_throw)
        # A block that failed has had its lines taken back, but its dice are spent.
        if why == purpose and id(shown_by.get(place)) not in said
    }
    if dice:
        game.say(f"🎲 {', '.join(dice.values())}")
        shown_by.update(dict.fromkeys(dice, game.lines[-1]))
        game.lines.insert(first_line, game.lines.pop())


def _showing_dice(checker: Checker, test: Expression) -> Expression:
    """Return a block's test, made to show the public dice that it throws, whether or not it holds."""

    def run(frame: Frame) -> object:
        game = frame.game
        thrown, said = len(game.dice.thrown), len(game.lines)
        try:
            return test.run(frame)
        finally:
            if game.dice.thrown[thrown:]:
                _show_dice(game, thrown, said, checker.dice)

    return replace(test, run=run)


def _if(checker: Checker, node: Node) -> Step:
    cases: list[tuple[Expression | None, Step]] = []
    words: list[str] = []
    for branch in (node, *node.branches):
        head, test = branch.head.part(0, -1) if branch.head.words[-1] in {"then", ":"} else branch.head, None
        if branch is not node and len(head) > 1 and head.words[1] != "if":
            raise head.mistake("Write `else`, or `else if` and a condition.")
        if branch is node or len(head) > 1:
            test = expression(checker, head.after(1 if branch is node else 2, "a condition"), "yes/no")
            test = _showing_dice(checker, test)
        cases.append((test, sequence(checker.inside(), branch.body)))
        opening = "If" if branch is node else "Otherwise, if"
        words += under(f"{opening} {test.words}:" if test else "Otherwise:", cases[-1][1].words)

    def run(frame: Frame) -> None:
        chosen = next((body for test, body in cases if test is None or test.run(frame)), None)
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
    test = _showing_dice(inner, _loop_test(inner, key, source, many, condition[0])) if condition else None
    body = sequence(inner, node.body)

    def run(frame: Frame) -> None:
        outer = frame.variables.get(key)
        # Every item is tested before any is acted on, so that seating order can't change who qualifies.
        chosen = [each for each in many.run(frame) if test is None or holds_for(test, frame, key, each)]
        for each in chosen:
            frame.game.hooks.step()
            frame.variables[key] = each
            with suppress(Absent):
                body.run(frame)
        frame.variables[key] = outer

    return Step(
        run, under(f"For each {escape(key)} among {many.words}{f', if {test.words}' if test else ''}:", body.words)
    )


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
    if checker.top and checker.rule and _OWN_REPEAL.fullmatch(" ".join(node.head.words)):
        advice = (
            "A rule's effects stop as it is repealed, so this would never run. Put it in another rule, and name this"
        )
        checker.doubts.append(node.head.mistake(f'{advice} one: `when a rule is repealed, if rule is rule "Tea"`.'))
    occasion, watch = conditions.event_or_condition(checker, when.event, node)
    inner = checker.inside(occasion.event.variables)
    condition = _showing_dice(inner, expression(inner, when.condition, "yes/no")) if when.condition else None
    limit, rest = split_limit(checker, node.body)
    body = sequence(inner, rest)
    if occasion.event.pattern == "a player joins [the game]" and not (limit or when.once) and _rewards_anyone(node):
        checker.cautions.append(
            "`when a player joins` also runs for someone who leaves and rejoins, so its reward can be had again and "
            "again. To give it once, write `when a newcomer joins`."
        )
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


def _rewards_anyone(node: Node) -> bool:
    """Return whether a block gives something out, other than under a test of whether its player has joined before."""
    if node.body is None:
        return bool(_REWARD.search(" ".join(node.head.words)))
    return "first joined" not in fold(node.head.text) and any(map(_rewards_anyone, [*node.body, *node.branches]))


def _every(checker: Checker, node: Node) -> Waiting:
    phrase = node.head.after(1, "a time")
    period = phrase.reading(partial(schedules.read_period, by_calendar=wide_sense_key(node) in checker.names))
    body = sequence(checker.inside(), node.body)
    chance = ", at random" if period.shortest != period.longest else ""
    start = ", as it begins" if period.times and phrase.words[-1] in {"month", "quarter", "year"} else ""
    return Waiting(under(f"Every {escape(phrase.text)}{start}{chance}:", body.words), body, period=period)


def _after(checker: Checker, node: Node) -> Waiting:
    wait = schedules.length(checker, node.head.after(1, "a length of time"))
    body = sequence(checker.inside(), node.body)
    return Waiting(under(f"{wait.words[0].upper()}{wait.words[1:]} later:", body.words), body, wait=wait)


def _ask(checker: Checker, node: Node) -> Waiting:
    found = questions.check(checker, node, sequence)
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
        words = f"It is allowed that {case}, despite a `forbid` in any rule that is neither stronger nor guarded."
        return Waiting([words], occasion=occasion, condition=condition)
    if forbids:
        saying = expression(test, when.saying, "text") if when.saying else None
        return Waiting([f"It is not allowed that {case}."], occasion=occasion, condition=condition, saying=saying)
    body = sequence(inner, node.body)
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
