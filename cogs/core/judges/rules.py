"""Reads what the rules say about judging: who judges a dispute, how long they have, and how long an appeal takes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Any, NamedTuple

from bot.api import Formula, Game, Mechanic, Query, Scope
from bot.api.effects import LIST, decide, speaks, times
from cogs.core.roster.rules import active_humans
from cogs.core.rulebook.disputes import DISPUTE_TYPE, Tribunals
from models import Dispute, Player, Rule

judges = Mechanic.load(__name__)

_SHORTEST, _LONGEST = timedelta(minutes=10), timedelta(days=365)
#: The built-in rules that say who judges, and so give way to a players' rule on the matter.
_BUILT_IN = "rulebook.disputes", "turns.judgment"


@dataclass(frozen=True)
class Bench:
    """A bench is a built-in rule's way of choosing judges. It applies unless players' rules say who judges."""

    scope: Scope
    #: Given the last judge of a dispute, or None for a new one, this returns the players in the order to try them.
    order: Callable[[Player | None], Iterable[Player]]
    #: The players who may never judge a dispute that is raised now.
    barred: Sequence[Player]
    #: How long a ruling can be overruled.
    appeal: timedelta


@dataclass(frozen=True)
class Benches(Query[Bench]):
    """Yield a `Bench` if your rule has players judge disputes."""


def _formula(pattern: str, example: str, kind: str, **variables: str) -> Formula:
    return judges.formula(pattern, example, kind, dispute=DISPUTE_TYPE, **variables)


class _Ways(NamedTuple):
    """These are the formulas by which a rule says who judges."""

    lot: Formula
    vote: Formula
    named: Formula


def _ways(what: str) -> _Ways:
    def way(words: str, example: str, kind: str) -> Formula:
        start = f"{what} are judged by {words}"
        return _formula(f"{start}{{value}}", start + example, kind).overrides(*_BUILT_IN)

    return _Ways(
        way("lot among ", "active players", LIST + "player"),
        way("a vote of ", "active players", LIST + "player"),
        way("", "Ann", "player"),
    )


_DISPUTES, _APPEALS = _ways("disputes"), _ways("appeals")
MAY_JUDGE = _formula(
    "a player may judge [only] if {value}", "a player may judge if player's points > 0", "yes/no", player="player"
).overrides("turns.judgment")
DUE = _formula("rulings are due within {value}", "rulings are due within 7 days", times.LENGTH).overrides(
    exclusive=True
)
DEFAULT_VERDICT = _formula("the default verdict is {value}", 'the default verdict is "DISMISS"', "text").overrides(
    exclusive=True
)
APPEALABLE = _formula(
    "rulings can|may be appealed for {value}", "rulings can be appealed for 3 days", times.LENGTH
).overrides("rulebook.disputes", "judgment.period", exclusive=True)
OVERRULED = _formula(
    "rulings are overruled if {value}", "rulings are overruled if count(dispute's objectors) >= 2", "yes/no"
).overrides("turns.judgment")


def said(game: Game, formula: Formula, dispute: Dispute) -> Any:
    """Return the value that the prevailing rule gives a formula, or None if no rule gives one."""
    return next((value for _, value, _ in decide(game, formula, dispute=dispute)), None)


def length(game: Game, formula: Formula, dispute: Dispute) -> timedelta | None:
    """Return the length of time that the rules give, kept within bounds, or None if they give none above zero."""
    seconds = said(game, formula, dispute)
    if seconds is None or seconds <= 0:
        return None
    return max(times.as_wait(min(seconds, Fraction(int(_LONGEST.total_seconds())))), _SHORTEST)


def bench(game: Game) -> Bench | None:
    """Return the built-in rule's bench, or None if there is none or players' rules say who judges disputes."""
    return None if any(speaks(game, way) for way in _DISPUTES) else next(iter(game.hooks.ask(Benches())), None)


def players_judge(game: Game) -> bool:
    """Return whether any rule sends a new dispute to players, and not straight to an admin."""
    return any(speaks(game, way) for way in _DISPUTES) or bool(game.hooks.ask(Benches()))


def presumes_appeals(game: Game) -> bool:
    """Return whether a rule says how a ruling is overruled or who hears an appeal, and so means there to be appeals."""
    return any(speaks(game, formula) for formula in (OVERRULED, *_APPEALS))


def allows_appeals(game: Game) -> bool:
    return speaks(game, APPEALABLE) or presumes_appeals(game) or bool(game.hooks.ask(Benches()))


@judges.answers(Tribunals)
def spare_the_admins(game: Game, _query: Tribunals) -> Iterable[bool]:
    return [True] if players_judge(game) else []


class Panel(NamedTuple):
    """A panel is whoever is to decide a dispute, with the rule that says so."""

    players: list[Player]
    rule: Rule | None
    is_vote: bool = False


def choose(game: Game, dispute: Dispute, passed_over: Sequence[int], last: Player | None) -> Panel | None:
    """Return who is to judge a dispute, or None if it needs an admin.

    A named judge is tried first, then a lot, then a vote. An appeal with nobody to hear it is treated as a dispute.
    """

    def eligible(among: Iterable[Player], *, barred: int = 0) -> list[Player]:
        active = set(active_humans(game))
        able = [each for each in dict.fromkeys(among) if each in active and each.id not in {barred, *passed_over}]
        return [
            each for each in able if all(may for _, may, _ in decide(game, MAY_JUDGE, dispute=dispute, player=each))
        ]

    for ways in (_APPEALS, _DISPUTES) if dispute.superseded else (_DISPUTES,):
        for rule, named, _ in decide(game, ways.named, dispute=dispute):
            if able := eligible([named], barred=dispute.raiser_id):
                return Panel(able, rule)
        for rule, pool, _ in decide(game, ways.lot, dispute=dispute):
            if able := eligible(pool, barred=dispute.raiser_id):
                return Panel([game.dice.pick(able, "judge") if able[1:] else able[0]], rule)
        for rule, pool, _ in decide(game, ways.vote, dispute=dispute):
            if able := eligible(pool):
                return Panel(able, rule, is_vote=True)
    if (built_in := bench(game)) and (able := eligible(built_in.order(last))):
        return Panel(able[:1], game.law.rule_for(built_in.scope))
    return None
