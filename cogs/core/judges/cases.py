"""Puts a dispute before a judge or a vote, and takes it on to a ruling or to the next judge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from bot.api import (
    NOT_ENDED,
    Button,
    Fact,
    Form,
    Game,
    Message,
    Option,
    Order,
    Refusal,
    Typed,
    Waits,
    echo,
    one_line,
    prompts,
    shorten,
    who,
)
from bot.api.effects import answers
from cogs.core.judges import rules
from cogs.core.judges.rules import Panel, judges
from cogs.core.roster.rules import Leaving
from cogs.core.rulebook import disputes
from cogs.core.rulebook.disputes import DISPUTE, Cited, DisputeRaised, Reasons, Ruled, Verdict
from cogs.core.todo.rules import Todo
from models import Dispute, Judgment, Player, Prompt

_USUAL_VOTE = timedelta(days=3)

hearing = judges.prompt("hearing", "A judge's time is up")
poll = judges.prompt("poll", "The vote on a dispute closes")
appeal = judges.timer("appeal", "A ruling becomes final", waits=Waits.ON_A_PERSON)
# Games stored it under this name when only Classic had appeals.
appeal.name = "turns.appeal"
appeal.subject = lambda game, case_id: f"dispute {dispute_of(game, game.state.need(Judgment, case_id)).number}"
admin_deadline = judges.timer("admin_deadline", "An admin's ruling is due", waits=Waits.ON_A_PERSON)
admin_deadline.subject = lambda game, dispute_id: f"dispute {game.state.need(Dispute, dispute_id).number}"


@dataclass(frozen=True)
class JudgeAssigned(Fact):
    """A player has become the judge of a dispute."""

    dispute: Dispute
    judge: Player


@dataclass(frozen=True)
class JudgeLate(Fact):
    """A judge has let their deadline pass."""

    dispute: Dispute
    judge: Player


@dataclass(frozen=True)
class JudgeRecused(Fact):
    """A judge has stepped down from a dispute, or a rule has taken it from them. Lateness is `JudgeLate` instead."""

    dispute: Dispute
    judge: Player


@dataclass(frozen=True)
class Decided(Fact):
    """A judge or a vote has ruled on a case, which stays open until the ruling is final."""

    case: Judgment


def dispute_of(game: Game, case: Judgment) -> Dispute:
    return game.state.need(Dispute, case.dispute_id)


def judge_of(game: Game, case: Judgment) -> Player | None:
    """Return the case's judge, or None if a vote or an admin decides it."""
    return game.state.get(Player, case.judge_id)


def questions_on(game: Game, dispute: Dispute) -> list[Prompt]:
    """Return the open prompts that ask for a ruling on a dispute."""
    return [*hearing.open(game, dispute), *poll.open(game, dispute)]


def open_without_a_judge(game: Game, dispute: Dispute, passed_over: Sequence[int] = ()) -> Judgment:
    """Open a case that a vote, an admin or the default verdict decides. Its ruling can be appealed like any other."""
    return game.state.add(Judgment(dispute_id=dispute.id, judge_id=0, passed_over=list(passed_over)))


def close(game: Game, case: Judgment) -> None:
    """Stop waiting for a ruling or an appeal in this case."""
    for prompt in questions_on(game, dispute_of(game, case)):
        prompts.withdraw(game, prompt)
    appeal.cancel(game, case)
    game.state.remove(case)


def _wait_for_an_admin(game: Game, dispute: Dispute) -> None:
    """Give the admins the deadline that the rules give a judge, if there is one."""
    if within := rules.length(game, rules.DUE, dispute):
        admin_deadline.start(game, dispute, within)


@admin_deadline.fires
def handle_a_late_admin(game: Game, dispute_id: int) -> None:
    dispute = game.state.need(Dispute, dispute_id)
    if not _decide_by_default(game, dispute, "No admin ruled in time."):
        game.alert(f"The ruling on dispute {dispute.number} is overdue: `/admin ruling`.")


@judges.on(Ruled)
def stop_waiting_for_an_admin(game: Game, ruled: Ruled) -> None:
    admin_deadline.cancel(game, ruled.dispute)


