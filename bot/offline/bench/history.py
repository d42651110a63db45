"""Measures what reading a game costs at ten times the history. These are processor times, and need no baseline."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from bot.engine import players
from bot.engine.actions import Caller
from bot.engine.library import discover
from bot.offline.bench.plan import Plan
from bot.offline.bench.saves import SAVED_AFTER, save_of
from bot.offline.bench.scenes import Figures, Miscounted, peak_memory
from bot.offline.simulation import START
from bot.service import read_only
from bot.service.batch_actions import Outcome, Request
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.run_action import Answer
from bot.service.store import Store
from bot.tuning import tune_the_interpreter
from models import JournalEntry, Player, Proposal, RuleVersion, Thing
from models.archive import StoredPosting

#: A page is an action's name and what is typed for it.
Page = tuple[str, dict[str, str]]

_TRIES, _DISPUTES, _SQUARES = 7, 11, 50


@contextmanager
def _open(folder: Path, days: int) -> Iterator[Store]:
    """Open a copy of a save, since even a view may write."""
    with TemporaryDirectory(dir=folder) as own:
        database = shutil.copy(save_of(folder, days), own)
        with closing(Store(f"sqlite:///{database}", discover(), durable=False)) as store:
            yield store


class _Reader:
    """This is the first player of a saved game, who is also an admin."""

    def __init__(self, store: Store, days: int) -> None:
        self._store, self._service, self._now = store, GameService(store), START + timedelta(days=days) + SAVED_AFTER
        with store.read(1, self._now) as game:
            player = next(each for each in players.seated(game) if each.human)
            self._caller = Caller(player.user_id or 0, player.name, manages_server=True)

    def read(self, page: Page) -> float:
        """Return the processor time that a page takes, on a snapshot or on the writer, as the bot would run it."""
        request, started = (Place(1, 1), self._caller, self._now, *page), time.process_time()
        answer: Answer | Outcome | None
        if self._store.library.actions[page[0]].reads_history:
            answer = read_only.view(self._store, Request(*request))
        else:
            answer = self._service.perform(*request)
        if answer is None or answer.refused:
            raise Miscounted(f"{page} was answered with {answer}")
        return time.process_time() - started

    def fill_pages(self) -> None:
        """Raise disputes and build on empty squares, since random play leaves their lists short of a page."""
        for _ in range(_DISPUTES):
            self.read(("dispute", {"text": "What does this mean? " * 20}))
        for square in range(1, _SQUARES):
            effects = f"build a House on {square} for {self._caller.name}"
            # This is refused where the square is taken or is not there.
            with suppress(Miscounted):
                self.read(("admin.apply", {"effects": effects, "reason": "To fill a page"}))

    def pages(self) -> dict[str, Page]:
        """Return every view that needs no argument, and some that ask about what is oldest or is not there."""
        with self._store.read(1, self._now) as game:
            pages: dict[str, Page] = {
                name: (name, {})
                for name, action in game.library.actions.items()
                if action.is_view and action.scope.in_force(game)
                if not any(each.required for each in action.parameters.values())
            }
            session = game.state.session
            spoken = select(StoredPosting).join(JournalEntry, JournalEntry.number == StoredPosting.entry)
            spoken = spoken.where(
                JournalEntry.story != "", StoredPosting.owner_id.in_(select(Player.id).where(Player.seat > 0))
            )
            oldest = session.scalars(spoken.order_by(StoredPosting.entry).limit(1)).one()
            player, item = game.state.need(Player, oldest.owner_id).name, game.state.need(Thing, oldest.thing_id).plural
            rules = select(RuleVersion.rule_id).group_by(RuleVersion.rule_id).order_by(func.count().desc())
            if first := session.scalar(select(func.min(Proposal.number)).where(Proposal.number > 0)):
                pages["why proposal"] = "why", {"proposal": str(first)}
            return pages | {
                "why result": ("why", {"result": str(oldest.entry)}),
                "why item": ("why", {"player": player, "item": item}),
                "why player": ("why", {"player": player}),
                "rule number": ("rule", {"number": str(-session.scalars(rules).all()[0])}),
                "log search": ("log", {"search": "words that nobody said"}),
                "log player": ("log", {"player": player}),
                "log square": ("log", {"square": "499"}),
                "log mechanic": ("log", {"mechanic": "teams"}),
                "rewind": ("rewind", {}),
            }


def page_times(folder: Path, young: int, old: int) -> dict[str, tuple[float, float]]:
    """Time the same pages in one game at two ages, taking turns, and return each page's best time at each."""
    with _open(folder, young) as short, _open(folder, old) as long:
        readers = _Reader(short, young), _Reader(long, old)
        for reader in readers:
            reader.fill_pages()
        earlier, later = (each.pages() for each in readers)
        tune_the_interpreter()
        best = {}
        for name, page in earlier.items():
            times = [(readers[0].read(page), readers[1].read(later[name])) for _ in range(_TRIES)]
            best[name] = min(before for before, _ in times), min(after for _, after in times)
    return best


def reading(plan: Plan, folder: Path) -> Figures:
    """Return the worst ratio of a page's time at ten times the history to its time before."""
    times = page_times(folder, plan.year // 10, plan.year)
    return {"history_ratio": max(after / before for before, after in times.values())}


def exporting(_plan: Plan, folder: Path, days: int) -> Figures:
    """Return the process's peak memory, once `/admin export` has made the whole game and its ledger."""
    with _open(folder, days) as store:
        reader = _Reader(store, days)
        for what in ("game", "ledger"):
            reader.read(("export", {"what": what}))
    return peak_memory()
