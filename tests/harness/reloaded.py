"""Plays a game as it is after a restart, years in: its ids are large, and it is read from the database for each step.

Python shares small numbers and literal strings, so in a young game that stays in memory `is` passes for `==`.
"""

import re

from bot.text.markdown import unescape
from tests.harness.table import Table
from tests.harness.world import World


class Reloaded(Table):
    has_aged = False

    def do(self, who, action, /, **args):
        if not self.has_aged:
            self.has_aged = True
            self.change(lambda game: setattr(game.state, "last_id", game.state.last_id + 300))
        self.reload()
        return super().do(who, action, **args)

    def reload(self):
        """Forget the game in memory, keeping only the dice that a test has scripted."""
        with self.store.write(self.game_id, self.now) as game:
            scripts = game.dice.scripts
        self.store.drop_cached_games()
        with self.store.write(self.game_id, self.now) as game:
            game.dice.scripts = scripts

    def wait_until(self, moment):
        self.reload()
        super().wait_until(moment)

    def change(self, work):
        """Set the scene by running `work(game)` as one action, and return its result."""
        with self.store.write(self.game_id, self.now) as game, game.entry("test"):
            return work(game)

    def heard(self, step, /, *args, **named):
        """Call `step` with the arguments, and return what is said in public meanwhile, without the rules cited."""
        before = len(self.entries())
        step(*args, **named)
        story = "\n".join(entry.story for entry in self.entries()[before:] if entry.story)
        return re.sub(r" \(rule \d+\)", "", unescape(story))

    def with_dice(self, happening, **faces):
        """Script dice by purpose, call `happening`, and return what is heard."""
        self.roll(**faces)
        return self.heard(happening)

    def bad(self, effects):
        """Return why an admin's effects are refused."""
        return self.refusal(self.admin_name, "admin.apply", effects=effects, reason="A test")

    def suggested(self, who, action, parameter):
        """Return the labels that autocomplete offers, in order."""
        self.reload()
        return list(self.options(who, action, parameter).values())


class ReloadedWorld(Reloaded, World):
    """This world of Nomopoly is reloaded for each step."""
