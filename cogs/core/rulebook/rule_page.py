"""Writes one rule's page: where it stands, its text, the rules next to it, what the bot does, and its history."""

from collections.abc import Iterable, Iterator

from bot.api import MENU_LIMIT, Choice, Entry, Game, code, count, escape, listing, set_off
from bot.api.effects import as_list, evenly_indented, standing_effects, values
from cogs.core.rulebook import agreement, contents, difference, disputes, history
from cogs.core.rulebook.editions import Edition, quoted, text_of
from cogs.core.rulebook.rules import label
from models import Rule, Thing


def blocks(edition: Edition, rule: Rule, shown: history.Stretch) -> Iterator[str]:
    """Yield the page's paragraphs. A page of the past has only what the rule's versions record."""
    if shown.skipped:
        yield from _history(edition, rule, shown)
        return
    game, entry, version = edition.game, edition.entry(rule.id), edition.versions[rule.id]
    lines = [
        parents_line(edition, entry),
        quoted(version) if version.wording else "",
        escape(" · ".join(edition.details(entry))),
        " ".join(f"**{each.capitalize()}.**" for each in edition.marks(entry))
        if edition.as_of
        else enforcement_line(game, rule),
    ]
    yield "\n".join(filter(None, lines)) or "It is a heading, with no text."
    for title, rules in _neighbours(edition, entry).items():
        if rules:
            more = [f"… and {len(rules) - MENU_LIMIT} more"] if rules[MENU_LIMIT:] else []
            listed = (_neighbour_line(edition, each) for each in rules[:MENU_LIMIT])
            yield "\n".join([f"**{title}**", *listed, *more])
    if edition.as_of:
        yield from [code(version.effects)] if version.effects else []
    else:
        yield from _automation(game, rule)
        yield from disputes.rulings_on(game, rule)
    yield from _history(edition, rule, shown)


def parents_line(edition: Edition, entry: Entry) -> str:
    """Return a line of small print that names the rules that this one is under, or "" if there are none."""
    parents = (f"{each.number} {escape(edition.name(each))}" for each in edition.book.ancestors(entry))
    return f"-# In {' › '.join(parents)}" if entry.parent else ""


def _neighbours(edition: Edition, entry: Entry) -> dict[str, list[Entry | str]]:
    return {
        "Subrules": [*edition.book.children(entry.id)],
        "Cites": edition.cites(entry),
        "Cited by": [*edition.cited_by(entry)],
    }


def _neighbour_line(edition: Edition, neighbour: Entry | str) -> str:
    if isinstance(neighbour, str):
        return f"⚠️ **{escape(neighbour)}** · no such rule"
    return ("" if neighbour.id in edition.book.by_id else "⚠️ ") + contents.rule_line(edition, neighbour)


def links(edition: Edition, rule: Rule) -> list[Choice]:
    """Return a choice for each rule that the page names."""
    entry, relations = edition.entry(rule.id), dict[int, list[str]]()
    neighbours = _neighbours(edition, entry)
    taker = None if edition.as_of else history.taken_over_by(edition.game, edition.versions[rule.id])
    overriding = [] if edition.as_of else [each.by.id for each in agreement.overrides(edition.game, rule)]

    def ids(rules: Iterable[Entry | str]) -> list[int]:
        return [each.id for each in rules if isinstance(each, Entry)]

    for relation, rule_ids in {
        "this is under it": ids(edition.book.ancestors(entry)),
        "took this over": [taker.id] if taker else [],
        "overrides this": overriding,
        "this cites it": ids(neighbours["Cites"]),
        "cites this": ids(neighbours["Cited by"]),
        "subrule": ids(neighbours["Subrules"]),
    }.items():
        for rule_id in dict.fromkeys(rule_ids):
            relations.setdefault(rule_id, []).append(relation)
    return [
        contents.rule_choice(edition, edition.entry(rule_id), ", ".join(words).capitalize())
        for rule_id, words in relations.items()
    ]


