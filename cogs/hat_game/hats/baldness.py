"""Makes a player bald after too long in one hat, and cures them after long enough without a hat."""

from collections.abc import Iterable

from bot.api import Game, TimerKind, Waits, months_after, players, when, who
from cogs.core.holdings.rules import Transferred
from cogs.core.status.rules import AboutMe
from cogs.hat_game.hats.rules import colour_of, hats, is_hat, worn_by
from models import Player

baldness = hats.rules["baldness"]
bald = baldness.trait("bald", "yes/no", False, shown=True, lasting=True)
#: The colour of the hat that `count` is timing. If this is set and `count` is not running, the time is up.
last_hat = baldness.trait("last hat", "text", "", lasting=True)
count = baldness.timer(
    "count", "Too long in one hat", waits=Waits.ON_A_PERSON, value=("player", "hours until bald"), lasting=True
)
rest = baldness.timer("rest", "Long enough without a hat", value=("player", "hours until cured"), lasting=True)


def _start_for_months(game: Game, timer: TimerKind, player: Player, setting: str) -> None:
    timer.start(game, player, months_after(game.clock, game.settings.whole(setting), game.zone))


def review(game: Game, player: Player) -> None:
    """Update the player's timers for the hat that they wear, and make them bald if their time is up."""
    worn = worn_by(game, player)
    if not worn:
        if (last_hat.get(game, player) or bald.get(game, player)) and not rest.due(game, player):
            _start_for_months(game, rest, player, "baldness.cure")
        return
    rest.cancel(game, player)
    if colour_of(worn[-1]) != last_hat.get(game, player):
        last_hat.set(game, player, colour_of(worn[-1]))
        _start_for_months(game, count, player, "baldness.onset")
    elif not count.due(game, player) and not bald.get(game, player):
        bald.set(game, player, True)
        baldness.say(game, f"{who(player)} goes bald, from wearing one hat too long.")


@baldness.on(Transferred)
def review_when_a_hat_moves(game: Game, moved: Transferred) -> None:
    if is_hat(moved.thing):
        for player in (moved.giver, moved.taker):
            if player and player.seat:
                review(game, player)


@baldness.on_start
def start_counting(game: Game) -> None:
    for player in players.seated(game):
        review(game, player)


@baldness.on_stop
def forget_the_counts(game: Game, for_good: bool) -> None:
    for player in players.seated(game) if for_good else ():
        last_hat.set(game, player, "")


@count.fires
def go_bald_when_due(game: Game, player_id: int) -> None:
    review(game, game.state.need(Player, player_id))


@rest.fires
def cure(game: Game, player_id: int) -> None:
    player = game.state.need(Player, player_id)
    last_hat.set(game, player, "")
    count.cancel(game, player)
    if bald.get(game, player):
        bald.set(game, player, False)
        baldness.say(game, f"{who(player)} is no longer bald.")
    review(game, player)


@baldness.answers(AboutMe)
def my_hair(game: Game, query: AboutMe) -> Iterable[str]:
    player = query.player
    if bald.get(game, player):
        if due := rest.due(game, player):
            yield f"Without a hat, your hair returns {when(game, due)}."
    elif worn_by(game, player) and (due := count.due(game, player)):
        yield f"In this hat, you go bald {when(game, due)}."
