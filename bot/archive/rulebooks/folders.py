"""Reads a rulebook that is a zip or a folder: a file for each rule or chapter, or a repository that holds the book."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath

from bot.amendments.book import NUMBER, number_order
from bot.archive import structured
from bot.archive.rulebooks import records
from bot.archive.rulebooks.reading import REPEALED, Reading, says_immutable
from bot.archive.rulebooks.settling import Record, settle
from bot.archive.rulebooks.weighing import Candidate, Unsure
from bot.text.markdown import count, echo, escape, listing
from bot.text.refusal import Refusal

#: An import is stored as one text. For a folder that is this line, and then its files as a JSON object.
_MARK = "Nomic Scribe folder\n"
_SUFFIXES = frozenset(
    {"", ".md", ".markdown", ".txt", ".rst", ".wiki", ".html", ".htm", ".json", ".yaml", ".yml", ".csv", ".docx"}
)
_OTHER_FOLDERS = re.compile(
    r"(?i)players?|proposals?|rule.changes|judge?ments|cfjs?|logs?|node_modules|_posts|_site|tests?|tools"
)
_OTHER_FILES = re.compile(
    r"(?i)readme|index|licen[cs]e|copying|contributing|authors|change.?log|history|players|score\w*|_config|package|makefile|gemfile"
)
_GONE = re.compile(rf"(?i)(?:{REPEALED}|old|archived?|graveyard)(?:\b|_)")
_NUMBERED_NAME = re.compile(rf"(?i)(?:rule|r)?[-_ ]?({NUMBER})(?:[-_. ]+(.*))?")
_A_WHOLE_BOOK = re.compile(r"(?i)(?:the|current|official|game)?[-_ ]?(?:rules|rule-?set|rulebook|constitution|slr|flr)")
_MOST_CHAPTERS = 30

Files = dict[str, str]


def may_hold_rules(path: str) -> bool:
    """Return whether a file is worth opening, going by its path."""
    file = PurePosixPath(path)
    is_elsewhere = any(_OTHER_FOLDERS.fullmatch(part) for part in file.parts[-3:-1])
    return (file.suffix.lower() in _SUFFIXES or file.suffix[1:].isdecimal()) and not is_elsewhere


def as_text(files: Mapping[str, str]) -> str:
    """Return a folder's files, by their paths, as one text. A file that was not opened is given as empty."""
    return _MARK + json.dumps(dict(sorted(files.items())), ensure_ascii=False)


def files_of(text: str) -> Files | None:
    """Return the files in a text from `as_text`, without any folder that they are all in, or None for another text."""
    files = structured.load_json(text.removeprefix(_MARK)) if text.startswith(_MARK) else None
    if not isinstance(files, dict) or not all(isinstance(each, str) for each in files.values()):
        return None
    while len(tops := {path.partition("/")[:2] for path in files}) == 1 and (top := tops.pop())[1]:
        if says_immutable(top[0].replace("_", " ")) is not None:
            break
        files = {path.removeprefix(f"{top[0]}/"): each for path, each in files.items()}
    return files


def _stem(path: str) -> str:
    file = PurePosixPath(path)
    return file.stem if file.suffix.lower() in _SUFFIXES else file.name


def candidates(files: Files, read_one: Callable[[str], Reading]) -> Iterator[Candidate]:
    """Yield a reading for each folder of rules, and for each file that may be the whole book."""
    texts = {path: text for path, text in files.items() if text}
    shelves: dict[str, list[str]] = defaultdict(list)
    for path in texts:
        if not _OTHER_FILES.fullmatch(_stem(path)):
            shelves[_shelf(path)].append(path)
    for shelf, paths in shelves.items():
        numbered = [path for path in paths if _NUMBERED_NAME.fullmatch(_stem(path))]
        has_book = any(_A_WHOLE_BOOK.fullmatch(_stem(path)) for path in paths)
        paths = numbered if len(numbered) * 2 > len(paths) else paths
        trust = 0.8 if paths is numbered else 0.2 if has_book else 0.4
        trust *= 1 if re.search(r"(?i)rule|law", shelf) or not shelf else 0.5
        if len(paths) > 1 or paths is numbered:
            read = partial(_with_the_rest, files, paths, partial(_read_shelf, texts, paths, read_one))
            kind = f"{count(len(paths), 'file')} in {shelf or 'the folder'}"
            yield Candidate(kind, trust, 1, 0, frozenset(paths), read)
    books = [path for path in texts if _A_WHOLE_BOOK.fullmatch(_stem(path)) and not _is_gone(path)]
    # A bot that keeps the rules as data also writes them out as a document. The data is the original.
    data = {_stem(path) for path in books if path.endswith((".json", ".yaml", ".yml"))}
    for path in books or [path for path in texts if len(texts) == 1 or path.lower().startswith(("readme", "index"))]:
        is_copy = _stem(path) in data and not path.endswith((".json", ".yaml", ".yml"))
        trust = (0.3 if is_copy else 0.6 if books else 0.1) * 0.85 ** path.count("/")
        read = partial(_with_the_rest, files, [path], partial(_read_file, path, texts[path], read_one))
        yield Candidate(f"The file {path}", trust, 1, 0, frozenset({path}), read)


