"""Decides which ballot a proposal is on, and keeps each ballot's deadlines and reminders."""

from datetime import datetime, timedelta

from bot.api import (
    CardsOutdated,
    Game,
    Interrupted,
    LawChanged,
    Refusal,
    SettingChanged,
    Tick,
    TimerKind,
    Waits,
    everyone,
    listing,
    when,
)
from cogs.core.ballots import franchise, resolution
from cogs.core.ballots.rules import CARD, ballots, made_for, open_proposals
from cogs.core.roster.rules import active_humans
from models import Ballot, Player, Proposal

#: `deadline.due(game, ballot)` is when a weekly ballot stops taking proposals.
deadline = ballots.timer("deadline", "The ballot stops taking proposals", Tick.DEADLINE, Waits.BY_APPOINTMENT)
weekly_end = ballots.timer("weekly_end", "The weekly ballot closes", Tick.BALLOT, Waits.BY_APPOINTMENT)
rolling_end = ballots.timer("rolling_end", "Voting ends", Tick.BALLOT, Waits.ON_A_PERSON)
reminder = ballots.timer("reminder", "Voters are reminded", Tick.DEADLINE)
nudge_wait = ballots.timer("nudge_wait", "Players may send another reminder")


def on_ballot(game: Game, ballot_id: int) -> list[Proposal]:
    """Return the ballot's proposals that are still open."""
    return [proposal for proposal in open_proposals(game) if proposal.ballot_id == ballot_id]


def _list_proposals(game: Game, ballot_id: int) -> str:
    numbers = [str(proposal.number) for proposal in on_ballot(game, ballot_id)]
    return f"{'proposals' if numbers[1:] else 'proposal'} {listing(numbers)}" if numbers else "no proposals"


deadline.subject = weekly_end.subject = rolling_end.subject = reminder.subject = _list_proposals


def ballot_of(game: Game, proposal: Proposal) -> Ballot:
    """Return the ballot that an open proposal is on. A rolling vote has a ballot of its own."""
    return game.state.need(Ballot, proposal.ballot_id)


def end_timer(ballot: Ballot) -> TimerKind:
    return weekly_end if ballot.weekly else rolling_end


def ends_at(game: Game, ballot: Ballot) -> datetime:
    """Return when voting on the ballot ends."""
    due = end_timer(ballot).due(game, ballot)
    assert due is not None
    return due


def end_at(game: Game, ballot: Ballot, due: datetime) -> None:
    """Set when voting on the ballot ends, and move its reminder to match."""
    end_timer(ballot).start(game, ballot, due)
    notice = game.settings.duration("voting.reminder")
    if notice and due - notice > game.clock:
        reminder.start(game, ballot, due - notice)
    else:
        reminder.cancel(game, ballot)


def is_weekly(game: Game) -> bool:
    """Return whether new proposals join a weekly ballot, rather than each having a rolling vote."""
    return bool(game.settings.value("voting.procedure") == "weekly")


def collecting(game: Game) -> Ballot | None:
    """Return the weekly ballot that is taking new proposals, or None."""
    return next((ballot for ballot in game.state.all(Ballot) if ballot.collecting), None)


def ballot_for_new_proposal(game: Game) -> Ballot:
    if is_weekly(game) and (ballot := collecting(game)):
        return ballot
    ballot = game.state.add(Ballot(weekly=False, collecting=False))
    start_rolling(game, ballot)
    return ballot


def start_rolling(game: Game, ballot: Ballot) -> None:
    end_at(game, ballot, game.clock + game.settings.duration("voting.period"))


def discard(game: Game, ballot: Ballot) -> None:
    """Delete the ballot and cancel its timers."""
    for kind in (deadline, weekly_end, rolling_end, reminder):
        kind.cancel(game, ballot)
    game.state.remove(ballot)


@ballots.on_start
def keep_a_ballot_collecting(game: Game) -> None:
    """Make sure that exactly one ballot takes proposals if voting is weekly. Otherwise drop an empty weekly ballot."""
    ballot = collecting(game)
    if game.record.started_at is None:
        return
    if is_weekly(game) and ballot is None:
        _start_weekly_timers(game, game.state.add(Ballot(weekly=True, collecting=True)))
    elif not is_weekly(game) and ballot and not made_for(game, ballot):
        discard(game, ballot)


def _start_weekly_timers(game: Game, ballot: Ballot) -> None:
    last_call = game.settings.week_time("voting.deadline").after(game.clock, game.zone)
    deadline.start(game, ballot, last_call)
    end_at(game, ballot, game.settings.week_time("voting.closes").after(last_call - timedelta(seconds=1), game.zone))


def open_next_week(game: Game) -> None:
    keep_a_ballot_collecting(game)
    ballot = collecting(game)
    # If a pause or an admin moved the last deadline, this week is cut short to get back to the usual day.
    if ballot and (due := deadline.due(game, ballot)) and due - game.clock < timedelta(days=6):
        ballot.interrupted = True


@deadline.fires
def stop_collecting(game: Game, ballot_id: int) -> None:
    game.state.need(Ballot, ballot_id).collecting = False
    for proposal in on_ballot(game, ballot_id):
        game.show(CARD, proposal.id)
    open_next_week(game)
    game.show_status()


@ballots.on(SettingChanged)
def follow_the_settings(game: Game, changed: SettingChanged) -> None:
    if changed.key.startswith(("voting.", "proposals.")):
        keep_a_ballot_collecting(game)
        if changed.key in {"voting.deadline", "voting.closes"} and (ballot := collecting(game)):
            _start_weekly_timers(game, ballot)
            ballot.interrupted = True
        game.hooks.report(CardsOutdated())


@ballots.on(LawChanged)
def follow_the_law(game: Game, _changed: LawChanged) -> None:
    keep_a_ballot_collecting(game)


@ballots.on(Interrupted)
def excuse_the_week(game: Game, _interrupted: Interrupted) -> None:
    """Mark the week as interrupted, so that rules don't penalise players for it."""
    if ballot := collecting(game):
        ballot.interrupted = True


@ballots.on(Interrupted)
def keep_reminders_near_their_deadlines(game: Game, _interrupted: Interrupted) -> None:
    for ballot in game.state.all(Ballot):
        due, ends = reminder.due(game, ballot), end_timer(ballot).due(game, ballot)
        if due and ends:
            reminder.start(game, ballot, max(due, ends - game.settings.duration("voting.reminder")))


def yet_to_vote(game: Game, proposal: Proposal) -> list[Player]:
    """Return the active humans who have a vote on the proposal, and no vote, proxy or default of their own."""
    silent = [player for player in active_humans(game) if not resolution.has_a_vote_in(game, player, proposal)]
    return franchise.voters_among(game, proposal, silent)


@reminder.fires
def remind(game: Game, ballot_id: int) -> None:
    for proposal in on_ballot(game, ballot_id):
        if late := yet_to_vote(game, proposal):
            ends = when(game, ends_at(game, ballot_of(game, proposal)))
            game.say(f"⏰ Proposal {proposal.number} closes {ends}. Yet to vote: {everyone(late)}.", ping=late)


def check_may_nudge(game: Game, proposal: Proposal) -> None:
    """Refuse a player's reminder that comes too soon after the last one. Otherwise start the wait for the next."""
    if due := nudge_wait.due(game, proposal):
        raise Refusal(f"Its voters were reminded lately. The next reminder can go out {when(game, due)}.")
    nudge_wait.start(game, proposal, timedelta(hours=12))
