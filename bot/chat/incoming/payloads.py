"""Reads the caller, the place and the arguments from an interaction, as plain values for the engine."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import Interaction

from bot.chat.delivery import requests
from bot.chat.permissions import ESSENTIAL, invite_link, missing_permissions
from bot.chat.rendering import PAINTER
from bot.engine.actions import Caller
from bot.service.find_game import Place
from bot.text.images import MAX_PICTURE
from bot.text.refusal import Refusal
from bot.text.uploads import MAX_UPLOAD, Upload

#: These are an action's arguments as Discord gave them, before any attachment is downloaded.
Given = Mapping[str, str | discord.Attachment]
Field = dict[str, Any]

#: An attachment has this many seconds to download.
LONGEST_FETCH = 30


def caller_of(interaction: Interaction) -> Caller:
    user = interaction.user
    roles = frozenset(role.id for role in user.roles) if isinstance(user, discord.Member) else frozenset[int]()
    permissions = interaction.permissions
    return Caller(user.id, user.display_name, permissions.manage_guild or permissions.administrator, roles)


def place_of(interaction: Interaction, game_id: int | None = None) -> Place:
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refusal("Games are played in a server. Use this there.")
    # Discord lets a server add an app's commands alone. The bot could then answer, but never post.
    if interaction.client.get_guild(interaction.guild_id) is None:
        raise Refusal(
            "This server has my commands but not my bot user, so I could post nothing here, and nothing was changed. "
            f"Someone with Manage Server can [invite the bot](<{invite_link(interaction.client)}>)."
        )
    channel = interaction.channel
    ours = interaction.app_permissions
    shared = ours & interaction.permissions if ours.view_channel and ours.embed_links else discord.Permissions.none()
    if isinstance(channel, discord.Thread):
        name, can_post = getattr(channel.parent, "name", ""), shared.send_messages_in_threads and not channel.locked
        return Place(interaction.guild_id, channel.parent_id, game_id, name, channel.id, can_post)
    name = getattr(channel, "name", None) or ""
    return Place(interaction.guild_id, interaction.channel_id, game_id, name, can_post=shared.send_messages)


def read_option(value: Any) -> str | discord.Attachment:
    """Return a slash command's option in the form that an action reads. Refuse a member or channel that can't serve."""
    match value:
        case discord.Attachment():
            return value
        case discord.Member(bot=True):
            raise Refusal("A bot can't take a seat.")
        case discord.Member():
            return f"{value.id} {value.display_name}"
        case discord.TextChannel() if lacking := missing_permissions(value.permissions_for(value.guild.me), ESSENTIAL):
            raise Refusal(f"I can't post in {value.mention}. I need: {lacking}.")
        case discord.Role() | discord.TextChannel():
            return str(value.id)
    return str(value)


def content_of(post: discord.Message) -> Given:
    """Return the `text` and any `file` of a message whose Apps menu was used. Discord sends those without any intent.

    The file is its first picture or, if it has no text, its first file: Discord turns a very long message into one.
    """
    said = post.message_snapshots[0] if post.message_snapshots else post
    files = (each for each in said.attachments if not said.content or (each.content_type or "").startswith("image/"))
    file = next(files, None)
    return {"text": said.content, "file": file} if file else {"text": said.content}


def typed_in_form(interaction: Interaction) -> dict[str, str]:
    """Return the text fields of a submitted form. Any other kind of interaction has none."""
    data: Any = interaction.data
    fields = _fields_in(data["components"] if interaction.type is discord.InteractionType.modal_submit else [])
    return {field["custom_id"]: field["value"] or "" for field in fields if "value" in field}


def given_in_form(interaction: Interaction) -> Given:
    """Return every field of a submitted form: its text, its picks from menus and its files."""
    data: Any = interaction.data
    given: dict[str, str | discord.Attachment] = {**typed_in_form(interaction)}
    for field in _fields_in(data["components"]):
        for value in field.get("values", ()):
            if field["type"] == discord.ComponentType.select.value:
                given[field["custom_id"]] = value
                continue
            payload = data["resolved"]["attachments"][value]
            given[field["custom_id"]] = discord.Attachment(data=payload, state=interaction._state)
    return given


def _fields_in(components: list[Field]) -> Iterator[Field]:
    for component in components:
        if "custom_id" in component:
            yield component
        yield from _fields_in(
            component.get("components") or ([component["component"]] if "component" in component else [])
        )


async def download(attachment: discord.Attachment) -> Upload:
    """Return an attachment as an upload, which has no data if the file is too large or the download fails."""
    upload = Upload(attachment.filename, attachment.size, None)
    if upload.size <= (MAX_PICTURE if upload.looks_like_a_picture else MAX_UPLOAD):
        with suppress(*requests.FAILURES):
            async with asyncio.timeout(LONGEST_FETCH):
                upload = replace(upload, data=await attachment.read())
    if upload.looks_like_a_picture:
        # Decoding a photograph on the writer would hold up the game.
        await asyncio.get_running_loop().run_in_executor(PAINTER, lambda: upload.checked_picture)
    return upload
