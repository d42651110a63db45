"""Declares the ballots mechanic, and finds proposals. Every name in `hooks` can be imported from here too."""

import re
from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any

from bot.api import (
    Arg,
    Game,
    Mechanic,
    Option,
    Refusal,
    fold,
    listing,
    look_up,
    read_whole,
    whole,
)
from bot.api.effects import times, variables
from cogs.core.ballots.hooks import *  # noqa: F403 - mechanics have always imported the hooks from this module
from cogs.core.ballots.hooks import Builders, Wizard
from models import Ballot, Player, Proposal, Vote

ballots = Mechanic.load(__name__)
voting, quorum = ballots.rules["voting"], ballots.rules["quorum"]
_turn_began = ballots.trait("turn began", "number", Fraction(0), of="game", lent=False)

#: The name of a proposal's post. `game.show(CARD, proposal.id)` redraws it.
CARD = "proposal"
#: The name of the action that makes a proposal, which its form submits to.
PROPOSE = "propose"
#: The effects language's type for a proposal that may still be open. Its votes can be read only if they are public.
UNCOUNTED = "uncounted proposal"
#: The variables of an event or a formula about a proposal. Only `COUNTED` lets a rule read secret votes.
COUNTED, STILL_OPEN = ({"proposal": kind, "proposer": "player"} for kind in ("proposal", UNCOUNTED))


class ProposalKind(StrEnum):
    """A proposal's `kind` says what it does if it passes. `STATE` changes the game without touching a rule."""

    ENACT = "enact"
    AMEND = "amend"
    REPEAL = "repeal"
    TRANSMUTE = "transmute"
    STATE = "state"


class Status(StrEnum):
    """A proposal's `status` is `OPEN` until it is counted or struck, and then says how it ended."""

    OPEN = "open"
    PASSED = "passed"
    DEFEATED = "defeated"
    VETOED = "vetoed"
    WITHDRAWN = "withdrawn"
    VOID = "void"


#: Proposals with these statuses count as never made.
UNMADE = (Status.WITHDRAWN.value, Status.VOID.value)


def wizard(game: Game) -> Wizard:
    """Return the actions that build a proposal from menus, so that a message can offer them as buttons."""
    return game.hooks.ask(Builders())[0]


def advance_turn(game: Game) -> None:
    """Advance `game.record.turn`, and record when the new turn began."""
    game.record.turn += 1
    _turn_began.set(game, None, times.of_moment(game.clock))


def turn_began(game: Game) -> Fraction:
    """Return when the present turn began, as a time of the effects language."""
    return _turn_began.get(game) or times.of_moment(game.record.started_at or game.clock)


def open_proposals(game: Game) -> list[Proposal]:
    """Return the proposals that are still being voted on, oldest first."""
    return game.state.all(Proposal)


def numbered(game: Game, number: int) -> Proposal:
    """Return the proposal with this number, whether it is open or decided, or refuse if there is none."""
    if proposal := game.state.find(Proposal, number):
        return proposal
    if abs(number) < 2**31 and (past := game.state.query(game.state.select(Proposal).where(Proposal.number == number))):
        return past[0]
    raise Refusal(f"There is no proposal {number}. `/proposals` lists them.{_namesakes(game, number)}")


def _namesakes(game: Game, serial: int) -> str:
    """Return advice for someone who typed the number of an open proposal that is numbered apart."""
    labels = [each.label for each in open_proposals(game) if each.number < 0 and each.serial == serial]
    return f" For {listing(labels, 'or')}, pick it from the option's list." if labels else ""


def find(game: Game, typed: str) -> Proposal:
    """Return the proposal that was typed as "12", "proposal 12" or "CFJ 3", or refuse."""
    found = re.fullmatch(r"([^\W\d_]+) ?#?([0-9]{1,9})", typed.strip())
    if found is None or fold(found[1]) == "proposal":
        return numbered(game, read_whole(found[2] if found else typed))
    labelled = game.state.select(Proposal).where(Proposal.label.like(f"% {int(found[2])}"))
    return look_up(
        f"{found[1]} {int(found[2])}", ((each.label, each) for each in game.state.query(labelled)), "proposal"
    )


def check_open(proposal: Proposal) -> Proposal:
    """Return the proposal, or refuse if voting on it has closed."""
    if proposal.status != Status.OPEN:
        ended = "passed" if proposal.status == Status.PASSED else f"was {proposal.status}"
        raise Refusal(f"Voting on {proposal.name} is closed: it {ended}.")
    return proposal


