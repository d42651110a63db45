"""Turns the engine's messages into Discord's. Whatever passes a limit is split or attached here, and nowhere else."""

import asyncio
import hashlib
import io
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import unquote

import discord
from discord import app_commands

from bot.service import long_arguments
from bot.text.elements import MOST_ELEMENTS
from bot.text.markdown import escape, shorten, unescape
from bot.text.messages import MENU_LIMIT, Choice, Field, Form, Message, width
from bot.text.paging import fits, split
from bot.text.pictures import paint

#: Only two pictures are painted at a time, since each takes about 30 MB and many games' digests fall due at once.
PAINTER = ThreadPoolExecutor(2, "painter")
#: These are Discord's limits, in characters.
CONTENT, DESCRIPTION, ALT_TEXT, CUSTOM_ID = 2_000, 4_096, 1_024, 100
#: Beyond this many posts, the rest of a message is better read as a file.
MOST_PARTS = 10
MOST_PINGS = 60
ADDRESS = r"(?P<mode>run|form|page|pick|submit|refill):(?P<game>[0-9]{1,9}):(?P<action>[\w.]+):(?P<args>.*)"

_COLOURS = {"plain": 0x99AAB5, "good": 0x3BA55C, "bad": 0xED4245, "open": 0x5865F2}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "good": discord.ButtonStyle.success,
    "bad": discord.ButtonStyle.danger,
    "open": discord.ButtonStyle.primary,
}


class Address(NamedTuple):
    """An address says what a button or a form does.

    Posted messages keep it as a custom id, so its format never changes.
    """

    mode: str
    game_id: int
    action: str
    args: dict[str, str]

    def __str__(self) -> str:
        args = "|".join(f"{name}={value.replace('%', '%25').replace('|', '%7C')}" for name, value in self.args.items())
        return f"{self.mode}:{self.game_id}:{self.action}:{args}"

    def custom_id(self, to_store: long_arguments.ByKey) -> str:
        """Return the address as a custom id. Arguments that don't fit go in `to_store`, for the caller to save."""
        if width(whole := str(self)) <= CUSTOM_ID and "\n" not in whole:
            return whole
        to_store[key := _digest(self.args, 20)] = self.args
        return str(self._replace(args={long_arguments.KEY: key}))

    @classmethod
    def read(cls, custom_id: str) -> "Address":
        mode, game_id, action, args = custom_id.split(":", 3)
        pairs = (pair.partition("=") for pair in args.split("|") if pair)
        return cls(mode, int(game_id), action, {name: unquote(value) for name, _, value in pairs})


def _digest(value: object, length: int) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:length]


@dataclass
class Part:
    """A part is one Discord message. A long message from the engine becomes several."""

    content: str | None = None
    embed: discord.Embed | None = None
    view: discord.ui.View | None = None
    file: tuple[str, str | bytes] | None = None
    #: An image has a file name, an alt text and its bytes.
    image: tuple[str, str, bytes] | None = None
    mentions: discord.AllowedMentions = field(default_factory=discord.AllowedMentions.none)
    #: Its buttons and menu work only once these are saved; see `long_arguments`.
    to_store: long_arguments.ByKey = field(default_factory=dict)

    def to_send(self) -> dict[str, Any]:
        """Return the keyword arguments that send this as a new message."""
        files = self._files()
        optional = {"content": self.content, "embed": self.embed, "view": self.view, "files": files or None}
        return {name: each for name, each in optional.items() if each is not None} | {"allowed_mentions": self.mentions}

    def to_edit(self, *, keeps_files: bool = False) -> dict[str, Any]:
        """Return the keyword arguments that replace an existing message with this, or all of it but its files."""
        return {
            "content": self.content,
            "embed": self.embed,
            "view": self.view,
            "attachments": discord.utils.MISSING if keeps_files else self._files(),
            "allowed_mentions": discord.AllowedMentions.none(),
        }

    def has_same_text(self, post: discord.Message) -> bool:
        """Return whether a post has this text. White space is ignored, because Discord trims what it is sent."""
        ours = [self.content, *([self.embed.title, self.embed.description] if self.embed else [])]
        theirs = [
            post.content,
            *(text for each in post.embeds if each.type == "rich" for text in (each.title, each.description)),
        ]
        return " ".join(filter(None, ours)).split() == " ".join(filter(None, theirs)).split()

    def has_same_heading(self, post: discord.Message) -> bool:
        """Return whether a post has this title or first line, which a card keeps while the rest of it changes."""
        if self.embed:
            return any(each.title == self.embed.title for each in post.embeds)
        return (self.content or "").partition("\n")[0].split() == post.content.partition("\n")[0].split()

    def _files(self) -> list[discord.File]:
        name, content = self.file or ("", b"")
        data = content.encode() if isinstance(content, str) else content
        files = [discord.File(io.BytesIO(data), name)] if self.file else []
        if self.image:
            files.append(discord.File(io.BytesIO(self.image[2]), self.image[0], description=self.image[1]))
        return files


