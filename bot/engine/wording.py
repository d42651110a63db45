"""A rule's wording holds a `{setting.key}` for each figure, so that text and behaviour agree."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bot.engine.templates import SettingTemplate

PLACEHOLDER = re.compile(r"\{(=?[a-z_][a-z_0-9]*\.[a-z_0-9]+)\}")


class Span(NamedTuple):
    """Where a placeholder's text lies. A name that starts with "=" is a setting's bare value, inside its sentence."""

    name: str
    start: int
    end: int


def figures_for(wording: str, templates: Mapping[str, SettingTemplate], value: Callable[[str], str]) -> dict[str, str]:
    """What each placeholder stands for now, including those inside another's sentence."""
    figures: dict[str, str] = {}
    waiting = PLACEHOLDER.findall(wording)
    while waiting:
        name = waiting.pop()
        key = name.removeprefix("=")
        if name in figures or key not in templates:
            continue
        phrase = templates[key].phrase(value(key))
        if name != key or phrase == "{value}":
            # A player's word is never itself a placeholder.
            figures[name] = value(key).replace("{", "(").replace("}", ")")
        else:
            figures[name] = phrase.replace("{value}", f"{{={key}}}")
            waiting += PLACEHOLDER.findall(figures[name])
    return dict(sorted(figures.items()))


def lay_out(wording: str, figures: Mapping[str, str]) -> tuple[str, list[Span]]:
    """The text that people read, and its spans, each before those inside it."""
    text, spans, done = "", [], 0
    for found in PLACEHOLDER.finditer(wording):
        if found[1] in figures:
            text += wording[done : found.start()]
            inner, within = lay_out(figures[found[1]], figures)
            spans.append(Span(found[1], len(text), len(text) + len(inner)))
            spans += [Span(span.name, span.start + len(text), span.end + len(text)) for span in within]
            text, done = text + inner, found.end()
    return text + wording[done:], spans


def render(wording: str, figures: Mapping[str, str]) -> str:
    return lay_out(wording, figures)[0]
