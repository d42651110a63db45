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
    as_messages,
    channels,
    channels_of,
    fingerprint,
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
    seen: Annotated[str, Arg("The fingerprint of what was shown", lambda _, typed: typed, hidden=True)] = "",
) -> str:
    """Ask the question again as someone with no seat, and post that answer. What the caller saw is never copied."""
    player, action = game.player_of(caller), game.library.actions.get(view)
    if not (player or game.is_admin(caller)):
        raise Refusal("Only a player or an admin can share an answer. Take a seat with `/join`.")
    if action is None or not action.shareable:
        raise Refusal(_NOT_SHAREABLE)
    where, can_post = channels.where_asked(game)
    # A post in the game's own channels waits until the bot can send it. Any other place may be a team's.
    is_home = where in channels_of(game)
    if not (is_home or can_post):
        raise Refusal(
            "Nothing was shared. Here that takes your permission to write, and the bot's to write and Embed Links. "
            f"Ask again in <#{game.record.channel_id}> to share it there."
        )
    answer, *_ = as_messages(action.perform(game, action.actor(game, _ONLOOKER), given) or "")
    text, *rest = split(answer.text, PAGE)
    text = f"📣 {who(player or caller)} shares this:\n{text}" + ("\n… The rest is too long to share." if rest else "")
    shown = Message(text, answer.title, answer.tone, picture=answer.picture, image=answer.image, unlogged=True)
    is_docket = where == game.record.proposals_channel_id
    game.post(replace(shown, with_proposals=is_docket, only_in=0 if is_home else where))
    if fingerprint([answer]) != seen:
        return f"Shared in <#{where}>. It differs from what you saw: it is what anyone would be shown now."
    return f"Shared in <#{where}>{', as much as fits in one post' if rest else ''}."
