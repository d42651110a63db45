"""Defines what checking produces: expressions and steps that can be run, with their descriptions in plain words."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from fractions import Fraction
from typing import Any

from bot.effects.parse.syntax import Phrase
from bot.effects.run_state import acting_rule
from bot.engine.channels import Channel
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.engine.vocabulary import Event, Verb
from bot.text.markdown import escape, shorten, unescape
from bot.text.names import fold

#: A block about an event is given this variable if it names it.
ACTING_RULE = "acting rule"
#: These names of variables can't follow "the".
_PRONOUNS = {"me", "myself", "you", "he", "him", "she", "her", "it", "us", "they", "them", "who", "mine", "theirs"}
#: A text's own quotation marks are made straight, so that none of its words can pass for the description's.
_IN_QUOTES = str.maketrans({"“": '"', "”": '"', "\n": "↵"})
_PARAGRAPH_BREAK = "\n\n"


class Binding(IntEnum):
    """This says how tightly an expression's words hold together, and so where they need brackets."""

    #: "1 if it rains, and otherwise 2"
    CHOICE = auto()
    #: "the pot, rounded down"
    LOOSE = auto()
    NEGATION = auto()
    LOGIC = auto()
    TEST = auto()
    #: "the number of players"
    PHRASE = auto()
    SUM = auto()
    PRODUCT = auto()
    TIGHT = auto()


@dataclass
class Frame:
    """A frame holds the game and the local variables for one run of some effects."""

    game: Game
    variables: dict[str, Any] = field(default_factory=dict)
    #: The latest arithmetic is kept as left, sign, right and result, so that a statement can show its working.
    last_sum: tuple[Fraction, str, Fraction, Fraction] | None = None
    #: This names the thing that the run last made, whose starting values are not worth a mention.
    made: str = ""


@dataclass
class Mentions:
    """This records what one standing effect names, so that nothing has to be read back from its description."""

    #: These are the folded names of the variables, values, kinds and formulas that it uses.
    reads: set[str] = field(default_factory=set)
    #: These are the folded names of what it sets, makes, destroys, triggers or gives to a verb.
    changes: set[str] = field(default_factory=set)
    #: These are its numbers and plain texts as a player would type them, in order.
    literals: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Expression:
    """A checked expression has a type, and a function that evaluates it in a frame."""

    type: Type
    run: Callable[[Frame], Any]
    #: This describes the expression in plain words, as Markdown.
    words: str
    #: If `set` can change the expression, this does so. It returns the name of what changed, or None to announce
    #: nothing.
    assign: Callable[[Frame, Any], str | None] | None = None
    #: For a list, `where` calls each item by this name, such as "word", in place of the name of its type.
    noun: str = ""
    #: For a row that is named by its number or title, this finds it even if it is out of play, as a repealed rule is.
    recall: Callable[[Frame], Any] | None = None
    #: This is the `Value.never` of the value that it reads.
    never: Callable[[Game, str], str | None] | None = None
    #: This is the `Value.floor` of the value that it reads.
    floor: Fraction | None = None
    #: For a yes/no, this is how it was written.
    source: str = ""
    #: For `a and b and c`, these are the tests that must all hold, in order.
    parts: tuple["Expression", ...] = ()
    #: For a yes/no, these are the values that it goes by, which explain its result.
    figures: tuple["Expression", ...] = ()
    binding: Binding = Binding.TIGHT
    #: For a yes/no, these words deny it, if there are plainer ones than "it is not so that".
    denial: str = ""
    #: For a yes/no, these statements would make it true and false, for a preview to suppose. Either may be empty.
    remedies: tuple[str, str] = ("", "")
    #: For a sum that names `now`, this is how many seconds it grows by in each second.
    pace: int = 0
    #: Whether it reads a player's name, which they can change.
    is_nickname: bool = False

    def within(self, binding: int) -> "Expression":
        """Return the expression with its words in brackets, if they bind less tightly than this."""
        return replace(self, words=f"({self.words})", binding=Binding.TIGHT) if self.binding < binding else self

    @property
    def as_one_of_several(self) -> "Expression":
        """Return the test with brackets round its words, if it needs them in a list that is joined by "and"."""
        return self.within(Binding.TEST)

    @property
    def as_a_value(self) -> str:
        """Return the words to put after "is" or "becomes", where a test needs "whether"."""
        is_a_test = self.type == "yes/no" and Binding.NEGATION <= self.binding <= Binding.TEST
        return f"whether {self.words}" if is_a_test else self.words

    def look_up(self, frame: Frame) -> Any:
        """Evaluate the expression in order to ask about its value, and not to act on it."""
        return (self.recall or self.run)(frame)


