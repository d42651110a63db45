"""Checks the rules that were read for the signs that a misreading leaves, whatever the file's format was."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.archive.rulebooks.reading import REPEALED, FoundRule
from bot.text.markdown import echo, listing

#: Matches a number that starts a line or a sentence, and that is set off from the words after it.
_A_START = re.compile(
    r"(?m)(?:^[^\w\n]{0,6}|(?<=[.!?] )|(?<= )\")(?P<named>(?i:rule|law|article) #?)?"
    r"(?P<number>\d{1,6})(?:[-/]\d+|[A-Z])?"
    r"(?:[.:)\]*_]+ *[^\s\d]|(?:$|(?= ))\W{1,6}[A-Z])"
)
_OF_HISTORY = re.compile(
    r"(?im)^[^\w\n]{0,6}(?:history\b|(?:last )?(?:enacted|amended|adopted|created|modified|proposed)(?:\(\d+\))?"
    r"(?::| (?:by|on|in)\b))"
)
_OF_REPEAL = re.compile(rf"(?im)(?:^[^\w\n]{{0,6}}|\. [(\[])(?:{REPEALED})(?:[^\w\n]*$|:? (?:by|on|in)\b)")
_NOT_IN_FORCE = re.compile(rf"(?i)\b(?:{REPEALED}|rejected|failed|drafts?|proposed|pending|no longer|old)\b")


def doubts_about(rules: list[FoundRule]) -> Iterator[str]:
    """Yield a sentence for each sign that these rules are not the ones that the file means."""
    numbers = {rule.shown for rule in rules}
    if hosts := [(rule, start) for rule in rules if (start := _start_of_another(rule, numbers))]:
        rule, start = hosts[0]
        others = f" So may {_named([each for each, _ in hosts[1:]])}." if hosts[1:] else ""
        yield f"Rule {rule.shown} may have another rule inside its text: {echo(start, 50)}.{others}"
    longest = max(rules, key=lambda rule: len(rule.text))
    if len(longest.text) > max(2_000, 0.7 * sum(len(rule.text) for rule in rules)):
        yield f"Rule {longest.shown} has most of the book's text, so it may be several rules."
    if len(brief := [rule for rule in rules if len(rule.text) < 25 and rule.text[-1] != "."]) * 2 > len(rules) > 3:
        yield f"Most of the rules are only a few words, such as {echo(brief[0].text)}. They may be contents or names."
    title, alike = Counter(rule.title for rule in rules).most_common(1)[0]
    if title and alike * 2 > len(rules) > 3:
        yield f"Most of the rules have the same title, {echo(title)}. It may be a label within each rule."
    if len(dated := [rule for rule in rules if _OF_HISTORY.search(rule.text)]) * 2 > len(rules) > 2:
        yield f"The history of {_named(dated)} seems to be in the text."
    if gone := [rule for rule in rules if _OF_REPEAL.search(rule.text)]:
        yield f"The text of {_named(gone)} speaks of its repeal, but it is read as in force."
    if filed := [rule for rule in rules if _NOT_IN_FORCE.search(rule.fields.get("category", ""))]:
        yield f"What is under {echo(filed[0].fields['category'])} is read as in force: {_named(filed)}."
    if sum("immutable" in rule.text.lower() for rule in rules) > 1 and not any(rule.immutable for rule in rules):
        yield "The book speaks of immutable rules, but none is marked as one. A heading “Immutable Rules” marks them."


def _start_of_another(rule: FoundRule, numbers: set[str]) -> str:
    """Return the words in a rule's text that look like the start of a rule which the book lacks, or ""."""
    seen = set()
    for found in _A_START.finditer(rule.text):
        number, starts_a_line = int(found["number"]), rule.text[found.start() - 1 : found.start()] in {"", "\n"}
        is_next = rule.shown.isdecimal() and number == rule.number + 1
        is_alike = starts_a_line and (found["named"] or (rule.number >= 100 and 100 <= number < rule.number + 500))
        # An item that follows the one before it is part of a list, unless it is too high for any list.
        is_suspect = starts_a_line and 100 < number < 1000 if number - 1 in seen else is_next or is_alike
        if is_suspect and str(number) not in numbers:
            return rule.text[found.start() :][:100]
        seen.add(number)
    return ""


def _named(rules: list[FoundRule]) -> str:
    return f"{'rules' if rules[1:] else 'rule'} {listing((rule.shown for rule in rules), most=5)}"
