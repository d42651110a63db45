"""Runs standing effects in isolation: a rule that fails is undone, suspended and reported, and play goes on."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any, TypeVar

from bot.effects import costs, values, waiting
from bot.effects.check.compiled import Expression, frame_of
from bot.effects.check.standing_effects import deciders_of, standing_effects
from bot.effects.run_state import Culprit, in_standing_rule, must_go_on, new_run, run_state
from bot.engine import lawmaking
from bot.engine.events import CardsOutdated, RuleChanged
from bot.engine.game import Game
from bot.engine.lawmaking import Citation
from bot.engine.vocabulary import Formula, Value
from bot.storage.state import WORK_PER_STEP
from bot.text.markdown import shorten
from bot.text.messages import Message
from bot.text.refusal import MAX_STEPS, Absent, DividesByZero, OutOfSteps, Refusal
from models import GameRow, Pending, Player, Rule

log = logging.getLogger(__name__)
T = TypeVar("T")

#: At most this many rules may set one another off in a chain.
MAX_CHAIN = 10
#: Each pair is a number of steps already spent on one event, and the budget that a run gets up to that point. Budgets
#: shrink before they end, so that costly rules are stopped while cheap ones still run.
_EVENT_BUDGETS = ((40_000, MAX_STEPS), (100_000, 1_000), (150_000, 100))
#: These pairs do the same for a whole action, which may be a ballot of hundreds of events.
_ACTION_BUDGETS = ((500_000, MAX_STEPS), (2_500_000, 5_000))
#: Runs that other runs set off share this many steps for one event. After that they spend their caller's.
_SPARE_STEPS = 60_000
#: A formula always gets this much of an event's budget, since one page may need it for every player and proposal.
_FORMULA_BUDGET = 100
#: A result is explained by at most this many figures, each worked out within this many steps.
_MOST_FIGURES, _FIGURE_BUDGET = 4, 200

#: A page shows this in place of a value that could not be worked out.
UNKNOWN = "?"
_FAILED = object()


@contextmanager
def separate_event(game: Game) -> Iterator[None]:
    """Give the enclosed work, and the rules that it sets off, as many steps as if it were an action by itself.

    Use this for each part of an action that has many, such as each proposal on a ballot. Inside a standing rule it does
    nothing, so that no rule can get more steps by it.
    """
    if in_standing_rule(game):
        yield
        return
    state = run_state(game)
    outer = state.steps_spent, state.spare_steps_used
    state.steps_spent = state.spare_steps_used = 0
    try:
        with game.hooks.counting_apart():
            yield
    finally:
        state.steps_spent, state.spare_steps_used = outer


def _budget(budgets: tuple[tuple[int, int], ...], spent: int) -> int:
    return next((steps for most, steps in budgets if spent <= most), 0)


@contextmanager
def _step_budget(game: Game, at_least: int = 0) -> Iterator[None]:
    """Give the enclosed effects their own budget of steps, so that they can't use up the action's."""
    state = run_state(game)
    budget = max(_budget(_EVENT_BUDGETS, state.steps_spent), at_least)
    budget = min(budget, _budget(_ACTION_BUDGETS, state.steps_in_all))
    with game.hooks.counting_apart(MAX_STEPS - budget):
        try:
            yield
        except OutOfSteps as error:
            if budget < MAX_STEPS < game.hooks.steps:
                error.args = (f"The rules had taken so many steps that only {budget:,} were left, and it needs more.",)
            raise
        finally:
            spent = 1 + game.hooks.steps - (MAX_STEPS - budget)
            state.steps_spent += spent
            state.steps_in_all += spent


@contextmanager
def _accounting(game: Game, culprit: Culprit, *, called: bool) -> Iterator[None]:
    """Count a run's steps, and name the `culprit` of an `OutOfSteps`.

    A run inside another has steps of its own while the event's spare steps last, and is to blame if it needs more.
    Once they are gone, the blame goes to whoever took the most, and not to whoever took the last one.
    """
    state, hooks = run_state(game), game.hooks
    caller = state.payers[-1] if state.payers else None
    if caller is None:
        state.steps_by_payer.clear()
        state.newly_suspended.clear()
    budget = min(_budget(_EVENT_BUDGETS, state.steps_spent), _budget(_ACTION_BUDGETS, state.steps_in_all))
    spare = _SPARE_STEPS if caller and budget == MAX_STEPS else 0
    before, payer = hooks.steps, caller if caller and called else culprit
    lent = max(0, min(before, spare - state.spare_steps_used))
    hooks.steps -= lent
    state.spare_steps_used += lent
    state.payers.append(payer)
    try:
        yield
    except OutOfSteps as error:
        if state.spare_steps_used < spare:
            error.culprit = error.culprit or culprit
        elif caller is None:
            _blame_the_costliest(game, error, culprit, hooks.steps - before)
        raise
    finally:
        state.payers.pop()
        if caller:
            spent, used = hooks.steps - (before - lent), state.spare_steps_used - lent
            covered = max(0, min(spent, spare - used))
            hooks.steps, state.spare_steps_used = before + spent - covered, used + covered
            state.steps_in_all += covered
            state.steps_by_payer[payer] += spent
            state.steps_by_payer[caller] -= spent - covered


def _blame_the_costliest(game: Game, error: OutOfSteps, outermost: Culprit, its_steps: int) -> None:
    state = run_state(game)
    if error.culprit is None:
        state.steps_by_payer[outermost] += its_steps
        error.culprit = state.steps_by_payer.most_common(1)[0][0]
        if state.spare_steps_used >= _SPARE_STEPS:
            error.args = (f"With the blocks that are set off, that takes more than {_SPARE_STEPS:,} steps.",)


def displayed(game: Game, value: Value, owner: GameRow | None, *, to_its_keeper: bool = False) -> str:
    """Format a value for a page. Return `UNKNOWN` if its formula fails or is too costly, so the page still shows.

    A hidden value shows as "secret", unless `to_its_keeper` says that the reader may see it.
    """
    if value.hidden and not to_its_keeper:
        return "secret"
    try:
        with _step_budget(game):
            return values.show(game, value.type, costs.paid(game, value.get, game, owner))
    except Refusal:
        return UNKNOWN


def suspend(game: Game, culprit: Culprit, why: str) -> None:
    """Suspend a rule, or drop a waiting block, and tell the admins why."""
    if isinstance(culprit, Pending):
        waiting.drop(game, culprit)
        game.alert(f"Something left waiting by {waiting.source_of(game, culprit)} failed, and was dropped. {why}")
    elif culprit.suspended is None and not culprit.repealed:
        culprit.suspended = why
        run_state(game).newly_suspended.add(culprit)
        game.alert(f"Rule {culprit.shown} is suspended: the bot has stopped running its effects. {why}")
        game.hooks.report(RuleChanged(culprit, "suspended"))
        game.hooks.report(CardsOutdated())


@contextmanager
def running(
    game: Game, culprit: Culprit, *, standing: bool = True, player: Player | None = None, called: bool = False
) -> Iterator[None]:
    """Run the enclosed effects under a rule's name, and undo them all if they raise. The error is not caught.

    With `standing`, a statement about something absent is skipped, and the rule's name is shown above what is said. If
    the steps run out, the error names a `culprit`. With `called`, this run's steps count against its caller.

    `player` is the one whose action this is. Once an action or an answer has thrown a die or read a secret, running out
    of steps only stops it and suspends the culprit, so that a player can't take back a loss that way.
    """
    rule = culprit if isinstance(culprit, Rule) else game.state.get(Rule, culprit.rule_id or 0)
    source = f"rule {culprit.shown}" if isinstance(culprit, Rule) else waiting.source_of(game, culprit)
    game.hooks.step(5)
    chain = run_state(game).running
    chain.append(culprit)
    said, last_lines = len(game.lines), game.scratch(_LastLines)
    earlier_runs = len(last_lines)
    try:
        if len(chain) > MAX_CHAIN:
            endless = OutOfSteps(f"It keeps setting itself off: the limit is a chain of {MAX_CHAIN}.")
            endless.culprit = Counter(reversed(chain)).most_common(1)[0][0]
            raise endless
        citation = Citation(reason=source, rule=rule, standing=standing)
        with _accounting(game, culprit, called=called), game.savepoint(), lawmaking.citing(game, citation):
            steps, chosen = game.hooks.steps, bool(player) or (isinstance(culprit, Pending) and culprit.kind == "ask")
            with new_run(game, chosen=chosen, player=player):
                try:
                    yield
                except OutOfSteps as error:
                    if chain[1:] or not must_go_on(game):
                        raise
                    # Dropping only the question would let the next answer cut the block short in the same way.
                    _blame_the_costliest(game, error, culprit, game.hooks.steps - steps)
                    is_own = error.culprit is culprit and rule and rule.scripted
                    suspend(game, rule if rule and is_own else error.culprit, str(error))
                if not chain[1:] and must_go_on(game):
                    # The rules that hear of all this run next, and would undo it if it had left them too few steps.
                    state, spent = run_state(game), game.hooks.steps - steps
                    state.steps_spent, state.steps_in_all = state.steps_spent + spent, state.steps_in_all + spent
                    game.hooks.steps = steps
    finally:
        chain.pop()
        interruptions, last_lines[earlier_runs:] = {id(line) for line in last_lines[earlier_runs:]}, []
    spoken = [line for line in game.lines[said:] if isinstance(line, Message)]
    if spoken:
        game.rules_used.add(source)
    heading, texts = f"-# By {source}:", [line.text for line in spoken if line.text and not line.place]
    # A block that begins by setting off another needs no heading of its own.
    if standing and texts and not texts[0].startswith("-# By "):
        game.lines.insert(said, Message(heading))
    # What this block says after another has had its say goes back under its own heading.
    for before, line in pairwise(each for each in spoken if each.text and not each.place):
        if standing and id(before) in interruptions and not line.text.startswith("-# By "):
            game.lines.insert(next(at for at, each in enumerate(game.lines) if each is line), Message(heading))
    if chain and standing and texts:
        last_lines.append([line for line in spoken if line.text and not line.place][-1])
    _drop_repeated_headings(game, said)


class _LastLines(list[Message]):
    """This scratch value holds the last line of each block that another, which is still running, has set off."""


def _drop_repeated_headings(game: Game, start: int) -> None:
    """Remove each "By rule" heading, from this line on, that is the same as the heading before it."""
    kept, latest = [], ""
    for line in game.lines[start:]:
        if isinstance(line, Message) and line.text.startswith("-# By "):
            if line.text == latest:
                continue
            latest = line.text
        kept.append(line)
    game.lines[start:] = kept


def guarded(game: Game, culprit: Culprit, work: Callable[[], None], *, called: bool = False) -> None:
    """Call `work` under a rule's name. If it fails, undo it and suspend the rule, and let the action go on."""
    if in_standing_rule(game):
        return _run_or_suspend(game, culprit, work, called=called)
    # If another rule used up the steps, that rule is suspended and this one is tried again.
    for _ in range(3):
        try:
            with _step_budget(game):
                return _run_or_suspend(game, culprit, work)
        except OutOfSteps as error:
            suspend(game, error.culprit or culprit, str(error))
            # The culprit must not starve the rules that run after it. It has used up a budget, so this can't go on.
            run_state(game).spare_steps_used = 0
            if error.culprit in (None, culprit):
                break
    return None


