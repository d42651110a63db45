"""Works out what a restore takes from each game, by comparing the backup with the database that it replaces.

Either may have an older schema, so the tables are read as they are stored.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select

from bot.engine.lifecycle import NUMBER_SEEN, RESTORED
from bot.operating.copying import in_utc, tables_in
from bot.text.markdown import count, echo, escape, listing

#: If it is not known which proposal numbers were used after the backup, at least this many are skipped.
FEWEST_SKIPPED = 10
_MOST_LISTED = 15


@dataclass(frozen=True)
class Loss:
    #: Lines of Markdown for the players.
    lines: list[str]
    #: The highest proposal number that people may have seen, by the lower-case prefix of its series, or "".
    numbers_seen: dict[str, int]


class Games:
    """This class reads the games of one database."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._tables = tables_in(connection, "games", "journal", "players", "proposals", "traits")

    def same_as(self, game: Row[Any]) -> Row[Any] | None:
        """Return this database's row for a game of another database, or None if it lacks that game."""
        games = self._tables["games"]
        found = self._connection.execute(select(games).where(games.c.id == game.id)).first()
        return found if found and in_utc(found.created_at) == in_utc(game.created_at) else None

    def rows(self, name: str, game_id: int, *columns: str) -> Sequence[Row[Any]]:
        """Return those of the columns that the table has, for each of a game's rows."""
        table = self._tables[name]
        wanted = select(*(table.c[each] for each in columns if each in table.c))
        return self._connection.execute(wanted.where(table.c.game_id == game_id).order_by(table.c.id)).all()

    def proposals(self, game_id: int) -> Sequence[Row[Any]]:
        return self.rows("proposals", game_id, "id", "number", "label", "title", "status", "posted_at")

    def notes(self, game_id: int) -> dict[str, str]:
        """Return the values of the game's own traits, by name."""
        traits = self.rows("traits", game_id, "name", "owner_id", "value")
        return {each.name: each.value for each in traits if not each.owner_id}

    def numbers_seen(self, game_id: int) -> Counter[str]:
        """Return the highest number in each series of proposals, counting what earlier restores have lost."""
        noted = ((name, value) for name, value in self.notes(game_id).items() if name.startswith(NUMBER_SEEN))
        highest = Counter({name.removeprefix(NUMBER_SEEN): int(value) for name, value in noted})
        for proposal in self.proposals(game_id):
            prefix, _, serial = _shown(proposal).lower().rpartition(" ")
            highest |= Counter({"": proposal.number}) | Counter({prefix: int(serial)})
        return highest

    def actors_after(self, game_id: int, entry: int) -> Counter[str]:
        """Return how many public actions each person took after a journal entry, by name."""
        journal = self._tables["journal"].c
        names = {each.user_id: each.name for each in self.rows("players", game_id, "user_id", "name")}
        public = journal.game_id == game_id, journal.number > entry, journal.story != "", ~journal.undone
        taken = select(journal.actor_id, func.count()).where(*public, journal.actor_id.is_not(None))
        actors = Counter[str]()
        for user_id, actions in self._connection.execute(taken.group_by(journal.actor_id).order_by(journal.actor_id)):
            actors[names.get(user_id, "people with no seat")] += actions
        return actors


def of_game(game: Row[Any], since: datetime, backup: Games, replaced: Games | None) -> Loss:
    """Return what a game of the backup, which a bot last ran at `since`, has lost."""
    later = replaced and replaced.same_as(game)
    if replaced is None or later is None:
        return _guessed(game.id, datetime.now(UTC) - since, backup)
    kept = {each.id: each for each in backup.proposals(game.id)}
    proposals = replaced.proposals(game.id)
    lost = (each for each in proposals if each.id not in kept)
    reopened = (each for each in proposals if each.id in kept and kept[each.id].status == "open" != each.status)
    actors = replaced.actors_after(game.id, game.last_entry)
    lines = [
        *_line("Actions lost", (f"{actions} by {escape(name)}" for name, actions in actors.most_common())),
        *_line("Proposals lost, whose numbers are not used again", map(_named, lost)),
        *_line("Proposals that had closed, and are open again", map(_named, reopened)),
    ]
    # A database that no bot has run since its own restore knows no more than that restore did.
    if not lines and RESTORED not in replaced.notes(game.id):
        lines = ["Nobody had done anything in public since."]
    return Loss(lines, backup.numbers_seen(game.id) | replaced.numbers_seen(game.id))


def _guessed(game_id: int, gap: timedelta, backup: Games) -> Loss:
    """Skip twice as many numbers as the game has ever used in a stretch of time as long as the lost one."""
    times = sorted(each.posted_at for each in backup.proposals(game_id))
    busiest = max((bisect_right(times, start + gap) - place for place, start in enumerate(times)), default=0)
    skipped, seen = max(2 * busiest, FEWEST_SKIPPED), backup.numbers_seen(game_id)
    line = f"No record is left of what was lost, so the next proposal skips {count(skipped, 'number')}."
    return Loss([line], {prefix: seen[prefix] + skipped for prefix in {"", *seen}})


def _shown(proposal: Row[Any]) -> str:
    return getattr(proposal, "label", "") or str(proposal.number)


def _named(proposal: Row[Any]) -> str:
    return f"{_shown(proposal)} {echo(proposal.title, 40)}"


def _line(heading: str, items: Iterable[str]) -> list[str]:
    listed = listing(items, most=_MOST_LISTED)
    return [f"{heading}: {listed}."] if listed else []
