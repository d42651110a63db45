"""Turns MediaWiki's text into Markdown, line for line."""

import re
from typing import Any

from bot.archive.markup import as_markdown, check_nesting, link
from bot.archive.structured import MOST_LEVELS, TOO_DEEP
from bot.text.refusal import Refusal

_HEADING = re.compile(r"(={1,6}) *+([^=].*?)={1,6} *")
#: Markdown is given every other tag as it stands, and tables are read by the line.
_NOT_FOR_THE_PARSER = re.compile(r"(?im)<(?!/?(?:nowiki|pre|ref)\b|!--)|^[*#:;]++|^\{\||^-{4}")
#: The parser would search the rest of the text for the end of each of these.
_PAIRS = {"<!--": "-->"} | {rf"<{tag}\b(?![^<>]{{0,200}}/>)": f"</{tag}>" for tag in ("nowiki", "pre", "ref")}
_HELD = re.compile("[\U000f0000-\U000f007f]")
_PICTURE_OPTION = re.compile(r"thumb(nail)?|frame(less)?|border|left|right|center|none|\d*x?\d+px|\w+=.*")


def is_wiki(text: str) -> bool:
    signs = len(re.findall(r"(?m)^={1,6} *[^=\s].{0,200}= *$|^'''", text))
    return signs > len(re.findall(r"(?m)^#{2,6} |^\*\*\w.*\*\*", text)) or (signs > 0 and "[[" in text)


def lines_of(text: str) -> list[tuple[int, str]]:
    """Return the text as numbered lines of Markdown. What only a wiki can show becomes a comment."""
    lines: list[tuple[int, str]] = []
    counts: list[int] = []
    row: int | None = None
    in_table = False
    for number, (typed, line) in enumerate(zip(text.split("\n"), inline(text).split("\n"), strict=False), 1):
        marks = typed[: len(typed) - len(typed.lstrip("*#:;"))]
        marks = marks if line.startswith(marks) else ""
        counts = [*counts, *[0] * len(marks)][: len(marks)]
        if len(marks) > MOST_LEVELS:
            raise Refusal(TOO_DEEP)
        if line.startswith("{|") or (in_table and line.startswith(("|-", "|}"))):
            in_table, row, line = not line.startswith("|}"), None, ""
            if typed.startswith("|-"):
                continue
        elif in_table and line.startswith(("|", "!")):
            cells = re.split(r"\|\||!!", line[1:].removeprefix("+"))
            line = "".join(" " + re.sub(r'^\s*(\w+="[^"]*"\s*)+\|', "", cell).strip() + " |" for cell in cells)
            if row is not None:
                lines[row] = lines[row][0], lines[row][1] + line
                continue
            row, line = len(lines), f"|{line}"
        elif heading := _HEADING.fullmatch(line[:1_000]):
            line = f"{'#' * len(heading[1])} {heading[2].strip()}"
        elif marks:
            counts[-1] = counts[-1] + 1 if marks[-1] == "#" else 0
            line = _item(marks, counts[-1], line[len(marks) :].strip())
        lines.append((number, line))
    return lines


def _item(marks: str, number: int, words: str) -> str:
    indent = "    " * (len(marks) - 1)
    if marks[-1] == ";":
        term, colon, meaning = words.partition(":")
        return f"{indent}**{term.strip().strip('*')}**{colon}{meaning}\\"
    return indent + {"#": f"{number}. {words}", "*": f"* {words}"}.get(marks[-1], f"{words}\\")


def inline(text: str) -> str:
    """Return the text with Markdown for its links, pictures, bold and italics. Its lines stay where they are."""
    # It is imported late because a bot that is sent no wiki text never needs it.
    import mwparserfromhell

    check_nesting(text)
    for opener, closer in _PAIRS.items():
        if len(re.findall(opener, text, re.IGNORECASE)) - text.lower().count(closer) > MOST_LEVELS:
            raise Refusal(TOO_DEEP)
    # These are moved out of the way, to a private stretch of Unicode, and then moved back.
    held = _NOT_FOR_THE_PARSER.sub(lambda found: "".join(chr(0xF0000 + ord(each)) for each in found[0]), text)
    markdown = _markdown(mwparserfromhell.parse(held, skip_style_tags=True))
    markdown = re.sub(r"(?m)^(\{\{.*\}\}) *$", r"<!-- \1 -->", markdown)
    for quotes, mark in (("'''''", "***"), ("'''", "**"), ("''", "*")):
        markdown = re.sub(rf"{quotes}( ?)(\S.{{0,2000}}?)( ?){quotes}", rf"\1{mark}\2{mark}\3", markdown)
    return _HELD.sub(lambda found: chr(ord(found[0]) - 0xF0000), markdown)


def _markdown(code: Any) -> str:
    """Return parsed wiki text as Markdown with as many lines."""
    pieces = [(str(node), _node(node)) for node in code.nodes]
    return "".join(new + "\n" * (old.count("\n") - new.count("\n")) for old, new in pieces)


def _node(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            words = re.sub(r"__[A-Z]+__", "", str(node))
            return re.sub(r"[\\*_`\[\]~]", r"\\\g<0>", words)
        case "Heading":
            return f"{'=' * node.level}{_markdown(node.title)}{'=' * node.level}"
        case "Wikilink":
            return _wikilink(node)
        case "ExternalLink":
            return link(_markdown(node.title), str(node.url)) if node.title else str(node.url)
        case "Tag" if node.tag.lower() == "ref":
            return f" ({_markdown(node.contents).strip()})" if node.contents else ""
        case "Tag":
            return as_markdown(str(node.contents)).replace("'", "\\'")
        case "Template":
            return as_markdown(" ".join(str(node).split()))
    return str(node)


def _wikilink(node: Any) -> str:
    target, label = str(node.title).strip(), _markdown(node.text) if node.text else ""
    space, _, name = target.partition(":")
    if space.lower() == "category":
        return f"<!-- {target} -->"
    if space.lower() in {"file", "image"}:
        caption = label.rpartition("|")[2]
        return "!" + link("" if _PICTURE_OPTION.fullmatch(caption) else caption, name.strip())
    label = label or as_markdown(target.lstrip("#:"))
    return link(label, target[target.index("#") :]) if "#" in target else label