def _run_or_suspend(game: Game, culprit: Culprit, work: Callable[[], None], *, called: bool = False) -> None:
    try:
        with running(game, culprit, called=called), suppress(Absent):
            work()
    except OutOfSteps:
        raise
    except Refusal as refusal:
        suspend(game, culprit, str(refusal))
    except Exception as error:
        if game.must_give_up(error):
            raise
        log.exception("A standing rule of game %s failed", game.record.id)
        suspend(game, culprit, "The bot met a fault of its own.")


def decide(
    game: Game, formula: Formula, may_divide_by_zero: bool = False, /, **variables: Any
) -> Iterator[tuple[Rule, Any, str]]:
    """Yield `(rule, value, description)` for each running rule that gives this formula, the prevailing rule first.

    A rule whose expression fails is skipped, and is suspended as `worked_out` describes. With `may_divide_by_zero`,
    that one failure suspends nothing.
    """
    effects, state = standing_effects(game), run_state(game)
    for decider in deciders_of(game, formula):
        if effects.runs(decider.rule):
            before = state.steps_spent
            value = _evaluate(game, decider.rule, decider.value, variables, _FORMULA_BUDGET, may_divide_by_zero)
            # Effects that make a formula run, as by reading an open proposal's votes, pay for it as well.
            game.state.work += (state.steps_spent - before) * WORK_PER_STEP
            if game.in_trial:
                game.count(decider.key)
            if value is not _FAILED:
                yield decider.rule, value, decider.words[0]


