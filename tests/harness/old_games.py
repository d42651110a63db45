"""Plays a game as it is after a restart, years in: its ids are large, and it is read from the database for each step.

Python shares small numbers and literal strings, so in a young game that stays in memory `is` passes for `==`.
"""

from unittest.mock import patch

from bot.storage.state import State
from tests.harness.table import Table
from tests.harness.world import World


class OldTable(Table):
    """This table's ids are all above 1,000. It reloads before each action, wait and autocomplete, and after effects."""

    #: A test of what the bot remembers between steps turns this off.
    reloads = True

    def __init__(self, *args, **options):
        add = State.add

        def add_with_a_large_id(state, row):
            state.last_id = max(state.last_id, 1000)
            return add(state, row)

        # Founding a game adds its first rows, so raising `last_id` afterwards would leave those with small ids.
        with patch.object(State, "add", add_with_a_large_id):
            super().__init__(*args, **options)
        assert self.reload().look(lambda game: game.state.last_id) > 1000

    def _reload_if_wanted(self):
        if self.reloads:
            self.reload()

    def do(self, who, action, /, **args):
        self._reload_if_wanted()
        return super().do(who, action, **args)

    def wait_until(self, moment):
        self._reload_if_wanted()
        super().wait_until(moment)

    def options(self, *args, **named):
        self._reload_if_wanted()
        return super().options(*args, **named)

    def apply(self, effects):
        reply = super().apply(effects)
        self._reload_if_wanted()
        return reply


class OldWorld(OldTable, World):
    """This world of Nomopoly has large ids, and is reloaded for each step."""
