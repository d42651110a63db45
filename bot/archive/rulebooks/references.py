"""Turns a document's links to its own rules into citations, which a game follows and keeps right."""

import re
from urllib.parse import unquote

from bot.amendments.references import references_in
from bot.archive.markup import CROSS_REFERENCE
from bot.archive.rulebooks.reading import FoundRule


def _slug(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.lower())


def cite_links(rules: list[FoundRule]) -> None:
    """Follow the label of each such link with its rule's tag or number, unless the label cites that rule already."""
    known: dict[str, FoundRule] = {}
    for rule in rules:
        titled = (f"{word}{rule.shown}{title}" for word in ("", "rule", "r") for title in ("", rule.own_title))
        known |= {_slug(name): rule for name in (rule.own_title, *titled) if _slug(name) not in known}
    known |= {_slug(rule.tag): rule for rule in rules}

    def cited(link: re.Match[str]) -> str:
        label, address = link[1], unquote(link[2])
        name = _slug(address.partition("#")[2] or re.sub(r"\.\w+$", "", address.rpartition("/")[2]))
        rule = known.get(name) if name and ("#" in address or re.search(r"\d", name)) else None
        if (
            rule is None
            or label == rule.shown
            or {rule.shown, f"%{rule.tag}"} & {each.name for each in references_in(label)}
        ):
            return label
        return f"{label} ({f'%{rule.tag}' if rule.tag else f'rule {rule.shown}'})"

    for rule in rules:
        rule.text = (
            re.sub("[\ue001-\ue003]", "", CROSS_REFERENCE.sub(cited, rule.text)) if "\ue002" in rule.text else rule.text
        )
