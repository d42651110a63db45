"""Lets players' rules end a vote early, keep it open, set its result, or make it depend on another."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Annotated, Any

from bot.api import Absent, Attempt, CardsOutdated, Game, LawChanged, Order, Refusal, Tick, Waits, lawmaking, when
from bot.api.effects import (
    check_bypass,
    decide,
    from_first_release,
    in_standing_rule,
    interventions,
    speaks,
    times,
)
from cogs.core.ballots import enactment, franchise, resolution, schedule, vote_options
from cogs.core.ballots.franchise import cited
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import (
    ANY_PROPOSAL,
    CARD,
    COUNTED,
    NO,
    STILL_OPEN,
    UNCOUNTED,
    YES,
    CardExtras,
    Conditions,
    Enacting,
    Finding,
    ProposalClosed,
    ProposalPosted,
    ProposalStruck,
    Status,
    about,
    ballots,
    numbered,
    open_proposals,
    votes_on,
    voting,
)
from cogs.core.roster.rules import Left, WentInactive
from models import Ballot, Proposal, Vote

HOUR = timedelta(hours=1)
_IN_THE_QUEUE = "It waits in the queue until the older proposals are resolved."
_TOO_LATE = (
    "An earlier proposal is usually decided before this one takes effect. Naming it in `adopt`, `reject` or a change "
    "to its voting then stops all of this one from being applied. `annul` works on one that has passed."
)
#: What a rule can order for a proposal, and the result that each forces.
DECREES = {"count": None, "pass": True, "fail": False}

review = ballots.timer("review", "The bot sees whether a vote can end", Tick.BALLOT, Waits.ON_A_PERSON)
review.subject = lambda game, proposal_id: game.state.need(Proposal, proposal_id).name

CLOSES_EARLY = ballots.formula(
    "voting closes|ends early if {value}",
    "voting closes early if proposal's ayes > count(players) / 2",
    "yes/no",
    **COUNTED,
).overrides("voting.early_close")
STAYS_OPEN = ballots.formula(
    "voting stays open if|while {value}", "voting stays open if proposal's ayes = proposal's nays", "yes/no", **COUNTED
).overrides("voting.procedure")
LASTS = ballots.formula(
    "voting lasts {value}", 'voting lasts if(proposal\'s kind = "repeal", 1 day, 3 days)', times.LENGTH, **STILL_OPEN
).overrides("voting.procedure", exclusive=True)
ORDER = ballots.formula(
    "proposals are resolved in order of {value}",
    "proposals are resolved in order of proposer's points",
    "number",
    **STILL_OPEN,
).overrides("ballots.voting", exclusive=True)
Undecided = Annotated[Proposal, UNCOUNTED]


@dataclass(frozen=True)
class CloseVoting(Attempt):
    """The vote on a proposal is about to end, other than by an admin's order or because the proposal is dropped."""

    proposal: Proposal


@interventions.forbiddable(ballots, "voting closes|ends", CloseVoting, **STILL_OPEN)
def _closing(game: Game, closing: CloseVoting) -> dict[str, Any]:
    return about(game, closing.proposal)


def check_may_close(game: Game, proposal: Proposal) -> None:
    """Raise `Barred` if a rule forbids the running effects to end the vote on this proposal."""
    is_an_admins = game.citation and game.citation.is_correction
    if not is_an_admins and (reason := game.hooks.objection(CloseVoting(proposal))):
        raise lawmaking.Barred(reason)


def _required(game: Game, proposal: Proposal) -> dict[Proposal, bool]:
    """Return the proposals that this one depends on, each with whether it has to pass or to fail."""
    return {numbered(game, int(number)): passes for number, passes in proposal.requires.items()}


def in_order(game: Game, proposals: list[Proposal]) -> list[Proposal]:
    """Return the proposals in the order in which they are resolved.

    They are sorted by the `ORDER` formula, lowest first, but each comes after any proposal that it depends on.
    """

    def measure(proposal: Proposal) -> Fraction:
        return next((value for _, value, _ in decide(game, ORDER, **about(game, proposal))), Fraction(0))

    waiting, ordered = sorted(proposals, key=measure), []
    while waiting:
        ordered.append(next(each for each in waiting if not any(str(one.number) in each.requires for one in waiting)))
        waiting.remove(ordered[-1])
    return ordered


