"""Turns what an action said into outbox items."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bot.storage.erasure import Erasure
from bot.text.messages import Message
from bot.text.paging import split

#: The name of the card that shows the game's status. Its subject is 0.
STATUS_CARD = "status"
#: This leaves room in one message for the name of the game.
_LONGEST_DM = 1_700
_LONGEST_RECEIPT = 1_500


@dataclass(frozen=True)
class Note:
    """A note is public, but appears only in the log."""

    text: str


@dataclass(frozen=True)
class Aside:
    """An aside is for one player's eyes only."""

    player_id: int
    text: str
    #: Their Discord id, if they want a copy by DM.
    copy_to: int | None


@dataclass(frozen=True)
class Refresh:
    """This asks for a card to be posted or updated."""

    card: str
    subject_id: int


@dataclass(frozen=True)
class SyncCommands:
    """This asks for the server's slash commands to be updated."""


@dataclass(frozen=True)
class Furnish:
    """This asks for the server to be brought up to date for one part of `/game furnish`."""

    part: str


@dataclass(frozen=True)
class Confided:
    """This is for a private channel. If that can't take it, each of its readers is told instead."""

    #: The part and the key of the channel.
    place: tuple[str, str]
    text: str
    reader_ids: tuple[int, ...]


@dataclass(frozen=True)
class Break:
    """This ends a post, so that the next sentence starts another."""


@dataclass(frozen=True)
class Topic:
    """A topic names the rule or mechanic that a public line speaks for."""

    key: str


@dataclass(frozen=True)
class Counted:
    """This is an event for the simulator's summary to count."""

    event: str


@dataclass(frozen=True)
class Branch(Counted):
    """A trial reached a branch of an `if`, or the body of a loop, and ran it or passed it by."""

    #: This is 0 for effects that belong to no rule.
    rule_id: int
    offset: int
    words: str
    ran: bool


@dataclass(frozen=True)
class ForgetElsewhere:
    """This asks for a person to be forgotten by the server's other games, once this transaction has committed."""

    user_id: int
    name: str


@dataclass(frozen=True)
class Routine:
    """The next public line is routine. A summary may show only the last of those that have this key."""

    key: str


Line = (
    Erasure
    | ForgetElsewhere
    | Message
    | Note
    | Aside
    | Refresh
    | SyncCommands
    | Furnish
    | Confided
    | Break
    | Topic
    | Counted
    | Routine
)


def public_story(lines: list[Line]) -> str:
    """Return the text of the messages and notes among some of `game.lines`, as the log shows it."""
    logged = (line for line in lines if isinstance(line, Note) or (isinstance(line, Message) and not line.unlogged))
    return "\n".join(line.text for line in logged if line.text)


def routine_keys(lines: list[Line]) -> list[str]:
    """Return the `Routine` key, or "", of each line of the public story. Return nothing if none has a key."""
    keys, key = [], ""
    for line in lines if any(isinstance(each, Routine) for each in lines) else ():
        if isinstance(line, Routine):
            key = line.key
        elif text := public_story([line]):
            keys += [key] * (text.count("\n") + 1)
            key = ""
    return keys


def receipt(lines: list[Line]) -> str:
    """Return what some of `game.lines` say in public, cut to a length that suits a reply. It may be empty."""
    first, *rest = split(public_story(lines), _LONGEST_RECEIPT)
    return first + ("\n… `/log` has the rest." if rest else "")


def pinged(lines: list[Line]) -> list[list[int]]:
    """Return two lists of ids: the users that these lines ping, and the roles."""
    messages = [line for line in lines if isinstance(line, Message)]
    return [[user for each in messages for user in each.ping], [role for each in messages for role in each.ping_roles]]


def to_outbox(lines: list[Line]) -> list[tuple[str, dict[str, Any]]]:
    """Return the kind and payload of each outbox item that the lines need.

    Plain sentences in a row become one post, which takes any bare buttons that follow. A card is asked for once, and
    each person gets one DM and each furnished channel one post.
    """
    if any(isinstance(line, Message) for line in lines):
        lines = [*lines, Refresh(STATUS_CARD, 0)]
    merged: list[Line] = []
    asked: set[Refresh | SyncCommands | Furnish] = set()
    placed: dict[tuple[tuple[str, ...], tuple[int, ...] | None], list[str]] = {}
    for line in lines:
        last = merged[-1] if merged else None
        if isinstance(line, Message | Confided) and line.place:
            readers = line.reader_ids if isinstance(line, Confided) else None
            placed.setdefault((line.place, readers), []).append(line.text)
        elif isinstance(line, Message) and isinstance(last, Message) and _is_sentence(last) and not line.text:
            merged[-1] = replace(last, buttons=line.buttons)
        elif isinstance(line, Message) and isinstance(last, Message) and _is_sentence(line) and _is_sentence(last):
            ping, roles = dict.fromkeys(last.ping + line.ping), dict.fromkeys(last.ping_roles + line.ping_roles)
            merged[-1] = replace(last, text=f"{last.text}\n{line.text}", ping=tuple(ping), ping_roles=tuple(roles))
        elif isinstance(line, Refresh | SyncCommands | Furnish):
            if line not in asked:
                asked.add(line)
                merged.append(line)
        elif isinstance(line, Break) or (isinstance(line, Message) and line.text):
            merged.append(line)
    return [_item(line) for line in (*merged, *_one_aside_each(lines)) if not isinstance(line, Break)] + [
        ("placed", {"place": place, "readers": readers, "text": "\n".join(texts)})
        for (place, readers), texts in placed.items()
    ]


def _one_aside_each(lines: list[Line]) -> Iterator[Aside]:
    """Join the asides of each player who wants DMs, and cut what does not fit in one message."""
    by_player: dict[int, list[Aside]] = {}
    for line in lines:
        if isinstance(line, Aside) and line.copy_to:
            by_player.setdefault(line.player_id, []).append(line)
    for asides in by_player.values():
        first, *rest = split("\n".join(each.text for each in asides), _LONGEST_DM)
        yield replace(asides[0], text=f"{first}\n… `/todo` has the rest." if rest else first)


def _is_sentence(message: Message) -> bool:
    has_files = message.file or message.picture or message.image
    return not (message.title or message.buttons or has_files or message.with_proposals or message.only_in)


def _item(line: Line) -> tuple[str, dict[str, Any]]:
    match line:
        case Message():
            return "confined" if line.only_in else "message", line.to_json()
        case Refresh(card, subject_id):
            return "card", {"card": card, "subject_id": subject_id}
        case Furnish(part):
            return "furnish", {"part": part}
        case Aside(_, text, user_id):
            return "dm", {"user_id": user_id, "text": text}
    return "commands", {}
