"""Works out the rows of `postings`, the index from which a balance's history is read without walking the journal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sqlalchemy import JSON, Boolean, Connection, column, insert, select, table

Row = dict[str, Any]

HOLDINGS = "holdings"
_BATCH_SIZE = 1_000
_NEEDED = frozenset({"owner_id", "thing_id", "amount"})
# A migration calls `rebuild`, so the columns are named here and not taken from today's models.
_JOURNAL = table("journal", *map(column, ("game_id", "number", "action", "story")), column("detail", JSON))
_HOLDINGS = table(HOLDINGS, *map(column, ("game_id", "id", "owner_id", "thing_id", "amount")))
_POSTINGS = table(
    "postings",
    *map(column, ("game_id", "entry", "place", "owner_id", "thing_id", "change", "balance")),
    column("quiet", Boolean),
)


def of_entry(entry: Mapping[Any, Any], after: Callable[[int], Row | None]) -> list[Row]:
    """Return a journal entry's postings. `after` gives a holding as the entry left it, or None if it was removed."""
    sums: defaultdict[tuple[int, int], list[Fraction | int]] = defaultdict(lambda: [0, 0])
    for row_id, what, earlier in _changes(entry):
        now = after(row_id)
        for side, row in enumerate((None if what == "added" else (now or {}) | earlier, now)):
            # A holding that was deleted by hand is known only in part, and must not stop a database's upgrade.
            if row and row.keys() >= _NEEDED:
                sides = sums[row["owner_id"], row["thing_id"]]
                sides[side] = sides[side] + _amount(row["amount"]) if sides[side] else _amount(row["amount"])
    if not sums:
        return []
    shared = {"game_id": entry["game_id"], "entry": entry["number"]}
    shared["quiet"] = not entry["story"] and entry["action"].startswith("timer ")
    return [
        shared | {"place": place, "owner_id": owner, "thing_id": thing, "change": str(now - was), "balance": str(now)}
        for place, ((owner, thing), (was, now)) in enumerate(sums.items())
        if was != now
    ]


def rebuild(connection: Connection, game_id: int) -> None:
    """Insert the postings of a game that has none. The journal has only earlier values, so this works backwards."""
    stored = connection.execute(select(_HOLDINGS).where(_HOLDINGS.c.game_id == game_id)).mappings()
    holdings = {row["id"]: dict(row) for row in stored}
    newest = select(_JOURNAL).where(_JOURNAL.c.game_id == game_id).order_by(_JOURNAL.c.number.desc()).limit(_BATCH_SIZE)
    unread = newest
    while batch := connection.execute(unread).mappings().all():
        rows = []
        for entry in batch:
            rows += of_entry(entry, holdings.get)
            for row_id, what, earlier in _changes(entry):
                now = holdings.pop(row_id, {})
                if what != "added":
                    holdings[row_id] = now | earlier
        if rows:
            connection.execute(insert(_POSTINGS), rows)
        unread = newest.where(_JOURNAL.c.number < batch[-1]["number"])


@lru_cache(maxsize=4096)
def _amount(stored: Fraction | str) -> Fraction | int:
    """Read an amount, as an integer if it is whole. Every timer pays for this, and fractions are slow."""
    amount = Fraction(stored)
    return amount.numerator if amount.denominator == 1 else amount


def _changes(entry: Mapping[Any, Any]) -> Iterable[list[Any]]:
    return (change[1:] for change in entry["detail"].get("changes", ()) if change[0] == HOLDINGS)
