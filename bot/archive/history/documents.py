"""Reads proposals and rules' versions from the table or the JSON that `docs/history.md` describes."""

import dataclasses
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from bot.amendments.book import NUMBER, TAG
from bot.archive import tables
from bot.archive.history.records import History, PastProposal, PastVersion, PastVote, Person, is_day_first, read_time
from bot.archive.rosters.records import document_in, tables_of
from bot.archive.rosters.words import NOTHING
from bot.archive.tables import Table, heading_of
from bot.text.markdown import echo, listing, one_line, shorten, tidy
from bot.text.names import fold
from bot.text.parsing import read_number, read_whole
from bot.text.refusal import MAX_TEXT, MAX_TITLE, Refusal, check_length


def _by_synonym(**synonyms: str) -> dict[str, str]:
    return {word: name for name, words in synonyms.items() for word in (name, *words.split(", ")) if word}


_WORDS = _by_synonym(
    yes="for, aye, ayes, yea, yeas, y, in favour, in favor, 👍, true",
    no="against, nay, nays, noes, n, 👎, false",
    abstain="abstained, abstentions, abstention, present, 🤷",
)
_HEADINGS = _by_synonym(
    number="#, n, id, num, nr, proposal number",
    title="name",
    author="proposer, by, proposed by, player, mover",
    text="content, body, proposal text",
    result="status, outcome",
    proposed="date, posted, submitted, created, opened",
    decided="closed, resolved",
    votes="",
    kind="",
    rule="",
) | {
    f"{lead}{word}{tail}": name
    for word, name in _WORDS.items()
    for lead, tail in (("", ""), ("votes ", ""), ("", " votes"))
    if len(word) > 1
}
_RESULTS = _by_synonym(
    open="voting, pending",
    passed="pass, adopted, enacted, accepted, approved, merged",
    defeated="failed, fail, rejected",
    vetoed="",
    withdrawn="retracted, deleted",
    void="invalid, illegal",
)
_VERSION_KEYS = {field.name for field in dataclasses.fields(PastVersion)} - {"at"} | {"date"}
_DATES = "proposed", "decided"
_HIGHEST = 999_999_999
Entries = list[tuple[str, dict[str, Any]]]


def read(text: str, zone: tzinfo) -> History:
    """Read a history, or refuse and name the line at fault. A time with no stated offset is in `zone`."""
    document, history = document_in(text), History()
    if isinstance(document, list) and all(isinstance(each, dict) for each in document):
        document = {"proposals": document}
    if isinstance(document, dict) and any(map(_are_records, map(document.get, ("proposals", "versions")))):
        proposals, versions = (_entries(document, key) for key in ("proposals", "versions"))
        _note_skipped(history, "key", set(document) - {"proposals", "versions"})
    else:
        found = tables.readings(text) if document is None else tables_of(document)
        proposals, versions = _rows_of(found), []
    _note_skipped(history, "column", {key for _, entry in proposals for key in entry if _heading(key) not in _HEADINGS})
    _note_skipped(history, "key", {key for _, entry in versions for key in entry} - _VERSION_KEYS)
    dated = (cell for _, entry in proposals for key, cell in entry.items() if _HEADINGS.get(_heading(key)) in _DATES)
    day_first = is_day_first(cell for cell in dated if isinstance(cell, str))
    for where, entry in proposals:
        with Refusal.at(where):
            history.proposals.append(_proposal(where, entry, zone, day_first))
    for where, entry in versions:
        with Refusal.at(where):
            history.versions.append(_version(entry, zone))
    return history


def _note_skipped(history: History, what: str, names: set[str]) -> None:
    if named := [echo(each, 30) for each in sorted(names) if each]:
        history.notes.append(f"Skipped the {what}{'s' if named[1:] else ''} {listing(named, most=12)}.")


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _entries(document: dict[str, Any], key: str) -> Entries:
    if document.get(key) and not _are_records(document[key]):
        raise Refusal(f"`{key}` must be a list of objects.")
    return [(f"Entry {number} of `{key}`", each) for number, each in enumerate(document.get(key) or (), 1)]


def _heading(cell: str) -> str:
    # With its full stop, "No." heads the proposals' numbers. Without, it heads the votes against.
    return "number" if fold(cell) in {"no.", "proposal"} else heading_of(cell[:40])


def _rows_of(found: Iterator[Table]) -> Entries:
    """Return the rows of the first table that has a column of numbers and one of results."""
    for table in found:
        for place, header in enumerate(table.rows[:30]):
            if {"number", "result"} <= {_HEADINGS.get(_heading(cell)) for cell in header.cells}:
                table.check_whole()
                rows = [row for row in table.rows[place + 1 :] if row.filled and row.cells != header.cells]
                if len(set(header.filled)) < len(header.filled):
                    raise Refusal(f"{table.counts} {header.line} has two columns with one heading. Rename one.")
                if wide := next((row for row in rows if any(row.cells[len(header.cells) :])), None):
                    raise Refusal(
                        f"{table.counts} {wide.line} has more cells than there are headings. "
                        "Put quotation marks around a cell that has the separator in it."
                    )
                if rows:
                    return [
                        (f"{table.counts} {row.line}", dict(zip(header.cells, row.cells, strict=False))) for row in rows
                    ]
    raise Refusal(
        "I find no history in that. Give a table with headings such as Number, Author, Text, Result, Yes and No, "
        "the same as JSON, Agora's full ruleset, or what `scribe history` prints."
    )


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    if isinstance(value, list | dict):
        raise Refusal(f"`{key}` must be text, not a list or an object.")
    return "" if value is None else tidy(str(value))


