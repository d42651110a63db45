"""Guesses which of a group's rules is about the same thing as each rule that the preset came with."""

import math
import re
from collections import Counter
from collections.abc import Collection

from bot.api import Game, restructuring
from cogs.core.rulebook.agreement import is_automated
from models import Rule

#: A pair is suggested if it is this alike. Below it, real rulebooks gave pairs that shared only a word of the title.
_ENOUGH = 0.4
#: A word of the title counts this many times.
_TITLE = 4
Vector = dict[str, float]


class Likeness:
    """This compares the preset's automated rules with the group's prose ones, by the rarer words that they share."""

    def __init__(self, game: Game) -> None:
        founding, book = restructuring.founding_rules(game), game.law.book()
        self.presets = [rule for rule in book if rule.id in founding and is_automated(rule)]
        texts = game.law.whole().by_id
        self.own = [rule for rule in book if not is_automated(rule) and rule.id not in founding and texts[rule.id].text]
        words = {rule: _stems(f"{rule.title} " * _TITLE + texts[rule.id].text) for rule in (*self.presets, *self.own)}
        spread = Counter(stem for each in words.values() for stem in each)
        self._vectors = {
            rule: _unit(
                {stem: (1 + math.log(times)) * math.log(len(words) / spread[stem]) for stem, times in each.items()}
            )
            for rule, each in words.items()
        }

    def score(self, preset: Rule, own: Rule) -> float:
        theirs = self._vectors[own]
        shared = sum(weight * theirs.get(stem, 0) for stem, weight in self._vectors[preset].items())
        titles = set(_stems(preset.title)), set(_stems(own.title))
        overlap = len(titles[0] & titles[1]) / max(len(titles[0] | titles[1]), 1)
        return shared + overlap / 3 + (0.1 if titles[0] and titles[0] <= titles[1] else 0)

    def nearest(self, preset: Rule) -> list[Rule]:
        return sorted(self.own, key=lambda own: -self.score(preset, own))

    def suggested(self, kept: Collection[str] = ()) -> dict[Rule, Rule]:
        """Return the group's likely rule for each of the preset's whose id is not in `kept`. None is used twice."""
        scored = [(self.score(preset, own), preset, own) for preset in self.presets for own in self.own]
        pairs: dict[Rule, Rule] = {}
        for score, preset, own in sorted(scored, key=lambda each: -each[0]):
            if score >= _ENOUGH and preset not in pairs and own not in pairs.values():
                pairs[preset] = own
        return {preset: pairs[preset] for preset in self.presets if preset in pairs and str(preset.id) not in kept}


def _stems(text: str) -> Counter[str]:
    words = re.findall(r"[^\W\d_]{3,}|\d+", text[:3_000].lower())
    return Counter(re.sub(r"^in(?=act)|(?<=...)(ing|ity|ed|es|e|s)$", "", word)[:6] for word in words)


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values()) or 1
    return {stem: weight / length for stem, weight in vector.items()}
