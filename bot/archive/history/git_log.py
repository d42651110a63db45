"""Works out each rule's past versions from the commits that changed a rulebook's file."""

import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from bot.archive.rulebooks import FoundRule, Reading, read_rulebook, rulebook_text
from bot.text.refusal import Refusal
from bot.text.uploads import Upload

#: Two texts that are this alike, out of 100, are wordings of one rule.
_ALIKE = 70
#: A repository's own configuration may name programs for git to run. With these options git asks no file monitor,
#: checks no signature and redoes no merge. With no protocol allowed, it can't fetch what a partial clone lacks.
_GIT = "git", "--literal-pathspecs", "-c", "core.fsmonitor=false"
_LOG = "log", "--no-show-signature", "--diff-merges=first-parent", "--first-parent", "--follow", "--diff-filter=AMRC"
_NO_FETCHING = {"GIT_ALLOW_PROTOCOL": ""}
#: Each commit is five fields that end in NUL, which no field can contain.
_FORMAT = "--format=%H%x00%cI%x00%an%x00%s", "--name-only", "-z", "--root", "--no-relative", "--encoding=UTF-8"
_COMMIT = re.compile(r"([0-9a-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0\n([^\0]+)\0")
#: A rule as one commit has it, with the keys of a history file.
Version = dict[str, Any]


class Commit(NamedTuple):
    hash: str
    date: str
    author: str
    subject: str
    path: str


def _git(folder: Path, *arguments: str) -> bytes:
    command = [*_GIT, "-C", str(folder), *arguments]
    try:
        return subprocess.run(command, capture_output=True, check=True, env=os.environ | _NO_FETCHING).stdout
    except FileNotFoundError:
        raise Refusal("This needs git, which is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise Refusal(f"git says: {error.stderr.decode(errors='replace').strip()}") from None


def _commits(file: Path) -> list[Commit]:
    """Return the commits that changed the file on its branch, oldest first, under whatever name it then had."""
    log = _git(file.parent, *_LOG, *_FORMAT, "--", file.name).decode(errors="replace")
    if commits := list(map(Commit._make, _COMMIT.findall(log))):
        return commits[::-1]
    raise Refusal(f"git has no commit of {file.name}.")


def as_json(file: Path, notes: list[str]) -> str:
    """Return the history file for a rulebook that is kept in git. Note each commit that is unread or doubted."""
    versions: list[Version] = []
    book: dict[str, Version] = {}
    names, was_doubted = (f"r{number}" for number in count(1)), False
    for commit in _commits(file):
        data = _git(file.parent, "cat-file", "blob", f"{commit.hash}:{commit.path}")
        try:
            reading = read_rulebook(rulebook_text(Upload(commit.path, len(data), data)))
        except Refusal as refusal:
            notes.append(f"Skipped commit {commit.hash[:7]}: {refusal}")
            continue
        if reading.doubts and not was_doubted:
            notes.append(f"From commit {commit.hash[:7]}, the file may be misread. {reading.doubts[0]}")
        was_doubted = bool(reading.doubts)
        cause: Version = {"date": commit.date, "by": commit.author, "note": f"{commit.subject} ({commit.hash[:7]})"}
        if proposal := re.search(r"(?i)\bproposal #?(\d{1,9})\b", commit.subject):
            cause["proposal"] = int(proposal[1])
        before, book = book, _next_book(book, reading, names)
        for rule, now in book.items():
            if event := _event(before[rule], now) if rule in before else "enacted" if before else "first recorded":
                versions.append({"rule": rule, "event": event, **cause, **now})
        versions += [
            {"rule": rule, "event": "repealed", **cause, **was} for rule, was in before.items() if rule not in book
        ]
    if not versions:
        raise Refusal(f"No commit of {file.name} could be read. {notes[-1]}")
    return '{"versions": [\n' + ",\n".join(json.dumps(each, ensure_ascii=False) for each in versions) + "\n]}\n"


def _event(was: Version, now: Version) -> str | None:
    """Return the word for what happened to a rule between two commits, or None if nothing did."""
    changed = {key for key in now if was[key] != now[key]} - ({"number"} if now["outline"] else set())
    events = {"text": "amended", "title": "retitled", "number": "renumbered", "parent": "moved", "position": "moved"}
    return next(
        (event for key, event in events.items() if key in changed), "amended" if changed - {"markdown"} else None
    )


def _next_book(book: dict[str, Version], reading: Reading, names: Iterator[str]) -> dict[str, Version]:
    """Return the rules of the next commit, each under the name that it had in the last one or else a new name."""
    same = _same_rules(book, reading)
    name_of = {found.shown: same.get(found.shown) or next(names) for found in reading.entries}
    families = defaultdict(list)
    for found in reading.entries:
        families[name_of.get(found.parent or "")].append(name_of[found.shown])
    positions: dict[str, Fraction] = {}
    for parent, family in families.items():
        kept = [
            Fraction(book[each]["position"]) if each in book and book[each]["parent"] == parent else None
            for each in family
        ]
        positions |= dict(zip(family, _rising(kept), strict=True))
    return {
        name_of[found.shown]: {
            "number": found.shown,
            "title": found.own_title,
            "text": found.text,
            "tag": found.tag,
            "fields": found.fields,
            "parent": name_of.get(found.parent or ""),
            "position": str(positions[name_of[found.shown]]),
            "outline": reading.is_outline,
            "markdown": found.markdown,
        }
        for found in reading.entries
    }


def _rising(kept: list[Fraction | None]) -> Iterator[Fraction]:
    """Yield rising positions, and keep the old ones that can be kept, so that a new rule does not move its siblings."""
    last = Fraction(0)
    for place, old in enumerate(kept):
        bound = min((each for each in kept[place + 1 :] if each and each > last), default=None)
        if old and old > last and (bound is None or old < bound):
            last = old
        else:
            # The mediant lies between two fractions, and its terms grow slowly.
            last = (
                Fraction(last.numerator + bound.numerator, last.denominator + bound.denominator) if bound else last + 1
            )
        yield last


def _same_rules(book: dict[str, Version], reading: Reading) -> dict[str, str]:
    """Return the name that each rule had in the last commit, by its present number."""
    left, same = dict(book), dict[str, str]()

    def pair(key: Callable[[Version], Hashable]) -> None:
        """Match the rules that are still unmatched and that have the same `key` in both commits."""
        waiting = defaultdict(list)
        for name, was in left.items():
            waiting[key(was)].append(name)
        for found in (each for each in reading.entries if each.shown not in same):
            if (value := key(_facts(found))) and waiting[value]:
                same[found.shown] = name = waiting[value].pop(0)
                del left[name]

    pair(lambda each: each["tag"])
    pair(lambda each: (each["title"], each["text"]))
    pair(lambda each: not reading.is_outline and each["number"])
    pair(lambda each: each["title"])
    for found in (each for each in reading.entries if each.shown not in same and each.text):
        scores = {name: fuzz.ratio(was["text"], found.text, score_cutoff=_ALIKE) for name, was in left.items()}
        if any(scores.values()):
            same[found.shown] = name = max(scores, key=scores.__getitem__)
            del left[name]
    return same


def _facts(found: FoundRule) -> Version:
    return {"number": found.shown, "title": found.own_title, "text": found.text, "tag": found.tag}
