"""Imports rules' past versions, and puts them before the versions that the game has made itself."""

from collections import defaultdict
from datetime import datetime
from itertools import accumulate, repeat

from rapidfuzz import fuzz

from bot.api import MAX_RULES, Game, Refusal, count, fold, listing, restructuring, stamp
from bot.api.files import history
from models import Rule, RuleVersion

#: A version has this in place of a text that is not known.
NOT_KNOWN = "(The imported record has the date of this version, but not its text, nor any other title that it had.)"
Past = dict[str, list[history.PastVersion]]


def bring_in(game: Game, versions: list[history.PastVersion]) -> list[str]:
    """Give each rule its past versions, in place of any that were imported earlier. Return the lines of a preview."""
    if game.record.started_at:
        raise Refusal("Rules' past versions can be imported only before the game starts, since they precede its own.")
    if late := next((each for each in versions if each.at > game.now), None):
        raise Refusal(f"A version of rule {late.number} is dated {stamp(late.at, 'D')}, which is still to come.")
    past: Past = defaultdict(list)
    for version in versions:
        past[version.rule].append(version)
    rules = _match(game, past)
    missing = [each[-1].number for name, each in past.items() if name not in rules and each[-1].stands]
    gone = [name for name, each in past.items() if not each[-1].stands]
    if not rules:
        raise Refusal("The game has none of the rules that this history is of. Import the rulebook first.")
    if len(gone) > MAX_RULES:
        raise Refusal(f"That has {len(gone):,} repealed rules; the limit is {MAX_RULES:,}.")
    today = {name: game.law.version(rule) for name, rule in rules.items()}
    imported, own = defaultdict[int, list[RuleVersion]](list), defaultdict[int, list[RuleVersion]](list)
    for row in game.state.query(game.state.select(RuleVersion).order_by(RuleVersion.id)):
        (imported if row.imported else own)[row.rule_id].append(row)
    # Only an earlier import knows these rules. One with the same past stays, and the file's others replace the rest.
    old = [rule_id for rule_id in imported if gone and rule_id not in own]
    for name in gone:
        if same := next((each for each in old if _is_the_same(imported[each], past[name], None)), None):
            rules[name] = game.state.need(Rule, same)
            old.remove(same)
    for rule_id in old:
        game.state.remove(game.state.need(Rule, rule_id))
    new = {name: _add_repealed(game, past[name][-1]) for name in gone if name not in rules}
    rules |= new
    changed = {
        name: rule
        for name, rule in rules.items()
        if not _is_the_same(imported[rule.id], past[name], today.get(name))
        or not all(map(_is_in_place, imported[rule.id], past[name], repeat(rules)))
    }
    replaced = [row for rule_id in (*old, *(rule.id for rule in changed.values())) for row in imported[rule_id]]
    for row in replaced:
        game.state.remove(row)
    # A rule that the file leaves out keeps its past, which may have had it under one of those that have gone.
    for row in (row for rows in imported.values() for row in rows if row.parent_id in old and row not in replaced):
        row.parent_id = None
    added = []
    for _, place, version in sorted(_in_order(past, changed), key=lambda each: each[:2]):
        rule = rules[version.rule]
        added.append(game.state.add(_as_row(game, version, rule, today.get(version.rule), rules, is_first=not place)))
        rule.version_id = added[-1].id
    # A rule's versions are read in order of id, so the game's own are made again after the imported ones.
    for rule in changed.values():
        for row in own[rule.id]:
            copy = RuleVersion(**{column: getattr(row, column) for column in RuleVersion.public_columns.split()})
            rule.version_id = game.state.add(copy).id
            game.state.remove(row)
    lines = []
    if added:
        since = stamp(added[0].at, "D")
        lines.append(f"**{count(len(added), 'past version')}** of {count(len(changed), 'rule')}, since {since}.")
        game.say(f"🗃️ {lines[0]}")
    if had := sum(len(past[name]) for name in rules if name not in changed):
        lines.append(f"The game already has {'the other' if added else 'these'} {count(had, 'past version')}.")
    if unknown := sum(not each.text_known for each in added):
        lines.append(f"For {unknown:,} of them only the fact of the change is known, and not the text.")
    lines += [f"The game gains {count(len(new), 'repealed rule')}, which `/rules` can show."] if new else []
    lines += [f"This replaces {count(len(replaced), 'version')} from an earlier import."] if replaced else []
    lines += [f"⚠️ Skipped the past of rules that the game lacks: {listing(missing, most=30)}."] if missing else []
    return lines


