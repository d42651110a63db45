"""Sets off standing effects and waiting blocks when an event happens or a timer is due."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache, partial
from typing import Any

from bot.effects import events, waiting
from bot.effects.check import blocks, deferred, lapsed, name_lookup
from bot.effects.check.checker import Checker, Exposure
from bot.effects.check.compiled import Frame, Occasion, Step, frame_of
from bot.effects.check.deferred import Waiting
from bot.effects.check.schedules import Limit
from bot.effects.check.standing_effects import SOURCES, Trigger, standing_effects
from bot.effects.check.symbols import Symbols
from bot.effects.parse.outline import lines_of, outline
from bot.effects.run import interventions, post_limit
from bot.effects.run.isolation import decide, guarded, speaks, suspend
from bot.effects.run_state import AFTER_FIRST_RELEASE, Culprit, answering, from_first_release, run_state
from bot.effects.waiting import alarm, standing
from bot.engine import lawmaking, prompts
from bot.engine.actions import Access, Acted
from bot.engine.events import Ending, Interrupted, LawChanged, RuleChanged, TurnEnded
from bot.engine.game import Game
from bot.engine.hooks import Fact, Order
from bot.text.names import pinning_names
from bot.text.refusal import Refusal
from models import Pending, Phase, Rule, Timer

__all__ = ["standing"]

#: This limit on each rule's timers keeps a channel readable, and stops one game from crowding out the others.
TIMED_RUNS = Limit(60, timedelta(hours=1))
TIMERS_WAIT = standing.formula(
    "a rule's timers wait if|while {value}",
    "a rule's timers wait while hiatus",
    "yes/no",
    rule="rule",
)
TIMER_ORDER = standing.formula(
    "timers run in order of {value}", "timers run in order of rule's number", "number", rule="rule"
).overrides(exclusive=True)


def checked_block(game: Game, row: Pending) -> Waiting | None:
    """Check a waiting block's stored source, and cache the result.

    If the check fails, as when something that the block names has left the game, drop the row and return None.
    """

    def check_against(symbols: Symbols, skipped: list[Refusal]) -> Waiting | Refusal:
        types = {name: kind for name, (kind, _) in row.variables.items() if name != waiting.CHOICES}
        checker = Checker(game, symbols, dict(row.names), variables=types, rule=game.state.get(Rule, row.rule_id or 0))
        checker.lenient, checker.reads_secrets, checker.exposure = row.outlives, True, Exposure(int(row.sealed))
        checker.skipped = skipped
        try:
            with pinning_names(checker.names):
                return blocks.check_waiting(checker, outline(row.source, game.library.one_liners)[0])
        except Refusal as refusal:
            skipped.append(refusal)
            return refusal

    def check() -> Waiting | Refusal:
        live, mistakes = standing_effects(game), list[Refusal]()
        with game.hooks.counting_apart():
            block = check_against(live, mistakes)
        if mistakes and row.kind != "every" and AFTER_FIRST_RELEASE in row.names:
            with game.hooks.counting_apart():
                return check_against(lapsed.with_lapsed_values(game, live, row.source), [])
        return block

    # Rows that were made by the same block share one cached check.
    key = (
        "pending",
        row.source,
        row.rule_id,
        row.sealed,
        str(row.names),
        tuple((name, kind) for name, (kind, _) in row.variables.items()),
    )
    found = game.state.memo(key, SOURCES, check)
    if isinstance(found, Refusal):
        suspend(game, row, str(found))
        return None
    return found


def run_waiting(game: Game, row: Pending, body: Step | None, variables: dict[str, Any]) -> None:
    """Run part of a waiting block in isolation. Do nothing if `body` is None."""
    if body:
        guarded(game, _culprit_for(game, row), lambda: body.run(Frame(game, dict(variables))))


def _culprit_for(game: Game, row: Pending) -> Culprit:
    """Return what to suspend if the block fails: the whole rule for an `every` block, and otherwise the row."""
    return game.state.need(Rule, row.rule_id) if row.kind == "every" and row.rule_id else row


def run_when_block(game: Game, block: Waiting, key: str, variables: dict[str, Any], row: Pending | None) -> None:
    """Run a `when` block, if its limit and its condition allow. `key` is what its uses are counted under."""
    frame, player = frame_of(game, variables), variables.get("player")
    if (block.limit and block.limit.objection(game, key, player)) or (
        block.condition and not block.condition.run(frame)
    ):
        return
    if block.limit:
        block.limit.use(game, key, player)
    if row and block.when and block.when.once:
        waiting.drop(game, row)
    if game.in_trial:
        game.count(key)
    assert block.body is not None
    block.body.run(frame)


def listening(game: Game, fact: type) -> list[Pending]:
    """Return the waiting blocks that listen for this type of fact."""

    def gather() -> list[Pending]:
        rows = [row for row in game.state.all(Pending) if row.kind in {"when", "ask"} or row.last_turn is not None]
        blocks = {row: checked_block(game, row) for row in rows}
        return [row for row, block in blocks.items() if block and block.occasion and block.occasion.event.fact is fact]

    return game.state.memo(("listening", fact), (*SOURCES, Pending), gather)


@standing.answers(events.IsListenedFor)
def is_listened_for(game: Game, query: events.IsListenedFor) -> list[bool]:
    """Answer free of charge, so that a change which no rule listens for costs nothing extra."""

    def named_by(occasions: Iterable[Occasion | None]) -> set[tuple[str, str]]:
        about = (each.phrases for each in occasions if each and each.event.fact in {events.SetValue, events.ValueSet})
        return {(events.widest(game, each["owner"]), each["value"]) for each in about}

    def gather() -> set[tuple[str, str]]:
        effects = standing_effects(game)
        blocks: list[Waiting | None] = [each.block for each in (*effects.triggers, *effects.interventions)]
        # Checking a waiting block can drop it, so only those that may be about a value are checked this early.
        if any(re.search(r"\bis\s+set\b", row.source, re.IGNORECASE) for row in game.state.all(Pending)):
            blocks += [checked_block(game, row) for row in listening(game, events.ValueSet)]
        return named_by([*(each.occasion for each in blocks if each), *effects.watched.values()])

    work, key = game.state.work, (query.of, query.name)
    heard = game.state.memo("values listened for", (*SOURCES, Pending), gather)
    game.state.work = work
    kept = (game.citation and game.citation.guards) or ()
    return [True] if key in heard or key in named_by(each.block.occasion for each in kept) else []


def _is_the_ending(fact: Fact) -> bool:
    """Return whether a fact that is reported in an ended game is about how it ended, as an admin's last act is."""
    if isinstance(fact, Acted) and (action := fact.act.action):
        return action.access is Access.ADMIN and Phase.ENDED not in action.phases
    return isinstance(fact, Ending)


