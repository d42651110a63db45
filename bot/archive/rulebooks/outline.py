"""Splits a document into lines of Markdown and recognises its headings, whichever markup it is in."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.archive import markup, web, wiki
from bot.archive.markup import Wording
from bot.archive.rulebooks.reading import REPEALED

#: A heading that is plain text ranks below all that are marked up.
PLAIN_LEVEL = 7
_ATX = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[Rr]ule\b)|(?<=##)(?=\w))(.*)")
_RULED = re.compile(r" {0,3}([-=_*~─═—])(?: ?\1){2,}")
_PLAIN_HEADING = re.compile(
    r"(?:[ivx]+[.)] +|[ab][.)] +|(?:part|section) \w+[.:]? +)?(?:the +)?"
    r"(?:(?:initial (?:set of )?)?(?:im)?mutable(?: rules(?: of (?:the )?\w+)?)?(?: \([^()]*\))?"
    r"|(?:current |pending |open |past |failed )?proposals(?: \([^()]*\))?"
    rf"|(?:{REPEALED}|former|old)(?: (?:and|or|&) \w+)? rules|links|references|footnotes"
    r"|preamble|introduction|(?:table of )?contents|(?:initial |current )?rules):?",
    re.IGNORECASE,
)
_OF_PEOPLE = re.compile(
    r"(?:(?:current )?(?:players|roster|scores|scoreboard|standings)(?: \([^()]*\))?|player list|list of players):?",
    re.IGNORECASE,
)
_NAME = r"[A-Z@][\w'’-]*(?: [A-Z][\w'’-]*)?(?: \([^()]*\))?"
_FOOTER = re.compile(
    rf"(?i:last (updated|modified|edited))\b.{{0,60}}|(?i:(current )?players): {_NAME}((,|,? and) {_NAME})+\.?"
)
_PERSON = re.compile(rf"\s*(?:[-*•|] *|\d+[.)] +)?\**(?:{_NAME}|[\w.]+)\**(?:[\s:,|–—-]+[-\d].{{0,30}}|[\s|].*\|)?\.?")
_EDIT_LINK = re.compile(r" ?\\?\[ ?\[?edit\b.{0,400}\]$| ?\[?[¶🔗](?:\]\([^()]*\))?$")
_LOOSE_HEADING = re.compile(
    r"(\*\*|__)[^*_]{1,80}\1:?|[A-Z][A-Z\d ,'&.-]{2,60}:?"
    r"|(?i:rule|article|section|law) (?:-\d+|[IVXLCivxlc]+|[A-Z]-?\d*)\b(?:[.:]| [-–—]|$).{0,60}"
)
_RUN_IN_HEADING = re.compile(r"^((?:Immutable|Mutable|IMMUTABLE|MUTABLE) (?i:rules)):? (?=(?:\*\*)?\d+\.)")
_BLOCKS = MarkdownIt("commonmark").disable(["code", "html_block", "inline"])
_ANCHOR = re.compile(r"""<(?:a|span) (?:name|id)=["']?([\w-]{1,100})|\{#([\w-]{1,100})\}""")
ENDS_A_SENTENCE = re.compile(r"""[.!?]["”’')*_]{0,5}\\?$""")
LIST_ITEM = re.compile(r"\s*(?:[-*+•#:;]+|\(?(?:[0-9]{1,3}|[a-zA-Z]|[ivx]+)[.):])\s|\s*[|>]")


@dataclass
class Line:
    number: int
    #: A heading's text is without its marks.
    text: str
    #: The level of a heading, from 1, or 0 for any other line.
    level: int = 0
    #: True for a line drawn across the page, or for a footer. Either ends whatever came before.
    ruled: bool = False
    #: The name by which links point to a heading.
    anchor: str = ""
    #: True if its author broke the line here on purpose.
    hard: bool = False
    #: True for a line of a code block, or one of its fences.
    code: bool = False
    #: Why it can be no part of a rule, such as "a comment".
    aside: str = ""

    @property
    def is_text(self) -> bool:
        return bool(self.text) and not self.level and not self.ruled