def _is_the_same(rows: list[RuleVersion], versions: list[history.PastVersion], today: RuleVersion | None) -> bool:
    """Return whether an earlier import already stored these versions of a rule."""
    return len(rows) == len(versions) and all(
        (row.shown, row.at, row.stands, row.reason, row.mover, row.proposal, row.wording)
        == (past.number, past.at, past.stands, past.note, past.by, past.proposal, _wording(past, today))
        and past.title in {None, row.title}
        for row, past in zip(rows, versions, strict=True)
    )


def _is_in_place(row: RuleVersion, past: history.PastVersion, rules: dict[str, Rule]) -> bool:
    """Return whether a stored version has the parent and the position that the file gives it, if it gives any."""
    parent = rules.get(past.parent or "")
    return past.position is None or (row.position, row.parent_id) == (past.position, parent.id if parent else None)


def _wording(past: history.PastVersion, today: RuleVersion | None) -> str:
    return today.wording if today and past.text == history.AS_TODAY else NOT_KNOWN if past.text is None else past.text


def _match(game: Game, past: Past) -> dict[str, Rule]:
    """Return the game's rule for each rule of the record that is still in force, if the game has it."""
    left, matched = {entry.id: entry for entry in game.law.whole().entries}, dict[str, Rule]()
    # The preset's own rules are not the group's, even if they have the same number.
    presets = restructuring.founding_rules(game)
    for facts in (("tag",), ("title", "text"), ("number", "title"), ("title",), ("text",), ("number",)):
        waiting = defaultdict(list)
        for entry in left.values():
            waiting[tuple(fold(getattr(entry, fact)) for fact in facts)].append(entry)
        for name, last in ((name, each[-1]) for name, each in past.items() if name not in matched and each[-1].stands):
            key = tuple(fold(getattr(last, fact) or "") for fact in facts)
            for entry in waiting[key] if all(key) and not (facts == ("number",) and last.outline) else ():
                if entry.id in left and (entry.id not in presets or fuzz.ratio(entry.text, last.text or "") > 80):
                    matched[name] = game.state.need(Rule, left.pop(entry.id).id)
                    break
    return matched


def _add_repealed(game: Game, last: history.PastVersion) -> Rule:
    """Add a rule that was repealed. It holds its number only if numbers are fixed and no other rule has that one."""
    holds = last.number.isdecimal() and not game.record.outline and not game.state.find(Rule, int(last.number))
    number, label = (int(last.number), "") if holds else (-game.state.last_id - 1, last.number)
    return game.state.add(Rule(number=number, label=label, title=last.title or "", repealed=True))


def _in_order(past: Past, rules: dict[str, Rule]) -> list[tuple[datetime, int, history.PastVersion]]:
    """Return each version with a time to sort it by. A slip in the dates does not reorder one rule's versions."""
    return [
        (latest, place, version)
        for name in rules
        for place, (version, latest) in enumerate(
            zip(past[name], accumulate((each.at for each in past[name]), max), strict=True)
        )
    ]


def _as_row(
    game: Game, past: history.PastVersion, rule: Rule, today: RuleVersion | None, rules: dict[str, Rule], is_first: bool
) -> RuleVersion:
    is_todays, is_placed = past.text == history.AS_TODAY, past.position is not None
    parent = rules.get(past.parent or "")
    number, label = (int(past.number), "") if past.number.isdecimal() else (-rule.id, past.number)
    return RuleVersion(
        rule_id=rule.id,
        imported=True,
        event=past.event or ("first recorded" if is_first else "amended"),
        stands=past.stands,
        number=number,
        label=label,
        parent_id=(parent.id if parent else None) if is_placed else rule.parent_id,
        position=past.position if is_placed else rule.position,
        outline=past.outline,
        title=rule.title if past.title is None else past.title,
        tag=rule.tag if past.tag is None else past.tag,
        fields=rule.fields if past.fields is None else past.fields,
        markdown=today.markdown if today and is_todays else past.markdown,
        text_known=past.text is not None,
        wording=_wording(past, today),
        figures=today.figures if today and is_todays else {},
        effects="",
        names={},
        at=past.at,
        turn=0,
        proposal=past.proposal,
        mover=past.by,
        tally="",
        reason=past.note,
    )