def queue(game: Game) -> list[Proposal]:
    """Return the open proposals that are resolved in turn, the next first. A revision goes to the back."""
    queued = [each for each in open_proposals(game) if settings_for(game, each).text("voting.procedure") == "queue"]
    # One that waits for a proposal behind it would otherwise hold the queue up for ever.
    free = (each for each in queued if not any(other.is_live for other in _required(game, each)))
    return sorted(free, key=lambda each: each.posted_at)


def _waits_its_turn(game: Game, proposal: Proposal) -> bool:
    return settings_for(game, proposal).text("voting.procedure") == "queue" and proposal in queue(game)[1:]


def reason_to_wait(game: Game, proposal: Proposal, alongside: Iterable[Proposal] = ()) -> str | None:
    """Return why the proposal can't be counted yet, or None. `alongside` are the proposals being counted with it."""
    for other in _required(game, proposal):
        if other.is_live and other not in alongside:
            return f"It waits for the result of {other.name}."
    if _waits_its_turn(game, proposal):
        return _IN_THE_QUEUE
    held = decide(game, STAYS_OPEN, **about(game, proposal)) if speaks(game, STAYS_OPEN) else ()
    reason = next((cited(words, rule.shown) for rule, holds, words in held if holds), None)
    return reason or game.hooks.objection(CloseVoting(proposal))


def unless_held(game: Game) -> str:
    """Return the words that follow a vote's deadline if a rule can keep it open for longer."""
    return ", unless a rule keeps it open" if speaks(game, STAYS_OPEN) else ""


def keep_open(game: Game, proposal: Proposal, reason: str) -> None:
    """Keep the proposal open past its deadline, on a ballot of its own that tries to close every hour."""
    ballot = schedule.ballot_of(game, proposal)
    if ballot.weekly:
        alone = Ballot(weekly=False, collecting=False, proposal_ids=[proposal.id], kind_name=proposal.kind_name)
        ballot = game.state.add(alone)
        proposal.ballot_id = ballot.id
    schedule.rolling_end.start(game, ballot, HOUR)
    if proposal.held_open != reason:
        proposal.held_open = reason
        game.say(f"⏳ {proposal.capital_name} stays open. {reason}")
        game.show(CARD, proposal.id)


def is_ready(game: Game, proposal: Proposal) -> bool:
    """Return whether the proposal should be counted now, ahead of its timer."""
    return _is_due(game, proposal) and not reason_to_wait(game, proposal)


def _is_due(game: Game, proposal: Proposal) -> bool:
    """Return whether the proposal would be counted now if nothing held it open."""
    # An inactive decider has until the deadline to come back, so `voting.early_close` does not apply.
    decided = franchise.named_decider(game, proposal)
    ruling = decided and game.state.find(Vote, proposal.id, decided[0].id)
    option = vote_options.options(game).get(ruling.word) if ruling else None
    is_plain = option and not (vote_options.asks_for(option) or option.formulas.keys() & {"follows", "yes if", "no if"})
    settings = settings_for(game, proposal)
    early = settings.flag("voting.early_close")
    runs_its_time = not early and "voting.early_close" in settings.own
    return bool(
        proposal.held_open
        or (ruling and ruling.word in {YES, NO})
        or (option and is_plain and option.fields.get("counts as") in {YES, NO})
        or (early and not decided and not schedule.yet_to_vote(game, proposal))
        or (speaks(game, CLOSES_EARLY) and not runs_its_time and resolution.ends_the_vote(game, CLOSES_EARLY, proposal))
    )


def keep_watch(game: Game, proposal: Proposal) -> None:
    """Review the proposal at its next full hour of age, since what ends or holds a vote may depend on the time."""
    if review.row(game, proposal):
        return
    if speaks(game, CLOSES_EARLY) or (
        not proposal.held_open and _is_due(game, proposal) and reason_to_wait(game, proposal)
    ):
        review.start(game, proposal, HOUR - (game.clock - proposal.posted_at) % HOUR)


def look_again(game: Game) -> None:
    """Have the bot check whether any open vote can end. Call this after a change that may affect that.

    The check runs once the current action is over, so that no vote is counted in the middle of a rule or a trial.
    """
    next_up = queue(game)[:1]
    for proposal in open_proposals(game):
        if proposal in next_up or proposal.held_open or proposal.requires or speaks(game, CLOSES_EARLY):
            review.start(game, proposal, game.clock)


