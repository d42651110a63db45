"""Starts a game of Nomopoly whose rows have the large ids of an old game, since Python shares small numbers."""

from tests.harness.table import FOUR
from tests.harness.world import OUT_OF_THE_WAY


def old_world(world, *sections, **options):
    """Return a started game from the `world` fixture, in which every player, piece and square has an id above 300."""
    game = world(*sections, names=(), start=False, **options)
    game.change(lambda state: setattr(state.state, "last_id", state.state.last_id + 300))
    for name in FOUR:
        game.do(name, "join")
    game.roll(**OUT_OF_THE_WAY)
    game.do("Ann", "start")
    return reloaded(game)


def reloaded(game):
    """Make the game's next action load it from the database, and return it. Scripted dice are forgotten."""
    game.store.drop_cached_games()
    return game
