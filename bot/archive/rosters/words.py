"""Knows the words with which groups head their rosters, and how they write figures."""

import re
import unicodedata
from fractions import Fraction

from rapidfuzz.distance import Levenshtein

from bot.archive.tables import heading_of
from bot.text.markdown import echo
from bot.text.names import fold
from bot.text.parsing import bounded, read_number
from bot.text.refusal import Refusal

_PEOPLE = r"players?|members?|people|persons?|citizens?|participants?|users?|nomicians?|joueurs?|spieler"
_NAME = re.compile(
    rf"((the|our|all|active|current|registered|inactive|idle|list of) )*"
    rf"(({_PEOPLE}|discord|github|nick|full|first|real|screen|display)?('s)?[ -]?(user ?)?(names?|handle)"
    rf"|{_PEOPLE}|who|nick|turn (sequence|order))( list)?( ?\([^()]*\))?"
)
_POSSESSIONS = ("possessions", "items", "inventory", "holdings", "things", "belongings", "property", "assets")
#: Matches a title that says that a list or a table under it is the roster.
ROSTER_TITLE = re.compile(rf"(?i)\b({_PEOPLE}|roster|scores?|score ?board|leader ?board|standings)\b")
#: Matches a title under which the people are not the game's active players.
SIDELINED = re.compile(r"(?i)\b(inactive|idle|former|past|previous|retired|old|ex-|dormant|deregistered|banned)\b")
#: Matches the heading of a column whose numbers are not amounts of anything.
NO_BALANCE = re.compile(
    r"#|no|nr|num(ber)?|seat|order|turn( sequence| order)?|rank|place|pos(ition)?|joined|registered|index|line|[pu]id"
    r"|.*\b(id|date|since|phone)|.*timestamp"
)
FIGURE = re.compile(r"[-+−$€£¥(]{0,2}\d[\d.,/']*[-)$€£¥]?")
FOOTNOTE = re.compile(r"(?<=\S) ?\[\d{1,2}\]$")
#: Matches a remark after a figure, as in "34 (+20)".
ASIDE = re.compile(r"(?<=\d) ?(\([^()]*\)|\[[^][]*\])$")
#: These words name what is counted, and are never taken for a player.
QUANTITIES = frozenset({"points", "coins", "gold", "money", "karma", "credits", "cash"})
NOTHING = frozenset({"", "none", "nothing", "nil", "-", "–", "—"})


def heads_names(cell: str) -> bool:
    return _NAME.fullmatch(heading_of(FOOTNOTE.sub("", cell[:60]))) is not None


def heads_possessions(cell: str) -> bool:
    heading = re.sub(r" (owned|held)$", "", heading_of(cell))
    return any(Levenshtein.distance(heading, each) <= len(each) // 5 for each in _POSSESSIONS)


def is_amount(cell: str) -> bool:
    """Return whether a cell looks like an amount, with or without its unit."""
    return len(cell) < 80 and re.fullmatch(r"\W{0,3}\d[\d.,/\s'Ee+]*\W?( ?[^\W\d]+)?", ASIDE.sub("", cell)) is not None


def read_amount(cell: str, heading: str, separator: str) -> Fraction:
    """Read an amount as people and spreadsheets write it. Refuse one that could be a decimal or thousands."""
    cell = ASIDE.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    if fold(cell) in NOTHING:
        return Fraction(0)
    figure = re.sub(rf"(?i)[$€£¥]|\s*({re.escape(heading.removesuffix('s'))}|pt|point)s?$", "", cell[:80]).strip()
    figure = re.sub(r"^\((.*)\)$|^(.*\d)-$", lambda found: f"-{found[1] or found[2]}", figure)
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}[{'.,' if separator == ';' else '.'}]\d{{3}}", figure):
        whole = re.sub("[.,]", "", figure)
        raise Refusal(f"{echo(cell)} could be a decimal or {whole}. Write {whole}, or add a 0 to the decimal.")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?", figure):
        figure = re.sub("[ ']", "", figure)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?", figure):
        figure = figure.replace(".", "").replace(",", ".")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", figure):
        figure = figure.replace(",", "")
    if re.fullmatch(r"[+-]?\d(\.\d+)?[Ee][+-]?\d{1,2}", figure):
        return bounded(Fraction(figure))
    return read_number(figure.replace(",", "."))
