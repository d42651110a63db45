"""Reads a rulebook in whatever form its group published it."""

import re
from dataclasses import replace
from itertools import count as count_from
from itertools import groupby

from bot.amendments.book import TAG
from bot.archive.rulebooks import exported, folders, prose, records, sifting, tabular
from bot.archive.rulebooks.doubts import doubts_about
from bot.archive.rulebooks.listed import as_json
from bot.archive.rulebooks.nesting import as_book, nest
from bot.archive.rulebooks.outline import Outline
from bot.archive.rulebooks.reading import REPEALED, FoundRule, Reading
from bot.archive.rulebooks.references import cite_links
from bot.archive.rulebooks.sources import rulebook_text, text_at
from bot.archive.rulebooks.weighing import Unsure, choose
from bot.archive.tables import check_size, only_column
from bot.engine.lawmaking import HIGHEST_NUMBER
from bot.text.markdown import count, escape, listing, one_line, shorten, tidy
from bot.text.refusal import MAX_RULES, MAX_TEXT, MAX_TITLE, Refusal

__all__ = ["FoundRule", "Reading", "Unsure", "as_book", "as_json", "read_rulebook", "rulebook_text", "text_at"]

_MARKED_AS_GONE = re.compile(
    rf"(?i)[(\[](?:{REPEALED})\b[^()\[\]]*[)\]]|(?:^|[-–—:] )(?:{REPEALED})(?: (?:by|on|in) .*)?\.?$"
)
_WORDED_AS_GONE = re.compile(
    rf"(?is)[*_]*[(\[](?:{REPEALED})\b[^()\[\]]*[)\]].*|[*_]*(?:this rule (?:was|is|has been) )?(?:{REPEALED})"
    r"(?: (?:by|on|in) [^\n]{0,80})?[.*_]*|~~(?:(?!~~).)*+~~"
)


def read_rulebook(text: str, way: int | None = None) -> Reading:
    """Return the rules in the order of the file. Refuse a file that can't be read.

    Raise `Unsure` if somebody must choose how to read it, and then pass the number of their choice as `way`.
    """
    files = folders.files_of(text)
    reading = _read_one(text, way) if files is None else choose(folders.candidates(files, _read_one), way)
    return _checked(reading, may_renumber=way is not None)


def _read_one(text: str, way: int | None = None) -> Reading:
    check_size(text)
    if reading := exported.read(text) or records.read(text):
        return reading
    outline = Outline(text := only_column(text) or text)
    sifting.set_aside(outline)
    candidates = prose.candidates(outline)
    table = tabular.candidate(text, candidates)
    reading = choose([*candidates, *table], way)
    if reading.is_table and outline.is_html:
        _skip_the_rest_of_the_page(reading, outline)
    elif reading.is_table:
        _borrow_paragraphs(reading, prose.rules_listed_cell_by_cell(outline))
    return reading


def _skip_the_rest_of_the_page(reading: Reading, outline: Outline) -> None:
    """Note the lines of a page that are outside its table of rules. A line is known by its first letters."""

    def opening(words: str) -> str:
        return re.sub(r"[\W\d_]", "", words[:200])[:12]

    cells = (cell for rule in reading.rules for cell in (rule.title, *rule.text.split("\n"), *rule.fields.values()))
    known = {"", *map(opening, cells)}
    lines = [(line.number, outline.plain(line.text[:200])) for line in outline.lines if line.text]
    for is_known, run in groupby(lines, lambda line: opening(max(line[1].split("|"), key=len)) in known):
        reading.skip([] if is_known else list(run))


def _borrow_paragraphs(reading: Reading, copies: list[FoundRule]) -> None:
    """Restore each rule's paragraph breaks from a second copy of it.

    A pasted page may hold its table twice: flattened into rows, and cell by cell with its paragraphs intact.
    """
    by_number, borrowed = {copy.number: copy.text for copy in copies}, 0
    for rule in reading.rules:
        words, copy = rule.text.split(), by_number.get(rule.number, "")
        if words and copy.split()[: len(words)] == words:
            rest = "".join(copy.split(maxsplit=len(words))[len(words) :])
            rule.text, borrowed = copy[: len(copy) - len(rest)].strip(), borrowed + 1
    if borrowed:
        reading.notes.insert(0, _repeats(borrowed))


def _repeats(number: int) -> str:
    ending = "s" if number == 1 else ""
    return f"{count(number, 'rule')} appear{ending} twice, and count{ending} once."


