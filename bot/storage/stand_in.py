"""Rewrites a stored value so that a stand-in's id and name take the place of a person's.

People choose their own names, so a name may be a word of the rules or a value that the bot stores, such as "open".
Replacing that everywhere would amend the game. Such a name is replaced only where the bot wrote it as a name.
"""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from bot.text.markdown import escape
from bot.text.names import fold

#: These columns hold what players voted on or wrote into the rules.
LAW = {
    "rules": ("title", "agreed"),
    "rule_versions": ("title", "wording", "effects"),
    "proposals": ("title", "text", "effects", "changes"),
    "pending": ("source",),
    "things": ("key", "name", "plural"),
    "settings": ("value",),
}
#: In these columns, a whole value is somebody's name.
_NAMING = {("rule_versions", "mover"), ("disputes", "ruled_by"), ("disputes", "superseded")}


@cache
def _words_of_the_bot() -> frozenset[str]:
    """Return every word in the bot's own source, which includes each keyword and each value that it stores."""
    paths = (path for package in ("bot", "cogs", "models") for path in Path(str(files(package))).rglob("*"))
    texts = (path.read_text(encoding="utf-8") for path in paths if path.suffix in {".py", ".toml", ".lark"})
    return frozenset(word for text in texts for word in re.findall(r"[^\W_]+", text.casefold()))


def is_ordinary(name: str) -> bool:
    """Return whether a name is made only of figures, very short words, and words that the bot itself uses."""
    words = re.findall(r"[^\W_]+", fold(name))
    return all(len(word) < 3 or re.fullmatch(r"d?\d.*", word) or word in _words_of_the_bot() for word in words)


def spellings(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these names as whole words: as typed, as Markdown, as they are compared, and as JSON."""
    forms = {form for name in names for form in (name, escape(name), fold(name), json.dumps(name)[1:-1]) if form}
    longest_first = "|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)


@dataclass(frozen=True)
class StandIn:
    """A stand-in takes one person's place in one game."""

    real_id: int
    user_id: int
    #: This is one word, so that it can stand in effects wherever a name did.
    name: str
    #: The person's names that are replaced wherever they stand.
    distinctive: Collection[str] = ()
    #: Those that are replaced only where the bot wrote them as names.
    ordinary: Collection[str] = ()
    #: Other people's names, which are kept even if one of the person's is part of them.
    others: Collection[str] = ()

    def also_called(self, names: Iterable[str]) -> Self:
        return replace(self, ordinary={*self.ordinary, *names})

    def may_be_in(self, value: object) -> bool:
        """Return False if `rewrite` would surely change nothing in the value. This is much quicker."""
        text = repr(value).lower()
        return any(clue in text for clue in self._clues)

    @cached_property
    def _clues(self) -> set[str]:
        """Return the id, and from each name the longest run of characters that no way of spelling it escapes."""
        names = (form for name in (*self.distinctive, *self.ordinary) for form in (name.lower(), fold(name)))
        return {str(self.real_id), *(max(re.findall(r"[a-z0-9]*", name), key=len) for name in names)}

    def rewrite(self, table: str, column: str, value: Any) -> Any:
        """Return a column's value, which may be JSON, with the stand-in in the person's place."""
        match value:
            case str() if (table, column) in _NAMING and value in {*self.ordinary, *self.distinctive}:
                return self.name
            case str():
                return self._in_text(value, is_law=column in LAW.get(table, ()))
            case list():
                return [self.rewrite(table, column, each) for each in value]
            case dict():
                return {
                    self.rewrite(table, column, key): self.rewrite(table, column, each) for key, each in value.items()
                }
        return self.user_id if value == self.real_id else value

    def _in_text(self, text: str, *, is_law: bool) -> str:
        if str(self.real_id) in text:
            text = re.sub(rf"(?<!\d){self.real_id}(?!\d)", str(self.user_id), text)
        for name in () if is_law else self.ordinary:
            text = text.replace(f"**{escape(name)}**", f"**{self.name}**")
        return self._any_name.sub(self._for_name, text) if self._own_names.search(text) else text

    def _for_name(self, found: re.Match[str]) -> str:
        if not self._own_names.fullmatch(found[0]):
            return found[0]
        # A name that is stored as a key is in lower case, and must stay so.
        is_key = found[0] == found.string and found[0] == fold(found[0])
        return self.name.lower() if is_key or (found[0].islower() and found[0] not in self.distinctive) else self.name

    @cached_property
    def _own_names(self) -> re.Pattern[str]:
        return spellings(self.distinctive)

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        return spellings([*self.distinctive, *self.others])
