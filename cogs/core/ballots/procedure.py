"""Reads the voting settings as they apply to one proposal, whose kind may override any of them."""

from dataclasses import dataclass
from typing import Any

from bot.api import Game, Query, Settings
from models import Proposal


@dataclass(frozen=True)
class OwnSettings(Query[tuple[str, str]]):
    """Yield the key and the text of each setting that differs for this proposal. A key's first answer is used."""

    proposal: Proposal


class Procedure(Settings):
    """A procedure reads like `game.settings`, except for the settings in `own`, which maps their keys to their text."""

    def __init__(self, game: Game, own: dict[str, str]) -> None:
        super().__init__(game)
        self.own = own

    def text(self, key: str) -> str:
        return self.own[key] if key in self.own else super().text(key)

    def value(self, key: str) -> Any:
        return self._game.library.settings[key].read(self.own[key]) if key in self.own else super().value(key)


def settings_for(game: Game, proposal: Proposal | None) -> Procedure:
    """Return the settings under which a proposal is voted on, or the game's own for None.

    Read every `voting.*` setting through this, as in `settings_for(game, proposal).flag("voting.changes")`.
    """
    return Procedure(game, dict(reversed(game.hooks.ask(OwnSettings(proposal)))) if proposal else {})