def put_before(game: Game, dispute: Dispute, panel: Panel | None, passed_over: Sequence[int]) -> None:
    """Open a case before a judge or a vote. If `panel` is None, call an admin instead."""
    if panel is None:
        game.alert(f"Nobody is left to judge dispute {dispute.number}, so it needs an admin: `/admin ruling`.")
        _wait_for_an_admin(game, dispute)
        return
    admin_deadline.cancel(game, dispute)
    game.hooks.step(50)
    if panel.is_vote:
        open_without_a_judge(game, dispute, passed_over)
    else:
        judge_id = panel.players[0].id
        game.state.add(Judgment(dispute_id=dispute.id, judge_id=judge_id, passed_over=[*passed_over, judge_id]))
    within, verdicts = rules.length(game, rules.DUE, dispute), disputes.verdicts(game, dispute)
    about = f"dispute {dispute.number}{f' (rule {panel.rule.shown})' if panel.rule else ''}"
    about += f": {echo(shorten(one_line(dispute.question), 300), 300)}"
    if panel.is_vote:
        question = f"⚖️ A vote is to decide {about}"
        poll.ask(
            game, panel.players, question, verdicts or ["Yes", "No"], subject=dispute, within=within or _USUAL_VOTE
        )
    else:
        question = f"⚖️ {who(panel.players[0])} is to judge {about}"
        hearing.ask(game, panel.players, question, verdicts, subject=dispute, within=within)
        game.hooks.report(JudgeAssigned(dispute, panel.players[0]))


def pass_on(game: Game, case: Judgment) -> None:
    """Close a case, and put its dispute before whoever is next."""
    dispute = dispute_of(game, case)
    close(game, case)
    put_before(game, dispute, rules.choose(game, dispute, case.passed_over, judge_of(game, case)), case.passed_over)


def is_left_unassigned(game: Game, case: Judgment, fact: Fact) -> bool:
    """Let rules hear at once that a case has lost its judge. Return False if one of them assigned it to another."""
    judge_id, case.judge_id = case.judge_id, 0
    with game.savepoint():
        game.hooks.report(fact)
    if game.state.get(Judgment, case.id):
        case.judge_id = judge_id
    return bool(game.state.get(Judgment, case.id))


@judges.on(DisputeRaised, Order.FINALLY)
def find_a_judge(game: Game, raised: DisputeRaised) -> None:
    if game.state.find(Judgment, raised.dispute.id) or raised.dispute.ruling is not None:
        return
    if rules.players_judge(game):
        bench = rules.bench(game)
        barred = [each.id for each in bench.barred] if bench else []
        put_before(game, raised.dispute, rules.choose(game, raised.dispute, barred, None), barred)
    else:
        _wait_for_an_admin(game, raised.dispute)


def awaiting(game: Game, dispute: Dispute) -> Judgment:
    """Return the dispute's case, or refuse unless it awaits a ruling from a judge or a vote."""
    case = game.state.find(Judgment, dispute.id)
    if case is None or dispute.ruling is not None:
        raise Refusal(f"Dispute {dispute.number} is not before a judge.")
    return case


def _case_before(game: Game, player: Player, dispute: Dispute) -> Judgment:
    case = awaiting(game, dispute)
    if (sitting := judge_of(game, case)) is None:
        raise Refusal(f"Dispute {dispute.number} is for a vote to decide. If you have one to cast, it is in `/todo`.")
    if sitting is not player:
        raise Refusal(f"Dispute {dispute.number} is for {who(sitting)} to judge.")
    return case


def docket(game: Game, player: Player | None) -> list[Dispute]:
    """Return the disputes that await this player's ruling as their judge."""
    theirs = (dispute_of(game, case) for case in game.state.all(Judgment) if player and case.judge_id == player.id)
    return [dispute for dispute in theirs if dispute.ruling is None]


def _own_cases(game: Game, player: Player | None) -> list[Option]:
    return disputes.as_options(docket(game, player))


Own = Annotated[Dispute, DISPUTE.but("Which dispute", options=_own_cases)]


def _decide(game: Game, case: Judgment, by: Player | str, verdict: str, text: str, cited: Cited = None) -> None:
    dispute = dispute_of(game, case)
    for prompt in questions_on(game, dispute):
        prompts.withdraw(game, prompt)
    disputes.record_ruling(game, dispute, by, text, cited, verdict)
    game.hooks.report(Decided(case))


@judges.action("judge", "As the judge, rule on a dispute", phases=NOT_ENDED, weight=0.5)
def judge(game: Game, player: Player, dispute: Own, text: Reasons, rules: Cited = None, verdict: Verdict = "") -> None:
    case = _case_before(game, player, dispute)
    _decide(game, case, player, disputes.read_verdict(game, dispute, verdict), text, rules)


@judge.form(unless=("text",))
def judgment_form(game: Game, player: Player, typed: Typed) -> Form:
    dispute = DISPUTE.read(game, typed["dispute"])
    _case_before(game, player, dispute)
    fields = disputes.ruling_fields(game, dispute, typed)
    return Form(f"Judge dispute {dispute.number}", fields, judge.name, {"dispute": str(dispute.number)})


