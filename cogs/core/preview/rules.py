"""Declares the hook through which a mechanic tells a preview how to try what players' rules define."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from bot.api import Action, Caller, Mechanic, Query, listing, who
from bot.api.effects import Defined, Occasion
from cogs.core.holdings.things import amount_of
from models import Player, Thing

previews = Mechanic.load(__name__)
#: This made-up person tries joining. No Discord user has this id.
NEWCOMER = Caller(1, "Newcomer")


class Play(NamedTuple):
    """A player takes an action, with its arguments as they would type them. Someone with no seat is a `Caller`."""

    player: Player | Caller
    action: Action
    typed: Mapping[str, str]
    #: This is the channel that they act from, as a rule names it. Without one, no rule about channels applies.
    channel: str = ""


class Example(NamedTuple):
    """An example is something that a preview tries. `words` says what, in Markdown and with no full stop."""

    words: str
    #: These run in order. A text is a statement of effects, for what no player's action can be relied on to cause.
    #: With no moves, `words` says why there is nothing to try.
    moves: tuple[Play | str, ...]
    #: These are tried in turn while it is refused, such as the same action with other inputs.
    alternatives: tuple["Example", ...] = ()
    #: For a players' own action, these are the player and the inputs, as its conditions will see them.
    variables: dict[str, Any] | None = None

    def supplied(self, player: Player, means: Mapping[Thing, Fraction]) -> "Example":
        """Return this example with the player first being given these things, which its words then say."""
        gifts = tuple(f'<@{player.user_id}> gains {ceil(amount)} "{thing.name}"' for thing, amount in means.items())
        given = listing(amount_of(thing, Fraction(ceil(amount))) for thing, amount in means.items())
        return Example(f"Suppose that {who(player)} is given {given}. {self.words}", gifts + self.moves)


@dataclass(frozen=True)
class Examples(Query[Example]):
    """Yield what `player` would do, in order, to use a definition or to cause an event.

    A preview stops at the first example that is refused. It reports a subject with no examples as not tried.
    """

    subject: Defined | Occasion
    player: Player
    #: This player is the target, the victim or the visitor. It is `player` only in a game of one.
    other: Player
    #: These are the numbers of the proposals that earlier examples made, which may since have been decided.
    proposed: tuple[int, ...] = ()
    #: These are the numbers and texts that the block being tried names, and so may be waiting for.
    literals: tuple[str, ...] = ()
