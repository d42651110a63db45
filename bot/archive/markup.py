"""Turns the inline Markdown of an imported document into a rule's text. Every other markup becomes Markdown first."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from bot.archive.structured import MOST_LEVELS, TOO_DEEP
from bot.text.refusal import MAX_TEXT, Refusal

#: A link to somewhere in the same book is held as its label and this, until the rules have their numbers.
CROSS_REFERENCE = re.compile("\ue001([^\ue001\ue002]*)\ue002([^\ue001\ue002]*)\ue003")
_TAG = re.compile(
    r"</?(?:a|span|u|ins|small|big|su[pb]|code|tt|font|div|p|center|details|summary|blockquote)(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
#: The Markdown for each tag of HTML that formats its words.
MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_MARKED = re.compile(rf"<({'|'.join(MARKS)})>(\s*)([^<>]*[^<>\s])(\s*)</\1>", re.IGNORECASE)
_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)["'][^<>]*>([^<>]*)</a>""", re.IGNORECASE)
_PICTURE = re.compile(
    r"""<img\s(?=[^<>]*?src=["']([^"'<>]*))(?=(?:[^<>]*?alt=["']([^"'<>]*))?)[^<>]*>""", re.IGNORECASE
)
#: These would be taken for marks by Discord. A star between spaces and an underscore inside a word are not.
_WOULD_BE_A_MARK = re.compile(r"(?m)[\\`]|(?<=\S)\*|\*(?=\S)|(?<!\w)_|_(?!\w)|~(?=~)|\|(?=\|)|^#(?=#* )")
_NESTED_LINE = re.compile(rf"(?m)^(?:[ \t]*+(?:>|[-*+] |\d+[.)] )){{{MOST_LEVELS + 1}}}(?=.*\w)")
_ITEM = re.compile(r"(?m)^([ \t]*+)(?:[-*+]|\d+[.)]) ")
_CLOSERS = {"]": "[", "}": "{"}


class Wording(NamedTuple):
    text: str
    #: True if the text has formatting, and so is Markdown. Otherwise every character stands for itself.
    markdown: bool = False


def as_markdown(text: str) -> str:
    """Escape plain text for a Markdown file, so that nothing in it is taken for markup. For Discord, use `escape`."""
    return re.sub(r"[\\*_`<>\[\]#|~&]", r"\\\g<0>", text)


def link(label: str, address: str) -> str:
    """Return a link in Markdown, whatever its address holds. The label is Markdown already."""
    address = "embedded picture" if address.startswith("data:") else re.sub(r"[<>\\\n]", "", address)
    return f"[{label}](<{address}>)"


def check_nesting(text: str) -> None:
    """Refuse Markdown or wiki text whose lists, quotations or brackets nest too deep, before a parser meets it."""
    indents: list[int] = []
    for item in _ITEM.finditer(text):
        indents = [*(each for each in indents if each < len(item[1])), len(item[1])]
        if len(indents) > MOST_LEVELS:
            raise Refusal(TOO_DEEP)
    unclosed = Counter[str]()
    for mark in re.findall(r"\\.|[\[\]{}]", text):
        opener = _CLOSERS.get(mark, mark)
        unclosed[opener] = max(0, unclosed[opener] + (1 if mark in "[{" else -1))
        # A wiki doubles its brackets.
        if unclosed[opener] > 2 * MOST_LEVELS:
            raise Refusal(TOO_DEEP)
    if _NESTED_LINE.search(text):
        raise Refusal(TOO_DEEP)


def without_tags(text: str) -> str:
    """Return Markdown with Markdown in place of the HTML that is mixed into it."""
    if "<" not in text:
        return text
    text = _PICTURE.sub(lambda found: "!" + link(found[2] or "", found[1]), text)
    text = _LINK.sub(lambda found: link(found[2], found[1]), text)
    text = _TAG.sub("", re.sub(r"(?i)<sup>(\w{1,9})</sup>", r"^\1", text))
    for _ in range(2):
        text = _MARKED.sub(lambda tag: f"{tag[2]}{(mark := MARKS[tag[1].lower()])}{tag[3]}{mark}{tag[4]}", text)
    return re.sub(r"(?i)<br ?/?>\n?", "\n", text)


def without_markdown(text: str) -> str:
    """Return only the words of some Markdown, and the addresses of its pictures and of its links to other sites."""
    return CROSS_REFERENCE.sub(r"\1", forms(text)[0])


def forms(paragraph: str, references: Mapping[str, Any] | None = None) -> tuple[str, str, bool]:
    """Return a paragraph as plain text, as Discord's Markdown, and whether it has any formatting.

    `references` are the document's definitions of links, as markdown-it collects them.
    """
    if len(paragraph) > 2 * MAX_TEXT or not re.search(r"[\\*_`<\[~&]", paragraph):
        return paragraph, paragraph if len(paragraph) > 2 * MAX_TEXT else _escaped(paragraph), False
    tokens = _PARSER.inline.parse(without_tags(paragraph), _PARSER, {"references": references or {}}, [])
    pieces = list(_pieces(tokens))
    marked = "".join(
        _escaped("".join(words for words, _ in run)) if are_words else "".join(mark or "" for _, mark in run)
        for are_words, run in groupby(pieces, lambda piece: piece[1] is None)
    )
    return "".join(each for each, _ in pieces), marked, any(each.tag in {*MARKS, "code"} for each in tokens)


def _escaped(words: str) -> str:
    return _WOULD_BE_A_MARK.sub(r"\\\g<0>", words)


def _pieces(tokens: list[Token]) -> Iterator[tuple[str, str | None]]:
    """Yield each piece as plain text and as Markdown. Ordinary words, which need escaping, have None for the second."""
    address, label = "", ""
    for token in tokens:
        if token.type == "link_open":
            address, label = str(token.attrs["href"]), ""
            yield from [] if _is_outside(address) else [("\ue001", "\ue001")]
        elif token.type == "link_close":
            shown = "" if label.strip() == address.removeprefix("mailto:") else f" ({address})"
            ending = shown if _is_outside(address) else f"\ue002{address}\ue003"
            yield ending, ending
        elif token.type == "image":
            words = "".join(each.content for each in token.children or [])
            yield words, None
            yield (ending := f" ({token.attrs['src']})" if words else str(token.attrs["src"])), ending
        elif token.type == "code_inline":
            yield (code := f"{token.markup}{token.content}{token.markup}"), code
        elif token.nesting:
            yield "", MARKS[token.tag]
        else:
            label += token.content
            yield token.content, None


def _is_outside(address: str) -> bool:
    return re.match(r"https?:|mailto:", address, re.IGNORECASE) is not None


def _stars(state: StateInline, silent: bool) -> bool:
    """Read a run of stars as its author meant it: `2*3*4` is arithmetic, and `**Note:**this` is bold."""
    start = state.pos
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    for delimiter in state.delimiters[start - state.pos :]:
        if state.pos - start > 1:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        elif before.isalnum() and after.isalnum():
            delimiter.open = delimiter.close = False
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero")
    parser.enable(["escape", "backticks", "emphasis", "strikethrough", "link", "image", "autolink", "entity"])
    parser.inline.ruler.before("emphasis", "stars", _stars)
    # An address is only ever shown as text, so it is kept as it was typed.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    # The rules are compiled on first use, which is not safe to do on two threads at once.
    parser.inline.parse("", parser, {}, [])
    return parser


_PARSER = _parser()
