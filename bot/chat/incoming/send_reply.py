"""Sends the private reply to an interaction, and tries again while Discord is failing."""

import logging

import discord
from discord import Interaction

from bot.chat.delivery import requests
from bot.chat.flood_control import FloodControl
from bot.chat.incoming import error_replies
from bot.chat.incoming.payloads import typed_in_form
from bot.chat.rendering import Part, render
from bot.service.batch_actions import Outcome
from bot.text.messages import Message

log = logging.getLogger(__name__)

#: These are the seconds to wait before each further try at a reply.
REPLY_RETRIES = (0, 30, 120)
#: A refused form is given back if a field has more characters than this, unless the refusal already quotes the field.
QUICKLY_RETYPED = 100
ALREADY_ANSWERED = 40_060
#: This key of an interaction's `extras` is set once a reply has replaced Discord's "thinking" message.
_BEGUN = "begun"


async def render_outcome(interaction: Interaction, outcome: Outcome) -> list[Part]:
    """Render an action's reply. The action is already committed, so if this fails the reply still says that it was."""
    try:
        messages = outcome.messages
        typed = typed_in_form(interaction) if outcome.refused else {}
        if any(len(each) > QUICKLY_RETYPED and each.strip() not in messages[-1].text for each in typed.values()):
            messages = [*messages[:-1], error_replies.with_typed_text(messages[-1], typed)]
        return [part for message in messages for part in await render(message, outcome.game_id)]
    except Exception:
        log.exception("A reply could not be drawn")
        return [_fallback_reply(outcome)]


def _fallback_reply(outcome: Outcome) -> Part:
    return Part(error_replies.REFUSAL_LOST if outcome.refused else error_replies.REPLY_LOST)


class ReplySender:
    """This class retries replies, because someone who is left without an answer would repeat what they did."""

    def __init__(self, flood_control: FloodControl) -> None:
        self._flood_control = flood_control

    async def send_outcome(
        self, interaction: Interaction, outcome: Outcome, parts: list[Part], *, in_place: bool
    ) -> None:
        """Send an action's rendered reply. If that fails, say at least whether the action counted."""
        try:
            await self._send(interaction, parts, in_place=in_place)
        except requests.FAILURES as error:
            log_unanswered(error)
            await _send_part(interaction, _fallback_reply(outcome), in_place=False)

    async def send_text(self, interaction: Interaction, text: str) -> None:
        await self._send(interaction, await render(Message(text), 0))

    async def send_error(self, interaction: Interaction, why: str) -> None:
        """Say why nothing was done, and give back whatever the person typed in a form."""
        try:
            message = error_replies.with_typed_text(Message(why), typed_in_form(interaction))
            await self._send(interaction, await render(message, 0))
        except requests.FAILURES as error:
            log_unanswered(error)

    async def _send(self, interaction: Interaction, parts: list[Part], *, in_place: bool = False) -> None:
        for index, part in enumerate(parts):
            for pause in (*REPLY_RETRIES, None):
                try:
                    await _send_part(interaction, part, in_place=in_place and index == 0)
                    break
                except requests.FAILURES as error:
                    final = isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429
                    if final or pause is None or not interaction.response.is_done():
                        raise
                    if pause:
                        await self._flood_control.sleep_as_idle(pause)


async def _send_part(interaction: Interaction, part: Part, *, in_place: bool) -> None:
    is_deferred = interaction.response.type is discord.InteractionResponseType.deferred_channel_message
    if in_place or (is_deferred and not interaction.extras.get(_BEGUN)):
        await interaction.edit_original_response(**part.to_edit())
        interaction.extras[_BEGUN] = True
        return
    if not interaction.response.is_done():
        try:
            await interaction.response.send_message(ephemeral=True, **part.to_send())
            return
        except discord.HTTPException as error:
            # Discord may have received a defer whose response never reached the bot.
            if error.code != ALREADY_ANSWERED:
                raise
    await interaction.followup.send(ephemeral=True, **part.to_send())


def log_unanswered(error: Exception) -> None:
    # A 400 is the bot's own mistake. The rest are Discord's, or mean that the reply came too late.
    ours = isinstance(error, discord.HTTPException) and error.status == 400 and error.code != ALREADY_ANSWERED
    # A network error's text may hold its URL, and so the interaction's token.
    cause = str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
    log.log(logging.ERROR if ours else logging.WARNING, "Could not answer an interaction: %s", cause)
