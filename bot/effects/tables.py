"""Stores the tables that rules declare, as in `the game has terrain(x, y)`. Only a cell that was set takes room."""

import json
from dataclasses import dataclass
from typing import Any

from bot.effects import times, values, variables
from bot.effects.authority import check_bypass
from bot.effects.variables import Field
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.text.markdown import escape
from bot.text.names import straighten
from bot.text.refusal import Refusal, check_length
from models import Player, Rule, TraitValue

MOST_CELLS, _LONGEST_KEY = 10_000, 400


@dataclass(frozen=True)
class Table:
    """A table has a value for each choice of its inputs. `field` gives their type and their starting value."""

    field: Field
    inputs: dict[str, Type]
    rule: Rule | None

    def _key(self, game: Game, given: dict[str, Any]) -> str:
        parts = []
        for name, kind in self.inputs.items():
            times.check_finite(kind, given[name])
            # The table is the game's, so a player's place in it stays open after they leave.
            value = given[name] if isinstance(given[name], Player) else values.present(game, given[name])
            parts.append(values.to_json(kind, values.comparable(straighten(value)) if kind == "text" else value))
        return variables.cell_prefix(self.field.name) + json.dumps(parts, ensure_ascii=False)

    def get(self, game: Game, given: dict[str, Any]) -> Any:
        return self.field.read(game, variables.load(game, self._key(game, given), None))

    def set(self, game: Game, given: dict[str, Any], new: Any) -> str | None:
        """Set one cell, and return its name unless the table is quiet. A cell that goes back to the start is freed."""
        check_bypass(game, self.rule)
        times.check_finite(self.field.type, new)
        key, counter = self._key(game, given), variables.cell_prefix(self.field.name)
        old, is_kept = game.state.find(TraitValue, key, 0), new != self.field.start
        cells = (variables.load(game, counter, None) or 0) + is_kept - (old is not None)
        if cells > MOST_CELLS:
            raise Refusal(f"A table can keep at most {MOST_CELLS:,} values. Setting one back to its start frees it.")
        if is_kept:
            variables.save(game, check_length(key, _LONGEST_KEY, "A place in a table"), None, self.field.stored(new))
        elif old:
            game.state.remove(old)
        variables.save(game, counter, None, cells)
        place = ", ".join(values.show(game, kind, given[name]) for name, kind in self.inputs.items())
        return None if self.field.quiet else f"The game's {escape(self.field.name)}({place})"
