"""Records what a proposal changed as it is applied, so that it can be reversed. Nothing secret is recorded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from bot.api import ADDED, OUT_OF_SEQUENCE, REMOVED, Book, Game, book_of, references
from cogs.core.admin.rules import admin
from cogs.core.ballots.enactment import ChangesMade
from cogs.core.holdings.defining import ABOLISHED
from models import (
    DiceCounter,
    GameRecord,
    Holding,
    Lot,
    Pending,
    Player,
    Proposal,
    Rule,
    RuleVersion,
    Setting,
    Switch,
    Thing,
    Timer,
    TraitValue,
    Usage,
)
from models.offices import Office

#: These rows only follow other changes, or keep count of them.
_BOOKKEEPING = (RuleVersion, Lot, DiceCounter, Usage)
#: This is the name of the mark for a block that waits.
WAITING = "effects that wait for a later time or event"


class Mark(NamedTuple):
    """A mark is one change in a footprint. Games store marks as JSON lists, so their kinds and fields never change."""

    kind: str
    #: The id of the rule, player or thing that changed, or 0.
    subject: int = 0
    #: A field's name, a setting's or a thing's key, or whatever else tells it from other marks of its kind.
    name: str = ""
    before: Any = None
    after: Any = None


@admin.on(ChangesMade)
def record_the_footprint(game: Game, made: ChangesMade) -> None:
    earlier = footprint_of(game, made.proposal, until=made.last_id)
    made.proposal.footprint = [list(mark) for mark in (*earlier, *trace(game, made.first_change, made.book))]


def footprint_of(game: Game, proposal: Proposal, until: int | None = None) -> list[Mark]:
    """Return what a proposal changed. If that was not recorded, read it from the rule versions up to id `until`."""
    if proposal.footprint is not None:
        return [Mark(*each) for each in proposal.footprint]
    return [*_from_history(game, proposal, until or game.state.last_id), Mark("unknown")] if proposal.applied else []


def trace(game: Game, first_change: int, book: Book) -> list[Mark]:
    """Return the marks for `game.state.changes` from `first_change` on. `book` is the contents before them."""
    rows: dict[Any, dict[str, Any]] = defaultdict(dict)
    for row, what, before in game.state.changes[first_change:]:
        rows[row].setdefault(what, before)
    marks, gains = list[Mark](), defaultdict[tuple[int, Thing], Fraction](Fraction)
    for row, was in rows.items():
        match row:
            case Rule():
                marks += _rule_marks(game, row, was, book)
            case Setting():
                marks.append(Mark("setting", 0, row.key, was.get("value", game.library.defaults[row.key]), row.value))
            case Switch():
                marks.append(Mark("switch", 0, row.mechanic, ADDED not in was and was["on"], row.on))
            case Holding() if game.state.get(Player, row.owner_id):
                had = 0 if ADDED in was else was.get("amount", row.amount)
                gains[row.owner_id, game.state.need(Thing, row.thing_id)] += (0 if REMOVED in was else row.amount) - had
            case Thing() if ADDED in was or was.keys() <= {"scope", "rule_id"}:
                # A new thing that came with a new rule or a mechanic also leaves with it.
                if ADDED not in was or (row.scope is None and (not row.rule_id or row.rule_id in book.by_id)):
                    before = [was.get("scope", row.scope), was.get("rule_id", row.rule_id)]
                    before = [ABOLISHED, None] if ADDED in was else before
                    marks.append(Mark("thing", row.id, "", before, [row.scope, row.rule_id]))
            case _:
                marks += _other_marks(game, row, was, rows)
    for (owner_id, thing), gain in gains.items():
        # Starting amounts are handed out only once, so they stay with a thing that leaves the game.
        if gain := gain - (thing.start if ADDED in rows.get(thing, ()) else 0):
            marks.append(Mark("gain", owner_id, thing.key, after=str(gain)))
    return [mark for mark in marks if mark.kind == "other" or mark.before != mark.after]


def _rule_marks(game: Game, rule: Rule, was: dict[str, Any], book: Book) -> Iterator[Mark]:
    key = was.get("key", rule.key)
    if ADDED in was and key:
        # The rule came with its mechanic, whose switch is marked.
        return
    yield Mark("repealed", rule.id, key or "", ADDED in was or was.get("repealed", rule.repealed), rule.repealed)
    if key and key != rule.key and (heir := game.law.rule_for(game.library.scopes[key])):
        yield Mark("key", rule.id, key, rule.id, heir.id)
    for column in ("immutable", "overrides", "yields_to", "suspended"):
        yield Mark(column, rule.id, "", was.get(column, getattr(rule, column)), getattr(rule, column))
    if "version_id" in was:
        agreement = {column: was.get(column, getattr(rule, column)) for column in ("agreed", "out_of_step")}
        before = game.state.get(RuleVersion, was["version_id"])
        # An outline keeps its numbers until the outermost citation ends.
        new = book if game.citation and book.outline else game.law.contents
        yield from _version_marks(before, game.law.version(rule), book, new, agreement)


def _version_marks(
    was: RuleVersion | None, now: RuleVersion, old: Book, new: Book, agreement: dict[str, Any]
) -> Iterator[Mark]:
    rule_id = now.rule_id
    if was is None or (was.wording, was.effects, was.stands) != (now.wording, now.effects, now.stands):
        yield Mark("text", rule_id, "", was and _text(was, old) | {"agreement": agreement}, _text(now, new))
    if was is None:
        return
    yield Mark("title", rule_id, "", was.title, now.title)
    yield Mark("tag", rule_id, "", was.tag, now.tag)
    for name in {**was.fields, **now.fields}:
        yield Mark("field", rule_id, name, was.fields.get(name, ""), now.fields.get(name, ""))
    if was.parent_id != now.parent_id or (was.position != now.position and was.order != now.order):
        yield Mark("place", rule_id, "", place_of(was), place_of(now))
    if not was.outline:
        yield Mark("number", rule_id, "", was.shown, None if now.outline else now.shown)


def place_of(rule: Rule | RuleVersion) -> list[Any]:
    """Return a rule's parent and its position, as a mark stores them."""
    return [rule.parent_id, str(rule.order)]