def _checked(reading: Reading, *, may_renumber: bool) -> Reading:
    """Return the reading tidied and nested, without repeats. Refuse one that is empty or beyond a game's limits."""
    kept: dict[str, FoundRule] = {}
    notes, doubts, gone, repeats = [], [], [], 0
    for found in reading.rules:
        rule = replace(found, title=one_line(found.title), text=tidy(found.text))
        where = f"{reading.where(rule)}: rule {rule.shown}"
        if rule.repealed or (not reading.is_export and _says_it_is_gone(rule)):
            gone.append(f"{escape(rule.shown)} ({reading.where(rule).replace('Line', 'line')})")
        elif not rule.text and not rule.is_section:
            doubts.append(f"{where} has no text, and is left out.")
        elif rule.shown.isdecimal() and rule.number > HIGHEST_NUMBER:
            raise Refusal(f"{where} has too high a number: the limit is {HIGHEST_NUMBER:,}.")
        elif len(rule.text) > MAX_TEXT:
            raise Refusal(f"{where} has {len(rule.text):,} characters; the limit is {MAX_TEXT:,}.")
        elif (first := kept.get(rule.shown)) and first.text not in {"", rule.title}:
            if first.text.split() == rule.text.split():
                repeats += 1
                continue
            earlier = f"in {reading.where(first)}" if first.file else f"on {reading.where(first).lower()}"
            clash, spare = f"{where} is also {earlier}, with other words.", _spare_number(rule, reading, kept)
            if not spare:
                raise Refusal(f"{clash} Renumber one, or take it out.")
            if not may_renumber:
                raise Unsure(f"{clash} Renumber one, or take it out.", [f"Keep both, and number the later one {spare}"])
            doubts.append(f"{clash} The later one is numbered {spare}.")
            kept[spare] = replace(rule, shown=spare, title=shorten(rule.title, MAX_TITLE))
        else:
            if len(rule.title) > MAX_TITLE:
                notes.append(f"{where} has its title cut to {MAX_TITLE} characters.")
            # An earlier rule with this number was a line of the contents.
            kept.pop(rule.shown, None)
            kept[rule.shown] = replace(rule, title=shorten(rule.title, MAX_TITLE))
    if len(kept) > MAX_RULES:
        raise Refusal(f"That has {len(kept):,} rules; a game can have at most {MAX_RULES:,}.")
    rules = [rule for rule in kept.values() if rule.text]
    if not rules:
        raise Refusal(
            "I find no rules in force in that. Each is marked as repealed."
            if any(rule.text for rule in reading.rules)
            else "I find no rules in that. Start each with its number, as in `101. Text` or `# Rule 7`, "
            "or give a table with the headings Number, Title and Text."
        )
    _clear_unusable_tags(list(kept.values()))
    cite_links(list(kept.values()))
    _make_numbers_distinct(rules)
    notes = [_repeats(repeats), *notes] if repeats else notes
    notes += [f"Left out as no longer in force: {'rules' if gone[1:] else 'rule'} {listing(gone)}."] if gone else []
    entries, is_outline = nest(list(kept.values()), as_given=reading.is_export)
    is_outline = reading.is_outline if reading.is_export else is_outline
    reading.notes[:0] = notes
    reading.doubts += [*doubts, *([] if reading.is_export else doubts_about(rules))]
    return replace(reading, rules=rules, entries=entries, is_outline=is_outline)


def _spare_number(rule: FoundRule, reading: Reading, kept: dict[str, FoundRule]) -> str:
    """Return a number such as 109a for a second rule 109, or "" if the clash looks like more than a slip.

    Where many numbers clash, the file probably holds two versions of the book.
    """
    numbers = [each.shown for each in reading.rules if not each.repealed]
    is_a_slip = (len(numbers) - len(set(numbers))) * 5 <= len(numbers)
    is_flat = rule.shown.isdecimal() and not any(each.startswith(f"{rule.shown}.") for each in numbers)
    if reading.is_export or not is_a_slip or not is_flat or any(each.parent == rule.shown for each in reading.rules):
        return ""
    lettered = (f"{rule.shown}{letter}" for letter in "abc")
    return next((each for each in lettered if each not in numbers and each not in kept), "")


def _says_it_is_gone(rule: FoundRule) -> bool:
    return bool(_MARKED_AS_GONE.search(rule.title) or _WORDED_AS_GONE.fullmatch(rule.text))


def _clear_unusable_tags(rules: list[FoundRule]) -> None:
    seen = set()
    for rule in rules:
        if rule.tag in seen or not re.fullmatch(TAG, rule.tag):
            rule.tag = ""
        seen.add(rule.tag)


def _make_numbers_distinct(rules: list[FoundRule]) -> None:
    """Give a rule such as 10a the next free number, if the whole number that stands for it is taken or too high."""
    taken = {rule.number for rule in rules if rule.shown.isdecimal()}
    highest = max((rule.number for rule in rules if rule.number <= HIGHEST_NUMBER), default=0)
    free = count_from(highest + 1)
    for rule in rules:
        if not rule.shown.isdecimal():
            if rule.number in taken or rule.number > HIGHEST_NUMBER:
                rule.number = next(free)
            taken.add(rule.number)
