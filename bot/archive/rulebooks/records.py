"""Reads a rulebook that is data: JSON, YAML, or texts with front matter. Its keys may be named and nested freely."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.amendments.book import NUMBER
from bot.archive import markup, structured, web
from bot.archive.rulebooks.outline import Outline
from bot.archive.rulebooks.reading import (
    FIELDS,
    LONGEST_FIELD,
    NO,
    REPEALED,
    YES,
    FoundRule,
    Reading,
    check_count,
    says_immutable,
)
from bot.archive.rulebooks.settling import NUMBERED, Record, flattened, settle
from bot.archive.rulebooks.sifting import NO_RULES
from bot.archive.rulebooks.titles import STATUS
from bot.text.markdown import echo, listing, one_line, shorten
from bot.text.refusal import Refusal

#: The keys that may hold each part of a rule, in order of preference, without case, spaces or a leading "rule".
#: So "" stands for the key "rule", and "s" for "rules".
_KEYS = {
    "number": ("number", "num", "no", "nr", "id", "", "index"),
    "title": ("title", "name", "heading", "summary"),
    "text": ("text", "content", "body", "wording", "description", "desc", ""),
    "tag": ("tag", "slug", "anchor"),
    "parent": ("parent", "parenttag", "parentid"),
    "children": ("children", "childtags", "subrules", "s", "sections", "subsections", "clauses"),
}
_STATES = ("immutable", "mutable", "ismutable", "isimmutable", "mutability", "type", "kind", "status", "state")
_GONE = re.compile(rf"{REPEALED}|rejected|failed|deleted|removed|graveyard|archived?\b", re.IGNORECASE)
_OPENS_WITH_A_NUMBER = re.compile(rf"(?:rule )?({NUMBER})(?:[.:)]|\s[-–—]|$)\s*(.*)", re.IGNORECASE | re.DOTALL)
_FRONT_MATTER = re.compile(r"(?m)^--- *\n((?:[\w ]+:.*\n)(?:(?:[\w ]+:.*|[ \t#].*|- .*|)\n)*+)--- *$")
_LOOKS_LIKE_YAML = re.compile(
    r"""(?m)^[ -]*(?:text|content|body|wording|description): |^ *["']?\d+["']?: +[|>"]"""
    r"|^ *- +(?:number|id|title|rule): |\A(?:(?:#.*|---|)\n)*+\w*(?:rules|mutable): *$"
)


def load(text: str) -> Any:
    """Return the data of a JSON or YAML file, or None if the text is neither."""
    # A fence of Markdown or a line of comment may have been saved with it. Blanking them keeps the lines' numbers.
    text = re.sub(r"\A\s*?(?:```\w*|//.*)$|^```\s*\Z", "", text, flags=re.MULTILINE)
    if re.match(r'\s*(?:\[\s*[{"\[]|\{\s*")', text):
        return structured.load_json(text)
    if not _LOOKS_LIKE_YAML.search(text) and not re.search(r"(?m)^\w+: &\w+", text):
        return None
    try:
        data = structured.load_yaml(text)
    except structured.Malformed:
        if re.search(r"(?m)^[ -]+(?:text|content|body|wording): ", text):
            raise
        return None
    return data if isinstance(data, dict | list) else None


def read(text: str) -> Reading | None:
    """Return the rules of a text that is data, or None for any other text."""
    blocks = list(_FRONT_MATTER.finditer(text))
    # A whole document may have a title in its front matter. YAML's own documents are also parted by such lines.
    names = r"(?im)^(?:number|rule|id) *: *\W?\w" + ("|^title *:" if blocks[1:] else "")
    if blocks and re.search(names, blocks[0][1]) and not re.search(r"(?m)^(?:text|content|body): ", text):
        with suppress(structured.Malformed):
            return _from_front_matter(text, blocks)
    if (data := load(text)) is None:
        return None
    skipped: list[str] = []
    found = list(_walk(data, "", Record(FoundRule(0, 0, "", "")), skipped))
    for position, record in enumerate(flattened(found), 1):
        record.rule.line = position
    reading = settle(found, Reading(counts="Entry"))
    reading.notes += [f"Skipped what is under {listing([echo(key) for key in skipped])}."] if skipped else []
    in_file, in_rules = (len(re.findall(r" [a-z]", each)) for each in (text, str([r.text for r in reading.rules])))
    if in_file > 2 * in_rules + 50:
        reading.doubts.append("Most of the file's words are in no rule. Look at which of its keys were skipped.")
    return reading


