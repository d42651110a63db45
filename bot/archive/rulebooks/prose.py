"""Lists the ways in which a document might be cut into rules, and says how far each is to be trusted."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from bot.archive.rulebooks import cutting, sifting
from bot.archive.rulebooks.cutting import ODD_NUMBER, Spans
from bot.archive.rulebooks.nesting import heading_numbers
from bot.archive.rulebooks.numbering import (
    CELL_BY_CELL,
    DOTTED,
    LAST_RESORT,
    NESTED_HEADING,
    POWERED,
    RULE_HEADING,
    STYLES,
    Starts,
    Style,
    number_of,
    shown_number,
    starts_in,
    style_of,
)
from bot.archive.rulebooks.outline import ENDS_A_SENTENCE, PLAIN_LEVEL, Outline
from bot.archive.rulebooks.reading import FoundRule, Reading, check_count, says_immutable
from bot.archive.rulebooks.sifting import prose_sections
from bot.archive.rulebooks.weighing import Candidate
from bot.text.markdown import count, echo, shorten
from bot.text.refusal import MAX_RULES

#: These are the degrees of trust. Each is enough above the next that readings which keep as much are not close.
_NESTED, _CERTAIN, _LIKELY, _UNNUMBERED, _UNLIKELY = 1.0, 0.85, 0.7, 0.4, 0.1
_BULLET = re.compile(r"(?:[-*+•]|[IVX]+\.) +\S")


def candidates(outline: Outline) -> list[Candidate]:
    """Return each way to cut a document into rules. Call `sifting.set_aside` on it first."""
    explained = sifting.explained(outline)
    headed = len(prose_sections(outline))
    found = [
        _numbered(outline, style, starts, trust, explained) for style, starts, trust in _ways_to_number(outline, headed)
    ]
    # Headings are only groups if they hold rules whose numbers can be trusted.
    is_numbered = any(
        each.trust >= _LIKELY and len(each.starts) > 1 and len(each.starts) * 2 >= headed for each in found
    )
    trust = _UNLIKELY if is_numbered else _UNNUMBERED
    found.append(_by_headings("unnumbered heading", outline, trust if headed > 1 else 2 * _UNLIKELY, explained))
    if headed < 2:
        loose = _by_headings("unnumbered title", outline.with_loose_headings(), trust, explained)
        found += [loose] if len(loose.starts) > 1 else [_by_bullets(outline, trust, explained)]
    else:
        found.append(_by_items(outline, trust, explained))
    return found if any(each.starts and each.weight for each in found) else _by_paragraphs(outline, explained)


def _ways_to_number(outline: Outline, headed: int) -> Iterator[tuple[Style, Starts, float]]:
    """Yield each style of numbering that the document uses, with the lines that have it and the trust that it earns."""
    nested = starts_in(outline, NESTED_HEADING)
    is_unique = len({found["number"] for found in nested.values()}) == len(nested)
    if is_unique and len(nested) * 2 > headed and sum("." in found["number"] for found in nested.values()) > 0:
        yield NESTED_HEADING, nested, _NESTED
    every = {style: starts for style in (POWERED, RULE_HEADING, *STYLES) if (starts := starts_in(outline, style))}
    every = {style: _with_their_peers(outline, starts, every) for style, starts in every.items()}
    certain = [style for style in (POWERED, RULE_HEADING) if style in every][:1]
    has_rival = headed > 1 or any(not style.weak for style in every)
    likely = [
        style
        for style, starts in every.items()
        if (not style.weak or not has_rival or _runs_through(outline, starts))
        # One heading that happens to start with a number does not number the rest.
        and (not style.heading or len(starts) * 2 >= headed or _holds_the_rest(outline, starts))
    ]
    marked = [every[style] for style in likely if not style.weak and len(every[style]) > 1]
    likely = [
        style
        for style in likely
        if not (style.weak and any(_are_lists(outline, every[style], each) for each in marked))
    ]
    dotted = starts_in(outline, DOTTED)
    if len(dotted) > 1:
        is_likely = all(_lie_within(outline, dotted, style, every[style]) for style in likely)
        is_likely &= not certain and (headed < 2 or len(dotted) > headed)
        yield DOTTED, dotted, _CERTAIN if is_likely else _UNLIKELY
    if not likely and headed < 2 and len(dotted) < 2 and len(loose := starts_in(outline, LAST_RESORT)) > 1:
        yield LAST_RESORT, loose, _LIKELY
    most = max((len(_numbers(every[style])) for style in likely), default=1)
    for style, starts in every.items():
        # Of two styles, the one that finds fewer rules probably numbers their groups, or something inside one of them.
        share = len(_numbers(starts)) / most
        yield style, starts, _CERTAIN if style in certain else _LIKELY * share if style in likely else _UNLIKELY / 2


def _are_lists(outline: Outline, starts: Starts, rules: Starts) -> bool:
    """Return whether these numbers start from 1 inside those rules, and then start again or stay within one rule."""
    first, last = min(starts), max(starts)
    if number_of(starts[first]) > 1 or first < min(rules):
        return False
    ones = sum(re.match(r"1[.)] ", line.text) is not None for line in outline.lines)
    return ones > 1 or not any(first < place < last for place in rules)


def _numbers(starts: Starts) -> set[str]:
    return {shown_number(found) for found in starts.values()}


def _with_their_peers(outline: Outline, starts: Starts, every: dict[Style, Starts]) -> Starts:
    """Add the rules that somebody numbered in another style. Each must fit between its neighbours' numbers."""
    lines, taken, own = outline.lines, _numbers(starts), style_of(starts[min(starts)])
    levels = {lines[place].level for place in starts}
    others = {place: found for each in every.values() for place, found in each.items() if place not in starts}
    merged, last, upcoming = Starts(), None, sorted(starts, reverse=True)
    for place, found in sorted((others | starts).items()):
        number, style = number_of(found), style_of(found)
        if place in starts:
            upcoming.pop()
        elif shown_number(found) in taken:
            continue
        elif not (own is RULE_HEADING and lines[place].level in levels):
            following = number_of(starts[upcoming[-1]]) if upcoming else None
            # A small number may be a list's, and a number that stands alone may be anything.
            is_plain = style is CELL_BY_CELL or (style.weak and number < 100) or (style.heading and number < 100)
            is_next = (last is not None and number == last + 1) or (following == number + 1 and number >= 100)
            is_between = last is not None and following is not None and last < number < following
            if is_plain or (own.weak and number < 100) or lines[place - 1].is_text or not (is_next or is_between):
                continue
        merged[place], last = found, number
    return merged


