"""Runs one person's action in an open game, and puts their private reply together."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.engine import channels, furnishings, mentions, players, suggestions
from bot.engine.actions import SHARE, Access, Action, Caller, Typed
from bot.engine.game import Game
from bot.engine.narration import receipt
from bot.service import long_arguments, server_issues
from bot.service.find_game import Place
from bot.text.messages import Message, as_messages, fingerprint
from bot.text.refusal import Refusal
from models import InboxLine


class Answer(NamedTuple):
    messages: list[Message]
    refused: bool


def action_named(game: Game, name: str) -> Action:
    if name not in game.library.actions:
        raise Refusal("That button does nothing in this version of the bot.")
    return game.library.actions[name]


def act(
    game: Game,
    caller: Caller,
    name: str,
    typed: Typed,
    place: Place,
    names: Mapping[str, str],
    read: Answer | None = None,
) -> Answer:
    """Run the action called `name`, unless its answer was `read` from a snapshot, and add the caller's notices."""
    players.update_from_caller(game, caller)
    furnishings.notice_lost_roles(game, caller.user_id, caller.role_ids)
    messages, refused = read or answer(game, caller, name, typed, place, names)
    return Answer(_with_inbox(game, caller, messages), refused)


def answer(game: Game, caller: Caller, name: str, typed: Typed, place: Place, names: Mapping[str, str]) -> Answer:
    """Run the action called `name` as one journal entry. A refusal undoes the action, and becomes the reply."""
    first_line = len(game.lines)
    try:
        with game.entry(name, caller.user_id):
            action = action_named(game, name)
            actor = action.actor(game, caller)
            mentions.remember(game, names)
            if action.access is not Access.ADMIN:
                channels.set_origin(game, place.channel_id, place.channel_name, place.thread_id, place.can_post)
            typed = suggestions.with_values(game, action, caller, long_arguments.expand(game, typed))
            reply = action.perform(game, actor, typed)
    except Refusal as refusal:
        return Answer([Message(str(refusal), buttons=refusal.buttons)], refused=True)
    if not reply:
        # Whether anything changed unannounced may be a secret.
        unannounced = f"You took the action “{game.library.action_names[action]}”. It had nothing to announce."
        reply = receipt(game.lines[first_line:]) or unannounced
    messages = _with_share_button(action, typed, as_messages(reply)) if action.shareable else as_messages(reply)
    return Answer(messages, refused=False)


def _with_share_button(action: Action, typed: Typed, messages: list[Message]) -> list[Message]:
    """Give the reply a Share button unless it has its own. The button remembers what the person was shown."""
    *earlier, last = messages
    given = {name: each for name, each in typed.items() if name in action.parameters}
    share = next((each for each in last.buttons if each.action == SHARE), None) or action.share_button(**given)
    others = (each for each in last.buttons if each.action != SHARE)
    share = replace(share, args={**share.args, "seen": fingerprint(messages)})
    return [*earlier, replace(last, buttons=(*others, share))]


def _with_inbox(game: Game, caller: Caller, messages: list[Message]) -> list[Message]:
    """Put the caller's unread inbox lines and server notices above the reply, and mark them as read."""
    player = game.player_of(caller)
    unread = [line for line in game.state.all(InboxLine) if player and line.player_id == player.id]
    # `/todo` lists the server issues itself.
    notices = [
        each for each in server_issues.take_notices_for(game, caller) if not any(each in said.text for said in messages)
    ]
    if not (unread or notices):
        return messages
    for line in unread:
        game.state.remove(line)
    news = "\n".join([*(f"⚠️ {each}" for each in notices), *(f"📬 {line.text}" for line in unread)])
    first, *rest = messages
    return [replace(first, text=f"{news}\n\n{first.text}"), *rest]
