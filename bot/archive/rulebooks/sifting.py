"""Tells rules from what only looks like them: preambles, contents, lists of players, and lists inside a rule."""

import re
from bisect import bisect
from itertools import pairwise, takewhile

from bot.archive.rulebooks.outline import ENDS_A_SENTENCE, LIST_ITEM, Line, Outline
from bot.archive.rulebooks.reading import REPEALED, check_count, says_immutable

_CONTENTS = re.compile(r"(?:table of )?contents|toc|index", re.IGNORECASE)
#: A heading like these is a rule's title only if it stands among the rules, and not before or after them.
NO_RULES = re.compile(
    rf"{_CONTENTS.pattern}|welcome.*|licen[cs]e|copyright|credits|references|preamble|preface|foreword|footnotes"
    r"|intro(?:duction)?|about(?: th(?:is|e) \w+)?|how to (?:play|join)|change ?log|see also|(?:external )?links",
    re.IGNORECASE,
)
#: Matches the heading of rules that are no longer in force.
NO_LONGER = re.compile(
    rf"\W*(?:(?:appendix|part|section) \w+\W+|[ivx]+\. )?(?:(?:the|list of) )?(?:(?:\w+(?:,| and| or| &| ?/) ?)?"
    rf"(?:{REPEALED}|former|old|past|previous|dead|removed|deleted|archived|historical)"
    r"(?:(?:,| and| or| &| ?/) ?\w+)?(?: (?:im)?mutable)? (?:rules?|laws?|versions?|rulesets?)"
    rf"|(?:{REPEALED})(?:(?: and| or| &| ?/) ?\w+)?|(?:rules? )?graveyard"
    rf"|rules (?:that (?:were|have been) )?(?:{REPEALED})"
    r"|(?:rules )?no longer in (?:force|effect))(?: \([^()]*\))?\W*",
    re.IGNORECASE,
)
_RECORDS = re.compile(
    r"(?:(?:current|pending|open|active|past|failed|rejected|defeated|passed|adopted) )?proposals|proposed rules"
    r"|(?:\w+ )?history|change ?log|judge?ments",
    re.IGNORECASE,
)
STRUCK_OUT = re.compile(r"\**~~[^~]+~~\**")
_ONLY_A_LINK = re.compile(r"\s*(?:\[?\d+[.):\]]+|[-*])\s*<?(?:https?|file|mailto|ftp):\S+")
_CONTENTS_ENTRY = re.compile(r"\s*(?:[-*+]|\d+\.) +\[[^\[\]]*\]\(<?#[^()]*\)")
_STRUCK = re.compile(r"\s*(?:\d+\. )?~~\W*(?i:rule )?\d+\b|\*\*~~(?i:rule )?\d")
_OF_RULES = re.compile(r"(?:the )?(?:(?:im)?mutable rules|current rules)", re.IGNORECASE)
_PEOPLE = re.compile(r"\b(players?|roster|scores?|scoreboard|standings|members|participants)\b", re.IGNORECASE)
#: No list runs so long, so a number from here on is a rule's.
_SURELY_A_RULE = 100
_NO_SECTION = Line(0, "")


def _headings(outline: Outline) -> list[int]:
    headings = [place for place, line in enumerate(outline.lines) if line.level]
    check_count(len(headings))
    return headings


def set_aside(outline: Outline) -> None:
    """Mark the lines that are plainly not rules in force, each with the reason."""
    lines = outline.lines
    titles = {place: outline.plain(lines[place].text[:200]).strip(" :") for place in _headings(outline)}
    of_mutability = {lines[place].level for place, title in titles.items() if _OF_RULES.fullmatch(title)}
    why, level = "", 0
    for place, line in enumerate(lines):
        # A heading such as "Mutable rules" within the repealed ones is deeper, unless neither is marked up.
        if line.level and (not why or line.level <= level):
            why, level = "", line.level
            if NO_LONGER.fullmatch(titles[place]) or STRUCK_OUT.fullmatch(line.text):
                why = "no longer in force"
            elif _RECORDS.fullmatch(titles[place]) and (level in of_mutability or _is_a_log(lines, titles, place)):
                why = "a record of play"
        if why:
            line.aside = why
        elif _ONLY_A_LINK.fullmatch(line.text[:500]) and _is_listed_apart(lines, place):
            line.aside = "links"
        elif (_STRUCK.match(line.text) and not line.code) or (
            place and lines[place - 1].aside == "struck out" and line.is_text and "~~" not in lines[place - 1].text[-3:]
        ):
            line.aside = "struck out"


def _is_a_log(lines: list[Line], titles: dict[int, str], place: int) -> bool:
    """Return whether a section such as "Proposals" has numbered entries, and is beside one that holds all the rules."""
    peers = (
        [title for each, title in titles.items() if lines[each].level == lines[place].level]
        if len(titles) < 500
        else []
    )
    others = [
        each for each in peers if not (_RECORDS.fullmatch(each) or _PEOPLE.search(each) or NO_RULES.fullmatch(each))
    ]
    first = next((line.text for line in lines[place + 1 : place + 9] if line.text), "")
    return len(others) == 1 and "rules" in others[0].lower() and re.match(r"\W*(?i:proposal )?\d{3}", first) is not None


def _is_listed_apart(lines: list[Line], place: int) -> bool:
    """Return whether a link is in a list under its own heading, as a text browser writes them."""
    above = next((lines[each] for each in range(place - 1, -1, -1) if lines[each].text), _NO_SECTION)
    return above.aside == "links" or re.fullmatch(r"(?i)\W*(\w+ )?(links|references)\W*", above.text) is not None


