"""Gathers what the site shows of each dispute: its judge, its verdict, and where any appeal stands."""

from bot.api import Game
from cogs.core.judges.cases import appeal
from cogs.core.site import book
from cogs.core.site.page import Values
from models import Dispute, Judgment, Player, Rule


def card(game: Game, dispute: Dispute) -> Values:
    own = "number", "question", "raised_at", "ruling", "verdict", "ruled_by", "ruled_at", "superseded", "rule_ids"
    case = game.state.find(Judgment, dispute.id)
    judge = game.state.get(Player, case.judge_id) if case else None
    return {name: getattr(dispute, name) for name in own} | {
        "address": f"rulings.html#dispute{dispute.number}",
        "raiser": game.state.need(Player, dispute.raiser_id).name,
        "rules": [book.link(game, game.state.need(Rule, each)) for each in dispute.rule_ids],
        "awaits": f" from {judge.name}" if judge else " by vote" if case else "",
        "appeal_until": appeal.due(game, case) if case else None,
        "objectors": [game.state.need(Player, each).name for each in case.overrulers] if case else [],
    }
