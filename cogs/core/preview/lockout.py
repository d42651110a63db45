"""Finds out whether a proposal would leave nobody able to propose or to vote, so that no vote could repair the game."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.api import Game, Refusal, who
from bot.api.effects import speaks, standing_effects
from cogs.core.ballots import franchise, kinds
from cogs.core.ballots.rules import YES, CastVote, Propose, Status, numbered
from cogs.core.preview.dry_run import DryRun
from cogs.core.roster.rules import humans
from models import Player, Proposal


def warning(run: DryRun) -> str:
    """Return a warning if nobody could now propose, or nobody could vote on a new proposal. Otherwise return ""."""
    game = run.game
    if not run.can_go_on:
        return ""
    with game.simulation():
        probe = DryRun(game)
        deed, reason = "make a proposal", _bar_to_everyone(probe, partial(_check_may_propose, game))
        if not reason and _limits_voting(game) and (made := _a_new_proposal(probe)):
            deed, reason = "vote on a new proposal", _bar_to_everyone(probe, partial(_check_may_vote, game, made))
    return reason and (
        f"⚠️ **Once this passes, no player could {deed}.** {reason}\n"
        "Unless time or play lifts that, the game is locked, and only an admin can repair it."
    )


def is_disproved(run: DryRun) -> bool:
    """Return whether play alone went on to pass a proposal of a kind that can change the rules."""
    passed = (each for number in run.proposed if (each := numbered(run.game, number)).status == Status.PASSED)
    return not run.has_supposed and any(kinds.may_change(run.game, each.kind_name) == kinds.ANYTHING for each in passed)


def _bar_to_everyone(probe: DryRun, check: Callable[[Player], None]) -> str:
    """Return what the first player is told if the check refuses them all. Return "" if it doesn't, or can't finish."""
    first = ""
    for player in humans(probe.game):
        if probe.is_spent:
            return ""
        try:
            with probe.game.entry("preview"):
                check(player)
        except Refusal as refusal:
            first = first or f"{who(player)} would be told: {refusal}"
        else:
            return ""
    return first


def _check_may_propose(game: Game, player: Player) -> None:
    """Refuse unless the player may make some kind of proposal that can change the rules."""

    def check(kind_name: str) -> None:
        if reason := game.hooks.objection(Propose(player, kind_name)):
            raise Refusal(reason)
        kinds.check_may_make(game, player, kind_name)

    for kind in kinds.as_options(game):
        if kinds.may_change(game, kind.value) == kinds.ANYTHING:
            with suppress(Refusal):
                return check(kind.value)
    return check("")


def _check_may_vote(game: Game, proposal: Proposal, player: Player) -> None:
    if reason := game.hooks.objection(CastVote(player, proposal, YES)):
        raise Refusal(reason)


def _limits_voting(game: Game) -> bool:
    occasions = (each.block.occasion for each in standing_effects(game).interventions)
    return speaks(game, franchise.MAY_VOTE) or any(each and each.event.fact is CastVote for each in occasions)


def _a_new_proposal(probe: DryRun) -> Proposal | None:
    made = (probe.propose(each, kind)[1] for each in humans(probe.game) for kind in ("", "state") if probe.can_go_on)
    return next(filter(None, made), None)
