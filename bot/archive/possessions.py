"""Reads lists of possessions, which a paste from a page often runs together with nothing between them."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bot.archive.rosters import Listed, Roster
from bot.archive.rosters.words import NOTHING
from bot.text.markdown import echo
from bot.text.names import fold
from bot.text.refusal import Refusal

_SEPARATOR = re.compile(r"[,;\n|•](?![^()\[\]]*[)\]])")
#: Matches a count or a remark, either of which ends the name before it.
_TAIL = re.compile(r"\s*(?:\(\s*[x×]?\s*(\d{1,9})\s*[x×]?\s*\)|(?<!\w)[x×] ?(\d{1,9})\b|(\[[^\[\]]*\]|\([^()]*\)))")
_LEADING_COUNT = re.compile(r"(\d{1,9}) ?[x×]? +(\d*[^\d\s].*)")
_JOINING_WORDS = frozenset({"of", "the", "a", "an", "in", "on", "to", "for", "with"})
_LONGEST_NAME = 6


@dataclass
class Owned:
    """This is what a roster says that one person owns."""

    #: Each name as it was written, with how many.
    items: list[tuple[str, int]] = field(default_factory=list)
    #: The remarks in brackets that followed any of the names.
    remarks: list[str] = field(default_factory=list)
    #: Whether this is all that they own. It is not if the roster has no such column, or their cell was skipped.
    is_whole: bool = True


def read_possessions(
    people: list[Listed], is_known: Callable[[str], bool], roster: Roster | None = None
) -> list[Owned]:
    """Return what each person owns, in order, or refuse a list that can't be split into names with confidence.

    `is_known` says whether the game has a thing of some name. Known names, and those that stand alone elsewhere in the
    roster, show where one name ends. Pass the `roster` to have it skip such a list, if it skips impossible cells.
    """
    cells = [unicodedata.normalize("NFKC", person.possessions or "") for person in people]
    separated = any(_SEPARATOR.search(cell) for cell in cells)
    chunks = [list(_chunks(cell)) for cell in cells]
    alone = set() if separated else {fold(name) for each in chunks for name, _, _ in each if _is_one_name(name)}

    def is_name(words: str) -> bool:
        return is_known(words) or fold(words) in alone

    owners = []
    for person, mine in zip(people, chunks, strict=True):
        owners.append(Owned(is_whole=False))
        with (roster or Roster()).skipping(f"{person.counts} {person.line}: "):
            owned = Owned(is_whole=person.possessions is not None)
            for words, number, remark in mine:
                names = _split_names(words.split(), is_known) or _split_names(words.split(), is_name) or [words]
                if names == [words] and not (separated or is_known(words) or _is_one_name(words)):
                    raise Refusal(
                        f"I can't tell whether {echo(words)} is one thing or several. Put commas between "
                        'possessions, or first add each with `/admin apply`, as in `there is an item "Big Ball"`.'
                    )
                owned.items += [*((name, 1) for name in names[:-1]), (names[-1], number)]
                owned.remarks += [remark] if remark else []
            owners[-1] = owned
    return owners


def _chunks(cell: str) -> Iterator[tuple[str, int, str]]:
    """Yield each run of words, with the count and the remark that follow it."""
    cell = "" if fold(cell) in {"n/a", "0"} else re.sub(r"(?<=\()(\d{1,3}),(\d{3})(?=\))", r"\1\2", cell)
    for part in _SEPARATOR.split(cell):
        pieces, found = _TAIL.split(part), list[tuple[str, int, str]]()
        for place in range(0, len(pieces), 4):
            words, (first, second, remark) = pieces[place].strip(" ."), [*pieces[place + 1 : place + 4], "", "", ""][:3]
            words, number = re.sub(r"(?i)^and ", "", " ".join(words.split())), 1
            if leading := _LEADING_COUNT.fullmatch(words):
                words, number = leading[2], int(leading[1])
            if fold(words) not in NOTHING:
                found.append((words, number, ""))
            if found:
                name, number, earlier = found[-1]
                found[-1] = name, int(first or second or number), remark or earlier
        yield from found


def _is_one_name(words: str) -> bool:
    parts = fold(words).split()
    return len(parts) <= 2 or (len(parts) <= 4 and bool(_JOINING_WORDS.intersection(parts[1:-1])))


def _split_names(words: list[str], is_name: Callable[[str], bool]) -> list[str] | None:
    """Split words into as few names as possible, so that a "Dart Gun" is not a "Dart" and a "Gun", or return None."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(words) + 1):
        starts = (start for start in range(max(end - _LONGEST_NAME, 0), end) if start in best)
        if ways := [[*best[start], name] for start in starts if is_name(name := " ".join(words[start:end]))]:
            best[end] = min(ways, key=len)
    return best.get(len(words))
