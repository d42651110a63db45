"""Makes a table of each list of people in a text, such as one of lines like "- Ann: 12 points, 3 gold"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.archive import web
from bot.archive.markup import without_markdown
from bot.archive.rosters.words import FIGURE, QUANTITIES, ROSTER_TITLE, SIDELINED, heads_names, heads_possessions
from bot.archive.tables import RULED, Row, Table
from bot.text.markdown import echo
from bot.text.names import fold
from bot.text.refusal import MAX_PLAYERS, MAX_THINGS, Refusal

BULLET = re.compile(r"\s*(?:[-*+•·–]|\d{1,3}[.)])\s+")
_HEADING = re.compile(r"(#{1,6}|={2,6}) *(.*[^\s=#])[\s=#]*")
_AFTER_THE_NAME = re.compile(r"\s*(?:[,;=\t]|:(?!\S*\))|\.{3,}|\s[-–—]\s|\s\(|\s{2})\s*|\s+(?:has|with)\s+(?=\d)")
_BETWEEN_DETAILS = re.compile(r"\s*(?:[;|\t]|,(?!\d{3}\b)|\s(?:[-–—]|//?)(?:\s|$)|\sand\s(?=\d))\s*")
_WORDS = r"[^\W\d][\w' -]*"
_AMOUNT_FIRST = re.compile(rf"({FIGURE.pattern})(?: ?({_WORDS}))?")
_LABEL_FIRST = re.compile(rf"({_WORDS}?) ?(?:[:=] ?(.*)| ({FIGURE.pattern}))")
_LABELLED = re.compile(r"[,-] \w+: -?\d")
_UNITS = {"pt": "points", "pts": "points", "point": "points"}


@dataclass
class Person:
    """This is what a list or a record says of one person."""

    line: int
    name: str
    #: Each value by its label. A figure with no label has a number in place of one.
    values: dict[str | int, str] = field(default_factory=dict)
    #: The words about them that are no figure and have no label.
    remarks: list[str] = field(default_factory=list)

    def add(self, details: str) -> None:
        """Take in words such as "12 points, 3 gold" or "Items: Kite, Tin Cup"."""
        label, colon, rest = details.partition(":")
        if colon and heads_possessions(label):
            self.values[label.strip()] = rest.strip()
            return
        for part in filter(None, (each.strip(" .") for each in _BETWEEN_DETAILS.split(details))):
            if found := _AMOUNT_FIRST.fullmatch(part):
                key, value = _UNITS.get(fold(found[2] or ""), found[2]) or len(self.values), found[1]
            elif found := _LABEL_FIRST.fullmatch(part):
                key, value = found[1], found[2] or found[3] or ""
            if found is None or key in self.values:
                self.remarks.append(part)
            else:
                self.values[key] = value


def person_in(line: int, words: str) -> Person:
    """Read one item of a list: a name, and then whatever it says of them."""
    words = re.sub(r" \(https?://\S+\)| <?[\w.+-]+@\w[\w.-]*\.\w+>?", "", words[:1_000])
    away = re.search(r"(?i) \((?:inactive|idle)\)", words)
    name, *rest = _AFTER_THE_NAME.split(words.replace(away[0], "") if away else words, maxsplit=1)
    if not rest and (with_unit := re.fullmatch(rf"(.+?) ({FIGURE.pattern} {_WORDS})", name)):
        name, rest = with_unit[1], [with_unit[2]]
    person = Person(line, name.strip() + (away[0] if away else ""))
    if rest:
        person.add(re.sub(r"\s\(|\)(?=\s|$)", ", ", rest[0]))
    return person


def table_of(people: list[Person], title: str, separator: str = "list", counts: str = "Line") -> Table:
    """Return people as a table, with a column for each label that any of them has."""
    # A few too many are enough for the roster to be refused.
    people = people[: MAX_PLAYERS + 5]
    _part_figures_from_names(people)
    table = Table(separator, [], title=title, counts=counts)
    labels: dict[str | int, str | int] = {}
    for label in (label for person in people for label in person.values):
        labels.setdefault(_same_label(label), label)
    if len(labels) > MAX_THINGS:
        raise Refusal(f"That gives its players {len(labels):,} different things; the limit is {MAX_THINGS}.")
    bare = [key for key in labels if isinstance(key, int)]
    if len(named := _quantities_in(title)) == len(bare):
        labels |= dict(zip(bare, named, strict=True))
    elif bare and len(labels) == 1:
        labels[bare[0]] = "points"
        table.notes.append("The figures have no heading, so they are read as points.")
    elif bare == [0] and len(labels) == 2 and all(len(person.values) < 2 for person in people):
        # Only some of the figures have their unit, as in "Ann: 12 points" and "Bob: 7".
        unit = next(key for key in labels if key != 0)
        for person in people:
            person.values = dict.fromkeys([unit], "".join(person.values.values()))
        del labels[0]
    headings = ["Player", *(label if isinstance(label, str) else "" for label in labels.values())]
    table.rows.append(Row(people[0].line, headings))
    for person in people:
        values = {_same_label(label): value for label, value in person.values.items()}
        table.rows.append(Row(person.line, [person.name, *(values.get(key, "") for key in labels)]))
        table.notes += [f"Skipped {echo(each, 40)}, after {echo(person.name)}." for each in person.remarks]
    return table


def of_pairs(table: Table) -> Iterator[Table]:
    """Yield a table with no headings as a list, if its rows differ in length and are all like "Ann,gold,3,wool,1"."""
    rows = [row for row in table.rows if row.filled]
    shapes = {"".join("9" if FIGURE.fullmatch(cell) else "a" for cell in row.filled) for row in rows}
    if len(shapes - {"a"}) > 1 and all(re.fullmatch("a(a9)*", each) for each in shapes):
        people = [Person(row.line, row.filled[0]) for row in rows]
        for person, row in zip(people, rows, strict=True):
            person.values.update(zip(row.filled[1::2], row.filled[2::2], strict=True))
        if all(len(person.values) == len(row.filled) // 2 for person, row in zip(people, rows, strict=True)):
            yield table_of(people, "Players")


def of_headings(text: str) -> Iterator[Table]:
    """Yield the short headings of a page that is titled Players or the like, since each may be somebody's name."""
    lines = enumerate(text.split("\n"), 1)
    found = [(number, each[2]) for number, line in lines if (each := _HEADING.fullmatch(line[:200]))]
    people = [Person(number, without_markdown(words)) for number, words in found if not ROSTER_TITLE.search(words)]
    is_titled = any(heads_names(each) for each in re.findall(r"(?m)^(?:title:|[#=]+) *([^\n=]+)", text[:500]))
    if is_titled and people and all(len(each.name.split()) < 4 and not SIDELINED.search(each.name) for each in people):
        yield table_of(people, "The headings")


