"""Defines the context in which effects are checked: the names in scope, and what the effects may do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from bot.effects.check.compiled import Mentions, Statement
from bot.effects.check.symbols import Symbols
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.run_state import AFTER_FIRST_RELEASE, run_state
from bot.engine import players
from bot.engine.game import Game
from bot.engine.traits import Type
from bot.engine.vocabulary import Formula
from bot.text.names import fold
from bot.text.refusal import Refusal
from models import Player, Rule


@dataclass
class Exposure:
    """This counts the uses of secrets that checking has found so far in one standing effect."""

    count: int = 0


@dataclass
class Checker:
    """A checker knows which names some effects can use, and whether they may throw dice or read secrets."""

    game: Game
    symbols: Symbols
    #: This maps each player's name, as first used, to their id. It is stored with the effects, so that a name keeps its
    #: meaning when players are renamed. Words that name no player map to 0, as does each `blocks.wide_sense_key`
    #: and each of `readings.sense_keys`.
    names: dict[str, int]
    #: Dice are recorded under this purpose. None means that dice are not allowed.
    dice: str | None = "effects"
    variables: dict[str, Type] = field(default_factory=dict)
    #: The effects belong to this rule.
    rule: Rule | None = None
    #: This is true at the top level of a proposal or a rule, and false inside a block.
    top: bool = True
    #: The effects are standing ones, or wait in a block, so they don't run as their proposal passes.
    later: bool = False
    #: If this is true, a statement that fails its check is skipped. A waiting block may outlive what it names.
    lenient: bool = False
    #: These are the mistakes of the statements that are skipped.
    skipped: list[Refusal] = field(default_factory=list)
    #: Only standing rules may read secrets, since what they reveal was voted for and is never a private reply.
    reads_secrets: bool = False
    exposure: Exposure = field(default_factory=Exposure)
    mentions: Mentions = field(default_factory=Mentions)
    #: This is true inside a secret poll, whose blocks are told who voted how.
    knows_voters: bool = False
    #: The expression being checked decides this formula.
    formula: Formula | None = None
    #: These mistakes are in wording that has two readings. New effects are refused for one, and stored effects run on.
    doubts: list[Refusal] = field(default_factory=list)
    #: The author of new effects is warned of these, which are allowed but seldom meant.
    cautions: list[str] = field(default_factory=list)
    #: These are the descriptions of the `let` statements.
    workings: list[str] = field(default_factory=list)
    #: While this is set, the check only looks ahead for what is put into the empty list of this name.
    empty_list: str | None = None
    #: This holds the `Value.get` of each attribute that the effects name.
    attributes: set[object] = field(default_factory=set)
    #: These are the folded names of the built-in values that the effects use and that a declaration could hide.
    borrowed: set[str] = field(default_factory=set)
    #: Each statement with a mechanic's verb is added here as it is checked, however deep in blocks.
    statements: list[Statement] = field(default_factory=list)
    #: These are the `Statement.rows` of the statement that is being checked.
    rows: list[object] = field(default_factory=list)

    @property
    def is_after_first_release(self) -> bool:
        """Return whether the effects get the meanings that came after the first release."""
        return AFTER_FIRST_RELEASE in self.names

    def note_read(self, *names: str) -> None:
        """Record that the effects use these names, and so whatever a derived value or a formula among them uses."""
        for name in map(fold, names):
            if name not in self.mentions.reads and (inner := self.symbols.mentions_of.get(name)):
                self.mentions.reads |= inner.reads
                self.mentions.literals += dict.fromkeys(inner.literals)
            self.mentions.reads.add(name)

    def refuse_doubts(self) -> None:
        if self.doubts:
            raise self.doubts[0]

    @contextmanager
    def refusing_if_new(self) -> Iterator[None]:
        """Let a mistake in the block refuse effects that are being written, but not those that are already stored."""
        try:
            yield
        except Mistake as mistake:
            self.doubts.append(mistake)

    def someone(self, phrase: Phrase) -> Phrase:
        """Return a phrase that must name someone or something. Refuse a plain `nobody` or `nothing`."""
        with self.refusing_if_new():
            if phrase.words in {("nobody",), ("nothing",)}:
                raise phrase.mistake(
                    f"A statement about {phrase.words[0]} would do nothing. To stop something from happening, "
                    "use `forbid when`. To empty an office or a value, `set` it to nobody."
                )
        return phrase

    def hides_working(self, game: Game) -> bool:
        """Return whether dice and arithmetic must be kept private, because they might reveal a secret.

        Call this when the effects run, since the answer is not known while they are being checked.
        """
        return bool(self.exposure.count) or run_state(game).event_has_secrets

    def may_hold_secrets(self, game: Game) -> bool:
        """Return whether the local variables may hold a secret. Call this when the effects run."""
        return self.hides_working(game) or self.knows_voters

    def inside(self, variables: Mapping[str, Type] | None = None, **changes: Any) -> "Checker":
        """Return the checker for a nested block, which has these extra variables and changed fields."""
        more = {fold(name): kind for name, kind in (variables or {}).items()}
        return replace(self, variables=self.variables | more, top=False, **changes)

    def aside(self) -> "Checker":
        """Return a checker for trying out a reading, which leaves no name pinned and no secret counted."""
        return replace(self, names=dict(self.names), exposure=Exposure(), doubts=[], cautions=[], statements=[])

    def player_id(self, name: str) -> int | None:
        """Return the id of the player with this name, and remember it. Return None or 0 if it is no player's."""
        if fold(name) not in self.names:
            try:
                self.names[fold(name)] = players.named(self.game, name).id
            except Refusal:
                return None
        return self.names[fold(name)]

    def pin_as_no_player(self, name: str) -> None:
        """Record that these quoted words name no player, even if someone later takes them as a nickname."""
        self.names.setdefault(fold(name), 0)

    def find_player(self, name: str) -> Player | None:
        """Return the player that this name means in these effects, or None."""
        player_id = self.player_id(name)
        return self.game.state.need(Player, player_id) if player_id else None
