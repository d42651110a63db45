"""Keeps the numbers that new rules get in a rehearsal off a proposal's post, since another rule may take them first."""

import re
from collections.abc import Callable

from bot.api import MAX_TITLE, NUMBER, Game, echo, references
from models import Rule

#: This finds a passage in quotes or in code, which is its author's, or else the bot's mention of one or more rules.
_MENTION = re.compile(rf"“[^”]*”|`[^`]*`|\b([Rr])ule(s?) ({NUMBER}(?:(?:, | and ){NUMBER})*)\b(, “[^”]*”,?)?")


def naming_by_title(game: Game, last_id: int, effects: str) -> Callable[[str], str]:
    """Return a function that rewrites a line to name each rule that is newer than `last_id` by its title.

    A number that the author wrote in `effects` stays, since it means whichever rule has it when they run.
    """
    rules = game.state.all(Rule)
    new = {rule.shown: echo(rule.title, MAX_TITLE) if rule.title else "" for rule in rules if rule.id > last_id}
    # In an outline, a new rule shares its number with an old one until the proposal is over.
    taken = {rule.shown for rule in rules if rule.id <= last_id and not rule.repealed}
    written = {reference.name for reference in references.references_in(effects)}

    def rewrite(found: re.Match[str]) -> str:
        initial, plural, numbers, after = found.groups("")
        if plural:
            guessed = {number: title or "a new one" for number, title in new.items() if number not in taken | written}
            return f"{initial}ules {re.sub(NUMBER, lambda each: guessed.get(each[0], each[0]), numbers)}{after}"
        has_its_title = bool(after) and after.strip(", ") == new.get(numbers)
        if numbers not in new or numbers in written or (numbers in taken and not has_its_title):
            return found[0]
        return f"{'T' if initial == 'R' else 't'}he new rule {new[numbers]}".strip() + ("" if has_its_title else after)

    return lambda line: _MENTION.sub(rewrite, line) if new else line
