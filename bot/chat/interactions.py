"""The path of a command, a click or a submitted form."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import discord
from discord.utils import utcnow

from bot.chat.rendering import ADDRESS, Address, modal_of, render
from bot.engine.actions import Caller
from bot.engine.game import Game
from bot.engine.messages import Message
from bot.engine.referee import Place
from bot.engine.refusal import Refusal
from bot.engine.uploads import MAX_UPLOAD, Upload

if TYPE_CHECKING:
    from bot.chat.client import ScribeBot

    Interaction = discord.Interaction[ScribeBot]
else:
    Interaction = discord.Interaction

log = logging.getLogger(__name__)

#: Arguments as Discord gave them, before any attachment is fetched.
Given = Mapping[str, str | discord.Attachment]

FAULT = "The bot met a fault of its own, and changed nothing. Its host can find the cause in its log."
DOUBLE_TAP = "Your first press was still under way, so this one did nothing."
DATABASE_AWAY = "The bot can't reach its records just now, so nothing was changed. Try again in a minute."


def caller_of(interaction: Interaction) -> Caller:
    user = interaction.user
    roles = frozenset(role.id for role in user.roles) if isinstance(user, discord.Member) else frozenset[int]()
    permissions = interaction.permissions
    return Caller(user.id, user.display_name, permissions.manage_guild or permissions.administrator, roles)


def place_of(interaction: Interaction, game_id: int | None = None) -> Place:
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refusal("Games are played in a server. Use this there.")
    channel = interaction.channel
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    return Place(interaction.guild_id, parent_id or interaction.channel_id, game_id)


async def answering(interaction: Interaction, work: Callable[[], Awaitable[None]]) -> None:
    """Whatever happens, the person gets an answer."""
    try:
        try:
            await work()
        except Refusal as refusal:
            await reply(interaction, [Message(str(refusal))], 0)
        except discord.HTTPException:
            raise
        except Exception as error:
            log.exception("An interaction failed")
            await reply(interaction, [Message(DATABASE_AWAY if Game.is_outage(error) else FAULT)], 0)
    except discord.HTTPException as error:
        # Our own mistake is a 400. The rest are Discord's, or a reply that came too late.
        log.log(logging.ERROR if error.status == 400 else logging.WARNING, "Could not answer an interaction: %s", error)


async def reply(interaction: Interaction, messages: list[Message], game_id: int, *, in_place: bool = False) -> None:
    parts = [part for message in messages for part in await render(message, game_id)]
    if in_place:
        await interaction.edit_original_response(**parts.pop(0).to_edit())
    for part in parts:
        send = interaction.followup.send if interaction.response.is_done() else interaction.response.send_message
        await send(ephemeral=True, **part.to_send())


async def run(
    interaction: Interaction, action: str, given: Given, game_id: int | None = None, *, page: bool = False
) -> None:
    bot, place = interaction.client, place_of(interaction, game_id)
    in_place = page and interaction.message is not None and interaction.message.flags.ephemeral
    await interaction.response.defer(ephemeral=True, thinking=not in_place)
    typed = {name: each if isinstance(each, str) else await _fetch(each) for name, each in given.items()}
    try:
        outcome = await bot.write(bot.referee.perform, place, caller_of(interaction), utcnow(), action, typed)
        bot.alarm.ring_by(outcome.next_due)
        await reply(interaction, outcome.messages, outcome.game_id, in_place=in_place and not outcome.refused)
    finally:
        bot.outbox.kick()


async def open_form(interaction: Interaction, action: str, given: Given, game_id: int | None = None) -> None:
    """A form can't follow a defer, so this only reads."""
    bot, place = interaction.client, place_of(interaction, game_id)
    typed = {name: each for name, each in given.items() if isinstance(each, str)}
    found, form = await bot.read(bot.referee.open_form, place, caller_of(interaction), utcnow(), action, typed)
    await interaction.response.send_modal(modal_of(form, found))


async def _fetch(attachment: discord.Attachment) -> Upload:
    try:
        data = await attachment.read() if attachment.size <= MAX_UPLOAD else None
    except (discord.HTTPException, OSError):
        data = None
    return Upload(attachment.filename, attachment.size, data)


class ActionButton(discord.ui.DynamicItem[discord.ui.Item[Any]], template=ADDRESS):
    """Every button and menu that the bot has ever posted."""

    @classmethod
    async def from_custom_id(cls, _interaction: Any, _item: Any, match: re.Match[str], /) -> Self:
        return cls((discord.ui.Select if match["mode"] == "pick" else discord.ui.Button)(custom_id=match.string))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        mode, game_id, action, args = Address.read(self.custom_id)
        if mode == "form":
            await answering(interaction, lambda: open_form(interaction, action, args, game_id))
            return
        if isinstance(self.item, discord.ui.Select):
            args["choice"] = next(iter(self.item.values), "")
        # A private button may spend something each time, so a double tap must not count as two.
        private = mode == "run" and interaction.message is not None and interaction.message.flags.ephemeral
        press, under_way = (interaction.user.id, self.custom_id), interaction.client.pacing.presses
        if private and press in under_way:
            await answering(interaction, lambda: reply(interaction, [Message(DOUBLE_TAP)], game_id))
            return
        under_way.add(press)
        try:
            await answering(interaction, lambda: run(interaction, action, args, game_id, page=mode != "run"))
        finally:
            under_way.discard(press)


async def submit_form(interaction: Interaction) -> None:
    """Read from the raw interaction, so that a form opened before a restart is not lost."""
    data: Any = interaction.data
    if not re.fullmatch(ADDRESS, data["custom_id"]):
        return
    mode, game_id, action, args = Address.read(data["custom_id"])
    given: dict[str, str | discord.Attachment] = {}
    for field in _fields(data["components"]):
        for value in field.get("values", ()):
            if field["type"] == discord.ComponentType.select.value:
                given[field["custom_id"]] = value
                continue
            payload = data["resolved"]["attachments"][value]
            given[field["custom_id"]] = discord.Attachment(data=payload, state=interaction._state)
        if "value" in field:
            given[field["custom_id"]] = field["value"] or ""
    await answering(interaction, lambda: run(interaction, action, {**args, **given}, game_id, page=mode == "refill"))


def _fields(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for component in components:
        if "custom_id" in component:
            yield component
        yield from _fields(
            component.get("components") or ([component["component"]] if "component" in component else [])
        )
