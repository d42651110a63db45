"""Holds back a proposal that repeats a vetoed one, until everyone but the vetoer agrees to hear it."""

from collections.abc import Iterable
from typing import Annotated

from bot.api import Button, Game, Message, Refusal, everyone, who, whole
from cogs.core.ballots import closing
from cogs.core.ballots.rules import (
    ANY_PROPOSAL,
    CARD,
    CardExtras,
    ProposalClosed,
    ProposalPosted,
    ProposalStruck,
    Status,
    VotingEnds,
    numbered,
    open_proposals,
)
from cogs.core.roster.rules import Left, WentInactive, active_humans
from cogs.core.todo.rules import Todo
from cogs.hat_game.vetoes.rules import Open, fingerprint, vetoes
from models import Hold, Player, Proposal, Veto

resubmission = vetoes.rules["resubmission"]


def holds_on(game: Game, proposal: Proposal) -> list[Hold]:
    """Return the proposal's holds that have not been lifted. Each veto that it repeats is a separate hold."""
    return [hold for hold in game.state.all(Hold) if hold.proposal_id == proposal.id and not hold.lifted]


def yet_to_agree(game: Game, hold: Hold) -> list[Player]:
    vetoer_id = game.state.need(Veto, hold.veto_id).vetoer_id
    return [player for player in active_humans(game) if player.id != vetoer_id and player.id not in hold.agreed]


def _waits_on(game: Game, proposal: Proposal, player: Player) -> list[Hold]:
    return [hold for hold in holds_on(game, proposal) if player in yet_to_agree(game, hold)]


def _hold(game: Game, proposal: Proposal, veto: Veto, why: str, *, declared: bool) -> None:
    """Hold the proposal back, and ask for agreement. `declared` means that the vetoer, not the bot, found it alike."""
    hold = game.state.add(
        Hold(proposal_id=proposal.id, veto_id=veto.id, declared=declared, agreed=[proposal.author_id])
    )
    needed = yet_to_agree(game, hold)
    text = resubmission.cite(game, f"✋ {why}, so it counts as vetoed unless everyone but the vetoer agrees.")
    ping = tuple(player.user_id or 0 for player in needed)
    game.post(Message(text, buttons=(_agree_button(proposal),), ping=ping))
    game.show(CARD, proposal.id)
    _lift_agreed_holds(game, proposal)


def _lift_agreed_holds(game: Game, proposal: Proposal) -> None:
    for hold in holds_on(game, proposal):
        if not yet_to_agree(game, hold):
            hold.lifted = True
            resubmission.say(game, f"Everyone but the vetoer agrees, so {proposal.name} is released.")
            game.show(CARD, proposal.id)


def _agree_button(proposal: Proposal) -> Button:
    return agree.button("Agree to hear it", "open", proposal=proposal.number, revision=proposal.revision)


@resubmission.on(ProposalPosted)
def hold_a_repeat(game: Game, posted: ProposalPosted) -> None:
    proposal = posted.proposal
    # Players agreed to the earlier text, so a revision needs their agreement again.
    for hold in game.state.all(Hold):
        if hold.proposal_id == proposal.id and hold.declared:
            hold.agreed, hold.lifted = [proposal.author_id], False
        elif hold.proposal_id == proposal.id:
            game.state.remove(hold)
    mark = fingerprint(proposal)
    for veto in game.state.all(Veto):
        if veto.fingerprint == mark and not game.state.find(Hold, proposal.id, veto.id):
            why = f"{proposal.capital_name} repeats vetoed {numbered(game, veto.proposal_number).name}"
            _hold(game, proposal, veto, why, declared=False)


@resubmission.action(
    "veto.similar", "Declare a proposal too like one that you vetoed", weight=0.3, says="declares {proposal} similar"
)
def similar(
    game: Game,
    player: Player,
    proposal: Open,
    vetoed: Annotated[Proposal | None, ANY_PROPOSAL.but("The one that you vetoed (your latest if left out)")] = None,
) -> None:
    mine = [
        veto
        for veto in game.state.all(Veto)
        if veto.vetoer_id == player.id and (veto.id < proposal.id or proposal.revision)
    ]
    veto = next((veto for veto in reversed(mine) if not vetoed or vetoed.number == veto.proposal_number), None)
    if veto is None:
        which = vetoed.name if vetoed else "a proposal"
        raise resubmission.refusal(game, f"You did not veto {which} before {proposal.name} was made.")
    if earlier := game.state.find(Hold, proposal.id, veto.id):
        raise Refusal("Everyone has agreed to hear it." if earlier.lifted else "It is already held for that veto.")
    why = f"{who(player)} declares {proposal.name} too like vetoed {numbered(game, veto.proposal_number).name}"
    _hold(game, proposal, veto, why, declared=True)