def _same_label(label: str | int) -> str | int:
    return fold(label).removesuffix("s") if isinstance(label, str) else label


def _labels(person: Person) -> set[str | int]:
    return {_same_label(label) for label in person.values if isinstance(label, str)}


def _quantities_in(title: str) -> list[str]:
    """Return what a title such as "Players and points" or "Scores" says that the figures count."""
    parts = [each.strip(" :") for each in re.split(r"(?i)[,&/(]|\)|\b(?:and|with|by|their)\b", title) if each.strip()]
    if parts[1:] and heads_names(parts[0]):
        return parts[1:]
    if re.search(r"(?i)\b(points|score)", title):
        return ["points"]
    return parts if fold(title) in QUANTITIES else []


def _part_figures_from_names(people: list[Person]) -> None:
    """Read "Ann 12" as a name and a figure if every item is like that, unless they are "Player 1" and "Player 2"."""
    parts = [person.name.rpartition(" ") for person in people]
    is_figured = all(name and FIGURE.fullmatch(last) for name, _, last in parts)
    if is_figured and len({name for name, _, _ in parts}) == len(people) and not any(each.values for each in people):
        for person, (name, _, last) in zip(people, parts, strict=True):
            person.name, person.values[0] = name, last


def tables_of(text: str) -> Iterator[Table]:
    """Yield a table for each list in the text, and for each run of sections that are headed by a person's name."""
    lines: Iterable[tuple[int, str]] = web.lines_of(text) if web.is_html(text) else enumerate(text.split("\n"), 1)
    lists = list(_lists_in(lines))
    sections = [_as_one_person(line, title, people) for line, title, people in lists]
    # A section of another kind than most, such as a report's dates, is nobody's.
    commonest = Counter(label for each in sections if each for label in _labels(each)).most_common(1)
    sections = [each if each and commonest[0][0] in _labels(each) else None for each in sections]
    labelled = [each for each in sections if each]
    if labelled[1:]:
        yield table_of(labelled, "Players")
        lists = [each for each, section in zip(lists, sections, strict=True) if not section]
    yield from (table_of(people, title) for _, title, people in lists)


