"""Plays a proposal out: closes its vote, and then tries what its rules let players do and what they schedule."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from bot.api import Game, Refusal, count, echo, prompts, shorten, who
from bot.api.effects import Defined, Occasion, isolation, standing_effects, waiting
from cogs.core.ballots import schedule, votes
from cogs.core.ballots.authoring import propose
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
from cogs.core.holdings.rules import held
from cogs.core.offices.tenure import election
from cogs.core.preview.dry_run import DryRun, Step, close_now
from cogs.core.preview.rules import Example, Examples, Play
from cogs.core.questions.rules import answer
from cogs.core.roster.rules import active_humans
from models import Phase, Player, Prompt, Proposal, Rule

#: An example is tried with this many players before it is shown as refused.
_MOST_PLAYERS = 4


@dataclass
class Forecast:
    """A forecast holds what a preview tried, what it assumed and what it left untried, all in Markdown."""

    #: The first step is the closing of the vote.
    steps: list[Step] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    untried: list[str] = field(default_factory=list)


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
        _drop_secret_choices(game)
        _settle_dependencies(game, proposal, found, versions)
        run, last_id = DryRun(game), game.state.last_id
        found.steps = run.steps
        _pass(run, proposal, found)
        rules = [rule for rule in game.law.book() if rule.scripted and versions.get(rule) != rule.version_id]
        _Sequel(run, rules, viewer, last_id).play(found)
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
    ordered = (each for each in open_proposals(game) if each.decree)
    found.untried += [f"The end of voting on {each.name}, which follows at once." for each in ordered]


def _describe_untried(defined: Defined) -> str:
    """Name a definition that was not tried. One that only describes, such as a kind of proposal, is given in full."""
    if defined.blueprint.pure:
        return shorten(" ".join(line.strip() for line in defined.words), 400)
    return f"The {defined.blueprint.word} {echo(defined.name)}."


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
        self.unused = [each for each in law.defined if each.rule in rules and not each.blueprint.lends]
        self.refused: set[str] = set()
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
                self._try(each.block.occasion, each.key)
        self._let_time_pass()
        if run.steps[1:]:
            found.assumed.append(
                "Nothing else happens meanwhile: nobody acts or goes inactive, and no older timer runs."
            )
            found.untried.append("Any other players, amounts, answers or dice.")
        unused = (each for each in self.unused if each.key not in self.refused)
        unrun = (each for each in (*self.triggers, *self.interventions) if each.key not in run.blocks_run)
        unfired = (each for each in run.own_timers() if (each.kind, each.subject_id) not in self.fired)
        untried = [
            *(_describe_untried(each) for each in unused),
            *(f"{each.block.words[0].rstrip(':.')}. This did not come up." for each in unrun),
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

    def _pairs(self, subject: Defined | Occasion) -> Iterator[tuple[Player, Player]]:
        """Yield players to try something with, each with another as the target, the likeliest to be allowed first."""
        game, people = self.game, active_humans(self.game)
        power = subject.formulas.get("power of") if isinstance(subject, Defined) else None
        holder = isolation.worked_out(game, subject.rule, power, {}) if power and isinstance(subject, Defined) else None
        cost = subject.fields.get("cost", {}) if isinstance(subject, Defined) else {}
        # An item may have several prices, of which the first is the usual one.
        prices = (cost if isinstance(cost, dict) else cost[0]).items()

        def unlikely(player: Player) -> tuple[bool, bool, bool]:
            return player is not holder, any(held(game, player, it) < n for it, n in prices), player is not self.viewer

        for player in sorted(people, key=unlikely)[:_MOST_PLAYERS]:
            yield player, people[(people.index(player) + 1) % len(people)]

    def _try(self, subject: Defined | Occasion, key: str) -> bool:
        """Try the subject's examples with the first player who is allowed to. Return whether anyone was.

        If nobody is, the first refusal becomes a step, but only the first time.
        """
        run, first_refusal = self.run, None
        for player, other in self._pairs(subject) if run.can_go_on else ():
            done = len(run.steps)
            refusal = self._attempt_all(subject, player, other)
            if run.steps[done:]:
                run.steps += [refusal] if refusal else []
                return True
            first_refusal = first_refusal or refusal
        if first_refusal and key not in self.refused:
            self.refused.add(key)
            # A `forbid` and its `allow` are tried with the same example.
            run.steps += [] if first_refusal in run.steps[-1:] else [first_refusal]
        return False

    def _attempt_all(self, subject: Defined | Occasion, player: Player, other: Player) -> Step | None:
        """Attempt the subject's examples in order with this player. Return the step that was refused, if any."""
        for example in self.game.hooks.ask(Examples(subject, player, other)):
            if (step := self.run.attempt(example)).refusal:
                return step
            if (
                isinstance(subject, Defined)
                and subject.limit
                and subject.limit.objection(self.game, subject.key, player)
            ):
                again = self.run.attempt(example._replace(words="And again, straight away"))
                self.run.steps += [again] if again.refusal else []
            self._follow_up()
        return None

    def _use_definitions(self) -> None:
        for defined in list(self.unused):
            if self._try(defined, defined.key):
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
        concerned = ballots in scopes or any("proposal" in kind for kind in inputs)
        return [word for word, wanted in ((YES, concerned), (NO, on_defeat)) if wanted]

    def _try_a_proposal(self, word: str) -> None:
        """Have a player make a proposal, on which everyone votes this word before its vote is closed."""
        game, run = self.game, self.run
        people = sorted(active_humans(game), key=lambda each: each is not self.viewer)
        author = next((each for each in people if not game.hooks.objection(Propose(each))), None)
        if not (people and run.can_go_on):
            return
        author, earlier = author or people[0], open_proposals(game)
        move = Play(author, propose, {"text": f"This is example {len(run.steps)}."})
        step = run.attempt(Example(f"{who(author)} makes a proposal", (move,)))
        made = next((each for each in open_proposals(game) if each not in earlier), None)
        if made is None:
            run.steps += [step] if step.refusal else []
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
        game = self.game
        for player in schedule.yet_to_vote(game, proposal):
            if proposal.is_live and game.phase is Phase.RUNNING:
                step.moves += (move := Play(player, votes.vote, {"proposal": str(proposal.number), "word": word}),)
                self.run.make(move)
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
