"""Sends each dispute to the player before the mover. `cogs.core.judges` does the rest."""

from collections.abc import Iterable

from bot.api import Game
from cogs.classic.turns.rules import mover, turns
from cogs.core.judges import cases
from cogs.core.judges.rules import Bench, Benches, bench
from cogs.core.roster.rules import following
from models import Judgment

judgment = turns.rules["judgment"]


@judgment.answers(Benches)
def judge_backwards_from_the_mover(game: Game, _query: Benches) -> Iterable[Bench]:
    moving = mover.get(game)
    yield Bench(
        judgment,
        order=lambda last: reversed(following(game, last or moving)),
        barred=[moving] if moving else [],
        appeal=game.settings.duration("judgment.period"),
    )


@judgment.on_stop
def leave_the_rest_to_an_admin(game: Game, _for_good: bool) -> None:
    for case in game.state.all(Judgment) if bench(game) else ():
        cases.close(game, case)
