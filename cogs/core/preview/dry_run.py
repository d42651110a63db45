"""Takes real actions and fires real timers inside a simulation, and records what each of them changes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from bot.api import (
    Branch,
    Caller,
    Counted,
    Game,
    Message,
    Refusal,
    channels,
    count,
    echo,
    escape,
    players,
    public_story,
    stamp,
    timers,
    who,
)
from bot.api.effects import UNKNOWN, decide, displayed, interventions, runtime, scripts, standing_effects, waiting
from cogs.core.ballots import authoring, closing, schedule, timing
from cogs.core.ballots.rules import ballots, open_proposals
from cogs.core.holdings.rules import CannotAfford
from cogs.core.preview.inputs import required_fields
from cogs.core.preview.rules import Example, Play
from cogs.core.roster.rules import idling
from cogs.core.standing.rules import BADGE, NOTICE
from models import Phase, Player, Proposal, Rule, Timer

#: A preview shows about this many examples at most, and this many with those that were refused or supposed.
MOST_EXAMPLES, _MOST_WITH_REFUSALS = 12, 20
#: A preview stops once it has done this much work, in the hooks' steps. An action or a timer adds its own cost.
MOST_WORK, _ACTION_COST, _TIMER_COST, _CLOCK_TEST_COST = 100_000, 100, 3_000, 500
#: This ends the name of a value whose changes are not announced.
QUIET = " (not announced)"
_BLANK = {None, "0", "no", "none", "nobody", "never", ""}
#: Any action restarts this countdown, whatever the proposal says.
_IDLING = idling.value and idling.value[1:]
#: A trial counts these in place of casting or retracting a vote for a player.
_VOTES_LEFT_OUT = {f"not tried: do {echo(name)}" for name in ("vote", "unvote")}


class _Dropped(Exception):
    """A step is undone and left out, since the preview has run out of work or has no use for it."""


@dataclass
class Step:
    """A step is one thing that a preview tried, with what came of it."""

    words: str
    at: datetime
    #: What was done. A number is a proposal whose vote was closed, and a timer's step has none.
    moves: tuple[Play | str | int, ...] = ()
    story: str = ""
    #: The values that changed, by name, each before and after. None means that the value did not exist.
    changes: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    refusal: str = ""
    #: If the refusal was of a price, this says who lacked what.
    unpaid: CannotAfford | None = field(default=None, compare=False)
    #: These are the keys of the `forbid` blocks behind the refusal.
    forbidden_by: frozenset[str] = frozenset()

    @property
    def is_supposed(self) -> bool:
        """Return whether nobody played any of it."""
        return bool(self.moves) and all(isinstance(move, str) for move in self.moves)


def public_values(game: Game) -> dict[str, str]:
    """Return the values of the game and of each player as text, by name. Hidden values are left out."""
    law, seen = standing_effects(game), {}
    owners: list[Player | None] = [None, *players.seated(game)]
    for owner in owners:
        sort, whose = ("player", f"{who(owner)}'s ") if owner else ("game", "")
        for value in law.values(sort):
            if value.type != "list of rule" and value.listed and not value.hidden and value.names != _IDLING:
                seen[whose + escape(value.names[0]) + QUIET * value.quiet] = displayed(game, value, owner)
        shown = decide(game, BADGE, player=owner) if owner else decide(game, NOTICE)
        if texts := [echo(text, 100) for _, text, _ in shown if text]:
            seen[f"{who(owner)} shows" if owner else "the status shows"] = ", ".join(texts)
    return seen


def differences(before: dict[str, str], after: dict[str, str]) -> dict[str, tuple[str | None, str | None]]:
    """Return the values that differ, leaving out those that are unknown and those that are new but blank."""
    pairs = ((name, (before.get(name), after.get(name))) for name in before | after)
    return {name: pair for name, pair in pairs if pair[0] != pair[1] and UNKNOWN not in pair and set(pair) - _BLANK}


def close_now(game: Game, proposal: Proposal, forced: bool | None = None) -> None:
    """Close the proposal's ballot as its timer would, having moved any other proposals off that ballot."""
    ballot = schedule.ballot_of(game, proposal)
    said = len(game.lines)
    for other in schedule.on_ballot(game, ballot.id):
        if other is not proposal:
            timing.keep_open(game, other, "")
    del game.lines[said:]
    closing.close_ballot(game, ballot, forced)


