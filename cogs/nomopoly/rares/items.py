"""Says what each of this section's rare items does."""

from collections.abc import Iterable
from datetime import timedelta
from fractions import Fraction

from bot.api import ANY_PLAYER, Game, Message, Option, Refusal, Scope, count, players, span, when, who
from cogs.core.roster.rules import Statuses
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Act, Deed
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.here import receipt
from cogs.nomopoly.board.moving import How
from cogs.nomopoly.board.squares import ADDRESS, Address
from cogs.nomopoly.board.turns import Modifier, MoreDice, lengthen_wait, wait
from cogs.nomopoly.forest.rules import cut_down
from cogs.nomopoly.paint.slipping import Slip, SlipModifiers
from cogs.nomopoly.rares.rules import rares
from cogs.nomopoly.spells.rules import ManaBonuses, ManaFactors, ManaRose, mana
from models import Player
from models.nomopoly import Pawn, Square

mush, coin, chainsaw, jetpack, scarf = (
    rares.rules[name] for name in ("moldy_mush", "coin", "chainsaw", "jetpack", "magic_scarf")
)
clogs, skates, retro, broken = (rares.rules[name] for name in ("clogs", "roller_skates", "retro_watch", "broken_watch"))
stopwatch, mana_watch = rares.rules["stopwatch"], rares.rules["mana_watch"]
stopped = stopwatch.timer("stopped", "A Stopwatch wears off", value=("player", "hours stopped"), lasting=True)
boosts = mana_watch.trait("doubled mana gains", "number", Fraction(0))

TARGET = ANY_PLAYER.but("On whom", options=lambda game, _: players.as_options(pawns.contestants(game)))
WAITING = TARGET.but(
    "On which waiting player",
    options=lambda game, _: players.as_options(each for each in pawns.contestants(game) if wait.row(game, each)),
)


def _wears(game: Game, pawn: Pawn, item: Scope) -> bool:
    player = pawns.player_of(game, pawn)
    return player is not None and purse.number_of(game, player, item.name) > 0


@usable(mush, "moldy_mush", "it does nothing", Deed.ANYWHERE)
def eat_mush(game: Game, player: Player, _square: Square) -> None:
    mush.say(game, f"{who(player)} uses the Moldy Mush. Nothing happens.")


@usable(coin, "coin", "cash it in", Deed.ANYWHERE)
def cash_the_coin(game: Game, player: Player, _square: Square) -> None:
    purse.gain(game, player, "money", game.settings.whole("coin.value"))
    coin.say(game, f"{who(player)} cashes the Coin in for {purse.price(game, 'coin.value')}.")


@usable(chainsaw, "chainsaw", "chop with no wait", kept=True)
def use_the_chainsaw(game: Game, player: Player, square: Square) -> None:
    cut_down(game, player, square, timedelta(0))


def _below(game: Game, player: Player | None) -> list[Square]:
    own = pawns.whereabouts(game, player) if player else None
    found = [each for each in squares.of(game) if own and 1 < each.number < own.number]
    return sorted(found, key=lambda each: -each.number)


def _landing_places(game: Game, player: Player | None) -> Iterable[Option]:
    return squares.as_options(_below(game, player))


@usable(
    jetpack,
    "jetpack",
    "jump to a lower number, on either board",
    Deed.LOCAL | Deed.MOVING,
    target=ADDRESS.but("To which square", options=_landing_places),
)
def fly(game: Game, player: Player, square: Square, address: Address) -> Message:
    to, said = address.find(game), len(game.lines)
    if to not in _below(game, player):
        raise jetpack.refusal(game, f"The Jetpack reaches the numbers above 1 and below {square.number}.")
    moving.move(
        game,
        pawns.of(game, player),
        to,
        How.JUMP,
        jetpack,
        f"🚀 {who(player)} flies to {squares.name(to)}.",
        chosen=True,
    )
    return receipt(game, player, said)


@scarf.answers(ManaBonuses)
def scarf_adds_mana(game: Game, query: ManaBonuses) -> Iterable[Fraction]:
    if purse.number_of(game, query.player, "magic_scarf"):
        yield game.settings.number("magic_scarf.bonus")


