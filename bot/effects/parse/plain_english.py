"""Rewrites the English wordings of a test or a sum that have only one meaning, such as `is at least`, into signs.

This is tried only on an expression that makes no sense as it stands, so it changes the meaning of no other.
"""

import re
from collections.abc import Container

from bot.effects.parse.syntax import Phrase

_ORDERS = {
    "at least|no (?:less|fewer) than|(?:greater|more) than or equal to": ">=",
    "at most|no (?:more|greater) than|(?:less|fewer) than or equal to": "<=",
    "(?:greater|more|higher) than|above|over": ">",
    "(?:less|fewer|lower) than|below|under": "<",
    "exactly|equal to": "=",
}
_WORD = r"(?!(?:and|or|not|is|where)\b)[\w']+"
_NAME = rf"{_WORD}(?: {_WORD}){{0,5}}"
#: This is a name or a call, such as `first(words(motto))` or `last(queue)'s name`.
_VALUE = rf"{_NAME}(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)(?:'s {_NAME})?)?"
#: A wording is rewritten only if it is a whole test, since `a + b is even` is not about `b` alone.
_START, _END = r"(^|[(,] ?|\b(?:and|or|not|where) )", r"(?= ?$| ?[),]| (?:and|or|where)\b)"
#: `Ann has no …` is one of these tests, according to whether it names a number, a list or a single thing.
LACKING = ("<= 0", "is empty", "is nothing")
_REWRITES = {
    r"\b(is|are|does|do)n't\b": r"\1 not",
    r"\bare\b": "is",
    r"\bdo(?:es)? not equal\b|\bis not equal to\b": "!=",
    r"\bequals\b": "=",
    r"\bis (not )?(?:among|one of)\b": r"is \1in",
    **{rf"\bis (?:{words})\b": sign for words, sign in _ORDERS.items()},
    **{rf" ha(?:s|ve) (?:{words}) ([\d.]+) ({_NAME}){_END}": rf"'s \2 {sign} \1" for words, sign in _ORDERS.items()},
    rf" (?:has|have|owns) an? ({_NAME}){_END}": r"'s \1 >= 1",
    rf"{_START}({_VALUE}) (?:does not contain) ({_VALUE}){_END}": r"\1not contains(\2, \3)",
    rf"{_START}({_VALUE}) contains ({_VALUE}){_END}": r"\1contains(\2, \3)",
    rf"{_START}({_VALUE}) does not (start|end) with ({_VALUE}){_END}": r"\1not \3s with(\2, \4)",
    rf"{_START}({_VALUE}) (starts|ends) with ({_VALUE}){_END}": r"\1\3 with(\2, \4)",
    rf"{_START}({_NAME}) does not exist{_END}": r"\1not exists(\2)",
    rf"{_START}({_NAME}) exists{_END}": r"\1exists(\2)",
    rf"{_START}({_VALUE}) is even{_END}": r"\1remainder(\2, 2) = 0",
    rf"{_START}({_VALUE}) is odd{_END}": r"\1remainder(\2, 2) = 1",
    rf"{_START}({_NAME}) (not )?in ({_NAME}){_END}": r"\1\2 is \3in \4",
    # Dice are left out, since they would be thrown twice.
    rf"{_START}(?!\d*d\d)({_NAME}) is between (-?[\d.]+) and (-?[\d.]+){_END}": r"\1(\2 >= \3 and \2 <= \4)",
    rf"\bis (not )?vacant{_END}": r"is \1nobody",
    rf"\bis (not )?active{_END}": r"is \1in active players",
    rf"{_START}half of ({_NAME}){_END}": r"\1\2 / 2",
    rf"{_START}([\d.]+%) of ({_NAME}){_END}": r"\1\2 * \3",
    r" plus ": " + ",
    r" minus ": " - ",
    r" divided by ": " / ",
    r"\bno one\b": "nobody",
    r"\ban? random ((?:active )?player)\b": r"random(\1s)",
    r"\bfloor\(": "round down(",
    r"\bceil(?:ing)?\(": "round up(",
}


def _with_flags(text: str, flags: Container[str]) -> str:
    return re.sub(
        rf" is (not )?({_NAME}){_END}",
        lambda found: f"'s {found[2]}{' = no' if found[1] else ''}" if found[2].lower() in flags else found[0],
        text,
    )


def in_signs(phrase: Phrase, flags: Container[str], lacking: str) -> Phrase | None:
    """Return the phrase as the language writes it, or None if there is nothing to rewrite.

    `flags` are the names of yes/no values, with which `Ann is jailed` means `Ann's jailed`. `lacking` is the one of
    `LACKING` that `has no` is to mean.
    """
    quotations: list[str] = []
    pieces, at = [], phrase.start
    for token in phrase.tokens:
        is_quoted = token.type in {"STRING", "VERBATIM", "MENTION"}
        pieces += [" " * (token.start_pos != at), f"_q{len(quotations)}_" if is_quoted else token.replace("’", "'")]
        quotations += [token] if is_quoted else []
        at = token.end_pos or 0
    text = typed = "".join(pieces)
    if re.search(r"_q\d+_", phrase.source[phrase.start : phrase.end]):
        return None
    # A value that players named, such as `active`, goes before any wording of the language's own.
    text = _with_flags(text, flags)
    for pattern, signs in _REWRITES.items():
        text = re.sub(pattern, signs, text, flags=re.IGNORECASE)
    text = re.sub(rf" (?:has|have|owns) no ({_NAME}){_END}", rf"'s \1 {lacking}", text, flags=re.IGNORECASE)
    text = _with_flags(text, flags)
    if text == typed:
        return None
    source = phrase.source[: phrase.start] + re.sub(r"_q(\d+)_", lambda found: quotations[int(found[1])], text)
    return Phrase(source, ()).within(phrase.start, len(source))