@dataclass(frozen=True)
class NamedFormula:
    """A rule has named an expression or a table that takes inputs, as in `define gap(a, b) as abs(a - b)`."""

    name: str
    inputs: dict[str, Type]
    gives: Type
    #: Given the game and each input's value by its name, this returns the result.
    work_out: Callable[[Game, dict[str, Any]], Any]
    #: A table has this too. Given also a new value, it sets that cell and returns the cell's name.
    assign: Callable[[Game, dict[str, Any], Any], str | None] | None = None
    #: These are its expression's `figures`, which take its inputs as their variables.
    figures: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Step:
    """A step is a checked statement or block, with a function that carries it out in a frame."""

    run: Callable[[Frame], None]
    #: These lines describe the step in plain words, indented as its blocks are nested.
    words: list[str]
    #: This is true of a statement in which one player hands something to another.
    is_payment: bool = False


@dataclass(frozen=True)
class Statement:
    """This records a statement that uses a mechanic's verb, so that nothing need read its description back."""

    verb: Verb
    slots: dict[str, Phrase]
    #: These are the values of the slots that an `Arg` reads.
    phrases: dict[str, Any]
    #: Its expressions call these rows by their own names, as `random(list(Hat, Rod))` does two items.
    rows: list[object]
    words: str


def sentence(words: str) -> str:
    """Return the words as a sentence: capitalised, with a full stop, and with no space before a comma or "'s"."""
    words = re.sub(r"(“[^”]*”)| (?=,|'s)", lambda found: found[1] or "", words)
    return f"{words[0].upper()}{words[1:]}."


def quoted(text: str) -> str:
    """Return a text in quotation marks and on one line. Every space is kept, since it counts in play."""
    return f"“{escape(shorten(text, 1_000).replace(_PARAGRAPH_BREAK, ' ¶ ').translate(_IN_QUOTES))}”"


def variable_words(name: str, kind: Type) -> str:
    """Return what a description calls a variable: "the prize", or the name as code if it is unlikely to be a noun."""
    return f"`{name}`" if kind == "yes/no" or len(name) == 1 or name in _PRONOUNS else f"the {escape(name)}"


def under(heading: str, lines: list[str]) -> list[str]:
    """Return a heading followed by its lines, indented."""
    return [heading, *(f"  {line}" for line in lines or ["Nothing happens."])]


def as_plain_text(lines: list[str]) -> str:
    """Format a description as plain text, such as the wording of a rule that the bot enacts to hold effects."""
    return unescape(joined(lines)).replace("`", "")


def joined(lines: Iterable[str]) -> str:
    """Join the lines of a description. A sentence that ends by quoting another keeps only one full stop."""
    return re.sub(r"(?m)(?<=[\w})][.!?]”)\.$", "", "\n".join(lines))


def frame_of(game: Game, variables: Mapping[str, Any]) -> Frame:
    """Return a frame in which to run effects, with these variables under their folded names."""
    return Frame(game, {fold(name): value for name, value in variables.items()})


@dataclass(frozen=True)
class Occasion:
    """An occasion is an event with its slots filled in, as in `a player gains points`."""

    event: Event
    phrases: dict[str, Any]
    words: str
    #: If this is given, the occasion is only what a player does from some other channel.
    outside: Channel | None = None
    #: If this is given, the occasion is only what a player does from this channel.
    within: Channel | None = None

    def variables(self, game: Game, fact: object) -> dict[str, Any] | None:
        """Return the variables that a fact or attempt gives to a block, or None if it is not this occasion."""
        if (self.outside and not self.outside.is_elsewhere(game)) or (self.within and not self.within.is_here(game)):
            return None
        bound = self.event.bind(game, fact, **self.phrases) if isinstance(fact, self.event.fact) else None
        if bound is not None and ACTING_RULE in self.event.variables:
            return {ACTING_RULE: acting_rule(game, fact), **bound}
        return bound
