"""Makes a table of each list or mapping of people in a JSON or YAML document, and of each sheet of a spreadsheet."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bot.archive import structured
from bot.archive.rosters import lists
from bot.archive.rosters.lists import Person
from bot.archive.rosters.words import FIGURE, QUANTITIES, ROSTER_TITLE, SIDELINED, heads_names, heads_possessions
from bot.archive.spreadsheets import MOST_CELLS
from bot.archive.tables import WIDEST, Row, Table, from_rows
from bot.text.markdown import tidy
from bot.text.names import fold
from bot.text.refusal import Refusal

_JSON = re.compile(r'\A\s*(\[\s*(\[\s*)?[{"\]]|\{\s*["}])|^[ \t]*[\[{][ \t\n]*"[^"\n]+": ', re.MULTILINE)
#: A flat list or mapping is valid YAML too, but is better read as a list, which knows its lines and its headings.
_NESTED_YAML = re.compile(r"(?m)^ +[^\s:*#|-][^:\n]*:(\s|$)|^ *- +(?i:name|player): |(:|^ *-) +[\[{](?!.*\]\()")


def document_in(text: str) -> Any:
    """Return the text as a JSON or YAML document, or None if it is neither. Refuse JSON that is broken."""
    # A fence of Markdown or a line of comment may have been saved with it. Blanking them keeps the lines' numbers.
    text = re.sub(r"(?m)^(```\w*|[ \t]*//.*)$", "", text)
    if _JSON.search(text):
        return structured.load_json(text)
    if _NESTED_YAML.search(text):
        try:
            return structured.load_yaml(text)
        except structured.Malformed:
            if re.search(r"(?im)^ *- +(name|player): ", text):
                raise
    return None


def tables_of(value: Any, title: str = "") -> Iterator[Table]:
    """Yield every table in a document. `title` is the key that the value is under."""
    if isinstance(value, list) and value and all(isinstance(each, list) for each in value):
        # A spreadsheet leaves out the empty cells at the end of a row.
        filled = [column for row in value for column, cell in enumerate(row) if cell]
        columns = range(min(filled, default=0), min(max(filled, default=0) + 1, WIDEST))
        if len(columns) * len(value) > 10 * MOST_CELLS:
            raise Refusal(f"That has {len(value):,} rows of {len(columns)} cells. Copy the table into a new file.")
        rows = [
            (number, [_text(row[each], exact=False) if each < len(row) else "" for each in columns])
            for number, row in enumerate(value, 1)
        ]
        yield from_rows("sheet", rows, title=title, counts="Row")
    elif isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        if all(len(each) == 1 and not heads_names(next(iter(each))) for each in value):
            yield _by_name([pair for each in value for pair in each.items()], title)
        else:
            yield _of_records([_flattened(each) for each in value], title)
    elif isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        yield lists.table_of([lists.person_in(*each) for each in enumerate(value, 1)], title, "records", "Entry")
    elif isinstance(value, dict) and value:
        if any(fold(key) in QUANTITIES and inner and isinstance(inner, dict) for key, inner in value.items()):
            yield _by_name(list(_transposed(value).items()), title)
        elif _is_by_name(value):
            yield _by_name(list(value.items()), title)
        else:
            for key, inner in value.items():
                yield from tables_of(inner, key)


def _is_by_name(mapping: dict[str, Any]) -> bool:
    """Return whether a mapping's keys are people's names, rather than the parts of a document."""
    values = [each for each in mapping.values() if each is not None]
    if any(ROSTER_TITLE.fullmatch(key) or heads_names(key) or SIDELINED.fullmatch(key) for key in mapping):
        return False
    return all(isinstance(each, dict) for each in values) or all(
        isinstance(each, str) and FIGURE.match(each) for each in values
    )


def _transposed(quantities: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Turn a mapping such as `{"points": {"Ann": 12}}` into one by name. Only mappings that share a name are read."""
    mappings = {key: inner for key, inner in quantities.items() if isinstance(inner, dict)}
    names = {name for key, inner in mappings.items() if fold(key) in QUANTITIES for name in inner}
    people: dict[str, dict[str, Any]] = {}
    for key, inner in mappings.items():
        for name, amount in inner.items() if names.intersection(inner) else ():
            people.setdefault(name, {})[key] = amount
    return people


def _by_name(pairs: list[tuple[str, Any]], title: str) -> Table:
    records = [_flattened(value) for _, value in pairs if isinstance(value, dict)]
    if len(records) == len(pairs) and all(any(map(heads_names, each)) for each in records):
        # The keys are ids, and each record has its own name.
        return _of_records(records, title)
    people = [Person(number, tidy(name)) for number, (name, _) in enumerate(pairs, 1)]
    for person, (_, value) in zip(people, pairs, strict=True):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                person.values.update(_flattened(each).items())
            else:
                person.add(_text(each))
    return lists.table_of(people, title, "records", "Entry")


def _of_records(records: list[dict[str, str]], title: str) -> Table:
    people = [Person(number, "", dict(record.items())) for number, record in enumerate(records, 1)]
    table = lists.table_of(people, title, "records", "Entry")
    table.rows = [Row(row.line, row.cells[1:]) for row in table.rows]
    return table


def _flattened(record: dict[str, Any]) -> dict[str, str]:
    """Return a record's cells by their headings. Each entry of a mapping such as `balances` is a cell of its own."""
    cells = {}
    for key, value in record.items():
        if heads_possessions(key) and isinstance(value, list | dict):
            things = value.items() if isinstance(value, dict) else map(_name_and_count, value)
            cells[key] = "".join(f"{name} ({count}), " if count else f"{name}, " for name, count in _as_text(things))
        elif isinstance(value, dict):
            cells |= {
                f"{key} {name}" if name in record or name in cells else name: _text(v) for name, v in value.items()
            }
        else:
            cells[key] = _text(value)
    return cells


def _as_text(things: Any) -> Iterator[tuple[str, str]]:
    return ((_text(name), _text(count)) for name, count in things)


def _name_and_count(thing: Any) -> tuple[Any, Any]:
    if not isinstance(thing, dict):
        return thing, None
    with suppress(StopIteration):
        name = next(thing[key] for key in ("name", "item") if key in thing)
        return name, next((thing[key] for key in ("amount", "count", "quantity", "qty") if key in thing), None)
    return next(iter(thing.items()), (None, None))


def _text(value: Any, *, exact: bool = True) -> str:
    """Return a value as a cell. If it is `exact`, a point in it is a decimal point, so 1.234 is given a final 0."""
    if isinstance(value, list | dict):
        return "(a list)" if value else ""
    text = "" if value is None else tidy(str(value))
    return f"{text}0" if exact and re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text
