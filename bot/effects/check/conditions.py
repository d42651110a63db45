"""Checks a condition that a `when` block waits for, as in `when a player's points >= 100`."""

from dataclasses import dataclass

from bot.effects import values
from bot.effects.check import occasions, readings
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame, Occasion
from bot.effects.check.expressions import expression, holds_for
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.waiting import standing
from bot.engine.events import ActionOver
from bot.engine.hooks import Order
from bot.engine.traits import Type
from bot.engine.vocabulary import Event, Value
from bot.text.markdown import escape
from bot.text.names import fold
from models import GameRow

_ARTICLES = {"a", "an", "any", "some"}
_JOINING = {"and", "or", "not", "is", "in", "where"}
_SIGNS_OF_A_TEST = {"<", ">", "=", "≤", "≥", "≠", "'s", "("}


@dataclass(frozen=True)
class Watch:
    """A watch tests a condition for the whole game, or for each row in a list under the variable `noun`."""

    test: Expression
    noun: str = ""
    among: Value | None = None

    def subjects(self, frame: Frame) -> list[GameRow | None]:
        """Return the rows for which the condition holds. If it is about the whole game, that is `[None]` or nothing."""
        among = self.among.get(frame.game, None) if self.among else [None]
        return [each for each in among if holds_for(self.test, frame, self.noun, each)]


def event_or_condition(checker: Checker, phrase: Phrase, block: Node) -> tuple[Occasion, Watch | None]:
    """Check what follows `when`. It is read as a condition only if it names no event."""
    try:
        return occasions.occasion(checker, phrase, block=block), None
    except Mistake as no_event:
        try:
            watch, variables = _watch(checker, phrase)
        except Mistake:
            if _SIGNS_OF_A_TEST.intersection(phrase.words) and phrase.words[-2:] != ("is", "set"):
                raise
            raise no_event from None
    event = Event(standing, "", ActionOver, Order.LAST, variables, lambda _game, _fact: None)
    whose = f", for any {escape(watch.noun)}," if watch.noun else ""
    return Occasion(event, {}, f"it becomes true{whose} that {watch.test.words} (at once, if it is already)"), watch


def _inner_article(checker: Checker, phrase: Phrase) -> int | None:
    """Return the place of the article in a condition such as `count(a Cabal's members) = 0`, or None."""
    words = phrase.words
    if words[0] in _ARTICLES:
        return None
    for place, word in enumerate(words):
        if word in _ARTICLES and "'s" in words[place + 2 :]:
            owner = phrase.part(place, words.index("'s", place))
            is_name = all(token.type == "WORD" for token in owner.tokens) and not _JOINING.intersection(owner.words)
            starts = phrase.tokens[place - 1].type != "WORD" or words[place - 1] in _JOINING
            if is_name and starts and readings.type_named(checker, owner.text) is None:
                return place
    return None


def _watch(checker: Checker, phrase: Phrase) -> tuple[Watch, dict[str, Type]]:
    """Check a condition, and return it with the variable that it gives to its block, if any."""
    if phrase.words[-2:] in {("becomes", "true"), ("turns", "true")} and len(phrase) > 2:
        phrase = phrase.part(0, -2)
    if phrase.words[0] in {"each", "every", "all", "no"} and phrase.words[1:3] == ("player", "'s"):
        raise phrase.mistake("For each apart, write `a player's`. For all or none, test `(players where …) is empty`.")
    # The moment at which a block runs is public, so its condition may read no secret.
    inner = checker.inside(dice=None, reads_secrets=False)
    if (place := _inner_article(inner, phrase)) is not None:
        noun = fold(phrase.part(place + 1, phrase.words.index("'s", place)).text)
        phrase = phrase.without(place)
    elif phrase.words[0] in _ARTICLES and len(phrase) > 2:
        phrase = phrase.part(1)
        end = phrase.words.index("'s") if "'s" in phrase.words[1:] else 1
        noun = fold(phrase.part(0, end).text)
    else:
        try:
            return Watch(expression(inner, phrase, "yes/no")), {}
        except Mistake:
            if "player" not in phrase.words or "player" in checker.variables:
                raise
        noun = "player"
    lent = checker.game.library.types.get(noun)
    kind = (lent and lent.wider) or noun
    among = checker.symbols.every(kind) if values.is_row(kind) else None
    if among is None:
        raise phrase.mistake("A condition can be about a player, a proposal, a rule or a thing of your own `kind`.")
    return Watch(expression(inner.inside({noun: kind}), phrase, "yes/no"), noun, among), {noun: kind}