def explained(outline: Outline) -> set[int]:
    """Return the indexes of the lines that any reading may skip, such as contents and lists of people."""
    lines, places, is_listing = outline.lines, set(), False
    for place, line in enumerate(lines):
        if line.level:
            title = line.text[:200].strip(" :*")
            is_listing = bool(_CONTENTS.fullmatch(title) or _PEOPLE.search(title))
        is_listed = is_listing and (len(line.text) < 80 or "|" in line.text) and not ENDS_A_SENTENCE.search(line.text)
        if line.aside or line.level or is_listed or _CONTENTS_ENTRY.fullmatch(line.text[:500]):
            places.add(place)
    return places


def prose_sections(outline: Outline) -> list[tuple[int, int]]:
    """Return where each section starts and ends, except the title's, the contents and any list of people."""
    lines, headings = outline.lines, _headings(outline)
    has_title = len(headings) > 1 and all(lines[headings[0]].level < lines[each].level for each in headings[1:])

    def is_prose(place: int, end: int, *, among_rules: bool = False) -> bool:
        title = outline.plain(lines[place].text[:200]).strip(" :")
        named = NO_RULES.fullmatch(title) and not (among_rules and not _CONTENTS.fullmatch(title))
        body = [line.text for line in lines[place + 1 : end] if line.is_text]
        if named or lines[place].aside or all(_CONTENTS_ENTRY.match(line[:500]) for line in body):
            return False
        sentences = (line for line in body if ENDS_A_SENTENCE.search(line) or re.search(r"(?: [a-z]+){5}", line))
        return not _PEOPLE.search(title) or any(not LIST_ITEM.match(each) or each.count(" ") > 5 for each in sentences)

    sections = list(pairwise([*headings[has_title:], len(lines)]))
    sure = [place for place, end in sections if is_prose(place, end)]
    return [each for each in sections if sure and is_prose(*each, among_rules=sure[0] < each[0] < sure[-1])]


def without_contents(outline: Outline, numbers: dict[int, int]) -> dict[int, int]:
    """Return the numbered lines, less those under a heading such as Contents whose number comes again later."""
    last, listing, kept = {number: place for place, number in numbers.items()}, False, {}
    for place, line in enumerate(outline.lines):
        if line.level:
            listing = _CONTENTS.fullmatch(line.text.rstrip(":")) is not None
        if place in numbers and not (listing and last[numbers[place]] > place):
            kept[place] = numbers[place]
    return kept


def without_lists(outline: Outline, numbers: dict[int, int]) -> list[int]:
    """Return the indexes of the numbered lines that start rules, and not items of a list."""
    lines, headings = outline.lines, _headings(outline)

    def section(place: int) -> Line:
        return lines[headings[index - 1]] if (index := bisect(headings, place)) else _NO_SECTION

    places = [
        place
        for place in _outermost(lines, numbers)
        if numbers[place] >= _SURELY_A_RULE or not NO_RULES.fullmatch(section(place).text.rstrip(":"))
    ] or _outermost(lines, numbers)
    by_hundreds = max(numbers.values()) >= _SURELY_A_RULE
    first_status = next((place for place in headings if says_immutable(lines[place].text) is not None), 0)
    kept: list[int] = []
    index, has_rule_one = 0, False
    while index < len(places):
        place = places[index]
        inside = numbers[kept[-1]] if kept and section(kept[-1]) is section(place) else None
        ahead = [each for each in places[index : index + _SURELY_A_RULE] if section(each) is section(place)]
        run = ahead[: _length_of_list([numbers[each] for each in ahead], inside)]
        index += len(run)
        if numbers[place] == 1:
            lead = next((lines[each].text for each in range(place - 1, -1, -1) if lines[each].text), "")
            is_inner = inside is not None and (
                has_rule_one or lead.endswith(":") or (len(run) > 1 and inside >= _SURELY_A_RULE)
            )
            is_preamble = by_hundreds and run[-1] < first_status < places[-1]
            is_roster = _PEOPLE.search(section(place).text) and any(numbers[each] == 1 for each in places[index:])
            are_names = len(run) < len(places) and _are_names(lines, run, section(place))
            if is_inner or is_preamble or are_names or (is_roster and _are_brief(lines, run)):
                continue
            has_rule_one = True
        kept += run
    return kept


def _outermost(lines: list[Line], numbers: dict[int, int]) -> list[int]:
    indents = {place: len(lines[place].text) - len(lines[place].text.lstrip()) for place in numbers}
    sure = [indents[place] for place, number in numbers.items() if number >= _SURELY_A_RULE]
    margin = min(sure or indents.values())
    return [place for place in numbers if indents[place] <= margin + 1]


def _length_of_list(numbers: list[int], inside: int | None) -> int:
    """Return how many of the numbers form a list that counts up from 1, inside the rule numbered `inside`.

    Inside rule 2, a 3 is the next rule, unless another 3 comes before the next list.
    """
    length = 1
    while numbers[0] == 1 and numbers[length : length + 1] == [length + 1]:
        if inside == length and length + 1 not in takewhile(lambda number: number != 1, numbers[length + 1 :]):
            break
        length += 1
    return length


def _are_brief(lines: list[Line], run: list[int]) -> bool:
    """Return whether each line is just a name and perhaps a score, even if it ends in a full stop."""
    return all(len(re.sub(r"\(.*\)|[-–—:,] .*", "", lines[place].text[:200]).split()) < 4 for place in run)


def _are_names(lines: list[Line], run: list[int], section: Line) -> bool:
    """Return whether each item of the list is a few words with nothing under it."""
    filled = [line.text for line in lines[run[0] : run[-1] + 1] if line.text]
    bare = not any(ENDS_A_SENTENCE.search(text) or len(text) > 80 for text in filled)
    return bare and len(filled) == len(run) and (len(run) > 1 or bool(_PEOPLE.search(section.text)))
