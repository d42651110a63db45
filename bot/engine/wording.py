"""Fills in the `{setting.key}` placeholders of a rule's wording, so that its text and its behaviour agree."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bot.engine.templates import SettingTemplate

#: This matches a `{setting.key}` placeholder, and captures its name.
PLACEHOLDER = re.compile(r"\{(=?[a-z_][a-z_0-9]*\.[a-z_0-9]+)\}")


class Span(NamedTuple):
    """A span says where a placeholder's text lies in a rule's text."""

    #: The setting's key. With "=" in front, it is the setting's bare value inside the setting's sentence.
    name: str
    start: int
    end: int


def figures_for(wording: str, templates: Mapping[str, SettingTemplate], value: Callable[[str], str]) -> dict[str, str]:
    """Return the text of each placeholder in a wording, including those inside another placeholder's sentence.

    Pass `game.library.settings` as `templates`, and `game.settings.stored` as `value`.
    """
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
    """Return a wording with its placeholders filled in, and their spans, each before the spans inside it."""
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
    """Return a wording as people read it, with each placeholder replaced by its text from `figures`."""
    return lay_out(wording, figures)[0]
