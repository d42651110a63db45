"""Writes text for people in Discord's Markdown. Pass whatever a player typed through `escape`, `quote` or `code`."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache
from typing import Literal, Protocol

_LINK_OR_MARKUP = re.compile(
    r"(?P<link>https?://[A-Za-z0-9][\w.\-/%?=&#+:]*[A-Za-z0-9/](?![^\s.,)]))|[\\*_~`|<>\[\]#]|^[ \t]*-", re.MULTILINE
)
_ESCAPED = re.compile(r"\\([\\*_~`|<>\[\]#.):-])")
#: Matches control characters, lone surrogates, byte order marks, and the marks that make text run backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")
#: Matches the number of a list's item, with its indentation, and then the full stop or bracket.
_ITEM_NUMBER = re.compile(r"^( *[0-9]+)([.)])(?= |$)", re.MULTILINE)
ZERO_WIDTH = "\u200b"


class Named(Protocol):
    @property
    def name(self) -> str: ...


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Return the text in a normal form of Unicode.

    A run of accents takes time in the square of its length, so long text is done in pieces, cut at spaces if possible.
    """
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in re.findall(r"(?s).{1,200}(?!\S)|.{200}", text))


def tidy(text: str) -> str:
    """Return typed text as it should be stored: in NFC, with plain line ends, and with nothing unprintable or any outer
    space.
    """
    return _UNPRINTABLE.sub("", "\n".join(normalized("NFC", text).splitlines())).strip()


def one_line(text: str) -> str:
    """Return the text tidied and on one line, with single spaces between its words."""
    return " ".join(tidy(text).split())


def escape(text: str) -> str:
    """Return Markdown that shows the text as it was typed and pings nobody. Web links stay clickable."""

    def defuse(found: re.Match[str]) -> str:
        return found[0] if found["link"] else f"{found[0][:-1]}\\{found[0][-1]}"

    return defuse_pings(_LINK_OR_MARKUP.sub(defuse, text))


def defuse_pings(text: str) -> str:
    return re.sub(r"@(?=everyone|here|[!&]?\d)", f"@{ZERO_WIDTH}", text)


def keep_numbers(markdown: str) -> str:
    """Keep Discord from taking numbered lines for a list, since it would show "1. 2. 4." as "1. 2. 3."."""
    return _ITEM_NUMBER.sub(r"\1\\\2", markdown)


def unescape(markdown: str) -> str:
    """Return Markdown as plain text, without its escapes or bold marks, for labels, files and the terminal."""
    unbolded = re.sub(r"\\.|\*\*", lambda found: "" if found[0] == "**" else found[0], markdown)
    return _ESCAPED.sub(r"\1", unbolded).replace(ZERO_WIDTH, "")


def set_off(markdown: str) -> str:
    """Return Markdown as a block quote whose lines keep their numbers. For a player's words, use `quote`."""
    numbers = [found[1] for found in _ITEM_NUMBER.finditer(markdown)]
    if numbers != [str(place) for place in range(1, len(numbers) + 1)] and "```" not in markdown:
        markdown = keep_numbers(markdown)
    return "\n".join(f"> {line or ZERO_WIDTH}" for line in markdown.split("\n"))


def quote(text: str) -> str:
    """Return a player's words escaped and as a block quote, so that no line can pass for the bot's own."""
    return set_off(escape(text))


def code(text: str) -> str:
    """Return the text in a code block that it can't break out of or ping from."""
    return "```\n" + text.replace("`", f"`{ZERO_WIDTH}").replace("@", f"@{ZERO_WIDTH}") + "\n```"


