"""Works out the coordinates for charts of each quantity's standings over time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from bot.api import Game, figure, players
from bot.api.files import moment
from cogs.core.holdings import things
from cogs.core.holdings.ledger import Posting
from cogs.core.holdings.rules import held
from models import Player, Thing

#: The plot's edges in a picture of 360 by 220, which is about a phone's width.
LEFT, RIGHT, TOP, BOTTOM = 44, 352, 10, 196
#: More lines than this can't be told apart.
MOST_LINES = 8


class Balance(NamedTuple):
    """A balance is as much of a `Posting` as a chart needs."""

    at: datetime
    player: Player
    thing: Thing
    balance: Fraction


@dataclass
class Standing:
    name: str
    amount: str
    #: The player's line as an SVG path. It is empty for players outside the top `MOST_LINES`.
    path: str


@dataclass
class Chart:
    name: str
    standings: list[Standing]
    #: Each gridline's height and label.
    levels: list[tuple[float, str]]
    first_day: str
    last_day: str


def charts(game: Game, ledger: Sequence[Posting | Balance], until: datetime) -> list[Chart]:
    """Return a chart for each quantity that a seated player has ever had. Pass the ledger oldest first."""
    histories: dict[Thing, dict[Player, list[Posting | Balance]]] = defaultdict(lambda: defaultdict(list))
    for posting in ledger:
        if posting.player.seat:
            histories[posting.thing][posting.player].append(posting)
    quantities = (thing for thing in things.in_play(game) if not thing.item and thing in histories)
    return [_chart(game, thing, histories[thing], until) for thing in quantities]


def _chart(game: Game, thing: Thing, histories: dict[Player, list[Posting | Balance]], until: datetime) -> Chart:
    ranked = sorted(players.seated(game), key=lambda player: -held(game, player, thing))
    drawn = [each for player in ranked[:MOST_LINES] for each in histories[player]]
    times = [game.record.started_at or until, until, *(each.at for each in drawn)]
    start, length = min(times), max(max(times) - min(times), timedelta(hours=1))
    levels = _levels([Fraction(0), *(each.balance for each in drawn)])

    def height(amount: Fraction) -> float:
        return round(BOTTOM - float((amount - levels[0]) / (levels[-1] - levels[0])) * (BOTTOM - TOP), 1)

    def path(player: Player) -> str:
        """Return the player's balance as a stepped SVG path, with at most one step for each pixel."""
        steps = {
            LEFT + round(max(player.joined_at - start, timedelta(0)) / length * (RIGHT - LEFT)): height(Fraction(0))
        }
        for each in histories[player]:
            steps[LEFT + round((each.at - start) / length * (RIGHT - LEFT))] = height(each.balance)
        (x, y), *rest = sorted(steps.items())
        return f"M{min(x, RIGHT)} {y}" + "".join(f"H{x}V{y}" for x, y in rest) + f"H{RIGHT + 3}"

    return Chart(
        thing.plural,
        [
            Standing(player.name, figure(held(game, player, thing)), path(player) if place < MOST_LINES else "")
            for place, player in enumerate(ranked)
        ],
        [(height(level), _abbreviate(level)) for level in levels],
        *(moment(each, game.zone, with_time=False) for each in (start, start + length)),
    )


def _levels(amounts: list[Fraction]) -> list[Fraction]:
    """Return round figures for the gridlines, which cover every amount in at most six steps."""
    low, high = min(amounts), max(*amounts, min(amounts) + 1)
    steps = (Fraction(digit * 10**power) for power in range(17) for digit in (1, 2, 5))
    step = next(each for each in steps if (high - low) / each <= 5)
    return [step * place for place in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _abbreviate(level: Fraction) -> str:
    for size, letter in ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "k")):
        if abs(level) >= size:
            return f"{float(level / size):g}{letter}"
    return figure(level)
