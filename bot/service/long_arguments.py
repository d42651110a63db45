"""Stores the arguments of a button, menu or form that are too long for its custom id, which then holds their key."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import delete

from bot.engine.actions import Typed
from bot.engine.game import Game
from bot.service.store import Store
from bot.text.refusal import Refusal
from models.delivery import LongArguments

#: This is the name of the argument that holds the key. No parameter can have it.
KEY = "&"
#: The arguments on a private reply or a form are kept this long. Those on a public post are kept for good.
KEPT_FOR = timedelta(days=7)
ByKey = dict[str, dict[str, str]]


def save(store: Store, game_id: int, now: datetime, by_key: Mapping[str, dict[str, str]], public: bool) -> None:
    """Store arguments under their keys, and delete any game's that have expired."""
    with store.transaction(game_id) as session:
        session.execute(delete(LongArguments).where(LongArguments.expires_at < now))
        for key, arguments in by_key.items():
            known = session.get(LongArguments, (game_id, key))
            for_good = public or (known is not None and known.expires_at is None)
            expires_at = None if for_good else now + KEPT_FOR
            session.merge(LongArguments(game_id=game_id, key=key, arguments=arguments, expires_at=expires_at))


def expand(game: Game, typed: Typed) -> Typed:
    """Return the arguments with those that their key stands for, if they have one."""
    if KEY not in typed:
        return typed
    stored = game.state.session.get(LongArguments, (game.record.id, typed[KEY]))
    if stored is None:
        raise Refusal("That has expired, and nothing was changed. Use its command again.")
    return stored.arguments | {name: value for name, value in typed.items() if name != KEY}
