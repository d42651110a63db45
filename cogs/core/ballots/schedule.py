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
from cogs.core.ballots import franchise, resolution, tally
from cogs.core.ballots.procedure import Procedure
from cogs.core.ballots.rules import CARD, ballots, made_for, open_proposals
from cogs.core.roster.rules import active_humans
from models import Ballot, Player, Proposal

#: This is JSON, and has the seconds by which effects have extended each of a ballot's proposals, by its id.
extensions = ballots.trait("extended by", "text", "", of="ballot", lent=False)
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
    proposals = on_ballot(game, ballot_id)
    if proposals[1:]:
        return f"proposals {listing(each.shown for each in proposals)}"
    return proposals[0].name if proposals else "no proposals"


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


def voting_ends(game: Game, proposal: Proposal) -> datetime:
    """Return when voting on an open proposal ends."""
    return ends_at(game, ballot_of(game, proposal))


def end_at(game: Game, ballot: Ballot, due: datetime) -> None:
    """Set when voting on the ballot ends, and move its reminder to match."""
    end_timer(ballot).start(game, ballot, due)
    notice = Procedure(game, ballot.kind_name).duration("voting.reminder")
    if notice and due - notice > game.clock:
        reminder.start(game, ballot, due - notice)
    else:
        reminder.cancel(game, ballot)


def is_weekly(game: Game, kind_name: str = "") -> bool:
    """Return whether new proposals join a weekly ballot, rather than each having a rolling vote."""
    return bool(Procedure(game, kind_name).value("voting.procedure") == "weekly")


def collecting(game: Game, kind_name: str = "") -> Ballot | None:
    """Return the weekly ballot that is taking new proposals of this kind, or None.

    A kind has ballots of its own only if its times differ from those of ordinary proposals.
    """
    own, usual = Procedure(game, kind_name), Procedure(game)
    shares = all(own.text(key) == usual.text(key) for key in ("voting.procedure", "voting.deadline", "voting.closes"))
    wanted = "" if shares else kind_name
    return next((each for each in game.state.all(Ballot) if each.collecting and each.kind_name == wanted), None)


def ballot_for_new_proposal(game: Game, kind_name: str = "") -> Ballot:
    weekly = is_weekly(game, kind_name)
    if weekly and (ballot := collecting(game, kind_name)):
        return ballot
    ballot = game.state.add(Ballot(weekly=weekly, collecting=weekly, kind_name=kind_name))
    (_start_weekly_timers if weekly else start_rolling)(game, ballot)
    return ballot


def start_rolling(game: Game, ballot: Ballot) -> None:
    end_at(game, ballot, game.clock + Procedure(game, ballot.kind_name).duration("voting.period"))


def discard(game: Game, ballot: Ballot) -> None:
    """Delete the ballot and cancel its timers."""
    for kind in (deadline, weekly_end, rolling_end, reminder):
        kind.cancel(game, ballot)
    extensions.set(game, ballot, "")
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
    settings = Procedure(game, ballot.kind_name)
    last_call = settings.week_time("voting.deadline").after(game.clock, game.zone)
    deadline.start(game, ballot, last_call)
    end_at(game, ballot, settings.week_time("voting.closes").after(last_call - timedelta(seconds=1), game.zone))


def open_next_week(game: Game, closed: Ballot | None = None) -> None:
    """Start the ballot that follows one which has stopped collecting. A kind's own starts with its next proposal."""
    if closed and closed.kind_name:
        return
    keep_a_ballot_collecting(game)
    ballot, usual = collecting(game), Procedure(game).week_time("voting.deadline")
    on_time = usual.after(game.clock - timedelta(seconds=1), game.zone) <= game.clock
    # If a pause or an admin moved the last deadline, this week is cut short to get back to the usual day.
    if ballot and (due := deadline.due(game, ballot)) and due - game.clock < timedelta(days=6) and not on_time:
        ballot.interrupted = True


@deadline.fires
def stop_collecting(game: Game, ballot_id: int) -> None:
    ballot = game.state.need(Ballot, ballot_id)
    ballot.collecting = False
    for proposal in on_ballot(game, ballot_id):
        game.show(CARD, proposal.id)
    open_next_week(game, ballot)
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
            reminder.start(game, ballot, max(due, ends - Procedure(game, ballot.kind_name).duration("voting.reminder")))


def yet_to_vote(game: Game, proposal: Proposal) -> list[Player]:
    """Return the active humans who have a vote on the proposal, and no vote, proxy or default of their own."""
    silent = [player for player in active_humans(game) if not resolution.has_a_vote_in(game, player, proposal)]
    return franchise.voters_among(game, proposal, silent)


def to_remind(game: Game, proposal: Proposal) -> list[Player]:
    """Return those who have yet to vote and would be allowed to."""
    return [each for each in yet_to_vote(game, proposal) if not franchise.is_forbidden_to_vote(game, each, proposal)]


@reminder.fires
def remind(game: Game, ballot_id: int) -> None:
    for proposal in on_ballot(game, ballot_id):
        if late := to_remind(game, proposal):
            ends = when(game, voting_ends(game, proposal))
            word, *others = {resolution.default_of_silence(game, each, proposal) for each in late}
            price = f" Silence counts as {tally.shown(game, word, proposal)}." if word and not others else ""
            game.say(f"⏰ {proposal.capital_name} closes {ends}. Yet to vote: {everyone(late)}.{price}", ping=late)


def check_may_nudge(game: Game, proposal: Proposal) -> None:
    """Refuse a player's reminder that comes too soon after the last one. Otherwise start the wait for the next."""
    if due := nudge_wait.due(game, proposal):
        raise Refusal(f"Its voters were reminded lately. The next reminder can go out {when(game, due)}.")
    nudge_wait.start(game, proposal, timedelta(hours=12))
