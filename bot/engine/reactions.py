"""Lets a mechanic say what a reaction on one of its cards means. The service keeps the two in agreement."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from bot.engine import timers
from bot.engine.events import CardsOutdated
from bot.engine.hooks import Query
from bot.text.messages import Button

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The name of the part of the furnishings that makes reactions count.
REACTIONS = "reactions"
#: After an outage, the bot has this long to read the reactions that it missed before any ballot closes.
TIME_TO_READ = timedelta(minutes=2)
_VARIANTS = re.compile("[\ufe0e\ufe0f\u200d♀♂\U0001f3fb-\U0001f3ff]")


def base_emoji(emoji: str) -> str:
    """Return an emoji without its skin tone, gender or variation selector."""
    return _VARIANTS.sub("", emoji)


@dataclass(frozen=True)
class ReactionBallot:
    """This describes a card on which people may try to vote by reacting."""

    card: tuple[str, int]
    #: What it is called in a sentence, in Markdown.
    name: str
    #: The button that each emoji presses.
    choices: Mapping[str, Button]
    #: The button that taking a reaction off presses.
    take_back: Button
    #: This rises whenever the votes are cleared.
    revision: int
    #: The id of each user's vote, which is new whenever they vote anew. It is -1 if they have taken theirs back.
    votes: Mapping[int, int] = field(default_factory=dict)
    #: A sentence that says why no reaction counts here, or "".
    objection: str = ""

    def button_for(self, emoji: str) -> Button | None:
        """Return the button that a reaction presses, or None if it is not a vote."""
        return next((each for key, each in self.choices.items() if base_emoji(key) == base_emoji(emoji)), None)


@dataclass(frozen=True)
class ReactionBallots(Query[ReactionBallot]):
    """Yield the `ReactionBallot` of this card if it is yours, or of all your open cards if `card` is None."""

    card: tuple[str, int] | None = None


def hold_ballots_open(game: "Game") -> None:
    """Put off the ballots that would close before their missed reactions are read. They keep their order."""
    until, kinds = game.now + TIME_TO_READ, game.library.timers
    closing = [each for each in timers.awake(game) if each.due < until and kinds[each.kind].tick is timers.Tick.BALLOT]
    closing.sort(key=partial(timers.sort_key, game))
    if closing and any(not each.objection for each in game.hooks.ask(ReactionBallots())):
        with game.entry("outage"):
            for place, timer in enumerate(closing):
                timer.due = until + timedelta(microseconds=place)
            game.hooks.report(CardsOutdated())