def _number(typed: str) -> int:
    if not 0 <= (number := read_whole(re.sub(r"(?i)^p(roposal)? ?", "", typed))) <= _HIGHEST:
        raise Refusal(f"A proposal's number runs from 0 to {_HIGHEST:,}.")
    return number


def _person(name: Any) -> Person:
    if not isinstance(name, str) or not fold(name):
        raise Refusal("A voter must be given by name.")
    return Person(check_length(one_line(name), 32, f"The name {echo(name, 20)}"))


def _proposal(where: str, given: dict[str, Any], zone: tzinfo, day_first: bool | None) -> PastProposal:
    entry: dict[str, Any] = {}
    for key, value in given.items():
        if (name := _HEADINGS.get(_heading(key))) in entry:
            raise Refusal(f"{echo(key)} says again what another column does. Take one out.")
        entry |= {name: value} if name else {}
    if (status := _RESULTS.get(heading_of(_text(entry, "result")))) is None:
        results = listing(dict.fromkeys(_RESULTS.values()), "or")
        raise Refusal(f"{echo(_text(entry, 'result'))} is not a result. Write {results}.")
    proposal = PastProposal(where, _number(_text(entry, "number")), status, kind=_text(entry, "kind"))
    proposal.text, proposal.rule = check_length(_text(entry, "text"), MAX_TEXT, "A proposal"), _text(entry, "rule")
    proposal.title = shorten(one_line(_text(entry, "title")), MAX_TITLE)
    proposal.author = _person(author) if (author := _text(entry, "author")) else None
    proposal.posted_at, proposal.decided_at = (
        read_time(typed, zone, day_first) if (typed := _text(entry, key)) else None for key in _DATES
    )
    for word in ("yes", "no", "abstain"):
        if isinstance(cell := entry.get(word), str) and re.fullmatch(r"\d+(\.\d+)?", cell):
            proposal.totals[word] = read_number(cell)
        else:
            proposal.votes += [PastVote(_person(name), word) for name in _items(cell)]
    proposal.votes += _votes(entry.get("votes"))
    names = [fold(vote.voter.name) for vote in proposal.votes]
    if len(set(names)) < len(names):
        raise Refusal(f"{echo(next(each for each in names if names.count(each) > 1))} votes twice. Keep the last vote.")
    if any(proposal.totals.values()) and (status == "open" or proposal.votes):
        raise Refusal("Give the voters' names. A count will do only for a decided proposal that names no voter.")
    return proposal


def _items(cell: Any) -> list[Any]:
    if isinstance(cell, list):
        return cell
    if isinstance(cell, dict | bool):
        raise Refusal("Give voters as a list of names.")
    return [each.strip() for each in re.split(r"[,;\n]", cell or "") if fold(each) not in NOTHING]


def _votes(cell: Any) -> Iterator[PastVote]:
    """Read `{"Ann": "yes"}`, `{"yes": ["Ann"]}` or "Ann: yes, Bob: no"."""
    pairs = cell.items() if isinstance(cell, dict) else (str(each).rpartition(":")[::2] for each in _items(cell))
    for key, value in pairs:
        for name, word in [(each, key) for each in value] if isinstance(value, list) else [(key, value)]:
            if (
                not name
                or isinstance(word, dict)
                or not (word := fold(one_line(str(word or ""))))
                or word[0] in "+-0123456789"
            ):
                raise Refusal("Write each vote as a name and a word, such as `Ann: yes`.")
            yield PastVote(_person(name), check_length(_WORDS.get(word, word), 30, "A vote"))


def _version(entry: dict[str, Any], zone: tzinfo) -> PastVersion:
    def given(key: str) -> str | None:
        return None if entry.get(key) is None else _text(entry, key)

    rule, fields = _text(entry, "rule"), entry.get("fields")
    number = (given("number") or rule).lower()
    if not rule or len(number) > 40 or not re.fullmatch(NUMBER, number, re.ASCII) or re.fullmatch(r"\d{7,}", number):
        raise Refusal("`rule` must be the rule's number, such as 101 or 2.1, unless `number` gives that.")
    if fields is not None and not isinstance(fields, dict):
        raise Refusal('`fields` must be an object, such as {"power": 3}.')
    text, title, tag = given("text"), given("title"), given("tag")
    return PastVersion(
        rule,
        read_time(_text(entry, "date"), zone),
        check_length(re.sub(r"[^\w ,-]|_", "", fold(_text(entry, "event"))), 60, "An event"),
        text and check_length(text, MAX_TEXT, "A rule"),
        number,
        title and shorten(one_line(title), MAX_TITLE),
        tag if not tag or re.fullmatch(TAG, tag) else None,
        fields and {fold(name)[:40]: one_line(_text(fields, name))[:100] for name in list(fields)[:20]},
        read_number(position) if (position := given("position")) else None,
        given("parent"),
        fold(_text(entry, "outline")) == "true",
        fold(_text(entry, "markdown")) == "true",
        shorten(one_line(_text(entry, "by")), 60),
        _number(proposal) if (proposal := given("proposal")) else None,
        shorten(one_line(_text(entry, "note")), 300),
    )
