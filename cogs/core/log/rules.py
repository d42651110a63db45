"""Shows the journal as `/log`: each entry's public lines, with the reader's own private notices."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from sqlalchemy import ColumnElement, Text, func

from bot.api import (
    ANY_PLAYER,
    PAGE,
    STRAIGHT_MARKS,
    Arg,
    Caller,
    Game,
    Mechanic,
    Message,
    Option,
    Query,
    Refusal,
    fits,
    line,
    look_up,
    stamp,
    straighten,
    who,
    whole,
)
from cogs.core.log.journal import spoken
from cogs.core.log.searching import FURTHER, search_back
from models import JournalEntry, Player

game_log = Mechanic.load(__name__)

_MOST_ENTRIES = 20
#: A story has these where its reader sees nothing: around bold and code, before an escaped mark, and within a ping.
_MARKUP = "*`\\\u200b"
MECHANIC = Arg(
    "Only what this mechanic did",
    lambda game, typed: look_up(
        typed, ((name, name) for name in (*game.library.by_key, *game.library.mechanics)), "mechanic"
    ),
    lambda game, _: [Option(key, key) for key in game.library.by_key if key in game.law.in_force],
)


@dataclass(frozen=True)
class SquarePattern(Query[str]):
    """Yield a regular expression that matches mentions of the square typed in `/log square:`, if you have a board."""

    typed: str


def _has_words(search: str) -> ColumnElement[bool]:
    """Return a condition for the stories that have these words, whatever their case, markup and kind of quotes."""
    words = re.sub(r"""^(["'])(.+)\1$""", r"\2", straighten(search))
    swaps = {curly: straight for curly, straight in STRAIGHT_MARKS.items() if straight in words}
    if bare := words.translate(str.maketrans("", "", _MARKUP)):
        words, swaps = bare, swaps | dict.fromkeys(_MARKUP, "")
    story: Any = JournalEntry.story
    for old, new in swaps.items():
        story = func.replace(story, old, new, type_=Text)
    found: ColumnElement[bool] = story.icontains(words, autoescape=True)
    if any(not each.isascii() and each.swapcase() != each for each in words):
        # SQLite knows the cases of English letters only.
        found = story.regexp_match("".join(map(_in_any_case, words)))
    return found


def _in_any_case(letter: str) -> str:
    cases = dict.fromkeys([letter, letter.lower(), letter.upper(), letter.casefold()])
    return f"(?:{'|'.join(map(re.escape, cases))})"


@game_log.view("log", "Read what has happened, newest first", shareable=True, reads_history=True)
def log(
    game: Game,
    caller: Caller,
    player: Annotated[Player | None, ANY_PLAYER.but("Only what concerns this player")] = None,
    search: Annotated[str, line("Only entries with these words", 100)] = "",
    square: Annotated[str, line("Only what happened on this square, in a game with a board", 10)] = "",
    mechanic: Annotated[str, MECHANIC] = "",
    before: Annotated[int | None, whole("The entry to read back from", hidden=True)] = None,
) -> Message:
    """Show the log. To link to it, post `log.button(label)`, with any of its filters."""
    reader = game.player_of(caller)
    entries = spoken(game)
    if player:
        named = JournalEntry.story.contains(who(player), autoescape=True)
        entries = entries.where(named | (JournalEntry.actor_id == player.user_id) if player.user_id else named)
    if search:
        entries = entries.where(_has_words(search))
    if square:
        patterns = game.hooks.ask(SquarePattern(square))
        if not patterns:
            raise Refusal("This game has no board, so leave `square` out.")
        entries = entries.where(JournalEntry.story.regexp_match(patterns[0]))
    if mechanic:
        meant = game.library.called(mechanic)
        key, names = meant[0].key, [action.name for each in meant for action in each.actions]
        spoke = JournalEntry.topics.contains(f" {key} ") | JournalEntry.action.startswith(f"timer {key}.")
        entries = entries.where(spoke | JournalEntry.action.in_(names))
    found, stopped_at, notice = search_back(game, entries, _MOST_ENTRIES + 1, before)

    blocks: list[str] = []
    for entry in found[:_MOST_ENTRIES]:
        mine = [f"📬 {text}" for player_id, text in entry.detail.get("asides", ()) if reader and player_id == reader.id]
        block = "\n".join(
            [f"`#{entry.number}` {stamp(entry.at)}{' (undone)' if entry.undone else ''}", entry.story, *mine]
        )
        if blocks and not fits("\n\n".join([*blocks, block]), PAGE):
            break
        blocks.append(block)
    whom = player and (f"<@{player.user_id}>" if player.user_id else player.name)
    turn = log.pager(player=whom, search=search or None, square=square or None, mechanic=mechanic or None)
    buttons = [turn("Newest")] if before else []
    if len(found) > len(blocks):
        buttons.append(turn("Older", before=found[len(blocks) - 1].number))
    elif stopped_at:
        blocks.append(notice)
        buttons.append(turn(FURTHER, before=stopped_at))
    nothing = "Nothing older matches. That is the start of the game." if before else "Nothing matches."
    return Message("\n\n".join(blocks) or nothing, "The log", buttons=tuple(buttons))