def shorten(text: str, limit: int) -> str:
    """Return the text cut to at most `limit` characters, with an ellipsis if it was cut."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def echo(text: str, limit: int = 60) -> str:
    """Return typed text for use inside a sentence: on one line, shortened, escaped and in quotation marks."""
    return f"“{escape(shorten(' '.join(text.split()), limit))}”"


def who(named: Named) -> str:
    """Return the name of a player, or of anything else with a `name`, escaped and in bold."""
    return f"**{escape(named.name)}**"


def listing(words: Iterable[str], last: str = "and", *, most: int | None = None) -> str:
    """Join words as in "a, b and c", or past `most` of them as in "a, b and 5 more". It escapes nothing."""
    every = list(words) or [""]
    *first, final = every if most is None or len(every) <= most else [*every[:most], f"{len(every) - most} more"]
    return f"{', '.join(first)} {last} {final}" if first else final


def everyone(named: Iterable[Named]) -> str:
    """Return the names of several players as in "**Ann** and **Bob**"."""
    return listing(who(each) for each in named)


def each_of(words: Iterable[str]) -> str:
    """Return "Ann" or "each of Ann and Bob", for a sentence whose amount applies to each of them."""
    listed = list(words)
    return f"each of {listing(listed)}" if len(listed) > 1 else listing(listed)


def figure(number: Fraction | int) -> str:
    """Write a number exactly: as a decimal if nine places are enough, and otherwise as a fraction."""
    if number.denominator == 1:
        return str(number.numerator)
    for places in range(1, 10):
        scaled = abs(number) * 10**places
        if scaled.denominator == 1:
            whole, part = divmod(scaled.numerator, 10**places)
            return f"{'-' if number < 0 else ''}{whole}.{part:0{places}}"
    return str(number)


def readable(number: Fraction | int) -> str:
    """Write a number for people to read: as `figure` does if that is short, and otherwise rounded, as in "≈28.243"."""
    if number.denominator <= 10_000:
        return figure(number)
    near = round(Fraction(number), 4 if abs(Fraction(number)) * 100 >= 1 else 9)
    return figure(number) if near == number else f"≈{figure(near)}"


_IRREGULAR_PLURALS = {
    **{
        noun: noun.removesuffix("e")[:-1] + "ves" for noun in ("knife", "life", "wife", "leaf", "loaf", "thief", "calf")
    },
    **{
        noun: noun[:-1] + "ves"
        for noun in ("half", "elf", "shelf", "wolf", "werewolf", "dwarf", "scarf", "hoof", "sheaf")
    },
    **{noun: noun + "es" for noun in ("potato", "tomato", "hero", "echo", "veto", "torpedo", "volcano", "domino")},
    **{noun: noun + "s" for noun in ("monarch", "oligarch", "patriarch", "matriarch", "epoch", "stomach", "tech")},
    **{
        noun: noun
        for noun in ("sheep", "deer", "fish", "moose", "bison", "salmon", "aircraft", "spacecraft", "species")
    },
    **{f"{stem}man": f"{stem}men" for stem in ("", "wo", "hench", "snow", "chair", "fisher", "police", "gentle")},
    **{"child": "children", "person": "people", "mouse": "mice", "goose": "geese", "ox": "oxen", "die": "dice"},
    **{"foot": "feet", "tooth": "teeth", "cactus": "cacti", "fungus": "fungi", "crisis": "crises", "quiz": "quizzes"},
}
_IRREGULAR_SINGULARS = {plural: noun for noun, plural in _IRREGULAR_PLURALS.items()}
#: These are singular, though they end as "menus" does.
_ENDS_IN_US = re.compile(r"(?i)\b(foc|bon|stat|vir|cact|fung|cens|camp|circ|lot|nex|surpl|octop|walr)us(es)?$")
#: The word that takes the plural is the one before "of", as in "Potions of Luck", or else the last.
_HEAD_WORD = re.compile(r"\w+(?= of )|\w+$", re.IGNORECASE)


def _inflect(noun: str, irregular: dict[str, str], regular: Callable[[str], str]) -> str:
    def inflected(head: re.Match[str]) -> str:
        word = irregular.get(head[0].lower())
        return regular(head[0]) if word is None else head[0][0] + (word.upper() if head[0].isupper() else word)[1:]

    return _HEAD_WORD.sub(inflected, noun, count=1) if _HEAD_WORD.search(noun) else regular(noun)


def regular_plural_of(noun: str) -> str:
    """Return the plural that the usual rules of spelling give, even for a noun such as "knife"."""
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search(r"(s|x|z|ch|sh)$", noun) else "s")


@lru_cache(maxsize=1024)
def plural_of(noun: str) -> str:
    """Return the English plural of a noun. The common irregular nouns are known."""
    return _inflect(noun, _IRREGULAR_PLURALS, regular_plural_of)


def singulars_of(noun: str) -> list[str]:
    """Return the nouns that this may be the plural of, likeliest first, or the noun itself if it is no plural.

    There may be several, because spelling alone can't tell "bonuses" from "houses".
    """
    irregular = _inflect(noun, _IRREGULAR_SINGULARS, str)
    if irregular != noun:
        return [irregular]
    if not noun.endswith("s") or noun.endswith("ss"):
        return [noun]
    guesses = (
        [noun[:-3] + "y", noun[:-2], noun[:-1]] if re.search(r"(i|ss|x|ch|sh|nus)es$", noun) else [noun[:-1], noun[:-2]]
    )
    found = [each for each in guesses if regular_plural_of(each) == noun] or [noun]
    # The other guesses stay, since stored effects may use them.
    return list(dict.fromkeys([noun[: known.end(1) + 2], *found])) if (known := _ENDS_IN_US.search(noun)) else found


def count(number: Fraction | int, noun: str) -> str:
    """Return a number with its noun, as in "1 point" or "2.5 points"."""
    return f"{figure(number)} {noun if number == 1 else plural_of(noun)}"


def span(length: timedelta) -> str:
    """Write a length of time to the nearest minute, as in "2 days 3 hours"."""
    minutes = round(length.total_seconds() / 60)
    parts = [(minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute")]
    return " ".join(count(number, unit) for number, unit in parts if number) or "0 minutes"


def stamp(moment: datetime, style: str = "f") -> str:
    """Return a Discord timestamp, which readers see in their own time zones. `style` is Discord's, such as "R"."""
    return f"<t:{int(moment.timestamp())}:{style}>"
