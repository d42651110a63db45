"""Cuts a document into rules at given lines, and accounts for every line that is left over."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from string import ascii_lowercase

from bot.archive.rulebooks.numbering import (
    CELL_BY_CELL,
    DOTTED,
    NESTED_HEADING,
    POWERED,
    Starts,
    Style,
    number_of,
    shown_number,
    style_of,
)
from bot.archive.rulebooks.outline import ENDS_A_SENTENCE, PLAIN_LEVEL, Line, Outline
from bot.archive.rulebooks.reading import (
    LONGEST_FIELD,
    REPEALED,
    FoundRule,
    Reading,
    line_numbers,
    renumbered,
    says_immutable,
)
from bot.archive.rulebooks.sifting import STRUCK_OUT
from bot.archive.rulebooks.titles import STATUS, split_title, status_mark
from bot.text.markdown import shorten
from bot.text.refusal import MAX_TITLE

_OF_MUTABILITY = re.compile(
    r"\W*(\w{1,3}\W+|(part|section) \w+\W+)?(the )?(initial (set of )?)?(im)?mutable", re.IGNORECASE
)
#: Matches a line in a rule that gives only its state, such as "Status: Repealed" or "*Immutable*".
_STATE = re.compile(
    rf"(?i)[-*_ ]*(?:(?:type|status|mutability)[*_]*:[*_ ]+|(?<=[*_])(?=i?m))((?:im)?mutable|{REPEALED})[*_.]*"
)
_FIELD = re.compile(r"\b(\w{1,30}) ?= ?([\w.]{1,30})")
_TOPIC = re.compile(r"\*\*[^*.]{1,60}\*\*|[A-Z][\w'’&-]*(?: [\w'’&-]+){0,3}")
_NO_CATEGORY = re.compile(r"(?:the |current |initial )*(?:(?:set of )?rules?(?:et|set|book)?|set)", re.IGNORECASE)
_ANNOTATIONS = re.compile(r"\W*(?:history|annotations|judge?ments|cfjs)\W*", re.IGNORECASE)
#: Matches a number that a game can't give a rule.
ODD_NUMBER = re.compile(
    r"\W*(?i:rule|article|section|law) (?:[-−]\d+|[IVXLC]+|[ivxlc]+|[A-Z]-?\d*|\d+[A-Z]\d+)\b(?! [a-z])"
    r"|[-−]\d+\b|[IVX]+\. "
)
_MARKER = re.compile(r"^(?:[-*+•]|\d+[.)]) +")

#: The index of the line after each rule, by the index of its first line.
Spans = dict[int, int]


def spans_of(outline: Outline, starts: Starts) -> Spans:
    lines, spans = outline.lines, Spans()
    # A line such as "History" ends a rule's text in a book where most rules have one.
    noted = [place for place, line in enumerate(lines) if _ANNOTATIONS.fullmatch(line.text[:50])]
    noted = noted if len(noted) * 2 > max(len(starts), 2) else []
    for place, limit in pairwise([*starts, len(lines)]):
        style = style_of(starts[place])
        end = min([_end_of_rule(lines, place, limit, style), *noted[(after := bisect(noted, place)) : after + 1]])
        is_loose = end == limit < len(lines) and not style.heading and style is not CELL_BY_CELL
        spans[place] = _before_a_topic(lines, place, end) if is_loose else end
    return spans


def _before_a_topic(lines: list[Line], place: int, end: int) -> int:
    """Return where a rule ends, leaving out a few last words on their own, which head the next group of rules."""
    *earlier, last = (each for each in range(place, end) if lines[each].text)
    apart = earlier and earlier[-1] < last - 1 and ENDS_A_SENTENCE.search(lines[earlier[-1]].text)
    return last if apart and _TOPIC.fullmatch(lines[last].text) else end


def _end_of_rule(lines: list[Line], place: int, limit: int, style: Style) -> int:
    has_text, indented = not style.heading, False
    for end in range(place + 1, limit):
        line = lines[end]
        if line.aside:
            return end
        if style is POWERED:
            # Its text is indented. Its history and annotations, if they follow, are not.
            is_outdented = indented and line.text and not line.text.startswith(" ")
            if (line.ruled and not line.text) or is_outdented or _ANNOTATIONS.fullmatch(line.text):
                return end
            indented |= line.text.startswith(" ")
            continue
        # Between rules that have real headings, a bare "Players:" is part of the text.
        is_plain = line.level == PLAIN_LEVEL and (limit == len(lines) or says_immutable(line.text) is not None)
        outranks = not style.heading or line.level <= lines[place].level or is_plain
        cuts_off = has_text and (not style.heading or limit == len(lines))
        if (line.level and outranks) or (line.ruled and cuts_off):
            return end
        has_text |= line.is_text
    return limit


def annotations(outline: Outline, spans: Spans) -> set[int]:
    """Return the indexes of the lines that give the rules' history, as they do in Agora's full ruleset."""
    lines, places = outline.lines, set()
    for end, limit in zip(spans.values(), [*list(spans)[1:], len(lines)], strict=False):
        if end < limit and _ANNOTATIONS.fullmatch(lines[end].text):
            stops = (each for each in range(end + 1, limit) if lines[each].ruled or 0 < lines[each].level < 4)
            places |= set(range(end, next(stops, limit)))
    return places


def by_numbers(outline: Outline, starts: Starts, spans: Spans) -> Reading:
    """Return the rules that start at these numbered lines."""
    reading, lines, immutable = Reading(), outline.lines, _immutable_by_place(outline)
    categories, headed = _categories(outline, starts, spans), dict[str, tuple[int, FoundRule]]()
    for place, found in starts.items():
        style = style_of(found)
        status = STATUS.search(found.groupdict().get("title") or "") or status_mark(style, found["rest"])
        said = says_immutable(status[0] if status else found.groupdict().get("status") or "")
        first, *rest = lines[place : spans[place]]
        states = {each.number: state[1] for each in rest if not each.code and (state := _STATE.fullmatch(each.text))}
        said = says_immutable(" ".join(states.values())) if said is None else said
        title, body = split_title(outline, style, found, [first, *(each for each in rest if each.number not in states)])
        rule = FoundRule(lines[place].number, number_of(found), title, "", immutable[place] if said is None else said)
        rule.text, rule.markdown = outline.wording(body)
        rule.shown, rule.is_section = shown_number(found), style is NESTED_HEADING or (style.heading and bool(title))
        # A heading such as 10a is a subrule if it is deeper than the heading of rule 10.
        level, above = headed.get(rule.shown.rstrip(ascii_lowercase), (PLAIN_LEVEL, rule))
        if level < lines[place].level and above.shown != rule.shown:
            rule.parent, above.is_section = above.shown, True
        headed[rule.shown] = lines[place].level or PLAIN_LEVEL, rule
        rule.repealed = bool(style.heading and STRUCK_OUT.fullmatch(found["rest"]))
        rule.repealed |= any(says_immutable(state) is None for state in states.values())
        rule.tag = "" if re.fullmatch(r"(?:r|rule)[-_]?\d+.*", lines[place].anchor) else lines[place].anchor
        rule.fields = {name.lower(): value for name, value in _FIELD.findall(found.groupdict().get("status") or "")}
        if place in categories:
            rule.fields["category"] = shorten(outline.plain(lines[categories[place]].text), LONGEST_FIELD).strip(" :")
        if not rule.text and ENDS_A_SENTENCE.search(title):
            rule.title, rule.text = "", title
        # Programs that go by the whole number find the dotted one in the title.
        rule.title = f"{found['number']} {rule.title}".strip() if style is DOTTED else rule.title
        reading.rules.append(rule)
    _account(reading, outline, spans, set(categories.values()))
    return reading


def by_position(outline: Outline, numbers: dict[int, str], spans: Spans) -> Reading:
    """Return the rules that start at these headings or bullets, which have no numbers that can be kept."""
    reading, lines, immutable, counted = Reading(), outline.lines, _immutable_by_place(outline), 0
    for place, shown in numbers.items():
        first, *body = lines[place : spans[place]]
        title = outline.plain(first.text).strip(" :") if first.level else ""
        text, markdown = outline.wording(
            body if first.level else [replace(first, text=_MARKER.sub("", first.text)), *body]
        )
        status, counted = STATUS.search(title), counted + bool(text)
        said = says_immutable(status[0]) if status else immutable[place]
        rule = FoundRule(first.number, counted, STATUS.sub("", title), text, bool(said), shown, is_section=True)
        rule.tag, rule.markdown = first.anchor, markdown
        reading.rules.append(rule)
    odd = next(filter(None, (ODD_NUMBER.match(rule.title or rule.text) for rule in reading.rules)), None)
    reading.notes.append(renumbered(odd[0].strip() if odd else ""))
    reading.doubts += ["I find only one heading with text under it, and no numbered rules."] if counted == 1 else []
    _account(reading, outline, spans, set())
    return reading


def _immutable_by_place(outline: Outline) -> list[bool]:
    """Return for each line whether a heading makes it immutable. A heading applies until the next of its level."""
    held: list[tuple[int, bool]] = []
    marks = []
    for line in outline.lines:
        if line.level:
            held = [each for each in held if each[0] < line.level]
            said = says_immutable(line.text) if len(line.text.split()) < 7 else None
            # "Rule 109: Amending mutable rules" says nothing of itself.
            if said is not None and _OF_MUTABILITY.match(line.text):
                held.append((line.level, said))
        marks.append(bool(held and held[-1][1]))
    return marks


def _categories(outline: Outline, starts: Starts, spans: Spans) -> dict[int, int]:
    """Return the index of the heading that groups each rule, by the index of the rule's own first line."""
    lines, found, done = outline.lines, {}, 0
    above: list[tuple[int, int]] = []
    levels = Counter(line.level for line in lines if line.level)
    first = next((place for place, line in enumerate(lines) if line.level), None)

    def is_category(place: int) -> bool:
        words = lines[place].text.strip(" *:")[:200]
        is_title = levels[lines[place].level] < 2 and (place == first or _NO_CATEGORY.fullmatch(words))
        is_other = lines[place].aside or _OF_MUTABILITY.match(words) or _ANNOTATIONS.fullmatch(words)
        return bool(words) and not is_title and not is_other

    for place, end in spans.items():
        between = [each for each in range(done, place) if lines[each].text or lines[each].ruled]
        heads = [(lines[each].level, each) for each in between if lines[each].level]
        if style_of(starts[place]) is POWERED:
            # A category's name and description are between ruled lines.
            ruled = [each for each in between if lines[each].ruled]
            name = lines[ruled[-2] + 1].text if len(ruled) > 1 else ""
            heads = [(1, ruled[-2] + 1)] if 0 < len(name) <= MAX_TITLE and not name.startswith(" ") else []
        elif between and (last := lines[between[-1]]).is_text and _TOPIC.fullmatch(last.text):
            heads.append((PLAIN_LEVEL, between[-1]))
        for level, each in heads:
            above = [*(head for head in above if head[0] < level), (level, each)]
        depth = lines[place].level or PLAIN_LEVEL + 1
        if named := [each for level, each in above if level < depth and is_category(each)]:
            found[place] = named[-1]
        done = end
    # One heading over all the rules is the document's title.
    is_title = len(found) == len(spans) and len(set(found.values())) == 1
    return {} if is_title and style_of(starts[min(starts)]) is not POWERED else found