def adapt_to_permissions(message: Message, granted: discord.Permissions, *, as_card: bool = False) -> Message:
    """Return as much of a message as these permissions allow. Discord silently drops an embed, and refuses a file."""
    if not granted.attach_files and (message.file or message.picture or message.image):
        pictured = "".join(f"\n{escape(each.alt)}" for each in (message.picture, message.image) if each)
        text = f"{message.text}{pictured}\n-# A file is left out, as the bot lacks Attach Files here."
        message = replace(message, text=text, file=None, picture=None, image=None)
    if not granted.embed_links and message.title:
        text = f"**{escape(shorten(message.title, 120))}**\n{message.text}"
        if as_card and not fits(text, CONTENT, MOST_ELEMENTS):
            # Only a card's first message is kept current, so it must include the end, which is what changes.
            start, end = "\n".join(split(text, 420)[:3]), split(text.rpartition("\n\n")[2], 600)[0]
            text = f"{start}\n… Cut short, as the bot lacks Embed Links here.\n{end}"
        message = replace(message, text=text, title="")
    if not granted.attach_files and len(pieces := _pieces(message)) > MOST_PARTS:
        message = replace(message, text="\n".join([*pieces[: MOST_PARTS - 2], "… `/log` has the rest."]))
    return message


def _pieces(message: Message) -> list[str]:
    # Discord ends a quotation at the line's end. Other Markdown, such as the demo's, needs a blank line.
    text = re.sub(r"(?m)^(> .*\n)(?=[^>\n])", r"\1\n", message.text)
    return split(text, DESCRIPTION if message.title else CONTENT, MOST_ELEMENTS)


async def render(message: Message, game_id: int) -> list[Part]:
    """Return the Discord messages for a message, with its picture painted."""
    parts = parts_of(message, game_id)
    if picture := message.picture:
        painted = await asyncio.get_running_loop().run_in_executor(PAINTER, paint, picture)
        parts[-1].image = picture.name, fit(picture.alt, ALT_TEXT), painted
    if (image := message.image) and image.data:
        parts[0].image = image.name, fit(image.alt, ALT_TEXT), image.data
    return parts


def parts_of(message: Message, game_id: int) -> list[Part]:
    """Split a message into Discord messages, without its picture. Buttons and the file go with the end of the text."""
    pings = [f"<@&{role}>" for role in message.ping_roles] + [f"<@{user}>" for user in message.ping]
    ping_lines = [" ".join(pings[start : start + MOST_PINGS]) for start in range(0, len(pings), MOST_PINGS)]
    pieces, file = _pieces(message), message.file
    if len(pieces) > MOST_PARTS:
        pieces = [pieces[0], "That is too long for Discord, so the whole is attached."]
        file = "whole.txt", unescape(message.text)
    if message.title:
        parts = [Part(embed=discord.Embed(description=piece, colour=_COLOURS[message.tone])) for piece in pieces]
        assert parts[0].embed is not None
        parts[0].embed.title = _plain_title(message.title)
    else:
        parts = [Part(piece) for piece in pieces]
    parts[-1].view, parts[-1].file = _view(message, game_id, parts[-1].to_store), file
    host = parts[0] if message.title else parts[-1]
    for place, call in enumerate(ping_lines):
        if place or not fits(f"{host.content or ''}\n{call}", CONTENT, MOST_ELEMENTS):
            parts.append(host := Part())
        host.content = f"{host.content}\n{call}" if host.content else call
        # Only those on the bot's own line may be pinged, since a player's text can hold mentions too.
        host.mentions = discord.AllowedMentions(
            everyone=False,
            users=[discord.Object(user) for user in message.ping if f"<@{user}>" in call],
            roles=[discord.Object(role) for role in message.ping_roles if f"<@&{role}>" in call],
        )
    return parts


