"""Lends the effects language the values of rounds, and keeps track of whether there is a hiatus."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import ActionOver, CardsOutdated, Fact, Game, Order, Refusal, Value
from bot.api.effects import decide, speaks, times, watching
from cogs.core.rounds.rules import Stage, current, every_round, rounds, stored_current, winners_of
from cogs.core.rounds.succession import read_name
from models import Phase, Player, Round

HIATUS = rounds.formula(
    "there is a hiatus if|while {value}", "there is a hiatus while count(active players) < 3", "yes/no"
)
#: Whether there was a hiatus when the last action ended.
_in_hiatus = rounds.trait("in hiatus", "yes/no", False, of="game", lent=False)
_HIGHEST_NUMBER = 1_000_000


@dataclass(frozen=True)
class HiatusChanged(Fact):
    """A hiatus has begun or ended."""

    began: bool


def is_between_rounds(game: Game) -> bool:
    # Every action asks this, and `current` would make up a first round for a game that has stored none.
    return bool(game.state.all(Round)) and current(game).stage == Stage.OVER


def is_in_hiatus(game: Game) -> bool:
    """Return whether the game is between rounds, or a rule's condition for a hiatus holds."""
    return _in_hiatus.get(game) or is_between_rounds(game)


@rounds.on(ActionOver, Order.FINALLY)
def follow_the_hiatus(game: Game, _over: ActionOver) -> None:
    was = _in_hiatus.get(game)
    if game.phase in {Phase.SETUP, Phase.ENDED} or not (was or is_between_rounds(game) or speaks(game, HIATUS)):
        return
    with watching.following_the_clock(game):
        causes = [rule for rule, holds, _ in decide(game, HIATUS) if holds]
    now, changes = bool(causes) or is_between_rounds(game), game.scratch(_Changes)
    if now == was or now in changes:
        return
    changes.add(now)
    _in_hiatus.set(game, None, now)
    # The end of a round, and the start of the next, have announced their own hiatus.
    if now and not is_between_rounds(game):
        game.say(f"⏸️ A hiatus begins (rule {causes[0].shown}).")
    elif not now and current(game).first_entry <= game.record.last_entry:
        game.say("▶️ The hiatus is over.")
    game.hooks.report(HiatusChanged(now))
    game.hooks.report(CardsOutdated())


class _Changes(set[bool]):
    """This holds the `began` of each `HiatusChanged` in an action. Each comes once, so no condition loops for ever."""


@rounds.event("a|the hiatus begins|starts", HiatusChanged)
def _began(_game: Game, changed: HiatusChanged) -> dict[str, Any] | None:
    return {} if changed.began else None


@rounds.event("a|the hiatus ends", HiatusChanged)
def _ended(_game: Game, changed: HiatusChanged) -> dict[str, Any] | None:
    return None if changed.began else {}


def _renumber(game: Game, _owner: None, number: Fraction) -> None:
    lowest = max((each.number + 1 for each in every_round(game)[:-1]), default=1)
    if number.denominator != 1 or not lowest <= number <= _HIGHEST_NUMBER:
        raise Refusal(f"This round's number is a whole one, from {lowest:,} to {_HIGHEST_NUMBER:,}.")
    stored_current(game).number = int(number)


def _rename(game: Game, _owner: None, name: str) -> None:
    stored_current(game).name = read_name(game, name)


def _last_winners(game: Game, _owner: None) -> list[Player]:
    over = [each for each in every_round(game) if each.stage == Stage.OVER][-1:]
    return [player for each in over for player in winners_of(game, each) if player.seat]


def _rounds_won(game: Game, player: Player) -> Fraction:
    return Fraction(sum(player.id in each.winner_ids for each in every_round(game)))


@rounds.values("game")
def values_of_the_round(_game: Game) -> Iterable[Value]:
    value = partial(Value, listed=False, gives_way=True)
    yield value(("round", "round number"), "number", lambda game, _: Fraction(current(game).number), _renumber)
    yield value(("round name",), "text", lambda game, _: current(game).name, _rename)
    yield value(("round began",), times.TIME, lambda game, _: times.of_moment(current(game).began_at))
    yield value(("last winners",), "list of player", _last_winners)
    yield value(("hiatus",), "yes/no", lambda game, _: is_in_hiatus(game))
    yield value(("between rounds",), "yes/no", lambda game, _: is_between_rounds(game))


@rounds.values("player")
def values_of_a_player(_game: Game) -> Iterable[Value]:
    yield Value(("rounds won",), "number", _rounds_won, listed=False, gives_way=True)
