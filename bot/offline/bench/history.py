"""Measures what reading a game costs at ten times the history. These are processor times, and need no baseline."""

import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from sqlalchemy import func, select

from bot.engine.actions import Caller
from bot.engine.library import discover
from bot.offline.bench.plan import Plan
from bot.offline.bench.saves import save_of
from bot.offline.bench.scenes import Figures, Miscounted, peak_memory
from bot.offline.simulation import START
from bot.service import read_only
from bot.service.batch_actions import Request
from bot.service.find_game import Place
from bot.service.store import Store
from bot.tuning import tune_the_interpreter
from models import JournalEntry, Player, Proposal, RuleVersion, Thing
from models.archive import StoredPosting

#: A page is an action's name and what is typed for it.
Page = tuple[str, dict[str, str]]

_ADMIN, _TRIES = Caller(1, "Admin", manages_server=True), 7


def _open(folder: Path, days: int) -> closing[Store]:
    return closing(Store(f"sqlite:///{save_of(folder, days)}", discover()))


def _read(store: Store, days: int, page: Page) -> float:
    started = time.process_time()
    answer = read_only.view(store, Request(Place(1, 1), _ADMIN, START + timedelta(days=days), *page))
    if answer is None or answer.refused:
        raise Miscounted(f"{page} was answered with {answer}")
    return time.process_time() - started


def _pages(store: Store, days: int) -> tuple[dict[str, Page], dict[str, Page]]:
    """Return the pages to time, by name, and then the searches. They ask about what is oldest, or has most versions."""
    with store.read(1, START + timedelta(days=days)) as game:
        session = game.state.session
        spoken = select(StoredPosting).join(JournalEntry, JournalEntry.number == StoredPosting.entry)
        spoken = spoken.where(
            JournalEntry.story != "", StoredPosting.owner_id.in_(select(Player.id).where(Player.seat > 0))
        )
        oldest = session.scalars(spoken.order_by(StoredPosting.entry).limit(1)).one()
        player, item = game.state.need(Player, oldest.owner_id).name, game.state.need(Thing, oldest.thing_id).plural
        rule = session.scalars(select(RuleVersion.rule_id).group_by(RuleVersion.rule_id).order_by(func.count().desc()))
        pages: dict[str, Page] = {
            "why result": ("why", {"result": str(oldest.entry)}),
            "why item": ("why", {"player": player, "item": item}),
            "why player": ("why", {"player": player}),
            "rule": ("rule", {"number": str(-rule.all()[0])}),
            **{name: (name, {}) for name in ("log", "rules", "proposals", "disputes")},
        }
        searches: dict[str, Page] = {"log search": ("log", {"search": "words that nobody said"})}
        if first := session.scalar(select(func.min(Proposal.number)).where(Proposal.number > 0)):
            searches["why proposal"] = "why", {"proposal": str(first)}
    return pages, searches


def reading(plan: Plan, folder: Path) -> Figures:
    """Time the same pages in one game at two ages, taking turns, and return the worst of the ratios."""
    young, old = plan.year // 10, plan.year
    with _open(folder, young) as short, _open(folder, old) as long:
        tune_the_interpreter()

        def ratio(before: Page, after: Page) -> float:
            times = [(_read(short, young, before), _read(long, old, after)) for _ in range(_TRIES)]
            return min(later for _, later in times) / min(earlier for earlier, _ in times)

        pages, searches = (
            {name: ratio(page, later[name]) for name, page in earlier.items()}
            for earlier, later in zip(_pages(short, young), _pages(long, old), strict=True)
        )
    return {"history_ratio": max(pages.values()), "search_ratio": max(searches.values())}


def exporting(_plan: Plan, folder: Path, days: int) -> Figures:
    """Return the process's peak memory, once `/admin export` has made the whole game and its ledger."""
    with _open(folder, days) as store:
        for what in ("game", "ledger"):
            _read(store, days, ("export", {"what": what}))
    return peak_memory()
