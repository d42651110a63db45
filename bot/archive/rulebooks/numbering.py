"""Lists the ways in which a document numbers its rules, and finds the lines on which rules start."""

import re
from dataclasses import dataclass
from functools import reduce

from bot.amendments.book import NUMBER
from bot.archive.rulebooks.outline import ENDS_A_SENTENCE, Line, Outline
from bot.archive.rulebooks.reading import check_count
from bot.archive.rulebooks.sifting import without_contents, without_lists

_RULE = r"(?:rule|law|règle|regel|regla|regola|regra)"
_LETTERED = r"(?P<number>\d{1,9}(?:[a-z]\b)?)(?![.,a-z]?\d)(?:/\d+)?"
_REST = r"[\s.:)\-–—]*(?P<rest>.*)"
_CITES = re.compile(r"(?i)\b(?:rules?|and|or|to|of|in|by|is|than)$")
_YEAR = re.compile(r" *(?:19|20)\d\d\b")
_LEADS_TO_A_YEAR = re.compile(
    r"(?:,|\b(?:in|since|of|from|until|to|and|by|around|before|after|early|late|spring|summer|autumn|fall|winter|"
    r"January|February|March|April|May|June|July|August|September|October|November|December)(?: \d\d?)?)$"
)


@dataclass(frozen=True)
class Style:
    pattern: re.Pattern[str]
    heading: bool = False
    #: True if an ordinary list looks just the same.
    weak: bool = False


def _style(pattern: str, **options: bool) -> Style:
    return Style(re.compile(pattern, re.IGNORECASE), **options)


POWERED = _style(r" {0,3}rule (?P<number>\d{1,9})(?:/\d+|(?= +\(power))(?: +\((?P<status>[^()]*)\))?(?P<rest>)")
RULE_HEADING = _style(rf"[*_]*{_RULE}\s*(?:\\?#|no\.)?\s*{_LETTERED}[*_]*{_REST}", heading=True)
NUMBER_HEADING = _style(
    rf"[*_]*(?:\\?#|§|(?:section|article) |r(?=\d))?\s*(?!\d+(?-i:[A-Z])){_LETTERED}"
    rf"[*_]*(?=$|[\s.:)]){_REST}",
    heading=True,
)
#: Headings are numbered at every level, as in "2" and "2.1".
NESTED_HEADING = _style(
    rf"[*_]*(?:(?:{_RULE}|section|article) |§ ?)?(?P<number>{NUMBER})(?!\.?\d)[*_]*(?=$|[\s.:)]){_REST}",
    heading=True,
)
CELL_BY_CELL = _style(r" {0,8}(?P<number>\d{1,9})[.):]?(?P<rest>)", weak=True)
#: Paragraphs are numbered as in "2.1". A paragraph such as "2.1.3" stays in its rule.
DOTTED = _style(
    r" {0,3}(?:[-*] +)?(\*\*|__)?(?:rule +|§ ?)?(?P<number>\d{1,3}\.\d{1,2})[.):]?"
    r"(?(1)(?: +(?P<title>[^*_]+))?\1[.:]?)(?:\s+(?:[-–—]\s+)?|$)(?P<rest>.*)",
)
#: A document may mix these styles.
STYLES = (
    NUMBER_HEADING,
    _style(
        rf" {{0,3}}(?:[-*] +)?(?:\*\*|__)(?:{_RULE}\s*|r|§ ?)?(?:\\?#)?{_LETTERED}"
        rf"(?! (?-i:[a-z]))[\s.:)\-–—]*(?P<title>[^*]*?)(?:\*\*|__){_REST}",
    ),
    _style(rf" {{0,3}}(?:[-*] +)?(?:{_RULE}|§)\s*(?:\\?#)?{_LETTERED}(?=$|\s*[.:()\-–—]){_REST}"),
    CELL_BY_CELL,
    _style(
        r" *(?:[-*] ?(?=\d{3}))?(?P<number>\d{1,9}|\d{2,9}(?-i:[a-z]))"
        r"(?:\\?[.):]\s+|\s{2,}|(?<=\d{3})\.(?=$|[a-z]{2}|\())(?P<rest>\S.*|)",
        weak=True,
    ),
    _style(r" {0,3}(?:[-*] +)?[#§]?(?P<number>\d{3,4})\s+(?:[-–—]\s+)?(?P<rest>(?-i:[A-Z]).*)", weak=True),
)
#: These are tried only if nothing else cuts the document, since they are more often a list or a sentence inside a rule.
LAST_RESORT = _style(
    rf" {{0,3}}(?:(?:{_RULE}|article|section) |[(\[#r]|\\[\[#])?(?P<number>\d{{1,6}})\\?[)\].:]? +(?:[-–—] +)?"
    r"(?P<rest>(?-i:[A-Z*]).*)",
    weak=True,
)

