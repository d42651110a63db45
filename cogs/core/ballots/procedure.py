"""Reads the voting settings as they apply to one proposal, whose kind may override any of them."""

from typing import Any

from bot.api import Game, Settings
from cogs.core.ballots import kinds
from models import Proposal


class Procedure(Settings):
    """A procedure reads like `game.settings`, except where the kind of proposal with this name has its own line."""

    def __init__(self, game: Game, kind_name: str = "") -> None:
        super().__init__(game)
        self._kind = kinds.called(game, kind_name)
        #: The text of each setting that the kind overrides, by key.
        self.own = kinds.own_settings(game, kind_name) if self._kind else {}
        # A kind's own times would mean nothing under the other procedure.
        has_period = "voting.period" in self.own
        has_times = bool(self.own.keys() & {"voting.deadline", "voting.closes"})
        if has_period != has_times and has_times != (super().text("voting.procedure") == "weekly"):
            self.own.setdefault("voting.procedure", "weekly" if has_times else "rolling")

    def text(self, key: str) -> str:
        return self.own[key] if key in self.own else super().text(key)

    def value(self, key: str) -> Any:
        return self._game.library.settings[key].read(self.own[key]) if key in self.own else super().value(key)

    def cite(self, key: str, sentence: str) -> str:
        """Return the sentence with the number of the rule that gives this setting its value here."""
        if self._kind and key in self.own:
            return f"{sentence.removesuffix('.')} (rule {self._kind.rule.shown})."
        return self._game.library.setting_scopes[key].cite(self._game, sentence)


def settings_for(game: Game, proposal: Proposal | None) -> Procedure:
    """Return the settings under which a proposal is voted on, or those of an ordinary proposal for None.

    Read every `voting.*` setting through this, as in `settings_for(game, proposal).flag("voting.changes")`.
    """
    return Procedure(game, proposal.kind_name if proposal else "")
