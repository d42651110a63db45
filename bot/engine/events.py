"""Defines the attempts, facts and queries of the engine itself."""

from dataclasses import dataclass
from fractions import Fraction

from bot.engine.hooks import Attempt, Fact, Query
from bot.engine.templates import Preset
from bot.text.messages import Button, Message
from models import Player, Rule


@dataclass(frozen=True)
class StartGame(Attempt):
    """The game is about to start. Forbid this if your mechanic is not ready."""


@dataclass(frozen=True)
class Founding(Fact):
    """A new game has its settings and its numbered built-in rules. The rulebook now adds the preset's `book`."""

    preset: Preset


@dataclass(frozen=True)
class GameStarted(Fact):
    """The game has started, and every mechanic's `on_start` has run."""


@dataclass(frozen=True)
class TurnEnded(Fact):
    """The turn with this number is over. Where players don't take turns, each ballot ends one."""

    number: int
    mover: Player | None = None


@dataclass(frozen=True)
class EndGame(Attempt):
    """The game is about to end, and not by an admin's correction."""

    #: The ending would be announced in these words, which name any winners.
    why: str = ""


class Ending(Fact):
    """This kind of fact is part of the game's ending, so players' rules hear it although the game is over."""


@dataclass(frozen=True)
class GameEnded(Ending):
    """The game has ended."""


@dataclass(frozen=True)
class ActionOver(Fact):
    """An action or a timer has changed the game, and all of its facts have been handled.

    This is reported again for as long as its own handlers change anything, so each must come to rest.
    """


@dataclass(frozen=True)
class Winners(Query[str]):
    """The game is ending with no winner named. Answer with lines that say who has won."""


@dataclass(frozen=True)
class LawChanged(Fact):
    """A rule or a mechanic came into force or left it."""


@dataclass(frozen=True)
class RepealedOrRestored(Fact):
    """A rule has left the book or come back. This comes just before its `RuleChanged`, which every edit reports."""

    rule: Rule
    is_restored: bool


@dataclass(frozen=True)
class RuleChanged(Fact):
    """A rule has a new version, or has been suspended."""

    rule: Rule
    #: What happened to it, such as "enacted", "amended" or "repealed".
    event: str


@dataclass(frozen=True)
class ChangeRule(Attempt):
    """A proposal or a rule is about to change a rule. An admin's correction makes no such attempt."""

    rule: Rule
    #: What is to happen to it, such as "amended", "retitled" or "moved".
    change: str
    #: Whether it is being asked again, now that the rule has its new text, title, place or value of a field.
    is_made: bool = False
    #: The rule is about to get a new text, with which the attempt is then made again.
    rewords: bool = False


@dataclass(frozen=True)
class RuleChangeMade(Fact):
    """A rule has been changed. Unlike `RuleChanged`, this is reported for each change that shares a version."""

    rule: Rule
    change: str


@dataclass(frozen=True)
class Renumbered(Fact):
    """Some rules have new numbers or tags, and the references to them have followed."""

    #: Each rule that has a new number, after the number that it had.
    rules: tuple[tuple[str, Rule], ...]
    #: The rules whose references were rewritten.
    citing: tuple[Rule, ...]
    #: Each number or %tag that was rewritten, with what it became.
    renamed: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class CitationsLeftDangling(Fact):
    """A rule has been repealed, and rules that are still in force cite it."""

    rule: Rule
    citing: tuple[Rule, ...]


@dataclass(frozen=True)
class AddMutableRule(Attempt):
    """The game is about to gain a mutable rule, because one is being enacted, re-enacted or transmuted."""


@dataclass(frozen=True)
class SettingChanged(Fact):
    """A setting has a new value."""

    key: str
    #: Its earlier value, as text.
    before: str


@dataclass(frozen=True)
class Interrupted(Fact):
    """A pause or an outage has just ended, and deadlines have moved."""

    #: True after a pause, and False after an outage.
    paused: bool


@dataclass(frozen=True)
class OutageSummary(Query[Message]):
    """The last timer that fell due in an outage has fired. Answer with messages that sum up what happened.

    What those timers said has gone only to the log.
    """


@dataclass(frozen=True)
class CardsOutdated(Fact):
    """Deadlines, the phase, the law or the channel changed. Call `game.show` for each of your cards that is live."""


@dataclass(frozen=True)
class Corrected(Fact):
    """An admin has finished changing the game outside a ballot."""

    #: Whether more rules are in force than before.
    book_grew: bool


@dataclass(frozen=True)
class SecretsDropped(Fact):
    """The game was restored from a public export. Draw your mechanic's secrets afresh, and say which they were."""


@dataclass(frozen=True)
class Seniority(Query[Fraction]):
    """Yield a number for this rule. Where rules' effects conflict, a higher one prevails before numbers or claims."""

    rule: Rule


@dataclass(frozen=True)
class Openings(Query[Button]):
    """Answer with a button for each thing that the player might do where they stand. Some may yet be refused."""

    player: Player


@dataclass(frozen=True)
class Windfalls(Query[str]):
    """Answer with effects that the simulator's admin may apply, so that random play reaches what is rare or dear."""

    player: Player