class DryRun:
    """A dry run plays a game forward step by step. Use it only inside `game.simulation()`, which undoes it all."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps: list[Step] = []
        self.proposed: tuple[int, ...] = ()
        #: Whether some value failed or was too costly to work out.
        self.has_unknowns = False
        #: These timers were set before the run, and are played all the same. Add none whose time is a secret.
        self.older_timers: set[Timer] = set()
        self._first_change, self._first_line = len(game.state.changes), len(game.lines)
        self._work_ends_at = game.hooks.steps_in_all + MOST_WORK
        self._values: dict[str, str] = {}
        self._unshown_firings = 0

    @property
    def is_spent(self) -> bool:
        """Return whether the preview has reached its limit of examples or of work."""
        played = sum(not (each.refusal or each.is_supposed) for each in self.steps)
        is_full = played > MOST_EXAMPLES or len(self.steps) > _MOST_WITH_REFUSALS
        return is_full or self.game.hooks.steps_in_all > self._work_ends_at

    @property
    def can_go_on(self) -> bool:
        """Return whether the game is still running, and the preview is within its limits."""
        return not self.is_spent and self.game.phase is Phase.RUNNING

    @property
    def blocks_run(self) -> set[str]:
        """Return the keys of the blocks and formulas that have run, and of the `forbid`s that refused a step."""
        counted = {line.event for line in self.game.lines[self._first_line :] if type(line) is Counted}
        return counted.union(*(each.forbidden_by for each in self.steps))

    def branches_not_run(self, rules: list[Rule]) -> list[str]:
        """Return the words of each branch or loop of these rules, or of one-off effects, that was always passed by."""
        ids = {0, *(each.id for each in rules)}
        met = [each for each in self.game.lines[self._first_line :] if isinstance(each, Branch) and each.rule_id in ids]
        ran = {replace(each, ran=False) for each in met if each.ran}
        return list(dict.fromkeys(each.words for each in met if not each.ran and each not in ran))

    @property
    def has_supposed(self) -> bool:
        """Return whether some step was made up, and not played."""
        return any(isinstance(move, str) for step in self.steps for move in step.moves)

    @property
    def actors(self) -> set[Player | Caller]:
        """Return those who have acted in an example, and so may have used up a wait or an allowance."""
        moves = (move for step in self.steps if not step.refusal for move in step.moves)
        return {move.player for move in moves if isinstance(move, Play)}

    def look(self) -> dict[str, str]:
        """Read the values that the next step will be compared with. Call this after any change that is no step."""
        with self.game.entry("preview"):
            self._values = public_values(self.game)
        self.has_unknowns |= UNKNOWN in self._values.values()
        return self._values

    def record(self, step: Step, work: Callable[[], None], *, with_notes: bool = True) -> Step:
        """Call `work`, and return the step filled in. One that is refused or cut short is undone, and not kept.

        Pass `with_notes=False` to leave out of its story what goes only to the log.
        """
        said, before, undecided = len(self.game.lines), self._values, open_proposals(self.game)
        try:
            with self.game.savepoint():
                work()
        except Refusal as refusal:
            step.refusal, step.forbidden_by = str(refusal), frozenset(self.game.scratch(interventions.Objections))
            step.unpaid = refusal if isinstance(refusal, CannotAfford) else None
            return step
        except _Dropped:
            return step
        lines = [line for line in self.game.lines[said:] if with_notes or isinstance(line, Message)]
        step.story, step.changes = public_story(lines), differences(before, self.look())
        if self.steps and _VOTES_LEFT_OUT & self.blocks_run and not all(each.is_live for each in undecided):
            step.words += ". This leaves out the votes that effects would cast, so the real result may differ"
        self.steps.append(step)
        return step

    def attempt(self, example: Example, is_wanted: Callable[[], bool] = lambda: True) -> Step:
        """Make an example's moves as one step. It is undone and left out unless `is_wanted` then returns True."""

        def work() -> None:
            self.make(*example.moves)
            if not is_wanted():
                raise _Dropped

        return self.record(Step(example.words, self.game.now, example.moves), work)

    def only_if_it_helps(self, prepare: Callable[[], object], then: Callable[[], object]) -> bool:
        """Call `prepare`, and `then` if that made a step. Undo both and return False unless `then` returns True."""
        done, proposed = len(self.steps), self.proposed
        try:
            with self.game.savepoint():
                prepare()
                if not (self.steps[done:] and then()):
                    raise _Dropped
        except _Dropped:
            if self.steps[done:]:
                del self.steps[done:]
                self.look()
            self.proposed = proposed
            return False
        return True

    def propose(self, author: Player, kind: str = "") -> tuple[Step, Proposal | None]:
        """Have a player make a proposal of plain words as one step. Return the step, and the proposal if it is open."""
        last_id, typed = self.game.state.last_id, {"text": f"This is example {len(self.steps)}.", "kind": kind}
        typed["title"] = "An example proposal"
        typed |= required_fields(self.game, author, "" if kind == "state" else kind)
        sort = {"": "", "state": " that changes no rule"}.get(kind, f" of the kind {echo(kind)}")
        words = f"{who(author)} makes a proposal{sort}" + (
            f", with {echo(typed['fields'])}" if "fields" in typed else ""
        )
        step = self.attempt(Example(words, (Play(author, authoring.propose, typed),)))
        made = next((each for each in open_proposals(self.game) if each.id > last_id), None)
        self.proposed += (made.number,) if made else ()
        return step, made

    def make(self, *moves: Play | str) -> None:
        """Make each move as an action of its own, with every check that a player's command gets."""
        game = self.game
        for move in moves:
            if self.is_spent:
                raise _Dropped
            self._work_ends_at -= _ACTION_COST
            with game.entry("preview"):
                if isinstance(move, str):
                    scripts.apply(game, move)
                else:
                    if move.channel:
                        mention = move.channel.strip("<#>") if move.channel.startswith("<") else 0
                        channels.set_origin(game, int(mention), move.channel.removeprefix("#"))
                    else:
                        channels.set_in_person(game)
                    caller = Caller(move.player.user_id or 0, move.player.name)
                    reply = move.action.perform(game, move.action.actor(game, caller), move.typed)
                    # An action that saves what was typed, as proposing does, returns its refusal and does not raise it.
                    if isinstance(reply, Message) and reply.refusal:
                        raise Refusal(reply.refusal)

    def own_timers(self) -> list[Timer]:
        """Return the timers that players' rules have set in this run, the earliest first.

        Other timers than `older_timers` are left out, since some are secret and the world's are slow.
        """
        game = self.game
        touched = {change.row for change in game.state.changes[self._first_change :]} | self.older_timers
        scopes = {timer: game.library.timers[timer.kind].scope for timer in game.state.all(Timer) if timer in touched}
        own = (
            timer
            for timer, scope in scopes.items()
            if timer.failure is None
            and ((scope is scope.mechanic is not ballots and scope.mechanic.template.core) or self._decreed(timer))
        )
        coming = sorted(own, key=partial(timers.sort_key, game))
        first = runtime.goes_first(game, coming[0]) if coming else None
        return sorted(coming, key=lambda timer: timer is not first)

    def _decreed(self, timer: Timer) -> Proposal | None:
        """Return the proposal whose vote this timer ends, if `adopt`, `reject` or `close voting on` set it."""
        is_a_review = self.game.library.timers[timer.kind] is timing.review
        proposal = self.game.state.need(Proposal, timer.subject_id) if is_a_review else None
        return proposal if proposal and proposal.decree else None

    def fire(self, timer: Timer, *, shown: bool) -> None:
        """Play the clock to the timer and fire it. It becomes a step if it is `shown`, or if it meets a condition."""
        game = self.game
        is_a_test = timer.kind == waiting.clock_test.name
        self._work_ends_at -= _CLOCK_TEST_COST if is_a_test else _TIMER_COST
        later, game.now = timer.due > game.now, max(timer.due, game.now)
        if not shown:
            words, said, blocks = f"{stamp(game.now)} · {self.describe(timer)}", len(game.lines), self.blocks_run
            polls, before = [*waiting.question.open(game)], self._values
            timers.fire(game, timer)
            if is_a_test and (self.blocks_run != blocks or not all(each.open for each in polls)):
                # Other timers may have run unseen since the last look, and their changes are not this step's.
                changes = differences(before, self.look())
                story = public_story(game.lines[said:])
                self.steps.append(Step(words, game.now, story=story, changes={} if self._unshown_firings else changes))
            self._unshown_firings += not is_a_test
            return
        self.look()
        words = f"{stamp(game.now) if later or self._unshown_firings else 'At once'} · {self.describe(timer)}"
        if repeats := self._unshown_firings:
            words += f" (by then, the timers above have run {count(repeats, 'more time')})"
        self._unshown_firings = 0
        self.record(Step(words, game.now), partial(timers.fire, game, timer))

    def describe(self, timer: Timer) -> str:
        """Return what a timer is for, in Markdown."""
        if proposal := self._decreed(timer):
            return f"Voting on {proposal.name} ends"
        return escape(timers.describe(self.game, timer).removeprefix("A standing effect: "))
