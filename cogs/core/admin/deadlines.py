"""Lets an admin correct ballots, prompts and timers."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated

from bot.api import (
    ANY_PLAYER,
    RUNNING,
    Arg,
    Caller,
    CardsOutdated,
    Field,
    Form,
    Game,
    Message,
    Option,
    Refusal,
    Typed,
    check_phase,
    choice,
    escape,
    everyone,
    literal,
    look_up,
    prompts,
    read_duration,
    read_moment,
    read_whole,
    span,
    timers,
    who,
)
from cogs.core.admin import reversal
from cogs.core.admin.rules import REASON_FIELD, Reason, Secret, Secrets, admin, correcting
from cogs.core.ballots import closing, enactment, reopening, schedule, tally
from cogs.core.ballots.rules import ANY_PROPOSAL, CARD, OPEN_PROPOSAL, Status, open_proposals
from cogs.core.questions.rules import PROMPT, as_options
from cogs.core.todo.rules import AdminTodo
from models import Ballot, Player, Prompt, Proposal, Timer

ProposalOrNextBallot = Annotated[
    Proposal | None, OPEN_PROPOSAL.but("Which proposal; leave this out for the next ballot to close")
]


def _next_ballot(game: Game) -> Ballot:
    ballots = game.state.all(Ballot)
    if not ballots:
        raise Refusal("No vote is under way.")
    return min(ballots, key=lambda ballot: schedule.ends_at(game, ballot))


@admin.admin("admin.close", "End voting now and count", RUNNING)
def close(game: Game, caller: Caller, reason: Reason, proposal: ProposalOrNextBallot = None) -> None:
    with correcting(
        game,
        caller,
        f"closes {proposal.name if proposal else 'the ballot'} now",
        reason,
        credited=False,
    ):
        if proposal:
            closing.close_alone(game, proposal)
        else:
            closing.close_ballot(game, _next_ballot(game))


@admin.admin("admin.force", "Set a proposal's result, whatever the votes")
def force(
    game: Game,
    caller: Caller,
    proposal: Annotated[Proposal, ANY_PROPOSAL],
    result: Annotated[str, choice("Its result, or reopen it for a new vote", "pass", "fail", "reopen")],
    reason: Reason,
) -> Message | str | None:
    if proposal.decided_elsewhere:
        raise Refusal(f"{proposal.capital_name} was decided before the game moved in, so it is only a record.")
    if result == "reopen":
        check_phase(game, RUNNING)
        with correcting(game, caller, f"reopens {proposal.name}", reason):
            reopening.reopen(game, proposal)
        return None
    passes, overruling = result == "pass", reversal.overruling_of(game, proposal)
    if proposal.applied and passes and proposal.status == Status.PASSED:
        raise Refusal(f"{proposal.capital_name} has already passed and been applied.")
    # An earlier release may have made an applied proposal fail, without offering its reversal.
    if not passes and proposal.status not in {Status.OPEN, Status.PASSED} and (overruling or not proposal.applied):
        raise Refusal(f"{proposal.capital_name} is already {proposal.status}.")
    with correcting(
        game, caller, f"rules that {proposal.name} {'passes' if passes else 'fails'}", reason, credited=False
    ):
        if proposal.status == Status.OPEN:
            closing.close_alone(game, proposal, passes)
            return None
        proposal.status, proposal.trouble = (Status.PASSED if passes else Status.DEFEATED).value, None
        proposal.result += "\nAn admin later set this result."
        proposal.tally = proposal.tally or "passed by an admin"
        game.show(CARD, proposal.id)
        if passes and not proposal.applied and not (overruling and overruling.outcome == reversal.Outcome.REVERSED):
            enactment.apply(game, proposal)
            proposal.law_mark = game.state.last_id
    if not passes:
        return reversal.overrule(game, proposal)
    if overruling:
        reversal.lift(game, overruling)
    return (
        f"{proposal.capital_name} now counts as passed. The rewards of its first result stand. "
        "`/admin apply` can correct them."
    )


@admin.admin("admin.extend", "Give a vote more time")
def extend(
    game: Game,
    caller: Caller,
    by: Annotated[timedelta, Arg("How much, such as: 24 hours", lambda _, typed: read_duration(typed))],
    reason: Reason,
    proposal: ProposalOrNextBallot = None,
) -> None:
    ballot = schedule.ballot_of(game, proposal) if proposal else _next_ballot(game)
    what = f"voting on {proposal.name}" if proposal and not ballot.weekly else "voting on the ballot"
    with correcting(game, caller, f"extends {what} by {span(by)}", reason):
        schedule.end_at(game, ballot, schedule.ends_at(game, ballot) + by)
        game.say(f"It now ends {timers.when(game, schedule.ends_at(game, ballot))}.")
        game.hooks.report(CardsOutdated())


@admin.admin("admin.settle", "Answer a question for a player, or end the wait for it", RUNNING)
def settle(
    game: Game,
    caller: Caller,
    prompt: Annotated[Prompt, PROMPT.but("Which question", options=lambda game, _: as_options(prompts.in_play(game)))],
    reason: Reason,
    answer: Annotated[str, literal("The answer; leave this out to treat the time as up", 80)] = "",
    player: Annotated[Player | None, ANY_PLAYER.but("Whose answer, if it waits on several")] = None,
) -> None:
    if prompt not in prompts.in_play(game):
        raise Refusal("That question is closed.")
    waiting = prompts.waiting(game, prompt)
    if not answer:
        with correcting(game, caller, f"ends the wait for {everyone(waiting) if waiting else 'a side vote'}", reason):
            prompts.finish(game, prompt)
        return
    if not waiting:
        raise Refusal("Everyone has answered. Leave out `answer` to count it now.")
    if player is None and len(waiting) > 1:
        raise Refusal(f"That waits on {everyone(waiting)}. Name the `player`.")
    player = player or waiting[0]
    with correcting(game, caller, f"answers a question for {who(player)}", reason):
        chosen = prompts.answer(game, prompt, player, answer)
        game.tell(player, f"An admin answered **{escape(chosen)}** for you.")


def _is_secret(game: Game, timer: Timer) -> bool:
    """Return whether the timer's length was drawn at random, which makes its due time a secret."""
    return game.library.timers[timer.kind].draw is not None


