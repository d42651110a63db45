"""Describes messages, buttons and forms as plain values, which can be stored and sent after a transaction ends."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from bot.text.images import Image
from bot.text.pictures import Picture

#: The colour of a button or of a titled message.
Tone = Literal["plain", "good", "bad", "open"]


@dataclass(frozen=True)
class Button:
    """A button runs the action of this name with `args`. Make one with `Action.button`."""

    label: str
    action: str
    args: Mapping[str, str] = field(default_factory=dict)
    #: "run" runs the action, "form" opens its form, and "page" runs it and replaces the private message that holds the
    #: button.
    mode: Literal["run", "form", "page"] = "run"
    tone: Tone = "plain"


#: The most choices that one Discord menu holds.
MENU_LIMIT = 25


class Choice(NamedTuple):
    """A choice is one entry of a menu. The action receives its `value`."""

    value: str
    #: What the menu shows, as plain text.
    label: str
    #: A smaller line of plain text under the label.
    detail: str = ""


@dataclass(frozen=True)
class Menu:
    """A menu goes on a private reply. Picking runs `action` with `args` and `choice`, and replaces the reply."""

    placeholder: str
    action: str
    args: Mapping[str, str]
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Message:
    """A message is a private reply if an action returns it, and a public post if it is given to `Game.post`."""

    #: The body, in Markdown.
    text: str
    #: With a title, the message is an embed. A title is plain text, not Markdown.
    title: str = ""
    tone: Tone = "plain"
    buttons: tuple[Button, ...] = ()
    #: The name and content of an attachment. Only a reply, which is never stored, may have bytes as its content.
    file: tuple[str, str | bytes] | None = None
    picture: Picture | None = None
    #: The ids of the users to ping. A mention in the text pings nobody else.
    ping: tuple[int, ...] = ()
    #: The ids of the roles to ping.
    ping_roles: tuple[int, ...] = ()
    #: Whether it goes to the proposals' channel, if the game has one.
    with_proposals: bool = False
    #: Whether to pin it. This applies only to a card.
    pin: bool = False
    #: The name of a thread to open on it. This applies only to a card.
    thread: str = ""
    menu: Menu | None = None
    #: A picture that a player attached. One that the bot draws is a `picture`.
    image: Image | None = None
    #: Whether a post stays out of the log, because it only repeats what anyone can look up.
    unlogged: bool = False
    #: The name of its tag, if it is posted in a forum. This applies only to a card with a `thread`.
    tag: str = ""
    #: Markdown to post in its thread, which is then renamed to `thread` and archived.
    result: str = ""
    #: The part and the key of the furnished channel to post it in. It goes to the game's own if that can't take it.
    place: tuple[str, ...] = ()
    #: The id of the one channel or thread to post it in. That may be private, so it never goes anywhere else.
    only_in: int = 0
    #: For a reply that turns a request down but keeps what was typed, this is the reason alone.
    refusal: str = ""

    def to_json(self) -> dict[str, Any]:
        """Return the message as the outbox stores it, without its empty fields."""
        values = vars(self) | {"buttons": [vars(button) for button in self.buttons]}
        values["picture"] = self.picture and vars(self.picture)
        values["image"] = self.image and {"name": self.image.name, "alt": self.image.alt}
        return {name: value for name, value in values.items() if value or name == "text"}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Message":
        """Rebuild a message from what `to_json` returned."""
        values: dict[str, Any] = {key: tuple(each) if isinstance(each, list) else each for key, each in stored.items()}
        values["buttons"] = tuple(Button(**button) for button in stored.get("buttons", ()))
        values["picture"] = Picture(**stored["picture"]) if "picture" in stored else None
        values["image"] = Image(**stored["image"]) if "image" in stored else None
        return cls(**values)


def as_messages(reply: str | Message | list[Message]) -> list[Message]:
    """Return an action's reply as a list of messages."""
    return reply if isinstance(reply, list) else [reply if isinstance(reply, Message) else Message(reply)]


def fingerprint(messages: list[Message]) -> str:
    """Return four characters that change when what these messages show does."""
    shown = repr([(each.title, each.text, each.picture) for each in messages])
    return f"{zlib.crc32(shown.encode()) & 0xFFFF:04x}"


#: The most characters that one field of a Discord form holds.
FORM_LIMIT = 4_000


@dataclass(frozen=True)
class Field:
    """A field is one input of a form. Its `name` is the parameter of the action that receives what was entered."""

    name: str
    label: str
    #: What the field holds when the form opens.
    value: str = ""
    kind: Literal["line", "paragraph", "file"] = "line"
    required: bool = False
    #: A short line of help.
    hint: str = ""
    #: The most characters that can be typed.
    limit: int = FORM_LIMIT
    #: If there are any, the field is a menu of them.
    choices: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class Form:
    """A form is a Discord dialog. Submitting it runs `action` with `args` and the value of each field."""

    title: str
    fields: tuple[Field, ...]
    action: str
    args: Mapping[str, str] = field(default_factory=dict)
    #: Whether the reply replaces the private message whose button opened the form.
    in_place: bool = False


def width(text: str) -> int:
    """Return the length of the text as the strictest of Discord's clients counts it, with an emoji as two."""
    return len(text.encode("utf-16-le", "replace")) // 2