def _candidate(
    kind: str, trust: float, outline: Outline, spans: Spans, explained: set[int], read: Callable[[], Reading]
) -> Candidate:
    used = {each for place, end in spans.items() for each in range(place, end)}
    sizes = [len(line.text.strip()) for line in outline.lines]
    unexplained = sum(size for place, size in enumerate(sizes) if place not in used and place not in explained)
    return Candidate(kind, trust, sum(sizes[place] for place in used), unexplained, frozenset(spans), read)


def _numbered(outline: Outline, style: Style, starts: Starts, trust: float, explained: set[int]) -> Candidate:
    lines, spans = outline.lines, cutting.spans_of(outline, starts)
    example = shorten(outline.plain(lines[min(starts)].text[:200]).strip(), 40)
    kind = f"{count(len(starts), 'heading' if style.heading else 'line')} such as “{example}”"
    explained = explained | cutting.annotations(outline, spans)
    found = _candidate(kind, trust, outline, spans, explained, partial(cutting.by_numbers, outline, starts, spans))
    found.is_explicit = style in {POWERED, RULE_HEADING} and len(starts) > 1
    levels = {lines[place].level for place in starts if lines[place].level}
    for line in (line for line in lines if line.level in levels and not line.aside):
        if odd := ODD_NUMBER.match(line.text):
            found.doubt = found.doubt or f"Line {line.number}: a game has no numbers such as {echo(odd[0].strip())}."
    return found


def _by_headings(name: str, outline: Outline, trust: float, explained: set[int]) -> Candidate:
    lines, numbers, spans = outline.lines, heading_numbers(outline), Spans()
    prose = dict(prose_sections(outline))
    for place, limit in pairwise([*numbers, len(lines)]):
        # A list of players, or the like, may stand under a heading that holds rules.
        stops = (each for each in range(place + 1, limit) if lines[each].aside or 0 < lines[each].level < PLAIN_LEVEL)
        end = next(stops, limit) if place in prose or lines[place].anchor else place + 1
        spans[place] = min(end, prose.get(place, end)) if limit == len(lines) else end
    kind = count(len(spans), name)
    return _candidate(kind, trust, outline, spans, explained, partial(cutting.by_position, outline, numbers, spans))


