"""Plays Nomopoly for tests that read the story line by line, with ids too large for Python to share."""

from tests.harness.table import FOUR
from tests.harness.world import OUT_OF_THE_WAY, World


class ToldWorld(World):
    """This world has large ids, and is loaded afresh after each of the admin's changes. That drops scripted dice."""

    def __init__(self, url, *sections, names=FOUR, **options):
        super().__init__(url, *sections, names=(), start=False, **options)
        with self.store.write(self.game_id, self.now) as game, game.entry("test"):
            game.state.last_id += 300
        for name in names:
            self.do(name, "join")
        self.roll(**OUT_OF_THE_WAY)
        self.do(self.admin_name, "start")
        self.store.drop_cached_games()

    def apply(self, effects):
        reply = super().apply(effects)
        self.store.drop_cached_games()
        return reply

    def decreed(self, effects, **faces):
        """Apply effects with these dice, and return the lines of the story."""
        self.roll(**faces)
        return self.told(lambda: self.apply(effects)).split("\n")

    def meanwhile(self, **length):
        """Let a length of time pass, and return the lines of the story."""
        return self.told(lambda: self.wait(**length)).split("\n")
