"""Limits how often all of a game's rules may post from their timers, when no player has done anything."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.engine.game import Game
from bot.engine.narration import Confided, Note
from bot.text.messages import Message
from models import InboxLine, Usage

MOST_AN_HOUR = 120
#: The `Usage` row with this key has two marks: an hour of the clock, and the number of posts made in it.
_KEY = "timed posts"


@contextmanager
def limit_posts(game: Game) -> Iterator[None]:
    """Count what the enclosed effects say as one post. Past the hourly limit, send it to the log alone.

    The effects still run, since no one rule is to blame. A message with a ping or a button is always posted.
    """
    first = len(game.lines)
    yield
    said = {
        place: line
        for place, line in enumerate(game.lines[first:], first)
        if isinstance(line, Confided)
        or (isinstance(line, Message) and not (line.ping or line.ping_roles or line.buttons))
    }
    if not said or (posts := _count_a_post(game)) <= MOST_AN_HOUR:
        return
    for place, message in said.items():
        # What is confided must stay out of the public log, so it waits for its readers' next commands.
        for reader_id in message.reader_ids if isinstance(message, Confided) else ():
            game.state.add(InboxLine(player_id=reader_id, text=message.text))
        game.lines[place] = Note("" if isinstance(message, Confided) else message.text)
    if posts == MOST_AN_HOUR + 1:
        game.alert(
            f"The rules' timers can post at most {MOST_AN_HOUR} times an hour. "
            "They still run, and for the rest of this hour what they say is only in `/log`."
        )


def _count_a_post(game: Game) -> int:
    hour = int(game.clock.timestamp()) // 3_600
    usage = game.state.find(Usage, _KEY, 0) or game.state.add(Usage(key=_KEY, owner_id=0, marks=[]))
    posts = usage.marks[1] + 1 if usage.marks[:1] == [hour] else 1
    usage.marks = [hour, posts]
    return posts
