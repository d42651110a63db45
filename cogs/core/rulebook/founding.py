"""Puts a preset's own rules and sections into the book of a new game."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.api import PLACEHOLDER, Citation, Founding, Game, PresetRule, Refusal, changes, echo, hint, lawmaking
from bot.api.effects import scripts
from cogs.core.rulebook import fields
from cogs.core.rulebook.rules import rulebook
from models import Rule


@contextmanager
def _blaming(place: int, entry: PresetRule) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        name = echo(entry.title or entry.key or entry.text)
        raise Refusal(f"This preset is faulty at entry {place} of its book, {name}. {refusal}") from None


def _place(game: Game, parent: str) -> changes.Place | None:
    tagged = game.law.contents.by_tag if parent else {}
    if parent and parent not in tagged:
        raise Refusal(f"No earlier entry has the tag {echo(parent)}.{hint(parent, tagged)}")
    return changes.Place("last", tagged[parent].id) if parent else None


def _enact(game: Game, entry: PresetRule) -> Rule:
    number, place, text = entry.number or None, _place(game, entry.parent), entry.text.strip()
    if entry.key:
        scope = game.library.scopes[entry.key]
        if game.law.rule_for(scope):
            raise Refusal("That built-in rule is listed twice.")
        if not scope.mechanic.in_force(game):
            raise Refusal(f"Add {scope.mechanic.key} to the preset's `mechanics`.")
        rule = lawmaking.enact_template(game, scope, number, place)
        rule.title, rule.immutable = entry.title or rule.title, False
        lawmaking.record(game, rule, "amended", text or None, markdown=bool(text))
    elif entry.title or text:
        rule = lawmaking.enact(game, entry.title, text, number=number, place=place, markdown=True)
    else:
        raise Refusal("It needs a `title`, a `text` or a `key`.")
    for name in PLACEHOLDER.findall(text):
        if name not in game.law.version(rule).figures:
            raise Refusal(f"There is no setting {echo(name)}.{hint(name, game.library.settings)}")
    for name, value in {**entry.fields, **({"tag": entry.tag} if entry.tag else {})}.items():
        fields.set_field(game, rule, name, value)
    return rule


def _is_immutable(game: Game, entry: PresetRule) -> bool:
    if entry.immutable is None and (scope := game.library.scopes.get(entry.key)):
        return scope.mechanic.template.rules[scope.name].immutable
    return bool(entry.immutable)


@rulebook.on(Founding)
def enact_the_presets_book(game: Game, founding: Founding) -> None:
    """Enact every entry before attaching any effects, so that effects can cite later rules."""
    if not founding.preset.book:
        return
    said, enacted = len(game.lines), []
    with lawmaking.citing(game, Citation()):
        for place, entry in enumerate(founding.preset.book, 1):
            with _blaming(place, entry):
                enacted.append((place, entry, _enact(game, entry)))
    lawmaking.law_changed(game)
    for place, entry, rule in enacted:
        if entry.effects:
            with _blaming(place, entry), lawmaking.citing(game, Citation(rule=rule)):
                scripts.apply(game, entry.effects.strip())
    for _, entry, rule in enacted:
        rule.immutable = _is_immutable(game, entry)
    lawmaking.law_changed(game)
    # The opening book is not news.
    del game.lines[said:]
