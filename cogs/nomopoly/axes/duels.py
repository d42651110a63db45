"""Fights a duel between two players, or between a player and a Tree Spirit."""

from dataclasses import dataclass, field
from typing import Any

from bot.api import Fact, Game, Query, count, who
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause
from cogs.nomopoly.axes.rules import arena, axes, die, honor, hospital, wounding, wounds_of
from cogs.nomopoly.board import pawns, purse
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.turns import Modifier
from models import Player
from models.nomopoly import Pawn, Square

duels, forced, armor, decoy, fake_ax = (
    axes.rules[name] for name in ("duels", "forced_duels", "body_armor", "decoy", "fake_ax")
)
_MOST_DICE_SHOWN = 20


@dataclass(frozen=True)
class ExtraWounds(Query[Modifier]):
    """Asks how many extra wounds a player deals in a duel."""

    player: Player


@dataclass(frozen=True)
class Duelled(Fact):
    """A player has fought a duel. This is reported for each player in it. `opponent` is None for a Tree Spirit."""

    player: Player
    opponent: Player | None


@dataclass(eq=False)
class Fighter:
    """A fighter is one side of a duel, with its results so far. `owes` counts the Axes that it must hand over."""

    pawn: Pawn
    player: Player | None
    name: str
    axes: int
    rolls: list[tuple[int, int]] = field(default_factory=list)
    wounds: int = 0
    owes: int = 0
    dies: bool = False

    @classmethod
    def of(cls, game: Game, player: Player) -> "Fighter":
        return cls(pawns.of(game, player), player, who(player), int(purse.number_of(game, player, "ax")))

    @property
    def total(self) -> int:
        return sum(face for _, face in self.rolls)

    def spends(self, game: Game, key: str) -> bool:
        """Use up one of the item with this key if the fighter has one, and return whether they did."""
        if self.player is None or not purse.forfeit(game, self.player, key):
            return False
        game.count(f"use {key}")
        return True


def _roll(game: Game, fighter: Fighter, *, force: bool) -> None:
    sizes = game.settings.value("duels.dice")
    for place in range(fighter.axes):
        sides = sizes[min(place, len(sizes) - 1)]
        while True:
            game.hooks.step()
            fighter.rolls.append((sides, game.dice.roll(sides, "duel")))
            if not (force and fighter.rolls[-1][1] == game.settings.whole("challenges.force_face")):
                break
    dice = ", ".join(f"d{sides}: {face}" for sides, face in fighter.rolls[:_MOST_DICE_SHOWN])
    if len(fighter.rolls) > _MOST_DICE_SHOWN:
        dice += ", …"
    duels.narrate(game, f"🎲 {fighter.name} rolls {dice or 'nothing, having no Ax'}. Total {fighter.total}.")


def _count_wounds(game: Game, fighter: Fighter, foe: Fighter, *, safe: bool) -> None:
    fighter.wounds = sum(face in game.settings.value("duels.wounding") for _, face in foe.rolls)
    for amount, reason in game.hooks.ask(ExtraWounds(foe.player)) if foe.player else ():
        fighter.wounds += amount
        duels.narrate(game, f"{foe.name} deals {count(amount, 'more wound')} with {reason}.")
    if fighter.wounds and fighter.spends(game, "body_armor"):
        fighter.wounds -= 1
        armor.say(game, f"Body Armor saves {fighter.name} a wound.")
    if safe and fighter.wounds:
        duels.narrate(game, f"{fighter.name} owes {count(fighter.wounds, 'Ax')} in place of as many wounds.")
        fighter.owes, fighter.wounds = fighter.owes + fighter.wounds, 0


def _take_wounds(game: Game, fighter: Fighter) -> None:
    if not (fighter.wounds and wounding.in_force(game)):
        return
    if fighter.player:
        purse.gain(game, fighter.player, "wounds", fighter.wounds)
    else:
        purse.stock(game, fighter.pawn, "wounds", fighter.wounds)
    now = wounds_of(game, fighter.player or fighter.pawn)
    fighter.dies = now > game.settings.whole("duels.most_wounds")
    fighter.owes = fighter.axes if fighter.dies else fighter.owes
    duels.narrate(game, f"{fighter.name} takes {count(fighter.wounds, 'wound')}, making {now}.")


