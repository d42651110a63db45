"""Finds the player whom a kept text names, although people change their nicknames."""

from datetime import datetime
from fractions import Fraction
from math import inf

from sqlalchemy import select

from bot.effects import times
from bot.engine import players
from bot.engine.game import Game
from bot.text.names import fold
from models import JournalEntry, Player

#: A player's name changes in these journal entries: at their first command under a new one, or as a seat is taken.
_RENAMING = ("recognise", "join", "admin.add")


class _Renamings(dict[int, list[tuple[int, str, datetime]]]):
    """This scratch value saves reading the journal again until it has grown. Its key is the latest entry's number."""


def _given_up(game: Game) -> list[tuple[int, str, datetime]]:
    """Return (player's id, name, when it was given up) for each former name, oldest first.

    They are read from the journal, so that there is no second copy to erase when someone asks to be forgotten.
    """
    known, latest = game.scratch(_Renamings), game.record.last_entry
    if latest not in known:
        wanted = JournalEntry.game_id == game.record.id, JournalEntry.action.in_(_RENAMING), ~JournalEntry.undone
        # With ORDER BY, SQLite would go through the whole journal in place of using the index of actions.
        entries = select(JournalEntry.number, JournalEntry.at, JournalEntry.detail).where(*wanted)
        # The command that brings a new name is still to be stored, along with the entry that records it.
        unstored = [(each["number"], each["at"], each["detail"]) for each in game.entries]
        known[latest] = [
            (row_id, earlier["name"], at)
            for _, at, detail in [*sorted(game.state.session.execute(entries)), *unstored]
            for table, row_id, what, earlier in detail.get("changes", ())
            if table == Player.__tablename__ and what != "added" and "name" in earlier
        ]
    return known[latest]


def player_named(game: Game, text: str, time: Fraction | None = None) -> Player | None:
    """Return who had this name at that time, or else who had it last. Return None if that is no seated player."""
    time, name = times.of_moment(game.now) if time is None else time, fold(text.strip().removeprefix("@"))
    everyone, given_up = {each.id: each for each in game.state.all(Player)}, _given_up(game)
    game.hooks.step(5 + (len(everyone) + len(given_up)) // 10)
    if text.strip().startswith("<@"):
        return players.named_if_any(game, text)
    spans = [(row_id, had, float(times.of_moment(until))) for row_id, had, until in given_up]
    since, ranks = dict[int, float](), {}
    for row_id, had, until in [*spans, *((each.id, each.name, inf) for each in everyone.values())]:
        if fold(had) == name and (player := everyone.get(row_id)):
            had_it_then = since.get(row_id, -inf) <= time < until
            ranks[had_it_then, times.of_moment(player.joined_at) <= time, bool(player.seat), until, row_id] = player
        since[row_id] = until
    found = ranks[max(ranks)] if ranks else None
    return found if found and found.seat else None