def enforcement_line(game: Game, rule: Rule) -> str:
    """Return Markdown that says whether the rule is in force, and whether the bot enforces it."""
    if rule.repealed:
        taker = history.taken_over_by(game, game.law.version(rule))
        return f"**Taken over** by {label(taker)}." if taker else "**Repealed.**"
    if not game.law.stands(rule):
        return "**Switched off**, with its mechanic."
    overridden = [f"⚠️ {each}" for each in agreement.overrides(game, rule)]
    if rule.suspended:
        state = f"⚠️ **Suspended:** the bot is not running its effects. {rule.suspended}"
    elif why := agreement.disagreement(game, rule):
        state = f"⚠️ **Out of step:** {why}"
    elif agreement.is_automated(rule) or any(each.rule_id == rule.id for each in game.state.all(Thing)):
        state = "Automated, but overridden in part." if overridden else "Automated: the bot enforces it."
    else:
        state = "Prose only: the players enforce it." if game.law.version(rule).wording else "A heading, with no text."
    return "\n".join([f"{state} Immutable." if rule.immutable else state, *overridden])


def _automation(game: Game, rule: Rule) -> Iterator[str]:
    yield from claims(game, rule)
    if above := [f"rule {each.shown}" for each in game.law.book() if rule.id in each.overrides]:
        yield f"A claim to override it is made by {listing(above)}."
    if not game.law.stands(rule):
        return
    scope = game.library.scopes.get(rule.key or "")
    if scope and (rulings := scope.mechanic.template.rules[scope.name].rulings):
        yield "**Where it is silent, the bot rules:**\n" + "\n".join(f"• {ruling}" for ruling in rulings)
    kept = (each for each in game.state.all(Thing) if each.rule_id == rule.id and not each.item)
    quantities = [values.quantity_in_words(each) for each in kept]
    unused = agreement.outranked(game, rule)
    words = [
        f"**Not used while rule {unused[line][0].shown} prevails:** {line}" if line in unused else line
        for line in (standing_effects(game).words(rule) if rule.scripted else ())
    ]
    if gist := as_list([*quantities, *words]):
        yield f"**What the bot does**\n{gist}"
    if rule.scripted:
        yield code(evenly_indented(game, game.law.version(rule).effects))
        if quantities:
            yield "-# A quantity has no line here. It stays even if an amendment leaves it out."
    yield from settings_lines(game, rule)


def claims(game: Game, rule: Rule) -> Iterator[str]:
    """Yield a sentence for the rules that this one claims to override, and one for those that it yields to."""
    for words, others in (("overrides", rule.overrides), ("yields to", rule.yields_to)):
        if others:
            yield f"It {words} {listing(f'rule {game.state.need(Rule, each).shown}' for each in others)}."


def settings_lines(game: Game, rule: Rule) -> Iterator[str]:
    """Yield Markdown for the settings that govern a rule in force: those that its wording shows, then the rest."""
    if not (rule.key and game.law.stands(rule)):
        return
    worded = {name.removeprefix("=") for name in game.law.version(rule).figures}
    for title, wanted in (
        ("Settings", worded),
        ("Settings that apply, but that it does not show", agreement.unstated(game, rule)),
    ):
        if keys := [key for key in game.settings.in_play() if key in wanted]:
            yield f"**{title}:** " + ", ".join(f"`{key}` {escape(game.settings.text(key))}" for key in keys)


def _history(edition: Edition, rule: Rule, shown: history.Stretch) -> Iterator[str]:
    heading = f"**History**: {count(shown.total, 'version')}, newest first"
    yield f"{heading}\n{history.renumbered_since(edition, edition.versions[rule.id])}".strip()
    for number, event, version, previous, notes, has_new_text in shown.steps:
        lines = [f"**Version {number}: {event}** {history.authority(version)}", *notes]
        if has_new_text:
            lines.append(set_off(difference.marked(text_of(previous), text_of(version), markdown=version.markdown)))
        elif version.wording:
            lines.append(quoted(version))
        if version.effects != previous.effects:
            changed = difference.marked(*(" ".join(each.effects.split()) for each in (previous, version)), context=30)
            both = previous.effects and version.effects
            lines.append(f"Effects: {changed if both else 'added' if version.effects else 'removed'}")
        yield "\n".join(lines)