@ballots.on(ProposalClosed)
@ballots.on(ProposalStruck)
@ballots.on(LawChanged)
def review_open_votes(game: Game, _fact: ProposalClosed | ProposalStruck | LawChanged) -> None:
    look_again(game)
    for proposal in queue(game)[:1]:
        game.show(CARD, proposal.id)


@ballots.on(Left)
@ballots.on(WentInactive)
def stop_waiting_for_the_absent(game: Game, _gone: Left | WentInactive) -> None:
    for proposal in open_proposals(game):
        if settings_for(game, proposal).flag("voting.early_close") and votes_on(game, proposal):
            review.start(game, proposal, game.clock)


@ballots.answers(CardExtras)
def say_that_it_is_queued(game: Game, query: CardExtras) -> Iterable[str]:
    if not query.proposal.held_open and _waits_its_turn(game, query.proposal):
        yield _IN_THE_QUEUE


@ballots.on(ProposalPosted, Order.FIRST)
def start_a_proposals_timers(game: Game, posted: ProposalPosted) -> None:
    start_timers(game, posted.proposal)
    if posted.proposal.revision and queue(game):
        look_again(game)
        game.hooks.report(CardsOutdated())


def start_timers(game: Game, proposal: Proposal) -> None:
    """Give a vote that has just begun the length that the rules say, and watch for it to end early."""
    ballot, proposal.held_open = schedule.ballot_of(game, proposal), None
    # An author must not be able to shed an extension by revising.
    earliest = schedule.ends_at(game, ballot) if schedule.extensions.get(game, ballot) else game.clock
    if proposal.revision and not ballot.weekly:
        # Otherwise a last-minute revision would leave its author as the only voter.
        schedule.start_rolling(game, ballot)
    has_its_length = ballot.weekly or "voting.period" in settings_for(game, proposal).own
    for _, length, _ in () if has_its_length else decide(game, LASTS, **about(game, proposal)):
        schedule.end_at(game, ballot, game.clock + times.as_wait(min(length, Fraction(365 * times.UNITS["day"]))))
        break
    if earliest > max(game.clock, schedule.ends_at(game, ballot)):
        schedule.end_at(game, ballot, earliest)
    review.cancel(game, proposal)
    keep_watch(game, proposal)


@ballots.answers(Conditions)
def dependencies_are_met(game: Game, query: Conditions) -> Iterable[Finding]:
    for other, passes in _required(game, query.proposal).items():
        met = not other.is_live and (other.status == Status.PASSED) is passes
        ended = {Status.PASSED: "passed", Status.VOID: "is void"}.get(Status(other.status), f"was {other.status}")
        result = f"{'and' if met else 'but'} {other.name} {'is undecided' if other.is_live else ended}"
        yield Finding(met, f"It needs {other.name} to {'pass' if passes else 'fail'}, {result}.")


def is_earlier(game: Game, proposal: Proposal, other: Proposal) -> bool:
    """Return whether one proposal was made before another, which may be the stand-in for a revision or a new one."""
    posted = other if other.id else game.state.find(Proposal, other.number)
    return posted is None or proposal.id < posted.id


ONLY_EARLIER = (
    "A proposal can depend only on an earlier one. Put the line in the later of the two, or first pass the rule with a "
    "`needs` field, under “Proposals about proposals” in the manual of effects."
)


def _read_earlier(game: Game, typed: str) -> Proposal:
    if {"and", "or"} & set(typed.lower().split()):
        raise Refusal("Write an `only if proposal …` line for each proposal. All of them must go their way.")
    try:
        proposal: Proposal = ANY_PROPOSAL.read(game, typed)
    except Refusal as refusal:
        raise Refusal(f"{refusal} {ONLY_EARLIER}") from None
    return proposal


_EARLIER = ANY_PROPOSAL.but("An earlier proposal", read=_read_earlier)


