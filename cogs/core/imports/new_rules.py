"""Imports a group's own rulebook. The rules keep their numbers, since they cite one another by number."""

from dataclasses import replace

from bot.api import (
    Game,
    Refusal,
    changes,
    escape,
    fold,
    lawmaking,
    number_order,
    restructuring,
)
from bot.api.files import FoundRule, Reading
from cogs.core.imports import matching, placing, preview
from cogs.core.imports.matching import Pairs
from cogs.core.rounds import clearing
from cogs.core.rulebook import agreement, amending, fields
from cogs.core.rulebook.rewording import reword
from cogs.core.rulebook.rules import change
from models import Rule

_NUMBERING = "rulebook.numbering"


def bring_in(game: Game, reading: Reading, *, keep_ours: bool) -> tuple[list[str], bool]:
    """Enact or change the rules that were read. Return the lines of a preview, and whether any fixed numbers clashed.

    An automated or repealed rule of the game may already have an imported rule's number. The game's rule is then
    renumbered, or with `keep_ours` the imported rule is skipped.
    """
    lines = [*preview.summary(reading), *_choose_numbering(game, reading)]
    by_position = game.record.outline and placing.is_numbered_by_position(reading.entries)
    pairs = matching.by_content(game, reading) if by_position else matching.by_number(game, reading)
    clashing = [] if game.record.outline else placing.in_the_way(game, reading.entries, pairs)
    entries = _without(reading.entries, {rule.shown for rule in clashing}) if keep_ours else reading.entries
    pairs = {found.shown: pairs[found.shown] for found in entries if found.shown in pairs}
    lines += [*_define_fields(game, reading, entries), *_drop_unusable_tags(game, entries, pairs)]
    before, added = preview.Before(game), [found for found in entries if found.shown not in pairs]

    # The numbers settle before any text is written, since an imported text cites the rules by its file's numbers.
    if not game.record.outline:
        placing.make_way(game, entries, pairs)
        lawmaking.settle_numbers(game)
    # A flat list, or a few rules out of an outline, says nothing of where the game has put its rules.
    has_places = by_position if game.record.outline else reading.is_export or any(found.parent for found in entries)
    rules = placing.arrange(
        game, entries if has_places else sorted(added, key=lambda each: number_order(each.shown)), pairs
    )
    for found in entries:
        _set_details(game, rules[found.shown], found, exactly=reading.is_export)
    lawmaking.settle_numbers(game)
    for found in added:
        lawmaking.record(game, rules[found.shown], "amended", found.text, markdown=found.markdown)
    # These are chosen first, because a figure that changes in one rule also changes in any other that shows it.
    for found in [each for each in entries if each.shown in pairs and _differs(game, pairs[each.shown], each.text)]:
        _reword(game, pairs[found.shown], found)
    lines += [*before.report(list(pairs.values()), len(added)), *_keep_in_a_new_round(game, added, rules)]
    return [*lines, *(reading.notes or ["Nothing was skipped."])], bool(clashing)


def _choose_numbering(game: Game, reading: Reading) -> list[str]:
    """Make the game an outline, or fix its numbers, if the imported numbers call for that. Return what to say of it."""
    is_positional = placing.is_numbered_by_position(reading.entries)
    if game.record.outline:
        pairs = {} if is_positional else matching.by_number(game, reading)
        if is_positional or all(
            found.shown in pairs and pairs[found.shown].shown == found.shown for found in reading.entries
        ):
            return []
        numbering = "fixed"
        note = "⚠️ These numbers are not an outline's. To keep them, the game's numbers become fixed."
    elif not (reading.is_outline and is_positional):
        return []
    elif all(branch.row.key and branch.row.shown == branch.outline_number for branch in game.law.tree):
        numbering = "outline"
        note = "The book is an outline, so the game will number its rules by their position."
    else:
        return [
            "The book is an outline, but the game has rules with numbers of their own, so all numbers stay fixed. "
            f"The effect `change {_NUMBERING} to outline` would number them by position."
        ]
    change(game, _NUMBERING, numbering)
    game.hooks.settle()
    return [note]