def _from_front_matter(text: str, blocks: list[re.Match[str]]) -> Reading:
    check_count(len(blocks))
    reading, found, line = Reading(), [], text.count("\n", 0, blocks[0].start()) + 1
    reading.skip(list(enumerate(text[: blocks[0].start()].split("\n"), 1)))
    for block, end in zip(blocks, [*(each.start() for each in blocks[1:]), len(text)], strict=True):
        found.append(from_document(text[block.start() : end]))
        found[-1].rule.line, line = line, line + text.count("\n", block.start(), end)
    return settle(found, reading)


def from_document(text: str, name: str = "", *, immutable: bool = False) -> Record:
    """Return the one rule that a text holds. Its front matter or first heading outranks the given name and state."""
    block = _FRONT_MATTER.match(text)
    data = structured.load_yaml(block[1]) if block else load(text)
    bare = Record(FoundRule(0, 0, "", "", immutable), name)
    record = _record(data if isinstance(data, dict) else {}, name, bare, [])
    if not block and record.rule.text:
        return record
    record = record if block else bare
    rule, outline = record.rule, Outline(text[block.end() if block else 0 :])
    lines = [line for line in outline.lines if not (line.ruled and not line.text)]
    while lines and not lines[0].text:
        del lines[0]
    opening, titled = outline.plain(lines[0].text[:300]) if lines else "", rule.title
    if lines and (lines[0].level or re.fullmatch(rf"(?i)rule {NUMBER}\b[^.]{{0,80}}", opening)):
        if status := STATUS.search(opening):
            rule.immutable, opening = bool(says_immutable(status[0])), STATUS.sub("", opening).strip()
        numbered = re.fullmatch(rf"(?i)(?:rule )?#?({NUMBER})(?:/\d+)?(?![\w.]\w)[\s.:)–—-]*(.*)", opening)
        record.name = numbered[1] if numbered and record.name == name else record.name
        title = numbered[2] if numbered else "" if opening.lower() == "rule" else opening
        if not (title and rule.title and title != rule.title):
            rule.title, lines = rule.title or title, lines[1:]
    elif record.number and (numbered := _OPENS_WITH_A_NUMBER.match(opening)) and numbered[1] == record.number:
        lines[0] = replace(lines[0], text=re.sub(r"^\S+\s*", "", lines[0].text))
    end = next((place for place, line in enumerate(lines) if line.level and NO_RULES.fullmatch(line.text)), len(lines))
    record.unread += [line.text for line in lines[end:] if line.level]
    if (wording := outline.wording(lines[:end])).text:
        rule.text, rule.markdown = wording
    elif not rule.text and rule.title != titled:
        # What looked like its heading is all that the rule says.
        rule.title, rule.text = titled, opening
    rule.is_section = False
    return record


def _key(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower()).removeprefix("rule")


def _walk(node: Any, name: str, group: Record, skipped: list[str]) -> Iterator[Record]:
    """Yield the rules in some data. `name` is its key, and `group` has what the keys above say of all its rules."""
    if isinstance(node, list):
        for each in node:
            yield from _walk(each, "", replace(group, name="inside"), skipped)
    elif isinstance(node, str):
        numbered = None if name else _OPENS_WITH_A_NUMBER.fullmatch(node)
        yield _record({"text": numbered[2] if numbered else node}, numbered[1] if numbered else name, group, skipped)
    elif isinstance(node, dict) and _is_a_rule(
        node, is_whole=not group.name or _key(name) in {"set", "book", "game", "nomic"}
    ):
        yield _record(node, name, group, skipped)
    elif isinstance(node, dict):
        holders = _holders_of_rules(node)
        skipped += [key for key in node if key not in holders]
        for key in holders:
            yield from _walk(node[key], key, _within(group, key, node[key]), skipped)


def _holders_of_rules(node: dict[str, Any]) -> list[str]:
    """Return the keys of a mapping that lead to rules. Beside a key such as "rules", the others are no rules."""
    inner = {key: value for key, value in node.items() if isinstance(value, dict | list)}
    are_rules = sum(isinstance(each, dict) and _is_a_rule(each, is_whole=False) for each in inner.values()) > 1
    of_rules = [key for key in inner if re.search(r"(?i)rules|mutable|sections|laws|children", key)]
    is_rules_alone = any(_key(key) in {*_KEYS["children"], "set", "mutable", "mutablerules"} for key in of_rules)
    if not of_rules or any(NUMBERED.fullmatch(key) for key in node):
        return list(node)
    return of_rules if is_rules_alone and not (are_rules and len(inner) > 3) else list(inner)


def _is_a_rule(node: dict[str, Any], *, is_whole: bool) -> bool:
    keys = {_key(key): value for key, value in node.items()}
    has_children = any(isinstance(keys.get(each), list | dict) for each in _KEYS["children"])
    if is_whole and has_children and not any(each in keys for each in ("number", "tag", "text")):
        return False
    return any(isinstance(keys.get(each), str) for part in ("number", "title", "text", "tag") for each in _KEYS[part])


