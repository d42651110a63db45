"""Answers the requests that only read a game: views of history, forms and autocomplete. Any thread may call these."""

from datetime import datetime

from bot.engine.actions import Caller, Option, Typed
from bot.engine.suggestions import options_for, with_values
from bot.service import long_arguments
from bot.service.batch_actions import Request
from bot.service.find_game import Place, find_game
from bot.service.run_action import Answer, action_named, answer
from bot.service.store import Store
from bot.storage.state import Missing, ReadOnly
from bot.text.messages import Form
from bot.text.names import search_form
from bot.text.refusal import Refusal


class TimersDue(Exception):
    """A game's timers must fire before it is read."""

    def __init__(self, game_id: int) -> None:
        self.game_id = game_id


def view(store: Store, request: Request) -> Answer | None:
    """Answer an action that `reads_history` from a snapshot, or return None if it turns out to need the writer."""
    try:
        with store.snapshots.read(find_game(store, request.place), request.now) as game:
            if game.record.next_due is not None and game.record.next_due <= request.now:
                raise TimersDue(game.record.id)
            read = answer(game, request.caller, request.name, request.typed, request.place, {})
            return read if game.state.is_sound and not game.lines else None
    except (ReadOnly, Refusal, Missing):
        # The writer explains a game that is not there.
        return None


def open_form(store: Store, place: Place, caller: Caller, now: datetime, name: str, typed: Typed) -> tuple[int, Form]:
    """Return the game's id and the form of the action called `name`."""
    with store.snapshots.read(find_game(store, place), now) as game:
        action = action_named(game, name)
        if action.opener is None:
            raise Refusal("That button no longer opens a form.")
        actor = action.actor(game, caller)
        typed = with_values(game, action, caller, long_arguments.expand(game, typed))
        return game.record.id, action.opener(game, actor, typed)


def suggest(
    store: Store, place: Place, caller: Caller, now: datetime, name: str, parameter: str, typed: str, others: Typed
) -> list[Option]:
    """Return the values for one parameter that match what is typed so far. `others` holds the other arguments."""
    try:
        with store.snapshots.read(find_game(store, place), now) as game:
            action = action_named(game, name)
            action.actor(game, caller)
            offered = options_for(game, action, caller, parameter, with_values(game, action, caller, others))
            wanted = search_form(typed.removesuffix("…"))
            return [option for option in offered if wanted in search_form(f"{option.value} {option.label}")]
    except Refusal:
        return []
