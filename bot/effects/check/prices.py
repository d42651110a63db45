"""Checks a `cost:` that is worked out each time, such as `cost: 5 + 2 * turn points`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.effects import values
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame
from bot.effects.check.expressions import expression
from bot.effects.parse.syntax import Mistake, Phrase
from bot.engine.game import Game
from bot.engine.vocabulary import Blueprint
from bot.text.markdown import escape
from bot.text.names import fold
from models import Thing

FIXED_ONLY = (
    "This price must be fixed, like `3 points`. Only an `action` can have a cost that is worked out, "
    "so sell it through one, with `cost: 5 + 2 * turn points`."
)
NOT_ITSELF = "An item's price can't include the item itself. To trade one in, write an `action` with that `cost:`."
NO_CHOICE = (
    "Only an item's price takes `or`. Write one cost, like `cost: 3 points and 1 gem`. For a choice of costs, make an "
    "action for each, or take an `input:` and charge with `only if` and `player loses …`."
)
_HOW = (
    "A cost that is worked out is one sum and then one quantity or item, like `cost: 5 + 2 * turn points`, "
    "with no dice or secrets. For anything more, use `only if` and `player loses …`."
)


@dataclass(frozen=True)
class Price:
    """A price is an amount to work out, and the quantity or item in which it is paid."""

    amount: Expression
    currency: Callable[[Frame], Any]
    words: str


def unpayable(price: dict[Thing, Fraction]) -> str | None:
    """Return why nobody could pay a fixed price, if it has a fraction of something that can't be divided."""
    split = next((thing for thing, due in price.items() if due.denominator != 1 and (thing.whole or thing.item)), None)
    if split is None:
        return None
    return f"Nobody could pay that, since {escape(split.plural)} can't be divided. Write a whole number."


def _currency_start(game: Game, plan: Blueprint, phrase: Phrase) -> int | None:
    """Return the index of the token at which the name of what is paid begins, or None if none ends the phrase."""
    read = plan.read_currency
    return next((place for place in range(1, len(phrase)) if read and read(game, phrase.part(place).text)), None)


def is_worked_out(game: Game, plan: Blueprint, phrase: Phrase) -> bool:
    """Return whether a phrase that is no fixed price was meant as a sum, and is not a fixed price with a slip in it."""
    if {"*", "(", "'s"} & set(phrase.words):
        return True
    numbers = [token.type == "NUMBER" for token in phrase.tokens]
    if any(number and word in {"+", "-"} for number, word in zip(numbers, phrase.words[1:], strict=False)):
        return True
    if any(not number and word == "/" for number, word in zip(numbers, phrase.words[1:], strict=False)):
        return True
    start = _currency_start(game, plan, phrase)
    amount = phrase.part(0, start)
    return bool(start) and not {"and", ","} & set(amount.words) and any(map(str.isalpha, amount.text))


def check(checker: Checker, plan: Blueprint, phrase: Phrase, secret_inputs: Iterable[str]) -> Price:
    """Check a cost that is worked out. What is paid is announced, so it may depend on nothing secret."""
    start = _currency_start(checker.game, plan, phrase)
    is_an_input = start is None and values.is_called(checker.game, checker.variables.get(fold(phrase.words[-1])))
    start = len(phrase) - 1 if is_an_input else start
    if not start or plan.read_currency is None:
        raise phrase.mistake(f"This doesn't end with a quantity or an item, or an input that is one. {_HOW}")
    try:
        amount = expression(checker.inside(dice=None, reads_secrets=False), phrase.part(0, start), "number")
    except Mistake as mistake:
        is_secret = any(fold(name) in fold(phrase.part(0, start).text) for name in secret_inputs)
        problem = "A cost is public, so it can't use a secret input." if is_secret else mistake.problem
        raise Mistake(phrase.source, mistake.offset, f"{problem} {_HOW}") from None
    name = phrase.part(start).text
    if is_an_input:
        chosen = expression(checker, phrase.part(start), checker.variables[fold(name)])
        return Price(amount, chosen.run, f"{amount.words}, in {chosen.words}")
    currency = plan.read_currency(checker.game, name)
    return Price(amount, lambda _: currency, f"{amount.words}, in {escape(name)}")
