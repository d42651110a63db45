"""Swaps one word for another in a rule's wording, for a game that renames its terms."""

import re
from collections.abc import Mapping

from bot.text.markdown import plural_of

#: Placeholders, code, tags, mentions and addresses are names that must stay as they are.
_VERBATIM = r"\{[^{}\s]*\}|`[^`\n]*`|%[\w-]+|<[^<>\s]*>|https?://\S+"
_STARTS_A_SENTENCE = re.compile(r"(?:\A|[.!?\n])[\s*_>#“\"(-]*\Z")
#: Matches the start of a word that takes "an", which goes by its sound.
TAKES_AN = re.compile(r"(?!uni|us[eu]|eu|one\b)[aeiou]|heir|hono|hour", re.IGNORECASE)


def swap(text: str, words: Mapping[str, str]) -> str:
    """Replace each whole word, in any case, with its new one. Plurals, capitals and "a" or "an" follow."""
    forms = {form(old).lower(): (old, form(new)) for form in (plural_of, str) for old, new in words.items()}
    either = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))

    def replacement(found: re.Match[str]) -> str:
        if not found["word"] or found["word"].lower() not in forms:
            return found[0]
        old, new = forms[found["word"].lower()]
        opens = _STARTS_A_SENTENCE.search(text[max(found.start("word") - 20, 0) : found.start("word")])
        if found["word"][0].isupper() and (old[0].islower() or opens):
            new = new[0].upper() + new[1:]
        return f"{found['a']}{'n' if TAKES_AN.match(new) else ''}{found['gap']}{new}" if found["a"] else new

    pattern = rf"{_VERBATIM}|\b(?:(?P<a>a)n?(?P<gap>\s+))?(?P<word>{either})\b"
    return re.sub(pattern, replacement, text, flags=re.IGNORECASE) if words else text


def appears(text: str, word: str) -> bool:
    """Return whether `swap` would find the word in the text."""
    return swap(text, {word: "\0"}) != text
