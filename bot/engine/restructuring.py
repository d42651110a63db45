"""Changes a rule's place, number, tag or fields, and how the whole book is numbered."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from bot.amendments.book import TAG
from bot.amendments.changes import Place
from bot.engine import numbering
from bot.engine.lawmaking import changing, check_allowed, check_changeable, citing, law_changed
from bot.engine.versions import Citation, record
from bot.text.markdown import echo
from bot.text.refusal import Refusal
from models import Rule, RuleVersion, Thing

if TYPE_CHECKING:
    from bot.engine.game import Game

#: The most characters that a tag can have.
LONGEST_TAG = 40


def move(game: "Game", rule: Rule, place: Place) -> None:
    """Put a rule, with its subrules, in another place. `place.rule` is a rule's id."""
    check_changeable(rule)
    if not game.law.stands(rule):
        raise Refusal(f"Rule {rule.shown} is switched off, with its mechanic, so it has no place in the book.")
    with game.undoing_on_error(), changing(game, "moved", rule):
        rule.parent_id, rule.position = numbering.spot(game, place, rule)
        # A proposal that may not change a section must not move a rule into it either.
        check_allowed(game, "moved", rule, is_made=True)
        record(game, rule, "moved")


def renumber(game: "Game", rule: Rule, number: str, *, in_sequence: bool = True) -> None:
    """Give a rule another number, or refuse in an outline. References follow when the citation ends.

    Unless `in_sequence` is true, new rules are numbered as if this one had kept its number.
    """
    number = numbering.check_free(game, number)
    with changing(game, "renumbered", rule):
        if not in_sequence:
            numbering.leave_sequence(game, rule, number)
        if not number.isdecimal():
            rule.position = Fraction(rule.order)
        numbering.give_number(rule, number)
        record(game, rule, "renumbered")


def retag(game: "Game", rule: Rule, typed: str) -> None:
    """Give a rule a tag, or with empty text take its tag away. Refuse a tag that another rule in force has."""
    tag = typed.strip().lower().lstrip("%#")
    if tag and (len(tag) > LONGEST_TAG or not re.fullmatch(TAG, tag)):
        raise Refusal(
            f"{echo(typed)} won't do as a tag. Use up to {LONGEST_TAG} letters, digits and hyphens, as in %tea-time."
        )
    if (other := game.law.contents.by_tag.get(tag)) and other.id != rule.id:
        raise Refusal(f"Rule {other.number} already has the tag {echo(f'%{tag}')}.")
    rule.tag = tag
    record(game, rule, "amended")


def set_fields(game: "Game", rule: Rule, values: Mapping[str, str]) -> None:
    """Set some of a rule's fields. An empty value clears its field."""
    rule.fields = {name: value for name, value in {**rule.fields, **values}.items() if value}
    record(game, rule, "amended")


def number_as_outline(game: "Game", outline: bool) -> None:
    """Number the rules by position from now on, or let each keep the number that it has."""
    if outline == game.record.outline:
        return
    check_allowed(game, "renumbered", *game.law.book())
    with citing(game, game.citation or Citation()):
        game.record.outline = outline
        for rule in game.state.all(Rule):
            rule.position = Fraction(rule.order)
        # Each gets a version, so that the book of an earlier day can be numbered as it was then.
        for rule in game.law.book():
            record(game, rule, "renumbered")


def founding_rules(game: "Game") -> set[int]:
    """Return the ids of the rules that came with the game's preset."""
    by_nobody = RuleVersion.mover == "", RuleVersion.reason == "", RuleVersion.proposal.is_(None)
    first = game.state.select(RuleVersion).where(RuleVersion.event == "enacted", ~RuleVersion.imported, *by_nobody)
    return {version.rule_id for version in game.state.query(first)}


def take_over(game: "Game", rule: Rule, built_in: Rule) -> None:
    """Let a players' rule stand for a built-in one, which leaves the book. What the bot does is unchanged."""
    is_the_bots = built_in.key or (built_in.scripted and built_in.id in founding_rules(game))
    if not (is_the_bots and game.law.stands(built_in)) or rule is built_in:
        raise Refusal(f"Rule {built_in.shown} is not one of the bot's own rules in force, so it can't be taken over.")
    if rule.key or rule.repealed:
        problem = "has been repealed" if rule.repealed else "already stands for one of the bot's own rules"
        raise Refusal(f"Rule {rule.shown} {problem}.")
    if game.record.started_at:
        check_changeable(built_in)
        check_changeable(rule)
    check_allowed(game, "repealed", built_in)
    check_allowed(game, "amended", rule)
    script = game.law.version(built_in)
    if script.effects and rule.scripted:
        raise Refusal(f"Rules {rule.shown} and {built_in.shown} both have standing effects. Clear one's first.")
    for other in game.state.all(Rule):
        other.overrides = [rule.id if each == built_in.id else each for each in other.overrides]
        other.yields_to = [rule.id if each == built_in.id else each for each in other.yields_to]
    for thing in game.state.all(Thing):
        thing.rule_id = rule.id if thing.rule_id == built_in.id else thing.rule_id
    rule.key, built_in.key, built_in.repealed = built_in.key, None, True
    effects = (script.effects, script.names) if script.effects else None
    record(game, rule, f"took over rule {built_in.shown}", script=effects)
    record(game, built_in, f"taken over by rule {rule.shown}", script=("", {}))
    law_changed(game)
