"""Lends the effects language the events of voting, the parts of a proposal, and formulas for the count."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import Absent, Formula, Game, Order, Refusal, Value, players
from bot.api.effects import decide, isolation, sentence, speaks, standing_effects, times
from cogs.core.ballots import content, franchise, kinds
from cogs.core.ballots.rules import (
    COUNTED,
    STILL_OPEN,
    UNCOUNTED,
    UNMADE,
    Aftermath,
    BallotClosed,
    Conditions,
    Enacting,
    Finding,
    ProposalClosed,
    ProposalPosted,
    ProposalStruck,
    Quorum,
    Status,
    Verdict,
    Voted,
    Weights,
    about,
    author_of,
    ballots,
    first_posted,
    numbered,
    open_proposals,
    turn_began,
)
from models import Player, Proposal, Rule


def _find(game: Game, number: int) -> Proposal | None:
    game.hooks.step(20)
    try:
        return numbered(game, number)
    except Refusal:
        return None


ballots.lend_type("proposal", Proposal, lambda _, proposal: proposal.name, wider=UNCOUNTED, numbered=_find)
ballots.lend_type(UNCOUNTED, Proposal, lambda _, proposal: proposal.name)
#: A list of past proposals holds only so many of the latest.
_RECENT, _MOST = 50, 500
_DECIDED = [Status.PASSED, Status.DEFEATED]

PASSES = ballots.formula(
    "[a] proposals|proposal pass|passes if {value}", "proposals pass if proposal's ayes >= 3", "yes/no", **COUNTED
).overrides("voting.threshold", exclusive=True)
QUORATE = ballots.formula(
    "quorum is met if {value}", "quorum is met if count(proposal's voters) >= 3", "yes/no", **COUNTED
).overrides("voting.quorum", exclusive=True)
WEIGHS = ballots.formula(
    "each player 's vote weighs {value}", "each player's vote weighs 2", "number", player="player", **STILL_OPEN
).overrides("ballots.voting", exclusive=True)
FAILS = ballots.formula(
    "[a] proposals|proposal fail|fails if {value}", "a proposal fails if proposal's nays >= 3", "yes/no", **COUNTED
).overrides("voting.threshold")


@ballots.event("a player proposes", ProposalPosted, player="player", **STILL_OPEN)
@ballots.event("a player makes a proposal", ProposalPosted, player="player", **STILL_OPEN)
def _made_by(game: Game, posted: ProposalPosted) -> dict[str, Any] | None:
    made = _made(game, posted)
    return made and {"player": made["proposer"], **made}


@ballots.event("a proposal is made", ProposalPosted, **STILL_OPEN)
def _made(game: Game, posted: ProposalPosted) -> dict[str, Any] | None:
    return None if posted.proposal.revision else about(game, posted.proposal)


@ballots.event("a player votes", Voted, player="player", **STILL_OPEN)
def _voted(game: Game, voted: Voted) -> dict[str, Any]:
    return {"player": voted.player, **about(game, voted.proposal)}


@ballots.event("voting closes|ends", ProposalClosed, **COUNTED)
def _closed(game: Game, closed: ProposalClosed) -> dict[str, Any]:
    return about(game, closed.proposal)


@ballots.event("a proposal is adopted|passed", ProposalClosed, **COUNTED)
@ballots.event("a proposal passes", ProposalClosed, **COUNTED)
def _passed(game: Game, closed: ProposalClosed) -> dict[str, Any] | None:
    return about(game, closed.proposal) if closed.proposal.status == Status.PASSED else None


@ballots.event("a proposal is defeated|rejected", ProposalClosed, **COUNTED)
@ballots.event("a proposal fails", ProposalClosed, **COUNTED)
def _failed(game: Game, closed: ProposalClosed) -> dict[str, Any] | None:
    # An earlier listener may have annulled one that passed.
    return None if closed.proposal.status in {Status.PASSED, Status.VOID} else about(game, closed.proposal)


@ballots.event("a proposal is withdrawn", ProposalStruck, **STILL_OPEN)
def _withdrawn(game: Game, struck: ProposalStruck) -> dict[str, Any] | None:
    return about(game, struck.proposal) if struck.proposal.status == Status.WITHDRAWN else None


@ballots.event("a ballot closes|ends", BallotClosed, Aftermath.LEVY)
def _ballot_closed(_game: Game, _closed: BallotClosed) -> dict[str, Any]:
    return {}


@ballots.values("proposal")
@ballots.values(UNCOUNTED)
def parts_of_a_proposal(_game: Game) -> Iterable[Value]:
    yield Value(("number",), "number", lambda _, proposal: Fraction(proposal.serial))
    yield Value(("kind",), "text", content.read_kind, never=kinds.never_its_kind)
    yield Value(("author", "proposer"), "player", author_of)
    yield Value(("rule",), "rule", lambda game, proposal: game.state.get(Rule, proposal.rule_id or 0))
    yield Value(("title",), "text", lambda _, proposal: proposal.title)
    yield Value(("text",), "text", lambda _, proposal: proposal.text)
    yield Value(("age",), times.LENGTH, _age)
    yield Value(("first posted",), times.TIME, first_posted, gives_way=True)
    yield Value(("decided",), times.TIME, _decided, gives_way=True)
    yield Value(("open",), "yes/no", lambda _, proposal: proposal.is_live)
    yield Value(("passed",), "yes/no", lambda _, proposal: proposal.status == Status.PASSED)
    yield Value(("applied", "took effect"), "yes/no", lambda _, proposal: proposal.applied, gives_way=True)
    for names, status in ((("failed", "defeated"), Status.DEFEATED), (("withdrawn",), Status.WITHDRAWN)):
        yield Value(names, "yes/no", partial(_has_status, status), gives_way=True)


def _has_status(status: Status, _game: Game, proposal: Proposal) -> bool:
    return proposal.status == status


def _decided(_game: Game, proposal: Proposal) -> Fraction:
    """Return when the proposal passed or failed, or `never` if it has done neither."""
    was_counted = proposal.status in {Status.PASSED, Status.DEFEATED}
    return times.of_moment(proposal.decided_at) if was_counted and proposal.decided_at else times.NEVER


def _age(game: Game, proposal: Proposal) -> Fraction:
    """Return the time since the proposal was posted, revised or reopened, whether or not it has been decided since."""
    return times.of_moment(game.clock) - times.of_moment(proposal.posted_at)


def _this_proposal(game: Game, _owner: None) -> Proposal:
    if not isinstance(game.citation, Enacting) or game.citation.subject is None:
        raise Absent("`this proposal` means something only in the statements that run as a proposal passes.")
    return game.citation.subject


@ballots.values("game")
def proposals_of_the_game(_game: Game) -> Iterable[Value]:
    yield Value(("open proposals",), f"list of {UNCOUNTED}", _open, listed=False)
    yield Value(("this proposal",), "proposal", _this_proposal, listed=False)
    yield Value(("decided proposals",), "list of proposal", partial(_history, _DECIDED, _MOST), listed=False)
    yield Value(
        ("turn began", "turn started"), times.TIME, lambda game, _: turn_began(game), listed=False, gives_way=True
    )


def _but_the_revised(game: Game, proposals: list[Proposal]) -> list[Proposal]:
    revised = game.scratch(kinds.Revising).proposal
    return [each for each in proposals if each is not revised]


def _open(game: Game, _owner: None) -> list[Proposal]:
    return _but_the_revised(game, open_proposals(game))


def _history(statuses: Iterable[str], most: int, game: Game, author: Player | None) -> list[Proposal]:
    """Return the latest proposals with these statuses, oldest first. With no author, they may be anyone's."""
    made = game.state.select(Proposal).where(Proposal.status.in_([str(each) for each in statuses]))
    # What was decided before the game moved in had no ballot here, and must not earn anything now.
    made = made.where(Proposal.ballot_id != 0, *([Proposal.author_id == author.id] if author else []))
    if statuses == _DECIDED:
        made = made.order_by(Proposal.decided_at.desc())
    return _but_the_revised(game, game.state.query(made.order_by(Proposal.id.desc()).limit(most))[::-1])


