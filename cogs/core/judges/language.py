"""Lends disputes to the effects language: their parts, what happens to them, and the statements that move them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any

from bot.api import Absent, Fact, Game, Order, Value, who
from bot.api.effects import LIST, times
from cogs.core.judges import cases
from cogs.core.judges.appeals import Overruled, RulingFinal
from cogs.core.judges.cases import JudgeAssigned, JudgeLate, JudgeRecused
from cogs.core.judges.rules import Panel, judges
from cogs.core.rulebook import disputes
from cogs.core.rulebook.disputes import DISPUTE_TYPE, DisputeRaised, Ruled
from models import Dispute, Judgment, Player, Rule

Which = Annotated[Dispute, DISPUTE_TYPE]


def _judge(game: Game, dispute: Dispute) -> Player | None:
    case = game.state.find(Judgment, dispute.id)
    return cases.judge_of(game, case) if case and dispute.ruling is None else disputes.ruling_judge(game, dispute)


class _Closed(dict[Dispute, Overruled | RulingFinal]):
    """This scratch value holds the rulings whose end is being heard, since their cases are gone by then."""


@judges.on(Overruled, Order.FIRST)
@judges.on(RulingFinal, Order.FIRST)
def remember_the_ruling(game: Game, fact: Overruled | RulingFinal) -> None:
    game.scratch(_Closed)[fact.dispute] = fact


@judges.on(Overruled, Order.FINALLY)
@judges.on(RulingFinal, Order.FINALLY)
def forget_the_ruling(game: Game, fact: Overruled | RulingFinal) -> None:
    game.scratch(_Closed).pop(fact.dispute, None)


def _objectors(game: Game, dispute: Dispute) -> list[Player]:
    case, closed = game.state.find(Judgment, dispute.id), game.scratch(_Closed).get(dispute)
    ids = closed.objector_ids if closed else case.overrulers if case else ()
    return [player for each in ids if (player := game.state.need(Player, each)).seat]


@judges.values(DISPUTE_TYPE)
def parts_of_a_dispute(_game: Game) -> Iterable[Value]:
    yield Value(("number",), "number", lambda _, dispute: Fraction(dispute.number))
    yield Value(("caller",), "player", lambda game, dispute: game.state.need(Player, dispute.raiser_id))
    yield Value(("question",), "text", lambda _, dispute: dispute.question)
    yield Value(("raised",), times.TIME, lambda _, dispute: times.of_moment(dispute.raised_at))
    yield Value(("rules",), LIST + "rule", lambda game, it: [game.state.need(Rule, each) for each in it.rule_ids])
    yield Value(("judge",), "player", _judge)
    yield Value(("verdict",), "text", lambda game, dispute: game.scratch(_Closed).get(dispute, dispute).verdict)
    yield Value(("appeals",), "number", lambda _, dispute: Fraction(len(dispute.superseded)))
    yield Value(("objectors",), LIST + "player", _objectors)


@judges.values("game")
def lists_of_disputes(_game: Game) -> Iterable[Value]:
    kind = LIST + DISPUTE_TYPE
    yield Value(("disputes",), kind, lambda game, _: list(game.state.all(Dispute)), listed=False, gives_way=True)
    yield Value(("open disputes",), kind, lambda game, _: disputes.unsettled(game), listed=False, gives_way=True)


def _lend(pattern: str, fact: type[Fact]) -> None:
    # A new dispute gets its judge only once rules have had the chance to assign it.
    judged = {} if fact is DisputeRaised else {"judge": "player"}

    @judges.event(pattern, fact, dispute=DISPUTE_TYPE, caller="player", **judged)
    def bind(game: Game, happened: Any) -> dict[str, Any]:
        dispute = happened.dispute
        judge = happened.judge if hasattr(happened, "judge") else _judge(game, dispute)
        return {"dispute": dispute, "caller": game.state.need(Player, dispute.raiser_id), "judge": judge}


_lend("a dispute is opened", DisputeRaised)
_lend("a judge is assigned", JudgeAssigned)
_lend("a judge is late", JudgeLate)
_lend("a judge is recused", JudgeRecused)
_lend("a dispute is judged", Ruled)
_lend("a ruling is overruled", Overruled)
_lend("a ruling becomes final", RulingFinal)


@judges.verb("assign {dispute} to {player}", "assign dispute 1 to Ann", cost=100)
def assign(game: Game, dispute: Which, player: Player) -> None:
    if dispute.ruling is not None:
        raise Absent(f"Dispute {dispute.number} has been ruled on.")
    if not (player.seat and player.human):
        raise Absent(f"{who(player)} can't judge: that takes a person with a seat.")
    case = game.state.find(Judgment, dispute.id)
    # A judge who is only replaced has done nothing to be barred from an appeal.
    barred = [each for each in case.passed_over if each != case.judge_id] if case else []
    if case:
        if (sitting := cases.judge_of(game, case)) is player:
            return
        cases.close(game, case)
        if sitting:
            game.say(f"{who(sitting)} is no longer to judge dispute {dispute.number}.")
    cases.put_before(game, dispute, Panel([player], None), barred)


@judges.verb("recuse the judge of {dispute}", "recuse the judge of dispute 1", cost=100)
def recuse_the_judge(game: Game, dispute: Which) -> None:
    case = game.state.find(Judgment, dispute.id)
    sitting = cases.judge_of(game, case) if case and dispute.ruling is None else None
    if not (case and sitting):
        raise Absent(f"Dispute {dispute.number} is not before a judge.")
    cases.stand_aside(game, case, sitting)
