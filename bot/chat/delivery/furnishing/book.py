"""Makes a channel's posts show a document. The channel itself is the only record of what has been posted."""

import asyncio
from collections.abc import Sequence
from typing import Any

import discord

from bot.chat.delivery.furnishing.visit import Visit
from bot.text.post_layout import Block, arrange, text_of

#: The book's posts have this colour and no other post does, so that the bot never edits or deletes another.
_COLOUR = 0xC8A45C
_A_PAGE = 100


async def show(visit: Visit, channel: Any, blocks: Sequence[Block]) -> None:
    """Post, edit and delete as little as it takes for the channel to show these blocks in order."""
    posts = await _posts_in(visit, channel)
    layout = await asyncio.to_thread(arrange, blocks, [_text(each) for each in posts])

    def addresses() -> dict[str, str]:
        placed = {block.name: post.jump_url for post, some in zip(posts, layout, strict=False) for block in some}
        return {block.name: placed.get(block.name, channel.jump_url) for block in blocks}

    # New posts come first, so that each link to one is edited in only once.
    known = addresses()
    for some in layout[len(posts) :]:
        posts.append(await visit.ask(channel.send, embed=_embed(text_of(some, known)), silent=True))
        known |= {block.name: posts[-1].jump_url for block in some}
    for post, some in zip(posts, layout, strict=True):
        if not some:
            await visit.ask(post.delete)
        elif (text := text_of(some, known)) != _text(post):
            await visit.ask(post.edit, embed=_embed(text))


async def _posts_in(visit: Visit, channel: discord.TextChannel) -> list[discord.Message]:
    """Return the book's posts, oldest first."""

    async def page_before(last: discord.Message | None) -> list[discord.Message]:
        return [each async for each in channel.history(limit=_A_PAGE, before=last)]

    posts = page = await visit.ask(page_before, None)
    while len(page) == _A_PAGE:
        page = await visit.ask(page_before, page[-1])
        posts = posts + page
    own = (each for each in reversed(posts) if each.author.id == visit.guild.me.id and each.embeds)
    return [each for each in own if each.embeds[0].colour == discord.Colour(_COLOUR)]


def _text(post: discord.Message) -> str:
    return post.embeds[0].description or ""


def _embed(text: str) -> discord.Embed:
    return discord.Embed(description=text, colour=_COLOUR)