def _shelf(path: str) -> str:
    """Return the folder of rules that a file is in. Folders within one, such as "immutable", only group its rules."""
    parts = list(PurePosixPath(path).parts[:-1])
    while parts and (says_immutable(parts[-1].replace("_", " ")) is not None or _GONE.match(parts[-1])):
        parts.pop()
    return "/".join(parts)


def _is_gone(path: str) -> bool:
    return any(_GONE.match(part) for part in PurePosixPath(path).parts[:-1])


def _with_the_rest(files: Files, used: list[str], read: Callable[[], Reading]) -> Reading:
    """Return the reading, with a note of every file that is no part of it."""
    reading, rest = read(), defaultdict(list)
    for path in sorted(files.keys() - set(used)):
        rest[path.rpartition("/")[0]].append(path)
    for folder, paths in rest.items():
        named = (
            ", ".join(map(escape, paths)) if len(paths) < 6 or not folder else f"{len(paths)} files in {escape(folder)}"
        )
        reading.notes.append(f"Skipped {named}.")
    return reading


def _read_file(path: str, text: str, read_one: Callable[[str], Reading]) -> Reading:
    try:
        reading = read_one(text)
    except Unsure:
        raise Refusal(f"{escape(path)} can be read in more than one way. Give it by itself, and I will ask.") from None
    except Refusal as refusal:
        raise Refusal(f"{escape(path)}: {refusal}") from None
    reading.notes = [f"{escape(path)}: {note}" for note in reading.notes]
    reading.doubts = [f"{escape(path)}: {doubt}" for doubt in reading.doubts]
    for rule in reading.rules:
        rule.file = f"{path}, {reading.counts.lower()} {rule.line}"
    return reading


def _read_shelf(texts: Files, paths: list[str], read_one: Callable[[str], Reading]) -> Reading:
    def order(path: str) -> tuple[object, ...]:
        numbered = _NUMBERED_NAME.fullmatch(_stem(path))
        return (0, number_order(numbered[1].lower()), path) if numbered else (1, path)

    paths = sorted(paths, key=order)
    if len(paths) <= _MOST_CHAPTERS and (chapters := _read_chapters(texts, paths, read_one)):
        return chapters
    reading = settle([_record(path, texts[path]) for path in paths], Reading())
    # A keeper who lists the rules in force in an index may leave a repealed rule's file behind, unmarked.
    for path in (each for each in texts if _stem(each).lower() in {"index", "contents", "summary"}):
        in_force, listed = [rule for rule in reading.rules if not rule.repealed], set(re.findall(NUMBER, texts[path]))
        if 0 < len(unlisted := [rule for rule in in_force if rule.shown not in listed]) < len(in_force) / 5:
            numbers = listing([rule.shown for rule in unlisted])
            reading.doubts.append(f"These are left out as not in force, since {echo(path)} omits them: {numbers}.")
            for rule in unlisted:
                rule.repealed = True
    return reading


def _read_chapters(texts: Files, paths: list[str], read_one: Callable[[str], Reading]) -> Reading | None:
    """Return the rules if the files hold several each, numbered through the whole book, and None otherwise."""
    whole = Reading()
    try:
        for path in (each for each in paths if not _is_gone(each)):
            chapter = _read_file(path, texts[path], read_one)
            if not chapter.rules:
                return None
            for rule in chapter.rules:
                rule.immutable |= bool(says_immutable(re.sub(r"[_/]", " ", path)))
            whole.rules += chapter.rules
            whole.notes += chapter.notes
            whole.doubts += chapter.doubts
    except Refusal:
        return None
    whole.notes += [f"Skipped {escape(path)}, which is no longer in force." for path in paths if _is_gone(path)]
    return whole if len({rule.shown for rule in whole.rules}) == len(whole.rules) > len(paths) else None


def _record(path: str, text: str) -> Record:
    numbered = _NUMBERED_NAME.fullmatch(stem := _stem(path))
    said = says_immutable(path.rpartition("/")[0].replace("_", " "))
    with Refusal.at(escape(path)):
        record = records.from_document(text, numbered[1] if numbered else "", immutable=bool(said))
    words = re.sub(r"[-_]+", " ", (numbered[2] or "") if numbered else stem).strip()
    record.rule.title = record.rule.title or words[:1].upper() + words[1:]
    record.rule.file, record.name = path, record.name or stem.lower()
    record.rule.repealed |= _is_gone(path)
    return record
