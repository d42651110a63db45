"""Makes the public export of a game, which has only what the models declare in `public_columns`."""

from collections.abc import Callable
from dataclasses import MISSING, fields
from datetime import datetime
from typing import Any

from bot.archive import exports
from bot.archive.exports import Export, Row
from bot.engine import seeds
from bot.engine.dice import SECRET
from bot.engine.game import Game
from bot.text.mentions import mentions_in
from models import Base, GameRecord, GameRow, Holding, JournalEntry, Phase


def shown_dice(game: Game, detail: dict[str, Any]) -> list[list[Any]]:
    """Return the throws in a journal entry's `detail` that may be shown, each as [purpose, counter, sides, face]."""
    return [each for each in detail.get("dice", ()) if _may_show(game, each[0])]


def _may_show(game: Game, purpose: str) -> bool:
    return game.phase is Phase.ENDED or not purpose.startswith(SECRET)


def public(game: Game, as_of: datetime) -> Export:
    """Return an export of the game without its secrets. `as_of` is when a bot last ran the game."""
    export = exports.complete(game, as_of)
    export.public, tables = True, export.tables
    models = {mapper.class_.__tablename__: mapper.class_ for mapper in Base.registry.mappers}
    shown = {name: model for name, model in models.items() if _public_columns(model)}
    hidden = (name for name, model in models.items() if name not in shown and issubclass(model, GameRow))
    _withhold_rows(game, tables, {row["id"] for name in hidden for row in export.rows(name)})
    (export.game,) = _redact(game, GameRecord, [export.game])
    export.tables = {name: _redact(game, shown[name], rows) if name in shown else [] for name, rows in tables.items()}
    _withhold_unseen_names(export)
    return export


def _withhold_unseen_names(export: Export) -> None:
    """Remove the names of those whom only a secret mentions, such as a draft."""
    if names := export.rows("mention_names"):
        texts = (repr(row) for table in ("proposals", "rule_versions", "journal") for row in export.rows(table))
        seen = {mention for text in texts for mention in mentions_in(text)}
        export.tables["mention_names"] = [row for row in names if row["mention"] in seen]


def _public_columns(model: type[Base]) -> set[str]:
    """Return the columns that a public export shows, which are none if it leaves the table's rows out."""
    declared = set() if model.secret_rows else set(model.public_columns.split()) - set(model.secret_columns)
    return declared | {"id"} if declared and issubclass(model, GameRow) else declared


def _withhold_rows(game: Game, tables: dict[str, list[Row]], hidden_ids: set[int]) -> None:
    """Remove what is secret in only some rows of a table, which a declaration about columns can't express."""
    sealed = {row["id"] for row in tables["proposals"] if row["secret"] and row["status"] == "open"}
    tables["votes"] = [row for row in tables["votes"] if row["proposal_id"] not in sealed]
    tables["proposals"] = [row | {"kills": []} if row["id"] in sealed else row for row in tables["proposals"]]
    shown = {row["picture"] for row in tables["proposals"]}
    tables["pictures"] = [row for row in tables["pictures"] if row["name"] in shown]
    tables["traits"] = [row for row in tables["traits"] if row["owner_id"] not in hidden_ids]
    tables["timers"] = [row for row in tables["timers"] if row["subject_id"] not in hidden_ids]
    tables["dice_counters"] = [row for row in tables["dice_counters"] if _may_show(game, row["purpose"])]
    for timer in tables["timers"]:
        if game.library.timers[timer["kind"]].draw:
            timer["due"] = None
    for prompt in tables["prompts"]:
        # An answer that took effect when it was given must not be asked for again.
        if prompt["open"] and game.library.prompts[prompt["kind"]].on_answer:
            prompt["asked"] = [each for each in prompt["asked"] if str(each) not in prompt["answers"]]
    # If an entry said nothing, even who acted is a secret.
    tables["journal"] = [
        entry if entry["story"] else entry | {"action": "", "actor_id": None}
        for entry in tables["journal"]
        if entry["story"] or _public_detail(game, entry["detail"])
    ]


def _redact(game: Game, model: type[Base], rows: list[Row]) -> list[Row]:
    """Replace the value of each column that is not public with its public part, its default, or else None."""
    for name in rows[0].keys() - _public_columns(model) if rows else ():
        default, public_part = _default_of(model, name), _PUBLIC_PARTS.get((model, name))
        for row in rows:
            row[name] = public_part(game, row[name]) if public_part else default
    return rows


def _default_of(model: type[Base], column: str) -> Any:
    required = (each.name for each in fields(model) if each.init and each.default is each.default_factory is MISSING)
    return exports.encode(model.__table__.c[column], getattr(model(**dict.fromkeys(required)), column))


def _public_detail(game: Game, detail: dict[str, Any]) -> dict[str, Any]:
    """Return what may be shown of a journal entry's detail: its dice, its topics, and what it did to holdings."""
    changes = [
        [table, row_id, what, {name: value for name, value in earlier.items() if name in _public_columns(Holding)}]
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