def _plain_title(title: str) -> str:
    # An embed's title shows emphasis, though no links or mentions.
    return discord.utils.escape_mentions(
        "".join(f"\\{c}" if c in "\\*_~`|<" else c for c in shorten(title, 120).replace("](", "] ("))
    )


def fit(text: str, limit: int) -> str:
    """Return a label on one line, shortened to one of Discord's limits."""
    text, room = " ".join(text.split()) or "…", limit
    while width(shorten(text, room)) > limit:
        room -= 1
    return shorten(text, room)


def as_choices(suggestions: Sequence[tuple[str, str]], convert: type = str) -> list[app_commands.Choice[Any]]:
    """Return (value, label) pairs for autocomplete. A value that is too long gives way to its label."""
    return [
        app_commands.Choice(name=fit(label, 100), value=convert(value) if width(value) <= 100 else fit(label, 100))
        for value, label in suggestions[:MENU_LIMIT]
    ]


def _options(choices: tuple[Choice, ...]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(label=fit(label, 100), value=value, description=fit(detail, 100) if detail else None)
        for value, label, detail in choices[:MENU_LIMIT]
    ]


def _view(message: Message, game_id: int, to_store: long_arguments.ByKey) -> discord.ui.View | None:
    buttons, menu = message.buttons, message.menu
    if not (buttons or menu):
        return None
    view = discord.ui.View(timeout=None)
    if menu:
        address = Address("pick", game_id, menu.action, dict(menu.args)).custom_id(to_store)
        view.add_item(
            discord.ui.Select(custom_id=address, placeholder=fit(menu.placeholder, 150), options=_options(menu.choices))
        )
    by_id = {Address(each.mode, game_id, each.action, dict(each.args)).custom_id(to_store): each for each in buttons}
    for custom_id, button in list(by_id.items())[: 20 if menu else 25]:
        view.add_item(discord.ui.Button(label=fit(button.label, 80), style=_STYLES[button.tone], custom_id=custom_id))
    # A stopped view is not kept in memory. Clicks reach `ClickReceiver` instead, even after a restart.
    view.stop()
    return view


def modal_of(form: Form, game_id: int, to_store: long_arguments.ByKey) -> discord.ui.Modal:
    # Discord's phone apps fill a form in as they first saw it under that id, so other content needs another id.
    args = {**form.args, "~": _digest(form, 8)}
    address = Address("refill" if form.in_place else "submit", game_id, form.action, args)
    modal = discord.ui.Modal(title=fit(form.title, 45), custom_id=address.custom_id(to_store))
    for each in form.fields:
        hint = fit(each.hint, 100) if each.hint else None
        modal.add_item(discord.ui.Label(text=fit(each.label, 45), description=hint, component=_input(each)))
    modal.stop()
    return modal


def _input(each: Field) -> discord.ui.Item[Any]:
    if each.kind == "file":
        return discord.ui.FileUpload(custom_id=each.name, required=False, min_values=0, max_values=1)
    if each.choices:
        least = int(each.required)
        return discord.ui.Select(
            custom_id=each.name, options=_options(each.choices), required=each.required, min_values=least
        )
    return discord.ui.TextInput(
        custom_id=each.name,
        style=discord.TextStyle.paragraph if each.kind == "paragraph" else discord.TextStyle.short,
        default=each.value if 0 < width(each.value) <= each.limit else None,
        required=each.required,
        max_length=each.limit,
    )
