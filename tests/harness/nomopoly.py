"""Plays Nomopoly on the engine, with only the sections that a test names."""

from copy import copy

from bot.engine import players
from bot.engine.library import discover
from bot.text.markdown import unescape
from cogs.nomopoly.board import marks, pawns, squares
from models import GameRow
from tests.harness.table import FOUR, Table


def with_needs(names):
    """Return the keys of the named mechanics, and of all that they need."""
    named = (mechanic for name in names for mechanic in discover().called(name))
    return {key for mechanic in named for key in (mechanic.key, *with_needs(mechanic.template.needs))}


def library_for(sections, settings):
    whole = discover()
    preset = whole.presets["nomopoly"]
    chosen = with_needs(["board", *sections]) if sections else set(preset.mechanics)
    trimmed = preset.model_copy(
        update={
            "mechanics": [key for key in preset.mechanics if key in chosen],
            "sections": {key: first for key, first in preset.sections.items() if key in chosen},
            "settings": preset.settings | settings,
        }
    )
    library = copy(whole)
    library.presets = {"nomopoly": trimmed}
    return library


class Boards(Table):
    """This table plays Nomopoly. Write squares as in a command: 7 or "7M"."""

    def __init__(self, url, *sections, names=FOUR, settings=None, dice=None, start=True, **options):
        super().__init__(url, "nomopoly", names, start=False, library=library_for(sections, settings or {}), **options)
        self.roll(**(dice or {}))
        if start:
            self.do(self.admin_name, "start")

    def fingerprint(self):
        """Return the rows as the database has them, which is enough to compare and far quicker than loading them."""
        tables = [mapper.local_table.name for mapper in GameRow.registry.mappers if issubclass(mapper.class_, GameRow)]
        with self.store.reader.connect() as connection:
            rows = {name: connection.exec_driver_sql(f'SELECT * FROM "{name}" ORDER BY id').all() for name in tables}
            return rows | {"game": connection.exec_driver_sql("SELECT * FROM games").all()}

    @staticmethod
    def square(game, address):
        return squares.read_address(str(address)).find(game)

    @staticmethod
    def player(game, name):
        return players.named(game, name)

    def where(self, piece):
        """Return a piece's place as the bot says it: "#7", "#7 (M)" or "the Null Space"."""
        return self.look(lambda game: pawns.place_name(game, pawns.named(game, piece)))

    def on(self, address):
        """Return all that the board shows on a square, in words."""
        return self.look(
            lambda game: [mark.words for mark in marks.by_square(game).get(self.square(game, address), [])]
        )

    def turn(self, who, *faces, direction="forward"):
        """Take a turn now with these dice, and return its public story."""
        self.change(lambda game: game.library.timers["board.wait"].cancel(game, self.player(game, who)))
        self.roll(turn=faces)
        self.do(who, "move", direction=direction)
        return self.latest

    @property
    def latest(self):
        """Return the public story of the last action or timer that had one."""
        return unescape(next(entry.story for entry in reversed(self.entries()) if entry.story))

    def rule_number(self, key):
        return self.look(lambda game: game.law.rule_for(game.library.scopes[key]).number)

    def repeal(self, key):
        self.apply(f"repeal rule {self.rule_number(key)}")

    def buttons(self, who, menu=""):
        self.do(who, "here", menu=menu)
        return [button.label for button in self.last[0].buttons]