def _within(group: Record, key: str, value: Any) -> Record:
    """Return what holds for the rules under a key such as "immutable", "repealed" or "Voting"."""
    rule = replace(group.rule)
    if isinstance(value, list) or (isinstance(value, dict) and not _is_a_rule(value, is_whole=False)):
        words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key)
        if (said := says_immutable(words)) is not None:
            rule.immutable = said
        elif _GONE.match(words):
            rule.repealed = True
        elif not re.fullmatch(r"[a-z ]*(rules|ruleset|laws|sections|children|data)|Rules|RULES", words):
            rule.fields = {"category": shorten(one_line(key), LONGEST_FIELD)}
    return Record(rule, "inside")


def _record(node: dict[str, Any], name: str, group: Record, skipped: list[str]) -> Record:
    left = {_key(key): (key, value) for key, value in node.items()}

    def take(part: str, kinds: Any = str) -> Any:
        for each in (each for each in _KEYS[part] if each in left and isinstance(left[each][1], kinds | None)):
            if each or (part == "number") == bool(NUMBERED.fullmatch(left[each][1] or "")):
                return left.pop(each)[1]
        return None

    number, title, text, tag = take("number"), take("title") or "", take("text", str | list), take("tag")
    if isinstance(text, list) and not all(isinstance(each, str) for each in text):
        raise Refusal(f"The text of rule {echo(number or name or title)} is not text, or a list of paragraphs.")
    rule = replace(group.rule, title=title, tag=tag or "", fields=dict(group.rule.fields))
    rule.text, rule.markdown = _wording("\n\n".join(text) if isinstance(text, list) else text or "", "number" in node)
    record = Record(rule, number or name or tag or "", take("parent"))
    rule.is_section = not text
    _take_state(rule, left)
    own = left.pop("fields")[1] if isinstance(left.get("fields", ("", None))[1], dict) else {}
    for key, value in [*((each, left.pop(each)[1]) for each in FIELDS if each in left), *own.items()]:
        words = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
        rule.fields |= {one_line(key).lower(): shorten(one_line(words), LONGEST_FIELD)} if words else {}
    inner = Record(FoundRule(0, 0, "", "", rule.immutable, repealed=rule.repealed), "inside")
    by_name = "childtags" in left
    children = take("children", list | dict) or []
    record.children = list(map(str, children)) if by_name else list(_walk(children, "", inner, skipped))
    # `scribe rules --json` lists the headings with no text that stand before a rule.
    before = list(_walk(left.pop("headings")[1], "", inner, skipped)) if "headings" in left else []
    record.unread = [key for key, _ in left.values()]
    return Record(FoundRule(0, 0, "", ""), children=[*before, record]) if before else record


def _wording(text: str, is_ours: bool) -> markup.Wording:
    """Return a text as it is, since a program stored it as it should be shown, unless it is HTML."""
    if not is_ours and re.search(r"</(?:a|b|i|p|li|em|strong|code|table)>|<br ?/?>", text):
        outline = Outline("<html>" + (text if web.is_html(text) else text.replace("\n", "<br>")))
        return outline.wording(outline.lines)
    return markup.Wording(text, markup.forms(text)[2])


def _take_state(rule: FoundRule, left: dict[str, tuple[str, Any]]) -> None:
    """Work out whether a rule is immutable, and whether it is still in force."""
    said = {key: str(value).lower() for key, (_, value) in left.items() if isinstance(value, str | bool)}
    for key in (each for each in _STATES if each in said):
        asks = says_immutable(key.removeprefix("is"))
        if asks is not None and said[key] in YES | NO:
            rule.immutable = asks == (said[key] in YES)
        elif (immutable := says_immutable(said[key])) is not None:
            rule.immutable = immutable
        elif _GONE.match(said[key]) or said[key] == "inactive":
            rule.repealed = True
        elif said[key] and key in {"status", "state", "type"}:
            rule.fields[key] = shorten(one_line(str(left[key][1])), LONGEST_FIELD)
        del left[key]
    for key, value in said.items():
        rule.repealed |= key.removeprefix("is") in {"active", "ineffect", "inforce", "enabled"} and value in NO
        rule.repealed |= bool(_GONE.match(key.removeprefix("is"))) and value not in {*NO, ""}
    if isinstance(history := left.get("history", ("", None))[1], list) and history:
        rule.repealed |= re.search(r"(?i)'(?:type|event|action)': 'repeal", str(history[-1])) is not None
