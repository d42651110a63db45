"""What ballots lend to the effects language: their events, a proposal's parts, and formulas for the count."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from bot.effects.guard import decide
from bot.engine import players
from bot.engine.game import Game
from bot.engine.hooks import Order
from bot.engine.refusal import Absent
from bot.engine.vocabulary import Formula, Value
from cogs.core.ballots import votes
from cogs.core.ballots.rules import (
    ABSTAIN,
    NO,
    UNCOUNTED,
    YES,
    Aftermath,
    BallotClosed,
    Finding,
    ProposalClosed,
    ProposalPosted,
    Quorum,
    Status,
    Verdict,
    Voted,
    VotingEnds,
    Weights,
    author_of,
    ballots,
)
from cogs.core.ballots.schedule import yet_to_vote
from cogs.core.roster.rules import humans
from models import Player, Proposal, Rule

ballots.lend_type("proposal", Proposal, lambda _, proposal: f"proposal {proposal.number}")
ballots.lend_type(UNCOUNTED, Proposal, lambda _, proposal: f"proposal {proposal.number}")
_ABOUT = {"proposal": "proposal", "proposer": "player"}
_STILL_OPEN = {"proposal": UNCOUNTED, "proposer": "player"}

PASSES = ballots.formula(
    "[a] proposals|proposal pass|passes if {value}", "proposals pass if proposal's ayes >= 3", "yes/no", **_ABOUT
)
QUORATE = ballots.formula(
    "quorum is met if {value}", "quorum is met if count(proposal's voters) >= 3", "yes/no", **_ABOUT
)
WEIGHS = ballots.formula("each player 's vote weighs {value}", "each player's vote weighs 2", "number", player="player")
SILENT_YES, SILENT_NO = (
    ballots.formula(
        f"a silent player votes {word} if {{value}}",
        f"a silent player votes {word} if player = proposer",
        "yes/no",
        player="player",
        **_STILL_OPEN,
    )
    for word in (YES, NO)
)
SILENT = ballots.formula(
    "silent players vote {value}", "silent players vote no", "yes/no", player="player", **_STILL_OPEN
)


def _about(game: Game, proposal: Proposal) -> dict[str, Any]:
    return {"proposal": proposal, "proposer": author_of(game, proposal)}


@ballots.event("a proposal is made", ProposalPosted, **_STILL_OPEN)
def _made(game: Game, posted: ProposalPosted) -> dict[str, Any] | None:
    return None if posted.proposal.revision else _about(game, posted.proposal)


@ballots.event("a player votes", Voted, player="player", **_STILL_OPEN)
def _voted(game: Game, voted: Voted) -> dict[str, Any]:
    return {"player": voted.player, **_about(game, voted.proposal)}


@ballots.event("voting closes|ends", ProposalClosed, **_ABOUT)
def _closed(game: Game, closed: ProposalClosed) -> dict[str, Any]:
    return _about(game, closed.proposal)


@ballots.event("a proposal is adopted|passed", ProposalClosed, **_ABOUT)
@ballots.event("a proposal passes", ProposalClosed, **_ABOUT)
def _passed(game: Game, closed: ProposalClosed) -> dict[str, Any] | None:
    return _about(game, closed.proposal) if closed.proposal.status == Status.PASSED else None


@ballots.event("a proposal is defeated|rejected", ProposalClosed, **_ABOUT)
@ballots.event("a proposal fails", ProposalClosed, **_ABOUT)
def _failed(game: Game, closed: ProposalClosed) -> dict[str, Any] | None:
    return None if closed.proposal.status == Status.PASSED else _about(game, closed.proposal)


@ballots.event("a ballot closes|ends", BallotClosed, Aftermath.LEVY)
def _ballot_closed(_game: Game, _closed: BallotClosed) -> dict[str, Any]:
    return {}


def _cast(proposal: Proposal, counts: Callable[[str], bool]) -> list[tuple[int, Fraction]]:
    """Only once voting has ended, since until then the votes may be secret."""
    if proposal.counted is None:
        raise Absent(f"The votes on proposal {proposal.number} have not been counted.")
    return [(player_id, Fraction(weight)) for player_id, word, weight in proposal.counted if counts(word)]


def _total(names: tuple[str, ...], counts: Callable[[str], bool]) -> Value:
    return Value(
        names, "number", lambda _, proposal: sum((weight for _, weight in _cast(proposal, counts)), Fraction(0))
    )


def _voters(names: tuple[str, ...], counts: Callable[[str], bool]) -> Value:
    def get(game: Game, proposal: Proposal) -> list[Player]:
        return [player for each, _ in _cast(proposal, counts) if (player := game.state.need(Player, each)).seat]

    return Value(names, "list of player", get)


def _silent(game: Game, proposal: Proposal) -> list[Player]:
    voted = dict(_cast(proposal, bool))
    return [player for player in humans(game) if player.id not in voted]


@ballots.values("proposal")
def its_count(_game: Game) -> Iterable[Value]:
    yield _total(("ayes", "yeses"), YES.__eq__)
    yield _total(("nays", "noes"), NO.__eq__)
    yield _total(("abstentions",), ABSTAIN.__eq__)
    yield _total(("ballots", "votes"), ABSTAIN.__ne__)
    yield _voters(("aye_voters", "yes_voters"), YES.__eq__)
    yield _voters(("nay_voters", "no_voters"), NO.__eq__)
    yield _voters(("voters",), bool)
    yield Value(("silent_players", "non_voters"), "list of player", _silent)
    yield Value(("passed",), "yes/no", lambda _, proposal: proposal.status == Status.PASSED)


@ballots.values("proposal")
@ballots.values(UNCOUNTED)
def its_other_parts(_game: Game) -> Iterable[Value]:
    yield Value(("number",), "number", lambda _, proposal: Fraction(proposal.number))
    yield Value(("kind",), "text", lambda _, proposal: proposal.kind)
    yield Value(("author", "proposer"), "player", author_of)
    yield Value(("rule",), "rule", lambda game, proposal: game.state.get(Rule, proposal.rule_id or 0))


def _findings(game: Game, formula: Formula, proposal: Proposal) -> Iterable[Finding]:
    for rule, holds, words in decide(game, formula, **_about(game, proposal)):
        yield Finding(holds, f"{words.removesuffix('.')} (rule {rule.number}).")
        return


@ballots.answers(Verdict, Order.FIRST)
def by_a_players_formula(game: Game, query: Verdict) -> Iterable[Finding]:
    return _findings(game, PASSES, query.proposal)


@ballots.answers(Quorum, Order.FIRST)
def quorum_by_a_players_formula(game: Game, query: Quorum) -> Iterable[Finding]:
    return _findings(game, QUORATE, query.proposal)


@ballots.answers(Weights, Order.LAST)
def weights_by_a_players_formula(game: Game, _query: Weights) -> Iterable[tuple[Player, Fraction]]:
    for player in players.seated(game):
        if decided := next(decide(game, WEIGHS, player=player), None):
            yield player, max(decided[1], Fraction(0))


@ballots.on(VotingEnds)
def cast_default_votes(game: Game, ending: VotingEnds) -> None:
    for player in yet_to_vote(game, ending.proposal):
        about = {"player": player, **_about(game, ending.proposal)}
        words = [
            word
            for word, formula in ((YES, SILENT_YES), (NO, SILENT_NO))
            if any(holds for _, holds, _ in decide(game, formula, **about))
        ]
        words += [YES if holds else NO for _, holds, _ in decide(game, SILENT, **about)]
        if words:
            votes.cast(game, player, ending.proposal, words[0])
