"""Defines the exceptions that refuse an action, and the limits of a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bot.text.messages import Button

#: The most players in a game.
MAX_PLAYERS = 200
#: The most unrepealed rules in a game.
MAX_RULES = 2_000
#: The most characters in the text of a rule or a proposal.
MAX_TEXT = 50_000
#: The most characters in a title.
MAX_TITLE = 100
#: The most characters in one script of effects.
MAX_EFFECTS = 20_000
#: The most steps that one action may take; see `Hooks.step`.
MAX_STEPS = 20_000
#: The most kinds of quantity and item in a game.
MAX_THINGS = 500
#: The largest number, and the largest denominator.
MAX_NUMBER = 10**15


class Refusal(Exception):
    """Raise this to refuse an action. All that the action did is undone, and only the caller sees the text.

    The text is Markdown that says what is wrong and what would work. Any buttons are shown under it. Refuse
    before throwing a die or reading a secret: a later refusal is announced, and its dice are spent.
    """

    def __init__(self, text: str, *buttons: "Button") -> None:
        super().__init__(text)
        self.buttons = buttons

    @staticmethod
    @contextmanager
    def at(where: str) -> Iterator[None]:
        """Put a place, such as "Line 3", in front of any refusal that is raised inside the block."""
        try:
            yield
        except Refusal as refusal:
            raise Refusal(f"{where}: {refusal}") from None


class NeedsChoice(Refusal):
    """The action could be done, once the caller has pressed one of this refusal's buttons to say how."""


class OutOfSteps(Refusal):
    """The action took more than `MAX_STEPS` steps."""

    #: The standing rule or waiting block that is most to blame, once that is known.
    culprit: Any = None


class Absent(Refusal):
    """A statement concerns someone or something that is not there. A standing rule skips it and goes on."""


class DividesByZero(Refusal):
    """A sum divides by zero. Some formulas may, as when they take a share of a total that nobody has any of."""

    def __init__(self) -> None:
        super().__init__("That divides by zero.")


class TooLong(Refusal):
    """A text is over its limit. If `what` is None, the action fills in the name of the option that was too long."""

    def __init__(self, what: str | None, limit: int, length: int) -> None:
        super().__init__(f"{what or 'That'} can have at most {limit:,} characters; this has {length:,}.")
        self.what, self.limit, self.length = what, limit, length


def check_length(text: str, limit: int, what: str | None = None) -> str:
    """Return the text, or refuse it if it has over `limit` characters. `what` names it, as in "A title"."""
    if len(text) > limit:
        raise TooLong(what, limit, len(text))
    return text
