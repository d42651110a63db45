"""Ends voting: counts every proposal of a ballot, then hands out the rewards, and only then applies any change."""

from bot.api import Game, Order, TurnEnded, echo, who
from bot.api.effects import isolation, watching
from cogs.core.ballots import enactment, schedule, tally, timing
from cogs.core.ballots.rules import (
    CARD,
    BallotClosed,
    ProposalClosed,
    ProposalStruck,
    Status,
    Tally,
    TurnKeepers,
    VotingEnds,
    advance_turn,
    author_of,
    ballots,
    drop_leavers_votes,
    made_for,
    open_proposals,
    votes_on,
)
from cogs.core.roster.rules import Leaving
from models import Ballot, Draft, Phase, Proposal


@schedule.weekly_end.fires
@schedule.rolling_end.fires
def close_on_time(game: Game, ballot_id: int) -> None:
    ballot, due = game.state.need(Ballot, ballot_id), list[Proposal]()
    for proposal in schedule.on_ballot(game, ballot_id):
        with isolation.separate_event(game):
            reason = None if proposal.decree else timing.reason_to_wait(game, proposal, due)
        if reason:
            timing.keep_open(game, proposal, reason)
        else:
            due.append(proposal)
    if ballot.weekly or due:
        close_ballot(game, ballot)


@timing.review.fires
def close_if_ready(game: Game, proposal_id: int) -> None:
    proposal = game.state.need(Proposal, proposal_id)
    if proposal.is_live and (proposal.decree or timing.is_ready(game, proposal)):
        close_alone(game, proposal)
    elif proposal.is_live:
        timing.keep_watch(game, proposal)


def close_ballot(game: Game, ballot: Ballot, forced: bool | None = None) -> None:
    """Count and apply the ballot's open proposals now, and report `BallotClosed`.

    Pass True or False as `forced` to pass or defeat them all, whatever the votes.
    """
    if ends_a_turn := not game.hooks.ask(TurnKeepers()):
        advance_turn(game)
    if ballot.collecting:
        ballot.collecting, ballot.interrupted = False, True
        schedule.open_next_week(game, ballot)
    _count_and_apply(game, schedule.on_ballot(game, ballot.id), forced)
    made = made_for(game, ballot)
    if ballot in game.state.all(Ballot):
        schedule.discard(game, ballot)
    game.hooks.report(BallotClosed(ballot, made))
    if ends_a_turn:
        game.hooks.report(TurnEnded(game.record.turn))
    game.hooks.settle()
    game.show_status()


def close_alone(game: Game, proposal: Proposal, forced: bool | None = None) -> None:
    """Count and apply one proposal ahead of time. The rest of a weekly ballot stays open.

    Pass True or False as `forced` to pass or defeat it, whatever the votes.
    """
    ballot = schedule.ballot_of(game, proposal)
    if ballot.weekly:
        _count_and_apply(game, [proposal], forced)
    else:
        close_ballot(game, ballot, forced)


def _count_and_apply(game: Game, proposals: list[Proposal], forced: bool | None) -> None:
    proposals = timing.in_order(game, proposals)
    for proposal in proposals:
        with isolation.separate_event(game):
            game.hooks.report(VotingEnds(proposal, forced is not None or proposal.decree in {"pass", "fail"}))
            game.hooks.settle()
    counted = [_count(game, proposal, forced) for proposal in proposals if proposal.status == Status.OPEN]
    for proposal, votes in counted:
        game.new_post()
        _announce(game, proposal)
        with isolation.separate_event(game):
            game.hooks.report(ProposalClosed(proposal, votes))
            game.hooks.settle()
    if counted[1:]:
        game.new_post()
    _apply_in_turn(game, [proposal for proposal, _ in counted])


