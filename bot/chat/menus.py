"""What a long press on a post offers."""

import discord
from discord import app_commands

from bot.chat.interactions import Interaction, answering, run


def why_menu() -> app_commands.ContextMenu:
    @app_commands.context_menu(name="Why?")
    @app_commands.guild_only()
    async def why(interaction: Interaction, post: discord.Message) -> None:
        await answering(interaction, lambda: run(interaction, "why", {"result": post.jump_url}))

    return why
