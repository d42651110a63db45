"""Searches for a player and inputs with which an example is allowed, so that a preview shows more than refusals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from bot.api.effects import Defined, Expression, Occasion, Trigger, isolation, values
from cogs.core.holdings.rules import held
from cogs.core.preview import premises
from cogs.core.preview.dry_run import DryRun, Step
from cogs.core.preview.examples import NO_PROPOSAL
from cogs.core.preview.rules import Example, Examples, Play
from cogs.core.roster.rules import active_humans
from models import Piece, Player

#: An example is tried with this many players, and with one who has yet to act, before it is shown as refused.
MOST_PLAYERS = 4
#: The likeliest player tries all of an example's alternatives, once. Any other attempt takes only this many.
_FEW_ALTERNATIVES = 3
#: No rule can name this channel, since its name has a space.
_ELSEWHERE = "#any other"


@dataclass
class Search:
    """A search tries one definition or event, and may be run again later in the story if it was refused."""

    run: DryRun
    subject: Defined | Occasion
    viewer: Player | None
    #: This is called after each example that is kept, to play out whatever follows at once.
    follow_up: Callable[[], None]
    #: If this is given, an example is shown only if that block comes up in it.
    about: Trigger | None = None
    #: Whether an example is shown only if it is refused, as for a `forbid`.
    refusals_only: bool = False
    #: If this is the key of a kind, an example is shown only if a thing of that kind then exists.
    makes: str = ""
    was_refused: bool = False
    #: Whether all of the subject's examples were allowed and shown.
    is_complete: bool = False
    #: This says why there is nothing to show, if that is known.
    excuse: str = ""
    _has_searched: bool = False

    @property
    def tests(self) -> list[Expression]:
        """Return the tests that must hold for the definition to be allowed, or for the block to apply."""
        if isinstance(self.subject, Defined):
            return premises.tests_of(*(each.test for each in self.subject.conditions))
        block = self.about and self.about.block
        return premises.tests_of(block.condition, block.watch.test if block.watch else None) if block else []

    def suppose_its_conditions(self, retry: Callable[[], object]) -> bool:
        """Set the values that its conditions test, as a step, and keep that if `retry` then succeeds."""
        run, game = self.run, self.run.game
        for player, other in islice(self._pairs(), 2):
            with game.entry("preview"):
                variables = next((each.variables for each in self._examples(player, other)), None) or {"player": player}
                premise = premises.making_true(game, self.tests, variables)
            if premise.moves and run.only_if_it_helps(partial(run.attempt, premise), retry):
                return True
        return False

    def find(self) -> bool:
        """Play the examples with the first player who is allowed to. Return whether anyone was.

        If nobody is, a refusal becomes a step, but only the first time. If it was for want of means, they are supplied.
        """
        run, refusals = self.run, list[tuple[Step, Player, Player]]()
        self.excuse = ""
        for player, other in self._pairs():
            if not run.can_go_on:
                return False
            done = len(run.steps)
            refusal = self._play(player, other)
            if run.steps[done:]:
                run.steps += [refusal] if refusal else []
                self.was_refused |= bool(refusal)
                return True
            refusals += [(refusal, player, other)] if refusal else []
        if not refusals:
            return False
        actors = run.actors
        refusal, player, other = min(refusals, key=lambda each: self._irrelevance(each[0], each[1], each[1] in actors))
        if refusal.forbidden_by and player in actors:
            refusal.words += ", having already acted above"
        # One refused price makes the point, and a shop may have many.
        is_old_news = refusal.unpaid and any(each.unpaid for each in run.steps)
        if not (self.was_refused or self.about or self.makes or is_old_news):
            self.was_refused = True
            # A `forbid` and its `allow` are tried with the same example.
            run.steps += [] if refusal in run.steps[-1:] else [refusal]
        done = len(run.steps)
        if refusal.unpaid:
            self._has_searched = False
            if (later := self._play(player, other, supply=True)) and run.steps[done:]:
                run.steps.append(later)
        return bool(run.steps[done:])

    def _irrelevance(self, refusal: Step, player: Player, has_acted: bool) -> int:
        """Rank a refusal for showing, the lowest first. Among equals, the likeliest player's is shown."""
        # A price is tested last, so all else was right.
        if refusal.unpaid:
            return 0
        # An office or a thing belongs to the likeliest player, and anyone else is told only that it is not theirs.
        if isinstance(self.subject, Defined) and not refusal.forbidden_by:
            rows = {each.type for each in self.subject.inputs.values() if values.is_row(each.type)} - {"player"}
            if rows or "power of" in self.subject.formulas:
                return 1
        # Someone who has yet to act meets the game as a first user would, unless it is plainly not for them.
        return 1 + has_acted + 2 * (len(self.tests) if has_acted and refusal.forbidden_by else self._unmet(player))

    def _unmet(self, player: Player) -> int:
        """Return how many of the tests about the player don't hold for this one."""
        tests = (each for each in self.tests if "player" in each.source.lower() and not self.run.is_spent)
        return sum(not premises.holds(self.run.game, each, {"player": player}) for each in tests)

    def _pairs(self) -> Iterator[tuple[Player, Player]]:
        """Yield players to try it with, each with another as the target, the likeliest to be allowed first."""
        game, subject, people = self.run.game, self.subject, active_humans(self.run.game)
        power = subject.formulas.get("power of") if isinstance(subject, Defined) else None
        holder = isolation.worked_out(game, subject.rule, power, {}) if power and isinstance(subject, Defined) else None
        cost = subject.fields.get("cost", {}) if isinstance(subject, Defined) else {}
        # An item may have several prices, of which the first is the usual one.
        prices = (cost if isinstance(cost, dict) else cost[0]).items()

        def unlikely(player: Player) -> tuple[bool, int, bool, bool]:
            is_short = any(held(game, player, it) < n for it, n in prices)
            return player is not holder, self._unmet(player), is_short, player is not self.viewer

        ranked, actors = sorted(people, key=unlikely), self.run.actors
        fresh = [each for each in ranked if each not in actors]
        for player in dict.fromkeys(ranked[:MOST_PLAYERS] + fresh[:1]):
            yield player, people[(people.index(player) + 1) % len(people)]

    def _examples(self, player: Player, other: Player) -> list[Example]:
        literals = tuple(self.about.mentions.literals) if self.about else ()
        return self.run.game.hooks.ask(Examples(self.subject, player, other, self.run.proposed, literals))

    def _play(self, player: Player, other: Player, *, supply: bool = False) -> Step | None:
        """Attempt the examples in order with this player. Return the step that was refused, if any."""
        run, game, subject = self.run, self.run.game, self.subject
        with game.entry("preview"):
            examples = self._examples(player, other)
        for first in examples:
            if not first.moves:
                # One player may have no proposal of their own, though another's has been tried.
                if not (first.words == NO_PROPOSAL and self._has_searched):
                    self.excuse = first.words
                return None
            done = len(run.steps)
            example, refusal = self._first_allowed(first, supply=supply)
            if not run.steps[done:]:
                return refusal
            if (
                isinstance(subject, Defined)
                and subject.limit
                and subject.limit.objection(run.game, subject.key, player)
            ):
                again = run.attempt(example._replace(words="And again, straight away", moves=example.moves[-1:]))
                run.steps += [again] if again.refusal else []
            self.follow_up()
        self.is_complete = bool(examples)
        return None

    def _first_allowed(self, first: Example, *, supply: bool) -> tuple[Example, Step | None]:
        """Attempt an example's alternatives until one is kept, and return it. Failing that, return the best refusal."""
        run, refusals = self.run, list[Step]()
        alternatives = first.alternatives[: _FEW_ALTERNATIVES if self._has_searched else None]
        self._has_searched, self.excuse = True, self.excuse.removeprefix(NO_PROPOSAL)
        for example in map(self._placed, (first, *alternatives)):
            done, step = len(run.steps), run.attempt(example, self._is_wanted)
            if supply and step.unpaid:
                step = run.attempt(example.supplied(step.unpaid.player, step.unpaid.lacking), self._is_wanted)
            run.steps += [step] if self.about and self.about.key in step.forbidden_by else []
            if run.steps[done:]:
                return example, None
            refusals += [step] if step.refusal else []
            if self.about and not (step.refusal or self.excuse or run.is_spent):
                self.excuse = f"One example did not set it off: {example.words}"
        # The price is tested last, so inputs that got as far as that were right.
        return first, min(refusals, key=lambda each: each.unpaid is None, default=None)

    def _placed(self, example: Example) -> Example:
        """Return the example as made from a channel in which a block about channels applies."""
        subject, move = self.subject, example.moves[-1]
        if isinstance(subject, Defined) or not isinstance(move, Play) or move.channel:
            return example
        if subject.within:
            channel, where = subject.within.name, f" in {subject.within.shown}"
        elif subject.outside:
            channel, where = _ELSEWHERE, f" outside {subject.outside.shown}" if subject.outside.name else ""
        else:
            return example
        return Example(example.words + where, (*example.moves[:-1], move._replace(channel=channel)))

    def _is_wanted(self) -> bool:
        if self.makes:
            return any(each.kind == self.makes for each in self.run.game.state.all(Piece))
        came_up = not self.about or self.about.key in self.run.blocks_run
        if came_up and self.refusals_only:
            self.excuse = "It applied to an example that was then allowed, which is not shown"
        return came_up and not self.refusals_only
