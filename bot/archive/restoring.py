"""Turns an export back into a game, in one transaction."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import cast

from sqlalchemy import Table, update

from bot.archive import exports
from bot.archive.exports import Export, damaged
from bot.archive.queries import SiteFiles
from bot.engine import seeds
from bot.engine.events import SecretsDropped
from bot.engine.game import Game
from bot.engine.lifecycle import check_channel_free, is_anothers
from bot.service.store import Store
from bot.storage import postings
from bot.storage.state import Missing
from bot.text import images
from bot.text.markdown import escape, listing
from bot.text.parsing import zone_names
from bot.text.refusal import Refusal
from models import Base, Furnishing, GameRecord, Phase, Prompt, Rule, Switch, Timer
from models.archive import Arrival, RewindLimit

_ADVICE = ". If rows were deleted by hand, import the file as it was written, and then correct the game with /admin"


@dataclass(frozen=True)
class Restored:
    game_id: int
    name: str
    #: What was drawn afresh, and any invariant that the game breaks.
    notes: list[str]


def restore(store: Store, export: Export, server: int | None = None, channel: int | None = None) -> Restored:
    """Store an export as a new game, in another server or channel if one is given. Refuse a damaged export."""
    seed_is_new = not export.game.get("seed")
    export = exports.upgraded(export)
    record = _record(export, server, channel)
    with store.create(record, export.as_of) as game:
        if game.phase is not Phase.ENDED:
            for each in filter(None, (record.channel_id, record.proposals_channel_id)):
                check_channel_free(game, each)
        exports.put_rows(game.state.session.connection(), Base.metadata, export, record.id)
        _check_the_counters(record, export)
        _leave_others_furnishings(game, moved=record.guild_id != int(export.game["guild_id"]))
        _check_against_the_journal(export)
        _check_the_pictures(export)
        _index_the_journal(game)
        with _refusing_missing_rows():
            _check_it_can_be_played(game)
            if export.public:
                _draw_afresh(game, seed_is_new)
                # A public journal accounts only for holdings. Building the site checks nearly all the other rows.
                game.hooks.ask(SiteFiles())
            notes = [line for entry in game.entries for line in entry["story"].splitlines()] + _breaches(game)
        game.state.session.add(Arrival(game_id=record.id, since=export.as_of))
    with store.writer.begin() as connection:
        overdue = {"next_due": record.created_at, "revision": GameRecord.revision + 1}
        connection.execute(update(GameRecord).where(GameRecord.id == record.id).values(overdue))
    return Restored(record.id, record.name, notes)


def _record(export: Export, server: int | None, channel: int | None) -> GameRecord:
    values = exports.game_columns(export, cast(Table, GameRecord.__table__))
    record = GameRecord(**{each.name: values[each.name] for each in fields(GameRecord) if each.name in values})
    for column, fits in (
        ("phase", record.phase in list(Phase)),
        ("timezone", record.timezone in zone_names()),
        ("seed", seeds.is_seed(record.seed)),
    ):
        if not fits:
            raise damaged(f"game.{column}", f"it is no {column}")
    if server not in {None, record.guild_id}:
        if channel is None:
            raise Refusal("A game in another server needs a channel there. Give its id with --channel.")
        record.admin_role_id = None
    if channel not in {None, record.channel_id}:
        record.proposals_channel_id = None
    record.guild_id, record.channel_id = server or record.guild_id, channel or record.channel_id
    return record


def _leave_others_furnishings(game: Game, *, moved: bool) -> None:
    """Forget the channels and roles that are in another server or that another game still uses. New ones are made."""
    for row in game.state.all(Furnishing):
        if row.discord_id and (moved or is_anothers(game, row.discord_id)):
            row.discord_id, row.given, row.holders, row.unsure = None, False, [], []


def _check_the_counters(record: GameRecord, export: Export) -> None:
    """Refuse a counter that lags behind the rows, which would give out an id twice and stop the game."""
    highest_id = max((row.get("id", 0) for rows in export.tables.values() for row in rows), default=0)
    highest_entry = max((entry["number"] for entry in export.rows("journal")), default=0)
    for column, highest in (("last_id", highest_id), ("last_entry", highest_entry)):
        if getattr(record, column) < highest:
            raise damaged(f"game.{column}", f"it must be at least {highest}")


def _check_against_the_journal(export: Export) -> None:
    """Refuse if a row is missing that the journal shows was made and never removed.

    Only the entries since the last rewind limit are checked, because earlier ones may not be exact.
    """
    exact_from = max((limit["entry"] for limit in export.rows("rewind_limits")), default=0)
    last_change: dict[tuple[str, int], str] = {}
    for place, entry in sorted(enumerate(export.rows("journal")), key=lambda each: each[1]["number"]):
        try:
            changes = entry["detail"].get("changes", ()) if entry["number"] > exact_from else ()
            last_change |= {(table, row_id): what for table, row_id, what, _ in changes}
        except (AttributeError, TypeError, ValueError):
            raise damaged(f"tables.journal.{place}.detail", "it is no record of changes") from None
    present = {(table, row.get("id")) for table, rows in export.tables.items() for row in rows}
    for (table, row_id), what in last_change.items():
        if what != "removed" and table in export.tables and (table, row_id) not in present:
            raise damaged(
                f"tables.{table}", f"the row with id {row_id} is gone, though the game never removed it{_ADVICE}"
            )


def _index_the_journal(game: Game) -> None:
    try:
        postings.rebuild(game.state.session.connection(), game.record.id)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise damaged("tables.journal", f"its changes do not lead to the holdings{_ADVICE}") from None


def _check_the_pictures(export: Export) -> None:
    """Refuse a picture whose name was not made from its content. The site writes it to a file of that name."""
    for place, row in enumerate(export.rows("pictures")):
        if not row["name"] or images.name_for(base64.b64decode(row["data"])) != row["name"]:
            raise damaged(f"tables.pictures.{place}", "it is not the picture that its name says")


@contextmanager
def _refusing_missing_rows() -> Iterator[None]:
    """Report a missing row within the block as damage to the export."""
    try:
        yield
    except Missing as missing:
        raise damaged("tables", f"{missing}{_ADVICE}") from None
    except (LookupError, AssertionError) as error:
        raise damaged("tables", f"a row that the game needs is gone{_ADVICE}") from error


def _check_it_can_be_played(game: Game) -> None:
    library, state = game.library, game.state
    for rule in state.all(Rule):
        game.law.version(rule)
    lacking = {each.mechanic for each in state.all(Switch)} - library.by_key.keys()
    lacking |= {each.kind for each in state.all(Timer)} - library.timers.keys()
    lacking |= {each.kind for each in state.all(Prompt)} - library.prompts.keys()
    if lacking:
        raise Refusal(f"The game uses {listing(map(escape, sorted(lacking)))}, which this Nomic Scribe lacks.")


def _breaches(game: Game) -> list[str]:
    """Return a warning for each broken invariant. A game that was already wrong is still worth restoring."""
    checks = (check for scope, check in game.library.invariants if scope.in_force(game))
    return [f"Warning: {breach}." for check in checks for breach in check(game)]


def _draw_afresh(game: Game, seed_is_new: bool) -> None:
    with game.entry("import"):
        game.say("📥 This game was restored from a public export, which has no secrets. They are drawn afresh:")
        if seed_is_new:
            game.say("The dice have a new seed. Earlier rolls can be checked only with the old one.")
            seeds.replace(game, game.record.seed)
        _redraw_timers(game)
        game.hooks.report(SecretsDropped())
    limit = RewindLimit(game_id=game.record.id, entry=game.record.last_entry, cause="the import of a public export")
    game.state.session.add(limit)


def _redraw_timers(game: Game) -> None:
    """Draw each secret due time again. `start_drawn` can't be used, as it needs the subject's row and not its id."""
    labels = set()
    for timer in game.state.all(Timer):
        kind = game.library.timers[timer.kind]
        if kind.draw:
            timer.due = (timer.asleep_since or game.clock) + kind.draw(game, timer.subject_id)
            labels.add(f"“{kind.label}”")
    if labels:
        game.say(f"New secret times are drawn for {listing(sorted(labels))}.")
