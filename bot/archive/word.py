"""Turns a Word document into an HTML page. mammoth does that, but drops the numbers that Word works out for itself."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from bot.archive import web
from bot.archive.structured import MOST_LEVELS, TOO_DEEP
from bot.text.refusal import Refusal
from bot.text.uploads import MAX_UPLOAD

BODY = "word/document.xml"
_NUMBERING = "word/numbering.xml"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class _Level(NamedTuple):
    start: int
    kind: str
    #: Such as "Rule %1.%2", where each % stands for the count at that level.
    pattern: str


def as_html(files: dict[str, bytes]) -> str:
    """Return the page, with a paragraph on each line. `files` are the document's parts, from `structured.unzip`."""
    # It is imported late because a bot that is sent no Word document never needs it.
    import mammoth

    try:
        parts = {path: _parsed(data) for path, data in files.items() if path.endswith((".xml", ".rels"))}
        _write_numbers(parts[BODY], parts.get(_NUMBERING, Element("")), parts.get("word/styles.xml", Element("")))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, part in parts.items():
                archive.writestr(path, tostring(Element(part.tag) if path == _NUMBERING else part))
        picture = mammoth.images.img_element(lambda _: {"src": "data:"})
        page = mammoth.convert_to_html(packed, convert_image=picture, include_embedded_style_map=False).value
    except (ParseError, LookupError, ValueError, OSError, TypeError, AttributeError):
        raise Refusal("That Word document is damaged. Save it again, as .docx.") from None
    if len(page) > MAX_UPLOAD:
        raise Refusal(f"That document is too long; the limit is {MAX_UPLOAD:,} characters.")
    return "<html>" + re.sub(r"</(?:p|h[1-6])>", "\\g<0>\n", page)


def _parsed(data: bytes) -> Element:
    level = [root := fromstring(data)]
    for _ in range(MOST_LEVELS):
        level = [child for each in level for child in each]
    if level:
        raise Refusal(TOO_DEEP)
    return root


def _value(element: Element | None, *path: str) -> str:
    found = None if element is None else element.find("/".join(_W + each for each in path))
    return "" if found is None else found.get(f"{_W}val", "")


def _write_numbers(body: Element, numbering: Element, styles: Element) -> None:
    """Start each numbered or bulleted paragraph with the label that Word shows for it."""
    by_id = {style.get(f"{_W}styleId", ""): style for style in styles.iter(f"{_W}style")}
    shapes = {each.get(f"{_W}abstractNumId", ""): each for each in numbering.iter(f"{_W}abstractNum")}
    lists = {each.get(f"{_W}numId", ""): each for each in numbering.iter(f"{_W}num")}
    levels = {name: _levels(shapes.get(_value(each, "abstractNumId")), each) for name, each in lists.items()}
    # Lists of one shape count on from one another, unless a list says that it starts again.
    counts: dict[str, dict[int, int]] = {}
    begun: set[tuple[str, int]] = set()
    for paragraph in list(body.iter(f"{_W}p")):
        sources = [paragraph, *_styles_of(paragraph, by_id)]
        name, level = (
            next(filter(None, (_value(each, "pPr", "numPr", part) for each in sources)), "0")
            for part in ("numId", "ilvl")
        )
        is_deleted = paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is not None
        if is_deleted or (depth := int(level)) not in levels.get(name, {}):
            continue
        shape = _value(lists[name], "abstractNumId")
        count = counts[shape] = {each: n for each, n in counts.get(shape, {}).items() if each <= depth}
        if (name, depth) not in begun and lists[name].find(f"*[@{_W}ilvl='{depth}']/{_W}startOverride") is not None:
            count.pop(depth, None)
        begun.add((name, depth))
        count[depth] = count.get(depth, levels[name][depth].start - 1) + 1
        run = Element(f"{_W}r")
        SubElement(run, f"{_W}t").text = _label(levels[name], count, depth)
        paragraph.insert(0 if paragraph.find(f"{_W}pPr") is None else 1, run)


def _styles_of(paragraph: Element, by_id: dict[str, Element]) -> Iterator[Element]:
    name = _value(paragraph, "pPr", "pStyle")
    for _ in range(10):
        if name in by_id:
            yield by_id[name]
            name = _value(by_id[name], "basedOn")


def _levels(shape: Element | None, own: Element) -> dict[int, _Level]:
    levels = {}
    for level in [*([] if shape is None else shape[:30]), *own.iter(f"{_W}lvl")]:
        if level.tag == f"{_W}lvl":
            found = _Level(int(_value(level, "start") or 1), _value(level, "numFmt"), _value(level, "lvlText")[:40])
            levels[int(level.get(f"{_W}ilvl", 0))] = found
    for override in own.iter(f"{_W}lvlOverride"):
        if (depth := int(override.get(f"{_W}ilvl", 0))) in levels and (start := _value(override, "startOverride")):
            levels[depth] = levels[depth]._replace(start=int(start))
    return {depth: level for depth, level in levels.items() if 0 <= depth < 9}


def _label(levels: dict[int, _Level], count: dict[int, int], depth: int) -> str:
    def number(found: re.Match[str]) -> str:
        level = levels.get(above := int(found[1]) - 1, levels[depth])
        return web.counted(count.get(above, level.start), _KINDS.get(level.kind, "1"))

    label = "-" if levels[depth].kind == "bullet" else re.sub(r"%(\d)", number, levels[depth].pattern)
    # A number such as 2.1 says for itself how deep it is.
    indent = "" if levels[depth].pattern.count("%") > 1 else "\u2003" * depth
    return f"{indent}{label}{'.' if re.fullmatch(r'(Rule )?[0-9]+', label) else ''} "
