"""Writes out how a roster was read, for the command line."""

import json
from collections import Counter
from fractions import Fraction

from bot.archive.possessions import Owned
from bot.archive.rosters import Listed
from bot.text.markdown import count, figure


def _counts(owned: Owned) -> Counter[str]:
    counts = Counter[str]()
    for name, number in owned.items:
        counts[name] += number
    return counts


def _number(amount: Fraction) -> int | float | str:
    """Return an amount as a JSON number, or as a string such as "1/3" if no number is exactly that."""
    if amount.denominator == 1:
        return amount.numerator
    return float(amount) if Fraction(str(float(amount))) == amount else str(amount)


def as_json(people: list[Listed], owned: list[Owned]) -> str:
    entries = [
        {
            "name": person.name,
            "balances": {heading.lower(): _number(amount) for heading, amount in person.balances.items()},
            "possessions": _counts(theirs),
            "inactive": person.inactive,
        }
        for person, theirs in zip(people, owned, strict=True)
    ]
    return json.dumps(entries, indent=2, ensure_ascii=False) + "\n"


def as_text(people: list[Listed], owned: list[Owned]) -> str:
    lines = []
    for person, theirs in zip(people, owned, strict=True):
        has = [f"{figure(amount)} {heading.lower()}" for heading, amount in person.balances.items()]
        has += [f"{name} ×{number}" for name, number in _counts(theirs).items()]
        lines.append(person.name + (" (inactive)" if person.inactive else "") + (f": {', '.join(has)}" if has else ""))
    return "\n".join([*lines, f"{count(len(people), 'player')}.\n"])
