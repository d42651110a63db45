"""Finds the names that a person has had in a game, and decides where each of them can safely be replaced.

People choose their own names. Someone could take a term of the game as a nickname and ask to be forgotten, in order to
have that term struck from the rules. So each name is checked against when and how the game has used the same words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from bot.storage.stand_in import CREDITS, LAW, StandIn, spellings
from bot.text.markdown import escape, unescape
from bot.text.names import fold
from models.base import models_by_table
from models.games import NOBODY

Row = dict[str, Any]
#: This is how the log names an admin, who need not have a seat.
_ADMIN = re.compile(r"^🛠️ Admin \*\*((?:\\.|[^*\\])+)\*\*", re.MULTILINE)
#: The bot's source uses these only as the names of people in its examples.
_EXAMPLE_NAMES = frozenset({"ann", "bob", "cleo", "eve", "finn", "gus"})
#: A column with one of these names says what something in the game is called, such as a team, an office or a value.
_TERM_COLUMNS = frozenset({"key", "name", "kind", "kind_name", "word", "original", "tag", "spell"})
#: This matches what is only prose within effects: a long quotation, a short one, or a comment.
_PROSE = re.compile(r'\{\{\{.*?\}\}\}|["“„][^"“”\n]*["”“]|#[^\n]*', re.DOTALL)


@cache
def _words_of_the_bot() -> frozenset[str]:
    """Return every word in the bot's own source, which includes each keyword and each value that it stores."""
    paths = (path for package in ("bot", "cogs", "models") for path in Path(str(files(package))).rglob("*"))
    texts = (path.read_text(encoding="utf-8") for path in paths if path.suffix in {".py", ".toml", ".lark"})
    return frozenset(word for text in texts for word in re.findall(r"[^\W_]+", text.casefold())) - _EXAMPLE_NAMES


def _is_everyday(name: str) -> bool:
    """Return whether a name is made only of figures, very short words, and words that the bot itself uses."""
    words = re.findall(r"[^\W_]+", fold(name))
    return all(len(word) < 3 or re.fullmatch(r"d?\d.*", word) or word in _words_of_the_bot() for word in words)


