"""Gives the book as it stands or as it once stood, with all that its pages show beside each rule's text."""

from collections import defaultdict
from functools import cached_property

from bot.api import (
    Book,
    Entry,
    Game,
    book_of,
    lawmaking,
    number_order,
    plain_words,
    quote_formatted,
    references,
    render,
    shorten,
)
from cogs.core.rulebook import agreement, fields
from cogs.core.rulebook.moments import Moment
from models import Rule, RuleVersion


def text_of(version: RuleVersion) -> str:
    """Return a version's text with its figures filled in. It is not escaped."""
    return render(version.wording, version.figures)


def quoted(version: RuleVersion) -> str:
    """Return a version's text as a block quote for Discord."""
    return quote_formatted(text_of(version), markdown=version.markdown)


def heading_of(entry: Entry) -> str:
    """Return a rule's number and title as plain text, such as "Rule 7: Fair Play"."""
    return f"Rule {entry.number}" + (f": {entry.title}" if entry.title else "")


class Edition:
    """An edition is the rulebook at one moment, which is now unless `as_of` is given."""

    def __init__(self, game: Game, as_of: Moment | None = None) -> None:
        self.game, self.as_of = game, as_of
        #: The latest version of every rule, in force or not, by the rule's id.
        self.versions = {each.rule_id: each for each in (as_of.versions if as_of else lawmaking.current_versions(game))}
        #: The rules in force.
        self.book = book_of(self.versions.values()) if as_of else game.law.contents

    @property
    def when(self) -> str:
        """Return words such as " as of turn 4" to end a title with, or "" for today's book."""
        is_imported = self.as_of and self.as_of.versions and all(each.imported for each in self.as_of.versions)
        return f" as of {self.as_of.words}{' (imported)' if is_imported else ''}" if self.as_of else ""

    @cached_property
    def gone(self) -> Book:
        """Return the rules that are not in force, as a flat book. In an outline, several may have one number."""
        rows = {
            rule_id: version if self.as_of else self.game.state.need(Rule, rule_id)
            for rule_id, version in self.versions.items()
            if rule_id not in self.book.by_id
        }
        entries = (
            Entry(rule_id, row.shown, row.title, tag=row.tag, fields=row.fields) for rule_id, row in rows.items()
        )
        return Book(tuple(sorted(entries, key=lambda entry: number_order(entry.number))))

    def entry(self, rule_id: int) -> Entry:
        """Return a rule of this edition, in force or not."""
        return self.book.by_id.get(rule_id) or self.gone.by_id[rule_id]

    def text(self, entry: Entry) -> str:
        """Return a rule's text. It is not escaped."""
        return text_of(self.versions[entry.id])

    def name(self, entry: Entry, limit: int = 60) -> str:
        """Return a rule's title, or its first words if it has none, as plain text."""
        if entry.title:
            return shorten(entry.title, limit)
        start, is_markdown = self.text(entry)[: 5 * limit], self.versions[entry.id].markdown
        return shorten(plain_words(self.game, start) if is_markdown else " ".join(start.split()), limit)

    def details(self, entry: Entry) -> list[str]:
        """Return a rule's tag and fields as plain text, such as "%tea" and "power: 3"."""
        # The fields' defaults are a setting, and a setting keeps no history.
        values = entry.fields if self.as_of else fields.shown(self.game, entry.fields)
        return [*([f"%{entry.tag}"] if entry.tag else []), *(f"{name}: {value}" for name, value in values.items())]

    def marks(self, entry: Entry) -> list[str]:
        """Return what a list says beside a rule, such as "⚠️ out of step"."""
        if entry.id not in self.book.by_id:
            event = self.versions[entry.id].event
            return [next((each for each in ("taken over", "switched off") if event.startswith(each)), "repealed")]
        if self.as_of:
            return []
        rule = self.game.state.need(Rule, entry.id)
        # A subrule that refines its parent is listed right below it, and needs no warning.
        applies = {
            "⚠️ suspended": rule.suspended,
            "⚠️ out of step": agreement.disagreement(self.game, rule),
            "⚠️ overridden": any(each.by.parent_id != rule.id for each in agreement.overrides(self.game, rule)),
            "🔒 immutable": rule.immutable,
        }
        return [mark for mark, holds in applies.items() if holds]

    def meant_by(self, name: str) -> Entry | None:
        """Return the rule that a reference to this number or %tag means. It may be a rule that is not in force."""
        if name.startswith("%"):
            return self.book.by_tag.get(name[1:]) or self.gone.by_tag.get(name[1:])
        return self.book.by_number.get(name) or (None if self.book.outline else self.gone.by_number.get(name))

    def _names_in(self, entry: Entry) -> list[str]:
        source = f"{self.text(entry)}\n{self.versions[entry.id].effects}"
        return list(dict.fromkeys(reference.name for reference in references.references_in(source)))

    def cites(self, entry: Entry) -> list[Entry | str]:
        """Return the other rules that a rule's text and effects cite, and each number or %tag that means no rule."""
        if self.book.outline and entry.id not in self.book.by_id:
            # Its references stopped following the outline's numbers when it was repealed.
            return []
        meant = {found.id if (found := self.meant_by(name)) else name: found or name for name in self._names_in(entry)}
        return [each for key, each in meant.items() if key != entry.id]

    @cached_property
    def _citing(self) -> dict[int, list[Entry]]:
        citing = defaultdict(list)
        for entry in self.book.entries:
            for cited in self.cites(entry):
                if isinstance(cited, Entry):
                    citing[cited.id].append(entry)
        return citing

    def cited_by(self, entry: Entry) -> list[Entry]:
        """Return the rules in force that cite a rule."""
        return self._citing.get(entry.id, [])
