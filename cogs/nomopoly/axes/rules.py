"""Keeps track of wounds and Honor, and of the falls, cookies and Wah!mbulance that give or heal wounds."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from bot.api import (
    Attempt,
    Averted,
    Button,
    Fact,
    Game,
    Mechanic,
    Refusal,
    Scope,
    Windfalls,
    count,
    everyone,
    figure,
    listing,
    who,
)
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause
from cogs.core.roster.rules import Statuses
from cogs.core.status.rules import AboutMe
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Allowance, Deed, acting, offers
from cogs.nomopoly.board.goods import Outlet, Outlets, usable
from cogs.nomopoly.board.marks import Landmark
from cogs.nomopoly.board.moving import How
from cogs.nomopoly.board.racing import Lapped
from cogs.nomopoly.board.rules import Opening, opens
from cogs.nomopoly.board.squares import A, M
from cogs.nomopoly.board.turns import Modifier, MoreDice, MoreDistance, Stall, StallCosts
from cogs.nomopoly.shops.rules import bank
from cogs.nomopoly.shops.trapdoors import Fell
from models import GameRow, Player
from models.nomopoly import Square

axes = Mechanic.load(__name__)
wounding, honor, ambulance, falls = (axes.rules[name] for name in ("wounds", "honor", "wahmbulance", "falls"))
cushion, light_cookie, dark_cookie = (axes.rules[name] for name in ("cushion", "light_cookie", "dark_cookie"))
hospital, arena = Landmark(axes, "hospital", A, "Hospital"), Landmark(axes, "arena", M, "Arena")
OVENS = {
    "light_cookie": Landmark(light_cookie, "light_oven", A, "Light Paradiso Oven"),
    "dark_cookie": Landmark(dark_cookie, "dark_oven", M, "Dark Inferno Oven"),
}
one_dark_cookie = Allowance(dark_cookie, "can use a dark cookie", "You have already used a Dark Cookie")


@dataclass(frozen=True)
class SurrenderAxes(Attempt):
    """A player who called the Wah!mbulance is about to give up their Axes."""

    player: Player

    def perform(self, game: Game) -> None:
        if held := purse.number_of(game, self.player, "ax"):
            purse.gain(game, self.player, "ax", -held)
            ambulance.narrate(game, f"{who(self.player)} gives up {count(held, 'Ax')}.")


@dataclass(frozen=True)
class _Succumbed(Fact):
    """A player's wounds have killed them. This is a fact so that the death is announced after its cause."""

    player: Player


def wounds_of(game: Game, who_or_what: GameRow) -> Fraction:
    """Return how many wounds a player or a piece has."""
    return purse.number_of(game, who_or_what, "wounds")


def wound(game: Game, player: Player, by: Scope, story: str, wounds: int = 1) -> None:
    """Wound a player and announce `story`, followed by their count of wounds if wounds are in play."""
    purse.gain(game, player, "wounds", wounds)
    hurt = (
        f" That is {count(wounds, 'wound')}, making {figure(wounds_of(game, player))}."
        if wounding.in_force(game)
        else ""
    )
    by.narrate(game, by.cite(game, story) + hurt)


def heal(game: Game, player: Player) -> None:
    purse.gain(game, player, "wounds", -wounds_of(game, player))


def die(game: Game, player: Player) -> None:
    game.count("death")
    wounding.say(game, f"💀 {who(player)} dies.")
    heal(game, player)
    moving.banish(game, pawns.of(game, player), wounding)


@opens(axes, Opening.AXES)
def place_the_landmarks(game: Game) -> None:
    lowest, highest = (
        game.settings.whole("wahmbulance.hospital_lowest"),
        game.settings.whole("wahmbulance.hospital_highest"),
    )
    arena.set_on(game, hospital.draw(game, highest, lowest=lowest, avoid=bank.number.get(game)))
    OVENS["dark_cookie"].set_on(
        game, OVENS["light_cookie"].draw(game, game.settings.whole("light_cookie.oven_highest"))
    )


@wounding.answers(MoreDistance)
def slow_the_wounded(game: Game, query: MoreDistance) -> Iterable[Modifier]:
    if wounds := int(wounds_of(game, query.player)):
        yield Modifier(-wounds * game.settings.whole("wounds.distance"), count(wounds, "wound"))


@wounding.answers(StallCosts)
def warn_of_dying(game: Game, query: StallCosts) -> Iterable[str]:
    if wounds := wounds_of(game, query.player):
        yield f"you die of your {count(wounds, 'wound')} and go to the Null Space"


@wounding.replaces(Stall)
def die_of_wounds(game: Game, stall: Stall) -> Averted | None:
    if not wounds_of(game, stall.player):
        return None
    game.hooks.report(_Succumbed(stall.player))
    return Averted(f"{who(stall.player)}'s wounds leave no distance to go.")


@wounding.on(_Succumbed)
def succumb(game: Game, succumbed: _Succumbed) -> None:
    die(game, succumbed.player)


@wounding.on(Lapped)
def heal_on_a_lap(game: Game, lapped: Lapped) -> None:
    if wounds_of(game, lapped.player):
        heal(game, lapped.player)
        wounding.say(game, f"The lap heals {who(lapped.player)}'s wounds.")


def honor_sign(game: Game, player: Player) -> int:
    """Return 1 for a Hero, -1 for a Coward, and 0 for anyone else."""
    score = purse.number_of(game, player, "honor")
    return (score > game.settings.whole("honor.hero")) - (score < game.settings.whole("honor.coward"))


