"""Decides what it takes to adopt a rule change, and numbers proposals and rules."""

from collections.abc import Iterable

from bot.api import AddMutableRule, Game, Order, count, figure, lawmaking
from cogs.classic.turns.rules import order, round_number, turns
from cogs.core.ballots import kinds
from cogs.core.ballots.rules import (
    YES,
    Conditions,
    Finding,
    NewProposalNumber,
    NewRuleNumber,
    ProposalKind,
    Rehearsed,
    RuleAltered,
    Tally,
    Verdict,
)
from cogs.core.ballots.tally import shown
from cogs.core.rulebook.rules import Transmute
from models import Rule

immutability, unanimity = turns.rules["immutability"], turns.rules["unanimity"]
most_mutable, numbering = turns.rules["most_mutable"], turns.rules["numbering"]


def needs_unanimity(game: Game) -> bool:
    """Return whether the game is still in the opening rounds, when every proposal needs a unanimous vote."""
    early = round_number.get(game) <= game.settings.whole("turns.unanimous_rounds")
    return unanimity.in_force(game) and order.in_force(game) and early


def _check_unanimity(game: Game, tally: Tally, what: str) -> Finding:
    ayes, cast = tally.total(YES), sum(map(tally.total, tally.words))
    return Finding(
        0 < ayes == cast, f"{figure(ayes)} {shown(game, YES)} of {count(cast, 'vote')}; {what} takes unanimity."
    )


@unanimity.answers(Verdict)
def all_must_agree_at_first(game: Game, query: Verdict) -> Iterable[Finding]:
    if needs_unanimity(game):
        met, working = _check_unanimity(game, query.tally, f"round {round_number.get(game)}")
        yield Finding(met, unanimity.cite(game, working))


@unanimity.answers(Rehearsed)
def warn_of_an_unused_threshold(game: Game, tried: Rehearsed) -> Iterable[str]:
    new_kinds = (each for each in kinds.defined(game) if not game.predates_trial(game.law.version(each.rule)))
    keys = tried.changed_settings.union(*(kinds.own_settings(game, each.name) for each in new_kinds))
    if needs_unanimity(game) and keys & {"voting.threshold", "voting.basis"}:
        last = game.settings.whole("turns.unanimous_rounds")
        yield unanimity.cite(game, f"No threshold is used until round {last} is over: every proposal needs unanimity.")


@immutability.answers(Conditions)
def all_must_agree_to_transmute(game: Game, query: Conditions) -> Iterable[Finding]:
    if query.proposal.kind == ProposalKind.TRANSMUTE:
        met, working = _check_unanimity(game, query.tally, "a transmutation")
        yield Finding(met, immutability.cite(game, working))


@immutability.forbids(Transmute)
def no_transmuting_by_effects(game: Game, _attempt: Transmute) -> str | None:
    by_an_admin = game.citation and game.citation.is_correction
    return None if by_an_admin else "A transmutation needs a proposal of its own, with `kind:transmute`."


@most_mutable.forbids(AddMutableRule)
def limit_the_mutable_rules(game: Game, _attempt: AddMutableRule) -> str | None:
    most = game.settings.whole("turns.most_mutable")
    if sum(not rule.immutable for rule in game.law.book()) >= most:
        return f"There are already {most} mutable rules, the most allowed, so one must be repealed first."
    return None


@numbering.answers(NewProposalNumber)
def number_a_proposal_by_its_turn(game: Game, _query: NewProposalNumber) -> Iterable[int]:
    yield game.settings.whole("turns.number_base") + game.record.turn


@numbering.answers(NewRuleNumber)
def number_a_rule_by_its_proposal(_game: Game, query: NewRuleNumber) -> Iterable[int]:
    if not query.proposal.label:
        yield query.proposal.number


@numbering.on(RuleAltered, Order.FIRST)
def renumber(game: Game, altered: RuleAltered) -> None:
    rule, number = altered.rule, altered.proposal.number
    if game.settings.flag("turns.renumber") and not (
        altered.proposal.label or game.record.outline or game.state.find(Rule, number)
    ):
        numbering.say(game, f"Rule {rule.shown} is now rule {number}.")
        rule.number, rule.label = number, ""
        lawmaking.record(game, rule, "amended")