def author_of(game: Game, proposal: Proposal) -> Player:
    """Return the player who made the proposal. They may have left the game since."""
    return game.state.need(Player, proposal.author_id)


def about(game: Game, proposal: Proposal) -> dict[str, Any]:
    """Return the variables that an event or a formula about this proposal gives to players' rules."""
    return {"proposal": proposal, "proposer": author_of(game, proposal)}


def first_posted(game: Game, proposal: Proposal) -> Fraction:
    """Return when a proposal was posted, before any revision or reopening."""
    # A revision is tested as a copy, before it replaces the proposal that has its number.
    proposal = game.state.find(Proposal, proposal.number) or proposal
    saved = variables.load(game, "first posted", proposal)
    return Fraction(saved) if saved else times.of_moment(proposal.posted_at)


def post_again(game: Game, proposal: Proposal) -> None:
    """Count a new revision of a proposal, and restart its age."""
    variables.save(game, "first posted", proposal, str(first_posted(game, proposal)))
    proposal.revision, proposal.posted_at = proposal.revision + 1, game.now


def votes_on(game: Game, proposal: Proposal) -> list[Vote]:
    """Return the votes on an open proposal, in the order cast. Don't show their words if `proposal.secret` is set."""
    gone = _former_player_ids(game)
    return [vote for vote in game.state.group(Vote, proposal.id) if vote.player_id not in gone]


def _former_player_ids(game: Game) -> set[int]:
    return game.state.memo("former ids", (Player,), lambda: {one.id for one in game.state.all(Player) if not one.seat})


def drop_leavers_votes(game: Game, proposal: Proposal) -> None:
    """Delete the final votes of those who have left. Until then each is uncounted, but stands again if they rejoin."""
    for player_id in sorted(_former_player_ids(game)):
        if vote := game.state.find(Vote, proposal.id, player_id):
            game.state.remove(vote)


def made_for(game: Game, ballot: Ballot) -> list[Proposal]:
    """Return the proposals that were made for the ballot, apart from withdrawn and void ones."""
    made = (game.state.need(Proposal, each) for each in ballot.proposal_ids)
    return [proposal for proposal in made if proposal.status not in UNMADE]


def latest_by(game: Game, player: Player) -> Proposal | None:
    """Return the player's latest proposal, apart from withdrawn and void ones, or None."""
    made = game.state.select(Proposal).where(Proposal.author_id == player.id, Proposal.status.not_in(UNMADE))
    return next(iter(game.state.query(made.order_by(Proposal.id.desc()).limit(1))), None)


def as_options(proposals: Iterable[Proposal]) -> list[Option]:
    return [Option(str(proposal.number), f"{proposal.shown}: {proposal.title}") for proposal in proposals]


def _find_open(game: Game, typed: str) -> Proposal:
    proposal = find(game, typed)
    try:
        return check_open(proposal)
    except Refusal as refusal:
        raise Refusal(f"{refusal}{_namesakes(game, proposal.number)}") from None


def _findable(game: Game, _player: Player | None) -> list[Option]:
    """Offer the open proposals, and the decided ones that are numbered apart, since those have no number to type."""
    past = game.state.select(Proposal).where(Proposal.number < 0, Proposal.status != Status.OPEN)
    return as_options([*open_proposals(game), *game.state.query(past.order_by(Proposal.id.desc()).limit(1_000))])


#: The `Arg` for any proposal, open or decided, given by its number.
ANY_PROPOSAL = Arg("A proposal's number", find, _findable, option_type="integer")
#: The `Arg` for a proposal that is still open, given by its number.
OPEN_PROPOSAL = ANY_PROPOSAL.but(
    "Which proposal", read=_find_open, options=lambda game, _: as_options(open_proposals(game))
)
#: Annotates a hidden parameter that carries a proposal's id in a button, for `check_still_the_same`.
#: After a restore or a rewind a proposal's number may be used again, but its id never is.
ShownId = Annotated[int | None, whole("The id of the proposal that the button was made for", hidden=True)]


def check_still_the_same(proposal: Proposal, shown: int | None) -> None:
    """Refuse a button that was made for another proposal with the same number. `shown` is the button's `ShownId`."""
    if shown not in {None, proposal.id}:
        raise Refusal(
            f"That button is for an earlier {proposal.name}, which a restore or a rewind took away, "
            "so it did nothing. `/proposals` shows the present one."
        )