def _lend_dependency(verb: str, passes: bool) -> None:
    @ballots.verb(
        f"only if [proposal] {{other}} {verb}",
        f"only if proposal 12 {verb}",
        declares=True,
        cost=1_000,
        words=lambda _, other: (
            f"This waits for {other.name}, and can pass only if that {verb}."
            if other.is_live
            else f"This can pass only if {other.name} {'passed' if passes else 'did not pass'}. That vote is over."
        ),
    )
    def depend(game: Game, other: Annotated[Proposal, _EARLIER]) -> None:
        if not isinstance(game.citation, Enacting) or game.citation.subject is None:
            raise Refusal("Only a proposal can depend on another.")
        subject = game.citation.subject
        if not subject.id and subject.requires.get(str(other.number), passes) is not passes:
            raise Refusal(f"{other.capital_name} can't both pass and fail. Keep one of the two lines.")
        subject.requires = subject.requires | {str(other.number): passes}
        if game.in_trial and passes and is_earlier(game, other, subject) and other.is_live and not other.applied:
            # Apply the other proposal in the trial, so that the later statements can use whatever it makes.
            enactment.carry_out(game, other)


_lend_dependency("passes", True)
_lend_dependency("fails", False)


def _to_step_in(game: Game, proposal: Proposal) -> Proposal:
    """Return the proposal, or refuse if effects may not end or extend its vote."""
    check_bypass(game, game.law.rule_for(voting))
    if not proposal.is_live:
        raise Absent(f"Voting on {proposal.name} is closed.")
    subject = game.citation.subject if isinstance(game.citation, Enacting) else None
    if subject and not subject.id and subject.kind_name == proposal.kind_name and is_earlier(game, proposal, subject):
        game.scratch(lawmaking.Notes).lines += [] if _TOO_LATE in game.scratch(lawmaking.Notes).lines else [_TOO_LATE]
    return proposal


def doubt_this_proposal(proposal: str, **_others: str) -> str | None:
    if proposal != "this proposal":
        return None
    return (
        "A proposal's effects run once its vote is over, so this could never work. To make it depend on another, write "
        "`only if proposal 12 passes`. In a block such as `when a player votes`, the proposal is called `proposal`."
    )


def _lend_decree(words: str, decree: str, gist: str) -> None:
    @ballots.verb(
        f"{words} {{proposal}}",
        f"{words} proposal 12",
        cost=500,
        words=lambda _, proposal: gist.format(proposal),
        doubt=doubt_this_proposal,
    )
    def order(game: Game, proposal: Undecided) -> None:
        citation = game.citation
        by = (
            citation.proposal_label or f"proposal {citation.proposal}" if citation and citation.proposal else "an admin"
        )
        check_may_close(game, _to_step_in(game, proposal))
        if proposal.decree and decree == "count":
            # The vote is ending already, and an order to count it must not undo an `adopt` or a `reject`.
            return
        proposal.decree = decree
        proposal.decreed_by = citation.reason if citation and in_standing_rule(game) else by
        review.start(game, proposal, game.clock)


_lend_decree("close voting on", "count", "Voting on {} ends, and it is counted.")
_lend_decree("adopt", "pass", "Voting on {} ends, and it passes whatever the votes.")
_lend_decree("reject", "fail", "Voting on {} ends, and it fails whatever the votes.")


@ballots.verb(
    "extend voting on {proposal} by {length}",
    "extend voting on proposal 12 by 1 day",
    cost=100,
    doubt=doubt_this_proposal,
)
def extend(game: Game, proposal: Undecided, length: Annotated[Fraction, times.LENGTH]) -> None:
    ballot = schedule.ballot_of(game, _to_step_in(game, proposal))
    if length <= 0:
        raise Absent("A vote can be extended only by more than no time. To end one sooner, use `close voting on`.")
    if not from_first_release(game):
        # A ballot is extended by the most that any one of its proposals is, and not by the sum.
        given = {key: Fraction(each) for key, each in json.loads(schedule.extensions.get(game, ballot) or "{}").items()}
        before = max(given.values(), default=Fraction(0))
        given[str(proposal.id)] = given.get(str(proposal.id), 0) + length
        schedule.extensions.set(game, ballot, json.dumps(given, default=str))
        length = max(given.values()) - before
    due = schedule.ends_at(game, ballot) + (times.as_wait(length) if length else timedelta(0))
    if due - game.clock > timedelta(days=365):
        raise Refusal("A vote can be at most a year from its end.")
    schedule.end_at(game, ballot, due)
    proposal.held_open = None
    game.say(f"Voting on {'the ballot of ' if ballot.weekly else ''}{proposal.name} now ends {when(game, due)}.")
    game.hooks.report(CardsOutdated())