class _Held(dict[int, list[Fact]]):
    """This scratch value has the facts that rules have yet to hear, by the id of the agenda that they came from."""


@contextmanager
def holding_listeners(game: Game) -> Iterator[None]:
    """Keep the block's facts from players' rules until it is over. Those of an inner savepoint are heard at once."""
    held, agenda = game.scratch(_Held), id(game.hooks.agenda)
    facts = held[agenda] = []
    try:
        yield
    finally:
        del held[agenda]
    for fact in facts:
        if not fact.is_stale(game):
            respond_to_event(game, fact)


def _can_wait(game: Game, fact: Fact) -> bool:
    """Return whether rules can hear a fact late. They can't if built-in handlers follow them, as a landing's do."""
    return all(event.phase is Order.LAST for event in game.library.events if event.fact is type(fact))


@standing.on_lent_events
def respond_to_event(game: Game, fact: Fact) -> None:
    """Run the blocks that listen for this fact, unless the game is being set up. Once it ends, only that is heard."""
    if game.phase is Phase.SETUP or (game.phase is Phase.ENDED and not _is_the_ending(fact)):
        return
    if (held := game.scratch(_Held).get(id(game.hooks.agenda))) is not None and _can_wait(game, fact):
        held.append(fact)
        return
    if isinstance(fact, events.Happened):
        hidden = fact.secret, fact.follows_chance
    elif listening(game, type(fact)) or (effects := standing_effects(game)).triggers or effects.watched:
        hidden = False, fact.follows_chance
    else:
        return
    with answering(game, *hidden):
        _run_the_listeners(game, fact)


def _reopening_last(game: Game) -> list[Trigger]:
    """Return the rules' blocks in the order in which they run. `reopen` clears votes that the others may read."""
    triggers = standing_effects(game).triggers
    return sorted(triggers, key=lambda each: any(line.words[:1] == ("reopen",) for line in lines_of([each.node])))


