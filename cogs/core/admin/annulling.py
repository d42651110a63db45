"""Lends the effects language `annul`, which makes a proposal void and puts back what it changed."""

from bot.api import Absent, Game, Order, lawmaking
from bot.api.effects import check_bypass, waiting
from cogs.core.admin.footprints import WAITING, footprint_of
from cogs.core.admin.rules import admin
from cogs.core.admin.undoing import Undoing
from cogs.core.ballots import closing, timing
from cogs.core.ballots.enactment import ChangesMade, citation_for
from cogs.core.ballots.rules import CARD, Status, voting
from cogs.core.holdings.verbs import check_not_secured
from models import Pending, Proposal, Rule, Thing


@admin.verb(
    "annul|invalidate|revert|undo {proposal}",
    "annul proposal 12",
    cost=1_000,
    words=lambda _, proposal: f"The bot makes {proposal} void, and puts back the rules and holdings that it changed.",
)
def annul(game: Game, proposal: timing.Undecided) -> None:
    check_bypass(game, game.law.rule_for(voting))
    if proposal.is_live:
        timing.check_may_close(game, proposal)
        closing.strike(game, proposal, Status.VOID, f"{proposal.capital_name} is annulled.")
        return
    if proposal.decided_elsewhere:
        raise Absent(f"{proposal.capital_name} was decided before the game moved in, so it is only a record.")
    if proposal.status != Status.PASSED:
        game.say(f"{proposal.capital_name} is {proposal.status}, so there is nothing to annul.")
        return
    proposal.status, proposal.trouble = Status.VOID.value, None
    proposal.result += "\nIt passed, and was later annulled."
    game.say(f"{proposal.capital_name} is annulled. The rewards of its vote stand.")
    game.show(CARD, proposal.id)
    _put_back(game, proposal)


@admin.on(ChangesMade, Order.FINALLY)
def finish_annulling(game: Game, made: ChangesMade) -> None:
    """Put back a proposal that a rule annulled while its changes were still being made."""
    if made.proposal.status == Status.VOID:
        _put_back(game, made.proposal)


def _put_back(game: Game, proposal: Proposal) -> None:
    # A proposal that annuls itself has changed its own status, which is to stay.
    marks = [each for each in footprint_of(game, proposal) if (each.kind, each.name) != ("other", proposal.name)]
    game.hooks.step(50 * len(marks))
    written = (row for row in game.state.all(Pending) if row.proposal == proposal.number and row.kind != "every")
    # What its rules have set going since is left, like all else that they did.
    if rows := [row for row in written if row.rule_id is None or not row.outlives]:
        for row in rows:
            waiting.drop(game, row)
        game.say("What it had left waiting is cancelled.")
        marks = [each for each in marks if each.name != WAITING]
    # `Undoing` was made for admins, whom no guard stops, so it does not ask before every change.
    flipped = {mark.subject for mark in marks if mark.kind == "repealed"}
    for mark in marks:
        if mark.kind in {"gain", "thing"}:
            thing = game.state.find(Thing, mark.name) or game.state.need(Thing, mark.subject)
            check_not_secured(game, thing)
        elif mark.subject not in flipped and (rule := game.state.get(Rule, mark.subject)):
            lawmaking.check_allowed(game, "amended", rule)
    proposal.applied, proposal.footprint = False, []
    if left := Undoing(game, marks).put_back(game.citation or citation_for(game, proposal)):
        game.say("\n".join(["**Not put back:**", *(f"- {line}" for line in left)]))
