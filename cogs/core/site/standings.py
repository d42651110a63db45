"""Makes the ledger and the charts of the standings, reading only as much of the journal as is new."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from typing import Any

from bot.api import Game, players
from bot.api.files import SiteFiles
from cogs.core.exports.rules import ledger_from, ledger_row
from cogs.core.holdings import things
from cogs.core.holdings.ledger import Posting, postings
from cogs.core.holdings.rules import held
from cogs.core.site import charts
from cogs.core.site.page import Page, Values, digest
from models import MentionName, Player, Thing
from models.archive import Rewind

#: This file keeps the postings for the next update. It says no more than the ledger does.
_KEPT = "ledger.json"
#: A posting is kept as [entry number, time, player's id, thing's id, balance, the ledger's cells].
Row = list[Any]


class Ledger:
    """This makes the ledger's files and the page of charts, reusing the postings that the last update kept."""

    def __init__(self, game: Game, site: SiteFiles) -> None:
        self._game, self._site = game, site
        self._highest_id = max((each.id for each in (*game.state.all(Player), *game.state.all(Thing))), default=0)
        newest = next(postings(game), None)
        self._digest = digest(game, self._basis(self._highest_id), newest and self._row(newest))

    def files(self) -> Iterator[tuple[str, bytes]]:
        if not self._site.keeps("ledger.csv", self._digest):
            yield "ledger.csv", ledger_from(row[-1] for row in self._rows).encode()
        if not self._site.keeps(_KEPT, self._digest):
            yield _KEPT, json.dumps([self._highest_id, self._basis(self._highest_id), self._rows]).encode()

    def page(self) -> Page:
        game = self._game
        quantities = [each for each in things.in_play(game) if not each.item]
        seats = [
            (each.id, each.joined_at, [held(game, each, it) for it in quantities]) for each in players.seated(game)
        ]
        sources = self._digest, game.record.started_at, [each.id for each in quantities], seats
        return Page("standings.html", "standings.html", {"sources": sources}, self._charts)

    def _charts(self) -> Values:
        state = self._game.state
        balances = [
            charts.Balance(
                datetime.fromisoformat(at), state.need(Player, player), state.need(Thing, thing), Fraction(has)
            )
            for _, at, player, thing, has, _ in self._rows
        ]
        until = balances[-1].at if balances else self._game.record.created_at
        return {"charts": charts.charts(self._game, balances, until), "plot": charts}

    def _basis(self, highest_id: int) -> str:
        """Return a digest of whatever would change the ledger's old lines. Forgetting anyone adds a `MentionName`."""
        state = self._game.state
        return digest(
            self._game,
            self._game.record.timezone,
            [(each.id, each.name) for each in state.all(Player) if each.id <= highest_id],
            [(each.id, each.plural) for each in state.all(Thing) if each.id <= highest_id],
            [each.name for each in state.all(MentionName)],
            [each.entry for each in state.all(Rewind)],
        )

    def _row(self, posting: Posting) -> Row:
        entry, player, thing, _, balance = posting
        return [entry.number, entry.at.isoformat(), player.id, thing.id, str(balance), ledger_row(self._game, posting)]

    def _since(self, entry: int) -> list[Row]:
        return [self._row(each) for each in postings(self._game, entry)][::-1]

    @cached_property
    def _rows(self) -> list[Row]:
        """Return every posting, oldest first."""
        with suppress(ValueError, LookupError, TypeError):
            highest_id, basis, kept = json.loads(self._site.earlier(_KEPT))
            last = list(takewhile(lambda row: row[0] == kept[-1][0], reversed(kept)))[::-1]
            # The last entry is read again. It differs if the game has since been restored from an older backup.
            if basis == self._basis(highest_id) and (new := self._since(kept[-1][0]))[: len(last)] == last:
                return [*kept, *new[len(last) :]]
        return self._since(0)
