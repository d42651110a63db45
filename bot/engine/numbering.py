"""Gives rules their numbers and places, and makes references follow when those change."""

import re
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.amendments import references
from bot.amendments.applying import MAX_DEPTH
from bot.amendments.book import NUMBER, number_order
from bot.amendments.changes import Place
from bot.engine.events import CitationsLeftDangling, Renumbered
from bot.engine.versions import REFERENCES_UPDATED, current_versions, record
from bot.storage.state import ADDED
from bot.text.markdown import echo
from bot.text.refusal import Refusal
from models import Pending, Rule, Switch, TraitValue

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The highest number that a rule can have.
HIGHEST_NUMBER = 999_999
#: A rule that was renumbered on its own has a trait of this name. It holds the new number and its place in sequence.
OUT_OF_SEQUENCE = "out of sequence"


class Spot(NamedTuple):
    """A spot is a place that has been worked out already, which saves arranging the book for each of many new rules."""

    parent_id: int | None
    #: With none, the rule goes by its whole number.
    position: Fraction | None


def check_free(game: "Game", number: str) -> str:
    """Return a rule number as it is stored. Refuse one that is malformed, or that any rule has, even a repealed one."""
    if game.record.outline:
        raise Refusal("This game numbers its rules by their position, so give the rule a place instead of a number.")
    number = number.strip().lower().removesuffix(".")
    if re.fullmatch(r"-\d+|\d{7,}", number):
        raise Refusal(f"A rule's number runs from 0 to {HIGHEST_NUMBER:,}.")
    if not re.fullmatch(NUMBER, number, re.ASCII):
        raise Refusal(f"{echo(number)} is no rule number. Write one like 101, 2.1 or 10a.")
    number = str(int(number)) if number.isdecimal() else number
    if (
        game.state.find(Rule, int(number))
        if number.isdecimal()
        else any(each.label == number for each in game.state.all(Rule))
    ):
        raise Refusal(f"Rule number {number} is taken. A repealed rule keeps its number too.")
    return number


def give_number(rule: Rule, number: str) -> None:
    """Store a number in a rule's row."""
    rule.number, rule.label = (int(number), "") if number.isdecimal() else (-rule.id, number)


def _place_in_sequence(game: "Game", rule: Rule) -> int:
    mark = game.state.find(TraitValue, OUT_OF_SEQUENCE, rule.id)
    number, _, place = (mark.value if mark else "").partition(" ")
    return int(place) if number == rule.shown else rule.number


def leave_sequence(game: "Game", rule: Rule, number: str) -> None:
    """Record that a rule is about to get a number which new rules should not carry on from."""
    value = f"{number} {_place_in_sequence(game, rule)}"
    mark = game.state.find(TraitValue, OUT_OF_SEQUENCE, rule.id)
    (mark or game.state.add(TraitValue(name=OUT_OF_SEQUENCE, owner_id=rule.id, value=""))).value = value


def _next_number(game: "Game") -> int:
    """Return the first free number after the highest, not counting numbers that single rules were changed to."""
    highest = max([0, *(_place_in_sequence(game, rule) for rule in game.state.all(Rule))])
    return next(number for number in count(highest + 1) if game.state.find(Rule, number) is None)


def add(game: "Game", title: str, key: str | None, number: str | None, place: Place | Spot | None) -> Rule:
    """Add the row of a new rule, with its number and its place."""
    shown = "" if game.record.outline else str(_next_number(game)) if number is None else check_free(game, number)
    place = place or (_place_by_number(game, shown, chosen=number is not None) if shown else Place())
    parent_id, position = spot(game, place) if isinstance(place, Place) else place or (None, None)
    # A rule with no whole number has its id negated, and the new row's id is the next.
    whole, label = (int(shown), "") if shown.isdecimal() else (-game.state.last_id - 1, shown)
    rule = game.state.add(Rule(number=whole, label=label, title=title, key=key, parent_id=parent_id, position=position))
    if not shown and isinstance(place, Place):
        # Until `settle`, the rule that had this place keeps the whole number.
        rule.label = next(each.outline_number for each in game.law.tree if each.row is rule)
    return rule


def _place_by_number(game: "Game", number: str, *, chosen: bool) -> Place | None:
    """Return where a rule with no stated place goes, or None if its whole number is enough to put it there."""
    if number.isdecimal():
        is_overtaken = any(rule.position is not None and rule.position >= int(number) for rule in game.state.all(Rule))
        return Place() if is_overtaken and not chosen else None
    book = game.law.contents
    parent = book.by_number.get(number.rpartition(".")[0])
    parent_id = parent.id if parent else None
    lower = [each for each in book.children(parent_id) if number_order(each.number) < number_order(number)]
    return Place("after", lower[-1].id) if lower else Place("first", parent_id)


