"""Running the bot on Discord."""

import asyncio
import signal
from contextlib import suppress
from pathlib import Path

import aiohttp
import discord

from bot.chat.client import ScribeBot


class CannotRun(Exception):
    """Its text is one line that tells the host what to do."""


async def serve(token: str, database_url: str, site_folder: Path | None = None) -> None:
    # The bot has no voice, so discord.py's warnings about voice libraries would only mislead.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    bot = ScribeBot(database_url, site_folder=site_folder)
    running = asyncio.current_task()
    assert running is not None
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
    try:
        async with bot:
            await bot.start(token)
    except discord.LoginFailure:
        raise CannotRun(
            "Discord rejected DISCORD_TOKEN. Get a new one with Reset Token on your app's Bot page, "
            "at https://discord.com/developers/applications."
        ) from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError, discord.GatewayNotFound):
        raise CannotRun("Can't reach Discord. Check this machine's connection, and try again.") from None
    except asyncio.CancelledError:
        return
