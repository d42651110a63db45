"""Limits how many background requests to Discord go at once and how long each takes, and classifies failures."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from enum import Enum, auto

import aiohttp
import discord

from bot.text.markdown import span

FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
#: discord.py sits out a rate limit of up to this many seconds, and raises `RateLimited` for a longer one.
LONGEST_RATE_LIMIT = 30
#: These seconds, added to the first retry, are well inside the few minutes for which Discord remembers a nonce.
LONGEST_REQUEST = 45
#: A thousand games' posts at once would draw enough 429s to get the host's address blocked.
MOST_AT_ONCE = 10
#: After this many seconds a slow request gives up its slot, so that it delays no other.
LONGEST_IN_SLOT = 1
#: The bot's clock may be this far from Discord's.
CLOCK_SKEW = timedelta(seconds=10)
#: These codes mean a malformed, empty or oversized post, or a post that AutoMod or the link filter blocks.
_NEVER_ACCEPTED = frozenset({50_035, 50_006, 40_005, 200_000, 240_000})
_TOO_OFTEN = frozenset({30_046, 40_003, 20_016, 20_028})


class Failure(Enum):
    #: Discord gave a 5xx or no answer, so the request may have been carried out.
    UNCERTAIN = auto()
    THROTTLED = auto()
    #: The request will fail until someone changes something in the server.
    REFUSED = auto()
    #: Discord will never accept this request.
    PERMANENT = auto()


def failure_of(error: Exception) -> Failure:
    if isinstance(error, discord.RateLimited):
        return Failure.THROTTLED
    if not isinstance(error, discord.HTTPException) or error.status >= 500:
        return Failure.UNCERTAIN
    if error.status == 429 or error.code in _TOO_OFTEN:
        return Failure.THROTTLED
    return Failure.PERMANENT if error.code in _NEVER_ACCEPTED or error.status == 413 else Failure.REFUSED


def retry_after(error: Exception) -> float:
    """Return the seconds that Discord asked the bot to wait, or 0."""
    return error.retry_after if isinstance(error, discord.RateLimited) else 0


def is_temporary(error: Exception) -> bool:
    return failure_of(error) in {Failure.UNCERTAIN, Failure.THROTTLED}


@contextmanager
def unless_refused() -> Iterator[None]:
    """Run requests that can be done without. Leave the block if Discord refuses one, but raise a temporary failure."""
    try:
        yield
    except discord.HTTPException as error:
        if is_temporary(error):
            raise


def cause_of(error: Exception) -> str:
    """Return a short cause for the log or an admin. Only an HTTP error's own text is included."""
    if isinstance(error, discord.HTTPException):
        return f"{error.status} {error.text}"[:200]
    if isinstance(error, discord.RateLimited):
        return f"429 Try again in {span(timedelta(seconds=error.retry_after))}"
    return type(getattr(error, "orig", error)).__name__


class RequestLimiter:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._slots = asyncio.Semaphore(MOST_AT_ONCE)

    @asynccontextmanager
    async def request(self) -> AsyncIterator[None]:
        """Wait for a free slot, and then run the block under a time limit."""
        await self._slots.acquire()
        held = [self._slots]

        def release() -> None:
            if held:
                held.pop().release()

        expiry = asyncio.get_running_loop().call_later(LONGEST_IN_SLOT, release)
        try:
            async with asyncio.timeout(LONGEST_REQUEST):
                yield
        except TimeoutError:
            # If this request was sitting out a global rate limit, discord.py would now hold all others for ever.
            if gate := self._client.http._global_over:
                gate.set()
            raise
        finally:
            expiry.cancel()
            release()