def _as_one_person(line: int, title: str, items: list[Person]) -> Person | None:
    """Read a heading such as "Ann", over lines such as "Points: 12" or "2 Kites", as one person."""
    if not title or ROSTER_TITLE.search(title):
        return None
    if all(re.match(r"\d+ \S", each.name) and not each.values for each in items):
        return Person(line, title, {"Items": "".join(f"{each.name}, " for each in items)})
    if not any(list(each.values) == [0] for each in items):
        return None
    return Person(line, title, {each.name: ", ".join([*each.values.values(), *each.remarks]) for each in items})


def _lists_in(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, list[Person]]]:
    """Yield each list's items, with the heading or the line above it and that line's number."""
    title, people, depth = (0, ""), list[Person](), 0
    heading, has_bullets, is_under_a_name = title, False, False
    for number, line in lines:
        if RULED.fullmatch(line):
            continue
        bullet, marked = BULLET.match(line) or re.match(r"\*+(?=[^*]+$)", line), _HEADING.fullmatch(line[:200])
        typed = line[bullet.end() if bullet else 0 :][:1_000].replace("`", "")
        words = without_markdown(web.without_wiki_markup(typed)).strip()
        indent = len(line) - len(line.lstrip(" \t")) + (len(bullet[0]) if bullet and set(bullet[0]) == {"*"} else 0)
        if bullet and (name := _HEADING.fullmatch(words[:200])):
            words = name[2]
        # A bullet may be a heading too, as in "- ## Ann". The lines under it are then about her, indented or not.
        is_under_a_name = bool(name) if bullet else is_under_a_name and not marked
        person = person_in(number, words)
        is_figured = person.values and not person.remarks and len(person.name.split()) < 5
        looks_listed = bullet or is_figured or re.fullmatch(r"\D{1,32} -?[\d.,]*\d", words)
        # Lines such as "Ann - Points: 12" may each be followed by others that are about that player.
        labels = _labels(people[0]) if people and not has_bullets else set()
        is_item = _labels(person) & labels if labels else looks_listed or (_labels(person) and _LABELLED.search(words))
        is_title = marked or (len(words.split()) < 4 and (ROSTER_TITLE.search(words) or SIDELINED.search(words)))
        if people and not marked and (indent > depth + (not bullet) or (is_under_a_name and not bullet)):
            people[-1].add(words)
        elif labels and not is_item and not is_title:
            people[-1].remarks.append(words)
        elif not marked and (is_item or (people and heads_possessions(person.name))):
            has_bullets = has_bullets if people else bool(bullet)
            people.append(person)
            depth = indent
        else:
            yield from [(*title, people)] if people else []
            own = number, without_markdown(marked[2].partition(" {#")[0]) if marked else words.rstrip(":")
            # A sentence between a heading and its list does not replace the heading.
            heading = own if marked else (0, "") if people else heading
            title, people = heading if heading[1] and len(words.split()) > 4 else own, []
    yield from [(*title, people)] if people else []