class Outline:
    """An outline is the form that every document takes before rules are looked for in it."""

    def __init__(self, text: str) -> None:
        self.is_html = web.is_html(text)
        #: The number and the words of each line that a reader of the document would not see.
        self.hidden: list[tuple[int, str]] = []
        self._references: dict[str, Any] = {}
        text = re.sub("[\ue001-\ue003]", "", text)
        is_wiki = not self.is_html and wiki.is_wiki(text)
        as_lines = wiki.lines_of(text) if is_wiki else list(enumerate(text.split("\n"), 1))
        numbered = (web.lines_of(text) if self.is_html else as_lines) or [(1, "")]
        # A page may run a heading into the rule after it, where its source has only a line end.
        numbered = [
            (number, part) for number, line in numbered for part in _RUN_IN_HEADING.split(line, 1) if part or not line
        ]
        numbers = [number for number, _ in numbered]
        text = "\n".join(line for _, line in numbered).replace("\xa0", " ").expandtabs(4)
        texts = self._uncommented(text, numbers).split("\n")
        # A book that was posted as one quotation loses its marks.
        if all(line.startswith(">") for line in texts if line.strip()):
            texts = [line[1:].removeprefix(" ") for line in texts]
        marked = re.search(r"(?m)^ {0,3}#{1,6}(?: |[Rr]ule)|(?<!\*)\*\*\w[^*\n]*\*\*|\]\([^\s()]+\)|^```|~~\w", text)
        self._markdown = self.is_html or is_wiki or marked is not None
        if not self.is_html and not is_wiki:
            markup.check_nesting(text)
            self._follow_markdown(numbers, texts)
        self.lines = list(self._recognise(numbers, texts))

    def plain(self, text: str) -> str:
        """Return the text without the document's markup."""
        return markup.CROSS_REFERENCE.sub(r"\1", self._forms(text)[0])

    def _forms(self, text: str) -> tuple[str, str, bool]:
        return markup.forms(text, self._references) if self._markdown else (text, text, False)

    def wording(self, lines: Sequence[Line]) -> Wording:
        """Return the lines as a rule's text. Wrapped paragraphs are joined, since a phone wraps them its own way."""
        # Some books set every rule as a quotation.
        if next((line.text for line in lines if line.text), "").startswith(">"):
            lines = [replace(line, text=re.sub("^> ?", "", line.text)) for line in lines]
        indents = [len(line.text) - len(line.text.lstrip()) for line in lines if line.is_text]
        margin = min(indents[1:] if indents[:1] == [0] and all(indents[1:]) else indents, default=0)
        pieces: list[tuple[str, str, bool]] = []
        for (is_code, _), run in groupby(lines, lambda line: (line.code, line.code or bool(line.text))):
            joined = "\n".join(self._joined(list(run), margin))
            pieces.append((joined, joined, True) if is_code else self._forms(joined))
        is_markdown = any(formatted or (self._markdown and plain.startswith("> ")) for plain, _, formatted in pieces)
        text = "\n".join(marked if is_markdown else plain for plain, marked, _ in pieces)
        return Wording(re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)(?<! ) +$", "", text)).strip(), is_markdown)

    def _joined(self, lines: list[Line], margin: int) -> list[str]:
        joined: list[str] = []
        for before, line in zip([Line(0, ""), *lines], lines, strict=False):
            if before.is_text and line.is_text and not line.code and _carries_on(before, line.text):
                joined[-1] += f" {line.text.strip()}"
            elif line.level and line.level < PLAIN_LEVEL and self._markdown:
                joined.append(f"**{markup.as_markdown(self.plain(line.text))}**" if line.text else "")
            else:
                joined.append(re.sub(rf"^ {{0,{margin}}}", "", line.text))
        return joined

    def with_loose_headings(self) -> "Outline":
        """Return a copy in which a short line of its own, in bold, in capitals or like "Article IV", is a heading."""
        other, before = copy(self), [Line(0, ""), *self.lines]
        other.lines = [
            replace(line, level=PLAIN_LEVEL - 1)
            if line.is_text and not line.code and not above.is_text and _LOOSE_HEADING.fullmatch(line.text)
            else line
            for above, line in zip(before, self.lines, strict=False)
        ]
        return other

    def _uncommented(self, text: str, numbers: list[int]) -> str:
        """Return the text without comments and front matter. Their line ends stay, so lines keep their numbers."""
        hidden = r"<!--(?:(?!<!--).)*?-->|\A---\n[\w-]+:[^\n]*\n(?:(?:[\w-]+:|[ -] )[^\n]*\n)*+---(?=\n)"
        pieces, done, place = [], 0, 0
        for found in re.finditer(hidden, text, re.DOTALL):
            place += text.count("\n", done, found.start())
            self.hidden += zip(numbers[place : place + found[0].count("\n") + 1], found[0].split("\n"), strict=True)
            pieces += [text[done : found.start()], "\n" * found[0].count("\n")]
            done, place = found.end(), place + found[0].count("\n")
        return "".join([*pieces, text[done:]])

    def _follow_markdown(self, numbers: list[int], texts: list[str]) -> None:
        """Number a list that is typed 1, 1, 1 as Markdown shows it, and take in the definitions of links."""
        source = "\n".join(texts)
        if len(re.findall(r"(?m)^ *(?:[01][.)] )", source)) < 2 and "]: " not in source:
            return
        found: dict[str, Any] = {}
        root = SyntaxTreeNode(_BLOCKS.parse(source, found))
        lists = [node.children for node in root.walk() if node.type == "ordered_list"]
        # If the book is one list, a paragraph that is not indented breaks it in two by accident.
        body = list(dropwhile(lambda node: node.type == "heading", root.children))
        if body and body[0].type == "ordered_list" and not any(node.type == "heading" for node in body):
            whole = [item for node in body if node.type == "ordered_list" for item in node.children]
            if {item.info for item in whole} == {"1"}:
                lists = [whole, *(items for items in lists if items[0].level > 1)]
        for items in lists:
            typed = [item.info for item in items]
            if (
                len(typed) > 1
                and typed[0] in {"0", "1"}
                and typed.count(typed[0]) * 2 > len(typed)
                and len(set(typed)) < 3
            ):
                for number, item in enumerate(items, int(typed[0])):
                    place = item.map[0] if item.map else 0
                    texts[place] = texts[place].replace(item.info, str(number), 1)
        for name, reference in found.get("references", {}).items():
            place = reference["map"][0]
            # A line such as "[Note]: Bring tea." only looks like a definition.
            if re.match(r"https?:|[#./]", reference["href"]) and reference["map"][1] == place + 1:
                self._references[name], self._markdown = reference, True
                self.hidden.append((numbers[place], texts[place]))
                texts[place] = ""

    def _recognise(self, numbers: list[int], typed: list[str]) -> Iterator[Line]:
        ending = r"(?:(?<!\\)\\|<br ?/?>)$" if self._markdown else r"<br ?/?>$"
        texts = ["", *(re.sub(ending, "", text.rstrip()).rstrip() for text in typed), "", ""]
        underline, code = False, _code_lines(typed)
        for place, (number, raw) in enumerate(zip(numbers, typed, strict=True)):
            above, text, below, further = texts[place : place + 4]
            if place in code:
                yield Line(number, raw.rstrip(), code=True)
            elif underline or re.fullmatch(r"```\w*", text):
                underline = False
                yield Line(number, "")
            elif heading := _ATX.fullmatch(text):
                yield _heading(number, heading[2].removesuffix(f" {heading[1]}"), len(heading[1]))
            elif _RULED.fullmatch(text) or _FOOTER.fullmatch(text):
                yield Line(number, "" if _RULED.fullmatch(text) else text, ruled=True)
            elif _is_underlined(above, text, below):
                underline = True
                yield _heading(number, text, "=-~^".index(below[0]) + 1)
            elif _is_plain_heading(above, text, below or further):
                yield Line(number, _undecorated(text), PLAIN_LEVEL)
            else:
                words = markup.without_tags(text).rstrip() if self._markdown and text.startswith("<") else text
                yield Line(number, words, hard=raw.endswith("  ") or text != raw.rstrip())


