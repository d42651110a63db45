"""Lets a rule say `a player wins if …`."""

from bot.api import ActionOver, Game, Order, players
from bot.api.effects import decide, speaks, watching
from cogs.core.standing.rules import Win, end_with, may_win, standing
from models import Phase

WINS = standing.formula(
    "a|any player wins [the game] if|when {value}", "a player wins if player's points >= 100", "yes/no", player="player"
)
#: A win that a rule replaces must not come round again until the condition has been false.
_has_qualified = standing.trait("meets a winning condition", "yes/no", False, lent=False)


@standing.on(watching.PartOver, Order.FINALLY)
@standing.on(ActionOver, Order.FINALLY)
def end_with_those_who_qualify(game: Game, _over: ActionOver | watching.PartOver) -> None:
    """Let everyone who has come to meet a winning condition win together. A forbidden win waits until it is allowed."""
    if game.phase in {Phase.SETUP, Phase.ENDED} or not speaks(game, WINS):
        return
    reads = game.clock_reads
    qualifies = {
        player: any(holds for _, holds, _ in decide(game, WINS, player=player))
        and not game.hooks.objection(Win(player))
        for player in players.seated(game)
    }
    if game.clock_reads > reads:
        watching.look_again_on_the_hour(game)
    new = [player for player, holds in qualifies.items() if holds and not _has_qualified.get(game, player)]
    for player, holds in qualifies.items():
        _has_qualified.set(game, player, holds)
    end_with(game, [player for player in new if may_win(game, player)])
