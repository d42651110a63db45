"""Reads and checks a quantity's terms, such as "starting at 3, never below 0, whole", and fills in their defaults."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.api import Arg, Game, Refusal, echo, figure, read_figure
from bot.api.effects import decide, read_name, scripts
from cogs.core.holdings.rules import holdings
from models import Thing


@dataclass(frozen=True)
class Terms:
    """These are the terms of a quantity. If `roll` is given, it is worked out for each player in place of `start`."""

    start: Fraction = Fraction(0)
    floor: Fraction | None = None
    ceiling: Fraction | None = None
    roll: str | None = None
    whole: bool = False
    nearest: bool = False
    #: None leaves a built-in quantity as it is, and makes any other tradable.
    tradable: bool | None = None
    singular: str | None = None


_TERM = re.compile(
    r"(?:^|,|\s)\s*(?:and\s+)?(?:(?P<start>starting (?:at|as|with))|(?P<floor>never below)|(?P<ceiling>never above)"
    r"|(?P<whole>(?:always |in )?whole(?: numbers)?)|(?P<untradable>(?:un|not )trade?able)|(?P<tradable>trade?able)"
    r"|(?P<nearest>rounded(?: to the nearest(?: whole)?(?: number)?| to nearest)(?! \d))|(?P<down>rounded down)"
    r"|(?P<fractional>fractional|not whole)|(?P<no_floor>(?:with )?no floor)|(?P<no_ceiling>(?:with )?no ceiling)"
    r"|(?P<singular>singular)|(?P<each>rolled for each player))\b",
    re.IGNORECASE,
)
#: This has the fields of `Terms` that each term with no figure sets.
_MEANINGS: dict[str, dict[str, Any]] = {
    "whole": {"whole": True},
    "down": {"whole": True, "nearest": False},
    "nearest": {"whole": True, "nearest": True},
    "fractional": {"whole": False, "nearest": False},
    "tradable": {"tradable": True},
    "untradable": {"tradable": False},
    "no_floor": {"floor": None},
    "no_ceiling": {"ceiling": None},
    "each": {},
}
_OPPOSITES = (
    {"tradable", "untradable"},
    {"nearest", "down"},
    {"floor", "no_floor"},
    {"ceiling", "no_ceiling"},
    *({"fractional", each} for each in ("whole", "nearest", "down")),
)
_THROWS_DICE = re.compile(r"\b\d*d\d+\b|\b(random|shuffled)\s*\(", re.IGNORECASE)


def read_terms(_game: Game, typed: str) -> dict[str, str]:
    """Return the text that follows each of a quantity's terms, by the name of its group in `_TERM`."""
    found = list(_TERM.finditer(typed))
    ends = [each.start() for each in found[1:]] + [len(typed)]
    terms = {str(each.lastgroup): typed[each.end() : end].strip() for each, end in zip(found, ends, strict=False)}
    malformed = any(bool(text) != (term in {"start", "floor", "ceiling", "singular"}) for term, text in terms.items())
    if (
        not found
        or found[0].start()
        or len(terms) < len(found)
        or malformed
        or any(pair <= set(terms) for pair in _OPPOSITES)
    ):
        raise Refusal(f"I don't understand {echo(typed)}.")
    return terms


def refuse_formulas(_game: Game, terms: dict[str, str], **_others: str) -> None:
    start = "" if _THROWS_DICE.search(terms.get("start", "")) else terms.get("start", "")
    if problem := doubt_a_formula(start=start, floor=terms.get("floor", ""), ceiling=terms.get("ceiling", "")):
        raise Refusal(problem)


def doubt_a_formula(**figures: str) -> str | None:
    """Return why terms are refused if one seems to follow the game, although it would be worked out only once."""
    if not any(re.search(r"[^\W\d]{2}", each) for each in figures.values()):
        return None
    for each in figures.values():
        if "(" not in each and (unknown := re.search(r",\s*([^\W\d].*)", each)):
            return (
                f"{echo(unknown[1])} is not a term of a quantity. Those are `starting at`, `never below`, "
                "`never above`, `no floor`, `no ceiling`, `whole`, `fractional`, `rounded to the nearest`, "
                "`tradable`, `untradable` and `singular`. A description goes in the rule's text."
            )
    return (
        "A quantity's terms are fixed figures, or dice to start with. For a start that varies, `set` it in a loop and "
        "in `when a newcomer joins`. For a limit that varies, `set` it in a block such as `when a player's hp > cap`."
    )


def stated_terms(game: Game, terms: dict[str, str]) -> dict[str, Any]:
    """Return the fields of `Terms` that these terms speak of, with their values."""
    stated: dict[str, Any] = {}
    for term, text in terms.items():
        if term == "start" and _THROWS_DICE.search(text):
            scripts.check_expression(game, text, dice="effects", wanted="number")
            stated["roll"] = text
        elif term == "singular":
            stated[term] = read_name(text.strip('"“”'))
        elif text:
            stated[term] = scripts.evaluate(game, text, wanted="number")[1]
        else:
            stated |= _MEANINGS[term]
    return stated


def _read_defaults(game: Game, typed: str) -> dict[str, Any]:
    terms = read_terms(game, typed)
    if terms.keys() & {"singular", "each"}:
        raise Refusal("`singular` and `rolled for each player` go in a quantity's own line.")
    # A default is a plain figure, so that it means the same whenever the rule is checked.
    figures = {term: read_figure(text) for term, text in terms.items() if text}
    return stated_terms(game, {term: "" for term in terms if term not in figures}) | figures


DEFAULTS = holdings.formula(
    "new quantities are {value}", "new quantities are whole, never below 0, untradable", Arg("Terms", _read_defaults)
)


def with_defaults(game: Game, thing: Thing, stated: dict[str, Any], *, new: bool) -> Terms:
    """Return the stated terms, and for the rest the prevailing defaults. One in play keeps only those that it has."""
    has = {term: getattr(thing, term) for term in ("start", "floor", "ceiling", "whole", "nearest")}
    has["tradable"] = thing.tradeable
    given, terms = dict(stated), Terms(**stated)
    _check_terms(terms)
    for rule, defaults, words in decide(game, DEFAULTS):
        given = {term: value for term, value in defaults.items() if new or has[term] == value} | given
        try:
            _check_terms(terms := Terms(**given))
        except Refusal as refusal:
            raise Refusal(f"{refusal} Rule {rule.shown} says: {words} State other terms to override that.") from None
    return terms


def _check_terms(terms: Terms) -> None:
    start, floor, ceiling = terms.start, terms.floor, terms.ceiling
    if floor is not None and ceiling is not None and floor > ceiling:
        raise Refusal(f"It can't be never below {figure(floor)} and never above {figure(ceiling)}.")
    if not terms.roll and floor is not None and start < floor:
        raise Refusal(f"It can't start at {figure(start)} and never be below {figure(floor)}.")
    if not terms.roll and ceiling is not None and start > ceiling:
        raise Refusal(f"It can't start at {figure(start)} and never be above {figure(ceiling)}.")
    if ceiling is not None and ceiling < 0:
        raise Refusal("A ceiling can't be below 0.")
    if terms.whole and any(each.denominator != 1 for each in (start, floor, ceiling) if each):
        raise Refusal("A whole quantity starts and stops at whole numbers.")
