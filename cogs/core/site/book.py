"""Gathers what the site shows of each rule, and gives each rule's page its address."""

from collections import defaultdict
from typing import Any

from markupsafe import Markup

from bot.api import Entry, Game
from cogs.core.rulebook import history, rule_page
from cogs.core.rulebook.editions import Edition, heading_of, text_of
from cogs.core.site import markup
from models import Rule, RuleVersion


def address(game: Game, rule: Rule) -> str:
    """Return the path of a rule's page: by its number if that is whole and fixed, and otherwise by its id."""
    return f"rules/{f'id{rule.id}' if game.record.outline or rule.label else rule.number}.html"


def link(game: Game, rule: Rule) -> dict[str, str]:
    """Return the number and the address with which another page links to a rule."""
    return {"number": rule.shown, "address": address(game, rule)}


def rules(game: Game) -> list[dict[str, Any]]:
    """Return the variables of every rule's page: first the rules in force, in reading order, and then the rest."""
    edition, versions = Edition(game), defaultdict(list)
    for version in game.state.query(game.state.select(RuleVersion).order_by(RuleVersion.id)):
        versions[version.rule_id].append(version)
    return [_rule(edition, entry, versions[entry.id]) for entry in (*edition.book.entries, *edition.gone.entries)]


def _listed(edition: Edition, entry: Entry) -> dict[str, Any]:
    """Return what a list shows of a rule."""
    rule = edition.game.state.need(Rule, entry.id)
    return link(edition.game, rule) | {"id": entry.id, "name": edition.name(entry), "marks": edition.marks(entry)}


def _rule(edition: Edition, entry: Entry, versions: list[RuleVersion]) -> dict[str, Any]:
    game, book, latest = edition.game, edition.book, versions[-1]
    rule, stands = game.state.need(Rule, entry.id), entry.id in book.by_id

    def text(root: str) -> Markup:
        def target(name: str) -> str | None:
            meant = edition.meant_by(name)
            return root + address(game, game.state.need(Rule, meant.id)) if meant else None

        is_linked = stands or not book.outline
        return markup.players_text(game, text_of(latest), latest.markdown, target if is_linked else None)

    return _listed(edition, entry) | {
        "heading": heading_of(entry),
        "text": text,
        "effects": latest.effects,
        "stands": stands,
        "details": edition.details(entry),
        "standing": [
            rule_page.enforcement_line(game, rule),
            *rule_page.claims(game, rule),
            *rule_page.settings_lines(game, rule),
        ],
        "parents": [_listed(edition, each) for each in book.ancestors(entry)],
        "subrules": [_listed(edition, each) for each in book.children(entry.id)],
        "inside": [each.id for each in book.descendants(entry.id)],
        "dangling": [each for each in edition.cites(entry) if isinstance(each, str)],
        "cites": [_listed(edition, each) for each in edition.cites(entry) if isinstance(each, Entry)],
        "cited_by": [_listed(edition, each) for each in edition.cited_by(entry)],
        "renumbered": history.renumbered_since(edition, latest),
        "history": [_step(game, step) for step in history.steps(edition, versions)],
    }


def _step(game: Game, step: history.Step) -> dict[str, Any]:
    version, previous = step.version, step.previous
    if step.has_new_text:
        text = markup.difference(text_of(previous), text_of(version), game if version.markdown else None)
    else:
        text = markup.players_text(game, text_of(version), version.markdown)
    return {
        "number": step.number,
        "event": step.event,
        "proposal": version.proposal,
        "proposal_name": version.proposal_name,
        "authority": history.authority(version),
        "notes": step.notes,
        "text": text,
        "effects": previous.effects != version.effects and markup.difference(previous.effects, version.effects),
    }
