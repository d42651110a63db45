"""Says what the import of a rulebook read, and what it changed of the game's own rules."""

from bot.api import Game, count, escape, listing, quote_formatted, shorten
from bot.api.files import FoundRule, Reading
from cogs.core.rulebook import agreement
from cogs.core.rulebook.rules import several
from models import Rule


def summary(reading: Reading) -> list[str]:
    """Return how many rules were read, and the first and the last of them."""

    def sample(which: str, found: FoundRule) -> str:
        title = f": {escape(found.own_title)}" if found.own_title else ""
        text = quote_formatted(shorten(" ".join(found.text.split()), 300), markdown=found.markdown)
        return f"{which}, **rule {found.shown}**{title}\n{text}\n"

    immutable, headings = sum(found.immutable for found in reading.rules), len(reading.entries) - len(reading.rules)
    counts = [f"**{count(len(reading.rules), 'rule')}**", *([f"of which {immutable} immutable"] if immutable else [])]
    counts += [f"and {count(headings, 'heading')} with no text"] if headings else []
    last = [sample("Last", reading.rules[-1])] if reading.rules[1:] else []
    return [f"{', '.join(counts)}.\n", sample("First", reading.rules[0]), *last]


def _details(rule: Rule) -> tuple[object, ...]:
    return rule.shown, rule.parent_id, rule.position, rule.title, rule.tag, dict(rule.fields), rule.immutable


class Before:
    """This remembers the game's rules and settings as they were before an import."""

    def __init__(self, game: Game) -> None:
        self._game, self._book = game, game.law.whole()
        self._numbers = {rule: rule.shown for rule in game.state.all(Rule)}
        self._details = {rule: _details(rule) for rule in game.law.book()}
        self._settings = {key: game.settings.stored(key) for key in game.settings.in_play()}

    def report(self, paired: list[Rule], added: int) -> list[str]:
        """Announce the import, and return its preview's lines. `paired` are the game's rules that the file has."""
        game, now = self._game, self._game.law.whole()
        reworded = [rule for rule in paired if now.by_id[rule.id].text != self._book.by_id[rule.id].text]
        rest = [rule for rule in paired if now.by_id[rule.id].text == self._book.by_id[rule.id].text]
        altered = [rule for rule in rest if _details(rule) != self._details[rule]]
        game.say(f"📜 {count(added, 'rule')} added{f', and {len(reworded)} reworded' if reworded else ''}.")
        lines = [f"⚠️ This replaces the wording of {several(reworded)}."] if reworded else []
        lines += [
            f"⚠️ `{key}` changes from {escape(was)} to {escape(game.settings.stored(key))}."
            for key, was in self._settings.items()
            if was != game.settings.stored(key)
        ]
        if out_of_step := [rule for rule in reworded if agreement.disagreement(game, rule)]:
            lines.append(f"⚠️ The bot does not follow the new words of {several(out_of_step)}.")
        if altered:
            lines.append(f"⚠️ This changes the number, place, title, tag, fields or mutability of {several(altered)}.")
        if unchanged := len(rest) - len(altered):
            lines.append(f"The game already has {unchanged} of them, word for word.")
        return [*lines, *self._moved_aside(set(paired))]

    def _moved_aside(self, paired: set[Rule]) -> list[str]:
        others = (rule for rule in self._numbers if rule not in paired and self._numbers[rule] != rule.shown)
        moves = [f"{self._numbers[rule]} as {rule.shown}" for rule in others]
        if not moves:
            return []
        renumbers = f"renumbers {'rules' if moves[1:] else 'rule'} {listing(moves, most=12)}"
        # An outline announces its new numbers by itself.
        if not self._game.record.outline:
            self._game.say(f"To make way, the game {renumbers}.")
        return [f"⚠️ The game's own rules have some of those numbers. They stay, and it {renumbers}."]