@clogs.answers(MoreDice)
def clogs_remove_dice(game: Game, query: MoreDice) -> Iterable[Modifier]:
    if purse.number_of(game, query.player, "clogs"):
        yield Modifier(-game.settings.whole("clogs.dice"), "Clogs")


@clogs.forbids(Slip)
def clogs_never_slip(game: Game, slip: Slip) -> str | None:
    return "Clogs never slip." if _wears(game, slip.arrived.pawn, clogs) else None


@skates.answers(MoreDice)
def skates_add_dice(game: Game, query: MoreDice) -> Iterable[Modifier]:
    if purse.number_of(game, query.player, "roller_skates"):
        yield Modifier(game.settings.whole("roller_skates.dice"), "Roller Skates")


@skates.answers(SlipModifiers)
def skates_lower_the_slip_roll(game: Game, query: SlipModifiers) -> Iterable[Modifier]:
    if _wears(game, query.pawn, skates):
        yield Modifier(-game.settings.whole("roller_skates.slip"), "Roller Skates")


def _change_the_wait(game: Game, player: Player, target: Player, watch: Scope, sign: int) -> None:
    due = wait.due(game, target)
    if due is None:
        raise Refusal(f"{who(target)} is not waiting.")
    change = max(sign * game.settings.duration(f"{watch.name}.period"), game.clock - due)
    lengthen_wait(game, target, change)
    name = watch.name.replace("_", " ").title()
    watch.say(
        game,
        f"⌚ {who(player)}'s {name} makes {who(target)}'s wait {span(abs(change))} "
        f"{'longer' if sign > 0 else 'shorter'}.",
    )


@usable(retro, "retro_watch", "shorten a player's wait", Deed.ANYWHERE, target=WAITING)
def shorten_a_wait(game: Game, player: Player, _square: Square, target: Player) -> None:
    _change_the_wait(game, player, target, retro, -1)


@usable(broken, "broken_watch", "lengthen a player's wait", Deed.ANYWHERE, target=WAITING)
def lengthen_a_wait(game: Game, player: Player, _square: Square, target: Player) -> None:
    _change_the_wait(game, player, target, broken, 1)


@usable(stopwatch, "stopwatch", "stop a player moving, casting and using items", Deed.ANYWHERE, target=TARGET)
def stop(game: Game, player: Player, _square: Square, target: Player) -> None:
    pawns.of(game, target)
    stopped.start(game, target, game.settings.duration("stopwatch.period"))
    stopwatch.say(
        game, f"⏱️ {who(player)}'s Stopwatch stops {who(target)} for {game.settings.text('stopwatch.period')}."
    )


@stopwatch.forbids(Act)
def stand_still(game: Game, act: Act) -> str | None:
    until = stopped.due(game, act.player) if act.deed & (Deed.MOVING | Deed.CASTING | Deed.USING) else None
    return f"A Stopwatch stops you moving, casting and using items until {when(game, until)}." if until else None


@stopwatch.answers(Statuses)
def show_the_stopped(game: Game, query: Statuses) -> Iterable[str]:
    return ["stopped"] if stopped.row(game, query.player) else []


@usable(mana_watch, "mana_watch", "multiply a player's next mana gains", Deed.ANYWHERE, target=TARGET)
def boost(game: Game, player: Player, _square: Square, target: Player) -> None:
    mana.require(game)
    pawns.of(game, target)
    boosts.set(game, target, game.settings.number("mana_watch.gains"))
    gains = count(game.settings.whole("mana_watch.gains"), "mana gain")
    mana_watch.say(
        game,
        f"⌚ {who(player)}'s Mana Watch multiplies {who(target)}'s next {gains} by "
        f"{game.settings.text('mana_watch.factor')}.",
    )


@mana_watch.answers(ManaFactors)
def multiply_mana_gains(game: Game, query: ManaFactors) -> Iterable[Fraction]:
    if boosts.get(game, query.player) > 0:
        yield game.settings.number("mana_watch.factor")


@mana_watch.on(ManaRose)
def use_up_a_boost(game: Game, _rose: ManaRose) -> None:
    for player in pawns.contestants(game):
        if left := boosts.get(game, player):
            boosts.set(game, player, max(left - 1, Fraction(0)))
