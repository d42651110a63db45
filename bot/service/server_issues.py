"""Stores each issue between a game and its server for as long as it lasts, so that the admins are told only once."""

from collections.abc import Iterable
from datetime import datetime

from bot.engine import lifecycle
from bot.engine.actions import Caller
from bot.engine.events import CardsOutdated
from bot.engine.game import Game
from bot.engine.server_health import IssueKind, Notice, current_issues, describe_issue, still_matters
from bot.service.store import Store
from bot.text.markdown import span
from models import Phase, ServerIssue

#: This maps each issue that a check of the server found, by its kind and the id that it is about, to its details.
Observed = dict[tuple[str, int], list[str]]

#: Nobody can play during these issues, so they pause the game. Each has a text for its start and one for its end.
_SERVER_MISSING: dict[str, tuple[str, str]] = {
    IssueKind.REMOVED: ("The bot is out of the server", "The bot is back, after {} out of this server."),
    IssueKind.UNAVAILABLE: ("Discord has the server offline", "Discord had this server offline for {}."),
}
#: A check of the server finds these kinds. The others show only when a request fails.
_OBSERVABLE = frozenset({*_SERVER_MISSING, IssueKind.GONE, IssueKind.LACKING})
_PAUSED_BY_ISSUE = "paused"


def is_server_missing(observed: Observed) -> bool:
    return any(kind in _SERVER_MISSING for kind, _ in observed)


def _is_observable(observed: Observed, issue: ServerIssue) -> bool:
    """Return whether this check would have found the issue. A missing server's channels can't be checked."""
    return issue.kind in (_SERVER_MISSING if is_server_missing(observed) else _OBSERVABLE)


def is_up_to_date(game: Game, observed: Observed) -> bool:
    """Return whether the stored issues already match the observed ones."""
    stored = game.state.all(ServerIssue)
    visible = {
        (each.kind, each.about): [] if each.kind in _SERVER_MISSING else each.details
        for each in stored
        if _is_observable(observed, each)
    }
    wanted = {key: details for key, details in observed.items() if still_matters(game, *key)}
    return visible == wanted and current_issues(game) == stored


def reconcile(game: Game, observed: Observed) -> None:
    """Make the stored issues match the observed ones. This may pause or resume the game."""
    with game.entry("server changed"):
        for issue in game.state.all(ServerIssue):
            fixed = _is_observable(observed, issue) and (issue.kind, issue.about) not in observed
            if fixed or not still_matters(game, issue.kind, issue.about):
                _clear(game, issue)
        for (kind, about), details in observed.items():
            _add(game, kind, about, details)


def report(store: Store, game_id: int, now: datetime, kind: IssueKind, about: int, details: list[str]) -> None:
    """Store an issue that a failed request revealed, unless it is already stored."""
    with store.write(game_id, now, background=True) as game:
        if game.state.find(ServerIssue, kind, about) is None:
            _add(game, kind, about, details)


def withdraw(store: Store, game_id: int, now: datetime, kind: IssueKind, about: int) -> None:
    """Remove an issue that `report` stored."""
    with store.write(game_id, now, background=True) as game:
        if issue := game.state.find(ServerIssue, kind, about):
            game.state.remove(issue)


def restate(game: Game, kind: IssueKind, about: int, details: list[str]) -> None:
    """Store an issue with these details, or remove it if there are none. Cards may now belong in another channel."""
    if details:
        _add(game, kind, about, details)
    elif issue := game.state.find(ServerIssue, kind, about):
        game.state.remove(issue)
    game.hooks.report(CardsOutdated())


def _add(game: Game, kind: str, about: int, details: list[str]) -> None:
    """Store an issue, or update its details. The admins are told again only if it has become worse."""
    known = game.state.find(ServerIssue, kind, about)
    if not still_matters(game, kind, about) or (known and (kind in _SERVER_MISSING or known.details == details)):
        return
    if known:
        game.hooks.report(CardsOutdated())
        if set(details) <= set(known.details):
            known.details = details
            return
        game.state.remove(known)
    if kind in _SERVER_MISSING and game.phase is Phase.RUNNING:
        game.note(f"{_SERVER_MISSING[kind][0]}, so the game is paused until it is back.")
        lifecycle.pause(game)
        details = [_PAUSED_BY_ISSUE]
    if kind == IssueKind.GONE:
        game.hooks.report(CardsOutdated())
    # No admin can fix an outage at Discord, and a bot that shares no server with someone can't send them a DM.
    notice = Notice.GIVEN if kind in _SERVER_MISSING else Notice.PENDING
    game.state.add(ServerIssue(kind=str(kind), about=about, details=details, since=game.now, notice=notice.value))


def _clear(game: Game, issue: ServerIssue) -> None:
    """Remove an issue, and resume the game if this issue paused it."""
    game.state.remove(issue)
    if issue.kind in _OBSERVABLE:
        game.hooks.report(CardsOutdated())
    # A pause that began at another time is an admin's.
    if issue.details == [_PAUSED_BY_ISSUE] and game.phase is Phase.PAUSED and game.clock == issue.since:
        over = _SERVER_MISSING[issue.kind][1].format(span(game.now - issue.since))
        game.say(f"{over} The game was paused meanwhile, so nobody forfeits: `/todo` has your deadlines.")
        lifecycle.resume(game)


def set_notice(store: Store, game_id: int, now: datetime, issue_ids: Iterable[int], notice: Notice) -> None:
    """Record how far the admins have been told of these issues."""
    with store.write(game_id, now, background=True) as game:
        for issue in game.state.all(ServerIssue):
            if issue.id in issue_ids and issue.notice != Notice.GIVEN:
                issue.notice = notice.value


def take_notices_for(game: Game, caller: Caller) -> list[str]:
    """Return the issues that no admin has been told of, if the caller is an admin, and mark them as told.

    The caller is clearly in the server, so any record that they left it is removed.
    """
    if not game.state.all(ServerIssue):
        return []
    if returned := game.state.find(ServerIssue, IssueKind.LEFT, caller.user_id):
        game.state.remove(returned)
    untold = [each for each in current_issues(game) if each.notice != Notice.GIVEN] if game.is_admin(caller) else []
    for issue in untold:
        issue.notice = Notice.GIVEN.value
    return [describe_issue(game, issue) for issue in untold]
