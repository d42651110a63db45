"""Plays a proposal out: closes its vote, and then tries what its rules let players do and what they schedule."""

from dataclasses import dataclass, field

from bot.api import Game, Refusal, count, prompts
from cogs.core.ballots import schedule, timing, votes
from cogs.core.ballots.rules import (
    NO,
    YES,
    Status,
    numbered,
    open_proposals,
    votes_on,
)
from cogs.core.preview import lockout
from cogs.core.preview.dry_run import DryRun, Step, close_now
from cogs.core.preview.sequel import Sequel
from models import Player, Prompt, Proposal, Rule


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
        found, versions = Forecast(), _running_effects(game)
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
        already = lockout.warning(run)
        _pass(run, proposal, found)
        warning = lockout.warning(run)
        rules = [rule for rule, effects in _running_effects(game).items() if versions.get(rule) != effects]
        sequel = Sequel(run, rules, viewer, last_id)
        sequel.play(found.assumed, found.untried)
        found.warning = "" if warning == already or sequel.can_legislate else warning
        found.assumed += [
            f"Nobody has voted on {each.name}. Its real votes are secret." for each in secret if not each.is_live
        ]
        if run.has_unknowns:
            found.untried.insert(0, "Some values could not be worked out, and are left out.")
    return found


def _running_effects(game: Game) -> dict[Rule, str]:
    """Return the source of each rule's standing effects. A rule in which it stays the same has nothing new to try."""
    return {rule: game.law.version(rule).effects for rule in game.law.book() if rule.scripted and not rule.suspended}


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


def _settle_dependencies(game: Game, proposal: Proposal, found: Forecast, versions: dict[Rule, str]) -> None:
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
    versions |= _running_effects(game)


def _pass(run: DryRun, proposal: Proposal, found: Forecast) -> None:
    """Close the vote with everyone who is silent in favour. If that would defeat the proposal, set its result."""
    game, forced = run.game, None
    if others := len(open_proposals(game)) - 1:
        found.assumed.append(f"It is decided before {count(others, 'other open proposal')}.")
    _vote(game, proposal, YES)
    with game.simulation(), game.entry("preview"):
        if reason := timing.reason_to_wait(game, proposal):
            found.assumed.append(f"Voting closes, although in play it would stay open for now. {reason}")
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
