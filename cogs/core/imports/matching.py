"""Works out which of the game's rules each imported rule is, so that a corrected file changes only what differs."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from rapidfuzz import fuzz

from bot.api import Entry, Game, fold, restructuring
from bot.api.files import FoundRule, Reading
from cogs.core.rulebook.agreement import is_automated
from models import Rule, RuleVersion

#: Two texts that are this alike, out of 100, are wordings of one rule.
_ALIKE = 80
#: The game's rule for each imported rule that it has, by the imported rule's number.
Pairs = dict[str, Rule]


class _Matcher:
    def __init__(self, game: Game, reading: Reading) -> None:
        self._game, self._reading = game, reading
        self._unpaired = {entry.id: entry for entry in game.law.whole().entries}
        by_import = (
            RuleVersion.event == "enacted",
            RuleVersion.reason == (game.citation.reason if game.citation else ""),
        )
        self._imported = {each.rule_id for each in game.state.query(game.state.select(RuleVersion).where(*by_import))}
        self._presets = restructuring.founding_rules(game)
        self.pairs: Pairs = {}

    def pair(self, key: Callable[[Entry], Hashable], check: Callable[[Entry, Entry], bool] = lambda *_: True) -> None:
        """Pair off, in order, the remaining rules that have the same key, unless it is empty or `check` fails."""
        waiting = defaultdict(list)
        for ours in self._unpaired.values():
            waiting[key(ours)].append(ours)
        for theirs in (_as_entry(found) for found in self._reading.entries if found.shown not in self.pairs):
            candidates = waiting[key(theirs)] if key(theirs) else []
            if same := next((each for each in candidates if check(each, theirs)), None):
                candidates.remove(self._unpaired.pop(same.id))
                self.pairs[theirs.number] = self._game.state.need(Rule, same.id)

    def is_prose(self, ours: Entry) -> bool:
        return not is_automated(self._game.state.need(Rule, ours.id))

    def is_copy(self, ours: Entry, theirs: Entry) -> bool:
        """Return whether more than a number or a title in common shows that two rules are one."""
        # A built-in rule may have a group's title by chance. One that the players wrote does not.
        is_the_bots = self._game.state.need(Rule, ours.id).key or ours.id in self._presets
        is_theirs = self._reading.is_export or not is_the_bots
        is_named_alike = is_theirs and ours.title and fold(ours.title) == fold(theirs.title)
        return bool(
            ours.id in self._imported or is_named_alike or fuzz.ratio(ours.text, theirs.text, score_cutoff=_ALIKE)
        )

    def may_replace(self, ours: Entry, theirs: Entry) -> bool:
        return self.is_prose(ours) or self.is_copy(ours, theirs)


def _as_entry(found: FoundRule) -> Entry:
    return Entry(0, found.shown, found.own_title, found.text, tag=found.tag)


def by_number(game: Game, reading: Reading) -> Pairs:
    """Pair the rules of a book with fixed numbers. A rule that the bot enforces pairs only with a copy of itself."""
    matcher = _Matcher(game, reading)
    matcher.pair(lambda each: each.number, matcher.may_replace)
    matcher.pair(
        lambda each: fold(each.title), lambda ours, new: not matcher.is_prose(ours) and matcher.is_copy(ours, new)
    )
    return matcher.pairs


def by_content(game: Game, reading: Reading) -> Pairs:
    """Pair the rules of an outline, where a number is the weakest sign, since one new rule shifts many."""
    matcher = _Matcher(game, reading)
    matcher.pair(lambda each: (each.number, each.title, each.text))
    matcher.pair(lambda each: each.tag, matcher.may_replace)
    matcher.pair(lambda each: (each.title, each.text))
    matcher.pair(lambda each: fold(each.title), matcher.may_replace)
    matcher.pair(lambda each: each.text)
    matcher.pair(lambda each: each.number, matcher.is_copy)
    return matcher.pairs
