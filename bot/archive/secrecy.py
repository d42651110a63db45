"""Makes the public export of a game, which has only what the models declare in `public_columns`."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import MISSING, fields
from datetime import datetime
from functools import cache, partial
from typing import Any

from bot.archive import exports
from bot.archive.exports import Export, Row, Rows, Stream
from bot.engine import seeds
from bot.engine.dice import SECRET
from bot.engine.game import Game
from bot.text.mentions import mentions_in
from models import Base, GameRecord, GameRow, Holding, JournalEntry, Phase
from models.base import models_by_table


def shown_dice(game: Game, detail: dict[str, Any]) -> list[list[Any]]:
    """Return the throws in a journal entry's `detail` that may be shown, each as [purpose, counter, sides, face]."""
    return [each for each in detail.get("dice", ()) if _may_show(game, each[0])]


def _may_show(game: Game, purpose: str) -> bool:
    return game.phase is Phase.ENDED or not purpose.startswith(SECRET)


def public(game: Game, as_of: datetime) -> Export:
    """Return an export of the game without its secrets. `as_of` is when a bot last ran the game."""
    return public_stream(game, as_of).whole()


def public_stream(game: Game, as_of: datetime) -> Stream:
    """Return what `public` does, with its rows yet to be read."""
    head, stored = exports.stream(game, as_of)
    models = models_by_table()
    shown = {name: model for name, model in models.items() if _public_columns(model)}
    hidden = (name for name in stored if name not in shown and issubclass(models[name], GameRow))
    withhold = _row_secrets(game, stored, {row["id"] for name in hidden for row in stored[name]()})

    def rows(name: str) -> Iterator[Row]:
        if name in shown:
            kept = filter(None, map(withhold.get(name, dict), stored[name]()))
            redacted = _redact(game, shown[name], kept)
            yield from _only_seen(redacted, tables) if name == "mention_names" else redacted

    tables: dict[str, Rows] = {name: partial(rows, name) for name in stored}
    head.public, (head.game,) = True, _redact(game, GameRecord, [head.game])
    return Stream(head, tables)


def _only_seen(names: Iterable[Row], tables: dict[str, Rows]) -> list[Row]:
    """Return the names without those of people whom only a secret mentions, such as a draft."""
    if names := list(names):
        texts = (repr(row) for table in ("proposals", "rule_versions", "journal") for row in tables[table]())
        seen = {mention for text in texts for mention in mentions_in(text)}
        return [row for row in names if row["mention"] in seen]
    return []


def _public_columns(model: type[Base]) -> set[str]:
    """Return the columns that a public export shows, which are none if it leaves the table's rows out."""
    declared = set() if model.secret_rows else set(model.public_columns.split()) - set(model.secret_columns)
    return declared | {"id"} if declared and issubclass(model, GameRow) else declared


def _row_secrets(game: Game, stored: dict[str, Rows], hidden_ids: set[int]) -> dict[str, Callable[[Row], Row | None]]:
    """Return, for each table in which only some rows have secrets, a function that withholds them or the whole row."""
    sealed = {row["id"] for row in stored["proposals"]() if row["secret"] and row["status"] == "open"}
    pictures = {row["picture"] for row in stored["proposals"]()}

    def timer(row: Row) -> Row | None:
        if row["subject_id"] in hidden_ids:
            return None
        return row | {"due": None} if game.library.timers[row["kind"]].draw else row

    def prompt(row: Row) -> Row:
        # An answer that took effect when it was given must not be asked for again.
        if row["open"] and game.library.prompts[row["kind"]].on_answer:
            row["asked"] = [each for each in row["asked"] if str(each) not in row["answers"]]
        return row

    def entry(row: Row) -> Row | None:
        if row["story"]:
            return row
        # If an entry said nothing, even who acted is a secret. `/why` shows only whether a timer changed a balance.
        shown = _public_detail(game, row["detail"])
        action = "timer " if "changes" in shown and row["action"].startswith("timer ") else ""
        return row | {"action": action, "actor_id": None} if shown else None

    return {
        "votes": lambda row: None if row["proposal_id"] in sealed else row,
        "proposals": lambda row: row | {"kills": []} if row["id"] in sealed else row,
        "pictures": lambda row: row if row["name"] in pictures else None,
        "traits": lambda row: None if row["owner_id"] in hidden_ids else row,
        "dice_counters": lambda row: row if _may_show(game, row["purpose"]) else None,
        "timers": timer,
        "prompts": prompt,
        "journal": entry,
    }


def _redact(game: Game, model: type[Base], rows: Iterable[Row]) -> Iterator[Row]:
    """Replace the value of each column that is not public with its public part, its default, or else None."""
    public_columns = _public_columns(model)
    for row in rows:
        for name in row.keys() - public_columns:
            public_part = _PUBLIC_PARTS.get((model, name))
            row[name] = public_part(game, row[name]) if public_part else copy(_default_of(model, name))
        yield row


@cache
def _default_of(model: type[Base], column: str) -> Any:
    required = (each.name for each in fields(model) if each.init and each.default is each.default_factory is MISSING)
    return exports.encode(model.__table__.c[column], getattr(model(**dict.fromkeys(required)), column))


def _public_detail(game: Game, detail: dict[str, Any]) -> dict[str, Any]:
    """Return what may be shown of a journal entry's detail: its dice, its topics, and what it did to holdings."""
    shown = _public_columns(Holding)
    changes = [
        [table, row_id, what, {name: value for name, value in earlier.items() if name in shown}]
        for table, row_id, what, earlier in detail.get("changes", ())
        if table == Holding.__tablename__
    ]
    kept = {"dice": shown_dice(game, detail), "changes": changes, "spoke": detail.get("spoke")}
    return {name: value for name, value in kept.items() if value}


#: For the secret columns that may be shown in part or in time, a function that returns what may be shown of a value.
_PUBLIC_PARTS: dict[tuple[type[Base], str], Callable[[Game, Any], Any]] = {
    (GameRecord, "seed"): lambda game, seed: seed if seeds.is_revealed(game) else None,
    (JournalEntry, "detail"): _public_detail,
}