def spot(game: "Game", place: Place, moving: Rule | None = None) -> tuple[int | None, Fraction]:
    """Return the parent and the position of a rule that goes in this place, or refuse if it can't go there."""
    book = game.law.contents
    anchor = None if place.rule is None else book.by_id.get(place.rule)
    if place.rule is not None and anchor is None:
        raise Refusal(
            f"Rule {game.state.need(Rule, place.rule).shown} is not in force, so nothing can be placed by it."
        )
    beside = place.relation in {"before", "after"}
    parent_id = (anchor.parent if beside else anchor.id) if anchor else None
    above = [*book.ancestors(book.by_id[parent_id]), book.by_id[parent_id]] if parent_id else []
    if moving and moving.id in (place.rule, *(each.id for each in above)):
        raise Refusal(f"Rule {moving.shown} can't be placed by itself, or by one of its own subrules.")
    depths = (
        [len(book.ancestors(each)) for each in (book.by_id[moving.id], *book.descendants(moving.id))] if moving else [0]
    )
    if len(above) + max(depths) - depths[0] >= MAX_DEPTH:
        raise Refusal(f"Subrules can go at most {MAX_DEPTH} levels deep.")
    siblings = [each for each in game.law.tree if each.parent_id == parent_id and each.row is not moving]
    orders = [Fraction(each.order) for each in siblings]
    if anchor and beside:
        index = [each.rule_id for each in siblings].index(anchor.id) + (place.relation == "after")
    else:
        index = 0 if place.relation in {"first", "before"} else len(siblings)
    if index == len(orders):
        return parent_id, max(orders, default=Fraction(0)) + 1
    if index and orders[index - 1] == orders[index]:
        # Two siblings share a position, as a restored rule may, so there is no room between them yet.
        for step, each in enumerate(siblings[index:], 1):
            each.row.parent_id, each.row.position = parent_id, Fraction(each.order + step)
            record(game, each.row, "moved")
        orders[index] += 1
    return parent_id, (orders[index - 1] + orders[index]) / 2 if index else orders[0] - 1


def make_room_for(game: "Game", rule: Rule) -> None:
    """Before a repealed rule returns, take from it a number or a tag that another rule has taken since."""
    book = game.law.contents
    if rule.tag in book.by_tag:
        rule.tag = ""
    if not game.record.outline:
        give_number(rule, str(_next_number(game)) if rule.shown in book.by_number else rule.shown)


def settle(game: "Game", first_change: int) -> None:
    """Renumber an outline, and rewrite references to each number or tag that has changed since `first_change`."""
    if not any(isinstance(change.row, Rule | Switch) for change in game.state.changes[first_change:]):
        return
    if game.record.outline:
        _number_by_position(game)
    earlier: dict[Rule, dict[str, Any]] = {}
    for row, what, before in game.state.changes[first_change:]:
        if isinstance(row, Rule):
            earlier.setdefault(row, {}).setdefault(what, before)
    renamed, renumbered, gone = dict[str, str](), [], dict[str, Rule]()
    for rule, was in earlier.items():
        if ADDED in was or was.get("repealed"):
            continue
        number, tag = was.get("label", rule.label) or str(was.get("number", rule.number)), was.get("tag", rule.tag)
        if rule.repealed and "repealed" in was:
            gone |= {number: rule, f"%{tag}": rule}
            renamed |= {number: number + references.GONE} if game.record.outline else {}
        elif number != rule.shown and game.law.stands(rule):
            renamed[number] = rule.shown
            renumbered.append((number, rule))
        if tag and rule.tag and tag != rule.tag:
            renamed[f"%{tag}"] = f"%{rule.tag}"
    for row, what, before in () if game.record.outline else game.state.changes[first_change:]:
        # A number that a rule held only between two renumberings follows too, unless it means another rule.
        if isinstance(row, Rule) and what == "number" and game.law.stands(row):
            is_plain = not (row.label or earlier[row].keys() & {ADDED, "label", "repealed"})
            if is_plain and str(before) not in gone and str(before) not in game.law.contents.by_number:
                renamed.setdefault(str(before), row.shown)
    if gone:
        _report_dangling(game, gone)
    # With fixed numbers, a new rule that takes over a number is what the texts written with it mean by that number.
    taken = set() if game.record.outline else {rule.shown for rule, was in earlier.items() if ADDED in was}
    if renamed:
        updated = _follow(game, renamed, taken)
        game.hooks.report(Renumbered(tuple(renumbered), tuple(updated), tuple(renamed.items())))


def _report_dangling(game: "Game", gone: dict[str, Rule]) -> None:
    citing: dict[Rule, dict[Rule, None]] = {}
    for version in current_versions(game):
        if game.law.stands(rule := game.state.need(Rule, version.rule_id)):
            for name, _, _ in references.references_in(f"{version.wording}\n{version.effects}"):
                if name in gone and name.removeprefix("%") not in game.law.contents.by_tag:
                    citing.setdefault(gone[name], {})[rule] = None
    for repealed, rules in citing.items():
        game.hooks.report(CitationsLeftDangling(repealed, tuple(rules)))


def _number_by_position(game: "Game") -> None:
    numbers = {branch.row: branch.outline_number for branch in game.law.tree}
    for rule in game.state.all(Rule):
        if rule not in numbers:
            rule.number, rule.label = -rule.id, rule.shown
        else:
            give_number(rule, numbers[rule])
            if game.citation and rule.version_id in game.citation.versions:
                version = game.law.version(rule)
                version.number, version.label = rule.number, rule.label


def _follow(game: "Game", renamed: dict[str, str], taken: set[str]) -> list[Rule]:
    """Rewrite references in the rules' text and effects, and return the rules that had any."""
    updated, not_taken = [], {old: new for old, new in renamed.items() if old not in taken}
    for version in current_versions(game):
        rule = game.state.need(Rule, version.rule_id)
        names = not_taken if game.citation and version.id in game.citation.versions else renamed
        wording, effects = references.follow(version.wording, names), references.follow(version.effects, names)
        if not rule.repealed and (wording, effects) != (version.wording, version.effects):
            rule.agreed = rule.agreed and references.follow(rule.agreed, names)
            record(game, rule, REFERENCES_UPDATED, wording, (effects, version.names))
            updated.append(rule)
    for waiting in game.state.all(Pending):
        waiting.source = references.follow(waiting.source, renamed)
    return updated
