"""Plays a proposal out: closes its vote, and then tries what its rules let players do and what they schedule."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from bot.api import Act, Acted, Game, Refusal, count, echo, everyone, prompts, shorten, who
from bot.api.effects import Defined, interventions, standing_effects, waiting
from cogs.core.ballots import kinds, schedule, votes
from cogs.core.ballots.rules import (
    NO,
    YES,
    ProposalClosed,
    Propose,
    Status,
    ballots,
    numbered,
    open_proposals,
    votes_on,
)
from cogs.core.offices.tenure import election
from cogs.core.preview import lockout
from cogs.core.preview.dry_run import DryRun, Step, close_now
from cogs.core.preview.rules import Play
from cogs.core.preview.search import MOST_PLAYERS, Search
from cogs.core.questions.rules import answer
from cogs.core.roster.rules import active_humans
from cogs.core.standing.own_actions import ITEM
from models import Phase, Player, Prompt, Proposal, Rule


@dataclass
class Forecast:
    """A forecast holds what a preview tried, what it assumed and what it left untried, all in Markdown."""

    #: The first step is the closing of the vote.
    steps: list[Step] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    untried: list[str] = field(default_factory=list)
    #: This says so if nobody could propose or vote afterwards.
    warning: str = ""


def forecast(game: Game, proposal: Proposal, viewer: Player | None) -> Forecast:
    """Return what would follow if the proposal passed now. The viewer is preferred as the player in the examples."""
    with game.simulation():
        found, versions = Forecast(), {rule: rule.version_id for rule in game.law.book()}
        if proposal.secret:
            found.assumed.append("Everyone votes in favour. The real votes are secret, and were not looked at.")
        elif schedule.yet_to_vote(game, proposal):
            found.assumed.append("Everyone who has yet to vote votes in favour.")
        if prompts.in_play(game):
            found.assumed.append("The questions that are open stay open, and their answers were not looked at.")
        secret = [each for each in open_proposals(game) if each.secret and each is not proposal]
        _drop_secret_choices(game)
        _settle_dependencies(game, proposal, found, versions)
        secret = [each for each in secret if each.is_live]
        run, last_id = DryRun(game), game.state.last_id
        found.steps = run.steps
        _pass(run, proposal, found)
        found.warning = lockout.warning(run)
        rules = [rule for rule in game.law.book() if rule.scripted and versions.get(rule) != rule.version_id]
        _Sequel(run, rules, viewer, last_id).play(found)
        found.assumed += [
            f"Nobody has voted on {each.name}. Its real votes are secret." for each in secret if not each.is_live
        ]
        if run.has_unknowns:
            found.untried.insert(0, "Some values could not be worked out, and are left out.")
    return found


def _drop_secret_choices(game: Game) -> None:
    """Remove the secret votes and the answers to open questions, so that nothing that follows can depend on them."""
    for proposal in open_proposals(game):
        for vote in votes_on(game, proposal) if proposal.secret else ():
            game.state.remove(vote)
        proposal.kills, proposal.secret = [] if proposal.secret else proposal.kills, False
    for prompt in game.state.all(Prompt):
        prompt.answers = {}


def _vote(game: Game, proposal: Proposal, word: str) -> None:
    for player in schedule.yet_to_vote(game, proposal):
        votes.cast(game, player, proposal, word)


def _settle_dependencies(game: Game, proposal: Proposal, found: Forecast, versions: dict[Rule, int]) -> None:
    """Decide each open proposal that this one waits for in the way that this one needs, the earliest first."""
    needed, waiting_for = dict[Proposal, bool](), [proposal]
    while waiting_for:
        for number, passes in waiting_for.pop().requires.items():
            if (other := numbered(game, int(number))).is_live and other not in needed:
                needed[other] = passes
                waiting_for += [other] if passes else []
    for other in sorted(needed, key=lambda each: each.id):
        found.assumed.append(f"{other.capital_name} has {'passed' if needed[other] else 'failed'} first.")
        with game.entry("preview"):
            _vote(game, other, YES if needed[other] else NO)
            close_now(game, other, needed[other])
    versions |= {rule: rule.version_id for rule in game.law.book()}


def _pass(run: DryRun, proposal: Proposal, found: Forecast) -> None:
    """Close the vote with everyone who is silent in favour. If that would defeat the proposal, set its result."""
    game, forced = run.game, None
    if others := len(open_proposals(game)) - 1:
        found.assumed.append(f"It is decided before {count(others, 'other open proposal')}.")
    _vote(game, proposal, YES)
    run.look()

    def close() -> None:
        with game.entry("preview"):
            close_now(game, proposal, forced)
        if not forced and proposal.status != Status.PASSED:
            unmet = [line[2:] for line in proposal.result.splitlines() if line.startswith("✗")]
            raise Refusal(" ".join(unmet) or proposal.result)

    step = run.record(Step("If it passed now", game.now, (proposal.number,)), close)
    if step.refusal:
        found.assumed.append(f"It passes, although on those votes it would not. {step.refusal}")
        forced = True
        step = run.record(Step(step.words, game.now, step.moves), close)
    if step.refusal:
        raise Refusal(step.refusal)
    # The verdict and the roll call only repeat what was assumed.
    before, _, after = step.story.partition(f"{proposal.result}\n")
    step.story = "\n".join([*before.splitlines()[:-1], after]) if after else step.story


def _describe_untried(defined: Defined, excuse: str) -> str:
    """Name a definition that was not tried. One that only describes, such as a kind of proposal, is given in full."""
    if defined.blueprint.pure:
        return shorten(" ".join(line.strip() for line in defined.words), 400)
    return f"The {defined.blueprint.word} {echo(defined.name)}." + (f" {excuse}." if excuse else "")


class _Sequel:
    """This tries the rules that a proposal has just made or changed, as one story that moves forward in time."""

    def __init__(self, run: DryRun, rules: list[Rule], viewer: Player | None, last_id: int) -> None:
        game = self.game = run.game
        law = standing_effects(game)
        self.run, self.viewer, self.last_id = run, viewer, last_id
        self.triggers = [each for each in law.triggers if each.rule in rules and each.block.occasion]
        self.interventions = [each for each in law.interventions if each.rule in rules]
        self.formulas = [each for each in law.deciders if each.rule in rules]
        #: These have yet to be used. One that is refused is tried again later, as when it needs an election first.
        unused = (each for each in law.defined if each.rule in rules and not each.blueprint.lends)
        # Items go first, since an action may need one.
        self.unused = sorted(unused, key=lambda each: each.blueprint is not ITEM)
        self.searches = {each.key: Search(run, each, viewer, self._follow_up) for each in self.unused}
        self.fired: set[tuple[str, int]] = set()

    def play(self, found: Forecast) -> None:
        """Try everything that can be tried, and add what was assumed and what was not tried to the forecast."""
        run = self.run
        self._follow_up()
        self._use_definitions()
        for word in self._votes_to_try():
            self._try_a_proposal(word)
        for each in (*self.triggers, *self.interventions):
            if each.block.occasion and each.key not in run.blocks_run:
                search = self.searches[each.key] = Search(run, each.block.occasion, self.viewer, self._follow_up)
                if each.block.occasion.event.fact in {Act, Acted}:
                    search.about, search.refusals_only = each.key, each.block.body is None
                search.find()
        self._let_time_pass()
        if any(isinstance(move, str) for step in run.steps for move in step.moves):
            found.assumed.append("What follows “Suppose that” is made up for the example alone.")
        if run.steps[1:]:
            found.assumed.append(
                "Nothing else happens meanwhile: nobody acts or goes inactive, and no older timer runs."
            )
            found.untried.append("Any other players, amounts, answers or dice.")
        unused = (each for each in self.unused if not self.searches[each.key].was_refused)
        unrun = (each for each in (*self.triggers, *self.interventions) if each.key not in run.blocks_run)
        unfired = (each for each in run.own_timers() if (each.kind, each.subject_id) not in self.fired)
        untried = [
            *(_describe_untried(each, self.searches[each.key].excuse) for each in unused),
            *(f"{each.block.words[0].rstrip(':.')}. {self._excuse(each.key)}." for each in unrun),
            *(f"Later: {run.describe(each)}." for each in unfired),
            *(
                f"{each.words[0]} This has no example of its own."
                for each in self.formulas
                if each.formula.scope is not ballots
            ),
        ]
        if untried and self.game.phase is not Phase.RUNNING:
            untried.insert(0, f"Anything more, since the game is {'over' if self.game.record.ending else 'paused'}.")
        elif run.is_spent:
            untried.insert(0, "Anything more, since one preview can try only so much.")
        found.untried[:0] = untried

    def _excuse(self, key: str) -> str:
        return (key in self.searches and self.searches[key].excuse) or "This did not come up"

    def _use_definitions(self) -> None:
        for defined in list(self.unused):
            if self.run.can_go_on and self.searches[defined.key].find():
                self.unused.remove(defined)

    def _follow_up(self) -> None:
        """Fire the timers that are due at once, and answer the rules' new questions with their first options."""
        game, run, asked = self.game, self.run, set[Prompt]()
        kinds = *waiting.QUESTIONS, election
        while run.can_go_on:
            new = [each for kind in kinds for each in kind.open(game) if each.id > self.last_id and each not in asked]
            if due := [timer for timer in run.own_timers() if timer.due <= game.now]:
                run.fire(due[0], shown=True)
            elif new:
                asked.add(prompt := new[0])
                choice, people = next(iter(prompt.options), "1"), prompts.waiting(game, prompt)
                whoever = who(people[0]) if len(people) == 1 else "Everyone who is asked"
                step = Step(f"{whoever} answers {echo(choice, 80)}", game.now)
                if run.record(step, partial(self._answer, prompt, people, choice, step)).refusal:
                    run.steps.append(step)
            else:
                return

    def _answer(self, prompt: Prompt, people: list[Player], choice: str, step: Step) -> None:
        """Have each of these players give this answer, until the question closes, as a poll may before all have."""
        for count_so_far, player in enumerate(people):
            if not prompt.open:
                step.words += f", until it ends after {count(count_so_far, 'vote')}"
                return
            step.moves += (move := Play(player, answer, {"prompt": str(prompt.id), "choice": choice}),)
            self.run.make(move)

    def _votes_to_try(self) -> list[str]:
        """Return how everyone is to vote on each example proposal. Only rules about proposals get any."""
        events = [each.block.occasion.event for each in (*self.triggers, *self.interventions) if each.block.occasion]
        on_defeat = [
            each
            for each in events
            if each.fact is ProposalClosed and ("fails" in each.pattern or "defeat" in each.pattern)
        ]
        inputs = (given.type for each in self.unused for given in each.inputs.values())
        scopes = [each.scope for each in events if each not in on_defeat]
        scopes += [each.formula.scope for each in self.formulas]
        concerned = ballots in scopes or any("proposal" in kind for kind in inputs) or self._ordinary_kind()
        return [word for word, wanted in ((YES, concerned), (NO, on_defeat)) if wanted]

    def _ordinary_kind(self) -> Defined | None:
        """Return the definition that governs ordinary proposals, if it is among those yet to be tried."""
        ordinary = kinds.called(self.game, "")
        return next((each for each in self.unused if ordinary and each.key == ordinary.key), None)

    def _make_a_proposal(self) -> Proposal | None:
        """Have the first player who may make a proposal. If nobody may, show why, and try one that changes no rule."""
        game, run = self.game, self.run
        if not run.can_go_on:
            return None
        if ordinary := self._ordinary_kind():
            self.unused.remove(ordinary)
        people = sorted(active_humans(game), key=lambda each: each is not self.viewer)
        allowed = islice((each for each in people if not game.hooks.objection(Propose(each))), MOST_PLAYERS)
        authors = [*allowed] or people[:1]
        for kind in ("", "state"):
            refused = []
            for author in authors:
                step, made = run.propose(author, kind)
                if not step.refusal:
                    return made
                refused.append(step)
            run.steps += [each for each in refused[:1] if not kind and each not in run.steps[-1:]]
        return None

    def _try_a_proposal(self, word: str) -> None:
        """Have a player make a proposal, on which everyone votes this word before its vote is closed."""
        game, run = self.game, self.run
        made = self._make_a_proposal()
        if made is None:
            return
        # The votes on it are made up, and a trial's rules can read only votes that are not secret.
        made.secret = False
        self._use_definitions()
        if made.is_live and run.can_go_on:
            step = Step(f"Everyone votes {'for' if word == YES else 'against'} it, and voting closes", game.now)
            if run.record(step, partial(self._vote_and_close, made, word, step), with_notes=False).refusal:
                run.steps.append(step)
            self._follow_up()

    def _vote_and_close(self, proposal: Proposal, word: str, step: Step) -> None:
        game, barred = self.game, dict[Player, Refusal]()
        voters = schedule.yet_to_vote(game, proposal)
        for player in voters:
            if proposal.is_live and game.phase is Phase.RUNNING:
                move = Play(player, votes.vote, {"proposal": str(proposal.number), "word": word})
                try:
                    self.run.make(move)
                    step.moves += (move,)
                except Refusal as refusal:
                    barred[player] = refusal
                    step.forbidden_by |= game.scratch(interventions.Objections)
                    if len(barred) == len(voters):
                        step.moves = (move,)
                        raise
        if barred:
            step.words += f". But {everyone(list(barred))} can't vote: {next(iter(barred.values()))}".removesuffix(".")
        if proposal.is_live and game.phase is Phase.RUNNING:
            step.moves += (proposal.number,)
            with game.entry("preview"):
                close_now(game, proposal)

    def _let_time_pass(self) -> None:
        """Fire the rules' timers in order, until each has fired once. Only the first firing of each is shown."""
        run = self.run
        while run.can_go_on and (coming := run.own_timers()):
            keys = [(each.kind, each.subject_id) for each in coming]
            if self.fired.issuperset(keys):
                return
            first = keys[0] not in self.fired
            self.fired.add(keys[0])
            run.fire(coming[0], shown=first)
            if first:
                self._follow_up()
                self._use_definitions()
