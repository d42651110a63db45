"""Makes players inactive when their time runs out or effects say so. `rules.mark_active` brings them back."""

from dataclasses import dataclass
from datetime import timedelta

from bot.api import Attempt, Game, Refusal, SettingChanged, everyone, who
from bot.api.effects import in_standing_rule
from cogs.core.roster.rules import WentInactive, active_humans, humans, idling, inactivity, mark_active
from models import Player


@dataclass(frozen=True)
class GoInactive(Attempt):
    """A player is about to become inactive, because their time has run out or a standing rule says so."""

    player: Player


@idling.fires
def time_out(game: Game, player_id: int) -> None:
    """Make the player inactive, along with anyone else who is due at this instant, so that one line names them all."""
    idle = [each for each in humans(game) if each.id == player_id or idling.due(game, each) == game.now]
    spared = [each for each in idle if _is_spared(game, each)]
    for player in spared:
        mark_active(game, player)
    go_inactive(game, [each for each in idle if each not in spared])


def _is_spared(game: Game, player: Player) -> bool:
    """Return whether a rule forbids this player to go inactive, and announce it if so."""
    if reason := None if player.inactive else game.hooks.objection(GoInactive(player)):
        game.say(f"{who(player)} does not go inactive. {reason}")
    return bool(reason)


def go_inactive(game: Game, idle: list[Player]) -> None:
    """Make these players inactive and announce it, without asking whether a rule forbids that."""
    for player in idle:
        idling.cancel(game, player)
    if idle := [player for player in idle if not player.inactive]:
        inactivity.say(
            game, f"{everyone(idle)} {'are' if idle[1:] else 'is'} inactive until their next vote or proposal."
        )
    for player in idle:
        player.inactive = True
        game.hooks.report(WentInactive(player))


def set_inactive(game: Game, player: Player, inactive: bool) -> None:
    """Make a player inactive or active on the order of effects. A rule can forbid only a standing rule's order."""
    inactivity.require(game)
    if not player.human:
        raise Refusal("A virtual player is never inactive.")
    if not inactive:
        mark_active(game, player)
    elif not (in_standing_rule(game) and _is_spared(game, player)):
        go_inactive(game, [player])


@inactivity.on_start
def start_the_clocks(game: Game) -> None:
    # A player whom an imported roster lists as inactive stays so.
    for player in active_humans(game):
        mark_active(game, player)


@inactivity.on_stop
def make_everyone_active(game: Game, _for_good: bool) -> None:
    for player in humans(game):
        player.inactive = False


@inactivity.on(SettingChanged)
def apply_the_new_period(game: Game, changed: SettingChanged) -> None:
    """Move each running inactivity timer, so that it keeps its start and has the new length."""
    if changed.key != "inactivity.period":
        return
    longer_by = game.settings.duration(changed.key) - game.library.settings[changed.key].read(changed.before)
    for player in humans(game):
        if due := idling.due(game, player):
            idling.start(game, player, max(due + longer_by - game.clock, timedelta(0)))