def _account(reading: Reading, outline: Outline, spans: Spans, categories: set[int]) -> None:
    """Add a note for every line that is in no rule."""
    lines, history = outline.lines, annotations(outline, spans)
    used = {each for place, end in spans.items() for each in range(place, end)}
    # These come many to a book, so one note lists all of a kind.
    listed: dict[str, list[tuple[int, int]]] = {}
    amid: list[tuple[int, int]] = []

    def kind(place: int) -> str | None:
        line = lines[place]
        if place in used:
            return None
        if place in categories:
            return "Kept as the field `category`"
        if line.level and not line.aside and _OF_MUTABILITY.match(line.text):
            return "Read as saying which rules are mutable"
        return "Skipped the rules' history" if place in history else line.aside

    before, first, last = 0, min(spans, default=0), max(spans, default=0)
    for why, group in groupby((place for place, line in enumerate(lines) if line.text or place in used), kind):
        places = list(group)
        run = [lines[place] for place in places]
        if why and why[0].isupper():
            listed.setdefault(why, []).append((run[0].number, run[-1].number))
        elif why is not None:
            reading.skip([(line.number, outline.plain(line.text[:200]) or line.text) for line in run], why)
            sentences = [line for line in run if line.is_text and ENDS_A_SENTENCE.search(line.text)]
            # What follows a category's name only describes it.
            if not why and sentences and first < places[0] < last and before not in categories:
                amid.append((sentences[0].number, run[-1].number))
        before = places[-1]
    if amid:
        reading.doubts.append(f"Sentences between the rules are in none of them: {line_numbers(amid[:10])}.")
    reading.notes += [f"{why}: {line_numbers(stretches)}." for why, stretches in listed.items()]
    for _, hidden in groupby(enumerate(sorted(outline.hidden)), lambda each: each[1][0] - each[0]):
        reading.skip([line for _, line in hidden], "not part of the text")