@ballots.values("player")
def proposals_of_a_player(_game: Game) -> Iterable[Value]:
    made = [each for each in Status if each not in UNMADE]
    for names, kind, statuses, most in (
        (("proposals",), UNCOUNTED, list(Status), _MOST),
        (("open proposals",), UNCOUNTED, [Status.OPEN], _MOST),
        (("decided proposals",), "proposal", _DECIDED, _MOST),
        (("withdrawn proposals",), UNCOUNTED, [Status.WITHDRAWN], _MOST),
        # Descriptions use the first name, which says what is left out.
        (("recent unwithdrawn proposals", "recent proposals"), UNCOUNTED, made, _RECENT),
    ):
        yield Value(names, f"list of {kind}", partial(_history, statuses, most), listed=False, gives_way=True)


def _unmet(game: Game, rule: Rule, words: str, proposal: Proposal) -> Finding:
    """Return the finding that the rule's formula with this description defeats the proposal, with its figures."""
    test = standing_effects(game).test_behind(rule, words)
    figures = "; ".join(isolation.figures_behind(game, test, about(game, proposal)))
    return Finding(False, franchise.cited(words, rule.shown) + (f" {sentence(figures)}" if figures else ""))


def _findings(game: Game, formula: Formula, proposal: Proposal) -> Iterable[Finding]:
    """Yield the finding of the prevailing rule that gives this formula, if any does."""
    for rule, holds, words in decide(game, formula, **about(game, proposal)):
        yield Finding(True, franchise.cited(words, rule.shown)) if holds else _unmet(game, rule, words, proposal)
        return


@ballots.answers(Verdict, Order.FIRST)
def by_a_players_formula(game: Game, query: Verdict) -> Iterable[Finding]:
    is_its_own = kinds.own_settings(game, query.proposal.kind_name).keys() & {"voting.threshold", "voting.basis"}
    return [] if is_its_own else _findings(game, PASSES, query.proposal)


@ballots.answers(Quorum, Order.FIRST)
def quorum_by_a_players_formula(game: Game, query: Quorum) -> Iterable[Finding]:
    is_its_own = "voting.quorum" in kinds.own_settings(game, query.proposal.kind_name)
    return [] if is_its_own else _findings(game, QUORATE, query.proposal)


@ballots.answers(Conditions)
def reasons_to_fail(game: Game, query: Conditions) -> Iterable[Finding]:
    for rule, holds, words in decide(game, FAILS, **about(game, query.proposal)):
        if holds:
            yield _unmet(game, rule, words, query.proposal)


@ballots.answers(Weights, Order.LAST)
def weights_by_a_players_formula(game: Game, query: Weights) -> Iterable[tuple[Player, Fraction]]:
    proposal = about(game, query.proposal) if query.proposal else dict.fromkeys(STILL_OPEN)
    for player in players.seated(game) if speaks(game, WEIGHS) else ():
        # A share of a total divides by zero whenever nobody has any, which is no fault of the rule.
        if decided := next(decide(game, WEIGHS, True, player=player, **proposal), None):
            yield player, max(decided[1], Fraction(0))