def _apply_in_turn(game: Game, decided: list[Proposal]) -> None:
    """Apply those that passed. Wins and conditions are tested before each."""
    was_over, passed = None, [each for each in decided if each.status == Status.PASSED]
    fallen = list[Proposal]()
    for proposal in decided:
        if proposal.status == Status.PASSED:
            watching.end_a_part(game)
            # If the ballot's rewards ended the game, the proposals that earned them still take effect.
            was_over = game.phase is Phase.ENDED if was_over is None else was_over
        gone = (each for each in passed if each.status == Status.VOID or each in fallen)
        needed = next((each for each in gone if proposal.requires.get(str(each.number))), None)
        why = needed and f"it needs {needed.name}, which does not stand"
        why = "the game ended before its turn came" if game.phase is Phase.ENDED and not was_over else why
        if proposal.status == Status.PASSED and why:
            game.say(said := f"{proposal.capital_name} has no effect, since {why}.")
            proposal.result += f"\n{said}"
            fallen.append(proposal)
        elif proposal.status == Status.PASSED:
            with isolation.separate_event(game):
                enactment.apply(game, proposal)
        proposal.law_mark = game.state.last_id


def _count(game: Game, proposal: Proposal, forced: bool | None) -> tuple[Proposal, Tally]:
    """Count the votes, and store the result on the proposal."""
    with isolation.separate_event(game):
        votes = tally.count_votes(game, proposal)
    _keep_votes(proposal, votes)
    with isolation.separate_event(game):
        findings, by = tally.judge(game, proposal, votes), "an admin"
    if forced is None and proposal.decree:
        forced, by = timing.DECREES[proposal.decree], proposal.decreed_by
    passed = all(finding.met for finding in findings) if forced is None else forced
    checks = (f"{'✓' if finding.met else '✗'} {finding.working}" for finding in findings)
    working = "\n".join(checks) if forced is None else f"{by[0].upper()}{by[1:]} set this result."
    proposal.tally = tally.summary(game, votes) + ("" if forced is None else f" (result set by {by})")
    proposal.result = "\n".join([*tally.roll_call(game, votes), working])
    _mark_decided(game, proposal, Status.PASSED if passed else Status.DEFEATED)
    return proposal, votes


def _keep_votes(proposal: Proposal, votes: Tally) -> None:
    own = {player: [vote.word] for player, vote in votes.chosen.items() if vote.clauses}
    proposal.counted = [
        [vote.player.id, vote.word, str(vote.weight), *own.get(vote.player, ())] for vote in votes.votes
    ]
    said = {player.id: vote.comment for player, vote in votes.chosen.items() if vote.comment}
    proposal.commenters, proposal.comments = list(said), list(said.values())


def _announce(game: Game, proposal: Proposal) -> None:
    mark, verdict = ("✅", "passes") if proposal.status == Status.PASSED else ("❌", "is defeated")
    author = author_of(game, proposal)
    game.say(f"{mark} **{proposal.capital_name} {verdict}**: {echo(proposal.title, 100)}, by {who(author)}.")
    game.say(proposal.result)


def _mark_decided(game: Game, proposal: Proposal, status: Status) -> None:
    drop_leavers_votes(game, proposal)
    for vote in votes_on(game, proposal):
        vote.open = False
    timing.review.cancel(game, proposal)
    proposal.status, proposal.decided_at, proposal.law_mark = status.value, game.now, game.state.last_id
    game.show(CARD, proposal.id)


def strike(game: Game, proposal: Proposal, status: Status, why: str) -> None:
    """End a proposal at once with this status, uncounted, and announce `why`.

    Its votes are deleted, so secret votes are never shown. Open ones are kept on the proposal, for effects to read.
    """
    if not proposal.secret:
        _keep_votes(proposal, tally.count_votes(game, proposal))
    for vote in votes_on(game, proposal):
        game.state.remove(vote)
    proposal.result = why
    _mark_decided(game, proposal, status)
    game.say(why)
    ballot = schedule.ballot_of(game, proposal)
    if not ballot.weekly:
        schedule.discard(game, ballot)
    game.hooks.report(ProposalStruck(proposal))


@ballots.on(Leaving, Order.FIRST)
def void_a_leavers_business(game: Game, leaving: Leaving) -> None:
    for proposal in open_proposals(game):
        if proposal.author_id == leaving.player.id:
            strike(game, proposal, Status.VOID, f"{proposal.capital_name} is void, since its author has left.")
        game.show(CARD, proposal.id)
    for draft in game.state.all(Draft):
        if draft.author_id == leaving.player.id:
            game.state.remove(draft)