@honor.answers(MoreDice)
def heroes_and_cowards(game: Game, query: MoreDice) -> Iterable[Modifier]:
    if sign := honor_sign(game, query.player):
        yield Modifier(sign * game.settings.whole("honor.dice"), "being a Hero" if sign > 0 else "being a Coward")


@honor.answers(Statuses)
def hero_or_coward_status(game: Game, query: Statuses) -> Iterable[str]:
    if sign := honor_sign(game, query.player):
        yield "Hero" if sign > 0 else "Coward"


@ambulance.action(
    "wahmbulance",
    "Lose your wounds, your Axes and any positive Honor, and go to the Hospital",
    says="calls the wahmbulance",
)
def call(game: Game, player: Player) -> None:
    acting(game, player, Deed.ANYWHERE)
    if not wounds_of(game, player):
        raise ambulance.refusal(game, "The Wah!mbulance comes only for the wounded.")
    lost = max(purse.number_of(game, player, "honor"), Fraction(0))
    ambulance.say(
        game,
        f"🚑 {who(player)} calls the Wah!mbulance, and loses all wounds{f' and {figure(lost)} Honor' if lost else ''}.",
    )
    heal(game, player)
    purse.gain(game, player, "honor", -lost)
    game.hooks.attempt(SurrenderAxes(player))
    if ward := hospital.square(game):
        moving.shift(game, pawns.of(game, player), ward, How.PUSH, ambulance, "is taken to the Hospital, on")
    else:
        ambulance.narrate(game, f"{who(player)} can't be taken to {hospital.directions(game)}.")


@offers(ambulance)
def offer_the_ambulance(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return [call.button("Call the Wah!mbulance (lose Axes)", "bad")] if wounds_of(game, player) else []


@falls.on(Fell)
def hurt_in_a_fall(game: Game, fell: Fell) -> None:
    odds = game.settings.number("falls.chance") + game.settings.number("falls.more") * (int(fell.trapdoors) - 1)
    if not game.dice.chance(odds, "fall"):
        return
    if purse.forfeit(game, fell.player, "cushion"):
        game.count("use cushion")
        cushion.say(game, f"A Cushion saves {who(fell.player)} from a wound.")
    else:
        wound(game, fell.player, falls, f"{who(fell.player)} falls badly.")


@axes.answers(Outlets)
def sell_cookies(game: Game, query: Outlets) -> Iterable[Outlet]:
    if oven := OVENS.get(query.thing.key):
        there = oven.square(game) is not None and oven.square(game) is pawns.whereabouts(game, query.player)
        yield Outlet(
            None if there else oven.scope.cite(game, f"Those are sold only at {oven.directions(game)}."), exclusive=True
        )


def _bites_left(game: Game, player: Player) -> list[int]:
    cookies = holdings.lots(game, player, things.need(game, "light_cookie"))
    return [max(game.settings.whole("light_cookie.uses") - each.notes.get("used", 0), 1) for each in cookies]


@usable(light_cookie, "light_cookie", "heal a wound", Deed.ANYWHERE, kept=True)
def eat_a_light_cookie(game: Game, player: Player, _square: Square) -> None:
    if not wounds_of(game, player):
        raise Refusal("You have no wound to heal.")
    cookie, left = things.need(game, "light_cookie"), _bites_left(game, player)
    lot = holdings.lots(game, player, cookie)[left.index(min(left))]
    lot.notes = {"used": lot.notes.get("used", 0) + 1}
    if min(left) == 1:
        holdings.transfer(game, cookie, 1, player, None, Cause.CHOICE, lot=lot)
    purse.gain(game, player, "wounds", -1)
    light_cookie.say(
        game, f"🍪 {who(player)} heals a wound with a Light Cookie, which has {count(min(left) - 1, 'use')} left."
    )


@light_cookie.answers(AboutMe)
def my_cookies(game: Game, query: AboutMe) -> Iterable[str]:
    if left := _bites_left(game, query.player):
        yield f"Uses left in your Light Cookies: {listing(map(str, left))}."


@light_cookie.answers(Statuses)
def cookies_on_the_roster(game: Game, query: Statuses) -> Iterable[str]:
    if left := _bites_left(game, query.player):
        yield f"{count(sum(left), 'Light Cookie use')} left"


@usable(dark_cookie, "dark_cookie", "wound everyone on your square, you too", Deed.ANYWHERE)
def use_a_dark_cookie(game: Game, player: Player, square: Square) -> None:
    wounding.require(game)
    one_dark_cookie.use(game, player)
    victims, wounds = pawns.players_on(game, square), game.settings.whole("dark_cookie.wounds")
    for each in victims:
        purse.gain(game, each, "wounds", wounds)
    dark_cookie.say(
        game,
        f"🍪 {who(player)} uses a Dark Cookie on {squares.name(square)}: {count(wounds, 'wound')} for "
        f"{everyone(victims)}.",
    )


@axes.answers(Windfalls)
def axe_windfalls(game: Game, query: Windfalls) -> Iterable[str]:
    name = f'"{query.player.name}"'
    yield from [f"{name} gains 2 Axes", f"{name} gains 4 Logs", f"{name} gains 1 wound"] * 3
    places = (each.square(game) for each in (arena, arena, bank, *OVENS.values()))
    yield from (f"{name} jumps to {squares.code(square)}" for square in places if square)
