"""Plays Nomopoly as a bot does after years: with large ids, and with the game loaded from the database."""

from bot.engine.events import Openings
from cogs.nomopoly.board import marks
from tests.harness.world import World


class LongGame(World):
    """This world is loaded afresh before each action and each wait, so equal values are never the same object."""

    def reload(self):
        if self.look(lambda game: game.record.started_at):
            scripts = self.look(lambda game: game.dice.scripts)
            self.store.drop_cached_games()
            self.look(lambda game: game.dice.scripts.update(scripts))

    def do(self, who, action, /, **args):
        if action != "roster":
            self.reload()
        return super().do(who, action, **args)

    def wait_until(self, moment):
        self.reload()
        super().wait_until(moment)

    def says(self, who, action, /, **args):
        """Take an action, and return what it says in public."""
        return self.told(lambda: self.do(who, action, **args))

    def decrees(self, effects):
        """Apply effects as the admin, and return what that says in public."""
        return self.told(lambda: self.apply(effects))

    def offered(self, who, *actions):
        """Return the labels of the buttons for these actions that the rules offer a player."""
        buttons = self.look(lambda game: game.hooks.ask(Openings(self.player(game, who))))
        return [each.label for each in buttons if each.action in actions]

    def marks(self, address):
        return self.look(lambda game: marks.by_square(game).get(self.square(game, address), []))
