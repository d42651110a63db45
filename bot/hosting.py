"""Runs the bot on Discord, and turns the ways in which it can fail into a message and an exit code."""

import asyncio
import logging
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from enum import IntEnum
from pathlib import Path

import aiohttp
import discord

from bot.chat.client import ScribeBot
from bot.config import BadSetting, Config
from bot.engine.library import discover
from bot.operating import logs
from bot.service.shards import ALONE, Shard
from bot.storage.database import DatabaseAway, DatabaseUnusable, naming_failures
from bot.tuning import tune_the_interpreter

log = logging.getLogger(__name__)

_REJECTED = (
    "Discord rejected DISCORD_TOKEN. Get a new one with Reset Token on your app's Bot page, "
    "at https://discord.com/developers/applications."
)
#: When the gateway closes with one of these codes, no retry will help.
_CLOSED_FOR_GOOD = {
    4004: _REJECTED,
    4010: "Discord refused this shard. Check SHARD_ID and SHARD_COUNT.",
    4011: "The bot is in too many servers for so few shards. Raise SHARD_COUNT, and run a process for each.",
}


class Exit(IntEnum):
    """An exit code tells a supervisor whether to start the bot again. The last two are those of sysexits.h."""

    STOPPED = 0
    NEEDS_FIXING = 1
    CRASHED = 70
    TRY_LATER = 75


class CannotRun(Exception):
    """The bot cannot run. The message is one line that tells the host what to do."""


class DiscordAway(CannotRun):
    """Discord is unavailable, and trying again later may work."""


@contextmanager
def explain_discord_errors() -> Iterator[None]:
    """Turn a failure to log in or to connect into a `CannotRun` that says what to do."""
    # The bot has no voice, so discord.py's warnings about voice libraries would only mislead.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        yield
    except discord.LoginFailure:
        raise CannotRun(_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code in _CLOSED_FOR_GOOD:
            raise CannotRun(_CLOSED_FOR_GOOD[error.code]) from None
        raise DiscordAway(f"Discord closed the connection, with code {error.code}. Try again.") from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError, discord.GatewayNotFound):
        raise DiscordAway("Can't reach Discord. Check this machine's connection, and try again.") from None
    except discord.HTTPException as error:
        if error.status == 400:
            raise
        raise DiscordAway(f"Discord turned this machine away, with status {error.status}. Try again later.") from None


async def serve(
    token: str,
    database_url: str,
    site_folder: Path | None = None,
    shard: Shard = ALONE,
    keep_departed: timedelta | None = None,
) -> None:
    """Run the bot until it is cancelled or gets SIGTERM, and then shut it down cleanly."""
    running = asyncio.current_task()
    assert running is not None
    with suppress(NotImplementedError):
        # A second signal must not cut the shutdown short.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, lambda: running.cancelling() or running.cancel())
    with suppress(asyncio.CancelledError), explain_discord_errors(), naming_failures():
        async with ScribeBot(database_url, site_folder=site_folder, shard=shard, keep_departed=keep_departed) as bot:
            await bot.start(token)


def run(config: Config, linger: int = 0) -> Exit:
    """Run the bot, and return the exit code. After a failure, wait `linger` seconds before returning."""
    logs.start(config.secrets())
    try:
        discover()
        tune_the_interpreter()
        with suppress(KeyboardInterrupt):
            asyncio.run(
                serve(config.checked_token(), config.database(), config.sites(), config.shard(), config.retention())
            )
        return Exit.STOPPED
    except (BadSetting, CannotRun, DatabaseUnusable) as error:
        print(error, file=sys.stderr, flush=True)
        outcome = Exit.TRY_LATER if isinstance(error, DiscordAway | DatabaseAway) else Exit.NEEDS_FIXING
    except Exception:
        # Python's own traceback would not be redacted.
        log.critical("The bot stopped", exc_info=True)
        outcome = Exit.CRASHED
    with suppress(KeyboardInterrupt):
        time.sleep(linger)
    return outcome
