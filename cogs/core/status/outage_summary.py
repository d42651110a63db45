"""Writes the one post that sums up what the game's timers did while the bot was away."""

from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest
from typing import Any

from sqlalchemy import select

from bot.api import Game, Message, OutageSummary, count, split, width
from cogs.core.log.rules import log
from cogs.core.status.rules import PublicPictures, game_status
from cogs.core.todo.pages import todo
from models import JournalEntry

Entry = dict[str, Any]
_MOST_SHOWN, _ROOM, _LONGEST_STORY, _BATCH_SIZE = 15, 3_000, 500, 500


def _newest_first(game: Game) -> Iterator[Entry]:
    """Yield the entries that said something in public, newest first, starting with those that are not saved yet."""
    yield from (entry for entry in reversed(game.entries) if entry["story"])
    columns = JournalEntry.number, JournalEntry.action, JournalEntry.story, JournalEntry.detail
    told = select(*columns).where(JournalEntry.game_id == game.record.id, JournalEntry.story != "")
    told, before = told.order_by(JournalEntry.number.desc()).limit(_BATCH_SIZE), game.record.last_entry + 1
    while rows := game.state.session.execute(told.where(JournalEntry.number < before)).mappings().all():
        yield from map(dict, rows)
        before = rows[-1]["number"]


def _is_catch_up(entry: Entry) -> bool:
    """Return whether the entry was written while catching up on an outage.

    This goes by the journal alone, so a catch-up that is itself interrupted still ends in one summary.
    """
    return "missed" in entry["detail"] or entry["action"] in {"outage", "timer failed"}


def _gist(entry: Entry) -> tuple[str, ...]:
    """Return the lines of an entry's story, with its key in place of each that was marked as routine."""
    return tuple(
        key or line for line, key in zip_longest(entry["story"].split("\n"), entry["detail"].get("routine", ()))
    )


def _is_only_routine(entry: Entry) -> bool:
    return bool(entry["detail"].get("digest")) and all(entry["detail"].get("routine", [""]))


def _highlights(missed: list[Entry]) -> list[str]:
    """Return the stories to show, oldest first, and a line that counts the rest.

    Stories that pinged someone are chosen first, then the latest that concerned a player, and then the world's own
    events, but not its bare moves. Of stories with the same gist, such as a daily payout's, the last stands for all.
    """
    alike: dict[tuple[str, ...], list[Entry]] = {}
    news = (entry for entry in missed if not _is_only_routine(entry))
    for entry in sorted(news, key=lambda entry: (not any(entry["detail"]["missed"]), "digest" in entry["detail"])):
        alike.setdefault(_gist(entry), []).append(entry)
    chosen, room, left_out = {}, _ROOM, len(missed)
    for last, *earlier in islice(alike.values(), _MOST_SHOWN):
        story, *cut = split(last["story"], _LONGEST_STORY)
        story += " …" if cut else ""
        story += f" ({len(earlier):,} more like it before.)" if earlier else ""
        if (room := room - width(story)) >= 0:
            chosen[last["number"]] = story
            left_out -= 1 + len(earlier)
    rest = [f"`/log` has {count(left_out, 'more event' if chosen else 'event')} from that time."] if left_out else []
    return [*(story for _, story in sorted(chosen.items())), *rest]


@game_status.answers(OutageSummary)
def sum_up(game: Game, _query: OutageSummary) -> Iterator[Message]:
    entries = list(takewhile(_is_catch_up, _newest_first(game)))
    missed = [entry for entry in entries if "missed" in entry["detail"]]
    absence = next((entry["story"] for entry in entries if entry["action"] == "outage"), "")
    users, roles = ({each for entry in missed for each in entry["detail"]["missed"][kind]} for kind in (0, 1))
    yield Message(
        "\n\n".join(filter(None, [split(absence, _LONGEST_STORY)[0], *_highlights(missed)])),
        "While the bot was away",
        buttons=(todo.button("To do", "open"), log.button("The log")),
        picture=next(iter(game.hooks.ask(PublicPictures())), None) if missed else None,
        ping=tuple(sorted(users)),
        ping_roles=tuple(sorted(roles)),
    )
