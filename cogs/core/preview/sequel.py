"""Tries what a proposal's rules let players do, what they listen for and what they schedule."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from bot.api import Act, echo, fold, listing, shorten
from bot.api.effects import Defined, Occasion, Trigger, events, runtime, standing_effects, waiting
from cogs.core.ballots import kinds, settling
from cogs.core.ballots.rules import (
    NO,
    YES,
    ProposalClosed,
    Propose,
    ballots,
)
from cogs.core.holdings.rules import Transfer
from cogs.core.periods import rules as periods
from cogs.core.preview import lockout, premises, responses
from cogs.core.preview.dry_run import DryRun, Step
from cogs.core.preview.examples import NO_PROPOSAL, SUPPOSED_EVENTS, actions_changing
from cogs.core.preview.search import MOST_PLAYERS, Search
from cogs.core.roster.rules import Join, Joined, active_humans
from cogs.core.standing.own_actions import ITEM
from models import Pending, Phase, Player, Proposal, Rule
from models.offices import Period

_EDGES = {periods.PeriodBegan, periods.PeriodEnded}
_JOINING = {Join, Joined}
#: At most this many older actions are tried, each alone, to make a new one possible.
_MOST_PREPARATIONS = 3


def _describe_untried(defined: Defined, search: Search | None) -> str:
    """Name a definition that was not tried. One that only describes, such as a kind of proposal, is given in full."""
    if defined.blueprint.pure:
        return shorten(" ".join(line.strip() for line in defined.words), 400)
    if search is None:
        excuse = f"Its “{defined.blueprint.handler}” block did not come up"
    else:
        excuse = "It was refused, so its effect is not shown" if search.was_refused else search.excuse
    return f"The {defined.blueprint.word} {echo(defined.name)}." + (f" {excuse}." if excuse else "")


class Sequel:
    """This tries the rules that a proposal has just made or changed, as one story that moves forward in time."""

    def __init__(self, run: DryRun, rules: list[Rule], viewer: Player | None, last_id: int) -> None:
        game = self.game = run.game
        law = standing_effects(game)
        self.run, self.viewer, self._follow_up = run, viewer, partial(responses.follow_up, run, last_id)
        self.last_id, self.rules = last_id, rules
        self.blocks = [each for each in (*law.triggers, *law.interventions) if each.rule in rules]
        self.defined = [each for each in law.defined if each.rule in rules]
        self.formulas = [each for each in law.deciders if each.rule in rules]
        named = (each for key, each in law.formulas.items() if law.defined_by["formula", key] in rules)
        #: These are the names of the rules' `define` lines. A table, which can be assigned to, is not one.
        self.named_formulas = [each.name for each in named if not each.assign]
        #: These have yet to be used. One that is refused is tried again later, as when it needs an election first.
        unused = [each for each in self.defined if not each.blueprint.lends]
        keys = set(map(fold, self.named_formulas))
        unused += [each for each in law.defined if each.rule not in rules and each.body and each.mentions.reads & keys]
        # Items go first, since an action may need one.
        self.unused = sorted(unused, key=lambda each: each.blueprint is not ITEM)
        self.searches = {each.key: Search(run, each, viewer, self._follow_up) for each in self.unused}
        self.fired: set[tuple[str, int]] = set()
        #: Whether play alone passed an example proposal that could change the rules.
        self.can_legislate = False

    def play(self, assumed: list[str], not_tried: list[str]) -> None:
        """Try everything that can be tried, and add what was assumed and what was not tried to these lists."""
        run = self.run
        self._follow_up()
        start, refusals = len(run.steps), self._first_refusals()
        self._use_definitions()
        for stuck in list(self.unused):
            if stuck in self.unused and not stuck.blueprint.pure:
                self._supply(stuck.mentions.reads, self._use_definitions, stuck)
        for word in self._votes_to_try():
            self._try_a_proposal(word)
        for kind in [
            each for each in self.unused if each.blueprint is kinds.KIND and each is not self._ordinary_kind()
        ]:
            self._try_a_proposal(YES, kind)
        blocks = {each: each.block.occasion for each in self.blocks if each.block.occasion}
        edges = {each: occasion for each, occasion in blocks.items() if occasion.event.fact in _EDGES}
        # An event that the clock will set off is not supposed as well, or its effects would show twice.
        timed = {name for each in self.blocks if each in edges or each not in blocks for name in each.mentions.changes}
        own_events = {each: it for each, it in blocks.items() if it.event.fact is events.Happened}
        late = edges | {each: it for each, it in own_events.items() if fold(it.phrases["name"]) in timed}
        # A newcomer comes late, so as to stay out of the other examples.
        for each in sorted(blocks, key=lambda each: blocks[each].event.fact in _JOINING):
            if each not in late and blocks[each].event.pattern not in SUPPOSED_EVENTS:
                self._set_off(each, blocks[each])
        for occasion in edges.values():
            period = self.game.state.find(Period, occasion.phrases["period"])
            rows = (timer.row(self.game, period) for timer in (periods.beginning, periods.ending) if period)
            run.older_timers.update(filter(None, rows))
        # A block that an amendment keeps has the timer that it had.
        ids = {each.id for each in self.rules}
        kept = (row for row in self.game.state.all(Pending) if row.kind == "every" and row.rule_id in ids)
        run.older_timers.update(filter(None, (waiting.alarm.row(self.game, row) for row in kept if not row.sealed)))
        self._let_time_pass()
        for each, occasion in late.items():
            self._set_off(each, occasion)
        self.can_legislate = lockout.is_disproved(run)
        self._reach_the_rest({each: it for each, it in blocks.items() if each.key not in refusals})
        for key, step in reversed(refusals.items()):
            if key not in run.blocks_run:
                run.steps.insert(start, step)
        if run.has_supposed:
            assumed.append("What follows “Suppose that” is made up for the examples.")
        if run.steps[1:]:
            assumed.append("Nothing happens between the examples, and no other timer runs.")
            not_tried.append("Any other players, amounts, answers or dice.")
        untried = [*self._untried()]
        if untried and self.game.phase is not Phase.RUNNING:
            untried.insert(0, f"Anything more, since the game is {'over' if self.game.record.ending else 'paused'}.")
        elif run.is_spent:
            untried.insert(0, "Anything more, since one preview can try only so much.")
        not_tried[:0] = untried

    def _first_refusals(self) -> dict[str, Step]:
        """Return what each `forbid` refuses straight away, by its key, since an action's example may lift the ban."""
        run, found = self.run, dict[str, Step]()
        for each in self.blocks if self.unused else ():
            occasion, done = each.block.occasion, len(run.steps)
            if occasion and occasion.event.fact in {Act, Transfer} and each.block.body is None:
                Search(run, occasion, self.viewer, lambda: None, about=each, refusals_only=True).find()
                found.update((each.key, step) for step in run.steps[done:] if each.key in step.forbidden_by)
                del run.steps[done:]
        return found

    def _untried(self) -> Iterator[str]:
        """Yield a line for each definition, block, formula and timer of these rules that has not run."""
        run, ran = self.run, self.run.blocks_run
        for defined in self.defined:
            search = self.searches.get(defined.key)
            if defined.key not in ran and (defined.body or (search and not search.is_complete)):
                yield _describe_untried(defined, search)
        for each in self.blocks:
            if each.key not in ran:
                excuse = each.key in self.searches and self.searches[each.key].excuse
                twins = [other for other in self.blocks if other.block.words[0] == each.block.words[0]]
                which = f" ({twins.index(each) + 1} of {len(twins)} such blocks)" if twins[1:] else ""
                which += f", in rule {each.rule.shown}" * any(other.rule is not each.rule for other in twins)
                yield f"{each.block.words[0].rstrip(':.')}{which}. {excuse or 'This did not come up'}."
        yield from (f"This part never ran. {words}" for words in run.branches_not_run(self.rules))
        for formula in self.formulas:
            # What a refused step counted is undone with it, but a formula that refuses is quoted.
            is_quoted = any(formula.words[0].rstrip(".") in step.refusal for step in run.steps)
            if formula.key not in ran and not is_quoted:
                yield f"{formula.words[0]} No example that was allowed used it."
        if names := listing(map(echo, self.named_formulas)):
            several = bool(self.named_formulas[1:])
            yield f"The formula{'s' * several} {names}, except where an example uses {'them' if several else 'it'}."
        unfired = (each for each in run.own_timers() if (each.kind, each.subject_id) not in self.fired)
        yield from (f"Later: {run.describe(each)}." for each in unfired)
        for row in self.game.state.all(Pending):
            has_no_timer = row.kind == "when" or (row.kind == "after" and row.last_turn is not None)
            if has_no_timer and row.id > self.last_id and (block := runtime.checked_block(self.game, row)):
                yield f"Still waiting: {block.words[0].rstrip(':')}."

    def _use_definitions(self) -> None:
        """Try each unused definition. One that failed is tried again after each that succeeds, which may enable it."""
        queue = list(self.unused)
        while queue and self.run.can_go_on:
            if self.searches[(defined := queue.pop(0)).key].find():
                self.unused.remove(defined)
                queue += [each for each in self.unused if each not in queue]

    def _older_actions(self, names: set[str], makes: str = "") -> Iterator[Search]:
        """Yield a search for each action that changes any of these names, other than those that are still stuck."""
        older = (each for each in actions_changing(self.game, names) if each not in self.unused)
        return (Search(self.run, each, self.viewer, self._follow_up, makes=makes) for each in older)

    def _supply(self, names: set[str], retry: Callable[[], object], defined: Defined | None = None) -> None:
        """Provide the office holders and things that have these names and that the game lacks, and then retry.

        An older action makes a thing if one can. The rest is supposed.
        """
        game, run, people = self.game, self.run, active_humans(self.game)

        def lacking() -> Counter[str]:
            inputs = premises.lacking_inputs(game, defined, premises.USUAL_LIST) if defined else Counter()
            return premises.absent_kinds(game, names) | inputs

        for kind in lacking() if not defined or self.searches[defined.key].excuse else ():
            is_absent = not standing_effects(game).kinds[kind].all(game)
            if is_absent and any(each.find() for each in self._older_actions({kind}, kind)):
                retry()
        offices, things = premises.vacancies(game, names), lacking()
        done, blocks = len(run.steps), run.blocks_run

        def gets_further() -> bool:
            retry()
            return bool(run.steps[done + 1 :]) or run.blocks_run != blocks

        if (offices or things) and people and run.can_go_on and (not defined or defined in self.unused):
            premise = premises.premise(game, self.viewer if self.viewer in people else people[0], offices, things)
            run.only_if_it_helps(partial(run.attempt, premise), gets_further)

    def _reach_the_rest(self, blocks: dict[Trigger, Occasion]) -> None:
        """Prepare the way for each action and block that is still out of reach, and try it once more.

        An older action is tried first. Only then is a condition or an event supposed, since that may end the game.
        """
        run = self.run

        def may_wait_for_another(one: Defined) -> bool:
            return any(each.mentions.changes & one.mentions.reads for each in self.unused if each is not one)

        for stuck in sorted(self.unused, key=may_wait_for_another):
            search = self.searches[stuck.key]
            if stuck not in self.unused or stuck.blueprint.pure or not run.can_go_on:
                continue
            older = islice(self._older_actions(stuck.mentions.reads) if search.tests else (), _MOST_PREPARATIONS)
            attempt = partial(search.suppose_its_conditions, search.find)
            needs_a_proposal = any("proposal" in each.type for each in stuck.inputs.values())
            if (
                any(run.only_if_it_helps(each.find, search.find) for each in older)
                or attempt()
                or (needs_a_proposal and run.only_if_it_helps(partial(self._make_a_proposal, None), attempt))
            ):
                self.unused.remove(stuck)
                self._use_definitions()
        for each, occasion in blocks.items():
            if run.can_go_on and occasion.event.pattern in SUPPOSED_EVENTS:
                self._set_off(each, occasion)
            if run.can_go_on and each.key in self.searches and each.key not in run.blocks_run:
                search, excuse = self.searches[each.key], self.searches[each.key].excuse
                if not search.find():
                    search.suppose_its_conditions(partial(self._comes_up, each))
                search.excuse = excuse
        self._let_time_pass()

    def _comes_up(self, trigger: Trigger) -> bool:
        return trigger.key in self.run.blocks_run or self.searches[trigger.key].find()

    def _set_off(self, trigger: Trigger, occasion: Occasion) -> None:
        """Search for an example in which a block comes up, unless it already has."""
        search = self.searches[trigger.key] = Search(self.run, occasion, self.viewer, self._follow_up, trigger)
        fact, law, comes_up = occasion.event.fact, standing_effects(self.game), partial(self._comes_up, trigger)
        search.refusals_only = trigger.block.body is None and fact is not Transfer
        if all(each.key != trigger.key for each in (*law.triggers, *law.interventions)):
            search.excuse = "Its rule was repealed, changed or suspended in an example above"
        elif not (comes_up() or (search.excuse == NO_PROPOSAL and self._make_a_proposal(None) and comes_up())):
            # A block about an action has that action's inputs among its variables.
            names = {*occasion.event.variables.values(), *map(str, occasion.phrases.values())}
            self._supply(names | trigger.mentions.reads, comes_up)

    def _votes_to_try(self) -> list[str]:
        """Return how everyone is to vote on each example proposal. Only rules about proposals get any."""
        heard = [each.block.occasion.event for each in self.blocks if each.block.occasion]
        on_defeat = [
            each
            for each in heard
            if each.fact is ProposalClosed and ("fails" in each.pattern or "defeat" in each.pattern)
        ]
        inputs = (given.type for each in self.unused for given in each.inputs.values())
        scopes = [each.scope for each in heard if each not in on_defeat]
        scopes += [each.formula.scope for each in self.formulas]
        concerned = ballots in scopes or any("proposal" in kind for kind in inputs) or self._ordinary_kind()
        return [word for word, wanted in ((YES, concerned), (NO, on_defeat)) if wanted]

    def _ordinary_kind(self) -> Defined | None:
        """Return the definition that governs ordinary proposals, if it is among those yet to be tried."""
        ordinary = kinds.called(self.game, "")
        return next((each for each in self.unused if ordinary and each.key == ordinary.key), None)

    def _make_a_proposal(self, own_kind: Defined | None) -> Proposal | None:
        """Have the first player who may make a proposal. If nobody may make an ordinary one, try a change of state."""
        game, run = self.game, self.run
        if not run.can_go_on:
            return None
        if tried := own_kind or self._ordinary_kind():
            self.unused.remove(tried)
        name = own_kind.name if own_kind else ""
        people = sorted(active_humans(game), key=lambda each: each is not self.viewer)
        allowed = islice((each for each in people if not game.hooks.objection(Propose(each, name))), MOST_PLAYERS)
        authors = [*allowed] or people[:1]
        for kind in [name] if name else ["", "state"]:
            refused = []
            for author in authors:
                step, made = run.propose(author, kind)
                if not step.refusal:
                    if tried and made and kind == name:
                        self.searches[tried.key].is_complete = True
                    return made
                refused.append(step)
            run.steps += [each for each in refused[:1] if kind == name and each not in run.steps[-1:]]
        return None

    def _try_a_proposal(self, word: str, own_kind: Defined | None = None) -> None:
        """Have a player make a proposal, on which everyone votes this word before its vote is closed."""
        game, run = self.game, self.run
        made = self._make_a_proposal(own_kind)
        if made is None:
            return
        # The votes on it are made up, and a trial's rules can read only votes that are not secret.
        made.secret = False
        self._use_definitions()
        if made.is_live and run.can_go_on:
            step = Step(f"Everyone votes {'for' if word == YES else 'against'} it, and voting closes", game.now)
            by_hand = any(each.formula is settling.MAY_CLOSE for each in self.formulas)
            voting = partial(responses.vote_and_close, run, made, word, step, by_hand=by_hand)
            if run.record(step, voting, with_notes=False).refusal:
                run.steps.append(step)
            self._follow_up()
            self._use_definitions()

    def _let_time_pass(self) -> None:
        """Fire the rules' timers in order, until each has fired once. Only the first firing of each is shown."""
        run = self.run
        # A poll may end by the clock, whose test an older rule may have set going already.
        if any(each.id > self.last_id for each in waiting.question.open(self.game)):
            run.older_timers.update(filter(None, [waiting.clock_test.row(self.game, None)]))
        while run.can_go_on and (coming := run.own_timers()):
            keys = [(each.kind, each.subject_id) for each in coming]
            if self.fired.issuperset(keys):
                return
            first = keys[0] not in self.fired
            self.fired.add(keys[0])
            done = len(run.steps)
            run.fire(coming[0], shown=first)
            if first or run.steps[done:]:
                self._follow_up()
                self._use_definitions()