def _run_the_listeners(game: Game, fact: Fact) -> None:
    """Run the waiting blocks, which are older, and then the rules' `when` blocks. Then record the event."""
    for row in listening(game, type(fact)):
        # A trial skips sealed blocks and questions, since it would reveal their secrets or the answers so far.
        secret = game.in_trial and (row.sealed or row.kind == "ask")
        if row.entry <= game.record.last_entry and game.state.get(Pending, row.id) and not secret:
            _offer_event(game, row, fact)
    for trigger in game.state.memo("listeners", SOURCES, partial(_reopening_last, game)):
        occasion = trigger.block.occasion
        if not occasion or (bound := occasion.variables(game, fact)) is None:
            continue
        effects, rule, state = standing_effects(game), trigger.rule, run_state(game)
        # A rule's block for its own event is work that the caller asked for. Other rules only overhear it.
        called = isinstance(fact, events.Happened) and effects.defined_by.get(("event", fact.name)) is rule
        is_stopped = rule.suspended and rule not in state.newly_suspended
        if effects.runs(rule):
            guarded(game, rule, partial(run_when_block, game, trigger.block, trigger.key, bound, None), called=called)
        elif called and is_stopped and state.running and not from_first_release(game):
            # Going on would leave the caller's work half done.
            raise Refusal(f"That event can't happen while rule {rule.shown} is suspended.")
    for name, occasion in standing_effects(game).watched.items():
        if (bound := occasion.variables(game, fact)) is not None:
            events.remember(game, name, bound)
    if isinstance(fact, events.Happened):
        events.remember(game, fact.name, fact.variables)


@interventions.replaceable(standing, events.HAPPENS, events.Happened)
@standing.event(events.HAPPENS, events.Happened)
def _own_event(_game: Game, happened: events.Happened, name: str) -> dict[str, Any] | None:
    return happened.variables if happened.name == name else None


@standing.event("a|the turn ends", TurnEnded, **{"last mover": "player"})
def _turn_ended(_game: Game, ended: TurnEnded) -> dict[str, Any]:
    return {"last mover": ended.mover}


@standing.event(events.MADE, events.PieceChanged)
def _piece_made(_game: Game, changed: events.PieceChanged, kind: str) -> dict[str, Any] | None:
    return {kind: changed.piece} if changed.made and changed.piece.kind == kind else None


@standing.event(events.DESTROYED, events.PieceChanged)
def _piece_destroyed(_game: Game, changed: events.PieceChanged, kind: str) -> dict[str, Any] | None:
    return {kind: changed.piece} if not changed.made and changed.piece.kind == kind else None


def expired(game: Game, row: Pending) -> bool:
    """Return whether the turns for which a `when` block listens are over."""
    return row.kind != "after" and row.last_turn is not None and game.record.turn > row.last_turn


def _offer_event(game: Game, row: Pending, fact: Fact) -> None:
    """If the fact is what this row waits for, run its `when` block or close its question."""
    if expired(game, row):
        waiting.drop(game, row)
        return
    block = checked_block(game, row)
    bound = block.occasion.variables(game, fact) if block and block.occasion else None
    if block is None or bound is None:
        return
    if block.question:
        is_early = block.question.waits_for_its_proposal(waiting.variables_of(game, row))
        for prompt in () if is_early else waiting.questions_of(game, row):
            prompts.finish(game, prompt)
    elif isinstance(fact, TurnEnded) and row.kind == "after":
        if fact.number >= (row.last_turn or 0):
            variables = waiting.variables_of(game, row)
            waiting.drop(game, row)
            run_waiting(game, row, block.body, variables)
    else:
        variables = waiting.variables_of(game, row) | bound
        guarded(game, row, partial(run_when_block, game, block, f"when:{row.id}", variables, row))


@alarm.fires
def run_due_block(game: Game, row_id: int) -> None:
    """Run an `every` or `after` block whose timer is due, or drop a `when` block whose time has run out."""
    fired = game.state.need(Pending, row_id)
    row = _first_in_order(game, fired, game.clock)
    if row is not fired:
        alarm.cancel(game, row)
        alarm.start(game, fired, game.clock)
    rule = game.state.get(Rule, row.rule_id or 0)
    if rule and row.kind != "when" and any(holds for _, holds, _ in decide(game, TIMERS_WAIT, rule=rule)):
        alarm.start(game, row, timedelta(hours=1))
        return
    variables, block = waiting.variables_of(game, row), checked_block(game, row)
    if block and block.period:
        alarm.start(game, row, block.period.next_after(game))
    else:
        waiting.drop(game, row)
    if block is None or row.kind == "when":
        return
    if TIMED_RUNS.objection(game, f"timed:{row.rule_id}", None):
        _stop_timers(game, row)
        return
    TIMED_RUNS.use(game, f"timed:{row.rule_id}", None)
    for trigger in standing_effects(game).triggers if game.in_trial else ():
        if trigger.rule is rule and trigger.node.text == row.source:
            game.count(trigger.key)
    with post_limit.limit_posts(game):
        run_waiting(game, row, block.body, variables)