def _keep_in_a_new_round(game: Game, added: list[FoundRule], rules: Pairs) -> list[str]:
    """Have a new round keep the rules, if it would repeal those that have just moved in. Return what to say of it."""
    if game.record.started_at or not added:
        return []
    with game.trial():
        going = {rule.id for rule in clearing.rules_to_repeal(game)}
    if going.isdisjoint(rules[found.shown].id for found in added):
        return []
    kept = game.settings.stored(clearing.SETTING)
    change(game, clearing.SETTING, "rules" if kept == "nothing" else f"{kept}, rules")
    return [
        "This preset plays in rounds, and a new round would repeal your rules, so it will now keep every rule. "
        f"To undo that, set `{clearing.SETTING}` back to {escape(kept)} with `/setup setting`."
    ]


def _without(entries: list[FoundRule], skipped: set[str]) -> list[FoundRule]:
    """Return the rules that are not skipped. The subrules of a skipped rule take its place."""
    parents: dict[str | None, str | None] = {None: None}
    for found in entries:
        parents[found.shown] = parents[found.parent] if found.shown in skipped else found.shown
    return [replace(found, parent=parents[found.parent]) for found in entries if found.shown not in skipped]


def _define_fields(game: Game, reading: Reading, entries: list[FoundRule]) -> list[str]:
    """Give the game's rules any fields that the file has, and put each imported value in its stored form."""
    known = fields.defaults(game)
    wanted = {**known, **{fold(name): default for name, default in reading.field_defaults.items()}}
    wanted |= {fold(name): "" for found in entries for name in found.fields if fold(name) not in wanted}
    setting = ", ".join(f"{name} = {default}" if default else name for name, default in wanted.items())
    if wanted != known:
        change(game, fields.SETTING, setting)
        game.hooks.settle()
    for found in entries:
        with Refusal.at(f"{reading.counts} {found.line}, a field of rule {found.shown}"):
            found.fields = {fold(name): fields.check(game, fold(name), value) for name, value in found.fields.items()}
    return [f"The game's rules will have these fields: {escape(setting)}."] if wanted != known else []


def _drop_unusable_tags(game: Game, entries: list[FoundRule], pairs: Pairs) -> list[str]:
    """Take away each tag that is too long, or that a rule of the game is to keep. Return a sentence for each."""
    retagged = {pairs[found.shown] for found in entries if found.tag and found.shown in pairs}
    if game.record.started_at is None:
        # The group's rules cite one another by tag, so the preset's rules give theirs up.
        wanted, presets = {found.tag for found in entries if found.tag}, restructuring.founding_rules(game)
        for rule in (each for each in game.law.book() if each.id in presets and each.tag in wanted):
            if rule not in retagged:
                rule.tag = ""
                lawmaking.record(game, rule, "amended")
    kept, notes = {rule.tag for rule in game.law.book() if rule not in retagged}, []
    for found in entries:
        if found.tag and (found.tag in kept or len(found.tag) > restructuring.LONGEST_TAG):
            why = "another rule has it" if found.tag in kept else "it is too long"
            notes.append(f"Rule {found.shown} goes without the tag {escape(f'%{found.tag}')}, since {why}.")
            found.tag = ""
    return notes


def _set_details(game: Game, rule: Rule, found: FoundRule, *, exactly: bool) -> None:
    """Give a rule the imported title, tag, fields and mutability. Unless `exactly`, it keeps what the file omits."""
    defined = fields.defaults(game) if exactly and rule.fields else {}
    values = {name: value for name, value in rule.fields.items() if name not in defined} | found.fields
    details = found.own_title, found.tag or ("" if exactly else rule.tag), {n: v for n, v in values.items() if v}
    if details != (rule.title, rule.tag, rule.fields):
        rule.title, rule.tag, rule.fields = details
        lawmaking.record(game, rule, "amended")
    if rule.immutable != found.immutable:
        rule.immutable = found.immutable
        lawmaking.record(game, rule, "transmuted")


def _differs(game: Game, rule: Rule, text: str) -> bool:
    version = game.law.version(rule)
    if text in (version.wording, game.law.text(rule)):
        return False
    # "48 hours" in the file may be the "2 days" that the rule shows.
    return not version.figures or reword(game, version, text, game.settings.stored).wording != version.wording


def _reword(game: Game, rule: Rule, found: FoundRule) -> None:
    """Give a rule the imported text. A figure that differs changes its setting."""
    # An admin may edit even an immutable rule.
    rule.immutable = False
    if found.text or agreement.is_automated(rule):
        amending.edit(game, rule, changes.Amend(rule=rule.id, text=found.text))
    lawmaking.record(game, rule, "amended", None if found.text else "", markdown=found.markdown)
    rule.immutable = found.immutable