def stand_aside(game: Game, case: Judgment, sitting: Player) -> None:
    """Announce that a judge is recused, and find another."""
    dispute = dispute_of(game, case)
    game.say(f"⚖️ {who(sitting)} is recused from dispute {dispute.number}.")
    if is_left_unassigned(game, case, JudgeRecused(dispute, sitting)):
        pass_on(game, case)


@judges.action("recuse", "Step down from judging a dispute", phases=NOT_ENDED, weight=0.1)
def recuse(game: Game, player: Player, dispute: Own) -> str:
    asked = [prompt for prompt in poll.open(game, dispute) if player in prompts.waiting(game, prompt)]
    if asked:
        game.say(f"⚖️ {who(player)} stays out of the vote on dispute {dispute.number}.")
        prompts.excuse(game, asked[0], player)
    else:
        stand_aside(game, _case_before(game, player, dispute), player)
    return f"You are recused from dispute {dispute.number}."


def _buttons(dispute: Dispute) -> tuple[Button, ...]:
    return judge.form_button("Give a ruling", dispute=dispute.number), recuse.button("Recuse", dispute=dispute.number)


hearing.buttons = lambda game, prompt: _buttons(game.state.need(Dispute, prompt.subject_id))


def _decide_by_default(game: Game, dispute: Dispute, why: str) -> bool:
    """Give the default verdict, and return whether the rules have one."""
    verdict = shorten(one_line(rules.said(game, rules.DEFAULT_VERDICT, dispute) or ""), disputes.LONGEST_VERDICT)
    if verdict:
        case = game.state.find(Judgment, dispute.id) or open_without_a_judge(game, dispute)
        _decide(game, case, "The bot", verdict, f"{why} This is the default verdict.")
    return bool(verdict)


@hearing.finished
def end_the_hearing(game: Game, prompt: Prompt) -> None:
    """Handle a judge who is late, has lost their seat, or had an admin answer for them."""
    dispute = game.state.need(Dispute, prompt.subject_id)
    case = awaiting(game, dispute)
    sitting = game.state.need(Player, case.judge_id)
    if verdict := prompts.answer_of(prompt, sitting.id):
        _decide(game, case, sitting, verdict, "No reasons were given.")
        return
    if prompt.asked:
        game.say(f"⚖️ {who(sitting)} has not ruled on dispute {dispute.number} in time.", ping=[sitting])
        if not is_left_unassigned(game, case, JudgeLate(dispute, sitting)):
            return
    if not (prompt.asked and _decide_by_default(game, dispute, "The judge was late.")):
        pass_on(game, case)


@poll.finished
def count_the_vote(game: Game, prompt: Prompt) -> None:
    """Give the verdict that has the most votes. A tie goes to the default verdict, or else to an admin."""
    dispute = game.state.need(Dispute, prompt.subject_id)
    case, voters = awaiting(game, dispute), (game.state.need(Player, each) for each in prompt.asked)
    cast = {voter: prompts.answer_of(prompt, voter.id) for voter in voters if voter.seat}
    game.say("\n".join([f"⚖️ The vote on dispute {dispute.number} is over.", *answers.roll_call(prompt.options, cast)]))
    votes = Counter(filter(None, cast.values()))
    leaders = [verdict for verdict in votes if votes[verdict] == max(votes.values())]
    if len(leaders) == 1:
        _decide(game, case, "A vote", leaders[0], f"It had {votes[leaders[0]]} of {votes.total()} votes cast.")
    elif not _decide_by_default(game, dispute, "No verdict had the most votes."):
        close(game, case)
        game.alert(f"No verdict had the most votes, so dispute {dispute.number} needs an admin: `/admin ruling`.")
        _wait_for_an_admin(game, dispute)


@judges.on(Leaving)
def replace_a_judge_who_leaves(game: Game, leaving: Leaving) -> None:
    for dispute in docket(game, leaving.player):
        pass_on(game, awaiting(game, dispute))


@judges.answers(Todo)
def cases_with_no_prompt(game: Game, query: Todo) -> Iterable[Message]:
    """List the cases that an earlier release opened. Any other has a prompt, which `/todo` lists anyway."""
    for dispute in docket(game, query.player):
        if not hearing.open(game, dispute):
            text = f"You are to judge dispute {dispute.number}: {echo(dispute.question, 300)}"
            yield Message(text, buttons=_buttons(dispute))
