"""Tells the simulator's judges how to rule, and checks what must stay true of cases whatever they do."""

from collections.abc import Iterable
from random import Random

from bot.api import Game
from cogs.core.judges import cases
from cogs.core.judges.rules import judges
from cogs.core.rulebook import disputes
from models import Dispute, Judgment, Player


@cases.judge.sample
def _random_ruling(game: Game, player: Player, random: Random) -> dict[str, str] | None:
    for dispute in cases.docket(game, player):
        verdict = random.choice(disputes.verdicts(game, dispute) or [""])
        return {"dispute": str(dispute.number), "text": "So be it.", "verdict": verdict}
    return None


@judges.invariant
def every_case_will_move_on(game: Game) -> Iterable[str]:
    for case in game.state.all(Judgment):
        dispute, sitting = cases.dispute_of(game, case), cases.judge_of(game, case)
        if (dispute.ruling is None) == bool(cases.appeal.row(game, case)):
            yield f"dispute {dispute.number} has a ruling that will never be final, or an appeal with no ruling"
        if dispute.ruling is None and not (sitting.seat if sitting else cases.poll.open(game, dispute)):
            yield f"dispute {dispute.number} is before nobody"
        if case.judge_id in case.overrulers:
            yield f"the judge of dispute {dispute.number} is overruling themselves"
    asked = [prompt.subject_id for prompt in (*cases.hearing.open(game), *cases.poll.open(game))]
    for dispute in (game.state.need(Dispute, each) for each in asked):
        if dispute.ruling is not None or asked.count(dispute.id) > 1 or not game.state.find(Judgment, dispute.id):
            yield f"players are asked about dispute {dispute.number}, which does not wait on them"
