"""Gives imported rules the numbers and places that their file gives them, and moves the game's own out of the way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from rapidfuzz.distance import Indel

from bot.api import Game, lawmaking, number_order, restructuring
from bot.api.files import FoundRule
from cogs.core.imports.matching import Pairs
from models import Rule


def is_numbered_by_position(entries: Sequence[FoundRule]) -> bool:
    """Return whether each rule has the number that an outline would give it."""
    seen = Counter[str | None]()
    for found in entries:
        seen[found.parent] += 1
        if found.shown != (f"{found.parent}." if found.parent else "") + str(seen[found.parent]):
            return False
    return True


def in_the_way(game: Game, entries: Sequence[FoundRule], pairs: Pairs) -> list[Rule]:
    """Return the game's other rules that hold a fixed number which an imported rule needs, in order of number."""
    wanted, paired = {found.shown for found in entries}, set(pairs.values())
    # A rule that was repealed from an outline shows its last number, and does not hold it if that is a whole one.
    holders = (rule for rule in game.state.all(Rule) if rule.shown in wanted and not rule.label.isdecimal())
    return sorted((rule for rule in holders if rule not in paired), key=lambda rule: number_order(rule.shown))


def make_way(game: Game, entries: Sequence[FoundRule], pairs: Pairs) -> None:
    """Give the rules in the way the first free numbers past the imported ones, and paired rules their new numbers.

    The lower number prevails, so the imported rules then take precedence.
    """
    highest = max((_lead(found.shown) for found in entries), default=0)
    free = (str(number) for number in count(highest + 1) if game.state.find(Rule, number) is None)
    changing = {number: rule for number, rule in pairs.items() if rule.shown != number}
    # Paired rules step aside first as well, so that two of them can swap numbers.
    for rule in [*in_the_way(game, entries, pairs), *changing.values()]:
        restructuring.renumber(game, rule, next(free))
    for number, rule in changing.items():
        restructuring.renumber(game, rule, number)


def _lead(number: str) -> int:
    return number_order(number)[0][0]


def arrange(game: Game, entries: Sequence[FoundRule], pairs: Pairs) -> Pairs:
    """Enact the rules that are not paired, as yet without text, and put each rule in its place. Return them all.

    In an outline, the game's other rules go after their imported siblings, so that the file's numbers hold.
    """
    rules, paired, outline = dict(pairs), set(pairs.values()), game.record.outline
    present: dict[int | None, dict[Rule, Fraction]] = defaultdict(dict)
    for branch in game.law.tree:
        present[branch.parent_id][branch.row] = Fraction(branch.order)
    # Each parent comes before its subrules, so it has been made by the time that they are placed.
    for parent, children in _families(entries).items():
        parent_id = rules[parent].id if parent else None
        family: list[Rule | FoundRule] = [pairs.get(found.shown, found) for found in children]
        family += [rule for rule in present[parent_id] if outline and rule not in paired]
        natural = [] if outline else _natural_positions([found.shown for found in children])
        for member, position in _new_positions(family, present[parent_id], natural):
            shown = member.shown
            spot = lawmaking.Spot(parent_id, None if not outline and shown == str(position) else position)
            if isinstance(member, FoundRule):
                rules[shown] = lawmaking.enact(game, member.own_title, "", number=shown, place=spot)
                rules[shown].immutable = member.immutable
            else:
                member.parent_id, member.position = spot
                lawmaking.record(game, member, "moved")
    return rules


def _families(entries: Sequence[FoundRule]) -> dict[str | None, list[FoundRule]]:
    """Return the subrules of each rule that has any, by its number."""
    families = defaultdict(list)
    for found in entries:
        families[found.parent].append(found)
    return families


def _natural_positions(numbers: list[str]) -> list[Fraction]:
    """Return rising positions for siblings. If their numbers rise too, each lies where its number puts it."""
    seen, positions = Counter[int](), []
    for lead in sorted(map(_lead, numbers)):
        positions.append(lead + Fraction(seen[lead], seen[lead] + 1))
        seen[lead] += 1
    return positions


def _new_positions(
    family: list[Rule | FoundRule], present: dict[Rule, Fraction], natural: list[Fraction]
) -> Iterator[tuple[Rule | FoundRule, Fraction]]:
    """Yield a position for as few siblings as it takes to put them all in this order."""
    in_order = list({position: rule for rule, position in present.items()}.values())
    ids = [member.id if isinstance(member, Rule) else 0 for member in family]
    blocks = Indel.opcodes(ids, [rule.id for rule in in_order]).as_matching_blocks()
    staying = [(block.a + step, present[in_order[block.b + step]]) for block in blocks for step in range(block.size)]
    low, start = None, 0
    for end, high in [*staying, (len(family), None)]:
        for index in range(start, end):
            if natural and (low is None or low < natural[index]) and (high is None or natural[index] < high):
                low = natural[index]
            elif high is None:
                low = (low or Fraction(0)) + 1
            else:
                low = high - (end - index) if low is None else low + (high - low) / (end - index + 1)
            yield family[index], low
        low, start = high, end + 1
