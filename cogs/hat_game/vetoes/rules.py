"""Lets a player pay to veto an open proposal."""

import hashlib
from collections.abc import Iterable
from typing import Annotated

from bot.api import Button, Game, Mechanic, Message, Refusal, echo, who, whole
from cogs.core.ballots import closing
from cogs.core.ballots.rules import (
    OPEN_PROPOSAL,
    UNCOUNTED,
    CardExtras,
    ProposalStruck,
    ShownId,
    Status,
    author_of,
    check_still_the_same,
)
from cogs.hat_game.quatloos.rules import charge, priced, purse, sum_of
from models import Player, Proposal, Veto

vetoes = Mechanic.load(__name__)
veto_rule = vetoes.rules["veto"]
Open = Annotated[Proposal, OPEN_PROPOSAL]


def fingerprint(proposal: Proposal) -> str:
    """Return a hash that identifies a repeated proposal, whatever its title, case and spacing.

    A repeal's text is ignored too, since it only gives reasons.
    """
    text = "" if proposal.kind == "repeal" and proposal.rule_id else proposal.text
    content = "".join(f"{proposal.rule_id}|{text}|{proposal.effects}".casefold().split())
    return hashlib.sha256(content.encode()).hexdigest()


@veto_rule.action(
    "veto",
    "Pay to end a proposal at once",
    weight=0.4,
    price=priced("veto.price"),
    says=("vetoes [{proposal}]", "a proposal is vetoed"),
)
def veto(
    game: Game,
    player: Player,
    proposal: Open,
    revision: Annotated[int | None, whole("The revision that the vetoer was shown", hidden=True)] = None,
) -> str:
    if revision not in {None, proposal.revision}:
        raise Refusal(f"{proposal.capital_name} has been revised since. Read it again before you veto it.")
    price = game.settings.number("veto.price")
    charge(game, player, price, "A veto")
    game.state.add(Veto(proposal_number=proposal.number, vetoer_id=player.id, fingerprint=fingerprint(proposal)))
    about = f"{proposal.name}, {echo(proposal.title)}, by {who(author_of(game, proposal))}"
    closing.strike(
        game, proposal, Status.VETOED, veto_rule.cite(game, f"🚫 {who(player)} pays {sum_of(price)} to veto {about}.")
    )
    return f"You vetoed {proposal.name}. You have {sum_of(purse(game, player))} left."


@veto_rule.action("veto.ask", "Ask what vetoing a proposal would cost", private=True)
def ask_first(game: Game, player: Player, proposal: Open, made_for: ShownId = None) -> Message:
    """Show the price and ask for confirmation, since the veto button is beside the votes and easily hit by mistake."""
    check_still_the_same(proposal, made_for)
    price, has = game.settings.number("veto.price"), purse(game, player)
    if has < price:
        raise veto_rule.refusal(game, f"A veto costs {sum_of(price)}; you have {sum_of(has)}.")
    confirm = veto.button(f"Veto {proposal.name}", "bad", proposal=proposal.number, revision=proposal.revision)
    return Message(f"A veto ends it at once, and costs {sum_of(price)}. You have {sum_of(has)}.", buttons=(confirm,))


@veto_rule.answers(CardExtras)
def veto_button(_game: Game, query: CardExtras) -> Iterable[Button]:
    yield ask_first.button("Veto…", proposal=query.proposal.number, made_for=query.proposal.id)


@vetoes.event("a proposal is vetoed", ProposalStruck, proposal=UNCOUNTED, proposer="player")
def _vetoed(game: Game, struck: ProposalStruck) -> dict[str, object] | None:
    proposal = struck.proposal
    return {"proposal": proposal, "proposer": author_of(game, proposal)} if proposal.status == Status.VETOED else None