def _text_of(value: object) -> str:
    """Return all the text in a stored value, which may be JSON."""
    if isinstance(value, list | dict):
        return "\n".join(map(_text_of, [*value, *value.values()] if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


class _Writing(NamedTuple):
    """This is a text that a game holds or once held, with the number of the journal entry that wrote it."""

    entry: int
    table: str
    column: str
    text: str
    #: The row that it is in. For an earlier value, this has only the columns that changed with it.
    row: Row


@dataclass
class _Name:
    """This is one of the person's names."""

    text: str
    #: The first and last journal entry of each time that they went by it.
    spans: list[tuple[int, float]] = field(default_factory=list)
    #: Whether an imported roster gave it to them, so that an imported history means them by it too.
    is_imported: bool = False

    def was_held_at(self, entry: int) -> bool:
        return any(first <= entry <= last for first, last in self.spans)


class PastNames:
    """This reads one game's rows and journal, to learn what one user has been called there."""

    def __init__(self, rows: Callable[[str], Iterable[Row]], user_id: int, present_name: str) -> None:
        self._rows, self._user_id = rows, user_id
        self._names: dict[str, _Name] = {}
        self._others: set[str] = set()
        self._own_entries: set[int] = set()
        #: Their `Player` row, if they have one.
        self.player = next((row for row in rows("players") if row["user_id"] == user_id), None)
        #: The changes to `Player` rows that were theirs until then, as (entry number, row id).
        self.own_changes: set[tuple[int, int]] = set()
        self._follow_the_seats()
        for row in rows("mention_names"):
            if row["mention"] == f"<@{user_id}>":
                self._name(row["name"])
            elif re.fullmatch(r"<@\d+>", row["mention"]):
                self._others.add(row["name"])
        if present_name:
            self._name(present_name)

    def held_at(self, entry: int) -> list[str]:
        """Return the names that the person went by during a journal entry."""
        return [name.text for name in self._names.values() if name.was_held_at(entry)]

    def give_to(self, stand_in: StandIn) -> StandIn:
        """Return the stand-in with the names that it replaces everywhere, and those that it replaces only as names."""
        distinctive, ordinary, others = set[str](), set[str](), set(map(fold, self._others))
        writings = list(self._writings(spellings(self._names)))
        for name in (each for each in self._names.values() if fold(each.text) not in others):
            uses = list(self._uses_of(name, writings))
            if any(_makes_a_term_of(name.text, each) for each in uses):
                continue
            if not _is_everyday(name.text) and self._came_with_them(name, uses):
                distinctive.add(name.text)
            elif self._is_only_theirs_in_bold(name, uses):
                ordinary.add(name.text)
        return replace(stand_in, distinctive=distinctive, ordinary=ordinary, others=self._others)

    def _name(self, text: str) -> _Name:
        return self._names.setdefault(text, _Name(text))

    def _follow_the_seats(self) -> None:
        """Go back through the journal to learn who had which name when, since a seat may have changed hands."""
        history = []
        for entry in self._rows("journal"):
            admin = [unescape(each) for each in _ADMIN.findall(entry["story"])[:1]]
            if entry["actor_id"] == self._user_id:
                self._own_entries.add(entry["number"])
                for name in admin:
                    self._name(name).spans.append((entry["number"], inf))
            else:
                self._others.update(admin)
            history += [(entry["number"], *each) for each in entry["detail"].get("changes", ()) if each[0] == "players"]
        players = {row["id"]: row for row in self._rows("players")}
        # For each row that exists at this point, the entry that next changes it.
        until: dict[int, float] = dict.fromkeys(players, inf)
        for number, _, row_id, what, earlier in reversed(history):
            if row_id in until:
                self._note(players[row_id], number, until.pop(row_id))
            players[row_id] = players.get(row_id, {"id": row_id}) | earlier
            if what != "added":
                until[row_id] = number
            if self._is_theirs(players[row_id]):
                self.own_changes.add((number, row_id))
        for row_id, last in until.items():
            self._note(players[row_id], 0, last)

    def _is_theirs(self, player: Row) -> bool:
        """Return whether a `Player` row, as it once stood, is the person, or a seat that was being kept for them."""
        user_id, is_their_row = player.get("user_id") or 0, self.player and player["id"] == self.player["id"]
        return user_id == self._user_id or bool(is_their_row and user_id >= NOBODY)

    def _note(self, player: Row, first: int, last: float) -> None:
        if self._is_theirs(player):
            name = self._name(player["name"])
            name.spans.append((first, last))
            name.is_imported |= player["user_id"] != self._user_id
        else:
            self._others.add(player["name"])

    def _writings(self, pattern: re.Pattern[str]) -> Iterator[_Writing]:
        """Yield each story, and each present or earlier value of a journalled row, in which the pattern is found."""
        journalled = {table for table, model in models_by_table().items() if getattr(model, "journalled", False)}
        tables = journalled - {"players"} | {"games"}
        # For each row, the entry that last wrote each column. The key "" has the one that added it, if not the first.
        written: defaultdict[tuple[str, int], dict[str, int]] = defaultdict(dict)

        def found_in(table: str, row_id: int, row: Row) -> Iterator[_Writing]:
            when = written[table, 0 if table == "games" else row_id]
            for column, value in row.items() if table in tables else ():
                if (text := _text_of(value)) and pattern.search(text):
                    yield _Writing(when.get(column, when.get("", 1)), table, column, text, row)

        for entry in self._rows("journal"):
            if pattern.search(entry["story"]):
                yield _Writing(entry["number"], "journal", "story", entry["story"], {})
            for table, row_id, what, earlier in entry["detail"].get("changes", ()):
                yield from found_in(table, row_id, earlier)
                columns = [""] if what == "added" else earlier
                written[table, 0 if table == "games" else row_id] |= dict.fromkeys(columns, entry["number"])
        for table in tables:
            for row in self._rows(table):
                yield from found_in(table, row["id"], row)

    def _uses_of(self, name: _Name, writings: Iterable[_Writing]) -> Iterator[_Writing]:
        """Yield the writings that have the name, other than in a mention or as part of somebody's longer name."""
        pattern = spellings([name.text])
        known = (*self._names, *self._others)
        longer = spellings([f"@{name.text}", *(e for e in known if pattern.search(e) and not pattern.fullmatch(e))])
        for each in writings:
            text = longer.sub("", each.text)
            if pattern.search(text) and not (name.is_imported and each.row.get("imported")):
                yield each._replace(text=text)

    def _is_their_signature(self, use: _Writing) -> bool:
        """Return whether the bot wrote this of the person's own action. It may name them before they have a seat."""
        is_signed = use.table in {"journal", "games"} or (use.table, use.column) in CREDITS
        return is_signed and use.entry in self._own_entries

    def _came_with_them(self, name: _Name, uses: list[_Writing]) -> bool:
        """Return whether the name was new to the game when they took it, and still theirs when a law first used it."""
        taken = min((first for first, _ in name.spans), default=inf)
        if any(each.entry < taken and not self._is_their_signature(each) for each in uses):
            return False
        in_law = [each.entry for each in uses if each.column in LAW.get(each.table, ())]
        return not in_law or name.was_held_at(min(in_law))

    def _is_only_theirs_in_bold(self, name: _Name, uses: list[_Writing]) -> bool:
        """Return whether the name means the person wherever it is in bold or is a credit. A figure may be a total."""
        bold = f"**{escape(name.text)}**"
        as_name = (each for each in uses if bold in each.text or (each.table, each.column) in CREDITS)
        is_theirs = all(name.was_held_at(each.entry) or self._is_their_signature(each) for each in as_name)
        return is_theirs and not re.search(r"\b\d", name.text)


def _makes_a_term_of(name: str, use: _Writing) -> bool:
    """Return whether this use of a name calls something else by it: a thing, a team, or a value in running effects."""
    if use.table == "things" or (use.column in _TERM_COLUMNS and use.table != "games" and fold(use.text) == fold(name)):
        return True
    if use.column not in {"effects", "source"} or "names" not in use.row or use.row.get("status", "open") != "open":
        return False
    pattern = spellings([name])
    code = _PROSE.sub(lambda found: found[0] if pattern.fullmatch(found[0][1:-1]) else "", use.text)
    is_a_noun = re.search(rf"(?:\b(?:an?|the|each|every)|['’]s) +{pattern.pattern}", code, re.IGNORECASE)
    return bool(is_a_noun or (pattern.search(code) and not use.row["names"].get(fold(name))))