def _by_items(outline: Outline, trust: float, explained: set[int]) -> Candidate:
    """Read a document in which each section is a list that counts from 1. Item 3 of section 2 is rule 2.3."""
    lines, numbers, sections = outline.lines, dict[int, str](), prose_sections(outline)
    spans = Spans()
    for position, (place, end) in enumerate(sections, 1):
        items = [each for each in range(place + 1, end) if re.match(r"\d{1,3}[.)] ", lines[each].text)]
        is_a_list = items and not any(line.text for line in lines[place + 1 : items[0]])
        trust *= bool(is_a_list) and all(lines[each].text.startswith(str(n)) for n, each in enumerate(items, 1))
        numbers |= {place: str(position)} | {each: f"{position}.{n}" for n, each in enumerate(items, 1)}
        spans |= dict(pairwise([place, *items, end]))
    # A section's list may well be one rule, but nobody has a single rule called "Mutable rules".
    trust *= 1.25 if any(says_immutable(lines[place].text) is not None for place, _ in sections) else 0.75
    kind = count(len(spans) - len(sections), "item") + " of the sections' lists"
    return _candidate(kind, trust, outline, spans, explained, partial(cutting.by_position, outline, numbers, spans))


def _by_bullets(outline: Outline, trust: float, explained: set[int]) -> Candidate:
    lines = outline.lines
    places = [place for place, line in enumerate(lines) if _BULLET.match(line.text) and place not in explained]
    check_count(len(places))
    spans = {
        place: next((each for each in range(place + 1, limit) if _ends_an_item(outline, each)), limit)
        for place, limit in pairwise([*places, len(lines)])
    }
    are_sentences = sum(
        bool(ENDS_A_SENTENCE.search(lines[each].text)) or lines[each].text.count(" ") > 5 for each in places
    )
    numbers = {place: str(number) for number, place in enumerate(places, 1)}
    read = partial(cutting.by_position, outline, numbers, spans)
    return _candidate(
        count(len(spans), "bullet"), trust * (1 < are_sentences * 2 > len(places) > 1), outline, spans, explained, read
    )


def _by_paragraphs(outline: Outline, explained: set[int]) -> list[Candidate]:
    """Offer each paragraph as a rule, if there are several. Any prose can be read so, so somebody must confirm it."""
    lines = outline.lines
    places = [
        place
        for place, line in enumerate(lines)
        if line.is_text and place not in explained and line.text[0].strip() and not (place and lines[place - 1].is_text)
    ]
    spans = {
        place: next((each for each in range(place + 1, limit) if _ends_an_item(outline, each)), limit)
        for place, limit in pairwise([*places, len(lines)])
        if (place + 1 < limit and lines[place + 1].is_text) or ENDS_A_SENTENCE.search(lines[place].text)
    }
    read = partial(cutting.by_position, outline, {place: str(n) for n, place in enumerate(spans, 1)}, spans)
    found = _candidate(f"{count(len(spans), 'paragraph')}, each as a rule", _UNLIKELY, outline, spans, explained, read)
    found.doubt = "I find no rules in that, since it has no numbers or headings."
    return [found] if 2 < len(spans) <= MAX_RULES else []


def _ends_an_item(outline: Outline, place: int) -> bool:
    line, before = outline.lines[place], outline.lines[place - 1]
    return bool(line.level or line.ruled or line.aside or (line.text[:1].strip() and not before.text))


def rules_listed_cell_by_cell(outline: Outline) -> list[FoundRule]:
    """Return the rules of a pasted table whose every cell is on a line of its own."""
    starts = starts_in(outline, CELL_BY_CELL)
    return cutting.by_numbers(outline, starts, cutting.spans_of(outline, starts)).rules


def _runs_through(outline: Outline, starts: Starts) -> bool:
    """Return whether these numbers run through the whole document, and not just a list in a section or two."""
    numbers = [number_of(found) for found in starts.values()]
    if min(numbers) >= 100 and len(numbers) > 1:
        return True
    sections = [range(place, end) for place, end in prose_sections(outline)]
    numbered = sum(any(place in starts for place in section) for section in sections)
    return numbers.count(1) < 2 and (numbered * 2 > len(sections) or len(numbers) > 3 * len(sections))


def _lie_within(outline: Outline, dotted: Starts, style: Style, starts: Starts) -> bool:
    """Return whether these numbers belong to lists inside rules such as 2.1, and not to rules of their own."""
    first = min(starts)
    if not style.weak or first < min(dotted) or number_of(starts[first]) != 1:
        return False
    return first < max(dotted) or next(each.text for each in outline.lines[first - 1 :: -1] if each.text).endswith(":")


def _holds_the_rest(outline: Outline, starts: Starts) -> bool:
    """Return whether at least half of the headings at these headings' levels are numbered."""
    levels = {outline.lines[place].level for place in starts}
    peers = [line for line in outline.lines if line.level in levels]
    return len(starts) > 1 and len(starts) * 2 >= len(peers)
