"""Checks quoted text that has expressions in braces, as in "The pot holds {jackpot}"."""

import re
from collections.abc import Callable

from bot.effects import values
from bot.effects.check.compiled import Expression, Frame, quoted
from bot.effects.parse.syntax import Phrase
from bot.effects.variables import LONGEST_TEXT
from bot.text.markdown import shorten
from bot.text.names import fold
from bot.text.refusal import MAX_TEXT, check_length

_BRACES = re.compile(r"\{([^{}]*)\}")


def name_key(variable: str) -> str:
    """Return the key under which a waiting block keeps the name of a variable's thing, in case that is destroyed."""
    return f"\nname of {fold(variable).removeprefix('the ')}"


def apart(string: Phrase, read: Callable[[Phrase], Expression]) -> tuple[str, list[Expression]]:
    """Return a quoted text with `{0}`, `{1}` and so on in place of its expressions, and those expressions."""
    parts: list[Expression] = []

    def numbered(found: re.Match[str]) -> str:
        parts.append(read(string.within(string.start + 1 + found.start(1), string.start + 1 + found.end(1))))
        return f"{{{len(parts) - 1}}}"

    return _BRACES.sub(numbered, string.text), parts


def check(phrase: Phrase, start: int, end: int, read: Callable[[Phrase], Expression], *, is_whole: bool) -> Expression:
    """Check the text between two offsets in the phrase's source. `read` checks each expression in it.

    Unless it `is_whole`, the result is cut short and its fractions are exact, as in the first release.
    """
    text = phrase.source[start:end]
    parts = {
        found.start(): read(phrase.within(start + found.start(1), start + found.end(1)))
        for found in _BRACES.finditer(text)
    }

    if not parts and len(text) <= MAX_TEXT:
        return Expression("text", lambda _: values.Quotation(text), quoted(text))

    # Only a text that is written in sentences gets capitals. Any other may be a label, or a part of a longer one.
    openings = {each.end() for each in re.finditer(r"^|[.!?] +", text)} if text.endswith((".", "!", "?")) else set()

    def fill_in(frame: Frame) -> str:
        def shown(found: re.Match[str]) -> str:
            part = parts[found.start()]
            value = part.run(frame)
            was_called = value is None and frame.variables.get(name_key(found[1]))
            write = values.show if part.type == "number" and is_whole else values.as_text
            words = was_called or write(frame.game, part.type, value)
            is_a_noun = values.is_row(part.type) and part.type != "player"
            return words[:1].upper() + words[1:] if is_a_noun and found.start() in openings else words

        filled = _BRACES.sub(shown, text)
        if not is_whole:
            return shorten(filled, max(LONGEST_TEXT, len(text)))
        check_length(filled, MAX_TEXT, "A text")
        return filled

    return Expression("text", fill_in, quoted(text))
