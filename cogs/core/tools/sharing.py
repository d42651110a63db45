"""Posts a private answer for everyone to see, when its reader presses Share."""

import json
from dataclasses import replace
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    PAGE,
    SHARE,
    Access,
    Arg,
    Caller,
    Game,
    Message,
    Refusal,
    channels,
    split,
    who,
)
from cogs.core.tools.rules import tools

#: No seat has this caller's id, and they are no admin, so an answer to them holds nobody's secrets.
_ONLOOKER = Caller(0, "An onlooker")
_NOT_SHAREABLE = "That answer can't be shared."


def _read_arguments(_game: Game, typed: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in json.loads(typed).items()}
    except (ValueError, AttributeError):
        raise Refusal(_NOT_SHAREABLE) from None


@tools.action(SHARE, "Post a private answer for everyone", access=Access.ANYONE, phases=ANY_PHASE, private=True)
def share(
    game: Game,
    caller: Caller,
    view: Annotated[str, Arg("The action that answered", lambda _, typed: typed, hidden=True)],
    given: Annotated[dict[str, str], Arg("Its arguments", _read_arguments, hidden=True)],
) -> str:
    """Ask the question again as someone with no seat, and post that answer. What the caller saw is never copied."""
    player, action = game.player_of(caller), game.library.actions.get(view)
    if not (player or game.is_admin(caller)):
        raise Refusal("Only a player or an admin can share an answer. Take a seat with `/join`.")
    if action is None or not action.shareable:
        raise Refusal(_NOT_SHAREABLE)
    reply = action.perform(game, action.actor(game, _ONLOOKER), given)
    answer = reply[0] if isinstance(reply, list) else reply if isinstance(reply, Message) else Message(reply or "")
    text, *rest = split(answer.text, PAGE)
    text = f"📣 {who(player or caller)} shares this:\n{text}" + ("\n… The rest is too long to share." if rest else "")
    docket = game.record.proposals_channel_id
    with_proposals = bool(docket) and not channels.Channel(f"<#{docket}>").is_elsewhere(game)
    shown = Message(text, answer.title, answer.tone, picture=answer.picture, image=answer.image)
    game.post(replace(shown, with_proposals=with_proposals, unlogged=True))
    where = docket if with_proposals else game.record.channel_id
    return f"Shared in <#{where}>, as it stands now and without anything that only you can see."