def _text(version: RuleVersion, book: Book) -> dict[str, Any]:
    """Return a version's id, and the id of the rule that each number or tag in its text meant in this book."""
    names = sorted({each.name for each in references.references_in(f"{version.wording}\n{version.effects}")})
    found = {name: book.by_tag.get(name[1:]) if name[0] == "%" else book.by_number.get(name) for name in names}
    return {"version": version.id, "cited": {name: entry.id for name, entry in found.items() if entry}}


def _other_marks(game: Game, row: Any, was: dict[str, Any], changed: Iterable[Any]) -> Iterator[Mark]:
    """Name a public change that can't be reversed, unless it merely follows a rule or a switch."""
    public = row.public_columns.split()
    columns = [each for each in was if each in public and was[each] != getattr(row, each)]
    columns = [each for each in columns if each not in {"outline", "asleep_since", "requires"}]
    if not (public and row.journalled and (columns or (ADDED in was) != (REMOVED in was))):
        return
    match row:
        case Pending() if row.kind != "every":
            yield Mark("other", 0, WAITING)
        case Timer():
            kind = game.library.timers[row.kind]
            is_for_a_block = any(isinstance(each, Pending | Office) and each.id == row.subject_id for each in changed)
            if not (is_for_a_block or (kind.every and ADDED in was)):
                yield Mark("other", 0, f"the timer “{kind.label}”")
        case TraitValue(name=name) if name == OUT_OF_SEQUENCE or game.state.get(Office, row.owner_id):
            pass
        # An office that is emptied by its rule's repeal is filled again as that is restored.
        case Office(since=None) if "holder_id" in columns:
            pass
        case TraitValue():
            owner = game.state.get(Player, row.owner_id)
            yield Mark("other", owner.id if owner else 0, row.name.partition("@")[0].rpartition(":")[2])
        case Player():
            yield from (Mark("other", row.id, each) for each in columns)
        case GameRecord():
            yield from (Mark("other", 0, f"the game's {each}") for each in columns if each in {"phase", "turn"})
        case Thing():
            yield Mark("other", 0, f"the terms of {row.plural}")
        # A proposal notes the rule that it becomes, which is no change to the game.
        case Proposal() if columns != ["rule_id"]:
            yield Mark("other", 0, row.name)
        case _ if not isinstance(row, (*_BOOKKEEPING, Pending, Proposal)):
            yield Mark("other", 0, f"the game's {row.__tablename__.replace('_', ' ')}")


def _from_history(game: Game, proposal: Proposal, until: int) -> Iterator[Mark]:
    """Yield what the rules' history shows of a proposal that an earlier release applied."""
    history = game.state.query(game.state.select(RuleVersion).order_by(RuleVersion.id))
    own = [each for each in history if each.proposal == proposal.number and proposal.id < each.id <= until]
    old = book_of(each for each in history if own and each.id < own[0].id)
    new = book_of(each for each in history if own and each.id <= own[-1].id)
    for now in own:
        rule, versions = game.state.need(Rule, now.rule_id), [each for each in history if each.rule_id == now.rule_id]
        at = versions.index(now)
        was = versions[at - 1] if at else None
        if rule.key and (now.event.startswith("switched") or (was is None and rule.id != proposal.rule_id)):
            yield Mark("switch", 0, rule.key.partition(".")[0], not now.stands, now.stands)
            continue
        if (stood := bool(was and was.stands)) != now.stands:
            yield Mark("repealed", rule.id, (rule.key or "") if was else "", not stood, not now.stands)
        if now.event == "transmuted":
            flips_since = sum(each.event == "transmuted" for each in versions[at + 1 :])
            immutable = rule.immutable != bool(flips_since % 2)
            yield Mark("immutable", rule.id, "", not immutable, immutable)
        marks = list(_version_marks(was, now, old, new, {"agreed": None}))
        for key in (name for name in now.figures if was and name in game.library.settings):
            values = [_value_shown(game, each, key) for each in (was, now) if each]
            marks += [Mark("setting", 0, key, *values)] if all(values) else []
        yield from (mark for mark in marks if mark.before != mark.after)


def _value_shown(game: Game, version: RuleVersion, key: str) -> str | None:
    """Return the value that a setting had when this version was made, if the version shows it."""
    shown, sentences = version.figures.get(key), game.library.settings[key].wording
    if f"={key}" in version.figures or not sentences:
        return version.figures.get(f"={key}", shown)
    return next((value for value, sentence in sentences.items() if sentence == shown and value != "other"), None)