Starts = dict[int, re.Match[str]]


def style_of(start: re.Match[str]) -> Style:
    return next(
        each
        for each in (*STYLES, POWERED, RULE_HEADING, NESTED_HEADING, DOTTED, LAST_RESORT)
        if each.pattern is start.re
    )


def whole_number(shown: str) -> int:
    """Return the whole number that stands for a shown one: 201 for 2.1, and 10 for 10a."""
    return reduce(lambda number, part: number * 100 + int(part), re.findall(r"\d+", shown), 0)


def shown_number(start: re.Match[str]) -> str:
    """Return the number with which a rule starts, in plain digits and without leading zeros."""
    return re.sub(r"\d+", lambda digits: str(int(digits[0])), start["number"].lower())


def number_of(start: re.Match[str]) -> int:
    return whole_number(start["number"])


def starts_in(outline: Outline, style: Style) -> Starts:
    """Return the match for each line that starts a rule in this style, by the line's index."""
    lines, starts = outline.lines, Starts()
    for place, line in enumerate(lines):
        if not line.text or line.aside or line.code or (style is not POWERED and bool(line.level) != style.heading):
            continue
        found = style.pattern.fullmatch(line.text)
        # A heading such as "7.a" under "7" is a part of that rule.
        last = next(reversed(starts), place)
        if not found or (0 < lines[last].level < line.level and found["number"] == starts[last]["number"]):
            continue
        # The line before may only lack its full stop. In a list with a line for each item, it often does.
        is_next = last < place and number_of(found) == number_of(starts[last]) + 1
        may_continue = found["rest"][:1].islower() or _CITES.search(lines[place - 1].text[-9:])
        is_listed = last == place - 1 and last - 1 in starts
        is_sure = line.level or line.text.strip().isdecimal() or (is_next and (is_listed or not may_continue))
        if is_sure or not place or not _is_wrapped(lines[place - 1], starts.get(place - 1), found):
            starts[place] = found
    check_count(len(starts))
    numbers = without_contents(outline, {place: number_of(found) for place, found in starts.items()})
    return {place: starts[place] for place in (without_lists(outline, numbers) if style.weak and starts else numbers)}


def _is_wrapped(before: Line, started: re.Match[str] | None, found: re.Match[str]) -> bool:
    """Return whether the number only continues a sentence from the line before.

    `started` is that line's own match, if it started a rule.
    """
    if not before.is_text or before.hard:
        return False
    is_long, is_lower = len(before.text) > 40, found["rest"][:1].islower()
    if _YEAR.match(found.string):
        unfinished = is_long and not started and not (ENDS_A_SENTENCE.search(before.text) or before.text.endswith(":"))
        if unfinished or _LEADS_TO_A_YEAR.search(before.text):
            return True
    if not before.text[-1].isalpha():
        return False
    if started:
        return (is_long and before.text.lower().endswith(" rule")) or (is_lower and started["rest"][:1].isupper())
    return is_long or (is_lower and " " in before.text)
