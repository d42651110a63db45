"""Defines `Scope`, with which a mechanic or one of its rules registers actions, hooks, timers and words."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

from bot.engine.actions import ANY_PHASE, NOT_ENDED, RUNNING, Access, Action, Arg, Reply
from bot.engine.furnishings import Part
from bot.engine.hooks import Attempt, Averted, Fact, Hook, Order, Query, Role
from bot.engine.narration import Topic
from bot.engine.prompts import PromptKind
from bot.engine.timers import Tick, TimerKind, Waits
from bot.engine.traits import Owner, Trait, Type
from bot.engine.vocabulary import Blueprint, Event, Formula, RowType, Value, Verb
from bot.text.messages import Message
from bot.text.refusal import Refusal
from models import GameRow, Phase, Player

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.mechanic import Mechanic

T = TypeVar("T")
F = TypeVar("F", bound=Fact)
A = TypeVar("A", bound=Attempt)
Q = TypeVar("Q", bound=Query[Any])
Function = TypeVar("Function", bound=Callable[..., Any])

Registers = Callable[[T], T]
CardDrawer = Callable[["Game", int], Message]
Invariant = Callable[["Game"], Iterable[str]]
ValueLender = Callable[["Game"], Iterable[Value]]


class Scope:
    """A scope is a mechanic or one of its rules. Whatever is registered on it works only while it is in force.

    Get a rule's scope from `mechanic.rules["name"]`. Register at the top level of a module, as it is imported.
    """

    def __init__(self, mechanic: "Mechanic", name: str) -> None:
        #: The mechanic that this belongs to, or is.
        self.mechanic = mechanic
        #: A rule's name in `rules.toml`, or the name of a mechanic's folder.
        self.name = name
        self.is_rule = self is not mechanic
        #: The name under which games store it, such as "hats" for a mechanic or "hats.taking" for one of its rules.
        self.key: str = f"{mechanic.key}.{name}" if self.is_rule else name
        self.starters: list[Callable[[Game], None]] = []
        self.stoppers: list[Callable[[Game, bool], None]] = []

    def in_force(self, game: "Game") -> bool:
        """Return whether the mechanic is switched on in this game and, for a rule, whether that is unrepealed."""
        return self.key in game.law.in_force

    def require(self, game: "Game") -> None:
        """Refuse, and say why, unless this is in force."""
        if self.in_force(game):
            return
        if not self.mechanic.in_force(game):
            raise Refusal(f"That is part of {self.mechanic.key}, which is switched off in this game.")
        rule = game.law.rule_for(self)
        raise Refusal(f"Rule {rule.shown}, which allowed that, was repealed." if rule else "No rule here allows that.")

    def cite(self, game: "Game", sentence: str) -> str:
        """Return the sentence with this rule's number before its full stop, if this is a rule in force."""
        rule = game.law.rule_for(self) if self.in_force(game) else None
        return f"{sentence.removesuffix('.')} (rule {rule.shown})." if rule else sentence

    def say(self, game: "Game", sentence: str, *, ping: Iterable[Player] = ()) -> None:
        """Say a sentence in the game's channel, citing this rule's number, and ping the players in `ping`."""
        self.narrate(game, self.cite(game, sentence), ping=ping)

    def narrate(self, game: "Game", sentence: str, *, ping: Iterable[Player] = ()) -> None:
        """Say a sentence as `say` does, but without the rule's number. Use it for what is routine."""
        game.rules_used.add(self.key)
        game.lines.append(Topic(self.key))
        game.say(sentence, ping=ping)

    def refusal(self, game: "Game", sentence: str) -> Refusal:
        """Return a refusal that cites this rule, for the caller to raise."""
        return Refusal(self.cite(game, sentence))

    def on(
        self, fact: type[F], phase: IntEnum = Order.USUAL, *, before: Sequence[str] = ()
    ) -> Callable[[Callable[["Game", F], None]], Callable[["Game", Any], None]]:
        """Register the decorated `handler(game, fact)` to run after each fact of exactly this class is reported.

        Handlers run in order of `phase`, and then of their rules' precedence. `before` lists rules, by key or name,
        whose handlers in the same phase must follow this one. Stack the decorator to handle several facts.
        """
        return self._hook("on", fact, phase, before)

    def forbids(self, attempt: type[A]) -> Registers[Callable[["Game", A], str | None]]:
        """Register the decorated `handler(game, attempt)`, which returns a sentence to forbid the attempt, or None.

        The sentence is given this rule's number. The handler must change nothing, because `Hooks.objection` also calls
        it for attempts that are never made.
        """
        return self._hook("forbids", attempt)

    def replaces(
        self, attempt: type[A], phase: IntEnum = Order.USUAL, *, before: Sequence[str] = ()
    ) -> Registers[Callable[["Game", A], Averted | None]]:
        """Register the decorated `handler(game, attempt)`, which may do something else in place of an attempt.

        It returns `Averted` if it did, or None to let the attempt go on. It is called only if no rule forbids the
        attempt and no earlier handler replaced it. `phase` and `before` are as for `on`.
        """
        return self._hook("replaces", attempt, phase, before)

    def answers(self, query: type[Q], phase: IntEnum = Order.USUAL) -> Registers[Callable[["Game", Q], Iterable[Any]]]:
        """Register the decorated `handler(game, query)`, which yields its answers to a query, if it has any.

        The handler must change nothing and throw no dice. Answers are gathered in order of `phase`, and then of their
        rules' precedence.
        """
        return self._hook("answers", query, phase)

    def on_start(self, starter: Callable[["Game"], None]) -> Callable[["Game"], None]:
        """Register the decorated `starter(game)` to run as the game starts, and when this comes into force later."""
        self.starters.append(starter)
        return starter

    def on_stop(self, stopper: Callable[["Game", bool], None]) -> Callable[["Game", bool], None]:
        """Register the decorated `stopper(game, for_good)` to run just before this goes out of force.

        `for_good` is True for a repeal, and False when the mechanic is switched off and may be switched on again.
        """
        self.stoppers.append(stopper)
        return stopper

    def action(
        self,
        name: str,
        description: str,
        *,
        access: Access = Access.PLAYER,
        phases: frozenset[Phase] = RUNNING,
        weight: float = 0,
        price: Callable[["Game", Player], str] | None = None,
        personal: bool = False,
        private: bool | None = None,
        says: str | tuple[str, ...] = (),
        reports_itself: bool = False,
    ) -> Callable[[Callable[..., Reply]], Action]:
        """Turn the decorated `function(game, actor, ...)` into an `Action`, which commands and buttons can run.

        The actor is a `Player`, or a `Caller` if `access` is not `Access.PLAYER`. Annotate each further parameter with
        an `Arg`, as in `guest: Annotated[Player, OTHER_PLAYER]`; a default makes it optional. The function returns its
        private reply, or None to repeat what it said in public, and raises `Refusal` to undo itself.

        `name` is unique among all mechanics, and never changes. `phases` are those in which the action is allowed. See
        `Action` for the other options. Give it a slash command with `Mechanic.command`.

        Players' rules can hear it, forbid it and take it unless it is `private`, as a `personal` one is by default.
        They hear its players, rows, things and numbers but never its text, so make it private if one is a secret.
        """

        def register(run: Callable[..., Reply]) -> Action:
            action = Action(self, name, description, run, access, phases, weight, price, personal)
            action.says, action.reports_itself = (says,) if isinstance(says, str) else says, reports_itself
            # Of an admin's actions, only a correction is sure to be announced, and each of those takes a reason.
            unannounced = access is Access.ADMIN and not (says or "reason" in action.parameters)
            action.private = (personal or unannounced) if private is None else private
            self.mechanic.actions.append(action)
            return action

        return register

    def view(
        self, name: str, description: str, *, shareable: bool = False, reads_history: bool = False
    ) -> Callable[[Callable[..., Reply]], Action]:
        """Register an action that only shows something. Anyone may take it in any phase, so it receives a `Caller`.

        With `shareable`, its reply has a Share button, which posts what it would show to someone with no seat.
        With `reads_history`, it runs on a snapshot, beside the players' actions. It can then make no trial.
        """
        declare = self.action(name, description, access=Access.ANYONE, phases=ANY_PHASE, weight=0.1, private=True)

        def register(run: Callable[..., Reply]) -> Action:
            action = declare(run)
            action.is_view, action.shareable = True, shareable
            action.reads_history = reads_history
            return action

        return register

    def admin(
        self, name: str, description: str, phases: frozenset[Phase] = NOT_ENDED, **options: Any
    ) -> Callable[[Callable[..., Reply]], Action]:
        """Register an action that only an admin may take. It receives a `Caller`. `options` are as for `action`."""
        return self.action(name, description, access=Access.ADMIN, phases=phases, **options)

    def timer(
        self,
        name: str,
        label: str,
        tick: Tick = Tick.EXPIRY,
        waits: Waits = Waits.ON_NOBODY,
        *,
        every: str | None = None,
        **options: Any,
    ) -> TimerKind:
        """Declare a kind of timer, and return it. Set one with its `start`, and register its handler with its `fires`.

        `name` is stored in games, so it never changes, and `label` is what people see. `every` is the key of a setting
        by which it repeats. The other arguments, and `options`, are fields of `TimerKind`.
        """
        kind = TimerKind(self, f"{self.mechanic.key}.{name}", label, tick, waits, every, **options)
        self.mechanic.timers.append(kind)
        return kind

    def prompt(self, name: str, label: str, *, read: Callable[[str], str] | None = None) -> PromptKind:
        """Declare a kind of question for players, and return it. Ask one with its `ask`.

        `name` and `label` are those of its deadline's timer. Give `read` if answers are typed rather than picked: it
        returns a typed answer as it is to be stored, or refuses it.
        """
        deadline = self.timer(name, label, Tick.DEADLINE, Waits.ON_A_PERSON)
        self.mechanic.prompts.append(PromptKind(self, deadline.name, deadline, read))
        return self.mechanic.prompts[-1]

    def trait(
        self,
        name: str,
        kind: Type,
        default: T,
        *,
        of: Owner = "player",
        shown: bool = False,
        lent: bool = True,
        lasting: bool = False,
    ) -> Trait[T]:
        """Declare a small stored value that each player has, and return it. It needs no table or migration.

        `kind` is "number", "yes/no", "text" or "player". `of` is "game", or another type of owner, for a value that is
        not a player's. `name` is unique among all mechanics, and never changes. See `Trait` for the rest.
        """
        trait = Trait(self, name, kind, default, of, shown, lent, lasting)
        self.mechanic.traits.append(trait)
        return trait

    def card(self, name: str) -> Registers[CardDrawer]:
        """Register the decorated `draw(game, subject_id)`, which returns the message of a post that is kept current.

        `game.show(name, subject_id)` posts or updates it. The function must change nothing.
        """
        return lambda draw: self.mechanic.cards.setdefault(name, draw)

    def part(self, name: str, title: str, summary: str, **options: Any) -> Part:
        """Add a part to `/game furnish`, and return it. `name` is stored, and `options` are fields of `Part`."""
        self.mechanic.parts.append(Part(name, title, summary, **options))
        return self.mechanic.parts[-1]

    def invariant(self, check: Invariant) -> Invariant:
        """Register the decorated `check(game)`, which yields a phrase for each thing that is wrong with the game.

        Tests and the simulator run it after every action, and an import warns of what it yields.
        """
        self.mechanic.invariants.append((self, check))
        return check

    def verb(self, pattern: str, example: str, **options: Any) -> Callable[[Function], Function]:
        """Add a statement to the effects language, which the decorated `function(game, ...)` carries out.

        In `pattern`, `{name}` is a parameter of the function, `a|b` a choice of words, and `[...]` optional. A
        parameter typed as `Fraction`, `str` or a row takes an expression, and one annotated with an `Arg` takes a
        phrase for that to read. `example` is shown in the help, and `options` are fields of `Verb`. A statement with a
        `{payee}` is a payment: if it names someone who has left, an action is refused rather than run without it.
        """

        def register(run: Function) -> Function:
            self.mechanic.verbs.append(Verb(self, pattern, example, run, **options))
            return run

        return register

    def event(
        self, pattern: str, fact: type[Fact], phase: IntEnum = Order.LAST, /, **variables: Type
    ) -> Callable[[Function], Function]:
        """Let standing rules react to a fact, by writing `when` and then `pattern`.

        `variables` gives the name and type of each variable that their block can use. The decorated `bind(game, fact,
        ...)` also receives the pattern's slots. It returns those variables' values by name, or None if this fact does
        not match. The blocks run in `phase`, among the fact's other handlers.
        """

        def register(bind: Function) -> Function:
            self.mechanic.events.append(Event(self, pattern, fact, phase, variables, bind))
            return bind

        return register

    def formula(self, pattern: str, example: str, kind: Type | Arg, /, **variables: Type) -> Formula:
        """Declare a value that standing rules may decide, and return it. Ask for it with `bot.api.effects.decide`.

        `pattern` has `{value}` where a rule writes an expression of the type `kind`. `variables` gives the name and
        type of each variable that the expression can use.
        """
        self.mechanic.formulas.append(Formula(self, pattern, example, kind, variables))
        return self.mechanic.formulas[-1]

    def blueprint(self, word: str, **parts: Any) -> Blueprint:
        """Let rules define things in blocks that start with `word`. `parts` are the fields of `Blueprint`."""
        self.mechanic.blueprints.append(Blueprint(self, word, **parts))
        return self.mechanic.blueprints[-1]

    def lend_type(self, name: Type, model: type[GameRow], show: Callable[["Game", Any], str], **more: Any) -> None:
        """Make a model's rows a type of the effects language. `show(game, row)` names a row in Markdown.

        `more` may give the `wider` and `numbered` fields of `RowType`.
        """
        self.mechanic.types[name] = RowType(model, show, **more)

    def on_lent_events(self, listener: Function) -> Function:
        """Register the decorated `listener(game, fact)` for every fact that any mechanic has declared with `event`."""
        self.mechanic.listeners.append(listener)
        return listener

    def values(self, of: Owner) -> Registers[ValueLender]:
        """Register the decorated `function(game)`, which yields the `Value`s that expressions can name.

        `of` is "game" for values that stand alone, or the type whose attributes they are, such as "player".
        """

        def register(lend: ValueLender) -> ValueLender:
            self.mechanic.lenders.append((self, of, lend))
            return lend

        return register

    def _hook(
        self, role: Role, event: type, phase: IntEnum = Order.USUAL, before: Sequence[str] = ()
    ) -> Registers[Function]:
        def register(run: Function) -> Function:
            self.mechanic.hooks.append(Hook(self, role, event, run, phase, tuple(before)))
            return run

        return register
