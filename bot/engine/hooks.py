"""Lets mechanics affect one another without importing each other, through queries, attempts and facts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from bot.text.refusal import MAX_STEPS, OutOfSteps, Refusal
from models import Rule, Switch

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope

T = TypeVar("T")
Role = Literal["answers", "forbids", "replaces", "on"]


class Query(Generic[T]):
    """A query is a question that any mechanic may answer. Subclass it as a dataclass, with the type of an answer.

    Ask it with `game.hooks.ask`, and answer it with `Scope.answers`. Handlers change nothing and throw no dice.
    """


class Attempt:
    """An attempt is a change about to be made, which a rule may forbid or replace. Subclass it as a dataclass.

    Make it with `game.hooks.attempt` or `insist`, and intervene with `Scope.forbids` or `Scope.replaces`.
    """

    def perform(self, game: "Game") -> None:
        """Make the change. Leave this empty if the attempt only asks permission, and its caller does the rest."""


class Fact:
    """A fact is something that has happened. Subclass it as a dataclass.

    Report it with `game.hooks.report`, and handle it with `Scope.on`. Its handlers run once the code that reported it
    has returned.
    """

    #: Whether its values come from a die, so that a rule which works out a negative amount from them is not at fault.
    follows_chance = False

    def is_stale(self, game: "Game") -> bool:
        """Return True to skip the remaining handlers, as when a piece has left the square that it landed on."""
        return False


@dataclass(frozen=True)
class Forbidden:
    """A rule forbade the attempt. `reason` says why, and cites the rule."""

    reason: str


@dataclass(frozen=True)
class Averted:
    """A rule replaced the attempt. Return this from a `replaces` handler; a `story` is said with the rule's number."""

    story: str


class Order(IntEnum):
    """These are the phases in which handlers run, for a fact or a query that defines none of its own."""

    FIRST = auto()
    USUAL = auto()
    #: Standing effects run here, unless their event names a phase.
    LAST = auto()
    FINALLY = auto()


@dataclass(frozen=True, eq=False)
class Hook:
    scope: "Scope"
    role: Role
    event: type
    run: Callable[..., Any]
    phase: IntEnum = Order.USUAL
    #: The rules, by key or by name, whose handlers in the same phase must follow this one.
    before: tuple[str, ...] = ()

    def precedes(self, other: "Hook") -> bool:
        return self.phase == other.phase and (other.scope.key in self.before or other.scope.name in self.before)


def in_order(hooks: list[Hook]) -> list[Hook]:
    """Return the hooks sorted by phase, then by `before`, and otherwise as they were given."""
    waiting, ordered = sorted(hooks, key=lambda hook: hook.phase), []
    if not any(hook.before for hook in hooks):
        return waiting
    while waiting:
        free = next((hook for hook in waiting if not any(other.precedes(hook) for other in waiting)), None)
        if free is None or free.phase != waiting[0].phase:
            raise ValueError(f"`before` goes in a circle among the handlers of {waiting[0].event.__name__}")
        waiting.remove(free)
        ordered.append(free)
    return ordered


class Hooks:
    """This is `game.hooks`, which runs the handlers that are in force in one game."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        #: The facts that have been reported and not yet handled.
        self.agenda: list[Fact] = []
        #: The facts to report once the rest of the action is over.
        self.deferred: list[Fact] = []
        #: The steps that this action has taken.
        self.steps = 0
        #: The steps that this transaction has taken, including those that were counted apart.
        self.steps_in_all = 0

    def step(self, cost: int = 1) -> None:
        """Count work against the action's limit, and raise `OutOfSteps` beyond it. Call this in any loop that rules
        drive.
        """
        self.steps += cost
        self.steps_in_all += cost
        if self.steps > MAX_STEPS:
            raise OutOfSteps(f"That takes more than {MAX_STEPS:,} steps, the limit for one run or action.")

    @contextmanager
    def counting_apart(self, start: int = 0) -> Iterator[None]:
        """Count the steps within the block separately, from `start`, so that they use up none of the action's."""
        outer, self.steps = self.steps, start
        try:
            yield
        finally:
            self.steps = outer

    @contextmanager
    def holding_back(self, steps: int) -> Iterator[None]:
        """Keep some steps from the block, so that the action can still finish if the block runs out of them."""
        self.step(steps)
        try:
            yield
        finally:
            self.steps = min(self.steps, MAX_STEPS) - steps

    def defer(self, fact: Fact) -> None:
        """Report a fact once, after the rest of the action, for a check of how things stand in the end.

        The fact is still reported if the savepoint that deferred it is undone.
        """
        if fact not in self.deferred:
            self.deferred.append(fact)

    def ask(self, query: Query[T]) -> list[T]:
        """Return all answers to a query, with the prevailing rule's first within each phase."""
        answers: list[T] = []
        for hook in self._handlers("answers", query):
            before = len(answers)
            answers += hook.run(self._game, query)
            if len(answers) > before:
                self._game.rules_used.add(hook.scope.key)
        return answers

    def objection(self, attempt: Attempt) -> str | None:
        """Return why an attempt would be forbidden, or None, without making it."""
        for hook in self._handlers("forbids", attempt):
            if reason := hook.run(self._game, attempt):
                return hook.scope.cite(self._game, reason)
        return None

    def attempt(self, attempt: Attempt) -> Forbidden | Averted | None:
        """Make an attempt. Return None if it was performed, and otherwise what forbade or replaced it.

        Use this for an event of the world, which simply does not happen if it is forbidden.
        """
        self.step()
        if reason := self.objection(attempt):
            return Forbidden(reason)
        for hook in self._handlers("replaces", attempt):
            averted: Averted | None = hook.run(self._game, attempt)
            if averted:
                if averted.story:
                    hook.scope.say(self._game, averted.story)
                return averted
        attempt.perform(self._game)
        return None

    def insist(self, attempt: Attempt) -> Averted | None:
        """Make an attempt that a player chose, and refuse the whole action if it is forbidden.

        Return None if it was performed, or `Averted` if a rule replaced it.
        """
        outcome = self.attempt(attempt)
        if isinstance(outcome, Forbidden):
            raise Refusal(outcome.reason)
        return outcome

    def report(self, fact: Fact) -> None:
        """Queue a fact. Its handlers run after the current action or handler returns, or at `settle`."""
        self.agenda.append(fact)

    def settle(self) -> None:
        """Run the handlers of all queued facts now, depth first. It keeps its own stack, so a long chain is safe."""
        if not self.agenda:
            return
        game, changes = self._game, self._game.state.changes
        stack: list[tuple[Fact, Iterator[Hook]]] = []
        while self.agenda or stack:
            while self.agenda:
                fact = self.agenda.pop()
                stack.append((fact, iter(self._handlers("on", fact))))
            fact, handlers = stack[-1]
            hook = None if fact.is_stale(game) else next(handlers, None)
            if hook is None:
                stack.pop()
            elif hook.scope.key in game.law.in_force:
                self.step()
                before = len(changes)
                hook.run(game, fact)
                if len(changes) > before:
                    game.rules_used.add(hook.scope.key)

    def _handlers(self, role: Role, event: object) -> list[Hook]:
        game, key = self._game, (role, type(event))
        arranged: dict[tuple[Role, type], list[Hook]] = game.state.memo("handlers", (Rule, Switch), dict)
        if key not in arranged:
            ranks = game.law.ranks
            hooks = [hook for hook in game.library.hooks.get(key, ()) if hook.scope.key in ranks]
            arranged[key] = in_order(sorted(hooks, key=lambda hook: ranks[hook.scope.key]))
        return arranged[key]