def goes_first(game: Game, timer: Timer) -> Timer:
    """Return the timer whose work is done if this one fires. That is another's if `timers run in order of` says so."""
    if timer.kind != alarm.name:
        return timer
    return alarm.row(game, _first_in_order(game, game.state.need(Pending, timer.subject_id), timer.due)) or timer


def _first_in_order(game: Game, fired: Pending, when: datetime) -> Pending:
    """Return the block that the rules put first, of those due at this time. A trial runs none of the real game's."""
    if not speaks(game, TIMER_ORDER):
        return fired
    due = [row for row in game.state.all(Pending) if alarm.due(game, row) == when and not game.predates_trial(row)]

    @cache
    def place(rule_id: int | None) -> Fraction:
        rule = game.state.get(Rule, rule_id or 0)
        return next((value for _, value, _ in (decide(game, TIMER_ORDER, rule=rule) if rule else ())), Fraction(0))

    return min([fired, *due], key=lambda row: (place(row.rule_id), row.id))


def _stop_timers(game: Game, row: Pending) -> None:
    """Drop all the timers of a rule whose timers run too often, and suspend the rule."""
    for other in game.state.all(Pending):
        if other.rule_id == row.rule_id and alarm.row(game, other):
            waiting.drop(game, other)
    rule = game.state.get(Rule, row.rule_id or 0)
    why = f"Timers can run at most {TIMED_RUNS.times} times an hour, so all of its timers were dropped."
    suspend(game, rule if rule and rule.scripted and standing_effects(game).runs(rule) else row, why)


@dataclass(frozen=True)
class _ChangesOver(Fact):
    """Some changes of law, part-way through which a rule failed its check, have all been made."""


@standing.on(_ChangesOver)
@standing.on(LawChanged)
@standing.on(RuleChanged)
def recheck_rules(game: Game, _changed: Fact) -> None:
    """Suspend each rule whose effects fail their check after a change of law, and update the timers."""
    for rule, refusal in list(standing_effects(game).broken.items()):
        if game.citation:
            # The rest of the proposal may repeal the rule, or mend it. Meanwhile it does not run.
            lawmaking.report_afterwards(game, _ChangesOver())
        else:
            suspend(game, rule, f"{interventions.BROKEN} {refusal}")
    sync_timers(game)


class _FormerDues(dict[tuple[object, ...], datetime]):
    """This scratch value has the due times of the `every` blocks that have just been amended or taken from a rule."""


def _marks_of(game: Game, row: Pending) -> list[tuple[object, ...]]:
    """Return what an `every` block is known by once it has moved to another rule, and once its body has changed."""
    now, node = (game.in_trial, game.clock), outline(row.source, game.library.one_liners)[0]
    return [(*now, *(line.words for line in lines_of([node]))), (*now, row.rule_id, node.head.words)]


@standing.on_start
def sync_timers(game: Game) -> None:
    """Keep one row for each `every` block that should be running, and drop rows that are out of date.

    A block keeps its due time if an amendment leaves its first line alone, or moves it whole to another rule.
    """
    effects, dues = standing_effects(game), game.scratch(_FormerDues)
    unset = [each for each in effects.triggers if each.block.period and effects.runs(each.rule)]
    for row in game.state.all(Pending):
        rule = game.state.get(Rule, row.rule_id or 0)
        same = next((each for each in unset if each.rule is rule and each.node.text == row.source), None)
        if row.kind == "every" and same:
            unset.remove(same)
        elif row.kind == "every" or expired(game, row) or (rule and rule.repealed and not row.outlives):
            if row.kind == "every" and (due := alarm.due(game, row)):
                dues.update(dict.fromkeys(_marks_of(game, row), due))
            waiting.drop(game, row)
    for each in unset if game.record.started_at else ():
        begin = partial(deferred.begin, Frame(game), effects.checkers[each.rule], each.node, each.block, {})
        guarded(game, each.rule, begin)
    for row in game.state.all(Pending) if dues else ():
        is_new = row.kind == "every" and row.entry > game.record.last_entry
        if is_new and (kept := next((dues[mark] for mark in _marks_of(game, row) if mark in dues), None)):
            alarm.start(game, row, kept)


standing.on(name_lookup.SecretListSet)(name_lookup.tell_of_secret_list)


@standing.on(Interrupted)
def restart_calendar_timers(game: Game, interrupted: Interrupted) -> None:
    """After a pause, put each block such as `every Monday` back on its day and time."""
    for row in game.state.all(Pending) if interrupted.paused else ():
        if row.kind == "every" and (block := checked_block(game, row)) and block.period and block.period.times:
            alarm.start(game, row, block.period.next_after(game))
