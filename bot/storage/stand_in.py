"""Rewrites a stored value so that a stand-in's id and name take the place of a person's."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
CREDITS = {("rule_versions", "mover"), ("disputes", "ruled_by"), ("disputes", "superseded")}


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
    #: Those that are replaced only where the bot wrote them as names: in bold, and in `CREDITS`.
    ordinary: Collection[str] = ()
    #: Other people's names, which are kept even if one of the person's is part of them.
    others: Collection[str] = ()

    def as_actor(self, story: str, names: Iterable[str]) -> str:
        """Return the story of the person's own action with the first bold use of each name replaced, which is them."""
        for name in {*names} - {*self.distinctive, *self.ordinary}:
            story = story.replace(f"**{escape(name)}**", f"**{self.name}**", 1)
        return story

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
            case str() if (table, column) in CREDITS and value in {*self.ordinary, *self.distinctive}:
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
        # A key that holds the name is in lower case, and must stay so.
        is_key = found.string == fold(found.string)
        return self.name.lower() if is_key or (found[0].islower() and found[0] not in self.distinctive) else self.name

    @cached_property
    def _own_names(self) -> re.Pattern[str]:
        return spellings(self.distinctive)

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        return spellings([*self.distinctive, *self.others])