def _heading(number: int, text: str, level: int) -> Line:
    named = _ANCHOR.search(text)
    words = markup.without_tags(re.sub(r"\{#[\w-]+\}\s*$", "", text))
    # A heading that is a link, often to itself, is known by its words.
    words = re.sub(r"^\[([^\[\]]*)\]\([^()]*\)", r"\1", _EDIT_LINK.sub("", words.strip()))
    return Line(number, words.strip(), level, anchor=(named[1] or named[2]).lower() if named else "")


def _code_lines(texts: list[str]) -> set[int]:
    """Return the indexes of the lines of code blocks, unless one block is most of the text, as in a pasted rulebook."""
    fences = [place for place, text in enumerate(texts) if text.lstrip().startswith("```") and text.count("```") == 1]
    code = {place for start, end in zip(fences[::2], fences[1::2], strict=False) for place in range(start, end + 1)}
    outside = [text for place, text in enumerate(texts) if place not in code and text.strip()]
    return code if len(outside) > 5 or any(re.match(r"\W*(?i:rule )?\d", text) for text in outside) else set()


def _undecorated(text: str) -> str:
    return re.sub(r"^[-=~—]{2,9} ?(.*?) ?[-=~—]{2,9}$", r"\1", text.strip(" *_'\\"))


def _is_plain_heading(above: str, text: str, following: str) -> bool:
    if len(text) > 100:
        return False
    words = _undecorated(text)
    is_over = ENDS_A_SENTENCE.search(above) or (len(above) < 40 and words.lower().endswith("mutable rules"))
    if above and not (is_over and re.fullmatch(r"[A-Z*].*[^:]", text)):
        return False
    # "Scores:" heads a list of people only if people follow. Otherwise it is part of a rule.
    if _OF_PEOPLE.fullmatch(words):
        return not following or (len(following) < 200 and _PERSON.fullmatch(following) is not None)
    return _PLAIN_HEADING.fullmatch(words) is not None


def _is_underlined(above: str, text: str, below: str) -> bool:
    is_apart = not above or above == below
    is_title = is_apart and 0 < len(text) < 120 and not text.startswith("  ") and not text.endswith((",", ";"))
    fits = abs(len(below) - len(text)) < 2 or (len(below) < len(text) + 20 and len(text) < 80 and text[-1:] != ".")
    return is_title and fits and re.fullmatch(r"={3,}|-{3,}|~{4,}|\^{3,}", below) is not None


def _carries_on(before: Line, line: str) -> bool:
    """Return whether a line continues a paragraph that was wrapped at the line before."""
    if before.hard or before.text.lstrip().startswith("|") or not 40 <= len(before.text) <= 125:
        return False
    if LIST_ITEM.match(line):
        return before.text.lower().endswith(" rule") and line.lstrip()[0].isdigit()
    return line.lstrip()[0].islower() or not (before.text.endswith((".", ":", ";", "!", "?")) or line.startswith("**"))
