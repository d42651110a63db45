"""Finds the proposal on whose authority effects are running, long after it passed."""

from itertools import pairwise

from bot.effects.run_state import acting_rule, in_standing_rule, run_state
from bot.engine import lawmaking
from bot.engine.events import ChangeRule
from bot.engine.game import Game
from bot.engine.versions import REFERENCES_UPDATED
from models import Rule, RuleVersion


def proposal_behind(game: Game) -> int | None:
    """Return the number of the proposal that is being applied, or else of the one that wrote the running effects.

    It is None for an admin's effects, and for those that the game was founded with.
    """
    if game.citation and game.citation.proposal is not None:
        return game.citation.proposal
    culprit = next(reversed(run_state(game).running), None)
    return _author_of_effects(game, culprit) if isinstance(culprit, Rule) else culprit.proposal if culprit else None


def is_a_rules_doing(game: Game) -> bool:
    """Return whether the running effects belong to a rule, and were not just left waiting by a proposal or an admin."""
    return in_standing_rule(game) and acting_rule(game) is not None


def check_bypass(game: Game, rule: Rule | None) -> None:
    """Raise `Barred` if a rule forbids the running effects to set what this rule defines, or to decide what it does.

    A rule never bypasses itself, and is not bypassed by the proposal that is enacting it.
    """
    is_new = game.citation and rule in game.citation.enacted
    if rule and not (rule.repealed or is_new) and rule is not acting_rule(game):
        lawmaking.check_allowed(game, lawmaking.BYPASSED, rule)


def is_guarded_against(game: Game, actor: Rule, rule: Rule, *changes: str) -> bool:
    """Return whether `actor` would be forbidden any of these changes to `rule`.

    The guards are shown the proposal that wrote `actor`'s effects, whoever is acting now.
    """
    running, citation = run_state(game).running, game.citation
    running.append(actor)
    game.citation = None
    try:
        return actor is not rule and any(game.hooks.objection(ChangeRule(rule, each)) for each in changes)
    finally:
        running.pop()
        game.citation = citation


def _author_of_effects(game: Game, rule: Rule) -> int | None:
    def find() -> int | None:
        history = game.state.select(RuleVersion).where(RuleVersion.rule_id == rule.id).order_by(RuleVersion.id.desc())
        versions = game.state.query(history)
        for newer, older in pairwise(versions):
            # A renumbering can rewrite the references in a rule's effects, which does not make them its own.
            if newer.effects != older.effects and newer.event != REFERENCES_UPDATED:
                return newer.proposal
        return versions[-1].proposal

    return game.state.memo(("author of effects", rule.id), (RuleVersion,), find)
