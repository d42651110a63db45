"""Keeps a ruling open to appeal for as long as the rules say, and lets the players overrule it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from bot.api import NOT_ENDED, Button, Fact, Game, Message, Option, Refusal, echo, everyone, when, who, whole
from bot.api.effects import decide
from cogs.core.judges import cases, rules
from cogs.core.judges.cases import Decided, appeal, dispute_of
from cogs.core.judges.rules import judges
from cogs.core.roster.rules import Left, WentInactive, active_humans
from cogs.core.rulebook import disputes
from cogs.core.rulebook.disputes import DISPUTE, RuledByAdmin
from cogs.core.todo.rules import Todo
from models import Dispute, Judgment, Phase, Player

_USUAL_PERIOD = timedelta(days=3)


@dataclass(frozen=True)
class Overruled(Fact):
    """A ruling has been set aside on appeal. `judge` is the player who gave it, if one did."""

    dispute: Dispute
    judge: Player | None
    verdict: str
    objector_ids: tuple[int, ...]


@dataclass(frozen=True)
class RulingFinal(Fact):
    """A ruling can no longer be appealed."""

    dispute: Dispute
    verdict: str
    objector_ids: tuple[int, ...]


def _period(game: Game, case: Judgment) -> timedelta | None:
    """Return how long the case's ruling can be appealed, or None if it is final at once."""
    dispute = dispute_of(game, case)
    # A judge is replaced on appeal, but a vote or an admin is not, so appeals against those could go on for ever.
    if game.phase is Phase.ENDED or (dispute.superseded and not case.judge_id):
        return None
    if rules.said(game, rules.APPEALABLE, dispute) is not None:
        return rules.length(game, rules.APPEALABLE, dispute)
    usual = _USUAL_PERIOD if rules.presumes_appeals(game) else None
    return next((bench.appeal for bench in game.hooks.ask(rules.Benches()) if case.judge_id), usual)


def _terms(game: Game, case: Judgment) -> str:
    until = when(game, appeal.due(game, case) or game.clock)
    for rule, _, words in decide(game, rules.OVERRULED, dispute=dispute_of(game, case)):
        return f"Players can overrule this until {until}, by rule {rule.shown}: {words}"
    return f"The {'other ' if case.judge_id else ''}players can overrule this, unanimously, until {until}."


def _button(game: Game, case: Judgment) -> Button:
    return overrule.button("Overrule", "bad", dispute=dispute_of(game, case).number, judgment=case.id)


@judges.on(Decided)
def open_to_appeal(game: Game, decided: Decided) -> None:
    case = game.state.get(Judgment, decided.case.id)
    # A rule that heard of the ruling may have had it overruled already.
    if case is None:
        return
    if period := _period(game, case):
        appeal.start(game, case, period)
        game.post(Message(_terms(game, case), buttons=(_button(game, case),)))
    else:
        make_the_ruling_final(game, case.id)


@appeal.fires
def make_the_ruling_final(game: Game, case_id: int) -> None:
    case = game.state.need(Judgment, case_id)
    dispute = dispute_of(game, case)
    game.state.remove(case)
    game.hooks.report(RulingFinal(dispute, dispute.verdict, tuple(case.overrulers)))


@judges.on(RuledByAdmin)
def an_admin_takes_the_case(game: Game, ruled: RuledByAdmin) -> None:
    if case := game.state.find(Judgment, ruled.dispute.id):
        cases.close(game, case)
    game.hooks.report(Decided(cases.open_without_a_judge(game, ruled.dispute, case.passed_over if case else ())))


def _open_to(game: Game, player: Player | None) -> list[Judgment]:
    """Return the cases whose rulings this player can still vote to overrule."""
    appealable = (case for case in game.state.all(Judgment) if appeal.due(game, case))
    return [case for case in appealable if not player or player.id not in (case.judge_id, *case.overrulers)]


def _appealable(game: Game, player: Player | None) -> list[Option]:
    return disputes.as_options(dispute_of(game, case) for case in _open_to(game, player))


@judges.action("overrule", "Vote to overrule a ruling", phases=NOT_ENDED, weight=0.3)
def overrule(
    game: Game,
    player: Player,
    dispute: Annotated[Dispute, DISPUTE.but("Which dispute", options=_appealable)],
    judgment: Annotated[int | None, whole("The ruling that the button was for", hidden=True)] = None,
) -> str:
    case = game.state.find(Judgment, dispute.id)
    if case is None or dispute.ruling is None or judgment not in {None, case.id}:
        raise Refusal(f"That ruling on dispute {dispute.number} is no longer open to be overruled.")
    if player.id == case.judge_id:
        raise Refusal("A judge has no vote on overruling themselves.")
    if player.id not in case.overrulers:
        case.overrulers = [*case.overrulers, player.id]
        game.note(f"{who(player)} votes to overrule the ruling on dispute {dispute.number}.")
    return _count_objections(game, case)


@judges.on(Left)
@judges.on(WentInactive)
def stop_waiting_for_the_absent(game: Game, _gone: Left | WentInactive) -> None:
    for case in _open_to(game, None) if game.phase in NOT_ENDED else ():
        if game.state.get(Judgment, case.id) and any(each.id in case.overrulers for each in active_humans(game)):
            _count_objections(game, case)


def _count_objections(game: Game, case: Judgment) -> str:
    """Set the ruling aside if enough players object, and return what to tell the last of them."""
    dispute = dispute_of(game, case)
    is_enough = rules.said(game, rules.OVERRULED, dispute)
    needed = [each for each in active_humans(game) if each.id not in (case.judge_id, *case.overrulers)]
    if is_enough is None and needed:
        return f"Your vote is in. Overruling also takes {everyone(needed)}."
    if is_enough is False:
        return f"Your vote is in, but the ruling stands so far. {_terms(game, case)}"
    game.say(f"⚖️ The ruling on dispute {dispute.number} is overruled.")
    overruled = Overruled(dispute, disputes.ruling_judge(game, dispute), dispute.verdict, tuple(case.overrulers))
    disputes.set_aside(dispute)
    if cases.is_left_unassigned(game, case, overruled):
        cases.pass_on(game, case)
    return "It is overruled."


@judges.answers(Todo)
def rulings_to_consider(game: Game, query: Todo) -> Iterable[Message]:
    for case in _open_to(game, query.player):
        dispute = dispute_of(game, case)
        ruled = f"The ruling on dispute {dispute.number} is {echo(disputes.in_full(dispute), 300)}."
        yield Message(f"{ruled}\n{_terms(game, case)}", buttons=(_button(game, case),))