@resubmission.action("veto.agree", "Agree that a held proposal may be voted on", weight=1, says="agrees to {proposal}")
def agree(
    game: Game,
    player: Player,
    proposal: Open,
    revision: Annotated[int | None, whole("The revision that the player was shown", hidden=True)] = None,
) -> str:
    if revision not in {None, proposal.revision}:
        raise Refusal(f"{proposal.capital_name} has been revised since. `/todo` has its new buttons.")
    if not holds_on(game, proposal):
        raise Refusal(f"{proposal.capital_name} is not held.")
    mine = [
        hold
        for hold in holds_on(game, proposal)
        if player.id not in (game.state.need(Veto, hold.veto_id).vetoer_id, *hold.agreed)
    ]
    if not mine:
        return f"{proposal.capital_name} does not wait on your agreement."
    for hold in mine:
        hold.agreed = [*hold.agreed, player.id]
    game.note(f"{who(player)} agrees to hear {proposal.name}.")
    game.show(CARD, proposal.id)
    _lift_agreed_holds(game, proposal)
    return f"You agree to hear {proposal.name}. That is not a vote on it."


@resubmission.on(VotingEnds)
def veto_what_is_still_held(game: Game, ending: VotingEnds) -> None:
    proposal = ending.proposal
    _lift_agreed_holds(game, proposal)
    if holds_on(game, proposal) and not ending.forced:
        why = resubmission.cite(game, f"🚫 {proposal.capital_name} is still held, so it counts as vetoed.")
        closing.strike(game, proposal, Status.VETOED, why)


@resubmission.on(WentInactive)
@resubmission.on(Left)
def stop_waiting_for_the_absent(game: Game, _gone: WentInactive | Left) -> None:
    for proposal in open_proposals(game):
        _lift_agreed_holds(game, proposal)


@vetoes.on(ProposalClosed)
@vetoes.on(ProposalStruck)
def forget_a_closed_proposals_holds(game: Game, ended: ProposalClosed | ProposalStruck) -> None:
    for hold in game.state.all(Hold):
        if hold.proposal_id == ended.proposal.id:
            game.state.remove(hold)


@resubmission.answers(CardExtras)
def show_the_hold(game: Game, query: CardExtras) -> Iterable[str | Button]:
    holds = holds_on(game, query.proposal)
    needed = dict.fromkeys(player for hold in holds for player in yet_to_agree(game, hold))
    if holds:
        yield f"✋ Held as a repeat of a vetoed proposal. Yet to agree: {everyone(needed)}."
        yield _agree_button(query.proposal)


@resubmission.answers(Todo)
def ask_for_agreement(game: Game, query: Todo) -> Iterable[Message]:
    for proposal in open_proposals(game):
        if _waits_on(game, proposal, query.player):
            text = f"{proposal.capital_name} repeats a vetoed one. It counts as vetoed unless you agree to hear it."
            yield Message(text, buttons=(_agree_button(proposal),))


@resubmission.verb("release proposal {proposal}", "release proposal 12")
def release(game: Game, proposal: Open) -> None:
    if not holds_on(game, proposal):
        raise Refusal(f"{proposal.capital_name} is not held.")
    for hold in holds_on(game, proposal):
        hold.lifted = True
    game.say(f"{proposal.capital_name} is released.")
    game.show(CARD, proposal.id)


@resubmission.verb("forget the veto of proposal {number}", "forget the veto of proposal 9")
def forget(game: Game, number: Annotated[int, whole("A vetoed proposal")]) -> None:
    veto = next((veto for veto in game.state.all(Veto) if veto.proposal_number == number), None)
    if veto is None:
        raise Refusal(f"No veto of proposal {number} is on record.")
    for hold in game.state.all(Hold):
        if hold.veto_id == veto.id:
            game.state.remove(hold)
            game.show(CARD, hold.proposal_id)
    game.state.remove(veto)
    game.say(f"The veto of proposal {number} no longer holds anything back.")
