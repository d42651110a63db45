"""Counts the formatting elements in Markdown. Discord's apps stop drawing a message at the 200th, without a word."""

import re

#: This leaves room for a mark that the count misses. The limit is in no documentation, only in reports of the fault.
MOST_ELEMENTS = 190

_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_INLINE = re.compile(
    r"\\[^\n]"
    r"|(?P<whole>```|<(?:[@#/]|t:|a?:)[^<>\n]{1,120}>|https?://[^\s*|`~]+|:[a-z_]{2,32}:"
    r"|[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]\ufe0f?|\ufe0f)"
    r"|(?P<half>\*\*?|__|~~|\|\||``?|(?<!\w)_|_(?!\w))"
)
_LINE_START = re.compile(r"(?P<quote>> )?(?:(?P<item> *(?:[-*]|[0-9]+\.) )|(?P<heading>(?:-#|#{1,3}) ))?")


def count_elements(markdown: str, after: str = "") -> float:
    """Return about how many elements a text has, erring on the high side. An opening or closing mark is half of one.

    Emphasis, code, a mention, a timestamp, a link, an emoji, a heading, a list and a block quote each count as one.
    `after` is the line before the text, whose list or block quote it may carry on.
    """
    markdown = _CODE_BLOCK.sub("```", markdown)
    total = sum(1 if whole else 0.5 if half else 0 for whole, half in _INLINE.findall(markdown))
    before = _blocks_of(after) - {"heading"}
    for line in markdown.split("\n"):
        blocks = _blocks_of(line)
        total, before = total + len(blocks - before), blocks - {"heading"}
    return total


def _blocks_of(line: str) -> set[str]:
    """Return the names of the blocks that a line is in."""
    start = _LINE_START.match(line)
    assert start is not None
    item = start["item"] or ""
    names = {name for name in ("quote", "heading") if start[name]}
    return names | {f"list {len(item) - len(item.lstrip())} {item[-2] == '.'}"} if item else names
