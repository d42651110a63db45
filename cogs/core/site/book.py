"""Gathers what the site shows of the rulebook and of each rule, and gives each rule's page its address."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from operator import attrgetter

from bot.api import Entry, Game, references
from cogs.core.rulebook import history, rule_page
from cogs.core.rulebook.editions import Edition, heading_of, text_of
from cogs.core.site.page import Page, Text, Values
from models import Rule, RuleVersion

_columns_of = attrgetter(*RuleVersion.public_columns.split())


def address(game: Game, rule: Rule) -> str:
    """Return the path of a rule's page: by its number if that is whole and fixed, and otherwise by its id."""
    return f"rules/{f'id{rule.id}' if game.record.outline or rule.label else rule.number}.html"


def link(game: Game, rule: Rule) -> dict[str, str]:
    """Return the number and the address with which another page links to a rule."""
    return {"number": rule.shown, "address": address(game, rule)}


def rules_in(edition: Edition) -> dict[int, Values]:
    """Return what the book's page shows of each rule, by id: those in force in reading order, and then the rest.

    A past edition has only those in force, and links only within its own page, so that it never goes stale.
    """
    game, book = edition.game, edition.book

    @cache
    def target(name: str) -> str | None:
        meant = edition.meant_by(name)
        if edition.as_of:
            return f"#id{meant.id}" if meant and meant.id in book.by_id else None
        return address(game, game.state.need(Rule, meant.id)) if meant else None

    def shown(entry: Entry) -> Values:
        text, stands = edition.text(entry), entry.id in book.by_id
        cited = (each.name for each in references.references_in(text))
        return {
            "id": entry.id,
            "number": entry.number,
            "address": "" if edition.as_of else address(game, game.state.need(Rule, entry.id)),
            "name": edition.name(entry),
            "marks": edition.marks(entry),
            "heading": heading_of(entry),
            "tag": entry.tag,
            "text": Text(text, edition.versions[entry.id].markdown),
            # In an outline, a rule's references stop following the numbers when it is repealed.
            "targets": {name: target(name) for name in cited} if stands or not book.outline else None,
            "stands": stands,
            "details": edition.details(entry),
            "depth": len(book.ancestors(entry)),
            "inside": [each.id for each in book.descendants(entry.id)],
        }

    return {each.id: shown(each) for each in (*book.entries, *(() if edition.as_of else edition.gone.entries))}


def pages(
    edition: Edition, rules: dict[int, Values], versions: list[RuleVersion], disputes: list[Values], cards: list[Values]
) -> Iterator[Page]:
    """Yield the page of each rule, given every version oldest first, and the cards of the disputes and proposals."""
    game, book, proposals = edition.game, edition.book, {each["number"]: each for each in cards}
    histories, rulings = defaultdict(list), defaultdict(list)
    for version in versions:
        histories[version.rule_id].append(version)
    for dispute in reversed(disputes):
        for rule_id in dispute["rule_ids"]:
            rulings[rule_id].append(dispute)

    def listed(entries: list[Entry]) -> list[Values]:
        return [{key: rules[each.id][key] for key in ("number", "address", "name", "marks")} for each in entries]

    for rule_id, shown in rules.items():
        entry, rule, own = edition.entry(rule_id), game.state.need(Rule, rule_id), histories[rule_id]
        cites, causes = edition.cites(entry), {each.id: _cause(each, proposals) for each in own}
        values = shown | {
            "effects": own[-1].effects,
            "standing": [
                rule_page.enforcement_line(game, rule),
                *rule_page.claims(game, rule),
                *rule_page.settings_lines(game, rule),
            ],
            "parents": listed(book.ancestors(entry)),
            "subrules": listed(book.children(rule_id)),
            "dangling": [each for each in cites if isinstance(each, str)],
            "cites": listed([each for each in cites if isinstance(each, Entry)]),
            "cited_by": listed(edition.cited_by(entry)),
            "renumbered": history.renumbered_since(edition, own[-1]),
        }
        # The history is made from these. It names each parent that the rule has had.
        sources = (
            [*map(_columns_of, own)],
            causes,
            [rules[each.parent_id]["name"] for each in own if each.parent_id in rules],
        )
        yield Page(
            shown["address"],
            "rule.html",
            {"rule": values, "disputes": rulings[rule_id], "sources": sources},
            partial(_history, edition, own, causes),
        )
    yield from _forwarding_pages(rules, versions)


def _cause(version: RuleVersion, proposals: dict[int, Values]) -> Values | None:
    """Return a link to the proposal that made a version. An imported version may cite one that the game lacks."""
    card = proposals.get(version.proposal) if version.proposal is not None else None
    is_known = card and (card["imported"] or not version.imported)
    return {key: card[key] for key in ("address", "name", "forced")} if card and is_known else None


def _history(edition: Edition, versions: list[RuleVersion], causes: dict[int, Values | None]) -> Values:
    def shown(step: history.Step) -> Values:
        version = step.version
        return step._asdict() | {
            "day": version.at.astimezone(edition.game.zone).date(),
            "cause": causes[version.id],
            "authority": history.authority(version),
            "text": Text(text_of(version), version.markdown),
            "text_before": text_of(step.previous),
        }

    return {"history": list(map(shown, history.steps(edition, versions)))}


def _forwarding_pages(rules: dict[int, Values], versions: list[RuleVersion]) -> Iterator[Page]:
    """Yield a page at each address that a rule has left by being renumbered, unless another rule has it now."""
    fixed = (each for each in versions if not (each.label or each.outline or each.imported))
    former = {f"rules/{each.number}.html": rules[each.rule_id] for each in fixed}
    for path in sorted(former.keys() - {each["address"] for each in rules.values()}):
        yield Page(path, "moved.html", {key: former[path][key] for key in ("heading", "address")})