def speaks(game: Game, formula: Formula) -> bool:
    """Return whether any running rule gives this formula. A caller can skip preparing its variables if none does."""
    effects = standing_effects(game)
    return any(each.formula is formula and effects.runs(each.rule) for each in effects.deciders)


def worked_out(game: Game, culprit: Culprit, expression: Expression, variables: dict[str, Any]) -> Any:
    """Evaluate a rule's expression, or return None if it fails.

    A failure suspends the rule, unless it concerns something absent or the game is open only for reading.
    """
    value = _evaluate(game, culprit, expression, variables)
    return None if value is _FAILED else value


def evaluate_apart(game: Game, expression: Expression, variables: dict[str, Any], steps: int) -> Any:
    """Evaluate an expression that belongs to no rule, within its own budget of steps. Any refusal is raised.

    The action does not pay for it, so no player's expression can stop a timer. Effects that make it run do pay.
    """
    with game.hooks.counting_apart(MAX_STEPS - steps):
        try:
            return expression.run(frame_of(game, variables))
        finally:
            game.state.work += min(game.hooks.steps - (MAX_STEPS - steps), steps) * WORK_PER_STEP


def figures_behind(game: Game, test: Expression, variables: dict[str, Any]) -> list[str]:
    """Return the first few values that a public test goes by, each as "the proposal's ayes: 3".

    One that fails or is costly is left out, and harms no rule: the test itself may never have reached it.
    """
    found = []
    named = {each.words: each for each in test.figures if not re.fullmatch(r"[−\d.,]+(%| \w+)?", each.words)}
    for words, each in list(named.items())[:_MOST_FIGURES]:
        with suppress(Refusal):
            value = evaluate_apart(game, each, variables, _FIGURE_BUDGET)
            # A long one would repeat most of the test, which the reader has just been shown.
            # Its end is kept, since a last step such as "÷ 2" changes what the figure means.
            name = words if len(words) <= 60 else f"{shorten(words, 40)} {' '.join(words.split()[-2:])}"
            found.append(f"{name}: {values.show(game, each.type, value)}")
    return found


def free_of_charge(game: Game, work: Callable[[], T]) -> T:
    """Return `work()`, without charging the effects that asked for it. Use this to fill a cache that many share."""
    before = game.state.work
    try:
        with game.hooks.counting_apart():
            return work()
    finally:
        game.state.work = before


def _evaluate(
    game: Game,
    culprit: Culprit,
    expression: Expression,
    variables: dict[str, Any],
    at_least: int = 0,
    may_divide_by_zero: bool = False,
) -> Any:
    try:
        with _step_budget(game, at_least):
            return expression.run(frame_of(game, variables))
    except Refusal as refusal:
        is_excused = may_divide_by_zero and isinstance(refusal, DividesByZero)
        if not (game.state.readonly or isinstance(refusal, Absent) or is_excused):
            suspend(game, culprit, str(refusal))
        return _FAILED
