"""Finds the voting rules in a new proposal that would be accepted, and then never get their way."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from bot.api import Absent, DividesByZero, Game, Refusal, players
from bot.api.effects import Expression, deciders_of, isolation, speaks, standing_effects
from cogs.core.ballots import kinds, language, resolution, schedule, timing
from cogs.core.ballots.rules import ABSTAIN, NO, YES, Rehearsed, Status, about, ballots
from models import Proposal

#: Each of these settings gives way to a formula.
_REPLACED = {"threshold": language.PASSES, "basis": language.PASSES, "quorum": language.QUORATE, "period": timing.LASTS}
#: These formulas read the votes, and a rule has this many steps in which to work one out on made-up votes.
_ON_THE_VOTES = language.PASSES, language.QUORATE, language.FAILS, timing.CLOSES_EARLY, timing.STAYS_OPEN
_STEPS = 2_000


def _failure(game: Game, test: Expression, words: list[str]) -> Refusal | None:
    """Return how the test fails, if it does, on a proposal of a new rule on which every player casts these votes."""
    seated = players.seated(game)
    sample = Proposal(number=0, author_id=seated[0].id, ballot_id=0, kind="enact", secret=False, posted_at=game.now)
    sample.id, sample.status = 0, Status.PASSED.value
    sample.counted = [[each.id, word, "1"] for each in seated for word in words]
    try:
        isolation.evaluate_apart(game, test, {"player": seated[0], **about(game, sample)}, _STEPS)
    except Refusal as failure:
        return failure
    return None


def _divides_by_zero(game: Game, test: Expression, words: list[str]) -> bool:
    return isinstance(_failure(game, test, words), DividesByZero)


def _needing_a_rule(game: Game, old: Collection[str]) -> Iterator[str]:
    """Yield a warning for each new formula that can't be worked out for a proposal that has no rule."""
    for line in standing_effects(game).deciders if players.seated(game) else ():
        reads_it = line.key not in old and re.search(r"proposal's rule\b", line.words[0])
        if reads_it and any(isinstance(_failure(game, line.value, [each]), Absent) for each in (YES, NO)):
            yield (
                f"{line.words[0]} A proposal of a new rule, or of several changes, has no `rule`, so this line would "
                "be left out for it. To cover those, test `proposal's rule is nothing` first."
            )


def _dividing_by_votes(game: Game, old: Collection[str]) -> Iterator[str]:
    """Yield the trouble with each new formula whose rule the first unanimous or empty vote would suspend."""
    for line in standing_effects(game).deciders if players.seated(game) else ():
        if line.formula in _ON_THE_VOTES and line.key not in old:
            fails = partial(_divides_by_zero, game, line.value)
            if any(map(fails, ([], [YES], [NO], [ABSTAIN]))) and not fails([YES, NO, ABSTAIN]):
                yield (
                    f"{line.words[0]} That divides by zero when nobody casts such a vote, which would suspend the "
                    "rule. Multiply instead, as in `proposal's ayes > 0 and proposal's ayes >= 2 * proposal's nays`."
                )


def _outranked(game: Game, old: Collection[str]) -> Iterator[str]:
    """Yield a warning for each new formula that another rule's goes before. Refuse one that its own rule's does."""
    for formula in (each for each in game.library.formulas if each.is_exclusive):
        lines = [each for each in deciders_of(game, formula) if standing_effects(game).runs(each.rule)]
        for line in (each for each in lines[1:] if each.key not in old):
            if line.rule is lines[0].rule:
                joiner = "`or` or `and`" if formula.type == "yes/no" else "`if(test, this, that)`"
                raise Refusal(f"{line.words[0]} Only the first such line would be used. Join them with {joiner}.")
            yield (
                f"{line.words[0]} That would not be used while rule {lines[0].rule.shown} prevails. Amend that rule, "
                f"or add `this rule overrides rule {lines[0].rule.shown}`."
            )


@contextmanager
def checking_formulas(game: Game) -> Iterator[None]:
    """Hold the formulas that an admin adds within the block to the same test as a proposal's."""
    old = {each.key for each in standing_effects(game).deciders}
    yield
    for warning in (*_dividing_by_votes(game, old), *_outranked(game, old), *_needing_a_rule(game, old)):
        game.say(f"⚠️ {warning}")


@ballots.answers(Rehearsed)
def lines_that_would_not_work(game: Game, tried: Rehearsed) -> Iterator[str]:
    if trouble := next(_dividing_by_votes(game, tried.old_formulas), None):
        raise Refusal(trouble)
    yield from _outranked(game, tried.old_formulas)
    yield from _needing_a_rule(game, tried.old_formulas)
    for name, formula in _REPLACED.items():
        if f"voting.{name}" in tried.changed_settings and speaks(game, formula):
            rule = next(each.rule for each in deciders_of(game, formula) if standing_effects(game).runs(each.rule))
            yield f"`voting.{name}` is not used while rule {rule.shown} has a formula in its place."
    new = {each.formula for each in standing_effects(game).deciders if each.key not in tried.old_formulas}
    weekly = {schedule.is_weekly(game, name) for name in ("", *(each.name for each in kinds.defined(game)))}
    if timing.LASTS in new and all(weekly):
        yield "`voting lasts` does nothing to a weekly ballot. Change `voting.closes` or `voting.procedure`."
    if timing.ORDER in new and not any(weekly):
        yield "Only a weekly ballot is resolved in an order that a rule gives, and this game has none."
    rash = {resolution.SILENT, timing.CLOSES_EARLY}
    if new & rash and all(speaks(game, each) for each in rash):
        yield "Silent players' votes count at once, so an early close can come before they have had their say."