def _awake_timers(game: Game) -> list[Timer]:
    """Return the timers that are awake: failed ones first, then by due time, with the secret ones last."""
    awake = (timer for timer in game.state.all(Timer) if timer.asleep_since is None)
    # Sorting the secret timers by due time would reveal something of when they fire.
    return sorted(
        awake, key=lambda timer: (timer.failure is None, (1, timer.id) if _is_secret(game, timer) else (0, timer.due))
    )


def _timer_options(game: Game, _player: Player | None) -> Iterable[Option]:
    for timer in _awake_timers(game):
        left = (
            "at a secret time" if _is_secret(game, timer) else f"in {span(max(timer.due - game.clock, timedelta(0)))}"
        )
        state = "failed" if timer.failure else left
        yield Option(str(timer.id), f"{timers.describe(game, timer)} ({state})")


def _read_timer(game: Game, typed: str) -> Timer:
    if typed.isdecimal():
        if (timer := game.state.get(Timer, read_whole(typed))) in _awake_timers(game) and timer:
            return timer
        raise Refusal("That timer is no longer running.")
    return look_up(typed, ((timers.describe(game, each), each) for each in _awake_timers(game)), "timer", by_word=True)


WHEN = Arg(
    "Such as: now, in 3 hours, Saturday 23:59, or 2026-03-01 18:00",
    lambda game, typed: read_moment(typed, game.clock, game.zone),
)


@admin.admin("admin.timer", "Move a timer, or retry one that failed", says="moves a timer")
def timer(
    game: Game,
    caller: Caller,
    timer: Annotated[Timer, Arg("Which timer", _read_timer, _timer_options)],
    reason: Reason,
    to: Annotated[datetime | None, WHEN] = None,
) -> None:
    if to is None and timer.failure is None:
        raise Refusal("Say when to move it `to`, such as: now, or: in 3 hours.")
    deed = f"{'retries' if timer.failure else 'moves'} the timer “{escape(timers.describe(game, timer))}”"
    timer.due, timer.failure = to or game.clock, None
    with correcting(game, caller, f"{deed}, now due {timers.when(game, timer.due)}", reason):
        game.hooks.report(CardsOutdated())


@timer.form(unless=("reason",))
def timer_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    chosen = _read_timer(game, str(typed["timer"]))
    to = Field(
        "to", "When", str(typed.get("to", "now" if chosen.failure else "")), required=True, hint=WHEN.description
    )
    return Form(
        "Retry the timer" if chosen.failure else "Move the timer",
        (to, REASON_FIELD),
        timer.name,
        {"timer": str(chosen.id)},
    )


@admin.answers(AdminTodo)
def failed_timers(game: Game, _query: AdminTodo) -> Iterable[Message]:
    for each in _awake_timers(game):
        if each.failure:
            text = f"The timer “{escape(timers.describe(game, each))}” failed: {each.failure}"
            yield Message(text, buttons=(timer.form_button("Retry", timer=each.id),))


@admin.answers(Secrets)
def secret_votes_and_answers(game: Game, _query: Secrets) -> Iterable[Secret]:
    for proposal in open_proposals(game):
        if proposal.secret:
            votes = tally.roll_call(game, tally.count_votes(game, proposal))
            yield Secret(f"votes on {proposal.name}", "\n".join(votes))
    for prompt in prompts.in_play(game):
        if prompt.answers:
            given = {game.state.need(Player, int(each)): answer for each, answer in prompt.answers.items()}
            name = f"answers of {', '.join(player.name for player in given)}"[:70] + f" (question {prompt.id})"
            yield Secret(name, "\n".join(f"{who(player)}: {escape(answer)}" for player, answer in given.items()))
