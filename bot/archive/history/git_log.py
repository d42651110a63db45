"""Works out each rule's past versions from the commits that changed a rulebook's file."""

import json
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
Version = dict[str, Any]


class Commit(NamedTuple):
    hash: str
    date: str
    author: str
    subject: str
    path: str


def _git(folder: Path, *arguments: str) -> bytes:
    try:
        return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise Refusal("This needs git, which is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise Refusal(f"git says: {error.stderr.decode(errors='replace').strip()}") from None


def _commits(file: Path) -> list[Commit]:
    """Return the commits that changed the file on its branch, oldest first, under whatever name it then had."""
    options = "--follow", "--first-parent", "-m", "--diff-filter=AMRC", "--name-only", "-z", "--no-show-signature"
    log = _git(file.parent, "log", *options, "--format=%x01%H%x00%cI%x00%an%x00%s", "--", file.name)
    records = (each.split("\0") for each in log.decode(errors="replace").split("\x01")[1:])
    if commits := [Commit._make([*fields[:4], fields[4].strip("\n")]) for fields in records if fields[5:]]:
        return commits[::-1]
    raise Refusal(f"git has no commit of {file.name}.")


def as_json(file: Path, notes: list[str]) -> str:
    """Return the history file for a rulebook that is kept in git. Add a note for each commit that can't be read."""
    versions: list[Version] = []
    book: dict[str, Version] = {}
    names = (f"r{number}" for number in count(1))
    for commit in _commits(file):
        data = _git(file.parent, "show", f"{commit.hash}:{commit.path}")
        try:
            reading = read_rulebook(rulebook_text(Upload(commit.path, len(data), data)))
        except Refusal as refusal:
            notes.append(f"Skipped commit {commit.hash[:7]}: {refusal}")
            continue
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
