"""Lets a proposal waive what the rules would award as it passes."""

from dataclasses import dataclass

from bot.api import Game, Order, Refusal
from bot.api.effects import has_line
from cogs.core.ballots.rules import Enacting, ProposalApplied, ProposalClosed, Status
from cogs.core.holdings.rules import Cause, Transfer
from cogs.core.standing.rules import standing
from models import Proposal

_WAIVER = "this proposal earns|gives|awards|pays no rewards|reward"


@dataclass
class _Counting:
    """This holds the proposal whose rewards are being handed out, if it has waived them."""

    waiver: Proposal | None = None


@standing.verb(
    _WAIVER, "this proposal earns no rewards", words=lambda _: "If it passes, nobody gains anything for its count."
)
def waive_rewards(game: Game) -> None:
    """Check that the line is where it can be found. It does its work earlier, when the proposal is counted."""
    subject = game.citation.subject if isinstance(game.citation, Enacting) else None
    if subject is None or not has_line(game, subject.effects, _WAIVER):
        raise Refusal("That goes in a proposal's own effects, outside every block.")


@standing.on(ProposalClosed, Order.FIRST)
@standing.on(ProposalApplied, Order.FIRST)
def begin_withholding(game: Game, fact: ProposalClosed | ProposalApplied) -> None:
    """Withhold rewards as the proposal is counted, and again as its kind's `when passed` block runs."""
    proposal = fact.proposal
    waives = proposal.status == Status.PASSED and has_line(game, proposal.effects, _WAIVER)
    game.scratch(_Counting).waiver = proposal if waives else None


@standing.on(ProposalClosed, Order.FINALLY)
@standing.on(ProposalApplied, Order.FINALLY)
def stop_withholding(game: Game, _fact: ProposalClosed | ProposalApplied) -> None:
    game.scratch(_Counting).waiver = None


@standing.forbids(Transfer)
def withhold(game: Game, move: Transfer) -> str | None:
    waiver = game.scratch(_Counting).waiver
    is_a_reward = move.cause is Cause.RULE and move.giver is None
    return f"{waiver.capital_name} earns no rewards." if waiver and is_a_reward else None
