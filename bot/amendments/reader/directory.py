"""Finds the rules that a proposal's citations mean, as its author saw the book."""

from rapidfuzz import fuzz, process

from bot.amendments.applying import Draft, name_of
from bot.amendments.book import Entry, number_order
from bot.amendments.reader.cursor import Allowance
from bot.amendments.reader.syntax import Citation
from bot.text.markdown import echo, listing
from bot.text.names import fold
from bot.text.refusal import MAX_TITLE, Refusal

#: A title given beside a number must be this like the rule's own, out of 100.
_LIKENESS = 85


def _key(title: str) -> str:
    return fold(title[: 2 * MAX_TITLE].strip("*_'‘’`\"“”")).rstrip(".,:;").removeprefix("the ")


class Directory:
    """A directory knows each rule by its names in the book, and by those that the proposal has given it so far."""

    def __init__(self, draft: Draft, allowance: Allowance) -> None:
        self.draft, self._allowance = draft, allowance
        self._numbers: dict[str, int] = {}
        self._tags: dict[str, int] = {}
        self._titles: dict[str, set[int]] = {}
        #: The names of the fields that a proposal can set.
        self.fields = {"power"}
        #: The rules that the last instruction was about. None before the first; empty if they were not found.
        self.named: list[int] | None = None
        #: The rule that the proposal enacted last.
        self.made: int | None = None
        for entry in draft.book.entries:
            self.learn(entry)

    def learn(self, entry: Entry, number: str = "") -> None:
        """Record a rule's names. A number that the author saw in the book goes on meaning the rule that had it."""
        self._numbers.setdefault(number or entry.number, entry.id)
        self._tags[entry.tag] = entry.id
        self._titles.setdefault(_key(entry.title), set()).add(entry.id)
        self.fields.update(entry.fields)

    def has_tag(self, tag: str) -> bool:
        return tag in self._tags

    def has_title(self, title: str) -> bool:
        return bool(key := _key(title)) and key in self._titles

    def is_titled(self, citation: Citation, title: str) -> bool:
        """Return whether the rule with the citation's number or tag has this title, or nearly."""
        rule = self._numbers.get(citation.number) if citation.number else self._tags.get(citation.tag)
        return rule is not None and self._fits(rule, title)

    def _fits(self, rule: int, title: str) -> bool:
        key = _key(title)
        versions = (self.draft.entries.get(rule), self.draft.book.by_id.get(rule))
        own = [_key(entry.title) for entry in versions if entry]
        return key in own or (key not in self._titles and any(fuzz.ratio(key, each) >= _LIKENESS for each in own))

    def find_all(self, citations: list[Citation]) -> list[Entry]:
        """Return the rules cited, each once. Refuse if one is missing, ambiguous, or named in ways that disagree."""
        return [
            self.draft.entry(rule) for rule in dict.fromkeys(rule for each in citations for rule in self._ids(each))
        ]

    def find(self, citation: Citation) -> Entry:
        first, *others = self.find_all([citation])
        if others:
            raise Refusal("That names several rules, where there must be one.")
        return first

    def _ids(self, citation: Citation) -> list[int]:
        if citation.pronoun:
            made = [] if self.made is None else [self.made]
            if rules := made if citation.pronoun == "made" else self.named:
                return rules
            raise Refusal("I can't tell which rule that means. Give its number or its title.")
        if citation.through:
            return self._range(citation)
        return [self._by_number_or_tag(citation) if citation.number or citation.tag else self._by_title(citation.title)]

    def _range(self, citation: Citation) -> list[int]:
        book = self.draft.book
        self._allowance.spend(20 * len(book.entries))
        ends = [self.draft.entry(self._by_number(each)) for each in (citation.number, citation.through)]
        low, high = number_order(citation.number), number_order(citation.through)
        rules = [each.id for each in book.children(ends[0].parent) if low <= number_order(each.number) <= high]
        if not rules or ends[0].parent != ends[1].parent:
            raise Refusal(f"I can't tell which rules run from {citation.number} to {citation.through}. List them.")
        return rules

    def _by_number(self, number: str) -> int:
        if number not in self._numbers:
            raise Refusal(f"There is no rule {number}.")
        return self._numbers[number]

    def _by_number_or_tag(self, citation: Citation) -> int:
        if citation.tag and citation.tag not in self._tags:
            raise Refusal(
                f"No rule has the tag {echo('%' + citation.tag)}.{self._hint(citation.tag, list(self._tags))}"
            )
        rule = self._by_number(citation.number) if citation.number else self._tags[citation.tag]
        entry = self.draft.entry(rule)
        if citation.tag and self._tags[citation.tag] != rule:
            other = name_of(self.draft.entry(self._tags[citation.tag]))
            raise Refusal(f"The tag {echo('%' + citation.tag)} belongs to {other}, not rule {citation.number}.")
        if citation.title and not self._fits(rule, citation.title) and (entry.title or self.has_title(citation.title)):
            has = f"is {echo(entry.title)}" if entry.title else "is blank"
            raise Refusal(
                f"The title of {name_of(entry)} {has}, not {echo(citation.title)}. Check which rule you mean."
            )
        return rule

    def _by_title(self, title: str) -> int:
        known = self._titles.get(_key(title), set()) if _key(title) else set()
        self._allowance.spend(10 * len(known))
        if not known:
            titles = [entry.title for entry in self.draft.entries.values()]
            raise Refusal(f"There is no rule called {echo(title)}.{self._hint(title, titles)}")
        in_force = known & self.draft.entries.keys()
        exact = {rule for rule in in_force if fold(self.draft.entries[rule].title) == fold(title)}
        rules = sorted(exact or in_force or known)
        if len(rules) > 1:
            names = listing((name_of(self.draft.entry(rule)) for rule in rules[:10]), "or")
            raise Refusal(f"{echo(title)} could be {names}. Give its number.")
        return rules[0]

    def _hint(self, typed: str, names: list[str]) -> str:
        self._allowance.spend(10 * len(names))
        nearest = process.extractOne(typed[:MAX_TITLE], names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
        return f" Did you mean {echo(nearest[0])}?" if nearest else ""