def _pay_up(game: Game, fighter: Fighter, foe: Fighter) -> None:
    if fighter.owes and fighter.axes and fighter.spends(game, "fake_ax"):
        fighter.owes -= 1
        fake_ax.say(game, f"{fighter.name} hands over a Fake Ax in place of a real one.")
    if not (paid := min(fighter.owes, fighter.axes)):
        return
    if fighter.player is None:
        assert foe.player is not None
        purse.gain(game, foe.player, "log", game.settings.whole("spirits.prize"))
        duels.narrate(game, f"{foe.name} wins {count(game.settings.whole('spirits.prize'), 'Log')}.")
        return
    holdings.transfer(game, things.need(game, "ax"), paid, fighter.player, foe.player, Cause.RULE)
    duels.narrate(game, f"{foe.name} takes {count(paid, 'Ax')} from {fighter.name}.")
    if foe.player and fighter.axes >= foe.axes and honor.in_force(game):
        stake = game.settings.whole("honor.stake")
        purse.gain(game, fighter.player, "honor", -stake)
        purse.gain(game, foe.player, "honor", stake)
        honor.say(game, f"{stake} Honor goes with it.")


def fight(game: Game, first: Fighter, second: Fighter, *, safe: bool = False, force: bool = False) -> None:
    """Fight one duel. With `safe`, wounds become Axes owed. With `force`, one face of the dice earns another roll."""
    pairs = (first, second), (second, first)
    game.count("duel")
    duels.say(game, f"⚔️ {first.name} duels {second.name}.")
    for fighter, _ in pairs:
        _roll(game, fighter, force=force)
    for fighter, foe in pairs:
        fighter.owes = game.settings.whole("duels.stake") if fighter.total < foe.total else 0
        _count_wounds(game, fighter, foe, safe=safe)
    for fighter, _ in pairs:
        _take_wounds(game, fighter)
    if first.total == second.total:
        duels.narrate(game, "The totals are tied.")
    for fighter, foe in () if first.dies and second.dies else pairs:
        _pay_up(game, fighter, foe)
    for fighter, foe in pairs:
        if fighter.player:
            game.hooks.report(Duelled(fighter.player, foe.player))
        if fighter.dies and fighter.player:
            die(game, fighter.player)
        elif fighter.dies:
            duels.narrate(game, f"{fighter.name} dies.")
            pawns.remove(game, fighter.pawn)
    game.hooks.settle()


def under_truce(game: Game, square: Square) -> bool:
    """Return whether the square is the Hospital or the Arena, where no duel is forced."""
    return square in (hospital.square(game), arena.square(game))


def force_a_duel(game: Game, first: Fighter, second: Fighter) -> None:
    """Fight a duel that neither side chose, unless the side with fewer Axes escapes with a Decoy."""
    for fighter, foe in ((first, second), (second, first)):
        if foe.axes > fighter.axes and fighter.spends(game, "decoy"):
            decoy.say(game, f"A Decoy gets {fighter.name} out of a duel with {foe.name}.")
            return
    fight(game, first, second)


@forced.on(Arrived, Landing.DUEL)
def duel_on_landing(game: Game, arrived: Arrived) -> None:
    player = arrived.lander
    if (
        player is None
        or not duels.in_force(game)
        or not purse.number_of(game, player, "ax")
        or under_truce(game, arrived.square)
    ):
        return
    if armed := [
        each
        for each in pawns.players_on(game, arrived.square)
        if each is not player and purse.number_of(game, each, "ax")
    ]:
        force_a_duel(game, Fighter.of(game, player), Fighter.of(game, game.dice.pick(armed, "opponent")))


@duels.event("a player duels", Duelled, player="player", opponent="player")
def _duelled(_game: Game, duelled: Duelled) -> dict[str, Any]:
    return {"player": duelled.player, "opponent": duelled.opponent}
